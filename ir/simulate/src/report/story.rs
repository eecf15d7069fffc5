//! The trace as a story: numbered paragraphs, each about one handler or one step of a plan, with what caused it.
//!
//! Instances of one template that do the same thing for the same reason share a paragraph, or a line.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, Write};

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_engine::internal::duration_text;
use scarpia_ir::internal::display::{counted, split_index};
use scarpia_ir::{Map, Text, Value};

use super::passage::{Passage, WHO, fold, name_all};
use super::visible;
use crate::{Change, Datum, Fields, Outcome, Record, Run, Seen, Verdict, What};

/// How many changed entries of a map a line shows.
const MAX_ENTRIES: usize = 5;

fn fields(fields: &Fields) -> String {
    let all: Vec<String> =
        fields.0.iter().map(|(name, value)| format!("{name}: {}", Datum::shortened(value))).collect();
    if all.is_empty() { String::new() } else { format!(" {{{}}}", all.join(", ")) }
}

fn old_and_new(change: &Change) -> String {
    let maps = change.old.shown().and_then(Value::as_map).zip(change.new.shown().and_then(Value::as_map));
    match change.old.shown() {
        // Of a map, only the entries that differ are worth reading.
        Some(whole) if let Some((old, new)) = maps.filter(|(old, new)| old != new && whole.as_scalar().is_none()) => {
            let entry = |map: &Map<Value>, key: &Text| {
                Datum::shortened(&Datum::plain(map.get(key).cloned().unwrap_or_default()))
            };
            let keys = old.keys().chain(new.keys().filter(|key| !old.contains_key(key)));
            let mut changed = keys.filter(|key| old.get(key) != new.get(key));
            let spell = |key| format!("{key}: {} -> {}", entry(old, key), entry(new, key));
            let shown: Vec<String> = changed.by_ref().take(MAX_ENTRIES).map(spell).collect();
            format!("{{{}{}}}", shown.join(", "), if changed.next().is_some() { ", …" } else { "" })
        }
        Some(_) if change.old == change.new => format!("stays {}", Datum::shortened(&change.new)),
        _ => format!("{} -> {}", Datum::shortened(&change.old), Datum::shortened(&change.new)),
    }
}

fn clock(ms: u64) -> String {
    let fraction = if ms.is_multiple_of(1000) { String::new() } else { format!(".{:03}", ms % 1000) };
    let hours = ms / 3_600_000;
    let days = if hours < 24 { String::new() } else { format!("{} d ", hours / 24) };
    format!("{days}{}:{:02}:{:02}{fraction}", hours % 24, ms / 60_000 % 60, ms / 1000 % 60)
}

/// Whether the graph raises the event, so that the line of its cause tells of it.
fn is_implied(event: &str) -> bool {
    matches!(event, "changed" | "created" | "deleted" | "linked" | "unlinked")
}

/// The entity of a handler, of a step of a plan, or of a creation or deletion by a count.
fn entity_of(actor: &Record) -> Option<&Text> {
    match &actor.what {
        What::Handler(Run { entity, .. })
        | What::Skip(Run { entity, .. })
        | What::Apply { entity, .. }
        | What::Scale { entity, .. } => Some(entity),
        _ => None,
    }
}

/// What has started a run, after the name of its handler.
fn occasion(run: &Run, cause: &What) -> String {
    match cause {
        What::Timer { timer: "every", duration_ms: Some(ms), .. } => format!("on `every` {}", duration_text(*ms)),
        What::Timer { timer: "when", duration_ms: Some(ms), .. } => format!("on `when` for {}", duration_text(*ms)),
        What::Timer { timer, .. } => format!("on `{timer}`"),
        What::Event { entity, event, subject, payload } => {
            match (subject, payload.0.get("target").and_then(|it| it.shown()?.as_str())) {
                (Some(subject), Some(target)) => {
                    format!("on {event} {subject} {} {target}", if *event == "linked" { "to" } else { "from" })
                }
                (Some(subject), None) if *entity == run.entity => format!("on {event} {subject}"),
                (Some(subject), None) => format!("on {event} {entity}.{subject}"),
                (None, _) => format!("on {event}"),
            }
        }
        _ => String::new(),
    }
}

struct Teller<'t> {
    outcome: &'t Outcome,
    step: usize,
    /// The passages of the present stretch, which may still be joined.
    open: Vec<Passage>,
    /// The handler or plan step that the last passage is about.
    speaker: Option<usize>,
    /// By record, the number of the passage that tells of it.
    numbers: FxHashMap<usize, usize>,
    count: usize,
    text: String,
    /// The time of the last heading that gave one.
    time_ms: u64,
    /// By template and handler, the runs of this step that a timer started and whose condition was not true.
    idle: BTreeMap<(&'t str, &'t Text), Idle>,
}

