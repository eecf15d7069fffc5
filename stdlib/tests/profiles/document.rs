//! Checks that hold for the text of any profile.

use serde_yaml::Value;

const PRIMITIVES: [&str; 8] = ["string", "integer", "float", "boolean", "timestamp", "version", "list", "map"];

pub fn parse(text: &str) -> Value {
    serde_yaml::from_str(text).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

/// The entries of a map, or of a list of maps.
pub fn entries(value: &Value) -> Vec<(&str, &Value)> {
    match value {
        Value::Mapping(map) => map.iter().map(|(key, value)| (key.as_str().unwrap(), value)).collect(),
        Value::Sequence(list) => list.iter().flat_map(entries).collect(),
        _ => Vec::new(),
    }
}

/// Each type with its section, name and definition.
pub fn types(file: &Value) -> Vec<(&str, &str, &Value)> {
    let sections = entries(file).into_iter();
    sections.flat_map(|(section, types)| entries(types).into_iter().map(move |(n, ty)| (section, n, ty))).collect()
}

/// The section and name of each type that a definition refers to.
fn references<'v>(section: &'v str, ty: &'v Value) -> Vec<(&'v str, &'v str)> {
    let mut found = vec![
        (section, &ty["derived_from"]),
        ("capability_types", &ty["valid_target_types"]),
        ("capability_types", &ty["valid_capability_types"]),
        ("node_types", &ty["valid_source_types"]),
        ("node_types", &ty["members"]),
    ];
    for (_, slot) in entries(&ty["properties"]).into_iter().chain(entries(&ty["attributes"])) {
        let schema = &slot["entry_schema"];
        assert_eq!(slot["type"] == "list" || slot["type"] == "map", !schema.is_null(), "{slot:?}");
        found.extend([("data_types", &slot["type"]), ("data_types", schema.get("type").unwrap_or(schema))]);
    }
    for (_, capability) in entries(&ty["capabilities"]) {
        found.push(("capability_types", &capability["type"]));
        found.extend(["valid_source_types", "valid_source_node_types"].map(|key| ("node_types", &capability[key])));
    }
    for (_, requirement) in entries(&ty["requirements"]) {
        found.push(("capability_types", &requirement["capability"]));
        found.push(("node_types", &requirement["node"]));
        found.push(("relationship_types", &requirement["relationship"]));
    }
    found.extend(entries(&ty["interfaces"]).into_iter().map(|(_, interface)| ("interface_types", &interface["type"])));
    let names = |value: &'v Value| value.as_sequence().map_or(std::slice::from_ref(value), Vec::as_slice);
    found.into_iter().flat_map(|(to, value)| names(value).iter().filter_map(move |n| Some((to, n.as_str()?)))).collect()
}

/// A type and its ancestors.
pub fn lineage<'v>(file: &'v Value, section: &str, name: &'v str) -> Vec<&'v str> {
    let mut names = vec![name];
    while let Some(parent) = file[section][names[names.len() - 1]]["derived_from"].as_str() {
        assert!(!names.contains(&parent), "{name} derives from itself");
        names.push(parent);
    }
    names
}

/// A null is what a stray comma in `{ }` leaves, or a block whose lines were all cut.
fn has_null(value: &Value) -> bool {
    value.is_null() || entries(value).into_iter().any(|(_, value)| has_null(value))
}

/// Asserts that the file defines all that it refers to, but for the common primitives and `more_primitives`.
pub fn assert_complete(file: &Value, more_primitives: &[&str]) {
    for (section, name, ty) in types(file) {
        assert!(!has_null(ty), "{name} has an empty value");
        assert!(ty["description"].is_string(), "{name} has no description");
        lineage(file, section, name);
        for (to, other) in references(section, ty) {
            let primitive = to == "data_types" && (PRIMITIVES.contains(&other) || more_primitives.contains(&other));
            assert!(primitive || file[to][other].is_mapping(), "{name} refers to {other}, which is not in {to}");
        }
    }
}
