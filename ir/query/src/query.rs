//! Finds nodes by type, group, dependency and condition, and computes values for each.
//!
//! Invariant: a path that a node lacks is unknown for that node. It is an error only if every node lacks it.

use std::collections::BTreeSet;
use std::time::Instant;

use scarpia_grammar::expression::Expression;
use scarpia_ir::internal::bytes_up_to;
use scarpia_ir::{EvalError, Expr, Ir, Schema, Text, Value, Variable, evaluate};

use crate::bind::{self, BindError, Binder, Bound, ErrorKind, suggest};
use crate::{Entity, Existence, Graph, Reader};

/// The entries of a comprehension can share one value, so a result can be far larger in print than in memory.
const MAX_RESULT_BYTES: u64 = 256 << 20;

fn within_limit(value: Value) -> Result<Value, EvalError> {
    if bytes_up_to(&value, MAX_RESULT_BYTES) < MAX_RESULT_BYTES {
        return Ok(value);
    }
    Err(EvalError::Fault(format!("the value has {} MiB or more", MAX_RESULT_BYTES >> 20)))
}

/// A node matches if it passes every filter that is given.
#[derive(Clone, Debug, Default)]
pub struct Query {
    pub type_name: Option<String>,
    pub group: Option<String>,
    /// A node's id, or a template's name.
    pub dependents_of: Option<String>,
    pub dependencies_of: Option<String>,
    /// Whether a dependency counts only if no other node stands between.
    pub direct: bool,
    pub condition: Option<String>,
    pub select: Vec<String>,
}

/// The part of the answer that is wanted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Window {
    /// The position in the document's nodes to look from.
    pub start: usize,
    pub limit: Option<usize>,
    pub deadline: Option<Instant>,
}

#[derive(Debug, Default)]
pub struct Answer {
    pub rows: Vec<Row>,
    /// Where the next window starts, if there is more.
    pub next: Option<usize>,
    /// How many nodes were left out because the condition needs a value that only run time has.
    pub undecided: usize,
    /// How many nodes were left out because only run time knows whether their template's count asks for them.
    pub uncounted: usize,
}

#[derive(Debug)]
pub struct Row {
    /// A position in the document's nodes.
    pub node: usize,
    pub selected: Vec<Selected>,
}

/// What one selected expression gives for one node.
#[derive(Debug)]
pub struct Selected {
    /// `null` where it is unset or unknown.
    pub value: Value,
    pub schema: Schema,
}

/// What is wrong with one parameter of a query.
#[derive(Clone, Debug)]
pub struct Mistake {
    /// As in the HTTP API: `type`, `where`, `dependents_of`…
    pub parameter: &'static str,
    /// The parameter's value, which the error's range points into.
    pub text: String,
    pub error: BindError,
}

#[derive(Debug)]
pub enum QueryError {
    Mistakes(Vec<Mistake>),
    TimedOut,
}

fn mistakes(parameter: &'static str, text: &str, errors: Vec<BindError>) -> QueryError {
    QueryError::Mistakes(errors.into_iter().map(|error| Mistake { parameter, text: text.into(), error }).collect())
}

fn unknown<'n>(
    parameter: &'static str,
    name: &str,
    message: String,
    known: impl Iterator<Item = &'n Text>,
) -> QueryError {
    let help = suggest(name, known.map(Text::as_str));
    mistakes(parameter, name, vec![BindError { kind: ErrorKind::UnknownName, range: 0..name.len(), message, help }])
}

