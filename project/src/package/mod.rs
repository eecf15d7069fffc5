//! Finds where a CSAR starts, packed or not: by its TOSCA.meta, or else by its one root file.

use scarpia_compiler::internal::{Algorithm, is_tosca};
use scarpia_compiler::{Code, Diagnostic, Location, Options, SourceError, SourceFile, Sources};
use scarpia_grammar::meta::{self, Meta, Word};
use scarpia_grammar::yaml::{Document, Node};
use scarpia_grammar::{Dialect, Limits, VERSION_KEY, has_service, top_level_value};

use crate::archive::{ArchiveError, Format};
use crate::diagnostics::{unreadable, whole};
use crate::disk;
use crate::files::Files;
use crate::names::{META_PATHS, has_extension, has_tosca_extension};

/// What to compile.
#[derive(Clone, Debug)]
pub struct Entry {
    pub file: Location,
    /// The root of its CSAR, if it is in one.
    pub root: Option<Location>,
    /// The CSAR's `Other-Definitions`: templates that may substitute for the entry file's nodes.
    pub others: Vec<Location>,
}

impl Entry {
    /// A file, which may lie in a CSAR, packed or not.
    pub fn of_file(file: Location) -> Self {
        let root = match file.as_member() {
            Some((archive, _)) => archive.member("/"),
            None => root_above(&file.folder()),
        };
        Self { root, file, others: Vec::new() }
    }

    /// The project's options, with what the package adds.
    pub fn options(&self, project: &Options) -> Options {
        let mut options = project.clone();
        options.package_root.clone_from(&self.root);
        options.catalogs.extend(self.others.iter().cloned());
        options
    }
}

/// The nearest folder on disk, from this one up, that has a TOSCA.meta.
pub fn root_above(folder: &Location) -> Option<Location> {
    disk::upwards(folder.clone()).find(|folder| META_PATHS.iter().any(|path| disk::path(folder).join(path).is_file()))
}

pub fn dialect_of(text: &str) -> Option<Dialect> {
    Dialect::from_version_string(top_level_value(text, VERSION_KEY)?).map(|(dialect, _)| dialect)
}

/// Opens an archive or a folder. There is an entry unless one of the diagnostics is an error.
pub fn open(package: &Location, files: &Files, limits: &Limits) -> (Option<Entry>, Vec<Diagnostic>) {
    let wrapped = wrapped(package, files);
    let package = wrapped.as_ref().unwrap_or(package);
    let is_packed = !disk::path(package).is_dir();
    if let Some(error) = is_packed.then(|| damage(package, files, limits)).flatten() {
        return (None, vec![error]);
    }
    let root = package.member("").filter(|_| is_packed).unwrap_or_else(|| package.clone());
    let mut opener = Opener { package, root, is_packed, files, limits, diagnostics: Vec::new() };
    let entry = opener.entry();
    (entry, opener.diagnostics)
}

/// The CSAR inside an archive that only wraps one, as ETSI's packages do to put a signature beside it.
pub fn wrapped(archive: &Location, files: &Files) -> Option<Location> {
    let root = archive.member("").filter(|_| !disk::path(archive).is_dir() && files.archive(archive).is_ok())?;
    if has_marks(&root, files) {
        return None;
    }
    let mut archives = files.list(&root, false);
    archives.retain(|file| Format::of_name(file.file_name()).is_some() && !file.file_name().starts_with('.'));
    let [inner] = <[Location; 1]>::try_from(archives).ok()?;
    let is_csar = has_extension(inner.file_name(), "csar") || has_marks(&inner.member("")?, files);
    is_csar.then_some(inner)
}

/// Whether a folder has what a CSAR has at its root.
fn has_marks(root: &Location, files: &Files) -> bool {
    !meta_files(root, files).is_empty() || !root_files(root, files).is_empty()
}

/// Why an archive cannot be read, if it cannot.
pub fn damage(archive: &Location, files: &Files, limits: &Limits) -> Option<Diagnostic> {
    Some(match files.archive(archive).err()? {
        ArchiveError::Invalid(reason) => invalid(archive, reason),
        ArchiveError::Source(error) => unreadable(Code::InvalidPackage, archive, error, limits),
    })
}

/// Reads the files of a zip, also those that no template names, and gives an error for each that is damaged.
pub fn damaged_members(package: &Location, files: &Files, limits: &Limits) -> Vec<Diagnostic> {
    let wrapped = wrapped(package, files);
    let package = wrapped.as_ref().unwrap_or(package);
    // `open` says what is wrong with an archive as a whole.
    let Ok(archive) = files.archive(package) else { return Vec::new() };
    let members = archive.unverified_files().filter_map(|name| package.member(name));
    let fault = |member: Location| {
        let error = files.digest(&member, Algorithm::Sha256).err()?;
        Some(unreadable(Code::InvalidPackage, &member, error, limits))
    };
    members.filter_map(fault).collect()
}

