//! Internal to Scarpia: a profile's reference, and what its new version breaks.
#![doc(hidden)]
