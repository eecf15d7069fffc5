//! The tables that actions refer to by number: cells, files, machines and inputs.
//!
//! A cell holds one value that only run time has. An instance that goes on keeps its cells, and one that is
//! replaced shares none with its successor.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_ir::internal::{input_variable, next_run};
use scarpia_ir::{Artifact, Definition, Ir, Part, Ref, Slot, Text, Transition, Value};
use scarpia_plan::backend::{Analysis, Cell, Comparison, Instance, Life, Reaction, Revision, Side};
use serde_json::{Value as Json, json};

use crate::Paths;
use crate::jinja::{Program, Term, dict, fault, string};
use crate::shapes::Shape;
use crate::surprises::Surprise;

/// How many of the nodes under a node are looked up in the inventory.
const MAX_HOSTS: usize = 64;

/// Something that has happened in a run. Actions set `Exists`, `Did` and `Changed`, and books.py the rest.
#[derive(Clone, Copy)]
pub(crate) enum Mark<'m> {
    /// A step has succeeded.
    Done(usize),
    /// A step has been let run, with whatever result.
    Begun(usize),
    /// A step has been let run, and its result is not known. It stays so if the run is killed.
    Underway(usize),
    /// Something has run for a new instance.
    Exists(usize),
    /// An operation or handler of an instance has succeeded.
    Did(Side, usize, &'m str),
    /// The handlers of an instance that listen to others have succeeded.
    Heard(usize),
    /// As `Heard`, of its handlers that no rollout delays.
    HeardAtOnce(usize),
    /// One of the writer's `surprises` has come about. It travels among an action's writes.
    Changed(usize),
}

impl Mark<'_> {
    /// The one that is set when a handler that listens to another entity has succeeded.
    pub fn heard(reaction: &Reaction<'_>) -> Self {
        if reaction.handler.immediate { Self::HeardAtOnce(reaction.instance) } else { Self::Heard(reaction.instance) }
    }
}

impl fmt::Display for Mark<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Done(step) => write!(f, "step {step}"),
            Self::Begun(step) => write!(f, "begun {}", Self::Done(*step)),
            Self::Underway(step) => write!(f, "underway {}", Self::Done(*step)),
            Self::Exists(instance) => write!(f, "exists {instance}"),
            Self::Did(side, instance, label) => write!(f, "{side:?} {instance} {label}"),
            Self::Heard(instance) => write!(f, "heard {instance}"),
            Self::HeardAtOnce(instance) => write!(f, "heard at once {instance}"),
            Self::Changed(surprise) => write!(f, "changed {surprise}"),
        }
    }
}

/// Distinct JSON values, each with its number.
#[derive(Default)]
pub(crate) struct Table {
    pub rows: Vec<Json>,
    numbers: FxHashMap<String, usize>,
}

impl Table {
    fn add(&mut self, row: Json) -> usize {
        *self.numbers.entry(row.to_string()).or_insert_with(|| {
            self.rows.push(row);
            self.rows.len() - 1
        })
    }
}

/// Which revision the snapshot has as its document.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Document {
    New,
    /// The plan destroys the service, so there is no new one.
    Old,
}

/// The cells that a step reads and writes.
#[derive(Default)]
pub(crate) struct Uses {
    pub reads: Vec<String>,
    pub writes: Vec<String>,
}

/// When the playbook reads a file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reading {
    /// Before the run, to be run by a shell.
    Script,
    BeforeTheRun,
    WhenCopied,
}

pub(crate) fn is_remote(artifact: &Artifact) -> bool {
    artifact.repository.is_some() || artifact.file.contains("://")
}

/// The path of an artifact's copy, which stays inside the folder that it is copied to.
pub(crate) fn path_inside(artifact: &Artifact) -> String {
    artifact.file.split('/').filter(|part| !matches!(*part, "" | "." | "..")).collect::<Vec<_>>().join("/")
}

/// An input whose value the playbook is given.
#[derive(Clone, Copy)]
struct OpenInput {
    number: usize,
    /// Whether an action reads it.
    is_read: bool,
}

