//! The language in which a row of the table says what a built-in takes and gives.
//!
//! A signature has one type variable, `T`. The arguments whose parameter is `T`, or a list of `T`, decide what it is.
//! The other parameters and the result may be stated in terms of it.
//! The compiler and queries each apply this to their own types.

use std::fmt;

use crate::display::counted;

/// The built-in type that a type derives from, which says what its values are like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Base {
    Any,
    String,
    Integer,
    Float,
    Boolean,
    Bytes,
    Nil,
    Timestamp,
    Version,
    Range,
    List,
    Map,
    Scalar,
    /// A type with named fields.
    Record,
}

impl Base {
    /// The id of the built-in type. Records have none in common, and so count as `any`.
    pub fn type_id(self) -> &'static str {
        match self {
            Self::Any | Self::Record => "any",
            Self::String => "string",
            Self::Integer => "integer",
            Self::Float => "float",
            Self::Boolean => "boolean",
            Self::Bytes => "bytes",
            Self::Nil => "nil",
            Self::Timestamp => "timestamp",
            Self::Version => "version",
            Self::Range => "range",
            Self::List => "list",
            Self::Map => "map",
            Self::Scalar => "scalar",
        }
    }

    /// Whether it is a plain number, with no unit.
    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Float)
    }

    /// Whether its values, which are no strings, can still be joined as text.
    pub fn has_plain_text(self) -> bool {
        matches!(self, Self::Integer | Self::Float | Self::Version | Self::Timestamp)
    }
}

/// The types that `T` may be, and what a message calls them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class {
    bases: &'static [Base],
    /// One value of such a type.
    pub singular: &'static str,
    /// Several values that share such a type.
    pub plural: &'static str,
}

#[allow(missing_docs)]
impl Class {
    pub const ANY: Self = Self::new(&[Base::Any], "a value", "values");
    pub const INTEGER: Self = Self::new(&[Base::Integer], "an integer", "integers");
    pub const NUMBER: Self = Self::new(&[Base::Integer, Base::Float], "a number", "numbers");
    pub const QUANTITY: Self =
        Self::new(&[Base::Integer, Base::Float, Base::Scalar], "a number or a scalar", "numbers or scalars");
    pub const INTEGER_OR_SCALAR: Self =
        Self::new(&[Base::Integer, Base::Scalar], "an integer or a scalar", "integers or scalars");
    pub const ORDERED: Self = Self::new(
        &[Base::Integer, Base::Float, Base::Scalar, Base::String, Base::Version, Base::Timestamp],
        "a value that has an order",
        "values that have an order",
    );
    pub const TEXT: Self = Self::new(&[Base::String, Base::Version, Base::Timestamp], "a string", "strings");
    pub const LIST: Self = Self::new(&[Base::List], "a list", "lists");
    pub const MAP: Self = Self::new(&[Base::Map, Base::Record], "a map", "maps");
    pub const PLAIN_MAP: Self = Self::new(&[Base::Map], "a map", "maps");
    pub const COLLECTION: Self = Self::new(&[Base::List, Base::Map], "a list or a map", "lists or maps");
    pub const SEQUENCE: Self = Self::new(&[Base::String, Base::List], "a string or a list", "strings or lists");
    pub const SIZED: Self = Self::new(
        &[Base::String, Base::Bytes, Base::List, Base::Map],
        "a string, a list or a map",
        "strings, lists or maps",
    );

    pub const fn new(bases: &'static [Base], singular: &'static str, plural: &'static str) -> Self {
        Self { bases, singular, plural }
    }

    /// A value of type `any` is in every class, since only run time can tell.
    pub fn admits(&self, base: Base) -> bool {
        base == Base::Any || matches!(self.bases, [Base::Any]) || self.bases.contains(&base)
    }
}

