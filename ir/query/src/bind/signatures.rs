//! Applies a signature of the table of built-ins: takes the arguments of a call, and returns the call with its type.
//!
//! The compiler applies the same signatures to templates. A query accepts more only where the row names a leniency.

use scarpia_grammar::expression::Expression;
use scarpia_ir::internal::{
    Base, Class, Comparison, Leniency, Row, Signature, Timestamp, TypeRule, Version, check_pattern,
};
use scarpia_ir::{Builtin, Expr, Operand, Schema, Value, evaluate};

use super::operators::is_literal;
use super::types::{list_of, plain};
use super::{Bound, Failure, Outcome, Scope};

/// The base that a leniency of the row lets this one stand for, or else itself.
fn stands_for(row: &Row, base: Base) -> Base {
    match base {
        Base::Version | Base::Timestamp if row.allows(Leniency::TextAsString) => Base::String,
        Base::Record if row.allows(Leniency::RecordAsMap) => Base::Map,
        _ => base,
    }
}

/// Whether a value of that base is of the right sort for a parameter, whatever the other arguments are.
fn admits(signature: &Signature, parameter: TypeRule, base: Base) -> bool {
    match parameter {
        _ if base == Base::Any => true,
        TypeRule::T => signature.class.admits(base),
        TypeRule::Plain(Base::Any) | TypeRule::EntryOfT | TypeRule::KeyOfT | TypeRule::KeysOfT => true,
        TypeRule::MeanOfT => matches!(base, Base::Float | Base::Scalar),
        TypeRule::Plain(Base::Float) => base.is_number(),
        TypeRule::Plain(wanted) => base == wanted,
        TypeRule::ListOf(_) | TypeRule::Texts => base == Base::List,
        TypeRule::Regex => base == Base::String,
    }
}

fn check_regex(arg: &Expression, value: &Bound) -> Outcome<()> {
    let Some(Value::String(pattern)) = value.expr.as_literal() else { return Ok(()) };
    check_pattern(pattern)
        .map_err(|problem| Failure::mismatch(&arg.range, format!("this pattern is not valid: {problem}")))
}

fn misfit(builtin: Builtin, arg: &Expression, wanted: &str, found: &str) -> Box<Failure> {
    Failure::mismatch(&arg.range, format!("`{}` needs {wanted} here, but this is {found}", builtin.name()))
}

impl Scope<'_, '_> {
    pub(super) fn apply_signature(&mut self, builtin: Builtin, signature: &Signature, args: &[Expression]) -> Outcome {
        let row = builtin.row();
        // The rows that came after `scarpia_1_0` have no leniencies, and type their literals as a template does.
        let is_strict = row.feature.is_some();
        let leader = if is_strict { self.leader(signature, args) } else { None };
        let mut bound: Vec<Bound> = Vec::with_capacity(args.len());
        for (arg, parameter) in args.iter().zip(signature.parameter_types()) {
            let hint = match parameter {
                TypeRule::EntryOfT => Some(self.entry(&self.type_variable(signature, &bound))),
                TypeRule::T if is_strict => leader.as_ref().map(|(_, leader)| leader.schema.clone()),
                _ => self.hint_from_first(&bound).cloned(),
            };
            let mut value = match &leader {
                Some((position, leader)) if *position == bound.len() => leader.clone(),
                _ => self.value(arg, hint.as_ref()),
            };
            if let Some(hint) = hint.filter(|hint| is_strict && self.is_text_for(arg, &value, hint)) {
                value.schema = hint;
            }
            let base = self.base(&value.schema);
            if !admits(signature, parameter, base) && !admits(signature, parameter, stands_for(row, base)) {
                return Err(misfit(builtin, arg, &self.noun(signature, parameter), &self.describe(&value.schema)));
            }
            bound.push(value);
        }
        let t = self.type_variable(signature, &bound);
        for ((arg, value), parameter) in args.iter().zip(&bound).zip(signature.parameter_types()) {
            if parameter == TypeRule::Regex {
                check_regex(arg, value)?;
            }
            if parameter == TypeRule::T && signature.class == Class::SEQUENCE {
                self.check_same_sequence(builtin, &t, arg, value)?;
            }
            if parameter == TypeRule::ListOf(&TypeRule::T) && !signature.class.admits(self.base(&t)) {
                let wanted = format!("a list of {}", signature.class.plural);
                return Err(misfit(builtin, arg, &wanted, &self.describe_with_entries(&value.schema)));
            }
            let fits = match parameter {
                TypeRule::KeysOfT if self.base(&value.schema) == Base::List => {
                    self.agree_strictly(&self.entry(&value.schema), &self.key(&t))
                }
                _ if is_strict => self.agree_strictly(&value.schema, &self.instantiate(parameter, &t)),
                _ => row.allows(Leniency::MixedEntries) || self.fits(parameter, &t, &value.schema),
            };
            if !fits {
                let wanted = self.describe_with_entries(&self.instantiate(parameter, &t));
                return Err(misfit(builtin, arg, &wanted, &self.describe_with_entries(&value.schema)));
            }
        }
        let schema = self.instantiate(signature.result, &t);
        if !is_strict {
            return Ok(self.finish_call(builtin, bound, schema));
        }
        let operand = match row.comparison {
            Some(Comparison::Arithmetic) => self.number_operand(&t),
            Some(_) => self.operand(&[&t]),
            None => None,
        };
        Ok(Bound { expr: Expr::call(builtin, operand, bound.into_iter().map(|arg| arg.expr).collect()), schema })
    }

