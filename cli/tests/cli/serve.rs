//! `scarpia serve`, over HTTP on loopback. Every answer to a GET is checked against the server's own OpenAPI document.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request};

use crate::harness::{Outcome, Sandbox, TYPES};
use crate::query::{CLUSTER, SECRET, shop};

const TOKEN: &str = "correct-horse-battery";

struct Running {
    child: Child,
    url: String,
    api: Value,
}

struct Reply {
    status: u16,
    headers: HeaderMap,
    text: String,
}

impl Reply {
    fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }

    fn json(&self) -> Value {
        self.text.parse().unwrap()
    }
}

impl Running {
    fn start(sandbox: &Sandbox, arguments: &[&str]) -> Self {
        let mut command = sandbox.command(&[&["serve", "--listen", "127.0.0.1:0"], arguments].concat());
        let (mut child, mut line) =
            (command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(), String::new());
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let url = line.trim().trim_start_matches("Listening on ").trim_end_matches('/').to_owned();
        let mut server = Self { child, url, api: Value::Null };
        assert!(server.url.starts_with("http://127.0.0.1:"), "{line}");
        server.api = server.send("GET", "/v1/openapi.json", &[("Authorization", &format!("Bearer {TOKEN}"))]).json();
        server
    }

    fn send(&self, method: &str, target: &str, headers: &[(&str, &str)]) -> Reply {
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        let agent = config.timeout_global(Some(Duration::from_secs(60))).build().new_agent();
        let request = Request::builder().method(method).uri(format!("{}{target}", self.url));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let (head, mut body) = agent.run(request.body(()).unwrap()).unwrap().into_parts();
        Reply { status: head.status.as_u16(), headers: head.headers, text: body.read_to_string().unwrap() }
    }

    #[track_caller]
    fn get_with(&self, target: &str, headers: &[(&str, &str)], status: u16) -> Reply {
        let reply = self.send("GET", target, headers);
        assert_eq!(reply.status, status, "{target}: {}", reply.text);
        assert!(!reply.text.contains(SECRET), "{target}: {}", reply.text);
        let path = if target.starts_with("/v1/nodes/") { "/v1/nodes/{id}" } else { target.split('?').next().unwrap() };
        let promised = &self.api["paths"][path]["get"]["responses"][status.to_string()];
        assert!(promised.is_object(), "the document has no {status} for {path}");
        if status != 304 {
            let media_type = reply.header("content-type");
            let schema =
                json!({ "allOf": [promised["content"][media_type]["schema"]], "components": self.api["components"] });
            let body = if media_type.contains("json") { reply.json() } else { reply.text.as_str().into() };
            jsonschema::draft202012::new(&schema).unwrap().validate(&body).unwrap();
        }
        reply
    }

    #[track_caller]
    fn get(&self, target: &str, status: u16) -> Value {
        self.get_with(target, &[], status).json()
    }

