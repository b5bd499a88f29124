//! The settings of JSON.

use super::hex::HexFields;
use crate::textual::{Shared, shared_setters};

/// How JSON is printed and read.
///
/// ```
/// use wiretree::{descriptor::FieldDescriptorProto, json};
///
/// let field: FieldDescriptorProto = json::parse(r#"{"type": "TYPE_ENUM", "typeName": ".Kind"}"#)?;
/// let options = json::Options::new().schema_names(true).enums_as_numbers(true);
/// assert_eq!(json::to_string_with(&field, &options)?, r#"{"type":14,"type_name":".Kind"}"#);
/// # Ok::<(), wiretree::TextError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(super) shared: Shared,
    pub(super) pretty: bool,
    pub(super) schema_names: bool,
    pub(super) enums_as_numbers: bool,
    pub(super) fields_without_presence: bool,
    pub(super) declared_defaults: bool,
    pub(super) unquoted_int64: bool,
    pub(super) strict_names: bool,
    pub(super) hex: HexFields,
}

impl Options {
    /// The defaults, which give canonical ProtoJSON without white space.
    pub const fn new() -> Self {
        Self {
            shared: Shared::DEFAULT,
            pretty: false,
            schema_names: false,
            enums_as_numbers: false,
            fields_without_presence: false,
            declared_defaults: false,
            unquoted_int64: false,
            strict_names: false,
            hex: HexFields::NONE,
        }
    }

    /// The JSON of OpenTelemetry's protocol, OTLP. Trace and span ids are hex while other bytes stay base64, enums are
    /// printed as numbers, and unknown fields are skipped.
    pub fn otlp() -> Self {
        Self::new().with_otlp_rules()
    }

    pub(super) fn with_otlp_rules(self) -> Self {
        self.hex_fields(["trace_id", "span_id", "parent_span_id"]).enums_as_numbers(true).ignore_unknown_fields(true)
    }

    shared_setters!();

    /// Prints each member and element on a line of its own, indented by two spaces a level.
    pub fn pretty(mut self, pretty: bool) -> Self {
        self.pretty = pretty;
        self
    }

    /// Prints fields by their names in the schema, `type_name`, rather than their JSON names, `typeName`.
    pub fn schema_names(mut self, schema_names: bool) -> Self {
        self.schema_names = schema_names;
        self
    }

    /// Prints enum values by number rather than by name.
    pub fn enums_as_numbers(mut self, as_numbers: bool) -> Self {
        self.enums_as_numbers = as_numbers;
        self
    }

    /// Also prints empty lists and maps, and fields without presence that hold their default.
    pub fn fields_without_presence(mut self, print: bool) -> Self {
        self.fields_without_presence = print;
        self
    }

    /// Also prints unset fields that declare a `default`, unless they are deprecated or in a oneof. They are set once
    /// the JSON is read back.
    pub fn declared_defaults(mut self, print: bool) -> Self {
        self.declared_defaults = print;
        self
    }

    /// Prints 64-bit integers as numbers rather than strings. Many readers round numbers beyond 2⁵³.
    pub fn unquoted_int64(mut self, unquoted: bool) -> Self {
        self.unquoted_int64 = unquoted;
        self
    }

    /// Reads fields only by the names that these options print, so that the other spelling is an unknown field, and
    /// enum values only by name.
    pub fn strict_names(mut self, strict: bool) -> Self {
        self.strict_names = strict;
        self
    }

    /// Prints and reads all bytes as hex rather than base64. It prints lower case, and reads either.
    ///
    /// Both sides must agree on this, because most hex is also base64, of other bytes.
    pub fn hex_bytes(mut self, hex: bool) -> Self {
        self.hex.all = hex;
        self
    }

    /// Adds fields whose bytes are hex, while others stay base64. Each is a bytes field, or a list or map of bytes. It
    /// goes by its name or JSON name, which stands for it in any message, or by its full name. The same options serve
    /// any type, so a name that matches nothing is no error.
    pub fn hex_fields(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.hex.names.extend(names.into_iter().map(Into::into));
        self
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
