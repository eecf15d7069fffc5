//! The built-in TOSCA profiles, as text. Internal to Scarpia: no part of this crate is stable.
//!
//! A Simple Profile 1.x file gets the types of its [`SimpleVersion`] without asking. A 2.0 file imports a [`Profile`].
#![doc(hidden)]

mod index;
pub mod kubernetes;
mod named;
mod simple;

pub use named::{Profile, profile, profile_names};
pub use simple::{SimpleVersion, Standing, TypeEntry};
