//! Takes a record of the trace, and gives what an orchestrator hears of it. No secret gets through.

use scarpia_ir::Value;
use scarpia_ir::internal::display::SENSITIVE;

use crate::datum::Datum;
use crate::protocol::{Change, Effect};
use crate::trace::{self, What};

fn change(trace::Change { entity, slot, old, new }: trace::Change) -> Change {
    let shown = |datum: &Datum| datum.shown().cloned().unwrap_or_else(|| Value::from(SENSITIVE));
    Change { entity, slot, old: shown(&old), new: shown(&new), sensitive: old.secret || new.secret }
}

pub(crate) fn effect_of(record: What) -> Option<Effect> {
    Some(match record {
        What::Scale { entity, op } | What::Apply { entity, op } => Effect::Begin { entity, op: op.into() },
        What::NotApplied { entity, op, failed: true } => Effect::End { entity, op: op.into(), ok: false },
        What::NotApplied { entity, op, failed: false } => Effect::Skip { entity, op: op.into() },
        What::Write(it) => Effect::Write(change(it)),
        What::Change(it) => Effect::Change(change(it)),
        What::Link(it) => Effect::Link(change(it)),
        What::SetState { entity, state } => Effect::SetState { entity, state },
        What::HoldBack { template, entities, .. } => Effect::HoldBack { template, entities },
        What::Drop { entity, event } => Effect::Drop { entity, event },
        // A handler is told of once its condition holds, and a call before its result is known.
        What::Handler(_) | What::Skip(_) | What::Call { .. } | What::Delegate { .. } => return None,
        What::Step { .. }
        | What::Event { .. }
        | What::Timer { .. }
        | What::Postpone { .. }
        | What::Read { .. }
        | What::OnFailure { .. }
        | What::Inline { .. }
        | What::Batch { .. }
        | What::Expect { .. }
        | What::Fault { .. } => return None,
    })
}
