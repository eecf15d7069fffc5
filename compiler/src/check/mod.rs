//! The type checker: takes a value as written and the type that its place needs, and returns it
//! typed and folded as far as it goes.
//!
//! The same code checks a definition in a type, where `SELF` is only a sketch, and the value of an
//! instance, where paths are followed through the graph that `resolve` builds on demand.
//!
//! Invariant: a value with an error is `invalid`, and nothing that uses it reports again.

mod artifact_location;
mod assignment;
mod builtin;
mod call;
mod collection;
mod comparison;
mod cursor;
mod definitions;
mod expression_path;
mod fit;
mod literal;
mod operands;
mod path;
mod read;
mod select;
mod simple_path;
mod validate;

use std::sync::Arc;

pub use assignment::unset_value;
pub use call::{GRAPH_FUNCTIONS, is_builtin};
pub use cursor::{Cursor, Index, Sketch, Walk};
pub use literal::{untyped_value, version_literal};
pub use path::{MemberKind, Reached};
pub use read::gives_list;
use scarpia_grammar::yaml::{Kind, Node};
use scarpia_grammar::{Code, Diagnostic, Limit};
use scarpia_ir::{Expr, Mutability, Value};
pub use validate::Validations;

use crate::declare::{Members, Property, Schema, TypeId};
use crate::report::at;
use crate::resolve::Resolver;

/// How many reads of a chain a diagnostic shows at each end.
const SHOWN_READS: usize = 10;

/// A checked value.
#[derive(Clone)]
pub struct Typed<'a> {
    pub expr: Expr,
    pub schema: Arc<Schema<'a>>,
    pub traits: Traits,
}

/// What a value passes on to all that is computed from it.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub is_invalid: bool,
    pub is_sensitive: bool,
    /// Roughly its bytes, with shared parts counted each time.
    pub size: u32,
    /// How many levels of lists and maps it has.
    pub depth: u16,
    /// Why it can change at run time: a position in `Resolver::reasons`.
    pub mutable: Option<u32>,
}

/// One read in a chain that ends at mutable data.
#[derive(Clone, Copy)]
pub struct Reason<'a> {
    pub read: Node<'a>,
    pub cause: Cause<'a>,
}

#[derive(Clone, Copy)]
pub enum Cause<'a> {
    /// What it reads is mutable by its definition, which is at that key.
    Declared(Node<'a>),
    /// What it reads has a value that is mutable for that reason.
    Value(u32),
    /// It goes through a requirement whose filter is mutable for that reason.
    Filter(u32),
    Event,
}

/// What the functions in a value can see.
#[derive(Clone, Copy)]
pub struct Context<'c, 'a> {
    pub this: &'c Cursor<'a>,
    /// Whether `SELF` in a capability or interface means that part before it means the node.
    pub prefers_part: bool,
    pub value: Option<&'c Typed<'a>>,
    /// In a handler: the event's fields, unless it has no payload type.
    pub event: Option<Option<&'c Members<'a, Property<'a>>>>,
    pub workflow_inputs: Option<&'c Members<'a, Property<'a>>>,
    /// The definition that asks for the type.
    pub slot: Option<&'c Property<'a>>,
    /// Errors are not reported, since the caller only wants to know whether there is one.
    pub is_probe: bool,
    /// The value is only compared or computed with, so the validation of its type does not apply.
    pub is_operand: bool,
    /// Run time may never evaluate it, so a call that faults is left for then.
    pub is_untaken: bool,
    /// It is an argument that cannot be a map, so a map that names a function is a call even with no `$`.
    pub takes_no_map: bool,
}

impl<'c, 'a> Context<'c, 'a> {
    pub fn new(this: &'c Cursor<'a>) -> Self {
        Self {
            this,
            prefers_part: false,
            value: None,
            event: None,
            workflow_inputs: None,
            slot: None,
            is_probe: false,
            is_operand: false,
            is_untaken: false,
            takes_no_map: false,
        }
    }

    pub fn probe(self) -> Self {
        Self { is_probe: true, ..self }
    }

    pub fn operand(self) -> Self {
        Self { is_operand: true, slot: None, ..self }
    }

    pub fn for_slot(self, slot: &'c Property<'a>) -> Self {
        Self { slot: Some(slot), ..self }
    }
}

impl Traits {
    #[inline]
    pub fn join(&mut self, other: Self) {
        self.is_invalid |= other.is_invalid;
        self.is_sensitive |= other.is_sensitive;
        self.size = self.size.saturating_add(other.size).saturating_add(1);
        self.depth = self.depth.max(other.depth);
        self.mutable = self.mutable.or(other.mutable);
    }

