//! Internal to Scarpia: rewrites TOSCA 1.x as 2.0.
#![doc(hidden)]
