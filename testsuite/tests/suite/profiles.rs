//! The built-in profiles meet the rules that we hold other files to.

use std::collections::BTreeSet;

use scarpia_compiler::{Options, check};
use scarpia_grammar::Dialect;
use scarpia_testsuite::case::{Case, ir_faults, locate};

fn assert_clean(text: &str) {
    let sources = Case::parse(&format!("-- main.yaml --\n{text}")).unwrap().sources();
    let mut options = Options::default();
    options.strict = true;
    options.loads_all_builtins = true;
    let found = check(&locate("main.yaml"), &sources, &options);
    let said: Vec<_> = found.iter().map(|found| (&found.span.file, found.span.start(), &found.message)).collect();
    assert!(said.is_empty(), "{text:.200}\n{said:?}");

    let mut ir = Vec::new();
    scarpia_compiler::compile(&locate("main.yaml"), &sources, &options).ir.unwrap().write_json(&mut ir).unwrap();
    assert_eq!(ir_faults(&ir), [""; 0], "{text:.200}");
}

#[test]
fn the_normative_types_of_every_version_check_clean() {
    for dialect in Dialect::ALL {
        assert_clean(&format!("tosca_definitions_version: {}", dialect.version_string()));
    }
}

#[test]
fn every_named_profile_checks_clean() {
    for name in scarpia_stdlib::profile_names() {
        assert_clean(&format!("tosca_definitions_version: tosca_2_0\nimports: [ profile: \"{name}\" ]"));
        // Warnings in a built-in file are not shown, so check its text as a file of the user's too.
        assert_clean(scarpia_stdlib::profile(name).unwrap().text);
    }
}

/// The compiler knows the members of the types that it has loaded, and asks an index about the other normative types.
#[test]
fn a_subtype_has_the_same_members_whether_or_not_it_is_loaded() {
    let normative = scarpia_stdlib::SimpleVersion::V1_3.text();
    let keys = normative.lines().filter_map(|line| Some(line.trim_start_matches([' ', '-']).split_once(':')?.0));
    let keys: BTreeSet<&str> = keys.filter(|key| key.chars().all(|c| c.is_ascii_lowercase() || c == '_')).collect();
    for target in ["Root", "SoftwareComponent", "Compute"] {
        let mut text = format!(
            "-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Client:
    derived_from: tosca.nodes.Root
    requirements: [ peer: {{ capability: tosca.capabilities.Node, node: tosca.nodes.{target} }} ]
topology_template:
  node_templates: {{ client: {{ type: Client }} }}
  outputs:
"
        );
        for key in &keys {
            text += &format!("    of_{key}: {{ value: {{ get_attribute: [ client, peer, {key} ] }} }}\n");
            text += &format!("    in_{key}: {{ value: {{ get_property: [ client, peer, {key}, port ] }} }}\n");
        }
        let sources = Case::parse(&text).unwrap().sources();
        let refused = |loads_all| {
            let mut options = Options::default();
            options.loads_all_builtins = loads_all;
            let found = check(&locate("main.yaml"), &sources, &options);
            BTreeSet::from_iter(found.iter().map(|found| (found.span.range.start, found.span.text().to_owned())))
        };
        assert_eq!(refused(false), refused(true), "{target}");
        // It is an attribute, so the path to a property is always refused.
        let times_refused = refused(false).iter().filter(|(_, name)| name == "private_address").count();
        assert_eq!(times_refused, if target == "SoftwareComponent" { 2 } else { 1 });
    }
}
