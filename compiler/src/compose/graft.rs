//! Puts a compiled substituting template into the graph, under ids that start with that of its outer node.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_grammar::Code;
use scarpia_grammar::keynames::TypeKind;
use scarpia_ir::internal::fold_call;
use scarpia_ir::{Builtin, Expr, Ir, Mutability, Node, Ref, Relationship, Substitution, Text, Value};

use super::Unit;
use super::binding::{Carried, Handover};
use super::demands::Demand;
use super::graph::{Entity, Fault, Graph};
use super::merge::{Names, merge};
use super::walk::{Rewrite, Walk};
use crate::resolve::gives_list;

/// Turns the terms of the inner service into those of the whole.
pub struct Adoption<'g> {
    parent: Text,
    names: &'g Names,
    live: &'g FxHashMap<Text, Expr>,
    /// For a selected node that stands for a target of the outer node: that target.
    pub aliases: FxHashMap<Text, Text>,
    /// The inputs that are read, and that the outer node does not give.
    open_inputs: BTreeSet<Text>,
}

impl Adoption<'_> {
    fn prefixed(&self, name: &str) -> Text {
        format!("{}/{name}", self.parent).into()
    }

    pub fn adopted<T: Walk + Clone>(&mut self, part: &T) -> T {
        let mut part = part.clone();
        part.walk(self);
        part
    }
}

impl Rewrite for Adoption<'_> {
    fn entity(&mut self, id: &mut Text) {
        *id = self.aliases.get(id).cloned().unwrap_or_else(|| self.prefixed(id));
    }

    fn type_id(&mut self, kind: TypeKind, id: &mut Text) {
        self.names.type_id(kind, id);
    }

    fn function(&mut self, id: &mut Text) {
        self.names.function(id);
    }

    fn repository(&mut self, id: &mut Text) {
        self.names.repository(id);
    }

    fn workflow(&mut self, name: &mut Text) {
        *name = self.prefixed(name);
    }

    fn input(&mut self, name: &Text) -> Option<Expr> {
        self.live.get(name).cloned().or_else(|| {
            self.open_inputs.insert(name.clone());
            Some(Expr::Input(self.prefixed(name)))
        })
    }

    fn read(&mut self, reference: &Ref) -> Option<Expr> {
        Some(Expr::Ref(Arc::new(self.adopted(reference))))
    }

    fn references(&mut self, mut reference: Ref) -> Vec<Ref> {
        reference.entity.iter_mut().chain(&mut reference.requirement).for_each(|id| self.entity(id));
        vec![reference]
    }
}

impl Graph {
    pub(super) fn graft(&mut self, position: usize, unit: &Rc<Unit>, handover: &Handover) {
        let (inner, outer) = (&unit.ir, self.ir.nodes[position].clone());
        let Some(substitution) = &inner.substitution else { return };
        let names = self.names.entry(Rc::as_ptr(unit)).or_insert_with(|| Rc::new(merge(&mut self.ir, inner))).clone();
        let mut adoption = Adoption {
            parent: outer.id.clone(),
            names: &names,
            live: &handover.live,
            aliases: self.aliases(inner, handover),
            open_inputs: BTreeSet::new(),
        };
        let before = self.counts();
        self.add_nodes(inner, &outer, &mut adoption);
        self.demand_of_selected(inner, handover, &mut adoption);
        self.stand_ins.extend(unit.stand_ins.iter().map(|id| adoption.prefixed(id)));
        self.add_links(unit, handover, &mut adoption);
        self.ir.groups.extend(adoption.adopted(&inner.groups));
        self.ir.policies.extend(adoption.adopted(&inner.policies));
        for (name, workflow) in inner.workflows.iter() {
            self.ir.workflows.insert(adoption.prefixed(name), adoption.adopted(workflow));
        }
        self.index_from(before);
        self.map_values(inner, substitution, &outer, &mut adoption);
        self.map_capabilities(inner, substitution, &adoption);
        self.map_operations(position, substitution, &adoption);
        for name in std::mem::take(&mut adoption.open_inputs) {
            if let Some(input) = inner.inputs.get(&name) {
                self.ir.inputs.insert(adoption.prefixed(&name), adoption.adopted(input));
            }
        }
        let parts: Vec<Text> = self.ir.nodes[before[0]..].iter().map(|node| node.id.clone()).collect();
        let own = &mut self.ir.nodes[position];
        own.depends_on.extend(parts);
        own.directives = vec!["substitute".into()];
        own.filter = None;
    }

    fn aliases(&self, inner: &Ir, handover: &Handover) -> FxHashMap<Text, Text> {
        let alias = |node: &Node| Some((node.id.clone(), self.link_for(node, handover)?.target.clone()));
        inner.nodes.iter().filter_map(alias).collect()
    }

    /// The outer relationship whose target replaces a selected node.
    fn link_for(&self, node: &Node, handover: &Handover) -> Option<&Relationship> {
        let link = handover.links.get(&(node.template.clone(), None))?.get(node.index as usize)?;
        let Entity::Relationship(at) = self.entity(link)? else { return None };
        Some(&self.ir.relationships[at])
    }

