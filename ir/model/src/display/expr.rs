//! Prints expressions and references.

use super::value::duration;
use super::{SENSITIVE, ValueStyle};
use crate::eval::time::milliseconds;
use crate::{Builtin, Call, Expr, Ref, Step, Value, Variable};

/// How an expression is worded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ExprStyle {
    /// With operators and whole paths, as in plans and the API: `self.capabilities.host.num_cpus > 1`.
    #[default]
    Operators,
    /// With calls and short references, as in the message of a failed validation: `greater_than(self.num_cpus, 1)`.
    Calls,
}

/// Tells a printer what it must hide.
pub trait Sensitivity {
    /// Whether the reference leads to a sensitive slot.
    fn is_secret_reference(&self, reference: &Ref) -> bool;

    /// Whether the input of the service is sensitive.
    fn is_secret_input(&self, name: &str) -> bool;

    /// Whether the expression names a sensitive slot or input.
    fn reads_secret(&self, expr: &Expr) -> bool {
        let mut found = false;
        expr.walk(&mut |part| match part {
            Expr::Ref(reference) => found |= self.is_secret_reference(reference),
            Expr::Input(name) => found |= self.is_secret_input(name),
            _ => {}
        });
        found
    }
}

/// The ids of the nodes that a relationship joins.
#[derive(Clone, Copy)]
pub struct Ends<'a> {
    /// Prints as `source`.
    pub source: &'a str,
    /// Prints as `target`.
    pub target: &'a str,
}

/// Prints what belongs to one entity. It says `self` for that entity, so the instances of a template read alike.
#[derive(Clone, Copy, Default)]
pub struct Printer<'a> {
    /// The id of the entity.
    pub this: &'a str,
    /// Its ends, if it is a relationship.
    pub ends: Option<Ends<'a>>,
    /// With it, all that touches a secret is hidden: inputs, payloads, and the expressions that read or write one.
    pub secrets: Option<&'a dyn Sensitivity>,
    /// How expressions are worded.
    pub style: ExprStyle,
}

/// Where an expression stands, which decides whether it needs parentheses.
#[derive(Clone, Copy)]
enum Position {
    Alone,
    Operand,
}

impl Position {
    fn enclose(self, operation: String) -> String {
        match self {
            Self::Alone => operation,
            Self::Operand => format!("({operation})"),
        }
    }
}

/// The operator of a call, with its spaces. A call that has none prints by its name.
fn infix(call: Builtin) -> Option<&'static str> {
    Some(match call {
        Builtin::And => " and ",
        Builtin::Or => " or ",
        Builtin::Equal => " == ",
        Builtin::GreaterThan => " > ",
        Builtin::GreaterOrEqual => " >= ",
        Builtin::LessThan => " < ",
        Builtin::LessOrEqual => " <= ",
        Builtin::ValidValues => " in ",
        Builtin::Sum | Builtin::Shift => " + ",
        Builtin::Difference | Builtin::Elapsed => " - ",
        Builtin::Product => " * ",
        Builtin::Quotient => " / ",
        Builtin::Remainder => " % ",
        _ => return None,
    })
}

