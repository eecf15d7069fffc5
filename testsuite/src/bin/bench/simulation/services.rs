//! The templates whose events are timed.

use crate::shapes::repeat;

const TYPES: &str = "\
tosca_definitions_version: scarpia_1_0
node_types:
  Source:
    attributes:
      level: { type: integer, default: 0 }
    events:
      raised: {}
    handlers:
      raise:
        event: raised
        concurrency: serial
        action:
        - set:
            level: $(self.level + 1)
  Reader:
    properties:
      level: { type: integer, mutability: mutable }
    attributes:
      seen: { type: integer }
    handlers:
      note:
        event: { changed: self.level }
        action:
        - set:
            seen: $(event.new)
service_template:
  node_templates:
";

const WORKERS: &str = "\
tosca_definitions_version: scarpia_1_1
node_types:
  Worker:
    attributes:
      load: { type: integer, default: 0 }
    events:
      raised: {}
    handlers:
      raise:
        event: raised
        concurrency: serial
        action:
        - set:
            load: $(self.load + 1)
      recount:
        event: { every: 400 d }
        action:
        - emit: raised
    invariants:
      positive: $(self.load >= 0)
  Board:
    properties:
      total: { type: integer }
      busy: { type: integer }
  Clock:
    attributes:
      ticks: { type: integer, default: 0 }
    handlers:
      tick:
        event: { every: 1 m }
        concurrency: serial
        action:
        - set:
            ticks: $(self.ticks + 1)
service_template:
  node_templates:
    clock: { type: Clock }
    board:
      type: Board
      properties:
        total: $(sum(nodes.worker[*].load))
        busy: $(length([w for w in nodes.worker[*] if w.load > 0]))
";

/// Two sources, each with nodes that read its level in a live property and have a handler for that.
pub fn with_readers(nodes: usize, readers: usize) -> String {
    let group = |name: &str, count: usize| {
        let readers = format!("type: Reader, count: {count}, properties: {{ level: $(nodes.{name}.level) }}");
        format!("    {name}: {{ type: Source }}\n    {name}_reader: {{ {readers} }}\n")
    };
    [TYPES, &group("busy", readers), &group("idle", nodes - readers - 2)].concat()
}

/// Workers under a sum and a comprehension, each with a timer and an invariant, and one clock.
pub fn with_workers(count: usize) -> String {
    format!("{WORKERS}    worker: {{ type: Worker, count: {count} }}\n")
}

/// A handler inlines a chain of steps, each of which sets a state.
pub fn with_workflow(steps: usize) -> String {
    let chain = repeat(steps, |at| {
        let next = if at + 1 < steps { format!(", on_success: [ s{} ]", at + 1) } else { String::new() };
        format!("        s{at}: {{ target: source, activities: [ set_state: started ]{next} }}\n")
    });
    let source = "    source: { type: Source, handlers: { go: { event: raised, action: [ inline: chain ] } } }\n";
    format!("{TYPES}{source}  workflows:\n    chain:\n      steps:\n{chain}")
}
