//! Finding a message type: in the user's schema, or among the built-in ones.

mod lookup;
mod search;
mod sources;

use std::path::Path;

use anyhow::{Result, bail};
use wiretree::reflect::{DescriptorPool, FileDescriptor, MessageDescriptor};
use wiretree_compiler::{Compilation, Definition};
use wiretree_jq::suggest;

use crate::format;
use crate::input::Input;
use crate::source::table;
use crate::terminal;
use lookup::Wanted;
use search::SearchPath;
pub use sources::SourceArgs;
use sources::{Detail, Given};

#[derive(clap::Args)]
#[command(next_help_heading = "Schema")]
pub struct SchemaArgs {
    /// The message's full name, or the last parts of it. `wiretree types` lists those that need no schema
    #[arg(long = "type", short = 't', value_name = "NAME")]
    type_name: Option<String>,

    #[command(flatten)]
    sources: SourceArgs,
}

/// The type of the messages in a file, with the pool in which their extensions and `Any` types are found.
#[derive(Clone)]
pub struct Schema {
    pub ty: MessageDescriptor,
    pub pool: DescriptorPool,
    /// The user did not name the type; a table said that it holds it.
    pub is_carried: bool,
    /// The user did not name the type; the name of a file suggested it.
    pub is_implied: bool,
}

impl Schema {
    /// Fails if the name of one input chose the type, and that of `file` promises another.
    pub fn ensure_suits(&self, file: &Path) -> Result<()> {
        match (self.ty.full_name(), format::implied_type(file)) {
            (chosen, Some(named)) if self.is_implied && named != chosen => bail!(
                "by their names, {} holds {named} and another input {chosen}; take them apart, or say which with --type",
                file.display()
            ),
            _ => Ok(()),
        }
    }
}

impl From<MessageDescriptor> for Schema {
    fn from(ty: MessageDescriptor) -> Self {
        Self { pool: ty.pool().clone(), ty, is_carried: false, is_implied: false }
    }
}

/// What the flags say about types, with the user's schema loaded.
pub struct Schemas {
    named: Option<MessageDescriptor>,
    given: Option<Given>,
}

impl Schemas {
    /// The schema that the flags choose, or else the first that a table among `files` carries, or that their names imply.
    pub fn resolve(&self, files: &[impl AsRef<Path>]) -> Result<Option<Schema>> {
        self.resolve_with_output(files, None)
    }

    /// As [`Schemas::resolve`]. Of the output only the name counts, and not what a file of that name holds now.
    pub fn resolve_with_output(&self, files: &[impl AsRef<Path>], output: Option<&Path>) -> Result<Option<Schema>> {
        let carried = files.iter().filter(|_| self.named.is_none()).find_map(|file| table::carried_type(file.as_ref()));
        let implied = carried.as_ref().map(MessageDescriptor::full_name);
        let implied = implied.or_else(|| files.iter().map(AsRef::as_ref).chain(output).find_map(format::implied_type));
        let is_open = self.named.is_none() && self.given.is_none();
        let implied = implied.or_else(|| is_open.then(|| format::evident_type(files))?);
        let ty = match (&self.named, &self.given) {
            (Some(named), _) => Some(named.clone()),
            (None, Some(given)) => Some(choose(given, implied)?),
            (None, None) => carried.clone().or_else(|| built_in(implied?)),
        };
        Ok(ty.map(|ty| Schema {
            pool: self.given.as_ref().map_or(ty.pool(), |given| &given.pool).clone(),
            is_carried: carried.is_some() && implied == Some(ty.full_name()),
            is_implied: self.named.is_none() && carried.is_none() && implied == Some(ty.full_name()),
            ty,
        }))
    }

    /// For commands that cannot do without a schema.
    pub fn require(&self, files: &[impl AsRef<Path>]) -> Result<Schema> {
        if let Some(schema) = self.resolve(files)? {
            return Ok(schema);
        }
        // No type would help with a mistyped name, a folder or a damaged table.
        for file in files.iter().map(AsRef::as_ref).filter(|file| *file != Path::new("-")) {
            if file.is_dir() || !file.exists() {
                Input::open(file)?;
            }
            table::ensure_opens(file)?;
        }
        bail!(NO_SCHEMA)
    }
}

