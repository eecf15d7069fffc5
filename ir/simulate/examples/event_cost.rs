//! Measures that the cost of an event follows what it touches, and not the size of the graph.
//!
//! `cargo run --profile quick -p scarpia-simulate --example event_cost`
//!
//! Each event writes an attribute that some nodes read in a live property, which each has a handler for. All other
//! nodes have the same property and handler, and read another source. It fails if a graph of 100 times the size makes
//! the same event cost more than twice as much.

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::time::Instant;

use scarpia_compiler::{Location, Options};
use scarpia_grammar::Limits;
use scarpia_simulate::{Loaded, Loader, Request, Scenario, Settings, Verdict};

/// How many handler runs one measurement has in all.
const RUNS: usize = 500_000;
const ROUNDS: usize = 3;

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

struct Service {
    nodes: usize,
    readers: usize,
}

impl Loader for Service {
    fn load(&mut self, _: &Request<'_>) -> Result<Loaded, String> {
        let group = |(name, count): (&str, usize)| {
            let readers = format!("type: Reader, count: {count}, properties: {{ level: $(nodes.{name}.level) }}");
            format!("    {name}: {{ type: Source }}\n    {name}_reader: {{ {readers} }}\n")
        };
        let groups = [("busy", self.readers), ("idle", self.nodes - self.readers - 2)].map(group).concat();
        let entry = Location::local("/service.yaml");
        let files = BTreeMap::from([(entry.clone(), (TYPES.to_owned() + &groups).into_bytes())]);
        let compiled = scarpia_compiler::compile(&entry, &files, &Options::default());
        Ok(Loaded { ir: compiled.ir, diagnostics: compiled.diagnostics, ..Loaded::default() })
    }
}

impl Service {
    /// The least time that a scenario with this many events takes, in seconds.
    fn seconds(&mut self, events: usize) -> f64 {
        let sends = "- send: { to: busy, event: raised }\n".repeat(events);
        let text = format!("template: service\nsteps:\n{sends}- expect: $(nodes.busy_reader[0].seen == {events})\n");
        let (scenario, diagnostics) =
            Scenario::read("scenario", text.into(), &Limits::default(), self).expect("it is in memory");
        let scenario = scenario.unwrap_or_else(|| panic!("{diagnostics:#?}"));
        let round = |_| {
            let start = Instant::now();
            let outcome =
                scarpia_simulate::run(&scenario, &Settings::default()).expect("there is no schedule to misfit");
            let seconds = start.elapsed().as_secs_f64();
            assert_eq!(outcome.verdict, Verdict::Passed);
            seconds
        };
        (0..ROUNDS).map(round).fold(f64::INFINITY, f64::min)
    }
}

fn main() -> ExitCode {
    println!("{:>8} {:>8} {:>10} {:>14}", "nodes", "readers", "start (ms)", "an event (µs)");
    let sizes = [(1_000, 10), (10_000, 10), (100_000, 10), (100_000, 100), (100_000, 1_000)];
    let costs = sizes.map(|(nodes, readers)| {
        let (mut service, events) = (Service { nodes, readers }, RUNS / readers);
        let start = service.seconds(1);
        let cost = (service.seconds(events + 1) - start) / events as f64;
        println!("{nodes:>8} {readers:>8} {:>10.0} {:>14.1}", start * 1e3, cost * 1e6);
        cost
    });
    let (by_size, by_readers) = (costs[2] / costs[0], costs[4] / costs[2]);
    println!(
        "100 times the nodes: {by_size:.2} times the cost. 100 times the readers: {by_readers:.0} times the cost."
    );
    if by_size <= 2.0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
