//! Gathers seeds from the project's own cases, examples and IR files.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// The files in a folder of the project whose names end in that way, in order.
fn files_under(folder: &str, ending: &str) -> Vec<Vec<u8>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
    let entries = WalkDir::new(root).sort_by_file_name().into_iter();
    entries
        .filter_entry(|entry| entry.file_name() != "node_modules")
        .map(|entry| entry.expect("the project's folders can be read"))
        .filter(|entry| entry.file_type().is_file() && entry.file_name().to_string_lossy().ends_with(ending))
        .map(|entry| fs::read(entry.path()).expect("the project's files can be read"))
        .collect()
}

/// Comments go, since a mutation spent on one finds nothing.
pub fn templates() -> Vec<Vec<u8>> {
    let files = [("testsuite/cases", ".yaml"), ("testsuite/conformance", "service.yaml"), ("examples", "service.yaml")];
    let without_comments = |bytes: Vec<u8>| {
        let lines = bytes.split_inclusive(|&byte| byte == b'\n');
        lines.filter(|line| !line.trim_ascii_start().starts_with(b"#")).flatten().copied().collect()
    };
    files.into_iter().flat_map(|(folder, ending)| files_under(folder, ending)).map(without_comments).collect()
}

pub fn expressions() -> Vec<Vec<u8>> {
    let text = String::from_utf8_lossy(&templates().concat()).into_owned();
    let written = text.lines().filter_map(|line| Some(line.split_once("$(")?.1.rsplit_once(')')?.0));
    let typed = [
        "self.port + 1 > inputs.size * 2",
        "concat(self.name, '-', self.tags[0])",
        "self.labels['tier'] in self.tags",
        "if self.is_up and not self.port == 80 then self.load / 2.5 else -1.0",
        "self.memory >= 2 kB",
        "self.peer.port % 7",
        "length(nodes.other[*].port)",
        "sum([o.port * 2 for o in nodes.other[*] if o.is_up])",
        "now() + 90 s > now() - 1 h",
    ];
    written.chain(typed).collect::<BTreeSet<_>>().into_iter().map(Into::into).collect()
}

pub fn commented() -> Vec<Vec<u8>> {
    let unusual = "%YAML 1.2\n---\na: &x !!str 1 # b\n? [c]\n: - - *x\n    - >+2\n        d\n\ne: 'f\n\n  g'\nh: {i: , # j\n  k}\n...\n";
    [main_files(files_under("testsuite/cases", ".yaml")), files_under("examples", ".yaml"), vec![unusual.into()]]
        .concat()
}

pub fn simple_profile() -> Vec<Vec<u8>> {
    main_files(templates())
        .into_iter()
        .filter(|bytes| String::from_utf8_lossy(bytes).contains("tosca_simple_"))
        .collect()
}

/// The text of each case that has no other file.
fn main_files(cases: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
    let main_file = |case: Vec<u8>| {
        let text = String::from_utf8(case).ok()?;
        let (before, main) = text.split_once("-- main.yaml --\n")?;
        (!before.contains("-- ") && !main.contains("\n-- ")).then(|| main.into())
    };
    cases.into_iter().filter_map(main_file).collect()
}

pub fn manifests() -> Vec<Vec<u8>> {
    [files_under("examples", "-crd.yaml"), vec![include_bytes!("manifests.yaml").to_vec()]].concat()
}

pub fn requests() -> Vec<Vec<u8>> {
    let deployment = r#"{"kind": "deploy", "time_ms": 0}
{"kind": "result", "id": 1, "outputs": {"address": "a"}}
{"kind": "save"}
{"kind": "send", "to": "pool", "event": "resized", "payload": {"to": 3}}
{"kind": "result", "id": 2, "failed": true}
{"kind": "time", "time_ms": 60000}"#;
    let life = r#"{"kind": "start", "time_ms": 0}
{"kind": "observe", "entity": "pool[0]", "attributes": {"ticks": 5}}
{"kind": "send", "to": "pool", "event": "moved", "payload": {"address": "b"}}
{"kind": "result", "id": 1}
{"kind": "time", "time_ms": 10000}
{"kind": "result", "id": 2}
{"kind": "snapshot"}
{"kind": "update"}
{"kind": "destroy"}"#;
    vec![deployment.into(), life.into()]
}

pub fn metas() -> Vec<Vec<u8>> {
    let seeds = [
        "CSAR-Version: 2.0\nCreated-By: us\nEntry-Definitions: main.yaml\nOther-Definitions: a.yaml \"b c.yaml\"\n",
        "TOSCA-Meta-File-Version: 1.0\r\nCSAR-Version: 1.1\r\nEntry-Definitions: Definitions/\r\n é.yaml\r\n\r\n\
         Name: Files/image\r\nContent-Type: application/octet-stream\r\n",
    ];
    seeds.map(Into::into).into()
}

/// JSON is seeded without its indentation.
pub fn irs() -> Vec<Vec<u8>> {
    let compact = |bytes: Vec<u8>| match serde_json::from_slice::<serde_json::Value>(&bytes) {
        Ok(document) => document.to_string().into_bytes(),
        Err(_) => bytes,
    };
    let files = [files_under("testsuite/ir", ""), files_under("testsuite/conformance", "ir.json")];
    files.into_iter().flatten().map(compact).collect()
}
