//! The built-in profiles meet the rules that we hold other files to.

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
