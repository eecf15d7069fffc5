//! A plan as text for a reviewer: one block for each change, with like instances folded into one.

mod change;

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_ir::Text;
use scarpia_ir::internal::display::{counted, folded, split_index};
use scarpia_ir::internal::escape::visible;

use self::change::Shown;
use crate::{Kind, Op, Plan, Step};

/// With more sets of values than this, like instances are folded all the same, and the first one's are shown.
const MAX_VARIANTS: usize = 4;

const GREEN: &str = "32";
const YELLOW: &str = "33";
const RED: &str = "31";
const MAGENTA: &str = "35";
const CYAN: &str = "36";
const DIM: &str = "2";

/// One entity's change: its main step, and for a replacement the steps that carry it out.
struct Entry<'p> {
    step: &'p Step,
    parts: Vec<&'p Step>,
}

impl Entry<'_> {
    /// What like instances have in common, values aside.
    fn likeness(&self) -> String {
        let step = self.step;
        let ends = [&step.source, &step.target].map(|end| end.as_deref().map(|id| split_index(id).0));
        let name = step.requirement.as_deref().unwrap_or_else(|| split_index(&step.entity).0);
        let [source, target] = ends.map(Option::unwrap_or_default);
        let mut key = [step.op.as_str(), source, target, name, step.reason.as_deref().unwrap_or_default()].join("\0");
        for change in &step.changes {
            key.extend([if change.forces_replacement { "\x01" } else { "\0" }, &change.path]);
        }
        for part in &self.parts {
            key.extend(["\0", part.op.as_str(), &doings(part).join("\0")]);
        }
        key
    }
}

/// What a step calls and raises, in order.
fn doings(step: &Step) -> Vec<String> {
    let mut names: Vec<(String, usize)> = Vec::new();
    for call in &step.operations {
        let name = format!("{}.{}", call.interface, call.operation);
        match names.last_mut() {
            Some((last, count)) if *last == name => *count += 1,
            _ => names.push((name, 1)),
        }
    }
    let names: Vec<_> = names
        .into_iter()
        .map(|(name, count)| if count > 1 { format!("{name} ({count} times)") } else { name })
        .collect();
    let mut lines: Vec<String> = step
        .events
        .iter()
        .map(|event| {
            let kind = format!("{:?}", event.kind).to_lowercase();
            let about =
                event.path.as_ref().or(event.name.as_ref()).map(|about| format!(" {about}")).unwrap_or_default();
            let listeners = event
                .handlers
                .chunk_by(|a, b| (split_index(&a.entity).0, &a.handler) == (split_index(&b.entity).0, &b.handler));
            let listeners: Vec<_> = listeners
                .map(|like| match like {
                    [own] if own.entity == step.entity || Some(&own.entity) == step.source.as_ref() => {
                        own.handler.to_string()
                    }
                    _ => format!("{} of {}", like[0].handler, folded(like.iter().map(|it| it.entity.as_str()))),
                })
                .collect();
            format!("raises {kind}{about}, handled by {}", listeners.join(", "))
        })
        .collect();
    if !names.is_empty() {
        lines.insert(if step.op.deletes() { lines.len() } else { 0 }, format!("calls {}", names.join(", ")));
    }
    lines
}

/// The items in groups of one key, in order of first appearance.
fn grouped<T, K: Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let mut groups = Vec::<Vec<T>>::new();
    let mut positions = FxHashMap::default();
    for item in items {
        let position = *positions.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(item);
    }
    groups
}

