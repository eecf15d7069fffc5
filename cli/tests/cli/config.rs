//! scarpia.toml, and how the command line wins over it.

use scarpia_compiler::{Location, Sources};
use scarpia_project::Project;

use crate::harness::{Sandbox, TYPES, service};

const TWICE: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\ndescription: a\ndescription: b\n";

#[test]
fn its_paths_start_at_its_own_folder() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "app/scarpia.toml",
        "offline = true\n[map]\n\"https://example.com/t/\" = \"vendor\"\n[input]\nport = 0x51\n",
    );
    sandbox
        .write("app/vendor/my types.yaml", TYPES)
        .write("app/a/main.yaml", service("https://example.com/t/my%20types.yaml"));
    sandbox.write("inputs.yaml", "port: 82\n");
    assert_eq!(sandbox.run("compile app/a/main.yaml").port(), 81);
    assert_eq!(sandbox.run("compile app/a/main.yaml --inputs inputs.yaml").port(), 82);
    assert_eq!(sandbox.findings("."), [""; 0]);

    let project = Project::for_entry(&Location::local(sandbox.path("app/a/unsaved.yaml").to_str().unwrap()));
    let url = Location::from_url("https://example.com/t/my%20types.yaml").unwrap();
    assert_eq!(project.files.read(&url).unwrap(), TYPES.as_bytes());
}

#[test]
fn a_bad_input_value_is_located_in_it() {
    let sandbox = Sandbox::with_service();
    sandbox.write("scarpia.toml", "strict = true\n\n[input]\nport = \"high\"\n");
    assert_eq!(sandbox.findings("main.yaml"), ["scarpia.toml:4 error type-mismatch"]);
}

#[test]
fn levels_follow_strict_allow_and_deny() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", TWICE);
    for (config, flags, level) in [
        ("", "", Some("warning")),
        ("", "--strict", Some("error")),
        ("", "--deny warnings", Some("error")),
        ("strict = true", "", Some("error")),
        ("allow = [\"duplicate-key\"]", "--strict", None),
        ("allow = [\"duplicate-key\"]", "--deny duplicate-key", Some("error")),
        ("deny = \"duplicate-key\"", "", Some("error")),
        ("deny = \"duplicate-key\"", "--allow duplicate-key", None),
    ] {
        sandbox.write("scarpia.toml", config);
        let expected = Vec::from_iter(level.map(|level| format!("a.yaml:3 {level} duplicate-key")));
        assert_eq!(sandbox.findings(&format!("a.yaml {flags}")), expected, "{config} {flags}");
    }
}

#[test]
fn each_file_of_a_folder_gets_the_nearest_one() {
    let sandbox = Sandbox::new();
    sandbox.write("a/x.yaml", TWICE).write("b/x.yaml", TWICE).write("c/x.yaml", TWICE);
    sandbox.write("b/scarpia.toml", "\u{FEFF}strict = true\r\n").write("c/scarpia.toml", "[limits]\nfile-size = 1_0\n");
    let expected =
        ["a/x.yaml:3 warning duplicate-key", "b/x.yaml:3 error duplicate-key", "c/x.yaml:1 error limit-exceeded"];
    assert_eq!(sandbox.findings("."), expected);
    assert_eq!(sandbox.findings("c --limit file-size=1000"), ["c/x.yaml:3 warning duplicate-key"]);
}

#[test]
fn every_mistake_in_it_is_located() {
    let sandbox = Sandbox::with_service();
    let config = "profile_path = []\nstrict = \"yes\"\nallow = [\"missing-fil\"]\nlibrary = \"absent\"\n[limits]\nnesting = -1\n";
    sandbox.write("scarpia.toml", config);
    insta::assert_snapshot!(sandbox.run("compile main.yaml").exits(1).stderr);
    sandbox.write("scarpia.toml", "strict = true\noffline\n");
    assert_eq!(sandbox.findings("main.yaml"), ["scarpia.toml:2 error invalid-config"]);
}
