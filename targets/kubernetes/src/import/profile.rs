//! Writes the types of kinds from their schemas: names, types, enumerations and mutability, and no descriptions.
//!
//! Invariant: each type ends with an empty line and each member has one line, so that stdlib can cut the profile.

use std::collections::{BTreeMap, BTreeSet};

use scarpia_stdlib::kubernetes::NAME as BUILT_IN;
use serde_json::{Value as Json, json};

use super::schemas::{Described, Schemas};
use super::{Document, Imported};
use crate::kinds::{ALLOCATED, KIND_KEY, Kind, SCOPE_KEY};
use crate::problem::{Error, Problem};
use crate::shape::{entries, items, text};
use crate::yaml::{escaped, scalar};

const OBJECT_META: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";
/// Schemas call it required, and the server fills it in.
const DEFAULTED: (&str, &str) = ("RoleRef", "apiGroup");
/// References let schemas nest without end in a document that is flat.
const MAX_DEPTH: usize = 500;

const BASE_TYPES: &str = "\
capability_types:
  Existence: {}

relationship_types:
  ComesAfter: {}

";

/// A data type with no properties takes any value. The compiler knows which `IntOrString` and `Quantity` take.
const ANY_VALUE: &str = "    properties: {}\n";

const OBJECT_METADATA: &str = "    derived_from: ObjectMeta
    properties:
      name: { mutability: immutable }
      namespace: { mutability: immutable }
";

const OBJECT: &str = "    replace: delete-first
    properties:
      metadata: { type: Object.metadata, default: {} }
    attributes:
      uid: { type: string, mutability: immutable }
      ready: { type: boolean }
    capabilities:
      existence: Existence
    requirements:
    - dependency: { capability: Existence, relationship: ComesAfter, count_range: [ 0, UNBOUNDED ] }
";

/// Whose values a schema describes.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A template's.
    Written,
    /// A template's, inside a list or map. The server pairs such entries by key and a plan by position.
    Entry,
    /// The cluster's, which may leave out any field.
    Reported,
}

pub struct Types<'s, 'd> {
    schemas: &'s Schemas<'d>,
    /// What stands before the name of a type of the built-in profile.
    prefix: &'static str,
    /// The body of each, by name.
    data: BTreeMap<String, String>,
    nodes: BTreeMap<String, String>,
    /// By the name of a schema, that of its type.
    names: BTreeMap<&'d str, String>,
    /// The named schemas that are being written.
    open: BTreeSet<&'d str>,
    /// How many schemas are being written, named or not.
    depth: usize,
    /// The path of the first schema that lies past [`MAX_DEPTH`].
    too_deep: Option<String>,
    /// By kind, the name of its node type.
    pub node_names: BTreeMap<Kind, String>,
}

/// A name that is not taken yet, of letters, digits and dots.
fn unused(wanted: &str, taken: &BTreeMap<String, String>) -> String {
    let stem: String = wanted.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '.').collect();
    let stem = if stem.starts_with(|c: char| c.is_ascii_uppercase()) { stem } else { format!("X{stem}") };
    let numbered = (2..).map(|number| format!("{stem}{number}"));
    std::iter::once(stem.clone()).chain(numbered).find(|name| !taken.contains_key(name)).unwrap_or_default()
}

fn is_unchangeable(schema: &Json) -> bool {
    let rules =
        items(&schema["x-kubernetes-validations"]).iter().map(|it| text(&it["rule"]).replace(char::is_whitespace, ""));
    rules.into_iter().any(|rule| rule == "self==oldSelf" || rule == "oldSelf==self")
}

/// `, validation: …` if the schema lists its values.
fn enumeration(schema: &Json) -> String {
    let spell = |value: &Json| value.as_str().map_or_else(|| value.to_string(), |it| scalar(&escaped(it)));
    let values: Vec<String> = items(&schema["enum"]).iter().filter(|it| !it.is_null()).map(spell).collect();
    if values.is_empty() {
        return String::new();
    }
    format!(", validation: {{ $valid_values: [ $value, [ {} ] ] }}", values.join(", "))
}

