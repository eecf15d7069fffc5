//! What a back end gets, to turn a plan into something that runs, such as a playbook or a set of manifests.
//!
//! A [`Plan`] says what happens, in ids and values. A back end also needs the definitions behind
//! them, and an [`Analysis`] keeps those. It depends on this module and on `scarpia-ir`, and on nothing else.
//!
//! | To learn | Ask |
//! |---|---|
//! | What to do, in which order | [`Analysis::steps`], [`Analysis::waves`] and [`Analysis::after`] |
//! | Which operations and handlers a step runs | [`DetailedStep`] |
//! | What exists before and after | The two [`Revision`]s of the [`Comparison`], with their [`Instance`]s |
//! | Whether an instance goes on or starts anew | [`Comparison::life`] |
//! | What a reference names | [`Revision::resolve`] |
//! | A value, if the plan knows it | [`Comparison::value`], or [`Comparison::shown`] to leave secrets out |
//! | What has a new id | [`Analysis::moved`] |
//! | What a count leaves out | [`Sides::absent`] |
//!
//! There is no analysis of a change that must not be made, such as the deletion of a protected node: a back end gets
//! [`Refusal`]s instead, and shows them. It also shows [`Sides::notes`].
//!
//! Moves come before every step, so both revisions have the new ids. A back end that keeps state by id renames it
//! first, or starts from [`apply_moves`]. Neither revision has the instances that a count leaves out. A snapshot has the
//! whole document all the same, with `missing: true` for those, and an entry for each other node that has `exists`.
//!
//! Steps and instances go by number. A step's number is its position in [`Analysis::steps`]. An instance's number is
//! its position in [`Revision::instances`], so it means something only together with a [`Side`].
//! The step of the new instance `n` is the step `n`.
//!
//! To translate expressions, match on [`Builtin::exhaustive`](scarpia_ir::Builtin::exhaustive) with no `_` arm.
//! A new built-in then does not build until the back end translates or refuses it.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;

use rayon::prelude::*;
use scarpia_ir::{OpenRequirement, Text};

use crate::comparison::Unobserved;
pub use crate::comparison::{Comparison, Life, Side};
use crate::decide::Decisions;
pub use crate::decide::TARGET_PATH;
pub use crate::draft::DetailedStep;
pub use crate::events::{RaisedEvent, Reaction};
pub use crate::instance::{Instance, TypeKey};
pub use crate::lifecycle::Invocation;
pub use crate::member::{Cell, Member, Role};
pub use crate::moves::{Moved, apply_moves};
pub use crate::refusal::{Refusal, RefusalKind};
pub use crate::revision::Revision;
use crate::schedule::Schedule;
pub use crate::sides::Sides;
use crate::step::{MOVES, version};
use crate::{Kind, Op, Options, Plan, Step, draft, order, refusal, schedule};

/// A plan, with the instances and definitions behind its steps.
pub struct Analysis<'a> {
    decisions: Decisions<'a>,
    steps: Vec<DetailedStep<'a>>,
    /// By old instance, the step that ends it.
    removal: Vec<Option<usize>>,
    schedule: Schedule,
}

impl<'a> Analysis<'a> {
    /// Plans the change from one side to the other.
    pub fn new(sides: &'a Sides<'a>, options: &'a Options) -> Result<Self, Vec<Refusal>> {
        let decisions = Decisions::new(Comparison::new(sides, options, Unobserved::Unknown));
        let mut drafts = draft::draft(&decisions);
        let refusals = refusal::protected(&decisions.comparison, sides.wanted, &drafts, options);
        if !refusals.is_empty() {
            return Err(refusals);
        }
        let edges = order::order(&decisions, &mut drafts);
        let is_idle = |step: usize| !drafts.all[step].step.op.is_change();
        let schedule = schedule::schedule(drafts.all.len(), edges, options.parallel.map(NonZeroUsize::get), is_idle);
        Ok(Self { decisions, steps: drafts.all, removal: drafts.removal, schedule })
    }

