//! Takes the new names of some nodes, and puts them wherever a document or its state has the id of one of them, or an
//! id that starts with one. Values are data, so a string that looks like an id stays as it is.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_ir::internal::{input_key, input_of_key, is_old_key};
use scarpia_ir::{
    Activity, Artifact, EntityState, Expr, Handler, Implementation, Interface, Ir, Map, Node, OpenRequirement, Output,
    Ref, Relationship, Slot, Text, Workflow,
};

pub(crate) struct NewName {
    pub id: Text,
    pub template: Text,
}

#[derive(Default)]
pub(crate) struct Renaming {
    /// By old id.
    pub nodes: FxHashMap<Text, NewName>,
}

fn values<V: Clone>(map: &mut Map<V>) -> impl Iterator<Item = &mut V> {
    map.iter_mut().map(|(_, value)| value)
}

impl Renaming {
    /// The new form of an id. Those of a node's links, and all names inside a substituted node, start with the node's.
    pub fn id(&self, old: &str) -> Text {
        let moved = old.rmatch_indices(']').find_map(|(end, _)| {
            let (node, rest) = old.split_at(end + 1);
            Some(format!("{}{rest}", self.nodes.get(node)?.id))
        });
        moved.map_or_else(|| old.into(), Text::from)
    }

    pub fn document(&self, ir: &mut Ir) {
        ir.nodes.iter_mut().for_each(|it| self.node(it));
        ir.relationships.iter_mut().for_each(|it| self.relationship(it));
        ir.open_requirements.iter_mut().for_each(|it| self.open_requirement(it));
        for group in &mut ir.groups {
            self.ids(group.members.iter_mut().chain([&mut group.id]));
            self.slots([&mut group.properties, &mut group.attributes]);
            self.interfaces(&mut group.interfaces);
        }
        for policy in &mut ir.policies {
            self.ids(policy.targets.iter_mut().chain(&mut policy.groups).chain([&mut policy.id]));
            self.slots([&mut policy.properties]);
            self.handlers(&mut policy.handlers);
        }
        values(&mut ir.workflows).for_each(|it| self.workflow(it));
        self.names(&mut ir.workflows);
        self.names(&mut ir.inputs);
        self.names(&mut ir.invariants);
        self.exprs(values(&mut ir.invariants).map(|it| &mut it.condition));
        self.slots([&mut ir.outputs]);
        if let Some(substitution) = &mut ir.substitution {
            let mappings = substitution.properties.iter_mut().chain(&mut substitution.attributes);
            self.references(mappings.filter_map(|it| it.inner.as_mut()));
        }
        if let Some(state) = ir.state.take() {
            ir.state = Some(state.into_iter().map(|(key, entry)| (self.key(&key), self.entry(entry))).collect());
        }
    }

    /// The new form of a key of the state.
    fn key(&self, key: &str) -> Text {
        if let Some(name) = input_of_key(key) {
            return input_key(&self.id(name));
        }
        // `old:RUN:ID`
        match key.splitn(3, ':').nth(2).filter(|_| is_old_key(key)) {
            Some(id) => format!("{}{}", &key[..key.len() - id.len()], self.id(id)).into(),
            None => self.id(key),
        }
    }

    fn entry(&self, mut entry: EntityState) -> EntityState {
        self.ids(&mut entry.target);
        entry.bound = entry.bound.iter().map(|(id, key)| (self.id(id), self.key(key))).collect();
        if let Some(applied) = &mut entry.applied {
            applied.node.iter_mut().for_each(|it| self.node(it));
            applied.relationship.iter_mut().for_each(|it| self.relationship(it));
        }
        entry
    }

