//! TensorFlow's Examples, with a column for each feature.

use std::sync::{Arc, LazyLock};

use arrow_array::{ArrayRef, Float32Array, Int8Array, ListArray, StringArray, types::Int64Type};
use wiretree::reflect::{DescriptorPool, DynamicMessage, MessageDescriptor};
use wiretree_arrow::{Features, Options, Remedy, Unknown};
use wiretree_reference::random_wire;

use crate::support::*;

const SCHEMA: &str = "
    syntax = 'proto3';
    package tensorflow;
    message Example { Features features = 1; }
    message SequenceExample { Features context = 1; FeatureLists feature_lists = 2; }
    message Features { map<string, Feature> feature = 1; }
    message FeatureLists { map<string, FeatureList> feature_list = 1; }
    message FeatureList { repeated Feature feature = 1; }
    message Feature { oneof kind { BytesList bytes_list = 1; FloatList float_list = 2; Int64List int64_list = 3; } }
    message BytesList { repeated bytes value = 1; }
    message FloatList { repeated float value = 1; }
    message Int64List { repeated int64 value = 1; }
";

pub fn tensorflow(name: &str) -> MessageDescriptor {
    static POOL: LazyLock<DescriptorPool> = LazyLock::new(|| compile(SCHEMA));
    POOL.message(&format!("tensorflow.{name}")).unwrap()
}

fn example(features: &[(&str, &str)]) -> DynamicMessage {
    let entries = features.iter().map(|(name, value)| format!("feature {{ key: '{name}' value {{ {value} }} }}"));
    message(&tensorflow("Example"), &format!("features {{ {} }}", entries.collect::<String>()))
}

fn scan(examples: &[DynamicMessage]) -> Features {
    let mut features = Features::default();
    examples.iter().for_each(|example| features.add(example).unwrap());
    features
}

fn scanned(examples: &[DynamicMessage]) -> Options {
    options(|options| options.features = Some(scan(examples)))
}

fn dataset() -> [DynamicMessage; 3] {
    [
        example(&[("label", "int64_list { value: [1, -2] }"), ("score", "float_list { value: 0.5 }")]),
        example(&[("label", "int64_list {}")]),
        example(&[("image/raw.png", "bytes_list { value: ['a', ''] }")]),
    ]
}

#[test]
fn each_feature_has_a_column_where_absent_is_null() {
    let batch = assert_comes_back(&dataset(), &scanned(&dataset()));
    assert_eq!(outline(&batch), ["image/raw.png: [Binary]?", "label: [Int64]?", "score: [Float32]?"]);
    let labels: &ListArray = batch["label"].as_any().downcast_ref().unwrap();
    assert_eq!(Vec::from_iter(labels.iter().map(|row| row.map(|row| row.len()))), [Some(2), Some(0), None]);
}

#[test]
fn scans_agree_however_the_records_are_divided() {
    let (mut merged, sent) = (scan(&dataset()[2..]), scan(&dataset()[..2]).to_bytes());
    merged.merge(&Features::from_bytes(&sent).unwrap());
    assert_eq!(merged, scan(&dataset()));
}

#[test]
fn what_the_scan_did_not_see_is_an_error() {
    let options = scanned(&dataset()[..2]);
    assert_eq!(
        to_batch(&dataset(), &options).unwrap_err().to_string(),
        "row 2, in image/raw.png: the feature has no column; add every record to `features` first"
    );
    for late in [example(&[]), example(&[("label", "")]), example(&[("label", "float_list {}")])] {
        assert_eq!(to_batch(&[late], &options).unwrap_err().remedy(), Some(&Remedy::ScanFeatures));
    }
}

#[test]
fn what_no_feature_column_can_tell_is_in_the_rest() {
    let unset = DynamicMessage::new(&tensorflow("Example"));
    let reserved = example(&[("##REST##", "int64_list { value: 1 }"), ("##SEQUENCE##", "")]);
    let examples =
        [unset, example(&[]), example(&[("a", ""), ("b", "")]), example(&[("a", "float_list {}")]), reserved];
    let batch = assert_comes_back(&examples, &scanned(&examples));
    assert_eq!(outline(&batch), ["a: [Float32]?", "b: [Binary]?", "##REST##: Binary?"]);
    for alone in examples.chunks(1) {
        assert_comes_back(alone, &scanned(alone));
    }
}

