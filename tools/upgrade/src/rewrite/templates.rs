//! Rewrites the service template, its node templates and their requirement assignments.

use scarpia_compiler::internal::survey::directive;
use scarpia_grammar::keynames::{Entity, Key, Shape};

use super::{Definition, Entry, Rewriter};
use crate::names::Normative;
use crate::text::Term;

impl<'a> Rewriter<'_, 'a> {
    /// A service of policies alone has no node templates, and TOSCA 2.0 needs the section.
    pub(super) fn complete_service(&mut self, Definition { key, body, .. }: Definition<'a>) {
        if body.entry(Key::NodeTemplates).is_none() {
            self.editor.add_first(key, body, "node_templates", Term::map([]));
        }
    }

    pub(super) fn directives(&mut self, entry: Entry<'a>) {
        self.shape(entry, &Shape::List(&Shape::Text), Entity::NodeTemplate);
        for word in entry.value.one_or_many() {
            if let Some(meant) = directive(word) {
                self.editor.rename(word, meant);
            }
        }
    }

    pub(super) fn node_occurrences(&mut self, entry: Entry<'a>, node: Definition<'a>) {
        self.set_aside(entry, "TOSCA 2.0 does not limit the `count` of a node template");
        let count = self.facts.templates.get(&node.key).map(|template| template.instance_count());
        if let Some(count) = count.filter(|count| *count != 1 && node.body.field(Key::Count).is_none()) {
            self.editor.add(node.key, node.body, "count", Term::text(count.to_string()));
        }
    }

    pub(super) fn complete_node(&mut self, node: Definition<'a>) {
        let facts = self.facts;
        // In Simple Profile, a filter alone says that the node is selected.
        if node.body.field(Key::Filter).is_some() && node.body.field(Key::Directives).is_none() {
            self.editor.add(node.key, node.body, "directives", Term::list([Term::text("select")]));
        }
        // Only a lower bound above 0 gives an unassigned requirement a relationship.
        let mut assignments = Vec::new();
        for requirement in facts.unassigned.get(&node.key).into_iter().flatten() {
            let is_of_profile =
                self.plan.names.normative == Normative::Profile && facts.model.scopes.is_builtin(requirement.key);
            if is_of_profile || (self.plan.loosens && self.plan.loosening.range_of(requirement).min == 0) {
                let count = Term::entry("count", Term::text(requirement.min.to_string()));
                assignments.push(Term::entry(requirement.key.text(), count));
            }
        }
        self.add_requirements(node, assignments);
    }

    /// What `occurrences` came to.
    pub(super) fn complete_assignment(&mut self, Definition { key, body, .. }: Definition<'a>) {
        let Some(assignment) = self.facts.assignments.get(&key) else { return };
        let Some(count) = assignment.occurrences else { return };
        if count != 1 {
            self.editor.add(key, body, "count", Term::text(count.to_string()));
        }
        if assignment.is_optional {
            self.editor.add(key, body, "optional", Term::text("true"));
        }
    }
}
