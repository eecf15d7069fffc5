//! Completes the name of a type, a template or another definition.

use scarpia_grammar::Code;
use scarpia_grammar::keynames::{Entity, Key, Referent, Shape, TypeKind};
use scarpia_grammar::yaml::Node;
use scarpia_stdlib::Standing;

use super::{Completion, CompletionKind, Spot};
use crate::declare::{Namespace, TypeId};
use crate::editor::{Inspection, SymbolKind};
use crate::load::ENTRY;
use crate::report::Report;
use crate::resolve::Template;

impl<'a> Inspection<'a> {
    /// The names that the checker would have taken for the mark.
    pub(super) fn offered(&self) -> Vec<Completion> {
        let kind = |code| match code {
            Code::UnknownProperty => CompletionKind::Symbol(SymbolKind::Property),
            Code::UnknownAttribute => CompletionKind::Symbol(SymbolKind::Attribute),
            Code::UnknownInput => CompletionKind::Symbol(SymbolKind::Input),
            Code::UnknownEvent => CompletionKind::Symbol(SymbolKind::Event),
            Code::UnknownOperation | Code::UnknownInterface => CompletionKind::Symbol(SymbolKind::Operation),
            Code::UnknownTemplate => CompletionKind::Symbol(SymbolKind::Node),
            Code::UnknownUnit => CompletionKind::Unit,
            _ => CompletionKind::Value,
        };
        self.offered.iter().map(|(code, name)| Completion::new(name, kind(*code))).collect()
    }

    /// The type that the entry means by a name that it has used or defined.
    pub(in crate::editor) fn type_named(&self, kind: TypeKind, name: &str) -> Option<TypeId> {
        let model = self.model;
        if let Ok(found) = model.scopes.find(ENTRY, Namespace::Type(kind), name) {
            return model.type_ids().nth(found.index as usize);
        }
        let mut uses = self.references.iter().map(|(usage, _)| *usage);
        let usage = uses.find(|usage| self.is_in_entry(*usage) && usage.text() == name)?;
        model.find_type(kind, usage, &mut Report::default())
    }

    /// Each definition that the entry can name, as it has to spell it.
    pub(super) fn visible(&self, namespace: Namespace) -> Vec<(String, Node<'a>, u32)> {
        let scopes = &self.model.scopes;
        let prefixed = scopes.prefixes_in(ENTRY).map(|(prefix, file)| (format!("{prefix}:"), file));
        let mut found = Vec::new();
        for (prefix, file) in [(String::new(), ENTRY)].into_iter().chain(prefixed) {
            for name in scopes.names_in(&[file], namespace).map(|name| format!("{prefix}{name}")) {
                let definition = scopes.find(ENTRY, namespace, &name).ok();
                found.extend(definition.map(|definition| (name, definition.body, definition.index)));
            }
        }
        found.sort_by(|a, b| a.0.cmp(&b.0));
        found
    }

    pub(super) fn visible_types(&self, kind: TypeKind) -> Vec<(String, TypeId)> {
        let (model, Some(dialect)) = (self.model, self.root().and_then(Node::dialect)) else {
            return Vec::new();
        };
        let ids: Vec<TypeId> = model.type_ids().collect();
        let needs_no_import = |id: &&TypeId| match model[**id].declared {
            _ if model[**id].kind != kind => false,
            None => id.is_standard_in(dialect),
            Some((file, _)) => {
                let version = model.scopes.normative.filter(|(own, _)| *own == file && dialect.is_simple_profile());
                let entry = version.and_then(|(_, version)| version.find(kind.section(), model[**id].name));
                model.scopes.is_library(file) || entry.is_some_and(|entry| entry.standing == Standing::Normative)
            }
        };
        let implicit = ids.iter().filter(needs_no_import).map(|id| (model[*id].name.to_owned(), *id));
        let (builtin, others): (Vec<_>, Vec<_>) = implicit.partition(|(_, id)| model[*id].declared.is_none());
        let named = self.visible(Namespace::Type(kind)).into_iter().map(|(name, _, index)| (name, ids[index as usize]));
        builtin.into_iter().chain(named).chain(others).collect()
    }

    fn types_of(&self, kind: TypeKind, spot: &Spot<'_>) -> Vec<Completion> {
        let model = self.model;
        let own = self.layout_at(&spot.path).and_then(|layout| layout.type_id);
        let own = own.filter(|_| spot.section() == Some(Key::DerivedFrom));
        let item = |(name, id): (String, TypeId)| {
            let description = model[id].body().and_then(|body| body.field_text(Key::Description));
            Completion::symbol(name, SymbolKind::Type(kind))
                .detail(SymbolKind::Type(kind).noun())
                .described(description)
        };
        let makes_no_cycle = |(_, id): &(String, TypeId)| own.is_none_or(|own| !model.is_subtype(*id, own));
        self.visible_types(kind).into_iter().filter(makes_no_cycle).map(item).collect()
    }

