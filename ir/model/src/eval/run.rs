//! One evaluation: walks an expression, reads only the arguments that are needed, and binds the names of `for`.

use super::weight::{bytes_up_to, own_bytes};
use super::{Environment, EvalError, apply, fault};
use crate::{Builtin, Call, Expr, Value};

/// Nested comprehensions multiply, so a few lines could otherwise run for hours.
const MAX_ENTRIES: usize = 10_000_000;
/// A call in a comprehension may go through a large value for each entry.
const MAX_BYTES_READ: u64 = 4 << 30;
/// It may also build one for each entry, and they are all in memory at once.
const MAX_BYTES_HELD: u64 = 256 << 20;

type Outcome = Result<Value, EvalError>;

/// The entry that a `for` is at.
struct Item<'x> {
    name: &'x Value,
    entry: Value,
}

pub(super) struct Run<'e, 'x, E: ?Sized> {
    environment: &'e mut E,
    /// The innermost last.
    items: Vec<Item<'x>>,
    /// How many entries all comprehensions have gone through.
    entries: usize,
    /// How many bytes the calls in comprehensions have gone through.
    bytes_read: u64,
    /// How many bytes those calls have built, less those that no result can still hold.
    bytes_held: u64,
    /// The values of the parts of a comprehension that are the same for every entry, by their address.
    /// Without it, `[x for x in all if x > avg(all)]` would take quadratic time.
    settled: Vec<(&'x Call, Value)>,
    /// The position in `items` of the outermost one that has been read.
    outermost_read: usize,
}

impl<'e, 'x, E: Environment + ?Sized> Run<'e, 'x, E> {
    pub fn new(environment: &'e mut E) -> Self {
        Self {
            environment,
            items: Vec::new(),
            entries: 0,
            bytes_read: 0,
            bytes_held: 0,
            settled: Vec::new(),
            outermost_read: usize::MAX,
        }
    }

    pub fn value(&mut self, expr: &'x Expr) -> Outcome {
        match expr {
            Expr::Literal(value) => Ok(value.clone()),
            Expr::Ref(reference) => self.environment.read(reference),
            Expr::Input(name) => self.environment.input(name),
            Expr::Variable(variable) => self.environment.variable(*variable),
            Expr::Function(call) => {
                let args = self.values(&call.args)?;
                self.environment.function(&call.function, &args)
            }
            Expr::Call(call) if self.items.is_empty() => self.call(call),
            Expr::Call(call) if is_costly(call.call) => self.remembered_call(call),
            Expr::Call(call) => self.weighed_call(call),
        }
    }

    fn values(&mut self, args: &'x [Expr]) -> Result<Vec<Value>, EvalError> {
        args.iter().map(|arg| self.value(arg)).collect()
    }

    fn holds(&mut self, condition: &'x Expr) -> Result<bool, EvalError> {
        Ok(self.value(condition)? == Value::Bool(true))
    }

    fn remembered_call(&mut self, call: &'x Call) -> Outcome {
        if let Some((_, value)) = self.settled.iter().find(|(known, _)| std::ptr::eq(*known, call)) {
            return Ok(value.clone());
        }
        let read_before = std::mem::replace(&mut self.outermost_read, usize::MAX);
        let outcome = self.weighed_call(call);
        if let (Ok(value), true) = (&outcome, self.outermost_read >= self.items.len()) {
            self.settled.push((call, value.clone()));
        }
        self.outermost_read = self.outermost_read.min(read_before);
        outcome
    }

    /// A call in a comprehension, whose result counts towards [`MAX_BYTES_HELD`].
    fn weighed_call(&mut self, call: &'x Call) -> Outcome {
        let before = self.bytes_held;
        let value = self.call(call)?;
        let built = if builds_its_result(call.call) { own_bytes(&value) } else { 0 };
        // What was built for the arguments is freed, unless the result holds on to it.
        let all_built = (self.bytes_held + built).saturating_sub(before);
        self.bytes_held = before + bytes_up_to(&value, all_built);
        if self.bytes_held > MAX_BYTES_HELD {
            return fault(format!("the comprehensions build more than {MAX_BYTES_HELD} bytes"));
        }
        Ok(value)
    }

    fn apply(&mut self, call: &Call, args: &[Value]) -> Outcome {
        if !self.items.is_empty() && goes_through_its_arguments(call.call) {
            self.bytes_read += args.iter().map(own_bytes).sum::<u64>();
            if self.bytes_read > MAX_BYTES_READ {
                return fault(format!("the comprehensions go through more than {MAX_BYTES_READ} bytes"));
            }
        }
        apply(call.call, call.operand, args)
    }

