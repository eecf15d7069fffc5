//! What a type consists of, once it is flattened. All dialects share these definitions.
//!
//! Values stay as syntax here: they are checked later, where their context is known.

use std::sync::Arc;

use scarpia_grammar::yaml::Node;
use scarpia_ir::Mutability;

use super::{Artifact, Members, TypeId};

/// The members of a type, or of a capability, interface, relationship or template that refines one.
#[derive(Clone, Default)]
pub struct Layout<'a> {
    pub type_id: Option<TypeId>,
    /// The key and the body of its latest definition.
    pub declared: Option<Named<'a>>,
    /// Whether an error hides some of its members, so that a name that is not found stays quiet.
    pub is_incomplete: bool,
    pub properties: Members<'a, Property<'a>>,
    pub attributes: Members<'a, Property<'a>>,
    pub capabilities: Members<'a, Layout<'a>>,
    pub requirements: Members<'a, Requirement<'a>>,
    pub interfaces: Members<'a, Layout<'a>>,
    pub artifacts: Members<'a, Artifact<'a>>,
    /// The payload of each is in `outputs`.
    pub events: Members<'a, Operation<'a>>,
    /// Of a policy type: its triggers.
    pub handlers: Members<'a, Named<'a>>,
    pub inputs: Members<'a, Property<'a>>,
    pub operations: Members<'a, Operation<'a>>,
    pub notifications: Members<'a, Operation<'a>>,
    pub valid_sources: Option<Restriction<'a>>,
    /// Of a relationship: its target nodes. Of a group or policy: its members or targets.
    pub valid_targets: Option<Restriction<'a>>,
    pub valid_capabilities: Option<Restriction<'a>>,
    pub valid_relationships: Option<Restriction<'a>>,
    /// Of a capability: the range that says how many relationships may target it.
    pub occurrences: Option<Node<'a>>,
    pub rollout: Option<Node<'a>>,
    pub replace: Option<Node<'a>>,
    pub invariants: Members<'a, Named<'a>>,
    pub is_protected: bool,
}

/// A definition and the key that names it.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub key: Node<'a>,
    pub body: Node<'a>,
}

/// A list of the types that are allowed somewhere.
#[derive(Clone)]
pub struct Restriction<'a> {
    pub types: Arc<[TypeId]>,
    pub at: Node<'a>,
}

/// A property, attribute, parameter or field.
#[derive(Clone)]
pub struct Property<'a> {
    /// The key of its latest definition or refinement.
    pub key: Node<'a>,
    /// The keys of its definition and of all its refinements.
    pub keys: Clauses<'a>,
    /// Where its type is stated, or else its first key.
    pub type_at: Node<'a>,
    pub schema: Arc<Schema<'a>>,
    pub is_required: bool,
    pub is_sensitive: bool,
    /// Of an operation's input: whether a template has put its value in the place of `default`.
    pub is_assigned: bool,
    pub default: Option<Node<'a>>,
    pub fixed: Option<Node<'a>>,
    /// Of an output: the path of the attribute that stores it.
    pub mapping: Option<Node<'a>>,
    pub mutability: Option<(Mutability, Node<'a>)>,
    pub description: Option<Node<'a>>,
    pub metadata: Option<Node<'a>>,
    pub status: Option<Node<'a>>,
}

/// A data type where it is used: also the static type of an expression.
#[derive(Clone)]
pub struct Schema<'a> {
    pub type_id: TypeId,
    pub key: Option<Arc<Schema<'a>>>,
    pub entry: Option<Arc<Schema<'a>>>,
    /// Of a complex type: its fields, if this use refines some.
    pub fields: Option<Arc<Layout<'a>>>,
    pub validation: Clauses<'a>,
    /// Of an attribute: the map of the values that may follow each.
    pub transitions: Option<Node<'a>>,
}

#[derive(Clone)]
pub struct Requirement<'a> {
    pub key: Node<'a>,
    /// The keys of its definition and of all its refinements.
    pub keys: Clauses<'a>,
    pub capability: Wanted<'a>,
    pub node: Option<(TypeId, Node<'a>)>,
    pub relationship: Arc<Layout<'a>>,
    pub filters: Clauses<'a>,
    /// The name of a capability type or node type that nothing defines. No node can be known to fit.
    pub undefined: Option<Node<'a>>,
    pub min: u64,
    pub max: Option<u64>,
    pub range_at: Option<Node<'a>>,
    pub description: Option<Node<'a>>,
}

