//! The table of built-ins. The order of the rows is that of the JSON Schema, so a new row goes at the end.
//!
//! The comment of a row says what the call means in an IR, and goes into the JSON Schema. The editor shows it to
//! authors too, unless `described` gives them other words.

use super::Comparison::{Arithmetic, Equality, Order};
use super::Leniency::*;
use super::TypeRule::{EntryOfT, KeyOfT, KeysOfT, ListOf, MeanOfT, Plain, Regex, T, Texts};
use super::{Base, Class, Form, Kept, Row, Signature, TypeRule, builtins};
use crate::version::Feature::{Collections, Time};

const ANY: TypeRule = Plain(Base::Any);
const BOOLEAN: TypeRule = Plain(Base::Boolean);
const INTEGER: TypeRule = Plain(Base::Integer);
const FLOAT: TypeRule = Plain(Base::Float);
const STRING: TypeRule = Plain(Base::String);
const TIMESTAMP: TypeRule = Plain(Base::Timestamp);
const SCALAR: TypeRule = Plain(Base::Scalar);
const LIST: TypeRule = Plain(Base::List);
const MAP: TypeRule = Plain(Base::Map);

const fn takes(parameters: &'static [TypeRule], result: TypeRule) -> Signature {
    Signature::new(parameters, result)
}

const fn ordinary(signatures: &'static [Signature]) -> Row {
    Row::new(Form::Ordinary, signatures)
}

/// The checkers count the arguments of a special form by its signatures, and refine the types by their own rules.
const fn special(form: Form, signatures: &'static [Signature]) -> Row {
    Row::new(form, signatures)
}

const EXTREME: &[Signature] =
    &[takes(&[ListOf(&T)], T).where_t(Class::ORDERED), takes(&[T, T], T).variadic().where_t(Class::ORDERED)];

