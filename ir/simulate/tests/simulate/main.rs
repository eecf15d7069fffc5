//! Runs scenarios over templates that are compiled in memory.

mod agreement;
mod interleavings;
mod paths;
mod requirements;
mod scale;
mod snapshots;
mod support;
mod updates;
mod writes;
