//! The entry point, which runs the phases in order.

use std::fmt;
use std::path::{Path, PathBuf};

use wiretree::descriptor::{FileDescriptorProto, FileDescriptorSet};
use wiretree::prelude::*;

use crate::diagnostic::{Diagnostic, Error};
use crate::report::Report;
use crate::resolver::{Resolver, Root, SearchPath};
use crate::{emit, link, load, options, source_info, validate};

/// Where to find `.proto` files, and what to put in their descriptors.
///
/// Include folders and resolvers are searched in the order given, and the built-in `google/protobuf` files last.
///
/// ```no_run
/// use wiretree::prelude::*;
/// use wiretree_compiler::Compiler;
///
/// // protoc -I proto --include_imports -o shop.binpb proto/shop/order.proto
/// let compiled = Compiler::new().include("proto").include_imports(true).compile(["proto/shop/order.proto"])?;
/// std::fs::write("shop.binpb", compiled.descriptor_set().to_vec())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Compiler {
    roots: Vec<Root>,
    include_imports: bool,
    include_source_info: bool,
    retain_options: bool,
    experimental_editions: bool,
}

impl Compiler {
    /// A compiler with protoc's defaults: no imports, no source info and no source-retention options in its output.
    pub fn new() -> Self {
        Self::default()
    }

    /// Searches `folder` for files, as protoc's `-I` does. Unless there is a folder of that name, `a:b` means `a` and then
    /// `b`; on Windows that is `a;b`.
    pub fn include(mut self, folder: impl Into<PathBuf>) -> Self {
        self.roots.extend(Root::folders_in(folder.into()));
        self
    }

    /// Asks `resolver` for files.
    pub fn resolver(mut self, resolver: impl Resolver + 'static) -> Self {
        self.roots.push(Root::Custom(Box::new(resolver)));
        self
    }

    /// Whether the set also holds every file that the inputs import, directly or not.
    pub fn include_imports(mut self, include: bool) -> Self {
        self.include_imports = include;
        self
    }

    /// Whether descriptors say where each declaration stands, and hold its comments.
    pub fn include_source_info(mut self, include: bool) -> Self {
        self.include_source_info = include;
        self
    }

    /// Whether descriptors keep the options marked `retention = RETENTION_SOURCE`, for a code generator to read.
    pub fn retain_options(mut self, retain: bool) -> Self {
        self.retain_options = retain;
        self
    }

    /// Whether an input may say `edition = "UNSTABLE"`, as the conformance suite's schemas do.
    pub fn experimental_editions(mut self, allow: bool) -> Self {
        self.experimental_editions = allow;
        self
    }

    /// Compiles `files` and all that they import.
    ///
    /// Each is a path on disk within an include folder, or a name as `import` would give it. With no include folder and
    /// no resolver, the folders of the files themselves are searched.
    ///
    /// # Errors
    ///
    /// Fails if a file cannot be found or read, or breaks a rule of the language.
    pub fn compile(&self, files: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Compilation, Error> {
        self.run(&files.into_iter().map(|file| file.as_ref().to_owned()).collect::<Vec<_>>())
    }

    fn run(&self, files: &[PathBuf]) -> Result<Compilation, Error> {
        let own_folders = if self.roots.is_empty() { Root::folders_of(files) } else { Vec::new() };
        let search = SearchPath(if self.roots.is_empty() { &own_folders } else { &self.roots });
        let mut report = Report::default();

        let loaded = load::load(files, search, &mut report);
        let linked = link::link(&loaded, &mut report);
        let options = options::interpret(&linked, self.retain_options, &mut report);
        validate::validate(&linked, &options, self.experimental_editions, &mut report);

        let files_read = loaded.units.iter().filter_map(|unit| unit.path.clone()).collect();
        if report.has_errors() {
            return Err(Error { diagnostics: report.finish(), files_read });
        }
        let mut set = FileDescriptorSet::builder();
        for id in loaded.output_order(self.include_imports) {
            let mut file = emit::file(&linked, id, emit::Purpose::Output(&options));
            if self.include_source_info {
                file.set_source_code_info(source_info::describe(&loaded.units[id], options.of_file(id)));
            }
            // Parsed bytes take a fraction of the memory of a tree of builders.
            set.add_file(FileDescriptorProto::parse(file.to_bytes()).unwrap_or_else(|_| file.build_partial()));
        }
        Ok(Compilation {
            descriptor_set: set.build_partial(),
            inputs: loaded.inputs.iter().map(|&id| loaded.units[id].name.clone()).collect(),
            files_read,
            include_folders: search.folders().map(Path::to_owned).collect(),
            warnings: report.finish(),
        })
    }
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiler").finish_non_exhaustive()
    }
}

/// What a successful [`Compiler::compile`] gives.
#[derive(Clone, Debug)]
pub struct Compilation {
    descriptor_set: FileDescriptorSet,
    inputs: Vec<String>,
    files_read: Vec<PathBuf>,
    include_folders: Vec<PathBuf>,
    warnings: Vec<Diagnostic>,
}

impl Compilation {
    /// The descriptors, in protoc's order: each file after those that it imports.
    pub fn descriptor_set(&self) -> &FileDescriptorSet {
        &self.descriptor_set
    }

    /// Takes the descriptors.
    pub fn into_descriptor_set(self) -> FileDescriptorSet {
        self.descriptor_set
    }

    /// The names that the files asked for have in the set, in the order given and without repeats.
    pub fn inputs(&self) -> &[String] {
        &self.inputs
    }

    /// Every file read from disk, imports included: what a build script watches for changes.
    pub fn files_read(&self) -> &[PathBuf] {
        &self.files_read
    }

    /// The folders in which files were looked for, in order.
    pub fn include_folders(&self) -> &[PathBuf] {
        &self.include_folders
    }

    /// The warnings, by file and position.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}