/// The ids of the types of that name, and of those derived from them. The last part of a name will do, if no type has
/// the whole: `Compute` for `tosca.nodes.Compute`.
pub(crate) fn derived_types<'t>(
    types: &'t scarpia_ir::Map<scarpia_ir::Type>,
    name: &str,
) -> Result<BTreeSet<&'t Text>, QueryError> {
    let ids = || types.iter().flat_map(|(id, declared)| declared.ancestors.iter().chain([id]));
    let declared_name = |id: &'t Text| types.get(id).and_then(|it| it.name.as_ref()).unwrap_or(id).as_str();
    let bare = name.rsplit(':').next().unwrap_or(name);
    let ends_in_name = |id: &'t Text| {
        declared_name(id).strip_suffix(bare).is_some_and(|start| start.is_empty() || start.ends_with('.'))
    };
    // The first rule that finds any type decides.
    let rules: [&dyn Fn(&'t Text) -> bool; 3] = [&|id| id == name, &|id| declared_name(id) == name, &ends_in_name];
    let named =
        rules.iter().map(|rule| ids().filter(|id| rule(id)).collect::<BTreeSet<_>>()).find(|ids| !ids.is_empty());
    let named = named.ok_or_else(|| unknown("type", name, format!("this service uses no type `{name}`"), ids()))?;
    let derived = types.iter().filter(|(id, it)| it.ancestors.iter().chain([*id]).any(|id| named.contains(id)));
    Ok(derived.map(|(id, _)| id).collect())
}

/// The node of that id, or the instances of the template of that name.
pub(crate) fn named_nodes(graph: &Graph, parameter: &'static str, name: &str) -> Result<Vec<usize>, QueryError> {
    match (graph.node(name), graph.instances(None, name)) {
        (Some((node, _)), _) => Ok(vec![node]),
        (None, []) => {
            Err(unknown(parameter, name, format!("there is no node or template `{name}`"), graph.templates()))
        }
        (None, nodes) => Ok(nodes.to_vec()),
    }
}

#[derive(Clone, Copy)]
enum Direction {
    Dependents,
    Dependencies,
}

/// For each node, the nodes one step away. A relationship counts even where the order leaves it out to break a cycle,
/// and so does an open requirement: with the target that the state gives it, or else, unless it is optional, with each
/// candidate.
fn neighbors(reader: &Reader, direction: Direction) -> Vec<Vec<usize>> {
    let graph = reader.index();
    let mut neighbors = vec![Vec::new(); graph.ir().nodes.len()];
    for (dependent, node) in graph.ir().nodes.iter().enumerate().filter(|(_, node)| reader.shows(&node.id)) {
        let targets = graph.outgoing(dependent).iter().filter_map(|link| reader.target_id(graph.entity(*link)?));
        let open = graph.outgoing(dependent).iter().filter_map(|link| graph.entity(*link));
        let open = open.filter(|link| reader.target_id(*link).is_none()).filter_map(|link| link.as_open());
        let candidates = open.filter(|it| !it.optional).flat_map(|it| &it.candidates).map(|it| &it.node);
        let needed = node.depends_on.iter().chain(targets).chain(candidates).filter(|id| reader.shows(id));
        for (dependency, _) in needed.filter_map(|id| graph.node(id)) {
            match direction {
                Direction::Dependents => neighbors[dependency].push(dependent),
                Direction::Dependencies => neighbors[dependent].push(dependency),
            }
        }
    }
    neighbors
}

fn is_declared(ir: &Ir, name: &str) -> bool {
    ir.types.node.values().any(|it| {
        it.properties.contains_key(name)
            || it.attributes.contains_key(name)
            || it.capabilities.contains_key(name)
            || it.requirements.contains_key(name)
            || it.interfaces.contains_key(name)
    })
}

/// One expression of a query.
struct Clause<'q> {
    parameter: &'static str,
    text: &'q str,
    tree: Expression,
    wanted: Option<Schema>,
    binder: Binder,
}

impl<'q> Clause<'q> {
    fn new(parameter: &'static str, text: &'q str, wanted: Option<Schema>) -> Result<Self, QueryError> {
        let tree = bind::parse(text).map_err(|errors| mistakes(parameter, text, errors))?;
        Ok(Self { parameter, text, tree, wanted, binder: Binder::new(true) })
    }

    fn bind(&mut self, reader: &Reader, node: usize) -> Bound {
        self.binder.bind(reader, &self.tree, Some(Entity::Node(node)), self.wanted.as_ref())
    }

    /// `None` if the value is not known.
    fn evaluate(&self, reader: &mut Reader, expr: &Expr, node: usize) -> Result<Option<Value>, QueryError> {
        match evaluate(expr, reader).and_then(within_limit) {
            Ok(value) => Ok(Some(value)),
            Err(EvalError::Unknown) => Ok(None),
            Err(fault) => {
                let message = format!("for `{}`: {fault}", reader.index().ir().nodes[node].id);
                let error = BindError { kind: ErrorKind::Fault, range: self.tree.range.clone(), message, help: None };
                Err(mistakes(self.parameter, self.text, vec![error]))
            }
        }
    }

    /// Tries other nodes until every part has bound for one, and reports the parts that bound for none.
    fn check(mut self, reader: &Reader, window: Window) -> Result<(), QueryError> {
        let ir = reader.index().ir();
        for node in 0..ir.nodes.len() {
            window.check_time()?;
            self.bind(reader, node);
            if self.binder.is_settled() || self.binder.is_hopeless() {
                break;
            }
        }
        let errors =
            self.binder.errors(|name| ir.nodes.iter().all(|node| !has_member(node, name)) && is_declared(ir, name));
        if errors.is_empty() { Ok(()) } else { Err(mistakes(self.parameter, self.text, errors)) }
    }
}

