//! Internal to Scarpia: the built-in TOSCA profiles.
