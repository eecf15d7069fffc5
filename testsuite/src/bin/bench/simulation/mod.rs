//! Shows that the cost of an event follows what it touches, and not the size of the graph.
//!
//! Each figure is the difference between a long run and a short one, which leaves out compiling and starting.

mod services;

use std::fs;
use std::path::Path;

use crate::Outcome;
use crate::markdown::{self, Target, judged};
use crate::measure::Job;

/// How many handler runs one measurement has in all.
const RUNS: usize = 500_000;
/// How many instances the events of one measurement go through in all.
const READS: usize = 10_000_000;
/// How many steps of a workflow one measurement runs in all.
const STEPS: usize = 200_000;
const REQUESTS: usize = 50_000;
const ROUNDS: usize = 3;
const MINUTES_IN_A_YEAR: usize = 365 * 24 * 60;
/// For ten times the work.
const LINEAR: Target = Target::AtMost(12.0);
/// For the same work in a graph of 100 times the size.
const CONSTANT: Target = Target::AtMost(2.0);

pub fn report(binary: &Path) -> Outcome<()> {
    let temporary = tempfile::tempdir()?;
    let timer = Timer { binary, folder: temporary.path() };
    markdown::heading(&["Work", "Time", "Grown to", "Its time", "Ratio"]);

    let in_a_large_graph = timer.readers(100_000, 10)?;
    let work = "An event with 10 readers, among 1,000 nodes";
    row(work, timer.readers(1_000, 10)?, "100,000 nodes", in_a_large_graph, CONSTANT);
    row("The same among 100,000 nodes", in_a_large_graph, "100 readers", timer.readers(100_000, 100)?, LINEAR);
    let work = "An event under two aggregates over 1,000 instances";
    row(work, timer.aggregate(1_000)?, "10,000 instances", timer.aggregate(10_000)?, LINEAR);
    let work = "36.5 days of a timer that fires each minute";
    row(work, timer.wait(MINUTES_IN_A_YEAR / 10)?, "a year", timer.wait(MINUTES_IN_A_YEAR)?, LINEAR);
    row("An inlined workflow of 1,000 steps", timer.workflow(1_000)?, "10,000 steps", timer.workflow(10_000)?, LINEAR);
    let work = "A request to `scarpia engine`, among 1,000 nodes";
    row(work, timer.request(1_000)?, "100,000 nodes", timer.request(100_000)?, CONSTANT);
    Ok(())
}

fn row(work: &str, seconds: f64, grown: &str, grown_seconds: f64, target: Target) {
    let ratio = judged(grown_seconds / seconds, target);
    markdown::row(&[work, &markdown::time(seconds), grown, &markdown::time(grown_seconds), &ratio]);
}

/// How much longer the second job takes than the first, by the best run of each.
fn difference(short: &Job, long: &Job) -> Outcome<f64> {
    let mut best_short = f64::INFINITY;
    let mut best_long = f64::INFINITY;
    for _ in 0..ROUNDS {
        best_short = best_short.min(short.cost(0)?.seconds);
        best_long = best_long.min(long.cost(0)?.seconds);
    }
    Ok(best_long - best_short)
}

/// Each of its measurements is in seconds.
struct Timer<'a> {
    binary: &'a Path,
    folder: &'a Path,
}

impl Timer<'_> {
    fn readers(&self, nodes: usize, readers: usize) -> Outcome<f64> {
        let service = services::with_readers(nodes, readers);
        self.one_event(&service, RUNS / readers, "busy", "nodes.busy_reader[0].seen")
    }

    fn aggregate(&self, instances: usize) -> Outcome<f64> {
        self.one_event(&services::with_workers(instances), READS / instances, "worker[7]", "nodes.board.total")
    }

    fn workflow(&self, steps: usize) -> Outcome<f64> {
        self.one_event(&services::with_workflow(steps), STEPS / steps, "source", "nodes.source.level")
    }

    /// One timer fires each minute, beside 1,000 timers and invariants that have nothing to do.
    fn wait(&self, minutes: usize) -> Outcome<f64> {
        let steps = |minutes: usize| format!("- wait: {minutes} m\n- expect: $(nodes.clock.ticks == {minutes})\n");
        self.scenarios(&services::with_workers(1_000), &steps(0), &steps(minutes))
    }

    /// The mean of so many events, each of which must add one to a value.
    fn one_event(&self, service: &str, events: usize, to: &str, value: &str) -> Outcome<f64> {
        let send = format!("- send: {{ to: '{to}', event: raised }}\n");
        let steps = |events: usize| format!("{}- expect: $({value} == {events})\n", send.repeat(events));
        Ok(self.scenarios(service, &steps(1), &steps(events + 1))? / events as f64)
    }

    fn scenarios(&self, service: &str, short_steps: &str, long_steps: &str) -> Outcome<f64> {
        fs::write(self.folder.join("service.yaml"), service)?;
        let simulate = |name: &str, steps: &str| -> Outcome<Job> {
            let scenario = self.folder.join(name);
            fs::write(&scenario, format!("template: service.yaml\nsteps:\n{steps}"))?;
            Ok(Job::new(self.binary, &["simulate"], &scenario))
        };
        difference(&simulate("short.yaml", short_steps)?, &simulate("long.yaml", long_steps)?)
    }

    /// The event of `readers`, as a line of JSON.
    fn request(&self, nodes: usize) -> Outcome<f64> {
        let service = self.folder.join("service.yaml");
        fs::write(&service, services::with_readers(nodes, 10))?;
        let engine = |requests: usize| -> Outcome<Job> {
            let lines = self.folder.join(format!("{requests}.jsonl"));
            let sends = "{\"kind\": \"send\", \"to\": \"busy[0]\", \"event\": \"raised\"}\n".repeat(requests);
            fs::write(&lines, format!("{{\"kind\": \"start\", \"time_ms\": 0}}\n{sends}"))?;
            let script = r#"exec "$0" engine "$1" <"$2""#;
            let words = ["-c", script, &self.binary.to_string_lossy(), &service.to_string_lossy()];
            Ok(Job::new(Path::new("sh"), &words, &lines))
        };
        let short = engine(1)?;
        // The engine refuses a request in its answer, and not by its exit status.
        if !short.output()?.lines().last().is_some_and(|answer| answer.contains("busy_reader[9]")) {
            return Err("the engine's answer does not name the readers".into());
        }
        Ok(difference(&short, &engine(REQUESTS + 1)?)? / REQUESTS as f64)
    }
}
