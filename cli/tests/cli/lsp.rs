//! `scarpia lsp`, over its standard input and output.

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use scarpia_lsp::{Frames, write_frame};
use serde_json::{Value, json};

use crate::harness::{Sandbox, TYPES, service};
use crate::server::Server;

const NONE: [&str; 0] = [];

struct Editor {
    child: Child,
    input: ChildStdin,
    messages: Receiver<Value>,
    /// What came while something else was awaited.
    unread: Vec<Value>,
    root: String,
    last_id: i32,
}

impl Editor {
    fn spawn(sandbox: &Sandbox) -> Self {
        let mut child =
            sandbox.command(&["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let input = child.stdin.take().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            for frame in Frames::new(output) {
                let _ = sender.send(serde_json::from_slice(&frame.unwrap()).unwrap());
            }
        });
        Self {
            child,
            input,
            messages,
            unread: Vec::new(),
            root: format!("file://{}", sandbox.path("").display()),
            last_id: 0,
        }
    }

    fn start(sandbox: &Sandbox, mut params: Value) -> (Self, Value) {
        let mut editor = Self::spawn(sandbox);
        params["rootUri"] = editor.root.clone().into();
        let capabilities = editor.request("initialize", params)["result"]["capabilities"].take();
        editor.notify("initialized", json!({}));
        (editor, capabilities)
    }

    fn uri(&self, name: &str) -> String {
        format!("{}{name}", self.root)
    }

    fn notify(&mut self, method: &str, params: Value) {
        write_frame(&mut self.input, &json!({ "jsonrpc": "2.0", "method": method, "params": params })).unwrap();
    }

    fn send(&mut self, method: &str, params: Value) -> i32 {
        self.last_id += 1;
        let request = json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params });
        write_frame(&mut self.input, &request).unwrap();
        self.last_id
    }

    #[track_caller]
    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(at);
            }
            let next = self.messages.recv_timeout(Duration::from_secs(60));
            self.unread.push(next.unwrap_or_else(|_| panic!("it did not come, only {:?}", self.unread)));
        }
    }

    #[track_caller]
    fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    fn open(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "languageId": "yaml", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    /// The next diagnostics of a file.
    #[track_caller]
    fn published(&mut self, name: &str) -> Value {
        let uri = self.uri(name);
        self.wait_for(|message| message["params"]["uri"] == uri)["params"].take()
    }

    #[track_caller]
    fn codes(&mut self, name: &str) -> Vec<String> {
        let published = self.published(name);
        published["diagnostics"].as_array().unwrap().iter().map(|it| it["code"].as_str().unwrap().to_owned()).collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn range(line: usize, start: usize, end: usize) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

#[test]
fn it_follows_the_life_cycle_and_outlives_bad_messages() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::spawn(&sandbox);
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32002);
    assert_eq!(editor.request("initialize", json!({}))["result"]["serverInfo"]["name"], "scarpia");
    editor.input.write_all(b"Content-Length: 3\r\n\r\n{x}").unwrap();
    editor.wait_for(|message| message["error"]["code"] == -32700);
    editor.notify("textDocument/didChange", json!({ "textDocument": 1 }));
    assert_eq!(editor.request("no/such", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32602);
    assert!(editor.request("shutdown", Value::Null)["error"].is_null());
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.child.wait().unwrap().code(), Some(0));

    let (mut editor, _) = Editor::start(&sandbox, json!({}));
    editor.notify("exit", Value::Null);
    assert_eq!(editor.child.wait().unwrap().code(), Some(1));
}

#[test]
fn edits_apply_in_either_encoding_with_crlf_and_awkward_paths() {
    let sandbox = Sandbox::new();
    sandbox.write("mes modèles/types é.yaml", TYPES);
    let line = "    web: { description: \"é😀\", type: Srever, properties: { port: 1 } }";
    let head = "\u{FEFF}tosca_definitions_version: tosca_2_0\r\nimports: [ types é.yaml ]\r\nservice_template:\r\n";
    let (name, before) = ("mes%20mod%C3%A8les/main.yaml", &line[..line.find("Srever").unwrap()]);
    for (encoding, column) in [("utf-16", before.encode_utf16().count()), ("utf-8", before.len())] {
        let offer = json!({ "capabilities": { "general": { "positionEncodings": [encoding] } } });
        let (mut editor, capabilities) = Editor::start(&sandbox, offer);
        assert_eq!(capabilities["positionEncoding"], encoding);
        editor.open(name, &format!("{head}  node_templates:\r\n{line}\r\n"));
        assert_eq!(editor.published(name)["diagnostics"][0]["range"], range(4, column, column + 6));

        let changes = json!([{ "range": range(4, column + 1, column + 3), "text": "" }, { "range": range(4, column + 1, column + 1), "text": "er" }]);
        let document = json!({ "uri": editor.uri(name), "version": 2 });
        editor.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
        assert_eq!(editor.published(name), json!({ "uri": editor.uri(name), "version": 2, "diagnostics": [] }));

        let at = json!({ "textDocument": document, "position": { "line": 4, "character": column } });
        let expected =
            json!([{ "uri": editor.uri("mes%20mod%C3%A8les/types%20%C3%A9.yaml"), "range": range(2, 2, 8) }]);
        assert_eq!(editor.request("textDocument/definition", at)["result"], expected);
    }
}

