//! Defines and refines the capabilities and requirements of a node type.

use std::sync::Arc;

use scarpia_grammar::Code;
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::{Kind, Node};

use super::{Clauses, Layout, Members, Named, Refiner, Requirement, Role, TypeId, Wanted};
use crate::report::at;

impl<'a> Refiner<'_, 'a> {
    /// Where a capability, relationship or interface starts from: the type that it names, with what
    /// the inherited definition had refined. `None` if it neither names nor inherits a type.
    pub(super) fn retyped(
        &mut self,
        kind: TypeKind,
        inherited: Option<&Arc<Layout<'a>>>,
        body: Node<'a>,
    ) -> Option<Layout<'a>> {
        let stated = if body.is_short() || body.kind() == Kind::Invalid {
            Some(body)
        } else {
            body.entry(Key::Type).map(|(_, name)| name)
        };
        let Some(name) = stated else { return inherited.map(|inherited| Layout::clone(inherited)) };
        if kind == TypeKind::Capability
            && let Some(layout) = self.capability_of_data_type(name)
        {
            return Some(layout);
        }
        let Some(id) = self.model.resolve_type(kind, name, self.report) else { return Some(Layout::unknown()) };
        Some(match inherited {
            Some(inherited) => {
                self.require_narrower(id, inherited.type_id, name, inherited.declared.map(|declared| declared.key));
                self.narrowed(inherited, id)
            }
            None => Layout::clone(&self.model[id].layout),
        })
    }

    /// Older NFV files type a capability with a data type, and mean a capability with its properties.
    fn capability_of_data_type(&mut self, name: Node<'a>) -> Option<Layout<'a>> {
        let model = self.model;
        if !name.is_simple_profile() || model.find_type(TypeKind::Capability, name, self.report).is_some() {
            return None;
        }
        let data = &model[model.find_type(TypeKind::Data, name, &mut Default::default())?].layout;
        let root = model.normative_type(TypeKind::Capability, "tosca.capabilities.Root")?;
        if data.properties.is_empty() {
            return None;
        }
        let message = format!("`{}` is a data type, and a capability needs a capability type", name.text());
        let diagnostic = at(Code::NonstandardDefinition, name, message)
            .note("Scarpia gives the capability the properties of the data type")
            .help("define it under `capability_types`");
        self.report.add(diagnostic);
        let properties = data.properties.clone();
        let is_incomplete = data.is_incomplete;
        Some(Layout { properties, is_incomplete, ..Layout::clone(&model[root].layout) })
    }

    /// Simple Profile's own normative types break this rule, so it holds only from 2.0 on.
    fn require_narrower(
        &mut self,
        id: TypeId,
        inherited: Option<TypeId>,
        name: Node<'a>,
        defined_at: Option<Node<'a>>,
    ) {
        if let Some(inherited) =
            inherited.filter(|inherited| !name.is_simple_profile() && !self.model.may_be(id, *inherited))
        {
            let message =
                format!("`{}` does not derive from the inherited type `{}`", name.text(), self.model[inherited].name);
            let diagnostic = at(Code::InvalidRefinement, name, message).note("a refinement can only narrow a type");
            self.report.add(
                defined_at
                    .into_iter()
                    .fold(diagnostic, |diagnostic, key| diagnostic.related(key.span(), "it is defined here")),
            );
        }
    }

    pub(super) fn capability(
        &mut self,
        inherited: Option<&Arc<Layout<'a>>>,
        Named { key, body }: Named<'a>,
    ) -> Layout<'a> {
        let mut layout = self.retyped(TypeKind::Capability, inherited, body).unwrap_or_else(|| {
            self.report.add(at(Code::MissingKeyname, key, format!("capability `{}` needs `type`", key.text())));
            Layout::unknown()
        });
        if let Some(earlier) = inherited.and_then(|inherited| inherited.declared) {
            self.report.refer(key, earlier.key);
        }
        layout.declared = Some(Named { key, body });
        layout.occurrences = body.field(Key::CountRange).or(inherited.and_then(|inherited| inherited.occurrences));
        self.refine_existing(&mut layout, body);
        self.refine_restrictions(&mut layout, body);
        layout
    }

    pub(super) fn refine_requirements(&mut self, layout: &mut Layout<'a>, body: Node<'a>) {
        let mut own: Members<'a, Node<'a>> = Members::default();
        for (key, definition) in body.section(Key::Requirements).filter(|(key, _)| key.as_name().is_some()) {
            if let Some(first) = own.get(key.text()) {
                let diagnostic = at(
                    Code::DuplicateDefinition,
                    key,
                    format!("requirement `{}` is defined twice in this type", key.text()),
                );
                self.report.add(diagnostic.related(first.span(), "first here").error_if(!key.is_simple_profile()));
                continue;
            }
            own.insert(key.text(), key);
            let refined = self.requirement(layout.requirements.get(key.text()), key, definition, layout.is_incomplete);
            layout.requirements.insert(key.text(), refined);
        }
    }

    fn requirement(
        &mut self,
        inherited: Option<&Arc<Requirement<'a>>>,
        key: Node<'a>,
        body: Node<'a>,
        may_inherit: bool,
    ) -> Requirement<'a> {
        let mut requirement = match inherited {
            Some(inherited) => {
                self.report.refer(key, inherited.key);
                Requirement { key, ..Requirement::clone(inherited) }
            }
            None => Requirement::new(key),
        };
        requirement.keys = requirement.keys.with(Some(key));
        let is_reported =
            body.kind() == Kind::Invalid || body.entries().any(|(_, value)| value.kind() == Kind::Invalid);
        if inherited.is_none()
            && !may_inherit
            && !is_reported
            && body.field_or_short(Key::Capability).is_none()
            && !(key.is_simple_profile() && body.field(Key::Node).is_some())
        {
            self.report.add(at(Code::MissingKeyname, key, format!("requirement `{}` needs `capability`", key.text())));
        }
        if let Some(name) = body.field(Key::Node) {
            let found = self.target_type(name, body);
            if let (Some(id), Some((old, old_at))) = (found, requirement.node) {
                self.require_narrower(id, Some(old), name, Some(old_at));
            }
            requirement.node = found.map(|id| (id, name));
        }
        if let Some(name) = body.field_or_short(Key::Capability) {
            self.refine_wanted(&mut requirement, name, body.field(Key::Node).is_some());
        }
        if let Some(name) = body.field(Key::Node).filter(|_| requirement.node.is_none()) {
            requirement.undefined.get_or_insert(name);
        }
        if let Some(definition) = body.field(Key::Relationship) {
            let old = Some(&requirement.relationship).filter(|old| old.type_id.is_some());
            let mut relationship = self.retyped(TypeKind::Relationship, old, definition).unwrap_or_else(|| {
                self.report.add(at(
                    Code::MissingKeyname,
                    key,
                    format!("the relationship of `{}` needs `type`", key.text()),
                ));
                Layout::unknown()
            });
            relationship.declared = Some(Named { key, body: definition });
            self.refine_existing(&mut relationship, definition);
            self.report_added_interfaces(&relationship, definition);
            self.refine_interfaces(&mut relationship, definition, Role::Parameter);
            requirement.relationship = Arc::new(relationship);
        }
        if let Some(range) = body.field(Key::CountRange) {
            self.refine_range(&mut requirement, range, inherited.is_some());
        }
        requirement.filters = requirement.filters.with(body.field(Key::Filter));
        requirement.description = body.field(Key::Description).or(requirement.description);
        requirement
    }

    /// In TOSCA 2.0, a requirement refines only the interfaces that its relationship type has.
    fn report_added_interfaces(&mut self, relationship: &Layout<'a>, definition: Node<'a>) {
        for (key, interface) in definition.section(Key::Interfaces) {
            let is_added =
                relationship.interfaces.get(key.text()).is_none() && interface.field_or_short(Key::Type).is_some();
            if is_added && !key.is_simple_profile() && !relationship.is_incomplete {
                let message = format!("{} has no interface `{}` to refine", self.model.title(relationship), key.text());
                let diagnostic = at(Code::NonstandardDefinition, key, message).note("Scarpia adds it");
                self.report.add(diagnostic.help("declare it in a derived relationship type"));
            }
        }
    }

    /// A profile that names a node type which another profile has dropped is still usable.
    fn target_type(&mut self, name: Node<'a>, requirement: Node<'a>) -> Option<TypeId> {
        let found = self.model.find_type(TypeKind::Node, name, self.report);
        if let Some(unknown) =
            found.is_none().then(|| self.model.unknown_type(TypeKind::Node, name, self.report)).flatten()
        {
            let is_skew = name.text().contains(':')
                && self.model.scopes.is_in_profile(name)
                && requirement.field(Key::Capability).is_some()
                && unknown.code == Code::UnknownType
                && unknown.fix.is_none();
            self.report.add(if is_skew {
                unknown
                    .tolerated(Code::NonstandardDefinition)
                    .note("the requirement stays open unless a template names its target")
            } else {
                unknown
            });
        }
        found
    }

    fn refine_wanted(&mut self, requirement: &mut Requirement<'a>, name: Node<'a>, names_node: bool) {
        let found = self.model.find_type(TypeKind::Capability, name, self.report);
        requirement.undefined = None;
        requirement.capability = match (found, requirement.capability) {
            (_, Wanted::Name(old)) if old.text() == name.text() => Wanted::Name(name),
            (_, Wanted::Name(old)) if !name.is_simple_profile() => {
                let diagnostic =
                    at(Code::InvalidRefinement, name, "a capability that is given by name cannot be changed");
                self.report.add(diagnostic.related(old.span(), "it is named here"));
                Wanted::Any
            }
            (Some(id), old) => {
                if let Wanted::Type(old, old_at) = old {
                    self.require_narrower(id, Some(old), name, Some(old_at));
                }
                Wanted::Type(id, name)
            }
            // The node type may not be flattened yet, so the name is checked later.
            (None, _) if requirement.node.is_some() => Wanted::Name(name),
            (None, _) if names_node => {
                requirement.undefined = Some(name);
                Wanted::Any
            }
            (None, _) => {
                self.model.resolve_type(TypeKind::Capability, name, self.report);
                requirement.undefined = Some(name);
                Wanted::Any
            }
        };
    }

    fn refine_range(&mut self, requirement: &mut Requirement<'a>, range: Node<'a>, is_refinement: bool) {
        let Some([low, high]) = range.items().exactly() else { return };
        let min = low.as_integer().unwrap_or(0) as u64;
        let max = high.as_integer().map(|max| max as u64);
        let is_wider = min < requirement.min || max.unwrap_or(u64::MAX) > requirement.max.unwrap_or(u64::MAX);
        if let Some(inherited) =
            requirement.range_at.filter(|_| is_refinement && is_wider && !range.is_simple_profile())
        {
            let diagnostic = at(Code::InvalidRefinement, range, "a refined range must lie within the inherited one");
            self.report.add(diagnostic.related(inherited.span(), "this is the inherited range"));
        }
        (requirement.min, requirement.max, requirement.range_at) = (min, max, Some(range));
    }
}

impl<'a> Requirement<'a> {
    /// One that any node fulfils, with the default range of its dialect.
    pub fn new(key: Node<'a>) -> Self {
        let (min, max) = if key.is_simple_profile() { (1, Some(1)) } else { (0, None) };
        let relationship = Arc::default();
        let filters = Clauses::default();
        Self {
            key,
            keys: Clauses::default(),
            capability: Wanted::Any,
            node: None,
            relationship,
            filters,
            undefined: None,
            min,
            max,
            range_at: None,
            description: None,
        }
    }
}