    /// Those of a list or map whose entries, together, have these.
    pub fn nested(self) -> Self {
        Self { depth: self.depth.saturating_add(1), ..self }
    }
}

impl<'a> Typed<'a> {
    #[inline]
    pub fn new(expr: Expr, schema: &Arc<Schema<'a>>) -> Self {
        let size = if let Expr::Literal(Value::String(text)) = &expr { text.len() as u32 } else { 8 };
        Self { expr, schema: schema.clone(), traits: Traits { size, ..Traits::default() } }
    }

    pub fn literal(value: impl Into<Value>, schema: &Arc<Schema<'a>>) -> Self {
        Self::new(Expr::Literal(value.into()), schema)
    }

    /// A value that has a type, and that only an actual instance would give.
    pub fn unknown(schema: &Arc<Schema<'a>>) -> Self {
        Self::new(Expr::Ref(Arc::default()), schema)
    }

    /// The value, if it is known and sound.
    #[inline]
    pub fn constant(&self) -> Option<&Value> {
        self.expr.as_literal().filter(|_| !self.traits.is_invalid)
    }

    pub fn is_unset(&self) -> bool {
        self.constant().is_some_and(Value::is_null)
    }
}

/// Of the definitions in a type, only the parameters of operations are checked with a `SELF` that prefers no part.
fn is_operation_input_in_type<'a>(node: Node<'a>, slot: &Property<'a>, cx: Context<'_, 'a>) -> bool {
    matches!(cx.this, Cursor::Sketch(_)) && !cx.prefers_part && !cx.is_probe && slot.preset() == Some(node)
}

