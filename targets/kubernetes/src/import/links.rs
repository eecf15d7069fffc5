//! Finds which manifests name or select which others.
//!
//! Invariant: the result has no cycle. Where a name and a selector disagree on the order, the name wins.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use crate::kinds::{DEFINITION, Kind};
use crate::order::{Order, add};
use crate::shape::{entries, items, text};

/// A key that names an object, the kind of that object, and the key inside that has the name if this is a map.
const NAMING_KEYS: [(&str, &str, &str); 16] = [
    ("claimName", "PersistentVolumeClaim", ""),
    ("configMap", "ConfigMap", "name"),
    ("configMapKeyRef", "ConfigMap", "name"),
    ("configMapRef", "ConfigMap", "name"),
    ("imagePullSecrets", "Secret", "name"),
    ("ingressClassName", "IngressClass", ""),
    ("priorityClassName", "PriorityClass", ""),
    ("runtimeClassName", "RuntimeClass", ""),
    ("secret", "Secret", "name"),
    ("secretKeyRef", "Secret", "name"),
    ("secretName", "Secret", ""),
    ("secretRef", "Secret", "name"),
    ("service", "Service", "name"),
    ("serviceAccountName", "ServiceAccount", ""),
    ("serviceName", "Service", ""),
    ("storageClassName", "StorageClass", ""),
];

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Name<'m> {
    kind: &'m str,
    name: &'m str,
    /// Empty if there is none.
    namespace: &'m str,
}

fn namespace_of(manifest: &Json) -> &str {
    text(&manifest["metadata"]["namespace"])
}

fn find_names<'m>(key: &str, part: &'m Json, home: &'m str, names: &mut Vec<Name<'m>>) {
    let namespace = part["namespace"].as_str().unwrap_or(home);
    if let Some(&(_, kind, inside)) = NAMING_KEYS.iter().find(|row| row.0 == key) {
        names.push(Name { kind, name: text(if inside.is_empty() { part } else { &part[inside] }), namespace });
    }
    // Such as a `roleRef`, a subject or a `scaleTargetRef`.
    if let (Some(kind), Some(name)) = (part["kind"].as_str(), part["name"].as_str()) {
        names.push(Name { kind, name, namespace });
    }
    items(part).iter().for_each(|item| find_names(key, item, home, names));
    entries(part).for_each(|(key, inner)| find_names(key, inner, home, names));
}

/// A label of pods, or one that a selector asks for.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Label<'m> {
    namespace: &'m str,
    key: &'m str,
    /// As JSON.
    value: String,
}

fn labels_in<'m>(manifest: &'m Json, map: &'m Json) -> Vec<Label<'m>> {
    let namespace = namespace_of(manifest);
    entries(map).map(|(key, value)| Label { namespace, key, value: value.to_string() }).collect()
}

fn pod_labels(manifest: &Json) -> Vec<Label<'_>> {
    let pod = if manifest["kind"] == "Pod" { manifest } else { &manifest["spec"]["template"] };
    labels_in(manifest, &pod["metadata"]["labels"])
}

fn selector(manifest: &Json) -> Vec<Label<'_>> {
    match text(&manifest["kind"]) {
        "Service" => labels_in(manifest, &manifest["spec"]["selector"]),
        "PodDisruptionBudget" => labels_in(manifest, &manifest["spec"]["selector"]["matchLabels"]),
        _ => Vec::new(),
    }
}

/// The positions of the manifests that have every label. An empty selector selects none.
fn selected<'m>(selector: &[Label<'m>], bearers: &BTreeMap<Label<'m>, BTreeSet<usize>>) -> Vec<usize> {
    let sets: Vec<_> = selector.iter().map(|label| bearers.get(label)).collect::<Option<_>>().unwrap_or_default();
    let fewest = sets.iter().copied().min_by_key(|set: &&BTreeSet<usize>| set.len());
    fewest.into_iter().flatten().copied().filter(|at| sets.iter().all(|set| set.contains(at))).collect()
}

/// By the position of a manifest, those of the manifests that it needs.
pub fn links(manifests: &[Json]) -> Order<usize> {
    let mut positions = BTreeMap::new();
    let mut definitions = BTreeMap::new();
    let mut bearers: BTreeMap<Label<'_>, BTreeSet<usize>> = BTreeMap::new();
    for (at, it) in manifests.iter().enumerate() {
        for label in pod_labels(it) {
            bearers.entry(label).or_default().insert(at);
        }
        positions.insert(
            Name { kind: text(&it["kind"]), name: text(&it["metadata"]["name"]), namespace: namespace_of(it) },
            at,
        );
        if Kind::of_manifest(it).is_some_and(|kind| kind.is(DEFINITION)) {
            definitions.extend(Kind::key_defined_by(&it["spec"]).map(|key| (key, at)));
        }
    }
    let mut order = Order::new();
    for (at, manifest) in manifests.iter().enumerate() {
        let home = namespace_of(manifest);
        let mut names = vec![Name { kind: "Namespace", name: home, namespace: "" }];
        find_names("", manifest, home, &mut names);
        // An object of the whole cluster has no namespace.
        let find = |name: Name<'_>| positions.get(&name).or(positions.get(&Name { namespace: "", ..name })).copied();
        let definition = Kind::of_manifest(manifest).and_then(|kind| definitions.get(&kind.key()).copied());
        for first in names.into_iter().filter_map(find).chain(definition) {
            add(&mut order, &first, &at);
        }
    }
    for (at, manifest) in manifests.iter().enumerate() {
        for first in selected(&selector(manifest), &bearers) {
            add(&mut order, &first, &at);
        }
    }
    order
}
