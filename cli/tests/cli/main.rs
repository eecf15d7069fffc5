//! Runs the `scarpia` binary as a user would, each test in a folder of its own.

mod archives;
mod check;
mod compile;
mod composition;
mod config;
mod conformance;
mod csar;
mod graph;
mod harness;
mod limits;
mod lsp;
mod manual;
mod outside;
mod overwrite;
mod plan;
mod query;
mod remote;
mod scenarios;
mod serve;
mod server;
mod simulate;
mod template_schema;
mod unreadable;
mod verify;
