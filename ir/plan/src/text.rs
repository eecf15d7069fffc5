//! A plan as text for a reviewer: one block for each change, with like instances folded into one.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use scarpia_ir::{Text, Value};

use crate::graph::Key;
use crate::same::merged;
use crate::{Change, Kind, Op, Plan, Step, Tagged};

/// With more sets of values than this, like instances are folded all the same, and the first one's are shown.
const MAX_VARIANTS: usize = 4;
/// How many runs of indexes a folded line names.
const MAX_RUNS: usize = 8;

const GREEN: &str = "32";
const YELLOW: &str = "33";
const RED: &str = "31";
const MAGENTA: &str = "35";
const CYAN: &str = "36";
const DIM: &str = "2";

/// The text with all that a terminal would obey, or would not show, spelled out.
pub(crate) fn visible(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        // After a letter, `escape_debug` leaves alone the marks that combine with it.
        let is_hidden = !matches!(c, ' '..='~') && format!("a{c}").escape_debug().count() > 2;
        if is_hidden { shown.extend(c.escape_debug()) } else { shown.push(c) }
    }
    shown
}

/// An id without its last index, and that index.
fn split_index(id: &str) -> (&str, Option<u64>) {
    let parts = id.strip_suffix(']').and_then(|id| id.rsplit_once('['));
    parts.and_then(|(stem, index)| Some((stem, Some(index.parse().ok()?)))).unwrap_or((id, None))
}

/// Ids with one stem, such as `worker[0..3, 7]`.
fn folded<'i>(ids: impl Iterator<Item = &'i Text>) -> String {
    let parts: Vec<_> = ids.map(|id| split_index(id)).collect();
    let mut indexes: Vec<u64> = parts.iter().filter_map(|(_, index)| *index).collect();
    indexes.sort_unstable();
    indexes.dedup();
    let run = |run: &[u64]| if let [first, .., last] = run { format!("{first}..{last}") } else { run[0].to_string() };
    let mut runs: Vec<String> = indexes.chunk_by(|a, b| a + 1 == *b).take(MAX_RUNS + 1).map(run).collect();
    runs.iter_mut().skip(MAX_RUNS).for_each(|run| *run = "...".into());
    let stem = parts.first().map_or("", |(stem, _)| stem);
    if runs.is_empty() { stem.into() } else { format!("{stem}[{}]", runs.join(", ")) }
}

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
                    _ => format!("{} of {}", like[0].handler, folded(like.iter().map(|it| &it.entity))),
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
    let (mut groups, mut positions) = (Vec::<Vec<T>>::new(), FxHashMap::default());
    for item in items {
        let position = *positions.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(item);
    }
    groups
}