#[derive(Default)]
struct Idle {
    entities: FxHashSet<Text>,
    runs: usize,
}

impl<'t> Teller<'t> {
    fn cause(&self, record: &Record) -> Option<&'t Record> {
        self.outcome.trace.get(record.cause? - 1)
    }

    /// The handler or the step of a plan that a record is a part of.
    fn actor(&self, record: &Record) -> Option<&'t Record> {
        std::iter::successors(self.cause(record), |it| self.cause(it)).find(|it| entity_of(it).is_some())
    }

    /// The step of a plan or a count whose paragraph tells of this handler: that of its entity, or of a link from it.
    fn host(&self, handler: &Record) -> Option<&'t Record> {
        let step = self.actor(handler).filter(|it| matches!(it.what, What::Apply { .. } | What::Scale { .. }))?;
        let rest = entity_of(step)?.strip_prefix(entity_of(handler)?.as_str())?;
        (rest.is_empty() || rest.starts_with('.')).then_some(step)
    }

    fn tell(&mut self, record: &'t Record) {
        let time = clock(record.time_ms);
        let follows =
            if self.cause(record).is_some_and(|it| matches!(it.what, What::Write(_))) { "  which " } else { "" };
        let (before, entity, after) = match &record.what {
            What::Step { step, text } => {
                self.tell_idle();
                self.step = *step;
                self.time_ms = record.time_ms;
                if text != "expect" {
                    self.heading(&format!("\n{time} step {step}: {text}"));
                }
                return;
            }
            What::Expect { expression, ok, values } => return self.expectation(record, expression, *ok, values),
            What::Fault { code, message } => {
                self.tell_idle();
                return self.heading(&format!("  FAULT {code}: {message}"));
            }
            What::Timer { .. } => return,
            // A year has half a million minutes, and in most of them nothing happens.
            What::Skip(run)
                if self.cause(record).is_some_and(|it| matches!(it.what, What::Timer { timer: "every", .. })) =>
            {
                let idle = self.idle.entry((split_index(&run.entity).0, &run.handler)).or_default();
                idle.entities.insert(run.entity.clone());
                idle.runs += 1;
                return;
            }
            What::Batch { template, batch: 1, batches } if self.actor(record).is_some() => {
                ("starts a rollout over ".into(), template, format!(", in {batches} batches"))
            }
            What::Batch { template, batch, batches } => {
                self.close();
                self.time_ms = record.time_ms;
                let from = self.origin(record.cause);
                return self.heading(&format!("  {time} rollout over {template}{from}: batch {batch} of {batches}"));
            }
            What::HoldBack { template, failures, max_failures, entities } => {
                let budget = format!("{}, with a budget of {max_failures}", counted(*failures as usize, "failure"));
                let held = if entities.is_empty() { "nothing".to_owned() } else { name_all(entities) };
                return self.heading(&format!("  rollout over {template} stops: {budget}; held back: {held}"));
            }
            What::Handler(_) | What::Skip(_) | What::Apply { .. } | What::Scale { .. } => {
                let is_timed = self.cause(record).is_some_and(|it| matches!(it.what, What::Timer { .. }));
                if is_timed && record.time_ms != self.time_ms {
                    self.time_ms = record.time_ms;
                    self.heading(&format!("  {time}"));
                }
                return self.introduce(record, false);
            }
            What::Postpone { entity, handler } => {
                self.speaker = None;
                let rest = format!(" postpones {handler} to the next step, since its rollouts keep overlapping");
                return self.open.push(Passage::new(record.id, "", entity, &rest));
            }
            What::Drop { entity, event } => {
                self.speaker = None;
                let reason = " is DROPPED, since that was not created";
                return self.open.push(Passage::new(record.id, &format!("event {event} to "), entity, reason));
            }
            What::NotApplied { entity, op, failed: false } => {
                self.speaker = None;
                let reason = ", since a step before it did not succeed";
                return self.open.push(Passage::new(record.id, &format!("plan: no {op} of "), entity, reason));
            }
            What::NotApplied { entity, op, .. } => (format!("so the {op} of "), entity, " has FAILED".into()),
            What::Event { event, .. } if is_implied(event) => return,
            What::Event { entity, event, payload, .. } => {
                let verb = if self.actor(record).is_some() { "emits" } else { "event" };
                (format!("{verb} {event}{} to ", fields(payload)), entity, String::new())
            }
            What::Read { entity, slot, value } => {
                ("reads ".into(), entity, format!(".{slot}: {}", Datum::shortened(value)))
            }
            What::Write(it) => ("sets ".into(), &it.entity, format!(".{}: {}", it.slot, old_and_new(it))),
            What::Change(it) => {
                (format!("{follows}changes "), &it.entity, format!(".{}: {}", it.slot, old_and_new(it)))
            }
            What::Link(it) => {
                let [old, new] =
                    [&it.old, &it.new].map(|it| it.shown().and_then(|it| it.as_str()).unwrap_or("no target"));
                (format!("{follows}moves "), &it.entity, format!(".requirements.{}: {old} -> {new}", it.slot))
            }
            What::Call { entity, operation, inputs, outputs, failed } => {
                let answer = match (failed, fields(outputs)) {
                    (true, _) => ": FAILS".to_owned(),
                    (false, outputs) if outputs.is_empty() => outputs,
                    (false, outputs) => format!(", which gives{outputs}"),
                };
                ("calls ".into(), entity, format!(".{operation}{}{answer}", fields(inputs)))
            }
            What::OnFailure { entity, .. } => ("goes on with ".into(), entity, ".on_failure".into()),
            What::SetState { entity, state } => ("sets the state of ".into(), entity, format!(" to {state}")),
            What::Delegate { entity, workflow } => {
                (format!("leaves the workflow {workflow} on "), entity, " to the orchestrator".into())
            }
            What::Inline { entity, workflow } => (format!("runs the workflow {workflow} for "), entity, String::new()),
        };
        let line = Passage::new(record.id, &before, entity, &after);
        match self.actor(record) {
            // Within its own paragraph, an entity needs no name.
            Some(actor) if entity_of(actor) == Some(entity) => {
                let preposition =
                    [" to ", " of ", " on ", " for "].into_iter().find(|it| before.ends_with(it)).unwrap_or("");
                let pattern = if after.starts_with('.') { format!("{WHO}.") } else { format!("{preposition}{WHO}") };
                self.add_line(actor, line.naming(&pattern, ""));
            }
            Some(actor) => self.add_line(actor, line),
            None => {
                self.speaker = None;
                self.open.push(Passage { is_numbered: true, ..line });
            }
        }
    }

    fn tell_idle(&mut self) {
        for ((_, handler), idle) in std::mem::take(&mut self.idle) {
            let who = name_all(&Vec::from_iter(idle.entities));
            self.heading(&format!(
                "  {who} skips {handler} {}, as its condition is not true",
                counted(idle.runs, "time")
            ));
        }
    }

    /// Adds a line to the paragraph of an actor, which starts again if another has come between.
    fn add_line(&mut self, actor: &'t Record, mut line: Passage) {
        let host = self.host(actor);
        line.text.insert_str(0, if host.is_some() { "  " } else { "" });
        if self.speaker != Some(host.unwrap_or(actor).id) {
            self.introduce(host.unwrap_or(actor), true);
        }
        if let Some(paragraph) = self.open.last_mut() {
            paragraph.records.append(&mut line.records);
            paragraph.lines.push(line);
        }
    }

    /// The words that name the paragraph which tells of a record.
    fn origin(&self, record: Option<usize>) -> String {
        record
            .and_then(|record| self.numbers.get(&record))
            .map(|number| format!(", from [{number}]"))
            .unwrap_or_default()
    }

    fn introduce(&mut self, actor: &'t Record, is_resumed: bool) {
        let (passage, cause) = match (&actor.what, self.cause(actor)) {
            (What::Apply { entity, op }, _) => (
                Passage::new(actor.id, &format!("plan: {op} "), entity, if is_resumed { ", continued" } else { "" }),
                None,
            ),
            (What::Scale { entity, op }, cause) => (
                Passage::new(actor.id, &format!("count: {op} "), entity, if is_resumed { ", continued" } else { "" }),
                cause.filter(|it| !is_resumed && !matches!(it.what, What::Step { .. })).map(|it| it.id),
            ),
            (What::Handler(run) | What::Skip(run), Some(record @ Record { what: What::Timer { .. }, .. })) => (
                Passage::new(actor.id, "", &run.entity, &self.deed(actor, run, &record.what, is_resumed)),
                self.cause(record).filter(|it| !is_resumed && !matches!(it.what, What::Step { .. })).map(|it| it.id),
            ),
            (What::Handler(run) | What::Skip(run), Some(record @ Record { what: What::Event { event, .. }, .. })) => {
                let passage = Passage::new(actor.id, "", &run.entity, &self.deed(actor, run, &record.what, is_resumed));
                if let Some(step) = self.host(actor) {
                    let who = if entity_of(step) == Some(&run.entity) { "" } else { "its source " };
                    return self.add_line(step, passage.naming(&format!("{WHO} "), who));
                }
                let told = if is_implied(event) { self.cause(record) } else { Some(record) };
                (passage, told.filter(|it| !is_resumed && !matches!(it.what, What::Step { .. })).map(|it| it.id))
            }
            _ => return,
        };
        // A paragraph can name its cause only once that has a number.
        if is_resumed || cause.is_some_and(|cause| !self.numbers.contains_key(&cause)) {
            self.close();
        }
        self.speaker = Some(actor.id);
        self.open.push(Passage { text: passage.text + &self.origin(cause), is_numbered: true, ..passage });
    }

    /// What a handler does, after the name of its entity.
    fn deed(&self, actor: &Record, run: &Run, event: &What, is_resumed: bool) -> String {
        let name = if self.outcome.turn_takers.contains(&run.run) {
            format!("{} (run {})", run.handler, run.run)
        } else {
            run.handler.to_string()
        };
        let occasion = occasion(run, event);
        match actor.what {
            _ if is_resumed => format!(" goes on with {name}"),
            What::Skip(_) => format!(" skips {name} {occasion}, as its condition is not true"),
            _ => format!(" runs {name} {occasion}"),
        }
    }

    fn expectation(&mut self, record: &'t Record, expression: &str, ok: bool, values: &[Seen]) {
        let result = if ok { "ok" } else { "FAILED" };
        self.heading(&format!("{} step {}: expect {expression}: {result}", clock(record.time_ms), self.step));
        for seen in values.iter().filter(|_| !ok) {
            self.heading(&format!("  {} is {}", seen.path, Datum::shortened(&seen.value)));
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
        let starts = |line: &Passage, words: &[&str]| words.iter().any(|word| line.text.trim_start().starts_with(word));
        let mut open = std::mem::take(&mut self.open);
        for paragraph in &mut open {
            paragraph.lines = fold(std::mem::take(&mut paragraph.lines), |line| {
                starts(line, &["which", "emits", "changes", "moves"])
            });
        }
        // Joining moves a paragraph up, which must not change the story of what others see.
        let is_private =
            |it: &Passage| it.lines.iter().all(|line| line.entities.is_empty() || starts(line, &["emits"]));
        for passage in fold(open, is_private) {
            let mut label = String::new();
            if passage.is_numbered {
                self.count += 1;
                self.numbers.extend(passage.records.iter().map(|record| (*record, self.count)));
                label = format!("[{}] ", self.count);
            }
            let _ = writeln!(self.text, "  {label}{}", passage.spell());
            for line in &passage.lines {
                let _ = writeln!(self.text, "  {:1$}  {2}", "", label.len(), line.spell());
            }
        }
    }
}

