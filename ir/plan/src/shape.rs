//! Takes a value that may be known only in part, and gives its parts.

use scarpia_ir::internal::Declared;
use scarpia_ir::{Builtin, Expr, Map, Value};

/// The entries of a map that is spelled out, even if some of them are unknown.
pub(crate) fn entries(expr: &Expr) -> Option<Map<Expr>> {
    match expr {
        Expr::Literal(value @ Value::Map(map)) if value.as_scalar().is_none() => {
            Some(map.iter().map(|(key, value)| (key.clone(), Expr::Literal(value.clone()))).collect())
        }
        Expr::Call(call) if call.call == Builtin::Map => {
            call.args.chunks_exact(2).map(|pair| Some((pair[0].as_literal()?.to_text(), pair[1].clone()))).collect()
        }
        _ => None,
    }
}

pub(crate) fn items(expr: &Expr) -> Option<Vec<Expr>> {
    match expr {
        Expr::Literal(Value::List(items)) => Some(items.iter().cloned().map(Expr::Literal).collect()),
        Expr::Call(call) if call.call == Builtin::List => Some(call.args.clone()),
        _ => None,
    }
}

/// Whether a value has an immutable part that is set, or may have one.
pub(crate) fn sets_immutable(declared: &Declared<'_>, value: &Expr) -> bool {
    match (value, entries(value), items(value)) {
        (Expr::Literal(Value::Null), ..) => false,
        _ if declared.is_immutable() => true,
        (_, Some(entries), _) => entries.iter().any(|(key, part)| sets_immutable(&declared.at_key(key), part)),
        (.., Some(items)) => items.iter().any(|item| sets_immutable(&declared.entry(), item)),
        (Expr::Literal(_), ..) => false,
        _ => declared.holds_immutable(),
    }
}
