//! Completes inside a value: what its type allows, units, and the segments of their paths.

use std::sync::Arc;

use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::{Kind, Node, SIMPLE_PROFILE_FUNCTIONS};

use super::{Completion, CompletionKind, Spot, choices, keywords, literally};
use crate::declare::{Base, Namespace, Schema, TypeId};
use crate::editor::{Inspection, SymbolKind};
use crate::resolve::{GraphFunction, builtin_names, describe_function};

impl<'d> Spot<'d> {
    /// Whether no other word stands beside the mark.
    fn is_whole_scalar(&self) -> bool {
        self.is_key || self.step.value.text() == crate::report::MARK
    }

    /// The function that the mark is an argument of, and its position.
    pub(super) fn call(&self) -> Option<(&'d str, usize)> {
        let path = &self.path[..self.path.len() - usize::from(self.is_key)];
        let (key, position) = match path {
            [.., call, argument] if argument.key.is_none() => (call.key?, argument.position),
            [.., call] => (call.key?, 0),
            [] => return None,
        };
        let name = key.text();
        let is_simple = self.dialect.is_simple_profile() && SIMPLE_PROFILE_FUNCTIONS.contains(&name);
        Some((if is_simple { name } else { name.strip_prefix('$')? }, position))
    }
}

/// Whether YAML takes the text, with no quotes, for a value of that kind.
fn reads_back(text: &str, kind: Kind) -> bool {
    text.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c)) && scarpia_grammar::yaml::plain_kind(text) == kind
}

fn as_string(item: Completion, is_quoted: bool) -> Completion {
    if is_quoted || reads_back(&item.label, Kind::String) {
        return item;
    }
    Completion { text: Some(format!("'{}'", item.label.replace('\'', "''"))), ..item }
}

