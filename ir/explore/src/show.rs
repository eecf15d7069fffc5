//! Spells values, expressions and handlers for people. The text is not meant to be parsed.

use std::fmt::Write;

use scarpia_ir::{Activity, Builtin, Event, EventKind, Expr, Ref, Step, Value, Variable};

use crate::{Graph, Reader};

/// Stands in for an expression that could tell something about a secret.
const HIDDEN: &str = "(sensitive)";

/// A string as it is, a scalar in the largest unit that gives a whole number, and the rest as JSON.
pub fn value(graph: &Graph, value: &Value, type_id: &str) -> String {
    let in_best_unit = || {
        let number = value.as_scalar()?.0.as_f64()?;
        let sizes =
            graph.ir().types.data.get(type_id)?.units.iter().filter_map(|(unit, size)| Some((unit, size.as_f64()?)));
        let whole = sizes.filter(|(_, size)| (number / size).abs() >= 1.0 && (number / size).fract() == 0.0);
        whole.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(unit, size)| format!("{} {unit}", number / size))
    };
    in_best_unit().unwrap_or_else(|| value.to_text().to_string())
}

/// Writes out the characters that would act on a terminal or reorder a line.
pub fn visible(text: &str) -> String {
    let is_active = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().fold(String::with_capacity(text.len()), |mut out, c| {
        if is_active(c) {
            out.extend(c.escape_default())
        } else {
            out.push(c)
        }
        out
    })
}

/// Spells what belongs to one entity, which it calls `self`.
pub(crate) struct Speller<'r, 'g> {
    pub reader: &'r Reader<'g>,
    pub this: &'r str,
}

fn infix(call: Builtin) -> Option<&'static str> {
    use Builtin as B;
    Some(match call {
        B::And => " and ",
        B::Or => " or ",
        B::Equal => " == ",
        B::GreaterThan => " > ",
        B::GreaterOrEqual => " >= ",
        B::LessThan => " < ",
        B::LessOrEqual => " <= ",
        B::ValidValues => " in ",
        B::Sum => " + ",
        B::Difference => " - ",
        B::Product => " * ",
        B::Quotient => " / ",
        B::Remainder => " % ",
        _ => return None,
    })
}

