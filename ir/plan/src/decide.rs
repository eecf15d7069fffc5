//! Gives every entity of the new graph its logical `op`, and follows each change to all that it affects.
//!
//! It starts from the guess that every instance goes on, and withdraws that guess one instance at a time.
//! A decision only ever grows, so the work is linear in what changes, in whichever direction reads run.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use scarpia_ir::internal::Needs;
use scarpia_ir::internal::display::Key;
use scarpia_ir::{EventKind, Expr, Handler, Mutability, OpenRequirement, Ref, Relationship, Text};

use crate::comparison::{Comparison, Life, Side, Sources};
use crate::diff::{Diff, definition, diff, text};
use crate::instance::{Instance, TypeKey};
use crate::lifecycle::{InterfaceTypes, Invocation};
use crate::member::{Cell, Role};
use crate::revision::Revision;
use crate::same::options;
use crate::seen::Seen;
use crate::{Op, Tagged};

/// The path of the change by which a relationship hears that its target was updated.
pub const TARGET_PATH: &str = "target";

pub(crate) const IS_NEW: &str = "it is new";
pub(crate) const IS_GONE: &str = "it is gone";

/// What happens to one entity of the new graph.
#[derive(Clone, Default)]
pub(crate) struct Decision<'a> {
    pub op: Op,
    pub diff: Diff<'a>,
    pub reason: Option<Text>,
    /// Of an update: the operations that apply it.
    pub calls: Vec<Invocation<'a>>,
}

pub(crate) struct Decisions<'a> {
    pub comparison: Comparison<'a>,
    /// By new instance.
    pub by_instance: Vec<Decision<'a>>,
    pub interface_types: InterfaceTypes<'a>,
    /// By source.
    open: FxHashMap<&'a str, OpenRequirements<'a>>,
}

/// The open requirements of one node, in each revision.
#[derive(Default)]
struct OpenRequirements<'a> {
    old: Vec<&'a OpenRequirement>,
    new: Vec<&'a OpenRequirement>,
}

impl<'a> Decisions<'a> {
    pub fn new(comparison: Comparison<'a>) -> Self {
        let mut open: FxHashMap<&str, OpenRequirements<'a>> = FxHashMap::default();
        for requirement in &comparison.old.ir.open_requirements {
            open.entry(&requirement.source).or_default().old.push(requirement);
        }
        for requirement in &comparison.new.ir.open_requirements {
            open.entry(&requirement.source).or_default().new.push(requirement);
        }
        // By node, those that it may serve through an open requirement.
        let mut clients: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for requirement in &comparison.old.ir.open_requirements {
            let Some(source) = comparison.new.current(&requirement.source) else { continue };
            for target in possible_targets(&comparison, requirement).filter_map(|it| comparison.successor[it]) {
                clients.entry(target).or_default().push(source);
            }
        }
        let interface_types = InterfaceTypes::new(&comparison.new);
        let mut it = Self { comparison, by_instance: Vec::new(), interface_types, open };
        let count = it.comparison.new.instances.len();
        let (by_instance, lives): (Vec<_>, Vec<_>) = (0..count)
            .into_par_iter()
            .with_min_len(1024)
            .map_init(Seen::default, |seen, at| it.decide(at, seen))
            .unzip();
        it.by_instance = by_instance;

        let mut agenda = Agenda { stale: vec![false; count], queue: BinaryHeap::new(), slots: BTreeSet::new() };
        for (at, life) in
            lives.into_iter().enumerate().filter(|(at, _)| it.by_instance[*at].op != Op::Same).collect::<Vec<_>>()
        {
            it.spread(at, life, true, &clients, &mut agenda);
        }
        let mut seen = Seen::default();
        loop {
            while let Some(slot) = agenda.slots.pop_first() {
                let forecast = it.comparison.forecast(slot);
                if forecast != it.comparison.forecasts[slot] {
                    it.comparison.forecasts[slot] = forecast;
                    let owner = it.comparison.live.slots[slot].0.instance;
                    if !it.comparison.new.is_open(owner) {
                        agenda.reconsider(owner);
                    }
                    agenda.evaluate(&it.comparison, it.comparison.live.followers.of(slot));
                }
            }
            let Some(Reverse(at)) = agenda.queue.pop() else { return it };
            agenda.stale[at] = false;
            let (decision, life) = it.decide(at, &mut seen);
            let is_news = it.by_instance[at].diff.touched.is_empty() && !decision.diff.touched.is_empty();
            it.by_instance[at] = decision;
            it.spread(at, life, is_news, &clients, &mut agenda);
        }
    }

