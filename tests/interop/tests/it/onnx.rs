//! The ONNX kit against the `onnx` package and a real model.

use std::ffi::OsStr;
use std::fs;
use std::io::Read;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::Result;
use oracles::{minilm, python};
use serde_json::{Value, json};
use wiretree::prelude::*;
use wiretree_onnx::tensor_proto::{DataLocation, DataType};
use wiretree_onnx::{ModelProto, Totals, TypeProto};

/// A folder with onnx's test models, and what it says of each. They take long to build, so the tests share them.
pub static TEST_MODELS: LazyLock<(PathBuf, Vec<Value>)> = LazyLock::new(|| {
    let folder = oracles::scratch("onnx-models").unwrap();
    let described = ask(&[&"models", &folder], "").unwrap();
    (folder, described)
});

fn ask(arguments: &[&dyn AsRef<OsStr>], input: &str) -> Result<Vec<Value>> {
    let mut oracle = python::protobuf()?.command();
    oracle.arg(oracles::repository().join("tests/interop/onnx/oracle.py")).args(arguments);
    let answer = oracles::output_with_input(&mut oracle, input.as_bytes())?;
    Ok(serde_json::Deserializer::from_slice(&answer).into_iter().collect::<Result<_, _>>()?)
}

#[test]
fn the_schema_is_onnxs() -> Result<()> {
    let files = ["onnx/onnx-ml.proto", "onnx/onnx-data.proto"];
    let upstream = oracles::protobuf::descriptor_set(&python::protobuf()?.site_packages()?, &files)?;
    let ours = wiretree_onnx::file_descriptors();
    assert!(interop::schema::compare(ours.iter().map(|file| file.proto()), &upstream)? > 190);

    let pool = ModelProto::descriptor().pool().clone();
    let upstream = wiretree::reflect::DescriptorPool::parse(upstream)?;
    assert_eq!((pool.messages().len(), pool.enums().len()), (upstream.messages().len(), upstream.enums().len()));
    Ok(())
}

