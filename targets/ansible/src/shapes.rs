//! Checks a value that only run time has against its type, at every depth, as `scarpia verify` would.
//!
//! Each shape becomes a macro that takes a value and gives it back with the defaults of its fields, or notes a fault.

use std::fmt::Write;

use scarpia_ir::{Definition, Expr, Map, Schema, Slot, Text, Type};
use scarpia_plan::backend::Side;

use crate::jinja::{Program, Term, dict, string};

const VERSION: &str = r"[0-9]{1,19}\.[0-9]{1,19}(\.[0-9]{1,19}(\.\w+(-[0-9]{1,19})?)?)?\Z";
/// Only days that the calendar has, since a template cannot catch the error of a filter that reads dates.
const TIMESTAMP: &str = concat!(
    r"(?a)(\d{4}-((0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)",
    r"|(\d\d(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)",
    r"([Tt]([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?([Zz]|[-+]([01]\d|2[0-3]):[0-5]\d))?\Z",
);
const BASE64: &str = r"([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{2}==)?\Z";

/// What a schema, a definition and a slot say of a value.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Shape<'a> {
    type_id: &'a Text,
    key_schema: Option<&'a Schema>,
    entry_schema: Option<&'a Schema>,
    validation: &'a [Expr],
    /// Those that take the place of the data type's own.
    fields: Option<&'a Map<Definition>>,
}

impl<'a> Shape<'a> {
    fn of_schema(it: &'a Schema) -> Self {
        let (key_schema, entry_schema) = (it.key_schema.as_deref(), it.entry_schema.as_deref());
        Self { type_id: &it.type_id, key_schema, entry_schema, validation: &it.validation, fields: Some(&it.fields) }
    }

    pub fn of_definition(it: &'a Definition) -> Self {
        let (key_schema, entry_schema) = (it.key_schema.as_deref(), it.entry_schema.as_deref());
        Self { type_id: &it.type_id, key_schema, entry_schema, validation: &it.validation, fields: Some(&it.fields) }
    }

    pub fn of_slot(it: &'a Slot) -> Self {
        let (key_schema, entry_schema) = (it.key_schema.as_deref(), it.entry_schema.as_deref());
        Self { type_id: &it.type_id, key_schema, entry_schema, validation: &[], fields: None }
    }

    pub fn has_type_of(self, other: Self) -> bool {
        self == Self { validation: self.validation, fields: self.fields, ..other }
    }
}

