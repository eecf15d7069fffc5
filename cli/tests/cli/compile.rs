//! `compile`: inputs, formats, and what happens to the output file.

use std::fs;
use std::process::Stdio;

use crate::harness::{Outcome, Sandbox, service};

#[test]
fn an_input_on_the_command_line_wins_over_a_file() {
    let sandbox = Sandbox::with_service();
    sandbox.write("inputs.yaml", "port: 81\n");
    assert_eq!(sandbox.run("compile main.yaml").port(), 80);
    assert_eq!(sandbox.run("compile main.yaml --inputs inputs.yaml").port(), 81);
    assert_eq!(sandbox.run("compile main.yaml --input port=82 --inputs inputs.yaml").port(), 82);
    assert!(sandbox.run("compile main.yaml --defer port").port().is_null());
    sandbox.run("compile main.yaml --input port=high").exits(1).says("--input port");
}

#[test]
fn an_ir_converts_between_json_and_yaml_with_no_change() {
    let sandbox = Sandbox::with_service();
    let json = sandbox.run("compile main.yaml").exits(0).stdout;
    sandbox.run("compile main.yaml -o ir.yaml").exits(0);
    assert!(sandbox.read("ir.yaml").starts_with("ir_version:"));
    assert_eq!(sandbox.run("compile main.yaml --format yaml").stdout, sandbox.read("ir.yaml"));
    assert_eq!(sandbox.run("compile ir.yaml").exits(0).stdout, json);
    sandbox.run("compile ir.yaml --input port=1").exits(2).says("compiled already");
}

#[test]
fn the_output_file_is_left_alone_on_any_error() {
    let sandbox = Sandbox::with_service();
    sandbox.write("out/ir.json", "earlier").write("broken.yaml", service("absent.yaml"));
    sandbox.run("compile broken.yaml -o out/ir.json").exits(1);
    assert_eq!(sandbox.read("out/ir.json"), "earlier");
    sandbox.run("compile main.yaml -o out/ir.json").exits(0);
    assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
    sandbox.run("compile main.yaml -o absent/ir.json").exits(2).says("cannot write `absent/ir.json`");
    sandbox.run("compile main.yaml -o out").exits(2);
    sandbox.run("compile main.yaml -o types.yaml").exits(2).says("will not write over");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let sandbox = Sandbox::with_service();
    for line in [&["compile", "main.yaml"][..], &["schema", "ir"], &["completions", "zsh"], &["explain"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Outcome::of(sandbox.command(line).stdout(writer)).exits(0).stderr, "");
    }
}

#[cfg(unix)]
#[test]
fn output_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::with_service();
    sandbox.write("real/ir.json", "earlier");
    fs::set_permissions(sandbox.path("real/ir.json"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real/ir.json", sandbox.path("link.json")).unwrap();
    sandbox.run("compile main.yaml -o link.json").exits(0);
    assert!(sandbox.path("link.json").is_symlink());
    assert_eq!(sandbox.read("real/ir.json"), sandbox.run("compile main.yaml -o /dev/stdout").exits(0).stdout);
    assert_eq!(fs::metadata(sandbox.path("real/ir.json")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_one_line_and_status_2() {
    let sandbox = Sandbox::with_service();
    for arguments in [&["compile", "main.yaml"][..], &["--help"]] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        let outcome = Outcome::of(sandbox.command(arguments).stdout(full)).exits(2);
        assert_eq!(outcome.stderr, "error: cannot write to standard output: no space left on device\n");
    }
}

#[cfg(unix)]
#[test]
fn inputs_and_an_ir_may_come_through_a_pipe() {
    let sandbox = Sandbox::with_service();
    let (reader, mut writer) = std::io::pipe().unwrap();
    std::io::Write::write_all(&mut writer, b"port: 83\n").unwrap();
    drop(writer);
    let mut first = sandbox.command(&["compile", "main.yaml", "--inputs", "/dev/stdin"]);
    let mut first = first.stdin(reader).stdout(Stdio::piped()).spawn().unwrap();
    assert_eq!(Outcome::of(sandbox.command(&["compile", "/dev/stdin"]).stdin(first.stdout.take().unwrap())).port(), 83);
    assert!(first.wait().unwrap().success());
}

#[test]
fn the_loader_names_the_files_that_it_depends_on() {
    let sandbox = Sandbox::new();
    sandbox.write("main.yaml", service("types.yaml"));
    let attempt = scarpia_project::service::load(&sandbox.path("main.yaml"), Default::default()).unwrap();
    assert!(attempt.ir.is_none() && attempt.diagnostics.len() == 1);
    assert!(attempt.files.iter().any(|file| file.file_name() == "types.yaml"), "{:?}", attempt.files);
}
