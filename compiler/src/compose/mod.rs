//! Composes services: takes the IR of the entry file, and returns it with a substituting template
//! in place behind each node that asks for one.
//!
//! Each substituting template is compiled by itself, with what its outer node gives, and is then inlined.
//! Invariant: the outer node stays in the graph, and every id inside it starts with its own.

mod binding;
mod composition;
mod constraints;
mod fold;
mod importer_types;
mod inline;
mod matching;
mod merge;
mod order;
mod paths;
mod relationships;

use std::collections::VecDeque;
use std::rc::Rc;

use binding::Arguments;
use composition::{Composition, Fault};
use importer_types::ImporterTypes;
use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::{Code, Diagnostic, Limit, SourceFile, Span};
use scarpia_ir::{Expr, FindingKind, Ir, Node, Text};

use crate::binding::Binding;
use crate::declare::Model;
use crate::load::{Cache, ENTRY, Program};
use crate::report::Report;
use crate::resolve::{Goal, Request, Resolved};
use crate::service::Service;
use crate::{Location, Options, Sources};

/// Where each node template of one service is declared.
type Keys = Rc<FxHashMap<Text, Span>>;

/// One substituting template, compiled.
struct Unit {
    ir: Ir,
    keys: Keys,
    /// By the id of a relationship to a selected node: its filter.
    filters: FxHashMap<Text, Expr>,
    stand_ins: Vec<Text>,
    has_ids_as_values: bool,
}

/// A service in the composition, as its nodes know it.
struct Level {
    file: Location,
    keys: Keys,
    /// The node templates that lead to it, each with a `/` after it.
    path: String,
    /// The service of the node that it stands in for, and the place of that node.
    outer: Option<(Rc<Level>, Span)>,
}

pub struct Composer<'c> {
    sources: &'c dyn Sources,
    options: &'c Options,
    cache: &'c Cache,
    goal: Goal,
    root: Location,
    entry: Rc<Level>,
    stand_ins: Vec<Text>,
    importer_types: ImporterTypes,
    /// Whether each of `Options::substitutes` still has to find its node.
    unmet_picks: Vec<bool>,
    offers: FxHashMap<Location, Rc<[matching::Offer]>>,
    /// With no binding: the template as it is by itself. `None` if it has errors.
    units: FxHashMap<(Location, Option<Binding>), Option<Rc<Unit>>>,
    diagnostics: Vec<Diagnostic>,
    files: Vec<Location>,
}

fn keys_of(resolved: &Resolved<'_>) -> Keys {
    Rc::new(
        resolved.graph().templates.iter().map(|template| (template.key.text().into(), template.key.span())).collect(),
    )
}

/// The ids of the nodes that each stand for all instances of a template whose count is open.
fn stand_ins_of(resolved: &Resolved<'_>) -> Vec<Text> {
    let is_stand_in = |id: &_| resolved.graph().instance(*id).is_some_and(|node| node.index.is_none());
    resolved.graph().entities.ids().filter(is_stand_in).map(|id| resolved.graph().id_of(id)).collect()
}

/// The options for another service than the entry's, in the same package. Input values are not meant for it.
pub fn inner_options(options: &Options, root: &Location) -> Options {
    Options {
        inputs: Vec::new(),
        input_files: Vec::new(),
        defer: Vec::new(),
        package_root: Some(root.clone()),
        ..options.clone()
    }
}

impl Level {
    fn outwards(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |level| level.outer.as_ref().map(|(outer, _)| &**outer))
    }
}

impl<'c> Composer<'c> {
    /// `None` if nothing is to be substituted.
    pub fn new(resolved: &Resolved<'c>, cache: &'c Cache) -> Option<Self> {
        let options = resolved.request.options;
        let is_asked_for =
            || resolved.graph().templates.iter().any(|template| template.directives().contains(&"substitute"));
        if resolved.request.service.is_none()
            || (options.substitutes.is_empty() && (options.catalogs.is_empty() || !is_asked_for()))
        {
            return None;
        }
        // One scarpia.toml may also govern the substituting templates, whose nodes its picks are not about.
        let is_inner = resolved.substitution.is_some();
        let file = resolved.request.program.files[ENTRY].location.clone();
        Some(Self {
            stand_ins: stand_ins_of(resolved),
            importer_types: ImporterTypes::of(resolved.request.program),
            sources: resolved.request.sources,
            options,
            cache,
            goal: resolved.request.goal,
            root: resolved.request.program.root.clone(),
            entry: Rc::new(Level { file, keys: keys_of(resolved), path: String::new(), outer: None }),
            unmet_picks: vec![!is_inner && !options.skip_unknown_inputs; options.substitutes.len()],
            offers: FxHashMap::default(),
            units: FxHashMap::default(),
            diagnostics: Vec::new(),
            files: Vec::new(),
        })
    }

