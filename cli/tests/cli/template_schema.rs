//! `scarpia schema template`, judged by an independent validator.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use jsonschema::Validator;
use serde_json::Value;

use crate::harness::Sandbox;

static SCHEMA: LazyLock<Validator> =
    LazyLock::new(|| jsonschema::validator_for(&Sandbox::new().run("schema template").json()).unwrap());

fn complaints(yaml: &str) -> Vec<String> {
    let mut document: serde_yaml::Value = serde_yaml::from_str(yaml).unwrap();
    document.apply_merge().unwrap();
    let document: Value = serde_json::to_value(document).unwrap();
    SCHEMA.iter_errors(&document).map(|error| format!("{}: {error}", error.instance_path())).collect()
}

fn complaints_in(version: &str, body: &str) -> Vec<String> {
    complaints(&format!("tosca_definitions_version: {version}\n{body}"))
}

#[test]
fn it_accepts_the_examples_and_the_built_in_profiles() {
    for folder in ["../examples", "../stdlib"] {
        let entries = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).into_iter();
        let paths = entries.filter_entry(|it| it.file_name() != "node_modules").map(|it| it.unwrap().into_path());
        let files = paths
            .filter(|path| path.extension().is_some_and(|ending| ending == "yaml"))
            .map(|path| (fs::read_to_string(&path).unwrap(), path))
            .filter(|(text, _)| text.contains("tosca_definitions_version:"));
        let checked = files.map(|(text, path)| assert_eq!(complaints(&text), [""; 0], "{}", path.display()));
        assert!(checked.count() > 0, "{folder} has no TOSCA file");
    }
}

#[test]
fn it_refuses_a_misspelled_keyname_in_every_dialect() {
    for dialect in scarpia_grammar::Dialect::ALL {
        let version = dialect.version_string();
        let body =
            |keyname| format!("node_types: {{ A: {{ properties: {{ p: {{ type: string, {keyname}: a }} }} }} }}");
        assert_eq!(complaints_in(version, &body("default")), [""; 0]);
        let found = complaints_in(version, &body("defualt"));
        assert!(matches!(&found[..], [it] if it.starts_with("/node_types/A/properties/p: ") && it.contains("defualt")));
    }
}

#[test]
fn the_version_chooses_the_keynames_and_short_notations() {
    let (v1, v2, ours) = ("tosca_simple_yaml_1_3", "tosca_2_0", "scarpia_1_0");
    let cases: &[(&str, &[&str])] = &[
        ("topology_template: {}", &[v1]),
        ("service_template: {}", &[v2, ours]),
        ("imports: [ types.yaml ]", &[v1, v2, ours]),
        ("imports: [ { common: types.yaml } ]", &[v1]),
        ("imports: [ { url: types.yaml, namespace: t } ]", &[v2, ours]),
        ("node_types: { A: { requirements: [ { host: Compute } ] } }", &[v1, v2, ours]),
        ("node_types: { A: { requirements: [ { host: { count_range: [ 1, UNBOUNDED ] } } ] } }", &[v2, ours]),
        ("node_types: { A: { requirements: [ { host: { count_range: [ 1, many ] } } ] } }", &[]),
        ("node_types: { A: { requirements: { host: Compute } } }", &[]),
        ("node_types: { A: { properties: { port: 80, labels: { tier: web } } } }", &[v1, v2, ours]),
        ("node_types: { A: { interfaces: { Standard: { create: create.sh } } } }", &[v1]),
        ("node_types: { A: { interfaces: { Standard: { operations: { create: [] } } } } }", &[v1]),
        ("node_types: { A: { artifacts: { model: { file: { get_input: path } } } } }", &[v1]),
        ("node_types: { A: { artifacts: { model: { type: File } } } }", &[v1]),
        ("node_types: { A: { attributes: { uid: { type: string, mutability: immutable } } } }", &[ours]),
        ("node_types: { A: { attributes: { uid: { type: string, mutability: frozen } } } }", &[]),
        ("node_types: { A: { handlers: { h: { event: created, action: [ { emit: ready } ] } } } }", &[ours]),
    ];
    for (body, accepting) in cases {
        for version in [v1, v2, ours] {
            let found = complaints_in(version, body);
            assert_eq!(found.is_empty(), accepting.contains(&version), "{version}: {body}: {found:?}");
        }
    }
    assert_eq!(complaints_in("http://docs.oasis-open.org/tosca/ns/simple/yaml/1.3", "topology_template: {}"), [""; 0]);
    assert_eq!(complaints_in("tosca_3_0", "").len(), 1);
    assert_eq!(complaints("node_types: {}").len(), 1);
}
