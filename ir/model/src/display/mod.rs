//! The one printer: takes expressions, references, activities, values and names, and returns text for people.
//!
//! The text is not meant to be parsed, and is not escaped: pass it through `escape` on its way out.
//! Where two outputs word one thing differently, each wording is a named style.

mod activity;
mod expr;
mod names;
mod value;

pub use expr::{Ends, ExprStyle, Printer, Sensitivity};
pub use names::{Key, counted, folded, hex, sha256_digest, shortened, split_index};
pub use value::{ValueStyle, in_best_unit, value, value_path};

/// Stands in for a secret, and for an expression that could tell something about one.
pub const SENSITIVE: &str = "(sensitive)";
