//! Declares node and relationship templates, and makes the instances of each.

use std::sync::Arc;

use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::{Kind, Node};
use scarpia_grammar::{Code, Limit};
use scarpia_ir::Value;

use super::demand::Demand;
use super::slots::slot_count;
use super::{EntityId, EntityKind, Goal, Instance, Resolver};
use crate::check::{Context, Cursor, Sketch};
use crate::declare::{Layout, Refiner, TypeId};
use crate::report::{at, counted};

/// The definitions that give an entity its values, the one that wins first: its own, then what it copies or names.
#[derive(Clone, Copy, Default)]
pub struct Bodies<'a>([Option<Node<'a>>; 3]);

impl<'a> Bodies<'a> {
    pub fn over(self, body: Node<'a>) -> Self {
        Self([Some(body), self.0[0], self.0[1]])
    }

    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Node<'a>> + Clone {
        self.0.into_iter().flatten()
    }

    #[inline]
    pub fn field(self, key: Key) -> Option<Node<'a>> {
        self.iter().find_map(|body| body.field(key))
    }
}

#[derive(Clone)]
pub struct Template<'a> {
    pub key: Node<'a>,
    pub bodies: Bodies<'a>,
    pub layout: Arc<Layout<'a>>,
    pub count: Option<Node<'a>>,
    /// Whether only an input can settle its count. One instance then stands for all.
    pub has_open_count: bool,
    /// Whether its first directive is `select`.
    pub is_selected: bool,
    /// Whether a later directive makes the node from this template, if none can be selected.
    pub has_fallback: bool,
    /// Its requirement assignments, as positions in `Resolver::assignments`, ordered by requirement.
    pub assignments: std::ops::Range<u32>,
    instances: Instances,
}

#[derive(Clone)]
enum Instances {
    Pending,
    Busy,
    Made(std::ops::Range<u32>),
}

/// How many instances a node template of Simple Profile 1.3 may have.
#[derive(Clone, Copy)]
struct Occurrences<'a> {
    min: usize,
    max: usize,
    at: Node<'a>,
}

impl<'a> Occurrences<'a> {
    fn read(range: Node<'a>) -> Option<Self> {
        let [low, high] = range.items().exactly().unwrap_or([range, range]);
        let bound = |node: Node<'a>| node.as_integer().map(|bound| bound.clamp(0, u32::MAX.into()) as usize);
        Some(Self { min: bound(low)?, max: bound(high).unwrap_or(usize::MAX), at: range })
    }

    /// With no `instance_count` there is one instance, or else the nearest number that is allowed.
    fn default_count(self) -> usize {
        self.min.max(1).min(self.max)
    }
}

