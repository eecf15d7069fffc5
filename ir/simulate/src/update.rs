//! Takes a machine to another revision, by the plan that the engine makes.

pub(crate) use scarpia_engine::internal::Summary;
use scarpia_engine::internal::{self, Cause, Goal, Lifecycles, Machine, Mock};
use scarpia_ir::Ir;

use crate::failure::Failure;
use crate::scenario::Service;

pub(crate) fn update(machine: &mut Machine, mock: &mut Mock, next: &Service, cause: Cause) -> Result<Summary, Failure> {
    let goal =
        Goal { revision: next.revision.clone(), inputs: next.inputs.clone(), lifecycles: next.lifecycles.clone() };
    let summary = machine.begin_update(&goal, cause)?;
    mock.settle(machine)?;
    Ok(summary)
}

/// The operations that create and delete each instance that a count may leave out.
pub(crate) fn lifecycles(ir: &Ir) -> Result<Lifecycles, Failure> {
    Ok(internal::lifecycles(ir)?)
}
