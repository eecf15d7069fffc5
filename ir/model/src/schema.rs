//! The JSON Schema of the document, generated from the types.

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::{Value as Json, json};

use crate::Ir;

/// The JSON Schema (draft 2020-12) of an IR or a snapshot. It allows unknown fields, as every reader must.
pub fn json_schema() -> serde_json::Value {
    let mut schema = SchemaSettings::draft2020_12().into_generator().into_root_schema_for::<Ir>();
    RecursiveTransform(simplify).transform(&mut schema);
    let mut schema = schema.to_value();
    schema["properties"]["ir_version"]["pattern"] = json!(r"^[12]\.[0-9]+$");
    // Each form of an expression has a key of its own, and a mix of two is not valid.
    if let Some(expr) = schema["$defs"]["Expr"].as_object_mut()
        && let Some(forms) = expr.remove("anyOf")
    {
        expr.insert("oneOf".into(), forms);
    }
    for name in ["Expr", "Activity", "Step"] {
        schema["$defs"][name]["oneOf"].as_array_mut().into_iter().flatten().for_each(|form| add_title(form, name));
    }
    // The same bytes, whether or not another crate has turned on serde_json's `preserve_order`.
    schema.sort_all_objects();
    schema
}

/// Names a form after its key, as in `LiteralExpr`, since generators of code would number the forms.
fn add_title(form: &mut Json, of: &str) {
    if let Some(key) = form["required"][0].as_str() {
        let words = key.split('_').map(|word| word[..1].to_uppercase() + &word[1..]);
        form["title"] = words.chain([of.to_owned()]).collect::<String>().into();
    }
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
    // Generators of code make a new type of each `$ref` that has a description beside it.
    if schema.contains_key("description")
        && let Some(target) = schema.remove("$ref")
    {
        schema.insert("allOf".into(), json!([{ "$ref": target }]));
    }
    // A comment's line breaks are there only to fit the source file.
    if let Some(Json::String(description)) = schema.get_mut("description") {
        *description = description.split_whitespace().collect::<Vec<_>>().join(" ");
    }
}
