//! Takes out of two IRs what an upgrade changes without changing their meaning. Each rule is one function here.
//!
//! Invariant: no rule looks inside an author's data, and whatever no rule names is compared.

use serde_json::{Map, Value, json};

use super::Renaming;

type Record = Map<String, Value>;

/// The fields of a record that hold an author's data.
const DATA: [&str; 5] = ["value", "default", "literal", "metadata", "units"];

/// The fields of a record that hold records by name.
#[rustfmt::skip]
const BY_NAME: [&str; 26] = [
    "allocation", "artifact", "artifacts", "attributes", "capabilities", "capability", "data", "events", "fields",
    "group", "handlers", "inputs", "interface", "interfaces", "node", "notifications", "operations", "outputs",
    "payload", "policy", "properties", "relationship", "repositories", "requirements", "steps", "workflows",
];

/// Calls `visit` on each record of an IR, the inner ones first.
fn each_record(value: &mut Value, visit: &mut dyn FnMut(&mut Record)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| each_record(item, visit)),
        Value::Object(record) => {
            for (field, inner) in record.iter_mut().filter(|(field, _)| !DATA.contains(&field.as_str())) {
                match inner {
                    Value::Object(named) if BY_NAME.contains(&field.as_str()) => {
                        named.values_mut().for_each(|inner| each_record(inner, visit));
                    }
                    _ => each_record(inner, visit),
                }
            }
            visit(record);
        }
        _ => {}
    }
}

pub fn normalise(old: &mut Value, new: &mut Value, renaming: &Renaming) {
    rename_types(old, renaming);
    each_record(old, &mut |record| rename_file(record, renaming));
    type_untyped_artifacts(old, new, renaming);
    forget_unneeded_types(old, renaming);
    forget_supplied_types(old, new, renaming);
    forget_template_names(old, new, renaming);
    for ir in [&mut *old, &mut *new] {
        forget_sources(ir);
        order_mappings(ir);
        each_record(ir, &mut |record| {
            record.remove("location");
            forget_number_of_sizes(record);
            drop_empty_text(record);
            flatten_connective(record, renaming);
        });
    }
    forget_filtered_constants(old, new);
}

/// The files have other text, and the version of the IR follows from all the rest.
fn forget_sources(ir: &mut Value) {
    if let Some(ir) = ir.as_object_mut() {
        ir.remove("manifest");
        ir.remove("ir_version");
    }
}

/// Normative types and Simple Profile's data types get their new names.
fn rename_types(ir: &mut Value, renaming: &Renaming) {
    let rename = |id: &mut Value| {
        if let Some(new) = id.as_str().and_then(|old| renaming.types.get(old)) {
            *id = new.as_str().into();
        }
    };
    each_record(ir, &mut |record| {
        for (field, value) in record.iter_mut() {
            match (field.as_str(), value) {
                ("type" | "node_type" | "capability_type" | "relationship_type", id) => rename(id),
                ("ancestors", Value::Array(ids)) => ids.iter_mut().for_each(rename),
                ("interfaces", Value::Object(ids)) => ids.values_mut().for_each(rename),
                _ => {}
            }
        }
    });
    for table in tables(ir) {
        let renamed = |(id, definition): (String, Value)| (renaming.types.get(&id).cloned().unwrap_or(id), definition);
        *table = std::mem::take(table).into_iter().map(renamed).collect();
    }
}

fn tables(ir: &mut Value) -> impl Iterator<Item = &mut Record> {
    let tables = ir.get_mut("types").and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut);
    tables.filter_map(Value::as_object_mut)
}

/// An artifact of a library is named by a path, once the library is a part of the service.
fn rename_file(artifact: &mut Record, renaming: &Renaming) {
    if let Some(file) = artifact.get_mut("file")
        && let Some(path) = file.as_str().and_then(|old| renaming.files.get(old))
    {
        *file = path.as_str().into();
    }
}

/// TOSCA 2.0 needs a type for a node's artifact, so one that had none is a `File`.
fn type_untyped_artifacts(old: &mut Value, new: &mut Value, renaming: &Renaming) {
    const FILE: &str = "tosca.artifacts.File";
    let file = renaming.types.get(FILE).map_or(FILE, String::as_str);
    for ir in [old, new] {
        each_record(ir, &mut |record| {
            if record.get("file").is_some_and(Value::is_string) && record.get("type").is_some_and(|id| id == file) {
                record.remove("type");
            }
        });
    }
}

/// With the profile, a normative type goes if only other normative types led to it.
fn forget_unneeded_types(old: &mut Value, renaming: &Renaming) {
    let is_kept =
        |id: &String| renaming.supplied.contains(id) || renaming.of_profile.values().any(|names| names.contains(id));
    for table in tables(old).filter(|_| !renaming.of_profile.is_empty()) {
        table.retain(|id, definition| definition.get("location").is_some() || is_kept(id));
    }
}

/// A built-in type has moved to the support file, which may have more types than the IR needed.
/// Its data types were the compiler's own, so they have no definition to compare with.
fn forget_supplied_types(old: &mut Value, new: &mut Value, renaming: &Renaming) {
    let listed: Vec<String> = tables(old).flat_map(|table| table.keys().cloned()).collect();
    let is_extra = |id: &String| renaming.supplied.contains(id) && !listed.contains(id);
    for table in tables(old).chain(tables(new)) {
        table.retain(|id, _| !renaming.data_types.contains(id) && !is_extra(id));
        for definition in table.values_mut().filter_map(Value::as_object_mut) {
            if !definition.contains_key("location") {
                definition.remove("profile");
            }
        }
    }
}

