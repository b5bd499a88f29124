//! Compiles `.proto` files to descriptors, with no protoc.
//!
//! The whole language is covered: proto2, proto3, editions 2023 and 2024, custom options and source info. For a valid
//! schema the [`FileDescriptorSet`](wiretree::descriptor::FileDescriptorSet) is the one that protoc 35.1 writes, byte
//! for byte. The `google/protobuf` files are built in.
//!
//! ```
//! use wiretree_compiler::Compiler;
//!
//! let schema = r#"
//!     edition = "2024";
//!     package shop;
//!     import "google/protobuf/timestamp.proto";
//!
//!     message Order {
//!       google.protobuf.Timestamp placed_at = 1;
//!     }
//! "#;
//! // Files on disk are found with `.include("proto")` instead.
//! let compiled = Compiler::new().resolver([("shop.proto", schema)]).compile(["shop.proto"])?;
//!
//! let order = &compiled.descriptor_set().file()[0].message_type()[0];
//! assert_eq!(order.field()[0].type_name(), ".google.protobuf.Timestamp");
//! assert_eq!(order.field()[0].json_name(), "placedAt");
//! # Ok::<(), wiretree_compiler::Error>(())
//! ```
//!
//! An [`Error`] holds every mistake that was found:
//!
//! ```
//! # use wiretree_compiler::Compiler;
//! let schema = "syntax = 'proto3';\nmessage Item {}\nmessage Order { Itme item = 1; }";
//! let error = Compiler::new().resolver([("shop.proto", schema)]).compile(["shop.proto"]).unwrap_err();
//! assert_eq!(error.to_string(), "\
//! error: cannot find type `Itme`
//!  --> shop.proto:3:17
//!   |
//! 3 | message Order { Itme item = 1; }
//!   |                 ^^^^
//!   |
//!   = help: did you mean `Item`?");
//! ```

mod ast;
mod compiler;
mod diagnostic;
mod emit;
mod lex;
mod link;
mod literal;
mod load;
mod names;
mod options;
mod parse;
mod print;
mod report;
mod resolver;
mod source_info;
mod validate;

pub use compiler::{Compilation, Compiler};
pub use diagnostic::{Diagnostic, Error, Severity};
pub use print::Definition;
pub use resolver::{Resolver, Source};
