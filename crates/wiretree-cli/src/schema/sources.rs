//! The user's own schemas: those on the command line, and the folders of `WIRETREE_PROTO_PATH`.

use std::collections::HashSet;
use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;
use wiretree::descriptor::FileDescriptorSet;
use wiretree::prelude::*;
use wiretree::reflect::{DescriptorPool, FileDescriptor};
use wiretree_compiler::{Compilation, Compiler};

use crate::input::Input;
use crate::protected;

pub const PROTO_PATH: &str = "WIRETREE_PROTO_PATH";

#[derive(clap::Args)]
#[command(next_help_heading = "Schema")]
pub struct SourceArgs {
    /// Compile this schema first, or all those in this folder; repeats
    #[arg(long, value_name = "PATH")]
    proto: Vec<PathBuf>,

    /// Look for imports here, and then in WIRETREE_PROTO_PATH; repeats [default: the folder of each --proto]
    #[arg(short = 'I', long, value_name = "DIR", requires = "proto")]
    include: Vec<PathBuf>,

    /// Load a FileDescriptorSet; repeats
    #[arg(long, value_name = "FILE")]
    descriptor_set: Vec<PathBuf>,
}

/// How much of a schema's text is kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// What reading and writing messages needs.
    Types,
    /// Comments and options with source retention too.
    Source,
}

/// The schema on the command line.
pub struct Given {
    pub pool: DescriptorPool,
    /// Those that were asked for, and not only imported.
    pub files: Vec<FileDescriptor>,
}

impl SourceArgs {
    pub fn load(&self, detail: Detail) -> Result<Option<Given>> {
        let (mut sets, mut names) = (Vec::new(), Vec::new());
        if !self.proto.is_empty() {
            let compilation = compile(&self.import_folders(), &self.proto_files()?, detail)?;
            names.extend_from_slice(compilation.inputs());
            sets.push(compilation.into_descriptor_set());
        }
        for path in &self.descriptor_set {
            let set = FileDescriptorSet::parse(Input::open(path)?.into_unpacked()?).map_err(anyhow::Error::from);
            let set = set.and_then(|set| if set.file().is_empty() { bail!("it holds no files") } else { Ok(set) });
            let set = set.with_context(|| {
                format!("{} is not a FileDescriptorSet (a .proto file goes with --proto)", path.display())
            })?;
            let imported: HashSet<_> = set.file().iter().flat_map(|file| file.dependency()).collect();
            names.extend(
                set.file().iter().map(|file| file.name()).filter(|name| !imported.contains(name)).map(String::from),
            );
            sets.push(set);
        }
        if sets.is_empty() {
            return Ok(None);
        }
        let pool = pool_of(&sets)?;
        Ok(Some(Given {
            files: pool.files().filter(|file| names.iter().any(|name| name == file.name())).collect(),
            pool,
        }))
    }

    fn proto_files(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for path in &self.proto {
            let found = if path.is_dir() { protos_in(path)? } else { vec![path.clone()] };
            ensure!(!found.is_empty(), "there is no .proto file in {}", path.display());
            files.extend(found);
        }
        Ok(files)
    }

    /// A file is named after the first of these that holds it. So a folder inside one of the search path comes after
    /// that, and its files get the names by which the others there import them.
    fn import_folders(&self) -> Vec<PathBuf> {
        let (folders, files): (Vec<&Path>, Vec<&Path>) =
            self.proto.iter().map(PathBuf::as_path).partition(|path| path.is_dir());
        let parents = files.into_iter().filter_map(Path::parent).filter(|_| self.include.is_empty());
        let searched = search_path();
        let is_searched = |folder: &&Path| searched.iter().any(|above| is_within(folder, above));
        let (inside, outside): (Vec<_>, Vec<_>) = folders.into_iter().chain(parents).partition(is_searched);

        let all = self
            .include
            .iter()
            .map(PathBuf::as_path)
            .chain(outside)
            .chain(searched.iter().map(PathBuf::as_path))
            .chain(inside);
        let mut seen = HashSet::new();
        all.filter(|folder| seen.insert(*folder)).map(Path::to_owned).collect()
    }
}

/// As in `PATH`, a folder that does not exist holds nothing.
pub fn search_path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os(PROTO_PATH).unwrap_or_default()).filter(|folder| folder.is_dir()).collect()
}

fn is_within(folder: &Path, above: &Path) -> bool {
    let real = |path| Path::new(".").join(path).canonicalize().ok();
    real(folder).zip(real(above)).is_some_and(|(folder, above)| folder.starts_with(above))
}

/// The .proto files at any depth, but not the hidden ones, such as an editor's or a cache's.
pub fn protos_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && entry.path().extension().is_some_and(|it| it == "proto") => {
                files.push(entry.into_path());
            }
            // A link that leads in a circle, or nowhere, hides no file.
            Err(error) if !error.path().is_some_and(Path::is_symlink) => {
                bail!("cannot search {}: {error}", folder.display())
            }
            _ => {}
        }
    }
    Ok(files)
}

/// Warnings are dropped: who reads a file can seldom mend its schema.
pub fn compile(folders: &[PathBuf], files: &[PathBuf], detail: Detail) -> Result<Compilation> {
    let compiler = folders.iter().fold(Compiler::new(), Compiler::include).include_imports(true);
    let keeps_source = detail == Detail::Source;
    let compilation = compiler.include_source_info(keeps_source).retain_options(keeps_source).compile(files)?;
    protect(&compilation)?;
    Ok(compilation)
}

/// Keeps the output from replacing the files that the compiler read.
pub fn protect(compilation: &Compilation) -> Result<()> {
    compilation.files_read().iter().try_for_each(|path| protected::add(path))
}

pub fn pool_of(sets: &[FileDescriptorSet]) -> Result<DescriptorPool> {
    DescriptorPool::from_files(sets.iter().flat_map(FileDescriptorSet::file)).context("cannot load the schema")
}
