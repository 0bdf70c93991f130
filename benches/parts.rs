//! Times the parts of a frame, each alone: `cargo bench --bench parts [FILTER]`.

use criterion::{Criterion, SamplingMode, Throughput};
use overhang::Gpu;
use overhang::cli::workloads::{self, Workload};
use std::time::Duration;

fn main() -> overhang::Result<()> {
    let gpu = Gpu::new()?;
    println!("{}", gpu.description());
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_secs(1))
        .measurement_time(Duration::from_secs(4))
        .configure_from_args();
    for (name, set_up) in workloads::all() {
        let (part, variant) = name.split_once('/').unwrap_or_default();
        let Workload { elements, mut run } = match set_up(&gpu) {
            Ok(workload) => workload,
            // As the compute rasteriser on an adapter that cannot run it.
            Err(overhang::Error::Invalid(cause)) => {
                eprintln!("NOT RUN: {name}: {cause}");
                continue;
            }
            Err(error) => return Err(error),
        };
        let mut group = criterion.benchmark_group(part);
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(elements));
        group.bench_function(variant, |bencher| {
            bencher.iter_custom(|runs| (0..runs).map(|_| run().expect("the GPU failed")).sum());
        });
        group.finish();
    }
    criterion.final_summary();
    Ok(())
}
