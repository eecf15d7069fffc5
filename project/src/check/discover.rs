//! Turns paths into the things to check, grouped by the scarpia.toml and scarpia.lock over them.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use scarpia_compiler::internal::Session;
use scarpia_compiler::{Code, Diagnostic, Location, SourceError, SourceFile, Sources};
use scarpia_grammar::yaml::Document;
use scarpia_grammar::{Limits, VERSION_KEY, has_service, has_types, top_level_value};

use super::{baseline, in_parallel};
use crate::archive::Format;
use crate::diagnostics::whole;
use crate::disk::{self, Depth};
use crate::error::Error;
use crate::home::Home;
use crate::names::{META_PATHS, has_extension, has_tosca_extension};
use crate::package;
use crate::project::Project;
use crate::service::{self, Target};
use crate::settings::Settings;

/// How much of a file past the size limit is read, to tell whether it is TOSCA.
const HEAD_BYTES: usize = 64 << 10;

/// A service up to this size is kept in memory once it is found, since opening it again costs more than its bytes.
const KEPT_BYTES: usize = 16 << 10;

/// Tells a file that is no TOSCA, and that the caller checks itself.
pub type IsScenario = fn(&Location, &Limits) -> bool;

/// What is checked with one set of options.
pub struct Group {
    pub project: Project,
    /// Parses each file once for the whole group.
    pub session: Session,
    /// Each is checked.
    pub targets: BTreeSet<Target>,
    /// Files of types that were found in a folder. One that another file imports is checked as part of that file.
    pub type_files: BTreeSet<Location>,
    /// What a folder holds that may be meant as TOSCA and is not checked, each with the warning that says so.
    pub passed_over: BTreeMap<Location, Diagnostic>,
    /// The scenarios that were named, and the YAML and JSON files of the folders that are no target.
    pub other_files: BTreeSet<Location>,
}

impl Group {
    fn new(project: Project) -> Self {
        Self {
            project,
            session: Session::default(),
            targets: BTreeSet::new(),
            type_files: BTreeSet::new(),
            passed_over: BTreeMap::new(),
            other_files: BTreeSet::new(),
        }
    }
}

enum Found {
    Package(Location),
    /// With its bytes, if they are worth keeping.
    Template(Location, Option<Vec<u8>>),
    Types(Location),
    PassedOver(Location, Box<Diagnostic>),
}

/// `opened` are the projects of an earlier look at the same paths, with what they have fetched and hold in memory.
pub fn discover(
    paths: &[PathBuf],
    settings: &Settings,
    is_scenario: IsScenario,
    opened: Vec<Project>,
) -> Result<Vec<Group>, Error> {
    let mut groups = opened.into_iter().map(|project| (project.home.clone(), Group::new(project))).collect();
    for path in paths {
        let location = disk::argument(path)?;
        if path.is_dir() {
            add_folder(path, &location, settings, is_scenario, &mut groups)?;
            continue;
        }
        let group = group(&mut groups, Home::of(&location), settings)?;
        if is_scenario(&location, &group.project.options.limits) {
            group.other_files.insert(location);
        } else {
            group.targets.insert(service::identify(path, location, &mut group.project)?);
        }
    }
    Ok(groups.into_values().collect())
}

fn group<'g>(groups: &'g mut BTreeMap<Home, Group>, home: Home, settings: &Settings) -> Result<&'g mut Group, Error> {
    Ok(match groups.entry(home.clone()) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => new.insert(Group::new(Project::open(home, settings.clone())?)),
    })
}

fn add_folder(
    path: &Path,
    folder: &Location,
    settings: &Settings,
    is_scenario: IsScenario,
    groups: &mut BTreeMap<Home, Group>,
) -> Result<(), Error> {
    let contents = disk::walk(folder, Depth::All);
    let fallback = package::root_above(folder).unwrap_or_else(|| folder.clone());
    for (place, error) in contents.unreadable {
        let is_folder = disk::path(&place).is_dir();
        if is_folder {
            return Err(Error::unreadable(&place, &error));
        }
        let warning = not_read(&place, &error);
        group(groups, Home::find(&place.folder(), &fallback), settings)?.passed_over.insert(place, warning);
    }
    // Finding a home asks the disk, so it is done once for each folder.
    let mut homes = HashMap::new();
    let mut by_home = BTreeMap::<_, Vec<_>>::new();
    for file in contents.files {
        let name = file.file_name();
        if has_tosca_extension(name)
            || is_json(&file)
            || Format::of_name(name).is_some()
            || unpacked_root(&file).is_some()
        {
            let parent = unpacked_root(&file).unwrap_or_else(|| file.folder());
            let home = homes.entry(parent).or_insert_with_key(|parent| Home::find(parent, &fallback));
            by_home.entry(home.clone()).or_default().push(file);
        }
    }
    let mut is_empty = true;
    for (home, files) in by_home {
        let group = group(groups, home, settings)?;
        if package::root_above(folder).as_ref() == Some(folder) {
            group.project.locate_substitutes(Some(folder))?;
        }
        let project = &group.project;
        let found = in_parallel(&files, |file| examine(file.clone(), project));
        for (file, found) in files.iter().zip(found) {
            let found = found?;
            if !matches!(found, Some(Found::Package(_) | Found::Template(..))) {
                group.other_files.insert(file.clone());
            }
            let Some(found) = found else { continue };
            is_empty &= matches!(found, Found::PassedOver(..));
            match found {
                Found::Package(package) => _ = group.targets.insert(Target::Package(package)),
                Found::Template(file, bytes) => {
                    if let Some(bytes) = bytes {
                        group.project.files.insert(file.clone(), bytes);
                    }
                    group.targets.insert(Target::Template(file));
                }
                Found::Types(file) => _ = group.type_files.insert(file),
                Found::PassedOver(file, warning) => _ = group.passed_over.insert(file, *warning),
            }
        }
        // Telling a scenario parses it, so that is asked only if there is nothing else to check.
        is_empty = is_empty && !files.iter().any(|file| is_scenario(file, &group.project.options.limits));
    }
    if is_empty {
        Err(Error::new(format!("the folder `{}` has no TOSCA file or CSAR", path.display())))
    } else {
        Ok(())
    }
}

