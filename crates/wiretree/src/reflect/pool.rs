use std::{
    collections::HashMap,
    fmt,
    hash::{Hash, Hasher},
    ptr,
    sync::Arc,
};

use super::{
    DynamicMessage, EnumDescriptor, FieldDescriptor, FileDescriptor, MessageDescriptor, PoolRef, ReflectError,
    ServiceDescriptor,
    defs::{Defs, Id, Symbol},
    descriptors::Describe,
    layout::Specs,
    load,
};
use crate::{
    Builder, IntoBytes, Message, ParseError, ParseOptions,
    descriptor::{FileDescriptorProto, FileDescriptorSet},
    engine::{FieldKey, Schema, SharedSchema, TableLink},
};

/// A closed set of schema files, ready for reading and writing their messages.
///
/// A pool is immutable and cheap to clone. It lives as long as any of its descriptors or messages.
///
/// ```
/// use wiretree::descriptor::{DescriptorProto, FileDescriptorProto};
/// use wiretree::prelude::*;
/// use wiretree::reflect::DescriptorPool;
///
/// let mut file = FileDescriptorProto::builder();
/// file.set_name("shop.proto").set_package("shop").add_message_type(DescriptorProto::builder().set_name("Order"));
/// let pool = DescriptorPool::from_files([file])?;
/// assert_eq!(pool.message("shop.Order").expect("declared above").file().name(), "shop.proto");
/// # Ok::<(), wiretree::ReflectError>(())
/// ```
#[derive(Clone)]
pub struct DescriptorPool(SharedSchema);

impl DescriptorPool {
    /// Loads an encoded `FileDescriptorSet`, such as `wiretree compile` and `protoc -o` write.
    ///
    /// # Errors
    ///
    /// If the bytes are no such set, or as in [`from_files`](Self::from_files).
    pub fn parse(descriptor_set: impl IntoBytes) -> Result<Self, ReflectError> {
        let set = FileDescriptorSet::parse(descriptor_set);
        Self::from_files(set.map_err(|error| ReflectError::unparsable("not a FileDescriptorSet", error))?.file())
    }

    /// Loads files in any order.
    ///
    /// A file may be given twice. An import from `google/protobuf/` that is not given is taken from the runtime.
    ///
    /// # Errors
    ///
    /// If an import or type is missing or a declaration contradicts another. The error names the file and declaration.
    pub fn from_files(files: impl IntoIterator<Item = impl AsRef<FileDescriptorProto>>) -> Result<Self, ReflectError> {
        let mut defs = load::load(files.into_iter().map(|file| file.as_ref().clone()).collect())?;
        let schema = Schema::new(&Specs::new(&defs, &HashMap::new(), |_| true).messages());
        for (message, table) in defs.messages.iter_mut().zip(schema.tables()) {
            #[allow(unsafe_code)]
            // SAFETY: the schema becomes the owner of `defs` below, and so outlives every borrow of them.
            let link = unsafe { TableLink::new(table) };
            message.table = Some(link);
            for (index, &field) in message.by_number.iter().enumerate() {
                defs.fields[field].key = Some(FieldKey::Own(index));
            }
        }
        Ok(Self::attach(defs, schema))
    }

    /// The pool of the runtime's own generated types: `descriptor.proto` and the well-known types.
    pub fn well_known() -> Self {
        FileDescriptorSet::descriptor().pool().clone()
    }

    /// Makes `schema` the owner of `defs`, so that a message, which holds only its table, keeps its descriptors.
    pub(super) fn attach(mut defs: Defs, schema: Arc<Schema>) -> Self {
        defs.owner = Arc::downgrade(&schema);
        schema.attachment().get_or_init(|| defs);
        Self(schema.into())
    }

    pub(super) fn owning(defs: &Defs) -> Self {
        #[allow(unsafe_code)]
        // SAFETY: the owner is alive while its `defs` are borrowed.
        Self(unsafe { SharedSchema::share(defs.owner.as_ptr()) })
    }

    /// # Safety
    ///
    /// The result is never dropped, and is used only while the pool is alive.
    #[allow(unsafe_code)]
    pub(super) unsafe fn uncounted(defs: &Defs) -> Self {
        // SAFETY: the owner is alive while its `defs` are borrowed. By the contract, no count is given up.
        Self(unsafe { SharedSchema::from_raw(defs.owner.as_ptr()) })
    }

