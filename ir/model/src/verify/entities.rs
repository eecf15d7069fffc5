//! Checks the graph: ids, order, the ends of relationships, and the members of each entity.

use rustc_hash::{FxHashMap, FxHashSet};

use super::expr::{Place, Use};
use super::values::Owner;
use super::{At, FindingKind, Verifier};
use crate::graph::{Entity, Part};
use crate::{Artifact, MappingTarget, Node, OpenRequirement, Substitution, Text, ValueMapping};

impl<'i> Verifier<'i> {
    pub(super) fn entities(&mut self) {
        self.unique_ids();
        for (number, entity) in self.index.entities().enumerate() {
            let (field, position) = self.index.listing(number);
            let list = At::top(field);
            let at = list.index(position);
            let (kind, types, type_id) = entity.type_in(&self.ir.types);
            self.type_id(at.key("type"), kind, types, type_id);
            match entity {
                Entity::Node(node) => self.node(at, position, node),
                Entity::Relationship(relationship) => {
                    self.node_id(at.key("source"), &relationship.source);
                    self.target(at, "target", &relationship.target, &relationship.capability);
                }
                Entity::Open(open) => self.open_requirement(at, open),
                Entity::Group(group) => self.node_ids(at.key("members"), &group.members),
                Entity::Policy(policy) => {
                    self.node_ids(at.key("targets"), &policy.targets);
                    self.list(at.key("groups"), &policy.groups, |this, at, id| {
                        if !matches!(this.index.get(id), Some(Entity::Group(_))) {
                            this.missing(at, "group", id);
                        }
                    });
                }
            }
            self.own_slots(at, entity, Part::Whole);
            self.each(at.key("interfaces"), entity.interfaces(), |this, at, name, interface| {
                this.own_slots(at, entity, Part::Interface(name));
                this.interface(at, entity, interface);
            });
            self.each(at.key("handlers"), entity.handlers(), |this, at, _, handler| this.handler(at, entity, handler));
        }
        self.parents();
    }

    fn unique_ids(&mut self) {
        for (number, entity) in self.index.repeated() {
            let (field, position) = self.index.listing(number);
            let message = format!("an earlier entity has the id `{}`", entity.id());
            self.report(FindingKind::DuplicateId, At::top(field).index(position).key("id"), &message);
        }
        let mut instances = FxHashMap::default();
        for (position, node) in self.ir.nodes.iter().enumerate() {
            let other = instances.insert((&node.parent, &node.template, node.index), &node.id);
            if let Some(other) = other.filter(|other| **other != node.id) {
                let message = format!("`{}` has the template and the index of `{other}`", node.id);
                self.report(FindingKind::DuplicateId, At::top("nodes").index(position).key("index"), &message);
            }
        }
    }

    fn node_id(&mut self, at: At<'_>, id: &str) -> Option<(usize, &'i Node)> {
        let found = self.index.node(id);
        if found.is_none() {
            self.missing(at, "node", id);
        }
        found
    }

    fn node_ids(&mut self, at: At<'_>, ids: &[Text]) {
        self.list(at, ids, |this, at, id| {
            this.node_id(at, id);
        });
    }

    fn target(&mut self, at: At<'_>, field: &str, id: &str, capability: &Option<Text>) {
        if let (Some((_, node)), Some(name)) = (self.node_id(at.key(field), id), capability)
            && !node.capabilities.contains_key(name)
        {
            self.lacks(at.key("capability"), id, "capability", name);
        }
    }

    fn node(&mut self, at: At<'_>, position: usize, node: &'i Node) {
        self.list(at.key("depends_on"), &node.depends_on, |this, at, id| {
            let problem = match this.node_id(at, id) {
                Some((other, _)) if other == position => "itself".into(),
                Some((other, _)) if other > position => format!("`{id}`, which comes after it"),
                _ => return,
            };
            this.report(FindingKind::Order, at, &format!("`{}` depends on {problem}", node.id));
        });
        if let Some(parent) = &node.parent {
            self.node_id(at.key("parent"), parent);
        }
        self.optional_expr(at.key("filter"), &node.filter, Place::Slot);
        self.optional_expr(at.key("exists"), &node.exists, Place::Slot);
        self.invariants(at.key("invariants"), &node.invariants);
        self.each(at.key("capabilities"), &node.capabilities, |this, at, name, capability| {
            this.type_id(at.key("type"), "capability", &this.ir.types.capability, Some(&capability.type_id));
            this.own_slots(at, Entity::Node(node), Part::Capability(name));
        });
        self.each(at.key("artifacts"), &node.artifacts, |this, at, _, artifact| this.artifact(at, artifact));
        if node.rollout.as_ref().is_some_and(|rollout| rollout.batch == 0) {
            self.report(FindingKind::Value, at.key("rollout").key("batch"), "a batch has at least 1 instance");
        }
        self.location(at, &node.location);
    }