    /// The open requirements of the node with this id.
    pub fn open_requirements(&self, side: Side, node: &str) -> &[&'a OpenRequirement] {
        match (self.open.get(node), side) {
            (Some(open), Side::Old) => &open.old,
            (Some(open), Side::New) => &open.new,
            (None, _) => &[],
        }
    }

    /// Records a decision's effect on attributes, and queues all that it may affect.
    fn spread(
        &mut self,
        at: usize,
        life: Life,
        is_news: bool,
        clients: &FxHashMap<usize, Vec<usize>>,
        agenda: &mut Agenda,
    ) {
        let grew = life > self.comparison.life[at];
        if grew {
            self.comparison.life[at] = life;
        }
        let written = self.written(at);
        let comparison = &mut self.comparison;
        for cell in written {
            let is_settled =
                comparison.new.slot(cell).is_some_and(|slot| slot.mutability == Some(Mutability::Immutable));
            if !is_settled && comparison.life[cell.instance] != Life::Fresh && comparison.rewritten.insert(cell) {
                agenda.evaluate(comparison, comparison.live.watchers.of(cell.instance));
            }
        }
        if grew {
            agenda.evaluate(comparison, comparison.live.watchers.of(at));
            comparison
                .new
                .outgoing(at)
                .iter()
                .chain(clients.get(&at).into_iter().flatten())
                .for_each(|&it| agenda.reconsider(it));
        }
        for &link in comparison.new.incoming(at).iter().filter(|_| grew || is_news) {
            let it = &comparison.new.instances[link];
            if grew || it.interfaces.values().any(|it| it.operations.contains_key("target_changed")) {
                agenda.reconsider(link);
            }
            if let Some(source) = it.source.filter(|_| grew && it.relationship().is_some_and(|it| it.hosting)) {
                agenda.reconsider(source);
            }
        }
    }

    /// The attributes of surviving instances that the step of an instance may write.
    fn written(&self, at: usize) -> Vec<Cell<'a>> {
        let comparison = &self.comparison;
        let decision = &self.by_instance[at];
        let it = &comparison.new.instances[at];
        let created = match comparison.life[at] {
            Life::Fresh if it.node().is_some() => return Vec::new(),
            Life::Kept => Vec::new(),
            _ if it.interfaces.values().flat_map(|it| it.operations.values()).all(|it| it.outputs.is_empty()) => {
                Vec::new()
            }
            _ => self.interface_types.of(&comparison.new).create(at, &|instance| instance == at),
        };
        let outputs = decision.calls.iter().chain(&created).flat_map(|call| call.operation.outputs.values());
        let raised = decision.diff.touched.iter().filter(|touched| touched.raises);
        let handlers = raised.flat_map(|touched| self.own_listeners(Cell { instance: at, member: touched.member }));
        let targets = outputs.filter_map(|output| output.to.as_ref()).chain(handlers.flat_map(|(_, it)| &it.writes));
        targets.filter_map(|to: &'a Ref| comparison.new.resolve(at, to)).collect()
    }

    /// The handlers of an instance that listen for a change of one of its own members.
    pub fn own_listeners(&self, cell: Cell<'a>) -> impl Iterator<Item = (&'a Text, &'a Handler)> {
        self.comparison.new.instances[cell.instance].handlers.iter().filter(move |(_, handler)| {
            let subject = handler.event.subject.as_ref().filter(|_| handler.event.kind == EventKind::Changed);
            subject.is_some_and(|subject| self.comparison.new.resolve(cell.instance, subject) == Some(cell))
        })
    }

