//! The messages of `descriptor.proto`, in which compilers describe schemas.
//!
//! ```
//! use wiretree::{descriptor::FileDescriptorProto, prelude::*};
//!
//! let mut file = FileDescriptorProto::builder();
//! file.set_name("shop.proto").message_type_mut().push_default().set_name("Order");
//! assert_eq!(FileDescriptorProto::parse(file.to_vec())?.message_type()[0].name(), "Order");
//! # Ok::<(), wiretree::ParseError>(())
//! ```

pub use crate::generated::google::protobuf::compiler;
pub use crate::generated::google::protobuf::{
    DescriptorProto, DescriptorProtoBuilder, DescriptorProtoWriter, Edition, EnumDescriptorProto,
    EnumDescriptorProtoBuilder, EnumDescriptorProtoWriter, EnumOptions, EnumOptionsBuilder, EnumOptionsWriter,
    EnumValueDescriptorProto, EnumValueDescriptorProtoBuilder, EnumValueDescriptorProtoWriter, EnumValueOptions,
    EnumValueOptionsBuilder, EnumValueOptionsWriter, ExtensionRangeOptions, ExtensionRangeOptionsBuilder,
    ExtensionRangeOptionsWriter, FeatureSet, FeatureSetBuilder, FeatureSetDefaults, FeatureSetDefaultsBuilder,
    FeatureSetDefaultsWriter, FeatureSetWriter, FieldDescriptorProto, FieldDescriptorProtoBuilder,
    FieldDescriptorProtoWriter, FieldOptions, FieldOptionsBuilder, FieldOptionsWriter, FileDescriptorProto,
    FileDescriptorProtoBuilder, FileDescriptorProtoWriter, FileDescriptorSet, FileDescriptorSetBuilder,
    FileDescriptorSetWriter, FileOptions, FileOptionsBuilder, FileOptionsWriter, GeneratedCodeInfo,
    GeneratedCodeInfoBuilder, GeneratedCodeInfoWriter, MessageOptions, MessageOptionsBuilder, MessageOptionsWriter,
    MethodDescriptorProto, MethodDescriptorProtoBuilder, MethodDescriptorProtoWriter, MethodOptions,
    MethodOptionsBuilder, MethodOptionsWriter, OneofDescriptorProto, OneofDescriptorProtoBuilder,
    OneofDescriptorProtoWriter, OneofOptions, OneofOptionsBuilder, OneofOptionsWriter, ServiceDescriptorProto,
    ServiceDescriptorProtoBuilder, ServiceDescriptorProtoWriter, ServiceOptions, ServiceOptionsBuilder,
    ServiceOptionsWriter, SourceCodeInfo, SourceCodeInfoBuilder, SourceCodeInfoWriter, SymbolVisibility,
    UninterpretedOption, UninterpretedOptionBuilder, UninterpretedOptionWriter, descriptor_proto,
    enum_descriptor_proto, extension_range_options, feature_set, feature_set_defaults, field_descriptor_proto,
    field_options, file_options, generated_code_info, method_options, source_code_info, uninterpreted_option,
};

/// The edition features of other languages' generators, which are extensions of [`FeatureSet`].
pub mod features {
    pub use crate::generated::pb::*;
}
