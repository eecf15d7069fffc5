//! Resolves what an entity does: its operations with their inputs and outputs, its artifacts and its handlers.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::Code;
use scarpia_grammar::yaml::Node;
use scarpia_ir::{self as ir, Map, Mutability, Text, Value, build};

use super::{EntityId, Part, Place, Resolver, Write};
use crate::check::{Context, Cursor, MemberKind, Sketch, Typed};
use crate::declare::{Layout, Members, Operation, Property, TypeId};
use crate::report::at;

/// What it costs to keep a handler and an operation for one instance.
const STEPS_PER_HANDLER: usize = 20;
const STEPS_PER_OPERATION: usize = 3;

#[derive(Clone, Default)]
pub struct Behavior {
    /// Without their attributes, which are slots.
    pub interfaces: Map<ir::Interface>,
    pub artifacts: Map<ir::Artifact>,
    pub handlers: Map<ir::Handler>,
    pub rollout: Option<Arc<ir::Rollout>>,
    /// Of a selected node: what the chosen one must meet.
    pub filter: Option<ir::Expr>,
}

/// What is the same for every entity of a layout. The key is the layout's address, and the entities keep it alive.
#[derive(Default)]
pub struct Shared<'a> {
    behaviors: FxHashMap<usize, Arc<Behavior>>,
    pub files: FxHashMap<Node<'a>, ir::Artifact>,
    pub digests: FxHashMap<crate::Location, Option<Text>>,
}

/// The attribute that an output mapping writes.
pub struct Mapping<'a> {
    pub cursor: Cursor<'a>,
    pub name: Node<'a>,
    pub definition: Option<Arc<Property<'a>>>,
    pub is_property: bool,
    pub path: Vec<Value>,
    pub typed: Typed<'a>,
}

fn mappings<'l, 'a>(layout: &'l Layout<'a>) -> impl Iterator<Item = Node<'a>> + 'l {
    let operations = layout
        .interfaces
        .iter()
        .flat_map(|(_, interface)| interface.operations.iter().chain(interface.notifications.iter()));
    operations.flat_map(|(_, operation)| operation.outputs.iter().filter_map(|(_, output)| output.mapping))
}

impl<'a> Resolver<'a> {
    pub(super) fn resolve_behavior(&mut self, entity: EntityId) {
        let layout = self.entities[entity].layout.clone();
        if layout.interfaces.is_empty()
            && layout.artifacts.is_empty()
            && layout.handlers.is_empty()
            && layout.rollout.is_none()
        {
            return;
        }
        if let Some(shared) = self.shared.behaviors.get(&Arc::as_ptr(&layout).addr()) {
            self.entities[entity].behavior = Some(shared.clone());
            return;
        }
        let (this, uses, stores) = (Cursor::from(entity), self.context_uses, self.stores.len());
        let interfaces: Map<ir::Interface> =
            layout.interfaces.iter().map(|(name, interface)| (name, self.interface(interface, &this))).collect();
        let artifacts =
            layout.artifacts.iter().map(|(name, artifact)| (name, self.artifact(artifact, &this))).collect();
        self.entities[entity].behavior =
            Some(Arc::new(Behavior { interfaces: interfaces.clone(), artifacts, ..Behavior::default() }));
        let mut handlers = Vec::new();
        for ((name, interface), position) in layout.interfaces.iter().zip(0..) {
            let part = Cursor::Place(Place { entity, part: Part::Interface(position) });
            handlers.extend(
                interface
                    .handlers
                    .iter()
                    .filter_map(|(key, handler)| self.handler(**handler, format!("{name}.{key}").into(), &part)),
            );
            handlers.extend(interface.notifications.iter().filter_map(|(key, notification)| {
                let outputs = &interfaces.get(name)?.notifications.get(key)?.outputs;
                self.notification_handler(&this, name, notification, outputs)
            }));
        }
        if !matches!(self.entities[entity].kind, super::EntityKind::Policy(_)) {
            handlers.extend(
                layout.handlers.iter().filter_map(|(name, handler)| self.handler(**handler, name.into(), &this)),
            );
        }
        let count =
            self.instance(entity).map_or(1, |instance| self.templates[instance.template as usize].instance_count());
        let rollout = layout.rollout.map(|rollout| Arc::new(self.rollout(rollout, count as u64, Context::new(&this))));
        let is_shared =
            self.context_uses == uses && self.stores.len() == stores && handlers.is_empty() && rollout.is_none();
        let operations: usize = layout.interfaces.iter().map(|(_, interface)| interface.operations.len()).sum();
        self.spend(handlers.len() * STEPS_PER_HANDLER + operations * STEPS_PER_OPERATION, self.key_of(entity));
        let behavior = self.behavior_mut(entity);
        (behavior.handlers, behavior.rollout) = (handlers.into_iter().collect(), rollout);
        if let Some(behavior) = self.entities[entity].behavior.clone().filter(|_| is_shared) {
            self.shared.behaviors.insert(Arc::as_ptr(&layout).addr(), behavior);
        }
    }