    /// By old id, the new id of each node, relationship and open requirement that `moved_from` renames.
    pub fn moved(&self) -> &'a BTreeMap<Text, Text> {
        &self.comparison().sides.moved
    }

    /// What the counts leave out, and what had to be assumed for that.
    pub fn sides(&self) -> &'a Sides<'a> {
        self.comparison().sides
    }

    /// Both revisions, and their values.
    pub fn comparison(&self) -> &Comparison<'a> {
        &self.decisions.comparison
    }

    /// Every step, by its number. The barriers of one rollout have consecutive numbers.
    pub fn steps(&self) -> &[DetailedStep<'a>] {
        &self.steps
    }

    /// The numbers of the steps, wave by wave. The steps of one wave can run together.
    pub fn waves(&self) -> impl Iterator<Item = &[usize]> {
        let wave = &self.schedule.wave;
        self.schedule.order.chunk_by(|a, b| wave[*a] == wave[*b])
    }

    /// The steps that must succeed before this one, each once.
    pub fn after(&self, step: usize) -> Vec<usize> {
        let mut after = self.schedule.after.of(step).to_vec();
        after.sort_unstable();
        after.dedup();
        after
    }

    /// The step that ends an old instance, if one does.
    pub fn removal(&self, old_instance: usize) -> Option<usize> {
        self.removal[old_instance]
    }

    /// The members of a new instance that have other values than in its predecessor.
    pub fn changed_members(&self, new_instance: usize) -> impl Iterator<Item = Member<'a>> {
        self.decisions.by_instance[new_instance].diff.touched.iter().map(|touched| touched.member)
    }

    /// Whether the update of a relationship tells it that its target has changed. If the target's step succeeds and
    /// this one does not, the snapshot must list [`TARGET_PATH`] as `uncertain`.
    pub fn notifies_of_target(&self, new_instance: usize) -> bool {
        self.decisions.by_instance[new_instance].calls.iter().any(|call| call.name == "target_changed")
    }

    /// The open requirements of the node with this id.
    pub fn open_requirements(&self, side: Side, node: &str) -> &[&'a OpenRequirement] {
        self.decisions.open_requirements(side, node)
    }

    /// Whether anything would change.
    pub fn has_changes(&self) -> bool {
        !self.moved().is_empty() || self.steps.iter().any(|it| it.step.op.is_change())
    }

    /// The plan document.
    pub fn into_plan(mut self) -> Plan {
        let ids_before =
            |at: usize| self.after(at).into_iter().map(|first| self.steps[first].step.id.clone()).collect();
        let after: Vec<Vec<Text>> = self.schedule.order.par_iter().map(|&at| ids_before(at)).collect();
        let summary = self.summary();
        let mut steps = Vec::with_capacity(after.len());
        for (&at, after) in self.schedule.order.iter().zip(after) {
            let step = std::mem::take(&mut self.steps[at].step);
            steps.push(Step { after, wave: self.schedule.wave[at], ..step });
        }
        let moved = self.moved().clone();
        let notes: Vec<Text> = self.sides().notes().iter().map(|note| note.as_str().into()).collect();
        let features = self.decisions.by_instance.iter().flat_map(|decision| &decision.diff.features);
        let mut requires: BTreeSet<&str> = features.map(|feature| feature.name()).collect();
        requires.extend((!moved.is_empty()).then_some(MOVES));
        let requires: Vec<Text> = requires.into_iter().map(Text::from).collect();
        Plan { plan_version: version(&requires, &notes).into(), requires, summary, notes, moved, steps }
    }

    /// How many nodes have each logical `op`.
    fn summary(&self) -> BTreeMap<Op, usize> {
        let nodes = self.comparison().new.ir.nodes.len();
        let wanted = self.decisions.by_instance[..nodes].iter().map(|decision| decision.op);
        let gone = self.steps.iter().filter(|it| it.step.op == Op::Delete && it.step.kind == Kind::Node);
        let mut summary = BTreeMap::from([(Op::Same, 0)]);
        for op in wanted.chain(gone.map(|it| it.step.op)) {
            *summary.entry(op).or_default() += 1;
        }
        summary
    }
}
