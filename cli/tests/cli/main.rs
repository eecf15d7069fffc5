//! Runs the `scarpia` binary as a user would, each test in a folder of its own.

mod archives;
mod check;
mod compile;
mod config;
mod csar;
mod harness;
mod manual;
mod remote;
mod server;
mod verify;
