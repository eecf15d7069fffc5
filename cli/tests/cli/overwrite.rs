//! No command destroys what a person wrote.

use crate::harness::Sandbox;

#[test]
fn an_output_never_replaces_a_source() {
    let sandbox = Sandbox::with_service();
    sandbox.write("values.yaml", "port: 81\n").write("run.sh", "true\n");
    sandbox.write("s.yaml", "template: main.yaml\nsteps: []\n");
    sandbox.write("scarpia.toml", "inputs = ['common.yaml']\n").write("common.yaml", "port: 82\n");
    let writers = ["compile main.yaml -o", "plan main.yaml -o", "graph main.yaml -o", "simulate s.yaml --save"];
    let lines = writers.iter().flat_map(|writer| {
        ["main.yaml", "types.yaml", "values.yaml", "common.yaml", "scarpia.toml"]
            .map(|file| (format!("{writer} {file} --inputs values.yaml"), file))
    });
    let packs = ["types.yaml", "run.sh"].map(|file| (format!("csar create . --entry main.yaml -o {file}"), file));
    for (line, file) in lines.chain(packs) {
        let before = sandbox.read(file);
        sandbox.run(&line).exits(2).says(&format!("will not write over `{file}`"));
        assert_eq!(sandbox.read(file), before, "{line}");
    }
}

#[test]
fn an_output_replaces_an_earlier_one() {
    let sandbox = Sandbox::with_service();
    for line in
        ["compile main.yaml -o ir.YAML", "graph main.yaml -o g.html", "csar create . --entry main.yaml -o a.csar"]
    {
        sandbox.run(line).exits(0);
        sandbox.run(line).exits(0);
    }
    assert!(sandbox.read("ir.YAML").starts_with("ir_version:"));
}

#[test]
fn an_output_spares_handwritten_files_that_no_template_names() {
    let sandbox = Sandbox::with_service();
    for (file, text, kind) in [
        ("roles/web/tasks/main.yml", "---\n# Tasks\n- name: Start\n  ping:\n", "a playbook"),
        ("helper", "#!/bin/sh\ntrue\n", "a script"),
        ("other.yaml", "template: main.yaml\nsteps: []\n", "a scenario"),
    ] {
        sandbox.write(file, text);
        sandbox.run(&format!("compile main.yaml -o {file}")).exits(2).says(&format!("looks like {kind}"));
        assert_eq!(sandbox.read(file), text);
    }
    for _ in 0..2 {
        sandbox.run("plan main.yaml --format ansible -o run.yml").exits(0);
    }
}

const WITH_FILES: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [bare.yaml]
topology_template:
  inputs:
    size: { type: integer, default: 1 }
  node_templates:
    web:
      type: Web
      artifacts:
        page: { type: tosca.artifacts.File, file: files/page.html }
        roles: { type: tosca.artifacts.File, file: roles }
        bundle: { type: tosca.artifacts.File, file: files/bundle.csar }
      interfaces:
        Standard:
          operations:
            create:
              implementation: { primary: create.sh, dependencies: [lib.json] }
";
const FILES: [&str; 5] = ["files/page.html", "roles/a/main.yml", "files/bundle.csar", "create.sh", "lib.json"];

/// With the scenario `s.yaml`.
fn with_files() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("main.yaml", WITH_FILES).write("s.yaml", "template: main.yaml\n");
    sandbox.write("bare.yaml", "node_types:\n  Web: { derived_from: tosca.nodes.Root }\n");
    FILES.iter().for_each(|file| _ = sandbox.write(file, "# mine\n"));
    sandbox
}

#[track_caller]
fn assert_spared(sandbox: &Sandbox, writer: &str, file: &str) {
    let before = std::fs::read(sandbox.path(file)).unwrap();
    sandbox.run(&format!("{writer} {file}")).exits(2).says(&format!("will not write over `{file}`"));
    assert_eq!(std::fs::read(sandbox.path(file)).unwrap(), before, "{writer} {file}");
}

#[test]
fn an_output_never_replaces_an_artifact_a_script_or_an_import_with_no_version() {
    let sandbox = with_files();
    let mut files = FILES.to_vec();
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("create.sh", sandbox.path("link")).unwrap();
        files.push("link");
    }
    sandbox.write("build/keep", "").run("compile main.yaml -o build/ir.json").exits(0);
    for writer in ["compile main.yaml -o", "plan main.yaml -o", "graph main.yaml -o", "simulate s.yaml --save"] {
        files.iter().chain(&["bare.yaml"]).for_each(|file| assert_spared(&sandbox, writer, file));
    }
    for writer in ["compile build/ir.json -o", "plan build/ir.json -o", "csar create . -o"] {
        files.iter().for_each(|file| assert_spared(&sandbox, writer, file));
    }
    sandbox.run("compile main.yaml -o scarpia.lock").exits(2).says("will not write");

    // An earlier CSAR, which the service has since come to use.
    sandbox.run("csar create . -o a.csar").exits(0);
    std::fs::rename(sandbox.path("a.csar"), sandbox.path("files/bundle.csar")).unwrap();
    assert_spared(&sandbox, "csar create . -o", "files/bundle.csar");
}

#[test]
fn a_snapshot_is_replaced_only_by_its_own_scenario_or_one_that_continues_it() {
    for name in ["state.json", "state.yaml"] {
        let sandbox = with_files();
        let save = |scenario: &str| sandbox.run(&format!("simulate {scenario} --save {name}")).exits(0);
        save("s.yaml");
        std::fs::remove_dir_all(sandbox.cache()).unwrap();
        save("s.yaml");
        let first = sandbox.read(name);
        sandbox.write("s.yaml", "template: main.yaml\ninputs: { size: 2 }\n");
        save("s.yaml");
        assert_ne!(sandbox.read(name), first);

        sandbox.write("other.yaml", "template: main.yaml\ninputs: { size: 3 }\n");
        let writers = ["compile main.yaml -o", "plan main.yaml -o", "graph main.yaml -o", "csar create . -o"];
        writers.iter().for_each(|writer| assert_spared(&sandbox, writer, name));
        assert_spared(&sandbox, "simulate other.yaml --save", name);

        sandbox.write("next.yaml", format!("template: {name}\nsteps:\n- update: {{ template: main.yaml }}\n"));
        save("next.yaml");
        assert_spared(&sandbox, "simulate s.yaml --save", name);
        sandbox.run(&format!("compile {name} -o {name}")).exits(0);
    }
}

#[test]
fn an_output_that_a_search_only_looked_at_is_replaced() {
    let sandbox = Sandbox::with_service();
    for line in ["compile . -o ir.yaml", "plan . -o deploy.yaml", "plan . --profile-path . -o plan.json"] {
        sandbox.run(line).exits(0);
        sandbox.run(line).exits(0);
    }
}
