//! The case runner fails when it should.

use scarpia_testsuite::case::Case;

fn faults(header: &str, value: &str, marker: &str) -> String {
    let text = format!(
        "{header}
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types: {{ Box: {{ properties: {{ size: {{ type: integer }} }} }} }}
service_template:
  node_templates:
    box:
      type: Box
      properties:
        size: {value}
{marker}"
    );
    Case::parse(&text).map_or_else(|fault| fault, |case| case.run().faults.join("\n"))
}

#[test]
fn a_marker_must_agree_in_place_level_code_and_phrase() {
    for right in ["#             ^^^ error: type-mismatch", "#             ^... error: type-mismatch \"integer\""] {
        assert_eq!(faults("", "big", right), "");
    }
    for wrong in [
        "#             ^^ error: type-mismatch",
        "#            ^... error: type-mismatch",
        "#< error: type-mismatch",
        "# warning: type-mismatch",
        "# error: unknown-type",
        "# error: type-mismatch \"elephant\"",
    ] {
        let faults = faults("", "big", wrong);
        assert!(faults.contains("unexpected: line 10") && faults.contains("missing: line 10"), "{wrong}: {faults}");
    }
}

#[test]
fn a_header_must_agree_with_the_ir() {
    assert_eq!(faults("value: box.size = 3\ntargets: box.host =\nabsent: /nodes/0/parent", "3", ""), "");
    for (header, fault) in [
        ("value: box.size = 4", "value is 3"),
        ("output: size = 3", "there is no /outputs/size"),
        ("targets: box.host = box", "has the targets []"),
        ("absent: /nodes/box[0]/type", "is \"Box\""),
        ("absent: /nodes/crate[0]/type", "there is no /nodes/crate[0]"),
        ("same-graph: other.yaml", "other.yaml"),
        ("command: check\nvalue: box.size = 3", "there is no IR"),
        ("valeu: box.size = 3", "there is no directive"),
    ] {
        assert!(faults(header, "3", "").contains(fault), "{header}");
    }
}
