//! Checks arithmetic on timestamps: one plus or minus a duration is a timestamp, and two differ by a duration.

use scarpia_ir::internal::{Base, DURATION, Timestamp};
use scarpia_ir::{Builtin, Expr, Operand, Schema, Value};

use super::types::plain;
use super::{Bound, Scope};

/// A shift of a shift is one shift by the sum, so that a long chain of durations does not nest.
fn shifted(start: &Expr, length: Expr) -> Expr {
    let is_shift = matches!(start, Expr::Call(inner) if inner.call == Builtin::Shift);
    let ([origin, earlier], true) = (start.args(), is_shift) else {
        return Expr::call(Builtin::Shift, None, vec![start.clone(), length]);
    };
    let mut terms = match earlier {
        Expr::Call(sum) if sum.call == Builtin::Sum => sum.args.clone(),
        _ => vec![earlier.clone()],
    };
    terms.push(length);
    Expr::call(Builtin::Shift, None, vec![origin.clone(), Expr::call(Builtin::Sum, Some(Operand::Integer), terms)])
}

impl Scope<'_, '_> {
    fn is_duration(&self, schema: &Schema) -> bool {
        self.data_type(schema).is_some_and(|data| {
            (schema.type_id == DURATION || data.ancestors.iter().any(|id| id == DURATION))
                && data.unit.as_deref() == Some("ms")
                && data.number.as_deref() == Some("integer")
        })
    }

    /// A string has no type of its own, so one that is written as a timestamp counts.
    fn is_instant(&self, operand: &Bound) -> bool {
        let text = operand.expr.as_literal().and_then(Value::as_str);
        self.base(&operand.schema) == Base::Timestamp || text.and_then(Timestamp::parse).is_some()
    }

    /// One step of `sum`, whose durations may come before its timestamp.
    pub(super) fn time_sum(&self, left: Bound, right: Bound) -> Option<Bound> {
        if self.is_duration(&left.schema) && self.is_duration(&right.schema) {
            return self.arithmetic(Builtin::Sum, left, right);
        }
        self.time_arithmetic(Builtin::Sum, &left, &right)
    }

    /// `None` unless this is a sum or a difference that has a timestamp in it, and means something.
    pub(super) fn time_arithmetic(&self, call: Builtin, left: &Bound, right: &Bound) -> Option<Bound> {
        let shift =
            |start: &Bound, length: Expr| Bound { expr: shifted(&start.expr, length), schema: plain("timestamp") };
        match call {
            Builtin::Sum if self.is_instant(left) && self.is_duration(&right.schema) => {
                Some(shift(left, right.expr.clone()))
            }
            Builtin::Sum if self.is_duration(&left.schema) && self.is_instant(right) => {
                Some(shift(right, left.expr.clone()))
            }
            Builtin::Difference if self.is_instant(left) && self.is_duration(&right.schema) => {
                let factors = vec![right.expr.clone(), Expr::Literal(Value::Integer(-1))];
                Some(shift(left, Expr::call(Builtin::Product, Some(Operand::Integer), factors)))
            }
            Builtin::Difference if self.is_instant(left) && self.is_instant(right) => Some(Bound {
                expr: Expr::call(Builtin::Elapsed, None, vec![left.expr.clone(), right.expr.clone()]),
                schema: plain(DURATION),
            }),
            _ => None,
        }
    }
}
