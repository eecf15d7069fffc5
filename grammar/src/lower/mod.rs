//! Lowers the small languages to the calls of TOSCA 2.0, inside the tree and with their own spans.
//!
//! Calls that TOSCA lacks have a name in parentheses, which no file can spell.

mod expressions;
mod legacy;
mod unquoted;

pub use legacy::OPERATORS as CONSTRAINTS;
pub(crate) use unquoted::parse_with_unquoted_expressions;
