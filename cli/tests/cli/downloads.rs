//! What goes over the wire, where curl shows what is right.

use std::io::{Read, Write};
use std::net::TcpListener;

use flate2::write::GzEncoder;

use crate::harness::{Outcome, Sandbox, TYPES, service};
use crate::server::Server;

fn importing(url: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("main.yaml", service(url));
    sandbox
}

fn from_repository(repository: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let main = service("types.yaml\n  repository: r").replace("tosca_2_0", "tosca_simple_yaml_1_3");
    let (imports, _) = main.split_once("service_template").unwrap();
    sandbox.write("main.yaml", format!("{}repositories:\n  r:\n{repository}", imports.replace("- url", "- file")));
    sandbox
}

#[test]
fn a_body_with_no_length_is_whole_only_if_the_connection_ends_well() {
    let answer = format!("HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{TYPES}");
    let server = Server::start();
    importing(&server.answer("/types.yaml", &answer).url("/types.yaml")).run("check main.yaml").exits(0);

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let sandbox = importing(&format!("http://{}/types.yaml", listener.local_addr().unwrap()));
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        // Closing a connection with bytes still unread resets it.
        stream.read_exact(&mut [0]).unwrap();
        stream.write_all(answer.as_bytes()).unwrap();
    });
    assert_eq!(sandbox.findings("main.yaml"), ["main.yaml:3 error import-failed"]);
    assert!(!sandbox.path("scarpia.lock").exists());
}

#[test]
fn a_compressed_body_is_unpacked_within_the_limit() {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    write!(encoder, "{TYPES}{}", "#".repeat(5000)).unwrap();
    let body = encoder.finish().unwrap();
    let head = format!("HTTP/1.1 200 OK\r\ncontent-encoding: gzip\r\ncontent-length: {}\r\n\r\n", body.len());
    let server = Server::start();
    let sandbox = importing(&server.answers("/t.yaml", &[&[head.as_bytes(), &body].concat()]).url("/t.yaml"));
    sandbox.run("compile main.yaml --limit file-size=1000").exits(1).says("file-size");
    assert_eq!(sandbox.run("compile main.yaml").port(), 80);
}

#[test]
fn a_passing_fault_is_tried_again_and_another_is_not() {
    let busy = b"HTTP/1.1 503 Busy\r\nconnection: close\r\nretry-after: 0\r\ncontent-length: 0\r\n\r\n";
    let file = format!("HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{TYPES}");
    let server = Server::start();
    server.answers("/soon.yaml", &[busy, busy, file.as_bytes()]).answers("/never.yaml", &[busy]);
    for (path, status, requests) in [("/soon.yaml", 0, 3), ("/never.yaml", 1, 4), ("/absent.yaml", 1, 1)] {
        importing(&server.url(path)).run("check main.yaml").exits(status);
        assert_eq!(server.requests().len(), requests, "{path}");
    }
}

#[test]
fn a_redirect_within_the_server_keeps_credentials_and_slashes() {
    let server = Server::start();
    server.redirect("/a//b/", &server.url("/c//d/")).file("/c//d/", TYPES);
    importing(&server.url("/a//b/").replacen("//", "//me:pw@", 1)).run("check main.yaml").exits(0);
    let has_credentials: Vec<_> = server.requests().iter().map(|head| head.contains("Basic bWU6cHc=")).collect();
    assert_eq!(has_credentials, [true, true]);
}

#[test]
fn no_proxy_takes_a_list_with_spaces_and_ranges() {
    let (server, proxy) = (Server::start(), Server::start());
    let sandbox = importing(&server.file("/types.yaml", TYPES).url("/types.yaml"));
    let mut command = sandbox.command(&["check", "main.yaml"]);
    Outcome::of(command.env("http_proxy", proxy.url("")).env("no_proxy", "a.example, 127.0.0.0/8")).exits(0);
    assert!(proxy.requests().is_empty());
}

#[test]
fn the_query_of_a_repository_follows_the_path() {
    let server = Server::start();
    server.file("/repo/types.yaml?ref=v2", "tosca_definitions_version: tosca_simple_yaml_1_3\n");
    from_repository(&format!("    url: {}\n", server.url("/repo/?ref=v2"))).run("check main.yaml").exits(0);
}

#[test]
fn a_failed_import_says_that_a_credential_is_not_sent() {
    let server = Server::start();
    let sandbox = from_repository(&format!("    url: {}\n    credential: {{ token: hunter2 }}\n", server.url("/")));
    let outcome = sandbox.run("check main.yaml").exits(1).says("does not send the `credential` of repository `r`");
    assert!(!outcome.stderr.contains("hunter2"), "{}", outcome.stderr);
}