/// The directive of TOSCA 2.0 that a word stands for.
pub fn directive(word: Node<'_>) -> Option<&'static str> {
    match word.text() {
        "create" => Some("create"),
        "select" | "selectable" => Some("select"),
        "substitute" | "substitutable" => Some("substitute"),
        _ => None,
    }
}

/// The steps that one instance takes before any of its values is computed.
fn cost_of_one(layout: &Arc<Layout<'_>>) -> usize {
    slot_count(layout) + layout.requirements.len() + layout.handlers.len()
}

impl<'a> Template<'a> {
    pub fn directives(&self) -> Vec<&'static str> {
        let written = self.bodies.field(Key::Directives).into_iter().flat_map(Node::one_or_many).filter_map(directive);
        let all: Vec<&str> = written.collect();
        if all.is_empty() && self.is_selected { vec!["select"] } else { all }
    }

    pub fn instance_count(&self) -> usize {
        if let Instances::Made(range) = &self.instances { range.len() } else { 0 }
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn declare_templates(&mut self, service: Node<'a>) {
        if service.field(Key::NodeTemplates).is_none()
            && service.entry(Key::NodeTemplates).is_none_or(|(key, value)| key.is_simple_profile() && value.is_null())
        {
            let key =
                service.document().root().and_then(|root| root.entry(Key::Service)).map_or(service, |(key, _)| key);
            let code = if key.is_simple_profile() { Code::EmptySection } else { Code::MissingKeyname };
            self.report.add(at(code, key, format!("`{}` needs `node_templates`", key.text())));
        }
        let nodes: Vec<_> = service.section(Key::NodeTemplates).filter(|(key, _)| key.as_name().is_some()).collect();
        self.template_names =
            nodes.iter().enumerate().map(|(position, (key, _))| (key.text(), position as u32)).collect();
        let relationships: rustc_hash::FxHashMap<&str, _> =
            service.section(Key::RelationshipTemplates).map(|entry| (entry.0.text(), entry)).collect();
        for (key, body) in service.section(Key::RelationshipTemplates) {
            let copied = body.field(Key::Copy).map(|name| (name, relationships.get(name.text()).copied()));
            let template = self.template(TypeKind::Relationship, key, body, copied, relationships.keys().copied());
            self.relationship_templates.insert(key.text(), template);
        }
        self.templates.reserve(nodes.len());
        for &(key, body) in &nodes {
            let copied = body
                .field(Key::Copy)
                .map(|name| (name, self.template_names.get(name.text()).map(|at| nodes[*at as usize])));
            let template = self.template(TypeKind::Node, key, body, copied, nodes.iter().map(|(key, _)| key.text()));
            self.templates.push(template);
        }
        self.declare_substitution(service);
        (0..self.templates.len()).for_each(|template| self.declare_assignments(template));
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
        bodies.iter().rev().for_each(|body| refiner.refine_template(&mut layout, body));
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

    /// The instances of a node template. `None` if its count needs them.
    pub fn instances(&mut self, template: u32) -> Option<impl ExactSizeIterator<Item = EntityId> + Clone + use<>> {
        let range = match self.templates[template as usize].instances.clone() {
            Instances::Made(range) => range,
            Instances::Busy => return self.report_cycle(Demand::Count(template)),
            Instances::Pending => self.make_instances(template),
        };
        Some(range.map(EntityId))
    }

    pub fn instances_by_name(&mut self, mut templates: Vec<u32>) -> Vec<EntityId> {
        templates.sort_by_key(|template| self.templates[*template as usize].key.text());
        templates.into_iter().filter_map(|template| self.instances(template)).flatten().collect()
    }

    fn make_instances(&mut self, template: u32) -> std::ops::Range<u32> {
        let own = &mut self.templates[template as usize];
        let (key, written) = (own.key, own.count);
        let occurrences = own.bodies.field(Key::CountRange).and_then(Occurrences::read);
        own.instances = Instances::Busy;
        let mut count = match written {
            Some(written) => self
                .on_demand(Demand::Count(template), |this| this.node_count(template, written))
                .flatten()
                .filter(|count| self.check_occurrences(*count, written, occurrences)),
            None => Some(occurrences.map_or(1, Occurrences::default_count)),
        };
        self.linking.instances += count.unwrap_or(1);
        if self.linking.instances > self.options.limits.get(Limit::Instances) {
            self.past_limit(Limit::Instances, written.unwrap_or(key));
            count = None;
        }
        // The first instance was counted with its template.
        let each = cost_of_one(&self.templates[template as usize].layout);
        count =
            count.filter(|count| *count < 2 || self.spend((count - 1).saturating_mul(each), written.unwrap_or(key)));
        let first = self.entities.len() as u32;
        (0..count.unwrap_or(1)).for_each(|index| _ = self.add_instance(template, count.map(|_| index as u32), false));
        let made = first..self.entities.len() as u32;
        if made.is_empty() {
            self.add_instance(template, None, true);
        }
        let own = &mut self.templates[template as usize];
        (own.instances, own.has_open_count) = (Instances::Made(made.clone()), count.is_none());
        made
    }

    /// Whether a count is one that the template allows, with an error if not.
    fn check_occurrences(&mut self, count: usize, written: Node<'a>, occurrences: Option<Occurrences<'a>>) -> bool {
        let Some(allowed) = occurrences.filter(|allowed| !(allowed.min..=allowed.max).contains(&count)) else {
            return true;
        };
        let bound = if count < allowed.min {
            format!("at least {}", counted(allowed.min as u64, "instance"))
        } else {
            format!("at most {}", counted(allowed.max as u64, "instance"))
        };
        let diagnostic =
            at(Code::CountOutOfRange, written, format!("`occurrences` allows {bound}, and this is {count}"));
        self.report.add(diagnostic.related(allowed.at.span(), "the range is here"));
        false
    }

    fn node_count(&mut self, template: u32, count: Node<'a>) -> Option<usize> {
        let reads_self =
            ["SELF", "self", "node_index"].iter().any(|word| count.is_shared() || count.span().text().contains(word));
        let this = if reads_self { self.add_instance(template, None, true).into() } else { Cursor::Nowhere };
        self.count(count, Context::new(&this))
    }

    /// The value of a `count`. `None` if it is faulty, or open in a check.
    pub(super) fn count(&mut self, count: Node<'a>, cx: Context<'_, 'a>) -> Option<usize> {
        let typed = self.check_as(count, TypeId::INTEGER, cx);
        let problem = match (typed.constant().map(Value::as_i64), typed.traits.mutable) {
            _ if typed.traits.is_invalid => return None,
            (Some(Some(known @ 0..)), _) => return Some(known.min(u32::MAX.into()) as usize),
            (Some(Some(known)), _) => {
                at(Code::CountOutOfRange, count, format!("a count cannot be negative, and this is {known}"))
            }
            (Some(None), _) => at(Code::TypeMismatch, count, "a count is an integer, but this gives no value"),
            (None, Some(reason)) => {
                self.mutable_chain(count, reason, "a count cannot depend on mutable data".to_owned())
            }
            (None, None)
                if self.goal == Goal::Check
                    || matches!(cx.this, Cursor::Place(place) if self.instance(place.entity).is_some_and(|node| self.templates[node.template as usize].has_open_count)) =>
            {
                return None;
            }
            (None, None) => {
                let mut open = Vec::new();
                typed.expr.walk(&mut |expr| {
                    open.extend(if let scarpia_ir::Expr::Input(name) = expr { Some(name.clone()) } else { None })
                });
                let diagnostic = at(Code::OpenCount, count, "the graph cannot be built until this count is known");
                match open.first() {
                    Some(name) => diagnostic
                        .help(format!("give the input a value with `--input {name}=NUMBER`, and do not defer it")),
                    None => diagnostic.help("give values to the inputs that it depends on"),
                }
            }
        };
        self.report.add(problem);
        None
    }

    fn add_instance(&mut self, template: u32, index: Option<u32>, is_phantom: bool) -> EntityId {
        let layout = self.templates[template as usize].layout.clone();
        let requirements = self.linking.reserve(layout.requirements.len());
        self.add_entity(EntityKind::Node(Instance { template, index, requirements }), layout, is_phantom)
    }

    /// A relationship template that no requirement names is checked as far as its declarations allow.
    pub(super) fn check_unused_templates(&mut self) {
        let used: rustc_hash::FxHashSet<Node<'a>> =
            self.assignments.iter().filter_map(|assignment| assignment.template).collect();
        let unused: Vec<Template<'a>> =
            self.relationship_templates.values().filter(|template| !used.contains(&template.key)).cloned().collect();
        for Template { layout, bodies, .. } in unused {
            let this = Sketch::own(&layout, true, None).into();
            for (key, value) in bodies.iter().flat_map(|body| body.section(Key::Properties)) {
                match layout.properties.get(key.text()) {
                    Some(property) => {
                        self.warn_if_deprecated(key, value, property, Context::new(&this));
                        self.check_slot(value, property, Context::new(&this));
                    }
                    None => _ = self.unknown_property(&layout, value, key, Context::new(&this)),
                }
            }
            layout.handlers.iter().for_each(|(name, handler)| _ = self.handler(**handler, name.into(), &this));
        }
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
            .chain(self.templates.iter().map(|template| template.key.text()))
            .chain(self.groups.keys().copied());
        let diagnostic = if cx.is_probe { diagnostic } else { self.report.suggest(diagnostic, name.text(), names) };
        self.warn(cx, diagnostic);
    }
}