/// The value of some text that looks like JSON. Any other stays text, to be refused for its type.
pub(crate) fn parsed(code: &str) -> String {
    let json = string(r#"\s*(-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?|true|false|null|[\[{][\s\S]*)\s*$"#);
    format!("({code} | from_json if {code} is string and {code} is match({json}) else {code})")
}

/// Whether `v`, which is set, has the outer form of a type.
fn test(base: &str, declared: Option<&Type>) -> String {
    let matches = |pattern: &str| format!("v is string and v is match({})", string(pattern));
    match base {
        "any" => "true".into(),
        "nil" => "false".into(),
        "string" => "v is string".into(),
        "boolean" => "v is boolean".into(),
        "integer" => "as_integer(v) is not none".into(),
        "float" => "v is integer or as_number(v) is float".into(),
        "version" => matches(VERSION),
        "bytes" => matches(BASE64),
        "timestamp" => matches(TIMESTAMP),
        "list" => "v | type_debug == 'list'".into(),
        "range" => "v | type_debug == 'list' and v | length == 2 and as_integer(v[0]) is not none \
            and (v[1] is none or as_integer(v[1]) is not none and as_integer(v[0]) <= as_integer(v[1]))"
            .into(),
        "scalar" => {
            let unit = declared.and_then(|it| it.unit.as_deref());
            let unit = unit.map_or("is string".into(), |unit| format!("== {}", string(unit)));
            let is_whole = declared.is_some_and(|it| it.number.as_deref() == Some("integer"));
            let number = if is_whole { "as_integer" } else { "as_number" };
            format!(
                "v is mapping and v | length == 2 and v.get('unit') {unit} and {number}(v.get('value')) is not none"
            )
        }
        _ => "v is mapping".into(),
    }
}

impl<'a> Program<'_, '_, 'a> {
    /// The value if it fits, with the defaults of its fields. `what` names it in a fault.
    pub fn checked(&mut self, side: Side, shape: Shape<'a>, value: &Term, what: &str) -> Term {
        let mut next = self.shapes.len();
        let name = self.checker(side, shape);
        // Writing one macro may ask for more.
        while let Some(&(side, shape)) = self.shapes.get(next) {
            let outer = std::mem::take(&mut self.code);
            self.write_checker(side, shape);
            let body = std::mem::replace(&mut self.code, outer);
            _ = write!(self.checkers, "{{% macro check{next}(what, v) %}}{body}{{{{ v }}}}{{% endmacro %}}");
            next += 1;
        }
        self.assign(&format!("{name}({}, {})", string(what), value.code))
    }

    /// Notes a fault unless the value meets a condition. One that Jinja cannot express is left to `scarpia verify`.
    pub fn validate(&mut self, side: Side, from: usize, condition: &'a Expr, value: Term, what: &str) {
        self.value = Some(value);
        self.attempt(|this| {
            let holds = this.expr(side, from, condition).code;
            this.act(&format!(
                "{holds} is not none and {holds} is not true and fault({what} ~ ' fails its validation')"
            ));
        });
        self.value = None;
    }

    /// The name of a shape's macro.
    fn checker(&mut self, side: Side, shape: Shape<'a>) -> String {
        let number = self.shapes.iter().position(|it| *it == (side, shape)).unwrap_or_else(|| {
            self.shapes.push((side, shape));
            self.shapes.len() - 1
        });
        format!("check{number}")
    }

    fn write_checker(&mut self, side: Side, shape: Shape<'a>) {
        let revision = self.writer.comparison.revision(side);
        let declared = revision.ir.types.data.get(shape.type_id);
        let base = revision.base(shape.type_id);
        let misfit = string(&format!(" is not of the type {}", shape.type_id));
        _ = write!(
            self.code,
            "{{% set v = v if v is none or ({}) else fault(what ~ {misfit}) %}}",
            test(base, declared)
        );
        self.code.push_str("{% if v is not none %}");
        let key_schema = shape.key_schema.or_else(|| declared?.key_schema.as_deref());
        let entry_schema = shape.entry_schema.or_else(|| declared?.entry_schema.as_deref());
        match (base, declared) {
            (_, Some(record)) if record.base.is_none() => self.check_fields(side, shape, record),
            ("list" | "map", _) => {
                if let Some(schema) = key_schema.filter(|_| base == "map") {
                    let is_text =
                        matches!(revision.base(&schema.type_id), "string" | "version" | "timestamp" | "bytes");
                    let key = if is_text { "key".into() } else { parsed("key") };
                    let check = self.checker(side, Shape::of_schema(schema));
                    self.code.push_str("{% for key in v %}");
                    self.act(&format!("{check}('a key of ' ~ what, {key})"));
                    self.code.push_str("{% endfor %}");
                }
                if let Some(schema) = entry_schema {
                    let check = self.checker(side, Shape::of_schema(schema));
                    self.code.push_str("{% set all = [] %}{% for entry in (v.values() if v is mapping else v) %}");
                    self.act(&format!("all.append({check}('an entry of ' ~ what, entry))"));
                    self.code.push_str("{% endfor %}{% set v = dict(v | zip(all) | list) if v is mapping else all %}");
                }
            }
            _ => {}
        }
        // A macro sees nothing but the value.
        let conditions = declared.into_iter().flat_map(|it| &it.validation).chain(shape.validation);
        for condition in conditions.filter(|condition| condition.refs().is_empty()) {
            let value = Term { is_scalar: base == "scalar", is_set: true, ..Term::new("v") };
            self.validate(side, 0, condition, value, "what");
        }
        self.code.push_str("{% endif %}");
    }

    fn check_fields(&mut self, side: Side, shape: Shape<'a>, record: &'a Type) {
        let names: Vec<String> = record.properties.keys().map(|name| string(name)).collect();
        let stranger = string(&format!(" has a field that {} lacks", shape.type_id));
        self.act(&format!("v | reject('in', [{}]) | list and fault(what ~ {stranger})", names.join(", ")));
        let mut fields = Vec::new();
        for (name, field) in record.properties.iter() {
            let field = shape.fields.and_then(|refined| refined.get(name)).unwrap_or(field);
            let check = self.checker(side, Shape::of_definition(field));
            let default = Term::constant(&field.default.clone().unwrap_or_default()).code;
            let (key, what) = (string(name), string(&format!("the field {name} of ")));
            let value = self.assign(&format!("{check}({what} ~ what, v.get({key}, {default}))")).code;
            if field.required {
                let takes_null = matches!(self.writer.comparison.revision(side).base(&field.type_id), "nil" | "any");
                let is_absent = if takes_null { format!(" and {key} not in v") } else { String::new() };
                self.act(&format!("{value} is none{is_absent} and fault({what} ~ what ~ ' has no value')"));
            }
            fields.push((name.as_str(), value));
        }
        _ = write!(
            self.code,
            "{{% set v = v | combine({} | dict2items | rejectattr('value', 'none') | list | items2dict) %}}",
            dict(fields)
        );
    }
}
