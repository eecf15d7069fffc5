//! Loads the import graph: takes the entry's location, and returns every file, parsed once.
//!
//! Invariant: files are numbered in the order of a breadth-first walk, whatever the thread count.
//! An import that fails is reported once and has no target; names that it might have supplied stay quiet.

mod cache;
mod implicit;
mod imports;
mod kubernetes;
mod listing;
mod outside;
mod patience;
mod siblings;

use std::sync::Arc;

pub use cache::Cache;
pub use implicit::simple_version;
pub use listing::is_tosca;
use outside::Origin;
pub use outside::OutsideFiles;
pub use patience::Patience;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::{Document, Node};
use scarpia_grammar::{Code, Diagnostic, Limit, Limits, SourceFile, Span, ToscaFile, Withheld};
use scarpia_stdlib::SimpleVersion;
pub use siblings::{Head, Shared};

use crate::{Location, Options, SourceError, Sources};

pub type FileId = usize;
pub const ENTRY: FileId = 0;

pub struct Program {
    pub files: Vec<File>,
    /// The normative types, if any file is Simple Profile.
    pub normative: Option<(FileId, SimpleVersion)>,
    /// Where absolute imports and the IR's paths start.
    pub root: Location,
    /// The inputs files, and then each value from the command line.
    pub inputs: Vec<GivenInputs>,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether the IR leaves out where its parts are written.
    pub omits_locations: bool,
}

#[derive(Clone)]
pub struct File {
    pub location: Location,
    pub parsed: Arc<ToscaFile>,
    pub imports: Vec<Import>,
    /// The import that reached it first.
    pub importer: Option<(FileId, Span)>,
    /// Its own profile name, or that of the profile that imports it.
    pub profile: Option<String>,
    /// Whether its types are visible with no import.
    pub is_library: bool,
    /// The option that led to it, or to a file that imports it.
    origin: Option<Origin>,
}

#[derive(Clone)]
pub struct Import {
    pub target: Option<FileId>,
    pub prefix: Option<String>,
    pub span: Span,
}

pub struct GivenInputs {
    /// The input's name, if the document is one value and not a map of them.
    pub name: Option<String>,
    pub document: Document,
    /// Of one value: the same text as a string, for an input that wants one.
    pub as_string: Option<Document>,
    pub errors: Vec<Diagnostic>,
}

impl File {
    pub fn root(&self) -> Option<Node<'_>> {
        self.parsed.root()
    }
}

struct Loader<'l> {
    sources: &'l dyn Sources,
    options: &'l Options,
    cache: &'l Cache,
    program: Program,
    known: FxHashMap<Location, FileId>,
    /// Files before this one have had their imports followed.
    followed: usize,
    /// The places in which a profile has been looked for.
    searched: FxHashSet<Location>,
    /// Other entry files, for which these imports are loaded too.
    siblings: Vec<Arc<ToscaFile>>,
}

/// An import whose file is located, and not yet read.
struct Request {
    importer: FileId,
    position: usize,
    location: Location,
    origin: Option<Origin>,
}

/// What the types that are loaded must be good for.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// An IR has every field of the types in use.
    Ir,
    /// A check needs the types of only those fields that a file names.
    Findings,
}

impl Program {
    pub fn load(entry: &Location, sources: &dyn Sources, options: &Options, cache: &Cache) -> Self {
        Self::load_for(Detail::Ir, entry, sources, options, cache)
    }

    pub fn load_for(detail: Detail, entry: &Location, sources: &dyn Sources, options: &Options, cache: &Cache) -> Self {
        let mut loader = Loader::start(entry, sources, options, cache);
        loader.add_imports(detail);
        loader.report_unreadable_catalogs();
        loader.read_inputs();
        loader.program
    }

    /// Whether there are imports, and none of them imports the entry.
    pub fn is_separable(&self) -> bool {
        let mut imports = self.files.iter().flat_map(|file| &file.imports);
        self.files.len() > 1 && self.files[ENTRY].root().is_some() && imports.all(|import| import.target != Some(ENTRY))
    }

    /// Leaves the entry file with no definitions and no service. Its imports stay.
    pub fn empty_entry(&mut self, limits: &Limits) {
        let empty = b"tosca_definitions_version: tosca_2_0".to_vec();
        self.files[ENTRY].parsed = Arc::new(ToscaFile::parse(String::new(), empty, limits));
    }

    /// How the entry file comes to import this one.
    pub fn import_chain(&self, file: FileId) -> Option<String> {
        let links = std::iter::successors(self.files[file].importer.as_ref(), |(importer, _)| {
            self.files[*importer].importer.as_ref()
        });
        let path = |importer: FileId| self.files[importer].location.relative_to(&self.root);
        let mut places = links.map(|(importer, span)| format!("{}:{}", path(*importer), span.start().0));
        let mut shown: Vec<String> = places.by_ref().take(4).collect();
        shown.extend(places.next().map(|_| "…".to_owned()));
        (!shown.is_empty()).then(|| format!("this file is imported at {}", shown.join(", from ")))
    }

