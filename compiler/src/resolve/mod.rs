//! Builds the representation graph: takes the flattened types and a service template, and returns [`Resolved`].
//!
//! Each part uses only those above it in this list, except that `values` and `matching` call each other.
//! The language requires that: a filter reads values, and a value may follow a relationship.
//!
//! - `instances` holds the graph, and answers questions about it.
//! - `values` checks and computes values and counts.
//! - `matching` gives each requirement its targets.
//! - `behavior` resolves operations, handlers, policies and workflows.
//! - `substitution` resolves `substitution_mappings`.
//! - `type_table` lists the definitions that the IR carries.
//! - `profile_table` lists every definition, for the tools that document and compare profiles.

mod behavior;
mod instances;
mod matching;
mod profile_table;
mod request;
mod resolved;
mod steps;
mod substitution;
mod type_table;
mod values;

pub use behavior::{Site, Write};
pub use instances::{
    Assignment, Behavior, Cursor, EntityId, Graph, Names, Order, Part, Place, SlotId, Template, Typed, directive,
    order_by_tiers, parts,
};
pub use request::{CheckedTypes, Goal, Request};
pub use resolved::Resolved;
pub use steps::resolve;
pub use type_table::Definitions;
pub use values::{GraphFunction, Implied, Input, Observed, UnusedInput, builtin_names, describe_function};
