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
    services: bool,
}

/// A linked schema, and what came to light while reading it.
struct Loaded {
    pool: DescriptorPool,
    /// The files that were asked for, as opposed to imported.
    roots: Vec<FileDescriptor>,
    warnings: Vec<String>,
    files_read: Vec<PathBuf>,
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

    /// Also generates a tonic client and server for each service. Needs the feature `tonic`, and the generated code
    /// needs the crates `tonic` and `wiretree-tonic`.
    ///
    /// `service Words` gives the modules `words_client` and `words_server`, and the function `words_descriptor`.
    ///
    /// ```no_run
    /// wiretree_build::Config::new().file("proto/words.proto").services(true).compile()?;
    /// # Ok::<(), wiretree_build::Error>(())
    /// ```
    #[cfg(feature = "tonic")]
    pub fn services(&mut self, generate: bool) -> &mut Self {
        self.services = generate;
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

    /// Generates the code and writes it. Tells cargo about every file read, and passes on the compiler's warnings.
    ///
    /// # Errors
    ///
    /// Fails as [`generate`](Self::generate) and [`Output::write_to`] do.
    pub fn compile(&self) -> Result<(), Error> {
        let folder = match &self.out_dir {
            Some(folder) => folder.clone(),
            // `include_protos!` looks in the same place.
            None => Path::new(&env::var_os("OUT_DIR").ok_or(Cause::NoOutDir)?)
                .join("wiretree")
                .join(self.name.as_deref().unwrap_or("protos")),
        };
        let output = self.generate()?;
        for path in &output.files_read {
            println!("cargo:rerun-if-changed={}", path.display());
        }
        for line in output.warnings.iter().flat_map(|warning| warning.lines()) {
            println!("cargo:warning={line}");
        }
        output.write_to(folder)
    }

    /// Generates the code in memory. The same input always gives the same text.
    ///
    /// # Errors
    ///
    /// Fails if an input cannot be read or is not a valid schema, or if an extern path is malformed.
    pub fn generate(&self) -> Result<Output, Error> {
        let externs = self.extern_paths.iter().map(|(proto, rust)| ExternPath::new(proto, rust));
        let externs = externs.collect::<Result<_, _>>()?;
        let has_sets = !(self.descriptor_sets.is_empty() && self.descriptors.is_empty());
        let Loaded { pool, roots, warnings, files_read } = if has_sets { self.load_sets()? } else { self.load_text()? };
        let selection = Selection::new(&pool, &roots, externs);
        let generator = Generator::new(&pool, &selection).non_exhaustive(self.non_exhaustive);
        #[cfg(feature = "tonic")]
        let generator = generator.services(self.services);
        let files = generator.run();
        Ok(Output { files, warnings, files_read })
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
        Ok(Loaded { pool, roots, warnings: Vec::new(), files_read: self.descriptor_sets.clone() })
    }
}

/// Tables follow the pool's order, which must not depend on the order in which a folder happened to list its files.
fn pool_of<'a>(files: impl IntoIterator<Item = &'a FileDescriptorProto>) -> Result<DescriptorPool, Cause> {
    let mut files: Vec<_> = files.into_iter().collect();
    files.sort_by(|a, b| a.name().cmp(b.name()));
    DescriptorPool::from_files(files).map_err(Cause::Descriptors)
}
