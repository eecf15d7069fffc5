//! Turns decisions into steps, each with what it calls and raises, in no order yet.

use rayon::prelude::*;
use scarpia_ir::{EventKind, Text};

use crate::comparison::{Life, Side};
use crate::decide::{Decisions, IS_GONE};
use crate::diff::initial;
use crate::events::{Events, RaisedEvent, Reaction};
use crate::instance::Instance;
use crate::lifecycle::{InterfaceTypes, Invocation, acts_on_target};
use crate::revision::Revision;
use crate::{Call, Kind, Op, Step};

/// A step, with the instances and definitions behind it.
#[derive(Default)]
pub struct DetailedStep<'a> {
    /// The step as the document has it, but for `after` and `wave`, which the analysis gives.
    pub step: Step,
    /// The instance that it acts on. A barrier and a logical `replace` have none.
    pub subject: Option<(Side, usize)>,
    /// The operations to call, in order. Their instances are on the side of `subject`.
    pub calls: Vec<Invocation<'a>>,
    /// The events to raise: before the calls of a deletion, and else after.
    pub raised: Vec<RaisedEvent<'a>>,
}

impl DetailedStep<'_> {
    pub(crate) fn does_anything(&self) -> bool {
        !self.calls.is_empty() || !self.raised.is_empty()
    }

    /// Whether a handler is a part of this step. One that listens from another entity runs on its own, later.
    pub fn runs(&self, reaction: &Reaction<'_>) -> bool {
        reaction.handler.event.kind != EventKind::Changed || self.subject == Some((reaction.side, reaction.instance))
    }
}

/// The first steps are those of the new instances, by their numbers.
pub(crate) struct Drafts<'a> {
    pub all: Vec<DetailedStep<'a>>,
    /// By new instance, its logical `replace` step.
    pub replace: Vec<Option<usize>>,
    /// By old instance, the step that ends it.
    pub removal: Vec<Option<usize>>,
}

fn step(op: Op, instance: &Instance<'_>, reason: Option<Text>) -> Step {
    let kind = if instance.node().is_some() { Kind::Node } else { Kind::Relationship };
    let id = [op.as_str(), ":", instance.key.unwrap_or(instance.id)].concat().into();
    let link = instance.relationship();
    Step {
        id,
        op,
        kind,
        entity: instance.id.clone(),
        source: link.map(|it| it.source.clone()),
        requirement: link.map(|it| it.requirement.clone()),
        target: link.map(|it| it.target.clone()),
        reason,
        instance: instance.key.cloned(),
        ..Step::default()
    }
}

pub(crate) fn draft<'a>(decisions: &Decisions<'a>) -> Drafts<'a> {
    let comparison = &decisions.comparison;
    let drafter = Drafter {
        decisions,
        events: Events::new(decisions),
        old_types: InterfaceTypes::new(&comparison.old),
        lost: lost(&comparison.old),
    };
    let count = comparison.new.instances.len();
    let mut all: Vec<DetailedStep<'a>> =
        (0..count).into_par_iter().with_min_len(1024).map(|at| drafter.forward(at)).collect();
    let mut add = |draft: DetailedStep<'a>| {
        all.push(draft);
        all.len() - 1
    };
    let replace = decisions.by_instance.iter().zip(&comparison.new.instances).map(|(decision, instance)| {
        let step =
            || Step { changes: decision.diff.changes.clone(), ..step(Op::Replace, instance, decision.reason.clone()) };
        (decision.op == Op::Replace).then(|| add(DetailedStep { step: step(), ..DetailedStep::default() }))
    });
    let replace = replace.collect();
    let removal = (0..comparison.old.instances.len()).map(|at| drafter.backward(at).map(&mut add)).collect();
    Drafts { all, replace, removal }
}

struct Drafter<'d, 'a> {
    decisions: &'d Decisions<'a>,
    events: Events<'d, 'a>,
    old_types: InterfaceTypes<'a>,
    lost: Vec<bool>,
}

/// By old instance, whether it is missing or ran on one that is: no operation can reach it.
fn lost(revision: &Revision<'_>) -> Vec<bool> {
    let mut lost: Vec<bool> = revision.instances.iter().map(Instance::is_missing).collect();
    let mut stack: Vec<usize> = (0..lost.len()).filter(|&at| lost[at]).collect();
    while let Some(host) = stack.pop() {
        let links = revision.incoming(host).iter().map(|&link| &revision.instances[link]);
        let hosting = links.filter(|link| !link.is_missing() && link.relationship().is_some_and(|it| it.hosting));
        stack.extend(hosting.filter_map(|link| link.source).filter(|&it| !std::mem::replace(&mut lost[it], true)));
    }
    lost
}

