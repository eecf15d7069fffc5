//! `scarpia doc`. What the pages do in a browser is tested by .ci/check-reference.

use std::collections::BTreeSet;
use std::fs;

use crate::harness::{Sandbox, TYPES};

const PROFILE: &str = r#"tosca_definitions_version: scarpia_1_1
profile: example.web:1.0
data_types:
  Port: { derived_from: integer, validation: $(value > 0) }
  Login:
    properties:
      password: { type: string, metadata: { scarpia.sensitive: true } }
capability_types:
  Server: { properties: { port: { type: Port } } }
relationship_types:
  Uses: {}
interface_types:
  Life: { operations: { start: { inputs: { wait: { type: duration, default: 1 m } } } } }
node_types:
  Root:
    properties:
      zone: { type: string, mutability: immutable, description: Where it runs. }
      size: { type: integer, default: 1 }
      token: { type: string, default: hunter1, metadata: { scarpia.sensitive: true } }
      login: { type: Login, default: { password: hunter2 } }
      mirror: { type: string, default: "https://user:hunter3@127.0.0.1/" }
    interfaces: { life: { type: Life } }
  Server:
    derived_from: Root
    description: Serves pages.
    properties:
      size: { default: 2 }
    capabilities: { web: { type: Server, properties: { port: { default: 80 } } } }
    requirements: [ peer: { capability: Server, relationship: Uses, count_range: [ 0, 2 ] } ]
    events: { drain: { payload: { reason: { type: string } } } }
functions:
  shorten: { signatures: [ { arguments: [ string ], optional_arguments: [ Port ], result: string } ] }
"#;

fn with_profile() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("profile.yaml", PROFILE);
    sandbox
}

fn listing(sandbox: &Sandbox, folder: &str) -> BTreeSet<String> {
    let entries = fs::read_dir(sandbox.path(folder)).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_type_has_all_that_it_inherits_and_says_from_where() {
    let expected = "\
node type Server
  Serves pages.
  Derives from: Root
  Defined in: profile.yaml

Properties
  size: integer  [configurable]  (from Root, refined here)
      Default: 2
  zone: string  [required, immutable]  (from Root)
      Where it runs.
  token: string  [configurable, sensitive]  (from Root)
      Default: (sensitive)
  login: Login  [configurable]  (from Root)
      Default: (sensitive)
  mirror: string  [configurable]  (from Root)
      Default: \"https://***@127.0.0.1/\"

Capabilities
  web: Server
      Properties
        port: Port  [configurable]
            Default: 80
            Validation: value > 0

Requirements
  peer: Server  [optional]
      Relationship: Uses
      Count: 0 to 2

Interfaces
  life: Life  (from Root)
      Operations
        start
            Inputs
              wait: duration
                  Default: 1 m

Events
  drain
      Payload
        reason: string  [required]
";
    let sandbox = with_profile();
    assert_eq!(sandbox.run("doc profile.yaml node/Server").exits(0).stdout, expected);
    assert!(sandbox.run("doc . shorten").exits(0).stdout.contains("$shorten(string, optional Port) → string"));
}

#[test]
fn constraints_are_shown_with_the_units_and_patterns_that_an_author_knows() {
    let types = "\
tosca_definitions_version: tosca_simple_yaml_1_3
data_types:
  Disk:
    properties:
      size: { type: scalar-unit.size, constraints: [ valid_values: [ 1 GB, 2 GiB ] ] }
      slot: { type: integer, constraints: [ in_range: [ 1, 4 ] ] }
      name: { type: string, constraints: [ pattern: 'sd[a-z]' ] }
";
    let text = Sandbox::new().write("types.yaml", types).run("doc types.yaml Disk").exits(0).stdout;
    for expected in ["value in [1 GB, 2 GiB]", "value >= 1 and value <= 4", "pattern: 'sd[a-z]'"] {
        assert!(text.contains(expected), "no `{expected}` in:\n{text}");
    }
}

#[test]
fn with_no_type_it_lists_the_hierarchy() {
    let text = with_profile().run("doc profile.yaml").exits(0).stdout;
    assert!(text.starts_with("example.web:1.0\n\nNode types\n  Root\n    Server\n\nRelationship types\n"), "{text}");
    assert!(text.ends_with("Data types\n  Login\n  Port\n\nFunctions\n  shorten\n"), "{text}");
}

#[test]
fn a_name_that_gives_no_one_type_gets_suggestions() {
    let sandbox = with_profile();
    sandbox.run("doc profile.yaml Server").exits(2).says("write one of `capability/Server` and `node/Server`");
    sandbox.run("doc profile.yaml Prot").exits(2).says("did you mean `Port`?");
    sandbox.run("doc profile.yaml Nothing").exits(2).says("there is no type `Nothing`");
    sandbox.run("doc tosca_simple_yaml_1_3 Compute").exits(2).says("`tosca.nodes.Compute`");
    for name in ["nodes.Compute", "node/Compute"] {
        let text = sandbox.run(&format!("doc tosca_simple_yaml_1_3 {name}")).exits(0).stdout;
        assert!(text.starts_with("node type tosca.nodes.Compute\n"), "{text}");
    }
}

#[test]
fn an_expression_is_told_from_a_string() {
    let types = "\
tosca_definitions_version: scarpia_1_1
node_types:
  Server:
    properties:
      a: { type: string, default: self.b }
      b: { type: string, default: $( self.a ) }
      c: { type: integer, default: $((1 + 2) * 3) }
      d: { type: integer, default: $(3 * (1 + 2)) }
    handlers:
      note: { event: { changed: self.a }, action: [] }
";
    let text = Sandbox::new().write("types.yaml", types).run("doc types.yaml Server").exits(0).stdout;
    for line in ["Default: self.b\n", "$(self.a)\n", "$((1 + 2) * 3)\n", "$(3 * (1 + 2))\n", "{ changed: self.a }"] {
        assert!(text.contains(line), "{line} in {text}");
    }
}

#[test]
fn types_of_one_name_are_told_apart_by_their_files() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", TYPES).write("b.yaml", TYPES.replace("integer", "string"));
    sandbox.run("doc . Server").exits(2).says("`Server@a.yaml` and `Server@b.yaml`");
    assert!(sandbox.run("doc . Server@b.yaml").exits(0).stdout.contains("port: string"));
}

