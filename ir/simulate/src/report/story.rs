//! The trace as a story: numbered paragraphs, each about one handler or one step of a plan, with what caused it.
//!
//! Instances of one template that do the same thing for the same reason share a paragraph, or a line.

use std::fmt::Write as _;
use std::io::{self, Write};

use rustc_hash::FxHashMap;
use scarpia_ir::Text;

use super::{shorten, visible};
use crate::{Change, Fields, Outcome, Record, Seen, Verdict, What};

/// Stands in a line for the entities that it is about. `visible` lets no such character of a user's text through.
const WHO: char = '\0';
const MAX_RANGES: usize = 8;

/// A line, or a paragraph with its lines, about some entities.
#[derive(Default)]
struct Passage {
    text: String,
    entities: Vec<Text>,
    lines: Vec<Passage>,
    /// The records that it tells of.
    records: Vec<usize>,
    is_numbered: bool,
    /// The number of the passage that caused it.
    cause: Option<usize>,
}

/// `worker[3]` as `worker` and 3.
fn split(id: &str) -> (&str, Option<u64>) {
    let parts = id.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
    parts.and_then(|(stem, index)| Some((stem, Some(index.parse().ok()?)))).unwrap_or((id, None))
}

/// An id as the part before its first index, that index, and the rest.
fn instance(id: &str) -> (&str, Option<u64>, &str) {
    let end = id.find(']').map_or(id.len(), |at| at + 1);
    let (stem, index) = split(&id[..end]);
    (stem, index, &id[end..])
}

/// Ids that differ in one index, as in `worker[0..2, 4]`.
fn name_all(ids: &[Text]) -> String {
    let Some((stem, Some(_), rest)) = ids.first().map(|id| instance(id)) else {
        return ids.first().map_or_else(String::new, |id| visible(id));
    };
    let mut ranges: Vec<(u64, u64)> = Vec::new();
    for index in ids.iter().filter_map(|id| instance(id).1) {
        match ranges.last_mut() {
            Some((_, last)) if last.checked_add(1) == Some(index) => *last = index,
            _ => ranges.push((index, index)),
        }
    }
    let spell =
        |&(first, last): &(u64, u64)| if first == last { first.to_string() } else { format!("{first}..{last}") };
    let mut parts: Vec<String> = ranges.iter().take(MAX_RANGES).map(spell).collect();
    parts.extend((ranges.len() > MAX_RANGES).then(|| format!("… {} in all", ids.len())));
    visible(&format!("{stem}[{}]{rest}", parts.join(", ")))
}

/// Joins the passages that differ only in the index of their entity, within each stretch that `may_join` allows.
fn fold(passages: Vec<Passage>, may_join: impl Fn(&Passage) -> bool) -> Vec<Passage> {
    let (mut folded, mut places) = (Vec::<Passage>::new(), FxHashMap::<String, usize>::default());
    for passage in passages {
        let Some((stem, Some(index), rest)) =
            passage.entities.first().map(|id| instance(id)).filter(|_| may_join(&passage))
        else {
            places.clear();
            folded.push(passage);
            continue;
        };
        let mut key = format!("{stem}\n{rest}\n{}", passage.text);
        key.extend(passage.lines.iter().map(|line| format!("\n{}{:?}", line.text, line.entities)));
        match places.get(&key).map(|at| &mut folded[*at]) {
            Some(first) if first.entities.last().is_some_and(|last| instance(last).1 < Some(index)) => {
                first.entities.extend(passage.entities);
                first.records.extend(passage.records);
            }
            _ => {
                places.insert(key, folded.len());
                folded.push(passage);
            }
        }
    }
    folded
}

fn fields(fields: &Fields) -> String {
    let all: Vec<String> = fields.0.iter().map(|(name, value)| format!("{name}: {}", shorten(value))).collect();
    if all.is_empty() { String::new() } else { format!(" {{{}}}", all.join(", ")) }
}

fn old_and_new(change: &Change) -> String {
    match change.old.shown() {
        Some(_) if change.old == change.new => format!("stays {}", shorten(&change.new)),
        _ => format!("{} -> {}", shorten(&change.old), shorten(&change.new)),
    }
}

fn clock(ms: u64) -> String {
    let fraction = if ms.is_multiple_of(1000) { String::new() } else { format!(".{:03}", ms % 1000) };
    format!("{}:{:02}:{:02}{fraction}", ms / 3_600_000, ms / 60_000 % 60, ms / 1000 % 60)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

struct Teller<'t> {
    trace: &'t [Record],
    has_turns: bool,
    /// Those of the present stretch, which may still be joined.
    open: Vec<Passage>,
    /// The handler or plan step that the last passage is about.
    speaker: Option<usize>,
    /// By record, the number of the passage that tells of it.
    numbers: FxHashMap<usize, usize>,
    count: usize,
    text: String,
}

