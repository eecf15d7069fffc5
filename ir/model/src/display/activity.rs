//! Prints the events and activities of handlers and workflows.

use super::value::duration;
use super::{Printer, SENSITIVE, folded, split_index, value_path};
use crate::{Activity, Assignment, Emit, Event, EventKind, Expr, Map};

impl Printer<'_> {
    /// What a handler waits for.
    pub fn event(&self, event: &Event) -> String {
        let name = event.name.as_deref().unwrap_or_default();
        let expr = event.expr.as_ref().map(|expr| self.expr(expr)).unwrap_or_default();
        let length = event.duration_ms.map(|length| duration(length.into())).unwrap_or_default();
        match (event.kind, &event.subject, &event.interface) {
            (EventKind::Changed, Some(subject), _) => format!("changed: {}", self.reference(subject)),
            (EventKind::Notification, _, Some(interface)) => format!("{interface}.{name}"),
            (EventKind::Every, ..) => format!("every: {length}"),
            (EventKind::At, ..) => format!("at: {expr}"),
            (EventKind::When, ..) if event.duration_ms.is_some() => format!("when: {expr}, for: {length}"),
            (EventKind::When, ..) => format!("when: {expr}"),
            (EventKind::Created, ..) => "created".into(),
            (EventKind::Deleted, ..) => "deleted".into(),
            (EventKind::Linked, ..) => format!("linked: {name}"),
            (EventKind::Unlinked, ..) => format!("unlinked: {name}"),
            _ => name.into(),
        }
    }

    /// One line for each thing that the activity does.
    pub fn activity(&self, activity: &Activity) -> Vec<String> {
        let line = match activity {
            Activity::Set(assignments) => return assignments.iter().map(|it| self.assignment(it)).collect(),
            Activity::Emit(emit) => {
                format!("emit {}{} to {}", emit.event, self.arguments(&emit.payload), self.receivers(emit))
            }
            Activity::CallOperation(call) => {
                let line = format!("call {}.{}{}", call.interface, call.operation, self.arguments(&call.inputs));
                if call.entity == self.this { line } else { format!("{line} on {}", self.entity(&call.entity)) }
            }
            Activity::SetState(state) => format!("set the state to {state}"),
            Activity::Inline(call) => format!("run workflow {}{}", call.workflow, self.arguments(&call.inputs)),
            Activity::Delegate(call) => format!("delegate workflow {}{}", call.workflow, self.arguments(&call.inputs)),
        };
        vec![line]
    }

    fn assignment(&self, assignment: &Assignment) -> String {
        let writes_secret = self.secrets.is_some_and(|secrets| secrets.is_secret_reference(&assignment.to));
        let value = if writes_secret { SENSITIVE.into() } else { self.expr(&assignment.value) };
        // The keys of a secret are a part of it.
        let key = assignment.key.as_ref().map(|key| if writes_secret { SENSITIVE.into() } else { self.expr(key) });
        let entry = key.map(|key| format!("[{key}]")).unwrap_or_default();
        format!("set {}{}{entry} = {value}", self.reference(&assignment.to), value_path(&assignment.path))
    }

    fn receivers(&self, emit: &Emit) -> String {
        let mut receivers = Vec::new();
        for instances in emit.to.chunk_by(|a, b| split_index(a).0 == split_index(b).0) {
            receivers.push(match instances {
                [id] => self.entity(id),
                _ => folded(instances.iter().map(|id| id.as_str())),
            });
        }
        receivers.extend(emit.to_open.iter().map(|reference| self.reference(reference)));
        if receivers.is_empty() { "nobody".into() } else { receivers.join(", ") }
    }

    fn arguments(&self, arguments: &Map<Expr>) -> String {
        // Whoever receives an argument may keep it as a secret, and that cannot be seen from here.
        if arguments.is_empty() || self.secrets.is_some() {
            return String::new();
        }
        let entries: Vec<_> = arguments.iter().map(|(name, expr)| format!("{name}: {}", self.expr(expr))).collect();
        format!(" {{{}}}", entries.join(", "))
    }
}
