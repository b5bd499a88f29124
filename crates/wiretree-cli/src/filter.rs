//! Filters as the command line takes them.

use std::rc::Rc;

use anyhow::{Context, Result};
use wiretree_jq::{Filter, Host, Value};

use crate::schema::{self, Schema};
use crate::source::FormatArgs;
use crate::tensor;
use crate::terminal::{safe_lines, write_stderr};

/// Variables for a filter
#[derive(clap::Args)]
pub struct Variables {
    /// Set $NAME to the string VALUE
    #[arg(long, num_args = 2, value_names = ["NAME", "VALUE"], allow_hyphen_values = true)]
    arg: Vec<String>,

    /// Set $NAME to the JSON value VALUE
    #[arg(long, num_args = 2, value_names = ["NAME", "VALUE"], allow_hyphen_values = true)]
    argjson: Vec<String>,
}

pub fn compile(code: &str, variables: &Variables, schema: &Schema, format: &FormatArgs) -> Result<Filter> {
    let mut bindings = Vec::new();
    for [name, text] in variables.arg.as_chunks().0 {
        bindings.push((name.clone(), Value::from(text.clone())));
    }
    for [name, json] in variables.argjson.as_chunks().0 {
        bindings.push((name.clone(), Value::parse_json(json.as_bytes()).with_context(|| format!("--argjson {name}"))?));
    }
    let pool = schema.pool.clone();
    let find_type = Rc::new(move |name: &str| pool.message(name).or_else(|| schema::built_in(name)));
    let host = Host { find_type, max_depth: format.max_depth.into(), log: |text| write_stderr(safe_lines(text)) };
    Ok(Filter::compile_with(code, bindings, host, tensor::values::functions())?)
}
