//! Turns what a command is given, be it a template, a CSAR, an IR or a snapshot, into a verified [`Ir`].

use std::path::{Path, PathBuf};

use scarpia_compiler::internal::{Emitter, Session};
use scarpia_compiler::{Diagnostic, Location, SourceFile};
use scarpia_grammar::{Limit, Limits, top_level_value};
use scarpia_ir::Ir;

use crate::files::archive::Format;
use crate::files::disk;
use crate::package::{self, Entry};
use crate::project::{Home, Project};
use crate::report::Reporter;
use crate::{Failure, Shared, compiled, output};

/// Nearly every file says in its first bytes what it is.
const HEAD_BYTES: usize = 8 << 10;

/// Gives the IR and prints any warnings, or prints the errors and fails.
/// Input values apply to a template or a CSAR: a compiled IR comes as it is.
pub fn load(path: &Path, shared: &Shared) -> Result<Ir, Failure> {
    let attempt = attempt(path, shared, |_| {})?;
    if !attempt.diagnostics.is_empty() {
        Reporter::new(&shared.reporting, &[path]).print(&attempt.diagnostics, &attempt.limits)?;
    }
    attempt.ir.ok_or(Failure::Reported)
}

/// The outcome of loading a service.
pub struct Attempt {
    /// `None` if one of the diagnostics is an error.
    pub ir: Option<Ir>,
    pub diagnostics: Vec<Diagnostic>,
    /// Every file and folder on disk that the outcome depends on, also those that were missing.
    pub files: Vec<Location>,
    /// The limits that applied, for [`Reporter::print`].
    pub limits: Limits,
    /// Whether the file was an IR or a snapshot already.
    pub was_compiled: bool,
}

/// Like [`load`], but prints no diagnostics. `adjust` may first change the options, or add inputs.
/// It fails only with [`Failure::CannotRun`].
pub fn attempt(path: &Path, shared: &Shared, adjust: impl FnOnce(&mut Project)) -> Result<Attempt, Failure> {
    let (mut project, target) = open(path, shared)?;
    adjust(&mut project);
    let (ir, diagnostics) = build(&project, &target, &Session::default(), |diagnostics, built| match built {
        Some(Built::Graph(graph)) => (Some(graph.ir()), diagnostics),
        Some(Built::Ir(ir)) => (Some(*ir), diagnostics),
        None => (None, diagnostics),
    });
    let was_compiled = matches!(target, Target::Compiled(_));
    Ok(Attempt { ir, diagnostics, files: project.files.touched(), limits: project.options.limits, was_compiled })
}

/// A file or folder on disk, by what it holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Target {
    Template(Location),
    /// An archive, or a folder.
    Package(Location),
    Compiled(Location),
}

pub(crate) fn open(path: &Path, shared: &Shared) -> Result<(Project, Target), Failure> {
    let location = disk::argument(path)?;
    let mut project = Project::open(Home::of(&location), shared)?;
    let target = identify(path, location, &mut project)?;
    Ok((project, target))
}

pub(crate) fn identify(path: &Path, file: Location, project: &mut Project) -> Result<Target, Failure> {
    let target = classify(path, file, project)?;
    let package = match &target {
        Target::Package(package) => Some(package.clone()),
        Target::Template(file) => Some(crate::package::root_above(&file.folder()).unwrap_or_else(|| file.folder())),
        Target::Compiled(_) => None,
    };
    project.locate_picks(package.as_ref())?;
    Ok(target)
}

/// What is neither an archive nor an IR is taken for a template, so that the compiler says what is wrong with it.
fn classify(path: &Path, file: Location, project: &mut Project) -> Result<Target, Failure> {
    if path.is_dir() {
        return Ok(Target::Package(file));
    }
    project.admit(path, &file)?;
    let head =
        |length| project.files.head(&file, length).map_err(|error| Failure::cannot("read", path.display(), &error));
    let start = head(HEAD_BYTES)?;
    if Format::of_bytes(&start).or(Format::of_name(file.file_name())).is_some() {
        return Ok(Target::Package(file));
    }
    let is_whole = start.len() < HEAD_BYTES;
    let (start, _) = SourceFile::decode("", start);
    let mut is_ir = is_ir_by_keys(start.text());
    if is_ir.is_none() && !is_whole {
        let bytes = project.files.read_up_to(&file, Limit::FileSize).unwrap_or_default();
        is_ir = is_ir_by_keys(SourceFile::decode("", bytes).0.text());
    }
    // JSON with neither key is most likely an IR that was cut off.
    let is_ir = is_ir.unwrap_or_else(|| start.text().starts_with('{') && file.file_name().ends_with(".json"));
    Ok(if is_ir { Target::Compiled(file) } else { Target::Template(file) })
}

/// The version key that comes first decides: in JSON, the other may be a key of the user's own data.
fn is_ir_by_keys(text: &str) -> Option<bool> {
    let found = |(key, is_ir)| Some((top_level_value(text, key)?.as_ptr(), is_ir));
    [("tosca_definitions_version", false), ("ir_version", true)]
        .into_iter()
        .filter_map(found)
        .min()
        .map(|(_, is_ir)| is_ir)
}

/// A service with no errors.
pub(crate) enum Built<'a, 'graph> {
    /// It can be written without ever being whole in memory.
    Graph(&'a Emitter<'graph>),
    Ir(Box<Ir>),
}

/// Calls `finish` once, with the diagnostics and, if none is an error, the service.
pub(crate) fn build<R>(
    project: &Project,
    target: &Target,
    session: &Session,
    finish: impl FnOnce(Vec<Diagnostic>, Option<Built<'_, '_>>) -> R,
) -> R {
    let Project { options, files, errors, .. } = project;
    let (entry, mut diagnostics) = match target {
        _ if !errors.is_empty() => return finish(errors.clone(), None),
        Target::Compiled(file) => {
            return match compiled::read(file, files, &options.limits) {
                Ok(ir) => finish(Vec::new(), Some(Built::Ir(Box::new(ir)))),
                Err(errors) => finish(errors, None),
            };
        }
        Target::Template(file) => (Some(Entry::of_file(file.clone())), Vec::new()),
        Target::Package(package) => package::open(package, files, &options.limits),
    };
    diagnostics = project.judge(diagnostics);
    let Some(entry) = entry else { return finish(diagnostics, None) };
    session.compile(&entry.file, files, &entry.options(options), |found, graph| {
        diagnostics.extend(found);
        project.save_lock(&diagnostics);
        let graph = graph.filter(|_| !diagnostics.iter().any(Diagnostic::is_error));
        finish(diagnostics, graph.map(Built::Graph))
    })
}

/// Fails if writing the file would destroy a service, one of those paths, or a file that sets one of them up.
pub(crate) fn spare_sources<'p>(
    file: Option<&Path>,
    paths: impl IntoIterator<Item = &'p PathBuf>,
    shared: &Shared,
) -> Result<(), Failure> {
    paths.into_iter().filter(|_| file.is_some()).try_for_each(|path| {
        let project = Project::open(Home::of(&disk::argument(path)?), shared)?;
        output::spare_sources(file, project.settings_files().chain([path.as_path()]))
    })
}

/// Fails if the command line gives inputs to a service that is compiled already.
pub fn refuse_inputs(compiled: &Path, shared: &Shared) -> Result<(), Failure> {
    if shared.input.is_empty() && shared.inputs.is_empty() && shared.defer.is_empty() {
        return Ok(());
    }
    Err(Failure::CannotRun(format!("`{}` is compiled already, so its inputs cannot change", compiled.display())))
}
