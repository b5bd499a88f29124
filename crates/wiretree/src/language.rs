//! Rules of the `.proto` language that descriptor pools and the compiler both apply.

use crate::descriptor::feature_set::visibility_feature::DefaultSymbolVisibility;
use crate::descriptor::feature_set::{
    EnforceNamingStyle, EnumType, FieldPresence, JsonFormat, MessageEncoding, RepeatedFieldEncoding, Utf8Validation,
};
use crate::descriptor::{Edition, FeatureSet};

/// The JSON name of a field that does not choose one: it drops underscores and capitalises what follows them. Unlike
/// the usual lower camel case, it leaves every other letter as it is.
pub fn json_name(field: &str) -> String {
    let mut words = field.split('_');
    let mut joined = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        joined.extend(letters.next().map(|initial| initial.to_ascii_uppercase()));
        joined.extend(letters);
    }
    joined
}

/// The features that hold for a declaration. proto2 and proto3 are two more sets of defaults.
#[derive(Clone, Copy, Debug)]
pub struct Features {
    pub presence: FieldPresence,
    pub enum_type: EnumType,
    pub repeated_encoding: RepeatedFieldEncoding,
    pub utf8_validation: Utf8Validation,
    pub message_encoding: MessageEncoding,
    pub json: JsonFormat,
    pub naming: EnforceNamingStyle,
    pub visibility: DefaultSymbolVisibility,
}

impl Features {
    const EDITION_2023: Self = Self {
        presence: FieldPresence::Explicit,
        enum_type: EnumType::Open,
        repeated_encoding: RepeatedFieldEncoding::Packed,
        utf8_validation: Utf8Validation::Verify,
        message_encoding: MessageEncoding::LengthPrefixed,
        json: JsonFormat::Allow,
        naming: EnforceNamingStyle::StyleLegacy,
        visibility: DefaultSymbolVisibility::ExportAll,
    };
    const EDITION_2024: Self = Self {
        naming: EnforceNamingStyle::Style2024,
        visibility: DefaultSymbolVisibility::ExportTopLevel,
        ..Self::EDITION_2023
    };
    const UNSTABLE: Self = Self { naming: EnforceNamingStyle::Style2026, ..Self::EDITION_2024 };
    const PROTO3: Self = Self { presence: FieldPresence::Implicit, ..Self::EDITION_2023 };
    const PROTO2: Self = Self {
        enum_type: EnumType::Closed,
        repeated_encoding: RepeatedFieldEncoding::Expanded,
        utf8_validation: Utf8Validation::None,
        json: JsonFormat::LegacyBestEffort,
        ..Self::EDITION_2023
    };

    /// The defaults of an edition, if it is supported.
    pub fn of_edition(edition: Edition) -> Option<Self> {
        match edition {
            Edition::Proto2 => Some(Self::PROTO2),
            Edition::Proto3 => Some(Self::PROTO3),
            Edition::Edition2023 => Some(Self::EDITION_2023),
            Edition::Edition2024 => Some(Self::EDITION_2024),
            Edition::Unstable => Some(Self::UNSTABLE),
            _ => None,
        }
    }

    /// The features of a declaration that inherits `self` and states `own`.
    pub fn with(self, own: &FeatureSet) -> Self {
        Self {
            presence: own.field_presence_opt().unwrap_or(self.presence),
            enum_type: own.enum_type_opt().unwrap_or(self.enum_type),
            repeated_encoding: own.repeated_field_encoding_opt().unwrap_or(self.repeated_encoding),
            utf8_validation: own.utf8_validation_opt().unwrap_or(self.utf8_validation),
            message_encoding: own.message_encoding_opt().unwrap_or(self.message_encoding),
            json: own.json_format_opt().unwrap_or(self.json),
            naming: own.enforce_naming_style_opt().unwrap_or(self.naming),
            visibility: own.default_symbol_visibility_opt().unwrap_or(self.visibility),
        }
    }
}
