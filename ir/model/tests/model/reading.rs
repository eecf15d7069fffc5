//! What the reader takes, and how it refuses the rest.

use scarpia_ir::{Builtin, Expr, FindingKind, Ir, ReadError, Value, verify, verify_yaml};

use crate::{edited, service, text_of, value};

fn refusal(text: &str) -> ReadError {
    Ir::from_json(text.as_bytes()).unwrap_err()
}

#[test]
fn unknown_fields_are_skipped_at_every_level() {
    let places = [
        "",
        "/nodes/0",
        "/nodes/0/properties/size",
        "/nodes/0/properties/password/expr",
        "/nodes/0/handlers/follow/action/0",
        "/nodes/1/properties/cache_size/expr/ref/via/1",
    ];
    for place in places {
        let text = edited(&format!("{place}/later"), r#"{"any": [1]}"#).to_string();
        assert_eq!(Ir::from_json(text.as_bytes()).unwrap(), service(), "{place}");
    }
}

#[test]
fn a_later_minor_version_is_read() {
    assert!(Ir::from_json(edited("/ir_version", r#""1.17""#).to_string().as_bytes()).is_ok());
}

#[test]
fn the_version_is_reported_before_the_shape() {
    let message = "unsupported IR version 3.0: this reader takes versions 1.x and 2.x (at /ir_version)";
    assert_eq!(refusal(r#"{"nodes": 7, "ir_version": "3.0"}"#).to_string(), message);
    assert_eq!(refusal(&edited("/ir_version", r#""3.0""#).to_string()).to_string(), message);
    assert_eq!(Ir::from_yaml("nodes: 7\nir_version: '3.0'").unwrap_err().to_string(), message);
    for version in ["1", "1.", "1.0.0", "10.0", "one"] {
        let findings = verify(format!(r#"{{"ir_version": "{version}"}}"#).as_bytes());
        assert_eq!(findings[0].kind, FindingKind::Version, "{version}");
    }
}

#[test]
fn any_usual_encoding_is_read() {
    let text = format!("\u{feff}{}", text_of(&service()));
    let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.as_bytes(), &little, &big] {
        assert_eq!(Ir::from_json(bytes).unwrap(), service());
        assert_eq!(verify(bytes), []);
    }
    let error = Ir::from_json(b"{\n \"caf\xE9\": 1}").unwrap_err();
    assert_eq!((error.to_string().as_str(), error.line(), error.column()), ("the text is not UTF-8", Some(2), Some(6)));
}

#[test]
fn a_syntax_error_has_its_place_in_characters() {
    let error = refusal("{\n  \"é€\": 1,,\n}");
    assert_eq!((error.line(), error.column()), (Some(2), Some(11)));
    let finding = &verify("{\n  \"é€\": 1,,\n}".as_bytes())[0];
    assert_eq!((finding.kind, finding.line, finding.column), (FindingKind::Malformed, Some(2), Some(11)));
    assert_eq!(verify_yaml("ir_version: '1.0'\nmanifest: {\n  compiler: ]")[0].line, Some(3));
}

#[test]
fn every_cut_of_a_document_is_refused() {
    let text = include_str!("../../examples/snapshot.json").trim_end();
    for end in (0..text.len()).step_by(7) {
        assert_eq!(verify(&text.as_bytes()[..end])[0].kind, FindingKind::Malformed);
    }
    assert!(refusal(&format!("{text} x")).to_string().contains("trailing"));
}

#[test]
fn a_wrong_shape_is_named_without_its_value() {
    let error = refusal(&edited("/state/input:password", r#""hunter2, expected x""#).to_string());
    assert_eq!(error.to_string(), "expected a map, found a string (at /state/input:password)");
    let yaml = "ir_version: '1.0'\nmanifest: {compiler: x}\nstate:\n  input:password: hunter2\n";
    assert_eq!(Ir::from_yaml(yaml).unwrap_err().to_string(), error.to_string());
}

#[test]
fn a_duplicate_key_is_refused() {
    let text = text_of(&service()).replace(r#""owner": "ops""#, r#""owner": "me", "owner": "ops""#);
    assert_eq!(refusal(&text).to_string(), "duplicate key `owner` (at /metadata)");
    let text = text_of(&service()).replacen('{', r#"{"later": 1, "later": 2,"#, 1);
    assert_eq!(verify(text.as_bytes())[0].message, "duplicate key `later`");
}

#[test]
fn a_yaml_number_is_not_a_string() {
    let findings = verify_yaml("ir_version: 1.0\nmanifest: {compiler: x}");
    assert_eq!(findings[0].to_string(), "/ir_version: expected a string, found a float");
}

#[test]
fn deep_expressions_are_read_up_to_a_limit() {
    let mut ir = service();
    let nested = (0..100).fold(Expr::Literal(true.into()), |inner, _| Expr::call(Builtin::Not, None, vec![inner]));
    ir.outputs.get_mut("url").unwrap().expr = Some(nested);
    ir.seal();
    assert_eq!(Ir::from_json(text_of(&ir).as_bytes()).unwrap(), ir);
    assert_eq!(verify(text_of(&ir).as_bytes()), []);

    let nest = |depth| text_of(&service()).replace(r#""ops""#, &format!("{}{}", "[".repeat(depth), "]".repeat(depth)));
    assert_eq!(verify(nest(1020).as_bytes())[0].kind, FindingKind::Digest);
    assert_eq!(refusal(&nest(100_000)).to_string(), "the document nests more than 1024 levels deep");
}

fn yaml_of(ir: &Ir) -> String {
    let mut bytes = Vec::new();
    ir.write_yaml(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// The service, with a value in so many lists in its metadata. The document and `metadata` are two more levels.
fn with_nested(levels: usize, innermost: Value) -> Ir {
    let mut ir = service();
    ir.metadata.insert("deep", (0..levels).fold(innermost, |inner, _| [inner].into_iter().collect()));
    ir.seal();
    ir
}

#[test]
fn deep_yaml_is_read_as_shallow_yaml_is() {
    let leaves = value(
        r#"{"1": [1, -2.0, 1e300, null, true, "true", "1", "1.0", "", "~", "0x1F", "a: b", "- a", "---", "a\nb", [], {}]}"#,
    );
    let ir = with_nested(200, leaves);
    let text = yaml_of(&ir);
    assert_eq!(text_of(&Ir::from_yaml(&text).unwrap()), text_of(&ir));
    assert_eq!(verify_yaml(&text), []);

    let twice = Ir::from_yaml(&format!("{text}metadata: {{}}\n")).unwrap_err();
    assert_eq!(twice.to_string(), "duplicate field `metadata`");
}

#[test]
fn yaml_with_a_long_key_is_read() {
    let mut ir = service();
    for key in ["é".repeat(600), "k".repeat(2_000), "\u{1}".repeat(400)] {
        ir.metadata.insert(key.as_str(), value("[1]"));
        ir.seal();
        assert_eq!(Ir::from_yaml(&yaml_of(&ir)).unwrap(), ir);
    }
}

#[test]
fn what_is_too_deep_to_read_is_not_written() {
    let check = || {
        let deepest = with_nested(1022, Value::Null);
        assert_eq!(verify(text_of(&deepest).as_bytes()), []);
        assert_eq!(verify_yaml(&yaml_of(&deepest)), []);

        let deeper = with_nested(1023, Value::Null);
        let message = "the document nests more than 1024 levels deep";
        assert_eq!(deeper.write_json(Vec::new()).unwrap_err().to_string(), message);
        let mut written = Vec::new();
        assert_eq!(deeper.write_yaml(&mut written).unwrap_err().to_string(), message);
        assert_eq!(written, b"");
        let text = format!("metadata:\n  deep:\n    {}1", "- ".repeat(100_000));
        assert!(Ir::from_yaml(&text).is_err());
    };
    std::thread::Builder::new().stack_size(16 << 20).spawn(check).unwrap().join().unwrap();
}
