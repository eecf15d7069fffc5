//! Reading CSARs that other tools made.

use std::io::{Cursor, Write};

use flate2::write::GzEncoder;
use scarpia_compiler::{Location, Sources};
use scarpia_project::Project;
use zip::write::SimpleFileOptions;

use crate::harness::{Sandbox, TYPES, service};

const META: &str = "TOSCA-Metadata/TOSCA.meta";

fn zip(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A text that starts with `-> ` makes a symbolic link.
fn tar(files: &[(&str, &str)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, text) in files {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        let link = text.strip_prefix("-> ");
        if let Some(target) = link {
            header.set_entry_type(tar::EntryType::Symlink);
            header.set_link_name(target).unwrap();
        }
        let bytes = if link.is_some() { &[] } else { text.as_bytes() };
        header.set_size(bytes.len() as u64);
        header.set_cksum();
        tar.append(&header, bytes).unwrap();
    }
    tar.into_inner().unwrap()
}

fn tar_gz(files: &[(&str, &str)]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(&tar(files)).unwrap();
    encoder.finish().unwrap()
}

/// The same files in each format, by the archive's name.
fn packed(files: &[(&str, &str)]) -> [(&'static str, Vec<u8>); 3] {
    [("a.csar", zip(files)), ("a.tar", tar(files)), ("a.tgz", tar_gz(files))]
}

#[test]
fn every_format_and_the_unpacked_folder_give_one_ir() {
    let main = service("/lib/types.yaml") + "      artifacts:\n        big: { type: File, file: ../big.bin }\n";
    let types = format!("{TYPES}artifact_types:\n  File: {{}}\n");
    let big = "0123456789".repeat(50_000);
    for meta in [META, "TOSCA.meta"] {
        let files = [
            ("./big.bin", big.as_str()),
            ("Definitions/main.yaml", &main),
            ("lib/types.yaml", &types),
            (meta, "CSAR-Version: 2.0\r\nEntry-Definitions: Definitions/main.yaml\r\nETSI-Entry-Manifest: a.mf\r\n"),
        ];
        let sandbox = Sandbox::new();
        files.iter().for_each(|(name, text)| _ = sandbox.write(&format!("folder/{name}"), text));
        let ir = sandbox.run("compile folder --deny warnings").json();
        assert!(ir["nodes"][0]["artifacts"]["big"]["digest"].is_string(), "{ir}");
        assert_eq!(sandbox.run("compile folder/Definitions/main.yaml").json(), ir);
        for (name, bytes) in packed(&files) {
            assert_eq!(sandbox.write(name, bytes).run(&format!("compile {name} --deny warnings")).json(), ir, "{name}");
        }
        assert_eq!(sandbox.findings("."), [""; 0]);
    }
}

#[test]
fn a_fault_in_the_package_is_located_in_it() {
    let main = service("../types.yaml");
    let old = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
    let lost = TYPES.replace("integer", "lost");
    for (files, finding) in [
        (&[("a.yaml", TYPES), ("ci.yaml", "jobs: []")][..], None),
        (&[("a.yaml", TYPES), ("TOSCA.meta", "CSAR-Version: 2.0")], None),
        (&[("a.yaml", old)], Some("!/a.yaml:1 warning nonstandard-package")),
        (&[("a.yaml", TYPES), ("b.yaml", TYPES)], Some(":1 error invalid-package")),
        (&[("inner/a.yaml", TYPES)], Some(":1 error invalid-package")),
        (&[("a.yaml", TYPES), ("../b.sh", "")], Some(":1 error invalid-package")),
        (&[("a.yaml", TYPES), ("/b.sh", "")], Some(":1 error invalid-package")),
        (&[("a.yaml", &main)], Some("!/a.yaml:3 error invalid-import")),
        (&[("a.yaml", TYPES), (META, ""), ("TOSCA.meta", "")], Some("!/TOSCA.meta:1 error invalid-package")),
        (&[("TOSCA.meta", "Created-By: x\nEntry-Definitions: a.yaml")], Some("!/TOSCA.meta:2 error invalid-package")),
        (&[("TOSCA.meta", "Entry-Definitions: ../types.yaml")], Some("!/TOSCA.meta:1 error invalid-package")),
        (
            &[("a.yaml", TYPES), ("x/b.yaml", &lost), (META, "Other-Definitions: x/b.yaml")],
            Some("!/x/b.yaml:5 error unknown-type"),
        ),
    ] {
        let sandbox = Sandbox::with_service();
        for (name, bytes) in packed(files) {
            let expected = Vec::from_iter(finding.map(|finding| format!("{name}{finding}")));
            assert_eq!(sandbox.write(name, bytes).findings(name), expected, "{files:?}");
        }
    }
}

#[test]
fn a_link_is_followed_only_inside_the_archive() {
    let (sandbox, main) = (Sandbox::with_service(), service("lib/types.yaml"));
    sandbox.write("in.tar", tar(&[("main.yaml", &main), ("lib", "-> real"), ("real/types.yaml", TYPES)]));
    assert_eq!(sandbox.run("compile in.tar").port(), 80);
    sandbox.write("out.tar", tar(&[("main.yaml", &main), ("lib", "-> ..")]));
    sandbox.run("compile out.tar").exits(1).says("leads out of the archive");
    sandbox.write("loop.tar", tar(&[("main.yaml", &main), ("lib", "-> lib/x")]));
    sandbox.run("compile loop.tar").exits(1).says("loop");
}

#[test]
fn an_archive_that_is_cut_anywhere_gets_one_error() {
    let sandbox = Sandbox::new();
    for (name, bytes) in packed(&[("a.yaml", TYPES), ("b.sh", "true")]) {
        let lengths =
            if name == "a.tar" { [0, 300, 600, 1024, 2048] } else { [0, 3, 40, bytes.len() / 2, bytes.len() - 4] };
        for length in lengths {
            let findings = sandbox.write(name, &bytes[..length]).findings(name);
            assert_eq!(findings, [format!("{name}:1 error invalid-package")], "cut at {length}");
        }
    }
}

/// A service with the artifact `image.bin`.
fn with_image() -> String {
    let node = "    web:\n      type: Server\n      properties: { port: 80 }\n";
    let artifact = "      artifacts:\n        image: { type: File, file: image.bin }\n";
    format!("{TYPES}artifact_types:\n  File: {{}}\nservice_template:\n  node_templates:\n{node}{artifact}")
}

#[test]
fn a_large_file_of_a_zip_counts_only_if_it_is_read() {
    let sandbox = Sandbox::new();
    let large = "0".repeat(100_000);
    sandbox.write("a.csar", zip(&[("unused.bin", large.as_str()), ("a.yaml", &with_image()), ("image.bin", "small")]));
    assert_eq!(sandbox.findings("a.csar --limit archive-size=50000"), [""; 0]);
    assert_eq!(sandbox.run("compile a.csar --limit archive-size=50000").port(), 80);
}

#[test]
fn an_entry_for_the_root_is_harmless() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csar", zip(&[("/", ""), ("a.yaml", &with_image()), ("image.bin", "")]));
    assert_eq!(sandbox.run("compile a.csar --deny warnings").port(), 80);
}

#[test]
fn a_csar_is_found_inside_the_zip_that_signs_it() {
    let sandbox = Sandbox::new();
    let signed = |name, csar: &[u8]| zip(&[(name, csar), ("vnf.cms", b"signature"), ("vnf.cert", b"certificate")]);
    let csar = zip(&[("a.yaml", with_image()), ("image.bin", "bytes".into())]);
    let ir = sandbox.write("plain.csar", &csar).run("compile plain.csar").json();
    for name in ["vnf.csar", "vnf.zip"] {
        assert_eq!(sandbox.write("signed.zip", signed(name, &csar)).run("compile signed.zip").json(), ir);
    }
    sandbox.run("plan signed.zip --format ansible").exits(2).says("take `vnf.zip` out of `signed.zip`");

    sandbox.write("signed.zip", signed("vnf.csar", &zip(&[("a.yaml", TYPES.replace("integer", "lost"))])));
    assert_eq!(sandbox.findings("."), ["signed.zip!/vnf.csar!/a.yaml:5 error unknown-type"]);
    sandbox.write("signed.zip", signed("vnf.csar", &csar[..100]));
    assert_eq!(sandbox.findings("."), ["signed.zip!/vnf.csar:1 error invalid-package"]);
}

#[test]
fn the_limits_name_themselves() {
    let sandbox = Sandbox::new();
    for (name, bytes) in packed(&[("a.yaml", &with_image()), ("image.bin", &"0".repeat(100_000))]) {
        sandbox.write(name, bytes);
        for (limit, value) in [("archive-size", 50_000), ("archive-entries", 1), ("file-size", 20)] {
            sandbox
                .run(&format!("check {name} --limit {limit}={value}"))
                .exits(1)
                .says(&format!("--limit {limit}=NUMBER"));
        }
    }
}

#[test]
fn a_profile_may_come_in_an_archive() {
    let sandbox = Sandbox::new();
    sandbox.write("profile.csar", zip(&[("profile.yaml", &format!("{TYPES}profile: com.example:1.0\n"))]));
    sandbox.write("main.yaml", service("x").replace("url: x", "profile: com.example:1.0"));
    assert_eq!(sandbox.run("compile main.yaml --profile-path profile.csar").port(), 80);
}

#[test]
fn a_large_member_reads_and_hashes_as_it_does_on_disk() {
    let (sandbox, big) = (Sandbox::new(), "0123456789".repeat(50_000));
    let on_disk = Location::local(sandbox.write("big.bin", &big).path("big.bin").to_str().unwrap());
    let files = Project::for_entry(&on_disk).files;
    for (name, bytes) in packed(&[("other.bin", &big[1..]), ("a.yaml", TYPES), ("big.bin", &big)]) {
        let member =
            Location::local(sandbox.write(name, bytes).path(name).to_str().unwrap()).member("big.bin").unwrap();
        assert_eq!(files.sha256(&member).unwrap(), files.sha256(&on_disk).unwrap(), "{name}");
        assert!(files.read(&member).unwrap() == big.as_bytes(), "{name}");
    }
}

#[test]
fn a_damaged_archive_of_types_is_an_error_though_nothing_needs_it() {
    let sandbox = Sandbox::with_service();
    sandbox.write("cut.csar", b"PK\x03\x04");
    for option in ["--library", "--catalog", "--profile-path"] {
        assert_eq!(sandbox.findings(&format!("main.yaml {option} cut.csar")), ["cut.csar:1 error invalid-package"]);
    }
}