    fn decide(&self, at: usize, seen: &mut Seen) -> (Decision<'a>, Life) {
        let comparison = &self.comparison;
        let new = &comparison.new.instances[at];
        let plain =
            |op, reason: &str, life| (Decision { op, reason: Some(reason.into()), ..Decision::default() }, life);
        let before = comparison.predecessor[at].filter(|&before| !comparison.old.instances[before].is_missing());
        let Some(before) = before else {
            return match (new.is_selected(), comparison.predecessor[at]) {
                (true, _) => plain(Op::Read, "it exists elsewhere", Life::Fresh),
                (false, Some(_)) => plain(Op::Create, "it is missing", Life::Fresh),
                (false, None) => plain(Op::Create, IS_NEW, Life::Fresh),
            };
        };
        let old = &comparison.old.instances[before];
        match (old.is_selected(), new.is_selected(), old.node().zip(new.node())) {
            (true, true, Some((a, b))) => {
                let is_same = old.type_key == new.type_key && comparison.same().optional(&a.filter, &b.filter);
                return plain(Op::Read, "it exists elsewhere", if is_same { Life::Kept } else { Life::Fresh });
            }
            (false, true, _) => return plain(Op::ReadReplacement, "it is now selected", Life::Fresh),
            (true, false, _) => return plain(Op::CreateReplacement, "it is no longer selected", Life::Fresh),
            _ => {}
        }

        let mut diff = diff(comparison, before, at, seen);
        self.diff_open_requirements([before, at], &mut diff);
        if old.type_key != new.type_key {
            let name = |TypeKey { profile, name }: TypeKey<'_>| match profile {
                Some(profile) if old.type_key.name == new.type_key.name => {
                    name.map(|name| format!("{profile}:{name}").into())
                }
                _ => name.cloned(),
            };
            diff.push("type", text(name(old.type_key).as_ref()), text(name(new.type_key).as_ref()), true);
        }
        if let Some((a, b)) = old.relationship().zip(new.relationship()).filter(|(a, b)| a.capability != b.capability) {
            diff.push("capability", text(a.capability.as_ref()), text(b.capability.as_ref()), true);
        }
        let forced =
            diff.changes.iter().find(|change| change.forces_replacement).map(|change| match change.path.as_str() {
                "type" | "capability" => format!("its {} changed", change.path),
                path => format!("{path} is immutable, and {}", self.cause(at, &diff, path)),
            });
        if let Some(reason) = forced.or_else(|| self.reason_to_replace(before, at)) {
            return (Decision { op: Op::Replace, diff, reason: Some(reason.into()), calls: Vec::new() }, Life::Fresh);
        }
        if old.creating().is_some() {
            let reason = Some("its creation is unfinished".into());
            return (Decision { op: Op::Create, diff, reason, calls: Vec::new() }, Life::Resumed);
        }
        (self.update(before, at, diff), Life::Kept)
    }

    /// Why an instance cannot go on, although nothing immutable in it has changed.
    fn reason_to_replace(&self, before: usize, at: usize) -> Option<String> {
        let comparison = &self.comparison;
        let old = &comparison.old.instances[before];
        let new = &comparison.new.instances[at];
        if old.deleting().is_some() {
            return Some("its deletion has begun".into());
        }
        let lost = |role: &str, node: usize| {
            let was_missing = comparison.predecessor[node].is_none_or(|it| comparison.old.instances[it].is_missing());
            // An unfinished relationship may have begun on its target before its source existed.
            let never_met = was_missing && role == "source" && old.creating().is_some();
            let fate = if was_missing { "missing" } else { "replaced" };
            let name = comparison.new.instances[node].family();
            (comparison.life[node] == Life::Fresh && !never_met).then(|| format!("its {role} {name} is {fate}"))
        };
        if let (Some(source), Some(target)) = (new.source, new.target) {
            return lost("target", target).or_else(|| lost("source", source));
        }
        let open_hosts = |side| self.open_requirements(side, new.id).iter().filter(|it| it.hosting);
        let hosts = |revision, node| hosting(revision, node).map(|(_, it)| &it.target);
        let was = hosts(&comparison.old, before);
        let is = hosts(&comparison.new, at);
        let has_moved = !was.clone().eq(is.clone()) && BTreeSet::from_iter(was.clone()) != BTreeSet::from_iter(is);
        if has_moved && open_hosts(Side::Old).chain(open_hosts(Side::New)).next().is_none() {
            return Some("it moves to another host".into());
        }
        let found = open_hosts(Side::New).filter_map(|it| fulfiller(comparison, Side::New, it));
        // Its link to a host has retired, and none has taken its place: the host has a successor.
        let is_stranded = was.count() > 0 && hosting(&comparison.old, before).all(|(it, _)| it.retired().is_some());
        let lost_host = comparison.new.hosts(at).chain(found).find_map(|host| lost("host", host));
        let lost_host = lost_host.or_else(|| {
            let mut unrecorded = open_hosts(Side::Old).filter(|it| comparison.old.is_in_doubt(it));
            let host = unrecorded.find_map(|it| self.ended_target(it))?;
            let fate = if comparison.successor[host].is_some() { "replaced" } else { "deleted" };
            Some(format!("it may run on {}, which is {fate}", comparison.old.instances[host].family()))
        });
        lost_host.or_else(|| is_stranded.then(|| "its host was replaced".into()))
    }

    /// An old instance that does not go on, and that is the target of an old open requirement or may be.
    fn ended_target(&self, requirement: &OpenRequirement) -> Option<usize> {
        let comparison = &self.comparison;
        let ends = |&target: &usize| comparison.successor[target].is_none_or(|it| comparison.life[it] == Life::Fresh);
        possible_targets(comparison, requirement).find(ends)
    }

    fn update(&self, before: usize, at: usize, diff: Diff<'a>) -> Decision<'a> {
        let comparison = &self.comparison;
        let lifecycle = self.interface_types.of(&self.comparison.new);
        let state = comparison.old.instances[before].state;
        let mut calls = Vec::new();
        if !diff.touched.is_empty() {
            calls = lifecycle.update(at);
            calls.retain(|call| {
                diff.touched.iter().any(|touched| match touched.member.role {
                    Role::Input(operation) => call.name == operation,
                    Role::Attribute => false,
                    _ => {
                        !touched.raises
                            || self.own_listeners(Cell { instance: at, member: touched.member }).next().is_none()
                    }
                })
            });
        }
        let mut reason = diff.changes.first().map(|change| {
            let path =
                diff.touched.first().map_or_else(|| change.path.to_string(), |touched| touched.member.to_string());
            format!("{path} {}", self.cause(at, &diff, &path)).into()
        });

        let target = comparison.new.instances[at].target.and_then(|target| self.by_instance.get(target));
        let is_owed = state.is_some_and(|state| state.uncertain.iter().any(|path| path == TARGET_PATH));
        if is_owed || target.is_some_and(|it| it.op == Op::Update && it.diff.touched.iter().any(|it| it.raises)) {
            let notify = lifecycle.calls(at, &["target_changed"]);
            if !notify.is_empty() {
                calls.retain(|call| call.name != "target_changed");
                calls.extend(notify);
                reason.get_or_insert("its target is updated".into());
            }
        }
        let handlers = comparison.new.instances[at].handlers;
        if let Some(name) = state.and_then(|state| state.pending.keys().find(|name| handlers.contains_key(name))) {
            reason.get_or_insert_with(|| format!("its handler {name} has yet to run").into());
        }

        Decision { op: if reason.is_some() { Op::Update } else { Op::Same }, diff, reason, calls }
    }

    /// Why the member at a path changes, as the rest of a sentence.
    fn cause(&self, at: usize, diff: &Diff<'a>, path: &str) -> String {
        let comparison = &self.comparison;
        let holds = |member: &str| {
            path.strip_prefix(member).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        };
        let member = diff.touched.iter().map(|touched| touched.member).find(|member| holds(&member.to_string()));
        let (Some(member), Some(before)) = (member, comparison.predecessor[at]) else { return "changed".into() };
        if member.role == Role::Attribute {
            return "loses its value, which does not fit its new definition".into();
        }
        let old = &comparison.old.instances[before];
        let new = &comparison.new.instances[at];
        let is_as_defined = member.role != Role::Artifact
            && options(old.slot(member), new.slot(member), |a, b| comparison.same().slot(a, b));
        let expr = new.slot(member).and_then(|slot| slot.expr.as_ref()).filter(|_| is_as_defined);
        match expr.and_then(|expr| comparison.changed_source(at, expr, Sources::All)) {
            Some(Expr::Input(name)) => format!("follows the input {name}"),
            Some(Expr::Ref(reference)) => self.followed(at, reference),
            _ if old.state.is_some_and(|state| state.uncertain.iter().any(|it| holds(it))) => {
                "has yet to be applied".into()
            }
            _ if is_as_defined && old.observed(member).is_some() => "differs from the snapshot".into(),
            _ => "changed".into(),
        }
    }

    /// Says what has changed behind a reference, as the rest of a sentence.
    fn followed(&self, at: usize, reference: &Ref) -> String {
        let comparison = &self.comparison;
        let cells = comparison.new.reads(at, reference).cells;
        let changed = cells.iter().copied().find(|&cell| comparison.is_changed(cell));
        match changed.or_else(|| comparison.changed_possibility(at, reference)) {
            Some(read) if read.instance == at => format!("follows {}", read.member),
            Some(read) => {
                format!("follows {}{}", comparison.new.instance(read.instance).family(), Key(read.member.name))
            }
            None if cells.is_empty() => "follows a node that is gone".into(),
            None if reference.allocation.is_some() => "follows an allocation".into(),
            None => "follows a path that leads elsewhere".into(),
        }
    }

    /// An open requirement has no step of its own: a change to it is a change to its source.
    fn diff_open_requirements(&self, sources: [usize; 2], diff: &mut Diff<'a>) {
        const SHOWN: &[&str] =
            &["node_type", "capability_type", "capability", "type", "filter", "optional", "allocation"];
        let Some(sides) = self.open.get(self.comparison.new.instances[sources[1]].id.as_str()) else { return };
        let [old, new] = [&sides.old, &sides.new].map(|all| all.iter().map(|it| (it.id.clone(), *it)).collect());
        let types = |side: Side, it: &'a OpenRequirement| {
            let types = &self.comparison.revision(side).ir.types;
            [(&types.node, &it.node_type), (&types.capability, &it.capability_type), (&types.relationship, &it.type_id)]
                .map(|(types, id)| id.as_ref().map(|id| TypeKey::of(types, id)))
        };
        for (_, a, b) in crate::same::merged(&old, &new) {
            let a = a.copied();
            let b = b.copied();
            let Some(it) = b.or(a) else { continue };
            let path = format!("requirements{}[{}]", Key(&it.requirement), it.index);
            let lost = b.filter(|it| fulfiller(&self.comparison, Side::New, it).is_none());
            let lost = lost.and_then(|it| fulfiller(&self.comparison, Side::Old, it));
            if !a.zip(b).is_some_and(|(a, b)| {
                self.comparison.same().open_requirement(a, b) && types(Side::Old, a) == types(Side::New, b)
            }) {
                diff.push(path, definition(a, SHOWN), definition(b, SHOWN), false);
                diff.word(&self.comparison, sources, [a, b], |words, it| words.open_requirement(it));
                let mut needs = Needs::default();
                needs.exprs(a.into_iter().chain(b).flat_map(|it| it.filter.iter().chain(it.allocation.values())));
                diff.features.extend(needs.features());
            } else if let Some(target) = lost {
                diff.push(
                    format!("{path}.target"),
                    text(Some(self.comparison.old.instances[target].id)),
                    Tagged::Unknown,
                    it.hosting,
                );
            } else if let Some(old) = a.filter(|it| !it.hosting && self.ended_target(it).is_some()) {
                // A node that loses its host is replaced, and says so in its reason.
                let target = self.comparison.old.fulfilment(&old.id).map(|state| text(state.target.as_ref()));
                diff.push(format!("{path}.target"), target.unwrap_or(Tagged::Unknown), Tagged::Unknown, false);
            }
        }
    }
}

