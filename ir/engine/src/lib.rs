//! Internal to Scarpia: handlers and links as a state machine with no I/O.
