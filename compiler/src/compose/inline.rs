//! Puts a compiled substituting template into the graph, under ids that start with that of its outer node.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_grammar::Code;
use scarpia_ir::internal::{Rewrite, TypeKind, Visit, fold_call, gives_list};
use scarpia_ir::{Builtin, Expr, Ir, Mutability, Node, Ref, Relationship, Substitution, Text, Value};

use super::Unit;
use super::binding::{Arguments, MappedValue, Recipient};
use super::composition::{Composition, Endpoint, Fault, SlotsMut};
use super::constraints::Constraint;
use super::merge::{Renames, merge};
use crate::binding::Ids;

/// Qualifies the ids and names of the inner service, so that they are unique in the whole.
pub struct Qualifier<'g> {
    pub ids: Ids,
    renames: &'g Renames,
    live: &'g FxHashMap<Text, Expr>,
    /// The inputs that are read, and that the outer node does not give.
    open_inputs: BTreeSet<Text>,
}

impl Qualifier<'_> {
    fn prefixed(&self, name: &str) -> Text {
        self.ids.prefixed(name)
    }

    pub fn qualified<T: Visit + Clone>(&mut self, part: &T) -> T {
        let mut part = part.clone();
        part.visit(self);
        part
    }
}

impl Rewrite for Qualifier<'_> {
    fn entity(&mut self, id: &mut Text) {
        *id = self.ids.in_whole(id);
    }

    fn type_id(&mut self, kind: TypeKind, id: &mut Text) {
        self.renames.type_id(kind, id);
    }

    fn function(&mut self, id: &mut Text) {
        self.renames.function(id);
    }

    fn repository(&mut self, id: &mut Text) {
        self.renames.repository(id);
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
        Some(Expr::Ref(Arc::new(self.qualified(reference))))
    }

    fn references(&mut self, mut reference: Ref) -> Vec<Ref> {
        reference.entity.iter_mut().chain(&mut reference.requirement).for_each(|id| self.entity(id));
        vec![reference]
    }
}

impl Composition {
    /// Adds the unit as the inside of the node at that position.
    pub(super) fn inline(&mut self, position: usize, unit: &Rc<Unit>, arguments: &Arguments) {
        let inner = &unit.ir;
        let outer = self.ir().nodes[position].clone();
        let Some(substitution) = &inner.substitution else { return };
        let renames = self
            .renames
            .entry(Rc::as_ptr(unit))
            .or_insert_with(|| Rc::new(merge(self.graph.document_mut(), inner)))
            .clone();
        let mut qualifier = Qualifier {
            ids: self.ids_inside(&outer, inner, arguments),
            renames: &renames,
            live: &arguments.live,
            open_inputs: BTreeSet::new(),
        };
        let first_part = self.ir().nodes.len();
        self.add_nodes(inner, &outer, &mut qualifier);
        self.constrain_selected(inner, arguments, &mut qualifier);
        self.stand_ins.extend(unit.stand_ins.iter().map(|id| qualifier.prefixed(id)));
        self.add_relationships(unit, arguments, &mut qualifier);
        self.ir_mut().groups.extend(qualifier.qualified(&inner.groups));
        self.ir_mut().policies.extend(qualifier.qualified(&inner.policies));
        for (name, workflow) in inner.workflows.iter() {
            self.ir_mut().workflows.insert(qualifier.prefixed(name), qualifier.qualified(workflow));
        }
        for (name, invariant) in inner.invariants.iter() {
            // As an invariant of the outer node, it holds only while that exists.
            self.ir_mut().nodes[position].invariants.insert(format!("/{name}"), qualifier.qualified(invariant));
        }
        self.graph.index_appended();
        self.map_values(inner, substitution, &outer, &mut qualifier);
        self.map_capabilities(inner, substitution, &qualifier);
        self.map_operations(position, substitution, &qualifier);
        for name in std::mem::take(&mut qualifier.open_inputs) {
            if let Some(input) = inner.inputs.get(&name) {
                self.ir_mut().inputs.insert(qualifier.prefixed(&name), qualifier.qualified(input));
            }
        }
        let parts: Vec<Text> = self.ir().nodes[first_part..].iter().map(|node| node.id.clone()).collect();
        let own = &mut self.ir_mut().nodes[position];
        own.depends_on.extend(parts);
        own.directives = vec!["substitute".into()];
        own.filter = None;
    }

    pub(super) fn ids_inside(&self, outer: &Node, inner: &Ir, arguments: &Arguments) -> Ids {
        let alias = |node: &Node| Some((node.id.clone(), self.replacing_relationship(node, arguments)?.target.clone()));
        Ids { parent: outer.id.clone(), aliases: inner.nodes.iter().filter_map(alias).collect() }
    }

    /// The outer relationship whose target replaces a selected node.
    fn replacing_relationship(&self, node: &Node, arguments: &Arguments) -> Option<&Relationship> {
        let recipient = Recipient { template: node.template.clone(), requirement: None };
        let link = arguments.relationships.get(&recipient)?.get(node.index as usize)?;
        self.entity(link)?.as_relationship()
    }

