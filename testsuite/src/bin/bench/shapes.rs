//! Service templates of a given size and shape.

use std::fmt::{self, Write};
use std::io;
use std::path::{Path, PathBuf};

/// The files of one service. The first is the entry.
pub type Files = Vec<(String, String)>;

/// Writes the files into a folder, and returns the path of the entry.
pub fn write(folder: &Path, files: &Files) -> io::Result<PathBuf> {
    std::fs::create_dir_all(folder)?;
    files.iter().try_for_each(|(name, text)| std::fs::write(folder.join(name), text))?;
    Ok(folder.join(&files[0].0))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    V2_0,
    V1_3,
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::V2_0 => "2.0",
            Self::V1_3 => "1.3",
        })
    }
}

/// How an application finds its database.
#[derive(Clone, Copy, PartialEq)]
pub enum Lookup {
    Name,
    Filter,
}

const HEADER: &str = "tosca_definitions_version: tosca_2_0\n";

const CELL_TYPES_1_3: &str = "tosca_definitions_version: tosca_simple_yaml_1_3

data_types:
  Limits:
    derived_from: tosca.datatypes.Root
    properties:
      requests: {type: integer, default: 100, constraints: [{in_range: [1, 100000]}]}
      burst: {type: integer}

node_types:
  App:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      port: {type: integer, constraints: [{in_range: [1024, 65535]}]}
      tier: {type: string, constraints: [{valid_values: [gold, silver]}]}
      db_name: {type: string}
      limits: {type: Limits}
      labels: {type: map, entry_schema: {type: string}}
    requirements:
      - database:
          capability: tosca.capabilities.Endpoint.Database
          node: tosca.nodes.Database
          relationship: tosca.relationships.ConnectsTo

topology_template:
  inputs:
    tier: {type: string, default: gold}
  node_templates:
";

const CELL_TYPES_2_0: &str = "tosca_definitions_version: tosca_2_0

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

pub fn single(text: String) -> Files {
    vec![("main.yaml".to_owned(), text)]
}

pub fn repeat(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// A row of cells of four nodes: a machine, an engine on it, a database, and an application that
/// uses the database and depends on the previous cell's, so the chain is as long as the topology.
pub fn cells(nodes: usize, dialect: Dialect, lookup: Lookup) -> Files {
    let (types, [machine, engine, store], sigil) = match dialect {
        Dialect::V2_0 => (CELL_TYPES_2_0, ["Machine", "Engine", "Database"], "$"),
        Dialect::V1_3 => (CELL_TYPES_1_3, ["tosca.nodes.Compute", "tosca.nodes.DBMS", "tosca.nodes.Database"], ""),
    };
    let mut text = types.to_owned();
    for i in 0..nodes / 4 {
        let (cpus, port) = (1 + i % 8, 2000 + i % 60000);
        let filter = match dialect {
            Dialect::V2_0 => format!("{{$equal: [{{$get_property: [SELF, TARGET, name]}}, store_{i}]}}"),
            Dialect::V1_3 => format!("{{properties: [{{name: {{equal: store_{i}}}}}]}}"),
        };
        let database = match lookup {
            Lookup::Name => format!("db_{i}"),
            Lookup::Filter => format!("{{node: {store}, node_filter: {filter}}}"),
        };
        let _ = write!(
            text,
            "    vm_{i}:
      type: {machine}
      capabilities:
        host:
          properties:
            num_cpus: {cpus}
            mem_size: {cpus} GB
    engine_{i}:
      type: {engine}
      properties:
        port: 5432
      requirements:
        - host: vm_{i}
    db_{i}:
      type: {store}
      properties:
        name: store_{i}
      requirements:
        - host: engine_{i}
    app_{i}:
      type: App
      properties:
        port: {port}
        tier: {{{sigil}get_input: tier}}
        db_name: {{{sigil}get_property: [db_{i}, name]}}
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
    cells(count, Dialect::V2_0, Lookup::Name)
}

pub fn filters(count: usize) -> Files {
    cells(count, Dialect::V2_0, Lookup::Filter)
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

/// Each level adds a property to those of the one before.
pub fn members(count: usize) -> Files {
    let parent = |i: usize| if i == 0 { "Part".to_owned() } else { format!("T{}", i - 1) };
    let property = |i: usize| format!("p{i}: {{type: integer, default: {i}}}");
    let types =
        repeat(count, |i| format!("  T{i}: {{derived_from: {}, properties: {{{}}}}}\n", parent(i), property(i)));
    single(format!("{HEADER}{ONE_TYPE}{types}{TEMPLATES}    last: {{type: T{}, properties: {{size: 1}}}}\n", count - 1))
}

/// Each application needs a machine of at least its own size, which comes ever later among them.
pub fn bounds(count: usize) -> Files {
    let types = "    capabilities: {host: Host}
  App:
    requirements: [{host: {capability: Host, relationship: RunsOn}}]
capability_types: {Host: {}}
relationship_types: {RunsOn: {}}
";
    let templates = repeat(count / 2, |i| {
        let filter = format!("{{$greater_or_equal: [{{$get_property: [SELF, TARGET, size]}}, {i}]}}");
        format!(
            "    m{i:06}: {{type: Part, properties: {{size: {i}}}}}
    a{i}: {{type: App, requirements: [{{host: {{node_filter: {filter}}}}}]}}\n"
        )
    });
    single(format!("{HEADER}{ONE_TYPE}{types}{TEMPLATES}{templates}"))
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
