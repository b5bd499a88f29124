//! Message types. Wherever one comes from, it is loaded from an encoded descriptor set, which is what gets pickled.

use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;
use wiretree::prelude::*;
use wiretree::reflect::{DescriptorPool, MessageDescriptor};
use wiretree_arrow::{Mapping, Options};
use wiretree_compiler::Compiler;

use crate::error::invalid;

/// How many of a schema's messages an error lists.
const MOST_LISTED: usize = 10;

#[pyclass(frozen, module = "wiretree._native")]
pub struct Type {
    pub descriptor: MessageDescriptor,
    /// A stream is decoded batch after batch with the same options, and a large type takes milliseconds to map.
    last_mapping: Mutex<Option<(Options, Mapping)>>,
}

impl Type {
    pub fn mapping(&self, options: Options) -> Result<Mapping, wiretree_arrow::Error> {
        let mut last = self.last_mapping.lock().expect("mapping does not panic");
        if let Some((_, mapping)) = last.as_ref().filter(|(earlier, _)| *earlier == options) {
            return Ok(mapping.clone());
        }
        let mapping = Mapping::new(&self.descriptor, &options)?;
        *last = Some((options, mapping.clone()));
        Ok(mapping)
    }
}

#[pymethods]
impl Type {
    #[new]
    fn new(py: Python<'_>, name: &str, descriptor_set: &[u8]) -> PyResult<Self> {
        let pool = py.detach(|| DescriptorPool::parse(descriptor_set.to_vec())).map_err(invalid)?;
        let descriptor = pool.message(name).ok_or_else(|| not_found(name, &pool))?;
        Ok(Self { descriptor, last_mapping: Mutex::default() })
    }
}

fn not_found(name: &str, pool: &DescriptorPool) -> PyErr {
    let own = pool.messages().filter(|ty| !ty.is_map_entry() && ty.file().package() != "google.protobuf");
    let mut names = Vec::from_iter(own.map(|ty| ty.full_name().to_owned()));
    if names.is_empty() {
        return invalid(format_args!("there is no message {name}; the schema declares none"));
    }
    // A missing or wrong package is the likeliest mistake.
    names.sort_by_key(|other| other.rsplit('.').next() != name.rsplit('.').next());
    if names.len() > MOST_LISTED {
        names.splice(MOST_LISTED.., ["...".to_owned()]);
    }
    invalid(format_args!("there is no message {name}; the schema has {}", names.join(", ")))
}

/// The descriptor set of the kit that has this type, or of the well-known types.
#[pyfunction]
pub fn built_in(py: Python<'_>, name: &str) -> PyResult<Vec<u8>> {
    let kits = [
        wiretree_tensorflow::file_descriptors,
        wiretree_onnx::file_descriptors,
        wiretree_mesos::file_descriptors,
        wiretree_yarn::file_descriptors,
    ];
    let set = py.detach(|| {
        let kits = kits.into_iter().filter_map(|files| Some(files().first()?.pool().clone()));
        let pool = [DescriptorPool::well_known()].into_iter().chain(kits).find(|pool| pool.message(name).is_some())?;
        Some(pool.to_descriptor_set().to_vec())
    });
    set.ok_or_else(|| {
        invalid(format_args!("no message {name} is built in; give its schema as proto or descriptor_set"))
    })
}

#[pyfunction]
pub fn compile(py: Python<'_>, files: Vec<PathBuf>, include: Vec<PathBuf>) -> PyResult<Vec<u8>> {
    py.detach(|| {
        let compiler = include.into_iter().fold(Compiler::new(), Compiler::include).include_imports(true);
        Ok(compiler.compile(files).map_err(invalid)?.descriptor_set().to_vec())
    })
}
