//! Finds and reads what `fmt` lays out: takes paths, and returns each YAML file with the limits of its project.

use std::collections::BTreeSet;
use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};

use scarpia_compiler::{Diagnostic, Location, SourceError, SourceFile};
use scarpia_grammar::{Limit, Limits, VERSION_KEY, has_scenario, has_service, has_types, top_level_value};

use crate::diagnostics::whole;
use crate::disk::{self, Depth};
use crate::names::has_tosca_extension;
use crate::rewrite::Original;
use crate::{Error, Home, Project, Settings};

/// A TOSCA file or a scenario.
pub struct Subject {
    pub location: Location,
    pub original: Original,
    pub limits: Limits,
}

/// A file that a user may expect to be formatted, and that is not.
pub struct LeftAlone {
    pub path: PathBuf,
    pub reason: &'static str,
}

#[derive(Default)]
pub struct Subjects {
    pub files: Vec<Subject>,
    pub others: Vec<LeftAlone>,
    /// What is wrong with a scarpia.toml, and the files that are too large or are not text.
    pub errors: Vec<Diagnostic>,
}

/// Other YAML has a style of its own, and may be a template of another tool, so it is passed over.
pub fn gather(paths: &[PathBuf], settings: &Settings) -> Result<Subjects, Error> {
    // A path that cannot be resolved is reported when its turn comes.
    let given = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut gatherer =
        Gatherer { settings, given, limits: BTreeMap::new(), seen: BTreeSet::new(), found: Subjects::default() };
    for path in paths {
        let location = disk::argument(path)?;
        if !path.is_dir() {
            if !path.is_file() || !has_tosca_extension(location.file_name()) || !gatherer.add(path, location)? {
                gatherer.leave(path.clone(), "it is not a TOSCA file or a scenario in YAML");
            }
            continue;
        }
        let contents = disk::walk(&location, Depth::All);
        let as_given = |file: &Location| path.join(file.relative_to(&location));
        for (place, error) in &contents.unreadable {
            match error {
                SourceError::NotFound => gatherer.leave(as_given(place), "it is a link that leads nowhere"),
                _ => return Err(Error::unreadable(place, error)),
            }
        }
        let mut has_any = false;
        for file in contents.files.into_iter().filter(|file| has_tosca_extension(file.file_name())) {
            has_any |= gatherer.add(&as_given(&file), file)?;
        }
        if !has_any {
            return Err(Error::new(format!("the folder `{}` has no TOSCA file or scenario", path.display())));
        }
    }
    Ok(gatherer.found)
}

struct Gatherer<'g> {
    settings: &'g Settings,
    /// The given paths, with their links followed.
    given: Vec<PathBuf>,
    limits: BTreeMap<Home, Limits>,
    seen: BTreeSet<Location>,
    found: Subjects,
}

impl Gatherer<'_> {
    fn leave(&mut self, path: PathBuf, reason: &'static str) {
        self.found.others.push(LeftAlone { path, reason });
    }

    /// Whether the file is one to format, be it readable as text or not.
    fn add(&mut self, path: &Path, location: Location) -> Result<bool, Error> {
        let limits = self.limits_for(&location)?;
        let bytes = match disk::read(disk::path(&location), Limit::FileSize, &limits) {
            Ok(bytes) => bytes,
            Err(SourceError::TooLarge(limit)) => {
                self.found.errors.push(limits.exceeded(limit, whole(&location)));
                return Ok(true);
            }
            Err(error) => return Err(Error::unreadable(&location, &error)),
        };
        let (source, _) = SourceFile::decode("", bytes.clone());
        if !is_ours(source.text()) {
            return Ok(false);
        }
        let real = path.canonicalize().map_err(|error| Error::cannot("read", path.display(), &error))?;
        if !self.given.iter().any(|place| real.starts_with(place)) {
            // It may be another project's, so `check --fix` does not edit it either.
            self.leave(path.to_owned(), "it is linked from outside the given paths");
        } else if self.seen.insert(location.clone()) {
            match Original::decode(&location.to_string(), bytes) {
                Ok(original) => self.found.files.push(Subject { location, original, limits }),
                Err(error) => self.found.errors.push(*error),
            }
        }
        Ok(true)
    }

    fn limits_for(&mut self, file: &Location) -> Result<Limits, Error> {
        Ok(match self.limits.entry(Home::of(file)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let project = Project::open(new.key().clone(), self.settings.clone())?;
                self.found.errors.extend(project.errors);
                *new.insert(project.options.limits)
            }
        })
    }
}

fn is_ours(text: &str) -> bool {
    top_level_value(text, VERSION_KEY).is_some() || has_service(text) || has_types(text) || has_scenario(text)
}
