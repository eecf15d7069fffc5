//! Declares node and relationship templates: takes their sections, and adds each to the graph with its layout.

use std::sync::Arc;

use scarpia_grammar::Code;
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::{Kind, Node};

use super::Evaluator;
use super::context::Context;
use crate::declare::{Layout, Refiner};
use crate::report::at;
use crate::resolve::instances::{Bodies, Instances, Template, directive, slot_count};

/// The steps that one instance takes before any of its values is computed.
pub fn cost_of_one(layout: &Arc<Layout<'_>>) -> usize {
    slot_count(layout) + layout.requirements.len() + layout.handlers.len()
}

impl<'a> Evaluator<'a> {
    pub fn declare_templates(&mut self, service: Node<'a>) {
        if service.field(Key::NodeTemplates).is_none()
            && service.entry(Key::NodeTemplates).is_none_or(|(key, value)| key.is_simple_profile() && value.is_null())
        {
            let key =
                service.document().root().and_then(|root| root.entry(Key::Service)).map_or(service, |(key, _)| key);
            let code = if key.is_simple_profile() { Code::EmptySection } else { Code::MissingKeyname };
            self.report.add(at(code, key, format!("`{}` needs `node_templates`", key.text())));
        }
        let nodes: Vec<_> = service.section(Key::NodeTemplates).filter(|(key, _)| key.as_name().is_some()).collect();
        self.graph.template_names =
            nodes.iter().enumerate().map(|(position, (key, _))| (key.text(), position as u32)).collect();
        let relationships: rustc_hash::FxHashMap<&str, _> =
            service.section(Key::RelationshipTemplates).map(|entry| (entry.0.text(), entry)).collect();
        for (key, body) in service.section(Key::RelationshipTemplates) {
            let copied = body.field(Key::Copy).map(|name| (name, relationships.get(name.text()).copied()));
            let template = self.template(TypeKind::Relationship, key, body, copied, relationships.keys().copied());
            self.graph.relationship_templates.insert(key.text(), template);
        }
        self.graph.templates.reserve(nodes.len());
        for &(key, body) in &nodes {
            let copied = body
                .field(Key::Copy)
                .map(|name| (name, self.graph.template_names.get(name.text()).map(|at| nodes[*at as usize])));
            let template = self.template(TypeKind::Node, key, body, copied, nodes.iter().map(|(key, _)| key.text()));
            self.graph.templates.push(template);
        }
        self.check_moves();
    }

    /// An old template has at most one successor, or a plan could not tell which node goes on.
    fn check_moves(&mut self) {
        let mut earlier: rustc_hash::FxHashMap<&str, Node<'a>> = Default::default();
        for old in self.graph.templates.iter().filter_map(Template::moved_from) {
            let Some(name) = old.as_name().filter(|name| !name.is_empty()) else {
                self.report.add(at(Code::WrongShape, old, "this must be the name that the template had before"));
                continue;
            };
            if let Some((template, _)) = name.strip_suffix(']').and_then(|name| name.rsplit_once('[')) {
                let diagnostic =
                    at(Code::InvalidDefinition, old, "a whole template moves, and not one of its instances");
                self.report.add(diagnostic.help(format!("write `{template}`")));
            } else if let Some(&present) = self.graph.template_names.get(name) {
                let diagnostic =
                    at(Code::InvalidDefinition, old, format!("`{name}` has not moved, since it is still here"));
                let present = self.graph.templates[present as usize].key;
                self.report.add(diagnostic.related(present.span(), "it is declared here"));
            } else if let Some(other) = earlier.insert(name, old) {
                let diagnostic = at(Code::InvalidDefinition, old, format!("two templates have moved from `{name}`"));
                self.report.add(diagnostic.related(other.span(), "the other says so here"));
            }
        }
    }

