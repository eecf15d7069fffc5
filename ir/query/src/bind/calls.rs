//! Checks calls of built-in and declared functions.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use scarpia_grammar::expression::Expression;
use scarpia_ir::internal::check_pattern;
use scarpia_ir::{Builtin, Expr, FunctionCall, Operand, Text, Value, build};

use super::types::{Shape, plain};
use super::{Bound, ErrorKind, Failure, Outcome, Scope, boolean};

/// The shapes that an argument may have, and their name in a message. No shape means any.
type Parameter = (&'static [Shape], &'static str);

const ANY: Parameter = (&[], "a value");
const BOOLEAN: Parameter = (&[Shape::Boolean], "a boolean");
const INTEGER: Parameter = (&[Shape::Integer], "an integer");
const NUMBER: Parameter = (&[Shape::Integer, Shape::Float], "a number");
const STRING: Parameter = (&[Shape::String, Shape::Version, Shape::Timestamp], "a string");
const LIST: Parameter = (&[Shape::List], "a list");
const MAP: Parameter = (&[Shape::Map, Shape::Record], "a map");
const COLLECTION: Parameter = (&[Shape::List, Shape::Map, Shape::Record], "a list or a map");
const SEQUENCE: Parameter = (&[Shape::String, Shape::Version, Shape::Timestamp, Shape::List], "a string or a list");
const SIZED: Parameter =
    (&[Shape::String, Shape::Bytes, Shape::List, Shape::Map, Shape::Record], "a string, a list or a map");

const MANY: usize = usize::MAX;

/// How many arguments a call takes, what they are (the last one repeats), and its result, unless the arguments decide it.
fn signature(call: Builtin) -> (RangeInclusive<usize>, &'static [Parameter], Option<&'static str>) {
    use Builtin as B;
    let test = Some("boolean");
    match call {
        B::And | B::Or => (1..=MANY, &[BOOLEAN], test),
        B::Not => (1..=1, &[BOOLEAN], test),
        B::Xor => (2..=2, &[BOOLEAN], test),
        B::Matches => (2..=2, &[STRING], test),
        B::HasPrefix | B::HasSuffix | B::Contains => (2..=2, &[SEQUENCE], test),
        B::HasKey => (2..=2, &[MAP, ANY], test),
        B::HasAllKeys | B::HasAnyKey => (2..=2, &[MAP, LIST], test),
        B::HasAllEntries | B::HasAnyEntry => (2..=2, &[COLLECTION, LIST], test),
        B::Length => (1..=1, &[SIZED], Some("integer")),
        B::Join => (1..=2, &[LIST, STRING], Some("string")),
        B::Token => (3..=3, &[STRING, STRING, INTEGER], Some("string")),
        B::Round | B::Floor | B::Ceil => (1..=1, &[NUMBER], Some("integer")),
        B::Union | B::Intersection => (1..=MANY, &[LIST], None),
        B::Concat | B::Sum | B::Product => (1..=MANY, &[ANY], None),
        B::Get => (2..=2, &[COLLECTION, ANY], None),
        B::List => (0..=MANY, &[ANY], Some("list")),
        B::Map => (0..=MANY, &[ANY], Some("map")),
        _ => (2..=2, &[ANY], None),
    }
}

