//! Checks operators, and lowers them to the IR's calls.

use std::ops::Range;
use std::sync::Arc;

use scarpia_grammar::expression::{BinaryOperator, Expression, Kind, UnaryOperator};
use scarpia_ir::internal::{Base, Class, Form, Leniency};
use scarpia_ir::{Builtin, Expr, Operand, Schema, Value};

use super::types::{list_of, plain};
use super::{Bound, Failure, Outcome, Scope, boolean};

/// What a test of membership looks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sought {
    /// As `in` does: an entry of a list, a key of a map, or a part of a string.
    Member,
    /// An entry of a list or of a map.
    Entry,
}

/// Whether an expression takes its type from its surroundings.
pub(super) fn is_literal(expression: &Expression) -> bool {
    match &expression.kind {
        Kind::Path(_) | Kind::Call { .. } | Kind::For(_) | Kind::Select(..) => false,
        Kind::Map(entries) => {
            entries.iter().all(|[key, value]| (key.as_bare_name().is_some() || is_literal(key)) && is_literal(value))
        }
        Kind::List(items) => items.iter().all(is_literal),
        Kind::Unary(_, operand) => is_literal(operand),
        Kind::Binary(_, operands) => operands.iter().all(is_literal),
        Kind::Chain { first, rest } => is_literal(first) && rest.iter().all(|(_, operand)| is_literal(operand)),
        Kind::If(parts) => parts[1..].iter().all(is_literal),
        _ => true,
    }
}

fn test(call: Builtin, operand: Option<Operand>, args: Vec<Expr>) -> Bound {
    Bound { expr: Expr::call(call, operand, args), schema: boolean() }
}

/// Turns `f(f(a, b), c)` into `f(a, b, c)`, which applies from the left too.
fn flatten(expr: &mut Expr) {
    let Expr::Call(outer) = expr else { return };
    let outer = Arc::make_mut(outer);
    let Some(Expr::Call(inner)) = outer.args.first_mut() else { return };
    if inner.call == outer.call && outer.call != Builtin::Shift && inner.operand == outer.operand {
        let mut args = std::mem::take(&mut Arc::make_mut(inner).args);
        args.extend(outer.args.drain(1..));
        outer.args = args;
    }
}

impl Scope<'_, '_> {
    /// Binds two operands, each with the other's type as its hint.
    pub(super) fn pair(&mut self, left: &Expression, right: &Expression, hint: Option<&Schema>) -> [Bound; 2] {
        let is_reversed = is_literal(left) && !is_literal(right);
        let (leader, follower) = if is_reversed { (right, left) } else { (left, right) };
        let leader = self.value(leader, hint);
        let hint = hint.filter(|_| self.base(&leader.schema).is_number()).unwrap_or(&leader.schema);
        let follower = self.follower(follower, hint, &leader);
        if is_reversed { [follower, leader] } else { [leader, follower] }
    }

    /// A literal beside something that did not bind has no meaning, and so is not checked.
    fn follower(&mut self, expression: &Expression, hint: &Schema, leader: &Bound) -> Bound {
        if matches!(leader.expr, Expr::Variable(_)) && is_literal(expression) {
            return leader.clone();
        }
        self.value(expression, Some(hint))
    }

    pub(super) fn unary(&mut self, operator: UnaryOperator, operand: &Expression, hint: Option<&Schema>) -> Outcome {
        if operator == UnaryOperator::Not {
            return Ok(test(Builtin::Not, None, vec![self.expect(operand, &boolean())?.expr]));
        }
        let minus_one = Bound { expr: Expr::Literal(Value::Integer(-1)), schema: plain("integer") };
        let bound = self.value(operand, hint);
        let found = self.describe(&bound.schema);
        self.arithmetic(Builtin::Product, bound, minus_one)
            .ok_or_else(|| Failure::mismatch(&operand.range, format!("`-` needs a number, but this is {found}")))
    }

    pub(super) fn choice(&mut self, [condition, yes, no]: &[Expression; 3], hint: Option<&Schema>) -> Outcome {
        let condition = self.expect(condition, &boolean())?;
        let first = self.value(yes, hint);
        let second = self.value(no, hint.or(Some(&first.schema)));
        if !self.agree(&first.schema, &second.schema) {
            let [first, second] = [&first, &second].map(|branch| self.describe(&branch.schema));
            return Err(Failure::mismatch(&no.range, format!("`then` gives {first}, but `else` gives {second}")));
        }
        // As in a template, a string that is written out beside a version or a timestamp is one too.
        let is_read_as_second = is_literal(yes) && matches!(self.base(&second.schema), Base::Version | Base::Timestamp);
        let is_wider =
            self.base(&first.schema) == Base::Any || self.base(&second.schema) == Base::Float || is_read_as_second;
        let schema = if is_wider { second.schema } else { first.schema };
        Ok(Bound { expr: Expr::call(Builtin::If, None, vec![condition.expr, first.expr, second.expr]), schema })
    }