impl Speller<'_, '_> {
    fn entity<'i>(&self, id: &'i str) -> &'i str {
        if id == self.this { "self" } else { id }
    }

    pub fn reference(&self, reference: &Ref) -> String {
        let graph = self.reader.graph();
        let open = reference.requirement.as_ref().and_then(|id| graph.entity(id));
        let mut text = match open.and_then(|open| Some((graph.source(open)?, graph.requirement(open).0))) {
            Some((source, name)) => format!("{}.requirements.{name}", self.entity(&graph.ir().nodes[source].id)),
            None => reference.entity.as_deref().map_or("self", |id| self.entity(id)).to_owned(),
        };
        for step in &reference.via {
            let _ = match step {
                Step::Source => write!(text, ".source"),
                Step::Target => write!(text, ".target"),
                Step::TargetCapability => write!(text, ".capability"),
                Step::Host => write!(text, ".host"),
                Step::Outgoing(name) => write!(text, ".requirements.{name}"),
                Step::Capability(name) => write!(text, ".capabilities.{name}"),
                Step::Index(index) => write!(text, "[{index}]"),
                _ => write!(text, ".relationships"),
            };
        }
        let parts = [
            (".capabilities.", &reference.capability),
            (".interfaces.", &reference.interface),
            (".artifacts.", &reference.artifact),
            (".available.", &reference.allocation),
            (".", &reference.property),
            (".", &reference.attribute),
        ];
        text.extend(parts.into_iter().filter_map(|(prefix, name)| Some([prefix, name.as_deref()?])).flatten());
        text
    }

    pub fn expr(&self, expr: &Expr) -> String {
        if self.reader.reads_secret(expr) { HIDDEN.into() } else { self.spell(expr, false) }
    }

    fn spell(&self, expr: &Expr, is_operand: bool) -> String {
        let all = |args: &[Expr], separator: &str| {
            args.iter().map(|arg| self.spell(arg, separator != ", ")).collect::<Vec<_>>().join(separator)
        };
        let call = match expr {
            Expr::Literal(value) if value.as_scalar().is_some() => return value.to_text().to_string(),
            Expr::Literal(value) => return value.to_string(),
            Expr::Ref(reference) => return self.reference(reference),
            Expr::Input(name) => return format!("inputs.{name}"),
            Expr::Variable(Variable::Event) => return "event".into(),
            Expr::Variable(Variable::Inputs) => return "inputs".into(),
            Expr::Function(call) => return format!("{}({})", call.function, all(&call.args, ", ")),
            Expr::Call(call) => call,
            _ => return "value".into(),
        };
        let text = match (call.call, &call.args[..]) {
            (Builtin::List, args) => return format!("[{}]", all(args, ", ")),
            (Builtin::Get, [whole, Expr::Literal(Value::String(key))])
                if key.chars().all(|c| c.is_alphanumeric() || c == '_') =>
            {
                return format!("{}.{key}", self.spell(whole, true));
            }
            (Builtin::Get, [whole, key]) => return format!("{}[{}]", self.spell(whole, true), self.spell(key, false)),
            (Builtin::If, [condition, yes, no]) => {
                let [condition, yes, no] = [condition, yes, no].map(|part| self.spell(part, false));
                format!("if {condition} then {yes} else {no}")
            }
            (Builtin::Not, [Expr::Call(inner)]) if inner.call == Builtin::Equal => all(&inner.args, " != "),
            (Builtin::Not, [operand]) => format!("not {}", self.spell(operand, true)),
            (call, args @ [_, _, ..]) if let Some(symbol) = infix(call) => all(args, symbol),
            (call, args) => return format!("{}({})", call.name(), all(args, ", ")),
        };
        if is_operand { format!("({text})") } else { text }
    }

    pub fn event(&self, event: &Event) -> String {
        let name = event.name.as_deref().unwrap_or_default();
        match (event.kind, &event.subject, &event.interface) {
            (EventKind::Changed, Some(subject), _) => format!("changed: {}", self.reference(subject)),
            (EventKind::Notification, _, Some(interface)) => format!("{interface}.{name}"),
            (EventKind::Created, ..) => "created".into(),
            (EventKind::Deleted, ..) => "deleted".into(),
            (EventKind::Linked, ..) => format!("linked: {name}"),
            (EventKind::Unlinked, ..) => format!("unlinked: {name}"),
            _ => name.into(),
        }
    }

    /// One line for each thing that it does. Inputs and payloads are left out, since they may hold secrets.
    pub fn activity(&self, activity: &Activity) -> Vec<String> {
        let line = match activity {
            Activity::Set(assignments) => {
                let lines = assignments.iter().map(|it| {
                    let is_secret = self.reader.find(&it.to).iter().any(|to| self.reader.graph().is_sensitive(to.slot));
                    let path: String = it.path.iter().map(|key| format!("[{key}]")).collect();
                    let value = if is_secret { HIDDEN.into() } else { self.expr(&it.value) };
                    format!("set {}{path} = {value}", self.reference(&it.to))
                });
                return lines.collect();
            }
            Activity::Emit(emit) => {
                let fixed = emit.to.iter().take(3).map(|id| self.entity(id).to_owned());
                let more = (emit.to.len() > 3).then(|| format!("{} more", emit.to.len() - 3));
                let receivers: Vec<_> =
                    fixed.chain(more).chain(emit.to_open.iter().map(|it| self.reference(it))).collect();
                format!(
                    "emit {} to {}",
                    emit.event,
                    if receivers.is_empty() { "nobody".into() } else { receivers.join(", ") }
                )
            }
            Activity::CallOperation(call) if call.entity == self.this => {
                format!("call {}.{}", call.interface, call.operation)
            }
            Activity::CallOperation(call) => format!("call {}.{} on {}", call.interface, call.operation, call.entity),
            Activity::SetState(state) => format!("set the state to {state}"),
            Activity::Delegate(call) | Activity::Inline(call) => format!("run workflow {}", call.workflow),
            _ => "an activity of a later format version".into(),
        };
        vec![line]
    }
}
