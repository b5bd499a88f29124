use std::fs;
use std::io::Read;
use std::path::Path;

use tempfile::{TempDir, tempdir};
use wiretree::prelude::*;
use wiretree_onnx::tensor_proto::{DataLocation, DataType};
use wiretree_onnx::{DataFile, ModelProto, TensorProto, TensorProtoBuilder};

/// `model/data/w.bin` has 24 bytes, `model/#w.bin` has 16, and `outside.bin` is beside `model`.
fn files() -> TempDir {
    let root = tempdir().unwrap();
    fs::create_dir_all(root.path().join("model/data")).unwrap();
    fs::write(root.path().join("model/data/w.bin"), [0; 24]).unwrap();
    fs::write(root.path().join("model/#w.bin"), [0; 16]).unwrap();
    fs::write(root.path().join("outside.bin"), [0; 24]).unwrap();
    root
}

/// A tensor of 16 bytes, with entries written `key=value key=value`.
fn tensor(entries: &str) -> TensorProtoBuilder {
    let mut tensor = TensorProto::builder();
    tensor.set_data_type(DataType::Float.number()).add_dims(4).set_data_location(DataLocation::External);
    for (key, value) in entries.split(' ').filter_map(|entry| entry.split_once('=')) {
        tensor.external_data_mut().push_default().set_key(key).set_value(value);
    }
    tensor
}

fn check(root: &TempDir, tensor: &TensorProto) -> String {
    let folder = root.path().join("model");
    match tensor.external().unwrap().check(&folder) {
        Ok(extent) if extent.path == folder.join("data/w.bin") => format!("{}+{}", extent.offset, extent.length),
        Ok(extent) => panic!("{extent:?}"),
        Err(error) => error.to_string(),
    }
}

#[test]
fn presence_and_length_are_checked() {
    let root = files();
    for (entries, expected) in [
        ("location=data/w.bin offset=8", "8+16"),
        ("location=data/w.bin", "with no length, the data is the remaining 24 bytes, but the shape needs 16"),
        ("location=./data/x/../w.bin offset=8 length=16 checksum=wrong", "8+16"),
        ("location=#w.bin location=data/w.bin length=x length=16", "0+16"),
        ("location=gone location=data/w.bin", r#"at the earlier location "gone", the file is missing"#),
        ("location=data/w.bin offset=9", "the file is too short: 24 bytes of 25"),
        ("location=data/w.bin offset=9223372036854775807", "the file is too short: 24 bytes of 9223372036854775807"),
        ("location=data/w.bin offset=9223372036854775808", "the offset is not a whole number"),
        ("location=data/w.bin offset=+8", "the offset is not a whole number"),
        ("location=data/w.bin/", "the location is not the name of a file"),
        ("location=data/w.bin/.", "the location is not the name of a file"),
        ("location=.../w.bin", "the location is not the name of a file"),
        (r"location=..\outside.bin", "the location is absolute or outside the model's folder"),
        ("location=data/w.bin length=12", "the length is 12, but the shape needs 16"),
        ("location=data/w.bin offset=-1", "the offset is not a whole number"),
        ("location=data/w.bin length=", "the length is not a whole number"),
        ("location=w.bin", "the file is missing"),
        ("location=data", "the file is missing"),
        ("location=data/w.bin/x", "the file is missing"),
        ("location=", "no location is given"),
        ("", "no location is given"),
        ("location=./#t0", "the data was in the writer's memory, not in a file"),
    ] {
        assert_eq!(check(&root, &tensor(entries)), expected, "{entries}");
    }
}

#[test]
fn only_tensors_marked_so_are_external() {
    let root = files();
    let good = || tensor("location=data/w.bin");
    assert!(good().clear_data_location().external().is_none());
    assert_eq!(check(&root, good().add_float_data(1.0)), "the tensor also holds data of its own");
    assert_eq!(check(&root, good().set_data_type(DataType::String.number())), "a tensor of strings cannot be external");
}

#[test]
fn nothing_outside_the_folder_is_reached() {
    let root = files();
    let absolute = root.path().join("outside.bin");
    for location in ["../outside.bin", "data/../../outside.bin", "../model/data/w.bin", absolute.to_str().unwrap()] {
        let mut tensor = tensor("location=");
        tensor.external_data_mut()[0].set_value(location);
        assert_eq!(check(&root, &tensor), "the location is absolute or outside the model's folder");
    }
}

#[cfg(unix)]
#[test]
fn links_are_refused() {
    let root = files();
    let at = |name| root.path().join(name);
    std::os::unix::fs::symlink(at("outside.bin"), at("model/soft.bin")).unwrap();
    std::os::unix::fs::symlink(root.path(), at("model/up")).unwrap();
    fs::hard_link(at("outside.bin"), at("model/hard.bin")).unwrap();
    for entries in ["location=soft.bin", "location=up/outside.bin", "location=hard.bin"] {
        assert!(check(&root, &tensor(entries)).starts_with("the location is a link"), "{entries}");
    }
}

#[test]
fn a_file_may_have_a_name_that_starts_with_a_hash() {
    let root = files();
    let file = DataFile::find(root.path().join("model"), "./data/../#w.bin").unwrap();
    assert_eq!((&*file.relative, file.size), (Path::new("#w.bin"), 16));
}

#[test]
fn without_a_length_the_data_runs_to_the_end_of_the_file() {
    let root = files();
    fs::write(root.path().join("w.bin"), "0123456789").unwrap();
    for (entries, expected) in [("location=w.bin offset=3", "3456789"), ("location=w.bin offset=3 length=2", "34")] {
        let mut data = String::new();
        let extent = tensor(entries).external().unwrap().locate(root.path()).unwrap();
        extent.open().unwrap().read_to_string(&mut data).unwrap();
        assert_eq!(data, expected);
    }
}

#[test]
fn external_tensors_are_found_wherever_they_are() {
    let model: ModelProto = wiretree::text::parse(
        "graph { initializer {} initializer {@} sparse_initializer { values {@} indices {@} }
                 node {} node { attribute { tensors {@} sparse_tensor { values {@} } graphs { initializer {@} } } } }
         training_info { algorithm { node { attribute { t {@} } } } }
         functions { attribute_proto { sparse_tensors { indices {@} } } }"
            .replace(
                '@',
                "data_location: EXTERNAL external_data [{key: 'location' value: 'b'}, {key: 'location' value: 'a'}]",
            ),
    )
    .unwrap();
    assert_eq!(
        Vec::from_iter(model.external_tensors().map(|(path, _)| path)),
        [
            "graph.initializer[1]",
            "graph.sparse_initializer[0].values",
            "graph.sparse_initializer[0].indices",
            "graph.node[1].attribute[0].tensors[0]",
            "graph.node[1].attribute[0].sparse_tensor.values",
            "graph.node[1].attribute[0].graphs[0].initializer[0]",
            "training_info[0].algorithm.node[0].attribute[0].t",
            "functions[0].attribute_proto[0].sparse_tensors[0].indices",
        ]
    );
    assert_eq!(Vec::from_iter(model.data_locations()), ["a", "b"]);
}
