//! Writes the state of a snapshot from the matched objects, and from an engine that has heard their reports.
//!
//! Invariant: it holds nothing of a Secret's data. Data that differs is listed as `uncertain`.

use std::collections::{BTreeMap, BTreeSet};

use scarpia_engine::internal::Machine;
use scarpia_ir::internal::display::{Key, split_index};
use scarpia_ir::internal::old_key;
use scarpia_ir::{Applied, EntityState, Mutability, Node, State, Text, Value, build};
use serde_json::{Value as Json, json};

use super::matching::{Found, Matches};
use super::report::report;
use super::survey::Survey;
use crate::cluster::Place;
use crate::drift::{Views, outline, project_field};
use crate::manifest::{Manifest, set};
use crate::ownership::{Marks, managed, managed_by_others};
use crate::problem::Error;
use crate::service::{Object, Service};
use crate::shape::{Shape, entries};

pub struct Observation {
    pub state: State,
    /// By node, what it should be as far as is known now. Only those that are found have one.
    pub wanted: BTreeMap<Text, Manifest>,
    /// The nodes whose objects have other annotations than they should.
    pub mislabelled: BTreeSet<Text>,
    /// By node, the fields that are not what they should be. Only those that are owned and found have a list.
    pub drifted: BTreeMap<Text, Vec<Text>>,
}

pub fn key_of_left_over(id: &str) -> Text {
    old_key(1, id)
}

pub fn observation(
    service: &Service,
    survey: &Survey,
    matches: &Matches<'_>,
    engine: &Machine,
) -> Result<Observation, Error> {
    let (wanted, mislabelled, drifted) = Default::default();
    let mut seen = Observation { state: engine.state(), wanted, mislabelled, drifted };
    let missing = || build!(EntityState { missing: true });
    for object in &service.objects {
        let id = object.id();
        let Some(&found) = matches.found.get(id) else {
            seen.state.insert(id.clone(), missing());
            continue;
        };
        let entry = seen.state.entry(id.clone()).or_default();
        let reported = report(service, object, Some(found.live));
        entry.missing = false;
        entry.creating = None;
        for (values, known) in
            [(&reported.attributes, &mut entry.attributes), (&reported.properties, &mut entry.properties)]
        {
            values
                .iter()
                .filter(|(_, value)| !value.is_null())
                .for_each(|(name, it)| known.insert(name.clone(), it.clone()));
        }
        if object.is_selected {
            continue;
        }
        if !found.live["metadata"]["deletionTimestamp"].is_null() {
            entry.deleting = Some(Vec::new());
        }
        let wanted = Manifest::of_engine(object, engine)?;
        let marks = Marks::new(service, object, &wanted.sent(object));
        let comparison =
            Comparison { service, object, place: survey.place(object), found, wanted: &wanted, marks: &marks };
        seen.drifted.insert(id.clone(), comparison.record(entry));
        if wanted.gaps.is_empty() && marks != Marks::of(found.live) {
            seen.mislabelled.insert(id.clone());
        }
        seen.wanted.insert(id.clone(), wanted);
    }

    // The cluster has no record of the other nodes, so they are taken to have come with the first object.
    let is_deployed = !matches.left_over.is_empty() || service.owned().any(|it| matches.found.contains_key(it.id()));
    if !is_deployed && service.owned().next().is_some() {
        let others = service.ir.nodes.iter().filter(|node| service.object(&node.id).is_none());
        let owned = others.filter(|node| node.directives.first().is_none_or(|it| *it != "select"));
        seen.state.extend(owned.map(|node| (node.id.clone(), missing())));
    }
    for relationship in &service.ir.relationships {
        if [&relationship.source, &relationship.target]
            .iter()
            .any(|end| seen.state.get(*end).is_some_and(|it| it.missing))
        {
            seen.state.insert(relationship.id.clone(), missing());
        }
    }
    for (id, found) in &matches.left_over {
        seen.state.insert(key_of_left_over(id), left_over(id, *found));
    }
    Ok(seen)
}

