//! Runs the `scarpia` binary as a user would, each test in a folder of its own.

mod archives;
mod check;
mod compile;
mod composition;
mod config;
mod conformance;
mod csar;
mod downloads;
mod engine;
mod graph;
mod harness;
mod kubernetes;
mod limits;
mod lock;
mod lsp;
mod manual;
mod outside;
mod overwrite;
mod pipeline;
mod plan;
mod query;
mod remote;
mod scenarios;
mod secrets;
mod serve;
mod server;
#[cfg(unix)]
mod signals;
mod simulate;
mod template_schema;
mod unreadable;
mod verify;