/// The profile has no attribute `tosca_name`, which only repeats the `template` of its node.
fn forget_template_names(old: &mut Value, new: &mut Value, renaming: &Renaming) {
    let irs = [old, new].into_iter().filter(|_| !renaming.of_profile.is_empty());
    for node in irs.filter_map(|ir| ir.get_mut("nodes")?.as_array_mut()).flatten() {
        if node["attributes"]["tosca_name"]["value"] == node["template"]
            && let Some(name) = node.pointer_mut("/attributes/tosca_name").and_then(Value::as_object_mut)
        {
            name.remove("value");
        }
    }
}

/// Mappings of different names have no order, and one with no target maps nothing.
fn order_mappings(ir: &mut Value) {
    let Some(substitution) = ir.get_mut("substitution").and_then(Value::as_object_mut) else { return };
    for (section, name) in [("properties", "outer"), ("attributes", "outer"), ("requirements", "requirement")] {
        let Some(Value::Array(mappings)) = substitution.get_mut(section) else { continue };
        mappings.retain(|mapping| section != "requirements" || mapping.get("targets").is_some());
        mappings.sort_by_cached_key(|mapping| mapping[name].to_string());
        if mappings.is_empty() {
            substitution.remove(section);
        }
    }
}

/// A constant in a property mapping and a clause of the filter cancel out, if they take the same nodes.
fn forget_filtered_constants(old: &mut Value, new: &mut Value) {
    let Some(Value::Array(mappings)) = old.pointer_mut("/substitution/properties") else { return };
    let substitution = &new["substitution"];
    let Some(filter) = substitution.get("filter") else { return };
    let outer_type = &new["types"]["node"][substitution["node_type"].as_str().unwrap_or_default()];
    let mut clauses = match filter["args"].as_array() {
        Some(clauses) if filter["call"] == "and" => clauses.clone(),
        _ => vec![filter.clone()],
    };
    mappings.retain(|mapping| {
        let Some(position) = clauses.iter().rposition(|clause| asks_for_constant(clause, mapping, outer_type)) else {
            return true;
        };
        clauses.remove(position);
        false
    });
    order_mappings(old);
    let Some(substitution) = new["substitution"].as_object_mut() else { return };
    match clauses.len() {
        0 => substitution.remove("filter"),
        1 => substitution.insert("filter".to_owned(), clauses.remove(0)),
        _ => substitution.insert("filter".to_owned(), json!({ "call": "and", "args": clauses })),
    };
}

/// A constant takes a node that has its value, or none.
fn asks_for_constant(clause: &Value, mapping: &Value, outer_type: &Value) -> bool {
    let outer = &mapping["outer"];
    let Some((constant, name)) = mapping.get("value").zip(outer["property"].as_str()) else { return false };
    let equals = |clause: &Value, value: &Value| {
        clause["call"] == "equal" && clause["args"] == json!([{ "ref": outer }, { "literal": value }])
    };
    match clause["args"].as_array().map(Vec::as_slice) {
        Some([set, unset]) if clause["call"] == "or" => equals(set, constant) && equals(unset, &Value::Null),
        _ => equals(clause, constant) && outer_type["properties"][name]["required"] == true,
    }
}

/// A size is an integer in Simple Profile and a float in TOSCA 2.0, where `1.5 GB` would not be an integer scalar.
fn forget_number_of_sizes(record: &mut Record) {
    let is_size = |argument: &Value| match &argument["literal"] {
        Value::Array(items) => items.iter().any(|item| item["unit"] == "B"),
        literal => literal["unit"] == "B",
    };
    if record.get("args").and_then(Value::as_array).is_some_and(|arguments| arguments.iter().any(is_size)) {
        record.remove("as");
    }
    if record.get("unit").is_some_and(|unit| unit == "B") {
        record.remove("number");
    }
}

/// An empty string adds nothing to a `concat`. It is how TOSCA 2.0 asks for the text of a number.
fn drop_empty_text(call: &mut Record) {
    if call.get("call").is_some_and(|name| name == "concat")
        && let Some(Value::Array(parts)) = call.get_mut("args")
    {
        parts.retain(|part| *part != json!({ "literal": "" }));
    }
}

/// An `and` in an `and` is one, and so for `or`. With one argument, either is that argument.
fn flatten_connective(call: &mut Record, renaming: &Renaming) {
    let Some(name) = call.get("call").filter(|name| *name == "and" || *name == "or").cloned() else { return };
    let Some(Value::Array(arguments)) = call.get_mut("args") else { return };
    let flattened = |argument: Value| match argument["args"].as_array() {
        Some(inner) if argument["call"] == name => inner.clone(),
        _ => vec![argument],
    };
    *arguments = std::mem::take(arguments).into_iter().flat_map(flattened).collect();
    if renaming.has_bounded_ranges && name == "and" {
        arguments.retain(|argument| !refuses_endless_range(argument));
    }
    if let [Value::Object(only)] = arguments.as_slice() {
        *call = only.clone();
    }
}

/// What `in_range` adds for a range. Once ranges are lists of integers, none can be endless.
fn refuses_endless_range(clause: &Value) -> bool {
    let upper = json!({ "call": "get", "args": [{ "variable": "value" }, { "literal": 1 }] });
    *clause == json!({ "call": "not", "args": [{ "call": "equal", "args": [upper, { "literal": null }] }] })
}
