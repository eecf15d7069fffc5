//! Follows the routes of scenarios, inputs files and scarpia.toml through a checked service, to its definitions.

use std::sync::Arc;

use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::route::{Hop, Mention};
use scarpia_grammar::yaml::Node;

use super::complete::{Completion, CompletionKind};
use super::names::{Occurrence, spelling};
use super::{Inspection, SymbolKind};
use crate::declare::{Base, Layout, Members, Operation, Property, Schema};

const SECTIONS: [(&str, Key); 6] = [
    ("properties", Key::Properties),
    ("attributes", Key::Attributes),
    ("capabilities", Key::Capabilities),
    ("requirements", Key::Requirements),
    ("interfaces", Key::Interfaces),
    ("artifacts", Key::Artifacts),
];

/// An entity, or a part of one.
#[derive(Clone)]
struct Holder<'a> {
    layout: Arc<Layout<'a>>,
    origin: Origin,
}

/// Where the graph has a holder.
#[derive(Clone, Copy)]
enum Origin {
    Template(usize),
    Assignment(usize),
    Elsewhere,
}

/// How far a route has come.
#[derive(Clone)]
enum Place<'a> {
    Start,
    Service(Key),
    Holder(Holder<'a>),
    Section(Holder<'a>, Key),
    Fields(Arc<Operation<'a>>),
    Workflow(Node<'a>),
    Value(Arc<Schema<'a>>),
    Values(Arc<Schema<'a>>),
    End,
}

/// A name that can follow a place.
struct Member<'a> {
    name: String,
    kind: CompletionKind,
    key: Option<Node<'a>>,
    place: Place<'a>,
}

impl<'a> Member<'a> {
    fn defined(key: Node<'a>, kind: SymbolKind, place: Place<'a>) -> Self {
        Self { name: key.text().to_owned(), kind: CompletionKind::Symbol(kind), key: Some(key), place }
    }

    fn keyword(name: &str, place: Place<'a>) -> Self {
        Self { name: name.to_owned(), kind: CompletionKind::Keyword, key: None, place }
    }
}

fn part<'a>(layout: &Arc<Layout<'a>>) -> Place<'a> {
    Place::Holder(Holder { layout: layout.clone(), origin: Origin::Elsewhere })
}

fn slots<'a>(members: &Members<'a, Property<'a>>, kind: SymbolKind) -> Vec<Member<'a>> {
    members.iter().map(|(_, slot)| Member::defined(slot.key, kind, Place::Value(slot.schema.clone()))).collect()
}

fn parts<'a>(members: &Members<'a, Layout<'a>>, kind: SymbolKind) -> Vec<Member<'a>> {
    let member = |(name, layout): (&str, &Arc<Layout<'a>>)| Member {
        name: name.to_owned(),
        kind: CompletionKind::Symbol(kind),
        key: layout.declared.map(|declared| declared.key).filter(|key| key.text() == name),
        place: part(layout),
    };
    members.iter().map(member).collect()
}

/// With `prefix` before each name.
fn callables<'a>(members: &Members<'a, Operation<'a>>, kind: SymbolKind, prefix: &str) -> Vec<Member<'a>> {
    let member = |(name, own): (&str, &Arc<Operation<'a>>)| Member {
        name: format!("{prefix}{name}"),
        ..Member::defined(own.key, kind, Place::Fields(own.clone()))
    };
    members.iter().map(member).collect()
}

impl<'a> Inspection<'a> {
    /// What a name in another file stands for. One without a node may stand for several things.
    pub fn follow(&self, mention: &Mention) -> Vec<Occurrence> {
        let members = self.walk(&mention.route).into_iter().flat_map(|place| self.members_of(&place));
        let mut keys: Vec<Node<'a>> =
            members.filter(|member| member.name == mention.name).filter_map(|member| member.key).collect();
        keys.dedup();
        let occurrence = |key: Node<'a>| {
            let name = key.text();
            let start = mention.span.range.start + mention.span.text().rfind(name)?;
            Some(Occurrence {
                usage: mention.span.file.span(start..start + name.len()),
                definition: key.document().source().span(spelling(key, name)),
                name: name.to_owned(),
            })
        };
        keys.into_iter().filter_map(occurrence).collect()
    }

    /// The names that can follow a route. One may come several times.
    pub fn names_after(&self, route: &[Hop]) -> Vec<Completion> {
        let after = |place: Place<'a>| match &place {
            Place::Values(schema) if self.model.base(schema) == Base::Boolean => {
                ["true", "false"].map(|truth| Completion::new(truth, CompletionKind::Value)).into()
            }
            Place::Values(schema) => self.allowed_values(schema),
            _ => self.members_of(&place).into_iter().map(|member| self.offer(member)).collect::<Vec<_>>(),
        };
        self.walk(route).into_iter().flat_map(after).collect()
    }

    fn offer(&self, member: Member<'a>) -> Completion {
        let detail = match &member.place {
            Place::Value(schema) => Some(self.type_name(schema)),
            Place::Holder(holder) => holder.layout.type_id.map(|id| self.model[id].name.to_owned()),
            _ => None,
        };
        Completion { detail, ..Completion::new(member.name, member.kind) }
    }

    fn walk(&self, route: &[Hop]) -> Vec<Place<'a>> {
        let step = |places: Vec<Place<'a>>, hop| places.into_iter().flat_map(|place| self.hop(place, hop)).collect();
        route.iter().fold(vec![Place::Start], step)
    }

    fn hop(&self, place: Place<'a>, hop: &Hop) -> Vec<Place<'a>> {
        let model = self.model;
        match (place, hop) {
            (Place::Start, Hop::Section(key)) => vec![Place::Service(*key)],
            (Place::Holder(holder), Hop::Section(key)) => vec![Place::Section(holder, *key)],
            (Place::Value(schema), Hop::Values) => vec![Place::Values(schema)],
            (Place::Value(schema), _) if matches!(model.base(&schema), Base::List | Base::Map) => {
                vec![Place::Value(model.entry_of(&schema).clone())]
            }
            (Place::Service(Key::NodeTemplates), Hop::Any) => {
                let nodes = (0..self.graph().templates.len()).map(|at| self.node_at(at));
                nodes.chain((0..self.graph().assignments.len()).map(|at| self.link_at(at))).collect()
            }
            (Place::Holder(holder), Hop::Item) => {
                let mut places = self.targets_of(holder.origin);
                places.push(Place::Holder(holder));
                places
            }
            (place, Hop::Name(name)) => {
                let named = self.members_of(&place).into_iter().filter(|member| member.name == *name);
                named.map(|member| member.place).collect()
            }
            // After `[*]`, a path goes on as it does from one instance.
            (place @ (Place::Holder(_) | Place::Value(_)), Hop::Any | Hop::Item) => vec![place],
            _ => Vec::new(),
        }
    }

    fn node_at(&self, at: usize) -> Place<'a> {
        Place::Holder(Holder { layout: self.graph().templates[at].layout.clone(), origin: Origin::Template(at) })
    }

    fn link_at(&self, at: usize) -> Place<'a> {
        Place::Holder(Holder { layout: self.graph().assignments[at].layout.clone(), origin: Origin::Assignment(at) })
    }

    /// The templates that fulfil a requirement, or else what is known of its targets.
    fn targets_of(&self, origin: Origin) -> Vec<Place<'a>> {
        let Origin::Assignment(position) = origin else { return Vec::new() };
        let graph = self.graph();
        let links = graph.entities.ids().filter_map(|entity| graph.as_link(entity));
        let targets = links.filter(|link| link.assignment as usize == position).filter_map(|link| link.target);
        let mut templates: Vec<u32> =
            targets.filter_map(|place| graph.template_names.get(graph.key_of(place.entity).text()).copied()).collect();
        templates.dedup();
        if templates.is_empty() {
            return graph.assignments[position].node_type.map(|id| part(&self.model[id].layout)).into_iter().collect();
        }
        templates.into_iter().map(|at| self.node_at(at as usize)).collect()
    }

    fn members_of(&self, place: &Place<'a>) -> Vec<Member<'a>> {
        match place {
            Place::Start => {
                let starts = [("nodes", Key::NodeTemplates), ("inputs", Key::Inputs), ("outputs", Key::Outputs)];
                starts.map(|(word, key)| Member::keyword(word, Place::Service(key))).into()
            }
            Place::Service(section) => self.members_of_service(*section),
            Place::Holder(holder) => self.members_of_holder(holder),
            Place::Section(holder, section) => self.members_in(holder, *section),
            // The payload of an event is kept as its outputs.
            Place::Fields(own) => slots(&own.outputs, SymbolKind::Output),
            Place::Workflow(body) => {
                body.section(Key::Inputs).map(|(key, _)| Member::defined(key, SymbolKind::Input, Place::End)).collect()
            }
            Place::Value(schema) => slots(&self.model.fields_of(schema).properties, SymbolKind::Property),
            Place::Values(_) | Place::End => Vec::new(),
        }
    }

    fn members_of_service(&self, section: Key) -> Vec<Member<'a>> {
        let typed = |kind, body: Node<'a>| {
            let id = body.field_text(Key::Type).and_then(|name| self.type_named(kind, name));
            id.map_or(Place::End, |id| part(&self.model[id].layout))
        };
        let member = |(key, body): (Node<'a>, Node<'a>)| {
            let (kind, place) = match section {
                Key::NodeTemplates => {
                    (SymbolKind::Node, self.node_at(*self.graph().template_names.get(key.text())? as usize))
                }
                Key::Inputs => {
                    (SymbolKind::Input, Place::Value(self.resolved.inputs().get(key.text())?.definition.schema.clone()))
                }
                Key::Groups => (SymbolKind::Group, typed(TypeKind::Group, body)),
                Key::Policies => (SymbolKind::Policy, typed(TypeKind::Policy, body)),
                Key::Workflows => (SymbolKind::Workflow, Place::Workflow(body)),
                _ => (SymbolKind::Output, Place::End),
            };
            Some(Member::defined(key, kind, place))
        };
        let entries = self.resolved.request.service.into_iter().flat_map(|service| service.section(section));
        entries.filter_map(member).collect()
    }

    fn members_of_holder(&self, holder: &Holder<'a>) -> Vec<Member<'a>> {
        let mut members = self.members_in(holder, Key::Attributes);
        let sections = SECTIONS.into_iter().filter(|(_, key)| !self.members_in(holder, *key).is_empty());
        members.extend(sections.map(|(word, key)| Member::keyword(word, Place::Section(holder.clone(), key))));
        members.extend(self.targets_of(holder.origin).into_iter().map(|target| Member::keyword("target", target)));
        if let Origin::Assignment(position) = holder.origin {
            let source = self.graph().templates.iter().position(|own| own.assignments.contains(&(position as u32)));
            members.extend(source.map(|at| Member::keyword("source", self.node_at(at))));
        }
        members
    }

    fn members_in(&self, holder: &Holder<'a>, section: Key) -> Vec<Member<'a>> {
        let layout = &holder.layout;
        let interfaces = layout.interfaces.iter().map(|(name, interface)| (format!("{name}."), interface));
        match section {
            Key::Properties => slots(&layout.properties, SymbolKind::Property),
            Key::Attributes => {
                let mut members = slots(&layout.properties, SymbolKind::Property);
                members.retain(|property| layout.attributes.get(&property.name).is_none());
                members.extend(slots(&layout.attributes, SymbolKind::Attribute));
                members
            }
            Key::Capabilities => parts(&layout.capabilities, SymbolKind::Capability),
            Key::Interfaces => parts(&layout.interfaces, SymbolKind::Interface),
            Key::Requirements => self.requirements_of(holder),
            Key::Artifacts => {
                let artifacts = layout.artifacts.iter();
                artifacts.map(|(_, own)| Member::defined(own.key, SymbolKind::Artifact, Place::End)).collect()
            }
            Key::Operations => interfaces
                .flat_map(|(prefix, own)| callables(&own.operations, SymbolKind::Operation, &prefix))
                .collect(),
            Key::Events => {
                let mut events = callables(&layout.events, SymbolKind::Event, "");
                events.extend(
                    interfaces.flat_map(|(prefix, own)| callables(&own.notifications, SymbolKind::Event, &prefix)),
                );
                events
            }
            _ => Vec::new(),
        }
    }

    /// A requirement comes once for each of its assignments.
    fn requirements_of(&self, holder: &Holder<'a>) -> Vec<Member<'a>> {
        let graph = self.graph();
        let assignments = match holder.origin {
            Origin::Template(at) => graph.templates[at].assignments.clone(),
            _ => 0..0,
        };
        let mut members = Vec::new();
        for (name, requirement) in holder.layout.requirements.iter() {
            let own = assignments.clone().map(|at| at as usize).filter(|at| graph.assignments[*at].key.text() == name);
            let mut places: Vec<Place<'a>> = own.map(|at| self.link_at(at)).collect();
            if places.is_empty() {
                places.push(part(&requirement.relationship));
            }
            members.extend(
                places.into_iter().map(|place| Member::defined(requirement.key, SymbolKind::Requirement, place)),
            );
        }
        members
    }
}
