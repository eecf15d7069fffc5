//! `scarpia breaking`. Most rules are tested by the pairs in breaking/cases.txt.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use scarpia_compiler::Code;
use serde_json::Value;

use crate::harness::{Sandbox, TYPES};

const CODES: [&str; 15] = [
    "removed-type",
    "removed-member",
    "changed-parent",
    "newly-required",
    "changed-type",
    "narrowed-validation",
    "narrowed-count",
    "narrowed-target",
    "changed-default",
    "changed-fixed-value",
    "changed-mutability",
    "changed-sensitivity",
    "changed-event",
    "changed-function",
    "changed-behavior",
];

#[track_caller]
fn diagnostics(sandbox: &Sandbox, arguments: &str) -> Vec<Value> {
    let outcome = sandbox.run(&format!("breaking {arguments} --message-format json"));
    let found: Vec<Value> = outcome.stdout.lines().map(|line| line.parse().unwrap()).collect();
    outcome.exits(i32::from(!found.is_empty()));
    found
}

/// Each as `FILE:LINE CODE`, sorted.
#[track_caller]
fn findings(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let text = |it: &Value| format!("{}:{} {}", it["file"], it["line"], it["code"]).replace('"', "");
    let mut found: Vec<String> = diagnostics(sandbox, arguments).iter().map(text).collect();
    found.sort();
    found
}

/// Writes the lines that do not start with `other`, and gives the findings that they mark.
fn write_version(sandbox: &Sandbox, folder: &str, other: char, case: &str) -> Vec<String> {
    let mut expected = Vec::new();
    for file in format!("main.yaml --\n{case}").split("\n-- ") {
        let (name, diff) = file.split_once(" --\n").unwrap();
        let mut lines: Vec<&str> =
            diff.lines().filter(|line| !line.starts_with(other)).filter_map(|it| it.get(1..)).collect();
        if lines.is_empty() {
            continue;
        }
        if !lines[0].starts_with("tosca_definitions_version") {
            lines.insert(0, "tosca_definitions_version: scarpia_1_1");
        }
        for (line, number) in lines.iter().zip(1..) {
            let codes = line.split_once("# error: ").into_iter().flat_map(|(_, codes)| codes.split(' '));
            expected.extend(codes.map(|code| format!("{folder}/{name}:{number} {code}")));
        }
        sandbox.write(&format!("{folder}/{name}"), lines.join("\n") + "\n");
    }
    expected
}

