//! The canonical form follows RFC 8785, and the digest covers what it should.

use scarpia_ir::internal::canonical_json;
use scarpia_ir::{FindingKind, Ir, Value, verify};
use sha2::{Digest, Sha256};

use crate::{edited, service, text_of, value};

fn canonical(value: &Value) -> String {
    String::from_utf8(canonical_json(value)).unwrap()
}

#[test]
fn numbers_are_spelled_as_ecmascript_does() {
    let cases = [
        (0x0000000000000000, "0"),
        (0x8000000000000000, "0"),
        (0x0000000000000001, "5e-324"),
        (0x7fefffffffffffff, "1.7976931348623157e+308"),
        (0x4340000000000000, "9007199254740992"),
        (0xc340000000000000, "-9007199254740992"),
        (0x4430000000000000, "295147905179352830000"),
        (0x44b52d02c7e14af5, "9.999999999999997e+22"),
        (0x44b52d02c7e14af6, "1e+23"),
        (0x444b1ae4d6e2ef4f, "999999999999999900000"),
        (0x444b1ae4d6e2ef50, "1e+21"),
        (0x3eb0c6f7a0b5ed8c, "9.999999999999997e-7"),
        (0x3eb0c6f7a0b5ed8d, "0.000001"),
        (0x41b3de4355555554, "333333333.33333325"),
        (0xbecbf647612f3696, "-0.0000033333333333333333"),
        (0x43143ff3c1cb0959, "1424953923781206.2"),
    ];
    for (bits, expected) in cases {
        assert_eq!(canonical(&Value::Float(f64::from_bits(bits))), expected);
    }
    assert_eq!(canonical(&value("[4.50, 2e-3, 1E30, 1.0, 9007199254740993]")), "[4.5,0.002,1e+30,1,9007199254740992]");
}

#[test]
fn keys_are_sorted_by_utf16_code_units() {
    let map =
        value(r#"{"\ufb33": 0, "\ud83d\ude00": {"b": [], "a": {}}, "\u20ac": 0, "1": 0, "\r": 0, "\"": 0, "": 0}"#);
    assert_eq!(
        canonical(&map),
        "{\"\":0,\"\\r\":0,\"\\\"\":0,\"1\":0,\"€\":0,\"😀\":{\"a\":{},\"b\":[]},\"\u{fb33}\":0}"
    );
}

#[test]
fn strings_have_the_fewest_escapes() {
    let text = value(r#""\u000F\u000a\b\t\f\r\u0022\\\/\u007f\u2028\u0041,""#);
    assert_eq!(canonical(&text), "\"\\u000f\\n\\b\\t\\f\\r\\\"\\\\/\u{7f}\u{2028}A,\"");
}

#[test]
fn the_digest_leaves_out_itself_and_the_state() {
    let mut ir =
        Ir::from_json(br#"{"manifest": {"compiler": "x", "digest": "?"}, "ir_version": "1.0", "state": {}}"#).unwrap();
    ir.seal();
    let hash = Sha256::digest(r#"{"ir_version":"1.0","manifest":{"compiler":"x"},"types":{}}"#);
    let hex: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(ir.manifest.digest.unwrap().as_str(), format!("sha256:{hex}"));
}

#[test]
fn reformatting_keeps_the_digest() {
    let text = text_of(&service());
    assert!(text.contains(r#""value": 1.0}"#) && text.contains("ops"));
    let respelled = text.replace(r#""value": 1.0}"#, r#""value": 10e-1}"#).replace("ops", r"\u006fps");
    assert_eq!(verify(respelled.replace('\n', "\r\n").as_bytes()), []);
    assert_eq!(verify(&serde_json::to_vec(&value(&text)).unwrap()), []);
}

#[test]
fn an_edit_that_keeps_the_layout_breaks_the_digest() {
    let text = text_of(&service());
    for (old, new) in [("ops", "dev"), (r#""index": 0,"#, r#""index": 0, "later": 1,"#)] {
        let kinds: Vec<_> = verify(text.replacen(old, new, 1).as_bytes()).iter().map(|it| it.kind).collect();
        assert_eq!(kinds, [FindingKind::Digest], "{new}");
    }
}

#[test]
fn any_edit_outside_the_state_breaks_the_digest() {
    let edits = [
        ("/nodes/0/properties/size/value", "11"),
        ("/nodes/0/unknown", "1"),
        ("/nodes/0/depends_on", "[]"),
        ("/manifest/compiler", r#""other""#),
        ("/manifest/digest", ""),
    ];
    for (pointer, json) in edits {
        let kinds: Vec<_> = verify(edited(pointer, json).to_string().as_bytes()).iter().map(|it| it.kind).collect();
        assert_eq!(kinds, [FindingKind::Digest], "{pointer}");
    }
    assert_eq!(verify(edited("/state/db[0]/unknown", "1").to_string().as_bytes()), []);
    assert_eq!(verify(edited("/state", "").to_string().as_bytes()), []);
}
