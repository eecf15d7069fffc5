//! Values against their types: what the verifier checks in a document, and a simulator checks at run time.
//!
//! `null` is unset, and fits every type, but not a required field. No message holds any part of a value.

mod complete;
mod declared;

pub use complete::complete_value;
pub use declared::Declared;

use crate::display::{ExprStyle, Printer, shortened};
use crate::eval::Constants;
use crate::eval::literal::{Timestamp, Version};
use crate::{Definition, Environment, EvalError, Expr, Map, Ref, Schema, Slot, Text, Type, Types, Value};
use crate::{Transition, Variable, evaluate};

/// The data types that `types.data` does not list.
pub(crate) const BUILT_IN: [&str; 12] =
    ["string", "integer", "float", "boolean", "bytes", "nil", "timestamp", "version", "range", "list", "map", "any"];

pub(crate) const STORES_SECRET: &str = "this is sensitive, so a snapshot must not store its value";

/// How much of a condition a message shows.
const MAX_CONDITION_LENGTH: usize = 160;

/// Checks a value against a type and its validation, at every depth. A condition whose result is unknown
/// or unset passes. `environment` answers what conditions read besides the value.
pub fn check_value(
    types: &Types,
    schema: &Schema,
    value: &Value,
    environment: &mut dyn Environment,
) -> Result<(), Misfit> {
    Checker { types, environment, refuses_secrets: false }
        .check(schema.into(), value)
        .map_err(|mismatch| Misfit { kind: mismatch.kind, message: mismatch.describe() })
}

/// Whether an attribute can keep a value that it has: by its type, its validation and the states of its `transitions`.
pub fn fits_attribute(types: &Types, slot: &Slot, definition: Option<&Definition>, value: &Value) -> bool {
    let shape = definition.filter(|it| it.type_id == slot.type_id).map_or_else(|| slot.into(), Shape::from);
    Checker { types, environment: &mut Constants(None), refuses_secrets: false }.check(shape, value).is_ok()
}

/// Whether `transitions` name a value. With none, every value is a state.
pub fn is_state(transitions: &[Transition], value: &Value) -> bool {
    transitions.is_empty() || transitions.iter().any(|row| row.from == *value || row.to.contains(value))
}

/// Why a value does not fit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Misfit {
    /// What is wrong.
    pub kind: MisfitKind,
    /// The same in words, with the way to the part.
    pub message: String,
}

/// What is wrong with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MisfitKind {
    /// It is not of the type.
    Type,
    /// A required field is unset.
    MissingField,
    /// A validation is false or has no result, or the value is no state of its `transitions`.
    Validation,
    /// The fault is the type's, which does not exist, and not the value's.
    UnknownType,
}

/// What a schema, a definition and a slot have in common.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Shape<'t> {
    pub type_id: &'t str,
    pub key_schema: Option<&'t Schema>,
    pub entry_schema: Option<&'t Schema>,
    pub validation: &'t [Expr],
    pub transitions: &'t [Transition],
    /// Those that take the place of the data type's own.
    pub fields: &'t Map<Definition>,
}

pub(crate) static NO_FIELDS: Map<Definition> = Map::new();

macro_rules! shape_from {
    ($($type:ty: $it:ident => $validation:expr, $transitions:expr, $fields:expr,)*) => {$(
        impl<'t> From<&'t $type> for Shape<'t> {
            fn from($it: &'t $type) -> Self {
                let key_schema = $it.key_schema.as_deref();
                let entry_schema = $it.entry_schema.as_deref();
                Self {
                    type_id: &$it.type_id,
                    key_schema,
                    entry_schema,
                    validation: $validation,
                    transitions: $transitions,
                    fields: $fields,
                }
            }
        }
    )*};
}

shape_from! {
    Schema: schema => &schema.validation, &[], &schema.fields,
    Definition: definition => &definition.validation, &definition.transitions, &definition.fields,
    Slot: slot => &[], &[], &NO_FIELDS,
    crate::Output: output => &[], &[], &NO_FIELDS,
}

/// A shape with its data type looked up.
struct Resolved<'t> {
    /// A built-in type, `scalar`, or `fields`.
    base: &'t str,
    declared: Option<&'t Type>,
    key_schema: Option<&'t Schema>,
    entry_schema: Option<&'t Schema>,
}

impl<'t> Shape<'t> {
    /// The fields of its data type, as this use refines them.
    fn fields_of(self, declared: &'t Type) -> impl Iterator<Item = (&'t Text, &'t Definition)> {
        declared.properties.iter().map(move |(name, field)| (name, self.fields.get(name).unwrap_or(field)))
    }

