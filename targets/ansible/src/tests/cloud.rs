//! A pretend cloud that carries out the calls of a plan, and fails the test on any that makes no sense.

use std::collections::BTreeMap;

use scarpia_ir::{Expr, Ir, Map, Node, Part, Slot, Text, Value};
use scarpia_plan::backend::{Analysis, Invocation, Life, Member, Role, Side};

pub const UID: Member<'static> = Member { part: Part::Whole, role: Role::Attribute, name: "uid" };

/// What exists of a node or relationship.
#[derive(Clone, Debug, Default, PartialEq)]
struct Resource {
    id: Text,
    /// What it was created with: its type and immutable properties, or its requirement.
    fixed: Vec<Value>,
    /// What it was last configured with.
    tuned: Vec<Value>,
    /// The uids that it holds: of its ends, or of the nodes whose `uid` it has read.
    ends: Vec<Option<i64>>,
    host: Option<Option<i64>>,
    is_started: bool,
}

#[derive(Default)]
pub struct Cloud {
    resources: BTreeMap<i64, Resource>,
    next: i64,
    /// In this run, the uid of each instance that it has created.
    created: BTreeMap<usize, i64>,
    /// What existed when this run began, by id.
    before: BTreeMap<Text, i64>,
    /// Whether a node may hold the uid of one that is gone, for a while: it may where an instance is deleted first.
    pub may_dangle: bool,
    /// The plans and calls so far, which a failing test prints.
    pub story: String,
}

impl Drop for Cloud {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The story:\n{}The end.", self.story);
        }
    }
}

fn properties(node: &Node, names: [&str; 2], uid_of: &dyn Fn(&str) -> Option<i64>) -> Vec<Value> {
    let value = |slot: &Slot| match &slot.expr {
        Some(Expr::Ref(read)) => {
            uid_of(read.entity.as_ref().unwrap()).expect("it reads a node that does not exist").into()
        }
        _ => slot.value.clone().unwrap_or_default(),
    };
    names.iter().map(|name| value(&node.properties[name])).collect()
}

fn fixed(node: &Node, uid_of: &dyn Fn(&str) -> Option<i64>) -> Vec<Value> {
    [properties(node, ["fixed", "pinned"], uid_of), vec![node.type_id.clone().into()]].concat()
}

impl Cloud {
    pub fn begin_run(&mut self) {
        self.created.clear();
        self.before = self.resources.iter().map(|(uid, it)| (it.id.clone(), *uid)).collect();
    }

    /// The uid of an instance, which only the snapshot tells, if the plan starts from one.
    pub fn uid(&self, analysis: &Analysis<'_>, side: Side, instance: usize) -> Option<i64> {
        let comparison = analysis.comparison();
        match side {
            _ if comparison.revision(side).instances[instance].is_selected() => None,
            Side::Old if comparison.old.ir.state.is_some() => {
                comparison.old.instances[instance].observed(UID)?.as_i64()
            }
            Side::Old => self.before.get(comparison.old.instances[instance].id).copied(),
            Side::New if comparison.life[instance] == Life::Fresh => self.created.get(&instance).copied(),
            Side::New => self.uid(analysis, Side::Old, comparison.predecessor[instance]?),
        }
    }

    pub fn call(&mut self, analysis: &Analysis<'_>, side: Side, call: &Invocation<'_>) {
        let revision = analysis.comparison().revision(side);
        let (it, own) = (&revision.instances[call.instance], self.uid(analysis, side, call.instance));
        let running = |instance: usize| {
            let uid = self
                .uid(analysis, side, instance)
                .filter(|uid| self.resources.get(uid).is_some_and(|it| it.is_started));
            assert!(
                uid.is_some() || revision.instances[instance].is_selected(),
                "{} needs a node that is not running",
                it.id
            );
            uid
        };
        let uid_of = |id: &str| running(revision.current(id).unwrap());
        let mut resource = own.map(|uid| self.resources.get(&uid).expect("it is gone").clone());
        match (call.name.as_str(), it.node(), &mut resource) {
            ("create", Some(node), None) => {
                node.depends_on.iter().for_each(|id| _ = uid_of(id));
                let host = revision.hosts(call.instance).next().map(running);
                resource =
                    Some(Resource { id: node.id.clone(), fixed: fixed(node, &uid_of), host, ..Resource::default() });
            }
            ("add_target", None, None) => {
                let ends = [it.source, it.target].map(|end| running(end.unwrap())).to_vec();
                resource = Some(Resource {
                    id: it.id.clone(),
                    fixed: vec![it.family().clone().into()],
                    ends,
                    ..Resource::default()
                });
            }
            ("configure", Some(node), Some(resource)) => {
                resource.tuned = properties(node, ["tuned", "followed"], &uid_of)
            }
            ("start" | "stop", _, Some(resource)) => {
                assert_ne!(resource.is_started, call.name == "start", "{} is told twice to {}", it.id, call.name);
                resource.is_started ^= true;
            }
            ("delete" | "remove_target", _, Some(resource)) => {
                assert!(!resource.is_started, "{} is deleted while it runs", it.id);
                for other in self.resources.values() {
                    let has_read = other.fixed.iter().chain(&other.tuned).any(|value| value.as_i64() == own);
                    let holds = other.ends.contains(&own) || other.host == Some(own) || has_read && !self.may_dangle;
                    assert!(!holds, "{} is deleted while {} refers to it", it.id, other.id);
                }
                self.resources.retain(|uid, _| Some(*uid) != own);
                return;
            }
            _ => panic!("{} cannot {} now", it.id, call.name),
        }
        let uid = own.unwrap_or_else(|| {
            self.next += 1;
            self.created.insert(call.instance, self.next);
            self.next
        });
        self.resources.insert(uid, resource.unwrap());
    }

    /// Asserts that what exists is the graph, and nothing besides.
    pub fn assert_is(&mut self, ir: &Ir) {
        let nodes: Map<i64> =
            self.resources.iter().filter(|(_, it)| it.ends.is_empty()).map(|(uid, it)| (it.id.clone(), *uid)).collect();
        let uid_of = |id: &str| nodes.get(id).copied();
        let owned = ir.nodes.iter().filter(|node| node.directives.is_empty()).map(|node| Resource {
            id: node.id.clone(),
            fixed: fixed(node, &uid_of),
            tuned: properties(node, ["tuned", "followed"], &uid_of),
            ends: Vec::new(),
            host: ir.relationships.iter().find(|it| it.hosting && it.source == node.id).map(|it| uid_of(&it.target)),
            is_started: true,
        });
        let links = ir.relationships.iter().map(|it| Resource {
            id: it.id.clone(),
            fixed: vec![it.requirement.clone().into()],
            ends: vec![uid_of(&it.source), uid_of(&it.target)],
            ..Resource::default()
        });
        let mut unclaimed = self.resources.clone();
        for wanted in owned.chain(links) {
            // A relationship keeps its resource when its index moves.
            let is_it = |it: &Resource| {
                *it == Resource { id: if it.ends.is_empty() { &wanted.id } else { &it.id }.clone(), ..wanted.clone() }
            };
            let uid = *unclaimed
                .iter()
                .find(|(_, it)| is_it(it))
                .unwrap_or_else(|| panic!("{wanted:?} is not in {unclaimed:#?}"))
                .0;
            unclaimed.remove(&uid);
            self.resources.insert(uid, wanted);
        }
        assert!(unclaimed.is_empty(), "leaked: {unclaimed:#?}");
    }
}
