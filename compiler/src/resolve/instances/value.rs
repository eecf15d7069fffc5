//! A checked value: its expression, its type, and what it passes on to the values computed from it.

use crate::declare::Schema;
use scarpia_ir::Expr;
use scarpia_ir::Value;
use std::sync::Arc;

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
    /// Why it can change at run time: a position in `Evaluator::reasons`.
    pub mutable: Option<u32>,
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