    fn resolve(self, types: &'t Types) -> Resolved<'t> {
        let declared = types.data.get(self.type_id);
        Resolved {
            base: declared.map_or(self.type_id, |declared| declared.base.as_deref().unwrap_or("fields")),
            declared,
            key_schema: self.key_schema.or_else(|| declared?.key_schema.as_deref()),
            entry_schema: self.entry_schema.or_else(|| declared?.entry_schema.as_deref()),
        }
    }
}

pub(crate) enum Part {
    Field(Text),
    Index(usize),
    /// A key that the value brought, which may be secret.
    Key(Text),
}

pub(crate) struct Mismatch {
    /// The way to the part that does not fit, from the inside out.
    pub path: Vec<Part>,
    pub problem: String,
    pub kind: MisfitKind,
}

impl Mismatch {
    fn inside(mut self, part: Part) -> Self {
        self.path.push(part);
        self
    }

    fn describe(&self) -> String {
        let places = self.path.iter().rev().map(|part| match part {
            Part::Field(name) => format!("in field `{name}`: "),
            Part::Index(index) => format!("at index {index}: "),
            Part::Key(_) => "in an entry: ".into(),
        });
        places.chain([self.problem.clone()]).collect()
    }
}

fn mismatch<T>(problem: impl Into<String>) -> Result<T, Mismatch> {
    misfit(MisfitKind::Type, problem)
}

fn misfit<T>(kind: MisfitKind, problem: impl Into<String>) -> Result<T, Mismatch> {
    Err(Mismatch { path: Vec::new(), problem: problem.into(), kind })
}

pub(crate) struct Checker<'c> {
    pub types: &'c Types,
    pub environment: &'c mut dyn Environment,
    /// Whether a sensitive field must have no value.
    pub refuses_secrets: bool,
}

impl<'c> Checker<'c> {
    pub fn check(&mut self, shape: Shape<'c>, value: &Value) -> Result<(), Mismatch> {
        if value.is_null() {
            return Ok(());
        }
        let resolved = shape.resolve(self.types);
        match (resolved.base, resolved.declared, value) {
            ("list", _, Value::List(items)) => {
                if let Some(schema) = resolved.entry_schema {
                    for (index, item) in items.iter().enumerate() {
                        self.check(schema.into(), item).map_err(|found| found.inside(Part::Index(index)))?;
                    }
                }
            }
            ("map", _, Value::Map(map)) => {
                for (key, entry) in map.iter() {
                    self.entry(&resolved, key, entry).map_err(|found| found.inside(Part::Key(key.clone())))?;
                }
            }
            ("fields", Some(declared), Value::Map(map)) => self.fields(shape, declared, map)?,
            ("scalar", Some(declared), _) => check_scalar(declared, value)?,
            (base, ..) => check_plain(base, value)?,
        }
        if !is_state(shape.transitions, value) {
            return misfit(MisfitKind::Validation, "the value is not one of the states that `transitions` lists");
        }
        let of_type = resolved.declared.map_or(&[][..], |declared| &declared.validation);
        of_type.iter().chain(shape.validation).try_for_each(|condition| self.validate(condition, value))
    }

    fn entry(&mut self, map: &Resolved<'c>, key: &Text, entry: &Value) -> Result<(), Mismatch> {
        if let Some(schema) = map.key_schema {
            let key = complete::key_value(&Shape::from(schema).resolve(self.types), key);
            self.check(schema.into(), &key)
                .or_else(|found| misfit(found.kind, format!("in the key: {}", found.describe())))?;
        }
        map.entry_schema.map_or(Ok(()), |schema| self.check(schema.into(), entry))
    }

