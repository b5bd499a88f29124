//! Generated code under the strictest lints. That this crate builds, lints and documents cleanly is half of the test;
//! `tests/it` is the other half.

#![forbid(unsafe_code)]
#![deny(missing_docs, unreachable_pub, unused, nonstandard_style, rust_2018_idioms, clippy::pedantic)]

// Every field shape, with the package at the crate's root as a kit has it.
mod generated {
    wiretree::include_protos!();
}
pub use generated::shapes::*;

/// Names that clash with Rust's, with the runtime's and with each other.
pub mod awkward {
    ::wiretree::include_protos!("names");
}

/// A schema that takes the types of the other two through `extern_path`.
pub mod borrower {
    wiretree::include_protos!("reuse");
}

// A web service, a library of error types that it uses, and a type that neither knows of.
mod service {
    pub(crate) mod library {
        wiretree::include_protos!("common");
    }
    pub(crate) mod own {
        wiretree::include_protos!("shop");
    }
    pub(crate) mod unrelated {
        wiretree::include_protos!("refunds");
    }
}
pub use service::{library::common, own::shop, unrelated::refunds};

/// The schemas in `cases/`.
pub mod cases {
    macro_rules! cases {
        ($($name:ident)*) => {$(
            #[doc = stringify!($name)]
            pub mod $name {
                wiretree::include_protos!(stringify!($name));
            }
        )*};
    }

    cases! {
        bom_crlf bytes_default_escapes comments_as_doctests enum_prefix_leaves_self explicit_zero_attribute
        helper_suffix_clash json_non_finite keyword_fields lfs_pointer_as_model negative_zero oneof_vs_nested_type
        packed_with_other_option proto2_latin1_string quote_inside_string required_missing std_type_names
        synthetic_oneof_vs_enum
    }
}

// Code that nothing uses, as in a program that needs little of its schema.
mod unused {
    wiretree::include_protos!("std_type_names");
}

// For programs that a test hands to the compiler, which can then be told of this crate alone.
#[doc(hidden)]
pub use ::wiretree as runtime;
