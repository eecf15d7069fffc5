//! Gives every entity of the new graph its logical `op`, and follows each change to all that it affects.
//!
//! It starts from the guess that every instance goes on, and withdraws that guess one instance at a time.
//! A verdict only ever grows, so the work is linear in what changes, in whichever direction reads run.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use scarpia_ir::{EventKind, Expr, Handler, Mutability, OpenRequirement, Ref, Relationship, Text};

use crate::diff::{Diff, definition, diff, text};
use crate::graph::{Cell, Graph, Instance, Key, Role, type_key};
use crate::lifecycle::{InterfaceTypes, Invocation};
use crate::same::options;
use crate::seen::Seen;
use crate::world::{Life, Side, World};
use crate::{Op, Tagged};

/// The path of the change by which a relationship hears that its target was updated.
pub(crate) const TARGET_PATH: &str = "target";

pub(crate) const IS_NEW: &str = "it is new";
pub(crate) const IS_GONE: &str = "it is gone";

/// What happens to one entity of the new graph.
#[derive(Clone, Default)]
pub(crate) struct Verdict<'a> {
    pub op: Op,
    pub diff: Diff<'a>,
    pub reason: Option<Text>,
    /// Of an update: the operations that apply it.
    pub calls: Vec<Invocation<'a>>,
}

pub(crate) struct Decisions<'a> {
    pub world: World<'a>,
    pub verdicts: Vec<Verdict<'a>>,
    pub interface_types: InterfaceTypes<'a>,
    /// By source, the open requirements of the old graph and of the new one.
    pub open: FxHashMap<&'a str, [Vec<&'a OpenRequirement>; 2]>,
}

impl<'a> Decisions<'a> {
    pub fn new(world: World<'a>) -> Self {
        let mut open: FxHashMap<&str, [Vec<&OpenRequirement>; 2]> = FxHashMap::default();
        let mut tenants: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for (side, graph) in [&world.old, &world.new].into_iter().enumerate() {
            graph.ir.open_requirements.iter().for_each(|it| open.entry(&it.source).or_default()[side].push(it));
        }
        for requirement in world.new.ir.open_requirements.iter().filter(|it| it.hosting) {
            if let (Some(host), Some(source)) =
                (fulfiller(&world, Side::New, requirement), world.new.current(&requirement.source))
            {
                tenants.entry(host).or_default().push(source);
            }
        }
        let interface_types = InterfaceTypes::new(&world.new);
        let mut it = Self { world, verdicts: Vec::new(), interface_types, open };
        let count = it.world.new.instances.len();
        let (verdicts, lives): (Vec<_>, Vec<_>) = (0..count)
            .into_par_iter()
            .with_min_len(1024)
            .map_init(Seen::default, |seen, at| it.decide(at, seen))
            .unzip();
        it.verdicts = verdicts;

        let mut agenda = Agenda { stale: vec![false; count], queue: BinaryHeap::new(), slots: BTreeSet::new() };
        for (at, life) in
            lives.into_iter().enumerate().filter(|(at, _)| it.verdicts[*at].op != Op::Same).collect::<Vec<_>>()
        {
            it.spread(at, life, true, &tenants, &mut agenda);
        }
        let mut seen = Seen::default();
        loop {
            while let Some(slot) = agenda.slots.pop_first() {
                let forecast = it.world.forecast(slot);
                if forecast != it.world.forecasts[slot] {
                    it.world.forecasts[slot] = forecast;
                    agenda.reconsider(it.world.live.slots[slot].0.instance);
                    agenda.evaluate(&it.world, it.world.live.followers.of(slot));
                }
            }
            let Some(Reverse(at)) = agenda.queue.pop() else { return it };
            agenda.stale[at] = false;
            let (verdict, life) = it.decide(at, &mut seen);
            let is_news = it.verdicts[at].diff.touched.is_empty() && !verdict.diff.touched.is_empty();
            it.verdicts[at] = verdict;
            it.spread(at, life, is_news, &tenants, &mut agenda);
        }
    }

