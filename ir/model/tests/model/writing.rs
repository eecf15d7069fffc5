//! What is written is read back the same, by any route.

use std::io;

use scarpia_ir::internal::write_json_streamed;
use scarpia_ir::{Ir, Node, Relationship, Value, verify, verify_yaml};

use crate::{SERVICE, service, text_of, value};

#[test]
fn json_holds_all_that_was_read() {
    let mut ir = service();
    assert_eq!(Ir::from_json(text_of(&ir).as_bytes()).unwrap(), ir);
    ir.manifest.digest = None;
    assert_eq!(value(&text_of(&ir)), value(SERVICE));
}

#[test]
fn the_layout_has_one_slot_a_line() {
    let saved = include_str!("../../examples/snapshot.json");
    let mut ir = Ir::from_json(saved.as_bytes()).unwrap();
    ir.seal();
    assert_eq!(text_of(&ir), saved);
}

#[test]
fn a_whole_float_stays_a_float() {
    let ir = Ir::from_json(text_of(&service()).as_bytes()).unwrap();
    assert!(matches!(ir.nodes[1].properties["weight"].value, Some(Value::Float(1.0))));
}

fn numbered(sample: &Ir) -> (impl Fn(usize) -> Node + Sync, impl Fn(usize) -> Relationship + Sync) {
    let node = |at: usize| {
        let mut node = sample.nodes[at % 3].clone();
        node.index = at as u64;
        node
    };
    let relationship = |at: usize| {
        let mut relationship = sample.relationships[0].clone();
        relationship.index = Some(at as u64);
        relationship
    };
    (node, relationship)
}

#[test]
fn streaming_gives_the_bytes_of_sealing_and_writing() {
    let sample = service();
    let (node, relationship) = numbered(&sample);
    for (nodes, relationships) in [(0, 0), (1, 0), (0, 1), (128, 129), (1300, 1100)] {
        let mut ir = sample.clone();
        (ir.nodes, ir.relationships, ir.manifest.digest) = (Vec::new(), Vec::new(), None);
        let mut streamed = Vec::new();
        write_json_streamed(&ir, (nodes, &node), (relationships, &relationship), &mut streamed).unwrap();

        (ir.nodes, ir.relationships) =
            ((0..nodes).map(&node).collect(), (0..relationships).map(&relationship).collect());
        ir.seal();
        assert!(streamed == text_of(&ir).as_bytes(), "{nodes} nodes and {relationships} relationships");
        assert!(Ir::from_json(&streamed).unwrap() == ir);
        assert!(verify(&streamed).iter().all(|finding| finding.kind != scarpia_ir::FindingKind::Digest));
    }
}

#[test]
fn a_failed_write_keeps_its_kind() {
    let sample = service();
    let (node, relationship) = numbered(&sample);
    let mut room = vec![0; 100_000];
    let streamed = write_json_streamed(&Ir::default(), (5000, &node), (0, &relationship), &mut room.as_mut_slice());
    assert_eq!(streamed.unwrap_err().kind(), io::ErrorKind::WriteZero);

    let mut large = sample.clone();
    large.nodes = (0..500).map(node).collect();
    assert_eq!(large.write_yaml(room.as_mut_slice()).unwrap_err().kind(), io::ErrorKind::WriteZero);
    assert_eq!(sample.write_yaml(&mut room[..10]).unwrap_err().kind(), io::ErrorKind::WriteZero);
}

fn yaml_of(ir: &Ir) -> String {
    let mut bytes = Vec::new();
    ir.write_yaml(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn yaml_holds_the_same_data() {
    let mut ir = service();
    let long = "word ".repeat(300);
    let awkward = [
        "",
        " ",
        "yes",
        "No",
        "on",
        "~",
        "null",
        "12:30:45",
        "2001-01-01",
        "1.0",
        "1_000",
        "0o7",
        "1e3",
        ".inf",
        "<<",
        "=",
        "- a",
        "a: b",
        "a #b",
        "*a",
        "&a",
        "!a",
        "%a",
        "'",
        "\"",
        "a\n",
        "\n a\n\n",
        "\ta",
        "a\r\nb",
        "\u{85}",
        "\u{2028}",
        "\u{feff}a",
        "\u{0}",
        "\u{7f}",
        "\u{ffff}",
        "---",
        "...",
        "{{ a }}",
        "? a",
        "a:",
        &long,
    ];
    ir.metadata = awkward.iter().map(|text| (*text, Value::from(*text))).collect();
    ir.metadata.insert("nested", value(r#"[[], {}, [[1, 1e21, 1e-7, -0.5]], [{"a": null}], {"a": [{}]}]"#));
    ir.seal();
    let yaml = yaml_of(&ir);
    assert_eq!(Ir::from_yaml(&yaml).unwrap(), ir);
    assert_eq!(verify_yaml(&format!("\u{feff}{yaml}")), []);
    // YAML 1.1 reads these as a boolean, a number and a date, unless they are quoted.
    for text in ["yes", "12:30:45", "2001-01-01"] {
        assert!(!yaml.contains(&format!(": {text}\n")) && !yaml.contains(&format!(" {text}: ")), "{text}");
    }
}