    pub(super) fn binary(
        &mut self,
        operator: BinaryOperator,
        [left, right]: &[Expression; 2],
        range: &Range<usize>,
        hint: Option<&Schema>,
    ) -> Outcome {
        use BinaryOperator as O;
        let call = match operator {
            O::And | O::Or => {
                let args = vec![self.side(left), self.side(right)];
                return Ok(test(if operator == O::And { Builtin::And } else { Builtin::Or }, None, args));
            }
            O::In => return self.membership(left, right, Sought::Member),
            O::Equal | O::NotEqual => Builtin::Equal,
            O::Less => Builtin::LessThan,
            O::LessOrEqual => Builtin::LessOrEqual,
            O::Greater => Builtin::GreaterThan,
            O::GreaterOrEqual => Builtin::GreaterOrEqual,
            O::Add => Builtin::Sum,
            O::Subtract => Builtin::Difference,
            O::Multiply => Builtin::Product,
            O::Divide => Builtin::Quotient,
            O::Remainder => Builtin::Remainder,
        };
        let bound = self.operation(call, operator.symbol(), [left, right], range, hint)?;
        Ok(if operator == O::NotEqual { test(Builtin::Not, None, vec![bound.expr]) } else { bound })
    }

    /// An operand of `and` or `or`. Each is on record apart, under an empty range, so that one cannot spoil another.
    fn side(&mut self, operand: &Expression) -> Expr {
        self.record(operand.range.end..operand.range.end, |scope| scope.expect(operand, &boolean())).expr
    }

    /// Makes one call of a long chain. No call subtracts many operands, so `a - b` is `a + -b`.
    pub(super) fn chain(
        &mut self,
        first: &Expression,
        rest: &[(BinaryOperator, Expression)],
        hint: Option<&Schema>,
    ) -> Outcome {
        use BinaryOperator as O;
        let operands = std::iter::once(first).chain(rest.iter().map(|(_, operand)| operand));
        let call = match rest.first() {
            Some((O::And, _)) => Builtin::And,
            Some((O::Or, _)) => Builtin::Or,
            Some((O::Multiply, _)) => Builtin::Product,
            _ => Builtin::Sum,
        };
        if matches!(call, Builtin::And | Builtin::Or) {
            return Ok(test(call, None, operands.map(|operand| self.side(operand)).collect()));
        }
        // A quantity takes its type from the surroundings, or else from the first operand that has one.
        let mut hint = hint.filter(|hint| self.base(hint) == Base::Scalar).cloned();
        if hint.is_none() && is_literal(first) {
            let leader = operands.into_iter().find(|operand| !is_literal(operand));
            hint = leader.map(|leader| self.value(leader, None).schema);
        }
        let mut total = self.value(first, hint.as_ref());
        for (operator, operand) in rest {
            let hint = hint.as_ref().unwrap_or(&total.schema);
            // A timestamp has no negative.
            let is_from_instant = *operator == O::Subtract && self.base(&total.schema) == Base::Timestamp;
            let call = if is_from_instant { Builtin::Difference } else { call };
            let next = match operator {
                O::Subtract if is_from_instant => self.follower(operand, &total.schema, &total),
                O::Subtract => self.unary(UnaryOperator::Negate, operand, Some(hint))?,
                _ => self.follower(operand, hint, &total),
            };
            let found = format!("{} and {}", self.describe(&total.schema), self.describe(&next.schema));
            total = self.arithmetic(call, total, next).ok_or_else(|| {
                Failure::mismatch(&operand.range, format!("`{}` cannot take {found}", operator.symbol()))
            })?;
            flatten(&mut total.expr);
        }
        Ok(total)
    }

