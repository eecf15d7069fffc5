//! The Kubernetes profile, `import` and `render`, which need no cluster. .ci/check-kubernetes tests the rest.

use serde_json::{Value, json};

use crate::harness::{Outcome, Sandbox};

const MANIFESTS: &str = include_str!("../../../targets/kubernetes/fixtures/manifests.yaml");

fn service(body: &str) -> String {
    let imports = "imports: [ { profile: \"scarpia.kubernetes:1.34\", namespace: k8s } ]";
    format!("tosca_definitions_version: scarpia_1_1\n{imports}\nservice_template:\n  node_templates:\n{body}")
}

fn with(body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("main.yaml", service(body));
    sandbox
}

fn objects(outcome: Outcome) -> Vec<Value> {
    let stream = outcome.exits(0).stdout;
    stream.split("---\n").skip(1).map(|document| serde_yaml::from_str(document).unwrap()).collect()
}

const FLOWING: &str =
    "    api: { type: k8s:Service, properties: { spec: { ports: [ { port: 80, targetPort: 8080 } ] } } }
    settings: { type: k8s:ConfigMap, properties: { data: { API: $(nodes.api.cluster_ip) } } }
";

#[test]
fn an_object_is_named_after_its_template() {
    let sandbox = with(
        "    Web_Pages: { type: k8s:ConfigMap, count: 2 }
    named: { type: k8s:ConfigMap, properties: { metadata: { name: other } } }
    reader:
      type: k8s:ConfigMap
      properties:
        metadata: { labels: { a: b } }
        data: { of: \"$(nodes.Web_Pages[1].metadata.name)\" }
",
    );
    let objects = objects(sandbox.run("render main.yaml"));
    let names: Vec<&Value> = objects.iter().map(|it| &it["metadata"]["name"]).collect();
    assert_eq!(names, ["web-pages-0", "web-pages-1", "other", "reader"]);
    assert_eq!(objects[3]["data"]["of"], "web-pages-1");
}

#[test]
fn a_quantity_is_the_same_however_it_is_spelled() {
    let quota = |cpu: &str| {
        format!("    q: {{ type: k8s:ResourceQuota, properties: {{ spec: {{ hard: {{ cpu: {cpu} }} }} }} }}\n")
    };
    let output =
        |test: &str| format!("{}  outputs: {{ it: {{ value: $(nodes.q.spec.hard.cpu {test}) }} }}\n", quota("500m"));
    let sandbox = with(&quota("0.5"));
    sandbox.write("same.yaml", service(&output("== 0.5"))).write("more.yaml", service(&output("< \"2\"")));
    sandbox.run("plan same.yaml --from main.yaml --detailed-exitcode").exits(0);
    assert_eq!(sandbox.run("compile same.yaml").json()["outputs"]["it"]["value"], true);
    sandbox.run("check more.yaml").exits(1).says("can only be tested for equality");
}

#[test]
fn a_plan_knows_what_needs_a_new_object() {
    let job = "{ template: { metadata: { name: $(inputs.a) } } }";
    let sandbox = with(&format!(
        "    job: {{ type: k8s:Job, properties: {{ spec: {job} }} }}
    cron: {{ type: k8s:CronJob, properties: {{ spec: {{ schedule: a, jobTemplate: {{ spec: {job} }} }} }} }}
    space: {{ type: k8s:Namespace, properties: {{ metadata: {{ name: $(inputs.b) }} }} }}
  inputs: {{ a: {{ type: string, default: a }}, b: {{ type: string, default: b }} }}
"
    ));
    sandbox.run("compile main.yaml -o old.json").exits(0);
    let plan = sandbox.run("plan main.yaml --from old.json --input a=other").exits(0).stdout;
    assert!(plan.contains("-/+ job[0]") && plan.contains("~ cron[0]"), "{plan}");
    sandbox.run("plan main.yaml --from old.json --input b=other").exits(1).says("protected-node");
}

/// A check loads less of the profile than a compilation does.
#[test]
fn check_and_compile_find_the_same() {
    let sandbox = Sandbox::new();
    sandbox.write("in.yaml", MANIFESTS).run("import in.yaml -o good.yaml").exits(0);
    let good = sandbox.read("good.yaml").replace('\\', "");
    let slips = [
        ("fieldPath:", "fieldPaht:"),
        ("containerPort: 8080", "containerPort: http"),
        ("defaultMode: 420", "defaultMode: [ 420 ]"),
        ("restartPolicy: Never", "restartPolicy: Rarely"),
        ("storage: 1.5Gi", "storage: 1.5GB"),
        ("image: web:1", "image: $(nodes.store.spec.template.spec.affinity.nodeAfinity)"),
        ("readinessProbe:", "readynessProbe:"),
    ];
    for (right, wrong) in slips {
        assert!(good.contains(right), "no `{right}` in:\n{good}");
        sandbox.write("main.yaml", good.replace(right, wrong));
        let found = |command| sandbox.run(&format!("{command} main.yaml --message-format short")).exits(1).stderr;
        assert_eq!(found("check"), found("compile"));
    }
}

#[test]
fn a_misspelled_kind_is_looked_for_in_the_whole_profile() {
    with("    web: { type: k8s:Deploymnet }\n").run("check main.yaml").exits(1).says("Deployment`?");
}

#[test]
fn render_names_an_object_that_needs_what_only_a_cluster_knows() {
    let sandbox = with(FLOWING);
    let refused = sandbox.run("render main.yaml").exits(1).says("`settings[0]` needs a value").says("main.yaml:6:5");
    assert_eq!(refused.stdout, "");
    let api = json!({
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": { "name": "api", "namespace": "shop" },
        "spec": { "ports": [{ "port": 80, "targetPort": 8080 }] },
    });
    assert_eq!(objects(sandbox.run("render main.yaml --skip-unknown --namespace shop").says("left out")), [api]);

    let mut snapshot = sandbox.run("compile main.yaml").json();
    sandbox.write("plain.json", snapshot.to_string());
    sandbox.run("render main.yaml --from plain.json").exits(2).says("is no snapshot");
    for (address, status) in [(Value::Null, 1), ("10.0.0.1".into(), 0)] {
        snapshot["state"] = json!({ "api[0]": { "attributes": { "cluster_ip": address } } });
        sandbox.write("seen.json", snapshot.to_string()).run("render main.yaml --from seen.json").exits(status);
    }
    let settings = &objects(sandbox.run("render main.yaml --from seen.json"))[1];
    assert_eq!(settings["data"]["API"], "10.0.0.1");
    assert_eq!(settings["metadata"]["annotations"]["argocd.argoproj.io/sync-wave"], "1");
}

#[test]
fn render_writes_no_secret() {
    let inputs = "  inputs: { key: { type: string, sensitive: true } }\n";
    let sandbox = with(&format!(
        "    login: {{ type: k8s:Secret, properties: {{ stringData: {{ a: $(inputs.key) }} }} }}\n{inputs}"
    ));
    sandbox.run("render main.yaml").exits(1).says("`login[0]` holds a secret");
    let mut skipping = sandbox.command(&["render", "main.yaml", "--skip-unknown"]);
    assert_eq!(Outcome::of(skipping.env("SCARPIA_INPUT_key", "hunter2")).exits(0).stdout, "");
    let sandbox =
        with(&format!("    open: {{ type: k8s:ConfigMap, properties: {{ data: {{ a: $(inputs.key) }} }} }}\n{inputs}"));
    sandbox.run("render main.yaml --skip-unknown").exits(1).says("`open[0]` has a secret in `data`");
}

#[test]
fn render_replaces_only_its_own_files() {
    let sandbox = with("    a: { type: k8s:ConfigMap }\n    b: { type: k8s:ConfigMap }\n");
    sandbox.write("out/notes.yaml", "mine").run("render main.yaml -o out").exits(0);
    assert!(sandbox.read("out/kustomization.yaml").contains("configmap-b.yaml"));
    sandbox.write("main.yaml", service("    a: { type: k8s:ConfigMap }\n")).run("render main.yaml -o out").exits(0);
    assert!(sandbox.path("out/configmap-a.yaml").exists() && !sandbox.path("out/configmap-b.yaml").exists());
    sandbox.write("out/kustomization.yaml", "mine").run("render main.yaml -o out").exits(2).says("will not write over");
    assert_eq!([sandbox.read("out/notes.yaml"), sandbox.read("out/kustomization.yaml")], ["mine", "mine"]);
}

#[test]
fn what_kubernetes_cannot_carry_out_is_refused_by_name() {
    let twins =
        "    a: { type: k8s:ConfigMap }\n    b: { type: k8s:ConfigMap, properties: { metadata: { name: a } } }\n";
    with(twins).run("render main.yaml").exits(1).says("`b[0]` and `a[0]` are both the ConfigMap `a`");
    Sandbox::with_service().run("render main.yaml").exits(1).says("has no Kubernetes object");
    let types = "interface_types: { Steps: { operations: { create: {} } } }
node_types: { Machine: { interfaces: { Lifecycle: { type: Steps, operations: { create: create.sh } } } } }
";
    let sandbox = with(&format!("    a: {{ type: k8s:ConfigMap }}\n    vm: {{ type: Machine }}\n{types}"));
    sandbox.write("create.sh", "").run("render main.yaml").exits(1).says("`vm[0]` is no Kubernetes object");
}

/// It has the same form as the community's profile, and none of its text.
const COMMUNITY: &str = "tosca_definitions_version: tosca_2_0
profile: io.kubernetes:1.35
data_types:
  IntOrString: { derived_from: string }
capability_types: { Workload: {} }
relationship_types: { Controls: {} }
node_types:
  Pod:
    metadata: { x-kubernetes-group-version-kind: { group: {}, version: v1, kind: Pod } }
    capabilities: { pod: Workload }
  Set:
    metadata: { x-kubernetes-group-version-kind: { group: apps, version: v1, kind: Set } }
    properties: { ports: { type: list, entry_schema: IntOrString } }
    requirements: [ pod: { capability: Workload, relationship: Controls, count_range: [ 1, 1 ] } ]
";

#[test]
fn in_the_community_profile_a_port_is_a_number_and_a_controlled_pod_is_no_object() {
    let main = "tosca_definitions_version: tosca_2_0
imports: [ profile: \"io.kubernetes:1.35\" ]
node_types: { Mine: { derived_from: Set, properties: { note: { type: string, default: a } } } }
service_template:
  node_templates:
    template: { type: Pod }
    alone: { type: Pod }
    set: { type: Mine, properties: { ports: [ 8080, \"81\", http ] }, requirements: [ pod: template ] }
";
    let sandbox = Sandbox::new();
    sandbox.write("profile.yaml", COMMUNITY).write("main.yaml", main);
    let expected = [
        json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "alone" } }),
        json!({ "apiVersion": "apps/v1", "kind": "Set", "metadata": { "name": "set" }, "ports": [8080, 81, "http"] }),
    ];
    assert_eq!(objects(sandbox.run("render main.yaml")), expected);
}

#[test]
fn import_keeps_values_and_finds_requirements() {
    let sandbox = Sandbox::new();
    sandbox.write("in.yaml", MANIFESTS).run("import in.yaml -o main.yaml").exits(0).says("HorizontalPodAutoscaler");
    assert_eq!(sandbox.findings("main.yaml"), [""; 0]);
    sandbox.run("import in.yaml -o main.yaml").exits(2).says("will not write over");

    let ir = sandbox.run("compile main.yaml").json();
    let needs = |id: &str| {
        let own = ir["relationships"].as_array().unwrap().iter().filter(|it| it["source"] == id);
        own.map(|it| it["target"].as_str().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(needs("web_deployment[0]"), ["imported[0]", "web_serviceaccount[0]", "web_configmap[0]"]);
    assert_eq!(needs("web_service[0]"), ["imported[0]", "web_deployment[0]"]);
    assert_eq!(needs("first[0]"), ["widgets_example_com[0]"]);

    let objects = objects(sandbox.run("render main.yaml"));
    let of = |kind: &str| objects.iter().find(|it| it["kind"] == kind).unwrap();
    assert_eq!(objects.len(), 13);
    assert_eq!(of("ConfigMap")["data"]["call"], "$(nodes.web.uid)");
    assert_eq!(of("ServiceAccount")["automountServiceAccountToken"], false);
    assert_eq!(of("Deployment")["spec"]["template"]["spec"]["volumes"][0]["configMap"]["defaultMode"], 0o644);
    assert_eq!(of("Widget")["spec"]["values"], json!({ "$ref": "#/a", "nested": { "$concat": [1, true] } }));
}

#[test]
fn the_types_of_the_example_are_what_import_makes_of_its_definition() {
    let sandbox = Sandbox::new();
    sandbox.write("crd.yaml", include_str!("../../../examples/shop/database-crd.yaml"));
    assert_eq!(sandbox.run("import crd.yaml").exits(0).stdout, include_str!("../../../examples/shop/database.yaml"));
}

#[test]
fn import_says_where_its_input_is_wrong() {
    let sandbox = Sandbox::new();
    let manifest = "{ apiVersion: v1, kind: Secret, metadata: { name: a }, stringData: { key: hunter2 } }\n";
    let rows = [
        ("", "the files hold no document"),
        ("a: hunter2\n b: [", "`in.yaml` is not YAML"),
        (&format!("{manifest}---\n[ 1 ]"), "document 2 of `in.yaml` is no manifest"),
        ("{ apiVersion: v1, kind: Pod, metadata: 3 }", "has no `metadata.name`"),
        ("{ apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition }", "lacks its group"),
        ("{ openapi: 3.0.0 }", "describe no kind"),
    ];
    for (text, message) in rows {
        assert!(
            !sandbox.write("in.yaml", text).run("import in.yaml").exits(1).says(message).stderr.contains("hunter2")
        );
    }
    sandbox.write("in.yaml", manifest).run("import in.yaml --profile a").exits(1).says("no place in a profile");
    assert!(!sandbox.run("import in.yaml").exits(0).says("SCARPIA_INPUT_a_key").stdout.contains("hunter2"));
}

#[test]
fn a_kubeconfig_that_cannot_be_used_is_named_and_not_quoted() {
    let sandbox = with(FLOWING);
    sandbox.write("broken", "users: [ { name: a, user: { token: hunter2 } }\n oops: [");
    for command in ["observe", "apply"] {
        for file in ["absent", "broken"] {
            let outcome = sandbox.run(&format!("{command} main.yaml --kubeconfig {file}")).exits(2);
            assert!(!outcome.says(&format!("cannot use the kubeconfig `{file}`")).stderr.contains("hunter2"));
        }
    }
}

#[test]
fn a_value_that_only_the_environment_can_give_is_refused_elsewhere() {
    let sandbox = with(
        "    login: { type: k8s:Secret, properties: { stringData: { a: $(inputs.key) } } }
  inputs: { key: { type: string, sensitive: true } }
",
    );
    sandbox.write("values.yaml", "key: hunter2\n").run("compile main.yaml -o ir.json").exits(0);
    let run = |line: &str| {
        let mut command = sandbox.command(&Vec::from_iter(line.split(' ').chain(["--kubeconfig", "absent"])));
        Outcome::of(command.env("SCARPIA_INPUT_key", "older")).exits(2)
    };
    for command in ["apply", "observe"] {
        for option in ["--input key=hunter2", "--inputs values.yaml"] {
            let refused = run(&format!("{command} main.yaml {option}")).says("`key` stays open");
            assert!(!refused.says("SCARPIA_INPUT_key").stderr.contains("hunter2"));
            run(&format!("{command} ir.json {option}")).says("is compiled already");
        }
    }
    sandbox.write("scarpia.toml", "inputs = [\"values.yaml\"]\n");
    run("apply main.yaml").says("the one from scarpia.toml is not used").says("cannot use the kubeconfig");
}

#[test]
fn import_reads_several_objects_in_each_form_that_kubectl_reads() {
    let bare = |at| json!({ "metadata": { "name": "a", "namespace": format!("n{at}"), "labels": { "app": "web" } } });
    let mut whole: Vec<Value> = (0..150).map(bare).collect();
    let of_server = json!({ "apiVersion": "v1", "kind": "ConfigMapList", "items": whole }).to_string();
    for object in &mut whole {
        object["apiVersion"] = "v1".into();
        object["kind"] = "ConfigMap".into();
    }
    let list = json!({ "apiVersion": "v1", "kind": "List", "items": whole }).to_string();
    let stream = Vec::from_iter(whole.iter().map(|object| format!("{object:#}"))).join("\n");
    let aliased = list.replace(r#"{"app":"web"}"#, " *labels ").replacen("*labels", "&labels { app: web }", 1);

    let sandbox = Sandbox::new();
    let import = |text: &str| sandbox.write("in.json", text).run("import in.json").exits(0).stdout;
    let expected = import(&list);
    assert_eq!(expected.matches("type: k8s:ConfigMap").count(), 150);
    assert!(expected.contains(" a_configmap:") && expected.contains(" a_configmap_150:"));
    for text in [of_server, stream, aliased] {
        assert_eq!(import(&text), expected);
    }
}

#[test]
fn a_selector_needs_every_label_in_its_own_namespace() {
    let object = |kind: &str, name: &str, namespace: &str, labels: Value| {
        let mut object =
            json!({ "apiVersion": "v1", "kind": kind, "metadata": { "name": name, "namespace": namespace } });
        if kind == "Pod" {
            object["metadata"]["labels"] = labels;
        } else {
            object["spec"]["selector"] = labels;
        }
        object.to_string()
    };
    let objects = [
        object("Service", "front", "here", json!({ "a": "1", "b": "2" })),
        object("Service", "empty", "here", json!({})),
        object("Service", "unmet", "here", json!({ "a": "1", "z": "9" })),
        object("Pod", "both", "here", json!({ "a": "1", "b": "2", "c": "3" })),
        object("Pod", "first", "here", json!({ "a": "1" })),
        object("Pod", "second", "here", json!({ "a": "0", "b": "2" })),
        object("Pod", "away", "there", json!({ "a": "1", "b": "2" })),
    ];
    let template = Sandbox::new().write("in.json", objects.concat()).run("import in.json").exits(0).stdout;
    assert_eq!(Vec::from_iter(template.lines().filter_map(|line| line.split("dependency: ").nth(1))), ["both"]);
}

#[test]
fn import_says_which_bound_its_input_is_past_and_writes_nothing() {
    let aliases = format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a,".repeat(100));
    let kind = json!({ "group": "a", "version": "v1", "kind": "A" });
    let mut openapi =
        json!({ "swagger": "2.0", "paths": { "/a/{name}": { "patch": { "x-kubernetes-group-version-kind": kind } } } });
    for at in 0..1000 {
        let next = json!({ "$ref": format!("#/definitions/S{}", at + 1) });
        openapi["definitions"][format!("S{at}")]["properties"]["next"] = next;
    }
    openapi["definitions"]["S0"]["x-kubernetes-group-version-kind"] = json!([kind]);
    let rows = [
        (format!("a: {}", "[".repeat(10_000)), "`in.yaml` has more than 100 levels of lists and maps, at line 1"),
        (aliases, "`in.yaml` stands for more than 67108864 bytes of text, at line"),
        (format!("a: &a 1\nb: [{}]", "*a,".repeat(50_001)), "`in.yaml` has too many aliases"),
        ("commit: 12e4567".into(), "or text that needs quotes, at line 1, column 9"),
        (openapi.to_string(), "the schemas nest more than 500 levels deep, at `S250.next`"),
    ];
    let sandbox = Sandbox::new();
    for (text, message) in rows {
        sandbox.write("in.yaml", text).run("import in.yaml -o out.yaml").exits(1).says(message);
    }
    std::fs::File::create(sandbox.path("in.yaml")).unwrap().set_len((128 << 20) + 1).unwrap();
    sandbox.run("import in.yaml -o out.yaml").exits(2).says("it has more than 134217728 bytes");
    assert!(!sandbox.path("out.yaml").exists());
}
