//! Tests of the library, on documents that are built here.

mod bind;
#[cfg(feature = "picture")]
mod picture;
mod query;
mod reader;
mod support;
