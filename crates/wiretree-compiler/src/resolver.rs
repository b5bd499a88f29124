//! From the name in an `import` to the text of a file.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use wiretree::__private::SCHEMA_SOURCES;

use crate::report::Problem;

/// A supply of `.proto` files other than a folder: an archive, a registry, an editor's open buffers.
///
/// Arrays of name and text pairs and hash maps from names to texts are resolvers already.
///
/// ```
/// use wiretree_compiler::{Compiler, Resolver, Source};
///
/// /// Makes up a file for each table of a database.
/// struct Tables;
///
/// impl Resolver for Tables {
///     fn open(&self, name: &str) -> std::io::Result<Option<Source>> {
///         let table = name.strip_prefix("tables/").and_then(|name| name.strip_suffix(".proto"));
///         Ok(table.map(|table| Source::new(format!("edition = '2024'; package {table}; message Row {{}}"))))
///     }
/// }
///
/// let compiled = Compiler::new().resolver(Tables).compile(["tables/orders.proto"])?;
/// assert_eq!(compiled.descriptor_set().file()[0].package(), "orders");
/// # Ok::<(), wiretree_compiler::Error>(())
/// ```
pub trait Resolver {
    /// The file called `name`, or `None` to let the search go on.
    ///
    /// The name is relative, with `/` between its parts, none of which is empty, `.` or `..`.
    ///
    /// # Errors
    ///
    /// An error ends the search for this file, and is reported at its `import`.
    fn open(&self, name: &str) -> io::Result<Option<Source>>;
}

/// The contents of a `.proto` file.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) text: Vec<u8>,
    pub(crate) path: Option<PathBuf>,
}

impl Source {
    /// A file with this text. Its comments and strings need not be UTF-8.
    pub fn new(text: impl Into<Vec<u8>>) -> Self {
        Source { text: text.into(), path: None }
    }

    /// Says where on disk the text came from, for diagnostics and [`files_read`](crate::Compilation::files_read).
    #[must_use]
    pub fn with_path(self, path: impl Into<PathBuf>) -> Self {
        Source { path: Some(path.into()), ..self }
    }
}

impl<K: AsRef<str>, V: AsRef<[u8]>, const N: usize> Resolver for [(K, V); N] {
    fn open(&self, name: &str) -> io::Result<Option<Source>> {
        Ok(self.iter().find(|(key, _)| key.as_ref() == name).map(|(_, text)| Source::new(text.as_ref())))
    }
}

impl<K: Borrow<str> + Eq + Hash, V: AsRef<[u8]>, S: BuildHasher> Resolver for HashMap<K, V, S> {
    fn open(&self, name: &str) -> io::Result<Option<Source>> {
        Ok(self.get(name).map(|text| Source::new(text.as_ref())))
    }
}

/// One place that is searched.
pub(crate) enum Root {
    Folder(PathBuf),
    Custom(Box<dyn Resolver>),
}

impl Root {
    /// The folders of one `-I`, which may be a list like `PATH`.
    pub fn folders_in(list: PathBuf) -> Vec<Root> {
        let parts: Vec<_> = std::env::split_paths(&list).filter(|part| !part.as_os_str().is_empty()).collect();
        let folders = if parts.is_empty() || list.is_dir() { vec![list] } else { parts };
        folders.into_iter().map(Root::Folder).collect()
    }

