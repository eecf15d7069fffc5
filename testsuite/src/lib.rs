//! Scarpia's cases, corpus runner and benchmarks.
