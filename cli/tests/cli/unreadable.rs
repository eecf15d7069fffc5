//! A file that cannot be read is always reported: in a damaged archive, behind a broken link, or past a limit.

use std::io::{Cursor, Write};

use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

use crate::harness::{Sandbox, TYPES, service};

fn with_artifact() -> (String, String) {
    let main = service("lib/types.yaml") + "      artifacts:\n        data: { type: File, file: data.bin }\n";
    (main, format!("# The types.\n{TYPES}artifact_types:\n  File: {{}}\n"))
}

/// A CSAR with no compression, in which one bit of `text` is flipped.
fn damaged_at(text: &str) -> Vec<u8> {
    let (main, types) = with_artifact();
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in
        [("main.yaml", main.as_str()), ("lib/types.yaml", &types), ("data.bin", "payload"), ("spare.txt", "unnamed")]
    {
        zip.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    let mut bytes = zip.finish().unwrap().into_inner();
    let at = bytes.windows(text.len()).position(|window| window == text.as_bytes()).unwrap();
    bytes[at] ^= 1;
    bytes
}

#[test]
fn a_flipped_bit_in_a_zip_is_an_invalid_package() {
    let sandbox = Sandbox::new();
    for text in ["payload", "The types", "service_template"] {
        sandbox.write("a.csar", damaged_at(text));
        for command in ["check", "compile", "plan"] {
            sandbox.run(&format!("{command} a.csar")).exits(1).says("invalid-package").says("damaged");
        }
    }
    // Only `check` reads the files that the service does not name.
    sandbox.write("a.csar", damaged_at("unnamed")).run("compile a.csar").exits(0);
    assert_eq!(sandbox.findings("a.csar"), ["a.csar!/spare.txt:1 error invalid-package"]);
}

#[test]
fn damage_in_a_library_or_a_catalog_is_an_error() {
    let sandbox = Sandbox::with_service();
    sandbox.write("store/a.csar", damaged_at("The types"));
    sandbox.write("abstract.yaml", service("types.yaml") + "      directives: [ substitute ]\n");
    for arguments in ["main.yaml --library store/a.csar", "abstract.yaml --catalog store"] {
        assert_eq!(sandbox.findings(arguments), ["store/a.csar!/lib/types.yaml:1 error invalid-package"]);
    }
}

#[test]
fn a_folder_as_an_artifact_is_no_fault() {
    let (main, types) = with_artifact();
    let sandbox = Sandbox::new();
    sandbox.write("p/main.yaml", main).write("p/lib/types.yaml", types).write("p/data.bin/part", "");
    sandbox.run("csar create p -o a.csar").exits(0);
    assert_eq!(sandbox.run("compile p --deny warnings").json(), sandbox.run("compile a.csar --deny warnings").json());
}

#[test]
fn a_search_names_the_files_that_it_could_not_read() {
    let sandbox = Sandbox::new();
    sandbox.write("main.yaml", "tosca_definitions_version: tosca_2_0\nimports: [ profile: shop ]\n");
    sandbox.write("lib/shop.yaml", "tosca_definitions_version: tosca_2_0\nprofile: shop\n");
    sandbox.write("lib/large.yaml", "#".repeat(200)).write("empty/notes.txt", "");
    let arguments = "main.yaml --profile-path empty --profile-path lib --limit file-size=100";
    assert_eq!(sandbox.findings(arguments), ["lib/large.yaml:1 warning import-failed"]);
    assert_eq!(sandbox.findings(&format!("{arguments} --strict")), ["lib/large.yaml:1 error import-failed"]);
}

#[cfg(unix)]
#[test]
fn broken_links_and_pipes_are_reported() {
    let (main, types) = with_artifact();
    let sandbox = Sandbox::new();
    sandbox.write("main.yaml", main).write("lib/types.yaml", types);
    assert!(std::process::Command::new("mkfifo").arg(sandbox.path("data.bin")).status().unwrap().success());
    sandbox.run("compile main.yaml").exits(0).says("cannot read `data.bin`: it is not a regular file");

    for link in ["lib/gone.yaml", "lib/.#lock.yaml", "lib/result"] {
        std::os::unix::fs::symlink("nowhere", sandbox.path(link)).unwrap();
    }
    for arguments in ["lib", "main.yaml --library lib"] {
        assert_eq!(sandbox.findings(arguments), ["lib/gone.yaml:1 warning import-failed"]);
    }
    // The link may stand for the main file, so the other file is not taken for it.
    sandbox.run("compile lib").exits(1).says("invalid-package").says("leads nowhere");
}