impl<'t> Teller<'t> {
    fn causes(&self, record: &'t Record) -> impl Iterator<Item = &'t Record> + use<'t> {
        let trace = self.trace;
        std::iter::successors(Some(record), move |record| trace.get(record.cause? - 1)).skip(1)
    }

    /// The handler or the step of a plan that a record is a part of.
    fn actor(&self, record: &'t Record) -> Option<&'t Record> {
        self.causes(record).find(|it| matches!(it.what, What::Handler(_) | What::Skip(_) | What::Apply { .. }))
    }

    /// `before` and `after` stand around the entity.
    fn passage(record: &Record, before: &str, entity: &Text, after: &str) -> Passage {
        let text = format!("{}{WHO}{}", visible(before), visible(after));
        Passage { text, entities: vec![entity.clone()], records: vec![record.id], ..Passage::default() }
    }

    fn tell(&mut self, record: &'t Record) {
        let (before, entity, after) = match &record.what {
            What::Step { text, .. } if text == "expect" => return,
            What::Step { step, text } => {
                return self.heading(&format!("\n{} step {step}: {text}", clock(record.time_ms)));
            }
            What::Expect { expression, ok, values } => return self.expectation(record, expression, *ok, values),
            What::Fault { code, message } => return self.heading(&format!("  FAULT {code}: {message}")),
            What::Batch { template, batch, batches } if *batch == 1 && self.actor(record).is_some() => {
                ("starts a rollout over ", template, format!(", in {batches} batches"))
            }
            What::Batch { template, batch, batches } => {
                return self.heading(&format!(
                    "  {} rollout over {template}: batch {batch} of {batches}",
                    clock(record.time_ms)
                ));
            }
            What::HoldBack { template, failures, max_failures, entities } => {
                let failures = counted(*failures as usize, "failure");
                let held = if entities.is_empty() { "nothing".to_owned() } else { name_all(entities) };
                return self.heading(&format!(
                    "  rollout over {template} stops: {failures}, with a budget of {max_failures}; held back: {held}"
                ));
            }
            What::Handler(_) | What::Skip(_) | What::Apply { .. } => return self.introduce(record, false),
            What::NotApplied { entity, op, failed: false } => {
                self.speaker = None;
                return self.open.push(Self::passage(
                    record,
                    &format!("plan: no {op} of "),
                    entity,
                    ", since a step before it did not succeed",
                ));
            }
            What::NotApplied { entity, op, .. } => {
                self.speaker = None;
                return self.open.push(Self::passage(record, &format!("plan: the {op} of "), entity, " has FAILED"));
            }
            What::Event { event, .. }
                if matches!(event.as_str(), "changed" | "created" | "deleted" | "linked" | "unlinked") =>
            {
                return;
            }
            What::Event { entity, event, payload, .. } => {
                let before = if self.actor(record).is_some() {
                    format!("emits {event}{} to ", fields(payload))
                } else {
                    format!("event {event}{} to ", fields(payload))
                };
                return self.line(record, Self::passage(record, &before, entity, ""));
            }
            What::Read { entity, slot, value } => ("reads ", entity, format!(".{slot}: {}", shorten(value))),
            What::Write(it) => ("sets ", &it.entity, format!(".{}: {}", it.slot, old_and_new(it))),
            What::Change(it) => ("changes ", &it.entity, format!(".{}: {}", it.slot, old_and_new(it))),
            What::Link(it) => (
                "moves ",
                &it.entity,
                format!(
                    ".requirements.{}: {}",
                    it.slot,
                    old_and_new(it).replace('"', "").replace("unset", "no target")
                ),
            ),
            What::Call { entity, operation, inputs, outputs, failed } => {
                let answer = if *failed {
                    ": FAILS".to_owned()
                } else if outputs.0.is_empty() {
                    String::new()
                } else {
                    format!(", which gives{}", fields(outputs))
                };
                ("calls ", entity, format!(".{operation}{}{answer}", fields(inputs)))
            }
            What::OnFailure { entity, .. } => ("goes on with ", entity, ".on_failure".to_owned()),
            What::SetState { entity, state } => ("sets the state of ", entity, format!(" to {state}")),
            What::Delegate { entity, workflow } => {
                ("hands ", entity, format!(" to the orchestrator's workflow {workflow}"))
            }
            What::Inline { entity, workflow } => ("runs ", entity, format!(".workflows.{workflow}")),
        };
        let before = if matches!(record.what, What::Change(_) | What::Link(_))
            && self.causes(record).next().is_some_and(|it| matches!(it.what, What::Write(_)))
        {
            format!("  which {before}")
        } else {
            before.to_owned()
        };
        let mut line = Self::passage(record, &before, entity, &after.replace(".workflows.", ".workflow "));
        // Within its own paragraph, an entity's slots need no name before them.
        let is_own = |actor: &Record| {
            matches!(&actor.what, What::Handler(it) | What::Skip(it) if it.entity == *entity)
                || matches!(&actor.what, What::Apply { entity: it, .. } if it == entity)
        };
        if self.actor(record).is_some_and(is_own) {
            line.text = line.text.replacen(&format!("{WHO}."), "", 1).replacen(WHO, "itself", 1);
            line.entities.clear();
        }
        self.line(record, line);
    }

    /// Adds a line to the paragraph of its actor, which starts again if another has come between.
    fn line(&mut self, record: &'t Record, mut line: Passage) {
        let Some(actor) = self.actor(record) else {
            self.speaker = None;
            return self.open.push(Passage { is_numbered: true, ..line });
        };
        if self.speaker != Some(actor.id) {
            self.introduce(actor, true);
        }
        if matches!((&record.what, &actor.what), (What::Event { entity, .. }, What::Handler(run)) if *entity == run.entity)
        {
            (line.text, line.entities) = (line.text.replacen(&format!(" to {WHO}"), "", 1), Vec::new());
        }
        if let Some(paragraph) = self.open.last_mut() {
            paragraph.records.append(&mut line.records);
            paragraph.lines.push(line);
        }
    }

    fn introduce(&mut self, actor: &'t Record, is_resumed: bool) {
        let event = self.causes(actor).next();
        let told = |event: &'t Record| {
            self.causes(event).next().filter(|it| !matches!(it.what, What::Step { .. })).map(|it| it.id)
        };
        let (mut passage, cause) = match (&actor.what, event.map(|event| (event, &event.what))) {
            (What::Apply { entity, op }, _) => (
                Self::passage(actor, &format!("plan: {op} "), entity, if is_resumed { ", continued" } else { "" }),
                None,
            ),
            (What::Handler(run) | What::Skip(run), Some((record, What::Event { entity, event, subject, payload }))) => {
                let number = if self.has_turns { format!(" (run {})", run.run) } else { String::new() };
                let owner = if *entity == run.entity { String::new() } else { format!("{entity}.") };
                let about = match (subject, payload.0.get("target").and_then(|it| it.shown()?.as_str())) {
                    (Some(subject), Some(target)) => {
                        format!(" {subject} {} {target}", if *event == "linked" { "to" } else { "from" })
                    }
                    (Some(subject), None) => format!(" {owner}{subject}"),
                    (None, _) => String::new(),
                };
                let text = match actor.what {
                    _ if is_resumed => format!(" goes on with {}{number}", run.handler),
                    What::Skip(_) => {
                        format!(" skips {}{number} on {event}{about}: its condition is not true", run.handler)
                    }
                    _ => format!(" runs {}{number} on {event}{about}", run.handler),
                };
                let is_sent = subject.is_none() && !matches!(event.as_str(), "created" | "deleted");
                (
                    Self::passage(actor, "", &run.entity, &text),
                    if is_sent { Some(record.id) } else { told(record) }.filter(|_| !is_resumed),
                )
            }
            _ => return,
        };
        // A paragraph can name its cause only once that has a number.
        if cause.is_some_and(|cause| !self.numbers.contains_key(&cause)) || self.has_turns && is_resumed {
            self.close();
        }
        if is_resumed {
            passage.records.clear();
        }
        passage.cause = cause.and_then(|cause| self.numbers.get(&cause)).copied();
        passage.text.extend(passage.cause.map(|number| format!(", from [{number}]")));
        self.speaker = Some(actor.id);
        self.open.push(Passage { is_numbered: true, ..passage });
    }

