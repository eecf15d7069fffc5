//! Values against their types, and values as people write them.

use scarpia_ir::internal::{Constants, check_value, complete_value};
use scarpia_ir::{Schema, Value};

use crate::{service, value};

/// A type's id, or a whole schema as JSON.
fn schema(text: &str) -> Schema {
    serde_json::from_str(text).or_else(|_| serde_json::from_value(serde_json::json!({ "type": text }))).unwrap()
}

fn check(of: &str, json: &str) -> Result<(), String> {
    check_value(&service().types, &schema(of), &value(json), &mut Constants(None)).map_err(|misfit| misfit.message)
}

fn complete(of: &str, json: &str) -> Result<Value, String> {
    complete_value(&service().types, &schema(of), &value(json))
}

#[test]
fn each_type_takes_its_own_forms() {
    let cases: &[(&str, &[&str], &[&str])] = &[
        ("string", &[r#""""#, "null"], &["1", "true", "[]"]),
        (
            "integer",
            &["-1", "2.0", r#""9007199254740992""#],
            &["1.5", r#""1""#, "9007199254740993", r#""9223372036854775808""#],
        ),
        ("float", &["1", "1.5", r#""NaN""#, r#""-Infinity""#], &[r#""1.5""#, r#""nan""#, r#""9007199254740992""#]),
        ("boolean", &["false"], &["0", r#""true""#]),
        ("bytes", &[r#""""#, r#""YQ==""#, r#""a+/9""#], &[r#""YQ""#, r#""Y===""#, r#""a=b=""#, "1"]),
        ("nil", &["null"], &["0"]),
        (
            "timestamp",
            &[r#""2024-02-29""#, r#""2024-02-29T23:59:60.5-08:00""#],
            &[r#""2023-02-29""#, r#""2024-01-01T10:00:00""#],
        ),
        ("version", &[r#""1.0""#, r#""1.2.3.beta-4""#], &["1.0", r#""1""#, r#""1.2.x""#]),
        ("range", &["[1, 1]", "[0, null]"], &["[2, 1]", "[null, 1]", "[1]", "[0.5, 1]"]),
        ("list", &[r#"[1, "a"]"#], &["{}"]),
        ("map", &[r#"{"a": 1}"#], &["[]"]),
        ("any", &["1", "[]"], &[]),
        (
            "Size",
            &[r#"{"value": 1, "unit": "B"}"#],
            &[r#"{"value": 1, "unit": "kB"}"#, r#"{"value": 0.5, "unit": "B"}"#, r#""1 B""#],
        ),
        ("Port", &["80"], &["65536", r#""80""#]),
        ("Ports", &[r#"{"80": 0.5}"#], &[r#"{"http": 0.5}"#, r#"{"080": 0.5}"#, r#"{"70000": 0.5}"#, r#"{"80": "x"}"#]),
        (
            "Endpoint",
            &[r#"{"host": "a", "port": 1}"#],
            &[r#"{"host": "a"}"#, r#"{"host": null, "port": 1}"#, r#"{"host": "a", "port": 1, "x": 1}"#],
        ),
        ("Nothing", &[], &["1"]),
    ];
    for (of, good, bad) in cases {
        good.iter().for_each(|json| assert_eq!(check(of, json), Ok(()), "{json} as {of}"));
        bad.iter().for_each(|json| assert!(check(of, json).is_err(), "{json} as {of}"));
    }
}

#[test]
fn a_message_gives_the_place_and_no_part_of_the_value() {
    let of = r#"{"type": "map", "entry_schema": {"type": "list", "entry_schema": {"type": "Endpoint"}}}"#;
    assert_eq!(
        check(of, r#"{"secret": [{"host": "a", "port": 99999}]}"#).unwrap_err(),
        "in an entry: at index 0: in field `port`: the value fails the validation `less_than(value, 65536)`"
    );
}

#[test]
fn a_validation_passes_unless_it_is_known_to_fail() {
    let with = |condition: &str| check(&format!(r#"{{"type": "integer", "validation": [{condition}]}}"#), "0");
    assert_eq!(with(r#"{"function": "is_free", "args": [{"variable": "value"}]}"#), Ok(()));
    assert_eq!(with(r#"{"ref": {"property": "enabled"}}"#), Ok(()));
    assert_eq!(with(r#"{"literal": null}"#), Ok(()));
    assert!(with(r#"{"literal": false}"#).is_err());
    let fault = with(r#"{"call": "quotient", "args": [{"literal": 1}, {"variable": "value"}]}"#);
    assert_eq!(fault.unwrap_err(), "the validation `quotient(1, value)` has no result: division by zero");
}

#[test]
fn written_values_get_their_form() {
    let cases = [
        ("Size", r#""4 GiB""#, r#"{"unit":"B","value":4294967296}"#),
        ("Size", r#""1.1kb""#, r#"{"unit":"B","value":1100}"#),
        ("Size", r#""1e3 B""#, r#"{"unit":"B","value":1000}"#),
        ("Size", r#""2EB""#, r#"{"unit":"B","value":"2000000000000000000"}"#),
        ("Size", r#"{"value": 2, "unit": "kB"}"#, r#"{"unit":"B","value":2000}"#),
        ("Time", r#""-500 ms""#, r#"{"unit":"s","value":-0.5}"#),
        ("Time", r#""9 ms""#, r#"{"unit":"s","value":0.009}"#),
        ("float", "2", "2.0"),
        ("integer", "2.0", "2"),
        ("version", "1.0", r#""1.0""#),
        ("range", r#"[1, "UNBOUNDED"]"#, "[1,null]"),
        ("Ports", r#"{"80": 1}"#, r#"{"80":1.0}"#),
        (r#"{"type": "map", "key_schema": {"type": "Size"}}"#, r#"{"1 kB": 1}"#, r#"{"1000 B":1}"#),
        (
            r#"{"type": "list", "entry_schema": {"type": "Endpoint"}}"#,
            r#"[{"host": "a", "wait": "1 s"}, {"host": "b", "port": 1}]"#,
            r#"[{"host":"a","port":80,"wait":{"unit":"s","value":1.0}},{"host":"b","port":1}]"#,
        ),
    ];
    for (of, written, expected) in cases {
        assert_eq!(complete(of, written).unwrap().to_string(), expected);
        assert_eq!(check(of, expected), Ok(()));
    }
    assert_eq!(complete("integer", r#""x""#), Ok(value(r#""x""#)));
}

#[test]
fn a_scalar_that_cannot_be_read_is_refused() {
    for written in ["4", "GiB", "4 miles", "0.5 B", "10 EB", "1.2.3 B", "é"] {
        assert!(complete("Size", &format!("\"{written}\"")).is_err(), "{written}");
    }
    assert_eq!(complete("Time", r#""1 MS""#).unwrap_err(), "the unit is not one of Ms, ms, s");
}