/// The unfulfilled optional requirements that have a candidate left among the instances of a template whose count
/// changes. An author names such instances as any others, so these requirements must not pass for empty.
fn awaited<'a>(revision: &Revision<'a>, wanted: &Ir) -> FxHashSet<&'a str> {
    let scaled = wanted.nodes.iter().filter(|node| node.exists.is_some());
    let templates: FxHashSet<_> = scaled.map(|node| (&node.parent, &node.template)).collect();
    let is_scaled = |id: &Text| {
        let node = revision.current(id).and_then(|at| revision.instances[at].node());
        node.is_some_and(|node| templates.contains(&(&node.parent, &node.template)))
    };
    let all = &revision.ir.open_requirements;
    let target = |id: &Text| revision.fulfilment(id)?.target.as_ref();
    let taken: FxHashSet<_> =
        all.iter().filter_map(|it| Some((&it.source, &it.requirement, target(&it.id)?))).collect();
    let unfulfilled = all.iter().filter(|it| it.optional && !it.hosting && target(&it.id).is_none());
    let awaited = unfulfilled.filter(|open| {
        let is_free = |id: &Text| !taken.contains(&(&open.source, &open.requirement, id));
        open.candidates.iter().any(|it| is_scaled(&it.node) && is_free(&it.node))
    });
    awaited.map(|open| open.id.as_str()).collect()
}