    /// A comparison, or arithmetic, on two operands.
    pub(super) fn operation(
        &mut self,
        call: Builtin,
        written: &str,
        [left, right]: [&Expression; 2],
        range: &Range<usize>,
        hint: Option<&Schema>,
    ) -> Outcome {
        let row = call.row();
        let is_arithmetic = matches!(row.form, Form::Addition | Form::Scaling);
        let [left, right] = self.pair(left, right, hint.filter(|hint| self.base(hint) == Base::Scalar));
        let schemas = [left.schema.clone(), right.schema.clone()];
        let bases = [self.base(&schemas[0]), self.base(&schemas[1])];
        let is_ordered =
            |base: &Base| Class::ORDERED.admits(*base) || (*base == Base::Bytes && row.allows(Leniency::OrderedBytes));
        let bound = if is_arithmetic {
            self.arithmetic(call, left, right)
        } else if self.agree(&left.schema, &right.schema)
            && (row.form == Form::Equality || bases.iter().all(is_ordered))
        {
            Some(test(call, self.operand(&[&left.schema, &right.schema]), vec![left.expr, right.expr]))
        } else {
            None
        };
        bound.ok_or_else(|| {
            let [left, right] = schemas.map(|schema| self.describe(&schema));
            let verb = if is_arithmetic { "take" } else { "compare" };
            let failure = Failure::mismatch(range, format!("`{written}` cannot {verb} {left} and {right}"));
            let has_number = bases.iter().any(|base| base.is_number());
            match bases.iter().find(|base| !base.is_number()) {
                Some(Base::Version) if has_number => failure.help("a version needs quotes, as in \"1.30\""),
                Some(Base::Scalar) if has_number => failure.help("give the number a unit"),
                Some(Base::String) if has_number && call == Builtin::Sum => {
                    failure.help("`concat(a, b)` joins any values")
                }
                _ => failure,
            }
        })
    }

    /// `None` if the call cannot take these types.
    pub(super) fn arithmetic(&self, call: Builtin, left: Bound, right: Bound) -> Option<Bound> {
        use {Base as S, Builtin as B};
        if let Some(bound) = self.time_arithmetic(call, &left, &right) {
            return Some(bound);
        }
        let is_textual = |base| matches!(base, S::String | S::Version | S::Timestamp | S::Any);
        let [a, b] = [&left, &right].map(|operand| self.base(&operand.schema));
        let (call, schema) = match (call, a, b) {
            (B::Sum, S::String, other) | (B::Sum, other, S::String) if is_textual(other) => {
                (B::Concat, plain("string"))
            }
            (B::Sum, S::List, S::List) => (B::Concat, left.schema),
            (_, S::Integer, S::Integer) if call != B::Quotient => (call, plain("integer")),
            _ if a.is_number() && b.is_number() => (call, plain("float")),
            (B::Sum | B::Difference, S::Scalar, S::Scalar) if self.agree(&left.schema, &right.schema) => {
                (call, left.schema)
            }
            (B::Product | B::Quotient | B::Remainder, S::Scalar, S::Integer | S::Float) => (call, left.schema),
            (B::Product, S::Integer | S::Float, S::Scalar) => (call, right.schema),
            (_, S::Any, S::Any | S::Integer | S::Float | S::Scalar)
            | (_, S::Integer | S::Float | S::Scalar, S::Any) => (call, plain("any")),
            _ => return None,
        };
        let operand = self.number_operand(&schema);
        Some(Bound { expr: Expr::call(call, operand, vec![left.expr, right.expr]), schema })
    }

    /// Whether `whole` has `item`.
    pub(super) fn membership(&mut self, item: &Expression, whole: &Expression, sought: Sought) -> Outcome {
        let (part, all) = if is_literal(whole) {
            let part = self.value(item, None);
            let all = self.follower(whole, &list_of(part.schema.clone()), &part);
            (part, all)
        } else {
            let all = self.value(whole, None);
            let is_of_entries = sought == Sought::Entry || self.base(&all.schema) == Base::List;
            let hint = if is_of_entries { self.entry(&all.schema) } else { plain("any") };
            (self.follower(item, &hint, &all), all)
        };
        let (call, wanted) = match self.base(&all.schema) {
            Base::Map | Base::Record if sought == Sought::Member => (Builtin::HasKey, plain("any")),
            Base::String if sought == Sought::Member => (Builtin::Contains, plain("string")),
            Base::List | Base::Map | Base::Any => (Builtin::HasEntry, self.entry(&all.schema)),
            _ => {
                let message = format!("expected a list or a map, but this is {}", self.describe(&all.schema));
                return Err(Failure::mismatch(&whole.range, message));
            }
        };
        if !self.agree(&part.schema, &wanted) {
            let wanted = self.describe(&wanted);
            let found = self.describe(&part.schema);
            return Err(Failure::mismatch(&item.range, format!("this is {found}, but is looked for as {wanted}")));
        }
        Ok(test(call, self.operand(&[&part.schema, &wanted]), vec![all.expr, part.expr]))
    }
}
