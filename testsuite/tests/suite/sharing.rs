//! Services that are checked together share their imports. Each must still get the findings that it gets alone.

use std::collections::BTreeMap;
use std::sync::Mutex;

use fastrand::Rng;
use scarpia_compiler::internal::{Checked, Session};
use scarpia_compiler::{Location, Options, SourceError, Sources};
use scarpia_testsuite::case::{self, Case, locate};

fn described(checked: &Checked) -> String {
    format!("{:#?}\n{:?}", checked.diagnostics, checked.files)
}

/// The text without one of its lines, and with its names a little different, so that it needs other types.
fn variant(text: &[u8], rng: &mut Rng) -> Vec<u8> {
    let text = String::from_utf8_lossy(text);
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    for _ in 0..2.min(lines.len().saturating_sub(1)) {
        let at = rng.usize(1..lines.len());
        match rng.bool() {
            true => lines[at].clear(),
            false => lines[at] = lines[at].replace("type: ", "type: X"),
        }
    }
    lines.join("\n").into_bytes()
}

#[test]
fn every_case_has_the_same_findings_among_siblings() {
    let mut rng = Rng::with_seed(1);
    let mut faults = Vec::new();
    let mut tried = 0;
    for path in case::find("") {
        let case = Case::parse(&std::fs::read_to_string(&path).unwrap()).unwrap();
        let mut files = case.sources();
        let main = files[&locate("main.yaml")].clone();
        if !["imports", "tosca_simple"].iter().any(|word| String::from_utf8_lossy(&main).contains(word)) {
            continue;
        }
        let entries = ["a.sibling", "main.yaml", "b.sibling", "elsewhere/c.sibling"].map(locate);
        files.insert(entries[0].clone(), variant(&main, &mut rng));
        files.insert(entries[2].clone(), main.clone());
        files.insert(entries[3].clone(), String::from_utf8_lossy(&main).replace("url: ", "url: ../").into_bytes());

        let together = Session::default().check_many(&entries.each_ref(), &files, &case.options);
        for (entry, together) in entries.iter().zip(&together) {
            let (alone, together) =
                (described(&Session::default().check(entry, &files, &case.options)), described(together));
            tried += 1;
            if let Some(lines) = alone.lines().zip(together.lines()).find(|(alone, together)| alone != together) {
                faults.push(format!("{}, {entry}: {lines:?}", path.display()));
            }
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    assert!(tried >= 400, "only {tried} services were tried");
}

/// Checks two services that may import `types.yaml`.
#[track_caller]
fn agree(version: &str, types: &str, services: [&str; 2]) {
    let file = |body: &str| format!("tosca_definitions_version: {version}\n{body}").into_bytes();
    let entries = ["a.yaml", "b.yaml"].map(locate);
    let mut files: BTreeMap<_, _> = entries.iter().cloned().zip(services.map(file)).collect();
    files.insert(locate("types.yaml"), file(types));
    let mut options = Options::default();
    options.strict = true;
    let together = Session::default().check_many(&entries.each_ref(), &files, &options);
    for (entry, together) in entries.iter().zip(&together) {
        assert_eq!(described(together), described(&Session::default().check(entry, &files, &options)));
    }
}

#[test]
fn the_built_in_types_that_a_sibling_loads_change_no_finding() {
    let reads_a_subtype = "
topology_template:
  node_templates:
    a: { type: Root, requirements: [ dependency: { node: tosca.nodes.Root } ] }
  outputs:
    address: { value: { get_attribute: [ a, dependency, private_address ] } }";
    let compute = "topology_template: { node_templates: { a: { type: Compute } } }";
    agree("tosca_simple_yaml_1_3", "", [reads_a_subtype, compute]);

    let with_type = |name: &str| {
        let imports = "imports: [ profile: 'scarpia.kubernetes:1.34' ]";
        format!("{imports}\nservice_template: {{ node_templates: {{ a: {{ type: {name} }} }} }}")
    };
    agree("scarpia_1_1", "", [&with_type("deployment"), &with_type("Deployment")]);
}

#[test]
fn a_service_can_change_the_findings_in_its_imports() {
    let calls = "
functions: { f: { signatures: [ { arguments: [ string ], result: boolean } ] } }
node_types: { A: { properties: { p: { type: boolean, default: { $f: [ 1 ] } } } } }";
    let adds_a_signature = "
imports: [ types.yaml ]
service_template:
  functions: { f: { signatures: [ { arguments: [ string ] }, { arguments: [ integer ], result: boolean } ] } }
  node_templates: { a: { type: A } }";
    agree("tosca_2_0", calls, [adds_a_signature; 2]);

    let asks_too_much = "
capability_types: { C: {} }
relationship_types: { R: {} }
node_types:
  A: { requirements: [ r: { capability: C, node: B, relationship: R, count_range: [ 0, 1 ] } ] }
  B: {}";
    let stands_in = "
imports: [ types.yaml ]
service_template: { substitution_mappings: { node_type: A }, node_templates: { a: { type: A } } }";
    agree("tosca_2_0", asks_too_much, [stands_in; 2]);
}

#[test]
fn the_types_of_an_entry_can_change_the_findings_in_its_imports() {
    let derives = "imports: [ types.yaml ]\nnode_types: { Own: { derived_from: B } }";
    agree("tosca_2_0", "node_types: { A: { derived_from: B }, B: { derived_from: A } }", [derives; 2]);

    let twice = "node_types: { A: { properties: { a: { type: range } } }, B: { properties: { a: { type: range } } } }";
    agree("tosca_2_0", twice, [derives; 2]);

    let redefines = "imports: [ types.yaml ]\nnode_types: { tosca.nodes.Database.MySQL: {} }";
    agree("tosca_simple_yaml_1_3", "node_types: { A: { derived_from: Database.MySQL } }", [redefines; 2]);
}

/// Counts the reads of each file.
struct Counted {
    files: BTreeMap<Location, Vec<u8>>,
    reads: Mutex<Vec<Location>>,
}

impl Sources for Counted {
    fn read(&self, file: &Location) -> Result<Vec<u8>, SourceError> {
        self.reads.lock().unwrap().push(file.clone());
        self.files.read(file)
    }

    fn list(&self, folder: &Location, deep: bool) -> Vec<Location> {
        self.files.list(folder, deep)
    }

    fn exists(&self, file: &Location) -> bool {
        self.files.exists(file)
    }
}

#[test]
fn an_import_is_read_once_for_services_in_many_folders() {
    let service = "tosca_definitions_version: tosca_2_0\nimports: [../types.yaml]\nservice_template:\n  node_templates:\n    a: { type: A }\n";
    let entries: Vec<_> = (0..5).map(|number| locate(&format!("{number}/main.yaml"))).collect();
    let services = entries.iter().map(|entry| (entry.clone(), service.into()));
    let types = (locate("types.yaml"), "tosca_definitions_version: tosca_2_0\nnode_types:\n  A: {}\n".into());
    let sources = Counted { files: services.chain([types]).collect(), reads: Default::default() };

    let checked = Session::default().check_many(&Vec::from_iter(&entries), &sources, &Default::default());
    assert!(checked.iter().all(|checked| checked.diagnostics.is_empty() && checked.files.len() == 2));
    assert_eq!(sources.reads.lock().unwrap().iter().filter(|file| file.file_name() == "types.yaml").count(), 1);
}

#[test]
fn an_imported_operation_that_runs_or_writes_something_is_checked_with_each_service() {
    let service = "imports: [ types.yaml ]\nservice_template: { node_templates: { a: { type: Other } } }";
    let operations = [
        "{ inputs: { a: { type: integer, default: wrong } } }",
        "missing.sh",
        "{ implementation: missing.sh }",
        "{ inputs: { a: { value: { $get_input: missing } } } }",
        "{ outputs: { a: [ SELF, level ] } }",
    ];
    for operation in operations {
        let types = format!(
            "interface_types: {{ Life: {{ operations: {{ start: {{}} }} }} }}
node_types:
  Other: {{}}
  A:
    attributes: {{ level: {{ type: integer }} }}
    interfaces: {{ life: {{ type: Life, operations: {{ start: {operation} }} }} }}
  B:
    derived_from: A
    attributes: {{ level: {{ mutability: immutable }} }}"
        );
        agree("scarpia_1_0", &types, [service; 2]);
    }
}

#[test]
fn a_refinement_is_checked_with_what_it_takes_over() {
    let reads_a_node = "{ $get_property: [ db, port ] }";
    let operation = |body: &str| format!("interfaces: {{ life: {{ type: Life, operations: {{ start: {body} }} }} }}");
    let list = |body: &str| format!("properties: {{ all: {{ type: list, {body} }} }}");
    let pairs = [
        // The file exists.
        (operation("types.yaml"), operation("{ description: Refined }")),
        (
            operation(&format!("{{ inputs: {{ a: {{ value: {reads_a_node} }} }} }}")),
            operation("{ inputs: { a: { type: boolean } } }"),
        ),
        (list(&format!("default: [ {reads_a_node} ]")), list("entry_schema: boolean")),
    ];
    let service = "imports: [ types.yaml ]\nservice_template: { node_templates: { db: { type: Db } } }";
    for (first, refined) in pairs {
        let types = format!(
            "interface_types: {{ Life: {{ operations: {{ start: {{}} }} }} }}
capability_types: {{ Feature: {{}} }}
relationship_types: {{ Link: {{ {first} }} }}
node_types:
  Db: {{ properties: {{ port: {{ type: integer, default: 1 }} }} }}
"
        );
        let derived = format!("  A: {{ {first} }}\n  B: {{ derived_from: A }}\n  C: {{ derived_from: B, {refined} }}");
        let required = format!(
            "  A: {{ requirements: [ to: {{ capability: Feature, relationship: {{ type: Link, {refined} }} }} ] }}"
        );
        for refiner in [derived, required] {
            agree("tosca_2_0", &format!("{types}{refiner}"), [service; 2]);
        }
    }
}
