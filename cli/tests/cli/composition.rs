//! Where substituting templates come from: the command line, scarpia.toml and a CSAR.

use std::io::Write;

use crate::harness::Sandbox;

const TYPES: &str = "tosca_definitions_version: tosca_2_0\nnode_types: { Database: {}, Server: {} }\n";

fn service(body: &str) -> String {
    format!("tosca_definitions_version: tosca_2_0\nimports: [ /types.yaml ]\nservice_template:\n{body}\n")
}

/// A node `db` to substitute, and the templates `catalog/a.yaml` and `catalog/b.yaml`, each with one node of its name.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let main = service("  node_templates: { db: { type: Database, directives: [ substitute ] } }");
    sandbox.write("app/types.yaml", TYPES).write("app/main.yaml", main);
    for name in ["a", "b"] {
        let nodes = format!("  node_templates: {{ {name}: {{ type: Server }} }}\n");
        let text = service(&(nodes + "  substitution_mappings: { node_type: Database }"));
        sandbox.write(&format!("app/catalog/{name}.yaml"), text);
    }
    sandbox
}

fn first_node(sandbox: &Sandbox, arguments: &str) -> serde_json::Value {
    sandbox.run(&format!("compile {arguments}")).json()["nodes"][0]["id"].take()
}

#[test]
fn the_command_line_wins_over_the_configuration() {
    let sandbox = sandbox();
    assert_eq!(first_node(&sandbox, "app/main.yaml"), "db[0]");
    assert_eq!(first_node(&sandbox, "app/main.yaml --catalog app/catalog"), "db[0]/a[0]");
    sandbox.write("app/scarpia.toml", "catalog = \"catalog\"\n[substitute]\ndb = \"catalog/b.yaml\"\n");
    assert_eq!(first_node(&sandbox, "app/main.yaml"), "db[0]/b[0]");
    assert_eq!(first_node(&sandbox, "app/main.yaml --substitute db=app/catalog/a.yaml"), "db[0]/a[0]");
    sandbox.run("check app/main.yaml --substitute db=gone.yaml").exits(2).says("gone.yaml");
    sandbox.run("check app/main.yaml --substitute bd=app/catalog/a.yaml").exits(1).says("no node `bd`");
}

/// A package in `pkg` and in `pkg.csar`, whose entry imports a flavour with one node of that type.
fn flavoured(node_type: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let meta = "CSAR-Version: 2.0\nCreated-By: a\nEntry-Definitions: defs/top.yaml\n";
    let top = service("  node_templates: { db: { type: Database } }").replace("/types.yaml", "small.yaml");
    let nodes = format!("  node_templates: {{ one: {{ type: {node_type} }} }}\n");
    let flavour = service(&(nodes + "  substitution_mappings: { node_type: Database }"));
    let files = [("TOSCA.meta", meta), ("types.yaml", TYPES), ("defs/top.yaml", &top), ("defs/small.yaml", &flavour)];
    // `csar create` would refuse a package with a fault.
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in files {
        sandbox.write(&format!("pkg/{name}"), text);
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    sandbox.write("pkg.csar", archive.finish().unwrap().into_inner());
    sandbox
}

#[test]
fn a_broken_flavour_fails_its_package_packed_or_not() {
    let sandbox = flavoured("Nothing");
    for target in ["pkg", "pkg.csar", "pkg/defs/top.yaml"] {
        sandbox.run(&format!("check {target}")).exits(1);
        // A build needs only the flavour that it picks.
        sandbox.run(&format!("compile {target}")).exits(0).says("unreached-faults");
        let findings = sandbox.findings(target);
        assert_eq!(findings.iter().filter(|it| it.contains("unknown-type")).count(), 1, "{findings:?}");
    }
    for target in ["pkg", "pkg.csar"] {
        sandbox.run(&format!("compile {target} --substitute db=defs/small.yaml")).exits(1).says("unknown-type");
    }
}

#[test]
fn the_advice_on_an_unused_flavour_works() {
    let sandbox = flavoured("Server");
    for target in ["pkg", "pkg.csar"] {
        sandbox.run(&format!("compile {target}")).exits(0).says("--substitute db=defs/small.yaml");
        let picked = format!("{target} --substitute db=defs/small.yaml");
        assert_eq!(first_node(&sandbox, &picked), "db[0]/one[0]");
        assert_eq!(sandbox.run(&format!("compile {picked}")).stderr, "");
    }
}

#[test]
fn a_package_brings_its_own_templates() {
    let sandbox = sandbox();
    let meta = "CSAR-Version: 2.0\nCreated-By: a\nEntry-Definitions: main.yaml\nOther-Definitions: catalog/b.yaml\n";
    sandbox.write("app/TOSCA.meta", meta).run("csar create app -o app.csar").exits(0);
    assert_eq!(first_node(&sandbox, "app.csar"), "db[0]/b[0]");
    assert_eq!(first_node(&sandbox, "app.csar --substitute db=catalog/a.yaml"), "db[0]/a[0]");
    assert_eq!(sandbox.findings("app.csar"), [""; 0]);
}

#[test]
fn a_value_names_an_inner_node_by_its_id_in_the_whole_graph() {
    let sandbox = sandbox();
    let main = service("  node_templates: { db: { type: Database, count: 2, directives: [ substitute ] } }");
    let inner = "\
tosca_definitions_version: scarpia_1_1
imports: [ /types.yaml ]
node_types:
  Pool: { properties: { members: { type: list, entry_schema: string } } }
service_template:
  node_templates:
    server: { type: Server, count: 1 }
    pool: { type: Pool, properties: { members: '$([it for it in nodes.server[*]])' } }
  substitution_mappings: { node_type: Database }
";
    sandbox.write("app/main.yaml", main).write("app/pooled/inner.yaml", inner);
    let printed = sandbox.run("compile app/main.yaml --catalog app/pooled").exits(0).stdout;
    let ir: serde_json::Value = serde_json::from_str(&printed).unwrap();
    for parent in ["db[0]", "db[1]"] {
        let pool = ir["nodes"].as_array().unwrap().iter().find(|node| node["id"] == format!("{parent}/pool[0]"));
        assert_eq!(pool.unwrap()["properties"]["members"]["value"], serde_json::json!([format!("{parent}/server[0]")]));
    }
}
