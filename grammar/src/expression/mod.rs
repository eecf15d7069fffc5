//! The language inside `$( … )`: takes its text, and returns a tree with byte ranges, plus errors.
//!
//! Invariants: any text gives a tree, in which [`Kind::Error`] stands for what was reported. No tree is deeper than
//! [`MAX_DEPTH`], so callers may recurse over it.

mod display;
mod lexer;
mod offsets;
mod parser;
mod session;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use offsets::ScalarOffsets;

/// The most levels that a tree has.
pub const MAX_DEPTH: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub kind: Kind,
    /// Bytes of the text that was parsed, without parentheses around the whole.
    pub range: Range<usize>,
}

/// A minus sign on a number or a quantity is part of the literal.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    String(String),
    /// A number, one space and a unit: `4 GiB`.
    Quantity(String),
    List(Vec<Expression>),
    /// Keys with their values. A key that is one bare name is text, unless a comprehension binds that name.
    Map(Vec<[Expression; 2]>),
    /// `[VALUE for NAME in LIST if CONDITION]`
    For(Box<Comprehension>),
    /// A part of something that is no path, as in `sort(self.ports)[0]`.
    Select(Box<Expression>, Vec<Segment>),
    /// The first segment is a name. The caller reports one that it does not know.
    Path(Vec<Segment>),
    /// The name may have a namespace: `ns:name`.
    Call {
        name: String,
        name_range: Range<usize>,
        args: Vec<Expression>,
    },
    Unary(UnaryOperator, Box<Expression>),
    Binary(BinaryOperator, Box<[Expression; 2]>),
    /// Many operands in a row, with `or`, with `and`, with `*`, or with `+` and `-`. It is one level, however long.
    /// A few are nested [`Kind::Binary`] instead.
    Chain {
        first: Box<Expression>,
        rest: Vec<(BinaryOperator, Expression)>,
    },
    /// The condition, then the two branches.
    If(Box<[Expression; 3]>),
    /// Already reported.
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comprehension {
    pub value: Expression,
    pub name: String,
    pub name_range: Range<usize>,
    pub list: Expression,
    pub condition: Option<Expression>,
}

impl Expression {
    /// The name, if this is a path of one segment.
    pub fn as_bare_name(&self) -> Option<&str> {
        match &self.kind {
            Kind::Path(path) if let [Segment::Name(name, _)] = &path[..] => Some(name),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Segment {
    /// `.name`; the range leaves out the dot.
    Name(String, Range<usize>),
    /// `[expression]`
    Index(Expression),
    /// `[*]`; the range takes in the brackets.
    All(Range<usize>),
}

impl Segment {
    pub fn range(&self) -> Range<usize> {
        match self {
            Self::Name(_, range) | Self::All(range) | Self::Index(Expression { range, .. }) => range.clone(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOperator {
    Not,
    Negate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOperator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// How tightly a form binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    If,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Negation,
    Operand,
}

impl BinaryOperator {
    /// The operator as it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Or => "or",
            Self::And => "and",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::In => "in",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
        }
    }

    fn precedence(self) -> Precedence {
        match self {
            Self::Or => Precedence::Or,
            Self::And => Precedence::And,
            Self::Add | Self::Subtract => Precedence::Sum,
            Self::Multiply | Self::Divide | Self::Remainder => Precedence::Product,
            _ => Precedence::Comparison,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// Empty only where the text is blank.
    pub range: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

/// Parses what stands inside `$( )`, or a bare path. The errors come in the order of the text.
pub fn parse(text: &str) -> (Expression, Vec<SyntaxError>) {
    let (lexemes, errors) = lexer::lex(text);
    let (expression, mut errors) = parser::parse(text, lexemes, errors);
    errors.sort_by_key(|error| error.range.start);
    (expression, errors)
}
