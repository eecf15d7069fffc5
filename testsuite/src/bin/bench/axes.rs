//! Shows how the time and memory of `check` grow when one thing in its input grows tenfold.

use std::path::Path;
use std::time::Duration;

use crate::markdown::{self, Target, judged};
use crate::measure::{Cost, Job};
use crate::ratio::{quartiles, rounds};
use crate::{Outcome, shapes};

const TIME_PER_AXIS: Duration = Duration::from_secs(8);
const GROWTH: Target = Target::AtMost(12.0);

pub struct Axis {
    pub name: &'static str,
    grows: &'static str,
    shape: fn(usize) -> shapes::Files,
    /// The larger of the two sizes.
    size: usize,
    /// The exit status that `check` must have.
    status: i32,
}

pub const ALL: &[Axis] = &[
    Axis { name: "nodes", grows: "nodes", shape: shapes::nodes, size: 100_000, status: 0 },
    Axis { name: "filters", grows: "nodes found by filter", shape: shapes::filters, size: 100_000, status: 0 },
    Axis { name: "bounds", grows: "nodes found by a lower bound", shape: shapes::bounds, size: 100_000, status: 0 },
    Axis { name: "count", grows: "one template's `count`", shape: shapes::count, size: 100_000, status: 0 },
    Axis { name: "handlers", grows: "instances with handlers", shape: shapes::handlers, size: 100_000, status: 0 },
    Axis { name: "types", grows: "types", shape: shapes::types, size: 100_000, status: 0 },
    Axis { name: "depth", grows: "depth of inheritance", shape: shapes::depth, size: 100_000, status: 0 },
    Axis {
        name: "members",
        grows: "depth, with a new property a level",
        shape: shapes::members,
        size: 10_000,
        status: 0,
    },
    Axis { name: "files", grows: "files and namespaces", shape: shapes::files, size: 10_000, status: 0 },
    Axis { name: "chain", grows: "length of a value chain", shape: shapes::chain, size: 100_000, status: 0 },
    Axis { name: "errors", grows: "errors", shape: shapes::errors, size: 100_000, status: 1 },
];

pub fn report(binary: &Path, axes: &[Axis]) -> Outcome<()> {
    markdown::heading(&["Axis", "What grows", "To", "`check`", "Growth of time", "Middle half", "Growth of memory"]);
    for axis in axes {
        let rounds = measure(binary, axis)?;
        let growth = quartiles(&rounds, |round| round.large.seconds / round.small.seconds);
        markdown::row(&[
            format!("`{}`", axis.name),
            axis.grows.to_owned(),
            markdown::count(axis.size),
            markdown::time(quartiles(&rounds, |round| round.large.seconds).median),
            judged(growth.median, GROWTH),
            markdown::middle_half(&growth),
            judged(quartiles(&rounds, |round| round.large.bytes / round.small.bytes).median, GROWTH),
        ]);
    }
    Ok(())
}

struct Round {
    small: Cost,
    large: Cost,
}

fn measure(binary: &Path, axis: &Axis) -> Outcome<Vec<Round>> {
    let folder = tempfile::tempdir()?;
    let job = |size: usize| {
        let entry = shapes::write(&folder.path().join(size.to_string()), &(axis.shape)(size));
        entry.map(|entry| Job::new(binary, &["check"], &entry))
    };
    let (small, large) = (job(axis.size / 10)?, job(axis.size)?);
    let cost = |job: &Job| job.cost(axis.status);
    rounds(TIME_PER_AXIS, || {
        // One short run can slip between disturbances that the long one meets. The mean of four around it seldom does.
        let [a, b, large, c, d] = [cost(&small)?, cost(&small)?, cost(&large)?, cost(&small)?, cost(&small)?];
        let mean = |figure: fn(Cost) -> f64| [a, b, c, d].map(figure).iter().sum::<f64>() / 4.0;
        Ok(Round { small: Cost { seconds: mean(|cost| cost.seconds), bytes: mean(|cost| cost.bytes) }, large })
    })
}
