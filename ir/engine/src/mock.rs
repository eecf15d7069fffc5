//! The driver of `simulate` and of `observe --watch`. It answers each call at once, and moves the clock on whenever the
//! machine waits for it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use scarpia_ir::Text;

use crate::datum::Fields;
use crate::fault::Fault;
use crate::machine::{CallId, Machine, Need, Reply};

/// What an operation answers.
#[derive(Clone)]
pub struct Answer {
    /// The ids that it is for; `None` stands for all.
    pub entities: Option<FxHashSet<Text>>,
    /// `Interface.operation`.
    pub operation: Text,
    pub outputs: Fields,
    pub fails: bool,
}

/// An operation that has no answer succeeds, and gives no output.
#[derive(Clone, Default)]
pub struct Mock {
    /// Of two that apply, the later counts.
    pub answers: Arc<Vec<Answer>>,
    /// By entity and operation, the calls so far, if they are to be counted.
    pub calls: Option<BTreeMap<(Text, Text), u64>>,
}

impl Mock {
    /// Runs handlers in the order of the queue until no event is pending.
    pub fn settle(&mut self, machine: &mut Machine) -> Result<(), Fault> {
        while self.has_work(machine)? {
            self.take_turn(machine, 0)?;
        }
        Ok(())
    }

    /// Goes on until a handler waits to run, and says whether one does.
    pub fn has_work(&mut self, machine: &mut Machine) -> Result<bool, Fault> {
        loop {
            match machine.poll()? {
                Need::Turn => return Ok(true),
                Need::Result(id) => self.answer(machine, id)?,
                Need::Time(date_ms) => machine.move_clock_to(date_ms),
                Need::Nothing => return Ok(false),
            }
        }
    }

    /// Gives the run at this position of the queue its turn. A call does not end a turn.
    pub fn take_turn(&mut self, machine: &mut Machine, at: usize) -> Result<(), Fault> {
        let mut call = machine.take_turn(at)?;
        while let Some(id) = call {
            self.answer(machine, id)?;
            call = machine.take_turn(0)?;
        }
        Ok(())
    }

    fn answer(&mut self, machine: &mut Machine, id: CallId) -> Result<(), Fault> {
        let mut reply = Reply::default();
        if let Some(invocation) = machine.invocation(id).filter(|it| !it.is_delegated) {
            let entity = &invocation.call.entity;
            let operation = invocation.name();
            let is_for_it =
                |it: &&Answer| it.operation == operation && it.entities.as_ref().is_none_or(|ids| ids.contains(entity));
            if let Some(answer) = self.answers.iter().rfind(is_for_it) {
                reply = Reply { outputs: answer.outputs.clone(), failed: answer.fails };
            }
            if let Some(calls) = &mut self.calls {
                *calls.entry((entity.clone(), operation)).or_default() += 1;
            }
        }
        machine.answer(id, reply)
    }
}
