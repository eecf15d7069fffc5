//! Says which step must follow which, and cuts rollouts into batches.

use rustc_hash::FxHashMap;
use scarpia_ir::{Ref, Replace, Text};

use crate::candidates::{Dependency, unlisted_dependencies};
use crate::comparison::{Life, Side};
use crate::decide::{Decisions, fulfiller};
use crate::draft::{DetailedStep, Drafts};
use crate::lists::Lists;
use crate::live::each_ref;
use crate::member::Role;
use crate::schedule::{Edge, Need};
use crate::{Kind, Op, Step};

/// Adds the barriers to the drafts, and gives the edges between all of them.
pub(crate) fn order<'a>(decisions: &Decisions<'a>, drafts: &mut Drafts<'a>) -> Vec<Edge> {
    let dependents =
        if drafts.removal.iter().any(Option::is_some) { old_dependents(decisions) } else { Lists::default() };
    let mut orderer = Orderer { decisions, drafts, dependents, edges: Vec::new(), early: Vec::new() };
    let gates = orderer.rollouts();
    orderer.find_early(&gates);
    orderer.creations();
    orderer.deletions();
    orderer.reads();
    orderer.edges
}

/// By old node, the old nodes that depend on it.
fn old_dependents(decisions: &Decisions<'_>) -> Lists {
    let comparison = &decisions.comparison;
    let old = &decisions.comparison.old;
    let mut pairs = Vec::new();
    for (at, it) in old.instances.iter().enumerate().filter(|(_, it)| !it.is_missing()) {
        let needs = it.node().into_iter().flat_map(|node| &node.depends_on);
        pairs.extend(needs.filter_map(|id| Some((old.seen_from(at, id)?, at))));
    }
    for requirement in &old.ir.open_requirements {
        pairs.extend(fulfiller(comparison, Side::Old, requirement).zip(old.current(&requirement.source)));
    }
    let unlisted = unlisted_dependencies(old).into_iter().filter(|it| !old.instances[it.node].is_missing());
    pairs.extend(unlisted.map(|Dependency { node, needed }| (needed, node)));
    Lists::new(old.instances.len(), pairs.iter().copied())
}

struct Orderer<'d, 'a> {
    decisions: &'d Decisions<'a>,
    drafts: &'d mut Drafts<'a>,
    dependents: Lists,
    edges: Vec<Edge>,
    /// By old instance, whether it has to go before its successor, or one that it depends on, is created.
    early: Vec<bool>,
}

