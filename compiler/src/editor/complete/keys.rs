//! Completes a key: the keynames of the dialect, or the members of the type that applies there.

use std::sync::Arc;

use scarpia_grammar::CONSTRAINTS;
use scarpia_grammar::keynames::{Entity, Key, Legacy, Referent, Shape, TypeKind};
use scarpia_grammar::yaml::Node;

use super::draft::Word;
use super::{Completion, CompletionKind, Spot, keywords, literally};
use crate::declare::{Layout, Members, Property};
use crate::editor::structure::Step;
use crate::editor::{Inspection, SymbolKind};

/// Adds the colon, unless it is there.
pub(super) fn as_key(mut item: Completion, word: &Word<'_>, value: Shape) -> Completion {
    let starts_block = matches!(value, Shape::Map(_) | Shape::List(_) | Shape::NamedList(_) | Shape::Metadata);
    match &mut item.text {
        Some(text) if !word.has_colon() && !word.is_quoted() => text.push_str(if starts_block { ":" } else { ": " }),
        _ => item.snippet = None,
    }
    item
}

fn needs_value(property: &Property<'_>) -> bool {
    property.is_required && property.preset().is_none()
}

impl<'a> Inspection<'a> {
    /// The layout of the innermost type, template or part that a path goes through.
    pub(in crate::editor) fn layout_at(&self, path: &[Step<'_>]) -> Option<Arc<Layout<'a>>> {
        let resolved = &self.resolved;
        let mut layout = None::<Arc<Layout<'a>>>;
        let of_type = |kind, name: Option<Node<'_>>| {
            Some(resolved.request.model[self.type_named(kind, name?.text())?].layout.clone())
        };
        for (depth, step) in path.iter().enumerate().take(path.len().saturating_sub(1)) {
            let (Some(key), Some(kind)) = (step.key, SymbolKind::at(&path[..=depth])) else { continue };
            let name = key.text();
            layout = match kind {
                SymbolKind::Type(kind) => of_type(kind, Some(key)),
                SymbolKind::Node => resolved
                    .graph()
                    .template_names
                    .get(name)
                    .map(|at| resolved.graph().templates[*at as usize].layout.clone()),
                SymbolKind::Relationship => {
                    resolved.graph().relationship_templates.get(name).map(|own| own.layout.clone())
                }
                SymbolKind::Group => of_type(TypeKind::Group, step.value.get("type")),
                SymbolKind::Policy => of_type(TypeKind::Policy, step.value.get("type")),
                SymbolKind::Artifact => of_type(TypeKind::Artifact, step.value.get("type")),
                SymbolKind::Capability => layout.and_then(|own| own.capabilities.get(name).cloned()),
                SymbolKind::Interface => layout.and_then(|own| own.interfaces.get(name).cloned()),
                SymbolKind::Requirement if path[depth + 1].keyname() == Some(Key::Relationship) => {
                    match self.assignment_at(key) {
                        Some(position) => Some(resolved.graph().assignments[position].layout.clone()),
                        None => layout.and_then(|own| Some(own.requirements.get(name)?.relationship.clone())),
                    }
                }
                _ => continue,
            };
        }
        layout
    }

    /// The requirement assignment that has this key, which is from another parse of the same text.
    pub(super) fn assignment_at(&self, key: Node<'_>) -> Option<usize> {
        let mut all = self.graph().assignments.iter();
        all.position(|own| own.body.is_some() && self.is_in_entry(own.key) && own.key.range() == key.range())
    }

    pub(super) fn keys(&mut self, spot: &Spot<'_>) -> Vec<Completion> {
        let items: Vec<(Completion, Shape)> = match spot.step.owner {
            Shape::Entity(entity) => self.keynames(entity, spot),
            Shape::Map(&Shape::Entity(Entity::NodeTemplate)) if spot.word.is_alone => return self.node_snippets(),
            Shape::Map(inner) => self.members(spot).into_iter().map(|item| (item, *inner)).collect(),
            Shape::Value => self.keys_in_value(spot).into_iter().map(|item| (item, Shape::Value)).collect(),
            Shape::Legacy(Legacy::Constraints) => keywords(CONSTRAINTS).map(|item| (item, Shape::Value)).collect(),
            Shape::Legacy(Legacy::NodeFilter) => {
                keywords(["properties", "capabilities"]).map(|item| (item, Shape::List(&Shape::Data))).collect()
            }
            Shape::Data if spot.section() == Some(Key::Filter) => {
                self.in_legacy_filter(spot).into_iter().map(|item| (item, Shape::Data)).collect()
            }
            _ => self.offered().into_iter().map(|item| (item, Shape::Data)).collect(),
        };
        let is_new = |(item, _): &(Completion, Shape)| spot.step.parent.get(&item.label).is_none();
        items.into_iter().filter(is_new).map(|(item, shape)| as_key(item, spot.word, shape)).collect()
    }

    /// Below `properties` or `capabilities` in a node filter of Simple Profile.
    fn in_legacy_filter(&self, spot: &Spot<'_>) -> Vec<Completion> {
        let assignment = spot.path.iter().rev().find_map(|step| self.assignment_at(step.key?));
        let wanted = assignment.map(|at| Some(self.model[self.graph().assignments[at].node_type?].layout.clone()));
        let node = wanted.unwrap_or_else(|| self.layout_at(&spot.path)).unwrap_or_default();
        let inside = spot.path.iter().skip_while(|step| step.keyname() != Some(Key::Filter)).skip(1);
        match inside.filter_map(|step| step.key).map(Node::text).collect::<Vec<_>>()[..] {
            ["properties", _] => self.section_of(&node, Key::Properties),
            ["capabilities", _] => self.section_of(&node, Key::Capabilities),
            ["capabilities", _, _] => keywords(["properties"]).collect(),
            ["capabilities", name, _, _] => {
                node.capabilities.get(name).map(|part| self.section_of(part, Key::Properties)).unwrap_or_default()
            }
            _ => keywords(CONSTRAINTS).collect(),
        }
    }

    fn keynames(&self, entity: Entity, spot: &Spot<'_>) -> Vec<(Completion, Shape)> {
        let rows = entity.keynames(spot.dialect);
        let layout = self.layout_at(&spot.path);
        let is_written = |key: Key| {
            key != Key::Inert && rows.clone().any(|row| row.key == key && spot.step.parent.get(row.name).is_some())
        };
        let mut rows: Vec<_> = rows.clone().filter(|row| !is_written(row.key)).collect();
        rows.sort_by_key(|row| !row.is_required);
        let mut items = Vec::new();
        for row in rows {
            let mut item = Completion::new(row.name, CompletionKind::Keyname).described(Some(row.doc));
            if row.key == Key::Properties && row.shape == Shape::Map(&Shape::Value) && spot.word.is_alone {
                item.snippet = layout.as_ref().and_then(|layout| self.required_properties(layout, "", &mut 0));
            }
            items.push((if row.is_required { item.detail("required") } else { item }, row.shape));
        }
        let has_bare_operations = entity.bare_operation().is_some() && spot.dialect.is_simple_profile();
        for name in layout.iter().filter(|_| has_bare_operations).flat_map(|layout| layout.operations.names()) {
            items.push((Completion::symbol(name, SymbolKind::Operation), Shape::Text));
        }
        items
    }

    /// A snippet of `properties` with all that need a value, if any does. `stops` counts the tab stops.
    fn required_properties(&self, layout: &Layout<'a>, margin: &str, stops: &mut usize) -> Option<String> {
        let mut lines = String::new();
        for (name, property) in layout.properties.iter().filter(|(_, property)| needs_value(property)) {
            let allowed = self.allowed_values(&property.schema).into_iter().next().and_then(|item| item.text);
            let value = allowed.unwrap_or_else(|| self.model.placeholder(&property.schema));
            *stops += 1;
            lines += &format!("\n{margin}  {}: ${{{stops}:{}}}", literally(name), literally(&value));
        }
        (!lines.is_empty()).then(|| format!("{margin}properties:{lines}"))
    }

    fn node_snippets(&self) -> Vec<Completion> {
        let snippet = |(name, id): (String, _)| {
            let own: &crate::declare::Type<'a> = &self.model[id];
            let short = own.name.rsplit(['.', ':']).next().unwrap_or_default().to_lowercase();
            let head = format!("${{1:{}}}:\n  type: {}", literally(&short), literally(&name));
            let lines = [Some(head), self.required_properties(&own.layout, "  ", &mut 1)];
            Completion {
                text: None,
                snippet: Some(lines.into_iter().flatten().collect::<Vec<_>>().join("\n")),
                ..Completion::new(name, CompletionKind::Snippet)
                    .detail("a node with its required properties")
                    .described(own.body().and_then(|body| body.field_text(Key::Description)))
            }
        };
        self.visible_types(TypeKind::Node).into_iter().map(snippet).collect()
    }

    /// Those that need a value come first.
    pub(super) fn slots_of(&self, members: &Members<'a, Property<'a>>, kind: SymbolKind) -> Vec<Completion> {
        let is_required = |property: &Property<'a>| kind != SymbolKind::Attribute && needs_value(property);
        let mut all: Vec<_> = members.iter().collect();
        all.sort_by_key(|(_, property)| !is_required(property));
        let item = |(name, property): (&str, &Arc<Property<'a>>)| {
            let need = if is_required(property) { " (required)" } else { "" };
            Completion::symbol(name, kind)
                .detail(self.type_name(&property.schema) + need)
                .described(property.description.map(Node::text))
        };
        all.into_iter().map(item).collect()
    }

    pub(super) fn parts_of(&self, members: &Members<'a, Layout<'a>>, kind: SymbolKind) -> Vec<Completion> {
        let item = |(name, part): (&str, &Arc<Layout<'a>>)| Completion {
            detail: part.type_id.map(|id| self.model[id].name.to_owned()),
            ..Completion::symbol(name, kind)
        };
        members.iter().map(item).collect()
    }

    /// The names of one section of a layout.
    pub(super) fn section_of(&self, layout: &Layout<'a>, section: Key) -> Vec<Completion> {
        let named =
            |names: &mut dyn Iterator<Item = &str>, kind| names.map(|name| Completion::symbol(name, kind)).collect();
        match section {
            Key::Properties => self.slots_of(&layout.properties, SymbolKind::Property),
            Key::Attributes => self.slots_of(&layout.attributes, SymbolKind::Attribute),
            Key::Inputs => self.slots_of(&layout.inputs, SymbolKind::Input),
            Key::Capabilities => self.parts_of(&layout.capabilities, SymbolKind::Capability),
            Key::Interfaces => self.parts_of(&layout.interfaces, SymbolKind::Interface),
            Key::Requirements => named(&mut layout.requirements.names(), SymbolKind::Requirement),
            Key::Operations => named(&mut layout.operations.names(), SymbolKind::Operation),
            Key::Notifications => named(&mut layout.notifications.names(), SymbolKind::Event),
            Key::Artifacts => named(&mut layout.artifacts.names(), SymbolKind::Artifact),
            Key::Handlers => named(&mut layout.handlers.names(), SymbolKind::Handler),
            _ => Vec::new(),
        }
    }

    fn members(&self, spot: &Spot<'_>) -> Vec<Completion> {
        let (Some(section), Some(layout)) = (spot.section(), self.layout_at(&spot.path)) else { return self.offered() };
        let operation = (1..spot.path.len())
            .filter(|depth| {
                matches!(SymbolKind::at(&spot.path[..*depth]), Some(SymbolKind::Operation | SymbolKind::Event))
            })
            .filter_map(|depth| spot.path[depth - 1].key)
            .find_map(|key| layout.operations.get(key.text()).or(layout.notifications.get(key.text())));
        let is_in_activity = spot.path.iter().any(|step| step.owner == Shape::Entity(Entity::Activity));
        let mut items = match (section, operation) {
            (Key::Set, _) => self.writable(&layout),
            _ if is_in_activity => self.offered(),
            (Key::Inputs, Some(operation)) => {
                [&operation.inputs, &layout.inputs].map(|inputs| self.slots_of(inputs, SymbolKind::Input)).concat()
            }
            (Key::Outputs, Some(operation)) => self.slots_of(&operation.outputs, SymbolKind::Output),
            (Key::Allocation, _) => self.offered(),
            _ => self.section_of(&layout, section),
        };
        let is_fixed = |name: &str| layout.properties.get(name).is_some_and(|property| property.fixed.is_some());
        items.retain(|item| section != Key::Properties || !is_fixed(&item.label));
        items
    }

    /// The keys of a `set`.
    fn writable(&self, layout: &Layout<'a>) -> Vec<Completion> {
        let mut items = self.section_of(layout, Key::Attributes);
        for (section, parts) in [("interfaces", &layout.interfaces), ("capabilities", &layout.capabilities)] {
            for (name, part) in parts.iter() {
                items.extend(self.section_of(part, Key::Attributes).into_iter().map(|item| {
                    let label = format!("{section}.{name}.{}", item.label);
                    Completion { text: Some(label.clone()), label, ..item }
                }));
            }
        }
        items
    }

    /// The names that a keyname takes, where the layout around it tells.
    pub(super) fn own_names(&self, referent: Referent, spot: &Spot<'_>) -> Vec<Completion> {
        let Some(layout) = self.layout_at(&spot.path) else { return Vec::new() };
        match referent {
            Referent::Requirement => self.section_of(&layout, Key::Requirements),
            Referent::Event => layout.events.names().map(|name| Completion::symbol(name, SymbolKind::Event)).collect(),
            _ => Vec::new(),
        }
    }
}