/// The story of one scenario, if it is wanted, and a line with its verdict.
pub fn write_text(out: &mut dyn Write, name: &str, outcome: &Outcome, tells_story: bool) -> io::Result<()> {
    let name = visible(name);
    if tells_story && !outcome.trace.is_empty() {
        writeln!(out, "scenario {name}\n{}", story(outcome))?;
    }
    let expectations =
        outcome.trace.iter().filter_map(|it| if let What::Expect { ok, .. } = it.what { Some(ok) } else { None });
    let all = counted(expectations.clone().count(), "expectation");
    let failed = expectations.filter(|ok| !ok).count();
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
        Some(schedule) if let Some(scenario) = &search.scenario => {
            let replay = if schedule.0.is_empty() { String::new() } else { format!(" with --replay {schedule}") };
            writeln!(
                out,
                "  the shortest sequence that fails ({effort} explored) is this scenario; save it beside {name}, and run it{replay}:\n"
            )?;
            write!(out, "{scenario}")
        }
        None if !search.untaken.is_empty() => {
            writeln!(
                out,
                "  {} of `any` could never be taken ({effort} explored)",
                counted(search.untaken.len(), "step")
            )
        }
        None if search.complete && search.has_sequences => {
            writeln!(out, "  holds in every sequence ({effort} explored, within the bound of {})", search.bound)
        }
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

fn story(outcome: &Outcome) -> String {
    let (step, open, speaker, numbers, count, text, time_ms, idle) = Default::default();
    let mut teller = Teller { outcome, step, open, speaker, numbers, count, text, time_ms, idle };
    outcome.trace.iter().for_each(|record| teller.tell(record));
    teller.tell_idle();
    teller.close();
    teller.text
}

/// The story of records that no scenario has caused.
pub fn story_of(trace: Vec<Record>) -> String {
    story(&Outcome { trace, ..Outcome::invalid(Vec::new()) })
}
