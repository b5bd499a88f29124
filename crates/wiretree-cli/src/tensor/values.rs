//! Tensors as JSON values: the filters' functions `tensor_values` and `tensor_stats`, and what reports share with them.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result};
use wiretree_jq::{Function, FunctionInput, Printer, Value};
use wiretree_tensor::{Element, Stats};

use super::{DataFiles, ONNX, TENSORFLOW, TensorMessage};
use crate::terminal::is_control;

/// How many elements `tensor_values` decodes at a time.
const PAGE: usize = 64;
/// How many elements a filter may go through beyond those that are stored. A few bytes can repeat one without end.
const MOST_REPEATED: usize = 1 << 24;

pub fn functions() -> Vec<Function> {
    let data_files = Rc::new(DataFiles::default());
    let function = |name, run: fn(TensorMessage) -> Result<Value>| {
        let data_files = data_files.clone();
        Function::new(name, move |input| load(input, &data_files).and_then(run).map_err(|error| format!("{error:#}")))
    };
    vec![
        function("tensor_values", lazy_elements),
        function("tensor_stats", |tensor| Ok(Value::object(stats_entries(Some(&tensor.numbers()?.stats()))))),
    ]
}

fn load(input: FunctionInput<'_>, data_files: &DataFiles) -> Result<TensorMessage> {
    let tensor = TensorMessage::of(input.message).with_context(|| {
        format!("expected {ONNX} or {TENSORFLOW}, found {}", input.message.descriptor().full_name())
    })?;
    data_files.load(tensor, Path::new(input.file_name.unwrap_or("-")))
}

fn lazy_elements(tensor: TensorMessage) -> Result<Value> {
    let numbers = tensor.numbers()?;
    let len = numbers.len().try_into().context("the tensor has too many elements for a list")?;
    let longest_walk = (numbers.stored_len() as usize).saturating_add(MOST_REPEATED);
    let page = RefCell::new((None, Vec::new()));
    Ok(Value::lazy_list(len, longest_walk, move |index| {
        let (page_start, elements) = &mut *page.borrow_mut();
        let start = (index - index % PAGE) as u64;
        if page_start.replace(start) != Some(start) {
            let numbers = tensor.numbers().expect("it gave the length");
            *elements = numbers.range(start..start.saturating_add(PAGE as u64)).collect();
        }
        element(elements[index % PAGE])
    }))
}

/// A complex number is the list of its two parts.
pub fn element(element: Element) -> Value {
    match element {
        Element::Bool(value) => value.into(),
        Element::Integer(value) => value.into(),
        Element::Single(value) => value.into(),
        Element::Double(value) => value.into(),
        Element::ComplexSingle(parts) => parts.into_iter().map(Value::from).collect(),
        Element::ComplexDouble(parts) => parts.into_iter().map(Value::from).collect(),
    }
}

/// Each is `null` where there are no statistics.
pub fn stats_entries(stats: Option<&Stats>) -> [(&'static str, Value); 8] {
    let count = |pick: fn(&Stats) -> u64| stats.map(|stats| i128::from(pick(stats)).into());
    let entries = [
        ("count", count(|stats| stats.count)),
        ("min", stats.and_then(|stats| stats.min).map(element)),
        ("max", stats.and_then(|stats| stats.max).map(element)),
        ("mean", stats.and_then(|stats| stats.mean).map(Value::from)),
        ("std", stats.and_then(|stats| stats.std).map(Value::from)),
        ("zeros", count(|stats| stats.zeros)),
        ("nan", count(|stats| stats.nan)),
        ("inf", count(|stats| stats.inf)),
    ];
    entries.map(|(key, value)| (key, value.unwrap_or_default()))
}

/// Writes `value` on a line of its own, with numbers as `query` prints them.
pub fn json_line(out: &mut impl Write, value: &Value) -> io::Result<()> {
    Printer { escapes: Some(is_control), ..Printer::default() }.write(out, value)?;
    writeln!(out)
}
