//! Measures that the cost of an event follows what it touches, and not the size of the graph.
//!
//! `cargo run --profile quick -p scarpia-simulate --example event_cost`
//!
//! Each event writes an attribute that some nodes read in a live property, which each has a handler for. All other
//! nodes have the same property and handler, and read another source. It fails if a graph of 100 times the size makes
//! the same event cost more than twice as much.
//!
//! It also fails if ten times the instances under an aggregate, ten times the simulated time, or ten times the steps of
//! a workflow cost more than twelve times as much, or if a request to an embedded engine costs more than twice as much in
//! a graph of 100 times the size. With `aggregate`, `year`, `workflow` or `request` as its argument, it measures only that.

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::time::Instant;

use scarpia_compiler::{Location, Options};
use scarpia_engine::Engine;
use scarpia_grammar::Limits;
use scarpia_simulate::{Loaded, Loader, Request, Scenario, Settings, Verdict};

/// How many handler runs one measurement has in all.
const RUNS: usize = 500_000;
/// How many instances the events of one measurement go through in all.
const READS: usize = 10_000_000;
const ROUNDS: usize = 3;
const MINUTES_IN_A_YEAR: usize = 365 * 24 * 60;
/// The most that ten times the work may cost.
const MAX_RATIO: f64 = 12.0;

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

/// The text of a template.
struct Service(String);

impl Loader for Service {
    fn load(&mut self, _: &Request<'_>) -> Result<Loaded, String> {
        Ok(self.compile())
    }
}

impl Service {
    fn compile(&self) -> Loaded {
        let entry = Location::local("/service.yaml");
        let files = BTreeMap::from([(entry.clone(), self.0.clone().into_bytes())]);
        let compiled = scarpia_compiler::compile(&entry, &files, &Options::default());
        Loaded { ir: compiled.ir, diagnostics: compiled.diagnostics, ..Loaded::default() }
    }

    /// A handler inlines a chain of steps, each of which sets a state.
    fn with_workflow(steps: usize) -> Self {
        let step = |at: usize| {
            let next = if at + 1 < steps { format!(", on_success: [ s{} ]", at + 1) } else { String::new() };
            format!("        s{at}: {{ target: source, activities: [ set_state: started ]{next} }}\n")
        };
        let source = "    source: { type: Source, handlers: { go: { event: raised, action: [ inline: chain ] } } }\n";
        Self(format!(
            "{TYPES}{source}  workflows:\n    chain:\n      steps:\n{}",
            String::from_iter((0..steps).map(step))
        ))
    }

    fn with_readers(nodes: usize, readers: usize) -> Self {
        let group = |(name, count): (&str, usize)| {
            let readers = format!("type: Reader, count: {count}, properties: {{ level: $(nodes.{name}.level) }}");
            format!("    {name}: {{ type: Source }}\n    {name}_reader: {{ {readers} }}\n")
        };
        Self(TYPES.to_owned() + &[("busy", readers), ("idle", nodes - readers - 2)].map(group).concat())
    }

    fn with_workers(count: usize) -> Self {
        Self(format!("{WORKERS}    worker: {{ type: Worker, count: {count} }}\n"))
    }

