//! Checks the values inside types, as far as their declarations allow: defaults, validations,
//! filters, operations and handlers. What depends on a service is checked again for each instance.

use std::sync::Arc;

use scarpia_grammar::Code;
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::Node;

use super::Behaviors;
use crate::declare::{Layout, Members, TypeId, Wanted};
use crate::report::at;
use crate::resolve::instances::{Cursor, Sketch, Template};
use crate::resolve::request::CheckedTypes;
use crate::resolve::values::Context;

/// The members that this definition writes itself. Inherited ones were checked with their own type.
fn written<'m, 'a, T>(members: &'m Members<'a, T>, body: Node<'a>, section: Key) -> impl Iterator<Item = &'m Arc<T>> {
    body.section(section).filter_map(|(key, _)| members.get(key.text()))
}

impl<'a> Behaviors<'_, 'a> {
    pub fn check_types(&mut self, types: CheckedTypes<'_>) {
        let model = self.model;
        // The built-in profiles are checked by tests, which load them whole.
        for (id, body) in model.type_ids().filter_map(|id| Some((id, model[id].body()?))) {
            if types.includes(id.index())
                && (self.evaluator.options.loads_all_builtins || !model.scopes.is_builtin(body))
            {
                self.check_type(id, body);
            }
        }
        for signature in model.functions().iter().flat_map(|function| &function.signatures) {
            for schema in signature.arguments.iter().chain(&signature.result) {
                self.evaluator.check_schema(schema, Context::new(&Cursor::Nowhere));
            }
        }
    }

    fn check_type(&mut self, id: TypeId, body: Node<'a>) {
        let own = &self.model[id];
        let this: Cursor<'a> = match own.kind {
            TypeKind::Node | TypeKind::Group => Sketch::own(&own.layout, None).into(),
            TypeKind::Relationship => Sketch::own_link(&own.layout, None).into(),
            TypeKind::Data => Sketch::anything(),
            _ => Sketch::own(&own.layout, Some(&Sketch::anything())).into(),
        };
        let cx = Context { prefers_part: true, ..Context::new(&this) };
        if let Some(clause) = body.field(Key::Validation) {
            self.evaluator.clause(clause, &own.plain, cx);
        }
        for schema in own.key.iter().chain(&own.entry) {
            self.evaluator.check_schema(schema, cx);
        }
        self.check_layout(&own.layout, body, &this);
        if own.kind == TypeKind::Interface {
            self.check_interface(&own.layout, body, &this);
        }
    }

    fn check_layout(&mut self, layout: &Arc<Layout<'a>>, body: Node<'a>, this: &Cursor<'a>) {
        let cx = Context { prefers_part: true, ..Context::new(this) };
        let values = written(&layout.properties, body, Key::Properties).chain(written(
            &layout.attributes,
            body,
            Key::Attributes,
        ));
        let fields =
            written(&layout.events, body, Key::Events).flat_map(|event| event.outputs.iter().map(|(_, field)| field));
        for property in values.chain(fields) {
            self.evaluator.check_definition(property, cx);
        }
        for (capability, declared) in
            written(&layout.capabilities, body, Key::Capabilities).filter_map(|part| Some((part, part.declared?)))
        {
            self.check_layout(capability, declared.body, &Sketch::own(capability, Some(this)).into());
        }
        for (interface, declared) in
            written(&layout.interfaces, body, Key::Interfaces).filter_map(|part| Some((part, part.declared?)))
        {
            self.check_interface(interface, declared.body, this);
        }
        for (key, definition) in body.section(Key::Requirements) {
            let Some(requirement) = layout.requirements.get(key.text()) else { continue };
            let target = (requirement.node.map(|(id, _)| id), Some(requirement.capability));
            let link = Sketch { target, ..Sketch::own_link(&requirement.relationship, Some(this)) }.into();
            self.check_wanted(target.0, requirement.capability);
            let stated = definition.field(Key::Node).or(definition.field_or_short(Key::Capability));
            if let Some(name) = stated.filter(|_| !self.is_substituted(layout)) {
                self.check_offered(name, target.0, requirement.capability);
            }
            if let Some(filter) = definition.field(Key::Filter) {
                self.evaluator.check_as(filter, TypeId::BOOLEAN, Context::new(&link));
            }
            if let Some(relationship) = definition.field(Key::Relationship) {
                self.check_layout(&requirement.relationship, relationship, &link);
            }
        }
        for artifact in written(&layout.artifacts, body, Key::Artifacts) {
            self.evaluator.artifact(artifact, this);
        }
        for (key, body) in body.section(Key::Triggers) {
            self.trigger(crate::declare::Named { key, body }, key.text().into(), &Sketch::anything());
        }
        let is_policy = layout.type_id.is_some_and(|id| self.model[id].kind == TypeKind::Policy);
        // A derived type may tighten what an inherited handler writes, so all are checked again.
        let sections = [Key::Attributes, Key::Events, Key::Handlers, Key::Interfaces];
        if !is_policy && sections.into_iter().any(|section| body.field(section).is_some()) {
            self.check_handlers_of_type(layout, this);
        }
        self.written_invariants(body, this);
        if let Some(rollout) = body.field(Key::Rollout) {
            self.rollout(rollout, 1, Context::new(this));
        }
    }

    fn check_interface(&mut self, interface: &Arc<Layout<'a>>, body: Node<'a>, this: &Cursor<'a>) {
        let cx = Context::new(this);
        for input in written(&interface.inputs, body, Key::Inputs) {
            self.evaluator.check_definition(input, cx);
        }
        let is_written_here =
            |key: Node<'a>| std::ptr::eq(key.document(), body.document()) && body.range().contains(&key.range().start);
        for (_, operation) in interface
            .operations
            .iter()
            .chain(interface.notifications.iter())
            .filter(|(_, operation)| is_written_here(operation.key))
        {
            for (_, parameter) in operation.inputs.iter().chain(operation.outputs.iter()) {
                self.evaluator.check_definition(parameter, cx);
            }
            for (_, output) in operation.outputs.iter() {
                self.output(output, cx);
            }
            if let Some(implementation) = operation.implementation {
                self.evaluator.implementation(implementation, this);
            }
        }
    }

    /// A capability that a requirement asks for by name must be one that its node type has.
    fn check_wanted(&mut self, node_type: Option<TypeId>, wanted: Wanted<'a>) {
        let (Some(node), Wanted::Name(name)) =
            (node_type.map(|id| &self.model[id].layout).filter(|node| !node.is_incomplete), wanted)
        else {
            return;
        };
        match node.capabilities.get(name.text()).and_then(|capability| capability.declared) {
            Some(declared) => self.evaluator.report.refer(name, declared.key),
            None => {
                let unknown = self.model.unknown_type(TypeKind::Capability, name, &mut self.evaluator.report);
                let note = format!("and {} has no capability of that name", self.model.title(node));
                if let Some(unknown) = unknown {
                    self.evaluator.report.add(unknown.note(&note).suggest(name.text(), node.capabilities.names()));
                }
            }
        }
    }

    /// Whether the service stands in for nodes of that type. Their targets are in other services, with types of their own.
    fn is_substituted(&self, layout: &Layout<'a>) -> bool {
        let name = self.evaluator.service.and_then(|service| service.field(Key::Substitution)?.field(Key::Type));
        name.is_some_and(|name| self.model.find_type(TypeKind::Node, name, &mut Default::default()) == layout.type_id)
    }

    /// In TOSCA 2.0, the node type of a requirement must have a capability of the type that it asks for.
    fn check_offered(&mut self, name: Node<'a>, node_type: Option<TypeId>, wanted: Wanted<'a>) {
        let (Some(node_type), Wanted::Type(wanted, _)) = (node_type, wanted) else { return };
        let node = &self.model[node_type].layout;
        let fits = |capability: &Layout<'a>| capability.type_id.is_none_or(|id| self.model.may_be(id, wanted));
        if name.is_simple_profile() || node.is_incomplete || node.capabilities.iter().any(|(_, own)| fits(own)) {
            return;
        }
        let message = format!("{} has no capability of type `{}`", self.model.title(node), self.model[wanted].name);
        let diagnostic = at(Code::NonstandardDefinition, name, message)
            .note("only a derived node type that adds one can fulfil the requirement");
        self.evaluator.report.add(self.model.show_declaration(diagnostic, node));
    }

    /// A relationship template that no requirement names is checked as far as its declarations allow.
    pub fn check_unused_templates(&mut self) {
        let used: rustc_hash::FxHashSet<Node<'a>> =
            self.graph().assignments.iter().filter_map(|assignment| assignment.template).collect();
        let unused: Vec<Template<'a>> = self
            .graph()
            .relationship_templates
            .values()
            .filter(|template| !used.contains(&template.key))
            .cloned()
            .collect();
        for Template { layout, bodies, .. } in unused {
            let this = Sketch::own_link(&layout, None).into();
            for (key, value) in bodies.iter().flat_map(|body| body.section(Key::Properties)) {
                match layout.properties.get(key.text()) {
                    Some(property) => {
                        self.evaluator.warn_if_deprecated(key, value, property, Context::new(&this));
                        self.evaluator.check_slot(value, property, Context::new(&this));
                    }
                    None => _ = self.evaluator.unknown_property(&layout, value, key, Context::new(&this)),
                }
            }
            for (name, handler) in layout.handlers.iter() {
                self.handler(**handler, name.into(), &this);
            }
        }
    }
}
