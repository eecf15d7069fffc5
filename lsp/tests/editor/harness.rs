//! A server over a temporary folder, and the fixtures that several features share.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::PathBuf;

use futures_util::{FutureExt, StreamExt};
use scarpia_compiler::{Location, Options, SourceError, Sources};
use scarpia_lsp::{Files, Host, OnDisk, Project, Session, Surveyor, Unsaved, Worker};
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const TYPES: &str = r#"tosca_definitions_version: scarpia_1_0
data_types:
  Size:
    derived_from: scalar
    data_type: integer
    units: { B: 1, kB: 1000 }
  Limits:
    properties:
      burst: { type: integer, required: false }
      rate: { type: integer }
capability_types:
  Sql: {}
relationship_types:
  ConnectsTo: {}
interface_types:
  Health:
    attributes:
      status: { type: string, default: unknown }
    operations:
      probe: {}
    notifications:
      probed: {}
node_types:
  Base:
    properties:
      port:
        type: integer
        description: Where it *listens*.
        default: 80
        validation: { $greater_than: [ $value, 0 ] }
  Database:
    derived_from: Base
    properties:
      disk: { type: Size, required: false }
      engine:
        type: string
        mutability: immutable
        validation: { $valid_values: [ $value, [ postgres, mysql ] ] }
    attributes:
      address: { type: string }
    capabilities:
      sql: Sql
  App:
    derived_from: Base
    properties:
      url: { type: string, required: false }
      limits: { type: Limits, required: false }
    requirements:
    - database: { capability: Sql, relationship: ConnectsTo, count_range: [ 1, 1 ] }
    interfaces:
      Health: { type: Health }
    events:
      moved:
        payload:
          to: { type: string }
"#;

/// A service that imports [`TYPES`], and ends in the body of the node `app`.
pub const SERVICE: &str = "tosca_definitions_version: scarpia_1_0
imports:
- types.yaml
service_template:
  inputs:
    zone: { type: string, default: north }
  node_templates:
    other: { type: Base }
    db:
      type: Database
      properties: { engine: postgres }
    app:
      type: App
";

/// Reading a file of this name panics.
pub const BOOBY_TRAP: &str = "panic.yaml";

pub struct Disk;

impl Sources for Disk {
    fn read(&self, file: &Location) -> Result<Vec<u8>, SourceError> {
        assert_ne!(file.file_name(), BOOBY_TRAP);
        fs::read(file.as_local().unwrap_or_default()).map_err(|_| SourceError::NotFound)
    }

    fn list(&self, folder: &Location, _deep: bool) -> Vec<Location> {
        let paths =
            fs::read_dir(folder.as_local().unwrap_or_default()).into_iter().flatten().map(|it| it.unwrap().path());
        paths.filter(|path| path.is_file()).map(|path| Location::local(path.to_str().unwrap())).collect()
    }
}

impl Files for Disk {
    fn touched(&self) -> Vec<Location> {
        Vec::new()
    }
}

/// Has the folder of the cache. With a scarpia.toml beside that, it is the real host.
struct TestHost(PathBuf);

impl Host for TestHost {
    fn project(&self, entry: &Location, allows_network: bool, unsaved: Unsaved<'_>) -> Project {
        if self.0.with_file_name("scarpia.toml").exists() {
            return OnDisk.project(entry, allows_network, unsaved);
        }
        Project { options: Options::default(), files: Box::new(Disk), errors: Vec::new() }
    }

    fn cache_folder(&self) -> Option<PathBuf> {
        Some(self.0.clone())
    }
}

#[derive(Debug, Deserialize)]
pub struct ResponseError {
    pub code: i32,
    pub message: String,
}

/// Its columns count bytes. All parts of the server run on the test's thread, and only when the test says so.
pub struct Editor {
    pub session: Session,
    pub worker: Worker,
    pub surveyor: Surveyor,
    /// What came while a response was awaited.
    unread: Vec<Value>,
    folder: TempDir,
    shown: BTreeMap<String, Vec<String>>,
    /// The file that has the cursor, at first `main.yaml`, with its text.
    name: &'static str,
    pub text: String,
    pub cursor: usize,
}

