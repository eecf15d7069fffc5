//! `verify`, and the same checks wherever a command reads an IR.

use crate::harness::Sandbox;

fn compiled() -> Sandbox {
    let sandbox = Sandbox::with_service();
    sandbox.run("compile main.yaml -o ir.json").exits(0);
    sandbox.run("compile main.yaml -o ir.yaml").exits(0);
    sandbox
}

#[test]
fn an_ir_passes_however_it_was_saved() {
    let sandbox = compiled();
    let json = sandbox.read("ir.json");
    let utf16: Vec<u8> = format!("\u{FEFF}{json}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("sorted", json.parse::<serde_json::Value>().unwrap().to_string()).write("utf16.json", utf16);
    sandbox.write("crlf.yaml", sandbox.read("ir.yaml").replace('\n', "\r\n"));
    for name in ["ir.json", "ir.yaml", "sorted", "utf16.json", "crlf.yaml"] {
        assert_eq!(sandbox.run(&format!("verify {name}")).exits(0).stderr, "");
        assert_eq!(sandbox.run(&format!("compile {name}")).port(), 80);
    }
}

#[test]
fn a_finding_is_located_and_does_not_quote_the_value() {
    let sandbox = compiled();
    for (name, old, new) in
        [("ir.json", "\"value\": 80", "\"value\": \"hunter2\""), ("ir.yaml", "value: 80", "value: hunter2")]
    {
        let mut text = sandbox.read(name).replace("\"value\":80", old);
        let at = text.rfind(old).unwrap();
        text.replace_range(at..at + old.len(), new);
        sandbox.write(name, &text);
        let place = format!("{name}:{}:", text[..at].matches('\n').count() + 1);
        let outcome = sandbox.run(&format!("verify {name}")).exits(1).says("/manifest/digest").says(&place);
        assert!(!outcome.stderr.contains("hunter2"), "{}", outcome.stderr);
        assert_eq!(sandbox.findings(name).len(), 2);
        sandbox.run(&format!("compile {name}")).exits(1).says("invalid-ir");
    }
}

#[test]
fn what_is_no_ir_gets_one_error() {
    let sandbox = compiled();
    let json = sandbox.read("ir.json");
    sandbox.write("cut.json", &json[..json.len() / 2]).write("empty", "").write("binary", [0, 0, 0, 0, 255]);
    sandbox.write("later.json", json.replacen("\"1.0\"", "\"2.0\"", 1));
    for name in ["cut.json", "empty", "binary", "later.json", "main.yaml"] {
        let outcome = sandbox.run(&format!("verify {name} --message-format short")).exits(1).says("error[invalid-ir]");
        assert_eq!(outcome.stderr.lines().count(), 1);
    }
    sandbox.run("verify ir.json --limit ir-size=10").exits(1).says("--limit ir-size=");
    sandbox.run("verify absent.json").exits(2);
    sandbox.run("verify .").exits(2);
}
