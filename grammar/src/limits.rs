//! Limits on the size of input, far above real use, so that bad input ends in an error and not in a hang.

use crate::{Code, Diagnostic, Span};

macro_rules! limits {
    ($($variant:ident $name:literal $default:expr, $what:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Limit {
            $($variant,)*
        }

        impl Limit {
            pub const ALL: &'static [Limit] = &[$(Self::$variant),*];

            /// The name in `--limit NAME=NUMBER` and in scarpia.toml.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn default_value(self) -> usize {
                match self { $(Self::$variant => $default,)* }
            }

            /// What is counted.
            pub fn what(self) -> &'static str {
                match self { $(Self::$variant => $what,)* }
            }
        }
    };
}

limits! {
    FileSize "file-size" 128 << 20, "bytes in one TOSCA file";
    IrSize "ir-size" 1 << 30, "bytes in one IR or snapshot";
    Nesting "nesting" 100, "levels of lists and maps";
    AliasExpansion "alias-expansion" 5_000_000, "values that the aliases of one file stand for";
    ArchiveSize "archive-size" 1 << 30, "bytes unpacked from one archive";
    ArchiveEntries "archive-entries" 100_000, "entries in one archive";
    Imports "imports" 20_000, "files that one service imports";
    Instances "instances" 1_000_000, "node instances";
    Relationships "relationships" 2_000_000, "relationships, open requirements and their candidates";
    ValueSize "value-size" 16 << 20, "bytes in one evaluated value";
    ValueChain "value-chain" 120_000, "values that wait for each other";
    PatternCost "pattern-cost" 100_000_000, "steps to build one pattern or to match one value, and four times as many for all costly matches";
    Work "work" 20_000_000, "steps to evaluate one service";
    Diagnostics "diagnostics" 1_000, "diagnostics printed";
}

impl Limit {
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|limit| limit.name() == name)
    }
}

/// The value of every limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits([usize; Limit::ALL.len()]);

impl Default for Limits {
    fn default() -> Self {
        Self(std::array::from_fn(|at| Limit::ALL[at].default_value()))
    }
}

impl Limits {
    #[inline]
    pub fn get(&self, limit: Limit) -> usize {
        self.0[limit as usize]
    }

    pub fn set(&mut self, limit: Limit, value: usize) {
        self.0[limit as usize] = value;
    }

    /// The error for going past a limit at that place.
    pub fn exceeded(&self, limit: Limit, span: Span) -> Diagnostic {
        let name = limit.name();
        let value = self.get(limit);
        let message = format!("this goes past the limit `{name}`: more than {value} {}", limit.what());
        Diagnostic::new(Code::LimitExceeded, span, message).help(format!(
            "if that is meant, raise it with `--limit {name}=NUMBER`, or under `[limits]` in scarpia.toml"
        ))
    }
}