/// A playbook, while it is written.
pub(crate) struct Writer<'x, 'a> {
    pub analysis: &'x Analysis<'a>,
    pub comparison: &'x Comparison<'a>,
    pub document: Document,
    /// The new document, with the instances that a count leaves out.
    pub wanted: Option<&'a Ir>,
    /// The optional requirements that an orchestrator would fulfil with an instance of a template whose count changes.
    pub awaited: FxHashSet<&'a str>,
    pub run: u64,
    /// The nodes that have inner nodes.
    pub parents: FxHashSet<&'a Text>,
    /// The values that cells start with.
    pub seeds: BTreeMap<String, Value>,
    pub files: Table,
    pub machines: Table,
    /// Those of the step in hand.
    pub uses: Uses,
    /// The steps of the waves after the one in hand.
    pub later_steps: FxHashSet<usize>,
    pub surprises: Vec<Surprise<'a>>,
    pub refusals: BTreeSet<String>,
    pub notes: BTreeSet<String>,
    paths: &'x Paths,
    cells: FxHashMap<(Side, Cell<'a>), String>,
    inputs: BTreeMap<Text, OpenInput>,
    /// The optional requirements that nothing fulfils.
    optional: FxHashSet<(Side, &'a str)>,
}

impl<'x, 'a> Writer<'x, 'a> {
    pub fn new(analysis: &'x Analysis<'a>, paths: &'x Paths, wanted: Option<&'a Ir>) -> Self {
        let comparison = analysis.comparison();
        let awaited = wanted.map(|wanted| awaited(&comparison.new, wanted)).unwrap_or_default();
        let mut optional = FxHashSet::default();
        for side in [Side::Old, Side::New] {
            let revision = comparison.revision(side);
            for open in &revision.ir.open_requirements {
                let is_awaited = side == Side::New && awaited.contains(open.id.as_str());
                if open.optional && revision.fulfilment(&open.id).is_none() && !is_awaited {
                    optional.insert((side, open.id.as_str()));
                }
            }
        }
        // Machine 0 is the one that runs Ansible.
        let mut machines = Table::default();
        machines.add(json!([]));
        Self {
            analysis,
            comparison,
            document: if wanted.is_some() { Document::New } else { Document::Old },
            wanted,
            awaited,
            run: next_run(comparison.old.ir),
            parents: comparison.new.ir.nodes.iter().filter_map(|node| node.parent.as_ref()).collect(),
            seeds: BTreeMap::new(),
            files: Table::default(),
            machines,
            uses: Uses::default(),
            later_steps: (0..analysis.steps().len()).collect(),
            surprises: Vec::new(),
            refusals: BTreeSet::new(),
            notes: BTreeSet::new(),
            paths,
            cells: FxHashMap::default(),
            inputs: BTreeMap::new(),
            optional,
        }
    }

    /// Notes that a part of an instance needs what a playbook cannot give. Like instances share one line.
    pub fn refuse(&mut self, side: Side, instance: usize, place: &str, need: &str) {
        let revision = self.comparison.revision(side);
        let it = &revision.instances[instance];
        let source = it.source.map(|source| format!("{}.", revision.instances[source].family())).unwrap_or_default();
        self.refusals.insert(format!("`{source}{}`: {place} needs {need}", it.family()));
    }

    pub fn is_secret(&self, side: Side, slot: &Slot) -> bool {
        self.comparison.revision(side).holds_secret(slot)
    }

    pub fn transitions(&self, side: Side, cell: Cell<'_>) -> &'a [Transition] {
        self.comparison.revision(side).definition(cell).map_or(&[], |it| &it.transitions)
    }

    /// Whether a reference starts at something that a count leaves out.
    pub fn is_absent(&self, side: Side, reference: &Ref) -> bool {
        let start = reference.entity.as_ref().or(reference.requirement.as_ref());
        start.is_some_and(|id| self.analysis.sides().absent(side).contains(id))
    }

    pub fn is_optional(&self, side: Side, requirement: &str) -> bool {
        self.optional.contains(&(side, requirement))
    }

    /// The key of an attribute's cell, and the value that it has before the run, if the new definition does not say it.
    fn holder(&self, side: Side, cell: Cell<'a>) -> ((Side, Cell<'a>), Option<Value>) {
        let comparison = self.comparison;
        let before = match side {
            Side::Old => Some(cell),
            Side::New => comparison.before(cell).filter(|_| comparison.life[cell.instance] != Life::Fresh),
        };
        let Some(before) = before else { return ((side, cell), None) };
        let old = &comparison.old.instances[before.instance];
        let after =
            comparison.successor[before.instance].and_then(|instance| comparison.new.slot(Cell { instance, ..cell }));
        let initial = old.slot(cell.member).and_then(|slot| slot.value.as_ref());
        let initial = initial.filter(|&value| after.is_some_and(|slot| slot.value.as_ref() != Some(value)));
        if side == Side::New && comparison.loses_value(cell) {
            ((side, cell), None)
        } else {
            ((Side::Old, before), old.observed(cell.member).or(initial).cloned())
        }
    }

    /// The name of an attribute's cell.
    pub fn cell(&mut self, side: Side, cell: Cell<'a>) -> String {
        let (key, seed) = self.holder(side, cell);
        let count = self.cells.len();
        let name = self.cells.entry(key).or_insert_with(|| format!("c{count}")).clone();
        if let Some(seed) = seed {
            self.seeds.insert(name.clone(), seed);
        }
        name
    }

    pub fn write(&mut self, side: Side, cell: Cell<'a>) -> String {
        let name = self.cell(side, cell);
        self.uses.writes.push(name.clone());
        name
    }

    /// The name of an attribute's cell, if it has a value or an action uses it.
    pub fn held_cell(&mut self, side: Side, cell: Cell<'a>) -> Option<String> {
        let (key, seed) = self.holder(side, cell);
        (seed.is_some() || self.cells.contains_key(&key)).then(|| self.cell(side, cell))
    }

    /// The attributes that the Simple Profile leaves to the orchestrator, as far as Ansible knows them.
    pub fn provided(&mut self, side: Side, cell: Cell<'a>) -> String {
        let it = &self.comparison.revision(side).instances[cell.instance];
        match (cell.member.part, cell.member.name) {
            (Part::Whole, "tosca_id") => string(it.id),
            (Part::Whole, "tosca_name") => string(it.family()),
            (Part::Whole, "private_address" | "public_address") if it.node().is_some() => {
                let machine = format!("scarpia_machines[{}].name", self.machine(side, Some(cell.instance)));
                format!(
                    "'127.0.0.1' if {machine} == 'localhost' else hostvars[{machine}].get('ansible_host', {machine})"
                )
            }
            _ => "none".into(),
        }
    }

    /// The number of the machine that a node runs on: it is known by the node and by those under it, nearest first.
    pub fn machine(&mut self, side: Side, node: Option<usize>) -> usize {
        let revision = self.comparison.revision(side);
        let chain = std::iter::successors(node, |&node| revision.hosts(node).next()).take(MAX_HOSTS);
        let nodes = chain.filter_map(|node| revision.instances[node].node());
        self.machines.add(nodes.map(|node| json!([node.id, node.template, node.index])).collect())
    }

    /// Where the files of an old instance were.
    pub fn old_package(&self, instance: &Instance<'_>) -> Option<Text> {
        let recorded = instance.state.and_then(|state| state.package.clone());
        recorded.or_else(|| self.paths.old_package.as_deref().map(Text::from))
    }

    /// The number of a file that the run cannot do without.
    pub fn file(&mut self, side: Side, instance: usize, artifact: &Artifact, reading: Reading, place: &str) -> usize {
        if is_remote(artifact) {
            let name = artifact.file.split('?').next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
            self.refuse(side, instance, place, &format!("the remote file `{name}`"));
        }
        let row = self.file_row(side, instance, artifact, reading);
        self.files.add(row)
    }

    /// The number of a file that may be absent, unless the compiler has just read it.
    pub fn file_if_there(&mut self, side: Side, instance: usize, artifact: &Artifact, reading: Reading) -> usize {
        let mut row = self.file_row(side, instance, artifact, reading);
        row["needed"] = json!(side == Side::New && artifact.digest.is_some() && !artifact.file.starts_with('/'));
        self.files.add(row)
    }

    fn file_row(&self, side: Side, instance: usize, artifact: &Artifact, reading: Reading) -> Json {
        let mut places = vec![json!([null, artifact.file])];
        if side == Side::Old {
            let old = &self.comparison.old.instances[instance];
            places.splice(..0, self.old_package(old).map(|package| json!([package, artifact.file])));
            // The new revision may have renamed it.
            let interfaces = self
                .comparison
                .new
                .current(old.id)
                .into_iter()
                .flat_map(|at| self.comparison.new.instances[at].interfaces.values());
            let implementations =
                interfaces.flat_map(|it| it.operations.values()).filter_map(|it| it.implementation.as_deref());
            let files = implementations.flat_map(|it| it.primary.iter().chain(&it.dependencies));
            places.extend(
                files.filter(|it| it.digest.is_some() && it.digest == artifact.digest).map(|it| json!([null, it.file])),
            );
        }
        // An old instance takes its files as they are today, so that one that fails can be mended.
        let digest = artifact.digest.as_ref().filter(|digest| side == Side::New && digest.starts_with("sha256:"));
        json!({
            "name": artifact.file,
            "places": places,
            "digest": digest,
            "needed": true,
            "read": reading != Reading::WhenCopied,
            "is_script": reading == Reading::Script,
            "copy_as": path_inside(artifact),
        })
    }

    pub fn input_cell(&mut self, name: &Text) -> String {
        let count = self.inputs.len();
        format!("i{}", self.inputs.entry(name.clone()).or_insert(OpenInput { number: count, is_read: false }).number)
    }

    fn input_definition(&self, name: &str) -> Option<(Side, &'a Definition)> {
        [Side::New, Side::Old]
            .into_iter()
            .find_map(|side| Some((side, self.comparison.revision(side).ir.inputs.get(name)?)))
    }

    /// The cell of an open input that an action reads, and whether it is a secret.
    pub fn input(&mut self, name: &Text) -> (String, bool) {
        let cell = self.input_cell(name);
        self.inputs.entry(name.clone()).and_modify(|input| input.is_read = true);
        (cell, self.input_definition(name).is_none_or(|(_, it)| it.sensitive))
    }

    /// The open inputs for start.yml, and the template that gives their cells from the values in `scarpia_given`.
    pub fn open_inputs(&mut self) -> (Vec<Json>, String) {
        let mut rows = Vec::new();
        let mut cells = Vec::new();
        let inputs = self.inputs.clone();
        let mut program = Program::new(self);
        for (name, OpenInput { number, is_read }) in inputs {
            let found = program.writer.input_definition(&name);
            let side = found.map_or(Side::Old, |(side, _)| side);
            let definition = found.map(|(_, definition)| definition);
            let recorded = program.writer.comparison.input(side, &name);
            let fallback = recorded.clone().or(definition.and_then(|it| it.default.clone()));
            let is_needed = is_read && fallback.is_none() && definition.is_none_or(|it| it.required);
            rows.push(json!({ "name": name, "variable": input_variable(&name), "needed": is_needed }));

            let key = string(&name);
            let what = format!("the input {name}");
            let type_id = definition.map_or_else(|| "any".into(), |it| it.type_id.clone());
            let result = program.assign(&Term::constant(&fallback.unwrap_or_default()).code).code;
            program.when(&format!("{key} in scarpia_given"), |program| {
                let mut value = program.typed(side, &format!("scarpia_given[{key}]"), &type_id, &what);
                if let Some(definition) = definition {
                    value = program.checked(side, Shape::of_definition(definition), &value, &what);
                }
                if is_needed {
                    program.act(&format!("{} is none and {}", value.code, fault(&format!("{what} has no value"))));
                }
                if recorded.is_some() {
                    let failure =
                        fault(&format!("{what} has another value in the snapshot. Plan again, with --input."));
                    program.act(&format!("{} != {result} and {failure}", value.code));
                }
                program.code.push_str(&format!("{{% set {result} = {} %}}", value.code));
            });
            let obstacles = std::mem::take(&mut program.obstacles);
            let refused =
                obstacles.iter().filter(|_| is_read).map(|need| format!("the open input `{name}` needs {need}"));
            program.writer.refusals.extend(refused);
            cells.push((format!("i{number}"), result));
        }
        (rows, program.finish(&dict(cells.iter().map(|(cell, code)| (cell.as_str(), code.clone())))))
    }
}
