//! The profiles that are imported by name.

use scarpia_stdlib::{profile, profile_names};

use crate::document::{assert_complete, entries, parse, types};

const SIMPLE: &str = "org.oasis-open.simple:2.0";

#[test]
fn each_profile_declares_one_of_its_names() {
    for name in profile_names() {
        let file = parse(profile(name).unwrap().text);
        assert_eq!(profile(file["profile"].as_str().unwrap()), profile(name));
    }
}

#[test]
fn the_simple_profile_has_three_names() {
    let simple = profile(SIMPLE).unwrap();
    assert_eq!(profile("org.oasis-open.tosca.simple:2.0"), Some(simple));
    assert_eq!(profile("org.oasis-open.simple-tosca:2.0"), Some(simple));
    assert_eq!(profile("org.oasis-open.simple:1.3"), None);
}

#[test]
fn the_simple_profile_keeps_to_tosca_2_0() {
    let text = profile(SIMPLE).unwrap().text;
    for old in ["constraints", "occurrences", "valid_target_types", "valid_source_types", "status:", "in_range"] {
        assert!(!text.contains(old), "{old}");
    }
    let file = parse(text);
    assert_complete(&file, &["scalar"]);
    for (_, name, ty) in types(&file) {
        for (key, property) in entries(&ty["properties"]) {
            assert!(property["required"] != false || property["default"].is_null(), "{name}: {key}");
        }
        for (key, requirement) in entries(&ty["requirements"]) {
            assert!(requirement["capability"].is_string() && requirement["relationship"].is_string(), "{name}: {key}");
        }
    }
}
