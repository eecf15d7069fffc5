//! Reads the built-in profiles with an independent YAML parser, and checks what they say.

#[path = "../../build/source.rs"]
mod source;

mod cutting;
mod document;
mod kubernetes;
mod named;
mod simple;