    pub(super) fn resolve_selection(&mut self, entity: EntityId) {
        if let Some(filter) =
            self.instance(entity).and_then(|_| self.bodies_of(entity).field(scarpia_grammar::keynames::Key::Filter))
        {
            self.behavior_mut(entity).filter =
                Some(self.check_as(filter, TypeId::BOOLEAN, Context::new(&entity.into())).expr);
        }
    }

    pub fn behavior_mut(&mut self, entity: EntityId) -> &mut Behavior {
        Arc::make_mut(self.entities[entity].behavior.get_or_insert_default())
    }

    fn interface(&mut self, interface: &Layout<'a>, this: &Cursor<'a>) -> ir::Interface {
        let cx = Context::new(this);
        let shared: Vec<(&str, ir::Slot)> =
            interface.inputs.iter().map(|(name, input)| (name, self.parameter(input, cx))).collect();
        let mut resolve = |members: &Members<'a, Operation<'a>>| -> Map<ir::Operation> {
            let resolved = members.iter().map(|(name, operation)| {
                let own = operation.inputs.iter().map(|(name, input)| (name, interface.operation_input(input)));
                let own = own.map(|(name, input)| (name, self.parameter(&input, cx)));
                let inputs = shared.iter().cloned().chain(own).collect();
                let outputs = self.outputs_of(operation, cx);
                let implementation =
                    operation.implementation.map(|implementation| Arc::new(self.implementation(implementation, this)));
                (name, build!(ir::Operation { implementation, inputs, outputs }))
            });
            resolved.collect()
        };
        let (operations, notifications) = (resolve(&interface.operations), resolve(&interface.notifications));
        build!(ir::Interface { type_id: interface.type_id.map(|id| self.use_type(id)), operations, notifications })
    }

    pub(super) fn outputs_of(&mut self, operation: &Operation<'a>, cx: Context<'_, 'a>) -> Map<ir::Output> {
        operation.outputs.iter().map(|(name, output)| (name, self.output(output, cx))).collect()
    }

