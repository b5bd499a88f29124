//! A model's external data, gathered by file.

use std::collections::BTreeMap;
use std::path::Path;

use wiretree_onnx::ModelProto;

/// The tensors that name one location.
#[derive(Default)]
pub struct File<'a> {
    pub tensors: u64,
    pub bytes: u64,
    /// The name of each tensor that fails its check, and why.
    pub problems: Vec<(&'a str, String)>,
}

pub fn check<'a>(model: &'a ModelProto, folder: &Path) -> BTreeMap<&'a str, File<'a>> {
    let mut files = BTreeMap::<_, File>::new();
    for (_, external) in model.external_tensors() {
        let tensor = external.tensor();
        let file = files.entry(external.location()).or_default();
        file.tensors += 1;
        file.bytes = file.bytes.saturating_add(tensor.data_size().unwrap_or(0));
        if let Err(problem) = external.check(folder) {
            file.problems.push((tensor.name(), problem.to_string()));
        }
    }
    files
}