    fn expectation(&mut self, record: &'t Record, expression: &str, ok: bool, values: &[Seen]) {
        let step =
            self.causes(record).find_map(|it| if let What::Step { step, .. } = it.what { Some(step) } else { None });
        let result = if ok { "ok" } else { "FAILED" };
        self.heading(&format!("{} step {}: expect {expression}: {result}", clock(record.time_ms), step.unwrap_or(0)));
        for seen in values.iter().filter(|_| !ok) {
            self.heading(&format!("  {} is {}", seen.path, shorten(&seen.value)));
        }
    }

    fn heading(&mut self, text: &str) {
        self.close();
        let (gap, text) = text.strip_prefix('\n').map_or(("", text), |text| ("\n", text));
        let _ = writeln!(self.text, "{gap}{}", visible(text));
    }

    /// Joins, numbers and writes the open passages.
    fn close(&mut self) {
        self.speaker = None;
        let mut open = std::mem::take(&mut self.open);
        for paragraph in &mut open {
            let follows = |line: &Passage| {
                ["  which", "emits", "changes", "moves"].iter().any(|start| line.text.starts_with(start))
            };
            paragraph.lines = fold(std::mem::take(&mut paragraph.lines), follows);
        }
        // Joining moves a paragraph up, which must not change the story of what others see.
        let is_private =
            |it: &Passage| it.lines.iter().all(|line| line.entities.is_empty() || line.text.starts_with("emits"));
        for passage in fold(open, is_private) {
            let spell = |it: &Passage| it.text.replacen(WHO, &name_all(&it.entities), 1);
            if passage.is_numbered {
                self.count += 1;
                self.numbers.extend(passage.records.iter().map(|record| (*record, self.count)));
            }
            let label = if passage.is_numbered { format!("[{}] ", self.count) } else { String::new() };
            let _ = writeln!(self.text, "  {label}{}", spell(&passage));
            for line in &passage.lines {
                let _ = writeln!(self.text, "  {:1$}  {2}", "", label.len(), spell(line));
            }
        }
    }
}

