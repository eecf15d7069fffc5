//! Writes a service template that has a node for each manifest.
//!
//! Invariant: it holds no value of a Secret. Each becomes a sensitive input.

use std::collections::BTreeMap;

use scarpia_ir::Value;
use scarpia_ir::internal::display::Key;
use scarpia_ir::internal::input_variable;
use serde_json::{Value as Json, json};

use super::links::links;
use super::profile::{Types, import_of_built_in};
use super::schemas::{Described, Schemas};
use super::{Document, Imported};
use crate::kinds::{JOB, KIND_KEY, Kind, SECRET, SECRET_FIELDS};
use crate::manifest::set;
use crate::problem::{Error, Problem};
use crate::shape::{entries, items, text};
use crate::yaml::{self, escaped, scalar};

/// What the server writes into `metadata`, and a manifest that was read from a cluster has.
const SERVER_FIELDS: [&str; 8] = [
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "generation",
    "managedFields",
    "resourceVersion",
    "selfLink",
    "uid",
];

/// The labels that the server gives a Job and its pods. The first two name one very object.
const JOB_LABELS: [&str; 4] =
    ["batch.kubernetes.io/controller-uid", "controller-uid", "batch.kubernetes.io/job-name", "job-name"];

/// The maps of text in the built-in kinds. The server reads a `null` in one as an empty string.
const TEXT_MAPS: [&str; 8] =
    ["annotations", "binaryData", "data", "labels", "matchLabels", "nodeSelector", "parameters", "selector"];

/// Removes the selector and the labels that the server has made for a Job, since it refuses them in a new one.
fn forget_job_identity(job: &mut Json) {
    let selected = &job["spec"]["selector"]["matchLabels"];
    if job["spec"]["manualSelector"] == true || JOB_LABELS[..2].iter().all(|label| selected[*label].is_null()) {
        return;
    }
    let parts = [
        ("/spec", &["selector"][..]),
        ("/metadata/labels", &JOB_LABELS[..]),
        ("/spec/template/metadata/labels", &JOB_LABELS[..]),
    ];
    for (pointer, keys) in parts {
        if let Some(Json::Object(map)) = job.pointer_mut(pointer) {
            map.retain(|key, _| !keys.contains(&key.as_str()));
        }
    }
}

/// Lists each part of a manifest that may reach the server as something else, and what becomes of it.
fn find_losses(json: &Json, path: &str, is_custom: bool, losses: &mut Vec<String>) {
    if is_custom
        && json.is_number()
        && !json.is_f64()
        && json.as_i64().is_none_or(|it| Value::from(it).as_str().is_some())
    {
        losses.push(format!("`{path}` is so large that `check` refuses it, unless its type is `integer`"));
    }
    for (at, item) in items(json).iter().enumerate() {
        find_losses(item, &format!("{path}[{at}]"), is_custom, losses);
    }
    let is_text_map = TEXT_MAPS.contains(&path.rsplit('.').next().unwrap_or_default());
    for (key, part) in entries(json) {
        let inner = if path.is_empty() { key.clone() } else { format!("{path}{}", Key(key)) };
        if part.is_null() && (is_text_map || (is_custom && key != "creationTimestamp")) {
            losses.push(format!("`{inner}` is null and is left out, which the server may not take for the same"));
        }
        find_losses(part, &inner, is_custom && inner != "metadata", losses);
    }
}

fn is_bookkeeping(key: &str) -> bool {
    key.starts_with("scarpia/") || key == crate::LAST_APPLIED || key == "deployment.kubernetes.io/revision"
}

/// The manifest without what only a cluster says.
fn cleaned(document: &Document) -> Result<Json, Problem> {
    let mut manifest = document.json.clone();
    if Kind::of_manifest(&manifest).is_none() {
        return Err(document.problem("is no manifest: it lacks `apiVersion` or `kind`"));
    }
    if text(&manifest["metadata"]["name"]).is_empty() {
        return Err(document.problem("has no `metadata.name`"));
    }
    if let Some(fields) = manifest.as_object_mut() {
        fields.remove("status");
    }
    if Kind::of_manifest(&manifest).is_some_and(|kind| kind.is(JOB)) {
        forget_job_identity(&mut manifest);
    }
    if let Some(metadata) = manifest["metadata"].as_object_mut() {
        metadata.retain(|key, value| {
            let Some(map) = value.as_object_mut().filter(|map| !map.is_empty()) else {
                return !SERVER_FIELDS.contains(&key.as_str());
            };
            map.retain(|key, _| !is_bookkeeping(key));
            !map.is_empty()
        });
    }
    Ok(manifest)
}

/// The same data as TOSCA writes it. A field that is `null` is left out.
fn as_tosca(json: &Json) -> Json {
    match json {
        Json::String(text) => escaped(text).into(),
        Json::Array(items) => items.iter().map(as_tosca).collect(),
        Json::Object(map) => {
            let set = map.iter().filter(|(_, part)| !part.is_null());
            Json::Object(set.map(|(key, part)| (escaped(key), as_tosca(part))).collect())
        }
        _ => json.clone(),
    }
}

/// A name that an expression can spell, and that is not taken yet. `taken` has the last number that followed each name.
fn identifier(words: &[&str], taken: &mut BTreeMap<String, usize>) -> String {
    let stem = words.join("_").replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let stem = if stem.starts_with(|c: char| c.is_ascii_alphabetic()) { stem } else { format!("x_{stem}") };
    let mut name = stem.clone();
    while taken.contains_key(&name) {
        let number = taken.entry(stem.clone()).or_default();
        *number += 1;
        name = format!("{stem}_{number}");
    }
    taken.insert(name.clone(), 1);
    name
}

