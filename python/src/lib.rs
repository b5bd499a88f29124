//! `wiretree._native`, under the Python package. Paths, globs and staging are left to Python, and the mapping to
//! `wiretree-arrow`; this passes tables between the two, releases the GIL, and puts errors in Python's terms.

mod capsule;
mod columns;
mod error;
mod read;
mod schema;
mod settings;
mod write;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        capsule::Batch,
        columns::{Encoder, decode},
        read::{Batches, Mapping, plan},
        schema::{Type, built_in, compile},
        settings::Settings,
        write::{Output, Writer},
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals, reason = "Python's name")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
