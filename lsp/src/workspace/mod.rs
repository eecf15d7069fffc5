//! The open buffers over the files on disk, and what is remembered of each between keystrokes.

mod copies;
mod index;
mod links;
mod mirror;
mod overlay;
mod readers;
mod scenario;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use scarpia_compiler::internal::editor::{Analysis, Memory, Parsed};
use scarpia_compiler::internal::{Patience, Session};
use scarpia_compiler::{Diagnostic, Location, SourceFile, Span};
use scarpia_grammar::{Limit, Limits, top_level_value};
pub use scarpia_project::config_text::FILE_NAME as SETTINGS;
use scarpia_project::{Watch, config_text, disk};

use self::index::Index;
pub use self::index::{Entry, Role, beside};
use self::links::RealNames;
pub use self::mirror::{Changes, Snapshot};
use self::overlay::{Overlay, Unsaved};
use crate::editor::Editor;
use crate::text::Text;
use crate::{Host, Project, lsp, uri};

/// The texts of files, by their real names.
pub type Texts = HashMap<Location, Text>;

#[derive(Clone)]
pub struct Buffer {
    pub uri: lsp::Uri,
    pub version: i32,
    pub text: Text,
    pub real: Location,
}

/// What the analyses of an open file leave behind.
#[derive(Default)]
struct Kept {
    project: Option<Project>,
    memory: Memory,
    /// What its latest check has read or tried to read, by real names.
    inputs: BTreeSet<Location>,
}

/// The outcome of the check of one file.
pub struct Checked {
    pub diagnostics: Vec<Diagnostic>,
    /// What it has read or tried to read, by real names.
    pub inputs: BTreeSet<Location>,
}

pub struct Workspace {
    host: Arc<dyn Host>,
    pub editor: Editor,
    pub buffers: BTreeMap<Location, Buffer>,
    kept: HashMap<Location, Kept>,
    /// For all files that are not open. Those that come in a row mostly have the same imports.
    passing: Memory,
    parsed: Parsed,
    /// Compiles the templates of scenarios.
    session: Session,
    names: RealNames,
    index: Index,
    watch: Mutex<Watch>,
    /// What the check that is under way has read so far.
    inputs: BTreeSet<Location>,
    /// The open files whose diagnostics are out of date.
    pub stale: BTreeSet<Location>,
    /// The one that was last opened or typed in.
    pub edited: Option<Location>,
    /// Whether something other than typing has made them stale.
    pub has_started_again: bool,
    /// Whether anything has changed since the last snapshot.
    pub has_news: bool,
}

/// What a folder's listing says of a file.
fn listed_as(text: &Text) -> (bool, Option<String>) {
    (text.is_tosca(), top_level_value(text.as_str(), "profile").map(str::to_owned))
}

fn saved(file: &Location) -> Option<Arc<SourceFile>> {
    let path = Path::new(file.as_local()?);
    let bytes = disk::read(path, Limit::FileSize, &Limits::default()).ok()?;
    Some(SourceFile::decode(file.to_string(), bytes).0)
}

/// Each scarpia.toml that would govern a file, the nearest first. Few of them exist.
fn settings_above(file: &Location) -> impl Iterator<Item = Location> {
    disk::upwards(file.folder()).filter_map(|folder| folder.join(SETTINGS))
}

impl Workspace {
    pub fn new(host: Arc<dyn Host>) -> Self {
        Self {
            host,
            editor: Editor::default(),
            buffers: BTreeMap::new(),
            kept: HashMap::new(),
            passing: Memory::default(),
            parsed: Parsed::default(),
            session: Session::default(),
            names: RealNames::default(),
            index: Index::default(),
            watch: Mutex::default(),
            inputs: BTreeSet::new(),
            stale: BTreeSet::new(),
            edited: None,
            has_started_again: false,
            has_news: false,
        }
    }

    /// Sets how long checks may search for the slips behind errors, and gives what held before.
    pub fn set_patience(&mut self, patience: Patience) -> Patience {
        let before = self.parsed.patience().clone();
        self.session.set_patience(patience.clone());
        self.parsed.set_patience(patience);
        before
    }

    pub fn is_hurried(&self) -> bool {
        self.parsed.patience().is_spent()
    }