/// The capability that a requirement asks for.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    Any,
    Type(TypeId, Node<'a>),
    Name(Node<'a>),
}

/// An operation, a notification or an event.
#[derive(Clone)]
pub struct Operation<'a> {
    pub key: Node<'a>,
    pub implementation: Option<Node<'a>>,
    pub inputs: Members<'a, Property<'a>>,
    pub outputs: Members<'a, Property<'a>>,
    pub description: Option<Node<'a>>,
}

/// Conditions that add up along a chain of refinements, the latest first. The chain is shared.
#[derive(Clone, Default)]
pub struct Clauses<'a>(Option<Arc<(Node<'a>, Clauses<'a>)>>);

impl<'a> Clauses<'a> {
    pub fn with(&self, clause: Option<Node<'a>>) -> Self {
        clause.map_or_else(|| self.clone(), |clause| Self(Some(Arc::new((clause, self.clone())))))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Node<'a>> + Clone {
        std::iter::successors(self.0.as_deref(), |(_, rest)| rest.0.as_deref()).map(|(clause, _)| *clause)
    }
}

/// The derived `Drop` would recurse once for each level of inheritance.
impl Drop for Clauses<'_> {
    fn drop(&mut self) {
        let mut next = self.0.take();
        while let Some((_, mut rest)) = next.and_then(Arc::into_inner) {
            next = rest.0.take();
        }
    }
}

impl<'a> Schema<'a> {
    pub fn of(type_id: TypeId) -> Self {
        Self { type_id, key: None, entry: None, fields: None, validation: Clauses::default(), transitions: None }
    }

    pub fn list_of(entry: Arc<Schema<'a>>) -> Arc<Self> {
        Arc::new(Self { entry: Some(entry), ..Self::of(TypeId::LIST) })
    }
}

impl<'a> Property<'a> {
    /// A required one, with nothing but a type.
    pub fn new(key: Node<'a>, schema: Arc<Schema<'a>>) -> Self {
        Self {
            key,
            keys: Clauses::default(),
            type_at: key,
            schema,
            is_required: true,
            is_sensitive: false,
            is_assigned: false,
            default: None,
            fixed: None,
            mapping: None,
            mutability: None,
            description: None,
            metadata: None,
            status: None,
        }
    }

    /// The value that it has unless it is assigned one.
    #[inline]
    pub fn preset(&self) -> Option<Node<'a>> {
        self.fixed.or(self.default)
    }
}

impl<'a> Layout<'a> {
    pub fn has_value(&self, name: &str) -> bool {
        self.properties.get(name).or(self.attributes.get(name)).is_some()
    }

    /// Whether it has a handler, or says of an attribute whether anything may write it.
    pub fn has_rules(&self) -> bool {
        !self.handlers.is_empty()
            || self.interfaces.iter().any(|(_, interface)| !interface.handlers.is_empty())
            || self.attributes.iter().any(|(_, attribute)| attribute.mutability.is_some())
    }

    /// Of an interface: an input of one of its operations, with what the interface says of the input of that name.
    /// A template's value beats a type's, and between equals the operation's beats the interface's.
    pub fn operation_input(&self, own: &Arc<Property<'a>>) -> Arc<Property<'a>> {
        let Some(shared) = self.inputs.get(own.key.text()) else { return own.clone() };
        let mut input = Property::clone(own);
        input.is_sensitive |= shared.is_sensitive;
        if own.schema.type_id == TypeId::ANY && own.schema.validation.is_empty() {
            input.schema = shared.schema.clone();
            input.type_at = shared.type_at;
        }
        let is_outranked = shared.is_assigned && !own.is_assigned && own.fixed.is_none();
        if own.preset().is_none() || is_outranked {
            input.default = shared.default;
            input.fixed = shared.fixed;
        }
        Arc::new(input)
    }

    /// Of an interface: all that one of its operations takes.
    pub fn inputs_of(&self, operation: &Operation<'a>) -> Members<'a, Property<'a>> {
        let mut inputs = self.inputs.clone();
        for (name, own) in operation.inputs.iter() {
            inputs.insert(name, self.operation_input(own));
        }
        inputs
    }

    /// Stands in for a type that could not be resolved.
    pub fn unknown() -> Self {
        Self { is_incomplete: true, ..Self::default() }
    }
}

impl<'a> Operation<'a> {
    pub fn new(key: Node<'a>) -> Self {
        Self { key, implementation: None, inputs: Members::default(), outputs: Members::default(), description: None }
    }
}
