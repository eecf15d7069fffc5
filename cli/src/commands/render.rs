//! `scarpia render`: writes the Kubernetes manifests of a service, with no cluster.

use std::fs;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use scarpia_kubernetes::{Error, RENDERED_MARK};
use scarpia_project::disk;

use super::kubernetes::{Printer, print, say};
use crate::{Failure, Shared, output, service};

/// Write the Kubernetes manifests of a service, for kubectl, Kustomize, Flux or Argo CD
///
/// It needs no cluster. An object that holds a secret, or needs a value that only a cluster knows, is an error.
#[derive(Args)]
pub struct Arguments {
    /// A TOSCA file, a CSAR or a compiled IR
    path: PathBuf,
    /// Take the values that only a cluster knows from this snapshot, as `scarpia observe` writes it
    #[arg(long, value_name = "SNAPSHOT")]
    from: Option<PathBuf>,
    /// Write a file for each object, and a kustomization.yaml [default: one stream on standard output]
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    output: Option<PathBuf>,
    /// Leave out each object that holds a secret or needs a value that is not known
    #[arg(long)]
    skip_unknown: bool,
    /// The namespace of the objects that name none [default: they stay without one]
    #[arg(short, long, value_name = "NAME")]
    namespace: Option<String>,
    #[command(flatten)]
    shared: Shared,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { path, shared, .. } = &arguments;
    let printer = Printer { path, shared };
    let ir = service::load_with_all_inputs(path, shared)?;
    let snapshot = arguments.from.as_deref().map(|from| load_snapshot(from, shared)).transpose()?;
    let rendered = scarpia_kubernetes::render(ir, snapshot.as_ref(), arguments.namespace.as_deref());
    let rendered = rendered.map_err(|error| printer.fail(error))?;
    if !arguments.skip_unknown && !rendered.left_out.is_empty() {
        let failure = printer.fail(Error::Problems(rendered.left_out));
        say("note: `--from` supplies what a cluster knows, and `--skip-unknown` leaves such objects out");
        return Err(failure);
    }
    rendered.left_out.iter().for_each(|problem| print("left out", problem, path));
    match arguments.output.as_deref().filter(|folder| *folder != Path::new("-")) {
        Some(folder) => write_folder(folder, &rendered.files().map_err(|error| printer.fail(error))?),
        None => output::print(&rendered.stream().map_err(|error| printer.fail(error))?),
    }
}

fn load_snapshot(path: &Path, shared: &Shared) -> Result<scarpia_ir::Ir, Failure> {
    let snapshot = service::load(path, shared)?;
    if snapshot.state.is_none() {
        return Err(Failure::CannotRun(format!("`{}` is no snapshot; `scarpia observe` writes one", path.display())));
    }
    Ok(snapshot)
}

fn is_rendered(file: &Path) -> bool {
    let mark = RENDERED_MARK.trim_end().as_bytes();
    file.is_file() && disk::head(file, mark.len()).is_ok_and(|head| head.starts_with(mark))
}

/// Replaces what an earlier run has written there, and nothing else.
fn write_folder(folder: &Path, files: &[(String, String)]) -> Result<(), Failure> {
    let mut targets = files.iter().map(|(name, _)| folder.join(name));
    if let Some(other) = targets.find(|file| file.symlink_metadata().is_ok() && !is_rendered(file)) {
        return Err(Failure::CannotRun(format!(
            "will not write over `{}`, which `render` has not written",
            other.display()
        )));
    }
    fs::create_dir_all(folder).map_err(|error| Failure::cannot("make", folder.display(), &error))?;
    for (name, text) in files {
        output::write(Some(&folder.join(name)), |out| out.write_all(text.as_bytes()))?;
    }
    let cannot_list = |error| Failure::cannot("read", folder.display(), &error);
    for entry in fs::read_dir(folder).map_err(cannot_list)? {
        let file = entry.map_err(cannot_list)?.path();
        if !files.iter().any(|(name, _)| file.ends_with(name)) && is_rendered(&file) {
            fs::remove_file(&file).map_err(|error| Failure::cannot("remove", file.display(), &error))?;
        }
    }
    Ok(())
}