    fn template(&self, template: &Template<'a>, kind: SymbolKind) -> Completion {
        let item = Completion::symbol(template.key.text(), kind);
        let item = item.described(template.bodies.field(Key::Description).map(Node::text));
        Completion { detail: template.layout.type_id.map(|id| self.model[id].name.to_owned()), ..item }
    }

    pub(super) fn node_templates(&self) -> Vec<Completion> {
        self.graph().templates.iter().map(|own| self.template(own, SymbolKind::Node)).collect()
    }

    fn service_names(&self, section: Key, kind: SymbolKind) -> Vec<Completion> {
        let entries = self.resolved.request.service.into_iter().flat_map(|service| service.section(section));
        entries.map(|(key, _)| Completion::symbol(key.text(), kind)).collect()
    }

    pub(super) fn names(&self, referent: Referent, spot: &Spot<'_>) -> Vec<Completion> {
        let relationships = || self.service_names(Key::RelationshipTemplates, SymbolKind::Relationship);
        match referent {
            Referent::Type(kind) => self.types_of(kind, spot),
            Referent::NodeOrGroupType => {
                [TypeKind::Node, TypeKind::Group].map(|kind| self.types_of(kind, spot)).concat()
            }
            Referent::Capability => {
                let named = spot.step.parent.get("node").and_then(|name| self.graph().template_names.get(name.text()));
                let target = named.map(|template| &self.graph().templates[*template as usize].layout);
                let own = target.map(|layout| self.section_of(layout, Key::Capabilities)).unwrap_or_default();
                [own, self.types_of(TypeKind::Capability, spot)].concat()
            }
            Referent::Relationship => [relationships(), self.types_of(TypeKind::Relationship, spot)].concat(),
            Referent::RelationshipTemplate => relationships(),
            Referent::Template if matches!(spot.section(), Some(Key::Copy | Key::Members)) => self.node_templates(),
            Referent::Template => [self.node_templates(), self.service_names(Key::Groups, SymbolKind::Group)].concat(),
            Referent::Repository => {
                let names = self.visible(Namespace::Repository).into_iter();
                names.map(|(name, ..)| Completion::symbol(name, SymbolKind::Repository)).collect()
            }
            Referent::Workflow => self.service_names(Key::Workflows, SymbolKind::Workflow),
            Referent::Step => {
                let steps = spot.path.iter().filter(|step| step.keyname() == Some(Key::Steps));
                let names = steps.flat_map(|step| step.value.entries());
                names.map(|(key, _)| Completion::symbol(key.text(), SymbolKind::Step)).collect()
            }
            _ => [self.offered(), self.own_names(referent, spot)].concat(),
        }
    }

    /// An entry of `[ TEMPLATE, NAME ]` in a substitution mapping, or of the path that stores an output.
    pub(super) fn mapping(&self, spot: &Spot<'_>) -> Vec<Completion> {
        let is_substitution = spot.path.iter().any(|step| step.keyname() == Some(Key::Substitution));
        let first = spot.step.parent.items().get(0).and_then(|name| self.graph().template_names.get(name.text()));
        match (spot.section().filter(|_| is_substitution), spot.step.position, first) {
            (Some(Key::Capabilities | Key::Requirements), 0, _) => self.node_templates(),
            (Some(Key::Properties), 0, _) => self.service_names(Key::Inputs, SymbolKind::Input),
            (Some(Key::Attributes), 0, _) => self.service_names(Key::Outputs, SymbolKind::Output),
            (Some(section), 1, Some(at)) => self.section_of(&self.graph().templates[*at as usize].layout, section),
            _ => self.reached().0,
        }
    }

    /// For a requirement assignment, only the node templates that can fulfil it.
    pub(super) fn fitting_targets(&mut self, spot: &Spot<'_>) -> Vec<Completion> {
        let mut steps = spot.path.iter().filter(|step| step.shape == Shape::Entity(Entity::RequirementAssignment));
        let Some(key) = steps.find_map(|step| step.key) else { return self.node_templates() };
        let fitting = self.assignment_at(key).map(|position| self.resolved.possible_targets(position as u32));
        let fitting = fitting.unwrap_or_default().into_iter();
        fitting.map(|at| self.template(&self.graph().templates[at as usize], SymbolKind::Node)).collect()
    }
}
