//! Runs scenarios over templates that are compiled in memory.

mod agreement;
mod embedding;
mod interleavings;
mod living;
mod paths;
mod pauses;
mod requirements;
mod scale;
mod scaling;
mod sequences;
mod snapshots;
mod states;
mod support;
mod timers;
mod updates;
mod writes;
