//! The calls that the small languages are lowered to where TOSCA has no function for them.

/// A call that no file can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lowered {
    /// A path such as `self.port`. The arguments are its segments.
    Path,
    /// The segment `[*]` of a path.
    AllIndexes,
    /// A part of a computed value. The arguments are that value and the segments that follow it.
    Select,
    /// As a key under `set`: the attribute as text, and the key of its entry.
    Entry,
    /// A comprehension. The arguments are its name, its list, its value, and its condition if it has one.
    For,
    /// A map with a computed key. The arguments are a key, its value, a key, and so on.
    Map,
    /// `if … then … else …`.
    If,
    /// `part in whole`.
    In,
    /// `+`, which adds numbers and joins strings or lists.
    Add,
    /// A unary `-`.
    Negate,
    /// Clauses of Simple Profile that must all hold. Unlike `and`, it may have none.
    AllOf,
    /// Clauses of Simple Profile of which one must hold. Unlike `or`, it may have none.
    AnyOf,
    /// The constraint `in_range`: a value, and a list of two bounds.
    InRange,
    /// The constraint `pattern`: a string, and a regular expression for the whole of it.
    Pattern,
    /// In a node filter: a property of the candidate, after the name of its capability if it has one.
    Candidate,
    /// A condition that goes to the orchestrator as it is.
    Opaque,
}

impl Lowered {
    /// What a message calls it where the file has no one word for it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Path => "path",
            Self::AllIndexes => "all",
            Self::Select => "select",
            Self::Entry => "entry",
            Self::For => "for",
            Self::Map => "map",
            Self::If => "if",
            Self::In => "in",
            Self::Add => "add",
            Self::Negate => "negate",
            Self::AllOf => "all_of",
            Self::AnyOf => "any_of",
            Self::InRange => "in_range",
            Self::Pattern => "pattern",
            Self::Candidate => "candidate",
            Self::Opaque => "opaque",
        }
    }
}

/// What a call that is added to the tree calls.
#[derive(Clone, Copy)]
pub(crate) enum Callee<'n> {
    Named(&'n str),
    Lowered(Lowered),
}

impl<'n> From<&'n str> for Callee<'n> {
    fn from(name: &'n str) -> Self {
        Self::Named(name)
    }
}

impl From<Lowered> for Callee<'_> {
    fn from(lowered: Lowered) -> Self {
        Self::Lowered(lowered)
    }
}