impl Plan {
    /// The text form, with or without the escapes that colour it.
    pub fn to_text(&self, colour: bool) -> String {
        let mut page = Page { text: String::new(), colour, barriers: FxHashMap::default() };
        for step in self.steps.iter().filter(|step| step.op == Op::Barrier) {
            page.barriers.insert(&step.entity, step);
        }
        let entries = self.entries();
        for (kind, title) in [(Kind::Node, "Nodes"), (Kind::Relationship, "Relationships")] {
            let groups = grouped(entries.iter().filter(|entry| entry.step.kind == kind), |entry| entry.likeness());
            for (number, group) in groups.iter().enumerate().filter(|_| self.has_changes()) {
                if number == 0 {
                    page.line(0, "1", title);
                }
                let values = |entry: &&'_ Entry<'_>| {
                    entry.step.changes.iter().map(|it| (it.old.clone(), it.new.clone())).collect::<Vec<_>>()
                };
                match if group.len() > 1 { grouped(group.iter().copied(), values) } else { vec![group.clone()] } {
                    variants if variants.len() > MAX_VARIANTS => page.block(group),
                    variants => variants.iter().for_each(|variant| page.block(variant)),
                }
                if number + 1 == groups.len() {
                    page.text.push('\n');
                }
            }
        }
        page.line(0, "1", &self.last_line(&entries));
        page.text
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
                    main.extend((step.op != Op::DeleteReplaced).then(|| wholes[&key(step)]));
                }
                None => main.push(step),
            }
        }
        let parts =
            |step| Some(step).filter(is_pair).and_then(|step| parts.get(&key(step)).cloned()).unwrap_or(vec![step]);
        main.into_iter().map(|step| Entry { step, parts: parts(step) }).collect()
    }

    fn last_line(&self, entries: &[Entry<'_>]) -> String {
        let count = |ops: &[Op]| ops.iter().filter_map(|op| self.summary.get(op)).sum::<usize>();
        let plural = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        if !self.has_changes() {
            return format!("No changes: {} unchanged.", plural(count(&[Op::Same, Op::Read]), "node"));
        }
        let is_leftover = |entry: &&Entry<'_>| (entry.step.op, entry.step.kind) == (Op::DeleteReplaced, Kind::Node);
        let counts = [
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
        let links = if links > 0 { format!("; {} to change", plural(links, "relationship")) } else { String::new() };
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
        let all = |pick: fn(&Step) -> Option<&Text>| folded(group.iter().filter_map(|entry| pick(entry.step)));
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
            let varies = group.iter().any(|entry| entry.step.changes[at] != *change);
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
            let plural = if *budget == 1 { "" } else { "s" };
            self.line(
                6,
                DIM,
                &format!("rolls out in {} batches, with {pause}; tolerates {budget} failure{plural}", last + 1),
            );
        }
    }

    /// Shows a change under the headings of its path. `open` holds the headings that stand above it already.
    fn change<'c>(&mut self, change: &'c Change, note: &str, open: &mut Vec<&'c str>) {
        let segments = segments(&change.path);
        let (name, headings) = segments.split_last().unwrap_or((&"", &[]));
        let shared = open.iter().zip(headings).take_while(|(a, b)| a == b).count();
        open.truncate(shared);
        for heading in &headings[shared..] {
            self.line(6 + 2 * open.len(), YELLOW, &format!("~ {heading}:"));
            open.push(heading);
        }
        self.values(6 + 2 * open.len(), name, &change.old, &change.new, note);
    }

    fn values(&mut self, indent: usize, name: &str, old: &Tagged, new: &Tagged, note: &str) {
        let colour = |usual| if note.contains("forces") { RED } else { usual };
        match (old, new) {
            (Tagged::Unset, _) => self.line(indent, colour(GREEN), &format!("+ {name}: {}{note}", shown(new))),
            (_, Tagged::Unset) => self.line(indent, RED, &format!("- {name}: {}{note}", shown(old))),
            (Tagged::Value(whole @ Value::Map(a)), Tagged::Value(Value::Map(b)))
                if whole.as_scalar().is_none() && a != b =>
            {
                self.line(indent, colour(YELLOW), &format!("~ {name}:{note}"));
                for (key, a, b) in merged(a, b).filter(|(_, a, b)| a != b) {
                    let [a, b] = [a, b].map(|value| Tagged::from(Some(value.cloned().unwrap_or_default())));
                    self.values(indent + 2, Key(key).to_string().trim_start_matches('.'), &a, &b, "");
                }
            }
            (Tagged::Value(Value::String(a)), Tagged::Value(Value::String(b)))
                if a.trim_end().contains('\n') || b.trim_end().contains('\n') =>
            {
                self.line(indent, colour(YELLOW), &format!("~ {name}:{note}"));
                self.lines(indent + 2, a, b);
            }
            _ if old == new => self.line(indent, colour(YELLOW), &format!("~ {name}: {}{note}", shown(new))),
            _ => self.line(indent, colour(YELLOW), &format!("~ {name}: {} -> {}{note}", shown(old), shown(new))),
        }
    }

    /// Two texts, without the lines at either end that they share.
    fn lines(&mut self, indent: usize, old: &str, new: &str) {
        let [old, new] = [old, new].map(|text| text.split('\n').collect::<Vec<_>>());
        let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        self.line(indent, DIM, &format!("@ line {}", head + 1));
        old[head..old.len() - tail].iter().for_each(|line| self.line(indent, RED, &format!("- {line}")));
        new[head..new.len() - tail].iter().for_each(|line| self.line(indent, GREEN, &format!("+ {line}")));
    }
}

/// A path as its member, such as `properties.disk`, and the keys that lead on from there.
fn segments(path: &str) -> Vec<&str> {
    let (mut starts, mut is_quoted, mut is_escaped) = (vec![0], false, false);
    for (at, c) in path.char_indices() {
        match c {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '.' | '[' if !is_quoted => starts.push(at),
            _ => {}
        }
    }
    let member = match path.split(['.', '[']).next() {
        Some("properties" | "artifacts") => 2,
        Some("capabilities") => 4,
        _ => starts.len(),
    };
    starts.drain(1..member.min(starts.len()));
    let ends = starts[1..].iter().copied().chain([path.len()]);
    starts.iter().zip(ends).map(|(&start, end)| path[start..end].trim_start_matches('.')).collect()
}

fn shown(value: &Tagged) -> String {
    match value {
        Tagged::Value(value) => plain(value),
        Tagged::Unknown => "(unknown until run time)".into(),
        Tagged::Sensitive => "(sensitive)".into(),
        Tagged::Unset => "(unset)".into(),
    }
}

fn plain(value: &Value) -> String {
    match value {
        _ if value.as_scalar().is_some() => value.to_text().to_string(),
        Value::List(items) => format!("[{}]", items.iter().map(plain).collect::<Vec<_>>().join(", ")),
        Value::Map(map) => {
            let entry = |(key, value): (&Text, &Value)| {
                format!("{}: {}", Key(key).to_string().trim_matches(['.', '[', ']']), plain(value))
            };
            format!("{{{}}}", map.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}
