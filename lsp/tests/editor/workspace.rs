//! Files that are not open, and files with several names.

use serde_json::json;

use crate::harness::{BOOBY_TRAP, Editor, SERVICE, TYPES, list};
use crate::navigation::{places, rename};

const NONE: [&str; 0] = [];

#[test]
fn breaking_a_type_shows_in_the_closed_files_that_use_it_until_it_is_mended() {
    let mut editor = Editor::new(SERVICE);
    editor.write("closed.yaml", SERVICE);
    editor.write(
        "derived.yaml",
        "tosca_definitions_version: tosca_2_0\nimports: [ types.yaml ]\nnode_types:\n  A: { derived_from: App }\n",
    );
    editor.write("alone.yaml", "tosca_definitions_version: tosca_2_0\n");
    editor.switch_to("types.yaml", TYPES);
    assert_eq!(editor.survey(), NONE);

    let checks = editor.surveyor.checks();
    editor.set(&TYPES.replace("App", "Application"));
    let broken = ["closed.yaml:13 unknown-type", "derived.yaml:4 unknown-type", "main.yaml:13 unknown-type"];
    assert_eq!(editor.survey(), broken);
    assert_eq!(editor.surveyor.checks() - checks, 3, "a file that does not import it is not checked again");

    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("types.yaml") } }));
    assert_eq!(editor.survey(), NONE);
    editor.write("types.yaml", &TYPES.replace("App", "Application"));
    assert_eq!(editor.survey(), broken);
    std::fs::remove_file(editor.path("closed.yaml")).unwrap();
    assert_eq!(editor.survey(), broken[1..]);
}

#[test]
fn a_keystroke_is_answered_before_any_other_file_is_checked() {
    let mut editor = Editor::new(SERVICE);
    editor.write("closed.yaml", &SERVICE.replace("- types.yaml", &format!("- types.yaml\n- {BOOBY_TRAP}")));
    editor.switch_to("types.yaml", TYPES);
    editor.idle();
    editor.set(&TYPES.replace("App", "Application"));
    let messages = editor.idle();
    let uris: Vec<_> = messages.iter().map(|message| message["params"]["uri"].as_str()).collect();
    assert_eq!(uris[..2], [Some(editor.uri("types.yaml").as_str()), Some(editor.uri("main.yaml").as_str())]);
    assert!(!uris.contains(&None), "the closed file was read: {messages:?}");
}

#[test]
fn a_file_of_types_is_checked_alone_only_if_it_has_to_be() {
    let version = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
    let mut editor = Editor::new("");
    editor.write("a.yaml", &format!("{version}node_types:\n  Child: {{ derived_from: Parent }}\n"));
    let parent = "node_types:\n  Parent: { derived_from: tosca.nodes.Root }
topology_template:\n  node_templates:\n    child: { type: Child }\n";
    editor.write("b.yaml", &format!("{version}imports: [ a.yaml ]\n{parent}"));
    editor.write("service.yaml", SERVICE);
    editor.write("types.yaml", &format!("{TYPES}  Unused: {{ derived_from: Nothing }}\n"));
    let shown = editor.survey();
    assert!(shown.contains(&"types.yaml:56 unknown-type".to_owned()), "{shown:?}");
    assert!(
        !shown.iter().any(|found| found == "a.yaml:3 unknown-type" || found == "types.yaml:56 unreached-faults"),
        "{shown:?}"
    );
}

#[test]
fn a_search_checks_no_file_that_cannot_see_the_definition() {
    let own = "node_types:\n  Own: { derived_from: Base }\n";
    let editor = Editor::new(&format!("{SERVICE}    mine: {{ type: O$0wn }}\n{own}"));
    editor.write("twin.yaml", &format!("{}{own}", SERVICE.replace("- types.yaml", &format!("- {BOOBY_TRAP}"))));
    assert_eq!(
        places(editor, "references"),
        ["main.yaml: mine: { type: «Own» }", "main.yaml: «Own»: { derived_from: Base }"]
    );
}

#[test]
fn a_search_reaches_the_users_of_a_profile_and_of_what_a_refinement_refines() {
    let version = "tosca_definitions_version: tosca_2_0\n";
    let refined = "node_types:\n  Web: { derived_from: Base, properties: { po$0rt: { default: 1 } } }\n";
    let editor = Editor::new(&format!("{version}imports: [ types.yaml ]\n{refined}"));
    editor.write("profile.yaml", &format!("{version}profile: shop\nimports: [ types.yaml ]\n"));
    editor.write("user.yaml", &(SERVICE.replace("types.yaml", "profile: shop") + "      properties: { port: 2 }\n"));
    assert!(places(editor, "references").contains(&"user.yaml: properties: { «port»: 2 }".to_owned()));
}

#[test]
fn edits_name_the_versions_of_open_files() {
    let capabilities = json!({ "workspaceEdit": { "documentChanges": true } });
    let mut editor = Editor::with_capabilities(&SERVICE.replace("type: App", "type: A$0pp"), capabilities);
    let edit = editor.try_at_cursor("rename", json!({ "newName": "Web" })).unwrap();
    let documents: Vec<_> = list(&edit["documentChanges"]).map(|change| change["textDocument"].clone()).collect();
    let expected = [("main.yaml", json!(2)), ("types.yaml", json!(null))];
    assert_eq!(documents, expected.map(|(name, version)| json!({ "uri": editor.uri(name), "version": version })));
    assert!(edit["changes"].is_null());
}

#[cfg(unix)]
#[test]
fn a_link_to_a_file_is_that_file() {
    let mut editor = Editor::new(SERVICE);
    let linked = SERVICE.replace("types.yaml", "link.yaml");
    editor.write("main.yaml", SERVICE);
    editor.write("linked.yaml", &linked);
    std::os::unix::fs::symlink("types.yaml", editor.path("link.yaml")).unwrap();
    let expected = [SERVICE, TYPES, &linked].map(|text| text.replace("Base", "Root"));
    editor.switch_to("linked.yaml", &linked.replace("Base", "Ba$0se"));
    assert_eq!(rename(&mut editor, "Root", ["main.yaml", "types.yaml", "linked.yaml"]), Ok(expected));

    editor.survey();
    editor.switch_to("types.yaml", &TYPES.replace("App", "Application"));
    assert_eq!(editor.survey(), ["linked.yaml:13 unknown-type", "main.yaml:13 unknown-type"]);
}
