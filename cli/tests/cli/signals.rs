//! A command that is stopped leaves nothing behind.

use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::harness::Sandbox;

#[test]
fn a_signal_leaves_no_temporary_file() {
    let sandbox = Sandbox::with_service();
    // It takes no room on disk, and far longer to pack than a signal takes to arrive.
    File::create(sandbox.path("image.bin")).unwrap().set_len(1 << 36).unwrap();
    sandbox.write("out/a.tgz", "");
    let entries = || fs::read_dir(sandbox.path("out")).unwrap().count();
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        let mut child = sandbox.command(&["csar", "create", ".", "-o", "out/a.tgz"]).spawn().unwrap();
        while entries() < 2 {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!((entries(), sandbox.read("out/a.tgz")), (1, String::new()));
    }
}

#[test]
fn what_a_killed_run_left_is_not_packed() {
    let sandbox = Sandbox::with_service();
    let pack = || {
        sandbox.run("csar create . -o a.csar").exits(0);
        fs::read(sandbox.path("a.csar")).unwrap()
    };
    let clean = pack();
    sandbox.write(".scarpia-Ab12Cd", "half");
    assert_eq!(pack(), clean);
}
