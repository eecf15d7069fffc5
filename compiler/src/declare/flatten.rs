//! Flattens types: each gets its parent's members, refined by its own definitions.

use std::sync::Arc;

use scarpia_grammar::Code;
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::{Kind, Node};

use super::narrow::conflict;
use super::{Artifact, Base, Layout, Model, Named, Operation, Refiner, Restriction, Role, Schema, TypeId};
use crate::plain::protection;
use crate::report::{Report, at, listed};

impl<'a> Model<'a> {
    /// `order` has parents first. Kinds go in the order in which they build on each other.
    pub(super) fn flatten(&mut self, order: &[TypeId], report: &mut Report<'a>) {
        let (mut data, mut others): (Vec<TypeId>, Vec<TypeId>) =
            order.iter().partition(|id| self[**id].kind == TypeKind::Data);
        self.order_data_types(&mut data);
        for &id in &data {
            let mut refiner = Refiner { model: self, report };
            let schema = refiner.data_type(id);
            let units = refiner.units(id);
            let flat = &mut self.types[id.index()];
            (flat.key, flat.entry, flat.validation, flat.units) =
                (schema.key, schema.entry, schema.validation, units.map(Arc::new));
        }
        others.sort_by_key(|id| self[*id].kind);
        for id in data.into_iter().chain(others) {
            self.types[id.index()].layout = Arc::new(Refiner { model: self, report }.layout(id));
        }
    }
}

