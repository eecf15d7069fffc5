//! Prints valid service templates of a given size and shape.

use std::fmt::Write;

/// The files of one service. The first is the entry.
pub type Files = Vec<(String, String)>;

const HEADER: &str = "tosca_definitions_version: tosca_2_0\n";

const CELL_TYPES: &str = "
data_types:
  Size:
    derived_from: scalar
    data_type: integer
    units: {B: 1, MB: 1000000, GB: 1000000000}
  Limits:
    properties:
      requests: {type: integer, default: 100, validation: {$greater_than: [$value, 0]}}
      burst: {type: integer}
capability_types:
  Host:
    properties:
      num_cpus: {type: integer, required: false}
      mem_size: {type: Size, required: false}
  Feature: {}
relationship_types:
  DependsOn: {}
node_types:
  Machine:
    capabilities:
      host: {type: Host}
  Hosted:
    capabilities:
      feature: {type: Feature}
    requirements:
      - host: {capability: Host, relationship: DependsOn}
  Engine:
    derived_from: Hosted
    properties:
      port: {type: integer}
    capabilities:
      host: {type: Host}
  Database:
    derived_from: Hosted
    properties:
      name: {type: string}
  App:
    derived_from: Hosted
    properties:
      port: {type: integer, validation: {$greater_than: [$value, 1023]}}
      tier: {type: string, validation: {$valid_values: [$value, [gold, silver]]}}
      db_name: {type: string}
      limits: {type: Limits}
      labels: {type: map, entry_schema: string}
    requirements:
      - database: {capability: Feature, node: Database, relationship: DependsOn}
      - dependency: {capability: Feature, relationship: DependsOn}
service_template:
  inputs:
    tier: {type: string, default: gold}
  node_templates:
";

const ONE_TYPE: &str = "node_types:\n  Part:\n    properties:\n      size: {type: integer}\n";
const TEMPLATES: &str = "service_template:\n  node_templates:\n";

fn single(text: String) -> Files {
    vec![("main.yaml".to_owned(), text)]
}

fn repeat(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// A row of cells of four nodes: a machine, an engine on it, a database, and an application that
/// uses the database and depends on the previous cell's, so the chain is as long as the topology.
fn cells(nodes: usize, uses_filters: bool) -> Files {
    let mut text = format!("{HEADER}{CELL_TYPES}");
    for i in 0..nodes / 4 {
        let (cpus, port) = (1 + i % 8, 2000 + i % 60000);
        let filter = format!(
            "{{node: Database, node_filter: {{$equal: [{{$get_property: [SELF, TARGET, name]}}, store_{i}]}}}}"
        );
        let database = if uses_filters { filter } else { format!("db_{i}") };
        let _ = write!(
            text,
            "    vm_{i}:
      type: Machine
      capabilities:
        host:
          properties:
            num_cpus: {cpus}
            mem_size: {cpus} GB
    engine_{i}:
      type: Engine
      properties:
        port: 5432
      requirements:
        - host: vm_{i}
    db_{i}:
      type: Database
      properties:
        name: store_{i}
      requirements:
        - host: engine_{i}
    app_{i}:
      type: App
      properties:
        port: {port}
        tier: {{$get_input: tier}}
        db_name: {{$get_property: [db_{i}, name]}}
        limits:
          burst: {cpus}
        labels:
          cell: cell-{i}
      requirements:
        - host: vm_{i}
        - database: {database}
"
        );
        if i > 0 {
            let _ = writeln!(text, "        - dependency: app_{}", i - 1);
        }
    }
    single(text)
}

pub fn nodes(count: usize) -> Files {
    cells(count, false)
}

pub fn filters(count: usize) -> Files {
    cells(count, true)
}

pub fn count(count: usize) -> Files {
    single(format!(
        "{HEADER}{ONE_TYPE}{TEMPLATES}    part: {{type: Part, count: {count}, properties: {{size: $node_index}}}}\n"
    ))
}

pub fn handlers(count: usize) -> Files {
    single(format!(
        "tosca_definitions_version: scarpia_1_0
node_types:
  Counter:
    attributes:
      total: {{type: integer, default: 0}}
    events:
      ticked: {{}}
    handlers:
      add:
        event: ticked
        concurrency: serial
        action:
        - set:
            total: $(self.total + 1)
{TEMPLATES}    counter: {{type: Counter, count: {count}}}\n"
    ))
}

pub fn types(count: usize) -> Files {
    let types = repeat(count, |i| format!("  T{i}: {{properties: {{size: {{type: integer}}}}}}\n"));
    let templates = repeat(count, |i| format!("    n{i}: {{type: T{i}, properties: {{size: {i}}}}}\n"));
    single(format!("{HEADER}node_types:\n{types}{TEMPLATES}{templates}"))
}

/// Each level refines the property of the one before.
pub fn depth(count: usize) -> Files {
    let parent = |i: usize| if i == 0 { "Part".to_owned() } else { format!("T{}", i - 1) };
    let types =
        repeat(count, |i| format!("  T{i}: {{derived_from: {}, properties: {{size: {{default: {i}}}}}}}\n", parent(i)));
    single(format!("{HEADER}{ONE_TYPE}{types}{TEMPLATES}    last: {{type: T{}}}\n", count - 1))
}

/// Each file has a namespace of its own.
pub fn files(count: usize) -> Files {
    let imports = repeat(count, |i| format!("- {{url: f{i}.yaml, namespace: p{i}}}\n"));
    let templates = repeat(count, |i| format!("    n{i}: {{type: 'p{i}:Part', properties: {{size: {i}}}}}\n"));
    let mut files = single(format!("{HEADER}imports:\n{imports}{TEMPLATES}{templates}"));
    files.extend((0..count).map(|i| (format!("f{i}.yaml"), format!("{HEADER}{ONE_TYPE}"))));
    files
}

/// Each value reads the next, so the first needs them all.
pub fn chain(count: usize) -> Files {
    let templates = repeat(count, |i| {
        format!("    n{i}: {{type: Part, properties: {{size: {{$get_property: [n{}, size]}}}}}}\n", i + 1)
    });
    single(format!("{HEADER}{ONE_TYPE}{TEMPLATES}{templates}    n{count}: {{type: Part, properties: {{size: 1}}}}\n"))
}

pub fn errors(count: usize) -> Files {
    let templates =
        repeat(count, |i| format!("    n{i}: {{type: Part, properties: {{size: {{$get_property: [m{i}, size]}}}}}}\n"));
    single(format!("{HEADER}{ONE_TYPE}{TEMPLATES}{templates}"))
}
