//! Resolves the events that the clock raises: `every`, `at`, and `when` with its `for`.

use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_ir::internal::milliseconds;
use scarpia_ir::{self as ir, EventKind, Expr, build};

use crate::declare::TypeId;
use crate::report::at;
use crate::resolve::behavior::Behaviors;
use crate::resolve::instances::Cursor;
use crate::resolve::request::Goal;
use crate::resolve::values::Context;

impl<'a> Behaviors<'_, 'a> {
    /// `None` if it has an error.
    pub(super) fn timer(&mut self, event: Node<'a>, cx: Context<'_, 'a>) -> Option<ir::Event> {
        // These values are live like those of properties, so they have no `event` and no clock.
        let cx = Context { event: None, ..cx };
        let written = |key| event.entry(key).map(|(_, value)| value);
        if let Some(period) = written(Key::Every) {
            let duration_ms = Some(self.length_of_time(period, 1, cx)?);
            return Some(build!(ir::Event { kind: EventKind::Every, duration_ms }));
        }
        if let Some(time) = written(Key::At) {
            return Some(build!(ir::Event {
                kind: EventKind::At,
                expr: Some(self.watched(time, TypeId::TIMESTAMP, cx)?)
            }));
        }
        let condition = self.watched(written(Key::When)?, TypeId::BOOLEAN, cx);
        let length = written(Key::For).map_or(Some(0), |length| self.length_of_time(length, 0, cx))?;
        Some(build!(ir::Event {
            kind: EventKind::When,
            expr: Some(condition?),
            duration_ms: (length > 0).then_some(length)
        }))
    }

    fn watched(&mut self, value: Node<'a>, type_id: TypeId, cx: Context<'_, 'a>) -> Option<Expr> {
        let typed = self.evaluator.check_as(value, type_id, cx);
        if type_id == TypeId::TIMESTAMP && typed.traits.is_sensitive {
            self.evaluator
                .warn(cx, at(Code::TypeMismatch, value, "this is a secret, and a snapshot keeps the time of a timer"));
            return None;
        }
        (!typed.traits.is_invalid).then_some(typed.expr)
    }

    /// In milliseconds. Where only an instance or an input can tell, `least` stands in.
    fn length_of_time(&mut self, written: Node<'a>, least: u64, cx: Context<'_, 'a>) -> Option<u64> {
        let typed = self.evaluator.check_as(written, TypeId::DURATION, cx);
        let may_be_open = matches!(cx.this, Cursor::Sketch(_)) || self.evaluator.goal == Goal::Check;
        let length = typed.constant().and_then(milliseconds).and_then(|length| u64::try_from(length).ok());
        let problem = match (typed.constant(), typed.traits.mutable) {
            _ if typed.traits.is_invalid => return None,
            _ if length.is_some_and(|length| length >= least) => return length,
            (Some(_), _) if least == 0 => at(Code::InvalidLiteral, written, "this must be a duration of 0 or more"),
            (Some(_), _) => at(Code::InvalidLiteral, written, "a period must be a duration above 0"),
            (None, Some(reason)) => {
                let message = "the length of a timer cannot depend on mutable data".to_owned();
                self.evaluator.mutable_chain(written, reason, message).help("`at` takes a time that may change")
            }
            (None, None) if may_be_open => return Some(least),
            (None, None) => at(Code::OpenCount, written, "the length of a timer must be known at compile time")
                .help("give values to the inputs that it depends on"),
        };
        self.evaluator.warn(cx, problem);
        None
    }
}
