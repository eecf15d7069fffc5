//! Lowers the small languages to the calls of TOSCA 2.0, inside the tree and with their own spans.
//!
//! Calls that TOSCA lacks have no name, and are told apart by [`Lowered`].

mod expressions;
mod legacy;
mod lowered;
mod unquoted;

pub use legacy::OPERATORS as CONSTRAINTS;
pub(crate) use lowered::Callee;
pub use lowered::Lowered;
pub(crate) use unquoted::parse_with_unquoted_expressions;