    pub fn open(&mut self, document: lsp::TextDocumentItem) {
        let file = uri::locate(&document.uri);
        let text = Text::new(&file.to_string(), &document.text, self.editor.encoding);
        let buffer =
            Buffer { uri: document.uri, version: document.version, text: text.clone(), real: self.real(&file) };
        let was_open = self.buffers.insert(file.clone(), buffer).is_some();
        if was_open || saved(&file).is_none_or(|saved| saved.text() != text.as_str()) {
            self.start_again();
        }
        self.note_edit(file);
    }

    pub fn change(
        &mut self,
        document: &lsp::VersionedTextDocumentIdentifier,
        changes: &[lsp::TextDocumentContentChangeEvent],
    ) {
        let file = uri::locate(&document.text_document_identifier.uri);
        let Some(buffer) = self.buffers.get_mut(&file) else { return };
        let before = listed_as(&buffer.text);
        for change in changes {
            buffer.text.change(change);
        }
        buffer.version = document.version;
        let real = buffer.real.clone();
        if before != listed_as(&buffer.text) || file.file_name() == SETTINGS {
            self.start_again();
        }
        let readers = self.kept.iter().filter(|(_, kept)| kept.inputs.contains(&real));
        self.stale.extend(readers.map(|(reader, _)| reader.clone()));
        self.note_edit(file);
    }

    fn note_edit(&mut self, file: Location) {
        self.stale.insert(file.clone());
        self.edited = Some(file);
        self.has_news = true;
    }

    pub fn close(&mut self, uri: &lsp::Uri) {
        let file = uri::locate(uri);
        self.kept.remove(&file);
        let Some(buffer) = self.buffers.remove(&file) else { return };
        self.watch(&file);
        if saved(&file).is_none_or(|saved| saved.text() != buffer.text.as_str()) {
            self.start_again();
        }
        self.stale.insert(file);
        self.has_news = true;
    }

    fn watch(&mut self, file: &Location) {
        self.watch.get_mut().unwrap_or_else(PoisonError::into_inner).add(file);
    }

    /// Forgets all that was seen on disk. Parsed files and declared imports stay, since they go by their text.
    fn forget_disk(&mut self) {
        self.parsed.forget_folders();
        self.session = Session::default();
        self.session.set_patience(self.parsed.patience().clone());
        self.names = RealNames::default();
        self.index = Index::default();
        for (file, buffer) in &mut self.buffers {
            buffer.real = self.names.of(file);
        }
        for kept in self.kept.values_mut() {
            kept.project = None;
        }
    }

    pub fn start_again(&mut self) {
        self.forget_disk();
        self.watch = Mutex::default();
        self.has_started_again = true;
        self.stale.extend(self.buffers.keys().cloned());
    }

    pub fn look_at_disk(&mut self) {
        if self.watch.get_mut().unwrap_or_else(PoisonError::into_inner).has_changed() {
            self.start_again();
        }
    }

    /// How often the imports of the open files had to be declared.
    pub fn declarations(&self) -> usize {
        self.kept.values().map(|kept| kept.memory.declarations).sum()
    }

    /// The text of a buffer, or else of the file on disk.
    pub fn text(&self, file: &Location) -> Option<Text> {
        let buffer = self.buffer(file).map(|buffer| buffer.text.clone());
        buffer.or_else(|| Some(Text::of_source(saved(file)?, self.editor.encoding)))
    }

    /// The whole text of a span's file, with no secret masked.
    pub fn text_of(&self, span: &Span) -> Option<Text> {
        self.text(&Location::local(span.file.name()))
    }

    fn unsaved<'w>(&'w self, trial: &'w Texts) -> Unsaved<'w> {
        Unsaved { buffers: &self.buffers, trial, names: &self.names }
    }

    pub fn text_with(&self, file: &Location, trial: &Texts) -> Option<Text> {
        self.unsaved(trial).text(file).cloned().or_else(|| self.text(file))
    }

    fn project(&self, file: &Location, trial: &Texts) -> Project {
        let mut watch = self.watch.lock().unwrap_or_else(PoisonError::into_inner);
        settings_above(file).for_each(|settings| watch.add(&settings));
        let unsaved = |settings: &Location| Some(self.unsaved(trial).text(settings)?.source.clone());
        self.host.project(file, self.editor.allows_network, &unsaved)
    }

    pub fn limits(&self, file: &Location) -> Limits {
        self.project(file, &Texts::new()).options.limits
    }

