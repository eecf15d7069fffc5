//! Random graphs, as the compiler would emit them, and random edits of them.

use std::sync::Arc;

use proptest::prelude::*;
use scarpia_ir::{
    Artifact, Expr, Implementation, Interface, Ir, Map, Mutability, Node, Operation, Output, Ref, Relationship,
    Replace, Rollout, Slot, Text, build,
};

const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

/// One node template. Those that it points at are picked by number among the templates that are present.
#[derive(Clone, Debug)]
pub struct Template {
    /// Its place in the order of dependencies; none if it is absent.
    rank: Option<u8>,
    count: u64,
    is_other_type: bool,
    fixed: bool,
    tuned: bool,
    host: Option<usize>,
    links: Vec<usize>,
    /// Whose `uid` it reads into an immutable slot, and into a mutable one.
    pins: Option<usize>,
    follows: Option<usize>,
    deletes_first: bool,
    rolls: bool,
    is_selected: bool,
}

pub type Service = Vec<Template>;

fn template() -> impl Strategy<Value = Template> {
    use proptest::bool::weighted;
    let other = |chance| proptest::option::weighted(chance, 0..NAMES.len());
    let shape = (proptest::option::weighted(0.85, 0..8_u8), 1..4_u64, weighted(0.1), any::<[bool; 2]>());
    let ties = (other(0.3), proptest::collection::vec(0..NAMES.len(), 0..3), other(0.2), other(0.5));
    (shape, ties, [weighted(0.2), weighted(0.4), weighted(0.08)]).prop_map(|(shape, ties, flags)| {
        let ((rank, count, is_other_type, [fixed, tuned]), (host, links, pins, follows)) = (shape, ties);
        let [deletes_first, rolls, is_selected] = flags;
        Template {
            rank,
            count,
            is_other_type,
            fixed,
            tuned,
            host,
            links,
            pins,
            follows,
            deletes_first,
            rolls,
            is_selected,
        }
    })
}

/// Revisions of one service, each with a few templates of the last changed a little or altogether.
pub fn revisions(count: usize) -> impl Strategy<Value = Vec<Service>> {
    let edits = proptest::collection::vec((0..NAMES.len(), 0..4_u8, template()), 0..5);
    (proptest::collection::vec(template(), NAMES.len()), proptest::collection::vec(edits, count)).prop_map(
        |(mut service, all)| {
            let mut revise = |edits: Vec<(usize, u8, Template)>| {
                for (at, kind, other) in edits {
                    match kind {
                        0 => service[at].fixed ^= true,
                        1 => service[at].tuned ^= true,
                        2 => service[at].links = other.links,
                        _ => service[at] = other,
                    }
                }
                service.clone()
            };
            all.into_iter().map(&mut revise).collect()
        },
    )
}

fn slot(mutability: Mutability, expr: Option<Expr>, value: Option<bool>) -> Slot {
    let type_id = if value.is_some() { "boolean" } else { "integer" };
    build!(Slot { type_id: type_id.into(), mutability: Some(mutability), expr, value: value.map(Into::into) })
}

fn uid(entity: &Text) -> Ref {
    build!(Ref { entity: Some(entity.clone()), attribute: Some("uid".into()) })
}

/// An interface whose first operation gives the entity its `uid`.
fn interface(name: &str, entity: &Text, operations: &[&str]) -> Map<Interface> {
    let primary = Some(build!(Artifact { file: "run.sh".into() }));
    let implementation = Some(Arc::new(build!(Implementation { primary })));
    let operation = |(at, name): (usize, &&str)| {
        let output = ("uid", build!(Output { type_id: "integer".into(), to: Some(uid(entity)) }));
        let outputs = [output].into_iter().filter(|_| at == 0).collect();
        (Text::from(*name), build!(Operation { implementation: implementation.clone(), outputs }))
    };
    [(name, build!(Interface { operations: operations.iter().enumerate().map(operation).collect() }))]
        .into_iter()
        .collect()
}

pub fn compile(service: &Service) -> Ir {
    let mut order: Vec<usize> = (0..service.len()).filter(|&at| service[at].rank.is_some()).collect();
    order.sort_by_key(|&at| service[at].rank);
    let attributes: Map<Slot> = [("uid", slot(Mutability::Immutable, None, None))].into_iter().collect();
    let mut ir = Ir::default();
    for (position, &at) in order.iter().enumerate() {
        let it = &service[at];
        for index in 0..it.count {
            let id: Text = format!("{}[{index}]", NAMES[at]).into();
            let instance = |other: usize| Text::from(format!("{}[{}]", NAMES[other], index % service[other].count));
            let is_earlier = |other: &usize| order[..position].contains(other) && !it.is_selected;
            let is_owned = |other: &usize| !service[*other].is_selected;
            // A link or a mutable read may also point forward, as one does whose dependency was dropped for a cycle.
            let is_present = |other: &usize| order.contains(other) && *other != at && !it.is_selected;
            let (host, pins) = (it.host.filter(is_earlier), it.pins.filter(is_earlier).filter(is_owned));
            let follows = it.follows.filter(is_earlier).filter(is_owned);
            let mut links: Vec<usize> = it.links.iter().copied().filter(is_present).collect();
            links.dedup();

            let read = |other: Option<usize>| other.map(|other| Expr::Ref(Arc::new(uid(&instance(other)))));
            let properties = [
                ("fixed", slot(Mutability::Immutable, None, Some(it.fixed))),
                ("tuned", slot(Mutability::Configurable, None, Some(it.tuned))),
                ("pinned", slot(Mutability::Immutable, read(pins), None)),
                ("followed", slot(Mutability::Mutable, read(follows), None)),
            ];
            let needs = [host, pins, follows].into_iter().flatten().chain(links.iter().copied().filter(is_earlier));
            ir.nodes.push(build!(Node {
                id: id.clone(),
                template: NAMES[at].into(),
                index,
                type_id: if it.is_other_type { "Other" } else { "Usual" }.into(),
                depends_on: needs.map(instance).collect(),
                directives: it.is_selected.then(|| "select".into()).into_iter().collect(),
                properties: properties.into_iter().collect(),
                attributes: attributes.clone(),
                interfaces: interface("Standard", &id, &["create", "configure", "start", "stop", "delete"]),
                replace: it.deletes_first.then_some(Replace::DeleteFirst),
                rollout: it.rolls.then(|| Arc::new(build!(Rollout { batch: 1 }))),
            }));
            let hosted = host.into_iter().map(|host| ("host", 0, host));
            for (requirement, number, target) in hosted.chain((0..).zip(links).map(|(number, it)| ("link", number, it)))
            {
                let link: Text = format!("{id}.{requirement}[{number}]").into();
                ir.relationships.push(build!(Relationship {
                    interfaces: interface("Configure", &link, &["add_target", "remove_target"]),
                    id: link,
                    source: id.clone(),
                    requirement: requirement.into(),
                    target: instance(target),
                    index: Some(number),
                    hosting: requirement == "host",
                    attributes: attributes.clone(),
                }));
            }
        }
    }
    ir
}
