//! The figures of a flight, as JSON and as tables.

use serde::Serialize;
use std::collections::BTreeMap;

/// The JSON of `overhang bench`. A figure that cannot be measured is `None`.
#[derive(Serialize)]
pub struct Report {
    pub adapter: String,
    pub technique: String,
    pub raster: String,
    pub size: [u32; 2],
    pub quality: String,
    pub path: String,
    pub frames: usize,
    pub warm_up_ms: f64,
    pub frame_ms: Option<Spread>,
    pub gpu_ms: Option<Spread>,
    pub cpu_ms: Option<Spread>,
    pub passes_ms: BTreeMap<&'static str, Option<f64>>,
    /// `timestamp`, or `wall` where they cannot be trusted.
    pub pass_clock: &'static str,
    pub triangles: usize,
    pub edge_px: Option<Edges>,
    pub gpu_memory_mib: f64,
    pub gpu_memory_growth_mib: f64,
    pub regenerate_ms: f64,
    pub redisplace_ms: f64,
    /// Only with `--edits`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dab_ms: Option<Spread>,
    pub generate_ns_per_vertex: Option<f64>,
    pub settle_ms: Option<f64>,
    pub planted_ms: Option<f64>,
    /// Each frame's time, and the CPU's part of it.
    #[serde(skip)]
    pub timeline_ms: Vec<[f64; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
}

impl Spread {
    /// Takes the percentiles by nearest rank.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<f64> = values.into_iter().collect();
        sorted.sort_by(f64::total_cmp);
        let rank =
            |percent: usize| sorted.get((sorted.len() * percent).div_ceil(100).max(1) - 1).copied();
        Some(Self { p50: rank(50)?, p99: rank(99)?, max: rank(100)? })
    }
}

#[derive(Clone, Copy, Serialize)]
pub struct Edges {
    pub p50: f64,
    pub p99: f64,
}

impl std::fmt::Display for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self {
            adapter, technique, raster, size: [width, height], quality, path, frames, ..
        } = self;
        writeln!(f, "{adapter}; passes timed by {} clock", self.pass_clock)?;
        writeln!(
            f,
            "{technique}, {path}, {frames} frames at {width}x{height}, {quality} quality, {raster} raster\n"
        )?;
        writeln!(f, "{:16}{:>12}{:>12}{:>12}", "", "p50", "p99", "max")?;
        let mut row = |name: &str, values: Option<Vec<f64>>| {
            let cells = values
                .map(|all| all.iter().map(|value| format!("{value:>12.2}")).collect::<String>());
            writeln!(f, "{name:16}{}", cells.as_deref().unwrap_or("  unmeasured"))
        };
        for (name, ms) in
            [("frame ms", self.frame_ms), ("gpu ms", self.gpu_ms), ("cpu ms", self.cpu_ms)]
        {
            row(name, ms.map(|ms| vec![ms.p50, ms.p99, ms.max]))?;
        }
        for (name, ms) in &self.passes_ms {
            row(&format!("  {name} ms"), ms.map(|ms| vec![ms]))?;
        }
        row("edge px", self.edge_px.map(|px| vec![px.p50, px.p99]))?;
        row("M triangles", Some(vec![self.triangles as f64 / 1e6]))?;
        row("GPU memory MiB", Some(vec![self.gpu_memory_mib]))?;
        row("  growth MiB", Some(vec![self.gpu_memory_growth_mib]))?;
        row("regenerate ms", Some(vec![self.regenerate_ms]))?;
        row("  ns per vertex", self.generate_ns_per_vertex.map(|ns| vec![ns]))?;
        row("redisplace ms", Some(vec![self.redisplace_ms]))?;
        if let Some(ms) = self.dab_ms {
            row("dab ms", Some(vec![ms.p50, ms.p99, ms.max]))?;
        }
        row("settle ms", self.settle_ms.map(|ms| vec![ms]))?;
        row("planted ms", self.planted_ms.map(|ms| vec![ms]))?;
        write!(f, "{:16}{:>12.2}", "warm-up ms", self.warm_up_ms)
    }
}

/// A table of what each technique costs, and of that over the first one's.
pub fn side_by_side(reports: &[Report]) -> String {
    let figures = |report: &Report| {
        let triangles = Some(report.triangles as f64 / 1e6);
        [report.frame_ms.map(|ms| ms.p50), report.generate_ns_per_vertex, triangles]
    };
    let mut table =
        format!("{:16}{:>20}{:>20}{:>20}", "", "frame ms", "ns per vertex", "M triangles");
    for report in reports {
        table += &format!("\n{:16}", report.technique);
        for (own, first) in figures(report).into_iter().zip(figures(&reports[0])) {
            let cell = own.zip(first).map(|(own, first)| format!("{own:.2} ({:.2}x)", own / first));
            table += &format!("{:>20}", cell.as_deref().unwrap_or("unmeasured"));
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let spread = Spread::of((1..=200).rev().map(f64::from));
        assert_eq!(spread, Some(Spread { p50: 100.0, p99: 198.0, max: 200.0 }));
        assert_eq!(Spread::of([7.0]), Some(Spread { p50: 7.0, p99: 7.0, max: 7.0 }));
        assert_eq!(Spread::of([]), None);
    }
}
