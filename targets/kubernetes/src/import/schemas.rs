//! Finds the kinds that CustomResourceDefinitions and OpenAPI documents describe, each in one version.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::Document;
use crate::kinds::{KIND_KEY, Kind};
use crate::problem::Problem;
use crate::shape::{entries, items, text};

pub struct Described<'d> {
    pub kind: Kind,
    pub is_namespaced: bool,
    pub schema: &'d Json,
}

#[derive(Default)]
pub struct Schemas<'d> {
    /// By the key of the kind.
    pub kinds: BTreeMap<String, Described<'d>>,
    /// What references lead to, by name.
    pub named: BTreeMap<&'d str, &'d Json>,
}

/// Higher for the version that Kubernetes prefers: stable before beta before alpha, and then the newer.
fn rank(version: &str) -> (bool, bool, Vec<u32>) {
    let numbers = version.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    (!version.contains("alpha"), !version.contains("beta"), numbers.collect())
}

impl<'d> Schemas<'d> {
    pub fn of(documents: impl IntoIterator<Item = &'d Document>) -> Result<Self, Problem> {
        let mut schemas = Self::default();
        for document in documents {
            if document.is_openapi() {
                schemas.add_openapi(&document.json);
            } else {
                let problem =
                    || document.problem("is a CustomResourceDefinition that lacks its group, its kind or a version");
                schemas.add(definition(&document.json["spec"]).ok_or_else(problem)?);
            }
        }
        Ok(schemas)
    }

    fn add(&mut self, described: Described<'d>) {
        let key = described.kind.key();
        if self.kinds.get(&key).is_none_or(|known| rank(&known.kind.version) < rank(&described.kind.version)) {
            self.kinds.insert(key, described);
        }
    }

    fn add_openapi(&mut self, document: &'d Json) {
        // Only a kind that can be patched can be applied. The others are requests, such as a TokenReview.
        let mut scopes = BTreeMap::new();
        for (path, operations) in entries(&document["paths"]).filter(|(path, _)| path.ends_with("/{name}")) {
            if let Some(kind) = Kind::of_binding(&operations["patch"][KIND_KEY]) {
                scopes.insert(kind, path.contains("/{namespace}/"));
            }
        }
        for (name, schema) in entries(&document["definitions"]).chain(entries(&document["components"]["schemas"])) {
            self.named.insert(name, schema);
            if let Some(kind) = Kind::of_binding(&schema[KIND_KEY])
                && let Some(&is_namespaced) = scopes.get(&kind)
            {
                self.add(Described { kind, is_namespaced, schema });
            }
        }
    }
}

/// The version that a definition stores, or else the best that it serves.
fn definition(spec: &Json) -> Option<Described<'_>> {
    let served = items(&spec["versions"]).iter().filter(|it| it["served"] != false);
    let version = served.max_by_key(|it| (it["storage"] == true, rank(text(&it["name"]))))?;
    let kind = Kind {
        group: spec["group"].as_str()?.into(),
        version: version["name"].as_str()?.into(),
        name: spec["names"]["kind"].as_str()?.into(),
    };
    Some(Described { kind, is_namespaced: spec["scope"] != "Cluster", schema: &version["schema"]["openAPIV3Schema"] })
}
