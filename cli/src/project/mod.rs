//! Joins the command line, the environment, scarpia.toml and scarpia.lock into the compiler's options and sources.

pub(crate) mod config;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use scarpia_compiler::{Code, Diagnostic, Location, Options, SourceError, SourceFile, Sources, Span};
use scarpia_grammar::{Limit, Limits};

use crate::files::archive::Format;
use crate::files::remote::{LockMode, Remote};
use crate::files::{Files, disk, lock};
use crate::shared::Denial;
use crate::{Failure, Shared, package};

/// All that is needed to compile the files under one scarpia.toml.
pub struct Project {
    pub options: Options,
    pub files: Files,
    /// What is wrong with scarpia.toml, scarpia.lock and the archives that options name. The options hold what could be read of them.
    pub errors: Vec<Diagnostic>,
    pub(crate) home: Home,
}

/// The files that govern an entry file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Home {
    config: Option<Location>,
    lock: Location,
}

impl Home {
    /// The lock is in the nearest folder that has either file, or else in `fallback`.
    pub fn find(folder: &Location, fallback: &Location) -> Self {
        let existing =
            |folder: &Location, name| folder.join(name).filter(|file| disk::path(file).symlink_metadata().is_ok());
        let config = disk::upwards(folder.clone()).find_map(|folder| existing(&folder, config::FILE_NAME));
        let is_home = |folder: &Location| {
            config.as_ref().is_some_and(|config| config.folder() == *folder)
                || existing(folder, lock::FILE_NAME).is_some()
        };
        let home = disk::upwards(folder.clone()).find(is_home).unwrap_or_else(|| fallback.clone());
        Self { config, lock: home.join(lock::FILE_NAME).unwrap_or(home) }
    }

    /// Of a file or a folder on disk.
    pub fn of(target: &Location) -> Self {
        let folder = if disk::path(target).is_dir() { target.clone() } else { target.folder() };
        Self::find(&folder, &package::root_above(&folder).unwrap_or_else(|| folder.clone()))
    }
}

/// What scarpia.toml says.
#[derive(Default)]
struct Settings {
    /// As YAML.
    input_values: String,
    input_files: Vec<Location>,
    defer: Vec<String>,
    profile_paths: Vec<Location>,
    import_paths: Vec<Location>,
    libraries: Vec<Location>,
    catalogs: Vec<Location>,
    substitutes: Vec<(String, Location)>,
    maps: Vec<(Location, Location)>,
    offline: bool,
    locked: bool,
    strict: bool,
    allow: Vec<Code>,
    deny: Vec<Denial>,
    limits: Vec<(Limit, usize)>,
}

impl Project {
    /// The options and sources of a file on disk, with no command line. The file itself need not exist.
    pub fn for_entry(entry: &Location) -> Self {
        let mut project = Self::combine(Home::of(entry), &Shared::default(), Settings::default());
        project.options.package_root = package::root_above(&entry.folder());
        project
    }

    /// The command line wins over scarpia.toml.
    pub(crate) fn open(home: Home, shared: &Shared) -> Result<Self, Failure> {
        let located = |paths: &[PathBuf]| paths.iter().map(|path| disk::argument(path)).collect::<Result<Vec<_>, _>>();
        let maps = shared.map.iter().map(|(prefix, folder)| Ok((prefix.clone(), disk::argument(folder)?)));
        // A pick that is not on disk may be in the package, which `locate_picks` settles.
        let picks = shared.substitute.iter().map(|(node, path)| {
            Ok((node.clone(), disk::locate(path).map_err(|error| Failure::cannot("read", path.display(), &error))?))
        });
        let paths = Settings {
            catalogs: located(&shared.catalog)?,
            substitutes: picks.collect::<Result<_, Failure>>()?,
            profile_paths: located(&shared.profile_path)?,
            import_paths: located(&shared.import_path)?,
            libraries: located(&shared.library)?,
            maps: maps.collect::<Result<_, Failure>>()?,
            ..Settings::default()
        };
        let mut project = Self::combine(home, shared, paths);
        for path in &shared.inputs {
            let file = disk::argument(path)?;
            project.admit(path, &file)?;
            project.options.input_files.push(file);
        }
        Ok(project)
    }