    #[inline]
    pub(super) fn defs(&self) -> &Defs {
        Defs::attached_to(&self.0)
    }

    #[inline]
    pub(crate) fn borrowed(&self) -> PoolRef<'_> {
        PoolRef(self.defs())
    }

    pub(super) fn describe<D: Describe>(&self, id: Id) -> D {
        D::new(self.clone(), id)
    }

    pub(super) fn describe_all<D: Describe, I>(&self, ids: I) -> impl ExactSizeIterator<Item = D> + use<D, I>
    where
        I: IntoIterator<Item = Id, IntoIter: ExactSizeIterator>,
    {
        let pool = self.clone();
        ids.into_iter().map(move |id| pool.describe(id))
    }

    /// The file that is imported as `name`.
    pub fn file(&self, name: &str) -> Option<FileDescriptor> {
        self.defs().files_by_name.get(name).map(|&id| self.describe(id))
    }

    /// The message with this full name, such as `shop.Order.Line`.
    pub fn message(&self, full_name: &str) -> Option<MessageDescriptor> {
        self.borrowed().message(full_name).map(|message| self.describe(message.id))
    }

    /// The enum with this full name.
    pub fn enumeration(&self, full_name: &str) -> Option<EnumDescriptor> {
        let Symbol::Enum(id) = self.defs().symbol(full_name)? else { return None };
        Some(self.describe(id))
    }

    /// The extension with this full name.
    pub fn extension(&self, full_name: &str) -> Option<FieldDescriptor> {
        self.borrowed().extension(full_name).map(|extension| self.describe(extension.id))
    }

    /// The service with this full name.
    pub fn service(&self, full_name: &str) -> Option<ServiceDescriptor> {
        let Symbol::Service(id) = self.defs().symbol(full_name)? else { return None };
        Some(self.describe(id))
    }

    /// All files, each after those that it imports.
    pub fn files(&self) -> impl ExactSizeIterator<Item = FileDescriptor> + use<> {
        self.describe_all(0..self.defs().files.len())
    }

    /// All messages, with nested ones and the entry types of maps.
    pub fn messages(&self) -> impl ExactSizeIterator<Item = MessageDescriptor> + use<> {
        self.describe_all(0..self.defs().messages.len())
    }

    /// All enums, with nested ones.
    pub fn enums(&self) -> impl ExactSizeIterator<Item = EnumDescriptor> + use<> {
        self.describe_all(0..self.defs().enums.len())
    }

    /// All extensions, with those declared inside messages.
    pub fn extensions(&self) -> impl ExactSizeIterator<Item = FieldDescriptor> + use<> {
        self.describe_all(self.defs().extensions.clone())
    }

    /// All services.
    pub fn services(&self) -> impl ExactSizeIterator<Item = ServiceDescriptor> + use<> {
        self.describe_all(0..self.defs().services.len())
    }

    /// All files as a set that needs no other, each after those that it imports.
    pub fn to_descriptor_set(&self) -> FileDescriptorSet {
        FileDescriptorSet::builder().add_all_file(self.defs().files.iter().map(|file| &file.proto)).build_partial()
    }

    /// Reads one of `descriptor.proto`'s options messages again, as this pool's type of that name.
    pub(super) fn reread_options(&self, options: &DynamicMessage) -> Result<DynamicMessage, ParseError> {
        match self.message(&options.message_ref().full_name) {
            Some(ty) => DynamicMessage::parse_with(&ty, options.to_bytes(), &ParseOptions::new().allow_partial(true)),
            // A pool without that file has no custom options.
            None => Ok(options.clone()),
        }
    }
}

impl PartialEq for DescriptorPool {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(&*self.0, &*other.0)
    }
}

impl Eq for DescriptorPool {}

impl Hash for DescriptorPool {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(&*self.0, state);
    }
}

impl fmt::Debug for DescriptorPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("DescriptorPool")?;
        f.debug_list().entries(self.defs().files.iter().map(|file| file.proto.name())).finish()
    }
}