/// Whether the name is in use on this node, so that a path which still fails has it in the wrong place.
fn has_member(node: &scarpia_ir::Node, name: &str) -> bool {
    node.properties.contains_key(name)
        || node.attributes.contains_key(name)
        || node.capabilities.contains_key(name)
        || node.interfaces.contains_key(name)
}

impl Window {
    fn check_time(self) -> Result<(), QueryError> {
        if self.deadline.is_some_and(|deadline| Instant::now() > deadline) { Err(QueryError::TimedOut) } else { Ok(()) }
    }
}

impl Query {
    /// For each node, whether it passes the filters other than the condition.
    fn candidates(&self, reader: &Reader) -> Result<Vec<bool>, QueryError> {
        let graph = reader.index();
        let ir = graph.ir();
        let mut kept = vec![true; ir.nodes.len()];
        let mut keep =
            |passes: &dyn Fn(usize) -> bool| kept.iter_mut().enumerate().for_each(|(at, it)| *it &= passes(at));
        if let Some(name) = &self.type_name {
            let types = derived_types(&ir.types.node, name)?;
            keep(&|at| types.contains(&ir.nodes[at].type_id));
        }
        if let Some(name) = self.group.as_deref() {
            let mut groups = ir.groups.iter().filter(|group| group.name == name || group.id == name).peekable();
            let names = ir.groups.iter().map(|group| &group.name);
            groups.peek().ok_or_else(|| unknown("group", name, format!("there is no group `{name}`"), names))?;
            let members: BTreeSet<&Text> = groups.flat_map(|group| &group.members).collect();
            keep(&|at| members.contains(&ir.nodes[at].id));
        }
        if let Some(name) = &self.dependents_of {
            let reached = self.reached(reader, named_nodes(graph, "dependents_of", name)?, Direction::Dependents);
            keep(&|at| reached[at]);
        }
        if let Some(name) = &self.dependencies_of {
            let reached = self.reached(reader, named_nodes(graph, "dependencies_of", name)?, Direction::Dependencies);
            keep(&|at| reached[at]);
        }
        Ok(kept)
    }

    /// For each node, whether one or more steps lead to it from a node of `pending`. If `direct`, only one may.
    fn reached(&self, reader: &Reader, mut pending: Vec<usize>, direction: Direction) -> Vec<bool> {
        let mut neighbors = neighbors(reader, direction);
        let mut reached = vec![false; neighbors.len()];
        while let Some(node) = pending.pop() {
            for next in std::mem::take(&mut neighbors[node]) {
                if !reached[next] && !self.direct {
                    pending.push(next);
                }
                reached[next] = true;
            }
        }
        reached
    }

    /// The matching nodes, in the order of the document.
    pub fn run(&self, reader: &mut Reader, window: Window) -> Result<Answer, QueryError> {
        let condition = self.condition.as_deref().map(|text| Clause::new("where", text, Some(bind::boolean())));
        let mut condition = condition.transpose()?;
        let mut select =
            self.select.iter().map(|text| Clause::new("select", text, None)).collect::<Result<Vec<_>, _>>()?;
        let candidates = self.candidates(reader)?;
        let mut answer = Answer::default();
        for node in (window.start..candidates.len()).filter(|node| candidates[*node]) {
            window.check_time()?;
            if condition.iter().chain(&select).any(|clause| clause.binder.is_hopeless()) {
                break;
            }
            let existence = reader.existence_at(Entity::Node(node));
            if existence != Existence::Present {
                answer.uncounted += usize::from(existence == Existence::Unknown);
                continue;
            }
            if let Some(clause) = &mut condition {
                let expr = clause.bind(reader, node).expr;
                let holds = clause.evaluate(reader, &expr, node)?;
                if holds != Some(Value::Bool(true)) {
                    // The binder leaves a variable in place of a path that this node lacks.
                    let mut lacks_path = false;
                    expr.walk(&mut |part| lacks_path |= *part == Expr::Variable(Variable::Value));
                    answer.undecided += usize::from(holds.is_none() && !lacks_path);
                    continue;
                }
            }
            if window.limit == Some(answer.rows.len()) {
                answer.next = Some(node);
                break;
            }
            let selected = select.iter_mut().map(|clause| {
                let Bound { expr, schema } = clause.bind(reader, node);
                let value = clause.evaluate(reader, &expr, node)?.unwrap_or_default();
                Ok(Selected { value, schema })
            });
            answer.rows.push(Row { node, selected: selected.collect::<Result<_, _>>()? });
        }
        condition.into_iter().chain(select).try_for_each(|clause| clause.check(reader, window))?;
        Ok(answer)
    }
}
