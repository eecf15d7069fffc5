//! Times every tool on the same valid files, and prints Scarpia's lead over the fastest peer.

use std::path::Path;

use super::tools::Tool;
use crate::Outcome;
use crate::markdown::{self, Target, judged};
use crate::measure::{Cost, End, TIME_OUT};
use crate::shapes::{self, Dialect, Lookup};

/// Each number of nodes, with the lead that Scarpia must have there.
pub const SIZES: [(usize, f64); 4] = [(8, 1.0), (100, 1.0), (1_000, 1.0), (10_000, 10.0)];

const ROUNDS: usize = 15;

/// A tool sits out the rest of the rounds once it has spent this long on a file.
const SECONDS_PER_TOOL: f64 = 4.0;

#[derive(Clone, Copy)]
pub enum Finish {
    Accepted(Cost),
    Refused,
    Crashed,
    TimedOut,
}

/// One tool's finish at each of the [`SIZES`].
pub struct Lane {
    pub tool: &'static str,
    pub finishes: Vec<Finish>,
}

/// All tools on one dialect. Scarpia has the first lane.
pub struct Race {
    pub dialect: Dialect,
    pub lanes: Vec<Lane>,
}

pub fn run(tools: &[Tool], dialect: Dialect, inputs: &Path) -> Outcome<Race> {
    let mut lanes: Vec<_> = tools.iter().map(|tool| Lane { tool: tool.name, finishes: Vec::new() }).collect();
    for (nodes, _) in SIZES {
        eprintln!("timing {nodes} nodes of TOSCA {dialect}");
        let folder = inputs.join(format!("{dialect}/{nodes}-nodes"));
        let file = shapes::write(&folder, &shapes::cells(nodes, dialect, Lookup::Name))?;
        for (lane, finish) in lanes.iter_mut().zip(best_in_turn(tools, &file)?) {
            lane.finishes.push(finish);
        }
    }
    Ok(Race { dialect, lanes })
}

fn best_in_turn(tools: &[Tool], file: &Path) -> Outcome<Vec<Finish>> {
    let unmeasured = Finish::Accepted(Cost { seconds: f64::INFINITY, bytes: f64::INFINITY });
    let mut standings = vec![(unmeasured, 0.0); tools.len()];
    for _ in 0..ROUNDS {
        for (tool, (finish, spent)) in tools.iter().zip(&mut standings) {
            let Finish::Accepted(best) = *finish else { continue };
            if *spent >= SECONDS_PER_TOOL {
                continue;
            }
            let (end, cost) = tool.job(file).run()?;
            *spent += cost.seconds;
            *finish = match end {
                End::Status(0) => Finish::Accepted(if cost.seconds < best.seconds { cost } else { best }),
                End::Status(1) => Finish::Refused,
                End::Status(_) | End::Signal => Finish::Crashed,
                End::TimedOut => Finish::TimedOut,
            };
        }
    }
    Ok(standings.into_iter().map(|(finish, _)| finish).collect())
}

pub fn print(races: &[Race]) {
    for race in races {
        let mut heading = vec![format!("TOSCA {}", race.dialect)];
        heading.extend(SIZES.map(|(nodes, _)| format!("{} nodes", markdown::count(nodes))));
        heading.push("Peak memory at the last".to_owned());
        markdown::heading(&heading);
        for lane in &race.lanes {
            let mut row = vec![format!("`{}`", lane.tool)];
            row.extend(lane.finishes.iter().map(describe));
            row.push(match lane.finishes.last() {
                Some(Finish::Accepted(cost)) => format!("{:.0} MB", cost.bytes / 1e6),
                _ => String::new(),
            });
            markdown::row(&row);
        }
        let mut row = vec!["Fastest peer, times `scarpia`".to_owned()];
        row.extend((0..SIZES.len()).map(|size| lead(race, size)));
        row.push(String::new());
        markdown::row(&row);
    }
}

fn describe(finish: &Finish) -> String {
    match finish {
        Finish::Accepted(cost) => markdown::time(cost.seconds),
        Finish::Refused => "refuses".to_owned(),
        Finish::Crashed => "crashes".to_owned(),
        Finish::TimedOut => format!("over {} s", TIME_OUT.as_secs()),
    }
}

fn lead(race: &Race, size: usize) -> String {
    let seconds = |lane: &Lane| match lane.finishes[size] {
        Finish::Accepted(cost) => Some(cost.seconds),
        _ => None,
    };
    match (seconds(&race.lanes[0]), race.lanes[1..].iter().filter_map(seconds).reduce(f64::min)) {
        (Some(ours), Some(theirs)) => judged(theirs / ours, Target::AtLeast(SIZES[size].1)),
        (Some(_), None) => "none finishes".to_owned(),
        (None, _) => "**misses**".to_owned(),
    }
}
