//! Turns expressions into Jinja templates with the same meaning.
//!
//! A template is a row of assignments, so that each value is worked out once and nothing nests deeply.
//! Users' text enters it only as a percent-encoded constant, which Jinja cannot take for code.
//!
//! Ansible turns an error into an undefined value, which is lost unless something prints or tests it. So a fault is
//! no such value: it goes on the list `faults` and leaves its call unset, and a template with a fault has no result.

use std::collections::BTreeSet;
use std::fmt::Write;

use rustc_hash::FxHashMap;
use scarpia_ir::internal::gives_id;
use scarpia_ir::{Expr, Map, Ref, Schema, Slot, Step, Text, Value, Variable};
use scarpia_plan::backend::{Cell, Life, Role, Side};

use crate::macros;
use crate::shapes::Shape;
use crate::staging::{Staging, located};
use crate::tables::Writer;

/// The longest chain of properties, each reading the next, that one template follows.
const MAX_CHAIN: usize = 200;

/// A constant or a variable of the template.
#[derive(Clone, Default)]
pub(crate) struct Term {
    pub code: String,
    /// Whether it is known to be a string, if it is set.
    pub is_text: bool,
    pub is_set: bool,
    /// Whether it may be a number with a unit.
    pub is_scalar: bool,
    /// Whether it may be a list or a map of those.
    pub has_scalars: bool,
}

impl Term {
    pub fn new(code: impl Into<String>) -> Self {
        Self { code: code.into(), ..Self::default() }
    }

    pub fn constant(value: &Value) -> Self {
        let is_scalar = value.as_scalar().is_some();
        let mut entries = value.as_list().into_iter().flatten().chain(value.as_map().into_iter().flat_map(Map::values));
        let has_scalars = entries.any(|entry| entry.as_scalar().is_some());
        let is_text = value.as_str().is_some();
        Self { code: constant(value), is_text, is_set: !value.is_null(), is_scalar, has_scalars }
    }

    /// The text of a value that is set.
    pub fn text(&self) -> String {
        if self.is_text { self.code.clone() } else { format!("text({})", self.code) }
    }

    pub fn text_or_none(&self) -> String {
        if self.is_text || self.is_set {
            self.text()
        } else {
            format!("none if {} is none else {}", self.code, self.text())
        }
    }
}

/// A slot that has been worked out ahead of its uses.
#[derive(Clone)]
struct Hoisted {
    term: Term,
    /// The variable with its faults, which count only where the slot is read.
    faults: Option<String>,
}

pub(crate) fn string(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b" _-.,:;/@=[]()".contains(&byte);
    if text.bytes().all(is_plain) {
        return format!("'{text}'");
    }
    let mut encoded = String::new();
    for byte in text.bytes() {
        if is_plain(byte) { encoded.push(byte.into()) } else { _ = write!(encoded, "%{byte:02X}") }
    }
    format!("('{encoded}' | urldecode)")
}

fn constant(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::String(text) => string(text),
        Value::List(items) => format!("[{}]", items.iter().map(constant).collect::<Vec<_>>().join(", ")),
        Value::Map(map) => dict(map.iter().map(|(key, value)| (key.as_str(), constant(value)))),
        Value::Bool(_) => value.to_string(),
        Value::Integer(_) | Value::Float(_) => format!("({value})"),
    }
}

pub(crate) fn dict<'k>(entries: impl IntoIterator<Item = (&'k str, String)>) -> String {
    let entries: Vec<_> = entries.into_iter().map(|(key, code)| format!("{}: {code}", string(key))).collect();
    format!("{{ {} }}", entries.join(", "))
}

/// An expression that fails the step, with a message that holds no value.
pub(crate) fn fault(message: &str) -> String {
    format!("fault({})", string(message))
}

