//! Takes the forms that triggers have in Simple Profile files, and gives the one form that the compiler reads.

use super::Checker;
use crate::keynames::{Entity, Key};
use crate::yaml::{Kind, Node, flag};
use crate::{Code, Diagnostic, Dialect, is_near_miss};

/// The keynames of a trigger that 1.3 writes inside its `condition`.
const TIMING: [&str; 3] = ["period", "evaluations", "method"];

impl Checker<'_> {
    /// The trigger with the timing of its condition among its own keys, or an invalid node if it is no trigger.
    pub(super) fn simple_profile_trigger(&mut self, id: u32, name: u32) -> u32 {
        let trigger = self.node(id);
        if is_schema_of_triggers(trigger) {
            let message = "this declares the types of a trigger's parts, and so it triggers nothing";
            return self.reject(id, Diagnostic::new(Code::NonstandardDefinition, self.node(name).span(), message));
        }
        let in_condition = trigger.get("condition").into_iter().flat_map(Node::entries);
        // A list holds the constraints on an attribute of that name.
        let timing = in_condition.filter(|(key, value)| TIMING.contains(&key.text()) && value.kind() != Kind::List);
        let mut children: Vec<u32> = timing.flat_map(|(key, value)| [key.id, value.id]).collect();
        if children.is_empty() {
            return id;
        }
        children.extend(trigger.children().iter().map(|child| child.id));
        let flags = self.document.nodes[id as usize].flags;
        self.document.push_collection(Kind::Map, flags, self.node(id).range(), &children)
    }

    /// Before 1.3, a trigger's action names something for the orchestrator to run. That is a `delegate` activity.
    pub(super) fn named_action(&mut self, id: u32) -> Option<u32> {
        let node = self.node(id);
        let entry = node.entries().next().filter(|_| node.entries().len() == 1);
        let name = entry.map_or(node, |(name, _)| name);
        let text = name.as_str().filter(|_| !self.is_strict())?.to_owned();
        if Entity::Activity.table().iter().any(|row| is_near_miss(&text, row.name)) {
            return None;
        }
        let body = entry.map(|(_, body)| body).filter(|body| !body.is_null()).map(|body| body.id);
        let name = name.id;
        if self.dialect == Dialect::Simple1_3 {
            let message = format!("`{text}` is not an activity of TOSCA 1.3");
            let diagnostic = Diagnostic::new(Code::NonstandardDefinition, self.node(name).span(), message);
            self.diagnostics.push(diagnostic.note("Scarpia reads it as a `delegate` to the workflow of that name"));
        }
        let range = self.node(name).range();
        let mut call = vec![self.keyname("workflow", Key::Workflow, name), name];
        if let Some(body) = body {
            call.push(self.keyname("inputs", Key::Inputs, name));
            call.push(self.inputs_of_action(body));
        }
        let call = self.document.push_collection(Kind::Map, 0, range.clone(), &call);
        let delegate = self.keyname("delegate", Key::Delegate, name);
        Some(self.document.push_collection(Kind::Map, 0, range, &[delegate, call]))
    }

    /// What stands under a named action, as a map of inputs.
    fn inputs_of_action(&mut self, body: u32) -> u32 {
        let node = self.node(body);
        if node.kind() == Kind::Map && node.call().is_none() {
            let only_inputs =
                node.get("inputs").filter(|inputs| node.entries().len() == 1 && inputs.kind() == Kind::Map);
            return only_inputs.map_or(body, |inputs| inputs.id);
        }
        let range = node.range();
        let name = self.document.push_text(Kind::String, flag::VERBATIM, range.clone(), "value");
        self.document.push_collection(Kind::Map, 0, range, &[name, body])
    }

    /// A key that the file does not have, at the place of another node.
    fn keyname(&mut self, text: &str, meaning: Key, place: u32) -> u32 {
        let key = self.document.push_text(Kind::String, 0, self.node(place).range(), text);
        self.document.nodes[key as usize].key = Some(meaning);
        key
    }
}

/// OpenStack's policy types describe the triggers of their policies, with a property definition for each part.
fn is_schema_of_triggers(trigger: Node<'_>) -> bool {
    let mut parts = ["event", "event_type", "action"].into_iter().filter_map(|name| trigger.get(name));
    parts.any(|part| part.get("type").is_some_and(|name| matches!(name.text(), "map" | "list" | "string")))
}
