//! Joins a caller's settings, the environment, scarpia.toml and scarpia.lock into the compiler's options and sources.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use scarpia_compiler::{Diagnostic, Location, Options, SourceFile, Sources};
use scarpia_grammar::Limit;

use crate::archive::Format;
use crate::config::{self, Config, Places};
use crate::error::Error;
use crate::files::{Files, Mapping};
use crate::home::Home;
use crate::redact::MASK;
use crate::remote::{Remote, lock};
use crate::settings::{Denial, LockMode, Settings};
use crate::{disk, package};

/// All that is needed to compile the files under one scarpia.toml.
pub struct Project {
    pub options: Options,
    pub files: Files,
    /// What is wrong with scarpia.toml, scarpia.lock and the archives that options name. The options hold what could
    /// be read of them.
    pub errors: Vec<Diagnostic>,
    pub(crate) home: Home,
    /// The inputs files that scarpia.toml gives, itself among them.
    configured_inputs: Vec<Location>,
}

impl Project {
    /// The options and sources of a file on disk, by scarpia.toml alone. The file itself need not exist.
    pub fn for_entry(entry: &Location) -> Self {
        Self::for_edited(entry, &|_| None)
    }

    /// As [`Self::for_entry`]. `unsaved` gives the text that an editor has for a scarpia.toml.
    pub fn for_edited(entry: &Location, unsaved: &dyn Fn(&Location) -> Option<Arc<SourceFile>>) -> Self {
        let home = Home::of(entry);
        let read = |file| unsaved(file).map_or_else(|| config::read(file), |source| config::of_source(file, source));
        let config = home.config.as_ref().map(read).unwrap_or_default();
        let mut project = Self::combine(home, config, &Settings::default(), Places::default());
        project.options.package_root = package::root_above(&entry.folder());
        project
    }

    /// The settings win over scarpia.toml. It fails if a path among them cannot be read.
    pub fn open(home: Home, settings: impl Into<Settings>) -> Result<Self, Error> {
        let settings = settings.into();
        let config = home.config.as_ref().map(config::read).unwrap_or_default();
        let mut project = Self::combine(home, config, &settings, locate_places(&settings)?);
        for path in &settings.input_files {
            if let Some(bytes) = settings.in_memory.get(path) {
                let file = disk::locate(path).map_err(|error| Error::cannot("read", path.display(), &error))?;
                project.add_inputs(file, bytes.to_vec());
                continue;
            }
            let file = disk::argument(path).map_err(|error| match path.to_string_lossy().split_once('=') {
                // What follows may be a secret that was meant for `--input`.
                Some((name, _)) => {
                    Error::new(format!("cannot read `{name}={MASK}`; one value is given with `--input`"))
                }
                None => error,
            })?;
            project.admit(path, &file)?;
            project.options.input_files.push(file);
        }
        Ok(project)
    }

    /// `places` are those that `settings` name.
    fn combine(home: Home, mut config: Config, settings: &Settings, places: Places) -> Self {
        let mut options = options(settings, &places, &config);
        let mut errors = std::mem::take(&mut config.errors);

        let pinned = lock::read(&home.lock).unwrap_or_else(|error| {
            errors.push(*error);
            lock::Digests::new()
        });
        let remote = remote(settings, &config, pinned);
        let maps = places.maps.into_iter().chain(config.places.maps).collect();
        let files = Files::new(options.limits, maps, remote);
        // What the caller denies by name, scarpia.toml cannot allow.
        for (place, code) in config.allow_in.iter().filter(|(_, code)| !settings.deny.contains(&Denial::Code(*code))) {
            options.allow_in.extend(files.names_of(place).into_iter().map(|name| (name, *code)));
        }
        for file in home.files() {
            files.touch(file);
        }
        errors.extend(damaged_archives(&options, &files));

        let mut project = Self { options, files, errors, home, configured_inputs: Vec::new() };
        if let Some(file) = project.home.config.clone()
            && !config.input_values.is_empty()
        {
            project.add_inputs(file, config.input_values.into_bytes());
        }
        project.configured_inputs.clone_from(&project.options.input_files);
        project
    }

    /// Whether the inputs file of this name comes from scarpia.toml.
    pub(crate) fn configures_inputs(&self, source: &str) -> bool {
        self.configured_inputs.iter().any(|file| file.to_string() == source)
    }

    /// Adds a YAML or JSON map of input values from memory, which wins over the earlier files. Diagnostics name `file`.
    pub fn add_inputs(&mut self, file: Location, bytes: Vec<u8>) {
        self.files.insert(file.clone(), bytes);
        self.options.input_files.push(file);
    }

    /// Makes sure that a file which the user named can be read. A pipe is read now, as it can be only once.
    pub fn admit(&mut self, path: &Path, file: &Location) -> Result<(), Error> {
        let cannot_read = |error| Error::cannot("read", path.display(), &error);
        if disk::is_descriptor(path) {
            let bytes = disk::read_descriptor(path, self.options.limits.get(Limit::IrSize)).map_err(cannot_read)?;
            self.files.insert(file.clone(), bytes);
        } else {
            disk::open(path).map_err(cannot_read)?;
        }
        Ok(())
    }

    /// Looks in the package, if there is one, for each substituting template that is not on disk.
    pub(crate) fn locate_substitutes(&mut self, package: Option<&Location>) -> Result<(), Error> {
        for (_, file) in self.options.substitutes.iter_mut().filter(|(_, file)| file.as_local().is_some()) {
            let Err(not_on_disk) = disk::argument(disk::path(file)) else { continue };
            let path = file.relative_to(&disk::argument(Path::new("."))?);
            let inside = match package {
                Some(folder) if disk::path(folder).is_dir() => folder.join(&path),
                Some(archive) => archive.member(&path),
                None => None,
            };
            *file = inside.filter(|inside| self.files.exists(inside)).ok_or(not_on_disk)?;
        }
        Ok(())
    }

