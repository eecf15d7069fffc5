//! Finds what the graph holds about an entity: its layout, its declaration and its id.

use std::fmt::Write;
use std::sync::Arc;

use scarpia_grammar::yaml::Node;
use scarpia_ir::{Expr, Ref, Text};

use super::entity::{Behavior, Collective, EntityId, EntityKind, Instance, Link, Part, Place};
use super::template::Bodies;
use super::{Graph, Scaling};
use crate::declare::Layout;

impl<'a> Graph<'a> {
    pub fn collective(&self, entity: EntityId) -> &Collective<'a> {
        let (EntityKind::Group(own) | EntityKind::Policy(own)) = &self.entities[entity].kind else {
            unreachable!("the entity is a group or a policy")
        };
        own
    }

    #[inline]
    pub fn layout_of(&self, place: Place) -> &Arc<Layout<'a>> {
        let layout = &self.entities[place.entity].layout;
        match place.part {
            Part::Own => layout,
            Part::Capability(position) => layout.capabilities.at(position as usize).1,
            Part::Interface(position) => layout.interfaces.at(position as usize).1,
        }
    }

    /// The name of the capability or interface at a place.
    pub fn part_name(&self, place: Place) -> Option<&'a str> {
        let layout = &self.entities[place.entity].layout;
        match place.part {
            Part::Own => None,
            Part::Capability(position) => Some(layout.capabilities.at(position as usize).0),
            Part::Interface(position) => Some(layout.interfaces.at(position as usize).0),
        }
    }

    pub fn instance(&self, entity: EntityId) -> Option<Instance> {
        if let EntityKind::Node(instance) = self.entities[entity].kind { Some(instance) } else { None }
    }

    pub fn as_link(&self, entity: EntityId) -> Option<&Link> {
        if let EntityKind::Link(link) = &self.entities[entity].kind { Some(link) } else { None }
    }

    /// For an id that came from `links`.
    pub fn link(&self, entity: EntityId) -> &Link {
        self.as_link(entity).expect("the entity is a relationship")
    }

    pub fn link_mut(&mut self, entity: EntityId) -> &mut Link {
        let EntityKind::Link(link) = &mut self.entities[entity].kind else {
            unreachable!("the entity is a relationship")
        };
        link
    }

    /// The key that declares an entity.
    pub fn key_of(&self, entity: EntityId) -> Node<'a> {
        match &self.entities[entity].kind {
            EntityKind::Node(instance) => self.templates[instance.template as usize].key,
            EntityKind::Link(link) => self.assignments[link.assignment as usize].key,
            EntityKind::Group(own) | EntityKind::Policy(own) => own.declared.key,
        }
    }

    /// The definitions that give an entity its values.
    pub fn bodies_of(&self, entity: EntityId) -> Bodies<'a> {
        match &self.entities[entity].kind {
            EntityKind::Node(instance) => self.templates[instance.template as usize].bodies,
            EntityKind::Link(link) => self.assignments[link.assignment as usize].bodies,
            EntityKind::Group(own) | EntityKind::Policy(own) => Bodies::default().over(own.declared.body),
        }
    }

    /// Whether the node exists elsewhere, so that only run time knows its values.
    pub fn is_selected(&self, entity: EntityId) -> bool {
        self.instance(entity).is_some_and(|instance| self.templates[instance.template as usize].is_selected)
    }

    /// Whether the node is selected, with nothing to fall back on. Its template then need not describe a whole node.
    pub fn is_only_selected(&self, entity: EntityId) -> bool {
        self.instance(entity).is_some_and(|instance| {
            let template = &self.templates[instance.template as usize];
            template.is_selected && !template.has_fallback
        })
    }

    pub fn id_of(&self, entity: EntityId) -> Text {
        let mut id = String::with_capacity(48);
        self.write_id(&mut id, entity);
        id.into()
    }

    fn write_id(&self, id: &mut String, entity: EntityId) {
        let index = match &self.entities[entity].kind {
            EntityKind::Node(instance) => Some(instance.index.unwrap_or(0)),
            EntityKind::Link(link) => {
                self.write_id(id, link.source);
                id.push('.');
                Some(link.index)
            }
            kind => {
                id.push_str(if matches!(kind, EntityKind::Group(_)) { "group:" } else { "policy:" });
                None
            }
        };
        write_name(id, self.key_of(entity).text());
        if let Some(index) = index {
            _ = write!(id, "[{index}]");
        }
    }

    /// The reference that leads to a place, with no member yet.
    pub fn reference_to(&mut self, place: Place) -> Ref {
        let id = self.id_of(place.entity);
        let mut reference = Ref::default();
        if self.entities[place.entity].is_phantom() {
            self.referenced.entry(id.clone()).or_insert(place.entity);
        } else {
            self.referenced.insert(id.clone(), place.entity);
        }
        let is_open = self.as_link(place.entity).is_some_and(|link| link.target.is_none());
        *(if is_open { &mut reference.requirement } else { &mut reference.entity }) = Some(id);
        *(if matches!(place.part, Part::Interface(_)) {
            &mut reference.interface
        } else {
            &mut reference.capability
        }) = self.part_name(place).map(Text::from);
        reference
    }

    /// The order of nodes and relationships wherever there is a choice: by name, so that moving lines changes nothing.
    pub fn sort_key(&self, entity: EntityId) -> (&'a str, u32, &'a str, u32) {
        let node = self.as_link(entity).map_or(entity, |link| link.source);
        let (requirement, index) =
            self.as_link(entity).map_or(("", 0), |link| (self.key_of(entity).text(), link.index));
        (
            self.key_of(node).text(),
            self.instance(node).and_then(|instance| instance.index).unwrap_or(0),
            requirement,
            index,
        )
    }

    /// The node itself, or the source of a relationship.
    pub fn node_of(&self, entity: EntityId) -> EntityId {
        self.as_link(entity).map_or(entity, |link| link.source)
    }

    /// Present if the node is of a template whose instances come and go.
    pub fn scaling_of(&self, node: EntityId) -> Option<&Scaling<'a>> {
        self.templates[self.instance(node)?.template as usize].scaling.as_ref()
    }

    /// Whether a node, or the source of a relationship, may not exist.
    pub fn comes_and_goes(&self, entity: EntityId) -> bool {
        let node = self.node_of(entity);
        let index = self.instance(node).and_then(|instance| instance.index);
        self.scaling_of(node).zip(index).is_some_and(|(scaling, index)| index >= scaling.fewest)
    }

    /// What decides which candidates of an open requirement exist: the count of each template, once.
    pub fn counts_of_candidates(&self, link: EntityId) -> Vec<&Expr> {
        let open = self.as_link(link).and_then(|link| link.open.as_ref());
        let scalings =
            open.into_iter().flat_map(|open| &open.candidates).filter_map(|place| self.scaling_of(place.entity));
        let mut counts: Vec<&Expr> = scalings.filter_map(|scaling| Some(&scaling.count.as_ref()?.expr)).collect();
        counts.dedup_by(|a, b| std::ptr::eq(*a, *b));
        counts
    }

    pub fn behavior_mut(&mut self, entity: EntityId) -> &mut Behavior {
        Arc::make_mut(self.entities[entity].behavior.get_or_insert_default())
    }
}

/// Writes a name so that it cannot be taken for the structure of an id.
fn write_name(id: &mut String, name: &str) {
    for c in name.chars() {
        match c {
            '%' | '[' | ']' | '/' => _ = write!(id, "%{:02X}", c as u8),
            _ => id.push(c),
        }
    }
}
