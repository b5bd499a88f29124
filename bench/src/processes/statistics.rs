//! Statistics of a model's weights with NumPy, and how to compare them with another tool's.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// Sums are in double precision, as wiretree's are.
pub const PYTHON: &str = "
import json, numpy as np, onnx, sys
def statistics(tensor):
    a = onnx.numpy_helper.to_array(tensor)
    return dict(
        name=tensor.name, count=a.size, min=a.min().item(), max=a.max().item(),
        mean=a.mean(dtype=np.float64).item(), std=a.std(dtype=np.float64).item(),
        zeros=a.size - int(np.count_nonzero(a)), nan=int(np.isnan(a).sum()), inf=int(np.isinf(a).sum()))
print(json.dumps([statistics(tensor) for tensor in onnx.load(sys.argv[1]).graph.initializer]))";

/// As a fraction of a tensor's largest magnitude: what printing a `float` with its own digits can change.
const ROUNDING: f64 = 1e-6;

/// The answer may list more tensors, such as the values of `Constant` nodes.
pub fn compare(answer: &[u8], expected: &[u8]) -> Result<()> {
    let (answer, expected): (Vec<Value>, Vec<Value>) =
        (serde_json::from_slice(answer)?, serde_json::from_slice(expected)?);
    ensure!(!expected.is_empty(), "the model has no weights");
    for expected in &expected {
        let name = &expected["name"];
        let tensor =
            answer.iter().find(|tensor| tensor["name"] == *name).with_context(|| format!("no tensor {name}"))?;
        let number = |of: &Value, key: &str| of[key].as_f64().with_context(|| format!("{name} has no {key}"));
        let rounding = ROUNDING * number(expected, "min")?.abs().max(number(expected, "max")?.abs());
        for (keys, tolerance) in [(["count", "zeros", "nan", "inf"], 0.0), (["min", "max", "mean", "std"], rounding)] {
            for key in keys {
                let (found, expected) = (number(tensor, key)?, number(expected, key)?);
                ensure!((found - expected).abs() <= tolerance, "the {key} of {name} is {found}, not {expected}");
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rounding_is_forgiven() {
        let expected = r#"[{"name":"w","count":4,"min":-2,"max":1,"mean":0.25,"std":1.5,"zeros":1,"nan":0,"inf":0}]"#;
        let agrees = |from, to| compare(expected.replace(from, to).as_bytes(), expected.as_bytes()).is_ok();
        assert!(agrees("0.25", "0.2500001"));
        assert!(!agrees("0.25", "0.2501") && !agrees(":4", ":5") && !agrees("\"w", "\"v") && !agrees("std", "var"));
    }
}
