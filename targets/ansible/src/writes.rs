//! Takes in values that arrive at run time, and writes attributes, so that the snapshot stays sound.

use scarpia_ir::{Mutability, Part, Text, Transition, Value};
use scarpia_plan::backend::{Cell, Role, Side};

use crate::jinja::{Program, Term, fault, string};
use crate::shapes::{Shape, parsed};

/// The writes of one action.
pub(crate) struct Writes<'a> {
    side: Side,
    /// The variable that has the values, by cell.
    map: String,
    cells: Vec<Cell<'a>>,
    /// Those of the cells that the plan does not know to be written.
    pub unforeseen: Vec<Cell<'a>>,
}

/// The part of an attribute that is written. By default it is the whole.
#[derive(Clone, Copy, Default)]
pub(crate) struct Portion<'p> {
    pub path: &'p [Value],
    /// If only one entry of the map at that path is written: its key.
    pub entry: Option<&'p Term>,
}

impl<'a> Program<'_, '_, 'a> {
    /// Refuses what the template could not express. Tells whether it reads a secret.
    pub fn report(self, side: Side, instance: usize, place: &str) -> bool {
        self.obstacles.iter().for_each(|need| self.writer.refuse(side, instance, place, need));
        self.is_secret
    }

    /// A value from outside, as text or as it is, in the form that its type has. It is not checked yet.
    pub fn typed(&mut self, side: Side, code: &str, type_id: &Text, what: &str) -> Term {
        let imported = |code: &str| format!("imported({}, {code})", string(what));
        let given = self.assign(code).code;
        match self.writer.comparison.revision(side).base(type_id) {
            "any" => self.assign(&imported(&given)),
            "scalar" => self.obstacle(format!("to read {what} as a scalar with a unit")),
            "string" | "version" | "timestamp" | "bytes" => {
                let value = self.assign(&imported(&given));
                let failure = fault(&format!("{what} is not of the type {type_id}"));
                self.act(&format!("{} | type_debug in ['list', 'dict'] and {failure}", value.code));
                self.assign(&value.text_or_none())
            }
            "nil" => self.assign(&imported(&parsed(&given))),
            base => {
                let mut value = self.assign(&parsed(&given)).code;
                if base == "float" {
                    value = format!("{value} | float if {value} is integer else {value}");
                }
                let value = self.assign(&imported(&value));
                let failure = fault(&format!("{what} is not of the type {type_id}"));
                self.act(&format!("{} is none and {failure}", value.code));
                value
            }
        }
    }

    pub fn start_writes(&mut self, side: Side) -> Writes<'a> {
        Writes { side, map: self.assign("{}").code, cells: Vec::new(), unforeseen: Vec::new() }
    }

    /// Adds a write of an attribute, or of a part of it.
    pub fn store(&mut self, cell: Cell<'a>, portion: Portion<'_>, value: &Term, writes: &mut Writes<'a>) {
        let Portion { path, entry } = portion;
        let side = writes.side;
        let what = cell.member.to_string();
        let slot = self.writer.comparison.revision(side).slot(cell);
        let Some(slot) = slot.filter(|_| cell.member.role == Role::Attribute) else {
            return self.act(&fault(&format!("there is no attribute to write at {what}")));
        };
        self.is_secret |= self.writer.is_secret(side, slot);
        let name = self.writer.write(side, cell);
        let is_immutable = slot.mutability == Some(Mutability::Immutable);
        let mut value = value.clone();
        let has_transitions = !self.writer.transitions(side, cell).is_empty();
        if is_immutable && !slot.sensitive || !path.is_empty() || entry.is_some() || has_transitions {
            let present = self.cell(side, cell);
            let mut wholes = vec![self.assign(&format!("{}.get('{name}', {})", writes.map, present.code)).code];
            if path.iter().any(|key| key.as_str().is_none()) {
                self.obstacle(format!("a write to one entry of a list in {what}"));
            }
            let keys: Vec<String> = path.iter().map(|key| string(&key.to_text())).collect();
            for key in &keys {
                wholes.push(self.assign(&format!("({} or {{}}).get({key})", wholes[wholes.len() - 1])).code);
            }
            if let Some(key) = entry {
                let map = &wholes[keys.len()];
                value = self.assign(&format!("with_entry({}, {map}, {}, {})", string(&what), key.code, value.code));
            }
            if is_immutable {
                let failure = fault(&format!("{what} is immutable, and has another value"));
                self.act(&format!("{} not in [none, {}] and {failure}", wholes[keys.len()], value.code));
            }
            for (whole, key) in wholes.iter().zip(&keys).rev() {
                value = self.assign(&format!("({whole} or {{}}) | combine({{ {key}: {} }})", value.code));
            }
            self.check_transition(side, cell, &wholes[0], &value);
        }
        self.act(&format!("{}.update({{ '{name}': {} }})", writes.map, value.code));
        if !writes.cells.contains(&cell) {
            writes.cells.push(cell);
        }
    }

    /// Notes a fault unless the `transitions` of an attribute, if it has any, let it go from one value to another.
    pub fn check_transition(&mut self, side: Side, cell: Cell<'a>, old: &str, new: &Term) {
        let row = |it: &Transition| Value::from_iter([it.from.clone(), it.to.iter().cloned().collect::<Value>()]);
        let transitions = self.writer.transitions(side, cell);
        if !transitions.is_empty() {
            let rows = Term::constant(&transitions.iter().map(row).collect()).code;
            let failure = fault(&format!("the transitions of {} do not allow this change", cell.member));
            self.act(&format!("not may_follow({rows}, {old}, {}) and {failure}", new.code));
        }
    }

    /// The template that gives the writes. They are checked last, since several may make up one value.
    pub fn finish_writes(&mut self, writes: Writes<'a>) -> String {
        let Writes { side, map, cells, unforeseen } = writes;
        let revision = self.writer.comparison.revision(side);
        for cell in cells {
            let name = self.writer.cell(side, cell);
            let what = cell.member.to_string();
            let definition = revision.definition(cell);
            let declared = definition.map(Shape::of_definition);
            let own = revision.slot(cell).map(Shape::of_slot);
            let own = own.filter(|own| declared.is_none_or(|declared| !own.has_type_of(declared)));
            self.when(&format!("'{name}' in {map}"), |this| {
                let mut value = Term::new(format!("{map}['{name}']"));
                for shape in declared.into_iter().chain(own) {
                    value = this.checked(side, shape, &value, &what);
                }
                value.is_scalar = definition.is_some_and(|it| revision.base(&it.type_id) == "scalar");
                let conditions = definition.iter().flat_map(|it| &it.validation);
                for condition in conditions.filter(|it| cell.member.part == Part::Whole && !it.refs().is_empty()) {
                    this.validate(side, cell.instance, condition, value.clone(), &string(&what));
                }
                this.act(&format!("{map}.update({{ '{name}': {} }})", value.code));
                if side == Side::New && unforeseen.contains(&cell) {
                    this.note_surprise(cell, &value, &map);
                }
            });
        }
        self.finish(&map)
    }
}
