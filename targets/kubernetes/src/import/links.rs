//! Finds which manifests name or select which others.
//!
//! Invariant: the result has no cycle. Where a name and a selector disagree on the order, the name wins.

use std::collections::BTreeMap;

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

fn selects(selecting: &Json, other: &Json) -> bool {
    let selector = match text(&selecting["kind"]) {
        "Service" => &selecting["spec"]["selector"],
        "PodDisruptionBudget" => &selecting["spec"]["selector"]["matchLabels"],
        _ => return false,
    };
    let pod = if other["kind"] == "Pod" { other } else { &other["spec"]["template"] };
    let mut labels = entries(selector).peekable();
    namespace_of(selecting) == namespace_of(other)
        && labels.peek().is_some()
        && labels.all(|(key, value)| pod["metadata"]["labels"][key] == *value)
}

/// By the position of a manifest, those of the manifests that it needs.
pub fn links(manifests: &[Json]) -> Order<usize> {
    let mut positions = BTreeMap::new();
    let mut definitions = BTreeMap::new();
    for (at, it) in manifests.iter().enumerate() {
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
        for (first, _) in manifests.iter().enumerate().filter(|(_, other)| selects(manifest, other)) {
            add(&mut order, &first, &at);
        }
    }
    order
}
