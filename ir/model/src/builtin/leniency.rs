//! What queries and scenarios accept though templates refuse it. Released queries may rely on each, so they stay.
//!
//! A row of the table names the leniencies of its built-in. A new built-in needs none.

macro_rules! leniencies {
    ($($(#[doc = $comment:literal])+ $variant:ident $name:literal, $example:literal,)*) => {
        /// One way in which queries and scenarios accept more than templates.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Leniency {
            $($(#[doc = $comment])+ $variant,)*
        }

        impl Leniency {
            /// Every one.
            pub const ALL: &'static [Leniency] = &[$(Self::$variant),*];

            /// Its name in the manual.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// What is accepted, as Markdown.
            pub fn description(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!($($comment),+).trim_ascii(),)*
                }
            }

            /// An expression that only this lets through.
            pub fn example(self) -> &'static str {
                match self {
                    $(Self::$variant => $example,)*
                }
            }
        }
    };
}

leniencies! {
    /// A version or a timestamp stands for a string. Bytes do so where they are compared with one.
    TextAsString "text-as-string", "has_prefix(self.version, \"1.\")",
    /// A value of a data type with fields stands for a map.
    RecordAsMap "record-as-map", "length(self.record)",
    /// The entries of a list and the keys of a map may have any type.
    MixedEntries "mixed-entries", "union(self.integers, self.strings)",
    /// A float is looked for among integers, or an integer among floats.
    FloatAmongIntegers "float-among-integers", "self.float in self.integers",
    /// `valid_values` looks among the entries of a map.
    ValuesOfMap "values-of-map", "valid_values(1, self.map)",
    /// Bytes have the order of their Base64 text.
    OrderedBytes "ordered-bytes", "self.bytes < self.bytes",
    /// `%` takes floats.
    FloatRemainder "float-remainder", "7 % 2.5",
    /// `concat` joins the text of any values.
    ConcatAnything "concat-anything", "concat(\"up: \", self.boolean)",
    /// The calls `list`, `map` and `get` of the IR can be written by name.
    IrCalls "ir-calls", "get(self.integers, 0)",
    // The rest belong to no built-in.
    /// A unit may be written in any case.
    UnitCase "unit-case", "self.size > 1 kib",
    /// A quantity with nothing to give it a type has the first scalar type that knows its unit.
    BareQuantity "bare-quantity", "1 KiB",
    /// An index outside a list gives `null`, even if the list is a constant.
    IndexOutsideList "index-outside-list", "self.integers[9]",
    /// A `range` of Simple Profile is a list of its two bounds.
    RangeAsList "range-as-list", "length(self.range)",
}
