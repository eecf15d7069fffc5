//! Checks `substitution_mappings`, in the notations of every dialect, and returns them in one form.
//!
//! Invariant: a mapped requirement is never fulfilled inside the service. Its target comes from the outer node.

mod counts;
mod topology;
mod values;

use super::instances::Cursor;
use super::instances::Graph;
use super::instances::Sketch;
use super::values::Context;
use super::values::Evaluator;
use crate::declare::Layout;
use crate::declare::Members;
use crate::declare::Model;
use crate::declare::TypeId;
use crate::report::at;
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;
use scarpia_grammar::Code;
use scarpia_grammar::Diagnostic;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::keynames::TypeKind;
use scarpia_grammar::yaml::Kind;
use scarpia_grammar::yaml::Node;
use scarpia_ir as ir;
use scarpia_ir::Text;
use std::sync::Arc;

pub struct Mapper<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    model: &'a Model<'a>,
    mappings: &'e mut Mappings<'a>,
}

impl<'e, 'a> Mapper<'e, 'a> {
    pub fn new(evaluator: &'e mut Evaluator<'a>, mappings: &'e mut Mappings<'a>) -> Self {
        Self { model: evaluator.model, evaluator, mappings }
    }

    fn graph(&self) -> &Graph<'a> {
        &self.evaluator.graph
    }
}

#[derive(Default)]
pub struct Mappings<'a> {
    /// The section, and the layout of the outer node.
    declared: Option<(Node<'a>, Arc<Layout<'a>>)>,
    /// The requirement mappings, until the assignments are read and they can be put in order.
    requirements: Vec<counts::Written<'a>>,
    /// By the id of a relationship to a selected node: its filter, which the target of the outer node must pass.
    pub filters: FxHashMap<Text, ir::Expr>,
    pub emitted: Option<ir::Substitution>,
}

