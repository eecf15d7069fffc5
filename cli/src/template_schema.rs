//! Turns the tables of keynames into a JSON Schema, for editors that cannot run a language server.
//!
//! It is draft 7, which YAML editors know best. It checks shapes alone: it takes each form that the
//! compiler takes in silence, and refuses the departures that the compiler tolerates with a warning.

use scarpia_grammar::Dialect;
use scarpia_grammar::keynames::{Entity, Key, Keyname, Shape};
use serde_json::{Map, Value, json};

const VERSION_KEY: &str = "tosca_definitions_version";

/// The schema of a TOSCA file of any dialect.
pub fn json_schema() -> Value {
    let mut definitions = Map::new();
    let branches = Dialect::ALL.map(|dialect| {
        let file = Generator { dialect, definitions: &mut definitions }.reference(Entity::File);
        let version = json!({ "enum": version_strings(dialect) });
        json!({ "if": { "required": [VERSION_KEY], "properties": { VERSION_KEY: version } }, "then": file })
    });
    let versions: Vec<String> = Dialect::ALL.into_iter().rev().flat_map(version_strings).collect();
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "TOSCA file",
        "type": "object",
        "required": [VERSION_KEY],
        "properties": { VERSION_KEY: { "description": "The dialect of this file.", "enum": versions } },
        "allOf": branches,
        "definitions": definitions,
    })
}

/// Each standard way to name a dialect.
fn version_strings(dialect: Dialect) -> Vec<String> {
    let name = dialect.version_string();
    let number = name.trim_start_matches("tosca_simple_yaml_").replace('_', ".");
    let address = format!("http://docs.oasis-open.org/tosca/ns/simple/yaml/{number}");
    let candidates = [name, &address, name.strip_suffix("_0").unwrap_or_default()];
    let is_standard = |text: &&str| Dialect::from_version_string(text) == Some((dialect, true));
    candidates.into_iter().filter(is_standard).map(str::to_owned).collect()
}

/// Writes the definitions that one dialect reaches.
struct Generator<'d> {
    dialect: Dialect,
    definitions: &'d mut Map<String, Value>,
}

