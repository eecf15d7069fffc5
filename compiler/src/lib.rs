//! Checks TOSCA service templates and compiles them to the Scarpia IR.
//!
//! It reads TOSCA 2.0, Simple Profile 1.0 to 1.3, `scarpia_1_0` and `scarpia_1_1`, and does no I/O of its own:
//! every file comes through [`Sources`].
//!
//! ```
//! use std::collections::BTreeMap;
//! use scarpia_compiler::{Location, Options, compile};
//!
//! let entry = Location::local("/service.yaml");
//! let text = "
//! tosca_definitions_version: tosca_2_0
//! node_types:
//!   Server: {}
//! service_template:
//!   node_templates:
//!     web: { type: Server, count: 2 }
//! ";
//! let files = BTreeMap::from([(entry.clone(), text.as_bytes().to_vec())]);
//! let ir = compile(&entry, &files, &Options::default()).ir.expect("the template has no errors");
//! assert_eq!(ir.nodes[1].id, "web[1]");
//! ```

mod analyse;
mod binding;
mod compose;
mod declare;
mod editor;
mod emit;
mod load;
mod location;
mod options;
mod plain;
mod profile;
mod report;
mod resolve;
mod reuse;
mod service;
mod session;
mod slips;
mod sources;

pub use location::Location;
pub use options::Options;
pub use scarpia_grammar::{Code, Diagnostic, Edit, Fix, Related, Severity, SourceFile, Span};
pub use sources::{SourceError, Sources};

/// What Scarpia's own crates share. It is not part of the API, and changes without notice.
#[doc(hidden)]
pub mod internal {
    pub use crate::editor::api as editor;
    pub use crate::emit::Emitter;
    pub use crate::load::{OutsideFiles, Patience, is_tosca};
    /// A profile's flattened types as plain data.
    pub mod profile {
        pub use crate::profile::*;
        pub use crate::report::{listed, redact};
    }
    pub use crate::resolve::{GraphFunction, UnusedInput};
    pub use crate::session::{Checked, Session};
    pub use crate::sources::{Algorithm, Contents};

    /// The compiler's own view of a service, to read.
    pub mod survey {
        pub use crate::declare::{Base, Layout, Model, Namespace, Property, Requirement, Schema, TypeId, Wanted};
        pub use crate::load::{ENTRY, File, FileId, Program};
        pub use crate::resolve::{Assignment, Graph, Implied, Observed, Part, Resolved, Template, directive};
        pub use crate::session::Survey;
    }
}

/// The outcome of [`compile`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Compilation {
    /// Every finding, by file and position.
    pub diagnostics: Vec<Diagnostic>,
    /// The IR, unless there is an error.
    pub ir: Option<scarpia_ir::Ir>,
}

/// Reports every problem in a file and in all that it imports. It needs no input values.
pub fn check(entry: &Location, sources: &dyn Sources, options: &Options) -> Vec<Diagnostic> {
    session::Session::default().check(entry, sources, options).diagnostics
}

/// Compiles a file and all that it imports.
pub fn compile(entry: &Location, sources: &dyn Sources, options: &Options) -> Compilation {
    session::Session::default().compile(entry, sources, options, |diagnostics, graph| Compilation {
        diagnostics,
        ir: graph.map(emit::Emitter::ir),
    })
}
