//! `scarpia plan`: shows the steps from one revision of a service to another, or writes a playbook that takes them.

mod outside;
pub(super) mod refusal;

use std::fs;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use scarpia_ansible::Paths;
use scarpia_ir::Ir;
use scarpia_plan::backend::Sides;
use scarpia_plan::{Options, Plan};
use scarpia_project::{Project, archive, disk, files, package};

use crate::report::{Reporter, printable};
use crate::{Failure, Shared, output, service};

/// The exit status of `--detailed-exitcode` when something would change.
const WOULD_CHANGE: i32 = 3;

/// Show what would change, why, and in which order, or write that as an Ansible playbook
///
/// NEW and OLD are each a TOSCA file, a CSAR or a compiled IR. OLD may also be a snapshot, which is an IR with the
/// state that was observed of it. Input values apply to both, so to compare two sets of them, compile OLD first.
#[derive(Args)]
pub struct Arguments {
    /// The service as it should be [default: that of OLD, to find drift in a snapshot]
    #[arg(required_unless_present = "from")]
    pub(crate) new: Option<PathBuf>,
    /// The service as it is [default: nothing]
    #[arg(long, value_name = "OLD")]
    pub(crate) from: Option<PathBuf>,
    /// Delete everything in OLD, or in NEW if there is no OLD
    #[arg(long)]
    destroy: bool,
    /// The most steps that may run together
    #[arg(long, value_name = "N")]
    parallel: Option<NonZeroUsize>,
    /// What to write [default: json if FILE ends in .json, ansible for .yaml or .yml, otherwise text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to this file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Exit with status 3 if anything would change
    #[arg(long)]
    detailed_exitcode: bool,
    /// Let the plan delete or replace this protected template or node; may be repeated
    #[arg(long, value_name = "NAME")]
    unprotect: Vec<String>,
    /// Label the value of a sensitive input; a label other than the snapshot's is a change
    #[arg(long, value_name = "NAME=LABEL", value_parser = label, help_heading = "Inputs")]
    input_version: Vec<(String, String)>,
    #[command(flatten)]
    pub(crate) shared: Shared,
}

#[derive(ValueEnum, Clone, Copy, PartialEq)]
enum Format {
    /// For a reviewer
    Text,
    /// For a program: see `scarpia schema plan`
    Json,
    /// An Ansible playbook that carries the plan out
    Ansible,
}

fn label(text: &str) -> Result<(String, String), String> {
    let (name, label) = text.split_once('=').filter(|(_, label)| !label.is_empty()).ok_or("write NAME=LABEL")?;
    Ok((name.to_owned(), label.to_owned()))
}

/// The two revisions that the arguments name, and the options for planning between them.
pub(crate) struct Request<'a> {
    old_path: Option<&'a Path>,
    new_path: Option<&'a Path>,
    old: Option<Ir>,
    new: Option<Ir>,
    options: Options,
}

impl<'a> Request<'a> {
    pub(crate) fn load(arguments: &'a Arguments) -> Result<Self, Failure> {
        let (old_path, new_path) = match (arguments.from.as_deref(), arguments.new.as_deref()) {
            (from, new) if arguments.destroy => (from.or(new), None),
            (from, new) => (from, new.or(from)),
        };
        let file = arguments.output.as_deref();
        service::spare_arguments(file, arguments.from.iter().chain(&arguments.new))?;
        let (old, new) = load(old_path, new_path, file, &arguments.shared)?;
        let options = options(arguments, new.as_ref().or(old.as_ref()))?;
        refusal::check_names(&arguments.unprotect, old.iter().chain(&new))?;
        Ok(Self { old_path, new_path, old, new, options })
    }

    /// Gives the plan, or reports why there is none.
    pub(crate) fn plan(&self, shared: &Shared) -> Result<Plan, Failure> {
        let plan = scarpia_plan::plan(self.old.as_ref(), self.new.as_ref(), &self.options);
        plan.map_err(|refusals| refusal::report(&refusals, self.old_path, self.new_path, shared))
    }
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let shared = &arguments.shared;
    let file = arguments.output.as_deref();
    let mut request = Request::load(&arguments)?;