/// The type of a parameter or of a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeRule {
    /// A built-in type, whatever `T` is.
    Plain(Base),
    /// The type variable.
    T,
    /// The type of the entries of `T`.
    EntryOfT,
    /// The type of the keys of `T`.
    KeyOfT,
    /// A list whose entries have that type.
    ListOf(&'static TypeRule),
    /// A list of strings, or of values that [have plain text](Base::has_plain_text).
    Texts,
    /// A string. If it is a constant, it must be a valid regular expression.
    Regex,
    /// A key of `T`, or a list of its keys.
    KeysOfT,
    /// `T`, but a float in place of an integer.
    MeanOfT,
}

impl TypeRule {
    /// Whether an argument for it says what `T` is.
    pub fn decides_t(self) -> bool {
        matches!(self, Self::T | Self::ListOf(Self::T))
    }

    /// Whether it means nothing until `T` is known.
    pub fn needs_t(self) -> bool {
        match self {
            Self::T | Self::EntryOfT | Self::KeyOfT | Self::KeysOfT | Self::MeanOfT => true,
            Self::ListOf(entry) => entry.needs_t(),
            Self::Plain(_) | Self::Texts | Self::Regex => false,
        }
    }
}

/// Which entries of its arguments a list or map that a call gives is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kept {
    /// So each entry of an argument must be valid where the result is used.
    AllEntries,
    /// So an entry of an argument need only have the right type.
    SomeEntries,
}

/// One way to call a built-in.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    /// The types of the arguments.
    pub parameters: &'static [TypeRule],
    /// Whether the last parameter may be given more than once.
    pub is_variadic: bool,
    /// What `T` may be.
    pub class: Class,
    /// The type of the result.
    pub result: TypeRule,
    /// If this is set, a place that needs a list or map says what `T` is.
    pub kept: Option<Kept>,
}

impl Signature {
    pub(super) const fn new(parameters: &'static [TypeRule], result: TypeRule) -> Self {
        Self { parameters, is_variadic: false, class: Class::ANY, result, kept: None }
    }

    pub(super) const fn variadic(self) -> Self {
        Self { is_variadic: true, ..self }
    }

    pub(super) const fn where_t(self, class: Class) -> Self {
        Self { class, ..self }
    }

    pub(super) const fn keeping(self, kept: Kept) -> Self {
        Self { kept: Some(kept), ..self }
    }

    /// How many arguments it takes.
    pub fn arity(&self) -> Arity {
        let fewest = self.parameters.len();
        Arity { fewest, most: if self.is_variadic { usize::MAX } else { fewest } }
    }

    /// The parameter of each argument in turn. The last one repeats without end.
    pub fn parameter_types(&self) -> impl Iterator<Item = TypeRule> + Clone + use<> {
        let last = self.parameters.last();
        self.parameters.iter().chain(last.into_iter().cycle()).copied()
    }

    /// Whether several arguments may have to share the type `T`.
    pub fn shares_t(&self) -> bool {
        let repeats_t = self.is_variadic && self.parameters.last() == Some(&TypeRule::T);
        repeats_t || self.parameters.iter().filter(|parameter| **parameter == TypeRule::T).count() > 1
    }
}

/// How many arguments a call takes. It displays as `1 argument`, `1 or 2 arguments`, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arity {
    /// At least so many.
    pub fewest: usize,
    /// At most so many. `usize::MAX` if there is no limit.
    pub most: usize,
}

impl Arity {
    /// Whether a call may have so many.
    pub fn admits(self, count: usize) -> bool {
        (self.fewest..=self.most).contains(&count)
    }
}

impl fmt::Display for Arity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { fewest, most } = *self;
        let least = counted(fewest, "argument");
        match most {
            usize::MAX => write!(f, "at least {least}"),
            _ if most == fewest => f.write_str(&least),
            _ if most == fewest + 1 => write!(f, "{fewest} or {most} arguments"),
            _ => write!(f, "{fewest} to {most} arguments"),
        }
    }
}