impl<'a> Resolver<'a> {
    /// Checks a value against the type that its place needs.
    pub fn check(&mut self, node: Node<'a>, expected: &Arc<Schema<'a>>, cx: Context<'_, 'a>) -> Typed<'a> {
        if self.report.reach.is_recording {
            self.record_use(node, expected, cx.slot);
        }
        if node.kind() == Kind::Invalid || !self.spend(1, node) {
            return self.invalid();
        }
        let call = self.call_in(node, expected).or_else(|| self.call_without_dollar(node, expected, cx));
        // Only Simple Profile's functions can be written with no `$`, and none of them takes a map.
        let cx = Context { takes_no_map: call.is_some() && node.call().is_none(), ..cx };
        // The entries of a list or map count their own bytes.
        let builds_bytes = call.is_some() || node.is_scalar();
        let typed = match call {
            Some(call) => {
                let result = stacker::maybe_grow(STACK_RESERVE, STACK_SEGMENT, || self.call(call, expected, cx));
                self.fit(result, expected, node, cx)
            }
            None => {
                let mut typed = self.literal(node, expected, cx);
                typed.traits.is_invalid |=
                    typed.constant().is_some_and(|value| !self.validate(value, expected, node, cx));
                typed
            }
        };
        if let Some(observed) = self.report.observed.as_mut().filter(|_| !cx.is_probe) {
            observed.value(node, expected, &typed);
        }
        let Traits { is_invalid, size, depth, .. } = typed.traits;
        self.report.reach.is_unsound |= is_invalid && !cx.is_probe && self.report.reach.is_recording;
        for (limit, used) in [(Limit::ValueSize, size as usize), (Limit::Nesting, depth.into())] {
            if used > self.options.limits.get(limit) && !is_invalid {
                return self.give_up(limit, node);
            }
        }
        if !builds_bytes || self.spend_on_bytes(size, node) { typed } else { self.invalid() }
    }

    /// Checks a value against a built-in type.
    pub fn check_as(&mut self, node: Node<'a>, expected: TypeId, cx: Context<'_, 'a>) -> Typed<'a> {
        self.check(node, self.model.plain(expected), Context { slot: None, ..cx })
    }

    /// Checks the value of a property, attribute, field or parameter.
    pub fn check_slot(&mut self, node: Node<'a>, slot: &Property<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        if is_operation_input_in_type(node, slot, cx)
            && let Some(structure) = self.structure_for_string(node, slot, cx)
        {
            return structure;
        }
        let mut typed = self.check(node, &slot.schema, cx.for_slot(slot));
        typed.traits.is_sensitive |= slot.is_sensitive;
        if let (Some((declared @ (Mutability::Immutable | Mutability::Configurable), word)), Some(reason)) =
            (slot.mutability, typed.traits.mutable)
            && cx.event.is_none()
        {
            let message =
                format!("`{}` is {}, but its value depends on mutable data", slot.key.text(), declared.as_str());
            let diagnostic = self
                .mutable_chain(node, reason, message)
                .related(word.span(), format!("it is declared {} here", declared.as_str()));
            self.warn(cx, diagnostic.help("declare it `mutable`, or compute it from data that does not change"));
            typed.traits.mutable = None;
        }
        typed
    }

    pub fn invalid(&self) -> Typed<'a> {
        let mut typed = Typed::unknown(self.model.plain(TypeId::ANY));
        typed.traits.is_invalid = true;
        typed
    }

    /// Reports an error, and gives the value that stands in for the faulty one.
    #[cold]
    pub fn fault(&mut self, cx: Context<'_, 'a>, diagnostic: Diagnostic) -> Typed<'a> {
        self.warn(cx, diagnostic);
        self.invalid()
    }

    #[cold]
    pub fn warn(&mut self, cx: Context<'_, 'a>, diagnostic: Diagnostic) {
        match cx.is_probe {
            false => self.report.add(diagnostic),
            true if diagnostic.is_error() => self.probe_fault = Some(Box::new(diagnostic)),
            true => {}
        }
    }

    /// Reports a name that is not found, with the nearest that is.
    #[cold]
    pub fn unknown_name<'n>(
        &mut self,
        cx: Context<'_, 'a>,
        diagnostic: Diagnostic,
        name: &str,
        names: impl IntoIterator<Item = &'n str>,
    ) -> Typed<'a> {
        let diagnostic = if cx.is_probe { diagnostic } else { self.report.suggest(diagnostic, name, names) };
        self.fault(cx, diagnostic)
    }

    /// `found` says what the value is, as in `a string`.
    #[cold]
    pub fn mismatch(&self, node: Node<'a>, found: &str, expected: &Schema<'a>, cx: Context<'_, 'a>) -> Diagnostic {
        let wanted = self.model.describe(expected);
        let Some(slot) = cx.slot else {
            return at(Code::TypeMismatch, node, format!("this should be {wanted}, but it is {found}"));
        };
        let name = slot.key.text();
        let subject =
            if std::ptr::eq(&*slot.schema, expected) { format!("`{name}`") } else { format!("an entry of `{name}`") };
        let diagnostic = at(Code::TypeMismatch, node, format!("{subject} needs {wanted}, but this is {found}"));
        if self.model.scopes.is_builtin(slot.type_at) {
            diagnostic
        } else {
            diagnostic.related(slot.type_at.span(), "its type is declared here")
        }
    }

    pub fn reason(&mut self, read: Node<'a>, cause: Cause<'a>) -> Option<u32> {
        self.reasons.push(Reason { read, cause });
        Some(self.reasons.len() as u32 - 1)
    }

    /// A `depends-on-mutable` error that shows every read on the way to the mutable data.
    pub fn mutable_chain(&self, node: Node<'a>, reason: u32, message: String) -> Diagnostic {
        let next = |reason: &Reason<'a>| match reason.cause {
            Cause::Value(next) | Cause::Filter(next) => Some(self.reasons[next as usize]),
            Cause::Declared(_) | Cause::Event => None,
        };
        let chain: Vec<Reason<'a>> = std::iter::successors(Some(self.reasons[reason as usize]), next).collect();
        let mut diagnostic = at(Code::DependsOnMutable, node, message);
        let is_shown = |step: usize| step < SHOWN_READS || step + SHOWN_READS >= chain.len();
        for (step, Reason { read, cause }) in chain.iter().enumerate().filter(|(step, _)| is_shown(*step)) {
            let what = match cause {
                Cause::Declared(_) => "which is mutable",
                Cause::Value(_) => "whose value depends on the next read",
                Cause::Filter(_) => "whose target depends on the next read",
                Cause::Event => "which differs from event to event",
            };
            diagnostic = diagnostic.related(read.span(), format!("{}. reads `{}`, {what}", step + 1, read.text()));
            if let Cause::Declared(key) = cause
                && !self.model.scopes.is_builtin(*key)
                && key != read
            {
                diagnostic = diagnostic.related(key.span(), format!("`{}` is declared here", key.text()));
            }
        }
        diagnostic
    }
}

/// Values read other values on demand, so the stack grows on the heap as far as the `value-chain` limit lets it.
pub const STACK_RESERVE: usize = 1 << 20;
pub const STACK_SEGMENT: usize = 16 << 20;