/// The same type, which also takes an empty string if it is a string with listed values.
fn or_empty(written: String) -> String {
    match written.strip_suffix(" ] ] }") {
        Some(start) if start.starts_with("type: string") && !start.contains("\"\"") => format!("{start}, \"\" ] ] }}"),
        _ => written,
    }
}

/// The name of the schema that this one refers to.
fn reference(schema: &Json) -> Option<&str> {
    let target = schema["$ref"].as_str().or(schema["allOf"][0]["$ref"].as_str())?;
    target.rsplit('/').next()
}

impl<'s, 'd> Types<'s, 'd> {
    pub fn new(schemas: &'s Schemas<'d>, prefix: &'static str) -> Self {
        let (data, nodes, names, open, node_names) = Default::default();
        Self { schemas, prefix, data, nodes, names, open, depth: 0, too_deep: None, node_names }
    }

    fn built_in(&self, name: &str) -> String {
        if self.prefix.is_empty() { format!("type: {name}") } else { format!("type: \"{}{name}\"", self.prefix) }
    }

    /// `type: …`, with what else its definition needs. A record with no name of its own gets `path`.
    fn type_of(&mut self, schema: &'d Json, path: &str, role: Role) -> String {
        if self.depth == MAX_DEPTH {
            self.too_deep.get_or_insert_with(|| path.to_owned());
            return String::new();
        }
        self.depth += 1;
        let written = self.type_within_depth(schema, path, role);
        self.depth -= 1;
        written
    }

    fn type_within_depth(&mut self, schema: &'d Json, path: &str, role: Role) -> String {
        if let Some(name) = reference(schema) {
            return self.named_type(name, role);
        }
        let inner = if role == Role::Reported { role } else { Role::Entry };
        let has_fields = entries(&schema["properties"]).next().is_some();
        let is_open =
            schema["x-kubernetes-preserve-unknown-fields"] == true || schema["x-kubernetes-embedded-resource"] == true;
        match text(&schema["type"]) {
            _ if schema["x-kubernetes-int-or-string"] == true || schema["format"] == "int-or-string" => {
                self.built_in("IntOrString")
            }
            base @ ("string" | "integer" | "boolean") => format!("type: {base}{}", enumeration(schema)),
            "number" => format!("type: float{}", enumeration(schema)),
            "array" => format!("type: list, entry_schema: {{ {} }}", self.type_of(&schema["items"], path, inner)),
            // A template cannot give a record a field whose name starts with `$`.
            _ if entries(&schema["properties"]).any(|(name, _)| name.starts_with('$')) => self.built_in("Any"),
            _ if is_open => self.built_in("Any"),
            _ if has_fields => format!("type: {}", self.record(schema, path, role)),
            _ if schema["additionalProperties"].is_object() => {
                format!("type: map, entry_schema: {{ {} }}", self.type_of(&schema["additionalProperties"], path, inner))
            }
            _ => self.built_in("Any"),
        }
    }

    fn named_type(&mut self, name: &'d str, role: Role) -> String {
        let short = name.rsplit('.').next().unwrap_or(name);
        if name.starts_with("io.k8s.apimachinery.") && matches!(short, "Quantity" | "IntOrString") {
            return self.built_in(short);
        }
        if name == OBJECT_META && !self.prefix.is_empty() {
            return self.built_in(short);
        }
        if let Some(known) = self.names.get(name) {
            return known.clone();
        }
        // A schema of schemas has keys such as `$ref`, and holds itself.
        let Some(&schema) = self.schemas.named.get(name).filter(|_| short != "JSONSchemaProps") else {
            return self.built_in("Any");
        };
        if !self.open.insert(name) {
            return self.built_in("Any");
        }
        let written = self.type_of(schema, short, role);
        self.open.remove(name);
        self.names.insert(name, written.clone());
        written
    }