impl Generator<'_> {
    fn reference(&mut self, entity: Entity) -> Value {
        let name = format!("{}.{entity:?}", self.dialect.version_string());
        if !self.definitions.contains_key(&name) {
            // A schema holds schemas, so the name is taken before the definition is made.
            self.definitions.insert(name.clone(), Value::Null);
            let definition = self.entity(entity);
            self.definitions.insert(name.clone(), definition);
        }
        json!({ "$ref": format!("#/definitions/{name}") })
    }

    fn entity(&mut self, entity: Entity) -> Value {
        let long = self.long_notation(entity);
        let standard = match entity.shorthand(self.dialect) {
            None => long,
            Some(row) if row.shape == Shape::Value => value_or_definition(entity, &long),
            Some(row) => json!({ "if": { "type": ["object", "null"] }, "then": long, "else": self.shape(row.shape) }),
        };
        // Simple Profile files also write these under a name of their choice, and an empty operation as `[]`.
        let named = match entity {
            _ if !self.dialect.is_simple_profile() => return standard,
            Entity::Import => self.reference(entity),
            Entity::Artifact => json!({ "type": "object", "allOf": [self.reference(entity)] }),
            Entity::Activity => json!({}),
            Entity::OperationDefinition | Entity::OperationAssignment => {
                return json!({ "if": { "const": [] }, "else": standard });
            }
            _ => return standard,
        };
        let keynames: Vec<&str> = entity.table().iter().map(|row| row.name).collect();
        let mut is_named = single_key(json!({}));
        is_named["propertyNames"] = json!({ "not": { "enum": keynames } });
        if entity == Entity::Activity {
            is_named["type"] = json!(["object", "string"]);
        }
        json!({ "if": is_named, "then": { "additionalProperties": named }, "else": standard })
    }

    fn long_notation(&mut self, entity: Entity) -> Value {
        let rows = entity.keynames(self.dialect);
        let required: Vec<&str> = rows.clone().filter(|row| row.is_required).map(|row| row.name).collect();
        let properties: Map<String, Value> = rows.map(|row| (row.name.to_owned(), self.keyname(entity, row))).collect();
        let others = entity.bare_operation().filter(|_| self.dialect.is_simple_profile());
        let others = others.map_or(json!(false), |operation| self.reference(operation));
        let mut schema = match entity {
            Entity::Activity => single_key(others),
            Entity::HandlerEvent => event(),
            _ if entity == Entity::Import || !required.is_empty() => {
                json!({ "type": "object", "additionalProperties": others })
            }
            _ => json!({ "type": ["object", "null"], "additionalProperties": others }),
        };
        schema["properties"] = properties.into();
        if !required.is_empty() {
            schema["required"] = required.into();
        }
        schema
    }

    fn keyname(&mut self, entity: Entity, row: &Keyname) -> Value {
        let mut schema = match row.shape {
            Shape::List(entry) if row.key == Key::Action && self.dialect.is_simple_profile() => {
                json!({ "if": { "type": "object" }, "else": self.shape(Shape::List(entry)) })
            }
            // It may be a function call.
            _ if row.key == Key::File && self.dialect.is_simple_profile() => json!({ "type": ["string", "object"] }),
            shape => self.shape(shape),
        };
        if schema.get("$ref").is_some() {
            // Draft 7 ignores whatever stands beside a reference.
            schema = json!({ "allOf": [schema] });
        }
        if self.may_be_empty(entity, row) {
            schema = or_null(schema);
        }
        schema["description"] = row.doc.into();
        schema["markdownDescription"] = row.doc.into();
        schema
    }

    /// Whether the key may stand with no value after it.
    fn may_be_empty(&self, entity: Entity, row: &Keyname) -> bool {
        match row.shape {
            _ if row.is_required => false,
            Shape::Name(_) | Shape::Value | Shape::Data => false,
            _ if self.dialect.is_simple_profile() => true,
            Shape::List(_) | Shape::OneOrList(_) | Shape::Map(_) | Shape::NamedList(_) => !is_top_level(entity),
            Shape::Metadata | Shape::Entity(_) => !is_top_level(entity),
            _ => false,
        }
    }

    fn shape(&mut self, shape: Shape) -> Value {
        match shape {
            Shape::Name(_) if self.dialect.is_simple_profile() => json!({ "type": ["string", "number", "boolean"] }),
            Shape::Text | Shape::Name(_) | Shape::Path => json!({ "type": "string" }),
            Shape::Boolean => json!({ "type": "boolean" }),
            Shape::Integer => json!({ "type": "integer" }),
            Shape::Choice(words) => json!({ "enum": words }),
            Shape::Value | Shape::Data | Shape::Legacy(_) => json!({}),
            Shape::Metadata => json!({ "type": "object" }),
            Shape::Range => {
                let bound = json!({ "type": "integer", "minimum": 0 });
                let bounds = json!([bound, { "anyOf": [bound, { "const": "UNBOUNDED" }] }]);
                json!({ "type": "array", "items": bounds, "minItems": 2, "maxItems": 2 })
            }
            Shape::Target => json!({ "type": ["string", "number", "array"], "minItems": 2, "maxItems": 2 }),
            Shape::List(entry) => json!({ "type": "array", "items": self.shape(*entry) }),
            Shape::OneOrList(entry) => {
                let entry = self.shape(*entry);
                json!({ "if": { "type": "array" }, "then": { "items": entry }, "else": entry })
            }
            Shape::Map(value) => json!({ "type": "object", "additionalProperties": self.shape(*value) }),
            Shape::NamedList(value) => json!({ "type": "array", "items": single_key(self.shape(*value)) }),
            Shape::Entity(entity) => self.reference(entity),
        }
    }
}

fn is_top_level(entity: Entity) -> bool {
    matches!(entity, Entity::File | Entity::Service)
}

fn single_key(value: Value) -> Value {
    json!({ "type": "object", "minProperties": 1, "maxProperties": 1, "additionalProperties": value })
}

/// An event has one key, but for `when`, which `for` may accompany.
fn event() -> Value {
    json!({
        "type": "object",
        "minProperties": 1,
        "additionalProperties": false,
        "if": { "required": ["for"] },
        "then": { "required": ["when"], "maxProperties": 2 },
        "else": { "maxProperties": 1 },
    })
}

fn or_null(mut schema: Value) -> Value {
    match schema.get("type").and_then(Value::as_str) {
        Some(name) => {
            schema["type"] = json!([name, "null"]);
            schema
        }
        None => json!({ "if": { "type": "null" }, "else": schema }),
    }
}

/// Where any value may stand for a definition, a map could be either. One that is surely a definition
/// is checked as such. Any other passes, and the editor still offers the keynames in it.
fn value_or_definition(entity: Entity, long: &Value) -> Value {
    let mut is_definition = match entity {
        Entity::Input => {
            let function = json!({ "pattern": "^(\\$|get_|(concat|join|token)$)" });
            json!({ "not": { "type": "object", "minProperties": 1, "maxProperties": 1, "propertyNames": function } })
        }
        Entity::Parameter => json!({ "required": ["type", "value"] }),
        _ => json!({ "required": ["type"] }),
    };
    is_definition["type"] = "object".into();
    let keynames = long["properties"].as_object().into_iter().flatten();
    let offered: Map<String, Value> =
        keynames.map(|(name, schema)| (name.clone(), json!({ "description": schema["description"] }))).collect();
    json!({ "if": is_definition, "then": long, "else": { "properties": offered } })
}
