//! Internal to Scarpia: queries, pictures and the HTTP API over a graph. It reads only the IR.
#![doc(hidden)]

pub mod bind;
mod graph;
pub mod query;
mod reader;

pub use graph::{Entity, Graph, Members, Owner, Part};
pub use reader::{Found, Reader};
