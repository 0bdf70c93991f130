//! Holding new figures against those of an earlier run.

use crate::formats::text::read_text;
use crate::{Error, Result};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// Runs that differ in any of these say nothing about one another.
const CONDITIONS: [&str; 6] = ["adapter", "raster", "size", "quality", "path", "frames"];
/// Each figure, and how many tolerances it may grow by. The slowest frames vary most.
const FIGURES: [(&str, f64); 11] = [
    ("frame_ms/p50", 1.0),
    ("frame_ms/p99", 3.0),
    ("gpu_ms/p50", 1.0),
    ("cpu_ms/p50", 2.0),
    ("regenerate_ms", 2.0),
    ("redisplace_ms", 2.0),
    ("settle_ms", 2.0),
    ("planted_ms", 2.0),
    ("gpu_memory_mib", 1.0),
    ("edge_px/p50", 1.0),
    ("edge_px/p99", 1.0),
];

pub struct Baseline {
    path: PathBuf,
    reports: Vec<Value>,
}

impl Baseline {
    /// The JSON of one report, or of a list of them.
    pub fn read(path: &Path) -> Result<Self> {
        let refusal = |cause: String| {
            Error::file(
                path,
                format!("{cause}; a baseline is what `overhang bench -o FILE` writes"),
            )
        };
        let json = serde_json::from_str(&read_text(path, "the baseline")?);
        let reports = listed(json.map_err(|cause| refusal(cause.to_string()))?);
        if reports.is_empty() || reports.iter().any(|one| figure(one, "frame_ms/p50").is_none()) {
            return Err(refusal("it has no `frame_ms`".to_owned()));
        }
        Ok(Self { path: path.to_owned(), reports })
    }

    /// Fails if a figure has grown by more than its share of `tolerance`, or the runs cannot be compared.
    pub fn check(&self, reports: Value, tolerance: f64) -> Result<()> {
        let mut regressions = String::new();
        for new in listed(reports) {
            let technique = new["technique"].as_str().unwrap_or_default();
            let Some(old) = self.reports.iter().find(|old| old["technique"] == technique) else {
                return Err(Error::file(&self.path, format!("has no run of {technique}")));
            };
            if let Some(key) = CONDITIONS.into_iter().find(|&key| old[key] != new[key]) {
                let cause = format!("its `{key}` is {}, but this run's is {}", old[key], new[key]);
                return Err(Error::file(&self.path, format!("cannot be compared: {cause}")));
            }
            for (name, tolerances) in FIGURES {
                let Some(before) = figure(old, name) else { continue };
                // A figure that could be measured and no longer can, as a view that never settles.
                let now = figure(&new, name).unwrap_or(f64::INFINITY);
                if now > before * (1.0 + tolerance * tolerances) {
                    regressions +=
                        &format!("\n  {technique}: {name} was {before:.2} and is {now:.2}");
                }
            }
        }
        match regressions.is_empty() {
            true => Ok(()),
            false => Err(Error::file(&self.path, format!("this run is worse:{regressions}"))),
        }
    }
}

fn listed(json: Value) -> Vec<Value> {
    if let Value::Array(reports) = json { reports } else { vec![json] }
}

fn figure(report: &Value, name: &str) -> Option<f64> {
    report.pointer(&format!("/{name}"))?.as_f64()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn only_growth_past_the_tolerance_is_a_regression() {
        let run = |p50: f64, p99: f64, settle_ms: Option<f64>| json!({"technique": "vector", "path": "skim", "frame_ms": {"p50": p50, "p99": p99}, "settle_ms": settle_ms});
        let baseline =
            Baseline { path: "old.json".into(), reports: vec![run(2.0, 4.0, Some(50.0))] };
        let fault = |report| baseline.check(report, 0.1).err().map(|error| error.to_string());
        assert_eq!(fault(run(2.19, 5.1, Some(1.0))), None);
        assert!(
            fault(run(2.21, 4.0, Some(50.0)))
                .unwrap()
                .contains("frame_ms/p50 was 2.00 and is 2.21")
        );
        assert!(fault(run(1.0, 5.3, Some(50.0))).unwrap().contains("frame_ms/p99"));
        assert!(fault(run(1.0, 1.0, None)).unwrap().contains("settle_ms"));
        assert!(
            fault(json!({"technique": "vector", "path": "descent"})).unwrap().contains("`path`")
        );
        assert!(fault(json!([{"technique": "vertical"}])).unwrap().contains("no run of vertical"));
    }
}
