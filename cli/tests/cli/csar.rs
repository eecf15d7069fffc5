//! `csar create`.

use std::fs;
use std::time::SystemTime;

use crate::harness::{Sandbox, TYPES, service};

fn names(sandbox: &Sandbox, archive: &str) -> Vec<String> {
    let zip = zip::ZipArchive::new(fs::File::open(sandbox.path(archive)).unwrap()).unwrap();
    zip.file_names().map(|name| name.unwrap().into_owned()).collect()
}

#[test]
fn the_same_files_give_the_same_bytes_and_the_same_ir() {
    let (first, second) = (Sandbox::with_service(), Sandbox::new());
    second.write("types.yaml", TYPES).write("main.yaml", service("types.yaml")).write(".git/HEAD", "");
    fs::File::options()
        .write(true)
        .open(second.path("main.yaml"))
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH)
        .unwrap();
    let ir = first.run("compile main.yaml").json();
    for (name, magic) in [("a.csar", &b"PK"[..]), ("a.tar", b"TOSCA-Metadata/"), ("a.tar.gz", b"\x1F\x8B")] {
        // The second run finds the archive itself in the folder.
        let packed = [&first, &second, &second].map(|sandbox| {
            sandbox.run(&format!("csar create . -o {name}")).exits(0);
            fs::read(sandbox.path(name)).unwrap()
        });
        assert!(packed[0].starts_with(magic) && packed[0] == packed[1] && packed[0] == packed[2], "{name}");
        assert_eq!(first.run(&format!("compile {name} --strict")).json(), ir);
        [&first, &second].iter().for_each(|sandbox| fs::remove_file(sandbox.path(name)).unwrap());
    }
}

#[test]
fn a_tosca_meta_is_added_only_where_it_is_needed() {
    let sandbox = Sandbox::new();
    sandbox.write("one/a.yaml", TYPES).write("two/a.yaml", TYPES).write("two/b.yaml", TYPES);
    sandbox.write("old/a.yaml", "tosca_definitions_version: tosca_simple_yaml_1_0\n");
    sandbox.run("csar create one -o one.zip").exits(0);
    assert_eq!(names(&sandbox, "one.zip"), ["a.yaml"]);

    sandbox.run("csar create two -o two.zip").exits(1).says("--entry");
    assert!(!sandbox.path("two.zip").exists());
    sandbox.run("csar create two -o two.zip --entry ../one/a.yaml").exits(2);
    sandbox.run("csar create two -o two.zip --entry b.yaml").exits(0);
    assert_eq!(names(&sandbox, "two.zip"), ["TOSCA-Metadata/TOSCA.meta", "a.yaml", "b.yaml"]);

    sandbox.run("csar create old -o old.zip").exits(0);
    assert_eq!(sandbox.findings("one.zip two.zip old.zip --strict"), [""; 0]);
}

#[cfg(unix)]
#[test]
fn scripts_stay_executable_and_no_link_reaches_outside() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::new();
    sandbox.write("app/a.yaml", TYPES).write("app/run.sh", "true").write("private", "");
    fs::set_permissions(sandbox.path("app/run.sh"), fs::Permissions::from_mode(0o700)).unwrap();
    symlink("run.sh", sandbox.path("app/start.sh")).unwrap();
    sandbox.run("csar create app -o a.zip").exits(0);
    let mut zip = zip::ZipArchive::new(fs::File::open(sandbox.path("a.zip")).unwrap()).unwrap();
    let modes = ["a.yaml", "run.sh", "start.sh"].map(|name| zip.by_name(name).unwrap().unix_mode().unwrap());
    assert_eq!(modes, [0o100644, 0o100755, 0o100755]);

    symlink("../private", sandbox.path("app/leak")).unwrap();
    sandbox.run("csar create app -o a.zip").exits(2).says("leads out of the folder");
}