    /// `copied` is the name under `copy`, with the key and body of the template that has it.
    fn template(
        &mut self,
        kind: TypeKind,
        key: Node<'a>,
        body: Node<'a>,
        copied: Option<(Node<'a>, Option<(Node<'a>, Node<'a>)>)>,
        names: impl Iterator<Item = &'a str>,
    ) -> Template<'a> {
        let mut bodies = Bodies::default();
        match copied {
            Some((name, Some((other, source)))) => {
                self.report.refer(name, other);
                if let Some(again) = source.field(Key::Copy) {
                    let diagnostic = at(
                        Code::InvalidCopy,
                        name,
                        format!("`{}` is itself a copy, so it cannot be copied", name.text()),
                    );
                    self.report
                        .add(diagnostic.related(again.span(), "it copies this").help("copy the original instead"));
                } else {
                    bodies = bodies.over(source);
                }
            }
            Some((name, None)) => {
                let diagnostic = at(
                    Code::UnknownTemplate,
                    name,
                    format!("there is no {} template `{}` to copy", kind.noun(), name.text()),
                );
                let diagnostic = self.report.suggest(diagnostic, name.text(), names);
                self.report.add(diagnostic);
            }
            None => {}
        }
        let is_broken_copy = copied.is_some() && bodies.iter().next().is_none();
        let bodies = bodies.over(body);
        let type_name = bodies.iter().find_map(|body| body.entry(Key::Type)).map(|(_, name)| name);
        if type_name.is_none() && !is_broken_copy && body.kind() != Kind::Invalid {
            self.report.add(at(
                Code::MissingKeyname,
                key,
                format!("{} template `{}` needs `type`", kind.noun(), key.text()),
            ));
        }
        let type_id = type_name.and_then(|name| self.model.resolve_type(kind, name, &mut self.report));
        let type_id = type_id.filter(|id| self.spend(cost_of_one(&self.model[*id].layout), key));
        let mut layout = type_id.map_or_else(|| Arc::new(Layout::unknown()), |id| self.model[id].layout.clone());
        let mut refiner = Refiner { model: self.model, report: &mut self.report };
        for body in bodies.iter().rev() {
            refiner.refine_template(&mut layout, body);
        }
        let layout = self.with_assigned_reflections(&layout, bodies).unwrap_or(layout);
        let directives = self.check_directives(bodies);
        // In Simple Profile, a filter alone says that the node is selected.
        let is_selected = match directives.first() {
            Some(first) => *first == "select",
            None => bodies.field(Key::Filter).is_some_and(Node::is_simple_profile),
        };
        let has_fallback = is_selected && directives.iter().any(|word| *word != "select");
        Template {
            key,
            bodies,
            layout,
            count: bodies.field(Key::Count),
            has_open_count: false,
            scaling: None,
            is_selected,
            has_fallback,
            assignments: 0..0,
            instances: Instances::Pending,
        }
    }

    /// The directives that are known, in the order in which they are tried.
    fn check_directives(&mut self, bodies: Bodies<'a>) -> Vec<&'static str> {
        let words = bodies
            .field(Key::Directives)
            .into_iter()
            .flat_map(Node::one_or_many)
            .filter(|word| word.as_name().is_some());
        // Simple Profile leaves the set of directives open.
        for word in words.clone().filter(|word| !word.is_simple_profile() && directive(*word) != Some(word.text())) {
            let diagnostic =
                at(Code::UnknownDirective, word, format!("`{}` is not a directive of a node template", word.text()));
            let diagnostic = self.report.suggest(diagnostic, word.text(), ["create", "select", "substitute"]);
            self.report.add(diagnostic);
        }
        let directives: Vec<&str> = words.filter_map(directive).collect();
        let filter = bodies.iter().find_map(|body| body.entry(Key::Filter));
        if let Some((key, _)) = filter.filter(|(key, _)| !key.is_simple_profile() && !directives.contains(&"select")) {
            let diagnostic = at(Code::IgnoredKeyname, key, "only a node that is selected is chosen by its filter");
            self.report.add(diagnostic.help("add `directives: [ select ]`, or remove the filter"));
        }
        directives
    }

    #[cold]
    pub fn unknown_template(&mut self, name: Node<'a>, other_names: &[&'static str], cx: Context<'_, 'a>) {
        // If the section could not be read, every name in it would be reported.
        if self
            .service
            .and_then(|service| service.entry(Key::NodeTemplates))
            .is_some_and(|(_, section)| section.kind() == Kind::Invalid)
        {
            return;
        }
        let diagnostic = at(Code::UnknownTemplate, name, format!("there is no node template `{}`", name.text()));
        let names = other_names
            .iter()
            .copied()
            .chain(self.graph.templates.iter().map(|template| template.key.text()))
            .chain(self.graph.groups.keys().copied());
        let diagnostic = if cx.is_probe { diagnostic } else { self.report.suggest(diagnostic, name.text(), names) };
        self.warn(cx, diagnostic);
    }
}