    /// Adds what it finds to `diagnostics`. Gives the IR, and the further files that it read.
    pub fn compose(mut self, outer: Ir, diagnostics: &mut Vec<Diagnostic>) -> (Ir, Vec<Location>) {
        let mut composition = Composition::new(outer);
        composition.stand_ins.extend(std::mem::take(&mut self.stand_ins));
        let mut levels = Vec::new();
        let mut waiting = VecDeque::from([(self.entry.clone(), 0..composition.ir().nodes.len())]);
        while let Some((level, nodes)) = waiting.pop_front() {
            self.meet_picks(&level);
            for position in nodes {
                levels.push(level.clone());
                let first = composition.ir().nodes.len();
                let inner = self.substitute(&mut composition, position, &level);
                waiting.extend(inner.map(|inner| (inner, first..composition.ir().nodes.len())));
            }
        }
        let place_of = |composition: &Composition, id: &str| {
            let position = composition.node_position(id).unwrap_or_default();
            levels[position].keys[&composition.ir().nodes[position].template].clone()
        };
        if !self.has_errors() {
            for Fault { node, code, message } in composition.link() {
                self.report(Diagnostic::new(code, place_of(&composition, &node), message));
            }
            self.report_unmet_picks();
        }
        let places: FxHashMap<Text, Span> =
            composition.ir().nodes.iter().map(|node| (node.id.clone(), place_of(&composition, &node.id))).collect();
        let ir = composition.finish();
        if !self.has_errors() {
            self.check_values(&ir, &places);
        }
        let key = |it: &Diagnostic| {
            let message = if it.code == Code::NoSubstitute { String::new() } else { it.message.clone() };
            (it.code, it.span.file.name().to_owned(), it.span.range.clone(), message)
        };
        let mut seen: FxHashSet<_> = diagnostics.iter().map(key).collect();
        diagnostics.extend(self.diagnostics.into_iter().filter(|diagnostic| seen.insert(key(diagnostic))));
        (ir, self.files)
    }

    /// Gives the level of the nodes that it adds, if any.
    fn substitute(&mut self, composition: &mut Composition, position: usize, level: &Rc<Level>) -> Option<Rc<Level>> {
        let node = composition.ir().nodes[position].clone();
        let limits = &self.options.limits;
        let place = level.keys[&node.template].clone();
        let (file, alone) = self.choose(composition, &node, level, &place)?;
        if level.outwards().any(|outer| outer.file == file) {
            let message = format!("substituting `{}` needs `{}`, which it is part of", node.template, self.name(&file));
            let steps = level.outwards().filter_map(|inner| Some((&inner.file, &inner.outer.as_ref()?.1)));
            let diagnostic = steps
                .fold(Diagnostic::new(Code::SubstitutionCycle, place, message), |it, (file, node)| {
                    it.related(node.clone(), format!("`{}` stands in for this node", self.name(file)))
                });
            self.report(diagnostic);
            return None;
        }
        let given = binding::arguments(composition, &node, &alone.ir);
        let unit = self.bound_unit(composition, &node, &file, &alone, &given, &place)?;
        let links = |ir: &Ir| ir.relationships.len() + ir.open_requirements.len();
        let counts = [
            (Limit::Instances, composition.ir().nodes.len() + unit.ir.nodes.len()),
            (Limit::Relationships, links(composition.ir()) + links(&unit.ir)),
        ];
        if let Some((limit, _)) = counts.into_iter().find(|(limit, count)| *count > limits.get(*limit)) {
            self.report(limits.exceeded(limit, place));
            return None;
        }
        composition.inline(position, &unit, &given);
        let path = format!("{}{}/", level.path, node.template);
        Some(Rc::new(Level { file, keys: unit.keys.clone(), path, outer: Some((level.clone(), place)) }))
    }

