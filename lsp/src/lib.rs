//! Internal to Scarpia: the TOSCA language server. Nothing here is API, and all of it changes without notice.
//!
//! The compiler's `editor` module knows the language; this crate knows the protocol, the editor's buffers and
//! when files change. One thread reads messages, and another answers them in order.
#![doc(hidden)]

mod client;
mod features;
mod host;
mod server;
mod text;
mod transport;
mod uri;
mod watch;
mod workspace;

pub use host::{Files, Host, Project};
pub use server::Server;
pub use transport::serve;
