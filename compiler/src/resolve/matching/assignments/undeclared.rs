//! Gives a Simple Profile template the requirements that it spells out in full, and that its type does not define.

use crate::declare::Requirement;
use crate::report::at;
use crate::resolve::matching::Matcher;
use scarpia_grammar::Code;
use scarpia_grammar::is_near_miss;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use std::sync::Arc;

impl<'a> Matcher<'_, 'a> {
    pub(super) fn adopt_undeclared_requirements(&mut self, template: usize) {
        let bodies = self.graph().templates[template].bodies;
        let defined = self.graph().templates[template].layout.requirements.clone();
        for (key, assignment) in bodies.iter().flat_map(|body| body.section(Key::Requirements)) {
            let layout = &self.graph().templates[template].layout;
            let Some(name) = key.as_name().filter(|name| layout.requirements.get(name).is_none()) else { continue };
            if layout.is_incomplete || !self.stands_alone(assignment) {
                continue;
            }
            // A slip in the name of a real requirement would leave that one unassigned, which is another graph.
            if defined.names().any(|meant| is_near_miss(name, meant)) {
                continue;
            }
            let message = format!("{} has no requirement `{name}`", self.model.title(layout));
            let diagnostic = at(Code::NonstandardTarget, key, message)
                .note("the assignment says all that is needed, so the relationship is made")
                .help("define the requirement in the node type");
            self.evaluator.report.add(diagnostic);
            let requirement = Requirement { min: 0, max: None, ..Requirement::new(key) };
            Arc::make_mut(&mut self.evaluator.graph.templates[template].layout).requirements.insert(name, requirement);
        }
    }

    /// Whether an assignment names a node template, and says how to relate to it. The short form does not.
    fn stands_alone(&self, assignment: Node<'a>) -> bool {
        let names_template =
            assignment.field(Key::Node).is_some_and(|it| self.graph().template_names.contains_key(it.text()));
        let says_how = assignment.field(Key::Relationship).or(assignment.field(Key::Capability)).is_some();
        assignment.is_simple_profile() && names_template && says_how
    }
}
