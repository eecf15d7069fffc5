//! Internal to Scarpia: the TOSCA language server. Nothing here is API, and all of it changes without notice.
//!
//! The compiler's `editor` module knows the language; this crate knows the protocol, the editor's buffers and
//! when files change. A message takes this way:
//!
//! 1. `framing` cuts it from the input.
//! 2. `session` hands it to `tower-lsp-server`, which keeps the life cycle and gives it its type.
//! 3. `backend` turns it into a job.
//! 4. `worker` does the jobs in order, with `features` and `workspace`. It checks the open files.
//! 5. `survey` checks the closed files, in a `workspace` of its own, and hands its findings to the worker.
//!
//! `transport` puts the steps on their threads.
#![doc(hidden)]

mod backend;
mod board;
mod editor;
mod features;
mod framing;
mod host;
mod outbox;
mod params;
mod session;
mod survey;
mod text;
mod transport;
mod uri;
mod worker;
mod workspace;

pub use framing::{Frame, Frames, write_frame};
pub use host::{Files, Host, OnDisk, Project, Unsaved};
pub use session::{Outgoing, Session, connect};
pub use survey::{Survey, Surveyor};
use tower_lsp_server::gen_lsp_types as lsp;
pub use transport::{Ending, serve};
pub use worker::Worker;
