//! The markers of the shared 1.x source.

use crate::source::{Standing, Version, cut};

const SOURCE: &str = "\
# Dropped.
node_types:
  A:  # since 1.2, short First
    old:  # until 1.1
      inner: 1

      more: 2
    not_one: 3  # except 1.1
    one: 4  # only 1.1
node_types:  # nfv
  B:
    key: 5
policy_types:  # non-normative
  C:
";

#[test]
fn a_marker_on_a_member_cuts_its_block() {
    let lines = |minor| cut(SOURCE, Version { minor, nfv: false }).unwrap().remove(0).lines;
    assert_eq!(lines(1), ["  A:", "    old:", "      inner: 1", "      more: 2", "    one: 4"]);
    assert_eq!(lines(2), ["  A:", "    not_one: 3"]);
}

#[test]
fn a_marker_on_a_type_or_section_sets_its_standing() {
    let types = |minor, nfv| {
        let types = cut(SOURCE, Version { minor, nfv }).unwrap();
        assert_eq!(types[0].short_names, ["First"]);
        types.iter().map(|ty| (ty.section, ty.name, ty.standing)).collect::<Vec<_>>()
    };
    let c = ("policy_types", "C", Standing::NonNormative);
    assert_eq!(types(2, false), [("node_types", "A", Standing::Normative), c]);
    let a = ("node_types", "A", Standing::OtherVersion);
    let b = ("node_types", "B", Standing::Normative);
    assert_eq!(types(0, true), [a, b, c]);
}

#[test]
fn a_misspelled_marker_is_an_error() {
    let error = |source| cut(source, Version { minor: 0, nfv: false }).err().unwrap();
    assert_eq!(error("node_types:\n  A:  # snice 1.2\n"), "2: unknown marker `snice 1.2`");
    assert_eq!(error("node_types:\n  A:  # since 1.4\n"), "2: unknown version `1.4`");
}

#[test]
fn a_type_knows_its_parent_and_its_own_members() {
    let source = "\
node_types:
  b:
    derived_from: a
    metadata:
      owner: me
    properties:
      port:
        type: integer
    requirements:
      - host: { capability: c }
";
    let ty = cut(source, Version { minor: 0, nfv: false }).unwrap().remove(0);
    assert_eq!((ty.parent(), ty.members()), (Some("a"), vec![("properties", "port"), ("requirements", "host")]));
}