    pub fn output(&mut self, output: &Property<'a>, cx: Context<'_, 'a>) -> ir::Output {
        let mapping = output.mapping.and_then(|path| self.mapping(path, cx));
        let schema = mapping
            .as_ref()
            .filter(|_| output.schema.type_id == TypeId::ANY)
            .map_or(&output.schema, |mapping| &mapping.typed.schema)
            .clone();
        self.use_schema(&schema);
        let slot = self.slot_of(&schema, None);
        let mut resolved =
            build!(ir::Output { type_id: slot.type_id, key_schema: slot.key_schema, entry_schema: slot.entry_schema });
        let Some(mapping) = mapping else { return resolved };
        if !self.is_assignable(&schema, &mapping.typed.schema) {
            let found = format!("the output `{}` is {}", output.key.text(), self.model.describe(&schema));
            let message =
                format!("`{}` needs {}, but {found}", mapping.name.text(), self.model.describe(&mapping.typed.schema));
            self.warn(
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
            self.warn(
                cx,
                diagnostic.related(word.span(), "it is declared so here").help("map the output to an attribute"),
            );
        }
        let mut to = self.route_to(&mapping.cursor);
        to.attribute = Some(mapping.name.text().into());
        (resolved.to, resolved.path) = (Some(to), mapping.path);
        // A type's mappings are checked where they are written, and counted once more with all that it inherits.
        let is_counted = cx.is_probe || !matches!(cx.this, Cursor::Sketch(_));
        let write = output.mapping.filter(|_| is_counted).and_then(|at| Write::of_output(&resolved, at, 0));
        self.stores.extend(write.map(|write| (cx.this.clone(), Write { is_sensitive: output.is_sensitive, ..write })));
        resolved
    }

    pub fn mapping(&mut self, path: Node<'a>, cx: Context<'_, 'a>) -> Option<Mapping<'a>> {
        if path.items().is_empty() {
            self.warn(
                cx,
                at(
                    Code::WrongShape,
                    path,
                    format!("an output mapping is a path such as `[ SELF, address ]`, but this is {}", path.describe()),
                ),
            );
            return None;
        }
        let mut reached = self.tosca_path(path.items(), path, MemberKind::Attribute, cx)?;
        let (cursor, name) = (reached.walk.at.pop()?, reached.rest.get(0)?);
        let member = self.member(&cursor, MemberKind::Attribute, name, cx)?;
        let whole =
            Typed::unknown(member.as_ref().map_or(self.model.plain(TypeId::ANY), |member| &member.definition.schema));
        let typed = self.select_all(whole, reached.rest.skip(1), cx);
        let keys = reached
            .rest
            .skip(1)
            .iter()
            .map(|key| self.check_as(key, TypeId::ANY, cx.probe()).constant().cloned().unwrap_or_default())
            .collect();
        let is_property = member.as_ref().is_some_and(|member| !member.is_attribute);
        (!reached.walk.is_void && !typed.traits.is_invalid).then(|| Mapping {
            cursor,
            name,
            definition: member.map(|member| member.definition),
            is_property,
            path: keys,
            typed,
        })
    }

    /// Whether an output mapping writes the attribute that reflects a property, which makes it one of its own.
    pub fn is_mapped(&mut self, place: Place, name: &'a str) -> bool {
        if self.mapped.is_none() {
            self.find_mapped_properties();
        }
        self.mapped.as_ref().is_some_and(|mapped| mapped.contains(&(place, name)))
    }

    pub fn find_mapped_properties(&mut self) {
        self.mapped = Some(FxHashSet::default());
        let uses = self.context_uses;
        let names_property = |layout: &Arc<Layout<'a>>, is_link: bool| {
            // Most mappings name an attribute of `SELF`, and need no walk.
            mappings(layout).any(|path| {
                is_link
                    || path.items().get(1).is_none_or(|name| layout.attributes.get(name.text()).is_none())
                    || path.items().get(0).is_some_and(|head| head.text() != "SELF")
            })
        };
        let mut entities: Vec<EntityId> = Vec::new();
        for template in 0..self.templates.len() {
            let own = &self.templates[template];
            let is_writer = names_property(&own.layout, false);
            let writers: Vec<usize> = own
                .assignments
                .clone()
                .map(|at| &self.assignments[at as usize])
                .filter(|link| names_property(&link.layout, true))
                .map(|link| link.requirement as usize)
                .collect();
            if is_writer || !writers.is_empty() {
                for node in self.instances(template as u32).into_iter().flatten() {
                    entities.extend(is_writer.then_some(node));
                    for &position in &writers {
                        let links = if self.is_choosing(node, position) { None } else { self.links(node, position) };
                        entities.extend(&self.outgoing_links[links.unwrap_or(0..0)]);
                    }
                }
            }
        }
        for entity in entities {
            for path in mappings(&self.entities[entity].layout.clone()) {
                if let Some(Mapping { cursor: Cursor::Place(place), name, is_property: true, .. }) =
                    self.mapping(path, Context::new(&entity.into()).probe())
                {
                    self.mapped.get_or_insert_default().insert((place, name.text()));
                }
            }
        }
        self.context_uses = uses;
    }

    /// The fields of a notification's event: its outputs, each with its own type or that of its attribute.
    pub(super) fn notification_payload(
        &mut self,
        notification: &Operation<'a>,
        this: &Cursor<'a>,
    ) -> Members<'a, Property<'a>> {
        let mut payload = notification.outputs.clone();
        for (name, output) in notification.outputs.iter().filter(|(_, output)| output.schema.type_id == TypeId::ANY) {
            let this = if matches!(this, Cursor::Nowhere) { Sketch::anything() } else { self.whole(this) };
            if let Some(mapping) = output.mapping.and_then(|path| self.mapping(path, Context::new(&this).probe())) {
                payload.insert(name, Property { schema: mapping.typed.schema, ..Property::clone(output) });
            }
        }
        payload
    }
}
