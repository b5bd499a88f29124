//! Tensors as numbers against NumPy, and the models and logs that TensorFlow writes.

use std::fs;

use anyhow::Result;
use oracles::python;
use wiretree::prelude::*;
use wiretree_tensorflow::TensorProto;

use crate::command_line::Shell;
use crate::onnx::TEST_MODELS;
use crate::tensorflow::WRITTEN;

#[test]
fn numpy_agrees_on_every_tensor_of_onnxs_test_models_and_of_each_type() -> Result<()> {
    let folder = TEST_MODELS.0.join("gathered");
    Shell::new("tensors-onnx")?.run(&format!(
        "cd {folder:?}
        wiretree onnx tensors tensors.onnx --json --extract {folder:?}/npy > listed.json || test $? = 1
        wiretree query -c '.graph.initializer[] | tensor_values[:300]' tensors.onnx > values.jsonl"
    ))?;
    let mut check = python::protobuf()?.command();
    let checked = oracles::output(check.arg(oracles::repository().join("tests/interop/onnx/tensors.py")).arg(folder))?;
    assert!(String::from_utf8(checked)?.trim().parse::<u32>()? > 500);
    Ok(())
}

#[test]
fn minilms_statistics_are_numpys_and_take_little_memory() -> Result<()> {
    let shell = Shell::new("tensors-minilm")?;
    shell.run_within(64, "wiretree onnx tensors --json model.onnx > listed.json")?;
    let checked = shell.python(
        "
import json, numpy, onnx
rows = {row['name']: row for row in json.load(open('listed.json'))}
weights = onnx.load('model.onnx').graph.initializer
for tensor in weights:
    array = onnx.numpy_helper.to_array(tensor).astype(float)
    ours = [rows[tensor.name][key] for key in ('count', 'mean', 'std')]
    numpy.testing.assert_allclose(ours, [array.size, array.mean(), array.std()], rtol=1e-10)
print(len(weights))",
    )?;
    assert_eq!(checked, "102\n");
    Ok(())
}

#[test]
fn we_read_tensorflows_tensors_as_it_does() -> Result<()> {
    let lines = fs::read_to_string(WRITTEN.join("tensors.jsonl"))?;
    assert_eq!(lines.lines().count(), 2 * 30);
    for line in lines.lines() {
        let (bytes, expected): (String, Vec<[f64; 2]>) = serde_json::from_str(line)?;
        let tensor = TensorProto::parse(hex::decode(bytes)?)?;
        assert_eq!(Vec::from_iter(tensor.numbers()?.iter().map(|it| it.to_complex())), expected, "{tensor:?}");
    }
    Ok(())
}

#[test]
fn its_saved_model_and_logs_open_by_name_with_no_unknown_field() -> Result<()> {
    let shell = Shell::new("tensors-tensorflow")?;
    let run = |script: &str| shell.run(&format!("cd {:?}; {script}", *WRITTEN));
    // An unknown field shows as its number.
    let shown = run("for file in saved/*.pb logs/*/*; do wiretree show $file 2>&1; done")?;
    assert_eq!(shown.lines().find(|line| line.trim_start().starts_with(|c: char| c.is_ascii_digit())), None);
    for part in ["object_graph_def {", "saved_model_checksum:", "histo {", "# float32[2]: 0.5, 0.25"] {
        assert!(shown.contains(part), "{part}");
    }

    let outputs = ".meta_graphs[].signature_def.serving_default.outputs | keys";
    assert_eq!(run(&format!("wiretree query -c '{outputs}' saved/saved_model.pb"))?, "[\"scores\",\"sparse\"]\n");
    let losses = |run| format!("{run}/loss\t0\t1.5\n{run}/loss\t1\t0.25\n{run}/loss\t2\t0.0\n");
    assert_eq!(run("wiretree scalars logs")?, losses("v1") + &losses("v2"));
    Ok(())
}