impl<'a> Orderer<'_, 'a> {
    fn edge(&mut self, first: usize, then: usize, need: Need) {
        if first != then {
            self.edges.push(Edge { first, then, need });
        }
    }

    /// Puts a barrier between each two batches. Gives, by new node, the barrier that it waits for.
    fn rollouts(&mut self) -> FxHashMap<usize, usize> {
        let comparison = &self.decisions.comparison;
        let by_instance = &self.decisions.by_instance;
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let mut positions: FxHashMap<(&Text, Option<&Text>), usize> = FxHashMap::default();
        for (at, node) in comparison.new.ir.nodes.iter().enumerate().filter(|(_, node)| node.rollout.is_some()) {
            let is_felt = |at: usize| !by_instance[at].diff.touched.is_empty() || self.drafts.all[at].does_anything();
            let is_relinked = |&link: &usize| by_instance[link].op != Op::Same && self.drafts.all[link].does_anything();
            let rolls = match by_instance[at].op {
                Op::Replace => true,
                Op::Update | Op::Same => is_felt(at) || comparison.new.outgoing(at).iter().any(is_relinked),
                _ => false,
            };
            if rolls {
                let position = *positions.entry((&node.template, node.parent.as_ref())).or_insert(groups.len());
                groups.resize_with(groups.len().max(position + 1), Vec::new);
                groups[position].push(at);
            }
        }
        let mut gates = FxHashMap::default();
        for members in groups {
            let node = &comparison.new.ir.nodes[members[0]];
            let Some(rollout) = &node.rollout else { continue };
            let batches = members.chunks(usize::try_from(rollout.batch).unwrap_or(usize::MAX).max(1));
            let count = batches.len();
            let mut gate = None;
            for (number, batch) in (1..).zip(batches).filter(|_| count > 1) {
                let barrier = (number < count).then_some(self.drafts.all.len());
                for &at in batch {
                    self.join_batch(at, number, gate, barrier);
                    if let Some(gate) = gate {
                        gates.insert(at, gate);
                    }
                }
                if barrier.is_some() {
                    let scope = node.parent.as_ref().map(|parent| format!("{parent}:")).unwrap_or_default();
                    let step = Step {
                        id: format!("barrier:{scope}{}:{number}", node.template).into(),
                        op: Op::Barrier,
                        kind: Kind::Rollout,
                        entity: node.template.clone(),
                        reason: Some(format!("batch {number} of {count} is through").into()),
                        batch: Some(number),
                        pause_ms: Some(rollout.pause_ms),
                        max_failures: Some(rollout.max_failures),
                        ..Step::default()
                    };
                    self.drafts.all.push(DetailedStep { step, ..DetailedStep::default() });
                }
                gate = barrier;
            }
        }
        gates
    }

    fn join_batch(&mut self, at: usize, number: usize, gate: Option<usize>, barrier: Option<usize>) {
        let comparison = &self.decisions.comparison;
        let removal = comparison.predecessor[at].and_then(|before| self.drafts.removal[before]);
        let links = comparison.new.outgoing(at).iter().copied().filter(|&link| self.drafts.all[link].does_anything());
        let mut own: Vec<(usize, Need)> = links.chain(removal).map(|step| (step, Need::Tidy)).collect();
        own.push((at, Need::Firm));
        for (step, need) in own {
            self.drafts.all[step].step.batch = Some(number);
            if let Some(barrier) = barrier {
                self.edge(step, barrier, need);
            }
        }
        if let Some(replace) = self.drafts.replace[at] {
            self.drafts.all[replace].step.batch = Some(number);
        }
        if let Some(gate) = gate {
            self.edge(gate, at, Need::Firm);
        }
    }

    /// Finds what is deleted ahead of a creation: an instance that cannot coexist with its successor, and all that
    /// is deleted and depends on it.
    fn find_early(&mut self, gates: &FxHashMap<usize, usize>) {
        let comparison = &self.decisions.comparison;
        let old = &self.decisions.comparison.old;
        self.early = vec![false; old.instances.len()];
        for (at, it) in comparison.new.instances.iter().enumerate().filter(|(at, _)| comparison.life[*at] != Life::Kept)
        {
            let is_alone = |before: &usize| {
                let before = &old.instances[*before];
                let says_so =
                    [it.node(), before.node()].iter().flatten().any(|it| it.replace == Some(Replace::DeleteFirst));
                before.deleting().is_some() || before.creating().is_some() || says_so && !it.is_selected()
            };
            // A new instance may well bring back the name of one that awaits deletion.
            let is_revived = comparison.life[at] == Life::Fresh
                && it.node().is_some()
                && self.decisions.by_instance[at].op != Op::Read;
            let retired = old.retired(it.id).iter().copied().filter(|_| is_revived);
            let mut stack: Vec<usize> =
                comparison.predecessor[at].filter(is_alone).into_iter().chain(retired).collect();
            for removal in stack.iter().filter_map(|&before| self.drafts.removal[before]).collect::<Vec<_>>() {
                self.edge(removal, at, Need::Exists);
            }
            while let Some(before) = stack.pop() {
                let Some(removal) = self.drafts.removal[before] else { continue };
                if !std::mem::replace(&mut self.early[before], true) {
                    if let Some(&gate) = gates.get(&at) {
                        self.edge(gate, removal, Need::Firm);
                    }
                    stack.extend([self.dependents.of(before), old.outgoing(before), old.incoming(before)].concat());
                }
            }
        }
    }

    fn creations(&mut self) {
        let comparison = &self.decisions.comparison;
        let new = &self.decisions.comparison.new;
        let mut linked: FxHashMap<usize, Option<usize>> = FxHashMap::default();
        let unlisted = unlisted_dependencies(new);
        let unlisted = Lists::new(new.instances.len(), unlisted.iter().map(|it| (it.node, it.needed)));
        for (at, it) in new.instances.iter().enumerate() {
            let listed = it.node().into_iter().flat_map(|node| &node.depends_on).filter_map(|id| new.current(id));
            for needed in listed.chain(unlisted.of(at).iter().copied()) {
                self.edge(needed, at, Need::Exists);
                if !new.outgoing(needed).is_empty() {
                    let last = *linked.entry(needed).or_insert_with(|| self.last_link(needed));
                    if let Some(link) = last {
                        self.edge(link, at, Need::Tidy);
                    }
                }
            }
            [it.source, it.target].into_iter().flatten().for_each(|end| self.edge(end, at, Need::Exists));
            let removal = comparison.predecessor[at].and_then(|before| Some((before, self.drafts.removal[before]?)));
            if let Some((before, removal)) = removal {
                let (first, last) = if self.early[before] { (removal, at) } else { (at, removal) };
                self.edge(first, last, Need::Exists);
                if let Some(replace) = self.drafts.replace[at] {
                    self.edge(first, replace, Need::Exists);
                    self.edge(replace, last, Need::Exists);
                }
            }
        }
        for requirement in &new.ir.open_requirements {
            if let Some((target, source)) =
                fulfiller(comparison, Side::New, requirement).zip(new.current(&requirement.source))
            {
                self.edge(target, source, Need::Tidy);
            }
        }
    }

    /// A node serves others only once it is linked to all that it needs. One of those steps waits for the rest,
    /// so that each dependent needs one edge.
    fn last_link(&mut self, node: usize) -> Option<usize> {
        let new = &self.decisions.comparison.new;
        let is_due = |&link: &usize| self.drafts.all[link].does_anything() && new.instances[link].target < Some(node);
        let mut links: Vec<usize> = new.outgoing(node).iter().copied().filter(is_due).collect();
        let last = links.pop()?;
        links.into_iter().for_each(|link| self.edge(link, last, Need::Tidy));
        Some(last)
    }

    fn deletions(&mut self) {
        let comparison = &self.decisions.comparison;
        let old = &self.decisions.comparison.old;
        for (at, it) in old.instances.iter().enumerate() {
            let Some(removal) = self.drafts.removal[at] else { continue };
            let patience = if self.early[at] { Need::Wish } else { Need::Exists };
            let links = old.outgoing(at).iter().chain(old.incoming(at));
            for user in links.chain(self.dependents.of(at)).copied().collect::<Vec<_>>() {
                match (self.drafts.removal[user], comparison.successor[user]) {
                    // A node whose `depends_on` alone is new may not use the earlier instance yet, which may use it.
                    (Some(first), _)
                        if it.is_behind()
                            && old.instances[user].node().is_some()
                            && !old.instances[user].is_behind() =>
                    {
                        self.edge(first, removal, Need::Firm);
                    }
                    (Some(first), _) => self.edge(first, removal, Need::Exists),
                    (None, Some(update)) if !old.instances[user].is_missing() => self.edge(update, removal, patience),
                    _ => {}
                }
            }
            // What takes the place of this instance comes first, where the two can coexist.
            let source = it.source.map(|source| old.instances[source].id);
            let heirs =
                [source, it.retired().map(|_| it.id)].into_iter().flatten().filter_map(|id| comparison.new.current(id));
            for heir in heirs.collect::<Vec<_>>() {
                self.edge(heir, removal, if self.early[at] || it.source.is_none() { Need::Wish } else { Need::Tidy });
            }
            if let Some(heir) = it.source.and_then(|_| comparison.new.current(it.id)).filter(|_| !self.early[at]) {
                self.edge(heir, removal, Need::Tidy);
            }
        }
    }

    /// What operations and handlers read beyond `depends_on` is there before they run, and goes only after.
    fn reads(&mut self) {
        let comparison = &self.decisions.comparison;
        for step in 0..self.drafts.all.len() {
            let draft = &self.drafts.all[step];
            let Some((side, instance)) = draft.subject.filter(|_| draft.does_anything()) else { continue };
            let mut read: Vec<(Side, usize)> = Vec::new();
            let mut note = |side: Side, from: usize, reference: &'a Ref| {
                let revision = comparison.revision(side);
                revision.each_read(from, reference, |cell| {
                    // An open requirement has no step to wait for.
                    if cell.member.role != Role::Artifact && !revision.is_open(cell.instance) {
                        read.push((side, cell.instance));
                    }
                });
            };
            for call in &draft.calls {
                let exprs = call.operation.inputs.values().filter_map(|slot| slot.expr.as_ref());
                exprs.for_each(|expr| each_ref(expr, &mut |reference| note(side, call.instance, reference)));
            }
            for it in draft.raised.iter().flat_map(|event| &event.reactions).filter(|it| draft.runs(it)) {
                it.handler.reads.iter().for_each(|reference| note(it.side, it.instance, reference));
            }
            read.extend(draft.raised.iter().filter_map(|event| Some((Side::New, event.subject?.instance))));
            // A woven operation needs the other end of its relationship only on the source's side.
            let woven = draft.calls.iter().filter(|call| call.instance != instance);
            read.extend(woven.filter_map(|call| Some((side, comparison.new.instances[call.instance].target?))));
            for (read_side, other) in read {
                match (side, read_side) {
                    (Side::New, _) if comparison.new.instances[other].source != Some(instance) => {
                        self.edge(other, step, Need::Tidy)
                    }
                    (Side::Old, Side::Old) => {
                        if let Some(removal) = self.drafts.removal[other] {
                            self.edge(step, removal, Need::Tidy);
                        }
                    }
                    _ => {}
                }
            }
        }
    }
}
