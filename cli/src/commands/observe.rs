//! `scarpia observe`: reads a Kubernetes cluster into a snapshot, once or for as long as it runs.

use std::path::{Path, PathBuf};

use clap::Args;
use scarpia_grammar::{Limit, Limits};
use scarpia_ir::Ir;
use scarpia_kubernetes::{Error, Problem, Watcher};
use scarpia_project::{disk, overwrite};
use scarpia_simulate::Record;
use scarpia_simulate::report::story_of;

use super::kubernetes::{Cluster, Printer, as_error, inputs, load, print, say};
use crate::{Failure, Shared, output};

/// Read a Kubernetes cluster into a snapshot, for `plan`, `query`, `graph` and `serve`
///
/// A snapshot is the service's IR with the state of its objects. The command changes nothing in the cluster.
#[derive(Args)]
pub struct Arguments {
    /// A TOSCA file, a CSAR or a compiled IR
    path: PathBuf,
    /// Write to this file [default: standard output, or nowhere with --watch]
    #[arg(short, long, value_name = "SNAPSHOT")]
    output: Option<PathBuf>,
    /// Keep running: run handlers on each change, print what they do, and keep the snapshot current
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    cluster: Cluster,
    #[command(flatten)]
    shared: Shared,
}

/// The cluster can give a snapshot of Kubernetes objects again. Any other may be the only record of what is deployed.
fn spare(file: &Path, service: &Path) -> Result<(), Failure> {
    overwrite::spare_services(file)?;
    overwrite::spare_sources(file, service, &[service])?;
    let bytes = disk::read(file, Limit::IrSize, &Limits::default()).unwrap_or_default();
    let is_of_cluster = str::from_utf8(&bytes).is_ok_and(|text| text.contains(scarpia_kubernetes::KIND_KEY));
    if !is_of_cluster {
        overwrite::spare_snapshot(file)?;
    }
    Ok(())
}

fn write(file: Option<&Path>, snapshot: &Ir) -> Result<(), Failure> {
    output::write(file, |out| if output::is_yaml(file) { snapshot.write_yaml(out) } else { snapshot.write_json(out) })
}

pub fn run(mut arguments: Arguments) -> Result<(), Failure> {
    let Arguments { path, shared, .. } = &arguments;
    let file = arguments.output.as_deref();
    file.map_or(Ok(()), |file| spare(file, path))?;
    let ir = load(file, path, shared)?;
    let connection = arguments.cluster.connection(&ir, path)?;
    let inputs = inputs(&ir).map_err(|error| Printer { path, shared }.fail(error))?;
    if arguments.watch {
        say("Watching. The operations that handlers call are reported, and not run.");
        let ended = scarpia_kubernetes::watch(ir, inputs, &connection, &mut arguments);
        return ended.map_err(|error| Printer { path: &arguments.path, shared: &arguments.shared }.fail(error));
    }
    let observed =
        scarpia_kubernetes::observe(ir, inputs, &connection).map_err(|error| Printer { path, shared }.fail(error))?;
    observed.warnings.iter().for_each(|warning| print("warning", warning, path));
    write(file, &observed.snapshot)
}

impl Watcher for Arguments {
    fn warn(&mut self, problem: &Problem) {
        print("warning", problem, &self.path);
    }

    fn trace(&mut self, records: Vec<Record>) -> Result<(), Error> {
        output::print(&story_of(records)).map_err(as_error)
    }

    fn snapshot(&mut self, snapshot: &Ir) -> Result<(), Error> {
        self.output.as_deref().map_or(Ok(()), |file| write(Some(file), snapshot)).map_err(as_error)
    }
}