    /// The target that replaces a selected node must be one that could have been selected.
    fn constrain_selected(&mut self, inner: &Ir, arguments: &Arguments, qualifier: &mut Qualifier<'_>) {
        for node in &inner.nodes {
            let Some(link) = self.replacing_relationship(node, arguments) else { continue };
            let target = Endpoint::of(link);
            let mut constraint = Constraint::new(qualifier.ids.parent.clone(), qualifier.prefixed(&node.id), target);
            let mut type_id = node.type_id.clone();
            qualifier.type_id(TypeKind::Node, &mut type_id);
            constraint.node_type = Some(type_id);
            constraint.filter = qualifier.qualified(&node.filter);
            self.constraints.push(constraint);
        }
    }

    fn map_capabilities(&mut self, inner: &Ir, substitution: &Substitution, qualifier: &Qualifier<'_>) {
        let outer = &qualifier.ids.parent;
        for (name, provider) in substitution.capabilities.iter() {
            let first = inner.nodes.iter().find(|node| node.template == provider.template);
            // A selected node may stand for one outside, and that must not lead back here.
            if let Some(node) = first.filter(|node| !qualifier.ids.aliases.contains_key(&node.id)) {
                let outside = Endpoint { node: outer.clone(), capability: Some(name.clone()) };
                let inside = Endpoint { node: qualifier.prefixed(&node.id), capability: provider.name.clone() };
                self.providers.insert(outside, inside);
            } else {
                let template = &provider.template;
                let message = format!("`{name}` stays with `{outer}`, since no `{template}` is created inside it");
                self.faults.push(Fault { node: outer.clone(), code: Code::NonstandardMapping, message });
            }
        }
    }

    /// The parts of a node wait for all that the node itself does.
    fn add_nodes(&mut self, inner: &Ir, outer: &Node, qualifier: &mut Qualifier<'_>) {
        for node in &inner.nodes {
            if !qualifier.ids.aliases.contains_key(&node.id) {
                let is_first = node.depends_on.iter().all(|other| qualifier.ids.aliases.contains_key(other));
                let mut node = qualifier.qualified(node);
                node.parent = Some(outer.id.clone());
                node.protect |= outer.protect;
                node.exists = match (outer.exists.clone(), node.exists.take()) {
                    (Some(whole), Some(part)) => Some(Expr::call(Builtin::And, None, vec![whole, part])),
                    (whole, part) => whole.or(part),
                };
                if is_first {
                    node.depends_on.extend_from_slice(&outer.depends_on);
                }
                self.ir_mut().nodes.push(node);
            }
        }
    }

    /// Properties go to the inner slots that take them with no input, and outputs go to attributes.
    fn map_values(&mut self, inner: &Ir, substitution: &Substitution, outer: &Node, qualifier: &mut Qualifier<'_>) {
        for mapping in &substitution.properties {
            let Some(to) = qualifier.qualified(&mapping.inner) else { continue };
            let value = self.outer_value(outer, &mapping.outer);
            if let Some(name) = &to.property
                && let Some(slots) = self.slots_mut(&to)
                && let Some(slot) = slots.properties.get_mut(name)
            {
                value.store(slot);
            }
        }
        for mapping in &substitution.attributes {
            let output = mapping.parameter.as_ref().and_then(|name| inner.outputs.get(name));
            let mut value = output.map(MappedValue::from).unwrap_or_default();
            if let Some(reference) = &mapping.inner {
                value.expr = Expr::Ref(Arc::new(reference.clone()));
            }
            value.expr = qualifier.qualified(&value.expr);
            for (to, index) in self.outer_slots(outer, &mapping.outer).into_iter().zip(0..) {
                let mut value = value.clone();
                if gives_list(&mapping.outer) {
                    let mut args = vec![value.expr, Expr::Literal(Value::Integer(index))];
                    value.expr = fold_call(Builtin::Get, None, &mut args).unwrap_or_default();
                }
                self.map_attribute(&to, value);
            }
        }
    }

    /// A property that is mapped as an attribute becomes one of its own.
    fn map_attribute(&mut self, to: &Ref, value: MappedValue) {
        let Some(name) = &to.attribute else { return };
        let Some(SlotsMut { properties, attributes }) = self.slots_mut(to) else { return };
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
    fn map_operations(&mut self, position: usize, substitution: &Substitution, qualifier: &Qualifier<'_>) {
        for (_, interface) in self.ir_mut().nodes[position].interfaces.iter_mut() {
            interface.operations.iter_mut().for_each(|(_, operation)| operation.implementation = None);
        }
        for (interface, operations) in substitution.interfaces.iter() {
            for (operation, name) in operations.iter() {
                if let Some(workflow) = self.ir().workflows.get(&qualifier.prefixed(name)).cloned() {
                    self.ir_mut()
                        .workflows
                        .insert(operation_workflow(&qualifier.ids.parent, interface, operation), workflow);
                }
            }
        }
    }
}

/// The name of the workflow that implements an operation of a substituted node.
pub fn operation_workflow(node: &str, interface: &str, operation: &str) -> Text {
    format!("{node}/{interface}.{operation}").into()
}
