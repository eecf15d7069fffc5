//! `scarpia query`.

use serde_json::{Value, json};

use crate::harness::{Outcome, Sandbox};

pub const CLUSTER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/cluster/service.yaml");
pub const SECRET: &str = "hunter2";

pub const SHOP: &str = r#"
tosca_definitions_version: scarpia_1_0
capability_types:
  Sql: {}
relationship_types:
  ConnectsTo: {}
group_types:
  Tier: {}
node_types:
  Software:
    properties:
      version: { type: version, mutability: immutable }
  Database:
    derived_from: Software
    properties:
      password: { type: string }
      banner: { type: string, default: "a\e[2Jb" }
    attributes:
      address: { type: string }
    capabilities:
      sql: Sql
    events:
      moved:
        payload:
          address: { type: string }
    handlers:
      follow:
        event: moved
        action:
        - set:
            address: $(event.address)
  Worker:
    derived_from: Software
    properties:
      db_url: { type: string, mutability: mutable }
    requirements:
    - database: { capability: Sql, relationship: ConnectsTo, count_range: [ 1, 1 ] }
service_template:
  inputs:
    password: { type: string, sensitive: true }
  node_templates:
    db:
      type: Database
      properties:
        version: "1.9"
        password: $(inputs.password)
    worker:
      type: Worker
      count: 3
      properties:
        version: "1.10"
        db_url: $("postgres://" + self.requirements.database.target.address)
      requirements:
      - database: db
  groups:
    storage: { type: Tier, members: [ db ] }
  outputs:
    url: { type: string, value: "$(nodes.worker[0].db_url)" }
    login: { type: string, value: "$('admin:' + inputs.password)" }
"#;

/// With `shop.yaml`, and `snapshot.json`, in which the database has an address.
pub fn shop() -> Sandbox {
    let sandbox = Sandbox::new();
    let mut snapshot = sandbox.write("shop.yaml", SHOP).run("compile shop.yaml").json();
    snapshot["state"] = json!({ "db[0]": { "attributes": { "address": "10.0.0.7" } } });
    sandbox.write("snapshot.json", snapshot.to_string());
    sandbox
}

fn ids(outcome: Outcome) -> Vec<Value> {
    outcome.json().as_array().unwrap().iter().map(|node| node["id"].clone()).collect()
}

#[test]
fn a_table_has_a_column_for_each_selection() {
    let outcome =
        shop().run("query snapshot.json --where self.index==0 --select self.db_url --select self.banner").exits(0);
    let expected = "\
ID         self.db_url          self.banner
db[0]      -                    a\\u{1b}[2Jb
worker[0]  postgres://10.0.0.7  -
";
    assert_eq!(outcome.stdout, expected);
}

#[test]
fn filters_give_the_same_nodes_on_a_template_and_a_snapshot() {
    let (sandbox, workers) = (shop(), &["worker[0]", "worker[1]", "worker[2]"][..]);
    for (filter, expected) in [
        ("--type Software --where self.version>'1.9'", workers),
        ("--dependents-of db --direct", workers),
        ("--dependencies-of worker[2]", &["db[0]"]),
        ("--group storage", &["db[0]"]),
        ("--type Database --dependents-of db", &[]),
    ] {
        for file in ["shop.yaml", "snapshot.json"] {
            assert_eq!(ids(sandbox.run(&format!("query {file} {filter} --format json"))), expected, "{file} {filter}");
        }
    }
}

#[test]
fn a_mistake_in_a_query_is_shown_in_place() {
    let sandbox = shop();
    sandbox
        .run("query shop.yaml --where self.verison=='1.9'")
        .exits(2)
        .says("--where:1:6")
        .says("did you mean `version`?");
    sandbox.run("query shop.yaml --type Wroker").exits(2).says("unknown-type").says("did you mean `Worker`?");
    sandbox.run("query shop.yaml --select missing()").exits(2).says("error[unknown-function]");
    let outcome = sandbox.run("query shop.yaml --select self. --message-format json").exits(2);
    assert_eq!(outcome.stderr.parse::<Value>().unwrap()["code"], "expression-syntax");
    sandbox.write("broken.yaml", SHOP.replace("type: Worker", "type: Nothing")).run("query broken.yaml").exits(1);
}

#[test]
fn a_secret_can_be_neither_shown_nor_tested() {
    let (sandbox, query) = (shop(), format!("query shop.yaml --input password={SECRET}"));
    let all = sandbox.run(&format!("{query} --format json")).json();
    assert_eq!(
        all[0]["properties"]["password"],
        json!({ "type": "string", "mutability": "configurable", "sensitive": true })
    );
    assert!(!all.to_string().contains(SECRET));
    for option in ["--select self.password", "--select outputs.login", "--where has_prefix(inputs.password,'h')"] {
        assert_eq!(sandbox.run(&format!("{query} {option}")).exits(2).says("sensitive").stdout, "");
    }
}
