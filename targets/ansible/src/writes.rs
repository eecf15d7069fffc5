//! Checks values that arrive at run time, and writes attributes, so that the snapshot stays sound.

use scarpia_ir::{Definition, Mutability, Text, Value};
use scarpia_plan::backend::{Cell, Role, Side};

use crate::jinja::{Program, Term, fault, string};

impl<'a> Program<'_, '_, 'a> {
    /// Refuses what the template could not express. Tells whether it reads a secret.
    pub fn report(self, side: Side, instance: usize, place: &str) -> bool {
        self.obstacles.iter().for_each(|need| self.writer.refuse(side, instance, place, need));
        self.is_secret
    }

    pub fn text_or_none(&mut self, term: &Term) -> String {
        let text = self.text(term);
        if term.is_text || term.is_set { text } else { format!("none if {} is none else {text}", term.code) }
    }

    /// A value from outside, as text or as it is, in the form that its type has.
    pub fn typed(&mut self, side: Side, code: &str, type_id: &Text, what: &str) -> Term {
        let given = self.assign(code);
        let name = &given.code;
        let test = match self.writer.comparison.revision(side).base(type_id) {
            "any" => return given,
            "scalar" => return self.obstacle(format!("to read {what} as a scalar with a unit")),
            "string" | "version" | "timestamp" | "bytes" => {
                let code = self.text_or_none(&given);
                return self.assign(&code);
            }
            "integer" => "is integer",
            "float" => "is number",
            "boolean" => "is boolean",
            "nil" => "is none",
            "list" | "range" => "| type_debug == 'list'",
            _ => "is mapping",
        };
        // Only what looks like JSON is parsed, so that any other text gets the message below.
        let json = string(r#"\s*(-?\d+(\.\d+)?([eE][-+]?\d+)?|true|false|null|[\[{][\s\S]*)\s*$"#);
        let parsed = self
            .assign(&format!("{name} | from_json if {name} is string and {name} is match({json}) else {name}"))
            .code;
        let failure = fault(&format!("{what} is not of the type {type_id}"));
        self.assign(&format!("{parsed} if {parsed} {test} else {failure}"))
    }

    /// The value if it meets these conditions. Those that Jinja cannot express are left to `scarpia verify`.
    pub fn validated(
        &mut self,
        side: Side,
        type_id: &Text,
        definition: Option<&'a Definition>,
        mut value: Term,
        what: &str,
    ) -> Term {
        let data = self.writer.comparison.revision(side).ir.types.data.get(type_id);
        let conditions =
            definition.into_iter().flat_map(|it| &it.validation).chain(data.into_iter().flat_map(|it| &it.validation));
        for condition in conditions.filter(|condition| condition.refs().is_empty()) {
            let length = self.code.len();
            let obstacles = self.obstacles.len();
            self.value = Some(Term {
                is_scalar: self.writer.comparison.revision(side).base(type_id) == "scalar",
                ..value.clone()
            });
            let holds = self.inline(side, 0, condition).code;
            if self.obstacles.len() == obstacles {
                value = self.assign(&format!(
                    "{} if {holds} is not false else {}",
                    value.code,
                    fault(&format!("{what} fails its validation"))
                ));
            } else {
                self.code.truncate(length);
                self.obstacles.truncate(obstacles);
            }
        }
        value
    }

    /// The present value of an attribute, if writing it needs that.
    pub fn prepare(&mut self, side: Side, cell: Cell<'a>, path: &[Value]) -> Option<Term> {
        let slot = self.writer.comparison.revision(side).slot(cell)?;
        let is_once = slot.mutability == Some(Mutability::Immutable) && !slot.sensitive;
        (is_once || !path.is_empty()).then(|| self.cell(side, cell))
    }

    /// Adds a write of an attribute, or of a part of it, to the map in the variable `writes`.
    pub fn store(&mut self, side: Side, cell: Cell<'a>, path: &[Value], value: &Term, writes: &str) {
        let revision = self.writer.comparison.revision(side);
        let Some(slot) = revision.slot(cell).filter(|_| cell.member.role == Role::Attribute) else { return };
        self.is_secret |= self.writer.is_secret(side, slot);
        let name = self.writer.write(side, cell);
        let what = cell.member.to_string();
        let mut value = value.clone();
        if let Some(present) = self.prepare(side, cell, path) {
            let mut wholes = vec![self.assign(&format!("{writes}.get('{name}', {})", present.code)).code];
            if path.iter().any(|key| key.as_str().is_none()) {
                self.obstacle(format!("a write to one entry of a list in {what}"));
            }
            let keys: Vec<String> = path.iter().map(|key| string(&key.to_text())).collect();
            for key in &keys {
                wholes.push(self.assign(&format!("({} or {{}}).get({key})", wholes[wholes.len() - 1])).code);
            }
            if slot.mutability == Some(Mutability::Immutable) {
                let was = &wholes[keys.len()];
                let failure = fault(&format!("{what} is immutable, and has another value"));
                value = self.assign(&format!("{0} if {was} in [none, {0}] else {failure}", value.code));
            }
            for (whole, key) in wholes.iter().zip(&keys).rev() {
                value = self.assign(&format!("({whole} or {{}}) | combine({{ {key}: {} }})", value.code));
            }
        }
        let definition = self.writer.comparison.revision(side).definition(cell);
        let value = self.validated(side, &slot.type_id, definition, value, &what);
        self.code.push_str(&format!("{{% set _ = {writes}.update({{ '{name}': {} }}) %}}", value.code));
    }
}
