//! Editing JSON and text without printing them afresh.

mod json;
mod messages;
mod properties;
mod scrawl;
mod text;
