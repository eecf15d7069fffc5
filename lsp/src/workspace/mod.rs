//! The open buffers over the files on disk, and what is remembered of each between keystrokes.

mod copies;
mod overlay;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use scarpia_compiler::internal::editor::{Analysis, Memory, Parsed};
use scarpia_compiler::{Location, SourceFile, Span};
use scarpia_grammar::top_level_value;
use scarpia_project::Watch;

use self::overlay::Overlay;
use crate::editor::Editor;
use crate::text::Text;
use crate::{Host, Project, lsp, uri};

const SETTINGS: &str = "scarpia.toml";

/// The texts of files, by their names.
pub type Texts = HashMap<String, Text>;

pub struct Buffer {
    pub uri: lsp::Uri,
    pub version: i32,
    pub text: Text,
}

/// What the analyses of an open file leave behind.
#[derive(Default)]
struct Kept {
    project: Option<Project>,
    memory: Memory,
    /// What they have read or tried to read.
    inputs: BTreeSet<Location>,
}

pub struct Workspace {
    host: Box<dyn Host>,
    pub editor: Editor,
    pub buffers: BTreeMap<Location, Buffer>,
    kept: HashMap<Location, Kept>,
    parsed: Parsed,
    watch: Mutex<Watch>,
    /// The files whose diagnostics are out of date.
    pub stale: BTreeSet<Location>,
    /// Whether something other than typing has made them so.
    pub has_started_again: bool,
}

/// What a folder's listing says of a file.
fn listed_as(text: &Text) -> (bool, Option<String>) {
    (text.is_tosca(), top_level_value(text.as_str(), "profile").map(str::to_owned))
}

fn saved(file: &Location) -> Option<Arc<SourceFile>> {
    let path = Path::new(file.as_local()?);
    let bytes = path.is_file().then(|| std::fs::read(path).ok())??;
    Some(SourceFile::decode(file.to_string(), bytes).0)
}

impl Workspace {
    pub fn new(host: Box<dyn Host>) -> Self {
        Self {
            host,
            editor: Editor::default(),
            buffers: BTreeMap::new(),
            kept: HashMap::new(),
            parsed: Parsed::default(),
            watch: Mutex::default(),
            stale: BTreeSet::new(),
            has_started_again: false,
        }
    }

    pub fn open(&mut self, document: lsp::TextDocumentItem) {
        let file = uri::locate(&document.uri);
        let text = Text::new(&file.to_string(), &document.text, self.editor.encoding);
        let buffer = Buffer { uri: document.uri, version: document.version, text: text.clone() };
        let was_open = self.buffers.insert(file.clone(), buffer).is_some();
        self.stale.insert(file.clone());
        if was_open || saved(&file).is_none_or(|saved| saved.text() != text.as_str()) {
            self.start_again();
        }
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
        if before != listed_as(&buffer.text) {
            self.start_again();
        }
        let readers = self.kept.iter().filter(|(_, kept)| kept.inputs.contains(&file));
        self.stale.extend(readers.map(|(reader, _)| reader.clone()));
        self.stale.insert(file);
    }

    pub fn close(&mut self, uri: &lsp::Uri) {
        let file = uri::locate(uri);
        self.kept.remove(&file);
        let Some(buffer) = self.buffers.remove(&file) else { return };
        self.watch.get_mut().unwrap_or_else(PoisonError::into_inner).add(&file);
        if saved(&file).is_none_or(|saved| saved.text() != buffer.text.as_str()) {
            self.start_again();
        }
        self.stale.insert(file);
    }

    /// Forgets all that was seen on disk. Parsed files and declared imports stay, since they go by their text.
    pub fn start_again(&mut self) {
        self.parsed.forget_folders();
        self.watch = Mutex::default();
        self.has_started_again = true;
        for kept in self.kept.values_mut() {
            kept.project = None;
        }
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
        let buffer = self.buffers.get(file).map(|buffer| buffer.text.clone());
        buffer.or_else(|| Some(Text::of_source(saved(file)?, self.editor.encoding)))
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
        let source = trial.get(&file.to_string()).cloned().or_else(|| self.text(file))?.source;
        let mut passing = Kept::default();
        let is_kept = self.buffers.contains_key(file) && trial.is_empty();
        let kept = if is_kept { self.kept.entry(file.clone()).or_default() } else { &mut passing };
        let watch = &self.watch;
        let project = kept.project.get_or_insert_with(|| {
            let mut watch = watch.lock().unwrap_or_else(PoisonError::into_inner);
            let above = std::iter::successors(Some(file.folder()), |own| Some(own.folder()).filter(|up| up != own));
            above.filter_map(|folder| folder.join(SETTINGS)).for_each(|config| watch.add(&config));
            let mut project = self.host.project(file, self.editor.allows_network);
            project.options.loads_all_builtins = true;
            project
        });
        let buffers = &self.buffers;
        let allows_network = self.editor.allows_network;
        let sources = Overlay { files: &*project.files, buffers, trial, watch, read: Mutex::default(), allows_network };
        let options = &project.options;
        let parsed = &self.parsed;
        let memory = &mut kept.memory;
        let answer = ask(&mut Analysis { entry: file, source, sources: &sources, options, parsed, memory }, project);
        project.files.touched().iter().for_each(|touched| sources.watch(touched));
        kept.inputs.extend(sources.read.into_inner().unwrap_or_else(PoisonError::into_inner));
        Some(answer)
    }

    /// The TOSCA files that are open or in the editor's folders. Without folders, those beside `near`.
    pub fn tosca_files(&self, near: Option<&Location>) -> Vec<(Location, Text)> {
        let mut files: BTreeSet<Location> = self.buffers.keys().filter(|file| !self.is_copy(file)).cloned().collect();
        let is_outside = |file: &&Location| !self.editor.folders.iter().any(|folder| file.is_within(folder));
        let beside = near.filter(is_outside).filter(|file| !self.is_copy(file)).map(Location::folder);
        for (folder, deep) in
            self.editor.folders.iter().map(|own| (own, true)).chain(beside.iter().map(|own| (own, false)))
        {
            let is_yaml = |file: &Location| {
                [".yaml", ".yml", ".tosca"].iter().any(|ending| file.file_name().to_lowercase().ends_with(ending))
            };
            files.extend(self.host.project(folder, false).files.list(folder, deep).into_iter().filter(is_yaml));
        }
        let read = |file: Location| self.text(&file).filter(|text| text.is_tosca()).map(|text| (file, text));
        files.into_iter().filter_map(read).collect()
    }

    /// A span's own text may have secrets masked or lines blanked, so columns are counted in the buffer.
    pub fn range_of(&self, span: &Span) -> lsp::Range {
        let buffer = self.buffers.get(&Location::local(span.file.name()));
        match buffer {
            Some(buffer) => buffer.text.range(&span.range),
            None => Text::of_source(span.file.clone(), self.editor.encoding).range(&span.range),
        }
    }

    pub fn location_of(&self, span: &Span) -> Option<lsp::Location> {
        Some(lsp::Location { uri: self.uri_of(&span.file)?, range: self.range_of(span) })
    }
}