/// The story of one scenario, if it is wanted, and a line with its verdict.
pub fn write_text(out: &mut dyn Write, name: &str, outcome: &Outcome, tells_story: bool) -> io::Result<()> {
    let name = visible(name);
    if tells_story && !outcome.trace.is_empty() {
        let (open, speaker, numbers, count, text) = Default::default();
        let mut teller =
            Teller { trace: &outcome.trace, has_turns: outcome.has_turns, open, speaker, numbers, count, text };
        outcome.trace.iter().for_each(|record| teller.tell(record));
        teller.close();
        writeln!(out, "scenario {name}\n{}", teller.text)?;
    }
    let expectations =
        outcome.trace.iter().filter_map(|it| if let What::Expect { ok, .. } = it.what { Some(ok) } else { None });
    let (all, failed) = (counted(expectations.clone().count(), "expectation"), expectations.filter(|ok| !ok).count());
    match (outcome.verdict, outcome.trace.last().map(|record| &record.what)) {
        (Verdict::Invalid, _) => writeln!(out, "{name}: NOT RUN, since it has errors")?,
        (Verdict::Failed, Some(What::Fault { code, .. })) => writeln!(out, "{name}: FAILED with the fault {code}")?,
        (Verdict::Failed, _) => writeln!(out, "{name}: FAILED, {failed} of {all} not met")?,
        (Verdict::Inconclusive, _) => writeln!(out, "{name}: INCONCLUSIVE")?,
        (Verdict::Passed, _) => writeln!(out, "{name}: passed, {all} met")?,
    }
    let Some(search) = &outcome.exploration else { return Ok(()) };
    let effort = format!("{}, {}", counted(search.schedules, "schedule"), counted(search.states, "state"));
    match &search.schedule {
        Some(schedule) => writeln!(
            out,
            "  the shortest schedule that fails is {schedule} ({effort} explored); to see it again: --replay {schedule}"
        ),
        None if search.complete => {
            writeln!(out, "  holds in every interleaving ({effort} explored, within the bound of {})", search.bound)
        }
        None => writeln!(
            out,
            "  the search stopped at its bound of {} ({effort} explored): the rest may still fail",
            counted(search.bound, "state")
        ),
    }
}

/// One line for several scenarios.
pub fn summary(verdicts: &[Verdict]) -> String {
    let kinds = [
        (Verdict::Passed, "passed"),
        (Verdict::Failed, "failed"),
        (Verdict::Inconclusive, "inconclusive"),
        (Verdict::Invalid, "not run"),
    ];
    let counts = kinds.map(|(kind, word)| (verdicts.iter().filter(|it| **it == kind).count(), word));
    let parts: Vec<String> =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}")).collect();
    format!("{}: {}", counted(verdicts.len(), "scenario"), parts.join(", "))
}
