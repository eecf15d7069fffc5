//! Checks values that are written out, other than lists and maps.

use std::sync::Arc;

use base64::Engine;
use scarpia_grammar::yaml::{Kind, Node, SIMPLE_PROFILE_FUNCTIONS, parse_float, parse_integer, plain_kind};
use scarpia_grammar::{Code, Diagnostic, Dialect, Severity};
use scarpia_ir::internal::{DURATION_UNITS, Timestamp};
use scarpia_ir::{Expr, Value};

use super::context::Context;
use super::{Evaluator, functions};
use crate::declare::{Base, Number, Schema, TypeId, Units};
use crate::plain::{is_lenient, version_literal};
use crate::report::{at, listed};
use crate::resolve::instances::Typed;

/// Whether a version is one such as `0.0.0.beta`.
fn is_qualified_zero(version: &str) -> bool {
    let mut parts = version.splitn(4, '.');
    parts.by_ref().take(3).all(|number| parse_integer(number) == Some(0)) && parts.next().is_some()
}

/// Whether a quantity that nothing else gives a type is one of `scarpia_1_1`'s durations.
fn is_duration(quantity: Node<'_>) -> bool {
    let unit = quantity.text().rsplit(' ').next();
    quantity.dialect() >= Some(Dialect::Scarpia1_1) && DURATION_UNITS.iter().any(|(known, _)| Some(*known) == unit)
}