    /// Whether any file has that dialect. If none does, the work that only it needs is left out.
    pub fn uses_scarpia_1_1(&self) -> bool {
        self.files
            .iter()
            .filter_map(File::root)
            .any(|root| root.dialect() >= Some(scarpia_grammar::Dialect::Scarpia1_1))
    }

    /// The name of a file in the IR.
    pub fn path_of(&self, file: FileId) -> String {
        self.path_from(file, &self.files[file].location)
    }

    /// The name in the IR of something that a file refers to, such as a script.
    pub fn path_from(&self, file: FileId, location: &Location) -> String {
        let origin = self.files[file].origin.as_ref().filter(|_| !location.is_within(&self.root));
        origin.and_then(|origin| origin.name_of(location)).unwrap_or_else(|| location.relative_to(&self.root))
    }
}

impl<'l> Loader<'l> {
    /// Reads the entry file.
    fn start(entry: &Location, sources: &'l dyn Sources, options: &'l Options, cache: &'l Cache) -> Self {
        let archive_root = || entry.as_member().and_then(|(archive, _)| archive.member("/"));
        let root = options.package_root.clone().or_else(archive_root).unwrap_or_else(|| entry.folder());
        let program = Program {
            files: Vec::new(),
            normative: None,
            root,
            inputs: Vec::new(),
            diagnostics: Vec::new(),
            omits_locations: options.omits_locations,
        };
        let mut loader = Self {
            sources,
            options,
            cache,
            program,
            known: FxHashMap::default(),
            followed: 0,
            searched: FxHashSet::default(),
            siblings: Vec::new(),
        };
        let parsed = cache.parse(entry, sources, &options.limits).unwrap_or_else(|error| {
            let mut empty = ToscaFile::parse(entry.to_string(), Vec::new(), &options.limits);
            empty.diagnostics = vec![loader.read_error(error, entry, empty.document.source().span(0..0))];
            Arc::new(empty)
        });
        loader.add(entry.clone(), parsed, None, None);
        loader
    }

    fn add_imports(&mut self, detail: Detail) {
        self.follow_imports();
        self.add_extra_files();
        self.add_library_files();
        self.add_normative_types();
        self.add_kubernetes_types(detail);
    }

    fn add(
        &mut self,
        location: Location,
        parsed: Arc<ToscaFile>,
        importer: Option<(FileId, Span)>,
        origin: Option<Origin>,
    ) -> FileId {
        let own_profile = parsed.root().and_then(|root| root.field_text(Key::Profile)).map(str::to_owned);
        let profile = own_profile.or_else(|| self.program.files[importer.as_ref()?.0].profile.clone());
        // Inside the package, a path from its root is the one that an orchestrator can follow.
        let origin = origin.filter(|_| !location.is_within(&self.program.root));
        if let Some(import) = &importer {
            self.sources.note_import(&location, self.nearest_local(import));
        }
        self.known.insert(location.clone(), self.program.files.len());
        self.program.files.push(File {
            location,
            parsed,
            imports: Vec::new(),
            importer,
            profile,
            is_library: false,
            origin,
        });
        self.program.files.len() - 1
    }

    /// The import itself if it stands in a local file, and otherwise the nearest such import that leads to it.
    fn nearest_local<'s>(&'s self, mut import: &'s (FileId, Span)) -> &'s Span {
        loop {
            let file = &self.program.files[import.0];
            match &file.importer {
                Some(outer) if file.location.is_remote() || file.location.is_builtin() => import = outer,
                _ => return &import.1,
            }
        }
    }

    fn follow_imports(&mut self) {
        let mut waiting = Vec::new();
        loop {
            let wave = self.followed..self.program.files.len();
            self.followed = wave.end;
            // An import may name a repository that another import defines, so it waits until nothing else is left.
            let is_last_chance = wave.is_empty();
            let mut imports = if is_last_chance { std::mem::take(&mut waiting) } else { Vec::new() };
            wave.for_each(|file| imports.extend(self.list_imports(file)));
            if imports.is_empty() && (is_last_chance || waiting.is_empty()) {
                return;
            }
            let mut requests = Vec::new();
            for (importer, position) in imports {
                match self.locate(importer, position, is_last_chance) {
                    imports::Located::At(imports::Target { location, origin }) => {
                        requests.push(Request { importer, position, location, origin })
                    }
                    imports::Located::Later => waiting.push((importer, position)),
                    imports::Located::Nowhere => {}
                }
            }
            self.read_all(requests);
        }
    }

