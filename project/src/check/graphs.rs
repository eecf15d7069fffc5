//! Compiles every service of a check, and returns a digest of each graph that does not depend on how its text is laid out.

use std::collections::BTreeMap;

use scarpia_compiler::Location;
use scarpia_ir::Text;

use super::discover::Group;
use super::group::{Job, in_parallel, open};

/// By entry file. A service with errors has no graph.
pub type Graphs = BTreeMap<Location, Text>;

pub fn graphs(groups: &[Group]) -> Graphs {
    let mut jobs = Vec::new();
    for group in groups.iter().filter(|group| group.project.errors.is_empty()) {
        let own = group.targets.iter().flat_map(|target| open(target, &group.project).0);
        jobs.extend(own.map(|job| (job, group)));
    }
    let digests = in_parallel(&jobs, |(job, group)| Some((job.entry.file.clone(), digest(job, group)?)));
    digests.into_iter().flatten().collect()
}

fn digest(job: &Job, group: &Group) -> Option<Text> {
    let mut options = job.options(&group.project);
    // A service that fails only by a warning has a graph to keep all the same.
    options.strict = false;
    options.deny.clear();
    options.deny_warnings = false;
    options.omits_locations = true;
    group.session.compile(&job.entry.file, &group.project.files, &options, |_, graph| {
        let mut ir = graph?.ir();
        ir.manifest.sources.clear();
        ir.seal();
        ir.manifest.digest
    })
}
