//! The Scarpia IR: a TOSCA service as a graph with no imports, inheritance or short notations left.
//!
//! [`Ir`] is the document, [`verify`] checks one, [`Graph`] finds the way through it, and [`evaluate`] gives the value
//! of an expression in it.
//! Every struct and enum may grow in a later version of this crate, so build one from `Default` and match with `_`.
//! The feature `yaml` adds reading and writing of YAML. `docs/ir.md` in the repository specifies the format.
//!
//! # Read a document
//!
//! Nodes come in an order in which they can be created.
//!
//! ```
//! use scarpia_ir::Ir;
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let bytes = include_bytes!("../examples/snapshot.json");
//! assert_eq!(scarpia_ir::verify(bytes), []);
//!
//! let ir = Ir::from_json(bytes)?;
//! let order: Vec<&str> = ir.nodes.iter().map(|node| node.id.as_str()).collect();
//! assert_eq!(order, ["db[0]", "worker[0]"]);
//! assert_eq!(ir.nodes[0].properties["engine"].value, Some("postgres".into()));
//! # Ok(()) }
//! ```
//!
//! # Evaluate a live expression
//!
//! An [`Environment`] answers what an expression reads, from wherever an orchestrator keeps its state.
//! This one knows the attributes in a snapshot. Whatever it does not answer is [`EvalError::Unknown`].
//!
//! ```
//! use scarpia_ir::{Environment, EvalError, Ir, Ref, State, Value, evaluate};
//!
//! struct Observed<'s>(&'s State);
//!
//! impl Environment for Observed<'_> {
//!     fn read(&mut self, reference: &Ref) -> Result<Value, EvalError> {
//!         let Ref { entity: Some(id), attribute: Some(name), capability: None, interface: None, .. } = reference else {
//!             return Err(EvalError::Unknown);
//!         };
//!         self.0.get(id).and_then(|state| state.attributes.get(name)).cloned().ok_or(EvalError::Unknown)
//!     }
//! }
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let ir = Ir::from_json(include_bytes!("../examples/snapshot.json"))?;
//! let url = ir.nodes[1].properties["db_url"].expr.as_ref().ok_or("not live")?;
//! let state = ir.state.as_ref().ok_or("not a snapshot")?;
//! assert_eq!(evaluate(url, &mut Observed(state))?, "postgres://10.0.0.7".into());
//! # Ok(()) }
//! ```
//!
//! # Save a snapshot
//!
//! `state` is outside the digest, so the document needs no new one. Its values are checked all the same.
//!
//! ```
//! use scarpia_ir::{FindingKind, Ir};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut ir = Ir::from_json(include_bytes!("../examples/snapshot.json"))?;
//! let db = ir.state.get_or_insert_default().entry("db[0]".into()).or_default();
//! db.attributes.insert("address", 7.into());
//!
//! let mut saved = Vec::new();
//! ir.write_json(&mut saved)?;
//! let findings = scarpia_ir::verify(&saved);
//! assert_eq!(findings[0].kind, FindingKind::State);
//! assert_eq!(findings[0].to_string(), "/state/db[0]/attributes/address: expected a string, found an integer");
//! # Ok(()) }
//! ```
//!
//! [`Ir`] keeps no unknown fields, and the digest covers them. To add `state` to a document of a later minor
//! version, edit it as plain JSON, or [`seal`](Ir::seal) it again.

#![warn(missing_docs)]

mod behavior;
mod builtin;
mod change;
mod chunks;
mod display;
mod document;
mod entity;
mod escape;
mod eval;
mod expr;
mod graph;
mod kubernetes;
mod map;
mod read;
mod rewrite;
mod schema;
mod state;
mod state_key;
mod text;
mod types;
mod typing;
mod value;
mod variable;
mod verify;
mod version;
mod write;

pub use behavior::*;
pub use builtin::Builtin;
#[doc(hidden)]
pub use builtin::ExhaustiveBuiltin;
pub use document::*;
pub use entity::*;
pub use eval::{Environment, EvalError, evaluate};
pub use expr::*;
pub use graph::{Entity, Graph, Part, Place, Reached};
pub use map::Map;
pub use read::ReadError;
pub use schema::json_schema;
pub use state::*;
pub use text::Text;
pub use types::*;
pub use value::Value;
#[cfg(feature = "yaml")]
pub use verify::verify_yaml;
pub use verify::{Finding, FindingKind, verify};

