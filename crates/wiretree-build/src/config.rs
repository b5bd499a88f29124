use std::path::{Path, PathBuf};
use std::{env, fs};

use wiretree::descriptor::{FileDescriptorProto, FileDescriptorSet};
use wiretree::prelude::*;
use wiretree::reflect::{DescriptorPool, FileDescriptor};
use wiretree_compiler::Compiler;

use crate::emit::Generator;
use crate::error::{Cause, Error};
use crate::output::Output;
use crate::selection::{self, ExternPath, Selection};
use crate::{runtime_types, watch};

/// What to generate, and where to put it.
///
/// Code is generated for the given files and all that they import, except for the `google/protobuf` types, which
/// the runtime holds, and for what [`extern_path`](Self::extern_path) finds in another crate.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let schema = folder.path().join("shop.proto");
/// std::fs::write(&schema, r#"edition = "2024"; package shop; message Order { string id = 1; }"#)?;
///
/// let output = wiretree_build::Config::new().file(&schema).generate()?;
/// let names: Vec<&str> = output.files().map(|(name, _)| name).collect();
/// assert_eq!(names, ["__schema.rs", "mod.rs", "shop.rs"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Config {
    includes: Vec<PathBuf>,
    files: Vec<PathBuf>,
    descriptor_sets: Vec<PathBuf>,
    descriptors: Vec<FileDescriptorSet>,
    extern_paths: Vec<(String, String)>,
    name: Option<String>,
    out_dir: Option<PathBuf>,
    non_exhaustive: bool,
    #[cfg(feature = "tonic")]
    pub(crate) services: crate::services::ServiceOptions,
}

/// A linked schema, and what came to light while reading it.
struct Loaded {
    pool: DescriptorPool,
    /// The files that were asked for, as opposed to imported.
    roots: Vec<FileDescriptor>,
    warnings: Vec<String>,
    files_read: Vec<PathBuf>,
    include_folders: Vec<PathBuf>,
}

impl Config {
    /// A configuration with no input yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a folder in which to look for imports, like protoc's `-I`. With none, each file's own folder is used.
    pub fn include(&mut self, folder: impl AsRef<Path>) -> &mut Self {
        self.includes.push(folder.as_ref().into());
        self
    }

    /// Adds a `.proto` file: its path on disk, or the name by which it would be imported.
    pub fn file(&mut self, file: impl AsRef<Path>) -> &mut Self {
        self.files([file])
    }

    /// Adds several files, as [`file`](Self::file) does.
    pub fn files(&mut self, files: impl IntoIterator<Item: AsRef<Path>>) -> &mut Self {
        self.files.extend(files.into_iter().map(|file| file.as_ref().into()));
        self
    }

    /// Takes the schema from a binary `FileDescriptorSet` that includes its imports, and compiles no `.proto` text.
    ///
    /// [`file`](Self::file) then chooses among the files of the sets; without it, all are generated. Comments need a
    /// set that was written with source info.
    pub fn descriptor_set(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.descriptor_sets.push(path.as_ref().into());
        self
    }

    /// Like [`descriptor_set`](Self::descriptor_set), for a set in memory.
    pub fn descriptors(&mut self, set: impl AsRef<FileDescriptorSet>) -> &mut Self {
        self.descriptors.push(set.as_ref().clone());
        self
    }

    /// Uses the types that wiretree generated elsewhere for a package or type, and for everything inside it.
    ///
    /// `proto` is a full name, with or without the leading dot, and `rust` an absolute path. The longest match wins.
    ///
    /// ```no_run
    /// wiretree_build::Config::new()
    ///     .include("proto")
    ///     .file("proto/scheduler.proto")
    ///     .extern_path(".mesos", "::wiretree_mesos")
    ///     .extern_path(".shop.Money", "crate::money::Money")
    ///     .compile()?;
    /// # Ok::<(), wiretree_build::Error>(())
    /// ```
    pub fn extern_path(&mut self, proto: impl Into<String>, rust: impl Into<String>) -> &mut Self {
        self.extern_paths.push((proto.into(), rust.into()));
        self
    }

    /// Marks enums and oneofs `#[non_exhaustive]`. This is for a library that publishes its types, so that a new value in
    /// the schema does not break the `match`es of its users.
    pub fn non_exhaustive(&mut self, mark: bool) -> &mut Self {
        self.non_exhaustive = mark;
        self
    }

    /// Names this run, so that one build script can make several. `wiretree::include_protos!("name")` includes it.
    pub fn name(&mut self, name: impl Into<String>) -> &mut Self {
        self.name = Some(name.into());
        self
    }

    /// Makes [`compile`](Self::compile) write into `folder`, which is then a module, and not under cargo's `OUT_DIR`.
    pub fn out_dir(&mut self, folder: impl AsRef<Path>) -> &mut Self {
        self.out_dir = Some(folder.as_ref().into());
        self
    }

