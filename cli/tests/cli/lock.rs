//! scarpia.lock under parallel runs, with URLs that look alike, and as an earlier release wrote it.

use std::fs;

use scarpia_project::files::hex_sha256;

use crate::harness::{Sandbox, TYPES, service};
use crate::server::Server;

/// Like [`TYPES`], with a mark that shows in the IR.
fn marked(mark: &str) -> String {
    format!("{TYPES}      mark: {{ type: string, default: {mark} }}\n")
}

#[track_caller]
fn mark(sandbox: &Sandbox, arguments: &str) -> serde_json::Value {
    sandbox.run(&format!("compile {arguments}")).json()["nodes"][0]["properties"]["mark"]["value"].take()
}

/// `a.yaml` and `b.yaml`, whose imports differ only in the value of this parameter.
fn twins(parameter: &str) -> (Server, Sandbox) {
    let (server, sandbox) = (Server::start(), Sandbox::new());
    for name in ["a", "b"] {
        let path = format!("/get?{parameter}={name}");
        sandbox.write(&format!("{name}.yaml"), service(&server.file(&path, &marked(name)).url(&path)));
    }
    (server, sandbox)
}

#[test]
fn parallel_runs_lose_no_line() {
    let (server, sandbox) = (Server::start(), Sandbox::new());
    let names: Vec<_> = (0..16).map(|number| format!("{number}.yaml")).collect();
    for name in &names {
        let path = format!("/{name}");
        sandbox.write(name, service(&server.file(&path, TYPES).url(&path)));
    }
    let runs: Vec<_> = names.iter().map(|name| sandbox.command(&["check", name]).spawn().unwrap()).collect();
    runs.into_iter().for_each(|mut run| assert!(run.wait().unwrap().success()));
    assert_eq!(sandbox.read("scarpia.lock").matches("sha256:").count(), 16);
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 17);
}

#[test]
fn a_query_that_chooses_the_file_gets_its_own_line() {
    for parameter in ["key", "design", "author", "object_key"] {
        let (_server, sandbox) = twins(parameter);
        for options in ["", "--locked --offline"] {
            assert_eq!(mark(&sandbox, &format!("a.yaml {options}")), "a", "{parameter}");
            assert_eq!(mark(&sandbox, &format!("b.yaml {options}")), "b", "{parameter}");
        }
    }
}

#[test]
fn a_new_token_keeps_its_line_but_never_gets_the_bytes_of_another_file() {
    let (server, sandbox) = twins("token");
    assert_eq!(mark(&sandbox, "a.yaml"), "a");
    let lock = sandbox.read("scarpia.lock");
    sandbox.write("new.yaml", service(&server.file("/get?token=new", &marked("a")).url("/get?token=new")));
    assert_eq!(mark(&sandbox, "new.yaml --locked"), "a");
    sandbox.run("compile b.yaml").exits(1).says("--update-lock");
    assert_eq!(sandbox.read("scarpia.lock"), lock);

    sandbox.run("check a.yaml b.yaml --update-lock").exits(0);
    assert_eq!(mark(&sandbox, "a.yaml --locked --offline"), "a");
    assert_eq!(mark(&sandbox, "b.yaml --locked --offline"), "b");
}

#[test]
fn a_released_lock_still_holds() {
    let (server, sandbox) = twins("key");
    sandbox.write("c.yaml", service(&server.file("/x//c/", &marked("c")).url("/x//c/")));
    let line = |path, mark| format!("\"{}\" = \"sha256:{}\"\n", server.url(path), hex_sha256(marked(mark).as_bytes()));
    let lock = format!("version = 1\n\n[files]\n{}{}", line("/get", "a"), line("/x/c", "c"));
    sandbox.write("scarpia.lock", &lock);
    for options in ["--locked", "", "--offline"] {
        assert_eq!(mark(&sandbox, &format!("a.yaml {options}")), "a");
        assert_eq!(mark(&sandbox, &format!("c.yaml {options}")), "c");
    }
    sandbox.run("compile b.yaml --offline").exits(1).says("the cache lacks it");
    sandbox.run("compile b.yaml").exits(1).says("--update-lock");
    assert_eq!(sandbox.read("scarpia.lock"), lock);
    assert_eq!(mark(&sandbox, "b.yaml --update-lock"), "b");
    assert_eq!(mark(&sandbox, "a.yaml --locked"), "a");
}
