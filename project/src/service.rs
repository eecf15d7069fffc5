//! Turns a path, be it a template, a CSAR, an IR or a snapshot, into a verified [`Ir`] and diagnostics.

use std::path::{Path, PathBuf};

use scarpia_compiler::internal::{Emitter, Session, is_tosca};
use scarpia_compiler::{Code, Diagnostic, Location, SourceFile, Sources};
use scarpia_grammar::{Limits, VERSION_KEY, top_level_value};
use scarpia_ir::Ir;

use crate::archive::Format;
use crate::diagnostics::{Findings, Imports, whole};
use crate::error::Error;
use crate::home::Home;
use crate::package::{self, Entry};
use crate::project::Project;
use crate::settings::Settings;
use crate::{compiled, disk};

/// Nearly every file says in its first bytes what it is.
const HEAD_BYTES: usize = 8 << 10;

/// The outcome of loading a service.
pub struct Attempt {
    /// `None` if one of the diagnostics is an error.
    pub ir: Option<Ir>,
    pub diagnostics: Vec<Diagnostic>,
    /// Every file and folder on disk that the outcome depends on, also those that were missing.
    pub files: Vec<Location>,
    /// Those that no output may replace.
    pub sources: Vec<PathBuf>,
    pub imports: Imports,
    /// The limits that applied. One of them says how many diagnostics to show.
    pub limits: Limits,
    /// Whether the file was an IR or a snapshot already.
    pub was_compiled: bool,
    /// The inputs that were given a value and stay open, so that the IR does not have it.
    pub unused_inputs: Vec<UnusedInput>,
    /// Why scarpia.lock could not be written. A checkout that is read-only is no reason to fail.
    pub lock_error: Option<Error>,
}

pub struct UnusedInput {
    pub name: String,
    /// Whether the value comes from scarpia.toml, and not from the caller.
    pub is_configured: bool,
}

/// Input values apply to a template or a CSAR: a compiled IR comes as it is.
pub fn load(path: &Path, settings: Settings) -> Result<Attempt, Error> {
    Ok(Service::open(path, settings)?.load())
}

/// A service that has been found and not yet read. Its project's options may still be changed.
pub struct Service {
    pub project: Project,
    pub(crate) target: Target,
}

/// What [`Service::build`] hands over.
pub struct Build<'a, 'graph> {
    pub diagnostics: Vec<Diagnostic>,
    /// `None` if one of the diagnostics is an error.
    pub built: Option<Built<'a, 'graph>>,
    /// Why scarpia.lock could not be written.
    pub lock_error: Option<Error>,
}

impl Build<'_, '_> {
    fn failed(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, built: None, lock_error: None }
    }
}

/// A service with no errors.
pub enum Built<'a, 'graph> {
    /// It can be written without ever being whole in memory.
    Graph(&'a Emitter<'graph>),
    Ir(Box<Ir>),
}

impl Service {
    pub fn open(path: &Path, settings: Settings) -> Result<Self, Error> {
        if let Some(bytes) = settings.in_memory.get(path).cloned() {
            let file = disk::locate(path).map_err(|error| Error::cannot("read", path.display(), &error))?;
            let mut project = Project::open(Home::none(&file), settings)?;
            project.files.insert(file.clone(), bytes);
            return Ok(Self { project, target: Target::Compiled(file) });
        }
        let location = disk::argument(path)?;
        let mut project = Project::open(Home::of(&location), settings)?;
        let target = identify(path, location, &mut project)?;
        Ok(Self { project, target })
    }

    /// Whether it is an IR or a snapshot already.
    pub fn is_compiled(&self) -> bool {
        matches!(self.target, Target::Compiled(_))
    }

    pub fn load(&self) -> Attempt {
        self.build(|Build { diagnostics, built, lock_error }| {
            let unused_inputs = match &built {
                Some(Built::Graph(graph)) => self.unused_inputs(graph),
                _ => Vec::new(),
            };
            let ir = built.map(|built| match built {
                Built::Graph(graph) => graph.ir(),
                Built::Ir(ir) => *ir,
            });
            let files = self.project.files.touched();
            let limits = self.project.options.limits;
            let sources = self.project.sources();
            let imports = self.project.files.imports();
            let was_compiled = self.is_compiled();
            Attempt { ir, diagnostics, files, sources, imports, limits, was_compiled, unused_inputs, lock_error }
        })
    }

    fn unused_inputs(&self, graph: &Emitter<'_>) -> Vec<UnusedInput> {
        let unused = graph.unused_inputs.iter().map(|input| UnusedInput {
            name: input.name.clone(),
            is_configured: self.project.configures_inputs(&input.source),
        });
        unused.collect()
    }