    /// Generates the code and writes it. Has cargo watch every file read and every place where a new one would shadow
    /// an import, and passes on the compiler's warnings.
    ///
    /// # Errors
    ///
    /// Fails as [`generate`](Self::generate) and [`Output::write_to`] do.
    pub fn compile(&self) -> Result<(), Error> {
        let name = self.name.as_deref().unwrap_or("protos");
        let cargo_folder = env::var_os("OUT_DIR").map(PathBuf::from);
        let folder = match (&self.out_dir, &cargo_folder) {
            (Some(folder), _) => folder.clone(),
            // `include_protos!` looks in the same place.
            (None, Some(cargo_folder)) => cargo_folder.join("wiretree").join(name),
            (None, None) => return Err(Cause::NoOutDir.into()),
        };
        let output = self.generate()?;
        for line in output.warnings.iter().flat_map(|warning| warning.lines()) {
            println!("cargo:warning={line}");
        }
        output.write_to(&folder)?;

        let mut watched = output.files_read;
        if let Some(cargo_folder) = cargo_folder {
            watched.extend(watch::shadows(&output.include_folders, &output.schema_files, &cargo_folder, &folder)?);
        }
        watched.iter().for_each(|path| println!("cargo:rerun-if-changed={}", path.display()));
        Ok(())
    }

    /// Generates the code in memory. The same input always gives the same text.
    ///
    /// # Errors
    ///
    /// Fails if an input cannot be read or is not a valid schema, if an extern path is malformed, or if the schema uses
    /// a type that is in its own copy of a `google/protobuf` file and not in the runtime's.
    pub fn generate(&self) -> Result<Output, Error> {
        let externs = self.extern_paths.iter().map(|(proto, rust)| ExternPath::new(proto, rust));
        let externs = externs.collect::<Result<_, _>>()?;
        let has_sets = !(self.descriptor_sets.is_empty() && self.descriptors.is_empty());
        let Loaded { pool, roots, warnings, files_read, include_folders } =
            if has_sets { self.load_sets()? } else { self.load_text()? };
        let selection = Selection::new(&pool, &roots, externs);
        runtime_types::check(&pool, &selection)?;
        let generator = Generator::new(&pool, &selection).non_exhaustive(self.non_exhaustive);
        #[cfg(feature = "tonic")]
        let generator = generator.services(self.services)?;
        let name = |file: &FileDescriptor| file.name().to_owned();
        Ok(Output {
            files: generator.run(),
            warnings,
            services: selection.services().map(|service| service.full_name().to_owned()).collect(),
            inputs: roots.iter().map(name).collect(),
            schema_files: selection.files().iter().map(name).collect(),
            files_read,
            include_folders,
        })
    }

    fn load_text(&self) -> Result<Loaded, Error> {
        if self.files.is_empty() {
            return Err(Cause::NoInput.into());
        }
        let compiler = Compiler::new().include_imports(true).include_source_info(true);
        let compiler = self.includes.iter().fold(compiler, Compiler::include);
        let compiled = compiler.compile(&self.files).map_err(Cause::Schema)?;
        let pool = pool_of(compiled.descriptor_set().file())?;
        Ok(Loaded {
            roots: compiled.inputs().iter().filter_map(|name| pool.file(name)).collect(),
            pool,
            warnings: compiled.warnings().iter().map(ToString::to_string).collect(),
            files_read: compiled.files_read().to_vec(),
            include_folders: compiled.include_folders().to_vec(),
        })
    }

    fn load_sets(&self) -> Result<Loaded, Error> {
        let mut sets = self.descriptors.clone();
        for path in &self.descriptor_sets {
            let bytes = fs::read(path).map_err(|error| Cause::Read(path.clone(), error))?;
            sets.push(FileDescriptorSet::parse(bytes).map_err(|error| Cause::NotADescriptorSet(path.clone(), error))?);
        }
        let pool = pool_of(sets.iter().flat_map(|set| set.file()))?;
        let find = |wanted: &PathBuf| {
            pool.files().find(|file| Path::new(file.name()) == wanted).ok_or_else(|| Cause::NotInSet {
                file: wanted.display().to_string(),
                present: pool.files().map(|file| file.name().to_owned()).collect(),
            })
        };
        let roots: Vec<_> = if self.files.is_empty() {
            pool.files().filter(|file| !selection::is_in_runtime(file.name())).collect()
        } else {
            self.files.iter().map(find).collect::<Result<_, _>>()?
        };
        if roots.is_empty() {
            return Err(Cause::NoInput.into());
        }
        let (files_read, include_folders) = (self.descriptor_sets.clone(), self.includes.clone());
        Ok(Loaded { pool, roots, warnings: Vec::new(), files_read, include_folders })
    }
}

/// Tables follow the pool's order, which must not depend on the order in which a folder happened to list its files.
fn pool_of<'a>(files: impl IntoIterator<Item = &'a FileDescriptorProto>) -> Result<DescriptorPool, Cause> {
    let mut files: Vec<_> = files.into_iter().collect();
    files.sort_by(|a, b| a.name().cmp(b.name()));
    DescriptorPool::from_files(files).map_err(Cause::Descriptors)
}