impl Plan {
    /// The text form, with or without the escapes that colour it.
    pub fn to_text<'p>(&'p self, colour: bool) -> String {
        let mut page = Page { text: String::new(), colour, barriers: FxHashMap::default() };
        for step in self.steps.iter().filter(|step| step.op == Op::Barrier) {
            page.barriers.insert(&step.entity, step);
        }
        let moves = self.node_moves();
        page.moves(&moves);
        let entries = self.entries();
        for (kind, title) in [(Kind::Node, "Nodes"), (Kind::Relationship, "Relationships")] {
            let groups = grouped(entries.iter().filter(|entry| entry.step.kind == kind), |entry| entry.likeness());
            for (number, group) in groups.iter().enumerate().filter(|_| self.has_changes()) {
                if number == 0 {
                    page.line(0, "1", title);
                }
                let values = |entry: &&Entry<'p>| Vec::from_iter(entry.step.changes.iter().map(Shown::of));
                match if group.len() > 1 { grouped(group.iter().copied(), values) } else { vec![group.clone()] } {
                    variants if variants.len() > MAX_VARIANTS => page.block(group),
                    variants => variants.iter().for_each(|variant| page.block(variant)),
                }
                if number + 1 == groups.len() {
                    page.text.push('\n');
                }
            }
        }
        for note in &self.notes {
            page.line(0, YELLOW, &format!("Note: {note}."));
        }
        page.line(0, "1", &self.last_line(&entries, moves.len()));
        page.text
    }

    /// The old and the new id of each node that moves. Its links follow it, and are not shown.
    fn node_moves(&self) -> Vec<(&Text, &Text)> {
        if self.moved.is_empty() {
            return Vec::new();
        }
        let nodes: FxHashSet<&Text> =
            self.steps.iter().filter(|it| it.kind == Kind::Node).map(|it| &it.entity).collect();
        self.moved.iter().filter(|(_, new)| nodes.contains(new)).collect()
    }

    fn entries(&self) -> Vec<Entry<'_>> {
        let is_pair = |step: &&Step| matches!(step.op, Op::Replace | Op::ReadReplacement);
        let key = |step: &'_ Step| {
            (
                step.kind,
                [&step.source, &step.requirement, &step.target].map(Clone::clone),
                step.source.is_none().then(|| step.entity.clone()),
            )
        };
        let mut parts: FxHashMap<_, Vec<&Step>> =
            self.steps.iter().filter(is_pair).map(|step| (key(step), Vec::new())).collect();
        let wholes: FxHashMap<_, &Step> = self.steps.iter().filter(is_pair).map(|step| (key(step), step)).collect();
        // A replacement stands where its new instance comes, and so ahead of what follows from it.
        let mut main = Vec::new();
        for step in self.steps.iter().filter(|step| !matches!(step.op, Op::Same | Op::Barrier | Op::Replace)) {
            let is_part = matches!(step.op, Op::CreateReplacement | Op::DeleteReplaced | Op::ReadReplacement);
            match is_part.then(|| parts.get_mut(&key(step))).flatten() {
                Some(parts) => {
                    parts.push(step);
                    if step.op != Op::DeleteReplaced {
                        main.push(wholes[&key(step)]);
                    }
                }
                None => main.push(step),
            }
        }
        let parts =
            |step| Some(step).filter(is_pair).and_then(|step| parts.get(&key(step)).cloned()).unwrap_or(vec![step]);
        main.into_iter().map(|step| Entry { step, parts: parts(step) }).collect()
    }

    fn last_line(&self, entries: &[Entry<'_>], moves: usize) -> String {
        let count = |ops: &[Op]| ops.iter().filter_map(|op| self.summary.get(op)).sum::<usize>();
        if !self.has_changes() {
            return format!("No changes: {} unchanged.", counted(count(&[Op::Same, Op::Read]), "node"));
        }
        let is_leftover = |entry: &&Entry<'_>| (entry.step.op, entry.step.kind) == (Op::DeleteReplaced, Kind::Node);
        let counts = [
            (moves, "to move"),
            (count(&[Op::Create]), "to create"),
            (count(&[Op::Update]), "to update"),
            (count(&[Op::Replace, Op::CreateReplacement, Op::ReadReplacement]), "to replace"),
            (count(&[Op::Delete]), "to delete"),
            (count(&[Op::Read]), "to read"),
            (entries.iter().filter(is_leftover).count(), "replaced earlier and still to delete"),
        ];
        let mut parts: Vec<_> =
            counts.iter().filter(|it| it.0 > 0).map(|(count, what)| format!("{count} {what}")).collect();
        parts.push(format!("{} unchanged", count(&[Op::Same])));
        let links = entries.iter().filter(|entry| entry.step.kind == Kind::Relationship).count();
        let links = if links > 0 { format!("; {} to change", counted(links, "relationship")) } else { String::new() };
        format!("Plan: {}{links}.", parts.join(", "))
    }
}

