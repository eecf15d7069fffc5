//! Fits the result of a function to the type that its place needs.

use std::sync::Arc;

use scarpia_grammar::yaml::{Node, parse_float, parse_integer};
use scarpia_grammar::{Code, Severity};
use scarpia_ir::internal::{Timestamp, Version, fold_call};
use scarpia_ir::{Builtin, Expr, Value};

use super::context::Context;
use super::{Evaluator, literal, validate};
use crate::declare::{Base, Schema};
use crate::report::at;
use crate::resolve::instances::Typed;

/// A list type may hold itself, so comparing entry types needs an end.
const MAX_ENTRY_DEPTH: usize = 32;

impl<'a> Evaluator<'a> {
    /// Whether a value of one type can stand where the other is needed. Validation is a matter of values.
    pub fn is_assignable(&self, from: &Schema<'a>, to: &Schema<'a>) -> bool {
        let mut from = from;
        let mut to = to;
        for _ in 0..MAX_ENTRY_DEPTH {
            match (self.model.base_of(from), self.model.base_of(to)) {
                (Base::Any, _) | (_, Base::Any) | (Base::Integer, Base::Float) | (Base::List, Base::Range) => {
                    return true;
                }
                (Base::List, Base::List) | (Base::Map, Base::Map) => {
                    (from, to) = (self.model.entry_of(from), self.model.entry_of(to))
                }
                (Base::Record, Base::Record) => return self.model.may_be(from.type_id, to.type_id),
                (Base::Map, Base::Record) => return self.model.base_of(self.model.entry_of(from)) == Base::Any,
                (Base::Record, Base::Map) => return self.model.base_of(self.model.entry_of(to)) == Base::Any,
                (Base::Scalar, Base::Scalar) => {
                    let unit =
                        |schema: &Schema<'a>| self.model[schema.type_id].units.as_ref().map(|units| &units.canonical);
                    return unit(from).zip(unit(to)).is_none_or(|(from, to)| from == to);
                }
                (from, to) => return from == to,
            }
        }
        true
    }

    pub fn fit(
        &mut self,
        mut typed: Typed<'a>,
        expected: &Arc<Schema<'a>>,
        node: Node<'a>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        if typed.traits.is_invalid
            || (!self.is_assignable(&typed.schema, expected) && !self.convert(&mut typed, expected, node, cx))
        {
            return self.invalid();
        }
        self.check_scalar_kinship(&typed.schema, expected, node, cx);
        if let Some(value) = typed.constant() {
            match self.conform(value, expected, node, cx) {
                Some(value) => typed.expr = Expr::Literal(value),
                None => return self.invalid(),
            }
        }
        if self.model.base_of(expected) != Base::Any {
            typed.schema = expected.clone();
        }
        typed
    }

    /// Warns of two scalar types that share the name of their unit, and no ancestor: metres are no minutes.
    pub(super) fn check_scalar_kinship(
        &mut self,
        found: &Schema<'a>,
        wanted: &Schema<'a>,
        node: Node<'a>,
        cx: Context<'_, 'a>,
    ) {
        let model = self.model;
        let are_scalars = model.base(found) == Base::Scalar && model.base(wanted) == Base::Scalar;
        if !are_scalars || found.type_id == wanted.type_id {
            return;
        }
        let ancestors = std::iter::successors(Some(found.type_id), |id| model[*id].parent);
        let root = ancestors.take_while(|id| model[*id].units.is_some()).last();
        if root.is_some_and(|root| !model.may_be(wanted.type_id, root)) {
            let message = format!(
                "this is a `{}`, where a `{}` is needed, and the two scalar types are unrelated",
                model[found.type_id].name, model[wanted.type_id].name
            );
            let diagnostic = at(Code::NonstandardValue, node, message)
                .note("their canonical units have the same name, so Scarpia takes them for the same unit")
                .help("use one type, or derive both from one");
            self.warn(cx, diagnostic);
        }
    }

    /// Whether a value of a data type can stand for one of a type that derives from it, alone or as an entry.
    /// A constant is checked and completed field by field. Any other value must need neither.
    fn can_narrow(&self, typed: &Typed<'a>, expected: &Schema<'a>) -> bool {
        let mut from = &*typed.schema;
        let mut to = expected;
        for _ in 0..MAX_ENTRY_DEPTH {
            if !matches!(
                (self.model.base_of(from), self.model.base_of(to)),
                (Base::List, Base::List) | (Base::Map, Base::Map)
            ) {
                break;
            }
            from = self.model.entry_of(from);
            to = self.model.entry_of(to);
        }
        if self.model.base_of(from) != Base::Record || !self.model.is_subtype(to.type_id, from.type_id) {
            return false;
        }
        let inherited = &self.model.fields_of(from).properties;
        self.model.fields_of(to).properties.iter().all(|(name, field)| match inherited.get(name) {
            Some(old) if old.fixed != field.fixed => false,
            _ if typed.constant().is_some() => true,
            Some(old) => {
                old.is_required == field.is_required
                    && old.default == field.default
                    && self.is_assignable(&old.schema, &field.schema)
            }
            None => !field.is_required && field.preset().is_none(),
        })
    }

