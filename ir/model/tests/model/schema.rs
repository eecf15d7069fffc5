//! The JSON Schema takes what the reader takes.

use scarpia_ir::{Ir, json_schema};

use crate::edited;

#[test]
fn the_schema_and_the_reader_agree() {
    let schema = json_schema();
    assert!(jsonschema::meta::is_valid(&schema));
    let validator = jsonschema::validator_for(&schema).unwrap();
    let expr = "/outputs/url/expr";
    let step = "/nodes/1/properties/cache_size/expr/ref/via/0";
    let activity = "/nodes/0/handlers/follow/action/0";
    let cases = [
        ("/later", "1", true),
        ("/ir_version", r#""1.9""#, true),
        ("/ir_version", r#""2.0""#, true),
        ("/ir_version", r#""3.0""#, false),
        ("/manifest", "", false),
        ("/nodes/0/later", "1", true),
        ("/nodes/0/index", "-1", false),
        ("/nodes/0/type", "", false),
        ("/nodes/0/properties/size/value", "null", true),
        ("/nodes/0/properties/size/mutability", r#""frozen""#, false),
        (expr, r#"{"literal": null}"#, true),
        (expr, r#"{"literal": {"call": "x"}, "later": 1}"#, true),
        (expr, r#"{"input": "port", "later": 1}"#, true),
        (expr, r#"{"variable": "event"}"#, true),
        (expr, r#"{"call": "list", "args": [], "as": "float", "later": 1}"#, true),
        (expr, r#"{"function": "f", "args": [{"literal": 1}]}"#, true),
        (expr, "{}", false),
        (expr, "1", false),
        (expr, r#"{"literal": 1, "input": "port"}"#, false),
        (expr, r#"{"call": "list", "function": "f", "args": []}"#, false),
        (expr, r#"{"call": "list"}"#, false),
        (expr, r#"{"call": "nothing", "args": []}"#, false),
        (expr, r#"{"call": "list", "args": [1]}"#, false),
        (expr, r#"{"variable": "nothing"}"#, false),
        (step, r#""host""#, true),
        (step, r#"{"capability": "sql", "later": 1}"#, true),
        (step, r#""outgoing""#, false),
        (step, r#"{"index": "0"}"#, false),
        (step, r#"{"index": 0, "outgoing": "a"}"#, false),
        (activity, r#"{"set_state": "up", "later": 1}"#, true),
        (activity, r#"{"later": 1}"#, false),
        (activity, r#"{"set_state": "up", "set": []}"#, false),
    ];
    for (pointer, json, is_valid) in cases {
        let document = edited(pointer, json);
        assert_eq!(validator.is_valid(&document), is_valid, "the schema, on {json} at {pointer}");
        assert_eq!(
            Ir::from_json(document.to_string().as_bytes()).is_ok(),
            is_valid,
            "the reader, on {json} at {pointer}"
        );
    }
}
