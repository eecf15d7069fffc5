//! The open buffers over the files on disk, and what is remembered of each between keystrokes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use scarpia_compiler::internal::editor::{Analysis, Memory, Parsed};
use scarpia_compiler::{Location, SourceError, SourceFile, Sources, Span};
use scarpia_grammar::top_level_value;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::client::Client;
use crate::text::Text;
use crate::watch::Watch;
use crate::{Host, Project, uri};

const SETTINGS: &str = "scarpia.toml";

/// The texts of files, by their names.
pub type Texts = HashMap<String, Text>;

pub struct Buffer {
    pub uri: String,
    pub version: Value,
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
    pub client: Client,
    pub buffers: BTreeMap<Location, Buffer>,
    kept: HashMap<Location, Kept>,
    parsed: Parsed,
    watch: Mutex<Watch>,
    /// The files whose diagnostics are out of date.
    pub stale: BTreeSet<Location>,
    /// Whether something other than typing has made them so.
    pub has_started_again: bool,
}

/// Unsaved text wins over the disk.
struct Overlay<'w> {
    files: &'w dyn Sources,
    buffers: &'w BTreeMap<Location, Buffer>,
    trial: &'w Texts,
    watch: &'w Mutex<Watch>,
    read: Mutex<BTreeSet<Location>>,
}

impl Overlay<'_> {
    fn watch(&self, location: &Location) {
        self.watch.lock().unwrap_or_else(PoisonError::into_inner).add(location);
    }
}

impl Sources for Overlay<'_> {
    fn read(&self, file: &Location) -> Result<Vec<u8>, SourceError> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).insert(file.clone());
        // Under the name of the settings, the compiler reads only their input values, as YAML.
        let buffer = self.buffers.get(file).filter(|_| file.file_name() != SETTINGS);
        match self.trial.get(&file.to_string()).or(buffer.map(|buffer| &buffer.text)) {
            Some(text) => Ok(text.as_str().into()),
            None => {
                self.watch(file);
                self.files.read(file)
            }
        }
    }

    fn list(&self, folder: &Location, deep: bool) -> Vec<Location> {
        self.watch(folder);
        let mut files: BTreeSet<Location> = self.files.list(folder, deep).into_iter().collect();
        files.iter().filter(|_| deep).for_each(|file| self.watch(&file.folder()));
        let is_inside =
            |file: &&Location| if deep { *file != folder && file.is_within(folder) } else { file.folder() == *folder };
        files.extend(self.buffers.keys().filter(is_inside).cloned());
        files.into_iter().collect()
    }

    fn exists(&self, file: &Location) -> bool {
        self.buffers.contains_key(file) || self.files.exists(file)
    }
}

pub fn is_tosca(text: &str) -> bool {
    top_level_value(text, "tosca_definitions_version").is_some()
}

