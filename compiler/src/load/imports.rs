//! Works out which file an import means.

use std::sync::Arc;

use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::{Kind, Node};
use scarpia_grammar::{Code, Diagnostic};

use super::listing::Listing;
use super::{ENTRY, File, FileId, Import, Loader, Origin};
use crate::Location;
use crate::location::percent_decode;

pub(super) enum Located {
    At(Target),
    /// It names a repository that no file so far defines.
    Later,
    /// It has been reported.
    Nowhere,
}

pub(super) struct Target {
    pub location: Location,
    pub origin: Option<Origin>,
}

impl Target {
    /// What a file reaches by a path of its own has that file's origin.
    fn reached_from(file: &File, location: Location) -> Self {
        Self { location, origin: file.origin.clone() }
    }
}

fn import_node(file: &File, position: usize) -> Option<Node<'_>> {
    let imports = file.root()?.field(Key::Imports)?;
    imports.items().get(position).or_else(|| imports.one_or_many().next())
}

impl Loader<'_> {
    /// Records a file's imports, with no target yet.
    pub(super) fn list_imports(&mut self, id: FileId) -> Vec<(FileId, usize)> {
        let file = &mut self.program.files[id];
        let section = file.parsed.root().and_then(|root| root.entry(Key::Imports)).map(|(_, imports)| imports);
        let imports = section.into_iter().flat_map(Node::one_or_many).map(|import| Import {
            target: None,
            prefix: import.field_text(Key::Namespace).map(str::to_owned),
            span: import.field_or_short(Key::Url).or(import.field(Key::Profile)).unwrap_or(import).span(),
        });
        file.imports = imports.collect();
        (0..file.imports.len()).map(|position| (id, position)).collect()
    }

    pub(super) fn locate(&mut self, importer: FileId, position: usize, is_last_chance: bool) -> Located {
        let file = &self.program.files[importer];
        let Some(import) = import_node(file, position).filter(|import| import.kind() != Kind::Invalid) else {
            return Located::Nowhere;
        };
        let mut found = Vec::new();
        let mut searched = Vec::new();
        let target = match (import.field_or_short(Key::Url), import.field(Key::Profile), import.field(Key::Repository))
        {
            (Some(url), None, Some(name)) => match self.repository(importer, name.text()) {
                None if !is_last_chance => return Located::Later,
                repository => self
                    .locate_in_repository(url, name, repository, &mut found)
                    .map(|location| Target::reached_from(file, location)),
            },
            (Some(url), None, None) => self.locate_relative(file, url, &mut found),
            (None, Some(profile), None) => self.locate_profile(file, profile, &mut searched, &mut found),
            (_, Some(profile), _) => {
                found.push(Diagnostic::new(
                    Code::InvalidImport,
                    profile.span(),
                    "an import of a profile has no `url` and no `repository`",
                ));
                None
            }
            (None, None, _) => {
                let is_reported =
                    import.entries().any(|(key, value)| key.key().is_none() || value.kind() == Kind::Invalid);
                let wanted = if import.is_simple_profile() { "`file`" } else { "`url` or `profile`" };
                found.extend((!is_reported).then(|| {
                    Diagnostic::new(Code::MissingKeyname, import.span(), format!("an import needs {wanted}"))
                }));
                None
            }
        };
        let span = file.imports[position].span.clone();
        let target = target.filter(|Target { location, .. }| {
            let is_in_import_path = self.options.import_paths.iter().any(|folder| location.is_within(folder));
            let problem = match (location.as_local(), import.field(Key::Profile)) {
                (Some(_), None) if file.location.is_remote() => "a remote file cannot import a local one",
                (Some(_), None) if file.location.as_member().is_some() && !is_in_import_path => {
                    "this path leaves the archive"
                }
                _ => return true,
            };
            found.push(Diagnostic::new(Code::InvalidImport, span, problem));
            false
        });
        self.program.diagnostics.append(&mut found);
        for (place, listing) in searched {
            if self.searched.insert(place) {
                self.program.diagnostics.extend(listing.faults("profiles"));
            }
        }
        target.map_or(Located::Nowhere, Located::At)
    }

    /// A repository's definition and its file: the importer's own, or else that of any file so far.
    fn repository_definition(&self, importer: FileId, name: &str) -> Option<(&File, Node<'_>)> {
        std::iter::once(&self.program.files[importer]).chain(&self.program.files).find_map(|file| {
            let (_, repository) = file.root()?.section(Key::Repositories).find(|(key, _)| key.text() == name)?;
            Some((file, repository))
        })
    }

    /// The folder of a repository.
    fn repository(&self, importer: FileId, name: &str) -> Option<Option<Location>> {
        let (file, repository) = self.repository_definition(importer, name)?;
        let folder = file.location.folder();
        let url = repository.field_or_short(Key::Url).map(|url| url.text().trim());
        Some(url.and_then(|url| url_location(url, &folder).or_else(|| folder.join(url))))
    }

    /// A note for an import that failed, if its repository has a `credential`. It shows no line, which would hold it.
    pub(super) fn unused_credential(&self, importer: FileId, position: usize) -> Option<String> {
        let name = import_node(&self.program.files[importer], position)?.field(Key::Repository)?.text();
        let (_, repository) = self.repository_definition(importer, name)?;
        repository.get("credential")?;
        Some(format!(
            "Scarpia does not send the `credential` of repository `{name}`; put `USER:PASSWORD@` before the host in its `url`, or name a local copy with `--map`"
        ))
    }

    fn locate_in_repository(
        &self,
        url: Node<'_>,
        name: Node<'_>,
        repository: Option<Option<Location>>,
        found: &mut Vec<Diagnostic>,
    ) -> Option<Location> {
        let Some(folder) = repository else {
            let names =
                self.program.files.iter().filter_map(File::root).flat_map(|root| root.section(Key::Repositories));
            let diagnostic = Diagnostic::new(
                Code::UnknownRepository,
                name.span(),
                format!("there is no repository `{}`", name.text()),
            );
            found.push(diagnostic.suggest(name.text(), names.map(|(key, _)| key.text())));
            return None;
        };
        if let Some(absolute) = Location::from_url(url.text()) {
            let diagnostic = Diagnostic::new(
                Code::InvalidImport,
                name.span(),
                "an import with a full URL cannot also name a repository",
            );
            found.extend((!url.is_simple_profile()).then_some(diagnostic));
            return url.is_simple_profile().then_some(absolute);
        }
        join_or_report(&folder?, url.text().trim_start_matches('/'), url, found)
    }

    /// The import paths come last. They also settle a path that would otherwise be found only with a diagnostic.
    fn locate_relative(&self, file: &File, url: Node<'_>, found: &mut Vec<Diagnostic>) -> Option<Target> {
        let mut objections = Vec::new();
        let usual = self.locate_file(file, url, &mut objections);
        if let Some(target) = self.locate_in_import_paths(file, url)
            && usual.as_ref().is_none_or(|usual| {
                !self.sources.exists(usual) || (*usual == target.location && !objections.is_empty())
            })
        {
            return Some(target);
        }
        found.append(&mut objections);
        usual.map(|location| Target::reached_from(file, location))
    }

    fn locate_in_import_paths(&self, file: &File, url: Node<'_>) -> Option<Target> {
        let path = url.text().trim().replace('\\', "/");
        if file.location.is_remote() || path.starts_with('/') || Location::from_url(&path).is_some() {
            return None;
        }
        self.options.import_paths.iter().enumerate().find_map(|(index, folder)| {
            let location = folder.join(&path).filter(|location| self.sources.exists(location))?;
            Some(Target { location, origin: Some(Origin::import_path(index, folder)) })
        })
    }

    fn locate_file(&self, file: &File, url: Node<'_>, found: &mut Vec<Diagnostic>) -> Option<Location> {
        let (written, folder) = (url.text().trim(), file.location.folder());
        if let Some(location) = url_location(written, &folder) {
            return Some(location);
        }
        if file.location.is_remote() && file.location.as_member().is_none() {
            return folder.join(written);
        }
        let path = written.replace('\\', "/");
        let from_root = || self.program.root.join(path.trim_start_matches('/'));
        let exists = |location: &Location| self.sources.exists(location);
        if path.starts_with('/') {
            let absolute = folder.join(&path).filter(exists);
            return from_root()
                .filter(exists)
                .or(absolute)
                .or_else(|| join_or_report(&self.program.root, &path[1..], url, found));
        }
        let beside = join_or_report(&folder, &path, url, found)?;
        if self.known.contains_key(&beside) || exists(&beside) {
            return Some(beside);
        }
        if let Some(decoded) = folder.join(&percent_decode(&path)).filter(exists) {
            return Some(decoded);
        }
        let from_entry = || self.program.files[ENTRY].location.folder().join(&path);
        let Some(elsewhere) = from_entry().filter(exists).or_else(|| from_root().filter(exists)) else {
            return Some(beside);
        };
        let right = elsewhere.relative_to(&folder);
        let diagnostic = Diagnostic::new(
            Code::NonstandardImport,
            url.span(),
            "this path starts at the root of the package, and not at the importing file",
        );
        // Outside a package, each service that imports this file has a root of its own, and may mean another file.
        let is_safe = self.options.package_root.is_some() && from_root().as_ref() == Some(&elsewhere);
        let diagnostic = diagnostic.replace(format!("write `{right}`"), url.respelled(&right)).safe_if(is_safe);
        found.push(diagnostic.error_if(!url.is_simple_profile()));
        Some(elsewhere)
    }

    /// Adds each place that it looks through to `searched`.
    fn locate_profile(
        &self,
        file: &File,
        name: Node<'_>,
        searched: &mut Vec<(Location, Arc<Listing>)>,
        found: &mut Vec<Diagnostic>,
    ) -> Option<Target> {
        let is_listable = !file.location.is_builtin() && file.location.as_url().is_none();
        let beside = is_listable.then(|| (file.location.folder(), false));
        // A CSAR may bundle its profiles anywhere in it.
        let package = file
            .location
            .as_member()
            .and_then(|(archive, _)| archive.member("/"))
            .or(self.options.package_root.clone());
        let places = self
            .options
            .profile_paths
            .iter()
            .map(|path| (path.clone(), true))
            .chain(beside)
            .chain(package.map(|root| (root, true)));
        for (position, (place, deep)) in places.enumerate() {
            let listing = self.cache.list(&place, deep, self.sources);
            let main_file = listing.profile(name.text()).cloned();
            searched.push((place, listing));
            let Some(location) = main_file else { continue };
            if position < self.options.profile_paths.len() {
                return Some(Target { origin: Some(Origin::profile(name.text(), &location)), location });
            }
            return Some(Target::reached_from(file, location));
        }
        if let Some(profile) = scarpia_stdlib::profile(name.text()) {
            return Some(Target { location: Location::builtin(profile.file_name), origin: None });
        }
        let mut names: Vec<&str> = scarpia_stdlib::profile_names().collect();
        names.extend(
            searched.iter().flat_map(|(_, listing)| listing.iter()).filter_map(|listed| listed.profile.as_deref()),
        );
        let unversioned = |name| str::split(name, ':').next();
        let close = names.into_iter().filter(|other| {
            unversioned(other) == unversioned(name.text()) || scarpia_grammar::is_near_miss(name.text(), other)
        });
        let diagnostic =
            Diagnostic::new(Code::UnknownProfile, name.span(), format!("there is no profile `{}`", name.text()));
        found.push(match close.max() {
            Some(meant) => {
                diagnostic.help(format!("did you mean `{meant}`?")).replace(format!("change to `{meant}`"), meant)
            }
            None => diagnostic
                .help("name the folder that holds it with `--profile-path`, or with `profile-path` in scarpia.toml"),
        });
        None
    }
}

/// The location of a URL with a scheme. `file:name` with no slash is a relative path.
fn url_location(url: &str, folder: &Location) -> Option<Location> {
    match url.strip_prefix("file:").filter(|path| !path.starts_with('/')) {
        Some(relative) => folder.join(&percent_decode(relative)),
        None => Location::from_url(url),
    }
}

fn join_or_report(folder: &Location, path: &str, url: Node<'_>, found: &mut Vec<Diagnostic>) -> Option<Location> {
    let location = folder.join(path);
    found.extend(
        location.is_none().then(|| Diagnostic::new(Code::InvalidImport, url.span(), "this path leaves the archive")),
    );
    location
}
