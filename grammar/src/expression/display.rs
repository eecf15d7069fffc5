//! Prints an expression so that it parses back to the same tree, with no more parentheses than that takes.

use std::fmt::{Display, Formatter, Result, Write};

use super::{Expression, Kind, Precedence, Segment, UnaryOperator, lexer};

impl Expression {
    fn precedence(&self) -> Precedence {
        match &self.kind {
            Kind::If(_) => Precedence::If,
            Kind::Unary(UnaryOperator::Not, _) => Precedence::Not,
            Kind::Unary(UnaryOperator::Negate, _) => Precedence::Negation,
            Kind::Binary(operator, _) => operator.precedence(),
            Kind::Chain { rest, .. } if let Some((operator, _)) = rest.first() => operator.precedence(),
            _ => Precedence::Operand,
        }
    }

    /// Whether a minus sign before it would become part of it.
    fn is_unsigned_number(&self) -> bool {
        match &self.kind {
            Kind::Integer(value) => *value >= 0,
            Kind::Float(value) => value.is_sign_positive(),
            Kind::Quantity(text) => !text.starts_with('-'),
            _ => false,
        }
    }

    fn write(&self, f: &mut Formatter, needs_parentheses: bool) -> Result {
        if needs_parentheses { write!(f, "({self})") } else { self.fmt(f) }
    }
}

fn write_string(f: &mut Formatter, text: &str) -> Result {
    f.write_char('"')?;
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => write!(f, "{}", c.escape_default())?,
            _ if c.is_control() => write!(f, "\\u{:04x}", u32::from(c))?,
            _ => f.write_char(c)?,
        }
    }
    f.write_char('"')
}

fn write_items(f: &mut Formatter, open: char, items: &[Expression], close: char) -> Result {
    f.write_char(open)?;
    for (position, item) in items.iter().enumerate() {
        write!(f, "{}{item}", if position == 0 { "" } else { ", " })?;
    }
    f.write_char(close)
}

fn write_steps(f: &mut Formatter, steps: &[Segment]) -> Result {
    steps.iter().try_for_each(|segment| match segment {
        Segment::Name(name, _) if name.split(':').all(lexer::is_name) => write!(f, ".{name}"),
        Segment::Name(name, _) => f.write_char('[').and(write_string(f, name)).and(f.write_char(']')),
        Segment::Index(index) => write!(f, "[{index}]"),
        Segment::All(_) => f.write_str("[*]"),
    })
}

impl Display for Expression {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let own = self.precedence();
        match &self.kind {
            Kind::Null => f.write_str("null"),
            Kind::Bool(value) => write!(f, "{value}"),
            Kind::Integer(value) => write!(f, "{value}"),
            Kind::Float(value) => write!(f, "{value:?}"),
            Kind::String(text) => write_string(f, text),
            Kind::Quantity(text) => f.write_str(text),
            Kind::List(items) => write_items(f, '[', items, ']'),
            Kind::Map(entries) => {
                let entries: Vec<String> = entries.iter().map(|[key, value]| format!("{key}: {value}")).collect();
                write!(f, "{{{}}}", entries.join(", "))
            }
            Kind::For(parts) => {
                write!(f, "[{} for {} in {}", parts.value, parts.name, parts.list)?;
                if let Some(condition) = &parts.condition {
                    write!(f, " if {condition}")?;
                }
                f.write_char(']')
            }
            Kind::Select(whole, steps) => whole.write(f, whole.precedence() < own).and(write_steps(f, steps)),
            Kind::Path(path) => match &path[..] {
                [Segment::Name(start, _), steps @ ..] => f.write_str(start).and(write_steps(f, steps)),
                steps => write_steps(f, steps),
            },
            Kind::Call { name, args, .. } => f.write_str(name).and(write_items(f, '(', args, ')')),
            Kind::Unary(UnaryOperator::Not, operand) => {
                f.write_str("not ").and(operand.write(f, operand.precedence() < own))
            }
            Kind::Unary(UnaryOperator::Negate, operand) => {
                f.write_char('-').and(operand.write(f, operand.precedence() < own || operand.is_unsigned_number()))
            }
            Kind::Binary(operator, operands) => {
                let [left, right] = &**operands;
                let would_chain = own == Precedence::Comparison && left.precedence() == own;
                left.write(f, left.precedence() < own || would_chain)?;
                write!(f, " {} ", operator.symbol())?;
                right.write(f, right.precedence() <= own)
            }
            Kind::Chain { first, rest } => {
                first.write(f, first.precedence() <= own)?;
                for (operator, operand) in rest {
                    write!(f, " {} ", operator.symbol())?;
                    operand.write(f, operand.precedence() <= own)?;
                }
                Ok(())
            }
            Kind::If(parts) => write!(f, "if {} then {} else {}", parts[0], parts[1], parts[2]),
            Kind::Error => f.write_str("…"),
        }
    }
}
