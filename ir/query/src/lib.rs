//! Internal to Scarpia: queries, pictures and the HTTP API over a graph. It reads only the IR.
#![doc(hidden)]

pub mod bind;
mod graph;
#[cfg(feature = "picture")]
pub mod picture;
pub mod query;
mod reader;
#[cfg(feature = "serve")]
pub mod serve;
pub mod show;
pub mod spell;
pub mod table;
pub mod view;

pub use graph::{Entity, Graph, Members, Owner, Part};
pub use reader::{Found, Reader, artifact_value};