    fn read_all(&mut self, requests: Vec<Request>) {
        let (limits, sources, cache) = (&self.options.limits, self.sources, self.cache);
        let mut new: Vec<&Request> = requests.iter().filter(|it| !self.known.contains_key(&it.location)).collect();
        // The sort is stable, so a file that states no version takes that of its first importer.
        new.sort_by_key(|request| &request.location);
        new.dedup_by_key(|request| &request.location);
        if let Some(first) = requests
            .first()
            .filter(|_| self.program.files.len() + new.len() > limits.get(Limit::Imports).saturating_add(1))
        {
            let span = self.program.files[first.importer].imports[first.position].span.clone();
            return self.program.diagnostics.push(limits.exceeded(Limit::Imports, span));
        }
        let files = &self.program.files;
        let options = self.options;
        let parse = |request: &&Request| {
            if let Some(header) = kubernetes::stand_in(&request.location, options, cache) {
                return (request.location.clone(), Ok(header));
            }
            let dialect = files[request.importer].parsed.document.dialect();
            (request.location.clone(), cache.parse_for(dialect, &request.location, sources, limits))
        };
        // Starting the thread pool costs more than a few small files do.
        let read: FxHashMap<_, _> =
            if new.len() > 2 { new.par_iter().map(parse).collect() } else { new.iter().map(parse).collect() };
        for Request { importer, position, location, origin } in requests {
            let span = self.program.files[importer].imports[position].span.clone();
            let target = match (self.known.get(&location), read.get(&location)) {
                (Some(&known), _) => Some(known),
                (_, Some(Ok(parsed))) => Some(self.add(location, parsed.clone(), Some((importer, span)), origin)),
                (_, Some(Err(error))) => {
                    let mut error = self.read_error(error.clone(), &location, span);
                    if error.code == Code::ImportNotFound {
                        error = self.profile_as_file(error, importer, position);
                    }
                    error.notes.extend(self.unused_credential(importer, position).filter(|_| location.is_remote()));
                    self.program.diagnostics.push(error);
                    None
                }
                (None, None) => None,
            };
            self.program.files[importer].imports[position].target = target;
        }
    }

    fn read_error(&self, error: SourceError, location: &Location, span: Span) -> Diagnostic {
        let name = location.relative_to(&self.program.root);
        match error {
            SourceError::NotFound => {
                let siblings =
                    if location.is_remote() { Vec::new() } else { self.sources.list(&location.folder(), false) };
                Diagnostic::new(Code::ImportNotFound, span, format!("there is no file `{name}`"))
                    .suggest(location.file_name(), siblings.iter().map(Location::file_name))
            }
            SourceError::Failed(reason) => {
                Diagnostic::new(Code::ImportFailed, span, format!("cannot read `{name}`: {reason}"))
            }
            SourceError::Damaged(reason) => {
                Diagnostic::new(Code::InvalidPackage, span, format!("cannot read `{name}`: {reason}"))
            }
            SourceError::TooLarge(limit) => self.options.limits.exceeded(limit, span),
        }
    }

    /// A template that cannot be read may be the best substitute, so another must not take its place in silence.
    fn report_unreadable_catalogs(&mut self) {
        let entry = &self.program.files[ENTRY];
        if self.options.catalogs.is_empty() || !entry.parsed.document.source().text().contains("substitute") {
            return;
        }
        for catalog in &self.options.catalogs {
            let listing = self.cache.list(catalog, true, self.sources);
            self.program.diagnostics.extend(listing.faults("substitutes"));
            for root in listing.packages.iter().filter_map(|package| package.member("")) {
                self.program.diagnostics.extend(self.cache.list(&root, true, self.sources).faults("substitutes"));
            }
        }
    }

    fn read_inputs(&mut self) {
        let limits = &self.options.limits;
        for location in &self.options.input_files {
            let (source, encoding_error) = match self.sources.read(location) {
                Ok(bytes) => SourceFile::decode(location.to_string(), bytes),
                Err(error) => {
                    let source = SourceFile::new(location.to_string(), "");
                    (source.clone(), Some(self.read_error(error, location, source.span(0..0))))
                }
            };
            let (document, mut errors) = Document::parse_values(source.clone(), limits);
            if !errors.is_empty() || encoding_error.is_some() {
                // There is no telling where the secrets are in a file that cannot be parsed.
                let withheld = Withheld::new(&source);
                errors = errors.into_iter().map(|error| withheld.without_text(error)).collect();
                errors.extend(encoding_error.map(|error| withheld.without_excerpt(error)));
            }
            self.program.inputs.push(GivenInputs { name: None, document, as_string: None, errors });
        }
        for (name, value) in &self.options.inputs {
            let source = SourceFile::new(format!("--input {name}"), value.as_str());
            let (document, errors) = Document::parse(source.clone(), limits);
            let as_string = Some(Document::string(source));
            self.program.inputs.push(GivenInputs { name: Some(name.clone()), document, as_string, errors });
        }
    }
}
