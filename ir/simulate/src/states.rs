//! Finds a constant that an expectation compares with an attribute, and that is no state of the attribute's
//! `transitions`. Such a comparison has the same result whatever happens.

use scarpia_engine::internal::Revision;
use scarpia_ir::internal::is_state;
use scarpia_ir::{Builtin, Expr, Part, Text, Transition, Value};

pub(crate) struct UnknownState<'e> {
    pub value: &'e Value,
    pub attribute: &'e Text,
    pub transitions: &'e [Transition],
}

/// The first one in an expression.
pub(crate) fn unknown_state<'e>(revision: &'e Revision, expr: &'e Expr) -> Option<UnknownState<'e>> {
    let own = match expr {
        Expr::Call(call) if matches!(call.call, Builtin::Equal | Builtin::HasEntry) => match &call.args[..] {
            [left, right] => compare(revision, left, right).or_else(|| compare(revision, right, left)),
            _ => None,
        },
        _ => None,
    };
    own.or_else(|| expr.args().iter().find_map(|arg| unknown_state(revision, arg)))
}

/// Each side is one value, or a list of them.
fn compare<'e>(revision: &'e Revision, read: &'e Expr, constant: &'e Expr) -> Option<UnknownState<'e>> {
    let tables: Vec<_> = items(read).iter().map(|item| table(revision, item)).collect::<Option<_>>()?;
    let &(attribute, transitions) = tables.first()?;
    let is_known = |value: &Value| value.is_null() || tables.iter().any(|(_, table)| is_state(table, value));
    let literals = items(constant).iter().filter_map(Expr::as_literal).filter(|value| !is_known(value));
    let mut values = literals.flat_map(|value| value.as_list().unwrap_or(std::slice::from_ref(value)));
    values.find(|value| !is_known(value)).map(|value| UnknownState { value, attribute, transitions })
}

fn items(expr: &Expr) -> &[Expr] {
    match expr {
        Expr::Call(call) if call.call == Builtin::List => &call.args,
        _ => std::slice::from_ref(expr),
    }
}

/// The name and the `transitions` of the attribute that an expression reads, if that is all that it does.
fn table<'e>(revision: &'e Revision, expr: &'e Expr) -> Option<(&'e Text, &'e [Transition])> {
    let Expr::Ref(reference) = expr else { return None };
    let name = reference.attribute.as_ref()?;
    let entity = revision.get(reference.entity.as_ref()?)?;
    let (_, attributes) = entity.definitions(Part::of(reference), &revision.ir().types)?;
    Some((name, &attributes.get(name)?.transitions))
}
