//! What an applied object says about itself, in place of a state file: whose it is, which node, and what was set.

use std::collections::BTreeMap;

use scarpia_ir::Text;
use scarpia_ir::internal::display::sha256_digest;
use serde_json::Value as Json;
use sha2::{Digest, Sha256};

use crate::drift::outline;
use crate::manifest::set;
use crate::service::{Object, Service};
use crate::shape::{entries, items, text};

/// Our name in `managedFields`.
pub const MANAGER: &str = "scarpia";

const SERVICE_LABEL: &str = "scarpia/service";
const NAMESPACE_LABEL: &str = "scarpia/namespace";
const NODE: &str = "scarpia/node";
const AFTER: &str = "scarpia/after";
const PROTECT: &str = "scarpia/protect";
const FIELDS: &str = "scarpia/fields";

/// All the annotations of an object may have 256 KiB together. A longer outline is stored as its digest.
const MAX_OUTLINE_BYTES: usize = 64 << 10;

/// One instance of a service.
pub struct Owner {
    pub name: String,
    pub namespace: String,
}

/// Whether an entry of `managedFields` is that of our applies.
pub fn is_ours(entry: &Json) -> bool {
    entry["manager"] == MANAGER && entry["operation"] == "Apply"
}

/// The fields of an object that we manage, if we have applied it.
pub fn managed(live: &Json) -> Option<&Json> {
    items(&live["metadata"]["managedFields"]).iter().find(|entry| is_ours(entry)).map(|entry| &entry["fieldsV1"])
}

/// The entries of `managedFields` for all others who have set more than the status.
pub fn other_managers(live: &Json) -> impl Iterator<Item = &Json> {
    items(&live["metadata"]["managedFields"]).iter().filter(|entry| !is_ours(entry) && entry["subresource"] != "status")
}

/// The fields that any of those manages.
pub fn managed_by_others(live: &Json) -> Json {
    fn add(all: &mut Json, fields: &Json) {
        if all.is_null() {
            *all = Json::Object(Default::default());
        }
        entries(fields).for_each(|(name, inside)| add(&mut all[name], inside));
    }
    let mut all = Json::Null;
    other_managers(live).for_each(|entry| add(&mut all, &entry["fieldsV1"]));
    all
}

impl Owner {
    pub fn selector(&self) -> String {
        format!("{SERVICE_LABEL}={},{NAMESPACE_LABEL}={}", self.name, self.namespace)
    }

    /// Labels alone prove nothing: controllers copy them, as from a Service to its endpoints.
    pub fn owns(&self, live: &Json) -> bool {
        let labels = &live["metadata"]["labels"];
        labels[SERVICE_LABEL] == self.name && labels[NAMESPACE_LABEL] == self.namespace && managed(live).is_some()
    }

    pub fn label(&self, manifest: &mut Json) {
        set(manifest, &["metadata", "labels", SERVICE_LABEL], self.name.as_str().into());
        set(manifest, &["metadata", "labels", NAMESPACE_LABEL], self.namespace.as_str().into());
    }
}

/// The annotations of an object.
#[derive(PartialEq)]
pub struct Marks(BTreeMap<&'static str, String>);

impl Marks {
    /// `fields` are those that are sent.
    pub fn new(service: &Service, object: &Object, fields: &Json) -> Self {
        let mut outline = outline(fields).to_string();
        if outline.len() > MAX_OUTLINE_BYTES {
            outline = sha256_digest(&Sha256::digest(outline)).to_string();
        }
        let mut marks = BTreeMap::from([(NODE, object.id().to_string()), (FIELDS, outline)]);
        let after = &service.after[object.id()];
        if !after.is_empty() {
            marks.insert(AFTER, after.iter().map(Text::as_str).collect::<Json>().to_string());
        }
        if object.is_protected {
            marks.insert(PROTECT, "true".to_owned());
        }
        Self(marks)
    }

    pub fn of(live: &Json) -> Self {
        let mark = |key: &'static str| Some((key, live["metadata"]["annotations"][key].as_str()?.to_owned()));
        Self([NODE, AFTER, PROTECT, FIELDS].into_iter().filter_map(mark).collect())
    }

    pub fn write(&self, manifest: &mut Json) {
        for (key, value) in &self.0 {
            set(manifest, &["metadata", "annotations", key], value.as_str().into());
        }
    }

    fn json(&self, key: &str) -> Option<Json> {
        serde_json::from_str(self.0.get(key)?).ok()
    }

    pub fn node(&self) -> Option<&str> {
        self.0.get(NODE).map(String::as_str)
    }

    pub fn after(&self) -> Vec<Text> {
        items(&self.json(AFTER).unwrap_or_default()).iter().map(|id| text(id).into()).collect()
    }

    pub fn is_protected(&self) -> bool {
        self.0.contains_key(PROTECT)
    }

    /// `None` if only its digest is stored.
    pub fn outline(&self) -> Option<Json> {
        self.json(FIELDS)
    }

    pub fn has_same_fields(&self, other: &Self) -> bool {
        self.0.get(FIELDS) == other.0.get(FIELDS)
    }
}
