//! Checks a parsed expression against a graph, and turns it into an expression of the IR.
//!
//! Paths are resolved to entity ids with the reader's state, so bind again once an open requirement gets another target.
//! A path that ends at a node or a relationship gives its id.

mod calls;
mod collections;
mod members;
mod operators;
mod outside;
mod path;
mod signatures;
mod time;
mod types;

use std::collections::BTreeMap;
use std::ops::Range;

use scarpia_grammar::expression::{self, Expression, Kind, SyntaxError};
use scarpia_grammar::nearest;
use scarpia_ir::internal::Base;
use scarpia_ir::{Builtin, Expr, Schema, Text, Value, Variable};

use crate::{Entity, Reader};
use collections::Item;
use types::{list_of, plain};

/// An expression with its type.
#[derive(Clone, Debug)]
pub struct Bound {
    pub expr: Expr,
    pub schema: Schema,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BindError {
    pub kind: ErrorKind,
    /// Bytes of the expression's text.
    pub range: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Syntax,
    UnknownName,
    UnknownFunction,
    TypeMismatch,
    /// A query names a sensitive value.
    Sensitive,
    /// A query's expression cannot be computed, as in a division by zero.
    Fault,
}

impl From<SyntaxError> for BindError {
    fn from(SyntaxError { range, message, help }: SyntaxError) -> Self {
        Self { kind: ErrorKind::Syntax, range, message, help }
    }
}

/// Parses an expression that may stand inside `$( )`, or bare. Ranges count from the start of `text`.
pub fn parse(text: &str) -> Result<Expression, Vec<BindError>> {
    let blanked = text.trim_start().starts_with("$(").then(|| text.replacen('$', " ", 1));
    let (expression, errors) = expression::parse(blanked.as_deref().unwrap_or(text));
    if errors.is_empty() { Ok(expression) } else { Err(errors.into_iter().map(Into::into).collect()) }
}

/// Binds an expression in which `self` is `this`. [`Reader::reads_secret`] says whether its value may be shown.
pub fn bind(reader: &Reader, expression: &Expression, this: Option<Entity>) -> Result<Bound, Vec<BindError>> {
    Binder::new(false).once(reader, expression, this, None)
}

/// As [`bind`], for a value that must have a certain type. That type also gives quantities their units.
pub(crate) fn bind_as(
    reader: &Reader,
    expression: &Expression,
    this: Option<Entity>,
    schema: &Schema,
) -> Result<Bound, Vec<BindError>> {
    Binder::new(false).once(reader, expression, this, Some(schema))
}

/// As [`bind`], for a boolean.
pub fn bind_condition(reader: &Reader, expression: &Expression, this: Option<Entity>) -> Result<Bound, Vec<BindError>> {
    bind_as(reader, expression, this, &boolean())
}

pub(crate) fn boolean() -> Schema {
    plain("boolean")
}

/// "did you mean `x`?" if a name is close, or else the names if they are few.
pub fn suggest<'n>(name: &str, known: impl IntoIterator<Item = &'n str>) -> Option<String> {
    let mut known: Vec<&str> = known.into_iter().collect();
    known.sort_unstable();
    known.dedup();
    match nearest(name, known.iter().copied()) {
        Some(meant) => Some(format!("did you mean `{meant}`?")),
        _ if (1..=12).contains(&known.len()) => Some(format!("expected one of `{}`", known.join("`, `"))),
        _ => None,
    }
}

/// Why one part of an expression does not bind.
pub(crate) struct Failure {
    error: BindError,
    /// A name that was not found, with the names that were there.
    lookup: Option<(Text, Vec<Text>)>,
    /// Whether it fails whatever `self` is.
    is_final: bool,
    /// Whether the name was looked for on a node, where another node type might have it.
    is_on_node: bool,
}

impl Failure {
    fn new(kind: ErrorKind, range: &Range<usize>, message: String) -> Box<Self> {
        let error = BindError { kind, range: range.clone(), message, help: None };
        Box::new(Self { error, lookup: None, is_final: false, is_on_node: false })
    }

    fn mismatch(range: &Range<usize>, message: String) -> Box<Self> {
        Self::new(ErrorKind::TypeMismatch, range, message)
    }

