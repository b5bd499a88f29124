//! The pool of generated code, built on first use from the descriptor set that the code embeds.
//!
//! Its messages are bound to the tables of the generated types, so a dynamic message of a generated type is the generated
//! message. Declarations that were imported and never used get tables of their own.

use std::collections::HashMap;

use super::{
    DescriptorPool, FieldRef, MessageRef, PoolRef,
    defs::{Defs, Id, Symbol},
    layout::Specs,
    load,
};
use crate::{
    Bytes, ExtensionRegistry, Message, ParseOptions,
    descriptor::FileDescriptorSet,
    engine::{Run, Schema, Source, Table, TableField, TableLink, Wrapper},
};

const CONSISTENT: &str = "generated code embeds the descriptors that its tables were made from";
const INTRODUCED: &str = "a generated type is introduced before reflection sees it";

/// Comes before every step from a generated type to reflection. Only this makes a program hold the type's descriptors.
#[inline]
pub(crate) fn introduce<W: Wrapper>() {
    if let Some(run) = W::RUN {
        run.introduce();
    }
}

/// The pool of one run of the generator.
pub fn generated_pool(run: &'static Run) -> DescriptorPool {
    pool_of(run).clone()
}

fn pool_of(run: &'static Run) -> &'static DescriptorPool {
    run.attachment.get_or_init::<&DescriptorPool>(|| load_pool(run))
}

#[cfg(any(feature = "json", feature = "text"))]
impl<'a> PoolRef<'a> {
    /// The pools of the other runs that this one's types reach. Each is decoded only when the iterator gets to it.
    pub(crate) fn reached_pools(self) -> impl Iterator<Item = PoolRef<'a>> {
        self.0.reached.iter().map(|run| pool_of(run).borrowed())
    }
}

/// Which declarations an immortal table and its fields stand for.
pub(super) struct Binding {
    pub message: MessageRef<'static>,
    pub fields: Box<[Id]>,
}

impl Binding {
    #[inline]
    pub fn of(table: &Table) -> &Self {
        table.home().binding().get().unwrap_or_else(|| Self::of_generated(table))
    }

    #[cold]
    fn of_generated(table: &Table) -> &Self {
        Self::attach(table, pool_of(table.schema().source().run(table.index()).expect(INTRODUCED)))
    }

    fn attach<'a>(table: &'a Table, pool: &'static DescriptorPool) -> &'a Self {
        table.home().binding().get_or_init(|| {
            let message = pool.borrowed().message(table.name()).expect(CONSISTENT);
            let fields = table.fields().iter().map(|field| message.holder_of(field.number).expect(CONSISTENT).id);
            Self { message, fields: fields.collect() }
        })
    }
}

/// The declaration of a field that stands outside its table.
pub(super) fn foreign_extension(field: &TableField) -> FieldRef<'static> {
    let (schema, index) = field.origin().expect("a field outside its table is a foreign extension");
    extensions_of(schema, || pool_of(schema.source().run(index).expect(INTRODUCED)))[index]
}

fn extensions_of(
    schema: &'static Schema,
    pool: impl FnOnce() -> &'static DescriptorPool,
) -> &'static [FieldRef<'static>] {
    schema.attachment().get_or_init::<Vec<_>>(|| {
        let pool = pool().borrowed();
        schema.extensions().iter().map(|field| pool.field_at(declaration_of(pool, field).expect(CONSISTENT))).collect()
    })
}

#[cold]
fn load_pool(run: &'static Run) -> &'static DescriptorPool {
    run.introduce();
    let runs = run.reached();
    let mut foreign: Vec<_> = runs.iter().flat_map(|run| run.extensions).map(|extension| extension.field()).collect();
    let options = ParseOptions::new().allow_partial(true).extensions(&ExtensionRegistry::of_fields(&foreign));
    let set = FileDescriptorSet::parse_with(Bytes::from_static(run.descriptors), &options).expect(CONSISTENT);
    let mut defs = load::load(set.file().to_vec()).expect(CONSISTENT);

    defs.reached = runs[1..].to_vec();
    let mut generated = HashMap::new();
    for &message in runs.iter().flat_map(|run| run.messages) {
        if let Some(id) = bind_table(&mut defs, message.name(), || message.table()) {
            generated.insert(id, message);
        }
    }
    // After the tables, because an extension binds only if the message that it extends is bound.
    foreign.iter().for_each(|field| bind_field(&mut defs, field));

    let leftovers = {
        let specs = Specs::new(&defs, &generated, |id| defs.fields[id].key.is_none());
        Schema::leak(&specs.messages(), &specs.extensions, Source::None)
    };
    leftovers.tables().iter().for_each(|table| _ = bind_table(&mut defs, table.name(), || table));
    leftovers.extensions().iter().for_each(|field| bind_field(&mut defs, field));
    foreign.extend(leftovers.extensions());
    defs.foreign_extensions = (!foreign.is_empty()).then(|| ExtensionRegistry::of_fields(&foreign));

    let pool: &'static DescriptorPool = Box::leak(Box::new(DescriptorPool::attach(defs, Schema::new(&[]))));
    pool.defs().immortal.get_or_init(|| pool.defs());
    leftovers.tables().iter().for_each(|table| _ = Binding::attach(table, pool));
    extensions_of(leftovers, || pool);
    pool
}

/// Gives a table to the message of this name, if there is one and it has none yet.
fn bind_table(defs: &mut Defs, name: &str, table: impl FnOnce() -> &'static Table) -> Option<Id> {
    let Symbol::Message(id) = defs.symbol(name)? else { return None };
    let table = defs.messages[id].table.is_none().then(table)?;
    defs.messages[id].table = Some(TableLink::to_immortal(table));
    table.fields().iter().for_each(|field| bind_field(defs, field));
    Some(id)
}

fn bind_field(defs: &mut Defs, field: &TableField) {
    let Some(id) = declaration_of(PoolRef(defs), field) else { return };
    if defs.messages[defs.fields[id].containing_type].table.as_deref() == Some(field.container()) {
        defs.fields[id].key.get_or_insert(field.key());
    }
}

/// Another schema's table may have fields that this pool never heard of, or gave the number to something else.
fn declaration_of(pool: PoolRef<'_>, field: &TableField) -> Option<Id> {
    let declared = pool.message(field.container().name())?.holder_of(field.number)?;
    (*declared.path_name() == *field.name).then_some(declared.id)
}
