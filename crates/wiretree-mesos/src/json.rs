//! Mesos's own JSON, which is not canonical ProtoJSON.
//!
//! Fields go by their schema names alone, 64-bit integers are numbers, enums are names, and an unset field is written
//! if it declares a default. Unknown keys are ignored, as are unknown enum names outside required fields.
//!
//! ```
//! use wiretree_mesos::{ResourceStatistics, json};
//!
//! let text = r#"{"timestamp":1.5,"mem_rss_bytes":4096}"#;
//! let statistics: ResourceStatistics = json::parse(text)?;
//! assert_eq!(statistics.mem_rss_bytes(), 4096);
//! assert_eq!(json::to_string(&statistics)?, text);
//! # Ok::<(), wiretree::TextError>(())
//! ```

use wiretree::TextError;
use wiretree::json::Options;
use wiretree::prelude::*;

use crate::ResourceUsage;
use crate::generated::wiretree::mesos::ExecutorStatistics;

/// The dialect, for the `_with` functions of [`wiretree::json`].
pub fn options() -> Options {
    Options::new()
        .schema_names(true)
        .unquoted_int64(true)
        .declared_defaults(true)
        .strict_names(true)
        .ignore_unknown_fields(true)
}

/// Writes a message.
///
/// # Errors
///
/// As [`wiretree::json::to_string`].
pub fn to_string(message: &impl Reflect) -> Result<String, TextError> {
    wiretree::json::to_string_with(message, &options())
}

/// Writes messages as an array.
///
/// # Errors
///
/// As [`to_string`].
pub fn list_to_string(messages: &[impl Reflect]) -> Result<String, TextError> {
    let items = messages.iter().map(to_string).collect::<Result<Vec<_>, _>>()?;
    Ok(format!("[{}]", items.join(",")))
}

/// Reads a message.
///
/// # Errors
///
/// If the input is not JSON, has a value that does not suit its field, or lacks a required field.
pub fn parse<M: Message>(input: impl AsRef<[u8]>) -> Result<M, TextError> {
    wiretree::json::parse_with(input, &options())
}

/// Reads an array of messages.
///
/// # Errors
///
/// As [`parse`], or if the input is not an array.
pub fn parse_list<M: Message>(input: impl AsRef<[u8]>) -> Result<Vec<M>, TextError> {
    wiretree::json::parse_list_with(input, &options())
}

/// Reads an agent's `/monitor/statistics` or `/containers` reply as a snapshot. Neither tells allocations, and only the
/// second tells container ids; what is not told is empty.
///
/// ```
/// let reply = r#"[{"executor_id": "cache", "statistics": {"timestamp": 1, "mem_rss_bytes": 4096}}]"#;
/// let usage = wiretree_mesos::json::parse_monitor_statistics(reply)?;
/// assert_eq!(usage.executors()[0].statistics().mem_rss_bytes(), 4096);
/// # Ok::<(), wiretree::TextError>(())
/// ```
///
/// # Errors
///
/// As [`parse_list`].
#[allow(deprecated)] // `source` is deprecated, and still in every reply.
pub fn parse_monitor_statistics(input: impl AsRef<[u8]>) -> Result<ResourceUsage, TextError> {
    let mut usage = ResourceUsage::builder();
    for entry in parse_list::<ExecutorStatistics>(input)? {
        let executor = usage.executors_mut().push_default();
        executor.container_id_mut().set_value(entry.container_id());
        if let Some(statistics) = entry.statistics_opt() {
            executor.set_statistics(statistics);
        }
        let info = executor.executor_info_mut().set_name(entry.executor_name()).set_source(entry.source());
        info.executor_id_mut().set_value(entry.executor_id());
        info.framework_id_mut().set_value(entry.framework_id());
    }
    Ok(usage.build_partial())
}

/// Writes a snapshot as an agent's `/monitor/statistics` reply, which leaves out executors without statistics.
///
/// # Errors
///
/// As [`to_string`].
#[allow(deprecated)]
pub fn monitor_statistics_to_string(usage: &ResourceUsage) -> Result<String, TextError> {
    let mut entries = Vec::new();
    for executor in usage.executors().iter().filter(|executor| executor.has_statistics()) {
        let info = executor.executor_info();
        let mut entry = ExecutorStatistics::builder();
        entry.set_executor_id(info.executor_id().value()).set_executor_name(info.name());
        entry.set_framework_id(info.framework_id().value()).set_source(info.source());
        entry.set_statistics(executor.statistics());
        entries.push(entry);
    }
    list_to_string(&entries)
}