    fn fields(&mut self, shape: Shape<'c>, declared: &'c Type, map: &Map<Value>) -> Result<(), Mismatch> {
        if let Some(name) = map.keys().find(|name| !declared.properties.contains_key(name)) {
            let problem = format!("`{}` has no field of this name", shape.type_id);
            return Err(Mismatch { path: vec![Part::Key(name.clone())], problem, kind: MisfitKind::Type });
        }
        for (name, field) in shape.fields_of(declared) {
            match map.get(name) {
                None | Some(Value::Null) if field.sensitive && self.refuses_secrets => {}
                Some(_) if field.sensitive && self.refuses_secrets => {
                    return mismatch(STORES_SECRET).map_err(|found| found.inside(Part::Field(name.clone())));
                }
                Some(value) if !value.is_null() || takes_null(field.into(), self.types) => {
                    self.check(field.into(), value).map_err(|found| found.inside(Part::Field(name.clone())))?;
                }
                _ if field.required => {
                    return misfit(MisfitKind::MissingField, format!("the required field `{name}` has no value"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn validate(&mut self, condition: &Expr, value: &Value) -> Result<(), Mismatch> {
        match evaluate(condition, &mut Validating { value, outer: self.environment }) {
            Ok(Value::Bool(true) | Value::Null) | Err(EvalError::Unknown) => Ok(()),
            Ok(_) => misfit(MisfitKind::Validation, format!("the value fails the validation `{}`", summary(condition))),
            Err(error) => misfit(
                MisfitKind::Validation,
                format!("the validation `{}` has no result: {error}", summary(condition)),
            ),
        }
    }
}

/// Whether `null` is a value of the type, and not only the lack of one.
pub(crate) fn takes_null(shape: Shape<'_>, types: &Types) -> bool {
    matches!(shape.resolve(types).base, "nil" | "any")
}

fn check_plain(base: &str, value: &Value) -> Result<(), Mismatch> {
    let text = value.as_str();
    let (fits, expected) = match base {
        "any" => return Ok(()),
        "string" => (text.is_some(), "a string"),
        "integer" => (value.as_i64().is_some(), "an integer"),
        "float" => (value.as_f64().is_some() && (text.is_none() || value.as_i64().is_none()), "a float"),
        "boolean" => (value.as_bool().is_some(), "a boolean"),
        "bytes" => (text.is_some_and(is_base64), "bytes in Base64"),
        "timestamp" => (text.and_then(Timestamp::parse).is_some(), "an RFC 3339 timestamp"),
        "version" => (text.and_then(Version::parse).is_some(), "a version such as \"1.2.3\""),
        "range" => (is_range(value), "a range, `[low, high]` with `low` at most `high`"),
        "nil" => (false, "null"),
        "list" => (false, "a list"),
        "map" | "fields" => (false, "a map"),
        _ => return misfit(MisfitKind::UnknownType, format!("there is no data type `{base}`")),
    };
    match value {
        _ if fits => Ok(()),
        Value::String(_) if matches!(base, "bytes" | "timestamp" | "version") => {
            mismatch(format!("the string is not {expected}"))
        }
        Value::List(_) if base == "range" => mismatch(format!("the list is not {expected}")),
        _ => mismatch(format!("expected {expected}, found {}", kind(value))),
    }
}

fn check_scalar(declared: &Type, value: &Value) -> Result<(), Mismatch> {
    let unit = declared.unit.as_deref();
    match value.as_scalar() {
        Some((number, found)) if unit.is_none_or(|unit| unit == found) => {
            let number_type = declared.number.as_deref().filter(|number| *number == "integer").unwrap_or("float");
            check_plain(number_type, number).map_err(|found| found.inside(Part::Field("value".into())))
        }
        Some(_) => mismatch(format!("expected a scalar in the canonical unit, `{}`", unit.unwrap_or_default())),
        None => mismatch(format!("expected a scalar, a map of `value` and `unit`, found {}", kind(value))),
    }
}

pub(crate) fn kind(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Integer(_) => "an integer",
        Value::Float(_) => "a float",
        Value::String(_) => "a string",
        Value::List(_) => "a list",
        Value::Map(_) => "a map",
    }
}

fn is_base64(text: &str) -> bool {
    let digits = text.trim_end_matches('=');
    text.len().is_multiple_of(4)
        && text.len() - digits.len() <= 2
        && digits.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/')
}

fn is_range(value: &Value) -> bool {
    let Some([low, high]) = value.as_list() else { return false };
    low.as_i64().is_some_and(|low| high.is_null() || high.as_i64().is_some_and(|high| low <= high))
}

/// A condition as a person reads it, cut short if it is long.
fn summary(condition: &Expr) -> String {
    let printer = Printer { style: ExprStyle::Calls, ..Printer::default() };
    shortened(printer.expr(condition), MAX_CONDITION_LENGTH)
}

/// Adds the variable `value` to an environment.
struct Validating<'v> {
    value: &'v Value,
    outer: &'v mut dyn Environment,
}

impl Environment for Validating<'_> {
    fn read(&mut self, reference: &Ref) -> Result<Value, EvalError> {
        self.outer.read(reference)
    }

    fn input(&mut self, name: &str) -> Result<Value, EvalError> {
        self.outer.input(name)
    }

    fn variable(&mut self, variable: Variable) -> Result<Value, EvalError> {
        if variable == Variable::Value { Ok(self.value.clone()) } else { self.outer.variable(variable) }
    }

    fn function(&mut self, name: &str, args: &[Value]) -> Result<Value, EvalError> {
        self.outer.function(name, args)
    }
}