#[test]
fn a_feature_of_two_kinds_needs_the_nested_form() {
    let examples = [example(&[("a", "int64_list {}")]), example(&[("a", "float_list {}")])];
    let error = to_batch(&examples, &scanned(&examples)).unwrap_err();
    assert_eq!(error.kind().to_string(), "the feature is float in some places and int64 in others");
    assert_eq!((error.path().as_str(), error.remedy()), ("a", Some(&Remedy::NestExamples)));
    assert_comes_back(&examples, &Options::default());
}

#[test]
fn feature_lists_are_a_struct_of_lists_of_lists() {
    let examples = [
        "context { feature { key: 'id' value { int64_list { value: 1 } } } }
         feature_lists { feature_list { key: 'id' value { feature { float_list { value: 2 } } feature {} } } }",
        "feature_lists { feature_list { key: 'none' value {} } }",
        "",
    ];
    let examples = examples.map(|text| message(&tensorflow("SequenceExample"), text));
    let mut options = scanned(&examples);
    let batch = assert_comes_back(&examples, &options);
    assert_eq!(outline(&batch), ["id: [Int64]?", "##SEQUENCE##: {id: [[Float32]?]?, none: [[Binary]?]?}"]);

    options.columns = vec!["##SEQUENCE##.id".into()];
    assert_eq!(outline(&to_batch(&examples, &options).unwrap()), ["##SEQUENCE##: {id: [[Float32]?]?}"]);
}

#[test]
fn features_are_chosen_by_name() {
    let mut options = choosing(&["score", "image/raw.png", "score"]);
    options.features = Some(scan(&dataset()));
    assert_eq!(outline(&to_batch(&dataset(), &options).unwrap()), ["score: [Float32]?", "image/raw.png: [Binary]?"]);
    options.columns.push("scores".into());
    assert_eq!(to_batch(&dataset(), &options).unwrap_err().to_string(), r#"no record has the feature "scores""#);
}

#[test]
fn any_flat_table_becomes_examples() {
    let batch = table([
        ("label", Arc::new(Int8Array::from(vec![Some(0), None])) as ArrayRef),
        ("features", Arc::new(StringArray::from(vec![Some("a"), None]))),
        ("score", Arc::new(Float32Array::from(vec![None, Some(0.5)]))),
        ("ids", Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>([None, Some([Some(1), Some(2)])]))),
    ]);
    let expected = [
        example(&[("label", "int64_list { value: 0 }"), ("features", "bytes_list { value: 'a' }")]),
        example(&[("score", "float_list { value: 0.5 }"), ("ids", "int64_list { value: [1, 2] }")]),
    ];
    assert_eq!(encoder(&tensorflow("Example")).messages(&batch).unwrap(), expected);
}

#[test]
fn the_name_alone_makes_no_example() {
    assert!(Features::applies_to(&tensorflow("SequenceExample")) && !Features::applies_to(&tensorflow("Features")));
    let other = compile(&SCHEMA.replace("repeated float", "repeated double"));
    assert!(!Features::applies_to(&other.message("tensorflow.Example").unwrap()));
    assert!(Features::default().add(&order("")).is_err());
}

#[test]
fn a_random_example_comes_back_or_needs_the_nested_form() {
    let (rng, mut taken) = (&mut fastrand::Rng::with_seed(1), 0);
    for ty in [tensorflow("Example"), tensorflow("SequenceExample")].iter().cycle().take(300) {
        let Ok(example) = DynamicMessage::parse(ty, random_wire::message(ty, rng)) else { continue };
        let examples = [example];
        let mut options = scanned(&examples);
        options.unknown_fields = Unknown::Keep;
        match to_batch(&examples, &options) {
            Ok(batch) => {
                assert_eq!(encoder(ty).messages(&batch).unwrap(), examples);
                taken += 1;
            }
            Err(error) => assert_eq!(error.remedy(), Some(&Remedy::NestExamples), "{error}"),
        }
    }
    assert!(taken > 100, "only {taken} had columns");
}
