//! Internal to Scarpia: plans the change between two graphs. It reads only the IR.
//!
//! `graph` and `world` match the two sides and evaluate them, `diff` and `decide` give each entity its verdict,
//! `draft` makes steps of the verdicts, and `order` and `schedule` put those into waves.

#![doc(hidden)]

mod ansible;
mod decide;
mod diff;
mod draft;
mod events;
mod graph;
mod lifecycle;
mod lists;
mod live;
mod order;
mod retype;
mod same;
mod schedule;
mod seen;
mod shape;
mod step;
#[cfg(test)]
mod tests;
mod text;
mod wording;
mod world;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::LazyLock;

pub use ansible::{Paths, Playbook, playbook};
pub use graph::run_number;
use rayon::prelude::*;
use scarpia_ir::{Ir, Text};
pub use step::*;

use crate::decide::Decisions;
use crate::draft::Draft;
use crate::schedule::Schedule;
use crate::world::World;

/// What shapes a plan, besides the two graphs.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The most steps that a wave may have.
    pub parallel: Option<NonZeroUsize>,
    /// By sensitive input, a label that changes when the secret does.
    pub input_versions: BTreeMap<Text, Text>,
}

/// The steps from `old`, which may be a snapshot, to `new`. A side that is `None` has nothing in it.
pub fn plan(old: Option<&Ir>, new: Option<&Ir>, options: &Options) -> Plan {
    Analysis::new(old, new, options).into_plan()
}

/// The JSON Schema (draft 2020-12) of a plan.
pub fn json_schema() -> serde_json::Value {
    let settings = schemars::generate::SchemaSettings::draft2020_12();
    let mut schema = settings.into_generator().into_root_schema_for::<Plan>().to_value();
    schema.sort_all_objects();
    schema
}

/// A plan, with all that was found on the way to it.
pub(crate) struct Analysis<'a> {
    decisions: Decisions<'a>,
    drafts: Vec<Draft<'a>>,
    /// By old instance, the step that ends it.
    removal: Vec<Option<usize>>,
    schedule: Schedule,
}

impl<'a> Analysis<'a> {
    fn new(old: Option<&'a Ir>, new: Option<&'a Ir>, options: &'a Options) -> Self {
        static NOTHING: LazyLock<Ir> = LazyLock::new(Ir::default);
        let decisions = Decisions::new(World::new(old.unwrap_or(&NOTHING), new.unwrap_or(&NOTHING), options));
        let mut drafts = draft::draft(&decisions);
        let edges = order::order(&decisions, &mut drafts);
        let is_idle = |step: usize| !drafts.all[step].step.op.is_change();
        let schedule = schedule::schedule(drafts.all.len(), edges, options.parallel.map(NonZeroUsize::get), is_idle);
        Self { decisions, drafts: drafts.all, removal: drafts.removal, schedule }
    }

    /// The steps that one follows, each once.
    fn after(&self, step: usize) -> Vec<usize> {
        let mut after = self.schedule.after.of(step).to_vec();
        after.sort_unstable();
        after.dedup();
        after
    }

    fn summary(&self) -> BTreeMap<Op, usize> {
        let nodes = self.decisions.world.new.ir.nodes.len();
        let gone = self.drafts.iter().filter(|it| (it.step.op, it.step.kind) == (Op::Delete, Kind::Node));
        let mut summary = BTreeMap::from([(Op::Same, 0)]);
        for op in self.decisions.verdicts[..nodes].iter().map(|verdict| verdict.op).chain(gone.map(|it| it.step.op)) {
            *summary.entry(op).or_default() += 1;
        }
        summary
    }

    fn into_plan(mut self) -> Plan {
        let after = |at: usize| self.after(at).into_iter().map(|first| self.drafts[first].step.id.clone()).collect();
        let after: Vec<Vec<Text>> = self.schedule.order.par_iter().map(|&at| after(at)).collect();
        let summary = self.summary();
        let place = |(&at, after): (&usize, _)| Step {
            after,
            wave: self.schedule.wave[at],
            ..std::mem::take(&mut self.drafts[at].step)
        };
        let steps = self.schedule.order.iter().zip(after).map(place).collect();
        Plan { plan_version: PLAN_VERSION.into(), summary, steps }
    }
}
