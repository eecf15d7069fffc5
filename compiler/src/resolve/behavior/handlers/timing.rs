//! Reads when a Simple Profile trigger is active and how its condition is measured, as constants for the IR.
//!
//! Invariant: a setting that cannot be read is left out with a warning.

use crate::declare::TypeId;
use crate::report::at;
use crate::resolve::behavior::Behaviors;
use crate::resolve::instances::Cursor;
use crate::resolve::values::Context;
use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Kind;
use scarpia_grammar::yaml::Node;
use scarpia_ir as ir;
use scarpia_ir::Text;
use scarpia_ir::Value;

impl<'a> Behaviors<'_, 'a> {
    pub(super) fn schedule(&mut self, trigger: Node<'a>, cx: Context<'_, 'a>) -> Option<ir::Schedule> {
        let written = trigger.field(Key::Schedule)?;
        if written.kind() != Kind::Map {
            self.report_unusable(written, "a map of `start_time` and `end_time`");
        }
        let mut schedule = ir::Schedule::default();
        for (key, value) in written.entries() {
            let time = match key.text() {
                "start_time" => &mut schedule.start_time,
                "end_time" => &mut schedule.end_time,
                _ => {
                    self.report_unusable(key, "`start_time` or `end_time`");
                    continue;
                }
            };
            *time = self.setting(value, TypeId::TIMESTAMP, "a timestamp", |time| time.as_str().map(Text::from), cx);
        }
        Some(schedule).filter(|schedule| *schedule != ir::Schedule::default())
    }

    /// In seconds.
    pub(super) fn period(&mut self, trigger: Node<'a>, cx: Context<'_, 'a>) -> Option<f64> {
        let written = trigger.field(Key::Period)?;
        // OpenStack writes the seconds with no unit.
        let type_id = if matches!(written.kind(), Kind::Integer | Kind::Float) { TypeId::FLOAT } else { TypeId::TIME };
        let seconds = |period: &Value| {
            let number = period.as_scalar().map_or(period, |(number, _)| number);
            number.as_f64().filter(|seconds| seconds.is_finite() && *seconds >= 0.0)
        };
        self.setting(written, type_id, "a time such as `60 s`", seconds, cx)
    }

    pub(super) fn evaluations(&mut self, trigger: Node<'a>, cx: Context<'_, 'a>) -> Option<u64> {
        let count = |count: &Value| u32::try_from(count.as_i64()?).ok().map(u64::from);
        self.setting(trigger.field(Key::Evaluations)?, TypeId::INTEGER, "a count", count, cx)
    }

    pub(super) fn method(&mut self, trigger: Node<'a>, cx: Context<'_, 'a>) -> Option<Text> {
        self.setting(trigger.field(Key::Method)?, TypeId::STRING, "a string", |name| name.as_str().map(Text::from), cx)
    }

    fn setting<T>(
        &mut self,
        written: Node<'a>,
        type_id: TypeId,
        wanted: &str,
        read: impl Fn(&Value) -> Option<T>,
        cx: Context<'_, 'a>,
    ) -> Option<T> {
        let typed = self.evaluator.check_as(written, type_id, cx.probe());
        let value = typed.constant().filter(|_| !typed.traits.is_invalid).and_then(read);
        // In a policy type, a call has no value until a policy has the trigger.
        let is_open = written.call().is_some() && matches!(cx.this, Cursor::Sketch(_));
        if value.is_none() && !is_open {
            self.report_unusable(written, &format!("{wanted}, known at compile time"));
        }
        value
    }

    fn report_unusable(&mut self, written: Node<'a>, wanted: &str) {
        self.evaluator.report.add(at(
            Code::IgnoredKeyname,
            written,
            format!("this has no effect, as it should be {wanted}"),
        ));
    }
}