/// The object's name, and its kind too where several share the name.
fn node_names(manifests: &[Json]) -> Vec<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for manifest in manifests {
        *counts.entry(text(&manifest["metadata"]["name"])).or_default() += 1;
    }
    let mut taken = BTreeMap::new();
    let name_of = |manifest: &Json| {
        let name = text(&manifest["metadata"]["name"]);
        let kind = text(&manifest["kind"]).to_ascii_lowercase();
        if counts[name] > 1 { identifier(&[name, &kind], &mut taken) } else { identifier(&[name], &mut taken) }
    };
    manifests.iter().map(name_of).collect()
}

/// By kind, the node types of the built-in profile.
fn built_in_types() -> Result<BTreeMap<Kind, String>, Error> {
    let profile = scarpia_stdlib::kubernetes::PROFILE.text;
    let section = profile.find("\nnode_types:").map_or("", |at| &profile[at..]);
    let documents = yaml::read(section).map_err(Error::CannotRun)?;
    let types = documents.iter().flat_map(|document| entries(&document["node_types"]));
    Ok(types.filter_map(|(name, it)| Some((Kind::of_binding(&it["metadata"][KIND_KEY])?, name.clone()))).collect())
}

pub fn template(documents: &[Document]) -> Result<Imported, Error> {
    let manifests: Vec<Json> = documents.iter().map(cleaned).collect::<Result<_, _>>()?;
    let kinds: Vec<Kind> = manifests.iter().filter_map(Kind::of_manifest).collect();
    let built_in = built_in_types()?;
    let defined = Schemas::of(documents.iter().filter(|document| document.is_definition()))?;
    let mut notes = Vec::new();

    // A kind that nothing describes gets the fields that its manifests have, with no types.
    let mut untyped: BTreeMap<&Kind, Json> = BTreeMap::new();
    let is_defined = |kind: &Kind| defined.kinds.get(&kind.key()).is_some_and(|it| it.kind == *kind);
    for (manifest, kind) in
        manifests.iter().zip(&kinds).filter(|(_, it)| !built_in.contains_key(*it) && !is_defined(it))
    {
        let schema = untyped.entry(kind).or_insert_with(|| json!({ "properties": { "status": {} } }));
        entries(manifest).for_each(|(field, _)| set(schema, &["properties", field.as_str()], json!({})));
    }
    let mut schemas = Schemas::default();
    for described in defined.kinds.into_values().filter(|it| kinds.contains(&it.kind)) {
        schemas.kinds.insert(format!("{:?}", described.kind), described);
    }
    for (&kind, schema) in &untyped {
        notes.push(format!(
            "nothing describes the {} of {}, so its fields are not checked",
            kind.name,
            kind.api_version()
        ));
        schemas.kinds.insert(format!("{kind:?}"), Described { kind: kind.clone(), is_namespaced: true, schema });
    }
    let mut types = Types::new(&schemas, "k8s:");
    types.add_kinds()?;

    let names = node_names(&manifests);
    let order = links(&manifests);
    let mut secrets = BTreeMap::new();
    let mut nodes = String::new();
    for (at, (manifest, kind)) in manifests.iter().zip(&kinds).enumerate() {
        let mut losses = Vec::new();
        find_losses(manifest, "", !built_in.contains_key(kind), &mut losses);
        notes.extend(losses.iter().map(|loss| format!("in {}, {loss}", documents[at].origin)));
        let mut properties = as_tosca(manifest);
        if let Some(fields) = properties.as_object_mut() {
            fields.retain(|field, _| field != "apiVersion" && field != "kind");
        }
        for field in SECRET_FIELDS.into_iter().filter(|_| kind.is(SECRET)) {
            for (key, _) in entries(&manifest[field]) {
                let input = identifier(&[&names[at], key], &mut secrets);
                let form = if field == "data" { ", in Base64" } else { "" };
                notes.push(format!(
                    "`{key}` of the Secret `{}` is left out: give it as {}{form}",
                    names[at],
                    input_variable(&input)
                ));
                set(&mut properties, &[field, escaped(key).as_str()], format!("$(inputs.{input})").into());
            }
        }
        let type_name = built_in.get(kind).map_or_else(|| types.node_names[kind].clone(), |name| format!("k8s:{name}"));
        nodes += &format!("    {}:\n      type: {type_name}\n      properties:\n", scalar(&names[at]));
        nodes.extend(yaml::write(&properties)?.lines().map(|line| format!("        {line}\n")));
        if let Some(firsts) = order.get(&at) {
            nodes += "      requirements:\n";
            nodes.extend(firsts.iter().map(|first| format!("      - dependency: {}\n", scalar(&names[*first]))));
        }
        nodes += "\n";
    }

    let mut text = format!(
        "tosca_definitions_version: scarpia_1_1\n\n{}{}service_template:\n",
        import_of_built_in(),
        types.text()
    );
    if !secrets.is_empty() {
        text += "  inputs:\n";
        text.extend(secrets.keys().map(|name| format!("    {name}: {{ type: string, sensitive: true }}\n")));
        text += "\n";
    }
    Ok(Imported { text: format!("{text}  node_templates:\n{}\n", nodes.trim_end()), notes })
}
