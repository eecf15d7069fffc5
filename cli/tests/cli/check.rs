//! `check`: what it finds in folders, where it prints, and its exit status.

use crate::harness::{Outcome, Sandbox, TYPES, service};

const BROKEN_TYPES: &str = "tosca_definitions_version: tosca_2_0\nnode_types:\n  Lost:\n    derived_from: Nothing\n";

#[test]
fn a_clean_file_prints_nothing() {
    let outcome = Sandbox::with_service().run("check main.yaml").exits(0);
    assert_eq!(outcome.stdout + &outcome.stderr, "");
}

#[test]
fn machine_formats_go_to_standard_output_only_for_check() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", BROKEN_TYPES);
    for (format, is_machine) in [("human", false), ("short", false), ("json", true), ("sarif", true), ("github", true)]
    {
        let outcome = sandbox.run(&format!("check a.yaml --message-format {format}")).exits(1);
        let (used, unused) =
            if is_machine { (outcome.stdout, outcome.stderr) } else { (outcome.stderr, outcome.stdout) };
        assert!(used.contains("unknown-type") && !used.contains('\u{1b}') && unused.is_empty(), "{format}: {used}");
        assert_eq!(
            sandbox.run(&format!("compile a.yaml --message-format {format}")).exits(1).says("unknown-type").stdout,
            ""
        );
    }
    sandbox.run("check a.yaml --color always").says("\u{1b}[");
}

#[test]
fn a_folder_gives_each_fault_once_at_any_thread_count() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "deep/c"] {
        let import = if name == "deep/c" { "../types.yml" } else { "types.yml" };
        sandbox.write(&format!("{name}.yaml"), service(import));
    }
    sandbox
        .write("types.yml", format!("{TYPES}  Lost:\n    derived_from: Nothing\n"))
        .write("deep/alone.tosca", BROKEN_TYPES);
    sandbox.write("playbook.yaml", "- hosts: [all\n").write(".git/x.yaml", BROKEN_TYPES).write("chart.tgz", "other");
    assert_eq!(
        sandbox.findings(". a.yaml"),
        ["deep/alone.tosca:4 error unknown-type", "types.yml:7 error unknown-type"]
    );
    let with = |threads| Outcome::of(sandbox.command(&["check", "."]).env("RAYON_NUM_THREADS", threads)).stderr;
    assert_eq!(with("1"), with("8"));
}

#[test]
fn files_are_named_as_the_user_thinks_of_them() {
    let sandbox = Sandbox::new();
    sandbox.write("lib/a.yaml", BROKEN_TYPES).write("work/keep", "");
    let absolute = sandbox.path("lib/a.yaml").canonicalize().unwrap().display().to_string();
    for (folder, given, shown) in
        [("work", "../lib", "../lib/a.yaml"), ("work", &absolute, &absolute), ("lib", &absolute, "a.yaml")]
    {
        let mut command = sandbox.command(&["check", given, "--message-format", "short"]);
        let outcome = Outcome::of(command.current_dir(sandbox.path(folder)));
        assert!(outcome.stderr.starts_with(&format!("{shown}:4:19: error[unknown-type]")), "{outcome:?}");
    }
}

#[test]
fn bad_bytes_are_status_1_and_a_command_that_cannot_run_is_2() {
    let sandbox = Sandbox::with_service();
    sandbox.write("empty.yaml", "").write("binary.yaml", [0, 0, 0, 0, 159, 146, 150]).write("notes/a.txt", "");
    assert_eq!(
        sandbox.findings("empty.yaml binary.yaml"),
        ["binary.yaml:1 error invalid-encoding", "empty.yaml:1 error missing-version"]
    );
    assert_eq!(sandbox.findings("main.yaml --limit file-size=10"), ["main.yaml:1 error limit-exceeded"]);
    for (line, reason) in [
        ("check absent.yaml", "cannot read `absent.yaml`"),
        ("check notes", "has no TOSCA file"),
        ("check main.yaml --inputs absent.yaml", "cannot read `absent.yaml`"),
        ("check main.yaml --library absent", "cannot read `absent`"),
        ("check main.yaml --allow unknown-typ", "did you mean `unknown-type`?"),
        ("check main.yaml --limit size=1", "file-size"),
        ("check main.yaml --input port", "NAME=VALUE"),
        ("check main.yaml --map https://me:hunter2@example.com/", "https://***@example.com/"),
    ] {
        sandbox.run(line).exits(2).says(reason);
    }
}

