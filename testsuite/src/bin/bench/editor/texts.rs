//! The files that are typed into, and the keystrokes that spoil them.

const DATA_TYPES: usize = 700;
pub const NODE_TYPES: usize = 100;
const FIELDS: usize = 6;

/// A keystroke that brings one error.
#[derive(Clone, Copy)]
pub struct Typo {
    /// Of the lines that it is typed after.
    pub ending: &'static str,
    pub key: char,
}

pub const WRONG_VALUE: Typo = Typo { ending: "field0: 1", key: 'x' };
pub const SYNTAX_ERROR: Typo = Typo { ending: "field2: [ a, b ]", key: ']' };
pub const WRONG_TYPE: Typo = Typo { ending: "entry_schema: string", key: 'x' };

pub fn large_profile() -> String {
    profile(DATA_TYPES, NODE_TYPES)
}

pub fn profile(data_types: usize, node_types: usize) -> String {
    let about = "Says how the resource behaves, at the length at which an API reference usually says it.";
    let mut text = "tosca_definitions_version: tosca_2_0\nprofile: example.large\n".to_owned();
    text += "capability_types:\n  Feature: {}\nrelationship_types:\n  DependsOn: {}\ndata_types:\n";
    for number in 0..data_types {
        text += &format!("  Spec{number}:\n    description: {about}\n    properties:\n");
        for field in 0..FIELDS {
            let kind = match field {
                0 => "integer\n        validation: { $greater_than: [ $value, 0 ] }".to_owned(),
                1 => format!("Spec{}", (number + 1) % data_types),
                2 => "list\n        entry_schema: string".to_owned(),
                _ => "string".to_owned(),
            };
            text += &format!(
                "      field{field}:\n        description: {about}\n        required: false\n        type: {kind}\n"
            );
        }
    }
    text += "node_types:
  Resource:
    properties:
      name: { type: string }
    capabilities:
      feature: Feature
    requirements:
    - dependency: { capability: Feature, relationship: DependsOn }\n";
    for number in 0..node_types {
        text += &format!(
            "  Kind{number}:\n    derived_from: Resource\n    properties:\n      spec: {{ type: Spec{number} }}\n"
        );
    }
    text
}

pub fn template(nodes: usize, node_types: usize) -> String {
    let mut text = "tosca_definitions_version: tosca_2_0\nimports:\n- profile.yaml\nservice_template:\n".to_owned();
    text += "  inputs:\n    zone: { type: string, default: north }\n  node_templates:\n";
    for number in 0..nodes {
        text += &format!(
            "    node{number}:
      type: Kind{}
      properties:
        name: {{ $concat: [ {{ $get_input: zone }}, \"-{number}\" ] }}
        spec:
          field0: 1
          field2: [ a, b ]\n",
            number % node_types
        );
        if let Some(previous) = number.checked_sub(1) {
            text += &format!("      requirements:\n      - dependency: node{previous}\n");
        }
    }
    text
}