builtins! {
    /// The list of the arguments.
    List "list" => special(Form::Syntax, &[takes(&[], LIST), takes(&[ANY], LIST).variadic()])
        .lenient(&[IrCalls]),

    /// The map of the arguments, which are a key, its value, a key, and so on. Unset values are left out.
    Map "map" => special(Form::Syntax, &[takes(&[], MAP), takes(&[ANY], MAP).variadic()])
        .lenient(&[IrCalls]),

    /// The entry of a list or map at an index or key. Unset if there is none.
    Get "get" => special(Form::Syntax, &[takes(&[T, ANY], EntryOfT).where_t(Class::COLLECTION)])
        .lenient(&[IrCalls, RecordAsMap]),

    /// The second argument if the first is true, or else the third.
    If "if" => special(Form::Syntax, &[takes(&[BOOLEAN, T, T], T)])
        .lenient(&[TextAsString, RecordAsMap, MixedEntries]),

    /// False if any argument is false, or else unset if any is unset, or else true.
    And "and" => special(Form::Connective, &[takes(&[BOOLEAN], BOOLEAN).variadic()])
        .or_empty_in_ir()
        .described("Whether all the arguments are true."),

    /// True if any argument is true, or else unset if any is unset, or else false.
    Or "or" => special(Form::Connective, &[takes(&[BOOLEAN], BOOLEAN).variadic()])
        .or_empty_in_ir()
        .described("Whether any argument is true."),

    /// The opposite.
    Not "not" => ordinary(&[takes(&[BOOLEAN], BOOLEAN)])
        .described("The opposite of a boolean."),

    /// Whether exactly one of two is true.
    Xor "xor" => ordinary(&[takes(&[BOOLEAN, BOOLEAN], BOOLEAN)])
        .described("Whether exactly one of two booleans is true."),

    /// Whether two values are the same. Unset equals `null`.
    Equal "equal" => special(Form::Equality, &[takes(&[T, T], BOOLEAN)])
        .comparing(Equality)
        .lenient(&[TextAsString, RecordAsMap, MixedEntries])
        .described("Whether two values are the same, at every depth."),

    /// `>`.
    GreaterThan "greater_than" => special(Form::Ordering, &[takes(&[T, T], BOOLEAN).where_t(Class::ORDERED)])
        .comparing(Order)
        .lenient(&[TextAsString, OrderedBytes])
        .described("Whether the first value is above the second."),

    /// `>=`.
    GreaterOrEqual "greater_or_equal" => special(Form::Ordering, &[takes(&[T, T], BOOLEAN).where_t(Class::ORDERED)])
        .comparing(Order)
        .lenient(&[TextAsString, OrderedBytes])
        .described("Whether the first value is at least the second."),

    /// `<`.
    LessThan "less_than" => special(Form::Ordering, &[takes(&[T, T], BOOLEAN).where_t(Class::ORDERED)])
        .comparing(Order)
        .lenient(&[TextAsString, OrderedBytes])
        .described("Whether the first value is below the second."),

    /// `<=`.
    LessOrEqual "less_or_equal" => special(Form::Ordering, &[takes(&[T, T], BOOLEAN).where_t(Class::ORDERED)])
        .comparing(Order)
        .lenient(&[TextAsString, OrderedBytes])
        .described("Whether the first value is at most the second."),

    /// Whether the value is in the list.
    ValidValues "valid_values" => special(Form::ValueInList, &[takes(&[EntryOfT, T], BOOLEAN).where_t(Class::LIST)])
        .comparing(Equality)
        .lenient(&[TextAsString, FloatAmongIntegers, ValuesOfMap])
        .described("Whether a value is one of a list."),

    /// Whether the regular expression, the second argument, matches anywhere in the string.
    Matches "matches" => ordinary(&[takes(&[T, Regex], BOOLEAN).where_t(Class::TEXT)])
        .lenient(&[TextAsString])
        .described("Whether a string matches a regular expression, which is the second argument."),

    /// Whether the first string or list starts with the second.
    HasPrefix "has_prefix" => ordinary(&[takes(&[T, T], BOOLEAN).where_t(Class::SEQUENCE)])
        .comparing(Equality)
        .lenient(&[TextAsString, MixedEntries]),

    /// Whether the first string or list ends with the second.
    HasSuffix "has_suffix" => ordinary(&[takes(&[T, T], BOOLEAN).where_t(Class::SEQUENCE)])
        .comparing(Equality)
        .lenient(&[TextAsString, MixedEntries]),

    /// Whether the first string or list holds the second in one piece.
    Contains "contains" => ordinary(&[takes(&[T, T], BOOLEAN).where_t(Class::SEQUENCE)])
        .comparing(Equality)
        .lenient(&[TextAsString, MixedEntries]),

    /// Whether the list or map has the value.
    HasEntry "has_entry" =>
        special(Form::EntryInCollection, &[takes(&[T, EntryOfT], BOOLEAN).where_t(Class::COLLECTION)])
        .comparing(Equality)
        .lenient(&[TextAsString, FloatAmongIntegers])
        .described("Whether a list or map has a value among its entries."),

    /// Whether the map has the key.
    HasKey "has_key" => ordinary(&[takes(&[T, KeyOfT], BOOLEAN).where_t(Class::MAP)])
        .comparing(Equality)
        // The second is for `in`.
        .lenient(&[MixedEntries, RecordAsMap])
        .described("Whether a map has a key."),

    /// Whether the list or map has every value of the list.
    HasAllEntries "has_all_entries" => ordinary(&[takes(&[T, ListOf(&EntryOfT)], BOOLEAN).where_t(Class::COLLECTION)])
        .comparing(Equality)
        .lenient(&[RecordAsMap, MixedEntries])
        .described("Whether a list or map has every value of a list among its entries."),

    /// Whether the map has every key of the list.
    HasAllKeys "has_all_keys" => ordinary(&[takes(&[T, ListOf(&KeyOfT)], BOOLEAN).where_t(Class::MAP)])
        .comparing(Equality)
        .lenient(&[MixedEntries])
        .described("Whether a map has every key of a list."),

    /// Whether the list or map has any value of the list.
    HasAnyEntry "has_any_entry" => ordinary(&[takes(&[T, ListOf(&EntryOfT)], BOOLEAN).where_t(Class::COLLECTION)])
        .comparing(Equality)
        .lenient(&[RecordAsMap, MixedEntries])
        .described("Whether a list or map has any value of a list among its entries."),

    /// Whether the map has any key of the list.
    HasAnyKey "has_any_key" => ordinary(&[takes(&[T, ListOf(&KeyOfT)], BOOLEAN).where_t(Class::MAP)])
        .comparing(Equality)
        .lenient(&[MixedEntries])
        .described("Whether a map has any key of a list."),

    /// The number of characters, bytes or entries.
    Length "length" => ordinary(&[takes(&[T], INTEGER).where_t(Class::SIZED)])
        .lenient(&[RecordAsMap])
        .described("The number of characters of a string, or of entries of a list or map."),

    /// The lists as one list; or else the text of the arguments as one string.
    Concat "concat" =>
        special(Form::Concat, &[takes(&[T], T).variadic().where_t(Class::SEQUENCE).keeping(Kept::AllEntries)])
        .comparing(Equality)
        .or_empty_in_ir()
        // All but the first are for `+`.
        .lenient(&[ConcatAnything, TextAsString, MixedEntries])
        .described("The arguments as one string or, if they are lists, as one list."),

    /// The text of a list's entries as one string, with an optional separator.
    Join "join" => ordinary(&[takes(&[Texts], STRING), takes(&[Texts, STRING], STRING)])
        .with_arguments("a list and an optional separator")
        .lenient(&[TextAsString, MixedEntries])
        .described("The entries of a list as one string, with an optional separator between them."),

    /// The part of a string at an index, once it is cut at each of some characters.
    Token "token" => ordinary(&[takes(&[STRING, STRING, INTEGER], STRING)])
        .with_arguments("a string, its separators and an index")
        .lenient(&[TextAsString])
        .described("A part of a string, given the string, the characters to cut it at, and an index from 0."),

    /// The distinct entries of the lists, in order of first appearance.
    Union "union" => ordinary(&[takes(&[T], T).variadic().where_t(Class::LIST).keeping(Kept::AllEntries)])
        .comparing(Equality)
        .or_empty_in_ir()
        .lenient(&[MixedEntries])
        .described("The distinct entries of some lists, in order of first appearance."),

    /// The distinct entries of the first list that are in all the others.
    Intersection "intersection" =>
        ordinary(&[takes(&[T], T).variadic().where_t(Class::LIST).keeping(Kept::SomeEntries)])
        .comparing(Equality)
        .lenient(&[MixedEntries]),

    /// `+`, of any number of arguments.
    Sum "sum" => special(Form::Addition, &[takes(&[T], T).variadic().where_t(Class::QUANTITY)])
        .or_empty_in_ir()
        .described("The sum of some numbers or scalars. In `scarpia_1_1` also that of the set entries of one list."),

    /// `-`.
    Difference "difference" => special(Form::Addition, &[takes(&[T, T], T).where_t(Class::QUANTITY)])
        .described("The first number or scalar less the second."),

    /// `*`, of any number of arguments.
    Product "product" => special(Form::Scaling, &[takes(&[T], T).variadic().where_t(Class::QUANTITY)])
        .or_empty_in_ir()
        .described("The product of some numbers, or of a scalar and a number."),

    /// `/`: a float, or a scalar.
    Quotient "quotient" => special(Form::Scaling, &[takes(&[T, FLOAT], T).where_t(Class::QUANTITY)])
        .described("The first number or scalar divided by the second. Two integers give a float."),

    /// `%`, with the sign of the first argument.
    Remainder "remainder" => special(Form::Scaling, &[takes(&[T, INTEGER], T).where_t(Class::INTEGER_OR_SCALAR)])
        .lenient(&[FloatRemainder])
        .described("What is left when the first argument is divided by the second. It has the sign of the first."),

    /// The nearest integer. A half goes down.
    Round "round" => ordinary(&[takes(&[T], INTEGER).where_t(Class::NUMBER)]),

    /// The nearest integer at or below.
    Floor "floor" => ordinary(&[takes(&[T], INTEGER).where_t(Class::NUMBER)])
        .described("The nearest integer at or below a number."),

    /// The nearest integer at or above.
    Ceil "ceil" => ordinary(&[takes(&[T], INTEGER).where_t(Class::NUMBER)])
        .described("The nearest integer at or above a number."),

    /// A comprehension. The arguments are a name, a list, a condition and a value. For each entry of the list for which
    /// the condition is true, the result has the value. In both, `item` of that name gives the entry.
    For "for" => special(Form::Syntax, &[takes(&[STRING, LIST, BOOLEAN, T], ListOf(&T))])
        .needing(Collections),

    /// The entry that the nearest `for` of that name is at.
    Item "item" => special(Form::Syntax, &[takes(&[STRING], ANY)])
        .needing(Collections),

    /// The arguments are a condition, its value, a condition, and so on. It gives the list of the values whose
    /// condition is true, and does not evaluate the others.
    Keep "keep" => special(Form::Syntax, &[takes(&[], LIST), takes(&[ANY], LIST).variadic()])
        .needing(Collections),

    /// The second argument plus the set entries of the list.
    Total "total" => special(Form::Syntax, &[takes(&[ListOf(&T), T], T).where_t(Class::QUANTITY)])
        .comparing(Arithmetic)
        .needing(Collections),

    /// The least of the set entries of one list, or of several arguments. Unset if there is none.
    Min "min" => ordinary(EXTREME)
        .comparing(Order)
        .needing(Collections),

    /// The greatest of the set entries of one list, or of several arguments. Unset if there is none.
    Max "max" => ordinary(EXTREME)
        .comparing(Order)
        .needing(Collections),

    /// The mean of the set entries of a list: a float, or a scalar. Unset if there is none.
    Avg "avg" => ordinary(&[takes(&[ListOf(&T)], MeanOfT).where_t(Class::QUANTITY)])
        .comparing(Arithmetic)
        .needing(Collections),

    /// Whether any set entry of a list is true. False if there is none.
    Any "any" => ordinary(&[takes(&[ListOf(&BOOLEAN)], BOOLEAN)])
        .needing(Collections),

    /// Whether all set entries of a list are true. True if there is none.
    All "all" => ordinary(&[takes(&[ListOf(&BOOLEAN)], BOOLEAN)])
        .needing(Collections),

    /// The set entries of a list, the least first. Equal ones keep their order.
    Sort "sort" => ordinary(&[takes(&[ListOf(&T)], ListOf(&T)).where_t(Class::ORDERED)])
        .comparing(Order)
        .needing(Collections),

    /// The keys of a map as strings, in the order of their code points.
    Keys "keys" => ordinary(&[takes(&[T], ListOf(&STRING)).where_t(Class::PLAIN_MAP)])
        .needing(Collections),

    /// The values of a map, in the order of `keys`.
    Values "values" => ordinary(&[takes(&[T], ListOf(&EntryOfT)).where_t(Class::PLAIN_MAP)])
        .needing(Collections),

    /// The entries of some maps as one map. Of two entries with one key, the later stays whole.
    Merge "merge" => ordinary(&[takes(&[T], T).variadic().where_t(Class::PLAIN_MAP).keeping(Kept::AllEntries)])
        .needing(Collections),

    /// A map less some keys. Each argument after the map is a key, or a list of keys.
    Without "without" => ordinary(&[takes(&[T, KeysOfT], T).variadic().where_t(Class::PLAIN_MAP)])
        .needing(Collections),

    /// The first argument that is set. Those after it are not evaluated.
    Coalesce "coalesce" => ordinary(&[takes(&[T], T).variadic()])
        .needing(Collections),

    /// The present time. Only the condition and the activities of a handler can ask for it.
    Now "now" => ordinary(&[takes(&[], TIMESTAMP)])
        .needing(Time),

    /// The timestamp that is a duration later than the first argument, in UTC.
    Shift "shift" => special(Form::Syntax, &[takes(&[TIMESTAMP, SCALAR], TIMESTAMP)])
        .needing(Time),

    /// The duration by which the first timestamp is later than the second, in whole milliseconds.
    Elapsed "elapsed" => special(Form::Syntax, &[takes(&[TIMESTAMP, TIMESTAMP], SCALAR)])
        .needing(Time),
}
