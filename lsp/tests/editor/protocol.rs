//! The order of messages, cancellation, and malformed messages.

use scarpia_lsp::Frames;
use serde_json::{Value, json};

use crate::harness::{Editor, SERVICE, TYPES, list, position, strings};

fn hover_at(editor: &Editor, offset: usize) -> Value {
    json!({ "textDocument": { "uri": editor.uri("main.yaml") }, "position": position(&editor.text, offset) })
}

/// Queues a new text for `main.yaml`, and leaves the worker still.
fn queue_edit(editor: &mut Editor, version: i32, text: &str) {
    let document = json!({ "uri": editor.uri("main.yaml"), "version": version });
    let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
    editor.send(json!({ "method": "textDocument/didChange", "params": params }));
    editor.text = text.to_owned();
}

fn logs(messages: &[Value]) -> Vec<&str> {
    let logs = messages.iter().filter(|message| message["method"] == "window/logMessage");
    logs.map(|message| message["params"]["message"].as_str().unwrap()).collect()
}

#[test]
fn each_request_sees_the_text_of_its_time_and_only_the_last_text_is_published() {
    let mut editor = Editor::new(SERVICE);
    editor.idle();
    let offset = SERVICE.rfind("App").unwrap();
    for (version, name) in [(3, "Database"), (4, "Base")] {
        queue_edit(&mut editor, version, &SERVICE.replace("App", name));
        editor.send(json!({ "id": version, "method": "textDocument/hover", "params": hover_at(&editor, offset) }));
    }
    let messages = editor.idle();
    let hover = |id: i32| messages.iter().position(|message| message["id"] == id).unwrap();
    let title = |id: i32| messages[hover(id)]["result"]["contents"]["value"].as_str().unwrap().lines().nth(1).unwrap();
    assert!(title(3).contains("Database") && !title(4).contains("Database"), "{messages:?}");
    let published: Vec<usize> = (0..messages.len()).filter(|at| messages[*at]["params"].is_object()).collect();
    assert_eq!(published.len(), 1, "{messages:?}");
    assert_eq!(messages[published[0]]["params"]["version"], 4);
    assert!(published[0] < hover(4) && hover(3) < hover(4));
}

#[test]
fn a_check_does_not_start_while_an_edit_waits() {
    let mut editor = Editor::new(SERVICE);
    queue_edit(&mut editor, 3, TYPES);
    editor.worker.update_diagnostics();
    assert_eq!((editor.worker.declarations(), editor.take_messages()), (0, Vec::new()));
    assert_eq!(editor.idle()[0]["params"]["version"], 3);
}

#[test]
fn a_fix_fits_the_text_of_its_request_although_an_edit_waits() {
    let mut editor = Editor::new(SERVICE);
    queue_edit(&mut editor, 3, &SERVICE.replace("App", "Apq"));
    let at = position(SERVICE, SERVICE.rfind("App").unwrap());
    let params = json!({ "textDocument": { "uri": editor.uri("main.yaml") }, "range": { "start": at, "end": at } });
    editor.send(json!({ "id": 2, "method": "textDocument/codeAction", "params": params }));
    queue_edit(&mut editor, 4, SERVICE);
    let messages = editor.idle();
    let (responses, published): (Vec<&Value>, Vec<&Value>) = messages.iter().partition(|message| message["id"] == 2);
    assert_eq!(strings(&responses[0]["result"][0]["diagnostics"], "code"), ["unknown-type"]);
    assert_eq!(published.len(), 1);
    assert_eq!(published[0]["params"], json!({ "uri": editor.uri("main.yaml"), "version": 4, "diagnostics": [] }));
}

#[test]
fn requests_before_exit_are_answered() {
    let mut editor = Editor::new(SERVICE);
    editor.send(json!({ "id": 2, "method": "workspace/symbol", "params": { "query": "zone" } }));
    editor.send(json!({ "id": 3, "method": "shutdown", "params": {} }));
    editor.send(json!({ "method": "exit" }));
    let messages = editor.idle();
    assert_eq!(messages[1]["result"][0]["name"], "zone");
    assert_eq!(messages[2], json!({ "jsonrpc": "2.0", "id": 3, "result": null }));
    assert!(editor.session.is_closed());
}

