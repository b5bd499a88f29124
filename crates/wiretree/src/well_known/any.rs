//! Packing messages into `Any`, and unpacking them.

use super::{Any, ConversionError};
#[cfg(feature = "reflect")]
use crate::reflect::{DescriptorPool, DynamicMessage, Reflect};
use crate::{
    Bytes, Message, ParseOptions,
    engine::{Body, Handle, handle_of},
};

const DEFAULT_PREFIX: &str = "type.googleapis.com";

impl Any {
    /// Packs a message or builder under the usual prefix, `type.googleapis.com/`.
    ///
    /// ```
    /// use wiretree::well_known::{Any, Duration, Timestamp};
    ///
    /// let any = Any::pack(&Duration::new(60, 0));
    /// assert_eq!(any.type_url(), "type.googleapis.com/google.protobuf.Duration");
    /// assert_eq!(any.unpack::<Duration>()?.seconds(), 60);
    /// assert!(!any.is::<Timestamp>());
    /// # Ok::<(), wiretree::well_known::ConversionError>(())
    /// ```
    pub fn pack<M: Message>(message: &impl AsRef<M>) -> Self {
        Self::pack_with_prefix(message, DEFAULT_PREFIX)
    }

    /// Packs a message under another prefix, with or without its final `/`.
    pub fn pack_with_prefix<M: Message>(message: &impl AsRef<M>, prefix: &str) -> Self {
        Self::of_handle(handle_of(message.as_ref()), prefix)
    }

    /// Packs any message or builder, also a dynamic one.
    #[cfg(feature = "reflect")]
    pub fn pack_dynamic(message: &impl Reflect) -> Self {
        Self::of_handle(message.as_dynamic().handle(), DEFAULT_PREFIX)
    }

    fn of_handle(message: &Handle, prefix: &str) -> Self {
        let type_url = format!("{}/{}", prefix.strip_suffix('/').unwrap_or(prefix), message.table().name());
        Self::builder().set_type_url(type_url).set_value(message.to_bytes()).build()
    }

    /// The full name of the type inside: what follows the last `/` of the URL. Empty if there is no `/`.
    pub fn type_name(&self) -> &str {
        self.type_url().rsplit_once('/').map_or("", |(_, name)| name)
    }

    /// Whether the type inside is `M`.
    pub fn is<M: Message>(&self) -> bool {
        self.type_name() == M::table().name()
    }

    /// Parses the message inside. If this `Any` was parsed, the two share their input.
    ///
    /// # Errors
    ///
    /// If the type inside is another, or its bytes are damaged.
    pub fn unpack<M: Message>(&self) -> Result<M, ConversionError> {
        self.unpack_with(&ParseOptions::new())
    }

    /// [`unpack`](Self::unpack) with options.
    ///
    /// # Errors
    ///
    /// As [`unpack`](Self::unpack).
    pub fn unpack_with<M: Message>(&self, options: &ParseOptions) -> Result<M, ConversionError> {
        if !self.is::<M>() {
            return Err(self.refusal(format_args!("does not name {}", M::table().name())));
        }
        M::parse_with(self.shared_value(), options)
            .map_err(|error| ConversionError::unparsable(self.type_name(), error))
    }

    /// Parses the message inside, as the type of that name in `pool`.
    ///
    /// # Errors
    ///
    /// If the pool has no such type, or the bytes are damaged.
    #[cfg(feature = "reflect")]
    pub fn unpack_dynamic(&self, pool: &DescriptorPool) -> Result<DynamicMessage, ConversionError> {
        self.unpack_dynamic_with(pool, &ParseOptions::new())
    }

    /// [`unpack_dynamic`](Self::unpack_dynamic) with options.
    ///
    /// # Errors
    ///
    /// As [`unpack_dynamic`](Self::unpack_dynamic).
    #[cfg(feature = "reflect")]
    pub fn unpack_dynamic_with(
        &self,
        pool: &DescriptorPool,
        options: &ParseOptions,
    ) -> Result<DynamicMessage, ConversionError> {
        let ty =
            pool.message(self.type_name()).ok_or_else(|| self.refusal(format_args!("names no type in the pool")))?;
        DynamicMessage::parse_with(&ty, self.shared_value(), options)
            .map_err(|error| ConversionError::unparsable(self.type_name(), error))
    }

    pub(crate) fn shared_value(&self) -> Bytes {
        match handle_of(self).body() {
            Body::Parsed(record) => record.share(self.value()),
            _ => Bytes::copy_from_slice(self.value()),
        }
    }

    fn refusal(&self, why: std::fmt::Arguments<'_>) -> ConversionError {
        ConversionError::new(format_args!("the Any's type URL {:?} {why}", self.type_url()))
    }
}
