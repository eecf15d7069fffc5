//! Internal to Scarpia: runs events over a graph.
