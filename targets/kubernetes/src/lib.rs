//! Internal to Scarpia: runs a service on Kubernetes, and reads it back. It reads only the IR.
//!
//! [`import`] and [`render`] need no cluster. [`observe`] and [`watch`] read one, and [`apply`] changes it.
//! Changes are decided by `scarpia-plan`, and values and handlers by `scarpia-engine`. Nothing here prints.
#![doc(hidden)]

mod apply;
mod cluster;
mod drift;
mod import;
mod inputs;
mod kinds;
mod manifest;
mod observe;
mod order;
mod ownership;
mod problem;
mod ready;
mod render;
mod service;
mod shape;
mod yaml;

pub use apply::{Console, Outcome, Settings, apply};
pub use cluster::Connection;
pub use import::{Imported, Source, import};
pub use inputs::Inputs;
pub use kinds::KIND_KEY;
pub use observe::watch::{Watcher, watch};
pub use observe::{Observed, observe};
pub use problem::{Error, Problem};
pub use render::{RENDERED_MARK, Rendered, render};

/// The annotation in which `kubectl apply` keeps a copy of the whole object.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