/// The relationships by which a node runs on others.
fn hosting<'g, 'a>(
    revision: &'g Revision<'a>,
    node: usize,
) -> impl Iterator<Item = (&'g Instance<'a>, &'a Relationship)> + Clone {
    let links = revision.outgoing(node).iter().map(|&link| &revision.instances[link]);
    links.filter_map(|link| Some((link, link.relationship().filter(|it| it.hosting)?)))
}

/// The node that the snapshot names as the target of an open requirement.
pub(crate) fn fulfiller(comparison: &Comparison<'_>, side: Side, requirement: &OpenRequirement) -> Option<usize> {
    let revision = comparison.revision(side);
    revision.current(revision.fulfilment(&requirement.id)?.target.as_deref()?)
}

/// The old instances that an old open requirement may lead to: the recorded one, or else each candidate that exists.
fn possible_targets<'c>(
    comparison: &'c Comparison<'_>,
    requirement: &'c OpenRequirement,
) -> impl Iterator<Item = usize> {
    let old = &comparison.old;
    let candidates = if old.is_in_doubt(requirement) { &requirement.candidates[..] } else { &[] };
    let candidates = candidates.iter().filter_map(|it| old.current(&it.node));
    fulfiller(comparison, Side::Old, requirement)
        .into_iter()
        .chain(candidates.filter(|&it| !old.instances[it].is_missing()))
}

/// What is left to look at again, each in the order of the graph.
struct Agenda {
    stale: Vec<bool>,
    queue: BinaryHeap<Reverse<usize>>,
    slots: BTreeSet<usize>,
}

impl Agenda {
    fn reconsider(&mut self, instance: usize) {
        if !std::mem::replace(&mut self.stale[instance], true) {
            self.queue.push(Reverse(instance));
        }
    }

    fn evaluate(&mut self, comparison: &Comparison<'_>, slots: &[usize]) {
        // Nothing can add to a value that is both unknown and changed.
        let is_open = |&slot: &usize| comparison.forecasts[slot].value.is_some() || !comparison.forecasts[slot].changed;
        self.slots.extend(slots.iter().copied().filter(is_open));
    }
}
