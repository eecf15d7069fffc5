//! Reads the requirement assignments of a node template, and adds the implicit ones.

mod capabilities;
mod occurrences;
mod undeclared;

use super::Matcher;
use crate::declare::Layout;
use crate::declare::Refiner;
use crate::declare::Requirement;
use crate::declare::TypeId;
use crate::declare::Wanted;
use crate::report::at;
use crate::resolve::instances::Assignment;
use crate::resolve::instances::Bodies;
use crate::resolve::instances::Cursor;
use crate::resolve::instances::Scope;
use crate::resolve::instances::Target;
use crate::resolve::values::Context;
pub use capabilities::Admissions;
use occurrences::Occurrences;
use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::keynames::TypeKind;
use scarpia_grammar::yaml::Kind;
use scarpia_grammar::yaml::Node;
use std::sync::Arc;

impl<'a> Matcher<'_, 'a> {
    pub fn declare_assignments(&mut self, template: usize) {
        self.declare_admissions(template as u32);
        self.adopt_undeclared_requirements(template);
        let (layout, bodies, first) = (
            self.graph().templates[template].layout.clone(),
            self.graph().templates[template].bodies,
            self.graph().assignments.len(),
        );
        for body in bodies.iter() {
            // A template's own assignments of a requirement replace those that it copies.
            let own = first..self.graph().assignments.len();
            for (key, assignment) in body.section(Key::Requirements).filter(|(key, _)| key.as_name().is_some()) {
                match layout.requirements.position(key.text()) {
                    Some(position)
                        if self.graph().assignments[own.clone()]
                            .iter()
                            .any(|other| other.requirement == position as u32) => {}
                    Some(position) => {
                        self.declare_assignment(position, layout.requirements.at(position).1, key, Some(assignment))
                    }
                    None => self.unknown_requirement(&layout, key),
                }
            }
        }
        for (position, (_, requirement)) in layout.requirements.iter().enumerate() {
            if self.graph().handed_count(template as u32, position as u32).is_some() {
                // It takes the targets from the outer node that the written assignments leave over.
                self.declare_assignment(position, requirement, requirement.key, None);
                self.evaluator
                    .graph
                    .assignments
                    .last_mut()
                    .into_iter()
                    .for_each(|own| own.is_optional = requirement.min == 0);
            } else if requirement.min > 0
                && (!self.graph().templates[template].is_selected || self.graph().templates[template].has_fallback)
                && self.graph().assignments[first..].iter().all(|other| other.requirement != position as u32)
            {
                self.declare_assignment(position, requirement, requirement.key, None);
            }
        }
        self.evaluator.graph.assignments[first..].sort_by_key(|assignment| assignment.requirement);
        self.evaluator.graph.templates[template].assignments =
            first as u32..self.evaluator.graph.assignments.len() as u32;
    }

    #[cold]
    fn unknown_requirement(&mut self, layout: &Layout<'a>, key: Node<'a>) {
        if !layout.is_incomplete {
            let diagnostic = at(
                Code::UnknownRequirement,
                key,
                format!("{} has no requirement `{}`", self.model.title(layout), key.text()),
            );
            self.evaluator.unknown_name(
                Context::new(&Cursor::Nowhere),
                self.model.show_declaration(diagnostic, layout),
                key.text(),
                layout.requirements.names(),
            );
        }
    }

    fn declare_assignment(
        &mut self,
        position: usize,
        requirement: &Requirement<'a>,
        key: Node<'a>,
        body: Option<Node<'a>>,
    ) {
        let mut assignment = Assignment {
            requirement: position as u32,
            key,
            body,
            target: Target::Any,
            node_type: requirement.node.map(|(id, _)| id),
            capability: requirement.capability,
            layout: requirement.relationship.clone(),
            bodies: Bodies::default(),
            template: None,
            is_optional: false,
            scope: Scope::InternalFirst,
            occurrences: None,
        };
        if let Some(body) = body {
            self.evaluator.report.refer(key, requirement.key);
            if let Some(node) = body.field_or_short(Key::Node) {
                self.assign_target(&mut assignment, node, body.is_short());
            }
            if body.kind() == Kind::Invalid || body.entries().any(|(_, value)| value.kind() == Kind::Invalid) {
                assignment.target = Target::Broken;
            }
            if !body.is_short() {
                self.assign_details(&mut assignment, body);
                self.assign_occurrences(&mut assignment, requirement, body);
            }
        }
        self.evaluator.graph.assignments.push(assignment);
    }

    fn assign_target(&mut self, assignment: &mut Assignment<'a>, node: Node<'a>, is_short: bool) {
        let (name, index) = node.items().exactly().map_or((node, None), |[name, index]| (name, Some(index)));
        if let Some(&template) = self.graph().template_names.get(name.text()) {
            self.evaluator.report.refer(name, self.graph().templates[template as usize].key);
            assignment.target = Target::Template { template, name, index };
        } else if let Some(id) =
            index.is_none().then(|| self.model.find_type(TypeKind::Node, name, &mut self.evaluator.report)).flatten()
        {
            if !self.narrows(id, assignment.node_type, name) {
                assignment.target = Target::Broken;
            }
            assignment.node_type = Some(id);
        } else {
            let as_type = (!is_short && index.is_none())
                .then(|| self.model.unknown_type(TypeKind::Node, name, &mut self.evaluator.report));
            match as_type {
                Some(None) => {}
                Some(Some(unknown)) if unknown.fix.is_some() || name.text().contains([':', '.']) => {
                    self.evaluator.report.add(unknown)
                }
                _ => self.evaluator.unknown_template(name, &[], Context::new(&Cursor::Nowhere)),
            }
            assignment.target = Target::Broken;
        }
    }

    /// Whether a type that an assignment names fits the one of the definition, with an error if not.
    fn narrows(&mut self, id: TypeId, defined: Option<TypeId>, name: Node<'a>) -> bool {
        let Some(defined) = defined.filter(|defined| !self.model.may_be(id, *defined)) else { return true };
        let message = format!(
            "the requirement needs {}, and `{}` does not derive from it",
            self.model.title(&self.model[defined].layout),
            self.model[id].name
        );
        self.evaluator.report.add(at(Code::UnfitTarget, name, message));
        false
    }

    /// Reads the `directives` of a requirement or a capability, and reports the unknown ones.
    fn read_scope(&mut self, directives: Option<Node<'a>>, owner: &str) -> Scope {
        let mut known = Vec::new();
        for word in directives.into_iter().flat_map(Node::one_or_many) {
            match word.as_name() {
                Some(name @ ("internal" | "external")) => known.push(name),
                Some(name) => {
                    let diagnostic =
                        at(Code::UnknownDirective, word, format!("`{name}` is not a directive of a {owner}"));
                    let diagnostic = self.evaluator.report.suggest(diagnostic, name, ["internal", "external"]);
                    self.evaluator.report.add(diagnostic);
                }
                None => {}
            }
        }
        known.dedup();
        match known[..] {
            ["internal"] => Scope::Internal,
            ["external"] => Scope::External,
            ["external", ..] => Scope::ExternalFirst,
            _ => Scope::InternalFirst,
        }
    }

    fn assign_occurrences(&mut self, assignment: &mut Assignment<'a>, requirement: &Requirement<'a>, body: Node<'a>) {
        let Some(written) = body.field(Key::CountRange) else { return };
        // A count that is too high has its own error, once the assignments are added up.
        let count = Occurrences::read(written).map_or(0, Occurrences::count);
        let defined_max = requirement.max.filter(|max| count <= *max);
        let Some(range) = Occurrences::assigned(written, defined_max, &mut self.evaluator.report) else { return };
        assignment.occurrences = Some(count);
        assignment.is_optional |= range.min == 0 && requirement.min == 0 && assignment.is_searched();
    }

    fn assign_details(&mut self, assignment: &mut Assignment<'a>, body: Node<'a>) {
        assignment.is_optional = body.field(Key::Optional).and_then(Node::as_bool) == Some(true);
        let directives = body.field(Key::Directives);
        assignment.scope = self.read_scope(directives, "requirement");
        // A selected node exists outside the service, though a template names it.
        if let (Target::Template { template, name, .. }, Some(directives)) = (assignment.target, directives)
            && assignment.scope == Scope::External
            && !self.graph().templates[template as usize].is_selected
        {
            let message = format!("the target must be outside the service, and `{}` is inside it", name.text());
            let diagnostic = at(Code::NonstandardTarget, name, message).related(directives.span(), "because of this");
            self.evaluator.report.add(diagnostic.note("it is named, so the relationship is made"));
        }
        if let Some(name) = body.field(Key::Capability) {
            let is_own_name = matches!(assignment.target, Target::Template { template, .. } if self.graph().templates[template as usize].layout.capabilities.get(name.text()).is_some());
            let found = (!is_own_name)
                .then(|| self.model.find_type(TypeKind::Capability, name, &mut self.evaluator.report))
                .flatten();
            match (found, assignment.capability) {
                // In Simple Profile, the capability of an assignment replaces that of the definition.
                (Some(id), Wanted::Type(defined, _))
                    if !name.is_simple_profile() && !self.model.may_be(id, defined) =>
                {
                    // A parent type asks for less than the definition does, which still holds.
                    if !self.model.is_subtype(defined, id) {
                        self.narrows(id, Some(defined), name);
                        assignment.target = Target::Broken;
                    }
                }
                _ => assignment.capability = found.map_or(Wanted::Name(name), |id| Wanted::Type(id, name)),
            }
        }
        let Some(relationship) = body.field(Key::Relationship) else { return };
        if let Some(name) = relationship.field_or_short(Key::Type) {
            let (template, defined) =
                (self.graph().relationship_templates.get(name.text()).cloned(), assignment.layout.type_id);
            let found = self
                .model
                .find_type(TypeKind::Relationship, name, &mut self.evaluator.report)
                .filter(|_| template.is_none() || !name.is_simple_profile());
            let id = match (found, &template) {
                (None, Some(template)) => {
                    self.evaluator.report.refer(name, template.key);
                    (assignment.bodies, assignment.template) = (template.bodies, Some(template.key));
                    template.layout.type_id
                }
                (None, None) => {
                    let unknown = self.model.unknown_type(TypeKind::Relationship, name, &mut self.evaluator.report);
                    unknown.into_iter().for_each(|unknown| {
                        self.evaluator
                            .report
                            .add(unknown.suggest(name.text(), self.graph().relationship_templates.keys().copied()))
                    });
                    None
                }
                (found, _) => found,
            };
            // Simple Profile files name any relationship type here, and its tools let them.
            let id = id.filter(|id| name.is_simple_profile() || self.narrows(*id, defined, name));
            assignment.layout = Arc::new(id.map_or_else(Layout::unknown, |id| {
                Refiner { model: self.model, report: &mut self.evaluator.report }.narrowed(&assignment.layout, id)
            }));
        }
        if !relationship.is_short() {
            assignment.bodies = assignment.bodies.over(relationship);
        }
        let mut refiner = Refiner { model: self.model, report: &mut self.evaluator.report };
        assignment.bodies.iter().rev().for_each(|body| refiner.refine_template(&mut assignment.layout, body));
    }
}
