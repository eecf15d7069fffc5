//! The step of a path from an entity to one of its members.

use std::ops::Range;
use std::sync::Arc;

use scarpia_ir::{Expr, Ref, Text, Value, build};

use super::path::{ARTIFACT, Place, constant, entity, names, unknown};
use super::types::plain;
use super::{Bound, Failure, Outcome, Scope};
use crate::{Entity, Owner, Part};

/// A keyname that leads to named things.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Section {
    Properties,
    Attributes,
    Capabilities,
    Interfaces,
    Artifacts,
    Requirements,
}

impl<'g> Scope<'_, 'g> {
    fn slot(&self, owner: Owner, name: &str, section: Section) -> Option<Place<'g>> {
        let mut reference = build!(Ref { entity: Some(self.reader.graph().id(owner.entity).clone()) });
        match owner.part {
            Part::Whole => {}
            Part::Capability(name) => reference.capability = Some(name.into()),
            Part::Interface(name) => reference.interface = Some(name.into()),
        }
        let (found, member) = match section {
            Section::Properties => (self.reader.property(owner, name)?, &mut reference.property),
            _ => (self.reader.attribute(owner, name)?, &mut reference.attribute),
        };
        *member = Some(name.into());
        Some(Place::Value(Bound { expr: Expr::Ref(Arc::new(reference)), schema: found.slot.schema() }))
    }

    /// A declared slot goes before the fields that every entity has, and after the keynames.
    pub(super) fn member(&self, owner: Owner<'g>, name: &str, at: &Range<usize>) -> Outcome<Place<'g>> {
        let graph = self.reader.graph();
        let is_whole = owner.part == Part::Whole;
        let node =
            if let (Entity::Node(at), true) = (owner.entity, is_whole) { Some(&graph.ir().nodes[at]) } else { None };
        let is_link = is_whole && matches!(owner.entity, Entity::Relationship(_) | Entity::Open(_));
        let section = match name {
            "properties" => Some(Section::Properties),
            "attributes" => Some(Section::Attributes),
            "interfaces" if is_whole => Some(Section::Interfaces),
            "capabilities" if node.is_some() => Some(Section::Capabilities),
            "artifacts" if node.is_some() => Some(Section::Artifacts),
            "requirements" if node.is_some() => Some(Section::Requirements),
            "source" | "target" if is_link => return Ok(self.end(owner.entity, name)),
            _ => None,
        };
        let field = || match name {
            "id" if is_whole => Some(constant(graph.id(owner.entity).clone(), "string")),
            "type" if is_whole => {
                Some(constant(graph.type_id(owner.entity).cloned().map_or(Value::Null, Value::from), "string"))
            }
            "template" => Some(constant(node?.template.clone(), "string")),
            "index" => Some(constant(node?.index as i64, "integer")),
            "parent" => Some(node?.parent.as_ref().and_then(|id| graph.entity(id)).map_or(Place::Beyond, entity)),
            "metadata" => Some(constant(Value::Map(node?.metadata.clone()), "map")),
            "protect" => Some(constant(node?.protect, "boolean")),
            "missing" if is_whole => Some(constant(self.reader.is_missing(owner.entity), "boolean")),
            _ => None,
        };
        let place = section.map(|section| Place::Section(owner, section));
        place.or_else(|| self.slot(owner, name, Section::Attributes)).or_else(field).ok_or_else(|| {
            let mut failure = self.absent(owner, Section::Attributes, name, at);
            let mut capabilities = node.into_iter().flat_map(|node| node.capabilities.iter());
            let mut interfaces = node.into_iter().flat_map(|node| node.interfaces.iter());
            let holder =
                capabilities.find(|(_, it)| it.properties.contains_key(name) || it.attributes.contains_key(name));
            let route = holder.map(|(holder, _)| format!("capabilities.{holder}")).or_else(|| {
                interfaces
                    .find(|(_, it)| it.attributes.contains_key(name))
                    .map(|(holder, _)| format!("interfaces.{holder}"))
            });
            let is_on_target = || {
                self.reader
                    .attribute(Owner { entity: graph.entity(self.reader.target(owner.entity)?.0)?, ..owner }, name)
            };
            let route = route.or_else(|| is_on_target().map(|_| "target".into()));
            failure.error.help = route.map(|route| format!("did you mean `{route}.{name}`?"));
            if let (Some((_, known)), Some(_)) = (&mut failure.lookup, node) {
                let keynames = ["properties", "attributes", "capabilities", "interfaces", "artifacts", "requirements"];
                known.extend(scarpia_grammar::nearest(name, keynames).map(Text::from));
            }
            failure
        })
    }

    pub(super) fn in_section(
        &self,
        owner: Owner<'g>,
        section: Section,
        name: &str,
        at: &Range<usize>,
    ) -> Outcome<Place<'g>> {
        let graph = self.reader.graph();
        let part = |part| Place::Owner(Owner { part, ..owner });
        let place = match (section, owner.entity) {
            (Section::Interfaces, holder) => {
                graph.interfaces(holder).keys().find(|it| *it == name).map(|name| part(Part::Interface(name)))
            }
            (Section::Capabilities, Entity::Node(node)) => graph.ir().nodes[node]
                .capabilities
                .keys()
                .find(|it| *it == name)
                .map(|name| part(Part::Capability(name))),
            (Section::Artifacts, Entity::Node(node)) => graph.ir().nodes[node].artifacts.get(name).map(|_| {
                let reference =
                    build!(Ref { entity: Some(graph.id(owner.entity).clone()), artifact: Some(name.into()) });
                Place::Value(Bound { expr: Expr::Ref(Arc::new(reference)), schema: plain(ARTIFACT) })
            }),
            (Section::Requirements, Entity::Node(node)) => {
                let links = graph.links(node, name);
                let declared = graph.ir().types.node.get(&graph.ir().nodes[node].type_id);
                (!links.is_empty() || declared.is_some_and(|it| it.requirements.contains_key(name)))
                    .then(|| Place::Instances(name.into(), links.to_vec()))
            }
            _ => self.slot(owner, name, section),
        };
        place.ok_or_else(|| self.absent(owner, section, name, at))
    }

    fn absent(&self, owner: Owner, section: Section, name: &str, at: &Range<usize>) -> Box<Failure> {
        let graph = self.reader.graph();
        let node = if let Entity::Node(at) = owner.entity { Some(&graph.ir().nodes[at]) } else { None };
        let members = graph.members(owner);
        let (what, known) = match section {
            Section::Properties => ("property", members.map(|it| names(it.properties))),
            Section::Attributes => {
                ("property or attribute", members.map(|it| [names(it.properties), names(it.attributes)].concat()))
            }
            Section::Capabilities => ("capability", node.map(|node| names(&node.capabilities))),
            Section::Interfaces => ("interface", Some(names(graph.interfaces(owner.entity)))),
            Section::Artifacts => ("artifact", node.map(|node| names(&node.artifacts))),
            Section::Requirements => (
                "requirement",
                node.and_then(|node| graph.ir().types.node.get(&node.type_id)).map(|it| names(&it.requirements)),
            ),
        };
        let holder = match (owner.part, node) {
            (Part::Capability(name), _) => format!("capability `{name}`"),
            (Part::Interface(name), _) => format!("interface `{name}`"),
            (Part::Whole, Some(node)) => format!("node type `{}`", node.type_id),
            (Part::Whole, None) => format!("`{}`", graph.id(owner.entity)),
        };
        let mut failure = unknown(format!("{holder} has no {what} `{name}`"), name, at, known.unwrap_or_default());
        failure.is_on_node = Some(owner.entity) == self.this && owner.part == Part::Whole;
        failure
    }
}
