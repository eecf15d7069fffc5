//! Internal to Scarpia: the native part of the Python package.
#![doc(hidden)]
