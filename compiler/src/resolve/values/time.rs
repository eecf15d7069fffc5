//! Types `now()`, and sums and differences that have a timestamp in them.

use scarpia_grammar::yaml::Call;
use scarpia_grammar::{Code, Dialect, NEEDS_1_1};
use scarpia_ir::{Builtin, Expr};

use super::Evaluator;
use super::context::Context;
use super::mutability::Cause;
use super::operands::holds_quantity;
use crate::declare::{Base, Schema, TypeId};
use crate::report::at;
use crate::resolve::instances::Typed;

impl<'a> Evaluator<'a> {
    pub(super) fn now(&mut self, call: Call<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        if cx.event.is_none() {
            let message = "only the condition and the activities of a handler can call `now`";
            let diagnostic = at(Code::InvalidCall, call.node, message)
                .note("a value that follows the clock would change all the time")
                .help("to act at a certain time, give a handler the event `{ at: TIMESTAMP }`");
            return self.fault(cx, diagnostic);
        }
        let mut typed = Typed::new(Expr::call(Builtin::Now, None, Vec::new()), self.model.plain(TypeId::TIMESTAMP));
        typed.traits.mutable = self.reason(call.name_node, Cause::Event);
        typed
    }

    /// `calls` has those of the operands that have a type of their own.
    pub(super) fn is_about_time(&self, call: Call<'a>, calls: &[Option<Typed<'a>>], expected: &Schema<'a>) -> bool {
        let count = |base| calls.iter().flatten().filter(|typed| self.model.base_of(&typed.schema) == base).count();
        let has_length = count(Base::Scalar) > 0 || call.args.iter().any(holds_quantity);
        let wants_timestamp = self.model.base_of(expected) == Base::Timestamp;
        match call.node.dialect() {
            _ if calls.len() < 2 => false,
            Some(Dialect::Scarpia1_1) => count(Base::Timestamp) > 0 || (wants_timestamp && has_length),
            // It is an error there either way, and this one has the hint.
            Some(Dialect::Scarpia1_0) => count(Base::Timestamp) > usize::from(!has_length),
            _ => false,
        }
    }

    /// `builtin` is the sum or the difference.
    pub(super) fn time_arithmetic(
        &mut self,
        builtin: Builtin,
        call: Call<'a>,
        calls: Vec<Option<Typed<'a>>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        if call.node.dialect() < Some(Dialect::Scarpia1_1) {
            let diagnostic = at(Code::TypeMismatch, call.node, "`scarpia_1_0` has no arithmetic on timestamps");
            return self.fault(cx, diagnostic.help(NEEDS_1_1));
        }
        let has_timestamp = calls.iter().flatten().any(|typed| self.is_timestamp(typed));
        let mut total: Option<Typed<'a>> = None;
        for (node, known) in call.args.iter().zip(calls) {
            let is_timestamp = match &known {
                Some(typed) if self.model.base_of(&typed.schema) == Base::Any => !has_timestamp && total.is_none(),
                Some(typed) => self.is_timestamp(typed),
                None => node.as_str().is_some_and(|text| !text.contains(' ')),
            };
            let wanted = self.model.plain(if is_timestamp { TypeId::TIMESTAMP } else { TypeId::DURATION });
            let operand = match known {
                Some(typed) => self.fit(typed, wanted, node, cx.operand()),
                None => self.check(node, wanted, cx.operand()),
            };
            total = Some(match total {
                Some(left) => self.time_step(builtin, call, left, operand, cx),
                None => operand,
            });
        }
        total.unwrap_or_else(|| self.invalid())
    }

    fn is_timestamp(&self, typed: &Typed<'a>) -> bool {
        self.model.base_of(&typed.schema) == Base::Timestamp
    }

    /// Each operand is a timestamp or a duration.
    fn time_step(
        &mut self,
        builtin: Builtin,
        call: Call<'a>,
        left: Typed<'a>,
        right: Typed<'a>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        if left.traits.is_invalid || right.traits.is_invalid {
            return self.invalid();
        }
        let timestamp = self.model.plain(TypeId::TIMESTAMP);
        let duration = self.model.plain(TypeId::DURATION);
        let problem = match (self.is_timestamp(&left), builtin, self.is_timestamp(&right)) {
            (false, _, false) => return self.arithmetic(builtin, call, vec![left, right], duration, cx),
            (true, Builtin::Sum, false) => {
                return self.apply(Builtin::Shift, None, [left, right], timestamp, call.node, cx);
            }
            (false, Builtin::Sum, true) => {
                return self.apply(Builtin::Shift, None, [right, left], timestamp, call.node, cx);
            }
            (true, Builtin::Sum, true) => "two timestamps cannot be added",
            (true, _, true) => return self.apply(Builtin::Elapsed, None, [left, right], duration, call.node, cx),
            (true, _, false) => {
                let minus_one = Typed::literal(-1, self.model.plain(TypeId::INTEGER));
                let back = self.arithmetic(Builtin::Product, call, vec![right, minus_one], duration, cx);
                return self.apply(Builtin::Shift, None, [left, back], timestamp, call.node, cx);
            }
            (false, _, true) => "a timestamp cannot be taken from a duration",
        };
        let note = "a timestamp plus or minus a duration is a timestamp, and two timestamps differ by a duration";
        self.fault(cx, at(Code::TypeMismatch, call.node, problem).note(note))
    }
}
