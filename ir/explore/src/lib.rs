//! Internal to Scarpia: queries, pictures and the HTTP API over a graph.