impl SchemaArgs {
    pub fn load(&self) -> Result<Schemas> {
        let given = self.sources.load(Detail::Types)?;
        let named = match self
            .type_name
            .as_ref()
            .map(|name| lookup::find(name, given.as_ref(), Wanted::Message))
            .transpose()?
        {
            Some(Definition::Message(message)) => Some(message),
            _ => None,
        };
        Ok(Schemas { named, given })
    }

    pub fn resolve(&self, files: &[impl AsRef<Path>]) -> Result<Option<Schema>> {
        self.load()?.resolve(files)
    }

    pub fn require(&self, files: &[impl AsRef<Path>]) -> Result<Schema> {
        self.load()?.require(files)
    }
}

pub const NO_SCHEMA: &str = "the type of the message is not known; name it with --type, and give its schema with --proto \
    or --descriptor-set unless it is built in";

/// Prints the compiler's warnings, and protects the files that it read from the output.
pub fn accept(compilation: &Compilation) -> Result<()> {
    for warning in compilation.warnings() {
        terminal::write_stderr(format_args!("{}\n", warning.render(terminal::stderr_is_colored()).trim_end()));
    }
    sources::protect(compilation)
}

/// Each pool is built when the iterator reaches it.
fn built_in_pools() -> impl Iterator<Item = DescriptorPool> {
    let kits = [
        wiretree_onnx::file_descriptors,
        wiretree_tensorflow::file_descriptors,
        wiretree_mesos::file_descriptors,
        wiretree_yarn::file_descriptors,
    ];
    let kits = kits.into_iter().filter_map(|files| Some(files().first()?.pool().clone()));
    kits.chain(std::iter::once_with(DescriptorPool::well_known))
}

pub fn built_in(name: &str) -> Option<MessageDescriptor> {
    built_in_pools().find_map(|pool| pool.message(name))
}

/// What `name` stands for, with its comments.
pub fn definition(name: &str, sources: &SourceArgs) -> Result<Definition> {
    lookup::find(name, sources.load(Detail::Source)?.as_ref(), Wanted::Anything)
}

/// All of the given schema but the well-known types that it imports, or else all that needs no flag. Of two with the
/// same name, the first is the one that counts.
pub fn catalogue(sources: &SourceArgs) -> Result<Vec<Definition>> {
    Ok(match sources.load(Detail::Types)? {
        Some(Given { pool, files }) => {
            lookup::definitions(&pool).filter(|it| !is_well_known(&it.file()) || files.contains(&it.file())).collect()
        }
        None => SearchPath::new()?
            .all()
            .into_iter()
            .chain(built_in_pools())
            .flat_map(|pool| lookup::definitions(&pool))
            .collect(),
    })
}

fn is_well_known(file: &FileDescriptor) -> bool {
    file.package() == "google.protobuf"
}

/// Without the well-known types.
fn outermost_messages(files: impl IntoIterator<Item = FileDescriptor>) -> Vec<MessageDescriptor> {
    files.into_iter().filter(|file| !is_well_known(file)).flat_map(|file| file.messages()).collect()
}

/// The type that a schema stands for. The name of a file only decides among several, or if the schema has none.
fn choose(given: &Given, implied: Option<&str>) -> Result<MessageDescriptor> {
    let (declared, all) = (outermost_messages(given.files.clone()), outermost_messages(given.pool.files()));
    let implied = implied.and_then(|name| if all.is_empty() { built_in(name) } else { given.pool.message(name) });
    match (&declared[..], &all[..], implied) {
        ([only], ..) | (_, [only], None) => Ok(only.clone()),
        (.., Some(implied)) => Ok(implied),
        (_, [], None) => bail!("the schema declares no message; name one with --type"),
        (_, many, None) => {
            let names: Vec<_> = many.iter().map(MessageDescriptor::full_name).collect();
            bail!("choose a message with --type; the schema has {}", suggest::some_of(&names))
        }
    }
}