    fn ids<'t>(&self, ids: impl IntoIterator<Item = &'t mut Text>) {
        ids.into_iter().for_each(|id| *id = self.id(id));
    }

    fn names<V: Clone>(&self, map: &mut Map<V>) {
        *map = map.iter().map(|(name, value)| (self.id(name), value.clone())).collect();
    }

    fn node(&self, node: &mut Node) {
        if let Some(name) = self.nodes.get(&node.id) {
            node.template = name.template.clone();
        }
        self.ids(node.depends_on.iter_mut().chain(&mut node.parent).chain([&mut node.id]));
        self.exprs(node.exists.iter_mut().chain(&mut node.filter));
        self.exprs(values(&mut node.invariants).map(|it| &mut it.condition));
        self.slots([&mut node.properties, &mut node.attributes]);
        for capability in values(&mut node.capabilities) {
            self.slots([&mut capability.properties, &mut capability.attributes]);
        }
        self.artifacts(values(&mut node.artifacts));
        self.interfaces(&mut node.interfaces);
        self.handlers(&mut node.handlers);
    }

    fn relationship(&self, it: &mut Relationship) {
        self.ids([&mut it.id, &mut it.source, &mut it.target]);
        self.slots([&mut it.properties, &mut it.attributes]);
        self.interfaces(&mut it.interfaces);
        self.handlers(&mut it.handlers);
    }

    fn open_requirement(&self, it: &mut OpenRequirement) {
        self.ids([&mut it.id, &mut it.source]);
        self.ids(it.candidates.iter_mut().map(|candidate| &mut candidate.node));
        self.exprs(it.filter.iter_mut().chain(values(&mut it.allocation)));
        self.references(&mut it.reads);
        self.slots([&mut it.properties, &mut it.attributes]);
        self.interfaces(&mut it.interfaces);
        self.handlers(&mut it.handlers);
    }

    fn workflow(&self, workflow: &mut Workflow) {
        self.exprs(&mut workflow.precondition);
        self.implementation(&mut workflow.implementation);
        self.outputs(&mut workflow.outputs);
        for task in values(&mut workflow.steps).flat_map(|step| &mut step.tasks) {
            self.ids([&mut task.entity]);
            self.exprs(&mut task.condition);
            self.activities(&mut task.activities);
        }
    }

    fn interfaces(&self, interfaces: &mut Map<Interface>) {
        for interface in values(interfaces) {
            self.slots([&mut interface.attributes]);
            for operation in values(&mut interface.operations).chain(values(&mut interface.notifications)) {
                self.slots([&mut operation.inputs]);
                self.implementation(&mut operation.implementation);
                self.outputs(&mut operation.outputs);
            }
        }
    }

    fn implementation(&self, implementation: &mut Option<Arc<Implementation>>) {
        if let Some(it) = implementation.as_mut().map(Arc::make_mut) {
            self.artifacts(it.primary.iter_mut().chain(&mut it.dependencies));
        }
    }

    fn artifacts<'a>(&self, artifacts: impl Iterator<Item = &'a mut Artifact>) {
        artifacts.for_each(|artifact| self.slots([&mut artifact.properties]));
    }

    fn outputs(&self, outputs: &mut Map<Output>) {
        self.references(values(outputs).filter_map(|output| output.to.as_mut()));
    }

    fn handlers(&self, handlers: &mut Map<Handler>) {
        for handler in values(handlers) {
            self.references(handler.reads.iter_mut().chain(&mut handler.writes).chain(&mut handler.event.subject));
            self.exprs(handler.event.expr.iter_mut().chain(&mut handler.condition));
            self.activities(&mut handler.action);
            self.activities(&mut handler.on_failure);
        }
    }

    fn activities(&self, activities: &mut [Activity]) {
        for activity in activities {
            match activity {
                Activity::Set(assignments) => {
                    for assignment in assignments {
                        self.references([&mut assignment.to]);
                        self.exprs(assignment.key.iter_mut().chain([&mut assignment.value]));
                    }
                }
                Activity::Emit(emit) => {
                    self.ids(&mut emit.to);
                    self.references(&mut emit.to_open);
                    self.exprs(values(&mut emit.payload));
                }
                Activity::CallOperation(call) => {
                    self.ids([&mut call.entity]);
                    self.exprs(values(&mut call.inputs));
                }
                Activity::Delegate(call) | Activity::Inline(call) => {
                    self.ids([&mut call.workflow]);
                    self.exprs(values(&mut call.inputs));
                }
                _ => {}
            }
        }
    }

    fn slots<const N: usize>(&self, all: [&mut Map<Slot>; N]) {
        // Instances share most of their maps, and writing to one copies it.
        for slots in all.into_iter().filter(|slots| slots.values().any(|slot| slot.expr.is_some())) {
            self.exprs(values(slots).filter_map(|slot| slot.expr.as_mut()));
        }
    }

    fn exprs<'e>(&self, exprs: impl IntoIterator<Item = &'e mut Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&self, expr: &mut Expr) {
        match expr {
            Expr::Ref(reference) => self.references([Arc::make_mut(reference)]),
            Expr::Input(name) => self.ids([name]),
            Expr::Call(call) => self.exprs(&mut Arc::make_mut(call).args),
            Expr::Function(call) => self.exprs(&mut Arc::make_mut(call).args),
            _ => {}
        }
    }

    fn references<'r>(&self, references: impl IntoIterator<Item = &'r mut Ref>) {
        for reference in references {
            self.ids(reference.entity.iter_mut().chain(&mut reference.requirement));
        }
    }
}
