//! The top level of the document.

use crate::{Definition, Group, Map, Node, OpenRequirement, Policy, Relationship, Slot, State, Text, Types, Value};
use crate::{Expr, Function, Invariant, Ref, Workflow, wire};

/// The format version of a document that needs no field of a later one. This crate reads the versions 1.x and 2.x.
pub const IR_VERSION: &str = "1.0";

wire! {
    /// A compiled service. With `state`, it is a snapshot.
    pub struct Ir {
        /// `MAJOR.MINOR`. Readers refuse an unknown major version, and skip unknown fields.
        always ir_version: Text,
        /// What the document was made from.
        always manifest: Manifest,
        ..
        /// Since 2.0: the features that the document uses, by name. Readers refuse one that they do not know.
        requires: Vec<Text>,
        /// The service's description.
        description: Option<Text>,
        /// The metadata of the entry file and of its service template.
        metadata: Map<Value>,
        /// The types in use, flattened.
        types: Types,
        /// The declared functions in use, by id.
        functions: Map<Function>,
        /// The repositories that artifacts name, by id.
        repositories: Map<Repository>,
        /// The service's inputs. One without a `value` is open: it gets its value at run time.
        inputs: Map<Definition>,
        /// Every node instance, each after all that it depends on.
        nodes: Vec<Node>,
        /// Every relationship between two nodes.
        relationships: Vec<Relationship>,
        /// The requirements that only run time can fulfil.
        open_requirements: Vec<OpenRequirement>,
        /// Named sets of nodes.
        groups: Vec<Group>,
        /// Policies, in the order of the template.
        policies: Vec<Policy>,
        /// Imperative workflows, by name.
        workflows: Map<Workflow>,
        /// What must hold of the service, by name. They need the feature `invariants`.
        invariants: Map<Invariant>,
        /// How this service stands in for one node of another service.
        substitution: Option<Substitution>,
        /// The service's outputs.
        outputs: Map<Slot>,
        /// What an orchestrator observed. It is outside the digest.
        state: Option<State>,
    }

    /// What the document was made from.
    pub struct Manifest {
        /// The compiler's name and version.
        always compiler: Text,
        ..
        /// Every TOSCA file that was read, the entry file first. Built-in profiles are not listed.
        sources: Vec<SourceDigest>,
        /// `sha256:` and the hexadecimal SHA-256 of the document's RFC 8785 form, without `state` and this field.
        digest: Option<Text>,
    }

    /// One source file.
    pub struct SourceDigest {
        /// A URL, or a path from the root of the package: the CSAR's root, or the entry file's folder.
        always path: Text,
        /// `sha256:` and the hexadecimal SHA-256 of the text as UTF-8, with line feeds and no byte-order mark.
        always digest: Text,
        ..
    }

    /// A place in a source file.
    pub struct SourceLocation {
        /// The file, as `manifest.sources` names it.
        always path: Text,
        /// From 1.
        always line: u32,
        /// From 1, in characters.
        always column: u32,
        ..
    }

    /// A place that holds artifacts.
    pub struct Repository {
        /// The address, with no credentials.
        always url: Text,
        ..
        /// The author's description.
        description: Option<Text>,
        /// The author's metadata.
        metadata: Map<Value>,
    }

    /// How a service stands in for one node of another service: the outer node.
    pub struct Substitution {
        /// The outer node has this type, or one derived from it.
        always node_type: Text,
        ..
        /// Must hold for the outer node, which is what a reference with no entity reads.
        filter: Option<Expr>,
        /// Properties of the outer node, each with the input that it sets.
        properties: Vec<ValueMapping>,
        /// Attributes of the outer node, each with the output that it shows.
        attributes: Vec<ValueMapping>,
        /// Capabilities of the outer node, each with the inner capability that provides it.
        capabilities: Map<MappingTarget>,
        /// Requirements of the outer node, in order, each with what takes its target.
        requirements: Vec<RequirementMapping>,
        /// By interface and operation of the outer node, the workflow that implements it.
        interfaces: Map<Map<Text>>,
    }

    /// Ties a property or attribute of the outer node to the inner service.
    pub struct ValueMapping {
        /// The outer slot, as a reference with no entity.
        always outer: Ref,
        ..
        /// The input or output.
        parameter: Option<Text>,
        /// In place of a parameter: a slot of an inner node.
        inner: Option<Ref>,
        /// In place of a parameter: the value that the outer slot has.
        #[serde(deserialize_with = "crate::present")]
        value: Option<Value>,
    }

    /// A capability or requirement of an inner node template.
    pub struct MappingTarget {
        /// The node template.
        always template: Text,
        ..
        /// Its capability or requirement. Without it, the template is a selected node that stands for the target.
        name: Option<Text>,
    }

    /// Hands relationships of the outer node to the inner service.
    pub struct RequirementMapping {
        /// The outer node's requirement.
        always requirement: Text,
        ..
        /// How many of its relationships this mapping takes. Without it, all that are left.
        count: Option<u64>,
        /// Each of these gets every target that the mapping takes.
        targets: Vec<MappingTarget>,
    }
}