/// Whether an archive was meant as a CSAR, and is not some other archive. It fails if it cannot be opened to tell.
pub fn is_meant_as_csar(archive: &Location, files: &Files) -> Result<bool, SourceError> {
    if archive.file_name().to_ascii_lowercase().ends_with(".csar") {
        return Ok(true);
    }
    files.archive(archive)?;
    Ok(archive.member("").is_some_and(|root| has_marks(&root, files)) || wrapped(archive, files).is_some())
}

pub fn meta_files(root: &Location, files: &Files) -> Vec<Location> {
    META_PATHS.iter().filter_map(|path| root.join(path)).filter(|file| files.exists(file)).collect()
}

fn root_yaml(root: &Location, files: &Files) -> Vec<Location> {
    let is_yaml = |file: &Location| has_tosca_extension(file.file_name()) && !file.file_name().starts_with('.');
    files.list(root, false).into_iter().filter(is_yaml).collect()
}

/// The YAML files at the root that are TOSCA, or that cannot be read and so may be.
fn root_files(root: &Location, files: &Files) -> Vec<Location> {
    let may_be_tosca = |file: &Location| files.read(file).map_or(true, |bytes| is_tosca(&bytes));
    root_yaml(root, files).into_iter().filter(may_be_tosca).collect()
}

/// Why a file cannot be the entry of an archive with no TOSCA.meta, if it cannot.
pub fn needs_meta(file: &Location, files: &Files, limits: &Limits) -> Option<Diagnostic> {
    let (source, _) = SourceFile::decode(file.to_string(), files.read(file).ok()?);
    let dialect = dialect_of(source.text()).filter(|dialect| dialect.is_simple_profile())?;
    let (document, _) = Document::parse(source, limits);
    let root = document.root()?;
    let version = root.get(VERSION_KEY)?;
    let has = |name| root.get("metadata").and_then(|metadata: Node<'_>| metadata.get(name)).is_some();
    let message = match dialect {
        Dialect::Simple1_0 => format!("a CSAR of {} must have a TOSCA.meta", dialect.title()),
        _ if has("template_name") && has("template_version") => return None,
        _ => "with no TOSCA.meta, a CSAR's root file needs `template_name` and `template_version` in its `metadata`"
            .into(),
    };
    let help = format!("add TOSCA-Metadata/TOSCA.meta, with the line `Entry-Definitions: {}`", file.file_name());
    Some(Diagnostic::new(Code::NonstandardPackage, version.span(), message).help(help))
}

fn invalid(place: &Location, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::InvalidPackage, whole(place), message)
}

struct Opener<'a> {
    package: &'a Location,
    root: Location,
    is_packed: bool,
    files: &'a Files,
    limits: &'a Limits,
    diagnostics: Vec<Diagnostic>,
}