impl<'a> Refiner<'_, 'a> {
    /// The key and entry types and the validation of a data type.
    fn data_type(&mut self, id: TypeId) -> Schema<'a> {
        let own = &self.model[id];
        let mut schema = Schema::of(id);
        if let Some(parent) = own.parent.map(|parent| &self.model[parent]) {
            (schema.key, schema.entry, schema.validation) =
                (parent.key.clone(), parent.entry.clone(), parent.validation.clone());
        }
        let Some((_, Named { key, body })) = own.declared else { return schema };
        match body.entry(Key::Properties) {
            Some((properties, _))
                if !matches!(own.base, Base::Record | Base::Any) && body.section(Key::Properties).next().is_some() =>
            {
                let builtin = self.model.lineage(id).last().map_or("", |root| self.model[root].name);
                let message =
                    format!("`{}` derives from the built-in type `{builtin}`, so it cannot have properties", own.name);
                self.report.add(at(Code::InvalidDefinition, properties, message));
            }
            None if own.parent.is_none() && !own.layout.is_incomplete && !key.is_simple_profile() => {
                // With nothing to validate, it is only a name for any value.
                let is_only_a_name = body.field(Key::Validation).is_none();
                let code = if is_only_a_name { Code::NonstandardDefinition } else { Code::InvalidDefinition };
                self.report.add(at(code, key, "a data type needs `derived_from` or `properties`"));
            }
            _ => {}
        }
        self.refine_parts(&mut schema, body);
        schema
    }

    fn layout(&mut self, id: TypeId) -> Layout<'a> {
        let own = &self.model[id];
        let mut layout = own.parent.map(|parent| Layout::clone(&self.model[parent].layout)).unwrap_or_default();
        (layout.type_id, layout.declared) = (Some(id), own.layout.declared);
        layout.is_incomplete |= own.layout.is_incomplete;
        let Some(body) = own.body() else { return layout };
        layout.is_incomplete |= body.entries().any(|(key, value)| value.kind() == Kind::Invalid && holds_members(key));
        self.check_version(body);
        if matches!(own.base, Base::Record | Base::Any) {
            self.refine_properties(&mut layout.properties, body.section(Key::Properties), Role::Property);
        }
        self.refine_properties(&mut layout.attributes, body.section(Key::Attributes), Role::Attribute);
        self.refine_restrictions(&mut layout, body);
        if own.kind == TypeKind::Interface {
            self.refine_interface_type(&mut layout, body);
        }
        for (key, definition) in body.section(Key::Capabilities) {
            let refined = self.capability(layout.capabilities.get(key.text()), Named { key, body: definition });
            layout.capabilities.insert(key.text(), refined);
        }
        self.refine_requirements(&mut layout, body);
        self.refine_interfaces(&mut layout, body, Role::Parameter);
        for (key, definition) in body.section(Key::Events) {
            if matches!(key.text(), "created" | "deleted") {
                self.report.add(at(
                    Code::InvalidDefinition,
                    key,
                    format!("`{}` is a built-in event, and cannot be declared", key.text()),
                ));
            }
            let mut event = layout
                .events
                .get(key.text())
                .map_or(Operation::new(key), |event| Operation { key, ..Operation::clone(event) });
            self.refine_properties(&mut event.outputs, definition.section(Key::Payload), Role::Property);
            event.description = definition.field(Key::Description).or(event.description);
            layout.events.insert(key.text(), event);
        }
        for (key, trigger) in body.section(Key::Triggers) {
            if let Some(inherited) = layout
                .handlers
                .get(key.text())
                .filter(|old| !key.is_simple_profile() && old.body.span().text() != trigger.span().text())
            {
                let diagnostic = at(
                    Code::InvalidRefinement,
                    key,
                    format!("the inherited trigger `{}` cannot be changed", key.text()),
                );
                self.report.add(diagnostic.related(inherited.key.span(), "it is defined here"));
            }
            layout.handlers.insert(key.text(), Named { key, body: trigger });
        }
        for (key, definition) in body.section(Key::Artifacts) {
            layout.artifacts.insert(key.text(), Artifact::new(key, definition));
        }
        override_members(&mut layout, body);
        layout
    }

    fn check_version(&mut self, body: Node<'a>) {
        if let Some(version) = body.field(Key::Version).filter(|version| !self.model.scopes.is_builtin(*version))
            && let Some(diagnostic) = crate::plain::version_literal(version).1
        {
            self.report.add(diagnostic);
        }
    }

    /// Lays a template's interfaces, artifacts, handlers and rollout over those of its type.
    pub fn refine_template(&mut self, layout: &mut Arc<Layout<'a>>, body: Node<'a>) {
        let refines =
            |key: Node<'_>| matches!(key.key(), Some(Key::Interfaces | Key::Artifacts | Key::Handlers | Key::Rollout));
        if !body.is_short() && body.entries().any(|(key, _)| refines(key)) {
            let layout = Arc::make_mut(layout);
            self.refine_interfaces(layout, body, Role::Assignment);
            for (key, definition) in body.section(Key::Artifacts) {
                let artifact = Artifact::over(layout.artifacts.get(key.text()), key, definition);
                layout.artifacts.insert(key.text(), artifact);
            }
            override_members(layout, body);
        }
    }

    pub(super) fn refine_restrictions(&mut self, layout: &mut Layout<'a>, body: Node<'a>) {
        const NODES: &[TypeKind] = &[TypeKind::Node];
        const MEMBERS: &[TypeKind] = &[TypeKind::Node, TypeKind::Group];
        for (key, names) in body.entries().filter(|(_, names)| !matches!(names.kind(), Kind::Null | Kind::Invalid)) {
            let (restriction, kinds): (_, &[TypeKind]) = match key.key() {
                Some(Key::ValidSourceTypes) => (&mut layout.valid_sources, NODES),
                Some(Key::ValidTargetTypes) => (&mut layout.valid_targets, NODES),
                Some(Key::Members | Key::Targets) => (&mut layout.valid_targets, MEMBERS),
                // Simple Profile 1.0 has node types in this list too.
                Some(Key::ValidCapabilityTypes) if key.is_simple_profile() => {
                    (&mut layout.valid_capabilities, &[TypeKind::Capability, TypeKind::Node])
                }
                Some(Key::ValidCapabilityTypes) => (&mut layout.valid_capabilities, &[TypeKind::Capability]),
                Some(Key::ValidRelationshipTypes) => (&mut layout.valid_relationships, &[TypeKind::Relationship]),
                _ => continue,
            };
            *restriction = self.restriction(restriction.take(), key, names, kinds);
        }
    }

    /// A list with a name that is not found restricts nothing, so that one mistake gives one error.
    fn restriction(
        &mut self,
        inherited: Option<Restriction<'a>>,
        key: Node<'a>,
        names: Node<'a>,
        kinds: &[TypeKind],
    ) -> Option<Restriction<'a>> {
        // Simple Profile has this rule only for the sources of a capability.
        let only_narrows = !key.is_simple_profile() || key.key() == Some(Key::ValidSourceTypes);
        let mut types = Vec::new();
        for name in names.one_or_many() {
            let found = kinds.iter().find_map(|kind| self.model.find_type(*kind, name, self.report));
            let found = found.or_else(|| self.model.resolve_type(kinds[0], name, self.report));
            if let Some(inherited) =
                inherited.as_ref().filter(|inherited| only_narrows && !self.model.allows(inherited, found))
            {
                let allowed = listed(inherited.types.iter().map(|id| self.model[*id].name));
                let diagnostic = at(
                    Code::InvalidRefinement,
                    name,
                    format!("`{}` can only be narrowed, and `{}` widens it", key.text(), name.text()),
                );
                let diagnostic = match self.model.scopes.is_builtin(inherited.at) {
                    true => diagnostic.note(format!("it is limited to {allowed}")),
                    false => diagnostic.related(inherited.at.span(), format!("it is limited here to {allowed}")),
                };
                self.report.add(conflict(diagnostic, name));
            }
            types.push(found);
        }
        match types.into_iter().collect::<Option<Arc<[TypeId]>>>()? {
            types if types.is_empty() => inherited,
            types => Some(Restriction { types, at: names }),
        }
    }
}

/// The members that a later definition replaces whole.
fn override_members<'a>(layout: &mut Layout<'a>, body: Node<'a>) {
    body.section(Key::Handlers).for_each(|(key, body)| layout.handlers.insert(key.text(), Named { key, body }));
    layout.rollout = body.field(Key::Rollout).or(layout.rollout);
    layout.replace = body.field(Key::Replace).or(layout.replace);
    layout.is_protected = protection(body).unwrap_or(layout.is_protected);
    for (key, body) in body.section(Key::Invariants) {
        layout.invariants.insert(key.text(), Named { key, body });
    }
}

fn holds_members(key: Node<'_>) -> bool {
    use Key::*;
    matches!(
        key.key(),
        Some(
            Properties
                | Attributes
                | Capabilities
                | Requirements
                | Interfaces
                | Operations
                | Notifications
                | Events
                | Artifacts
        )
    )
}
