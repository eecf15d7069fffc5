//! Internal to Scarpia: a profile's reference, and what its new version breaks.
//!
//! Both read the compiler's [`Profile`](scarpia_compiler::internal::profile::Profile), and do no I/O.
#![doc(hidden)]

pub mod breaking;
pub mod doc;
mod uses;
mod wording;