#[test]
fn each_case_has_the_findings_that_it_marks() {
    let cases = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/breaking/cases.txt")).unwrap();
    let cases = cases.replace("\r\n", "\n");
    let cases: Vec<&str> = cases.split("\n== ").skip(1).collect();
    assert!(cases.len() > 20);
    let mut faults = Vec::new();
    for case in cases {
        let (title, case) = case.split_once('\n').unwrap();
        let sandbox = Sandbox::new();
        let mut expected =
            [write_version(&sandbox, "old", '+', case), write_version(&sandbox, "new", '-', case)].concat();
        expected.sort();
        let runs = [("old/main.yaml new/main.yaml", &expected[..]), ("old new", &expected), ("new new/main.yaml", &[])];
        for (arguments, expected) in runs {
            let found = findings(&sandbox, arguments);
            if found != expected {
                faults.push(format!("{title} ({arguments}):\n  expected {expected:?}\n  found    {found:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn the_example_of_each_page_raises_its_code_alone_and_can_be_allowed() {
    for code in CODES {
        let sandbox = Sandbox::new();
        for block in Code::from_name(code).unwrap().explanation().split("```yaml\n# ").skip(1) {
            let (name, rest) = block.split_once('\n').unwrap();
            sandbox.write(name, rest.split("```").next().unwrap());
        }
        let found = diagnostics(&sandbox, "old.yaml new.yaml");
        assert!(found.len() == 1 && found[0]["code"] == code, "{code}: {found:?}");
        assert!(found[0]["message"].as_str().unwrap().contains("; this breaks "));
        sandbox.run(&format!("breaking old.yaml new.yaml --allow {code}")).exits(0);
    }
}

/// Every pair of these conditions is compared, and the outcome is held against the integers themselves.
#[test]
fn no_narrowed_validation_is_missed() {
    type Condition = (&'static str, fn(i64) -> bool);
    let conditions: [Condition; 14] = [
        ("value > 1", |n| n > 1),
        ("value >= 2", |n| n >= 2),
        ("1 <= value", |n| n >= 1),
        ("value < 4", |n| n < 4),
        ("4 >= value", |n| n <= 4),
        ("value == 2", |n| n == 2),
        ("value != 1", |n| n != 1),
        ("value in [2, 3]", |n| n == 2 || n == 3),
        ("not (value in [0, 1])", |n| n != 0 && n != 1),
        ("value > 1 and value < 4", |n| n > 1 && n < 4),
        ("value < 1 or value > 3", |n| !(1..=3).contains(&n)),
        ("value == 0 or (value > 2 and value < 5)", |n| n == 0 || (n > 2 && n < 5)),
        ("not (value < 3)", |n| n >= 3),
        ("value % 2 == 0", |n| n % 2 == 0),
    ];
    let pairs: Vec<[Condition; 2]> = conditions.iter().flat_map(|old| conditions.map(|new| [*old, new])).collect();
    let sandbox = Sandbox::new();
    for (side, name) in ["old.yaml", "new.yaml"].into_iter().enumerate() {
        let line = |(at, pair): (usize, &[Condition; 2])| {
            format!("  T{at}: {{ derived_from: integer, validation: '$({})' }}\n", pair[side].0)
        };
        let types: String = pairs.iter().enumerate().map(line).collect();
        sandbox.write(name, format!("tosca_definitions_version: scarpia_1_1\ndata_types:\n{types}"));
    }
    let found = diagnostics(&sandbox, "old.yaml new.yaml --limit diagnostics=1000");
    assert!(found.iter().all(|it| it["code"] == "narrowed-validation"), "{found:?}");
    let reported: BTreeSet<u64> = found.iter().map(|it| it["line"].as_u64().unwrap() - 3).collect();
    let mut proved = 0;
    for ([old, new], at) in pairs.iter().zip(0..).filter(|(_, at)| !reported.contains(at)) {
        assert!((-3..9).all(|n| !old.1(n) || new.1(n)), "T{at}: `{}` does not imply `{}`", old.0, new.0);
        proved += 1;
    }
    assert!(proved > 45, "only {proved} are known to be harmless");
}

/// The order in which capabilities are tried is written twice, so the compiler's own choice is the judge here.
#[test]
fn a_new_capability_is_reported_exactly_if_it_takes_a_relationship_away() {
    let mut cases = Vec::new();
    for old in ["Base", "A"] {
        for new in ["Base", "A", "B", "Other"] {
            cases.extend(["a", "uses", "z"].map(|name| (old, format!("{name}: {new}"))));
        }
    }
    let sandbox = Sandbox::new();
    let mut versions = Vec::new();
    for version in ["old", "new"] {
        let mut profile = "\
tosca_definitions_version: tosca_2_0
capability_types: { Base: {}, A: { derived_from: Base }, B: { derived_from: A }, Other: {} }
relationship_types: { Uses: {} }
node_types:
  Client: { requirements: [ uses: { capability: Base, relationship: Uses } ] }
"
        .to_owned();
        let mut types = "node_types:\n".to_owned();
        let mut nodes = "service_template:\n  node_templates:\n".to_owned();
        for (at, (old, new)) in cases.iter().enumerate() {
            let added = if version == "new" { new.as_str() } else { "" };
            profile += &format!("  Server{at}: {{ capabilities: {{ m: {old}, {added} }} }}\n");
            let own = format!("own: {{ capability: {old}, relationship: Uses }}");
            types += &format!("  Client{at}: {{ derived_from: Client, requirements: [ {own} ] }}\n");
            nodes += &format!("    s{at}: {{ type: Server{at} }}\n");
            nodes += &format!("    c{at}: {{ type: Client{at}, requirements: [ uses: s{at}, own: s{at} ] }}\n");
        }
        let service = format!("tosca_definitions_version: tosca_2_0\nimports: [ {version}.yaml ]\n{types}{nodes}");
        sandbox.write(&format!("{version}.yaml"), profile).write("service.yaml", service);
        let ir = sandbox.run("compile service.yaml").exits(0).json();
        let moved = ir["relationships"].as_array().unwrap().iter().filter(|link| link["capability"] != "m");
        versions.push(moved.map(|link| link["target"].as_str().unwrap().to_owned()).collect::<BTreeSet<_>>());
    }
    let server_on_line = |found: &Value| format!("s{}[0]", found["line"].as_u64().unwrap() - 6);
    let reported: BTreeSet<String> = diagnostics(&sandbox, "old.yaml new.yaml").iter().map(server_on_line).collect();
    assert!(!reported.is_empty() && reported.len() < cases.len());
    assert_eq!(versions, [BTreeSet::new(), reported]);
}

#[test]
fn a_message_names_the_member_the_change_and_whom_it_breaks() {
    let sandbox = Sandbox::new();
    sandbox
        .write("old.yaml", TYPES)
        .write("new.yaml", TYPES.replace("port: { type: integer", "ports: { type: integer, default: 1"));
    let outcome = sandbox.run("breaking old.yaml new.yaml --message-format short").exits(1);
    let expected = "old.yaml:5:7: error[removed-member]: property `port` of node type `Server` is removed, or renamed to \
                    `ports`; this breaks templates that use the type and types that derive from it\n";
    assert_eq!(outcome.stderr, expected);
    let log: Value = sandbox.run("breaking old.yaml new.yaml --message-format sarif").exits(1).stdout.parse().unwrap();
    assert_eq!(log["runs"][0]["results"][0]["ruleId"], "removed-member");
    sandbox.run("breaking old.yaml new.yaml --allow changed-default").exits(1);
    sandbox.write("scarpia.toml", "allow = [\"removed-member\"]\n");
    sandbox.run("breaking old.yaml new.yaml").exits(0);
}

#[test]
fn a_version_with_errors_is_refused_also_for_a_type_that_it_only_imports() {
    let sandbox = Sandbox::new();
    sandbox.write("good.yaml", TYPES).write("bad.yaml", TYPES.replace("integer", "integr"));
    sandbox.write("outer.yaml", "tosca_definitions_version: tosca_2_0\nimports: [ bad.yaml ]\n");
    for arguments in ["good.yaml bad.yaml", "bad.yaml good.yaml --allow unknown-type", "outer.yaml outer.yaml"] {
        assert_eq!(findings(&sandbox, arguments), ["bad.yaml:5 unknown-type"]);
    }
    sandbox.run("breaking good.yaml absent.yaml").exits(2).says("cannot read `absent.yaml`");
    sandbox.run("breaking good.yaml scarpia.core:9").exits(2).says("`scarpia.core:1.0`");
}

#[test]
fn no_secret_is_quoted() {
    let profile = |token: &str, is_sensitive: bool| {
        let mark = format!("metadata: {{ scarpia.sensitive: {is_sensitive} }}");
        TYPES.replace("type: integer", &format!("type: string, default: {token}, {mark}"))
    };
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", profile("hunter1", true)).write("b.yaml", profile("hunter2", true));
    sandbox.write("open.yaml", profile("hunter1", false));
    for (arguments, code) in [("a.yaml b.yaml", "changed-default"), ("open.yaml a.yaml", "changed-sensitivity")] {
        for format in ["human", "json", "sarif"] {
            let outcome = sandbox.run(&format!("breaking {arguments} --message-format {format}")).exits(1);
            let all = outcome.stdout + &outcome.stderr;
            assert!(all.contains(code) && !all.contains("hunter"), "{all}");
        }
    }
}

#[test]
fn in_a_folder_each_file_that_no_other_imports_must_stay() {
    let sandbox = Sandbox::new();
    let other = TYPES.replace("Server", "Client");
    sandbox
        .write("old/a.yaml", TYPES)
        .write("old/b.yaml", &other)
        .write("old/example.yaml", crate::harness::service("a.yaml"));
    sandbox.write("new/a.yaml", TYPES).write("new/c.yaml", other.replace("integer", "string"));
    assert_eq!(findings(&sandbox, "old new"), ["new/c.yaml:5 changed-type", "old/b.yaml:1 removed-type"]);
}

#[test]
fn the_files_of_a_folder_are_known_by_their_paths_in_it_also_inside_a_package() {
    let sandbox = Sandbox::new();
    sandbox.write("package/TOSCA.meta", "CSAR-Version: 2.0\nCreated-By: us\nEntry-Definitions: types/a.yaml\n");
    for folder in ["package/types", "new"] {
        sandbox.write(&format!("{folder}/a.yaml"), TYPES).write(&format!("{folder}/b.yaml"), TYPES);
    }
    assert_eq!(findings(&sandbox, "package/types new"), [""; 0]);
}

#[test]
fn a_csar_is_compared_by_its_entry() {
    let sandbox = Sandbox::new();
    sandbox.write("package/types.yaml", TYPES).write("new.yaml", TYPES.replace("integer", "string"));
    sandbox.run("csar create package -o old.csar").exits(0);
    assert_eq!(findings(&sandbox, "old.csar package"), [""; 0]);
    assert_eq!(findings(&sandbox, "old.csar new.yaml"), ["new.yaml:5 changed-type"]);
}

#[test]
fn built_in_profiles_are_compared_by_name() {
    let sandbox = Sandbox::new();
    for name in ["scarpia.core:1.0", "org.oasis-open.simple:2.0", "tosca_simple_yaml_1_3"] {
        assert_eq!(findings(&sandbox, &format!("{name} {name}")), [""; 0]);
    }
    let outcome = sandbox.run("breaking tosca_simple_yaml_1_0 tosca_simple_yaml_1_3 --message-format short");
    outcome.exits(1).says("node type `tosca.nodes.BlockStorage` is removed");
}
