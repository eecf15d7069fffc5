//! Decides what the CSAR of a folder holds: its files, and a TOSCA.meta of Scarpia's making where it needs one.

use std::path::{Path, PathBuf};

use scarpia_compiler::internal::Session;
use scarpia_compiler::{Location, SourceFile, Sources};
use scarpia_grammar::Dialect;

use super::gather::{gather, refusal};
use super::write::{Content, Members};
use crate::archive::Format;
use crate::diagnostics::{Findings, Imports};
use crate::disk::{self, Depth};
use crate::error::Error;
use crate::names::{META_PATHS, has_tosca_extension};
use crate::project::Project;
use crate::service::Service;
use crate::settings::Settings;
use crate::{overwrite, package};

/// A folder to pack.
pub struct Folder {
    /// As the caller wrote it.
    path: PathBuf,
    root: Location,
    project: Project,
    has_meta: bool,
}

/// The outcome of looking for the file at which a package starts.
pub struct MainFile {
    pub file: Option<Location>,
    /// What is wrong with the package or its settings. An error among them is a reason not to pack it.
    pub findings: Findings,
}

impl Folder {
    pub fn open(path: &Path, settings: Settings) -> Result<Self, Error> {
        let mut project = Service::open(path, settings)?.project;
        project.files.remote.go_offline();
        if !path.is_dir() {
            return Err(refusal(path, "it is not a folder"));
        }
        let root = disk::argument(path)?;
        let has_meta = !package::meta_files(&root, &project.files).is_empty();
        Ok(Self { path: path.to_owned(), root, project, has_meta })
    }

    /// `named` is the caller's choice, as a path from the folder.
    pub fn main_file(&self, named: Option<&str>) -> Result<MainFile, Error> {
        let limits = self.project.options.limits;
        let mut diagnostics = self.project.errors.clone();
        let file = match named {
            Some(_) if self.has_meta => return Err(Error::new("`--entry` is for a folder that has no TOSCA.meta")),
            Some(path) => Some(disk::argument(&self.path.join(path))?),
            None => {
                let (entry, mut found) = package::open(&self.root, &self.project.files, &limits);
                if !self.has_meta {
                    let help = "name the main file with `--entry PATH`, or in TOSCA-Metadata/TOSCA.meta";
                    found = found.into_iter().map(|diagnostic| diagnostic.help(help)).collect();
                }
                diagnostics.extend(self.project.judge(found));
                entry.map(|entry| entry.file)
            }
        };
        Ok(MainFile {
            file,
            findings: Findings { diagnostics, limits, imports: Imports::new(), lock_errors: Vec::new() },
        })
    }

    /// What to write to `archive`. It fails if writing there would destroy a source.
    pub fn members(&self, main_file: &Location, archive: &Path) -> Result<Members, Error> {
        self.spare_sources(main_file, archive)?;
        let mut members = gather(&self.path, archive)?;
        let name = main_file.relative_to(&self.root);
        if !members.contains_key(&name) || name.contains(char::is_control) {
            return Err(Error::new(format!("the main file `{name}` would not be a file of the archive")));
        }
        let Project { files, options, .. } = &self.project;
        let root_yaml: Vec<_> =
            members.keys().filter(|name| !name.contains('/') && has_tosca_extension(name)).collect();
        let stands_alone = root_yaml == [&name] && package::needs_meta(main_file, files, &options.limits).is_none();
        if !self.has_meta && !stands_alone {
            members.insert(META_PATHS[0].into(), Content::Text(self.meta(main_file, &name)?));
        }
        Ok(members)
    }

    /// An earlier CSAR may be replaced, unless the service reads it. Nothing else may that would have been packed.
    fn spare_sources(&self, main_file: &Location, archive: &Path) -> Result<(), Error> {
        let Project { files, options, .. } = &self.project;
        let Ok(head) = disk::head(archive, Format::HEAD_BYTES) else { return overwrite::spare_services(archive) };
        // Only a check tells what the service reads. Its findings are for `scarpia check` to show.
        let entry = package::Entry { file: main_file.clone(), root: Some(self.root.clone()), others: Vec::new() };
        Session::default().check(main_file, files, &entry.options(options));
        overwrite::spare_sources(archive, &self.path, &self.project.sources())?;

        let is_archive = Format::of_bytes(&head).is_some();
        if !is_archive {
            overwrite::spare_services(archive)?;
            overwrite::spare_snapshot(archive)?;
        }
        // One that cannot be opened is of no use to the package.
        let is_csar = is_archive && package::is_meant_as_csar(&disk::argument(archive)?, files).unwrap_or(true);
        if is_csar || head.is_empty() {
            return Ok(());
        }
        let packed = disk::walk(&self.root, Depth::All).files;
        overwrite::spare_sources(archive, &self.path, &Vec::from_iter(packed.iter().map(disk::path)))
    }

    /// It does not name Scarpia's version, which would change the archive's bytes with each release.
    fn meta(&self, main_file: &Location, name: &str) -> Result<String, Error> {
        let bytes = self.project.files.read(main_file).map_err(|error| Error::unreadable(main_file, &error))?;
        let (source, _) = SourceFile::decode("", bytes);
        let versions = match package::dialect_of(source.text()) {
            Some(Dialect::Simple1_3) => "TOSCA-Meta-File-Version: 1.1\nCSAR-Version: 1.1",
            Some(dialect) if dialect.is_simple_profile() => "TOSCA-Meta-File-Version: 1.0\nCSAR-Version: 1.1",
            _ => "CSAR-Version: 2.0",
        };
        Ok(format!("{versions}\nCreated-By: Scarpia\nEntry-Definitions: {name}\n"))
    }
}
