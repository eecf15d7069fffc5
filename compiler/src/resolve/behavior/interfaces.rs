//! Resolves what an entity does: its operations with their inputs and outputs, its artifacts and its handlers.

use std::sync::Arc;

use scarpia_grammar::Code;
use scarpia_ir as ir;
use scarpia_ir::{Map, Mutability, build};

use super::Behaviors;
use super::activities::Write;
use crate::declare::{Layout, Members, Operation, Property, TypeId};
use crate::report::at;
use crate::resolve::instances::{Behavior, Cursor, EntityId, EntityKind, Part, Place, Sketch};
use crate::resolve::values::Context;

/// What it costs to keep a handler and an operation for one instance.
const STEPS_PER_HANDLER: usize = 20;
const STEPS_PER_OPERATION: usize = 3;

impl<'a> Behaviors<'_, 'a> {
    pub fn resolve_behavior(&mut self, entity: EntityId) {
        let layout = self.graph().entities[entity].layout.clone();
        if layout.interfaces.is_empty()
            && layout.artifacts.is_empty()
            && layout.handlers.is_empty()
            && layout.rollout.is_none()
        {
            return;
        }
        if let Some(shared) = self.actions.shared.get(&Arc::as_ptr(&layout).addr()) {
            self.evaluator.graph.entities[entity].behavior = Some(shared.clone());
            return;
        }
        let this = Cursor::from(entity);
        let uses = self.evaluator.context_uses;
        let stores = self.actions.stores.len();
        let interfaces: Map<ir::Interface> =
            layout.interfaces.iter().map(|(name, interface)| (name, self.interface(interface, &this))).collect();
        let artifacts =
            layout.artifacts.iter().map(|(name, artifact)| (name, self.evaluator.artifact(artifact, &this))).collect();
        self.evaluator.graph.entities[entity].behavior =
            Some(Arc::new(Behavior { interfaces: interfaces.clone(), artifacts, ..Behavior::default() }));
        let mut handlers = Vec::new();
        for ((name, interface), position) in layout.interfaces.iter().zip(0..) {
            let part = Cursor::Place(Place { entity, part: Part::Interface(position) });
            handlers.extend(
                interface
                    .handlers
                    .iter()
                    .flat_map(|(key, handler)| self.handler(**handler, format!("{name}.{key}").into(), &part)),
            );
            handlers.extend(interface.notifications.iter().filter_map(|(key, notification)| {
                let outputs = &interfaces.get(name)?.notifications.get(key)?.outputs;
                self.notification_handler(&this, name, notification, outputs)
            }));
        }
        if !matches!(self.graph().entities[entity].kind, EntityKind::Policy(_)) {
            handlers
                .extend(layout.handlers.iter().flat_map(|(name, handler)| self.handler(**handler, name.into(), &this)));
        }
        let count = self
            .graph()
            .instance(entity)
            .map_or(1, |instance| self.graph().templates[instance.template as usize].instance_count());
        let rollout = layout.rollout.map(|rollout| Arc::new(self.rollout(rollout, count as u64, Context::new(&this))));
        let is_shared = self.evaluator.context_uses == uses
            && self.actions.stores.len() == stores
            && handlers.is_empty()
            && rollout.is_none();
        let operations: usize = layout.interfaces.iter().map(|(_, interface)| interface.operations.len()).sum();
        self.evaluator
            .spend(handlers.len() * STEPS_PER_HANDLER + operations * STEPS_PER_OPERATION, self.graph().key_of(entity));
        let behavior = self.evaluator.graph.behavior_mut(entity);
        behavior.handlers = handlers.into_iter().collect();
        behavior.rollout = rollout;
        if let Some(behavior) = self.graph().entities[entity].behavior.clone().filter(|_| is_shared) {
            self.actions.shared.insert(Arc::as_ptr(&layout).addr(), behavior);
        }
    }

    pub fn resolve_selection(&mut self, entity: EntityId) {
        if let Some(filter) = self
            .graph()
            .instance(entity)
            .and_then(|_| self.graph().bodies_of(entity).field(scarpia_grammar::keynames::Key::Filter))
        {
            self.evaluator.graph.behavior_mut(entity).filter =
                Some(self.evaluator.check_as(filter, TypeId::BOOLEAN, Context::new(&entity.into())).expr);
        }
    }

    fn interface(&mut self, interface: &Layout<'a>, this: &Cursor<'a>) -> ir::Interface {
        let cx = Context::new(this);
        let shared: Vec<(&str, ir::Slot)> =
            interface.inputs.iter().map(|(name, input)| (name, self.evaluator.parameter(input, cx))).collect();
        let mut resolve = |members: &Members<'a, Operation<'a>>| -> Map<ir::Operation> {
            let resolved = members.iter().map(|(name, operation)| {
                let own = operation.inputs.iter().map(|(name, input)| (name, interface.operation_input(input)));
                let own = own.map(|(name, input)| (name, self.evaluator.parameter(&input, cx)));
                let inputs = shared.iter().cloned().chain(own).collect();
                let outputs = self.outputs_of(operation, cx);
                let implementation = operation
                    .implementation
                    .map(|implementation| Arc::new(self.evaluator.implementation(implementation, this)));
                (name, build!(ir::Operation { implementation, inputs, outputs }))
            });
            resolved.collect()
        };
        let operations = resolve(&interface.operations);
        let notifications = resolve(&interface.notifications);
        build!(ir::Interface {
            type_id: interface.type_id.map(|id| self.evaluator.names.use_type(id)),
            operations,
            notifications
        })
    }

    pub(super) fn outputs_of(&mut self, operation: &Operation<'a>, cx: Context<'_, 'a>) -> Map<ir::Output> {
        operation.outputs.iter().map(|(name, output)| (name, self.output(output, cx))).collect()
    }

    pub(super) fn output(&mut self, output: &Property<'a>, cx: Context<'_, 'a>) -> ir::Output {
        let mapping = output.mapping.and_then(|path| self.evaluator.mapping(path, cx));
        let schema = mapping
            .as_ref()
            .filter(|_| output.schema.type_id == TypeId::ANY)
            .map_or(&output.schema, |mapping| &mapping.typed.schema)
            .clone();
        self.evaluator.names.use_schema(&schema);
        let slot = self.evaluator.names.slot_of(&schema, None);
        let mut resolved =
            build!(ir::Output { type_id: slot.type_id, key_schema: slot.key_schema, entry_schema: slot.entry_schema });
        let Some(mapping) = mapping else { return resolved };
        if !self.evaluator.is_assignable(&schema, &mapping.typed.schema) {
            let found = format!("the output `{}` is {}", output.key.text(), self.model.describe(&schema));
            let message =
                format!("`{}` needs {}, but {found}", mapping.name.text(), self.model.describe(&mapping.typed.schema));
            self.evaluator.warn(
                cx,
                at(Code::TypeMismatch, mapping.name, message)
                    .related(output.type_at.span(), "the output's type is declared here"),
            );
        }
        if let Some((Mutability::Immutable, word)) =
            mapping.definition.as_ref().filter(|_| mapping.is_property).and_then(|property| property.mutability)
        {
            let diagnostic = at(
                Code::WriteToProperty,
                mapping.name,
                format!("`{}` is an immutable property, so no output can write it", mapping.name.text()),
            );
            self.evaluator.warn(
                cx,
                diagnostic.related(word.span(), "it is declared so here").help("map the output to an attribute"),
            );
        }
        let mut to = self.evaluator.graph.route_to(&mapping.cursor);
        to.attribute = Some(mapping.name.text().into());
        resolved.to = Some(to);
        resolved.path = mapping.path;
        // A type's mappings are checked where they are written, and counted once more with all that it inherits.
        let is_counted = cx.is_probe || !matches!(cx.this, Cursor::Sketch(_));
        let write = output.mapping.filter(|_| is_counted).and_then(|at| Write::of_output(&resolved, at, 0));
        self.actions
            .stores
            .extend(write.map(|write| (cx.this.clone(), Write { is_sensitive: output.is_sensitive, ..write })));
        resolved
    }

    /// The fields of a notification's event: its outputs, each with its own type or that of its attribute.
    pub(super) fn notification_payload(
        &mut self,
        notification: &Operation<'a>,
        this: &Cursor<'a>,
    ) -> Members<'a, Property<'a>> {
        let mut payload = notification.outputs.clone();
        for (name, output) in notification.outputs.iter().filter(|(_, output)| output.schema.type_id == TypeId::ANY) {
            let this = if matches!(this, Cursor::Nowhere) { Sketch::anything() } else { self.graph().whole(this) };
            if let Some(mapping) =
                output.mapping.and_then(|path| self.evaluator.mapping(path, Context::new(&this).probe()))
            {
                payload.insert(name, Property { schema: mapping.typed.schema, ..Property::clone(output) });
            }
        }
        payload
    }
}
