//! Proves that a condition holds for every value that meets some others.
//!
//! It knows bounds, lists of values, `and`, `or` and `not`. Invariant: where it finds no proof, the answer is no.

use scarpia_compiler::internal::profile::Formula;
use scarpia_ir::internal::{Constants, apply};
use scarpia_ir::{Builtin, Expr, Operand, Value, evaluate};

/// Nested alternatives multiply, so one proof gets this many steps.
const MAX_STEPS: usize = 100_000;

pub fn is_implied(premises: &[&Formula], goal: &Formula) -> bool {
    if premises.iter().any(|premise| premise.shape == goal.shape) {
        return true;
    }
    let premises: Vec<&Expr> = premises.iter().filter_map(|premise| premise.expr.as_ref()).collect();
    goal.expr.as_ref().is_some_and(|goal| Prover { steps_left: MAX_STEPS }.follows(&premises, goal))
}

struct Prover {
    steps_left: usize,
}

fn arguments(expr: &Expr, builtin: Builtin) -> Option<&[Expr]> {
    matches!(expr, Expr::Call(call) if call.call == builtin).then(|| expr.args())
}

impl Prover {
    fn follows(&mut self, premises: &[&Expr], goal: &Expr) -> bool {
        if let Some(parts) = arguments(goal, Builtin::And) {
            return parts.iter().all(|part| self.follows(premises, part));
        }
        is_always_true(goal)
            || premises.iter().any(|premise| self.follows_from(premise, goal))
            || arguments(goal, Builtin::Or).is_some_and(|ways| ways.iter().any(|way| self.follows(premises, way)))
    }

    fn follows_from(&mut self, premise: &Expr, goal: &Expr) -> bool {
        let Some(left) = self.steps_left.checked_sub(1) else { return false };
        self.steps_left = left;
        if premise == goal {
            return true;
        }
        if let Some(parts) = arguments(premise, Builtin::And) {
            return self.follows(&Vec::from_iter(parts), goal);
        }
        if let Some(ways) = arguments(premise, Builtin::Or) {
            return ways.iter().all(|way| self.follows(&[way], goal));
        }
        if let Some(choice) = Choice::of(premise) {
            return choice.always_gives(goal, true);
        }
        if let Some([denied]) = arguments(goal, Builtin::Not) {
            if let Some([known]) = arguments(premise, Builtin::Not) {
                return self.follows(&[denied], known);
            }
            return Choice::of(denied).is_some_and(|choice| choice.always_gives(premise, false));
        }
        Bound::of(premise).zip(Bound::of(goal)).is_some_and(|(known, wanted)| known.is_within(&wanted))
    }
}

fn is_always_true(goal: &Expr) -> bool {
    let is_of_any_length = |bound: Bound<'_>| {
        let is_length = arguments(bound.subject, Builtin::Length).is_some();
        is_length && bound.is_lower && !bound.is_strict && bound.limit.as_i64().is_some_and(|limit| limit <= 0)
    };
    *goal == Expr::Literal(true.into()) || Bound::of(goal).is_some_and(is_of_any_length)
}

/// The subject is one of these values.
struct Choice<'e> {
    subject: &'e Expr,
    values: &'e [Value],
}

impl<'e> Choice<'e> {
    fn of(expr: &'e Expr) -> Option<Self> {
        let Expr::Call(call) = expr else { return None };
        match (call.call, &call.args[..]) {
            (Builtin::ValidValues, [subject, Expr::Literal(list)]) => Some(Self { subject, values: list.as_list()? }),
            (Builtin::Equal, [subject, Expr::Literal(value)] | [Expr::Literal(value), subject]) => {
                Some(Self { subject, values: std::slice::from_ref(value) })
            }
            _ => None,
        }
    }

    fn always_gives(&self, condition: &Expr, result: bool) -> bool {
        self.values.iter().all(|value| {
            let closed = replaced(condition, self.subject, value);
            evaluate(&closed, &mut Constants(None)).is_ok_and(|found| found == Value::Bool(result))
        })
    }
}

fn replaced(expr: &Expr, subject: &Expr, value: &Value) -> Expr {
    match expr {
        _ if expr == subject => Expr::Literal(value.clone()),
        Expr::Call(call) => {
            let args = call.args.iter().map(|arg| replaced(arg, subject, value));
            Expr::call(call.call, call.operand, args.collect())
        }
        _ => expr.clone(),
    }
}

/// The subject is above or below a constant.
struct Bound<'e> {
    subject: &'e Expr,
    limit: Value,
    is_lower: bool,
    is_strict: bool,
    operand: Option<Operand>,
}

impl<'e> Bound<'e> {
    fn of(expr: &'e Expr) -> Option<Self> {
        let Expr::Call(call) = expr else { return None };
        let is_greater = match call.call {
            Builtin::GreaterThan | Builtin::GreaterOrEqual => true,
            Builtin::LessThan | Builtin::LessOrEqual => false,
            _ => return None,
        };
        let (subject, limit, is_lower) = match &call.args[..] {
            [subject, Expr::Literal(limit)] => (subject, limit.clone(), is_greater),
            [Expr::Literal(limit), subject] => (subject, limit.clone(), !is_greater),
            _ => return None,
        };
        let is_strict = matches!(call.call, Builtin::GreaterThan | Builtin::LessThan);
        let mut bound = Self { subject, limit, is_lower, is_strict, operand: call.operand };
        // Among integers, `> 0` is `>= 1`.
        if let (true, Some(Operand::Integer), &Value::Integer(limit)) = (is_strict, call.operand, &bound.limit) {
            bound.limit = limit.checked_add(if is_lower { 1 } else { -1 })?.into();
            bound.is_strict = false;
        }
        Some(bound)
    }

    fn is_within(&self, wanted: &Self) -> bool {
        let needs_margin = wanted.is_strict && !self.is_strict;
        let test = match (self.is_lower, needs_margin) {
            (true, true) => Builtin::GreaterThan,
            (true, false) => Builtin::GreaterOrEqual,
            (false, true) => Builtin::LessThan,
            (false, false) => Builtin::LessOrEqual,
        };
        let is_comparable =
            self.subject == wanted.subject && self.is_lower == wanted.is_lower && self.operand == wanted.operand;
        let limits = [self.limit.clone(), wanted.limit.clone()];
        is_comparable && apply(test, self.operand, &limits).is_ok_and(|found| found == Value::Bool(true))
    }
}