    fn record(&mut self, schema: &'d Json, path: &str, role: Role) -> String {
        let name = unused(path, &self.data);
        self.data.insert(name.clone(), String::new());
        let mut body = String::from("    properties:\n");
        for (field, _) in entries(&schema["properties"]) {
            let mut written = self.type_of(&schema["properties"][field], &format!("{name}.{field}"), role);
            let is_immutable = role == Role::Written && is_unchangeable(&schema["properties"][field]);
            let is_required =
                role != Role::Reported && is_required(schema, field) && (path, field.as_str()) != DEFAULTED;
            // To a built-in kind, an empty string is a field that is not set.
            if self.prefix.is_empty() && !is_required {
                written = or_empty(written);
            }
            body += &member(field, &written, is_required, is_immutable);
        }
        self.data.insert(name.clone(), body);
        name
    }

    /// A type like another, with some fields immutable. The other may also serve where they are not.
    fn restricted(&mut self, parent: &str, fields: &[&str], path: &str) -> String {
        let name = unused(path, &self.data);
        let lines: String =
            fields.iter().map(|field| format!("      {field}: {{ mutability: immutable }}\n")).collect();
        self.data.insert(name.clone(), format!("    derived_from: {parent}\n    properties:\n{lines}"));
        format!("type: {name}")
    }

    /// Adds a node type for each kind. Of two kinds with one name, the later also has the first word of its group.
    pub fn add_kinds(&mut self) -> Result<(), Problem> {
        let schemas = self.schemas;
        // Fields come first, so that a type which a status shares keeps what it requires.
        let properties: Vec<String> = schemas.kinds.values().map(|described| self.properties(described)).collect();
        for (described, properties) in schemas.kinds.values().zip(properties) {
            let body = format!("{}{properties}{}", self.head(described), self.attributes(described));
            let Kind { name, group, .. } = &described.kind;
            let qualified = format!("{name}.{}", group.split('.').next().unwrap_or_default());
            let name = unused(if self.nodes.contains_key(name) { &qualified } else { name }, &self.nodes);
            self.nodes.insert(name.clone(), body);
            self.node_names.insert(described.kind.clone(), name);
        }
        match &self.too_deep {
            Some(path) => Err(Problem::new(format!("the schemas nest more than {MAX_DEPTH} levels deep, at `{path}`"))),
            None => Ok(()),
        }
    }

    fn head(&self, Described { kind, is_namespaced, .. }: &Described<'d>) -> String {
        let [group, version, name] = [&kind.group, &kind.version, &kind.name].map(|it| scalar(it));
        let scope = if *is_namespaced { "Namespaced" } else { "Cluster" };
        let protect = if kind.is_protected() { "    protect: true\n" } else { "" };
        format!(
            "    derived_from: {}Object\n{protect}    metadata:\n      \
             {KIND_KEY}: {{ group: {group}, version: {version}, kind: {name} }}\n      {SCOPE_KEY}: {scope}\n",
            self.prefix
        )
    }

    fn properties(&mut self, Described { kind, schema, .. }: &Described<'d>) -> String {
        let is_field =
            |(name, _): &(&String, &Json)| !matches!(name.as_str(), "apiVersion" | "kind" | "metadata" | "status");
        let mut lines = String::new();
        for (field, part) in entries(&schema["properties"]).filter(is_field) {
            let path = format!("{}.{field}", kind.name);
            let mut written = self.type_of(part, &path, Role::Written);
            let inside = kind.immutable_inside(field);
            if let Some(parent) =
                written.strip_prefix("type: ").filter(|it| !inside.is_empty() && self.data.contains_key(*it))
            {
                written = self.restricted(parent, &inside, &path);
            }
            let is_immutable = kind.is_immutable(field) || is_unchangeable(part);
            lines += &member(field, &written, is_required(schema, field), is_immutable);
        }
        // A definition with no schema of its own takes anything.
        if lines.is_empty() && schema["x-kubernetes-preserve-unknown-fields"] == true {
            lines = member("spec", &self.built_in("Any"), false, false);
        }
        if lines.is_empty() { lines } else { format!("    properties:\n{lines}") }
    }

