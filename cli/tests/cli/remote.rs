//! Imports by URL: the network, the cache and scarpia.lock.

use std::fs;

use crate::harness::{Outcome, Sandbox, TYPES, service};
use crate::server::{SILENCE, Server};

fn importing(url: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("main.yaml", service(url));
    sandbox
}

fn served() -> (Server, Sandbox) {
    let server = Server::start();
    let sandbox = importing(&server.file("/types.yaml", TYPES).url("/types.yaml"));
    (server, sandbox)
}

#[test]
fn a_locked_url_gives_the_same_bytes_or_an_error() {
    let (server, sandbox) = served();
    sandbox.run("check main.yaml --locked").exits(1).says("scarpia.lock does not list it");
    let ir = sandbox.run("compile main.yaml").json();
    let lock = sandbox.read("scarpia.lock");
    let digest = &ir["manifest"]["sources"][1]["digest"];
    assert!(
        lock.ends_with(&format!("version = 1\n\n[files]\n\"{}\" = {digest}\n", server.url("/types.yaml"))),
        "{lock}"
    );

    server.file("/types.yaml", &format!("{TYPES}description: changed\n"));
    assert_eq!(sandbox.run("compile main.yaml --locked").json(), ir);
    assert_eq!(server.requests().len(), 1);

    // A damaged cache is a miss.
    fs::read_dir(sandbox.cache().join("files")).unwrap().for_each(|file| fs::write(file.unwrap().path(), "x").unwrap());
    sandbox.run("compile main.yaml").exits(1).says("main.yaml:3:").says("--update-lock");
    assert_eq!(sandbox.read("scarpia.lock"), lock);

    sandbox.run("check main.yaml --update-lock").exits(0);
    assert_ne!(sandbox.read("scarpia.lock"), lock);
    assert_ne!(sandbox.run("compile main.yaml --offline").json(), ir);
}