    /// `paths` are those of the command line.
    fn combine(home: Home, shared: &Shared, paths: Settings) -> Self {
        let (config, mut errors) = home.config.as_ref().map(config::read).unwrap_or_default();
        let mut options = Options::default();
        options.inputs.clone_from(&shared.input);
        options.input_files = config.input_files;
        options.defer = [config.defer, shared.defer.clone()].concat();
        options.profile_paths = paths.profile_paths.into_iter().chain(config.profile_paths).map(as_folder).collect();
        options.import_paths = paths.import_paths.into_iter().chain(config.import_paths).map(as_folder).collect();
        options.libraries = paths.libraries.into_iter().chain(config.libraries).map(as_folder).collect();
        options.catalogs = paths.catalogs.into_iter().chain(config.catalogs).map(as_folder).collect();
        let picks = config.substitutes.into_iter().chain(paths.substitutes);
        options.substitutes = picks.map(|(node, file)| (node, as_folder(file))).collect();
        options.strict = config.strict || shared.strict;
        options.allow = [config.allow, shared.allow.clone()].concat();
        let is_allowed = |denial: &Denial| matches!(denial, Denial::Code(code) if shared.allow.contains(code));
        for denial in config.deny.iter().filter(|denial| !is_allowed(denial)).chain(&shared.deny) {
            match denial {
                Denial::Code(code) => options.deny.push(*code),
                Denial::Warnings => options.deny_warnings = true,
            }
        }
        config
            .limits
            .iter()
            .chain(&shared.reporting.limit)
            .for_each(|&(limit, value)| options.limits.set(limit, value));

        let mode = match (shared.update_lock, shared.locked || config.locked) {
            (true, _) => LockMode::Update,
            (false, true) => LockMode::Frozen,
            (false, false) => LockMode::Extend,
        };
        let is_offline = shared.offline || is_offline_by_variable() || (config.offline && !shared.update_lock);
        let pinned = lock::read(&home.lock).map_err(|error| errors.push(*error)).unwrap_or_default();
        let maps = paths.maps.into_iter().chain(config.maps).collect();
        let files = Files::new(options.limits, maps, Remote::new(is_offline, mode, pinned));
        for file in home.config.iter().chain([&home.lock]) {
            files.touch(file);
        }
        let searched = options
            .profile_paths
            .iter()
            .chain(&options.import_paths)
            .chain(&options.libraries)
            .chain(&options.catalogs);
        errors.extend(searched.filter_map(|place| package::damage(place.as_member()?.0, &files, &options.limits)));
        let mut project = Self { options, files, errors, home };
        if let Some(file) = project.home.config.clone().filter(|_| !config.input_values.is_empty()) {
            project.add_inputs(file, config.input_values.into_bytes());
        }
        project
    }

    /// Adds a YAML or JSON map of input values from memory, which wins over the earlier files. Diagnostics name `file`.
    pub fn add_inputs(&mut self, file: Location, bytes: Vec<u8>) {
        self.files.insert(file.clone(), bytes);
        self.options.input_files.push(file);
    }

    /// Makes sure that a file on the command line can be read. A pipe from the shell is read now, as it can be only once.
    pub(crate) fn admit(&mut self, path: &Path, file: &Location) -> Result<(), Failure> {
        let result = if crate::output::is_descriptor(path) {
            disk::read_descriptor(path, self.options.limits.get(Limit::IrSize))
                .map(|bytes| self.files.insert(file.clone(), bytes))
        } else {
            disk::open(path).map(drop)
        };
        result.map_err(|error| Failure::cannot("read", path.display(), &error))
    }

    /// Looks in the package, if there is one, for each file of `--substitute` that is not on disk.
    pub(crate) fn locate_picks(&mut self, package: Option<&Location>) -> Result<(), Failure> {
        for (_, file) in self.options.substitutes.iter_mut().filter(|(_, file)| file.as_local().is_some()) {
            if let Err(failure) = disk::argument(disk::path(file)) {
                let path = file.relative_to(&disk::argument(Path::new("."))?);
                let inside =
                    package.and_then(|it| if disk::path(it).is_dir() { it.join(&path) } else { it.member(&path) });
                *file = inside.filter(|inside| self.files.exists(inside)).ok_or(failure)?;
            }
        }
        Ok(())
    }

    /// Records what was fetched, unless there was an error: the bytes may then be a login page.
    /// A checkout that cannot be written is no reason to fail.
    pub(crate) fn save_lock(&self, diagnostics: &[Diagnostic]) {
        if !diagnostics.iter().any(Diagnostic::is_error)
            && let Err(error) = self.files.remote.save(&self.home.lock)
            && let Failure::CannotRun(reason) = Failure::cannot("write", &self.home.lock, &error)
        {
            let _ = writeln!(io::stderr(), "warning: {}", crate::report::printable(&reason));
        }
    }

    /// The files that set it up: scarpia.toml, the lock and the inputs files.
    pub(crate) fn settings_files(&self) -> impl Iterator<Item = &Path> {
        self.home.config.iter().chain([&self.home.lock]).chain(&self.options.input_files).map(disk::path)
    }

    /// Applies `strict`, `allow` and `deny`.
    pub(crate) fn judge(&self, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        diagnostics.into_iter().filter_map(|diagnostic| self.options.judge(diagnostic)).collect()
    }
}

fn is_offline_by_variable() -> bool {
    let value = std::env::var("SCARPIA_OFFLINE").unwrap_or_default().to_ascii_lowercase();
    !["", "0", "false", "no", "off"].contains(&value.trim())
}

/// A profile or a library may come as a CSAR.
fn as_folder(location: Location) -> Location {
    let is_archive = Format::of_name(location.file_name()).is_some() && disk::path(&location).is_file();
    location.member("").filter(|_| is_archive).unwrap_or(location)
}

/// The place of a finding about a whole file, archive or folder.
pub(crate) fn whole(location: &Location) -> Span {
    SourceFile::new(location.to_string(), "").span(0..0)
}

/// The error for a file whose bytes could not be had.
pub(crate) fn unreadable(code: Code, file: &Location, error: SourceError, limits: &Limits) -> Diagnostic {
    match error {
        SourceError::TooLarge(limit) => limits.exceeded(limit, whole(file)),
        SourceError::Failed(reason) | SourceError::Damaged(reason) => {
            Diagnostic::new(code, whole(file), format!("cannot read this file: {reason}"))
        }
        _ => Diagnostic::new(code, whole(file), "this file does not exist"),
    }
}