    /// The least time that a scenario with these steps takes, in seconds.
    fn seconds(&mut self, steps: &str) -> f64 {
        let text = format!("template: service\nsteps:\n{steps}");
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

    /// The same, of so many events, each of which adds one to a value.
    fn seconds_of_events(&mut self, events: usize, to: &str, value: &str) -> f64 {
        let sends = format!("- send: {{ to: '{to}', event: raised }}\n").repeat(events);
        self.seconds(&format!("{sends}- expect: $({value} == {events})\n"))
    }
}

fn readers() -> bool {
    println!("{:>8} {:>8} {:>10} {:>14}", "nodes", "readers", "start (ms)", "an event (µs)");
    let sizes = [(1_000, 10), (10_000, 10), (100_000, 10), (100_000, 100), (100_000, 1_000)];
    let costs = sizes.map(|(nodes, readers)| {
        let mut service = Service::with_readers(nodes, readers);
        let mut seconds = |events| service.seconds_of_events(events, "busy", "nodes.busy_reader[0].seen");
        let events = RUNS / readers;
        let start = seconds(1);
        let cost = (seconds(events + 1) - start) / events as f64;
        println!("{nodes:>8} {readers:>8} {:>10.0} {:>14.1}", start * 1e3, cost * 1e6);
        cost
    });
    let (by_size, by_readers) = (costs[2] / costs[0], costs[4] / costs[2]);
    println!(
        "100 times the nodes: {by_size:.2} times the cost. 100 times the readers: {by_readers:.0} times the cost."
    );
    by_size <= 2.0
}

/// Each event writes to one instance, under a sum and a comprehension over all.
fn aggregate() -> bool {
    println!("{:>9} {:>14}", "instances", "an event (µs)");
    let [small, large] = [1_000, 10_000].map(|count| {
        let mut service = Service::with_workers(count);
        let mut seconds = |events| service.seconds_of_events(events, "worker[7]", "nodes.board.total");
        let events = READS / count;
        let cost = (seconds(events + 1) - seconds(1)) / events as f64;
        println!("{count:>9} {:>14.1}", cost * 1e6);
        cost
    });
    println!("10 times the instances under an aggregate: {:.1} times the cost.", large / small);
    large / small <= MAX_RATIO
}

/// One timer fires each minute, beside 1,000 timers and invariants that have nothing to do.
fn year() -> bool {
    println!("{:>9} {:>9} {:>10}", "days", "events", "time (ms)");
    let mut service = Service::with_workers(1_000);
    let mut seconds = |minutes: usize| {
        service.seconds(&format!("- wait: {minutes} m\n- expect: $(nodes.clock.ticks == {minutes})\n"))
    };
    let start = seconds(0);
    let [tenth, whole] = [MINUTES_IN_A_YEAR / 10, MINUTES_IN_A_YEAR].map(|minutes| {
        let cost = seconds(minutes) - start;
        println!("{:>9.1} {minutes:>9} {:>10.0}", minutes as f64 / 1440.0, cost * 1e3);
        cost
    });
    println!("10 times the simulated time: {:.1} times the cost.", whole / tenth);
    whole / tenth <= MAX_RATIO
}

fn workflow() -> bool {
    println!("{:>9} {:>10}", "steps", "a run (ms)");
    let [small, large] = [1_000, 10_000].map(|steps| {
        let mut service = Service::with_workflow(steps);
        let mut seconds = |events| service.seconds_of_events(events, "source", "nodes.source.level");
        let cost = (seconds(21) - seconds(1)) / 20.0;
        println!("{steps:>9} {:>10.2}", cost * 1e3);
        cost
    });
    println!("10 times the steps of a workflow: {:.1} times the cost.", large / small);
    large / small <= MAX_RATIO
}

/// The events of `readers`, as lines of JSON to an engine.
fn request() -> bool {
    const LINES: usize = 10_000;
    println!("{:>8} {:>14}", "nodes", "a request (µs)");
    let [small, large] = [1_000, 100_000].map(|nodes| {
        let ir = Service::with_readers(nodes, 10).compile().ir.expect("the service has no error");
        let mut engine = Engine::new(ir).expect("a compiled IR verifies");
        engine.handle_json(br#"{"kind": "start", "time_ms": 0}"#);
        let mut round = |_| {
            let start = Instant::now();
            for _ in 0..LINES {
                let answer = engine.handle_json(br#"{"kind": "send", "to": "busy[0]", "event": "raised"}"#);
                assert!(answer.contains("busy_reader[9]"), "{answer}");
            }
            start.elapsed().as_secs_f64() / LINES as f64
        };
        let cost = (0..ROUNDS).map(&mut round).fold(f64::INFINITY, f64::min);
        println!("{nodes:>8} {:>14.1}", cost * 1e6);
        cost
    });
    println!("100 times the nodes: {:.2} times the cost of a request.", large / small);
    large / small <= 2.0
}

fn main() -> ExitCode {
    let results = match std::env::args().nth(1).as_deref() {
        None => vec![readers(), aggregate(), year(), workflow(), request()],
        Some("aggregate") => vec![aggregate()],
        Some("year") => vec![year()],
        Some("workflow") => vec![workflow()],
        Some("request") => vec![request()],
        Some(other) => {
            eprintln!("there is no measurement `{other}`: give `aggregate`, `year`, `workflow`, `request` or nothing");
            return ExitCode::from(2);
        }
    };
    if results.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