#[cfg(unix)]
#[test]
fn pipes_and_link_loops_do_not_make_it_wait() {
    let sandbox = Sandbox::with_service();
    assert!(std::process::Command::new("mkfifo").arg(sandbox.path("pipe.yaml")).status().unwrap().success());
    for (target, link) in [(".", "here"), ("..", "above"), ("loop.yaml", "loop.yaml")] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    assert_eq!(sandbox.findings("."), ["loop.yaml:1 warning import-failed"]);
    sandbox.run("check pipe.yaml").exits(2).says("not a regular file");
    sandbox.run("check loop.yaml").exits(2);
    sandbox.write("main.yaml", service("pipe.yaml"));
    assert_eq!(sandbox.findings("main.yaml"), ["main.yaml:3 error import-failed"]);
}

#[test]
fn a_folder_passes_over_no_template_in_silence() {
    let indented_first_line = format!(" description: x\n{BROKEN_TYPES}");
    let json = r#"{ "tosca_definitions_version": "tosca_2_0", "node_types": { "A": { "derived_from": "B" } } }"#;
    for (name, text, finding) in [
        ("a.yaml", indented_first_line.as_str(), "error yaml-syntax"),
        ("a.yaml", "tosca_definitions_version tosca_2_0\nnode_types: {}\n", "error yaml-syntax"),
        ("a.yaml", "# tosca_definitions_version: tosca_2_0\nservice_template: {}\n", "error missing-version"),
        ("a.yaml", &format!("# A comment.\n{BROKEN_TYPES}").replace('\n', "\r"), "error unknown-type"),
        ("a.yaml", "data:\n  tosca_definitions_version: tosca_2_0\n", "warning missing-version"),
        ("a.yaml", "node_types:\n  Lost: {}\n", "warning missing-version"),
        ("a.json", json, "error unknown-type"),
        ("a.zip", "PK\u{3}\u{4} cut off", "warning import-failed"),
    ] {
        let sandbox = Sandbox::with_service();
        let found = sandbox.write(name, text).findings(".");
        assert!(found.len() == 1 && found[0].starts_with(name) && found[0].ends_with(finding), "{text}: {found:?}");
        sandbox.run("check . --strict").exits(1);
    }
}

#[test]
fn an_import_with_no_version_is_read_in_that_of_each_importer() {
    let sandbox = Sandbox::new();
    sandbox.write("types.yaml", "node_types:\n  Till: { derived_from: tosca.nodes.Root }\n");
    for version in ["1_0", "1_3"] {
        let text = format!("tosca_definitions_version: tosca_simple_yaml_{version}\nimports: [ types.yaml ]\n");
        sandbox.write(&format!("{version}.yaml"), text);
    }
    sandbox.run("check .").exits(0).says("read as TOSCA 1.0").says("read as TOSCA 1.3").says("2 warnings");
}

#[test]
fn a_mapped_file_in_the_folder_gives_each_fault_once() {
    let sandbox = Sandbox::new();
    let types = TYPES.replace("type: integer", "type: Nothing");
    sandbox.write("main.yaml", service("https://example.com/types.yaml")).write("vendor/types.yaml", &types);
    let arguments = ". --offline --map https://example.com/=vendor";
    assert_eq!(sandbox.findings(arguments), ["https://example.com/types.yaml:5 error unknown-type"]);
    assert_eq!(sandbox.findings(&format!("vendor/types.yaml {arguments}")), ["vendor/types.yaml:5 error unknown-type"]);
}
