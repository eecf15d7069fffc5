//! One TOSCA file's text in, a syntax tree with spans out: YAML, the keynames of each dialect, the
//! small languages, and the diagnostics that every other crate reports with.
//!
//! It knows no imports and does no I/O. But for what `scarpia-compiler` exports of it, it is internal to Scarpia, and
//! changes without notice.

#[doc(hidden)]
pub mod allow;
mod check;
mod diagnostic;
mod dialect;
mod encoding;
pub mod expression;
mod file;
#[doc(hidden)]
pub mod fixes;
pub mod keynames;
mod limits;
mod lower;
pub mod meta;
#[doc(hidden)]
pub mod route;
mod source;
pub mod yaml;

pub use diagnostic::{Code, Diagnostic, Edit, Fix, Level, Related, Severity, Withheld, is_near_miss, nearest};
pub use dialect::{Dialect, Dialects, NEEDS_1_1};
pub use encoding::Encoding;
pub use file::{ToscaFile, VERSION_KEY, has_scenario, has_service, has_types, is_block_list, top_level_value};
pub use limits::{Limit, Limits};
pub use lower::{CONSTRAINTS, Lowered};
pub use source::{SourceFile, Span};