pub fn position(text: &str, offset: usize) -> Value {
    let before = &text[..offset];
    json!({ "line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().len() })
}

/// Fails unless the position is in the text.
#[track_caller]
pub fn offset(text: &str, position: &Value) -> usize {
    let (line, column) =
        (position["line"].as_u64().unwrap() as usize, position["character"].as_u64().unwrap() as usize);
    let own = text.split('\n').nth(line);
    assert!(own.is_some_and(|own| own.is_char_boundary(column)), "{position} is outside:\n{text}");
    text.split('\n').take(line).map(|line| line.len() + 1).sum::<usize>() + column
}

#[track_caller]
pub fn offsets(text: &str, range: &Value) -> Range<usize> {
    let range = offset(text, &range["start"])..offset(text, &range["end"]);
    assert!(range.start <= range.end);
    range
}

pub fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub fn strings(values: &Value, field: &str) -> Vec<String> {
    list(values).map(|value| value[field].as_str().unwrap().to_owned()).collect()
}

pub fn apply<'e>(text: &str, edits: impl Iterator<Item = &'e Value>) -> String {
    let mut edits: Vec<_> =
        edits.map(|edit| (offsets(text, &edit["range"]), edit["newText"].as_str().unwrap())).collect();
    edits.sort_by_key(|(range, _)| range.start);
    edits
        .into_iter()
        .rfold(text.to_owned(), |text, (range, new)| [&text[..range.start], new, &text[range.end..]].concat())
}

impl Editor {
    pub fn before_initialize() -> Self {
        let folder = TempDir::new().unwrap();
        let (session, worker, survey) = scarpia_lsp::connect(Box::new(TestHost(folder.path().join(".cache"))));
        Self {
            session,
            worker,
            surveyor: Surveyor::new(survey),
            unread: Vec::new(),
            folder,
            shown: BTreeMap::new(),
            name: "main.yaml",
            text: String::new(),
            cursor: 0,
        }
    }

    /// With [`TYPES`] as `types.yaml` on disk, and this text open as `main.yaml`.
    pub fn new(text: &str) -> Self {
        Self::with_capabilities(text, json!({}))
    }

    /// With these capabilities under `workspace`.
    pub fn with_capabilities(text: &str, workspace: Value) -> Self {
        let mut editor = Self::before_initialize();
        let features = json!({
            "completion": { "completionItem": { "snippetSupport": true } },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
        });
        let general = json!({ "positionEncodings": ["utf-8"] });
        let capabilities = json!({ "general": general, "textDocument": features, "workspace": workspace });
        editor.request("initialize", json!({ "rootUri": editor.uri(""), "capabilities": capabilities })).unwrap();
        editor.write("types.yaml", TYPES);
        editor.open("main.yaml", "");
        editor.set(text);
        editor
    }

    /// With lines added to the node `app` of [`SERVICE`].
    pub fn in_app(lines: &str) -> Self {
        Self::new(&format!("{SERVICE}      {}", lines.replace('\n', "\n      ")))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}", self.path(name).display())
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Hands a message to the session, and leaves the worker still.
    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.session.receive(Ok(message.to_string().into_bytes()));
    }

    /// What the server has sent since the last call.
    pub fn take_messages(&mut self) -> Vec<Value> {
        let mut messages = std::mem::take(&mut self.unread);
        while let Some(Some(message)) = self.session.next().now_or_never() {
            messages.push(json!(message));
        }
        messages
    }

    /// Lets the worker do all that it has to, and gives the messages that were not taken yet.
    pub fn idle(&mut self) -> Vec<Value> {
        self.worker.run_waiting_jobs();
        self.worker.update_diagnostics();
        self.take_messages()
    }

    /// Also lets the closed files be checked. Gives each `FILE:LINE CODE` that is then shown, after all that came before.
    pub fn survey(&mut self) -> Vec<String> {
        let mut messages = self.idle();
        self.surveyor.catch_up();
        messages.extend(self.idle());
        for message in messages {
            assert_eq!(message["method"], "textDocument/publishDiagnostics", "unexpected: {message}");
            let name = message["params"]["uri"].as_str().unwrap()[self.uri("").len()..].to_owned();
            let line = |found: &Value| found["range"]["start"]["line"].as_u64().unwrap() + 1;
            let brief = |found: &Value| format!("{name}:{} {}", line(found), found["code"].as_str().unwrap());
            let all = list(&message["params"]["diagnostics"]).map(brief).collect();
            self.shown.insert(name, all);
        }
        self.shown.values().flatten().cloned().collect()
    }

    /// Opens another file, and puts the cursor there. `text` is then its text.
    pub fn switch_to(&mut self, name: &'static str, text: &str) {
        self.name = name;
        self.open(name, &text.replacen("$0", "", 1));
        self.set(text);
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
        self.worker.run_waiting_jobs();
        assert!(self.session.next().now_or_never().is_none());
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": self.uri(name), "version": 1, "text": text } }),
        );
    }

    pub fn change(&mut self, name: &str, text: &str) {
        let params =
            json!({ "textDocument": { "uri": self.uri(name), "version": 2 }, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
    }

    /// Replaces the text that has the cursor.
    pub fn set(&mut self, text: &str) {
        (self.cursor, self.text) = (text.find("$0").unwrap_or(0), text.replacen("$0", "", 1));
        self.change(self.name, &self.text.clone());
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.send(json!({ "id": 1, "method": method, "params": params }));
        self.worker.run_waiting_jobs();
        self.unread = self.take_messages();
        let mut response = self.unread.pop().filter(|last| last["id"] == 1).expect("a response comes last");
        match response.get("error") {
            Some(error) => Err(ResponseError::deserialize(error).unwrap()),
            None => Ok(response["result"].take()),
        }
    }

    /// A request of `textDocument/`, at the cursor. Its range is the whole text.
    pub fn try_at_cursor(&mut self, method: &str, mut params: Value) -> Result<Value, ResponseError> {
        params["textDocument"] = json!({ "uri": self.uri(self.name) });
        params["position"] = position(&self.text, self.cursor);
        params["range"] = json!({ "start": position(&self.text, 0), "end": position(&self.text, self.text.len()) });
        self.request(&format!("textDocument/{method}"), params)
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str) -> Value {
        self.try_at_cursor(method, json!({})).unwrap()
    }

    /// What is published for a file now. `None` if nothing is.
    pub fn diagnostics(&mut self, name: &str) -> Option<Value> {
        let uri = self.uri(name);
        let notes = self.idle().into_iter().map(|mut message| {
            assert_eq!(message["method"], "textDocument/publishDiagnostics", "unexpected: {message}");
            message["params"].take()
        });
        notes.rev().find(|params| params["uri"] == uri).map(|mut params| params["diagnostics"].take())
    }

    pub fn codes(&mut self) -> Vec<String> {
        strings(&self.diagnostics(self.name).expect("diagnostics are published"), "code")
    }

    pub fn text_of(&self, uri: &str) -> String {
        if uri == self.uri(self.name) {
            self.text.clone()
        } else {
            fs::read_to_string(&uri["file://".len()..]).unwrap()
        }
    }

    /// As `FILE: the line, with the range in «guillemets»`.
    pub fn show(&self, location: &Value) -> String {
        let uri = location["uri"].as_str().unwrap();
        let text = self.text_of(uri);
        let Range { start, end } = offsets(&text, &location["range"]);
        let (before, after) = (text[..start].rsplit('\n').next().unwrap(), text[end..].split('\n').next().unwrap());
        format!("{}: {}«{}»{after}", uri.rsplit('/').next().unwrap(), before.trim_start(), &text[start..end])
    }
}
