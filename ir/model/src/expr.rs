//! Expressions: what is left of a value that only run time can know.

use std::sync::Arc;

use crate::{Builtin, Text, Value, wire};

/// An expression. The document tells the forms apart by their keys.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase", try_from = "AnyExpr")]
#[schemars(!try_from)]
#[non_exhaustive]
pub enum Expr {
    /// A constant.
    Literal(Value),
    /// The present value of a slot.
    Ref(Arc<Ref>),
    /// The value of an open input.
    Input(Text),
    /// A value that the place of the expression supplies.
    Variable(Variable),
    /// A built-in call.
    #[serde(untagged)]
    Call(Arc<Call>),
    /// A call of a function that the orchestrator provides.
    #[serde(untagged)]
    Function(Arc<FunctionCall>),
}

/// A value that the place of an expression supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Variable {
    /// In a validation: the value that is checked.
    Value,
    /// In a handler: the event's payload, as a map.
    Event,
    /// In a workflow: its inputs, as a map.
    Inputs,
}

/// What the operands of a call are, where their JSON form does not say it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Operand {
    /// Integers, or scalars whose number is an integer.
    Integer,
    /// Floats, or scalars whose number is a float.
    Float,
    /// Versions, compared part by part.
    Version,
    /// Timestamps, compared as instants.
    Timestamp,
    /// Bytes, as Base64.
    Bytes,
}

/// One step along the graph, in a reference that only run time can follow.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case", try_from = "Value")]
#[schemars(!try_from)]
#[non_exhaustive]
pub enum Step {
    /// From a relationship to its source.
    Source,
    /// From a relationship to its target.
    Target,
    /// From a relationship to the capability that it targets.
    TargetCapability,
    /// From a node to the nearest node that hosts it and has the member that is read.
    Host,
    /// From a node to its relationships of that requirement.
    Outgoing(Text),
    /// From a node to its capability of that name.
    Capability(Text),
    /// From a capability to the relationships that target it.
    Incoming,
    /// Keeps one of the relationships that the step before gave. Without it, the reference gives a list.
    Index(u64),
}

wire! {
    /// A built-in call.
    pub struct Call {
        /// Which one.
        always call: Builtin,
        /// Its arguments.
        always args: Vec<Expr>,
        ..
        /// What the operands, or their entries, are.
        #[serde(rename = "as")]
        operand: Option<Operand>,
    }

    /// A call of a function that the orchestrator provides.
    pub struct FunctionCall {
        /// An id in `functions`, or the name of a function that nothing declares.
        always function: Text,
        /// Its arguments.
        always args: Vec<Expr>,
        ..
    }

    /// Names a slot or an artifact: where to start, how to go on, and the member to read there.
    ///
    /// Past an open requirement it may name no member. It then gives the id of the node that it leads to,
    /// which needs the feature `collections`.
    /// With neither `entity` nor `requirement`, it starts at the entity that is being checked or queried.
    #[derive(Eq, PartialOrd, Ord, Hash)]
    pub struct Ref {
        ..
        /// Start at this entity.
        entity: Option<Text>,
        /// Start at the relationship that fulfils this open requirement. Until one does, the value is unset.
        requirement: Option<Text>,
        /// The steps from there. A reference that starts at an entity has none.
        via: Vec<Step>,
        /// The member belongs to this capability of the node.
        capability: Option<Text>,
        /// The member belongs to this interface of the entity.
        interface: Option<Text>,
        /// Read this property.
        property: Option<Text>,
        /// Read this attribute, or the property of that name if there is no such attribute.
        attribute: Option<Text>,
        /// Read this artifact, as a map of `digest`, `version` and `file`.
        artifact: Option<Text>,
        /// Read what is left of this capability property after all allocations.
        allocation: Option<Text>,
    }
}

impl Default for Expr {
    fn default() -> Self {
        Self::Literal(Value::Null)
    }
}

impl Expr {
    /// A built-in call.
    pub fn call(call: Builtin, operand: Option<Operand>, args: Vec<Expr>) -> Self {
        Self::Call(Arc::new(Call { call, args, operand }))
    }

    /// The constant, if this is one.
    pub fn as_literal(&self) -> Option<&Value> {
        if let Self::Literal(value) = self { Some(value) } else { None }
    }

    /// The arguments, if this is a call of either kind.
    pub fn args(&self) -> &[Expr] {
        match self {
            Self::Call(call) => &call.args,
            Self::Function(call) => &call.args,
            _ => &[],
        }
    }

    /// Calls `visit` on this expression and on every one inside it, from left to right.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Expr)) {
        visit(self);
        self.args().iter().for_each(|arg| arg.walk(visit));
    }

    /// Every reference in the expression, from left to right.
    pub fn refs(&self) -> Vec<&Ref> {
        let mut refs = Vec::new();
        self.walk(&mut |expr| {
            if let Self::Ref(reference) = expr {
                refs.push(&**reference);
            }
        });
        refs
    }
}

/// The keys of every form at once: reading an untagged enum would buffer each level of the tree again.
#[derive(serde::Deserialize)]
struct AnyExpr {
    #[serde(default, deserialize_with = "crate::present")]
    literal: Option<Value>,
    r#ref: Option<Arc<Ref>>,
    input: Option<Text>,
    variable: Option<Variable>,
    call: Option<Builtin>,
    function: Option<Text>,
    args: Option<Vec<Expr>>,
    r#as: Option<Operand>,
}

impl TryFrom<AnyExpr> for Expr {
    type Error = &'static str;

    fn try_from(any: AnyExpr) -> Result<Self, Self::Error> {
        let args = any.args.ok_or("a call has `args`, even when there are none");
        match (any.literal, any.r#ref, any.input, any.variable, any.call, any.function) {
            (Some(value), None, None, None, None, None) => Ok(Self::Literal(value)),
            (None, Some(reference), None, None, None, None) => Ok(Self::Ref(reference)),
            (None, None, Some(input), None, None, None) => Ok(Self::Input(input)),
            (None, None, None, Some(variable), None, None) => Ok(Self::Variable(variable)),
            (None, None, None, None, Some(call), None) => Ok(Self::call(call, any.r#as, args?)),
            (None, None, None, None, None, Some(function)) => {
                Ok(Self::Function(Arc::new(FunctionCall { function, args: args? })))
            }
            _ => Err("an expression has exactly one of `literal`, `ref`, `input`, `variable`, `call` and `function`"),
        }
    }
}

/// Serde's own reading of an enum would refuse an unknown field beside the key.
impl TryFrom<Value> for Step {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let field = |name| value.as_map()?.get(name);
        let step = match value.as_str() {
            Some("source") => Some(Self::Source),
            Some("target") => Some(Self::Target),
            Some("target_capability") => Some(Self::TargetCapability),
            Some("host") => Some(Self::Host),
            Some("incoming") => Some(Self::Incoming),
            _ => crate::only([
                field("outgoing").and_then(Value::as_str).map(|name| Self::Outgoing(name.into())),
                field("capability").and_then(Value::as_str).map(|name| Self::Capability(name.into())),
                field("index").and_then(|index| index.as_i64()?.try_into().ok()).map(Self::Index),
            ]),
        };
        step.ok_or(
            "a step is `source`, `target`, `target_capability`, `host`, `incoming`, \
             or a map with exactly one of `outgoing`, `capability` and `index`",
        )
    }
}
