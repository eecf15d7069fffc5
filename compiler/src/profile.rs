//! A profile as plain data: its flattened types, the names under which each file shows them, and where all is written.
//!
//! The reference and the comparison of two versions both read it. Unlike the IR's types, it keeps all that a type
//! promises. Invariant: it is made only of files with no errors, and each position in it is valid.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use scarpia_grammar::Span;
use scarpia_grammar::keynames::TypeKind;
use scarpia_ir::{Expr, Map, Mutability, Text, Transition, Value};

pub use crate::declare::{Base, Namespace};

/// By name, in the order of their first declaration.
pub type Members<T> = IndexMap<Text, T>;
/// A position in [`Profile::types`].
pub type TypeIndex = usize;
/// A position in [`Profile::files`].
pub type FileIndex = usize;

/// What the entry file is to the profile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// It is the file that users import.
    Main,
    /// It only imports each file of a folder.
    Gathering,
    /// It only names a version of Simple Profile, whose normative types are meant.
    Normative,
}

pub struct Profile {
    pub files: Vec<File>,
    /// The files that users import.
    pub roots: Vec<FileIndex>,
    /// The built-in data types come first.
    pub types: Vec<Type>,
    pub functions: Vec<Function>,
    pub repositories: Vec<Repository>,
    /// Text that nothing may show.
    pub secrets: Vec<Span>,
}

pub struct File {
    /// From the folder of the entry file, or else as the IR has it.
    pub path: String,
    /// Its profile name, or else its first key.
    pub span: Span,
    /// The name of the profile, if this file states it.
    pub profile: Option<Text>,
    pub description: Option<Text>,
    /// Whether it is part of this profile, and not of one that this profile builds on.
    pub is_own: bool,
    /// What a file that imports this one can name with no further prefix.
    pub names: Vec<Name>,
    pub prefixes: BTreeMap<Text, Prefix>,
}

#[derive(Clone)]
pub struct Name {
    pub namespace: Namespace,
    pub name: Text,
    /// A position among the types, the functions or the repositories.
    pub index: usize,
    /// Whether the name would mean a built-in type or function, but for this definition.
    pub hides_builtin: bool,
}

pub struct Prefix {
    /// An import that has it.
    pub span: Span,
    pub files: Vec<FileIndex>,
}

pub struct Type {
    pub kind: TypeKind,
    pub name: Text,
    /// `None` for a built-in data type.
    pub file: Option<FileIndex>,
    pub parent: Option<TypeIndex>,
    /// Where the parent is named, or else the type's key.
    pub parent_span: Span,
    pub version: Option<Text>,
    /// Only its own, as metadata is not inherited.
    pub metadata: Map<Value>,
    pub body: Body,
    /// Of a data type: what kind of value it takes.
    pub base: Base,
    /// Of a data type: its keys, entries and validation.
    pub schema: Schema,
    pub units: Option<Units>,
    pub mime_type: Option<Text>,
    pub file_extensions: Vec<Text>,
}

pub struct Units {
    pub number: TypeIndex,
    pub canonical: Text,
    /// Each unit, with its size in the canonical one.
    pub sizes: Map<Value>,
}

/// The members of a type, or of a capability, interface or relationship that refines one.
pub struct Body {
    /// The key of its latest definition.
    pub span: Span,
    pub type_index: Option<TypeIndex>,
    pub description: Option<Text>,
    pub properties: Members<Property>,
    pub attributes: Members<Property>,
    pub capabilities: Members<Body>,
    pub requirements: Members<Requirement>,
    pub interfaces: Members<Body>,
    pub inputs: Members<Property>,
    pub operations: Members<Operation>,
    pub notifications: Members<Operation>,
    /// The payload of each is in `outputs`.
    pub events: Members<Operation>,
    pub artifacts: Members<Rule>,
    /// Of a policy type: its triggers.
    pub handlers: Members<Rule>,
    pub invariants: Members<Rule>,
    pub valid_sources: Option<Restriction>,
    /// Of a relationship: its target nodes. Of a group or policy: its members or targets.
    pub valid_targets: Option<Restriction>,
    pub valid_capabilities: Option<Restriction>,
    pub valid_relationships: Option<Restriction>,
    /// Of a capability: how many relationships may target it.
    pub occurrences: Option<Count>,
    pub rollout: Option<Formula>,
    pub replace: Option<Formula>,
    pub is_protected: bool,
}

