//! Scarpia's cases, corpus runner and benchmarks.
//!
//! It is internal to Scarpia. README.md describes the format of a case.
#![doc(hidden)]

pub mod case;
pub mod corpus;