impl<'a> Drafter<'_, 'a> {
    fn forward(&self, at: usize) -> DetailedStep<'a> {
        let comparison = &self.decisions.comparison;
        let decision = &self.decisions.by_instance[at];
        let op = if decision.op == Op::Replace { Op::CreateReplacement } else { decision.op };
        let mut step = step(op, &comparison.new.instances[at], decision.reason.clone());
        let mut calls = decision.calls.clone();
        let mut raised = Vec::new();
        if op != Op::Same {
            let is_first = op.creates() && decision.op != Op::Replace && comparison.life[at] == Life::Fresh;
            step.changes = if is_first { initial(comparison, at) } else { decision.diff.changes.clone() };
            raised = self.events.forward(at);
        }
        if op.creates() {
            let is_created =
                |it: usize| comparison.life[it] != Life::Kept && !comparison.new.instances[it].is_selected();
            calls = self.decisions.interface_types.of(&comparison.new).create(at, &is_created);
            let is_done = |instance: usize, label: &dyn Fn() -> Text| {
                let before = comparison.predecessor[instance].filter(|_| comparison.life[instance] == Life::Resumed);
                before
                    .and_then(|before| comparison.old.instances[before].creating())
                    .is_some_and(|done| done.contains(&label()))
            };
            // A `configure` that has run saw the values of its time.
            let is_outdated = |call: &Invocation<'a>| call.name == "configure" && !decision.diff.touched.is_empty();
            calls.retain(|call| is_outdated(call) || !is_done(call.instance, &|| call.label()));
            for event in &mut raised {
                event.reactions.retain(|reaction| event.subject.is_some() || !is_done(at, &|| reaction.label()));
            }
        }
        self.finish(step, (Side::New, at), calls, raised)
    }

    /// The step that ends an old instance, unless it goes on or does not exist.
    fn backward(&self, at: usize) -> Option<DetailedStep<'a>> {
        let comparison = &self.decisions.comparison;
        let it = &comparison.old.instances[at];
        let (op, reason) = match comparison.successor[at].map(|successor| &self.decisions.by_instance[successor]) {
            _ if it.is_missing() => return None,
            None if it.is_selected() => (Op::Read, Some("it is no longer used, and is left as it is".into())),
            None if it.retired().is_some() => (Op::DeleteReplaced, Some("an earlier run replaced it".into())),
            None if it.node().is_some() && comparison.sides.absent(Side::New).contains(it.id) => {
                (Op::Delete, Some("the count leaves it out".into()))
            }
            None => (Op::Delete, Some(IS_GONE.into())),
            Some(decision) if matches!(decision.op, Op::Replace | Op::ReadReplacement) => {
                (Op::DeleteReplaced, decision.reason.clone())
            }
            Some(_) => return None,
        };
        let mut step = step(op, it, reason);
        if op == Op::Read || self.lost[at] {
            step.reason = if op == Op::Read { step.reason } else { Some("it went with its missing host".into()) };
            return Some(self.finish(step, (Side::Old, at), Vec::new(), Vec::new()));
        }
        let is_done = |label: Text| it.deleting().is_some_and(|done| done.contains(&label));
        let mut calls = self.old_types.of(&comparison.old).delete(at);
        calls.retain(|call| {
            let end = if acts_on_target(call.name) { it.target } else { it.source };
            let has_no_end = end.is_some_and(|end| self.lost[end]);
            let never_started = call.name == "stop"
                && it.operation(call.interface, "start").is_some_and(|start| start.implementation.is_some())
                && it.creating().is_some_and(|done| !done.contains(&format!("{}.start", call.interface).into()));
            !(has_no_end || never_started || is_done(call.label()))
        });
        let mut raised = self.events.backward(at);
        raised.iter_mut().for_each(|event| event.reactions.retain(|reaction| !is_done(reaction.label())));
        Some(self.finish(step, (Side::Old, at), calls, raised))
    }

    fn finish(
        &self,
        mut step: Step,
        subject: (Side, usize),
        mut calls: Vec<Invocation<'a>>,
        mut raised: Vec<RaisedEvent<'a>>,
    ) -> DetailedStep<'a> {
        let instances = &self.decisions.comparison.revision(subject.0).instances;
        raised.retain(|event| !event.reactions.is_empty());
        calls.retain(|call| !raised.iter().any(|event| event.covers(call, instances[call.instance].id)));
        let describe = |call: &Invocation<'a>| Call {
            entity: instances[call.instance].id.clone(),
            interface: call.interface.clone(),
            operation: call.name.clone(),
        };
        step.operations = calls.iter().map(describe).collect();
        step.events = raised.iter().map(|event| self.events.describe(event)).collect();
        DetailedStep { step, subject: Some(subject), calls, raised }
    }
}
