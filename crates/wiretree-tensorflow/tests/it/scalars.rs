use wiretree::prelude::*;
use wiretree_tensorflow::tensor::Element::{Double, Single};
use wiretree_tensorflow::{DataType, Scalars, summary};

/// A tensor of rank 0, with metadata unless `plugin` is empty.
fn tensor(tag: &str, plugin: &str) -> summary::ValueBuilder {
    let mut value = summary::Value::builder();
    value.set_tag(tag).tensor_mut().set_dtype(DataType::DtDouble).add_double_val(0.5);
    if !plugin.is_empty() {
        value.metadata_mut().plugin_data_mut().set_plugin_name(plugin);
    }
    value
}

#[test]
fn the_metadata_of_a_tag_holds_for_its_later_values() {
    let mut scalars = Scalars::new();
    for (tag, plugin, expected) in [
        ("loss", "scalars", Some(Double(0.5))),
        ("settings", "hparams", None),
        ("loss", "", Some(Double(0.5))),
        ("settings", "", None),
        ("undeclared", "", Some(Double(0.5))),
    ] {
        assert_eq!(scalars.read(&tensor(tag, plugin)), Ok(expected), "{tag}");
    }
}

#[test]
fn a_simple_value_of_zero_is_a_scalar_and_a_histogram_is_none() {
    let mut value = summary::Value::builder();
    assert_eq!(Scalars::new().read(value.set_simple_value(0.0)), Ok(Some(Single(0.0))));
    value.histo_mut().set_max(1.0);
    assert_eq!(Scalars::new().read(&value), Ok(None));
}

#[test]
fn only_a_declared_scalar_must_be_one() {
    for (plugin, expected) in [("", Ok(None)), ("scalars", Err("the shape needs 1 value, but the tensor has 2".into()))]
    {
        let mut pair = tensor("pair", plugin);
        pair.tensor_mut().tensor_shape_mut().dim_mut().push_default().set_size(2);
        assert_eq!(Scalars::new().read(&pair).map_err(|error| error.to_string()), expected);
    }
}