    fn call(&mut self, call: &'x Call) -> Outcome {
        match (call.call, call.args.as_slice()) {
            (Builtin::If, [condition, then, otherwise]) => {
                let taken = if self.holds(condition)? { then } else { otherwise };
                self.value(taken)
            }
            (Builtin::And | Builtin::Or, args) => self.connective(call.call, args),
            (Builtin::Coalesce, args) => self.first_set(args),
            (Builtin::Keep, args) if args.len().is_multiple_of(2) => self.keep(args),
            (Builtin::For, [Expr::Literal(name), list, condition, value]) => self.each(name, list, condition, value),
            (Builtin::Item, [Expr::Literal(name)]) => self.item(name),
            (Builtin::Now, []) => self.environment.now(),
            (_, [a, b]) => {
                let args = [self.value(a)?, self.value(b)?];
                self.apply(call, &args)
            }
            (_, args) => {
                let args = self.values(args)?;
                self.apply(call, &args)
            }
        }
    }

    /// An unknown argument does not stop `and` or `or`, since a later one may decide the result.
    fn connective(&mut self, call: Builtin, args: &'x [Expr]) -> Outcome {
        let decisive = Value::Bool(call == Builtin::Or);
        let mut result = Ok(Value::Bool(call == Builtin::And));
        for arg in args {
            match self.value(arg) {
                Ok(value) if value == decisive => return Ok(value),
                Ok(Value::Bool(_)) => {}
                Ok(Value::Null) => result = result.and(Ok(Value::Null)),
                Ok(_) => return fault(format!("`{}` needs booleans", call.name())),
                Err(EvalError::Unknown) => result = Err(EvalError::Unknown),
                Err(_) if result.is_err() => break,
                Err(error) => return Err(error),
            }
        }
        result
    }

    fn first_set(&mut self, args: &'x [Expr]) -> Outcome {
        for arg in args {
            let value = self.value(arg)?;
            if !value.is_null() {
                return Ok(value);
            }
        }
        Ok(Value::Null)
    }

    fn keep(&mut self, args: &'x [Expr]) -> Outcome {
        let mut kept = Vec::new();
        for pair in args.chunks_exact(2) {
            if self.holds(&pair[0])? {
                kept.push(self.value(&pair[1])?);
            }
        }
        Ok(kept.into_iter().collect())
    }

    fn each(&mut self, name: &'x Value, list: &'x Expr, condition: &'x Expr, value: &'x Expr) -> Outcome {
        let entries = match self.value(list)? {
            Value::List(entries) => entries,
            Value::Null => return Ok(Value::Null),
            _ => return fault("`for` needs a list"),
        };
        self.entries += entries.len();
        if self.entries > MAX_ENTRIES {
            return fault(format!("the comprehensions go through more than {MAX_ENTRIES} entries"));
        }
        let mut kept = Vec::new();
        for entry in entries.iter() {
            self.items.push(Item { name, entry: entry.clone() });
            let result = self.holds(condition).and_then(|holds| holds.then(|| self.value(value)).transpose());
            self.items.pop();
            kept.extend(result?);
        }
        Ok(kept.into_iter().collect())
    }

    /// A part of a comprehension can be folded alone, and its item is then not known.
    fn item(&mut self, name: &Value) -> Outcome {
        let position = self.items.iter().rposition(|item| item.name == name).ok_or(EvalError::Unknown)?;
        self.outermost_read = self.outermost_read.min(position);
        Ok(self.items[position].entry.clone())
    }
}

/// Whether a call goes through a whole list, and so is worth remembering.
fn is_costly(call: Builtin) -> bool {
    use Builtin as B;
    matches!(
        call,
        B::For | B::Keep | B::Total | B::Min | B::Max | B::Avg | B::Any | B::All | B::Sort | B::Keys | B::Values
    )
}

/// Whether a call takes longer for a larger argument.
fn goes_through_its_arguments(call: Builtin) -> bool {
    use Builtin as B;
    let searches = matches!(call, B::ValidValues | B::HasEntry | B::HasAllEntries | B::HasAnyEntry | B::Contains);
    let copies = matches!(call, B::Concat | B::Join | B::Token | B::Union | B::Intersection | B::Merge | B::Without);
    searches || copies || is_costly(call)
}

/// The others give a value that exists already. The list of a `for` counts towards [`MAX_ENTRIES`].
fn builds_its_result(call: Builtin) -> bool {
    use Builtin as B;
    !matches!(call, B::Item | B::Get | B::If | B::Coalesce | B::Min | B::Max | B::For)
}
