//! The built-in calls: one table that the compiler, queries, the verifier and the editor all read.
//!
//! A new built-in is a row in `table.rs`, an arm in `eval/calls.rs`, and an arm in each back end.
//! The build fails until each is there.

mod leniency;
mod signature;
mod table;

pub use leniency::Leniency;
pub use signature::{Arity, Base, Class, Kept, Signature, TypeRule};
pub use table::{Builtin, ExhaustiveBuiltin};

use crate::version::Feature;

/// How a call is typed. All but the first are special forms, for which the checkers have rules of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Its signatures say everything.
    Ordinary,
    /// A template cannot name it, and has syntax for it instead.
    Syntax,
    /// An argument that decides the result keeps the later ones from being evaluated.
    Connective,
    /// Either side may say what a literal on the other side means.
    Equality,
    /// As `Equality`, for values that have an order.
    Ordering,
    /// Either the value or the list may say what a literal in the other means.
    ValueInList,
    /// As `ValueInList`, with the collection first.
    EntryInCollection,
    /// It joins lists, or else text, by rules that depend on the dialect.
    Concat,
    /// Its result is the widest of its operands' types.
    Addition,
    /// One operand may be a scalar, and the others are plain numbers.
    Scaling,
}

/// How a call compares its operands or their entries, which decides whether it needs an [`Operand`](crate::Operand).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// It asks whether they are the same.
    Equality,
    /// It asks which comes first.
    Order,
    /// It compares nothing, but computes with numbers or scalars, which need one too.
    Arithmetic,
}

/// All that is known of a built-in, but for how to evaluate it.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// Whether the signatures alone type it.
    pub form: Form,
    /// By the number of arguments, the fewest first. No two take the same number.
    pub signatures: &'static [Signature],
    /// What it gives, as Markdown, for those who write templates.
    pub description: &'static str,
    /// What it takes, where a message can say more than how many arguments.
    pub arguments: Option<&'static str>,
    /// `None` if it compares nothing.
    pub comparison: Option<Comparison>,
    /// What queries and scenarios accept beyond the signatures.
    pub leniencies: &'static [Leniency],
    /// What an IR that calls it requires. Only `scarpia_1_1` has such a built-in, and a declared function wins over it.
    pub feature: Option<Feature>,
    /// Whether an IR may call it with no arguments, though an author may not.
    may_be_empty_in_ir: bool,
}

impl Row {
    const fn new(form: Form, signatures: &'static [Signature]) -> Self {
        assert!(!signatures.is_empty(), "a built-in needs a signature");
        Self {
            form,
            signatures,
            description: "",
            arguments: None,
            comparison: None,
            leniencies: &[],
            feature: None,
            may_be_empty_in_ir: false,
        }
    }

    const fn described(self, description: &'static str) -> Self {
        Self { description, ..self }
    }

    /// Gives it the comment of its row as its description, unless it has one of its own.
    const fn or_described(self, comment: &'static str) -> Self {
        if self.description.is_empty() { self.described(comment.trim_ascii()) } else { self }
    }

    const fn with_arguments(self, arguments: &'static str) -> Self {
        Self { arguments: Some(arguments), ..self }
    }

    const fn comparing(self, comparison: Comparison) -> Self {
        Self { comparison: Some(comparison), ..self }
    }

    const fn lenient(self, leniencies: &'static [Leniency]) -> Self {
        Self { leniencies, ..self }
    }

    const fn needing(self, feature: Feature) -> Self {
        Self { feature: Some(feature), ..self }
    }

    const fn or_empty_in_ir(self) -> Self {
        Self { may_be_empty_in_ir: true, ..self }
    }

    /// The signature that takes so many arguments.
    pub fn signature(&self, count: usize) -> Option<&'static Signature> {
        self.signatures.iter().find(|signature| signature.arity().admits(count))
    }

    /// How many arguments an author may give.
    pub fn arity(&self) -> Arity {
        let first = &self.signatures[0];
        let last = self.signatures.last().unwrap_or(first);
        Arity { fewest: first.arity().fewest, most: last.arity().most }
    }

    /// How many arguments a call in an IR may have.
    pub fn arity_in_ir(&self) -> Arity {
        if self.may_be_empty_in_ir { Arity { fewest: 0, ..self.arity() } } else { self.arity() }
    }

    /// Whether queries and scenarios have that leniency with this call.
    pub fn allows(&self, leniency: Leniency) -> bool {
        self.leniencies.contains(&leniency)
    }
}

// The macro that makes the enum has no place for `#[default]`.
#[allow(clippy::derivable_impls)]
impl Default for Builtin {
    fn default() -> Self {
        Self::List
    }
}

impl Builtin {
    /// The built-in that a template calls by that name.
    #[doc(hidden)]
    pub fn from_name_in_template(name: &str) -> Option<Self> {
        Self::from_name(name).filter(|builtin| builtin.row().form != Form::Syntax)
    }
}

/// Makes the enums and their lookups from rows of the form `/// Comment` `Variant "name" => row,`.
macro_rules! builtins {
    ($($(#[doc = $comment:literal])+ $variant:ident $name:literal => $row:expr,)*) => {
        /// The closed set of built-in calls.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[non_exhaustive]
        pub enum Builtin {
            $($(#[doc = $comment])+ #[serde(rename = $name)] $variant,)*
        }

        /// [`Builtin`] for a `match` with no `_` arm, so that a back end does not build until it handles each one.
        ///
        /// It grows whenever `Builtin` does, and so is outside the promise of a stable API.
        #[doc(hidden)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum ExhaustiveBuiltin {
            $($variant,)*
        }

        impl Builtin {
            /// Every call.
            pub const ALL: &'static [Builtin] = &[$(Self::$variant),*];

            /// The name in the document.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The call of that name.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The same built-in, for a `match` with no `_` arm.
            #[doc(hidden)]
            pub fn exhaustive(self) -> ExhaustiveBuiltin {
                match self {
                    $(Self::$variant => ExhaustiveBuiltin::$variant,)*
                }
            }

            /// Its row of the table.
            #[doc(hidden)]
            pub fn row(self) -> &'static Row {
                static ROWS: &[Row] = &[$($row.or_described(concat!($($comment),+))),*];
                &ROWS[self as usize]
            }
        }
    };
}
use builtins;
