//! Internal to Scarpia: files, archives, downloads and settings. Nothing here is API, and all of it changes without notice.
//!
//! It takes paths and plain [`Settings`], and returns diagnostics, an IR or an [`Error`]. It prints nothing and never
//! ends the process, so the command, the language server and any other program read a project in the same way.
//!
//! Start at [`service::load`] for one service, [`check::Checker`] for files and folders, [`pack::Folder`] to make a
//! CSAR, and [`Project::for_entry`] for a file in an editor.
#![doc(hidden)]

pub mod archive;
pub mod atomic;
pub mod check;
mod compiled;
mod config;
pub mod config_text;
mod diagnostics;
mod digest;
pub mod disk;
mod error;
pub mod export;
pub mod files;
pub mod format;
pub mod generated;
mod home;
mod limited;
mod names;
pub mod overwrite;
pub mod pack;
pub mod package;
pub mod profile;
mod project;
pub mod redact;
mod remote;
pub mod rewrite;
pub mod service;
pub mod settings;
mod sync;
mod toml_file;
pub mod url;
mod watch;

pub use self::diagnostics::{Findings, Imports, unreadable};
pub use self::error::{Error, describe};
pub use self::files::Files;
pub use self::home::Home;
pub use self::project::Project;
pub use self::remote::cache_folder;
pub use self::settings::Settings;
pub use self::watch::Watch;
