//! Finds the Kubernetes objects among the nodes of a service, and refuses what this back end cannot carry out.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{SystemTime, UNIX_EPOCH};

use scarpia_engine::internal::{Fault, Machine};
use scarpia_ir::internal::{Secrets, fold, fold_call, object_name};
use scarpia_ir::{Builtin, Expr, Interface, Ir, Map, Node, State, Text, Type};

use crate::inputs::Inputs;
use crate::kinds::{KIND_KEY, Kind, SCOPE_KEY, SECRET, SECRET_FIELDS};
use crate::order;
use crate::problem::{Error, Problem};
use crate::shape::plain;

/// A node that stands for an object.
pub struct Object {
    pub node: Node,
    pub kind: Kind,
    /// The properties that are fields of its manifest. A derived type may have others.
    pub fields: Vec<Text>,
    /// As far as its type tells. The cluster has the last word.
    pub is_namespaced: bool,
    pub is_selected: bool,
    /// `None` if only run time knows it.
    pub address: Option<Address>,
    /// The name that it has if its template gives none.
    pub default_name: String,
    /// Whether deleting it loses data.
    pub is_protected: bool,
}

/// As the template gives it.
#[derive(Clone, Default)]
pub struct Address {
    pub name: Option<String>,
    pub namespace: Option<String>,
}

impl Object {
    pub fn id(&self) -> &Text {
        &self.node.id
    }

    /// A selected node with a filter or labels may have none.
    pub fn name(&self) -> Option<&str> {
        let given = self.address.as_ref()?.name.as_deref();
        let is_searched = self.is_selected && (self.node.filter.is_some() || self.labels().is_some());
        given.or((!is_searched).then_some(self.default_name.as_str()))
    }

    pub fn namespace(&self) -> Option<&str> {
        self.address.as_ref()?.namespace.as_deref()
    }

    /// The labels that the template gives, as far as they need no cluster.
    pub fn labels(&self) -> Option<Expr> {
        Some(metadata_field(&self.node, "labels", &Inputs::default())).filter(|it| *it != Expr::default())
    }

    pub fn holds_secret_in(&self, field: &str) -> bool {
        self.kind.is(SECRET) && SECRET_FIELDS.contains(&field)
    }

    pub fn problem(&self, message: impl AsRef<str>) -> Problem {
        Problem::of(&self.node, message)
    }
}

pub struct Service {
    /// It has no state.
    pub ir: Ir,
    pub inputs: Inputs,
    /// In the order of the document.
    pub objects: Vec<Object>,
    /// By node, all that must be there first: what the document says, its namespace, and its kind's definition.
    pub after: BTreeMap<Text, BTreeSet<Text>>,
    positions: BTreeMap<Text, usize>,
}

pub fn now_ms() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis().try_into().unwrap_or(i64::MAX))
}

fn metadata_field(node: &Node, field: &str, mut inputs: &Inputs) -> Expr {
    let Some(slot) = node.properties.get("metadata") else { return Expr::default() };
    let metadata = match &slot.expr {
        Some(expr) => fold(expr, &mut inputs),
        None => Expr::Literal(slot.value.clone().unwrap_or_default()),
    };
    fold_call(Builtin::Get, None, &mut vec![metadata, Expr::Literal(field.into())]).unwrap_or_default()
}

fn address(node: &Node, inputs: &Inputs) -> Option<Address> {
    let known = |field| {
        let expr = metadata_field(node, field, inputs);
        expr.as_literal().map(|value| value.as_str().filter(|text| !text.is_empty()).map(str::to_owned))
    };
    Some(Address { name: known("name")?, namespace: known("namespace")? })
}

/// A type and its ancestors, the nearest first.
fn lineage<'t>(types: &'t Map<Type>, id: &str) -> impl Iterator<Item = &'t Type> + Clone + use<'t> {
    let own = types.get(id);
    own.into_iter().chain(own.into_iter().flat_map(|it| &it.ancestors).filter_map(|id| types.get(id)))
}

pub fn has_implementation(interfaces: &Map<Interface>) -> bool {
    interfaces.values().flat_map(|it| it.operations.values()).any(|it| it.implementation.is_some())
}

pub fn is_of_community(declared: &Type) -> bool {
    declared.profile.as_deref() == Some("io.kubernetes")
}

/// In the community's profile, a controller takes its pod template from a `Pod` that it `Controls`.
fn pod_templates(ir: &Ir) -> BTreeSet<&Text> {
    let controls = |id: &Text| {
        lineage(&ir.types.relationship, id).any(|it| is_of_community(it) && it.name.as_deref() == Some("Controls"))
    };
    ir.relationships.iter().filter(|it| it.type_id.as_ref().is_some_and(controls)).map(|it| &it.target).collect()
}