#[test]
fn minilm_is_read_rightly_and_written_back_byte_for_byte() -> Result<()> {
    let file = wiretree::Bytes::from(fs::read(minilm::model()?)?);
    let model = ModelProto::parse(file.clone())?;
    assert!(model.to_vec() == file, "the bytes that were kept differ");
    assert!(model.to_canonical_vec() == file, "the bytes that were written afresh differ");

    let graph = model.graph();
    assert_eq!((model.ir_version(), model.opset_import()[0].version()), (6, 11));
    assert_eq!((model.producer_name(), model.producer_version()), ("pytorch", "2.0.1"));
    assert_eq!((graph.node().len(), graph.initializer().len()), (637, 102));
    let signature = graph.input().iter().chain(graph.output());
    assert_eq!(
        Vec::from_iter(signature.map(|value| format!("{} {}", value.name(), value.r#type().to_model_text()))),
        [
            "input_ids int64[batch_size,sequence_length]",
            "attention_mask int64[batch_size,sequence_length]",
            "token_type_ids int64[batch_size,sequence_length]",
            "last_hidden_state float[batch_size,sequence_length,384]",
        ]
    );
    let stored: usize = graph.initializer().iter().map(|tensor| tensor.raw_data().len()).sum();
    assert_eq!(model.inventory().parameters.values().sum::<Totals>().bytes, stored as u64);
    Ok(())
}

#[test]
fn every_test_model_writes_back_and_has_onnxs_types_and_sizes() -> Result<()> {
    let (_, models) = &*TEST_MODELS;
    assert!(models.len() > 2000, "{}", models.len());
    for expected in models {
        let path = expected["path"].as_str().expect("a path");
        let file = fs::read(path)?;
        let model = ModelProto::parse_slice(&file)?;
        assert!(model.to_vec() == file && model.to_canonical_vec() == file, "{path}");

        let values = model.typed_values().map(|(_, value)| (value.name(), value.r#type()));
        let mut values: Vec<_> = values.map(|(name, ty)| (name, ty.to_type_string(), ty.to_model_text())).collect();
        let mut tensors: Vec<_> = model.tensors().map(|(_, t)| (t.name(), t.element_count(), t.data_size())).collect();
        values.sort();
        tensors.sort();
        let nodes: u64 = model.inventory().operators.values().sum();
        assert_eq!(json!({ "path": path, "values": values, "tensors": tensors, "nodes": nodes }), *expected);
    }
    Ok(())
}

/// A type in either notation, with a piece dropped or doubled now and then.
fn random_type(random: &mut fastrand::Rng) -> String {
    let element = |random: &mut fastrand::Rng| random.choice(DataType::VALUES).expect("not empty").type_name();
    let shapes = ["", "", "[]", "[N,3,?]", "[ -1 ]", r#"["a b","\"",_1]"#];
    let names = ["", "T", "a.b,T", "a.b,", ",T", "a,b,c", " a , b ", r#""a-b","""#];
    let tensor = element(random) + shapes[random.usize(..shapes.len())];
    let mut pieces = match random.usize(..4) {
        0 => vec![tensor],
        1 => vec!["tensor".into(), "(".into(), tensor, ")".into()],
        2 => vec!["sparse_tensor".into(), "(".into(), tensor, ")".into()],
        _ => vec!["opaque".into(), "(".into(), names[random.usize(..names.len())].into(), ")".into()],
    };
    for _ in 0..random.usize(..3) {
        let container = ["seq", "optional", "map"][random.usize(..3)];
        let key = if container == "map" { element(random) + "," } else { " ".into() };
        pieces.splice(..0, [container.into(), "(".into(), key]);
        pieces.push(")".into());
    }
    let at = random.usize(..pieces.len());
    pieces[at] = pieces[at].repeat([0, 1, 1, 1, 1, 2][random.usize(..6)]);
    pieces.concat()
}

#[test]
fn both_parsers_of_types_agree_with_onnxs() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(3);
    let texts: Vec<_> = (0..4000).map(|_| random_type(&mut random)).collect();
    let answers = ask(&[&"parse-types"], &(texts.join("\n") + "\n"))?;
    assert_eq!(answers.len(), texts.len());
    for notation in ["type_string", "model_text"] {
        assert!((1000..3000).contains(&answers.iter().filter(|answer| answer[notation].is_null()).count()));
    }
    for (text, expected) in texts.iter().zip(answers) {
        let shaped = TypeProto::from_model_text(text).ok();
        let ours = json!({
            "type_string": TypeProto::from_type_string(text).ok().map(|ty| ty.to_type_string()),
            "wire": shaped.as_ref().map(TypeProto::to_vec),
            "model_text": shaped.as_ref().map(TypeProto::to_model_text),
        });
        assert_eq!(ours, expected, "{text}");
    }
    Ok(())
}

#[test]
fn edited_models_pass_the_checker() -> Result<()> {
    let folder = oracles::scratch("onnx-edited")?;
    let sample = oracles::repository().join("crates/wiretree-onnx/samples/sentiment.onnx");
    let (edited, broken) = (folder.join("edited.onnx"), folder.join("broken.onnx"));

    let mut model = ModelProto::parse(fs::read(minilm::model()?)?)?.to_builder();
    model.set_domain("org.example").metadata_props_mut().push_default().set_key("edited").set_value("yes");
    for input in model.graph_mut().input_mut().iter_mut() {
        input.set_type(TypeProto::from_model_text("int64[1,128]")?);
    }
    let vocabulary = model.graph_mut().input_mut().push_default().set_name("vocabulary");
    vocabulary.type_mut().opaque_type_mut().set_name("Vocabulary");
    fs::write(&edited, model.to_bytes())?;

    let mut model = ModelProto::parse(fs::read(&sample)?)?.to_builder();
    model.graph_mut().input_mut()[2].type_mut().opaque_type_mut().clear_name();
    fs::write(&broken, model.to_bytes())?;

    let complaints = ask(&[&"check", &sample, &edited, &broken], "")?;
    assert_eq!(complaints[..2], [Value::Null, Value::Null]);
    assert!(complaints[2].as_str().is_some_and(|complaint| complaint.contains("name")), "{complaints:?}");
    Ok(())
}

#[test]
fn external_data_is_found_where_onnx_put_it() -> Result<()> {
    let folder = oracles::scratch("onnx-external")?;
    ask(&[&"move-out", &minilm::model()?, &folder.join("model.onnx")], "")?;
    let whole = ModelProto::parse(fs::read(minilm::model()?)?)?;
    let split = ModelProto::parse(fs::read(folder.join("model.onnx"))?)?;
    assert_eq!(split.inventory(), whole.inventory());

    let weights = fs::read(folder.join("weights.bin"))?;
    let mut found = 0;
    for ((_, tensor), (_, original)) in split.tensors().zip(whole.tensors()) {
        if let Some(extent) = tensor.external().map(|external| external.check(&folder)).transpose()? {
            assert!(weights[extent.offset as usize..][..extent.length as usize] == *original.raw_data());
            found += 1;
        }
    }
    assert_eq!(found, 102);
    Ok(())
}

/// A model with one external tensor of four elements. `entries` are written `key=value,key=value`.
fn model_with_external(element: DataType, entries: &str) -> ModelProto {
    let mut model = ModelProto::builder();
    model.set_ir_version(14).opset_import_mut().push_default().set_version(17);
    let tensor = model.graph_mut().set_name("g").initializer_mut().push_default();
    tensor.set_name("w").set_data_type(element.number()).add_dims(4).set_data_location(DataLocation::External);
    for (key, value) in entries.split(',').filter_map(|entry| entry.split_once('=')) {
        tensor.external_data_mut().push_default().set_key(key).set_value(value);
    }
    model.build()
}

#[cfg(unix)]
#[test]
fn external_data_is_sound_exactly_where_onnx_can_use_it() -> Result<()> {
    let root = oracles::scratch("onnx-awkward-data")?;
    let folder = root.join("model");
    fs::create_dir_all(folder.join("sub"))?;
    for name in ["w.bin", "#w.bin", "sub/w.bin", "w..bin", "...", r"..\w.bin", r"a\b", r"w\", "twin", "../w.bin"] {
        fs::write(folder.join(name), Vec::from_iter(name.bytes().cycle().take(16)))?;
    }
    fs::write(folder.join("long.bin"), Vec::from_iter(0..24))?;
    fs::hard_link(folder.join("twin"), folder.join("hard"))?;
    std::os::unix::fs::symlink("w.bin", folder.join("soft"))?;
    std::os::unix::fs::symlink("sub", folder.join("linked"))?;

    let locations = r"w.bin long.bin #w.bin ./#w.bin #gone #gone/../w.bin gone w.bin/ w.bin/. w.bin/x/.. sub sub/ sub//w.bin
        sub/./w.bin gone/../w.bin . .. ../w.bin ../model/w.bin w..bin ... ..\w.bin a\b w\ hard soft linked/w.bin linked/../w.bin";
    let absolute = folder.join("w.bin");
    let locations = locations.split_whitespace().chain(["", absolute.to_str().expect("UTF-8")]);
    let mut cases = vec![(DataType::Float, String::new())];
    for location in locations {
        let (alone, first) = (format!("location={location}"), format!("location={location},location=w.bin"));
        cases.extend([format!("location=w.bin,{alone}"), alone, first].map(|entries| (DataType::Float, entries)));
    }
    for element in
        [DataType::Float, DataType::Bool, DataType::Int4, DataType::Uint2, DataType::Float6e2m3, DataType::String]
    {
        for offset in
            ["", "offset=8", "offset=20", "offset=24", "offset=25", "offset=+8", "offset=-0", "offset=08", "offset= 8"]
        {
            for length in
                ["", "length=16", "length=x,length=16", "length=17", "length=3", "length=0", "length=", "length=-1"]
            {
                cases.push((element, format!("location=long.bin,{offset},{length},checksum=wrong")));
            }
        }
    }

    let mut names = String::new();
    for (index, (element, entries)) in cases.iter().enumerate() {
        fs::write(folder.join(format!("{index}.onnx")), model_with_external(*element, entries).to_vec())?;
        names += &format!("{index}.onnx\n");
    }
    let answers = ask(&[&"load-first", &folder], &names)?;
    assert_eq!(answers.len(), cases.len());
    assert!(answers.iter().filter(|answer| answer.is_array()).count() > 50);
    for ((element, entries), expected) in cases.iter().zip(answers) {
        let model = model_with_external(*element, entries);
        let (_, external) = model.external_tensors().next().expect("one tensor");
        let mut data = Vec::new();
        let ours = external.check(&folder).ok().map(|extent| extent.open()?.read_to_end(&mut data)).transpose()?;
        // onnx refuses a linked folder only when it reads from it. We follow no link even to look.
        if entries == "location=linked/w.bin,location=w.bin" {
            assert!(ours.is_none() && expected.is_array());
        } else {
            assert_eq!(json!(ours.map(|_| data)), expected, "{element:?} {entries}");
        }
    }
    Ok(())
}
