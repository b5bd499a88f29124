//! ONNX models among the messages that a command reads. Their external data belongs to them.

use std::io;
use std::path::Path;

use wiretree::reflect::{DynamicMessage, MessageDescriptor};
use wiretree_onnx::{ExternalData, ExternalDataError, ModelProto};
use wiretree_records::ErrorKind;

use crate::protected;
use crate::source::Damage;

/// The message as a model, if its type is the built-in `onnx.ModelProto` or a user's copy of that.
pub fn of(message: &DynamicMessage) -> Option<ModelProto> {
    is_model(&message.descriptor()).then(|| message.to_message().ok()).flatten()
}

pub fn is_model(ty: &MessageDescriptor) -> bool {
    ty.full_name() == "onnx.ModelProto"
}

/// Where the data files of the model in `file` lie: for standard input, in the current folder.
pub fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// The names that a model gives to its data files. Other messages have none.
pub fn data_locations(message: &DynamicMessage) -> Vec<String> {
    of(message).map_or_else(Vec::new, |model| model.data_locations().into_iter().map(str::to_owned).collect())
}

/// Fails if standard output leads into a data file of the model in `file`.
pub fn protect_data(message: &DynamicMessage, file: &Path) -> anyhow::Result<()> {
    if !protected::stdout_is_file() {
        return Ok(());
    }
    data_locations(message).iter().try_for_each(|location| protected::ensure_not_stdout(&folder(file).join(location)))
}

/// What is wrong with the data of the tensor at `path`.
pub fn damage(path: &str, external: ExternalData<'_>, error: &ExternalDataError) -> Damage {
    let cause = format!("external data {:?}: {error}", external.location());
    let is_io = matches!(error, ExternalDataError::Io(_));
    Damage::new(if is_io { ErrorKind::Io(io::Error::other(cause)) } else { ErrorKind::Invalid(cause) }).in_field(path)
}
