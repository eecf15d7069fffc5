//! What the functions in a value can see, and how its errors are treated.

use super::comprehension::Local;
use crate::declare::{Members, Property};
use crate::resolve::instances::{Cursor, Typed};

/// What the functions in a value can see.
#[derive(Clone, Copy)]
pub struct Context<'c, 'a> {
    pub this: &'c Cursor<'a>,
    /// Whether `SELF` in a capability or interface means that part before it means the node.
    pub prefers_part: bool,
    pub value: Option<&'c Typed<'a>>,
    /// In a handler: the event's fields, unless it has no payload type.
    pub event: Option<Option<&'c Members<'a, Property<'a>>>>,
    pub workflow_inputs: Option<&'c Members<'a, Property<'a>>>,
    /// What the innermost comprehension binds.
    pub local: Option<&'c Local<'c, 'a>>,
    /// The definition that asks for the type.
    pub slot: Option<&'c Property<'a>>,
    /// Errors are not reported, since the caller only wants to know whether there is one.
    pub is_probe: bool,
    /// The value is only compared or computed with, so the validation of its type does not apply.
    pub is_operand: bool,
    /// Run time may never evaluate it, so a call that faults is left for then.
    pub is_untaken: bool,
    /// It is an argument that cannot be a map, so a map that names a function is a call even with no `$`.
    pub takes_no_map: bool,
}

impl<'c, 'a> Context<'c, 'a> {
    pub fn new(this: &'c Cursor<'a>) -> Self {
        Self {
            this,
            prefers_part: false,
            value: None,
            event: None,
            workflow_inputs: None,
            local: None,
            slot: None,
            is_probe: false,
            is_operand: false,
            is_untaken: false,
            takes_no_map: false,
        }
    }

    pub fn probe(self) -> Self {
        Self { is_probe: true, ..self }
    }

    pub fn operand(self) -> Self {
        Self { is_operand: true, slot: None, ..self }
    }

    pub fn for_slot(self, slot: &'c Property<'a>) -> Self {
        Self { slot: Some(slot), ..self }
    }
}