/// What Scarpia's own crates share. It is not part of the API, and changes without notice.
#[doc(hidden)]
pub mod internal {
    pub use crate::change::*;
    /// The one printer of expressions, values and names.
    pub mod display {
        pub use crate::display::*;
    }
    /// Escaping for terminals, HTML and XML.
    pub mod escape {
        pub use crate::escape::*;
    }

    pub use crate::builtin::{Arity, Base, Class, Comparison, Form, Kept, Leniency, Row, Signature, TypeRule};
    pub use crate::eval::literal::{Timestamp, Version};
    pub use crate::eval::pattern::{
        TOO_COSTLY, check_pattern, is_too_costly, pattern_size, python_pattern, with_pattern_cost,
    };
    pub use crate::eval::time::{DURATION, DURATION_UNITS, duration, milliseconds};
    pub use crate::eval::{Constants, apply, bytes_up_to, fold, fold_call, joined_size};
    pub use crate::graph::entity::{Found, Link, Slots, artifact_value};
    pub use crate::graph::existence::{is_present, is_wanted};
    pub use crate::graph::links::{Links, Target, Topology};
    pub use crate::graph::secrets::Secrets;
    pub use crate::graph::walk::{Fulfilment, Possible, Recorded, follow, follow_all, gives_list};
    pub use crate::kubernetes::{Quantity, object_name};
    pub use crate::map::value_at;
    pub use crate::rewrite::{Rewrite, TypeKind, Visit};
    pub use crate::state_key::{
        CLOCK_KEY, input_key, input_of_key, is_old_key, next_run, old_key, retired_instance_meant,
    };
    pub use crate::typing::{Declared, Misfit, MisfitKind, check_value, complete_value, fits_attribute, is_state};
    pub use crate::variable::{input_variable, variable};
    pub use crate::verify::read_verified;
    #[cfg(feature = "yaml")]
    pub use crate::verify::read_verified_yaml;
    pub use crate::version::{Feature, Needs, gives_id};
    pub use crate::write::{canonical_json, write_json_streamed};
}

/// Builds one of the non-exhaustive structs: the fields that are not named keep their defaults.
#[doc(hidden)]
#[macro_export]
macro_rules! build {
    ($($type:ident)::+ { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        let mut built = <$($type)::+>::default();
        $(built.$field = $crate::build!(@value $field $(, $value)?);)*
        built
    }};
    (@value $field:ident) => { $field };
    (@value $field:ident, $value:expr) => { $value };
}

/// Declares structs of the wire format. A field is left out when empty, unless it is marked `always`.
macro_rules! wire {
    ($($(#[$meta:meta])* pub struct $name:ident {
        $($(#[$always_meta:meta])* always $always:ident: $always_type:ty,)*
        ..
        $($(#[$field_meta:meta])* $field:ident: $type:ty,)*
    })*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $(#[$meta])*
        #[non_exhaustive]
        pub struct $name {
            $($(#[$always_meta])* pub $always: $always_type,)*
            $(
                $(#[$field_meta])*
                #[serde(default, skip_serializing_if = "crate::Omit::is_omitted")]
                pub $field: $type,
            )*
        }
    )*};
}
pub(crate) use wire;

/// Says when a field is left out of the document.
pub(crate) trait Omit {
    fn is_omitted(&self) -> bool;
}

impl<T> Omit for Option<T> {
    fn is_omitted(&self) -> bool {
        self.is_none()
    }
}

impl<T> Omit for Vec<T> {
    fn is_omitted(&self) -> bool {
        self.is_empty()
    }
}

impl<T> Omit for Map<T> {
    fn is_omitted(&self) -> bool {
        self.is_empty()
    }
}

impl Omit for bool {
    fn is_omitted(&self) -> bool {
        !self
    }
}

/// Reads a field that is present as `Some`, even when it is `null`, which is a value and not the lack of one.
pub(crate) fn present<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    serde::Deserialize::deserialize(deserializer).map(Some)
}

/// The one option that is set, if exactly one is.
pub(crate) fn only<T, const N: usize>(options: [Option<T>; N]) -> Option<T> {
    let mut set = options.into_iter().flatten();
    set.next().filter(|_| set.next().is_none())
}