impl Scope<'_, '_> {
    pub(super) fn call(&mut self, name: &str, at: &Range<usize>, args: &[Expression]) -> Outcome {
        use Builtin as B;
        let Some(call) = Builtin::from_name(name) else { return self.declared(name, at, args) };
        let (count, parameters, result) = signature(call);
        if !count.contains(&args.len()) {
            let wanted = match (*count.start(), *count.end()) {
                (1, 1) => "1 argument".into(),
                (_, MANY) => "at least 1 argument".into(),
                (least, most) if least == most => format!("{least} arguments"),
                (least, most) => format!("{least} or {most} arguments"),
            };
            let failure = Failure::mismatch(at, format!("`{name}` takes {wanted}, but has {}", args.len()));
            return Err(Box::new(Failure { is_final: true, ..*failure }));
        }
        match (call, args) {
            (B::ValidValues, [item, whole]) | (B::HasEntry, [whole, item]) => {
                return self.membership(item, whole, true);
            }
            (B::Equal | B::GreaterThan | B::GreaterOrEqual | B::LessThan | B::LessOrEqual, [left, right])
            | (B::Difference | B::Quotient | B::Remainder, [left, right]) => {
                return self.operation(call, name, [left, right], at, None);
            }
            _ => {}
        }
        let mut bound: Vec<Bound> = Vec::with_capacity(args.len());
        for (position, arg) in args.iter().enumerate() {
            let first = bound.first().map(|first| &first.schema);
            let hint = first.filter(|first| matches!(self.shape(first), Shape::List | Shape::Scalar));
            let value = self.value(arg, hint.filter(|_| call != B::Concat));
            let ((shapes, wanted), shape) = (parameters[position.min(parameters.len() - 1)], self.shape(&value.schema));
            if !(shapes.is_empty() || shape == Shape::Any || shapes.contains(&shape)) {
                let message = format!("`{name}` needs {wanted} here, but this is {}", self.describe(&value.schema));
                return Err(Failure::mismatch(&arg.range, message));
            }
            bound.push(value);
        }
        self.check_arguments(call, args, &bound)?;
        let first = bound.first().map_or_else(boolean, |first| first.schema.clone());
        let schema = match (result, call) {
            (Some(type_id), _) => plain(type_id),
            (_, B::Sum | B::Product) => return self.total(call, at, bound),
            (_, B::Get) => self.entry(&first),
            (_, B::Concat) if !matches!(self.shape(&first), Shape::List | Shape::Any) => plain("string"),
            _ => first.clone(),
        };
        let operand = if self.shape(&first) == Shape::Bytes { Some(Operand::Bytes) } else { self.operand(&[&first]) };
        Ok(Bound { expr: Expr::call(call, operand, bound.into_iter().map(|arg| arg.expr).collect()), schema })
    }

    /// The rules that tie one argument to another, or that look at its value.
    fn check_arguments(&self, call: Builtin, args: &[Expression], bound: &[Bound]) -> Outcome<()> {
        let [first, second] = bound else { return Ok(()) };
        let shapes = [self.shape(&first.schema), self.shape(&second.schema)];
        match (call, second.expr.as_literal()) {
            (Builtin::Matches, Some(Value::String(pattern))) => check_pattern(pattern)
                .map_err(|problem| Failure::mismatch(&args[1].range, format!("this pattern is not valid: {problem}"))),
            (Builtin::HasPrefix | Builtin::HasSuffix | Builtin::Contains, _)
                if !shapes.contains(&Shape::Any) && (shapes[0] == Shape::List) != (shapes[1] == Shape::List) =>
            {
                let message = format!("`{}` needs two strings or two lists", call.name());
                Err(Failure::mismatch(&args[1].range, message).help("to look for one entry, write `ENTRY in LIST`"))
            }
            _ => Ok(()),
        }
    }

    /// One flat call, however many arguments it has, with the type that a chain of operators would have.
    fn total(&self, call: Builtin, at: &Range<usize>, args: Vec<Bound>) -> Outcome {
        let typed = |schema| Bound { expr: Expr::default(), schema };
        let mut types = args.iter().map(|arg| typed(arg.schema.clone()));
        let first = types.next().and_then(|first| self.arithmetic(Builtin::Product, first, typed(plain("integer"))));
        let total = first.and_then(|first| types.try_fold(first, |a, b| self.arithmetic(call, typed(a.schema), b)));
        match total {
            Some(Bound { expr: Expr::Call(last), schema }) if last.call != Builtin::Concat => Ok(Bound {
                expr: Expr::call(call, last.operand, args.into_iter().map(|arg| arg.expr).collect()),
                schema,
            }),
            _ => Err(Failure::mismatch(at, format!("`{}` needs numbers, or scalars that go together", call.name()))),
        }
    }

    fn declared(&mut self, name: &str, at: &Range<usize>, args: &[Expression]) -> Outcome {
        let functions = &self.reader.graph().ir().functions;
        let Some(function) = functions.get(name) else {
            let known = Builtin::ALL.iter().map(|call| Text::from(call.name())).chain(functions.keys().cloned());
            let failure = Failure::new(ErrorKind::UnknownFunction, at, format!("there is no function `{name}`"));
            return Err(Box::new(Failure { is_final: true, ..*failure.among(name, known) }));
        };
        let args = args.iter().map(|arg| self.value(arg, None).expr).collect();
        let schema = match &function.signatures[..] {
            [only] => only.result.clone(),
            _ => None,
        };
        let call = build!(FunctionCall { function: name.into(), args });
        Ok(Bound { expr: Expr::Function(Arc::new(call)), schema: schema.unwrap_or_else(|| plain("any")) })
    }
}