/// An artifact, a handler or an invariant. A later definition replaces it whole.
pub struct Rule {
    pub span: Span,
    /// Its text is a summary: the file of an artifact, or the event of a handler.
    pub formula: Formula,
    /// Of a handler: its event, if that is one plain name.
    pub event: Option<Text>,
    pub description: Option<Text>,
}

pub struct Restriction {
    pub span: Span,
    pub types: Vec<TypeIndex>,
}

pub struct Count {
    pub span: Span,
    pub min: u64,
    pub max: Option<u64>,
}

/// A property, attribute, parameter or field.
pub struct Property {
    /// The key of its latest definition or refinement.
    pub span: Span,
    pub type_span: Span,
    pub schema: Schema,
    pub is_required: bool,
    pub is_sensitive: bool,
    pub default: Option<Formula>,
    pub fixed: Option<Formula>,
    pub mapping: Option<Formula>,
    /// Only if it is stated.
    pub mutability: Option<Mutability>,
    /// Where that is, or else its key.
    pub mutability_span: Span,
    pub transitions: Vec<Transition>,
    pub status: Option<Text>,
    pub description: Option<Text>,
}

/// A data type where it is used, with only what this use adds to it.
pub struct Schema {
    pub type_index: TypeIndex,
    pub key: Option<Box<Schema>>,
    pub entry: Option<Box<Schema>>,
    /// All must hold. A conjunction is listed as its parts.
    pub validation: Vec<Formula>,
    /// The fields that this use refines.
    pub fields: Members<Property>,
}

/// A value, a condition or a piece of behavior.
pub struct Formula {
    pub span: Span,
    /// As it is written, on one line.
    pub text: String,
    /// What is written, without layout, order of keys and descriptions.
    pub shape: Value,
    /// What it means, if that depends on nothing but the value under validation.
    pub expr: Option<Expr>,
    /// The first input or template that it names, which each service must then have.
    pub name_in_service: Option<Text>,
}

pub struct Requirement {
    pub span: Span,
    pub capability: Wanted,
    pub node: Option<TypeIndex>,
    /// The name of a type that it asks for, and that nothing defines.
    pub undefined: Option<Text>,
    pub relationship: Body,
    pub filters: Vec<Formula>,
    pub count: Count,
    pub description: Option<Text>,
}

/// The capability that a requirement asks for.
pub enum Wanted {
    Any,
    Type(TypeIndex),
    Name(Text),
}

/// An operation, a notification or an event.
pub struct Operation {
    pub span: Span,
    /// The inputs of the whole interface are among them.
    pub inputs: Members<Property>,
    pub outputs: Members<Property>,
    pub implementation: Option<Formula>,
    pub description: Option<Text>,
}

pub struct Function {
    pub name: Text,
    pub span: Span,
    pub file: FileIndex,
    pub signatures: Vec<Signature>,
    pub description: Option<Text>,
}

pub struct Signature {
    pub span: Span,
    /// The required ones, then the optional ones.
    pub arguments: Vec<Schema>,
    pub required: usize,
    pub is_variadic: bool,
    pub result: Option<Schema>,
    pub implementation: Option<Formula>,
}

pub struct Repository {
    pub name: Text,
    pub span: Span,
    pub url: Option<Text>,
}

impl Profile {
    /// The type itself, then its parent, and so on.
    pub fn lineage(&self, index: TypeIndex) -> impl Iterator<Item = TypeIndex> {
        std::iter::successors(Some(index), |index| self.types[*index].parent)
    }
}

impl Property {
    /// The value that it has unless it is assigned one.
    pub fn preset(&self) -> Option<&Formula> {
        self.fixed.as_ref().or(self.default.as_ref())
    }
}
