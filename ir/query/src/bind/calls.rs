//! Checks calls of built-in and declared functions. The table of built-ins says which are special forms.

use std::ops::Range;
use std::sync::Arc;

use scarpia_grammar::expression::{Expression, MAX_DEPTH};
use scarpia_ir::internal::{Base, Class, Form};
use scarpia_ir::{Builtin, Expr, FunctionCall, Operand, Text, Value, build};

use super::operators::Sought;
use super::types::plain;
use super::{Bound, ErrorKind, Failure, Outcome, Scope};

/// Whether it can be called by name. The first calls that have syntax can, which is the leniency `IrCalls`.
fn has_name(builtin: Builtin) -> bool {
    builtin.row().form != Form::Syntax || builtin.row().feature.is_none()
}

impl Scope<'_, '_> {
    pub(super) fn call(&mut self, name: &str, at: &Range<usize>, args: &[Expression]) -> Outcome {
        let is_declared = self.reader.graph().ir().functions.contains_key(name);
        // A declared function wins over a built-in that came after `scarpia_1_0`.
        let builtin =
            Builtin::from_name(name).filter(|it| has_name(*it) && !(is_declared && it.row().feature.is_some()));
        let Some(builtin) = builtin else { return self.declared(name, at, args) };
        if builtin == Builtin::Now && self.binder.is_query {
            let failure = Failure::new(ErrorKind::UnknownFunction, at, "a query cannot call `now`".into());
            let failure = failure.help("a graph has no present time; write a timestamp, as in \"2025-01-31\"");
            return Err(Box::new(Failure { is_final: true, ..*failure }));
        }
        let row = builtin.row();
        let Some(signature) = row.signature(args.len()) else {
            let failure = Failure::mismatch(at, format!("`{name}` takes {}, but has {}", row.arity(), args.len()));
            return Err(Box::new(Failure { is_final: true, ..*failure }));
        };
        match row.form {
            Form::Ordinary | Form::Syntax | Form::Connective => self.apply_signature(builtin, signature, args),
            Form::Concat => Ok(self.concat(args)),
            Form::Addition | Form::Scaling if signature.is_variadic => self.total(builtin, at, args),
            Form::Equality | Form::Ordering | Form::Addition | Form::Scaling => {
                self.operation(builtin, name, [&args[0], &args[1]], at, None)
            }
            Form::ValueInList => self.membership(&args[0], &args[1], Sought::Entry),
            Form::EntryInCollection => self.membership(&args[1], &args[0], Sought::Entry),
        }
    }

    /// It joins lists if the first argument is one, and otherwise the text of any values.
    fn concat(&mut self, args: &[Expression]) -> Bound {
        let parts: Vec<Bound> = args.iter().map(|arg| self.value(arg, None)).collect();
        let schema = match parts.first() {
            Some(first) if matches!(self.base(&first.schema), Base::List | Base::Any) => first.schema.clone(),
            _ => plain("string"),
        };
        self.finish_call(Builtin::Concat, parts, schema)
    }

    /// One flat call, however many arguments it has, with the type that a chain of operators would have.
    fn total(&mut self, call: Builtin, at: &Range<usize>, operands: &[Expression]) -> Outcome {
        let mut args: Vec<Bound> = Vec::with_capacity(operands.len());
        for operand in operands {
            let instant = args.first().map(|first| &first.schema).filter(|it| self.base(it) == Base::Timestamp);
            let hint = self.hint_from_first(&args).or(instant);
            args.push(self.value(operand, hint));
        }
        if let (Builtin::Sum, [list]) = (call, &args[..])
            && self.base(&list.schema) == Base::List
        {
            return self.sum_of_list(list, &operands[0].range);
        }
        if call == Builtin::Sum
            && (2..=MAX_DEPTH).contains(&args.len())
            && args.iter().any(|arg| self.base(&arg.schema) == Base::Timestamp)
        {
            let mut terms = args.into_iter();
            let total = terms.next().and_then(|first| terms.try_fold(first, |a, b| self.time_sum(a, b)));
            return total.ok_or_else(|| Failure::mismatch(at, "`sum` can add only durations to a timestamp".into()));
        }
        let typed = |schema| Bound { expr: Expr::default(), schema };
        let mut types = args.iter().map(|arg| typed(arg.schema.clone()));
        let first = types.next().and_then(|first| self.arithmetic(Builtin::Product, first, typed(plain("integer"))));
        let total = first.and_then(|first| types.try_fold(first, |a, b| self.arithmetic(call, typed(a.schema), b)));
        match total {
            Some(Bound { expr: Expr::Call(last), schema }) if last.call == call || args.len() == 1 => Ok(Bound {
                expr: Expr::call(call, last.operand, args.into_iter().map(|arg| arg.expr).collect()),
                schema,
            }),
            _ => Err(Failure::mismatch(at, format!("`{}` needs numbers, or scalars that go together", call.name()))),
        }
    }

    fn sum_of_list(&self, list: &Bound, range: &Range<usize>) -> Outcome {
        let schema = self.entry(&list.schema);
        if !Class::QUANTITY.admits(self.base(&schema)) {
            let message = format!("`sum` needs numbers or scalars, but each entry is {}", self.describe(&schema));
            return Err(Failure::mismatch(range, message));
        }
        let operand = self.number_operand(&schema);
        let number = if operand == Some(Operand::Float) { Value::Float(0.0) } else { Value::Integer(0) };
        let zero = match self.data_type(&schema).and_then(|scalar| scalar.unit.clone()) {
            Some(unit) => Value::scalar(number, unit),
            None => number,
        };
        Ok(Bound { expr: Expr::call(Builtin::Total, operand, vec![list.expr.clone(), Expr::Literal(zero)]), schema })
    }

    fn declared(&mut self, name: &str, at: &Range<usize>, args: &[Expression]) -> Outcome {
        let functions = &self.reader.graph().ir().functions;
        let Some(function) = functions.get(name) else {
            let known = Builtin::ALL.iter().filter(|call| has_name(**call));
            let known = known.map(|call| Text::from(call.name())).chain(functions.keys().cloned());
            let failure = Failure::new(ErrorKind::UnknownFunction, at, format!("there is no function `{name}`"));
            return Err(Box::new(Failure { is_final: true, ..*failure.among(name, known) }));
        };
        let args = args.iter().map(|arg| self.value(arg, None).expr).collect();
        let schema = match &function.signatures[..] {
            [only] => only.result.clone(),
            _ => None,
        };
        let call = build!(FunctionCall { function: name.into(), args });
        Ok(Bound { expr: Expr::Function(Arc::new(call)), schema: schema.unwrap_or_else(|| plain("any")) })
    }
}