    let format = arguments.format.unwrap_or(match output::ending(file).as_str() {
        "json" => Format::Json,
        _ if output::is_yaml(file) => Format::Ansible,
        _ => Format::Text,
    });
    let has_changes = if format == Format::Ansible {
        let Request { old_path, new_path, .. } = request;
        old_path.into_iter().chain(new_path).try_for_each(refuse_wrapper)?;
        let paths = paths(&arguments, old_path, request.old.as_ref())?;
        let old_package = paths.old_package.as_ref().or(paths.package.as_ref());
        let mut lost = Vec::new();
        let sides = [(&mut request.old, old_path, old_package), (&mut request.new, new_path, paths.package.as_ref())];
        for (ir, path, package) in sides {
            if let (Some(ir), Some(path)) = (ir, path) {
                lost.extend(outside::place_files(ir, path, package.map(String::as_str), shared)?);
            }
        }
        lost.sort();
        lost.dedup();
        tell("warning: the playbook will not find these files; give the folder of each, as when compiling", &lost);
        let Request { old, new, options, .. } = &request;
        let playbook = scarpia_ansible::playbook(old.as_ref(), new.as_ref(), options, &paths).map_err(|refusals| {
            // What no format may do is reported alike in each.
            if let Err(failure) = request.plan(shared) {
                return failure;
            }
            tell("error: a playbook cannot carry out this plan", &refusals);
            Failure::Reported
        })?;
        if let Ok(sides) = Sides::new(old.as_ref(), new.as_ref()) {
            tell("note: the plan rests on assumptions", &Vec::from_iter(sides.notes().iter().cloned()));
        }
        tell("note: later events are left to an orchestrator", &playbook.notes);
        output::write(file, |out| out.write_all(playbook.yaml.as_bytes()))?;
        playbook.has_changes
    } else {
        let plan = Box::leak(Box::new(request.plan(shared)?));
        let colour = shared.reporting.color;
        let is_coloured =
            if file.is_some() { colour == crate::shared::Color::Always } else { colour.is_on(&io::stdout()) };
        output::write(file, |out| match format {
            Format::Json => plan.write_json(out),
            _ => out.write_all(plan.to_text(is_coloured).as_bytes()),
        })?;
        plan.has_changes()
    };
    std::process::exit(if has_changes && arguments.detailed_exitcode { WOULD_CHANGE } else { 0 })
}

/// Loads both sides at once, and prints their diagnostics.
fn load(
    old: Option<&Path>,
    new: Option<&Path>,
    output: Option<&Path>,
    shared: &Shared,
) -> Result<(Option<Ir>, Option<Ir>), Failure> {
    let attempt = |path: Option<&Path>, is_superseded: bool| {
        // The old revision need not have every input of the new one.
        let adjust = |project: &mut Project| project.options.skip_unknown_inputs = is_superseded;
        let Some(path) = path else { return Ok(None) };
        let attempt = service::attempt(path, shared, adjust)?;
        service::spare_sources(output, path, &attempt).map(|()| Some(attempt))
    };
    let is_drift = old.is_some() && old == new;
    let (before, after) = rayon::join(|| attempt(old.filter(|_| !is_drift), new.is_some()), || attempt(new, false));
    let (mut before, after) = (before?, after?);
    if let (Some(before), Some(_)) = (&mut before, &after) {
        // Its warnings are past mending.
        before.diagnostics.retain(|it| it.is_error());
    }
    let loaded = || [&before, &after].into_iter().flatten();
    if let Some(path) = new.filter(|_| loaded().all(|it| it.was_compiled)) {
        service::refuse_inputs(path, shared)?;
    }
    let diagnostics: Vec<_> = loaded().flat_map(|it| it.diagnostics.iter().cloned()).collect();
    if let Some(any) = loaded().find(|_| !diagnostics.is_empty()) {
        let paths: Vec<&Path> = [new, old].into_iter().flatten().collect();
        let imports = loaded().flat_map(|it| it.imports.clone()).collect();
        let reporter = Reporter::new(&shared.reporting, &paths).with_imports(imports);
        service::tell(&reporter, &diagnostics, &any.limits, shared)?;
    }
    let [before, after] = [before, after].map(|side| side.map(|it| it.ir.ok_or(Failure::Reported)).transpose());
    let (before, after) = (before?, after?);
    Ok((if is_drift { after.clone() } else { before }, after))
}

