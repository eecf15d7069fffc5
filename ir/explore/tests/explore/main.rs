//! Tests of the library, on documents that are built here.

mod bind;
mod query;
mod reader;
mod support;
