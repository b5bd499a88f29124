//! The engine against the plain parser, and at its limits.

mod blocks;
mod columns;
mod corners;
mod depth;
mod errors;
mod large;
mod misuse;
mod properties;
mod races;
mod streams;