#[test]
fn changes_on_disk_are_noticed_without_being_told() {
    let sandbox = Sandbox::new();
    let (mut editor, _) = Editor::start(&sandbox, json!({}));
    editor.open("main.yaml", &service("types.yaml"));
    assert_eq!(editor.codes("main.yaml"), ["import-not-found"]);
    sandbox.write("new.tmp", TYPES);
    std::fs::rename(sandbox.path("new.tmp"), sandbox.path("types.yaml")).unwrap();
    while !editor.codes("main.yaml").is_empty() {}
    sandbox.write("types.yaml", TYPES.replace("Server", "Machine"));
    while editor.codes("main.yaml") != ["unknown-type"] {}
}

#[test]
fn scarpia_toml_counts_as_it_does_for_check() {
    let sandbox = Sandbox::new();
    let text = "tosca_definitions_version: tosca_simple_yaml_1_3_0\n";
    sandbox.write("main.yaml", text);
    let (mut editor, _) = Editor::start(&sandbox, json!({}));
    editor.open("main.yaml", text);
    assert_eq!(editor.published("main.yaml")["diagnostics"][0]["severity"], 2);
    sandbox.write("scarpia.toml", "strict = true\n");
    assert_eq!(sandbox.findings("main.yaml"), ["main.yaml:1 error nonstandard-version"]);
    while editor.published("main.yaml")["diagnostics"][0]["severity"] != 1 {}
    sandbox.write("scarpia.toml", "stirct = true # a slip\n");
    assert_eq!(editor.codes("scarpia.toml"), ["invalid-config"]);
}

#[test]
fn the_network_is_reached_only_if_a_setting_allows_it() {
    let (sandbox, server) = (Sandbox::new(), Server::start());
    server.file("/types.yaml", TYPES);
    let text = service(&server.url("/types.yaml"));
    let (mut editor, _) = Editor::start(&sandbox, json!({}));
    editor.open("main.yaml", &text);
    let refusal = &editor.published("main.yaml")["diagnostics"][0];
    assert_eq!(refusal["code"], "import-failed");
    assert!(refusal["message"].as_str().unwrap().contains("turn on the editor's setting `allowNetwork`"), "{refusal}");
    assert_eq!(server.requests().len(), 0);

    let (mut editor, _) = Editor::start(&sandbox, json!({ "initializationOptions": { "allowNetwork": true } }));
    editor.open("main.yaml", &text);
    assert_eq!(editor.codes("main.yaml"), NONE);
    let at = json!({ "textDocument": { "uri": editor.uri("main.yaml") }, "position": { "line": 8, "character": 13 } });
    let found = editor.request("textDocument/definition", at);
    let copy = found["result"][0]["uri"].as_str().unwrap().strip_prefix("file://").unwrap();
    assert_eq!((std::fs::read_to_string(copy).unwrap().as_str(), server.requests().len()), (TYPES, 1));
    assert!(!sandbox.path("scarpia.lock").exists());
}

#[test]
fn a_waiting_request_can_be_cancelled() {
    let (sandbox, server) = (Sandbox::new(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let (mut editor, _) = Editor::start(&sandbox, json!({ "initializationOptions": { "allowNetwork": true } }));
    editor.open("main.yaml", &service(&format!("http://{}/types.yaml", server.local_addr().unwrap())));
    // The server is now busy with the import, until the connection closes.
    let connection = server.accept().unwrap();
    let id = editor.send("workspace/symbol", json!({ "query": "" }));
    editor.notify("$/cancelRequest", json!({ "id": id }));
    assert_eq!(editor.wait_for(|message| message["id"] == id)["error"]["code"], -32800);
    drop((connection, server));
    assert_eq!(editor.request("workspace/symbol", json!({ "query": "web" }))["result"][0]["name"], "web");
}

#[test]
fn a_check_that_an_edit_overtakes_is_not_published() {
    let (sandbox, server) = (Sandbox::new(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let (mut editor, _) = Editor::start(&sandbox, json!({ "initializationOptions": { "allowNetwork": true } }));
    editor.open("main.yaml", &service(&format!("http://{}/types.yaml", server.local_addr().unwrap())));
    // The check of version 1 is now under way, until the connection closes.
    let connection = server.accept().unwrap();
    let document = json!({ "uri": editor.uri("main.yaml"), "version": 2 });
    editor.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [{ "text": TYPES }] }));
    // This needs no worker, and its answer shows that the edit has been read.
    editor.request("no/such", json!({}));
    drop((connection, server));
    assert_eq!(
        editor.published("main.yaml"),
        json!({ "uri": editor.uri("main.yaml"), "version": 2, "diagnostics": [] })
    );
}

#[test]
fn at_the_end_of_input_the_status_says_whether_shutdown_came() {
    let sandbox = Sandbox::new();
    for (methods, status) in [(&["initialize", "shutdown"][..], 0), (&["initialize"], 1), (&[], 1)] {
        let mut child = sandbox.command(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        for method in methods {
            let request = json!({ "jsonrpc": "2.0", "id": method, "method": method });
            write_frame(child.stdin.as_mut().unwrap(), &request).unwrap();
        }
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(status));
        assert_eq!(Frames::new(&output.stdout[..]).count(), methods.len());
    }
}

#[test]
fn closed_files_are_checked_without_being_asked() {
    let sandbox = Sandbox::with_service();
    let (mut editor, _) = Editor::start(&sandbox, json!({}));
    editor.open("types.yaml", &TYPES.replace("Server", "Machine"));
    assert_eq!(editor.codes("main.yaml"), ["unknown-type"]);
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("types.yaml") } }));
    assert_eq!(editor.codes("main.yaml"), NONE);
}