impl<'a> Evaluator<'a> {
    pub(super) fn literal(&mut self, node: Node<'a>, expected: &Arc<Schema<'a>>, cx: Context<'_, 'a>) -> Typed<'a> {
        let base = self.model.base_of(expected);
        let value = match (base, node.kind()) {
            (Base::Any, _) if self.is_number_or_string(expected) => {
                return self.number_or_string_literal(node, expected, cx);
            }
            (Base::List | Base::Any, Kind::List) => return self.list(node, expected, cx),
            (Base::Map | Base::Any, Kind::Map) => return self.map(node, expected, cx),
            (Base::Record, Kind::Map) => return self.record(node, expected, cx),
            (Base::Range, Kind::List) => return self.range(node, expected, cx),
            (Base::Any, Kind::Integer) if self.would_be_sent_as_string(node, cx) => {
                return self.inexact_integer(node, cx);
            }
            (Base::Any, _) => return self.infer_scalar(node, cx),
            (Base::Nil, Kind::Null) => Some(Value::Null),
            // Simple Profile files write null for "no value", and expressions compare with it.
            (_, Kind::Null) if cx.is_operand || node.is_simple_profile() => Some(Value::Null),
            (_, Kind::Null | Kind::List | Kind::Map)
            | (Base::List | Base::Map | Base::Record | Base::Range | Base::Nil, _) => {
                self.wrong_kind(node, expected, cx)
            }
            (Base::String, Kind::String) if !node.is_quantity() => Some(node.value_text().into()),
            (Base::String, _) if self.is_community_number(node, expected) && !is_lenient(node) => {
                Some(node.text().into())
            }
            (Base::String, _) => self.unquoted_string(node, expected, cx),
            (Base::Integer | Base::Float, _) => self.number(node, base, expected, cx),
            (Base::Boolean, _) => self.boolean(node, expected, cx),
            (Base::Scalar, _) => self.scalar(node, expected, cx),
            (Base::Version, _) => {
                let (version, problem) = version_literal(node);
                if let Some(problem) = problem {
                    self.warn(cx, problem);
                }
                if version.is_some() && node.is_simple_profile() && is_qualified_zero(node.text()) {
                    let message = "the version zero stands for no version, so it cannot have a qualifier";
                    self.warn(cx, at(Code::NonstandardValue, node, message));
                }
                version
            }
            (Base::Timestamp | Base::Bytes, Kind::String) if !node.is_quantity() => {
                let parsed = if base == Base::Bytes { bytes(node.text()) } else { timestamp(node) };
                parsed.map_err(|problem| self.warn(cx, at(Code::InvalidLiteral, node, problem))).ok()
            }
            (Base::Timestamp | Base::Bytes, _) => self.wrong_kind(node, expected, cx),
        };
        value.map_or_else(|| self.invalid(), |value| Typed::literal(value, expected))
    }

    fn infer_scalar(&mut self, node: Node<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let id = match node.kind() {
            Kind::Bool => TypeId::BOOLEAN,
            Kind::Integer => TypeId::INTEGER,
            Kind::Float => TypeId::FLOAT,
            Kind::String if node.is_quantity() && is_duration(node) => TypeId::DURATION,
            Kind::String if node.is_quantity() => {
                let diagnostic =
                    at(Code::TypeMismatch, node, format!("nothing says which scalar type `{}` has", node.text()));
                return self
                    .fault(cx, diagnostic.help("compare it with, add it to or store it in a value of a scalar type"));
            }
            Kind::String => TypeId::STRING,
            _ => return Typed::new(Expr::default(), self.model.plain(TypeId::ANY)),
        };
        self.literal(node, self.model.plain(id), cx)
    }

    fn wrong_kind(&mut self, node: Node<'a>, expected: &Schema<'a>, cx: Context<'_, 'a>) -> Option<Value> {
        let diagnostic = self.mismatch(
            node,
            if node.is_quantity() { "a number with a unit" } else { node.describe() },
            expected,
            cx,
        );
        let looks_like_path = ["self.", "nodes.", "inputs.", "event."].iter().any(|head| node.text().starts_with(head));
        if node.kind() == Kind::String && looks_like_path && node.dialect().is_some_and(Dialect::is_scarpia) {
            self.warn(cx, diagnostic.help("an expression stands inside `$( )`"));
            return None;
        }
        let sole_key = node.entries().next().filter(|_| node.entries().len() == 1).map(|(key, _)| key);
        let diagnostic = match sole_key.map(|key| (key, key.text().trim_start_matches('$'))) {
            Some((key, name)) if node.is_simple_profile() && key.text() != name => {
                diagnostic.fix("in Simple Profile a function has no `$`", [(key.span(), name.to_owned())])
            }
            Some((key, name)) if !is_lenient(node) && functions::is_builtin(name) => diagnostic.fix(
                format!("since TOSCA 2.0 a function starts with `$`: write `${name}`"),
                [(key.span(), format!("${name}"))],
            ),
            Some((key, name))
                if node.is_simple_profile()
                    && let Some(meant) = scarpia_grammar::nearest(name, SIMPLE_PROFILE_FUNCTIONS) =>
            {
                diagnostic.fix(format!("did you mean the function `{meant}`?"), [(key.span(), meant.to_owned())])
            }
            _ if node.as_name().is_some() && self.model.base_of(expected) == Base::List && !node.is_quantity() => {
                diagnostic.replace("put it in brackets", format!("[ {} ]", node.span().text()))
            }
            _ => diagnostic,
        };
        self.warn(cx, diagnostic);
        None
    }

    /// Reports a mismatch, as a warning with its own code where the file is read leniently. Says whether it is.
    fn tolerate(&mut self, node: Node<'a>, code: Code, mut diagnostic: Diagnostic, cx: Context<'_, 'a>) -> bool {
        if is_lenient(node) {
            diagnostic.code = code;
            diagnostic.severity = Severity::Warning;
        }
        self.warn(cx, diagnostic);
        is_lenient(node)
    }

    fn unquoted_string(&mut self, node: Node<'a>, expected: &Schema<'a>, cx: Context<'_, 'a>) -> Option<Value> {
        if node.is_quantity() {
            return self.wrong_kind(node, expected, cx);
        }
        let quoted = format!("\"{}\"", node.text());
        let diagnostic =
            self.mismatch(node, node.describe(), expected, cx).replace(format!("put it in quotes: `{quoted}`"), quoted);
        self.tolerate(node, Code::UnquotedString, diagnostic.safe(), cx).then(|| node.text().into())
    }

    fn quoted(&mut self, node: Node<'a>, expected: &Schema<'a>, cx: Context<'_, 'a>) -> bool {
        let bare = node.text().trim();
        let diagnostic = self.mismatch(node, "a string", expected, cx).label("the quotes make this a string");
        // Older tools read a bare number with a leading zero as octal.
        let is_ambiguous = matches!(bare.trim_start_matches(['+', '-']).as_bytes(), [b'0', b'0'..=b'9', ..]);
        let diagnostic = diagnostic.replace(format!("remove the quotes: `{bare}`"), bare).safe_if(!is_ambiguous);
        self.tolerate(node, Code::QuotedNumber, diagnostic, cx)
    }

    fn number(&mut self, node: Node<'a>, base: Base, expected: &Schema<'a>, cx: Context<'_, 'a>) -> Option<Value> {
        let text = node.text().trim();
        let kind = if node.kind() == Kind::String { plain_kind(text) } else { node.kind() };
        if kind != Kind::Integer && (kind, base) != (Kind::Float, Base::Float) {
            let digits: String =
                text.chars().filter(|c| !matches!(c, '_' | ',' | '\'') && !c.is_whitespace()).collect();
            if kind == Kind::String && parse_float(&digits).is_some() {
                let help = "a number has no separators between its digits, and a point before its fraction";
                self.warn(cx, self.mismatch(node, "a string", expected, cx).help(help));
                return None;
            }
            return self.wrong_kind(node, expected, cx);
        }
        if node.kind() == Kind::String && !self.quoted(node, expected, cx) {
            return None;
        }
        if kind == Kind::Integer && text.len() > 1 && text.starts_with('0') && text.as_bytes()[1].is_ascii_digit() {
            let decimal = parse_integer(text).unwrap_or_default();
            let diagnostic = at(
                Code::LeadingZero,
                node,
                format!("`{text}` is read as {decimal}, as YAML 1.2 says, but older tools read it as octal"),
            );
            self.warn(
                cx,
                diagnostic
                    .help(format!("write `{decimal}`, or `0o{decimal}` for octal"))
                    .replace(format!("write `{decimal}`"), decimal.to_string()),
            );
        }
        let value =
            if base == Base::Float { parse_float(text).map(Value::from) } else { parse_integer(text).map(Value::from) };
        if value.is_none() {
            self.warn(cx, at(Code::InvalidLiteral, node, "this integer does not fit 64 bits"));
        }
        value
    }

    fn boolean(&mut self, node: Node<'a>, expected: &Schema<'a>, cx: Context<'_, 'a>) -> Option<Value> {
        let Some(value) = node.as_bool() else { return self.wrong_kind(node, expected, cx) };
        let standard = if value { "true" } else { "false" };
        let respell = |diagnostic: Diagnostic| diagnostic.replace(format!("write `{standard}`"), standard).safe();
        let is_read = match node.kind() {
            Kind::Bool if node.text() == standard || is_lenient(node) => true,
            Kind::Bool => {
                self.warn(cx, respell(at(Code::NonstandardBoolean, node, "TOSCA 2.0 spells a boolean in lower case")));
                true
            }
            _ if plain_kind(node.text()) == Kind::Bool => self.quoted(node, expected, cx),
            _ => self.tolerate(
                node,
                Code::NonstandardBoolean,
                respell(self.mismatch(node, "a string in YAML 1.2", expected, cx)),
                cx,
            ),
        };
        is_read.then_some(value.into())
    }

    fn scalar(&mut self, node: Node<'a>, expected: &Schema<'a>, cx: Context<'_, 'a>) -> Option<Value> {
        let units = self.model[expected.type_id].units.as_deref()?;
        // The standard's own examples compare a scalar with a bare number.
        let is_bare_bound = cx.is_operand
            && matches!(node.kind(), Kind::Integer | Kind::Float)
            && !node.dialect().is_some_and(Dialect::is_scarpia);
        let text = if is_bare_bound { &format!("{} {}", node.text(), units.canonical) } else { node.text() };
        self.parse_scalar(text, expected.type_id, units, node, cx)
    }

    pub(super) fn parse_scalar(
        &mut self,
        text: &str,
        id: TypeId,
        units: &Units,
        node: Node<'a>,
        cx: Context<'_, 'a>,
    ) -> Option<Value> {
        let text = text.trim();
        let name = self.model[id].name;
        let unit_names = || units.all.iter().map(|(unit, _)| unit.as_str());
        let spaced = text.split_once(char::is_whitespace).map(|(number, unit)| (number, unit.trim_start()));
        let joined = || {
            (1..text.len().min(40))
                .rev()
                .filter_map(|at| text.split_at_checked(at))
                .find(|(number, _)| Number::parse(number).is_some())
        };
        let problem = match spaced
            .or_else(joined)
            .and_then(|(number, unit)| Some((Number::parse(number)?, number, unit)))
        {
            _ if spaced.is_none() && Number::parse(text).is_some() => {
                at(Code::InvalidLiteral, node, format!("`{text}` needs a unit, since it is a `{name}`"))
            }
            None => at(
                Code::InvalidLiteral,
                node,
                format!("a `{name}` is a number and a unit, such as `10 {}`, but this is `{text}`", units.canonical),
            ),
            Some((_, _, unit)) if units.find(unit).is_none() => {
                at(Code::UnknownUnit, node, format!("`{name}` has no unit `{unit}`")).suggest(unit, unit_names())
            }
            Some((_, digits, unit)) if spaced.is_none() && !units.is_lenient && node.dialect().is_some() => {
                let diagnostic = at(Code::InvalidLiteral, node, "a space stands between a number and its unit");
                // The text may be the result of a call, which a fix must not replace.
                if node.text().trim() == text {
                    diagnostic.replace("add the space", node.respelled(&format!("{digits} {unit}"))).safe()
                } else {
                    diagnostic.help("add the space")
                }
            }
            Some((number, _, unit)) => {
                let number = self.canonical_number(number, units.find(unit)?, units, node, cx)?;
                return Some(Value::scalar(number, units.canonical.clone()));
            }
        };
        self.warn(cx, problem.note(format!("its units are {}", listed(unit_names()))));
        None
    }

    fn canonical_number(
        &mut self,
        number: Number,
        multiplier: Number,
        units: &Units,
        node: Node<'a>,
        cx: Context<'_, 'a>,
    ) -> Option<Value> {
        let product = number.times(multiplier);
        let value = match (self.model[units.number].base, number, product.whole()) {
            (Base::Integer, Number::Integer(_), Some(whole)) => whole.into(),
            (Base::Integer, _, Some(whole)) if units.takes_fractions => whole.into(),
            (Base::Integer, _, _)
                if units.is_lenient
                    && let Some(whole) = Number::Float(product.as_f64().round()).whole() =>
            {
                whole.into()
            }
            (Base::Integer, Number::Float(_), _) => {
                self.warn(
                    cx,
                    at(Code::TypeMismatch, node, "the number of this scalar must be an integer")
                        .help("use a smaller unit"),
                );
                return None;
            }
            (Base::Integer, ..) => {
                self.warn(
                    cx,
                    at(
                        Code::InvalidLiteral,
                        node,
                        format!("in `{}`, this does not fit a 64-bit integer", units.canonical),
                    ),
                );
                return None;
            }
            _ => product.as_f64().into(),
        };
        self.validate(&value, self.model.plain(units.number), node, cx).then_some(value)
    }
}

