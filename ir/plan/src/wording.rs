//! Definitions as the lines that a reviewer reads. Each part that a plan compares is in them.

use scarpia_ir::internal::Declared;
use scarpia_ir::internal::display::{Ends, Printer, SENSITIVE, value_path};
use scarpia_ir::{Activity, Artifact, Concurrency, Expr, Handler, Implementation, Map, OpenRequirement, Output};
use scarpia_ir::{Slot, Type};

use crate::instance::Instance;
use crate::revision::Revision;

/// How much of a digest shows, with its algorithm.
const DIGEST_LENGTH: usize = 19;

pub(crate) struct Wording<'a> {
    printer: Printer<'a>,
    data_types: &'a Map<Type>,
}

/// The lines under a heading, or nothing if there are none.
fn section(heading: &str, lines: impl IntoIterator<Item = String>) -> Vec<String> {
    let lines: Vec<String> = lines.into_iter().map(|line| format!("  {line}")).collect();
    (!lines.is_empty()).then(|| format!("{heading}:")).into_iter().chain(lines).collect()
}

impl<'a> Wording<'a> {
    pub fn new(revision: &Revision<'a>, it: &Instance<'a>) -> Self {
        let ends = it.relationship().map(|it| Ends { source: &it.source, target: &it.target });
        Self { printer: Printer { this: it.id, ends, ..Printer::default() }, data_types: &revision.ir.types.data }
    }

    pub fn handler(&self, handler: &Handler) -> Vec<String> {
        let display = |all: &[Activity]| Vec::from_iter(all.iter().flat_map(|it| self.printer.activity(it)));
        let mut lines = vec![format!("on {}", self.printer.event(&handler.event))];
        lines.extend(handler.condition.iter().map(|it| format!("condition: {}", self.printer.expr(it))));
        if let Some(schedule) = &handler.schedule {
            lines.extend(schedule.start_time.iter().map(|time| format!("start_time: {time}")));
            lines.extend(schedule.end_time.iter().map(|time| format!("end_time: {time}")));
        }
        lines.extend(handler.period.map(|seconds| format!("period: {seconds} s")));
        lines.extend(handler.evaluations.map(|count| format!("evaluations: {count}")));
        lines.extend(handler.method.iter().map(|method| format!("method: {method}")));
        if handler.concurrency == Concurrency::Serial {
            lines.push("concurrency: serial".into());
        }
        if handler.immediate {
            lines.push("rollout: false".into());
        }
        lines.extend(section("action", display(&handler.action)));
        lines.extend(section("on_failure", display(&handler.on_failure)));
        lines
    }

    pub fn implementation(&self, it: &Implementation) -> Vec<String> {
        let primary = it.primary.iter().flat_map(|it| self.artifact("primary", it));
        let mut lines = Vec::from_iter(primary.chain(it.dependencies.iter().flat_map(|it| self.artifact("needs", it))));
        lines.extend(it.timeout.map(|seconds| format!("timeout: {seconds} s")));
        lines.extend(it.host.iter().map(|host| format!("host: {host}")));
        lines
    }

    fn artifact(&self, role: &str, it: &Artifact) -> Vec<String> {
        let mut line = format!("{role}: {}", it.file);
        line.extend(it.version.iter().map(|version| format!(", version {version}")));
        line.extend(it.digest.iter().map(|all| format!(" ({})", &all[..all.floor_char_boundary(DIGEST_LENGTH)])));
        [line].into_iter().chain(self.slots(&it.properties).map(|line| format!("  {line}"))).collect()
    }

    pub fn outputs(&self, outputs: &Map<Output>) -> Vec<String> {
        let line = |name, it: &Output| match &it.to {
            Some(to) => format!("{name} -> {}{}", self.printer.reference(to), value_path(&it.path)),
            None => format!("{name}"),
        };
        outputs.iter().map(|(name, it)| line(name, it)).collect()
    }

    /// Its expression or its value, unless it is unset.
    pub fn slot(&self, slot: &Slot) -> Option<String> {
        let source = slot.expr.clone().or_else(|| slot.value.clone().map(Expr::Literal))?;
        let is_secret = Declared::of(slot, self.data_types).holds_secret();
        Some(if is_secret { SENSITIVE.into() } else { self.printer.expr(&source) })
    }

    fn slots(&self, slots: &Map<Slot>) -> impl Iterator<Item = String> {
        slots.iter().filter_map(|(name, slot)| Some(format!("{name}: {}", self.slot(slot)?)))
    }

    pub fn open_requirement(&self, it: &OpenRequirement) -> Vec<String> {
        let names = [
            ("node", &it.node_type),
            ("capability type", &it.capability_type),
            ("capability", &it.capability),
            ("relationship", &it.type_id),
        ];
        let mut lines = vec![if it.optional { "optional" } else { "mandatory" }.to_owned()];
        if it.hosting {
            lines.push("hosting".into());
        }
        lines.extend(names.iter().filter_map(|(key, name)| Some(format!("{key}: {}", name.as_ref()?))));
        lines.extend(it.filter.iter().map(|filter| format!("node_filter: {}", self.printer.expr(filter))));
        let amounts = it.allocation.iter().map(|(name, amount)| format!("{name}: {}", self.printer.expr(amount)));
        lines.extend(section("allocation", amounts));
        lines.extend(section("properties", self.slots(&it.properties)));
        for (interface, own) in it.interfaces.iter() {
            for (name, operation) in own.operations.iter().chain(own.notifications.iter()) {
                let files = operation.implementation.iter().flat_map(|it| self.implementation(it));
                let inputs = section("inputs", self.slots(&operation.inputs));
                let all = files.chain(inputs).chain(section("outputs", self.outputs(&operation.outputs)));
                lines.extend(section(&format!("{interface}.{name}"), all));
            }
        }
        for (name, handler) in it.handlers.iter() {
            lines.extend(section(&format!("handler {name}"), self.handler(handler)));
        }
        lines
    }
}
