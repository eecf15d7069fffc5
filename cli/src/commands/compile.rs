//! `scarpia compile`: writes the IR.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use scarpia_project::service::{Build, Built, Service};
use scarpia_project::{Project, overwrite};

use crate::failure::{Failure, exit};
use crate::output;
use crate::report::{Reporter, warn_of};
use crate::service::refuse_inputs;
use crate::shared::Shared;

/// Write the IR of a service: its resolved graph, as one JSON or YAML file
///
/// An input with no value and no default stays open in the IR, for run time to supply. A file of types alone gives an
/// IR with no nodes. A compiled IR is verified and written again, which converts it between JSON and YAML.
#[derive(Args)]
pub struct Arguments {
    /// A TOSCA file, a CSAR (packed or not), or a compiled IR
    path: PathBuf,
    /// Write to this file, which is left alone if there is an error [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The syntax of the IR [default: yaml if FILE ends in .yaml or .yml, otherwise json]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(ValueEnum, Clone, Copy)]
enum Format {
    Json,
    Yaml,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { path, shared, .. } = &arguments;
    let service = Service::open(path, shared.into())?;
    if service.is_compiled() {
        refuse_inputs(path, shared)?;
    }
    service.build(|build| exit(finish(build, &arguments, &service.project)))
}

fn finish(build: Build<'_, '_>, arguments: &Arguments, project: &Project) -> Result<(), Failure> {
    warn_of(&build.lock_error);
    let reporter = Reporter::new(&arguments.shared.reporting, &[&arguments.path]).with_imports(project.files.imports());
    reporter.print(&build.diagnostics, &project.options.limits)?;
    let built = build.built.ok_or(Failure::Reported)?;

    let file = arguments.output.as_deref();
    if let Some(file) = file {
        let path = &arguments.path;
        overwrite::spare_services(file)?;
        overwrite::spare_sources(file, path, &project.sources())?;
        if let Built::Ir(ir) = &built {
            overwrite::spare_files_of(file, path, ir)?;
        }
        // Converting a snapshot in place keeps its state.
        if !overwrite::is_same_file(file, path) {
            overwrite::spare_snapshot(file)?;
        }
    }
    let format = arguments.format.unwrap_or(if output::is_yaml(file) { Format::Yaml } else { Format::Json });
    output::write(file, |out| match (built, format) {
        (Built::Graph(graph), Format::Json) => graph.write_json(out),
        // The process is about to end, and freeing the IR would only cost time.
        (Built::Graph(graph), Format::Yaml) => Box::leak(Box::new(graph.ir())).write_yaml(out),
        (Built::Ir(mut ir), format) => {
            // Fields of a later minor version were dropped in reading, and the digest covered them.
            ir.seal();
            if matches!(format, Format::Yaml) { ir.write_yaml(out) } else { ir.write_json(out) }
        }
    })
}
