//! Checks TOSCA service templates and compiles them to the Scarpia IR.
