//! Follows up a `set_stats` key that no output maps. The plan cannot foresee that write, and so updates no reader.
//!
//! If it changes the attribute, the snapshot lists the readers as `uncertain`, and the run asks for another plan.

use scarpia_ir::internal::escape::visible;
use scarpia_ir::{EntityState, Mutability, build};
use scarpia_plan::backend::{Cell, Life, Side};

use crate::checks::action;
use crate::jinja::{Program, Term, fault};
use crate::jobs::Action;
use crate::records::Record;
use crate::tables::{Mark, Writer};

/// An attribute that an operation may change unforeseen.
pub(crate) struct Surprise<'a> {
    attribute: Cell<'a>,
    readers: Vec<Reader<'a>>,
}

struct Reader<'a> {
    cell: Cell<'a>,
    /// Whether a later step of this run applies the new value anyway.
    catches_up: bool,
}

impl<'a> Program<'_, '_, 'a> {
    /// Adds a mark to the writes in `map` if `value` is news to the readers of an attribute.
    pub fn note_surprise(&mut self, attribute: Cell<'a>, value: &Term, map: &str) {
        let readers = self.writer.readers_behind(attribute);
        let Some(slot) = self.writer.comparison.new.slot(attribute).filter(|_| !readers.is_empty()) else { return };
        if self.writer.is_secret(Side::New, slot) && readers.iter().any(|it| !it.catches_up) {
            // No snapshot would keep the value for the next plan.
            let name = attribute.member.name;
            return self.act(&fault(&format!("others read the sensitive {name}, so map it under the outputs")));
        }
        let name = self.writer.cell(Side::New, attribute);
        let initial = Term::constant(&slot.value.clone().unwrap_or_default()).code;
        let before = format!("scarpia_run.writes.get('{name}', scarpia_cells.get('{name}', {initial}))");
        let mark = Mark::Changed(self.writer.surprises.len());
        self.act(&format!("canonical({before}) != canonical({}) and {map}.update({{ '{mark}': true }})", value.code));
        self.writer.surprises.push(Surprise { attribute, readers });
    }
}

impl<'a> Writer<'_, 'a> {
    /// The readers that a write by the step in hand leaves behind. The writer itself knows what it wrote.
    fn readers_behind(&self, attribute: Cell<'a>) -> Vec<Reader<'a>> {
        let comparison = self.comparison;
        let others =
            comparison.unprepared_readers(attribute).into_iter().filter(|it| it.instance != attribute.instance);
        let reader = |cell: Cell<'a>| {
            let is_later = self.later_steps.contains(&cell.instance);
            if is_later && comparison.life[cell.instance] == Life::Fresh {
                return None;
            }
            let is_immutable = comparison.new.slot(cell).is_some_and(|it| it.mutability == Some(Mutability::Immutable));
            let is_applied = !self.analysis.steps()[cell.instance].calls.is_empty() && !is_immutable;
            Some(Reader { cell, catches_up: is_later && is_applied })
        };
        others.filter_map(reader).collect()
    }

    /// Fails if a reader is left behind.
    pub fn surprise_check(&mut self) -> Option<Action> {
        let mut tests = Vec::new();
        for (number, Surprise { attribute, readers }) in self.surprises.iter().enumerate() {
            if readers.iter().any(|it| !it.catches_up) {
                let owner = self.comparison.new.instances[attribute.instance].id;
                let message =
                    format!("set_stats has changed {} of {owner}, so another plan is needed", attribute.member);
                tests.push(format!("'{}' in scarpia_cells and {}", Mark::Changed(number), fault(&visible(&message))));
            }
        }
        let mut program = Program::new(self);
        tests.iter().for_each(|test| program.act(test));
        (!tests.is_empty()).then(|| action("service", "readers", &program))
    }

    pub fn surprise_records(&self, records: &mut Vec<Record>) {
        for (number, surprise) in self.surprises.iter().enumerate() {
            records.extend(surprise.readers.iter().map(|Reader { cell, catches_up }| Record {
                key: self.comparison.new.instances[cell.instance].id.clone(),
                when: vec![Mark::Changed(number).to_string()],
                unless: Vec::from_iter(catches_up.then(|| Mark::Done(cell.instance).to_string())),
                fields: build!(EntityState { uncertain: vec![cell.member.to_string().into()] }),
                ..Record::default()
            }));
        }
    }
}