    /// Follows each chain of parents until it meets a node that an earlier walk, or this one, has seen.
    fn parents(&mut self) {
        let mut seen_from = vec![usize::MAX; self.ir.nodes.len()];
        for start in 0..self.ir.nodes.len() {
            let mut next = Some(start);
            while let Some(position) = next.filter(|position| seen_from[*position] == usize::MAX) {
                seen_from[position] = start;
                next = self.ir.nodes[position].parent.as_ref().and_then(|id| Some(self.index.node(id)?.0));
            }
            if let Some(position) = next.filter(|position| seen_from[*position] == start) {
                let message = format!("`{}` is a part of itself", self.ir.nodes[position].id);
                self.report(FindingKind::Reference, At::top("nodes").index(position).key("parent"), &message);
            }
        }
    }

    pub(super) fn artifact(&mut self, at: At<'_>, artifact: &'i Artifact) {
        let declared = self.type_id(at.key("type"), "artifact", &self.ir.types.artifact, artifact.type_id.as_ref());
        if let Some(id) = artifact.repository.as_ref().filter(|id| !self.ir.repositories.contains_key(id)) {
            self.missing(at.key("repository"), "repository", id);
        }
        self.stateful_slots(at.key("properties"), &artifact.properties, declared.map(|it| &it.properties), Owner::NONE);
    }

    fn open_requirement(&mut self, at: At<'_>, open: &'i OpenRequirement) {
        let types = &self.ir.types;
        self.node_id(at.key("source"), &open.source);
        self.type_id(at.key("node_type"), "node", &types.node, open.node_type.as_ref());
        self.type_id(at.key("capability_type"), "capability", &types.capability, open.capability_type.as_ref());
        self.optional_expr(at.key("filter"), &open.filter, Place::Slot);
        self.references(at.key("reads"), &open.reads, Use::Read);
        self.list(at.key("candidates"), &open.candidates, |this, at, it| {
            this.target(at, "node", &it.node, &it.capability)
        });
        self.exprs(at.key("allocation"), &open.allocation, Place::Slot);
    }

    /// What belongs to the service as a whole.
    pub(super) fn service(&mut self) {
        self.each(At::top("workflows"), &self.ir.workflows, |this, at, _, workflow| this.workflow(at, workflow));
        self.invariants(At::top("invariants"), &self.ir.invariants);
        self.ir.substitution.iter().for_each(|substitution| self.substitution(At::top("substitution"), substitution));
        self.each(At::top("outputs"), &self.ir.outputs, |this, at, _, slot| {
            this.slot(at, slot, None, Owner::NONE, Place::Slot);
        });
    }

    fn substitution(&mut self, at: At<'_>, substitution: &'i Substitution) {
        let ir = self.ir;
        self.type_id(at.key("node_type"), "node", &ir.types.node, Some(&substitution.node_type));
        self.optional_expr(at.key("filter"), &substitution.filter, Place::Filter);
        self.list(at.key("properties"), &substitution.properties, |this, at, mapping| {
            this.value_mapping(at, mapping, "input", |name| ir.inputs.contains_key(name));
        });
        self.list(at.key("attributes"), &substitution.attributes, |this, at, mapping| {
            this.value_mapping(at, mapping, "output", |name| ir.outputs.contains_key(name));
        });
        // A template whose count is 0 has no instance, so only one that has can be checked.
        let mut templates = FxHashSet::default();
        let firsts = ir.nodes.iter().filter(|node| node.parent.is_none() && templates.insert(&node.template));
        let firsts: FxHashMap<&Text, &Node> = firsts.map(|node| (&node.template, node)).collect();
        self.each(at.key("capabilities"), &substitution.capabilities, |this, at, _, target: &MappingTarget| {
            if let (Some(node), Some(name)) = (firsts.get(&target.template), &target.name)
                && !node.capabilities.contains_key(name)
            {
                this.lacks(at.key("name"), &node.id, "capability", name);
            }
        });
        self.each(at.key("interfaces"), &substitution.interfaces, |this, at, _, operations| {
            this.each(at, operations, |this, at, _, workflow| this.workflow_name(at, workflow));
        });
    }

    fn value_mapping(&mut self, at: At<'_>, mapping: &ValueMapping, what: &str, exists: impl Fn(&str) -> bool) {
        self.reference(at.key("outer"), &mapping.outer, Place::Filter, Use::Read);
        mapping.inner.iter().for_each(|inner| self.reference(at.key("inner"), inner, Place::Slot, Use::Read));
        if let Some(name) = mapping.parameter.as_ref().filter(|name| !exists(name)) {
            self.missing(at.key("parameter"), what, name);
        }
    }
}
