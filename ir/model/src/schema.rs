//! The JSON Schema of the document, generated from the types.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value as Json, json};

use crate::Ir;

/// The JSON Schema (draft 2020-12) of an IR or a snapshot. It allows unknown fields, as every reader must.
pub fn json_schema() -> serde_json::Value {
    let settings = SchemaSettings::draft2020_12().with_transform(RecursiveTransform(simplify));
    let mut schema = settings.into_generator().into_root_schema_for::<Ir>().to_value();
    schema["properties"]["ir_version"]["pattern"] = json!(r"^1\.[0-9]+$");
    // Each form of an expression has a key of its own, and a mix of two is not valid.
    if let Some(expr) = schema["$defs"]["Expr"].as_object_mut()
        && let Some(forms) = expr.remove("anyOf")
    {
        expr.insert("oneOf".into(), forms);
    }
    // The same bytes, whether or not another crate has turned on serde_json's `preserve_order`.
    schema.sort_all_objects();
    schema
}

fn simplify(schema: &mut schemars::Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    if schema.get("additionalProperties") == Some(&Json::Bool(false)) {
        schema.remove("additionalProperties");
    }
    // Strict validators refuse formats such as `uint64`, and `minimum` says enough.
    schema.remove("format");
    // An optional field is left out, and is never `null`.
    if let Some(Json::Array(types)) = schema.get("type")
        && let [only, null] = types.as_slice()
        && null == "null"
    {
        schema.insert("type".into(), only.clone());
    }
    if let Some(Json::Array(forms)) = schema.get("anyOf")
        && let [Json::Object(only), null] = forms.as_slice()
        && null["type"] == "null"
    {
        schema.extend(only.clone());
        schema.remove("anyOf");
    }
    // A comment's line breaks are there only to fit the source file.
    if let Some(Json::String(description)) = schema.get_mut("description") {
        *description = description.split_whitespace().collect::<Vec<_>>().join(" ");
    }
}