#[test]
fn the_kubernetes_profile_is_whole() {
    let text = Sandbox::new().run("doc scarpia.kubernetes:1.34 PodSpec").exits(0).stdout;
    assert!(text.contains("tolerations: list of Toleration"), "{text}");
}

#[test]
fn a_profile_with_errors_gets_no_pages() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.yaml", TYPES.replace("integer", "integr"));
    sandbox.run("doc bad.yaml -o site").exits(1).says("unknown-type");
    assert!(!sandbox.path("site").exists());
}

#[test]
fn no_page_has_a_secret_and_every_link_leads_to_a_file() {
    let sandbox = with_profile();
    sandbox.run("doc profile.yaml -o site").exits(0);
    let files = listing(&sandbox, "site");
    assert!(files.contains("node-server.html") && files.contains("function-shorten.html"), "{files:?}");
    for name in &files {
        let text = sandbox.read(&format!("site/{name}"));
        assert!(!text.contains("hunter"), "{name} has a secret");
        let links = text.split(" href=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
        for link in links.filter(|link| *link != "data:,") {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = sandbox.read(&format!("site/{}", if file.is_empty() { name } else { file }));
            assert!(anchor.is_empty() || target.contains(&format!(" id=\"{anchor}\"")), "{name} links to {link}");
        }
    }
}

#[test]
fn odd_names_give_safe_and_distinct_files_and_stay_text() {
    let long = "x".repeat(300);
    let names = [
        "Web",
        "web",
        "WEB",
        "../up",
        "a/b",
        "a_b",
        "a\\b",
        "con",
        "é",
        "è",
        "<b>\u{1b}[2J",
        &long,
        &format!("{long}y"),
    ];
    let types: serde_json::Map<_, _> =
        names.iter().map(|name| (name.to_string(), serde_json::json!({ "description": name }))).collect();
    let sandbox = Sandbox::new();
    sandbox.write(
        "odd.yaml",
        format!("tosca_definitions_version: tosca_2_0\nnode_types: {}\n", serde_json::Value::from(types)),
    );
    sandbox.run("doc odd.yaml -o site").exits(0);
    let pages: Vec<String> = listing(&sandbox, "site").into_iter().filter(|name| name.starts_with("node-")).collect();
    assert_eq!(pages.len(), names.len());
    let is_safe = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || "._-~".contains(letter);
    assert!(pages.iter().all(|name| name.len() < 128 && name.chars().all(is_safe)), "{pages:?}");
    assert!(pages.iter().all(|name| !sandbox.read(&format!("site/{name}")).contains("<b>")));
    assert!(sandbox.run("doc odd.yaml").exits(0).stdout.contains("<b>\\u{1b}[2J"));
}

#[test]
fn a_later_run_removes_stale_pages_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.write("types.yaml", TYPES).run("doc types.yaml -o site").exits(0);
    sandbox.write("site/copy.html", sandbox.read("site/node-server.html")).write("site/node-notes.html", "mine");
    sandbox.write("types.yaml", TYPES.replace("Server", "Client")).run("doc types.yaml -o site").exits(0);
    let pages = listing(&sandbox, "site").into_iter().filter(|name| name.ends_with(".html"));
    assert_eq!(Vec::from_iter(pages), ["copy.html", "index.html", "node-client.html", "node-notes.html"]);
}

#[test]
fn a_file_that_is_not_its_own_stops_it_before_it_writes() {
    let sandbox = Sandbox::new();
    sandbox.write("types.yaml", TYPES).write("site/index.html", "mine");
    sandbox.run("doc types.yaml -o site").exits(2).says("index.html` was not written by this command");
    assert_eq!(Vec::from_iter(listing(&sandbox, "site")), ["index.html"]);
    assert_eq!(sandbox.read("site/index.html"), "mine");
    sandbox.run("doc types.yaml -o types.yaml").exits(2);
    assert_eq!(sandbox.read("types.yaml"), TYPES);
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    let sandbox = Sandbox::new();
    sandbox.write("types.yaml", TYPES).write("site/notes.txt", "");
    std::os::unix::fs::symlink("../elsewhere.html", sandbox.path("site/index.html")).unwrap();
    sandbox.run("doc types.yaml -o site").exits(2).says("was not written by this command");
    assert!(!sandbox.path("elsewhere.html").exists());
}