impl Opener<'_> {
    fn entry(&mut self) -> Option<Entry> {
        let (meta, has_meta) = match meta_files(&self.root, self.files).as_slice() {
            [] => (Meta::default(), false),
            [file] => (self.meta(file)?, true),
            [first, second, ..] => {
                let error =
                    invalid(second, "a CSAR may have only one TOSCA.meta").related(whole(first), "the other one");
                return self.fail(error.help("remove one of them"));
            }
        };
        let others = meta.others.iter().filter_map(|word| self.named_file(word)).collect();
        let file = match &meta.entry {
            Some(word) => self.named_file(word)?,
            None => self.root_file(has_meta)?,
        };
        if let Some(version) = meta.version.filter(|version| meta.entry.is_none() && version.text.starts_with("1.")) {
            let message = "a TOSCA.meta of this version must have `Entry-Definitions`";
            let help = format!("add the line `Entry-Definitions: {}`", file.file_name());
            self.diagnostics.push(Diagnostic::new(Code::NonstandardPackage, version.span, message).help(help));
        } else if self.is_packed && !has_meta {
            self.diagnostics.extend(needs_meta(&file, self.files, self.limits));
        }
        Some(Entry { file, root: Some(self.root.clone()), others })
    }

    fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.diagnostics.push(error);
        None
    }

    fn meta(&mut self, file: &Location) -> Option<Meta> {
        let source = match self.files.read(file).map(|bytes| SourceFile::decode(file.to_string(), bytes)) {
            Ok((source, None)) => source,
            Ok((_, Some(error))) => return self.fail(error),
            Err(error) => return self.fail(unreadable(Code::InvalidPackage, file, error, self.limits)),
        };
        let (meta, diagnostics) = meta::parse(&source);
        let is_usable = meta.entry.is_some() || !diagnostics.iter().any(Diagnostic::is_error);
        self.diagnostics.extend(diagnostics);
        is_usable.then_some(meta)
    }

    /// The file that a TOSCA.meta names.
    fn named_file(&mut self, word: &Word) -> Option<Location> {
        let error =
            |problem| Diagnostic::new(Code::InvalidPackage, word.span.clone(), format!("`{}` {problem}", word.text));
        let path = word.text.replace('\\', "/");
        let inside = self.root.member(&path).filter(|_| Location::from_url(&path).is_none());
        let Some(file) = inside.and_then(|inside| self.root.join(inside.as_member()?.1)) else {
            return self.fail(error("leads out of the package"));
        };
        if !self.files.exists(&file) {
            let all = self.files.list(&self.root, true);
            let all: Vec<_> = all.iter().map(|file| file.relative_to(&self.root)).collect();
            let is_namesake = |other: &&String| other.rsplit('/').next() == Some(file.file_name());
            let error = error("is not in the package").note("a path in TOSCA.meta starts at the root of the package");
            return self.fail(match all.iter().find(is_namesake) {
                Some(meant) => {
                    error.help(format!("did you mean `{meant}`?")).replace(format!("change to `{meant}`"), meant)
                }
                None => {
                    error.suggest(&word.text, all.iter().map(String::as_str).filter(|name| has_tosca_extension(name)))
                }
            });
        }
        if disk::path(&file).is_dir() || (self.is_packed && !self.files.list(&file, true).is_empty()) {
            return self.fail(error("is a folder, not a TOSCA file"));
        }
        Some(file)
    }

    fn root_file(&mut self, has_meta: bool) -> Option<Location> {
        // What cannot be read may be the main file, and another must not take its place.
        if let Some((place, error)) = self.files.contents(&self.root, false).unreadable.into_iter().next() {
            return self.fail(invalid(&place, format!("cannot read this: {}", error.reason())));
        }
        let mut found = root_yaml(&self.root, self.files);
        // The only YAML file is the entry even if it is broken, so that its own errors show.
        if found.len() > 1 {
            let mut services = Vec::new();
            for file in std::mem::take(&mut found) {
                let (source, _) = match self.files.read(&file) {
                    Ok(bytes) => SourceFile::decode("", bytes),
                    Err(error) => return self.fail(unreadable(Code::InvalidPackage, &file, error, self.limits)),
                };
                if top_level_value(source.text(), VERSION_KEY).is_some() {
                    services.extend(has_service(source.text()).then(|| file.clone()));
                    found.push(file);
                }
            }
            // A folder is not bound by the rules for an archive: one service beside files of types is clear enough.
            if !self.is_packed && !services.is_empty() {
                found = services;
            }
        }
        if found.len() == 1 {
            return found.pop();
        }
        let kind = if self.is_packed { "archive" } else { "folder" };
        let lack = if has_meta { "no `Entry-Definitions` in its TOSCA.meta" } else { "no TOSCA.meta" };
        let count = if found.is_empty() { "no TOSCA file".into() } else { format!("{} TOSCA files", found.len()) };
        let mut error = invalid(self.package, format!("this {kind} has {lack}, and {count} at its root")).help(
            "name the main file in TOSCA-Metadata/TOSCA.meta, with a line like `Entry-Definitions: service.yaml`",
        );
        if !found.is_empty() {
            let names: Vec<_> = found.iter().take(5).map(|file| format!("`{}`", file.file_name())).collect();
            error = error.note(format!("the main file could be {}", names.join(" or ")));
        } else if let Some(folder) = self.only_folder() {
            error = error
                .help(format!("all of it is inside `{folder}`: pack what is in that folder, not the folder itself"));
        }
        self.fail(error)
    }

    /// The folder that holds all of an archive, if there is one.
    fn only_folder(&self) -> Option<String> {
        let archive = self.is_packed.then(|| self.files.archive(self.package).ok())??;
        let names = archive.inside("").filter(|(name, _)| !name.starts_with("__MACOSX/"));
        let mut folders = names.map(|(name, _)| name.split_once('/').map(|(folder, _)| folder));
        let first = folders.next()??;
        folders.all(|folder| folder == Some(first)).then(|| format!("{first}/"))
    }
}
