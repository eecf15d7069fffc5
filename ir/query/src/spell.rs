//! Spells expressions, events and activities for people. The text is not meant to be parsed.

use std::fmt::Write;

use scarpia_ir::{Activity, Builtin, Event, EventKind, Expr, Map, Ref, Step, Value, Variable};

use crate::Reader;
use crate::show::{folded, split_index};

/// Stands in for an expression that could tell something about a secret.
const HIDDEN: &str = "(sensitive)";

/// Spells what belongs to one entity, in words that its like instances share.
#[derive(Clone, Copy, Default)]
pub struct Speller<'r, 'g> {
    /// The id of `self`.
    pub this: &'r str,
    /// Of a relationship: the ids of `source` and `target`.
    pub ends: Option<[&'r str; 2]>,
    /// With it, all that touches a secret is hidden: inputs, payloads, and the expressions that read or write one.
    pub censor: Option<&'r Reader<'g>>,
}

/// The keys and indexes that lead into a value.
pub fn part(path: &[Value]) -> String {
    path.iter().map(|key| format!("[{key}]")).collect()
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
    fn entity(&self, id: &str) -> String {
        match (id.strip_prefix(self.this), self.ends) {
            (Some(""), _) => "self".into(),
            (Some(link), _) if link.starts_with('.') => {
                format!("self.requirements{}", link.strip_suffix("[0]").unwrap_or(link))
            }
            (_, Some([source, _])) if id == source => "source".into(),
            (_, Some([_, target])) if id == target => "target".into(),
            _ => id.into(),
        }
    }

    pub fn reference(&self, reference: &Ref) -> String {
        let mut text =
            self.entity(reference.entity.as_deref().or(reference.requirement.as_deref()).unwrap_or(self.this));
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
        if self.censor.is_some_and(|reader| reader.reads_secret(expr)) {
            HIDDEN.into()
        } else {
            self.spell(expr, false)
        }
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
            (Builtin::Map, args) => {
                let entries: Vec<_> = args.chunks(2).map(|entry| all(entry, ": ")).collect();
                return format!("{{{}}}", entries.join(", "));
            }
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

    /// One line for each thing that it does.
    pub fn activity(&self, activity: &Activity) -> Vec<String> {
        let line = match activity {
            Activity::Set(assignments) => {
                let lines = assignments.iter().map(|it| {
                    let is_secret =
                        |reader: &Reader<'_>| reader.find(&it.to).iter().any(|to| reader.graph().is_sensitive(to.slot));
                    let value = if self.censor.is_some_and(is_secret) { HIDDEN.into() } else { self.expr(&it.value) };
                    format!("set {}{} = {value}", self.reference(&it.to), part(&it.path))
                });
                return lines.collect();
            }
            Activity::Emit(emit) => {
                let fixed = emit.to.chunk_by(|a, b| split_index(a).0 == split_index(b).0).map(|like| match like {
                    [id] => self.entity(id),
                    _ => folded(like.iter().map(|id| id.as_str())),
                });
                let receivers: Vec<_> = fixed.chain(emit.to_open.iter().map(|it| self.reference(it))).collect();
                let receivers = if receivers.is_empty() { "nobody".into() } else { receivers.join(", ") };
                format!("emit {}{} to {receivers}", emit.event, self.arguments(&emit.payload))
            }
            Activity::CallOperation(call) => {
                let on =
                    if call.entity == self.this { String::new() } else { format!(" on {}", self.entity(&call.entity)) };
                format!("call {}.{}{}{on}", call.interface, call.operation, self.arguments(&call.inputs))
            }
            Activity::SetState(state) => format!("set the state to {state}"),
            Activity::Inline(call) => format!("run workflow {}{}", call.workflow, self.arguments(&call.inputs)),
            Activity::Delegate(call) => format!("delegate workflow {}{}", call.workflow, self.arguments(&call.inputs)),
            _ => "an activity of a later format version".into(),
        };
        vec![line]
    }

    fn arguments(&self, all: &Map<Expr>) -> String {
        if all.is_empty() || self.censor.is_some() {
            return String::new();
        }
        let all: Vec<_> = all.iter().map(|(name, expr)| format!("{name}: {}", self.expr(expr))).collect();
        format!(" {{{}}}", all.join(", "))
    }
}
