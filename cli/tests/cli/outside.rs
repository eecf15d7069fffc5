//! Profiles, libraries and import paths that lie outside the package.

use crate::harness::Sandbox;

const TYPES: &str = "\
tosca_definitions_version: tosca_2_0
profile: shop:1.0
imports: [ ../common/base.yaml ]
node_types:
  Till:
    interfaces:
      Standard: { type: Lifecycle, operations: { create: scripts/create.sh } }
";
const BASE: &str = "\
tosca_definitions_version: tosca_2_0
interface_types:
  Lifecycle: { operations: { create: {} } }
";

/// A service in `app`, and the same types in `near/shop` and `far/away/shop`.
fn sandbox(imports: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let service = "service_template:\n  node_templates:\n    till: { type: Till }\n";
    sandbox.write("app/main.yaml", format!("tosca_definitions_version: tosca_2_0\n{imports}{service}"));
    for folder in ["near", "far/away"] {
        sandbox.write(&format!("{folder}/shop/types.yaml"), TYPES).write(&format!("{folder}/common/base.yaml"), BASE);
        sandbox.write(&format!("{folder}/shop/scripts/create.sh"), "true\n");
    }
    sandbox
}

#[test]
fn the_ir_is_the_same_wherever_they_lie_and_a_playbook_finds_their_scripts() {
    for (imports, option, origin) in [
        ("imports: [ profile: 'shop:1.0' ]\n", "--profile-path", "profile:shop:1.0"),
        ("imports: [ types.yaml ]\n", "--import-path", "import-path:1"),
        ("", "--library", "library:1"),
    ] {
        let sandbox = sandbox(imports);
        let ir = sandbox.run(&format!("compile app/main.yaml {option} near/shop")).json();
        assert_eq!(sandbox.run(&format!("compile app/main.yaml {option} far/away/shop")).json(), ir);
        let script = &ir["nodes"][0]["interfaces"]["Standard"]["operations"]["create"]["implementation"]["primary"];
        assert_eq!(script["file"], format!("{origin}!/scripts/create.sh"));
        assert_eq!(ir["manifest"]["sources"][2]["path"], format!("{origin}!/../common/base.yaml"));

        sandbox.write("app/ir.json", ir.to_string());
        for service in ["app/main.yaml", "app/ir.json"] {
            let playbook = sandbox.run(&format!("plan {service} --format ansible {option} far/away/shop")).exits(0);
            assert!(playbook.stdout.contains("../far/away/shop/scripts/create.sh"), "{option} {service}");
        }
        sandbox.run("plan app/ir.json --format ansible").says(&format!("{origin}!/scripts/create.sh"));
    }
}

#[test]
fn an_import_path_comes_from_scarpia_toml_too_and_serves_a_csar() {
    let sandbox = sandbox("imports: [ types.yaml ]\n");
    assert_eq!(sandbox.findings("app/main.yaml"), ["app/main.yaml:2 error import-not-found"]);
    sandbox.run("csar create app -o app.csar").exits(0);
    sandbox.write("scarpia.toml", "import-path = [\"near/shop\"]\n");
    assert_eq!(sandbox.run("compile app.csar").json(), sandbox.run("compile app/main.yaml").json());
}