    fn attributes(&mut self, Described { kind, schema, .. }: &Described<'d>) -> String {
        let mut lines = String::new();
        if schema["properties"]["status"].is_object() || schema["x-kubernetes-preserve-unknown-fields"] == true {
            let status =
                self.type_of(&schema["properties"]["status"], &format!("{}.status", kind.name), Role::Reported);
            lines += &format!("      status: {{ {status} }}\n");
        }
        for allocated in ALLOCATED.iter().filter(|it| kind.is(it.kind)) {
            lines += &format!("      {}: {{ type: string, mutability: immutable }}\n", allocated.attribute);
        }
        if lines.is_empty() { lines } else { format!("    attributes:\n{lines}") }
    }

    /// The sections `data_types` and `node_types`, unless they are empty.
    pub fn text(&self) -> String {
        let mut text = String::new();
        for (section, types) in [("data_types", &self.data), ("node_types", &self.nodes)] {
            if !types.is_empty() {
                text += &format!("{section}:\n");
            }
            for (name, body) in types {
                text += &format!("  {name}:\n{body}\n");
            }
        }
        text
    }
}

/// A default of the server's makes a field optional. The built-in schemas also give Go's zero values as defaults.
fn is_required(schema: &Json, field: &str) -> bool {
    let default = &schema["properties"][field]["default"];
    let has_default = ![Json::Null, json!(""), json!(0), json!({})].contains(default);
    items(&schema["required"]).iter().any(|it| it == field) && !has_default
}

fn member(name: &str, written_type: &str, is_required: bool, is_immutable: bool) -> String {
    let required = if is_required { "" } else { ", required: false" };
    let mutability = if is_immutable { ", mutability: immutable" } else { "" };
    format!("      {}: {{ {written_type}{required}{mutability} }}\n", scalar(&escaped(name)))
}

pub fn import_of_built_in() -> String {
    format!("imports:\n- {{ profile: \"{BUILT_IN}\", namespace: k8s }}\n\n")
}

/// With no name, it is named after the group and the version of its first kind.
pub fn profile(documents: &[Document], name: Option<&str>) -> Result<Imported, Error> {
    let schemas = Schemas::of(documents)?;
    let Some(first) = schemas.kinds.values().next() else {
        return Err(Problem::new("the files describe no kind that can be applied").into());
    };
    let group = if first.kind.group.is_empty() { "core" } else { &first.kind.group };
    let name = name.map_or_else(|| format!("{group}:{}", first.kind.version), str::to_owned);

    // The built-in profile is made this way too. It has the types that all the others import.
    let is_built_in = name.starts_with("scarpia.kubernetes:") && schemas.named.contains_key(OBJECT_META);
    let mut types = Types::new(&schemas, if is_built_in { "" } else { "k8s:" });
    if is_built_in {
        types.data.extend(["Any", "IntOrString", "Quantity"].map(|name| (name.to_owned(), ANY_VALUE.to_owned())));
        types.named_type(OBJECT_META, Role::Written);
        types.data.insert("Object.metadata".to_owned(), OBJECT_METADATA.to_owned());
        types.nodes.insert("Object".to_owned(), OBJECT.to_owned());
    }
    types.add_kinds()?;
    let base = if is_built_in { BASE_TYPES.to_owned() } else { import_of_built_in() };
    let text = format!(
        "tosca_definitions_version: scarpia_1_1\n# Written by `scarpia import`.\nprofile: {}\n\n{base}{}",
        scalar(&name),
        types.text()
    );
    Ok(Imported { text: format!("{}\n", text.trim_end()), notes: Vec::new() })
}