    fn help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.error.help = Some(help.into());
        self
    }

    fn among(mut self: Box<Self>, name: &str, known: impl IntoIterator<Item = Text>) -> Box<Self> {
        self.lookup = Some((name.into(), known.into_iter().collect()));
        self
    }

    /// How far binding came.
    fn progress(&self) -> (usize, bool) {
        (self.error.range.end, self.error.kind != ErrorKind::UnknownName)
    }

    fn into_error(self) -> BindError {
        let suggestion = self.lookup.and_then(|(name, known)| suggest(&name, known.iter().map(Text::as_str)));
        BindError { help: self.error.help.clone().or(suggestion), ..self.error }
    }
}

type Outcome<T = Bound> = Result<T, Box<Failure>>;

/// Binds one expression for any number of candidates for `self`. A part that does not bind for a candidate has an
/// unknown value there, and is an error only if it binds for none.
pub(crate) struct Binder {
    /// By the range of a part: `None` once it has bound, and until then the failure that came furthest.
    parts: BTreeMap<(usize, usize), Option<Box<Failure>>>,
    /// The paths and comprehensions that do not use `self`, by their range.
    shared: BTreeMap<(usize, usize), Bound>,
    /// A query reads one state that has no secrets and no clock. A scenario's expression does not.
    is_query: bool,
    /// Whether every candidate so far has left some part unchecked.
    has_gaps: bool,
}

/// One run of a [`Binder`].
struct Scope<'b, 'g> {
    binder: &'b mut Binder,
    reader: &'b Reader<'g>,
    this: Option<Entity>,
    /// How many parts failed, or could not be checked. A part with one of them inside proves nothing.
    gaps: usize,
    /// What the comprehensions around the present part bind, the innermost last.
    items: Vec<Item<'g>>,
    /// How many paths have started at `self` or at one of its ends.
    uses_of_self: usize,
    /// How many entities the comprehensions have gone through.
    unrolled: usize,
}

impl Binder {
    pub fn new(is_query: bool) -> Self {
        Self { parts: BTreeMap::new(), shared: BTreeMap::new(), is_query, has_gaps: true }
    }

    pub fn bind(&mut self, reader: &Reader, tree: &Expression, this: Option<Entity>, wanted: Option<&Schema>) -> Bound {
        let mut scope = Scope { binder: self, reader, this, gaps: 0, items: Vec::new(), uses_of_self: 0, unrolled: 0 };
        let bound = match wanted {
            // No part has this range, so the whole is on record apart from its outermost part.
            Some(schema) => scope.record(usize::MAX..usize::MAX, |scope| scope.expect(tree, schema)),
            None => scope.value(tree, None),
        };
        let has_gaps = scope.gaps > 0;
        self.has_gaps &= has_gaps;
        bound
    }

    fn once(
        mut self,
        reader: &Reader,
        tree: &Expression,
        this: Option<Entity>,
        wanted: Option<&Schema>,
    ) -> Result<Bound, Vec<BindError>> {
        let bound = self.bind(reader, tree, this, wanted);
        let errors = self.errors(|_| false);
        if errors.is_empty() { Ok(bound) } else { Err(errors) }
    }

    fn failures(&self) -> impl Iterator<Item = &Failure> {
        self.parts.values().filter_map(Option::as_deref)
    }

    /// Whether every part has bound for some candidate.
    pub fn is_settled(&self) -> bool {
        self.failures().next().is_none() && !self.has_gaps
    }

    /// Whether no further candidate can mend the expression.
    pub fn is_hopeless(&self) -> bool {
        self.failures().any(|failure| failure.is_final)
    }

    /// What bound for no candidate. `is_declared` excuses a name that a node type without instances has.
    pub fn errors(self, is_declared: impl Fn(&str) -> bool) -> Vec<BindError> {
        let is_excused = |it: &Failure| it.is_on_node && it.lookup.as_ref().is_some_and(|(name, _)| is_declared(name));
        // A query stops at a final failure, before other candidates could mend the other parts.
        let was_cut_short = self.is_query && self.is_hopeless();
        self.parts
            .into_values()
            .flatten()
            .filter(|it| it.is_final || !(was_cut_short || is_excused(it)))
            .map(|it| it.into_error())
            .collect()
    }
}

impl Scope<'_, '_> {
    fn record(&mut self, range: Range<usize>, bind: impl FnOnce(&mut Self) -> Outcome) -> Bound {
        let key = (range.start, range.end);
        let gaps = self.gaps;
        let mut failure = match bind(self) {
            Ok(bound) if self.gaps == gaps => {
                self.binder.parts.insert(key, None);
                return bound;
            }
            Ok(bound) => return bound,
            Err(failure) => failure,
        };
        if self.gaps == gaps || failure.is_final {
            match self.binder.parts.get_mut(&key) {
                Some(None) => {}
                Some(Some(kept)) if kept.progress() > failure.progress() => {}
                Some(Some(kept)) if kept.progress() == failure.progress() => merge(kept, &mut failure),
                _ => drop(self.binder.parts.insert(key, Some(failure))),
            }
        }
        self.gaps += 1;
        // No reader knows this variable.
        Bound { expr: Expr::Variable(Variable::Value), schema: plain("any") }
    }