    /// The first argument for `T` that has a type of its own, with its position. It says what the literals mean.
    fn leader(&mut self, signature: &Signature, args: &[Expression]) -> Option<(usize, Bound)> {
        let mut typed = args.iter().zip(signature.parameter_types());
        let position = typed.position(|(arg, parameter)| parameter == TypeRule::T && !is_literal(arg))?;
        Some((position, self.value(&args[position], None)))
    }

    /// Whether an argument is a way to write a value of the wanted type, as a string is for a version.
    fn is_text_for(&self, arg: &Expression, value: &Bound, wanted: &Schema) -> bool {
        let found = &value.schema;
        let entries_agree = self.agree(&self.entry(found), &self.entry(wanted));
        if !self.agree(found, wanted) || !entries_agree || self.agree_strictly(found, wanted) {
            return false;
        }
        // A template takes any string whose value it knows for a literal.
        let known = evaluate(&value.expr, &mut self.reader.fresh()).ok().filter(|_| self.base(found) == Base::String);
        match (self.base(wanted), known.as_ref().and_then(Value::as_str)) {
            (Base::Version, Some(text)) => Version::parse(text).is_some(),
            (Base::Timestamp, Some(text)) => Timestamp::parse(text).is_some(),
            _ => is_literal(arg),
        }
    }

    /// A first argument that is a list or a scalar says what the literals in the later ones mean.
    pub(super) fn hint_from_first<'s>(&self, earlier: &'s [Bound]) -> Option<&'s Schema> {
        let first = &earlier.first()?.schema;
        matches!(self.base(first), Base::List | Base::Scalar).then_some(first)
    }

    /// Builds the call. Its first argument says how the evaluator must read the operands.
    pub(super) fn finish_call(&self, builtin: Builtin, args: Vec<Bound>, schema: Schema) -> Bound {
        let operand = args.first().and_then(|first| match self.base(&first.schema) {
            Base::Bytes => Some(Operand::Bytes),
            _ => self.operand(&[&first.schema]),
        });
        Bound { expr: Expr::call(builtin, operand, args.into_iter().map(|arg| arg.expr).collect()), schema }
    }

    /// What `T` is: the type of its first argument that has one, or of a later float if that is an integer.
    fn type_variable(&self, signature: &Signature, args: &[Bound]) -> Schema {
        if let (Some(list), [TypeRule::ListOf(TypeRule::T), ..]) = (args.first(), signature.parameters) {
            return self.entry(&list.schema);
        }
        let typed = args.iter().zip(signature.parameter_types());
        let schemas = typed.filter(|(_, parameter)| *parameter == TypeRule::T).map(|(arg, _)| arg);
        let mut schemas =
            schemas.filter(|arg| arg.expr != Expr::default() || arg.schema.type_id != "any").map(|arg| &arg.schema);
        let Some(first) = schemas.next() else { return plain("any") };
        match self.base(first) {
            Base::Integer => schemas.find(|other| self.base(other) == Base::Float).unwrap_or(first).clone(),
            _ => first.clone(),
        }
    }

    fn instantiate(&self, rule: TypeRule, t: &Schema) -> Schema {
        match rule {
            TypeRule::Plain(base) => plain(base.type_id()),
            TypeRule::MeanOfT if self.base(t) == Base::Integer => plain("float"),
            TypeRule::T | TypeRule::MeanOfT => t.clone(),
            TypeRule::EntryOfT => self.entry(t),
            TypeRule::KeyOfT | TypeRule::KeysOfT => self.key(t),
            TypeRule::ListOf(entry) => list_of(self.instantiate(*entry, t)),
            TypeRule::Texts => list_of(plain("string")),
            TypeRule::Regex => plain("string"),
        }
    }

    /// Whether an argument that is of the right sort also goes with `T`, and has the right entries.
    fn fits(&self, parameter: TypeRule, t: &Schema, found: &Schema) -> bool {
        let entry = self.entry(found);
        if parameter == TypeRule::Texts && self.base(&entry).has_plain_text() {
            return true;
        }
        let wanted = self.instantiate(parameter, t);
        self.agree(found, &wanted) && self.agree(&entry, &self.entry(&wanted))
    }

    /// No leniency lets a string go with a list.
    fn check_same_sequence(&self, builtin: Builtin, t: &Schema, arg: &Expression, value: &Bound) -> Outcome<()> {
        let [wanted, found] = [t, &value.schema].map(|schema| self.base(schema));
        if wanted == Base::Any || found == Base::Any || (wanted == Base::List) == (found == Base::List) {
            return Ok(());
        }
        let message = format!("`{}` needs two strings or two lists", builtin.name());
        Err(Failure::mismatch(&arg.range, message).help("to look for one entry, write `ENTRY in LIST`"))
    }

    /// What a message calls the values that a parameter admits.
    fn noun(&self, signature: &Signature, parameter: TypeRule) -> String {
        match parameter {
            TypeRule::T => signature.class.singular.into(),
            _ => self.describe(&self.instantiate(parameter, &plain("any"))),
        }
    }

    fn describe_with_entries(&self, schema: &Schema) -> String {
        let entry = self.entry(schema);
        match self.base(&entry) {
            Base::Any => self.describe(schema),
            _ => format!("{} in which each entry is {}", self.describe(schema), self.describe(&entry)),
        }
    }
}