impl Printer<'_> {
    /// An expression on one line.
    pub fn expr(&self, expr: &Expr) -> String {
        if self.secrets.is_some_and(|secrets| secrets.reads_secret(expr)) {
            return SENSITIVE.into();
        }
        self.expr_at(expr, Position::Alone)
    }

    /// A reference, as a path with dots.
    pub fn reference(&self, reference: &Ref) -> String {
        match self.style {
            ExprStyle::Operators => self.whole_path(reference),
            ExprStyle::Calls => {
                let entity = reference.entity.as_deref().unwrap_or("self");
                let member = reference.property.as_deref().or(reference.attribute.as_deref());
                format!("{entity}.{}", member.unwrap_or("…"))
            }
        }
    }

    pub(super) fn entity(&self, id: &str) -> String {
        // The id of a relationship is that of its source, a dot, the requirement and an index.
        match (id.strip_prefix(self.this), self.ends) {
            (Some(""), _) => "self".into(),
            (Some(requirement), _) if requirement.starts_with('.') => {
                format!("self.requirements{}", requirement.strip_suffix("[0]").unwrap_or(requirement))
            }
            (_, Some(ends)) if id == ends.source => "source".into(),
            (_, Some(ends)) if id == ends.target => "target".into(),
            _ => id.into(),
        }
    }

    fn whole_path(&self, reference: &Ref) -> String {
        let start = reference.entity.as_deref().or(reference.requirement.as_deref());
        let mut path = self.entity(start.unwrap_or(self.this));
        for step in &reference.via {
            match step {
                Step::Source => path.push_str(".source"),
                Step::Target => path.push_str(".target"),
                Step::TargetCapability => path.push_str(".capability"),
                Step::Host => path.push_str(".host"),
                Step::Incoming => path.push_str(".relationships"),
                Step::Outgoing(name) => path.push_str(&format!(".requirements.{name}")),
                Step::Capability(name) => path.push_str(&format!(".capabilities.{name}")),
                Step::Index(index) => path.push_str(&format!("[{index}]")),
            }
        }
        let members = [
            (".capabilities.", &reference.capability),
            (".interfaces.", &reference.interface),
            (".artifacts.", &reference.artifact),
            (".available.", &reference.allocation),
            (".", &reference.property),
            (".", &reference.attribute),
        ];
        for (prefix, name) in members {
            if let Some(name) = name {
                path.push_str(prefix);
                path.push_str(name);
            }
        }
        path
    }

    fn expr_at(&self, expr: &Expr, position: Position) -> String {
        match expr {
            Expr::Literal(value) => super::value(value, ValueStyle::Literal),
            Expr::Ref(reference) => self.reference(reference),
            Expr::Input(name) => format!("inputs.{name}"),
            Expr::Variable(Variable::Value) => "value".into(),
            Expr::Variable(Variable::Event) => "event".into(),
            Expr::Variable(Variable::Inputs) => "inputs".into(),
            Expr::Function(call) => self.call_by_name(&call.function, &call.args),
            Expr::Call(call) => match self.style {
                ExprStyle::Operators => self.call_with_operators(call, position),
                ExprStyle::Calls => self.call_by_name(call.call.name(), &call.args),
            },
        }
    }

    fn call_by_name(&self, name: &str, args: &[Expr]) -> String {
        format!("{name}({})", self.joined(args, ", ", Position::Alone))
    }

    fn call_with_operators(&self, call: &Call, position: Position) -> String {
        let alone = |expr| self.expr_at(expr, Position::Alone);
        let operand = |expr| self.expr_at(expr, Position::Operand);
        match (call.call, &call.args[..]) {
            (Builtin::List, items) => format!("[{}]", self.joined(items, ", ", Position::Alone)),
            (Builtin::Map, args) => {
                let entries: Vec<_> = args.chunks(2).map(|entry| self.joined(entry, ": ", Position::Operand)).collect();
                format!("{{{}}}", entries.join(", "))
            }
            (Builtin::Get, [whole, Expr::Literal(Value::String(key))]) if is_word(key) => {
                format!("{}.{key}", operand(whole))
            }
            (Builtin::Get, [whole, key]) => format!("{}[{}]", operand(whole), alone(key)),
            (Builtin::If, [condition, yes, no]) => {
                position.enclose(format!("if {} then {} else {}", alone(condition), alone(yes), alone(no)))
            }
            (Builtin::For, [Expr::Literal(name), list, condition, value]) => {
                format!("[{} for {} in {}{}]", alone(value), name.to_text(), operand(list), self.proviso(condition))
            }
            (Builtin::Item, [Expr::Literal(name)]) => name.to_text().to_string(),
            (Builtin::Keep, args) if args.len().is_multiple_of(2) => {
                let entries: Vec<_> = args.chunks(2).map(|pair| alone(&pair[1]) + &self.proviso(&pair[0])).collect();
                format!("[{}]", entries.join(", "))
            }
            (Builtin::Shift, [start, Expr::Literal(length)]) if let Some(length @ ..0) = milliseconds(length) => {
                position.enclose(format!("{} - {}", operand(start), duration(-i128::from(length))))
            }
            (Builtin::Total, [list, _]) => format!("sum({})", alone(list)),
            (Builtin::Not, [Expr::Call(inner)]) if inner.call == Builtin::Equal => {
                position.enclose(self.joined(&inner.args, " != ", Position::Operand))
            }
            (Builtin::Not, [negated]) => position.enclose(format!("not {}", operand(negated))),
            (builtin, operands @ [_, _, ..]) if let Some(operator) = infix(builtin) => {
                position.enclose(self.joined(operands, operator, Position::Operand))
            }
            (builtin, args) => self.call_by_name(builtin.name(), args),
        }
    }

    /// ` if CONDITION`, or nothing if it is always true.
    fn proviso(&self, condition: &Expr) -> String {
        match condition {
            Expr::Literal(Value::Bool(true)) => String::new(),
            _ => format!(" if {}", self.expr_at(condition, Position::Alone)),
        }
    }

    fn joined(&self, exprs: &[Expr], separator: &str, position: Position) -> String {
        let texts: Vec<_> = exprs.iter().map(|expr| self.expr_at(expr, position)).collect();
        texts.join(separator)
    }
}

fn is_word(key: &str) -> bool {
    key.chars().all(|c| c.is_alphanumeric() || c == '_')
}