    /// `hint` is the type that the surroundings suggest: it says what a quantity, or a string, stands for.
    fn value(&mut self, expression: &Expression, hint: Option<&Schema>) -> Bound {
        let range = &expression.range;
        let literal = |value: Value, type_id| Ok(Bound { expr: Expr::Literal(value), schema: plain(type_id) });
        self.record(range.clone(), |scope| match &expression.kind {
            Kind::Null => literal(Value::Null, "any"),
            Kind::Bool(value) => literal((*value).into(), "boolean"),
            Kind::Integer(value) => literal((*value).into(), "integer"),
            Kind::Float(value) => literal((*value).into(), "float"),
            Kind::String(text) => scope.string(text, range, hint),
            Kind::Quantity(text) => scope.quantity(text, range, hint),
            Kind::List(items) => {
                let entry = hint.map(|hint| scope.entry(hint));
                let items = items.iter().map(|item| scope.value(item, entry.as_ref())).collect();
                Ok(scope.list(items))
            }
            Kind::Path(segments) => scope.path(segments, range),
            Kind::Call { name, name_range, args } => scope.call(name, name_range, args),
            Kind::Unary(operator, operand) => scope.unary(*operator, operand, hint),
            Kind::Binary(operator, operands) => scope.binary(*operator, operands, range, hint),
            Kind::Chain { first, rest } => scope.chain(first, rest, hint),
            Kind::If(parts) => scope.choice(parts, hint),
            Kind::Map(entries) => scope.map(entries, hint),
            Kind::For(parts) => scope.comprehension(parts, range, hint),
            Kind::Select(whole, segments) => scope.select(whole, segments, range),
            Kind::Error => Err(Failure::new(ErrorKind::Syntax, range, "this is not an expression".into())),
        })
    }

    fn expect(&mut self, expression: &Expression, schema: &Schema) -> Outcome {
        let bound = self.value(expression, Some(schema));
        if self.agree(&bound.schema, schema) {
            return Ok(bound);
        }
        let wanted = self.describe(schema);
        let found = self.describe(&bound.schema);
        let failure = Failure::mismatch(&expression.range, format!("expected {wanted}, but this is {found}"));
        Err(match self.base(schema) {
            Base::Boolean => failure.help("compare it with something, as in `… != null`"),
            _ => failure,
        })
    }

    /// Keeps a part that is the same for every candidate. A query reads one state, so it also computes the part once.
    fn share(&mut self, range: &Range<usize>, mut bound: Bound) -> Bound {
        if self.binder.is_query {
            bound.expr = scarpia_ir::internal::fold(&bound.expr, &mut self.reader.fresh());
        }
        self.binder.shared.insert((range.start, range.end), bound.clone());
        bound
    }

    /// The type that all of these go with, or else `any`. Integers go with a float.
    fn common_type<'s>(&self, schemas: impl Iterator<Item = &'s Schema> + Clone) -> Schema {
        let mut types = schemas.filter(|schema| self.base(schema) != Base::Any);
        let float = types.clone().find(|schema| self.base(schema) == Base::Float);
        let first = types.next().filter(|first| types.all(|other| self.agree(first, other)));
        first.map_or_else(|| plain("any"), |first| float.unwrap_or(first).clone())
    }

    fn list(&self, items: Vec<Bound>) -> Bound {
        let schema = list_of(self.common_type(items.iter().map(|item| &item.schema)));
        Bound { expr: Expr::call(Builtin::List, None, items.into_iter().map(|item| item.expr).collect()), schema }
    }
}

/// Pools the names that two candidates have, so that the suggestion comes from all of them.
fn merge(kept: &mut Failure, other: &mut Failure) {
    let (Some((name, known)), Some((_, more))) = (&mut kept.lookup, &mut other.lookup) else { return };
    if kept.is_on_node && kept.error.message != other.error.message {
        kept.error.message = format!("no node has `{name}`");
    }
    if known.len() + more.len() > known.capacity() {
        known.sort_unstable();
        known.dedup();
        known.reserve(known.len() + more.len());
    }
    known.append(more);
    kept.error.help = kept.error.help.take().or(other.error.help.take());
}