    fn overlay<'w>(&'w self, project: &'w Project, trial: &'w Texts) -> Overlay<'w> {
        Overlay {
            files: &*project.files,
            unsaved: self.unsaved(trial),
            made_up: None,
            watch: &self.watch,
            read: Mutex::default(),
            allows_network: self.editor.allows_network,
        }
    }

    pub fn analyse<R>(&mut self, file: &Location, ask: impl FnOnce(&mut Analysis<'_>, &Project) -> R) -> Option<R> {
        self.analyse_with(file, &Texts::new(), ask)
    }

    /// Analyses a file as if some files had the texts in `trial`.
    pub fn analyse_with<R>(
        &mut self,
        file: &Location,
        trial: &Texts,
        ask: impl FnOnce(&mut Analysis<'_>, &Project) -> R,
    ) -> Option<R> {
        let source = self.text_with(file, trial)?.source;
        let mut kept = self.kept.get_mut(file).filter(|_| trial.is_empty());
        let is_kept = kept.is_some();
        let project = kept.as_mut().and_then(|kept| kept.project.take());
        let mut memory = std::mem::take(kept.map_or(&mut self.passing, |kept| &mut kept.memory));
        let project = project.unwrap_or_else(|| {
            let mut project = self.project(file, trial);
            project.options.loads_all_builtins = true;
            project
        });

        let sources = self.overlay(&project, trial);
        let options = &project.options;
        let parsed = &self.parsed;
        let mut analysis = Analysis { entry: file, source, sources: &sources, options, parsed, memory: &mut memory };
        let answer = ask(&mut analysis, &project);
        let mut inputs = sources.finish(&project.files.touched());
        self.inputs.append(&mut inputs);

        match self.kept.get_mut(file).filter(|_| is_kept) {
            Some(kept) => (kept.project, kept.memory) = (Some(project), memory),
            None => self.passing = memory,
        }
        Some(answer)
    }

    /// What the check of a file finds, in it and in others, if some files have the texts in `trial`.
    pub fn diagnostics(&mut self, file: &Location, trial: &Texts) -> Vec<Diagnostic> {
        let Some(text) = self.text_with(file, trial) else { return Vec::new() };
        match self.role(file, &text) {
            Role::Service | Role::Types => {
                let check = |analysis: &mut Analysis<'_>, project: &Project| {
                    [project.errors.clone(), analysis.diagnostics()].concat()
                };
                self.analyse_with(file, trial, check).unwrap_or_default()
            }
            Role::Scenario => self.check_scenario(file, &text, trial),
            Role::Settings => config_text::errors(file, &text.source),
            Role::Other => Vec::new(),
        }
    }

    pub fn check(&mut self, file: &Location) -> Checked {
        self.inputs = BTreeSet::from([self.real(file)]);
        let diagnostics = self.diagnostics(file, &Texts::new());
        Checked { diagnostics, inputs: std::mem::take(&mut self.inputs) }
    }

    /// Like `check`. From now on the file keeps its imports declared, and is stale when one of its inputs is edited.
    pub fn check_open(&mut self, file: &Location) -> Vec<Diagnostic> {
        self.kept.entry(file.clone()).or_default();
        let Checked { diagnostics, inputs } = self.check(file);
        self.kept.entry(file.clone()).or_default().inputs = inputs;
        diagnostics
    }

    /// Whether it is the YAML that stands for the input values of a scarpia.toml. Only its lines are those of the file.
    fn is_restated(&self, source: &SourceFile) -> bool {
        let differs = |text: Text| text.source.line_starts() != source.line_starts();
        source.name().ends_with(SETTINGS) && self.text(&Location::local(source.name())).is_some_and(differs)
    }

    /// A span's own text may have secrets masked or lines blanked, so columns are counted in the buffer.
    pub fn range_of(&self, span: &Span) -> lsp::Range {
        if self.is_restated(&span.file)
            && let Some(text) = self.text_of(span)
        {
            return text.range(&text.line_range(span.start().0 - 1));
        }
        match self.buffer(&Location::local(span.file.name())) {
            Some(buffer) => buffer.text.range(&span.range),
            None => Text::of_source(span.file.clone(), self.editor.encoding).range(&span.range),
        }
    }

    pub fn location_of(&self, span: &Span) -> Option<lsp::Location> {
        Some(lsp::Location { uri: self.uri_of(&span.file)?, range: self.range_of(span) })
    }
}