#[test]
fn a_bad_frame_is_logged_and_the_next_one_is_read() {
    let request = r#"{"jsonrpc":"2.0","id":7,"method":"workspace/symbol","params":{"query":"zone"}}"#;
    let good = format!("Content-Length: {}\r\nContent-Type: text/json\r\n\r\n{request}", request.len());
    let cases: [(&[u8], &str); 10] = [
        (b"Content-Length: 3\r\n\r\n{x}", "key must be a string"),
        (b"Content-Length: 0\r\n\r\n", "EOF"),
        (b"Content-Length: 9\r\n\r\n{\"a\":\"\xFF\"}", "invalid unicode"),
        (b"Content-Length: 2\r\n\r\n[]", "expected a map"),
        (b"Content-Length: 2\r\n\r\n{}", "missing field `id`"),
        (b"Content-Length: 12\r\n\r\n{\"method\":1}", "expected a string"),
        (b"Content-Length: two\r\n\r\n{}", "not a number"),
        (b"Content-Type: text/json\r\n\r\n{}", "no `Content-Length`"),
        (b"hello\r\n", "no `:`"),
        (b"hello", "other text"),
    ];
    for (bad, reason) in cases {
        let mut editor = Editor::new(SERVICE);
        for frame in Frames::new(&[bad, good.as_bytes()].concat()[..]) {
            editor.session.receive(frame);
        }
        let messages = editor.idle();
        assert!(matches!(logs(&messages)[..], [log] if log.contains(reason)), "{reason}: {messages:?}");
        let responses: Vec<&Value> = messages.iter().filter(|message| message["method"].is_null()).collect();
        assert_eq!(responses[0]["error"]["code"], -32700);
        assert_eq!(responses[1]["result"][0]["name"], "zone");
    }
}

#[test]
fn a_length_beyond_the_input_is_reported() {
    let frames: Vec<_> = Frames::new(&b"Content-Length: 18446744073709551615\r\n\r\n{}"[..]).collect();
    assert_eq!(frames, [Err("the input ends inside a message")]);
}

#[test]
fn a_message_or_a_header_that_is_too_long_is_passed_over() {
    use std::io::{self, BufReader, Read};

    let length = scarpia_grammar::Limit::FileSize.default_value() as u64 + 1;
    let header = format!("Content-Length: {length}\r\n\r\n");
    let good = &b"Content-Length: 2\r\n\r\n{}"[..];
    let input = header.as_bytes().chain(io::repeat(b' ').take(length)).chain(good);
    let frames: Vec<_> = Frames::new(BufReader::new(input)).collect();
    assert_eq!(frames, [Err("the message is past the default of the limit `file-size`"), Ok(b"{}".to_vec())]);

    let mut endless = io::repeat(b'x').take(16 << 20);
    assert_eq!(Frames::new(BufReader::new(&mut endless)).next(), Some(Err("a line of the header has no `:`")));
    assert!(endless.limit() > 15 << 20, "the whole line was read");
}

#[test]
fn bad_parameters_are_logged() {
    let mut editor = Editor::new(SERVICE);
    editor.idle();
    let notifications =
        ["textDocument/didOpen", "textDocument/didChange", "textDocument/didClose", "$/cancelRequest", "shutdown"];
    for method in notifications {
        editor.send(json!({ "method": method, "params": { "textDocument": 1 } }));
        let messages = editor.idle();
        assert!(matches!(logs(&messages)[..], [log] if log.contains(method)), "{messages:?}");
    }
    assert_eq!(editor.request("textDocument/hover", json!({})).unwrap_err().code, -32602);
    assert!(matches!(logs(&editor.idle())[..], [log] if log.contains("textDocument/hover")));
    assert_eq!(editor.request("$/unknown", json!({})).unwrap_err().code, -32601);
    assert_ne!(list(&editor.ask("documentSymbol")).count(), 0);
}

#[test]
fn a_malformed_capability_costs_only_itself() {
    let mut editor = Editor::before_initialize();
    let text = json!({ "semanticTokens": { "formats": 1 } });
    let capabilities = json!({ "general": { "positionEncodings": ["utf-8"] }, "textDocument": text, "window": [] });
    let answer = editor.request("initialize", json!({ "capabilities": capabilities })).unwrap();
    assert_eq!(answer["capabilities"]["positionEncoding"], "utf-8");
    assert!(matches!(logs(&editor.idle())[..], [log] if log.contains("textDocument.semanticTokens")));
}

#[test]
fn an_edit_with_an_odd_range_never_replaces_the_whole_text() {
    let mut editor = Editor::new(&SERVICE.replace("type: App", "type: Ap"));
    let end = |line: Value| json!({ "line": line, "character": 4_294_967_296_u64 });
    let ranges = [(json!(9_007_199_254_740_991_u64), 0), (json!(-1), 1), (json!("last"), 1)];
    for (line, complaints) in ranges {
        let change =
            json!({ "range": { "start": end(line.clone()), "end": end(line) }, "rangeLength": -1, "text": "\n" });
        let document = json!({ "uri": editor.uri("main.yaml"), "version": null });
        let params = json!({ "textDocument": document, "contentChanges": [change] });
        editor.send(json!({ "method": "textDocument/didChange", "params": params }));
        assert_eq!(logs(&editor.idle()).len(), complaints);
        assert_ne!(list(&editor.ask("documentSymbol")).count(), 0);
    }
}

#[test]
fn what_the_server_does_not_read_may_be_malformed() {
    let mut editor = Editor::before_initialize();
    let params = json!({ "processId": "7", "workspaceFolders": [{ "uri": editor.uri("") }], "capabilities": {} });
    assert!(editor.request("initialize", params).is_ok());
}
