//! Turns a file, a folder, a CSAR or the name of a built-in profile into its flattened types, or else its errors.

use std::path::Path;

use scarpia_compiler::internal::profile::{Profile, Start};
use scarpia_compiler::internal::{Session, is_tosca};
use scarpia_compiler::{Diagnostic, Location, Options, SourceError, SourceFile, Sources};
use scarpia_grammar::{VERSION_KEY, has_service, has_types};
use serde_json::json;

use crate::diagnostics::Findings;
use crate::error::Error;
use crate::home::Home;
use crate::names::has_tosca_extension;
use crate::package::{self, Entry};
use crate::project::Project;
use crate::service::{Service, Target};
use crate::settings::Settings;
use crate::{Files, disk};

/// The file in memory that imports all those of a folder. A walk passes over such a name, so no listed file has it.
const GATHERING: &str = ".scarpia-folder.yaml";

pub struct Loaded {
    /// `None` if there are errors.
    pub profile: Option<Profile>,
    /// Only errors are among its diagnostics. Warnings are for a check to tell.
    pub findings: Findings,
    pub options: Options,
}

type Outcome = Result<Profile, Vec<Diagnostic>>;

/// A file wins over a built-in profile of the same name.
pub fn load(path: &Path, settings: Settings) -> Result<Loaded, Error> {
    if !settings.inputs.is_empty() || !settings.input_files.is_empty() || !settings.defer.is_empty() {
        return Err(Error::new("only the types are read, so there are no inputs to give"));
    }
    if let Some(name) = path.to_str().filter(|_| !disk::may_exist(path)) {
        let project = Project::open(Home::of(&disk::argument(Path::new("."))?), settings.clone())?;
        if let Some(outcome) = Session::default().builtin_profile(name, &project.options) {
            return Ok(finish(project, outcome));
        }
        if name.contains(':') && !name.contains(['/', '\\']) {
            let names: Vec<String> = Session::builtin_profile_names().map(|name| format!("`{name}`")).collect();
            let names = names.join(", ");
            return Err(Error::new(format!("`{name}` is no file, and none of the built-in profiles: {names}")));
        }
    }
    let Service { mut project, target } = Service::open(path, settings)?;
    let outcome = match target {
        Target::Compiled(_) => {
            return Err(Error::new(format!("`{}` is an IR, which has only a part of its types", path.display())));
        }
        Target::Template(file) => read(&Entry::of_file(file), Start::Main, &project),
        Target::Package(folder) if path.is_dir() && package::meta_files(&folder, &project.files).is_empty() => {
            read_folder(path, &folder, &mut project)?
        }
        Target::Package(package) => match package::open(&package, &project.files, &project.options.limits) {
            (Some(entry), found) if !found.iter().any(Diagnostic::is_error) => read(&entry, Start::Main, &project),
            (_, found) => Err(found),
        },
    };
    Ok(finish(project, outcome))
}

fn finish(project: Project, outcome: Outcome) -> Loaded {
    let (profile, diagnostics) = match outcome {
        _ if !project.errors.is_empty() => (None, project.errors.clone()),
        Ok(profile) => (Some(profile), Vec::new()),
        Err(errors) => (None, errors),
    };
    let lock_errors = project.save_lock(&diagnostics).err().into_iter().collect();
    let limits = project.options.limits;
    let findings = Findings { diagnostics, imports: project.files.imports(), limits, lock_errors };
    Loaded { profile, findings, options: project.options }
}

fn read(entry: &Entry, start: Start, project: &Project) -> Outcome {
    // What scarpia.toml gives to the project's service is not meant for a file of types.
    let mut options = entry.options(&project.options);
    options.input_files.clear();
    options.defer.clear();
    options.substitutes.clear();
    Session::default().profile(&entry.file, start, &project.files, &options)
}

fn read_folder(path: &Path, folder: &Location, project: &mut Project) -> Result<Outcome, Error> {
    let files = type_files(folder, &project.files)?;
    let Some(gathering) = folder.join(GATHERING).filter(|_| !files.is_empty()) else {
        return Err(Error::new(format!("the folder `{}` has no TOSCA file with types", path.display())));
    };
    // Each has a namespace of its own, since files that nobody imports together may use the same names.
    let import = |(position, file): (usize, &Location)| json!({ "url": format!("./{}", file.relative_to(folder)), "namespace": format!("file{position}") });
    let imports: serde_json::Value = files.iter().enumerate().map(import).collect();
    let text = format!("{VERSION_KEY}: tosca_2_0\nimports: {imports}\n");
    project.files.insert(gathering.clone(), text.into_bytes());
    let mut outcome = read(&Entry::of_file(gathering), Start::Gathering, project);
    for error in outcome.as_mut().err().into_iter().flatten() {
        error.notes.retain(|note| !note.contains(GATHERING));
    }
    Ok(outcome)
}

/// The TOSCA files of a folder, but for the services that define no type, such as examples.
fn type_files(folder: &Location, files: &Files) -> Result<Vec<Location>, Error> {
    let contents = files.contents(folder, true);
    if let Some((place, error)) = contents.unreadable.first() {
        return Err(Error::unreadable(place, error));
    }
    let mut found = Vec::new();
    for file in contents.files.into_iter().filter(|file| has_tosca_extension(file.file_name())) {
        let bytes = files.read(&file).map_err(|error: SourceError| Error::unreadable(&file, &error))?;
        if is_tosca(&bytes) {
            let (source, _) = SourceFile::decode("", bytes);
            if !has_service(source.text()) || has_types(source.text()) {
                found.push(file);
            }
        }
    }
    Ok(found)
}