/// The TOSCA files of an archive.
#[derive(Default)]
pub struct ArchivedFiles {
    pub templates: Vec<Location>,
    pub type_files: Vec<Location>,
}

/// Finds in an archive what it would in a folder. Its members have been read once, so none is damaged.
pub fn examine_members(root: &Location, project: &Project) -> ArchivedFiles {
    let mut members = ArchivedFiles::default();
    for file in project.files.list(root, true) {
        if !has_tosca_extension(file.file_name()) && !is_json(&file) {
            continue;
        }
        match examine(file.clone(), project) {
            Ok(Some(Found::Package(_) | Found::Template(..))) => members.templates.push(file),
            // Checking a file that cannot be read says why.
            Ok(Some(Found::Types(_))) | Err(_) => members.type_files.push(file),
            Ok(Some(Found::PassedOver(..)) | None) => {}
        }
    }
    members
}

/// The folder of which this file is the TOSCA.meta.
fn unpacked_root(file: &Location) -> Option<Location> {
    let path = file.as_local()?;
    META_PATHS.iter().find_map(|end| path.strip_suffix(end).filter(|root| root.ends_with('/'))).map(Location::local)
}

fn is_json(file: &Location) -> bool {
    has_extension(file.file_name(), "json")
}

fn not_read(file: &Location, error: &SourceError) -> Diagnostic {
    let message = format!("this is not checked: {}", error.reason());
    Diagnostic::new(Code::ImportFailed, whole(file), message).tolerated(Code::ImportFailed)
}

fn examine(file: Location, project: &Project) -> Result<Option<Found>, Error> {
    if let Some(root) = unpacked_root(&file) {
        return Ok(Some(Found::Package(root)));
    }
    if Format::of_name(file.file_name()).is_some() {
        return examine_archive(file, project);
    }
    let mut kept = None;
    let bytes = match project.files.read(&file) {
        Ok(bytes) => {
            kept = (bytes.len() <= KEPT_BYTES).then(|| bytes.clone());
            bytes
        }
        Err(SourceError::TooLarge(_)) => {
            project.files.head(&file, HEAD_BYTES).map_err(|error| Error::cannot("read", &file, &error))?
        }
        // Few JSON files are TOSCA, so one that cannot be read does not stop the command.
        Err(error) if is_json(&file) => {
            return Ok(Some(Found::PassedOver(file.clone(), not_read(&file, &error).into())));
        }
        Err(error) => return Err(Error::unreadable(&file, &error)),
    };
    Ok(examine_text(file, bytes, kept, project))
}

fn examine_archive(file: Location, project: &Project) -> Result<Option<Found>, Error> {
    let head = project.files.head(&file, Format::HEAD_BYTES).map_err(|error| Error::cannot("read", &file, &error))?;
    Ok(match package::is_meant_as_csar(&file, &project.files) {
        Ok(is_csar) => is_csar.then_some(Found::Package(file)),
        // Only its name is that of an archive.
        Err(_) if Format::of_bytes(&head).is_none() => None,
        Err(error) => Some(Found::PassedOver(file.clone(), not_read(&file, &error).into())),
    })
}

fn examine_text(file: Location, bytes: Vec<u8>, kept: Option<Vec<u8>>, project: &Project) -> Option<Found> {
    let (source, _) = SourceFile::decode(file.to_string(), bytes);
    let text = source.text();
    if top_level_value(text, VERSION_KEY).is_some() {
        return Some(if has_service(text) { Found::Template(file, kept) } else { Found::Types(file) });
    }
    if is_json(&file) && !text.contains(VERSION_KEY) {
        return None;
    }
    // A service with no version is a broken template, unless another file imports it.
    if has_service(text) {
        return Some(Found::Types(file));
    }
    let passed_over = |range, message: String| {
        let warning =
            Diagnostic::new(Code::MissingVersion, source.span(range), message).tolerated(Code::MissingVersion);
        Some(Found::PassedOver(file.clone(), warning.into()))
    };
    let Some(mention) = text.find(VERSION_KEY) else {
        let message = format!("this file is not checked: it has no `{VERSION_KEY}`, and no file here imports it");
        return if has_types(text) { passed_over(0..0, message) } else { None };
    };
    // Only the parser can tell a broken template from another file that mentions the key.
    let (document, errors) = Document::parse(source.clone(), &project.options.limits);
    let is_template = match document.root() {
        Some(root) => root.get(VERSION_KEY).is_some(),
        None => !errors.is_empty(),
    };
    if is_template {
        return Some(Found::Types(file));
    }
    // A baseline names the key if it records a finding there.
    if document.root().is_some_and(|root| root.get(baseline::VERSION_KEY).is_some()) {
        return None;
    }
    let message = format!("this file is not checked: `{VERSION_KEY}` is not one of its top-level keys");
    passed_over(mention..mention + VERSION_KEY.len(), message)
}