    /// The target that replaces a selected node must be one that could have been selected.
    fn demand_of_selected(&mut self, inner: &Ir, handover: &Handover, adoption: &mut Adoption<'_>) {
        for node in &inner.nodes {
            let Some(link) = self.link_for(node, handover) else { continue };
            let target = (link.target.clone(), link.capability.clone());
            let mut demand = Demand::new(adoption.parent.clone(), adoption.prefixed(&node.id), target);
            let mut type_id = node.type_id.clone();
            adoption.type_id(TypeKind::Node, &mut type_id);
            demand.node_type = Some(type_id);
            demand.filter = adoption.adopted(&node.filter);
            self.demands.push(demand);
        }
    }

    fn map_capabilities(&mut self, inner: &Ir, substitution: &Substitution, adoption: &Adoption<'_>) {
        let outer = &adoption.parent;
        for (name, provider) in substitution.capabilities.iter() {
            let first = inner.nodes.iter().find(|node| node.template == provider.template);
            // A selected node may stand for one outside, and that must not lead back here.
            if let Some(node) = first.filter(|node| !adoption.aliases.contains_key(&node.id)) {
                let inside = (adoption.prefixed(&node.id), provider.name.clone());
                self.providers.insert((outer.clone(), Some(name.clone())), inside);
            } else {
                let template = &provider.template;
                let message = format!("`{name}` stays with `{outer}`, since no `{template}` is created inside it");
                self.faults.push(Fault { node: outer.clone(), code: Code::NonstandardMapping, message });
            }
        }
    }

    /// The parts of a node wait for all that the node itself does.
    fn add_nodes(&mut self, inner: &Ir, outer: &Node, adoption: &mut Adoption<'_>) {
        for node in &inner.nodes {
            if !adoption.aliases.contains_key(&node.id) {
                let is_first = node.depends_on.iter().all(|other| adoption.aliases.contains_key(other));
                let mut node = adoption.adopted(node);
                node.parent = Some(outer.id.clone());
                node.depends_on.extend(outer.depends_on.iter().filter(|_| is_first).cloned());
                self.ir.nodes.push(node);
            }
        }
    }

    /// Properties go to the inner slots that take them with no input, and outputs go to attributes.
    fn map_values(&mut self, inner: &Ir, substitution: &Substitution, outer: &Node, adoption: &mut Adoption<'_>) {
        for mapping in &substitution.properties {
            let Some(to) = adoption.adopted(&mapping.inner) else { continue };
            let value = self.outer_value(outer, &mapping.outer);
            let slots = self.slots_mut(&to).zip(to.property.as_ref());
            if let Some(slot) = slots.and_then(|([properties, _], name)| properties.get_mut(name)) {
                value.store(slot);
            }
        }
        for mapping in &substitution.attributes {
            let output = mapping.parameter.as_ref().and_then(|name| inner.outputs.get(name));
            let mut value = output.map(Carried::from).unwrap_or_default();
            mapping.inner.iter().for_each(|inner| value.expr = Expr::Ref(Arc::new(inner.clone())));
            value.expr = adoption.adopted(&value.expr);
            for (to, index) in self.outer_slots(outer, &mapping.outer).into_iter().zip(0..) {
                let mut value = value.clone();
                if gives_list(&mapping.outer) {
                    let mut args = vec![value.expr, Expr::Literal(Value::Integer(index))];
                    value.expr = fold_call(Builtin::Get, None, &mut args).unwrap_or_default();
                }
                self.show(&to, value);
            }
        }
    }

    /// A property that is mapped as an attribute becomes one of its own.
    fn show(&mut self, to: &Ref, value: Carried) {
        let Some(([properties, attributes], name)) = self.slots_mut(to).zip(to.attribute.as_ref()) else { return };
        let reflected = || {
            let mut slot = properties.get(name)?.clone();
            slot.mutability = Some(Mutability::Mutable);
            Some(slot)
        };
        if let Some(mut slot) = attributes.get(name).cloned().or_else(reflected) {
            value.store(&mut slot);
            attributes.insert(name.clone(), slot);
        }
    }

    /// The inner service takes the place of the node's own implementations.
    fn map_operations(&mut self, position: usize, substitution: &Substitution, adoption: &Adoption<'_>) {
        for (_, interface) in self.ir.nodes[position].interfaces.iter_mut() {
            interface.operations.iter_mut().for_each(|(_, operation)| operation.implementation = None);
        }
        for (interface, operations) in substitution.interfaces.iter() {
            for (operation, name) in operations.iter() {
                if let Some(workflow) = self.ir.workflows.get(&adoption.prefixed(name)).cloned() {
                    self.ir.workflows.insert(operation_workflow(&adoption.parent, interface, operation), workflow);
                }
            }
        }
    }
}

/// The name of the workflow that implements an operation of a substituted node.
pub fn operation_workflow(node: &str, interface: &str, operation: &str) -> Text {
    format!("{node}/{interface}.{operation}").into()
}