pub(super) fn bytes(text: &str) -> Result<Value, String> {
    let packed: String = text.split_whitespace().collect();
    match base64::engine::general_purpose::STANDARD.decode(&packed) {
        Ok(_) => Ok(packed.as_str().into()),
        Err(_) => Err("bytes are written as Base64, and this text is not".to_owned()),
    }
}

fn timestamp(node: Node<'_>) -> Result<Value, String> {
    let text = node.text().trim();
    let relaxed = || is_lenient(node).then(|| yaml_timestamp(text)).filter(|text| Timestamp::parse(text).is_some());
    match Timestamp::parse(text) {
        Some(_) => Ok(text.into()),
        None if let Some(text) = relaxed() => Ok(text.as_str().into()),
        None if Timestamp::parse(&format!("{text}Z")).is_some() => {
            Err(format!("`{text}` needs a time zone: add `Z` or an offset such as `+01:00`"))
        }
        None => Err(format!("`{text}` is not a timestamp in RFC 3339 form, such as `2031-04-18T09:30:00Z`")),
    }
}

/// YAML 1.1's timestamps, which Simple Profile takes: short fields, spaces, and UTC by default.
fn yaml_timestamp(text: &str) -> String {
    let pad = |text: &str, separator: &str| {
        text.split(separator).map(|part| format!("{part:0>2}")).collect::<Vec<_>>().join(separator)
    };
    let Some((date, rest)) = text.split_once(['T', 't', ' ']) else { return pad(text, "-") };
    let (time, zone) = rest.split_at(rest.find(['Z', '+', '-']).unwrap_or(rest.len()));
    let zone = match zone.split_at_checked(1) {
        None | Some(("Z", "")) => "Z".to_owned(),
        Some((sign, offset)) => format!("{sign}{}{}", pad(offset, ":"), if offset.contains(':') { "" } else { ":00" }),
    };
    format!("{}T{}{zone}", pad(date, "-"), pad(time.trim(), ":"))
}