fn objects(ir: &Ir, inputs: &Inputs, problems: &mut Vec<Problem>) -> Vec<Object> {
    let templates = pod_templates(ir);
    let counted: BTreeSet<&Text> = ir.nodes.iter().filter(|it| it.index > 0).map(|it| &it.template).collect();
    let mut objects = Vec::new();
    for node in ir.nodes.iter().filter(|node| !templates.contains(&node.id)) {
        let mut types = lineage(&ir.types.node, &node.type_id);
        let is_selected = node.directives.first().is_some_and(|it| *it == "select");
        let Some(bound) = types.clone().find(|it| it.metadata.contains_key(KIND_KEY)) else {
            if has_implementation(&node.interfaces) && !is_selected {
                let problem =
                    Problem::of(node, "is no Kubernetes object, and has operations that nothing here can run");
                problems.push(problem.help("move it to a service of its own, for `scarpia plan --format ansible`"));
            }
            continue;
        };
        let Some(kind) = Kind::of_binding(&plain(&bound.metadata[KIND_KEY])) else {
            problems.push(Problem::of(node, format!("has a type whose `{KIND_KEY}` lacks `version` or `kind`")));
            continue;
        };
        // The nodes inside it stand for it.
        if node.directives.iter().any(|it| *it == "substitute") {
            continue;
        }
        let is_namespaced = match bound.metadata.get(SCOPE_KEY) {
            Some(scope) => scope.as_str() != Some("Cluster"),
            None => !is_of_community(bound) || types.any(|it| it.name.as_deref() == Some("NamespacedResource")),
        };
        objects.push(Object {
            node: node.clone(),
            fields: bound.properties.keys().filter(|name| node.properties.contains_key(name)).cloned().collect(),
            is_namespaced,
            is_selected,
            address: address(node, inputs),
            default_name: object_name(&node.template, counted.contains(&node.template).then_some(node.index)),
            is_protected: node.protect || (is_of_community(bound) && kind.is_protected()),
            kind,
        });
    }
    objects
}

impl Service {
    /// `namespace` is that of the objects whose templates give none.
    pub fn new(mut ir: Ir, inputs: Inputs, namespace: Option<&str>) -> Result<Self, Error> {
        ir.state = None;
        let mut problems = Vec::new();
        let objects = objects(&ir, &inputs, &mut problems);
        let positions = objects.iter().map(|object| object.id().clone()).zip(0..).collect();
        let after = order::dependencies(&ir, &objects, namespace);
        let service = Self { ir, inputs, objects, after, positions };
        service.check_relationships(&mut problems);
        service.check_secrets(&mut problems);
        service.check_names(namespace, &mut problems);
        Error::unless_empty(problems).map(|()| service)
    }

    /// A service that was meant for another engine must not seem to have been dealt with.
    pub fn require_objects(&self) -> Result<(), Problem> {
        if self.objects.is_empty() {
            let help = format!("use the types of the profile `{}`", scarpia_stdlib::kubernetes::NAME);
            return Err(Problem::new("the service has no Kubernetes object").help(help));
        }
        Ok(())
    }

    pub fn object(&self, id: &str) -> Option<&Object> {
        self.positions.get(id).map(|at| &self.objects[*at])
    }

    pub fn owned(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter().filter(|object| !object.is_selected)
    }

    /// An engine that has started from this state, with the inputs.
    pub fn engine(&self, state: State) -> Result<Machine, Fault> {
        let mut snapshot = self.ir.clone();
        snapshot.state = Some(state);
        Machine::from_snapshot(snapshot, &self.inputs.values, now_ms())
    }

    fn check_relationships(&self, problems: &mut Vec<Problem>) {
        for relationship in self.ir.relationships.iter().filter(|it| has_implementation(&it.interfaces)) {
            let message =
                format!("has operations on its requirement `{}`, which nothing here can run", relationship.requirement);
            let source = self.ir.nodes.iter().find(|node| node.id == relationship.source);
            problems.extend(source.map(|node| Problem::of(node, message)));
        }
    }

    fn check_secrets(&self, problems: &mut Vec<Problem>) {
        let secrets = Secrets::new(&self.ir);
        for object in self.owned() {
            let leaks = |field: &&Text| {
                secrets.is_sensitive(&object.node.properties[field.as_str()]) && !object.holds_secret_in(field)
            };
            problems.extend(object.fields.iter().filter(leaks).map(|field| misplaced_secret(object, field)));
        }
    }

    fn check_names(&self, namespace: Option<&str>, problems: &mut Vec<Problem>) {
        let mut seen = BTreeMap::new();
        for object in self.owned() {
            let Some(name) = object.name() else { continue };
            let namespace = object.namespace().or(namespace).filter(|_| object.is_namespaced);
            if let Some(other) = seen.insert((object.kind.key(), namespace, name), object.id()) {
                let problem = object.problem(format!("and `{other}` are both the {} `{name}`", object.kind.name));
                problems.push(problem.help("give each a `metadata.name` of its own"));
            }
        }
    }
}

pub fn misplaced_secret(object: &Object, field: &str) -> Problem {
    let problem = object.problem(format!("has a secret in `{field}`, where whoever can read the object would see it"));
    problem.help("put it in the `stringData` of a Secret, and name that Secret here")
}