/// What a folder's listing says of a file.
fn listed_as(text: &str) -> (bool, Option<String>) {
    (is_tosca(text), top_level_value(text, "profile").map(str::to_owned))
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
            client: Client::default(),
            buffers: BTreeMap::new(),
            kept: HashMap::new(),
            parsed: Parsed::default(),
            watch: Mutex::default(),
            stale: BTreeSet::new(),
            has_started_again: false,
        }
    }

    pub fn open(&mut self, uri: &str, version: Value, text: &str) {
        let file = uri::locate(uri);
        let text = Text::new(&file.to_string(), text, self.client.encoding);
        let was_open = self.buffers.insert(file.clone(), Buffer { uri: uri.to_owned(), version, text: text.clone() });
        self.stale.insert(file.clone());
        if was_open.is_some() || saved(&file).is_none_or(|saved| saved.text() != text.as_str()) {
            self.start_again();
        }
    }

    pub fn change(&mut self, uri: &str, version: Value, changes: &[Value]) {
        let file = uri::locate(uri);
        let Some(buffer) = self.buffers.get_mut(&file) else { return };
        let before = listed_as(buffer.text.as_str());
        changes.iter().for_each(|change| buffer.text.change(change));
        buffer.version = version;
        if before != listed_as(buffer.text.as_str()) {
            self.start_again();
        }
        let readers = self.kept.iter().filter(|(_, kept)| kept.inputs.contains(&file));
        self.stale.extend(readers.map(|(reader, _)| reader.clone()).chain([file.clone()]));
    }

    pub fn close(&mut self, uri: &str) {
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
        (self.watch, self.has_started_again) = (Mutex::default(), true);
        self.kept.values_mut().for_each(|kept| kept.project = None);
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
        buffer.or_else(|| Some(Text::of_source(saved(file)?, self.client.encoding)))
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
            let mut project = self.host.project(file, self.client.allows_network);
            project.options.loads_all_builtins = true;
            project
        });
        let sources = Overlay { files: &*project.files, buffers: &self.buffers, trial, watch, read: Mutex::default() };
        let (options, parsed, memory) = (&project.options, &self.parsed, &mut kept.memory);
        let answer = ask(&mut Analysis { entry: file, source, sources: &sources, options, parsed, memory }, project);
        project.files.touched().iter().for_each(|touched| sources.watch(touched));
        kept.inputs.extend(sources.read.into_inner().unwrap_or_else(PoisonError::into_inner));
        Some(answer)
    }

    /// The TOSCA files that are open or in the editor's folders. Without folders, those beside `near`.
    pub fn tosca_files(&self, near: Option<&Location>) -> Vec<(Location, Text)> {
        let mut files: BTreeSet<Location> = self.buffers.keys().filter(|file| !self.is_copy(file)).cloned().collect();
        let is_outside = |file: &&Location| !self.client.folders.iter().any(|folder| file.is_within(folder));
        let beside = near.filter(is_outside).filter(|file| !self.is_copy(file)).map(Location::folder);
        for (folder, deep) in
            self.client.folders.iter().map(|own| (own, true)).chain(beside.iter().map(|own| (own, false)))
        {
            let is_yaml = |file: &Location| {
                [".yaml", ".yml", ".tosca"].iter().any(|ending| file.file_name().to_lowercase().ends_with(ending))
            };
            files.extend(self.host.project(folder, false).files.list(folder, deep).into_iter().filter(is_yaml));
        }
        let read = |file: Location| self.text(&file).filter(|text| is_tosca(text.as_str())).map(|text| (file, text));
        files.into_iter().filter_map(read).collect()
    }

    fn copies_folder(&self) -> PathBuf {
        self.host.cache_folder().unwrap_or_else(|| std::env::temp_dir().join("scarpia")).join("sources")
    }

    /// Whether it is one of our copies of a file that is not on disk.
    pub fn is_copy(&self, file: &Location) -> bool {
        file.as_local().is_some_and(|path| Path::new(path).starts_with(self.copies_folder()))
    }

    /// The location of a source, if the user can edit it.
    pub fn editable(&self, source: &SourceFile) -> Option<Location> {
        Some(Location::local(source.name())).filter(|file| uri::is_path(source.name()) && !self.is_copy(file))
    }

    /// A read-only copy, in a folder named after its text.
    fn copy_of(&self, source: &SourceFile) -> std::io::Result<PathBuf> {
        let digest: String = Sha256::digest(source.text()).iter().take(8).map(|byte| format!("{byte:02x}")).collect();
        let name = source.name().rsplit(['/', '\\']).next().unwrap_or_default();
        let name = name.trim_start_matches('.').replace(|c: char| !c.is_alphanumeric() && !"-_.".contains(c), "_");
        let folder = self.copies_folder().join(digest);
        let path = folder.join(if name.contains('.') { name } else { name + "_.yaml" });
        if std::fs::read(&path).ok().is_none_or(|bytes| bytes != source.text().as_bytes()) {
            std::fs::create_dir_all(&folder)?;
            let mut file = tempfile::NamedTempFile::new_in(&folder)?;
            file.write_all(source.text().as_bytes())?;
            let mut permissions = file.as_file().metadata()?.permissions();
            permissions.set_readonly(true);
            file.as_file().set_permissions(permissions)?;
            file.persist(&path)?;
        }
        std::path::absolute(path)
    }

    /// A URI that any editor opens. `None` if a copy cannot be written.
    pub fn uri_of(&self, source: &SourceFile) -> Option<String> {
        if !uri::is_path(source.name()) {
            return self.copy_of(source).ok()?.to_str().map(uri::of_path);
        }
        let buffer = self.buffers.get(&Location::local(source.name()));
        Some(buffer.map_or_else(|| uri::of_path(source.name()), |buffer| buffer.uri.clone()))
    }

    /// A span's own text may have secrets masked or lines blanked, so columns are counted in the buffer.
    pub fn range_of(&self, span: &Span) -> Value {
        let buffer = self.buffers.get(&Location::local(span.file.name()));
        match buffer {
            Some(buffer) => buffer.text.range(&span.range),
            None => Text::of_source(span.file.clone(), self.client.encoding).range(&span.range),
        }
    }

    pub fn location_of(&self, span: &Span) -> Option<Value> {
        Some(json!({ "uri": self.uri_of(&span.file)?, "range": self.range_of(span) }))
    }
}