    /// Calls `finish` once, while the compiler's graph still lives.
    pub fn build<R>(&self, finish: impl FnOnce(Build<'_, '_>) -> R) -> R {
        let Project { options, files, errors, .. } = &self.project;
        if !errors.is_empty() {
            return finish(Build::failed(errors.clone()));
        }
        let (entry, diagnostics) = match &self.target {
            Target::Compiled(file) => return finish(self.read_compiled(file)),
            Target::Template(file) => (Some(Entry::of_file(file.clone())), Vec::new()),
            Target::Package(package) => package::open(package, files, &options.limits),
        };
        let mut diagnostics = self.project.judge(diagnostics);
        let Some(entry) = entry else { return finish(Build::failed(diagnostics)) };
        Session::default().compile(&entry.file, files, &entry.options(options), |found, graph| {
            diagnostics.extend(found);
            let lock_error = self.project.save_lock(&diagnostics).err();
            let has_errors = diagnostics.iter().any(Diagnostic::is_error);
            let built = if has_errors { None } else { graph.map(Built::Graph) };
            finish(Build { diagnostics, built, lock_error })
        })
    }

    fn read_compiled<'a, 'graph>(&self, file: &Location) -> Build<'a, 'graph> {
        match compiled::read(file, &self.project.files, &self.project.options.limits) {
            Ok(ir) => Build { diagnostics: Vec::new(), built: Some(Built::Ir(Box::new(ir))), lock_error: None },
            Err(errors) => Build::failed(errors),
        }
    }
}

/// Checks a file that must be an IR or a snapshot.
pub fn verify(path: &Path, settings: Settings) -> Result<Findings, Error> {
    if path.is_dir() {
        return Err(Error::new(format!("cannot read `{}`: it is a folder", path.display())));
    }
    let Service { project, target } = Service::open(path, settings)?;
    let limits = project.options.limits;
    let not_compiled = |file, what: &str| {
        let error = Diagnostic::new(Code::InvalidIr, whole(file), format!("this is {what}, not an IR"));
        vec![error.help("`scarpia check` checks it, and `scarpia compile` makes its IR")]
    };
    let diagnostics = match &target {
        _ if !project.errors.is_empty() => project.errors,
        Target::Package(file) => not_compiled(file, "an archive"),
        Target::Template(file) if project.files.read(file).is_ok_and(|bytes| is_tosca(&bytes)) => {
            not_compiled(file, "a TOSCA file")
        }
        Target::Template(file) | Target::Compiled(file) => {
            compiled::read(file, &project.files, &limits).err().unwrap_or_default()
        }
    };
    Ok(Findings { diagnostics, limits, imports: Imports::new(), lock_errors: Vec::new() })
}

/// A file or folder on disk, by what it holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Target {
    Template(Location),
    /// An archive, or a folder.
    Package(Location),
    Compiled(Location),
}

/// Tells what a path holds, and looks there for the project's substituting templates.
pub(crate) fn identify(path: &Path, file: Location, project: &mut Project) -> Result<Target, Error> {
    let target = classify(path, file, project)?;
    let package = match &target {
        Target::Package(package) => package::wrapped(package, &project.files).or_else(|| Some(package.clone())),
        Target::Template(file) => Some(package::root_above(&file.folder()).unwrap_or_else(|| file.folder())),
        Target::Compiled(_) => None,
    };
    project.locate_substitutes(package.as_ref())?;
    Ok(target)
}

/// What is neither an archive nor an IR is taken for a template, so that the compiler says what is wrong with it.
fn classify(path: &Path, file: Location, project: &mut Project) -> Result<Target, Error> {
    if path.is_dir() {
        return Ok(Target::Package(file));
    }
    project.admit(path, &file)?;
    let head = project.files.head(&file, HEAD_BYTES).map_err(|error| Error::cannot("read", path.display(), &error))?;
    if Format::of_bytes(&head).or(Format::of_name(file.file_name())).is_some() {
        return Ok(Target::Package(file));
    }
    let is_whole = head.len() < HEAD_BYTES;
    let (head, _) = SourceFile::decode("", head);
    let mut is_ir = is_ir_by_keys(head.text());
    if is_ir.is_none() && !is_whole {
        let bytes = project.files.read(&file).unwrap_or_default();
        let (source, _) = SourceFile::decode("", bytes);
        is_ir = is_ir_by_keys(source.text());
    }
    // JSON with neither key is most likely an IR that was cut off.
    let is_ir = is_ir.unwrap_or_else(|| head.text().starts_with('{') && file.file_name().ends_with(".json"));
    Ok(if is_ir { Target::Compiled(file) } else { Target::Template(file) })
}

/// The version key that comes first decides: in JSON, the other may be a key of the user's own data.
fn is_ir_by_keys(text: &str) -> Option<bool> {
    // Each value is a slice of the text, so the lower address comes first.
    let position = |key| top_level_value(text, key).map(str::as_ptr);
    match (position("ir_version"), position(VERSION_KEY)) {
        (Some(ir), Some(template)) => Some(ir < template),
        (Some(_), None) => Some(true),
        (None, Some(_)) => Some(false),
        (None, None) => None,
    }
}