struct Page<'p> {
    text: String,
    colour: bool,
    /// By template, its last barrier.
    barriers: FxHashMap<&'p Text, &'p Step>,
}

impl Page<'_> {
    fn line(&mut self, indent: usize, colour: &str, text: &str) {
        let (on, off) =
            if self.colour && !colour.is_empty() { (format!("\x1b[{colour}m"), "\x1b[0m") } else { Default::default() };
        _ = writeln!(self.text, "{:indent$}{on}{}{off}", "", visible(text));
    }

    fn moves(&mut self, moves: &[(&Text, &Text)]) {
        if moves.is_empty() {
            return;
        }
        self.line(0, "1", "Moves");
        for group in grouped(moves, |(old, _)| split_index(old).0.to_owned()) {
            let old = folded(group.iter().map(|(old, _)| old.as_str()));
            let new = folded(group.iter().map(|(_, new)| new.as_str()));
            self.line(0, CYAN, &format!("  = {old} -> {new}"));
        }
        self.text.push('\n');
    }

    fn block(&mut self, group: &[&Entry<'_>]) {
        let Entry { step, parts } = group[0];
        let deletes_first = parts.first().is_some_and(|part| part.op.deletes());
        let (sign, colour) = match step.op {
            Op::Create => ("  +", GREEN),
            Op::Update => ("  ~", YELLOW),
            Op::Replace if deletes_first => ("-/+", MAGENTA),
            Op::Replace => ("+/-", MAGENTA),
            Op::CreateReplacement => (" ++", MAGENTA),
            Op::ReadReplacement => (">/-", MAGENTA),
            Op::Read => ("  >", CYAN),
            _ => ("  -", RED),
        };
        let all = |pick: fn(&Step) -> Option<&Text>| {
            folded(group.iter().filter_map(|entry| pick(entry.step)).map(Text::as_str))
        };
        let mut name = match &step.requirement {
            Some(requirement) => {
                format!("{}.{requirement} -> {}", all(|it| it.source.as_ref()), all(|it| it.target.as_ref()))
            }
            None => all(|it| Some(&it.entity)),
        };
        if group.len() > 1 {
            _ = write!(name, " ({})", group.len());
        }
        let is_obvious = matches!(step.reason.as_deref(), None | Some(crate::decide::IS_NEW | crate::decide::IS_GONE));
        let reason =
            step.reason.as_ref().filter(|_| !is_obvious).map(|reason| format!(": {reason}")).unwrap_or_default();
        self.line(0, colour, &format!("{sign} {name}  {}{reason}", step.op.as_str()));

        let mut open = Vec::new();
        for (at, change) in step.changes.iter().enumerate() {
            let varies = group.iter().any(|entry| Shown::of(&entry.step.changes[at]) != Shown::of(change));
            let forces = if change.forces_replacement { "  # forces replacement" } else { "" };
            let note =
                if varies { format!("{forces}  # in {}; the others differ", step.entity) } else { forces.into() };
            self.change(change, &note, &mut open);
        }
        for part in parts {
            let whose = match part.op {
                _ if parts.len() < 2 => "",
                Op::DeleteReplaced => "the old one ",
                _ => "the new one ",
            };
            doings(part).iter().for_each(|line| self.line(6, DIM, &format!("{whose}{line}")));
        }
        let barrier = self.barriers.get(&Text::from(split_index(&step.entity).0)).filter(|_| step.batch.is_some());
        if let Some(Step { batch: Some(last), pause_ms: Some(pause), max_failures: Some(budget), .. }) = barrier {
            let pause =
                if *pause == 0 { "no pause".into() } else { format!("{} s between them", *pause as f64 / 1000.0) };
            let budget = counted(*budget, "failure");
            self.line(6, DIM, &format!("rolls out in {} batches, with {pause}; tolerates {budget}", last + 1));
        }
    }
}
