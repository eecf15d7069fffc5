//! Internal to Scarpia: the TOSCA language server. Nothing here is API, and all of it changes without notice.
//!
//! The compiler's `editor` module knows the language; this crate knows the protocol, the editor's buffers and
//! when files change. A message takes this way:
//!
//! 1. `framing` cuts it from the input.
//! 2. `session` hands it to `tower-lsp-server`, which keeps the life cycle and gives it its type.
//! 3. `backend` turns it into a job.
//! 4. `worker` does the jobs in order, with `features` and `workspace`. Only this step runs the compiler.
//!
//! `transport` puts the steps on their threads.
#![doc(hidden)]

mod backend;
mod editor;
mod features;
mod framing;
mod host;
mod outbox;
mod params;
mod session;
mod text;
mod transport;
mod uri;
mod worker;
mod workspace;

pub use framing::{Frame, Frames, write_frame};
pub use host::{Files, Host, OnDisk, Project};
pub use session::{Outgoing, Session, connect};
use tower_lsp_server::gen_lsp_types as lsp;
pub use transport::{Ending, serve};
pub use worker::Worker;