/// One template, while it is written.
pub(crate) struct Program<'p, 'x, 'a> {
    pub writer: &'p mut Writer<'x, 'a>,
    /// The variables `event` and `value`, where the place of the expression has them.
    pub event: Option<Term>,
    pub value: Option<Term>,
    /// The names of the comprehensions around the code in hand, with their entries. The innermost is last.
    pub items: Vec<(&'a Value, Term)>,
    /// Whether it reads a secret.
    pub is_secret: bool,
    /// The cells of the sensitive inputs and attributes that it reads.
    pub secrets: BTreeSet<String>,
    /// What it reads that a playbook cannot have.
    pub obstacles: Vec<String>,
    pub code: String,
    /// The shapes that it checks values against, and their macros.
    pub shapes: Vec<(Side, Shape<'a>)>,
    pub checkers: String,
    /// The files of the implementation whose inputs it gives.
    pub staging: Option<Staging>,
    variables: usize,
    hoisted: FxHashMap<(Side, Cell<'a>), Hoisted>,
}

impl<'p, 'x, 'a> Program<'p, 'x, 'a> {
    pub fn new(writer: &'p mut Writer<'x, 'a>) -> Self {
        Self {
            writer,
            event: None,
            value: None,
            items: Vec::new(),
            is_secret: false,
            secrets: BTreeSet::new(),
            obstacles: Vec::new(),
            code: String::new(),
            shapes: Vec::new(),
            checkers: String::new(),
            staging: None,
            variables: 0,
            hoisted: FxHashMap::default(),
        }
    }

    /// The template that gives the value of `result`.
    pub fn finish(&self, result: &str) -> String {
        let code = format!("{}{}{{% set result = {result} %}}", self.checkers, self.code);
        let end = "{{ undef('scarpia: ' ~ faults[0]) if faults else result }}";
        format!("{{% set faults = [] %}}{}{code}{end}", macros::needed_by(&code))
    }

    pub fn assign(&mut self, code: &str) -> Term {
        self.variables += 1;
        _ = write!(self.code, "{{% set v{} = {code} %}}", self.variables);
        Term::new(format!("v{}", self.variables))
    }

    /// Evaluates some code for its effect. A test makes an error in it count, where an assignment would not.
    pub fn act(&mut self, code: &str) {
        _ = write!(self.code, "{{% if {code} %}}{{% endif %}}");
    }

    /// Writes code that runs only if a test holds. What it works out is not there for the code after it.
    pub fn when(&mut self, test: &str, write: impl FnOnce(&mut Self)) {
        let hoisted = self.hoisted.clone();
        _ = write!(self.code, "{{% if {test} %}}");
        write(self);
        self.code.push_str("{% endif %}");
        self.hoisted = hoisted;
    }

    /// Writes code, but takes it back if it meets an obstacle, and gives that.
    pub fn attempt(&mut self, write: impl FnOnce(&mut Self)) -> Option<String> {
        let (length, obstacles, hoisted) = (self.code.len(), self.obstacles.len(), self.hoisted.clone());
        write(self);
        let obstacle = self.obstacles.drain(obstacles..).next()?;
        self.code.truncate(length);
        self.hoisted = hoisted;
        Some(obstacle)
    }

    pub fn obstacle(&mut self, what: String) -> Term {
        self.obstacles.push(what);
        Term::new("none")
    }

    /// An expression of one instance.
    pub fn expr(&mut self, side: Side, from: usize, expr: &'a Expr) -> Term {
        self.needs(side, from, expr).into_iter().for_each(|cell| self.hoist(side, cell));
        self.inline(side, from, expr)
    }

    pub fn cell(&mut self, side: Side, cell: Cell<'a>) -> Term {
        self.hoist(side, cell);
        self.recall(side, cell)
    }

    /// Reads a slot that has been hoisted.
    fn recall(&mut self, side: Side, cell: Cell<'a>) -> Term {
        let Some(Hoisted { term, faults }) = self.hoisted.get(&(side, cell)).cloned() else { return Term::new("none") };
        if let Some(faults) = faults {
            self.act(&format!("faults.extend({faults})"));
        }
        term
    }

    fn needs(&self, side: Side, from: usize, expr: &'a Expr) -> Vec<Cell<'a>> {
        expr.refs().into_iter().filter_map(|reference| self.resolve(side, from, reference)).collect()
    }

    /// What belongs to no instance reads as the first, and a count may leave none.
    fn resolve(&self, side: Side, from: usize, reference: &'a Ref) -> Option<Cell<'a>> {
        let revision = self.writer.comparison.revision(side);
        revision.instances.get(from).and_then(|_| revision.resolve(from, reference))
    }

    /// Whether a type is a list or a map of scalars.
    fn has_scalars(&self, side: Side, type_id: &Text, entries: Option<&Schema>) -> bool {
        let revision = self.writer.comparison.revision(side);
        let entries = entries.or_else(|| revision.ir.types.data.get(type_id)?.entry_schema.as_deref());
        entries.is_some_and(|it| revision.base(&it.type_id) == "scalar")
    }

    /// The expression behind a slot, unless its value is settled. An old property keeps the value that it had.
    fn formula(&self, side: Side, cell: Cell<'a>) -> Option<&'a Expr> {
        let comparison = self.writer.comparison;
        let is_settled =
            side == Side::Old && cell.member.role != Role::Attribute && comparison.value(side, cell).is_some();
        comparison.revision(side).slot(cell)?.expr.as_ref().filter(|expr| !is_settled || located(expr).is_some())
    }

    /// Assigns a slot to a variable, after all that it reads.
    fn hoist(&mut self, side: Side, first: Cell<'a>) {
        let mut stack: Vec<(Cell<'a>, Vec<Cell<'a>>)> = Vec::new();
        let mut next = Some(first);
        loop {
            if let Some(cell) = next.filter(|cell| !self.hoisted.contains_key(&(side, *cell))) {
                if stack.len() == MAX_CHAIN {
                    self.obstacle(format!("a chain of more than {MAX_CHAIN} properties that read one another"));
                    return;
                }
                // Slots that read each other find one another unset.
                self.hoisted.insert((side, cell), Hoisted { term: Term::new("none"), faults: None });
                let needs = self.formula(side, cell).map(|expr| self.needs(side, cell.instance, expr));
                stack.push((cell, needs.unwrap_or_default()));
            }
            let Some((cell, needs)) = stack.last_mut() else { return };
            next = needs.pop();
            if next.is_none() {
                let cell = *cell;
                stack.pop();
                let hoisted = self.read(side, cell);
                self.hoisted.insert((side, cell), hoisted);
            }
        }
    }

    fn read(&mut self, side: Side, cell: Cell<'a>) -> Hoisted {
        let comparison = self.writer.comparison;
        let revision = comparison.revision(side);
        let instance = &revision.instances[cell.instance];
        let slot = revision.slot(cell);
        self.is_secret |= slot.is_some_and(|slot| self.writer.is_secret(side, slot));
        let known = match (cell.member.role, slot) {
            (Role::Attribute, Some(slot)) => slot.value.clone().or_else(|| comparison.value(side, cell)),
            _ => comparison.value(side, cell),
        };
        let mut faults = None;
        let mut term = match (self.formula(side, cell), &known) {
            (Some(expr), _) => {
                let earlier = self.assign("faults | length").code;
                let term = self.inline(side, cell.instance, expr);
                faults = Some(self.assign(&format!("faults[{earlier}:][:1]")).code);
                _ = write!(
                    self.code,
                    "{{% for _ in faults[{earlier}:] %}}{{% if faults.pop() %}}{{% endif %}}{{% endfor %}}"
                );
                term
            }
            (None, Some(value)) => Term::constant(value),
            (None, None) if instance.is_selected() => {
                let name = instance.family();
                self.obstacle(format!(
                    "{} of the selected node `{name}`, which the snapshot does not have",
                    cell.member
                ))
            }
            (None, None)
                if slot.is_some_and(|slot| slot.sensitive)
                    && (side == Side::Old || comparison.life[cell.instance] == Life::Kept) =>
            {
                self.obstacle(format!(
                    "the sensitive {} of `{}`, which no snapshot keeps",
                    cell.member,
                    instance.family()
                ))
            }
            (None, None) => Term::new(format!("({})", self.writer.provided(side, cell))),
        };
        if cell.member.role == Role::Attribute {
            let name = self.writer.cell(side, cell);
            self.writer.uses.reads.push(name.clone());
            self.secrets.extend(slot.is_some_and(|slot| slot.sensitive).then(|| name.clone()));
            term =
                self.assign(&format!("scarpia_run.writes.get('{name}', scarpia_cells.get('{name}', {}))", term.code));
            // The initial value has no say once the attribute is written.
            let is_written = format!("'{name}' in scarpia_run.writes or '{name}' in scarpia_cells");
            faults = faults.map(|faults| format!("[] if {is_written} else {faults}"));
        }
        if let Some(slot) = slot {
            term.is_text |= slot.type_id == "string";
            term.is_scalar |= self.writer.comparison.revision(side).base(&slot.type_id) == "scalar";
            term.has_scalars |= self.has_scalars(side, &slot.type_id, slot.entry_schema.as_deref());
        }
        Hoisted { term, faults }
    }

    /// An input of an operation, or another slot that nothing can refer to.
    pub fn slot(&mut self, side: Side, from: usize, slot: &'a Slot) -> Term {
        self.is_secret |= self.writer.is_secret(side, slot);
        match &slot.expr {
            Some(expr) => self.expr(side, from, expr),
            None => Term::constant(slot.value.as_ref().unwrap_or(&Value::Null)),
        }
    }

    fn reference(&mut self, side: Side, from: usize, reference: &'a Ref) -> Term {
        let is_absent = self.writer.is_absent(side, reference);
        match (self.resolve(side, from, reference), &reference.requirement) {
            (Some(cell), _) => self.recall(side, cell),
            (None, _) if is_absent && side == Side::Old => Term::new("none"),
            // The compiler guards such a read with the count, so this runs only if the count has grown in this run.
            (None, _) if is_absent => {
                self.assign(&fault("it reads an instance that a count has just added, so another plan is needed"))
            }
            (None, Some(id)) if self.writer.is_optional(side, id) => Term::new("none"),
            (None, Some(id)) if gives_id(reference) => self.id_behind(side, id, &reference.via),
            (None, Some(id)) => self.obstacle(format!("a value behind the open requirement `{id}`")),
            (None, None) if reference.allocation.is_some() => self.obstacle("what is left of an allocation".into()),
            // An old instance may outlive what it used to read.
            (None, None) => Term::new("none"),
        }
    }

    /// The id of the relationship that fulfils an open requirement, or that of its target.
    fn id_behind(&mut self, side: Side, requirement: &Text, via: &[Step]) -> Term {
        let comparison = self.writer.comparison;
        let revision = comparison.revision(side);
        // A target that the plan deletes leaves the requirement to be fulfilled anew.
        let stays = |id: &&Text| revision.current(id).is_some() || comparison.old.current(id).is_none();
        match (revision.fulfilment(requirement).and_then(|it| it.target.as_ref()).filter(stays), via) {
            (Some(_), []) => Term::constant(&requirement.clone().into()),
            (Some(target), [Step::Target]) => Term::constant(&target.clone().into()),
            _ => self.obstacle(format!("the id of what lies behind the open requirement `{requirement}`")),
        }
    }

    pub fn inline(&mut self, side: Side, from: usize, expr: &'a Expr) -> Term {
        match expr {
            Expr::Literal(value) => Term::constant(value),
            Expr::Ref(reference) => self.reference(side, from, reference),
            Expr::Input(name) => match self.writer.comparison.input(side, name) {
                Some(value) => Term::constant(&value),
                None => {
                    let (cell, is_secret) = self.writer.input(name);
                    self.is_secret |= is_secret;
                    self.secrets.extend(is_secret.then(|| cell.clone()));
                    let definition = self.writer.comparison.revision(side).ir.inputs.get(name);
                    let has_scalars =
                        definition.is_some_and(|it| self.has_scalars(side, &it.type_id, it.entry_schema.as_deref()));
                    Term { has_scalars, ..self.assign(&format!("scarpia_cells['{cell}']")) }
                }
            },
            Expr::Variable(Variable::Event) => self.event.clone().unwrap_or_else(|| Term::new("none")),
            Expr::Variable(Variable::Value) => self.value.clone().unwrap_or_else(|| Term::new("none")),
            Expr::Function(call) => {
                self.obstacle(format!("the function `{}`, which only an orchestrator provides", call.function))
            }
            Expr::Call(call) => self.location(side, from, expr).unwrap_or_else(|| self.call(side, from, call)),
            _ => self.obstacle("an expression of a later version".into()),
        }
    }
}