#[test]
fn offline_uses_only_the_map_and_the_cache() {
    let (server, sandbox) = served();
    sandbox.run("check main.yaml --offline").exits(1).says("--map");
    Outcome::of(sandbox.command(&["check", "main.yaml"]).env("SCARPIA_OFFLINE", "1")).exits(1).says("offline");
    sandbox.write("copy/types.yaml", TYPES).write("other/keep", "");
    sandbox.run(&format!("check main.yaml --map http://=other --map {}=copy", server.url(""))).exits(0);
    sandbox.run(&format!("check main.yaml --map {}=other", server.url("/"))).exits(1).says("other/types.yaml");
    assert!(server.requests().is_empty() && !sandbox.path("scarpia.lock").exists());

    sandbox.run("check main.yaml").exits(0);
    fs::remove_file(sandbox.path("scarpia.lock")).unwrap();
    sandbox.run("check main.yaml --offline").exits(0);
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_project_has_one_lock_which_only_a_clean_run_writes() {
    let server = Server::start();
    server.file("/a.yaml", TYPES).file("/b.yaml?ref=1", TYPES).file("/b.yaml?ref=2", "<html>Sign in</html>");
    let sandbox = Sandbox::new();
    for (name, path) in [("a", "/a.yaml"), ("b", "/b.yaml?ref=1"), ("c", "/b.yaml?ref=2")] {
        sandbox.write(&format!("{name}/main.yaml"), service(&server.url(path)));
    }
    sandbox.write("scarpia.toml", "").run("check c").exits(1);
    assert!(!sandbox.path("scarpia.lock").exists());
    server.file("/b.yaml?ref=2", &format!("{TYPES}description: second\n"));
    ["a", "b", "c"].iter().for_each(|name| _ = sandbox.run(&format!("check {name}/main.yaml")).exits(0));
    assert_eq!(sandbox.read("scarpia.lock").matches("sha256:").count(), 3);
    sandbox.run("check . --locked --offline").exits(0);

    sandbox.write("scarpia.lock", sandbox.read("scarpia.lock").replace("version = 1", "version = 2"));
    assert_eq!(sandbox.findings("a"), ["scarpia.lock:2 error invalid-config"]);
}

#[test]
fn credentials_reach_their_own_server_and_nothing_else() {
    let (server, other) = (Server::start(), Server::start());
    let sandbox = importing(&server.url("/types.yaml?token=hunter2").replace("//", "//me:hunter2%40@"));
    let mut shown = String::new();
    for format in ["human", "short", "json", "sarif", "github"] {
        shown += &sandbox.run(&format!("compile main.yaml --message-format {format}")).exits(1).says("404").stderr;
    }
    server.redirect("/types.yaml?token=hunter2", &other.file("/moved.yaml", TYPES).url("/moved.yaml"));
    shown += &sandbox.run("compile main.yaml").exits(0).stdout;
    shown += &sandbox.read("scarpia.lock");
    assert!(!shown.contains("hunter2"), "{shown}");
    assert!(server.requests().iter().all(|request| request.matches("Basic bWU6aHVudGVyMkA=").count() == 1));
    assert!(!other.requests()[0].contains("Basic"));
}

#[test]
fn a_server_that_misbehaves_gives_a_located_error() {
    let server = Server::start();
    server.redirect("/loop.yaml", "loop.yaml").answer("/silent.yaml", SILENCE);
    server.answer("/cut.yaml", &format!("HTTP/1.1 200 OK\r\ncontent-length: 900\r\n\r\n{TYPES}"));
    server.answer("/large.yaml", &format!("HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{TYPES}{}", "#".repeat(2000)));
    server.answer("/broken.yaml", "HTTP/1.1 503 Service Unavailable\r\nretry-after: 0\r\ncontent-length: 0\r\n\r\n");
    for (name, reason) in [
        ("loop", "redirects"),
        ("silent", "timed out"),
        ("cut", "broke off"),
        ("large", "file-size"),
        ("broken", "503"),
    ] {
        let sandbox = importing(&server.url(&format!("/{name}.yaml")));
        let mut command = sandbox.command(&["check", "main.yaml", "--limit", "file-size=1000"]);
        Outcome::of(command.env("SCARPIA_HTTP_TIMEOUT", if name == "silent" { "1" } else { "60" }))
            .exits(1)
            .says(reason)
            .says("main.yaml:3:");
    }
}

#[test]
fn a_remote_file_imports_its_neighbours_but_no_local_file() {
    let (server, sandbox) = served();
    let importer = |url: &str| format!("tosca_definitions_version: tosca_2_0\nimports:\n- url: {url}\n");
    sandbox.write("main.yaml", service(&server.file("/a/b.yaml", &importer("../types.yaml")).url("/a/b.yaml")));
    assert_eq!(sandbox.run("compile main.yaml").port(), 80);
    let local = format!("file://{}", sandbox.write("local.yaml", TYPES).path("local.yaml").display());
    sandbox.write("main.yaml", service(&server.file("/c.yaml", &importer(&local)).url("/c.yaml")));
    assert_eq!(sandbox.findings("main.yaml"), [server.url("/c.yaml:3 error invalid-import")]);
}

#[test]
fn the_proxy_variable_of_the_scheme_is_used() {
    let (server, sandbox) = served();
    let proxy = Server::start();
    proxy.file("/types.yaml", TYPES);
    for (variables, is_proxied) in [
        (&["http_proxy"][..], true),
        (&["ALL_PROXY"], true),
        (&["HTTPS_PROXY"], false),
        (&["HTTP_PROXY", "NO_PROXY"], false),
    ] {
        let value = |name: &str| if name == "NO_PROXY" { "127.0.0.1".into() } else { proxy.url("") };
        let mut command = sandbox.command(&["check", "main.yaml", "--update-lock"]);
        Outcome::of(command.envs(variables.iter().map(|name| (name, value(name))))).exits(0);
        assert_eq!(
            (!proxy.requests().is_empty(), server.requests().is_empty()),
            (is_proxied, is_proxied),
            "{variables:?}"
        );
    }
}
