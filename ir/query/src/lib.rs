//! Internal to Scarpia: queries, pictures and the HTTP API over a graph. It reads only the IR.
#![doc(hidden)]

pub mod bind;
mod bind_names;
#[cfg(feature = "picture")]
pub mod picture;
pub mod query;
mod reader;
#[cfg(feature = "serve")]
pub mod serve;
pub mod table;
pub mod view;

pub use bind_names::{Entity, Owner, Part};
pub use reader::{Existence, Observed, Reader};

/// The IR's index, over a document that others may hold too. Nothing is added to it, so a node's number is its position.
pub type Graph = scarpia_ir::Graph<std::sync::Arc<scarpia_ir::Ir>>;
