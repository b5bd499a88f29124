//! Finding a message type: in the user's schema, or among the built-in ones.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use wiretree::descriptor::FileDescriptorSet;
use wiretree::prelude::*;
use wiretree::reflect::{DescriptorPool, MessageDescriptor};
use wiretree_compiler::{Compilation, Compiler};
use wiretree_jq::suggest;

use crate::format::FileName;
use crate::input::Input;
use crate::{protected, terminal};

#[derive(clap::Args)]
#[command(next_help_heading = "Schema")]
pub struct SchemaArgs {
    /// Full name of the message. ONNX, TensorFlow, Mesos, YARN and the well-known types are built in
    #[arg(long = "type", short = 't', value_name = "NAME")]
    type_name: Option<String>,

    /// Compile this schema first; repeats
    #[arg(long, value_name = "FILE")]
    proto: Vec<PathBuf>,

    /// Look for imports here; repeats [default: the folder of each --proto]
    #[arg(short = 'I', long, value_name = "DIR", requires = "proto")]
    include: Vec<PathBuf>,

    /// Load a FileDescriptorSet; repeats
    #[arg(long, value_name = "FILE")]
    descriptor_set: Vec<PathBuf>,
}

/// The type of the messages in a file, with the pool in which their extensions and `Any` types are found.
#[derive(Clone)]
pub struct Schema {
    pub ty: MessageDescriptor,
    pub pool: DescriptorPool,
    /// The user did not name the type; the name of a file suggested it.
    pub is_implied: bool,
}

impl From<MessageDescriptor> for Schema {
    fn from(ty: MessageDescriptor) -> Self {
        Self { pool: ty.pool().clone(), ty, is_implied: false }
    }
}

/// What the flags say about types, with the user's schema loaded.
pub struct Schemas<'a> {
    type_name: Option<&'a str>,
    own: Option<DescriptorPool>,
}

impl Schemas<'_> {
    /// The schema that the flags choose, or else the first that the names of `files` imply. A name never
    /// implies a type that the user's own schema lacks, if that has any.
    pub fn resolve(&self, files: &[impl AsRef<Path>]) -> Result<Option<Schema>> {
        let implied = files.iter().find_map(|file| FileName::of(file.as_ref()).message_type());
        let fits = |name: &&str| {
            self.own.as_ref().is_none_or(|own| own.message(name).is_some() || own_messages(own).is_empty())
        };
        let implied = implied.filter(fits);
        let ty = match (self.type_name.or(implied), &self.own) {
            (Some(name), own) => find(name.trim_start_matches('.'), own.as_ref())?,
            (None, Some(own)) => only_message(own)?,
            (None, None) => return Ok(None),
        };
        let is_implied = self.type_name.is_none() && implied.is_some();
        Ok(Some(Schema { pool: self.own.as_ref().unwrap_or(ty.pool()).clone(), ty, is_implied }))
    }
}

impl SchemaArgs {
    pub fn load(&self) -> Result<Schemas<'_>> {
        Ok(Schemas { type_name: self.type_name.as_deref(), own: self.own_pool()? })
    }

    pub fn resolve(&self, files: &[impl AsRef<Path>]) -> Result<Option<Schema>> {
        self.load()?.resolve(files)
    }

    /// For commands that cannot do without a schema.
    pub fn require(&self, files: &[impl AsRef<Path>]) -> Result<Schema> {
        self.resolve(files)?.context(NO_SCHEMA)
    }

    fn own_pool(&self) -> Result<Option<DescriptorPool>> {
        let mut sets = Vec::new();
        if !self.proto.is_empty() {
            let compiler = self.include.iter().fold(Compiler::new(), Compiler::include);
            let compilation = compiler.include_imports(true).compile(&self.proto)?;
            accept(&compilation)?;
            sets.push(compilation.into_descriptor_set());
        }
        for path in &self.descriptor_set {
            let set = FileDescriptorSet::parse(Input::open(path)?.into_bytes(None)?).map_err(anyhow::Error::from);
            let set = set.and_then(|set| if set.file().is_empty() { bail!("it holds no files") } else { Ok(set) });
            sets.push(set.with_context(|| {
                format!("{} is not a FileDescriptorSet (a .proto file goes with --proto)", path.display())
            })?);
        }
        if sets.is_empty() {
            return Ok(None);
        }
        Ok(Some(
            DescriptorPool::from_files(sets.iter().flat_map(FileDescriptorSet::file))
                .context("cannot load the schema")?,
        ))
    }
}

pub const NO_SCHEMA: &str = "the type of the message is not known; name it with --type, and give its schema with --proto \
    or --descriptor-set unless it is built in";

/// Prints the compiler's warnings, and protects the files that it read from the output.
pub fn accept(compilation: &Compilation) -> Result<()> {
    for warning in compilation.warnings() {
        terminal::write_stderr(format_args!("{}\n", warning.render(terminal::stderr_is_colored()).trim_end()));
    }
    compilation.files_read().iter().try_for_each(|path| protected::add(path))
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

fn find(name: &str, own: Option<&DescriptorPool>) -> Result<MessageDescriptor> {
    own.and_then(|own| own.message(name)).or_else(|| built_in(name)).ok_or_else(|| {
        let own_names = own.map(message_names).unwrap_or_default();
        let built_in = || suggest::nearest(name, built_in_pools().flat_map(|pool| message_names(&pool)));
        match suggest::nearest(name, &own_names).cloned().or_else(built_in) {
            Some(near) => anyhow!("there is no message {name}; did you mean {near}?"),
            None if own.is_some() => {
                anyhow!("there is no message {name}; the schema has {}", suggest::some_of(&own_names))
            }
            None => anyhow!("no message {name} is built in; give its schema with --proto or --descriptor-set"),
        }
    })
}

/// The outermost messages, without the well-known types.
fn own_messages(pool: &DescriptorPool) -> Vec<MessageDescriptor> {
    let is_own = |message: &MessageDescriptor| {
        message.containing_type().is_none() && message.file().package() != "google.protobuf"
    };
    pool.messages().filter(is_own).collect()
}

fn only_message(pool: &DescriptorPool) -> Result<MessageDescriptor> {
    match own_messages(pool).as_slice() {
        [only] => Ok(only.clone()),
        [] => bail!("the schema declares no message; name one with --type"),
        many => {
            let names: Vec<_> = many.iter().map(MessageDescriptor::full_name).collect();
            bail!("choose a message with --type; the schema has {}", suggest::some_of(&names))
        }
    }
}

fn message_names(pool: &DescriptorPool) -> Vec<String> {
    pool.messages().filter(|message| !message.is_map_entry()).map(|message| message.full_name().to_owned()).collect()
}