    /// Records a verdict's effect on attributes, and queues all that it may affect.
    fn spread(
        &mut self,
        at: usize,
        life: Life,
        is_news: bool,
        tenants: &FxHashMap<usize, Vec<usize>>,
        agenda: &mut Agenda,
    ) {
        let grew = life > self.world.life[at];
        if grew {
            self.world.life[at] = life;
        }
        let written = self.written(at);
        let world = &mut self.world;
        for cell in written {
            let is_settled = world.new.slot(cell).is_some_and(|slot| slot.mutability == Some(Mutability::Immutable));
            if !is_settled && world.life[cell.instance] != Life::Fresh && world.rewritten.insert(cell) {
                agenda.evaluate(world, world.live.watchers.of(cell.instance));
            }
        }
        if grew {
            agenda.evaluate(world, world.live.watchers.of(at));
            world
                .new
                .outgoing
                .of(at)
                .iter()
                .chain(tenants.get(&at).into_iter().flatten())
                .for_each(|&it| agenda.reconsider(it));
        }
        for &link in world.new.incoming.of(at).iter().filter(|_| grew || is_news) {
            let it = &world.new.instances[link];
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
        let (world, verdict) = (&self.world, &self.verdicts[at]);
        let it = &world.new.instances[at];
        let created = match world.life[at] {
            Life::Fresh if it.node().is_some() => return Vec::new(),
            Life::Kept => Vec::new(),
            _ if it.interfaces.values().flat_map(|it| it.operations.values()).all(|it| it.outputs.is_empty()) => {
                Vec::new()
            }
            _ => self.interface_types.of(&world.new).create(at, &|instance| instance == at),
        };
        let outputs = verdict.calls.iter().chain(&created).flat_map(|call| call.operation.outputs.values());
        let raised = verdict.diff.touched.iter().filter(|touched| touched.raises);
        let handlers = raised.flat_map(|touched| self.own_listeners(Cell { instance: at, member: touched.member }));
        let targets = outputs.filter_map(|output| output.to.as_ref()).chain(handlers.flat_map(|(_, it)| &it.writes));
        targets.filter_map(|to: &'a Ref| world.new.resolve(at, to)).collect()
    }

    /// The handlers of an instance that listen for a change of one of its own members.
    pub fn own_listeners(&self, cell: Cell<'a>) -> impl Iterator<Item = (&'a Text, &'a Handler)> {
        self.world.new.instances[cell.instance].handlers.iter().filter(move |(_, handler)| {
            let subject = handler.event.subject.as_ref().filter(|_| handler.event.kind == EventKind::Changed);
            subject.is_some_and(|subject| self.world.new.resolve(cell.instance, subject) == Some(cell))
        })
    }

    fn decide(&self, at: usize, seen: &mut Seen) -> (Verdict<'a>, Life) {
        let world = &self.world;
        let new = &world.new.instances[at];
        let plain = |op, reason: &str, life| (Verdict { op, reason: Some(reason.into()), ..Verdict::default() }, life);
        let before = world.predecessor[at].filter(|&before| !world.old.instances[before].is_missing());
        let Some(before) = before else {
            return match (new.is_selected(), world.predecessor[at]) {
                (true, _) => plain(Op::Read, "it exists elsewhere", Life::Fresh),
                (false, Some(_)) => plain(Op::Create, "it is missing", Life::Fresh),
                (false, None) => plain(Op::Create, IS_NEW, Life::Fresh),
            };
        };
        let old = &world.old.instances[before];
        match (old.is_selected(), new.is_selected(), old.node().zip(new.node())) {
            (true, true, Some((a, b))) => {
                let is_same = old.type_key == new.type_key && world.same().optional(&a.filter, &b.filter);
                return plain(Op::Read, "it exists elsewhere", if is_same { Life::Kept } else { Life::Fresh });
            }
            (false, true, _) => return plain(Op::ReadReplacement, "it is now selected", Life::Fresh),
            (true, false, _) => return plain(Op::CreateReplacement, "it is no longer selected", Life::Fresh),
            _ => {}
        }

        let mut diff = diff(world, before, at, seen);
        self.open_requirements([before, at], &mut diff);
        if old.type_key != new.type_key {
            let name = |(profile, name): (Option<&Text>, Option<&Text>)| match profile {
                Some(profile) if old.type_key.1 == new.type_key.1 => {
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
        if let Some(reason) = forced.or_else(|| self.lost_footing(before, at)) {
            return (Verdict { op: Op::Replace, diff, reason: Some(reason.into()), calls: Vec::new() }, Life::Fresh);
        }
        if old.creating().is_some() {
            let reason = Some("its creation is unfinished".into());
            return (Verdict { op: Op::Create, diff, reason, calls: Vec::new() }, Life::Resumed);
        }
        (self.update(before, at, diff), Life::Kept)
    }

    /// Why an instance cannot go on, although nothing immutable in it has changed.
    fn lost_footing(&self, before: usize, at: usize) -> Option<String> {
        let world = &self.world;
        let (old, new) = (&world.old.instances[before], &world.new.instances[at]);
        if old.deleting().is_some() {
            return Some("its deletion has begun".into());
        }
        let lost = |role: &str, node: usize| {
            let was_missing = world.predecessor[node].is_none_or(|it| world.old.instances[it].is_missing());
            // An unfinished relationship may have begun on its target before its source existed.
            let never_met = was_missing && role == "source" && old.creating().is_some();
            let fate = if was_missing { "missing" } else { "replaced" };
            let name = world.new.instances[node].family();
            (world.life[node] == Life::Fresh && !never_met).then(|| format!("its {role} {name} is {fate}"))
        };
        if let (Some(source), Some(target)) = (new.source, new.target) {
            return lost("target", target).or_else(|| lost("source", source));
        }
        let open = self.open.get(new.id.as_str()).into_iter().flatten();
        let hosts = |graph, node| hosting(graph, node).map(|(_, it)| &it.target);
        let (was, is) = (hosts(&world.old, before), hosts(&world.new, at));
        let has_moved = !was.clone().eq(is.clone()) && BTreeSet::from_iter(was.clone()) != BTreeSet::from_iter(is);
        if has_moved && !open.clone().flatten().any(|it| it.hosting) {
            return Some("it moves to another host".into());
        }
        let found = open.skip(1).flatten().filter(|it| it.hosting).filter_map(|it| fulfiller(world, Side::New, it));
        // Its link to a host has retired, and none has taken its place: the host has a successor.
        let is_stranded = was.count() > 0 && hosting(&world.old, before).all(|(it, _)| it.retired().is_some());
        let lost_host = world.new.hosts(at).chain(found).find_map(|host| lost("host", host));
        lost_host.or_else(|| is_stranded.then(|| "its host was replaced".into()))
    }

    fn update(&self, before: usize, at: usize, diff: Diff<'a>) -> Verdict<'a> {
        let (world, lifecycle) = (&self.world, self.interface_types.of(&self.world.new));
        let state = world.old.instances[before].state;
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

        let target = world.new.instances[at].target.and_then(|target| self.verdicts.get(target));
        let is_owed = state.is_some_and(|state| state.uncertain.iter().any(|path| path == TARGET_PATH));
        if is_owed || target.is_some_and(|it| it.op == Op::Update && it.diff.touched.iter().any(|it| it.raises)) {
            let notify = lifecycle.calls(at, &["target_changed"]);
            if !notify.is_empty() {
                calls.retain(|call| call.name != "target_changed");
                calls.extend(notify);
                reason.get_or_insert("its target is updated".into());
            }
        }
        let handlers = world.new.instances[at].handlers;
        if let Some(name) = state.and_then(|state| state.pending.keys().find(|name| handlers.contains_key(name))) {
            reason.get_or_insert_with(|| format!("its handler {name} has yet to run").into());
        }

        Verdict { op: if reason.is_some() { Op::Update } else { Op::Same }, diff, reason, calls }
    }

    /// Why the member at a path changes, as the rest of a sentence.
    fn cause(&self, at: usize, diff: &Diff<'a>, path: &str) -> String {
        let world = &self.world;
        let holds = |member: &str| {
            path.strip_prefix(member).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        };
        let member = diff.touched.iter().map(|touched| touched.member).find(|member| holds(&member.to_string()));
        let (Some(member), Some(before)) = (member, world.predecessor[at]) else { return "changed".into() };
        if member.role == Role::Attribute {
            return "loses its value, which does not fit its new definition".into();
        }
        let (old, new) = (&world.old.instances[before], &world.new.instances[at]);
        let is_as_defined = member.role != Role::Artifact
            && options(old.slot(member), new.slot(member), |a, b| world.same().slot(a, b));
        let expr = new.slot(member).and_then(|slot| slot.expr.as_ref()).filter(|_| is_as_defined);
        match expr.and_then(|expr| world.changed_source(at, expr, false)) {
            Some(Expr::Input(name)) => format!("follows the input {name}"),
            Some(Expr::Ref(reference)) => match world.new.resolve(at, reference) {
                Some(read) if read.instance == at => format!("follows {}", read.member),
                Some(read) => {
                    format!("follows {}{}", world.new.instances[read.instance].family(), Key(read.member.name))
                }
                None => "follows a node that is gone".into(),
            },
            _ if old.state.is_some_and(|state| state.uncertain.iter().any(|it| holds(it))) => {
                "has yet to be applied".into()
            }
            _ if is_as_defined && old.observed(member).is_some() => "differs from the snapshot".into(),
            _ => "changed".into(),
        }
    }

    /// An open requirement has no step of its own: a change to it is a change to its source.
    fn open_requirements(&self, sources: [usize; 2], diff: &mut Diff<'a>) {
        const SHOWN: &[&str] =
            &["node_type", "capability_type", "capability", "type", "filter", "optional", "allocation"];
        let Some(sides) = self.open.get(self.world.new.instances[sources[1]].id.as_str()) else { return };
        let [old, new] = sides.each_ref().map(|all| all.iter().map(|it| (it.id.clone(), *it)).collect());
        let types = |side: Side, it: &'a OpenRequirement| {
            let types = &self.world.graph(side).ir.types;
            [(&types.node, &it.node_type), (&types.capability, &it.capability_type), (&types.relationship, &it.type_id)]
                .map(|(types, id)| id.as_ref().map(|id| type_key(types, id)))
        };
        for (_, a, b) in crate::same::merged(&old, &new) {
            let (a, b) = (a.copied(), b.copied());
            let Some(it) = b.or(a) else { continue };
            let path = format!("requirements{}[{}]", Key(&it.requirement), it.index);
            let lost = b.filter(|it| fulfiller(&self.world, Side::New, it).is_none());
            let lost = lost.and_then(|it| fulfiller(&self.world, Side::Old, it));
            if !a.zip(b).is_some_and(|(a, b)| {
                self.world.same().open_requirement(a, b) && types(Side::Old, a) == types(Side::New, b)
            }) {
                diff.push(path, definition(a, SHOWN), definition(b, SHOWN), false);
                diff.word(&self.world, sources, [a, b], |words, it| words.open_requirement(it));
            } else if let Some(target) = lost {
                diff.push(
                    format!("{path}.target"),
                    text(Some(self.world.old.instances[target].id)),
                    Tagged::Unknown,
                    it.hosting,
                );
            }
        }
    }
}

/// The relationships by which a node runs on others.
fn hosting<'g, 'a>(
    graph: &'g Graph<'a>,
    node: usize,
) -> impl Iterator<Item = (&'g Instance<'a>, &'a Relationship)> + Clone {
    let links = graph.outgoing.of(node).iter().map(|&link| &graph.instances[link]);
    links.filter_map(|link| Some((link, link.relationship().filter(|it| it.hosting)?)))
}

/// The node that the snapshot names as the target of an open requirement.
pub(crate) fn fulfiller(world: &World<'_>, side: Side, requirement: &OpenRequirement) -> Option<usize> {
    let graph = world.graph(side);
    graph.current(graph.fulfilment(&requirement.id)?.target.as_deref()?)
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

    fn evaluate(&mut self, world: &World<'_>, slots: &[usize]) {
        // Nothing can add to a value that is both unknown and changed.
        let is_open = |&slot: &usize| world.forecasts[slot].value.is_some() || !world.forecasts[slot].changed;
        self.slots.extend(slots.iter().copied().filter(is_open));
    }
}