    /// Compiles a substituting template with what its outer node gives. `alone` is the same with nothing given.
    fn bound_unit(
        &mut self,
        composition: &Composition,
        outer: &Node,
        file: &Location,
        alone: &Unit,
        given: &Arguments,
        place: &Span,
    ) -> Option<Rc<Unit>> {
        let ids_by = |unit: &Unit| unit.has_ids_as_values.then(|| composition.ids_inside(outer, &unit.ir, given));
        let binding = |ids| Some(Binding { ids, ..given.binding.clone() });
        let first = self.unit(file, binding(ids_by(alone)), place)?;
        // An input may decide which nodes there are. If none does, this is the unit that was just compiled.
        self.unit(file, binding(ids_by(&first)), place)
    }

    /// Compiles a substituting template, unless that is done. `place` is the node that needs it.
    fn unit(&mut self, file: &Location, binding: Option<Binding>, place: &Span) -> Option<Rc<Unit>> {
        let key = (file.clone(), binding);
        if let Some(unit) = self.units.get(&key) {
            return unit.clone();
        }
        let mut options = inner_options(self.options, &self.root);
        options.binding.clone_from(&key.1);
        options.libraries.extend(self.importer_types.for_template(file));
        let program = Program::load(file, self.sources, &options, self.cache);
        let mut report = Report::default();
        let model = Model::declare(&program, &mut report);
        let goal = if key.1.is_some() { self.goal } else { Goal::Check };
        let (mut service, report) =
            Service::check(Request::new(&program, &model, self.sources, &options, goal), report);
        let found = report.finish(&program, &options);
        let is_sound = !found.iter().any(Diagnostic::is_error);
        // The warnings of a template matter only once it is chosen.
        self.diagnostics.extend(found.into_iter().filter(|it| it.is_error() || key.1.is_some()).map(|it| {
            if it.is_error() { it.related(place.clone(), "the template is to stand in for this node") } else { it }
        }));
        if key.1.is_none() {
            self.files.extend(program.files.iter().map(|file| file.location.clone()).filter(|file| !file.is_builtin()));
        }
        let keys = keys_of(&service.resolved);
        let stand_ins = stand_ins_of(&service.resolved);
        let filters = std::mem::take(&mut service.resolved.filters_of_selected);
        let has_ids_as_values = service.resolved.has_ids_as_values();
        let emitter = if is_sound { service.emitter(&mut self.diagnostics) } else { None };
        let unit =
            emitter.map(|emitter| Rc::new(Unit { ir: emitter.ir(), keys, filters, stand_ins, has_ids_as_values }));
        self.units.entry(key).or_insert(unit).clone()
    }

    /// A value that crosses from one service to another meets its validation only now.
    fn check_values(&mut self, ir: &Ir, places: &FxHashMap<Text, Span>) {
        let mut json = Vec::new();
        // Only a document that is too deep fails here, and whoever writes it out is told so.
        if ir.write_json(&mut json).is_err() {
            return;
        }
        for finding in scarpia_ir::verify(&json).into_iter().filter(|finding| finding.kind == FindingKind::Value) {
            let mut steps = finding.pointer.splitn(4, '/').skip(1);
            let node = match (steps.next(), steps.next().and_then(|position| position.parse::<usize>().ok())) {
                (Some("nodes"), Some(position)) => &ir.nodes[position].id,
                (Some("relationships"), Some(position)) => &ir.relationships[position].source,
                _ => continue,
            };
            let slot = steps.next().unwrap_or_default();
            let message = format!("`{node}` gets a value for `{slot}` that does not fit: {}", finding.message);
            self.report(Diagnostic::new(Code::ValidationFailed, places[node].clone(), message));
        }
    }

    /// A template with no instance counts as found too.
    fn meet_picks(&mut self, level: &Level) {
        for ((name, _), is_unmet) in self.options.substitutes.iter().zip(&mut self.unmet_picks) {
            *is_unmet &= !name.strip_prefix(&level.path).is_some_and(|name| level.keys.contains_key(name));
        }
    }

    fn report_unmet_picks(&mut self) {
        for ((name, _), _) in self.options.substitutes.iter().zip(self.unmet_picks.clone()).filter(|(_, it)| *it) {
            let span = SourceFile::new("--substitute", name.as_str()).span(0..name.len());
            let diagnostic = Diagnostic::new(Code::UnknownTemplate, span, format!("there is no node `{name}`"));
            self.report(diagnostic.suggest(name, self.entry.keys.keys().map(Text::as_str)));
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.extend(self.options.judge(diagnostic));
    }

    fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    fn name(&self, file: &Location) -> String {
        file.relative_to(&self.root)
    }
}
