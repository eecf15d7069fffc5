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
