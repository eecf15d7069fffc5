//! Compares `check` with other TOSCA processors: how long each takes, and which faults it finds.

mod plot;
mod probes;
mod speed;
mod tools;

use std::path::Path;

use crate::Outcome;
use crate::shapes::Dialect;

const DIALECTS: [Dialect; 2] = [Dialect::V2_0, Dialect::V1_3];

pub fn report(binary: &Path) -> Outcome<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().ok_or("the test suite is in no checkout")?;
    let folder = root.join("target/peers");
    let tools = tools::install(&root.join("testsuite/peers"), &folder, binary)?;

    // The inputs are kept, so that a tool can be asked why it refuses one.
    let inputs = folder.join("inputs");
    let probes = probes::run(&tools, &inputs)?;
    let races = DIALECTS.iter().map(|&dialect| speed::run(&tools, dialect, &inputs)).collect::<Outcome<Vec<_>>>()?;
    speed::print(&races);
    probes::print(&probes);
    plot::write(&races, &root.join("docs/performance.svg"))
}