    pub fn folders_of(files: &[PathBuf]) -> Vec<Root> {
        let mut folders = Vec::new();
        for folder in files.iter().filter_map(|file| file.parent()) {
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        folders.into_iter().map(|folder| Root::Folder(folder.to_owned())).collect()
    }

    fn open(&self, name: &str) -> io::Result<Option<Source>> {
        let path = match self {
            Root::Folder(folder) => folder.join(name),
            Root::Custom(resolver) => return resolver.open(name),
        };
        match std::fs::read(&path) {
            Ok(text) => Ok(Some(Source::new(text).with_path(path))),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            Err(error) => Err(io::Error::new(error.kind(), format!("{}: {error}", path.display()))),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct SearchPath<'a>(pub &'a [Root]);

impl SearchPath<'_> {
    pub fn open(self, name: &str) -> io::Result<Option<Source>> {
        for root in self.0 {
            if let Some(source) = root.open(name)? {
                return Ok(Some(source));
            }
        }
        Ok(SCHEMA_SOURCES.iter().find(|(built_in, _)| *built_in == name).map(|(_, text)| Source::new(*text)))
    }

    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter_map(|root| match root {
            Root::Folder(folder) => Some(or_current(folder)),
            Root::Custom(_) => None,
        })
    }

    /// Lists the places that were searched.
    pub fn explain(self, problem: &mut Problem) -> &mut Problem {
        for folder in self.folders() {
            let remark = if folder.is_dir() { "" } else { ", which is not a folder" };
            problem.help(format!("searched `{}`{remark}", folder.display()));
        }
        problem
    }

    /// The import name of a file that was asked for by that name or by its path.
    pub fn name_of_input(self, input: &Path) -> Result<String, Problem> {
        let shown = input.display();
        let is_on_disk = input.is_file();
        if is_on_disk && let Some((index, name)) = self.locate(input) {
            let mut earlier = self.folders().take(index).map(|folder| folder.join(&name));
            let Some(other) = earlier.find(|other| other.is_file()) else { return Ok(name) };
            let message = format!("`{shown}` is hidden by `{}`, since both are called `{name}`", other.display());
            let help = "put its include folder first, or include a folder above both so that their names differ";
            return Err(Problem::unplaced(message).with(|problem| problem.help(help)));
        }
        match import_name(input) {
            Some(name) if !is_on_disk || matches!(self.open(&name), Ok(Some(_))) => Ok(name),
            _ if is_on_disk => {
                let problem = Problem::unplaced(format!("`{shown}` is in none of the include folders"));
                Err(problem.with(|problem| self.explain(problem).help("include its folder, or a folder above it")))
            }
            _ if input.is_dir() => Err(Problem::unplaced(format!("`{shown}` is a folder; name the files in it"))),
            _ => Err(Problem::unplaced(format!("cannot find `{shown}`"))),
        }
    }

    /// The first include folder that holds `file`, and the file's name within it.
    fn locate(self, file: &Path) -> Option<(usize, String)> {
        // Only folders are compared by identity, so that a file which is a link keeps the name that it was given.
        let file = std::path::absolute(file).ok()?;
        let above: Vec<_> = file.ancestors().skip(1).map(|folder| (folder, folder.canonicalize().ok())).collect();
        self.folders().enumerate().find_map(|(index, folder)| {
            let identity = Some(folder.canonicalize().ok()?);
            let (prefix, _) = above.iter().find(|(_, other)| *other == identity)?;
            Some((index, import_name(file.strip_prefix(prefix).ok()?)?))
        })
    }
}

fn or_current(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// A relative path as `import` spells it.
fn import_name(path: &Path) -> Option<String> {
    let parts = path.components().filter(|part| *part != Component::CurDir).map(|part| match part {
        Component::Normal(part) => part.to_str(),
        _ => None,
    });
    Some(parts.collect::<Option<Vec<_>>>()?.join("/")).filter(|name| !name.is_empty())
}

/// Whether `name` is the one spelling of a path that stays inside the folder it is looked for in.
pub(crate) fn is_import_name(name: &str) -> bool {
    !name.contains('\\') && import_name(Path::new(name)).is_some_and(|canonical| canonical == name)
}

/// The built-in file that declares a top-level type of package `google.protobuf`.
pub(crate) fn built_in_file_of(full_name: &str) -> Option<&'static str> {
    let name = full_name.trim_start_matches('.').strip_prefix("google.protobuf.")?;
    let declarations = [format!("\nmessage {name} {{"), format!("\nenum {name} {{")];
    let declares = |text: &str| declarations.iter().any(|declaration| text.contains(declaration));
    SCHEMA_SOURCES
        .iter()
        .find(|(_, text)| text.contains("package google.protobuf;") && declares(text))
        .map(|file| file.0)
}