/// The list of values that a validation clause asks for.
fn listed_values(clause: Node<'_>) -> Option<Node<'_>> {
    let call = clause.call()?;
    if call.is_membership() {
        return call.args.iter().next_back().filter(|list| list.kind() == Kind::List);
    }
    if call.is_conjunction() { call.args.iter().find_map(listed_values) } else { None }
}

impl<'a> Inspection<'a> {
    /// The type that the checker expected of a node from another parse of the same text.
    fn expected_at(&self, node: Node<'_>) -> Option<&Arc<Schema<'a>>> {
        let is_same = |other: Node<'a>| other.range() == node.range() && other.is_scalar() == node.is_scalar();
        self.resolved.observed.values.iter().find(|(other, _)| is_same(**other)).map(|(_, observed)| &observed.expected)
    }

    pub(in crate::editor) fn allowed_values(&self, schema: &Schema<'a>) -> Vec<Completion> {
        let clauses = schema.validation.iter().chain(self.model[schema.type_id].validation.iter());
        let lists: Vec<Node<'a>> = clauses.filter_map(listed_values).collect();
        let is_in_all = |value: &Node<'a>| {
            value.is_scalar() && lists.iter().all(|list| list.items().iter().any(|other| other.text() == value.text()))
        };
        let states = schema.transitions.into_iter().flat_map(|table| table.entries()).map(|(state, _)| state);
        let listed = lists.first().filter(|_| schema.transitions.is_none());
        let values = states.chain(listed.into_iter().flat_map(|list| list.items().iter())).filter(is_in_all);
        let item = |value: Node<'a>| {
            let item = Completion::new(value.text(), CompletionKind::Value);
            if reads_back(value.text(), value.kind()) {
                item
            } else {
                Completion { text: Some(value.span().text().to_owned()), ..item }
            }
        };
        values.map(item).collect()
    }

    /// With `number` before each, if the word has one.
    pub(super) fn units(&self, id: TypeId, number: &str) -> Vec<Completion> {
        let units = self.model[id].units.iter().flat_map(|units| &units.all);
        let item = |(unit, _): &(scarpia_ir::Text, _)| {
            Completion::new(format!("{number} {unit}").trim_start(), CompletionKind::Unit)
        };
        units.map(item).collect()
    }

    /// By the names that follow the `$`.
    pub(super) fn functions(&self, spot: &Spot<'_>) -> Vec<Completion> {
        let item = |name: &str| Completion::symbol(name, SymbolKind::Function).described(describe_function(name));
        if spot.dialect.is_simple_profile() {
            return SIMPLE_PROFILE_FUNCTIONS.map(item).into();
        }
        let declared = self.visible(Namespace::Function);
        let declared = declared.iter().map(|(name, body, _)| item(name).described(body.field_text(Key::Description)));
        builtin_names(Some(spot.dialect)).map(item).chain(declared).collect()
    }

    /// As keys, or else as whole calls.
    fn calls(&self, spot: &Spot<'_>) -> Vec<Completion> {
        let sign = if spot.dialect.is_simple_profile() { "" } else { "$" };
        let call = |item: Completion| {
            let is_bare = matches!(item.label.as_str(), "value" | "node_index" | "relationship_index");
            let argument = if item.label == "get_input" { "$1" } else { "[ $1 ]" };
            let label = format!("{sign}{}", item.label);
            if spot.is_key || is_bare {
                return Completion { text: Some(label.clone()), label, ..item };
            }
            let snippet = format!("{{ {}: {argument} }}", literally(&label));
            Completion {
                text: Some(format!("{{ {label}: {} }}", argument.replace("$1", ""))),
                snippet: Some(snippet),
                label,
                ..item
            }
        };
        self.functions(spot).into_iter().map(call).collect()
    }

    /// A type that says what to write leaves no room for until the word starts like one.
    fn or_calls(&self, mut items: Vec<Completion>, spot: &Spot<'_>) -> Vec<Completion> {
        let typed = spot.word.typed();
        let starts_call =
            typed.starts_with('$') || (spot.dialect.is_simple_profile() && typed.starts_with(['g', 'c', 'j', 't']));
        if starts_call || (items.is_empty() && !spot.word.is_quoted() && spot.is_whole_scalar()) {
            items.extend(self.calls(spot));
        }
        items
    }

    pub(super) fn keys_in_value(&self, spot: &Spot<'_>) -> Vec<Completion> {
        let model = self.model;
        let items = self.expected_at(spot.step.parent).map(|schema| match model.base(schema) {
            Base::Map => self.allowed_values(model.key_of(schema)),
            _ => self.slots_of(&model[schema.type_id].layout.properties, SymbolKind::Property),
        });
        let items = items.unwrap_or_default();
        if spot.step.parent.entries().len() > 1 { items } else { self.or_calls(items, spot) }
    }

    pub(super) fn values(&self, spot: &Spot<'_>) -> Vec<Completion> {
        let word = spot.word;
        match spot.call().filter(|_| !word.typed().starts_with('$')) {
            Some(("get_input", 0)) => return self.inputs(),
            Some((name, 0)) if GraphFunction::from_name(name).is_some_and(GraphFunction::takes_path) => {
                let starts = ["SELF", "SOURCE", "TARGET", "HOST"];
                let count = if spot.dialect.is_simple_profile() { starts.len() } else { 1 };
                return keywords(starts.into_iter().take(count)).chain(self.node_templates()).collect();
            }
            Some((name, position)) if name.starts_with("get_") || name == "value" => {
                return self.segments(spot, position);
            }
            None if word.follows_number() && spot.section() == Some(Key::Pause) => {
                return ["ms", "s", "m", "h"].map(|unit| Completion::new(unit, CompletionKind::Unit)).into();
            }
            _ => {}
        }
        let compared = || self.compared_values().into_iter().map(|item| as_string(item, word.is_quoted())).collect();
        let Some(schema) = self.expected_at(spot.step.value) else { return self.or_calls(compared(), spot) };
        let number = word.typed().trim_end_matches(|c: char| !c.is_ascii_digit());
        let mut items = match self.model.base(schema) {
            Base::Scalar if word.follows_number() => return self.units(schema.type_id, ""),
            Base::Scalar if number.parse::<f64>().is_ok() => return self.units(schema.type_id, number),
            Base::Boolean => choices(["true", "false"]),
            _ => self.allowed_values(schema),
        };
        if items.is_empty() {
            items = compared();
        }
        items.iter_mut().filter(|_| word.is_quoted()).for_each(|item| item.text = Some(item.label.clone()));
        self.or_calls(items, spot)
    }

    pub(super) fn inputs(&self) -> Vec<Completion> {
        let item = |(name, input): (&&str, &crate::resolve::Input<'a>)| {
            Completion::symbol(*name, SymbolKind::Input)
                .detail(self.type_name(&input.definition.schema))
                .described(input.definition.description.map(Node::text))
        };
        self.resolved.inputs().iter().map(item).chain(self.offered()).collect()
    }

    /// What a path could have named where it came to the mark, and whether it could also go on to another entity.
    pub(super) fn reached(&self) -> (Vec<Completion>, bool) {
        let Some((cursor, code)) = &self.resolved.observed.reached else { return (self.offered(), false) };
        let sections: &[Key] = match code {
            Code::UnknownProperty => &[Key::Properties],
            Code::UnknownAttribute => &[Key::Attributes, Key::Properties],
            Code::UnknownCapability => &[Key::Capabilities],
            Code::UnknownRequirement => &[Key::Requirements],
            Code::UnknownInterface => &[Key::Interfaces],
            _ => &[Key::Artifacts],
        };
        let layout = self.graph().layout_at(cursor);
        let items =
            layout.iter().flat_map(|layout| sections.iter().flat_map(|section| self.section_of(layout, *section)));
        (items.collect(), matches!(code, Code::UnknownProperty | Code::UnknownAttribute))
    }

    /// The arguments of `get_property` and its kin, after the first.
    fn segments(&self, spot: &Spot<'_>, position: usize) -> Vec<Completion> {
        let (mut items, goes_on) = self.reached();
        let Some((cursor, _)) = self.resolved.observed.reached.as_ref().filter(|_| goes_on) else { return items };
        let before = |back: usize| spot.step.parent.items().get(position.checked_sub(back)?).map(Node::text);
        let is_at_capability = [before(1), before(2)].contains(&Some("CAPABILITY"));
        match self.graph().layout_at(cursor) {
            Some(layout) if spot.dialect.is_simple_profile() && position == 1 => {
                items.extend(
                    [Key::Capabilities, Key::Requirements].map(|section| self.section_of(&layout, section)).concat(),
                );
            }
            _ if spot.dialect.is_simple_profile() || is_at_capability => {}
            _ if self.graph().is_link(cursor) => items.extend(keywords(["SOURCE", "TARGET", "CAPABILITY"])),
            _ => items.extend(keywords(["CAPABILITY", "RELATIONSHIP"])),
        }
        items
    }
}
