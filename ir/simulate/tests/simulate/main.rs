//! Runs scenarios over templates that are compiled in memory.

mod agreement;
mod interleavings;
mod scale;
mod support;
mod updates;
