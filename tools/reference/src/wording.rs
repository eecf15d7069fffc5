//! The words that the reference and the comparison share. Nothing here is escaped.

use std::sync::Arc;

use scarpia_compiler::Span;
use scarpia_compiler::internal::profile::{Count, Formula, Profile, Schema, Units};
use scarpia_ir::internal::display::{Printer, in_best_unit};
use scarpia_ir::{self as ir, Builtin, Expr, Value, build};

/// Such as `1`, `0 to 4` and `1 or more`.
pub fn count(count: &Count) -> String {
    match count.max {
        Some(max) if max == count.min => max.to_string(),
        Some(max) => format!("{} to {max}", count.min),
        None if count.min == 0 => "any number".to_owned(),
        None => format!("{} or more", count.min),
    }
}

/// A validation of a value of that schema, in the same words for every dialect: `value >= 1 GB`.
pub fn condition(profile: &Profile, schema: &Schema, formula: &Formula) -> String {
    // The compiler rewrites a pattern of Simple Profile, and its author would not know it again.
    let Some(expr) = formula.expr.as_ref().filter(|expr| !is_call(expr, Builtin::Matches)) else {
        return formula.text.clone();
    };
    let expr = match &profile.types[schema.type_index].units {
        Some(units) => with_best_units(expr, units),
        None => expr.clone(),
    };
    // The two ends of a range read better without the printer's parentheses.
    let is_bound = |part: &Expr| is_call(part, Builtin::GreaterOrEqual) || is_call(part, Builtin::LessOrEqual);
    let is_range = is_call(&expr, Builtin::And) && expr.args().iter().all(is_bound);
    let parts = if is_range { expr.args() } else { std::slice::from_ref(&expr) };
    parts.iter().map(|part| Printer::default().expr(part)).collect::<Vec<_>>().join(" and ")
}

fn is_call(expr: &Expr, builtin: Builtin) -> bool {
    matches!(expr, Expr::Call(call) if call.call == builtin)
}

fn with_best_units(expr: &Expr, units: &Units) -> Expr {
    match expr {
        Expr::Call(call) => {
            let args = call.args.iter().map(|arg| with_best_units(arg, units));
            Expr::call(call.call, call.operand, args.collect())
        }
        Expr::Literal(Value::List(items)) => {
            let items = items.iter().map(|item| with_best_units(&Expr::Literal(item.clone()), units));
            Expr::call(Builtin::List, None, items.collect())
        }
        Expr::Literal(value) if value.as_scalar().is_some_and(|(_, unit)| unit == units.canonical.as_str()) => {
            let scalar = build!(ir::Type { units: units.sizes.clone() });
            let types = build!(ir::Types { data: [("scalar", scalar)].into_iter().collect() });
            let text = in_best_unit(value, "scalar", &types);
            let parts = text.split_once(' ').and_then(|(number, unit)| Some((number.parse::<f64>().ok()?, unit)));
            parts.map_or_else(|| expr.clone(), |(number, unit)| Expr::Literal(Value::scalar(number.into(), unit)))
        }
        _ => expr.clone(),
    }
}

/// Tells one place from every other in the same profile.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    file: usize,
    start: usize,
}

impl Place {
    pub fn of(span: &Span) -> Self {
        Self { file: Arc::as_ptr(&span.file).addr(), start: span.range.start }
    }
}

pub fn is_builtin(span: &Span) -> bool {
    span.file.name().starts_with("builtin:")
}

pub fn is_secret(profile: &Profile, value: &Formula) -> bool {
    profile.secrets.iter().any(|secret| Place::of(secret) == Place::of(&value.span))
}
