//! The order of nodes: what the document says, and what Kubernetes needs besides.
//!
//! Invariant: nothing that is added here closes a cycle.

use std::collections::{BTreeMap, BTreeSet};

use scarpia_ir::{Ir, Text};

use crate::kinds::{DEFINITION, Kind, NAMESPACE};
use crate::service::Object;
use crate::shape::plain;

/// By member, those that come before it.
pub type Order<T> = BTreeMap<T, BTreeSet<T>>;

/// All that comes before a member, at any distance.
pub fn ancestors<'o, T: Ord>(order: &'o Order<T>, member: &T) -> BTreeSet<&'o T> {
    let mut found = BTreeSet::new();
    let mut pending: Vec<&T> = order.get(member).into_iter().flatten().collect();
    while let Some(next) = pending.pop() {
        if found.insert(next) {
            pending.extend(order.get(next).into_iter().flatten());
        }
    }
    found
}

/// Puts `later` after `first`, unless it is before it already.
pub fn add<T: Ord + Clone>(order: &mut Order<T>, first: &T, later: &T) {
    if first != later && !ancestors(order, first).contains(later) {
        order.entry(later.clone()).or_default().insert(first.clone());
    }
}

/// An object comes after its namespace, after the definition of its kind, and after the nodes that it reads.
pub fn dependencies(ir: &Ir, objects: &[Object], namespace: Option<&str>) -> Order<Text> {
    let mut order: Order<Text> =
        ir.nodes.iter().map(|node| (node.id.clone(), node.depends_on.iter().cloned().collect())).collect();
    let namespaces = objects.iter().filter(|it| it.kind.is(NAMESPACE));
    let namespaces: BTreeMap<&str, &Text> = namespaces.filter_map(|it| Some((it.name()?, it.id()))).collect();
    let defined = |object: &Object| Kind::key_defined_by(&plain(object.node.properties.get("spec")?.value.as_ref()?));
    let definitions = objects.iter().filter(|it| it.kind.is(DEFINITION));
    let definitions: BTreeMap<String, &Text> = definitions.filter_map(|it| Some((defined(it)?, it.id()))).collect();
    for object in objects {
        let home = object.namespace().or(namespace).filter(|_| object.is_namespaced);
        for first in home.and_then(|it| namespaces.get(it)).into_iter().chain(definitions.get(&object.kind.key())) {
            add(&mut order, *first, object.id());
        }
    }
    for node in &ir.nodes {
        let references = node.properties.values().flat_map(|slot| &slot.expr).flat_map(|expr| expr.refs());
        for read in references.filter_map(|reference| reference.entity.as_ref()) {
            if order.contains_key(read) && !order[&node.id].contains(read) {
                add(&mut order, read, &node.id);
            }
        }
    }
    order
}

/// By node, the most that those on one way before it weigh together.
pub fn depths(order: &Order<Text>, weight: impl Fn(&Text) -> usize) -> BTreeMap<&Text, usize> {
    let mut depths: BTreeMap<&Text, usize> = order.keys().map(|id| (id, 0)).collect();
    // With no cycle, each round settles at least one more node.
    for _ in 0..order.len() {
        let mut has_changed = false;
        for (id, firsts) in order {
            let depth = firsts.iter().filter_map(|first| Some(depths.get(first)? + weight(first))).max().unwrap_or(0);
            has_changed |= depths.insert(id, depth) != Some(depth);
        }
        if !has_changed {
            break;
        }
    }
    depths
}
