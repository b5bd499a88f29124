//! The bytes of an ONNX model that lie in other files.

use std::collections::HashSet;
use std::path::Path;

use wiretree_onnx::ModelProto;

use crate::model;
use crate::source::Damage;

#[derive(Default)]
pub struct External {
    /// The path of each tensor, and its bytes. Of tensors that share their data, only the first is here.
    pub tensors: Vec<(String, u64)>,
    /// The first tensor whose data is not where the model says.
    pub problem: Option<Damage>,
}

/// Goes by what the model states, so that a model without its files can be measured too.
pub fn measure(model: &ModelProto, folder: &Path) -> External {
    let (mut found, mut counted) = (External::default(), HashSet::new());
    for (path, external) in model.external_tensors() {
        let stated = external.length().ok().flatten().or(external.tensor().data_size());
        let (file, bytes) = match external.locate(folder) {
            Ok(extent) => (extent.path, stated.unwrap_or(extent.length)),
            Err(error) => {
                found.problem.get_or_insert_with(|| model::damage(&path, external, &error));
                (external.location().into(), stated.unwrap_or(0))
            }
        };
        if counted.insert((file, external.offset().ok(), bytes)) {
            found.tensors.push((path, bytes));
        }
    }
    found
}
