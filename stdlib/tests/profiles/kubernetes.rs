//! The Kubernetes profile, and the parts that are cut from it.

use scarpia_stdlib::kubernetes::{PROFILE, text_for};

use crate::document::{parse, types};

fn cut(name: &str) -> Option<String> {
    text_for([name].into_iter(), [].into_iter(), &|_| true)
}

#[test]
fn each_kind_comes_with_all_that_it_needs_on_the_same_lines() {
    let whole = parse(PROFILE.text);
    let kinds: Vec<&str> = types(&whole).into_iter().filter(|it| it.0 == "node_types").map(|it| it.1).collect();
    assert!(kinds.len() > 50, "{kinds:?}");
    for kind in kinds {
        let text = cut(kind).unwrap();
        assert_eq!(text.lines().count(), PROFILE.text.lines().count());
        assert!(text.lines().zip(PROFILE.text.lines()).all(|(kept, line)| kept.is_empty() || kept == line));
        assert!(text.contains(&format!("\n  {kind}:\n")));
        let words = text.lines().flat_map(|line| line.split("type: ").skip(1).chain(line.split("from: ").skip(1)));
        let names = words.filter_map(|rest| rest.split([',', ' ']).next());
        for name in names.filter(|name| name.starts_with(char::is_uppercase)) {
            assert!(text.contains(&format!("\n  {name}:\n")), "`{kind}` needs `{name}`");
        }
    }
}

#[test]
fn a_part_leaves_out_what_is_not_needed_and_an_unknown_name_gives_none() {
    assert!(!cut("ConfigMap").unwrap().contains("PodSpec"));
    assert!(cut("Existence").is_some());
    assert_eq!(cut("Deploymnet"), None);
}

#[test]
fn a_field_that_is_not_wanted_keeps_its_name_and_needs_no_type() {
    let text = text_for(["Pod"].into_iter(), [].into_iter(), &|field| field == "volumes").unwrap();
    assert!(text.contains("      affinity: { type: Any, required: false }\n") && !text.contains("  Affinity:"));
    assert!(["Any", "Volume", "Container"].iter().all(|name| text.contains(&format!("\n  {name}:\n"))));
}

#[test]
fn it_has_no_descriptions() {
    assert!(PROFILE.text.lines().filter(|line| line.contains("description:")).all(|line| line.contains("{ type: ")));
}