/// A playbook unpacks one archive, and would find no script in the wrapper of a CSAR.
fn refuse_wrapper(path: &Path) -> Result<(), Failure> {
    let file = disk::argument(path)?;
    let Some(inner) = package::wrapped(&file, &Project::for_entry(&file).files) else { return Ok(()) };
    let name = inner.file_name();
    Err(Failure::CannotRun(format!("a playbook needs the CSAR itself: take `{name}` out of `{}`", path.display())))
}

fn tell(heading: &str, lines: &[String]) {
    if !lines.is_empty() {
        let lines: String = lines.iter().map(|line| format!("  - {}\n", printable(line))).collect();
        let _ = write!(io::stderr(), "{heading}\n{lines}");
    }
}

fn options(arguments: &Arguments, ir: Option<&Ir>) -> Result<Options, Failure> {
    let is_secret = |name: &str| ir.and_then(|ir| ir.inputs.get(name)).is_some_and(|input| input.sensitive);
    if let Some((name, _)) = arguments.input_version.iter().find(|(name, _)| !is_secret(name)) {
        return Err(Failure::CannotRun(format!("--input-version: the service has no sensitive input `{name}`")));
    }
    let versions = arguments.input_version.iter().map(|(name, label)| (name.as_str().into(), label.as_str().into()));
    let unprotect = arguments.unprotect.iter().map(|name| name.as_str().into()).collect();
    Ok(Options { parallel: arguments.parallel, input_versions: versions.collect(), unprotect })
}

/// Where the playbook looks for files and leaves its snapshot, unless its variables say otherwise.
fn paths(arguments: &Arguments, old_path: Option<&Path>, old: Option<&Ir>) -> Result<Paths, Failure> {
    let absolute =
        |path: &Path| fs::canonicalize(path).ok().filter(|_| !output::is_descriptor(path))?.to_str().map(str::to_owned);
    let root = |path: &Path| {
        let file = disk::argument(path).ok().filter(|_| !output::is_descriptor(path))?;
        if path.is_file() && disk::head(path, 8 << 10).is_ok_and(|head| archive::Format::of_bytes(&head).is_some()) {
            return absolute(path);
        }
        let folder = if path.is_dir() { file } else { file.folder() };
        absolute(disk::path(&package::root_above(&folder).unwrap_or(folder)))
    };
    let is_snapshot = old.is_some_and(|old| old.state.is_some());
    let mut snapshot = None;
    if let Some(path) = old_path.filter(|path| is_snapshot && path.is_file()).and_then(absolute) {
        let bytes = fs::read(&path).map_err(|error| Failure::cannot("read", &path, &error))?;
        snapshot = Some((path, files::hex_sha256(&bytes)));
    }
    // A snapshot names the folder of each instance itself.
    let recorded = old
        .and_then(|old| old.state.as_ref()?.iter().find(|(key, it)| it.package.is_some() && !key.starts_with("old:")));
    let recorded = recorded.and_then(|(_, state)| state.package.as_deref().map(str::to_owned));
    let package = arguments.new.as_deref().and_then(root).or(recorded).or_else(|| old_path.and_then(root));
    Ok(Paths { package, old_package: old_path.filter(|_| !is_snapshot).and_then(root), snapshot })
}