fn left_over(id: &Text, found: Found<'_>) -> EntityState {
    let marks = Marks::of(found.live);
    let (template, index) = split_index(id);
    let type_name = Text::from(found.place.kind.name.as_str());
    let node = build!(Node {
        id: id.clone(),
        template: template.into(),
        index: index.unwrap_or(0),
        type_id: type_name.clone(),
        depends_on: marks.after(),
        protect: marks.is_protected() || found.place.kind.takes_claims_along(found.live),
    });
    build!(EntityState { applied: Some(Box::new(build!(Applied { node: Some(node), type_name: Some(type_name) }))) })
}

/// An owned object beside what it should be.
struct Comparison<'c> {
    service: &'c Service,
    object: &'c Object,
    /// Where it should be.
    place: &'c Place,
    found: Found<'c>,
    wanted: &'c Manifest,
    marks: &'c Marks,
}

impl Comparison<'_> {
    /// Lists each property that has drifted, with the value that it has. Gives their names.
    fn record(&self, entry: &mut EntityState) -> Vec<Text> {
        let mut drifted = Vec::new();
        let live = self.found.live;
        let sent = self.wanted.sent(self.object);
        let recorded = Marks::of(live);
        let has_same_fields = recorded.has_same_fields(self.marks);
        let applied = recorded.outline().or_else(|| has_same_fields.then(|| outline(&sent)));
        let theirs = managed_by_others(live);
        let views = Views {
            live,
            wanted: &sent,
            applied: applied.as_ref().unwrap_or(&Json::Null),
            managed: managed(live).unwrap_or(&Json::Null),
            theirs: &theirs,
        };
        for field in &self.object.fields {
            let slot = &self.object.node.properties[field.as_str()];
            let path = Text::from(format!("properties{}", Key(field)));
            if self.object.holds_secret_in(field) {
                let is_set = self.wanted.fields.get(field.as_str()).is_some();
                let stands_for_both = *field == "data" && self.wanted.fields.get("stringData").is_none();
                if (is_set || stands_for_both) && self.has_other_data(views.field("data")) {
                    drifted.push(field.clone());
                    entry.uncertain.push(path);
                }
                continue;
            }
            let shape = Shape::of(&self.service.ir.types, slot);
            let mut seen = project_field(shape, views, field);
            if *field == "metadata" {
                seen = self.with_address(seen);
            }
            let wanted = self.wanted.values.get(field).cloned().unwrap_or_default();
            if seen.as_ref() == sent.get(field.as_str()) {
                // With no outline, a field that has gone cannot be told from a default.
                if applied.is_none() && seen.is_some() && slot.mutability != Some(Mutability::Immutable) {
                    entry.uncertain.push(path);
                }
                continue;
            }
            match seen.map_or(Some(Value::Null), |seen| shape.read(&seen)).filter(|seen| *seen != wanted) {
                Some(seen) => entry.properties.insert(field.clone(), seen),
                None => entry.uncertain.push(path),
            }
            drifted.push(field.clone());
        }
        drifted
    }

    /// With a secret that is not given, there is nothing to compare with.
    fn has_other_data(&self, data: Views<'_>) -> bool {
        let has_changed = entries(data.wanted).any(|(key, value)| data.live[key] != *value);
        let has_gone = entries(data.applied).any(|(key, _)| data.wanted[key].is_null() && !data.live[key].is_null());
        self.service.inputs.missing.is_empty() && (has_changed || has_gone)
    }

    /// A name and a namespace that are right are spelled as the template spells them, which may be not at all.
    fn with_address(&self, seen: Option<Json>) -> Option<Json> {
        let written = self.wanted.fields.get("metadata");
        let mut seen = seen.unwrap_or_else(|| json!({}));
        let parts = [
            ("name", Some(self.found.name()), self.object.name()),
            ("namespace", self.found.place.namespace.as_deref(), self.place.namespace.as_deref()),
        ];
        for (key, actual, wanted) in parts {
            let spelled =
                if actual == wanted { written.and_then(|it| it.get(key)).cloned() } else { actual.map(Json::from) };
            match spelled {
                Some(value) => set(&mut seen, &[key], value),
                None => drop(seen.as_object_mut().map(|fields| fields.remove(key))),
            }
        }
        Some(seen).filter(|seen| written.is_some() || *seen != json!({}))
    }
}
