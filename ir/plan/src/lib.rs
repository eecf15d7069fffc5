//! Internal to Scarpia: plans the change between two graphs.