/// The names of a list such as `[ TEMPLATE, CAPABILITY ]`, or one name by itself.
fn names(node: Node<'_>) -> Option<Vec<Node<'_>>> {
    node.one_or_many().map(|name| name.as_name().map(|_| name)).collect()
}

impl<'a> Mapper<'_, 'a> {
    /// Runs before the requirement assignments are read, since it adds to them.
    pub fn declare_substitution(&mut self, service: Node<'a>) {
        let Some(section) = service.field(Key::Substitution) else { return };
        let type_id = section
            .field(Key::Type)
            .and_then(|name| self.model.resolve_type(TypeKind::Node, name, &mut self.evaluator.report));
        let outer = type_id.map_or_else(|| Arc::new(Layout::unknown()), |id| self.model[id].layout.clone());
        self.map_requirements(section, &outer);
        self.mappings.declared = Some((section, outer));
        self.mappings.emitted = Some(ir::Substitution::default());
        self.bind_inputs();
    }

    pub fn resolve_substitution(&mut self, service: Node<'a>) {
        let Some(((section, outer), mut emitted)) = self.mappings.declared.clone().zip(self.mappings.emitted.take())
        else {
            return;
        };
        let this = Cursor::from(Sketch::own(&outer, false, None));
        emitted.node_type = outer.type_id.map(|id| self.evaluator.names.use_type(id)).unwrap_or_default();
        emitted.filter = section
            .field(Key::Filter)
            .map(|filter| self.evaluator.check_as(filter, TypeId::BOOLEAN, Context::new(&this)).expr)
            .filter(|filter| filter.as_literal() != Some(&true.into()));
        emitted.properties = self.map_properties(section, &outer);
        emitted.attributes = self.map_attributes(service, section, &outer);
        emitted.capabilities = self.map_capabilities(section, &outer);
        emitted.interfaces = self.map_interfaces(section, &outer);
        emitted.requirements = self.order_requirements(&outer);
        self.keep_filters_of_selected();
        self.check_all_properties_mapped(section, &outer, &emitted);
        self.mappings.emitted = Some(emitted);
    }

    /// The entries of one kind of mapping. Of the two shapes, the one that TOSCA 2.0 lacks gets a warning.
    fn mapping_entries(&mut self, section: Node<'a>, key: Key) -> Vec<(Node<'a>, Node<'a>)> {
        let Some((name, entries)) = section.entry(key).filter(|(_, it)| it.kind() != Kind::Invalid && !it.is_null())
        else {
            return Vec::new();
        };
        let (standard, noun) = if key == Key::Requirements { (Kind::List, "list") } else { (Kind::Map, "map") };
        let message = format!("`{}` is a {noun} of mappings, but this is {}", name.text(), entries.describe());
        if !matches!(entries.kind(), Kind::List | Kind::Map) {
            self.evaluator.report.add(at(Code::WrongShape, entries, message));
        } else if entries.kind() != standard && !name.is_simple_profile() {
            self.evaluator.report.add(at(Code::NonstandardShape, name, message));
        }
        for item in entries.items().iter().filter(|item| !matches!(item.kind(), Kind::Map | Kind::Invalid)) {
            let message = format!("a mapping is `NAME: TARGET`, but this is {}", item.describe());
            self.evaluator.report.add(at(Code::WrongShape, item, message));
        }
        // The order of a map's entries means nothing, so it must not reach the IR.
        let mut by_name: Vec<_> = entries.entries().collect();
        by_name.sort_by_key(|(key, _)| key.text());
        let all = by_name.into_iter().chain(entries.items().iter().flat_map(Node::entries));
        let all: Vec<_> =
            all.filter(|(key, value)| key.kind() != Kind::Invalid && value.kind() != Kind::Invalid).collect();
        // A property can go to several inputs, and a requirement to several nodes. The others have one source.
        if matches!(key, Key::Attributes | Key::Capabilities) && entries.kind() == Kind::List {
            let mut seen = FxHashSet::default();
            for (name, _) in all.iter().filter(|(name, _)| name.as_name().is_some_and(|name| !seen.insert(name))) {
                self.no_effect(*name, format!("`{}` is mapped twice, and only one mapping is used", name.text()));
            }
        }
        all
    }

    /// Simple Profile may put a mapping under `mapping`, which then excludes every other keyname.
    fn unwrapped(&mut self, node: Node<'a>) -> Node<'a> {
        let Some(mapping) = node.get("mapping").filter(|_| node.is_simple_profile()) else { return node };
        for (key, _) in node.entries().filter(|(key, _)| key.text() != "mapping") {
            self.no_effect(key, format!("`{}` has no effect beside `mapping`", key.text()));
        }
        mapping
    }

    /// Reports something in the section that does not reach the IR.
    fn no_effect(&mut self, place: Node<'a>, message: impl Into<String>) {
        self.evaluator.report.add(at(Code::NonstandardMapping, place, message));
    }

    /// The position of a member, or else the diagnostic to report. There is none if an error may hide the member.
    fn find_mapped<T>(
        &mut self,
        (layout, members): (&Layout<'a>, &Members<'a, T>),
        name: Node<'a>,
        code: Code,
        key_of: impl Fn(&T) -> Option<Node<'a>>,
    ) -> Result<usize, Option<Box<Diagnostic>>> {
        if let Some(position) = members.position(name.text()) {
            key_of(members.at(position).1).into_iter().for_each(|key| self.evaluator.report.refer(name, key));
            return Ok(position);
        }
        Err((!layout.is_incomplete).then(|| {
            let noun = code.name().trim_start_matches("unknown-");
            let diagnostic = at(code, name, format!("{} has no {noun} `{}`", self.model.title(layout), name.text()));
            Box::new(self.evaluator.report.suggest(
                self.model.show_declaration(diagnostic, layout),
                name.text(),
                members.names(),
            ))
        }))
    }

    /// Like `find_mapped`, with an error if there is none.
    fn mapped_member<T>(
        &mut self,
        within: (&Layout<'a>, &Members<'a, T>),
        name: Node<'a>,
        code: Code,
        key_of: impl Fn(&T) -> Option<Node<'a>>,
    ) -> Option<usize> {
        let found = self.find_mapped(within, name, code, key_of);
        found.map_err(|unknown| unknown.map(|unknown| self.evaluator.report.add(*unknown))).ok()
    }

    /// For a fault that Simple Profile's tools let pass, and that its files therefore have.
    fn report_lax(&mut self, place: Node<'a>, diagnostic: Option<Box<Diagnostic>>) {
        if let Some(diagnostic) = diagnostic.map(|boxed| *boxed) {
            let is_lax = place.is_simple_profile();
            self.evaluator.report.add(if is_lax {
                diagnostic.tolerated(Code::NonstandardDefinition)
            } else {
                diagnostic
            });
        }
    }

    fn mapped_template(&mut self, name: Node<'a>) -> Option<(u32, Arc<Layout<'a>>)> {
        let Some(&position) = self.graph().template_names.get(name.text()) else {
            self.evaluator.unknown_template(name, &[], Context::new(&Cursor::Nowhere));
            return None;
        };
        let template = &self.evaluator.graph.templates[position as usize];
        self.evaluator.report.refer(name, template.key);
        Some((position, template.layout.clone()))
    }

    /// Reports a mapping that has none of the notations.
    fn malformed_mapping<T>(&mut self, node: Node<'a>, expected: &str) -> Option<T> {
        self.evaluator.report.add(at(Code::InvalidMapping, node, format!("this should be {expected}")));
        None
    }
}
