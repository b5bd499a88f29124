//! The pool of generated code, built on first use from the descriptor set that the code embeds.
//!
//! Its messages are bound to the tables that already exist, so a dynamic message of a generated type is the generated
//! message. Declarations that were imported and never used get tables of their own.

use std::collections::HashMap;

use super::{
    DescriptorPool, FieldRef, PoolRef,
    defs::{Defs, Id, Symbol},
    layout::Specs,
    load,
};
use crate::{
    Bytes, ExtensionRegistry, Message, ParseOptions,
    descriptor::FileDescriptorSet,
    engine::{Generated, Schema, Table, TableField, TableLink},
};

const CONSISTENT: &str = "generated code embeds the descriptors that its tables were made from";

/// The pool of one run of the generator.
pub fn generated_pool(generated: &'static Generated) -> DescriptorPool {
    Binding::of(generated.schema()).pool.clone()
}

/// Which declarations of a pool the tables and foreign extensions of an immortal schema stand for.
pub(super) struct Binding {
    pub pool: DescriptorPool,
    /// For each table, its message and its fields.
    pub messages: Vec<(Id, Vec<Id>)>,
    extensions: Vec<Id>,
}

impl Binding {
    #[inline]
    pub fn of_table(table: &Table) -> &Self {
        let make_static = || table.home().immortal_schema().expect("a pool is attached to its schema from the start");
        Self::attached_to(table.schema(), make_static)
    }

    fn of(schema: &'static Schema) -> &'static Self {
        Self::attached_to(schema, || schema)
    }

    #[inline]
    fn attached_to(schema: &Schema, make_static: impl FnOnce() -> &'static Schema) -> &Self {
        schema.attachment().get_or_init(|| {
            let schema = make_static();
            Self::new(schema, pool_for(schema))
        })
    }

    pub fn foreign_extension(field: &TableField) -> FieldRef<'static> {
        let (schema, index) = field.origin().expect("a field outside its table is a foreign extension");
        let binding = Self::of(schema);
        binding.pool.borrowed().field_at(binding.extensions[index])
    }

    fn new(schema: &Schema, pool: DescriptorPool) -> Self {
        let borrowed = pool.borrowed();
        let messages = schema.tables().iter().map(|table| {
            let message = borrowed.message(table.name()).expect(CONSISTENT);
            let fields = table.fields().iter().map(|field| message.holder_of(field.number).expect(CONSISTENT).id);
            (message.id, fields.collect())
        });
        let extensions = schema.extensions().iter().map(|field| declaration_of(borrowed, field).expect(CONSISTENT));
        Self { messages: messages.collect(), extensions: extensions.collect(), pool }
    }
}

#[cold]
fn pool_for(schema: &'static Schema) -> DescriptorPool {
    let schemas = reachable_from(schema);
    let mut foreign: Vec<_> = schemas.iter().flat_map(|schema| schema.extensions()).copied().collect();
    let options = ParseOptions::new().allow_partial(true).extensions(&ExtensionRegistry::of_fields(&foreign));
    let set = FileDescriptorSet::parse_with(Bytes::from_static(schema.descriptors()), &options).expect(CONSISTENT);
    let mut defs = load::load(set.file().to_vec()).expect(CONSISTENT);

    let mut tables = HashMap::new();
    bind(&mut defs, &schemas, &mut tables);
    let leftovers = {
        let specs = Specs::new(&defs, |id| !tables.contains_key(&id), |id| defs.fields[id].key.is_none());
        let externs: Vec<_> = specs.externs.iter().map(|id| tables[id]).collect();
        Schema::leak(&specs.messages(), &externs, &specs.extensions, &[])
    };
    bind(&mut defs, &[leftovers], &mut tables);
    foreign.extend(leftovers.extensions());
    defs.foreign_extensions = (!foreign.is_empty()).then(|| ExtensionRegistry::of_fields(&foreign));

    let pool = DescriptorPool::attach(defs, Schema::new(&[]));
    let binding = leftovers.attachment().get_or_init(|| Binding::new(leftovers, pool));
    let pool: &'static DescriptorPool = &binding.pool;
    pool.defs().immortal.get_or_init(|| pool.defs());
    pool.clone()
}

/// `schema`, then the schemas of its externs and of theirs, nearest first.
fn reachable_from(schema: &'static Schema) -> Vec<&'static Schema> {
    let mut schemas = vec![schema];
    for next in 0.. {
        let Some(&schema) = schemas.get(next) else { break };
        for other in schema.externs().iter().map(|&table| table.schema()) {
            if !schemas.iter().any(|&known| std::ptr::eq(known, other)) {
                schemas.push(other);
            }
        }
    }
    schemas
}

/// Gives the schemas' tables and foreign extensions to the declarations of their names that have none yet.
fn bind(defs: &mut Defs, schemas: &[&'static Schema], tables: &mut HashMap<Id, &'static Table>) {
    for table in schemas.iter().flat_map(|&schema| schema.tables()) {
        if let Some(Symbol::Message(id)) = defs.symbol(table.name())
            && !tables.contains_key(&id)
        {
            tables.insert(id, table);
            defs.messages[id].table = Some(TableLink::to_immortal(table));
            table.fields().iter().for_each(|field| bind_field(defs, field));
        }
    }
    // Last, because an extension binds only if the message that it extends is bound.
    schemas.iter().flat_map(|schema| schema.extensions()).for_each(|field| bind_field(defs, field));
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
