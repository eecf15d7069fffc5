//! Internal to Scarpia: the syntax of one TOSCA file, and diagnostics.
pub mod expression;