    /// Records what was fetched, unless there was an error: the bytes may then be a login page.
    pub(crate) fn save_lock(&self, diagnostics: &[Diagnostic]) -> Result<(), Error> {
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Ok(());
        }
        self.files.remote.save(&self.home.lock).map_err(|error| Error::cannot("write", &self.home.lock, &error))
    }

    /// What no output may replace: scarpia.toml, the lock, the inputs files, the archives that options name, and the
    /// imports and artifacts that have been asked for so far. An artifact may be a folder.
    pub fn sources(&self) -> Vec<PathBuf> {
        let named = self.files.named();
        let archives = searched(&self.options).filter(|place| place.as_member().is_some());
        let all = self.home.files().chain(&self.options.input_files).chain(archives).chain(&named);
        let on_disk = |mut file: &Location| {
            while let Some((archive, _)) = file.as_member() {
                file = archive;
            }
            file.as_local().map(PathBuf::from)
        };
        all.filter_map(on_disk).collect()
    }

    /// The files and folders in which options have it look for profiles, types and templates.
    pub(crate) fn searched(&self) -> impl Iterator<Item = &Location> {
        searched(&self.options)
    }

    /// Applies `strict`, `allow` and `deny`.
    pub(crate) fn judge(&self, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        diagnostics.into_iter().filter_map(|diagnostic| self.options.judge(diagnostic)).collect()
    }
}

fn locate_places(settings: &Settings) -> Result<Places, Error> {
    let locate_all = |paths: &[PathBuf]| paths.iter().map(|path| disk::argument(path)).collect::<Result<Vec<_>, _>>();
    let mut places = Places { catalogs: locate_all(&settings.catalogs)?, ..Places::default() };
    for (node, path) in &settings.substitutes {
        // A template that is not on disk may be in the package, which `locate_substitutes` settles.
        let file = disk::locate(path).map_err(|error| Error::cannot("read", path.display(), &error))?;
        places.substitutes.push((node.clone(), file));
    }
    places.profile_paths = locate_all(&settings.profile_paths)?;
    places.import_paths = locate_all(&settings.import_paths)?;
    places.libraries = locate_all(&settings.libraries)?;
    for (prefix, folder) in &settings.maps {
        places.maps.push(Mapping::new(prefix, disk::argument(folder)?));
    }
    Ok(places)
}

fn options(settings: &Settings, places: &Places, config: &Config) -> Options {
    let mut options = Options::default();
    options.inputs.clone_from(&settings.inputs);
    options.input_files.clone_from(&config.input_files);
    options.defer = config.defer.iter().chain(&settings.defer).cloned().collect();

    // A search takes the first that it finds, so the caller's folders come first.
    let search = |first: &[Location], then: &[Location]| first.iter().chain(then).map(as_folder).collect();
    options.profile_paths = search(&places.profile_paths, &config.places.profile_paths);
    options.import_paths = search(&places.import_paths, &config.places.import_paths);
    options.libraries = search(&places.libraries, &config.places.libraries);
    options.catalogs = search(&places.catalogs, &config.places.catalogs);

    // Of two substitutes for one node, or two values for one limit, the last counts.
    let substitutes = config.places.substitutes.iter().chain(&places.substitutes);
    options.substitutes = substitutes.map(|(node, file)| (node.clone(), as_folder(file))).collect();
    for &(limit, value) in config.limits.iter().chain(&settings.limits) {
        options.limits.set(limit, value);
    }

    options.strict = config.strict || settings.strict;
    options.allow = config.allow.iter().chain(&settings.allow).copied().collect();
    let is_allowed = |denial: &Denial| matches!(denial, Denial::Code(code) if settings.allow.contains(code));
    for denial in config.deny.iter().filter(|denial| !is_allowed(denial)).chain(&settings.deny) {
        match denial {
            Denial::Code(code) => options.deny.push(*code),
            Denial::Warnings => options.deny_warnings = true,
        }
    }
    options
}

fn remote(settings: &Settings, config: &Config, pinned: lock::Digests) -> Remote {
    let mode = match settings.lock {
        LockMode::Extend if config.locked => LockMode::Frozen,
        mode => mode,
    };
    let mut remote = Remote::new(mode, pinned);
    // Updating the lock needs the network, whatever scarpia.toml says.
    if settings.offline || is_offline_by_variable() || (config.offline && mode != LockMode::Update) {
        remote.go_offline();
    }
    remote
}

fn is_offline_by_variable() -> bool {
    let value = std::env::var("SCARPIA_OFFLINE").unwrap_or_default().to_ascii_lowercase();
    !["", "0", "false", "no", "off"].contains(&value.trim())
}

/// A profile or a library may come as a CSAR.
fn as_folder(location: &Location) -> Location {
    let is_archive = Format::of_name(location.file_name()).is_some() && disk::path(location).is_file();
    match location.member("") {
        Some(root) if is_archive => root,
        _ => location.clone(),
    }
}

fn searched(options: &Options) -> impl Iterator<Item = &Location> {
    [&options.profile_paths, &options.import_paths, &options.libraries, &options.catalogs].into_iter().flatten()
}

/// An error for each archive that would be searched and cannot be read.
fn damaged_archives(options: &Options, files: &Files) -> Vec<Diagnostic> {
    let archives = searched(options).filter_map(Location::as_member);
    archives.filter_map(|(archive, _)| package::damage(archive, files, &options.limits)).collect()
}