    #[track_caller]
    fn wait_for(&self, target: &str, pointer: &str, expected: Value) {
        let has_come = (0..1200).any(|_| {
            std::thread::sleep(Duration::from_millis(50));
            self.send("GET", target, &[]).json().pointer(pointer) == Some(&expected)
        });
        assert!(has_come, "{target} never had {expected} at {pointer}");
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn every_route_keeps_to_the_document_and_has_a_tag() {
    let sandbox = shop();
    let server = Running::start(&sandbox, &["shop.yaml", "--input", &format!("password={SECRET}")]);
    let paths = server.api["paths"].as_object().unwrap();
    assert!(
        ["/", "/v1/nodes", "/v1/nodes/{id}", "/v1/relationships", "/v1/types", "/v1/outputs"]
            .iter()
            .all(|it| paths.contains_key(*it))
    );
    for target in paths.keys().map(|path| path.replace("{id}", "db%5B0%5D")) {
        let reply = server.get_with(&target, &[], 200);
        server.get_with(&target, &[("If-None-Match", &format!("\"other\", W/{}", reply.header("etag")))], 304);
        server.get_with(&target, &[("If-None-Match", "\"other\"")], 200);
        server.get_with(&target, &[("Host", "localhost.example")], 403);
        let refused = server.send("DELETE", &target, &[]);
        assert_eq!((refused.status, refused.header("content-type")), (405, "application/problem+json"));
    }
    assert_eq!(server.send("GET", "/v2/nodes", &[]).json()["status"], 404);
}

#[test]
fn answers_have_present_values() {
    let sandbox = shop();
    let server = Running::start(&sandbox, &["snapshot.json"]);
    assert_eq!(server.get("/v1/nodes/worker[1]", 200)["properties"]["db_url"]["value"], "postgres://10.0.0.7");
    assert_eq!(
        server.get("/v1/nodes/db[0]", 200)["handlers"]["follow"]["action"],
        json!(["set self.address = event.address"])
    );
    let selected = server.get("/v1/nodes?type=Software&where=self.version+%3C+%271.10%27&select=self.address", 200);
    assert_eq!(selected, json!({ "items": [{ "id": "db[0]", "self.address": "10.0.0.7" }] }));
    let relationships = server.get("/v1/relationships?source=worker[2]&target=db&type=ConnectsTo", 200);
    assert_eq!(
        (&relationships["items"][0]["id"], relationships["items"].get(1)),
        (&json!("worker[2].database[0]"), None)
    );
    let outputs = server.get("/v1/outputs", 200);
    assert_eq!(
        (&outputs["items"][0]["sensitive"], &outputs["items"][1]["value"]),
        (&json!(true), &json!("postgres://10.0.0.7"))
    );
    assert_eq!(server.get("/v1/types?kind=node", 200)["items"][0]["ancestors"], json!(["Software"]));
}

#[test]
fn pages_add_up_to_the_list() {
    let sandbox = shop();
    let server = Running::start(&sandbox, &["shop.yaml"]);
    for list in ["/v1/nodes?type=Worker", "/v1/relationships?target=db", "/v1/types?kind=node", "/v1/outputs?"] {
        let (mut items, mut cursor) = (Vec::new(), Some(String::new()));
        while let Some(parameter) = cursor {
            let page = server.get(&format!("{list}&limit=1{parameter}"), 200);
            assert_eq!(page["items"].as_array().unwrap().len(), 1);
            items.push(page["items"][0].clone());
            cursor = page["cursor"].as_str().map(|cursor| format!("&cursor={cursor}"));
        }
        assert!(items.len() > 1 && server.get(list, 200) == json!({ "items": items }), "{list}");
    }
}

#[test]
fn a_bad_request_says_what_is_wrong() {
    let sandbox = shop();
    let server = Running::start(&sandbox, &["shop.yaml"]);
    for (target, status, says) in [
        ("/v1/nodes/db", 404, "`db[0]`"),
        ("/v1/nodes/%FF", 400, "UTF-8"),
        ("/v1/nodes?tpye=Worker", 400, "did you mean `type`?"),
        ("/v1/nodes?type=Worker&type=Database", 400, "twice"),
        ("/v1/nodes?where=self.adress==null", 400, "\"column\":6"),
        ("/v1/nodes?where=has_prefix(self.password,%27h%27)", 400, "sensitive"),
        ("/v1/nodes?limit=0", 400, "from 1"),
        ("/v1/nodes?cursor=x", 400, "not a cursor"),
        ("/v1/types?kind=nodes", 400, "did you mean `node`?"),
    ] {
        let problem = server.get(target, status).to_string();
        assert!(problem.contains(says), "{problem}");
    }
}

#[test]
fn a_token_guards_every_route() {
    let sandbox = shop();
    sandbox.write("token", format!("\u{feff}{TOKEN}\r\n")).write("short", "abc");
    let server = Running::start(&sandbox, &["shop.yaml", "--token-file", "token"]);
    for target in ["/", "/v1/nodes", "/v1/status", "/v1/openapi.json"] {
        assert!(server.get_with(target, &[], 401).header("www-authenticate").starts_with("Bearer"));
        server.get_with(target, &[("Authorization", &format!("Bearer {TOKEN}x"))], 401);
        server.get_with(target, &[("Authorization", &format!("bearer {TOKEN}"))], 200);
        server.get_with(target, &[("Authorization", "Basic bWU6Y29ycmVjdC1ob3JzZS1iYXR0ZXJ5")], 200);
    }
    sandbox.run("serve shop.yaml --listen 127.0.0.1:0 --token-file short").exits(2).says("at least 16");
}

#[test]
fn a_change_is_loaded_and_a_broken_one_is_not() {
    const PORT: &str = "/properties/port/value";
    let (sandbox, web) = (Sandbox::with_service(), "/v1/nodes/web[0]");
    let main = sandbox.read("main.yaml").replace("type: Server", "type: Server\n      count: 2");
    sandbox.write("main.yaml", &main);
    let server = Running::start(&sandbox, &["main.yaml"]);
    let next_page = format!("/v1/nodes?cursor={}", server.get("/v1/nodes?limit=1", 200)["cursor"].as_str().unwrap());
    let first = server.get_with(web, &[], 200);

    sandbox.write("types.yaml", "[");
    server.wait_for("/v1/status", "/stale", json!(true));
    server.get_with(web, &[("If-None-Match", first.header("etag"))], 304);
    std::fs::remove_file(sandbox.path("main.yaml")).unwrap();
    sandbox.write("types.yaml", TYPES).write("main.yaml", main.replace("80", "81"));
    server.wait_for(web, PORT, json!(81));
    server.get_with(web, &[("If-None-Match", first.header("etag"))], 200);
    assert_eq!(server.get("/v1/status", 200)["stale"], false);
    assert_eq!(server.get(&next_page, 200)["items"][0]["id"], "web[1]");

    sandbox.write("main.yaml", main.replace("count: 2", "count: 3"));
    server.wait_for("/v1/status", "/nodes", json!(3));
    server.get(&next_page, 410);
}

#[test]
fn the_status_tells_of_each_load_and_quotes_no_broken_file() {
    let sandbox = Sandbox::with_service();
    let main = sandbox.read("main.yaml");
    let server = Running::start(&sandbox, &["main.yaml"]);
    let first = server.get("/v1/status", 200);
    assert!(server.get_with("/", &[], 200).text.contains(first["revision"].as_str().unwrap()));

    // The message quotes the name, and `get` fails on an answer that has the secret.
    sandbox.write("main.yaml", main.replace("type: Server", &format!("type: {SECRET}")));
    server.wait_for("/v1/status", "/errors/0/code", json!("unknown-type"));
    let broken = server.get("/v1/status", 200);
    let line = main.lines().position(|line| line.contains("type: Server")).unwrap() + 1;
    assert_eq!((&broken["errors"][0]["file"], &broken["errors"][0]["line"]), (&json!("main.yaml"), &json!(line)));
    assert_eq!(broken["revision"], first["revision"]);

    sandbox.write("main.yaml", &main);
    server.wait_for("/v1/status", "/stale", json!(false));
    let mended = server.get("/v1/status", 200);
    assert!(mended["revision"] != first["revision"] && mended.get("errors").is_none(), "{mended}");
}

#[test]
fn it_does_not_start_on_a_broken_service_or_a_taken_port() {
    let sandbox = shop();
    sandbox.write("broken.yaml", "[").run("serve broken.yaml --listen 127.0.0.1:0").exits(1);
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    sandbox.run(&format!("serve shop.yaml --listen {}", taken.local_addr().unwrap())).exits(2).says("cannot listen");
}

#[test]
fn one_query_and_one_request_list_the_control_plane_with_its_versions() {
    let sandbox = Sandbox::new();
    let expected = [0, 1, 2].map(|index| json!({ "id": format!("control_plane[{index}]"), "self.version": "1.31.2" }));
    let query = ["query", CLUSTER, "--type", "ControlPlane", "--select", "self.version", "--format", "json"];
    assert_eq!(Outcome::of(&mut sandbox.command(&query)).json(), json!(expected));
    let server = Running::start(&sandbox, &[CLUSTER]);
    assert_eq!(server.get("/v1/nodes?type=ControlPlane&select=self.version", 200), json!({ "items": expected }));
}

#[test]
fn an_instance_that_the_count_leaves_out_is_in_no_answer() {
    let sandbox = crate::plan::scaling::snapshot(4);
    let server = Running::start(&sandbox, &["old.json"]);
    let get = |target: &str, status| server.get_with(target, &[], status).json();
    let status = get("/v1/status", 200);
    assert_eq!((&status["nodes"], &status["invariants"]["few"]["holds"]), (&json!(6), &json!(false)));
    assert_eq!(get("/v1/relationships", 200)["items"].as_array().unwrap().len(), 4);
    assert_eq!(get("/v1/nodes/scaler%5B0%5D", 200)["handlers"]["grow"]["event"], "every: 1 m");
    get("/v1/nodes/worker%5B3%5D", 200);
    get("/v1/nodes/worker%5B4%5D", 404);
}
