//! Internal to Scarpia: the `scarpia` command. Nothing here is API, and all of it changes without notice.
//!
//! It holds arguments and printing; `scarpia-project` reads the files. A command is one file under `commands/`. It
//! flattens [`Shared`] into its arguments, gets an IR from `service::load`, writes through `output`, and returns a
//! [`Failure`] for any exit status but 0. [`embedded`] runs some of them inside a host program, such as Python.
#![doc(hidden)]

mod commands;
pub mod embedded;
mod failure;
mod help;
mod output;
mod report;
mod service;
mod shared;
#[cfg(unix)]
mod signals;
mod start;
mod template_schema;
mod text;

pub use self::commands::Cli;
pub use self::failure::{Failure, exit};
pub use self::shared::Shared;
pub use self::start::{main, main_with};