    /// The conversions that text allows, and those that Simple Profile files rely on. Reports when there is none.
    fn convert(&mut self, typed: &mut Typed<'a>, expected: &Schema<'a>, node: Node<'a>, cx: Context<'_, 'a>) -> bool {
        let from = self.model.base_of(&typed.schema);
        let to = self.model.base_of(expected);
        let mut diagnostic = self.mismatch(node, &self.model.describe(&typed.schema), expected, cx);
        let code = match (from, to) {
            (Base::String, Base::Version | Base::Timestamp | Base::Scalar | Base::Bytes)
                if typed.constant().is_some() =>
            {
                return true;
            }
            (Base::String, Base::Version | Base::Timestamp) | (Base::Version | Base::Timestamp, Base::String)
                if node.is_simple_profile() =>
            {
                return true;
            }
            _ if !node.is_simple_profile() => None,
            _ if self.can_narrow(typed, expected) => return true,
            (Base::Integer | Base::Float | Base::Boolean | Base::Scalar, Base::String) => {
                typed.expr = fold_call(Builtin::Concat, None, &mut vec![typed.expr.clone()]).unwrap_or_default();
                Some(Code::UnquotedString)
            }
            (Base::String, Base::Integer | Base::Float) => {
                let text = typed.constant().and_then(Value::as_str);
                let number = text.and_then(|text| {
                    if to == Base::Integer {
                        parse_integer(text).map(Value::from)
                    } else {
                        parse_float(text).map(Value::from)
                    }
                });
                number.map(|number| typed.expr = Expr::Literal(number)).map(|()| Code::QuotedNumber)
            }
            _ => None,
        };
        if let Some(code) = code {
            diagnostic.code = code;
            diagnostic.severity = Severity::Warning;
        }
        self.warn(cx, diagnostic);
        code.is_some()
    }

    /// Checks a computed value against a type at every depth, and fills in its defaults.
    fn conform(
        &mut self,
        value: &Value,
        schema: &Arc<Schema<'a>>,
        node: Node<'a>,
        cx: Context<'_, 'a>,
    ) -> Option<Value> {
        if self.report.reach.is_recording && !value.is_null() {
            self.record_use(node, schema, cx.slot);
        }
        let model = self.model;
        let conformed = match (self.model.base_of(schema), value) {
            (_, Value::Null) => return Some(Value::Null),
            (Base::Any, _) if self.is_number_or_string(schema) => Some(self.number_or_string(value, schema, node, cx)?),
            (Base::Any, _)
            | (Base::String, Value::String(_))
            | (Base::Boolean, Value::Bool(_))
            | (Base::Range, Value::List(_)) => Some(value.clone()),
            (Base::Integer, Value::Integer(_) | Value::String(_)) => value.as_i64().map(Value::from),
            (Base::Float, _) => value.as_f64().map(Value::from),
            (Base::Version, Value::String(text)) => Version::parse(text).map(|_| value.clone()),
            (Base::Timestamp, Value::String(text)) => Timestamp::parse(text).map(|_| value.clone()),
            (Base::Bytes, Value::String(text)) => literal::bytes(text).ok(),
            (Base::Scalar, _) => {
                let units = model[schema.type_id].units.as_deref()?;
                match value.as_scalar() {
                    Some((number, unit)) if units.canonical == unit => {
                        let number = if model[units.number].base == Base::Integer {
                            number.as_i64().map(Value::from)
                        } else {
                            Some(number.clone())
                        };
                        number.map(|number| Value::scalar(number, unit))
                    }
                    _ => Some(self.parse_scalar(&value.to_text(), schema.type_id, units, node, cx)?),
                }
            }
            (Base::List, Value::List(items)) => Some(
                items.iter().map(|item| self.conform(item, model.entry_of(schema), node, cx)).collect::<Option<_>>()?,
            ),
            (Base::Map, Value::Map(map)) => {
                let key_schema = model.key_of(schema);
                let entry = |(key, item): (&scarpia_ir::Text, _)| {
                    let is_valid = model.base(key_schema) != Base::String
                        || self.validate(&key.clone().into(), key_schema, node, cx);
                    Some((key.clone(), self.conform(item, model.entry_of(schema), node, cx).filter(|_| is_valid)?))
                };
                Some(Value::Map(map.iter().map(entry).collect::<Option<_>>()?))
            }
            (Base::Record, Value::Map(map)) => Some(self.conform_record(map, schema, node, cx)?),
            _ => None,
        };
        let Some(conformed) = conformed else {
            self.warn(cx, self.mismatch(node, &validate::shown(value), schema, cx));
            return None;
        };
        self.validate(&conformed, schema, node, cx).then_some(conformed)
    }

    /// The fields that only a derived type has are left out, so that the value has the type of its slot.
    fn conform_record(
        &mut self,
        map: &scarpia_ir::Map<Value>,
        schema: &Schema<'a>,
        node: Node<'a>,
        cx: Context<'_, 'a>,
    ) -> Option<Value> {
        let own = &self.model[schema.type_id];
        let mut fields = Vec::new();
        for (name, field) in self.model.fields_of(schema).properties.iter() {
            let is_nil = self.model.base(&field.schema) == Base::Nil;
            let value = match map.get(name).filter(|value| !value.is_null() || is_nil || !field.is_required) {
                Some(value) => Some(self.conform(value, &field.schema, node, cx.for_slot(field))?),
                None => self.field_preset(field, cx).and_then(|preset| preset.constant().cloned()),
            };
            if value.is_none() && field.is_required && field.preset().is_none() && !cx.is_operand {
                self.warn(
                    cx,
                    at(
                        Code::MissingProperty,
                        node,
                        format!("this gives a `{}` with no value for the required property `{name}`", own.name),
                    ),
                );
                return None;
            }
            fields.extend(value.map(|value| (name, value)));
        }
        Some(Value::Map(fields.into_iter().collect()))
    }
}
