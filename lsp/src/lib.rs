//! Internal to Scarpia: the TOSCA language server.
