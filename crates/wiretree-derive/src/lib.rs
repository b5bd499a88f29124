//! The derives `ToProto` and `FromProto`. Use them through `wiretree`, with its feature `derive`.
//!
//! A macro sees only the Rust type. All that depends on the schema is left to constants and traits of the runtime, whose
//! module `derive` says how they work together.

mod attributes;
mod checks;
mod from_proto;
mod generics;
mod item;
mod to_proto;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, parse_macro_input};

use crate::{checks::Direction, item::Item};

/// Writes a struct as a message, an enum as an enum or a oneof, or a newtype as what it wraps.
///
/// | On | `#[proto(..)]` | Meaning |
/// |---|---|---|
/// | a struct | `message = shop::Order` | Its fields pair by name with those of this generated message |
/// | an enum | `enum = shop::State` | Its variants pair with the values of this generated enum |
/// | an enum | `message = shop::Order, oneof = pay` | Its variants pair with the members of this oneof |
/// | any of these | `ignore(a, b)`, `partial` | Leaves out these, or all that are not named |
/// | a struct of one field | `transparent` | It stands for that field. A tuple struct needs no attribute |
/// | a field or variant | `rename = "name"` | Its name in the schema |
/// | a field or variant | `skip` | It is not in the schema. A field is read as its default |
/// | a field or member | `with = module` | Goes through `module::to_proto` and `module::from_proto` |
/// | a field | `default`, `default = function` | What it is when it is absent or skipped |
/// | a field | `unknown` | Keeps unknown fields and extensions, in an `UnknownFields` |
/// | a variant | `unknown` | Keeps the `i32` of any other value of an open enum |
/// | a field or member | `recursive` | Breaks a cycle of generic types that hold each other |
#[proc_macro_derive(ToProto, attributes(proto))]
pub fn derive_to_proto(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(parse_macro_input!(input), Direction::Write, to_proto::impls).into()
}

/// Reads a struct from a message, an enum from an enum or a oneof, or a newtype as what it wraps.
///
/// It takes the attributes of [`ToProto`].
#[proc_macro_derive(FromProto, attributes(proto))]
pub fn derive_from_proto(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(parse_macro_input!(input), Direction::Read, from_proto::impls).into()
}

fn expand(input: DeriveInput, direction: Direction, impls: fn(&Item) -> TokenStream) -> TokenStream {
    let item = match Item::new(input) {
        Ok(item) => item,
        Err(error) => return error.into_compile_error(),
    };
    let (constants, impls) = (checks::constants(&item, direction), impls(&item));
    quote! {
        const _: () = {
            use ::wiretree::__private::derive as __;
            #constants
            #impls
        };
    }
}
