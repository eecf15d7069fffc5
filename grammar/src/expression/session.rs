//! The state of one parse: builds the nodes of the tree, keeps its depth within bounds, and words the errors.

use std::collections::HashSet;
use std::ops::Range;

use super::lexer::{Lexeme, Token};
use super::{BinaryOperator, Expression, Kind, MAX_DEPTH, Precedence, Segment, SyntaxError, UnaryOperator};

/// From this many operators in a row, they are a [`Kind::Chain`].
const LONG_CHAIN: usize = 32;

/// An expression on its way up through the grammar.
pub struct Node {
    pub expression: Expression,
    /// The range with any parentheses.
    pub outer: Range<usize>,
    pub depth: usize,
}

impl Node {
    pub fn leaf(kind: Kind, range: Range<usize>) -> Self {
        Self { expression: Expression { kind, range: range.clone() }, outer: range, depth: 1 }
    }

    fn is_bare_comparison(&self) -> bool {
        self.outer == self.expression.range
            && matches!(self.expression.kind, Kind::Binary(operator, _) if operator.precedence() == Precedence::Comparison)
    }
}

/// What stands between brackets.
pub struct Items {
    pub nodes: Vec<Node>,
    pub range: Range<usize>,
}

impl Items {
    fn into_expressions(self) -> (Vec<Expression>, usize) {
        let depth = self.nodes.iter().map(|node| node.depth).max().unwrap_or(0);
        (self.nodes.into_iter().map(|node| node.expression).collect(), depth)
    }
}

/// A binary operator, and the operand after it.
pub struct Link {
    pub operator: BinaryOperator,
    pub at: Lexeme,
    pub operand: Node,
}

impl Link {
    /// Whether the IR has a call that takes any number of such operands.
    fn can_be_flat(&self) -> bool {
        use BinaryOperator::{Add, And, Multiply, Or, Subtract};
        matches!(self.operator, Or | And | Add | Subtract | Multiply)
    }
}

/// What follows an operand.
pub enum Suffix {
    /// With no segment if the name after a dot is missing.
    Segment {
        segment: Option<Segment>,
        range: Range<usize>,
        depth: usize,
    },
    Arguments(Items),
}

pub struct Session {
    text: String,
    pub errors: Vec<SyntaxError>,
    /// How many expressions are open.
    pub nesting: usize,
    /// The token at which the grammar last stumbled. One mistake there gives one error.
    stumbled_at: Option<Lexeme>,
    is_too_deep: bool,
}

impl Session {
    pub fn new(text: &str, errors: Vec<SyntaxError>) -> Self {
        Self { text: text.into(), errors, nesting: 0, stumbled_at: None, is_too_deep: false }
    }

    pub fn text(&self, lexeme: Lexeme) -> &str {
        &self.text[lexeme.range()]
    }

    pub fn report(&mut self, range: Range<usize>, message: impl Into<String>, help: Option<&str>) {
        self.errors.push(SyntaxError { range, message: message.into(), help: help.map(Into::into) });
    }

    /// Keeps quiet about the token `found`.
    pub fn excuse(&mut self, found: Lexeme) {
        self.stumbled_at = Some(found);
    }

    pub fn expected(&mut self, what: &str, found: Lexeme, help: Option<&str>) {
        let last = self.text(found);
        let is_after_open_string = found.token == Token::End && last.starts_with(['"', '\'']) && self.blames(found);
        if self.stumbled_at == Some(found) || found.token == Token::Invalid || is_after_open_string {
            return self.excuse(found);
        }
        let message = match found.token {
            Token::End if last.trim().is_empty() => format!("expected {what}, but the expression is empty"),
            Token::End => format!("expected {what}, but the expression ends here"),
            Token::String => format!("expected {what}, found a string"),
            _ => format!("expected {what}, found `{last}`"),
        };
        self.excuse(found);
        self.report(found.range(), message, help);
    }

    fn blames(&self, lexeme: Lexeme) -> bool {
        self.errors.iter().any(|error| error.range == lexeme.range())
    }

    pub fn too_deep(&mut self, range: Range<usize>) -> Node {
        if !std::mem::replace(&mut self.is_too_deep, true) {
            let message = format!("this expression is more than {MAX_DEPTH} levels deep");
            let help =
                "each `else if`, `/` and `%` is a level too: look the value up in a map, or move a part to a property";
            self.report(range.clone(), message, Some(help));
        }
        Node::leaf(Kind::Error, range)
    }

    /// A node above children of that depth.
    pub fn parent(&mut self, kind: Kind, range: Range<usize>, depth: usize) -> Node {
        if depth >= MAX_DEPTH { self.too_deep(range) } else { Node { depth: depth + 1, ..Node::leaf(kind, range) } }
    }

    pub fn list(&mut self, items: Items) -> Node {
        let range = items.range.clone();
        let (expressions, depth) = items.into_expressions();
        self.parent(Kind::List(expressions), range, depth)
    }

    pub fn map(&mut self, entries: Vec<[Node; 2]>, range: Range<usize>) -> Node {
        let mut names = HashSet::new();
        for [key, _] in &entries {
            let name = match &key.expression.kind {
                Kind::String(text) => Some(text.as_str()),
                _ => key.expression.as_bare_name(),
            };
            if let Some(name) = name.filter(|name| !names.insert(*name)) {
                self.report(key.outer.clone(), format!("this map has the key `{name}` twice"), None);
            }
        }
        let depth = entries.iter().flatten().map(|node| node.depth).max().unwrap_or(0);
        let entries = entries.into_iter().map(|entry| entry.map(|node| node.expression)).collect();
        self.parent(Kind::Map(entries), range, depth)
    }

    pub fn unary(&mut self, prefix: Lexeme, operand: Node) -> Node {
        let operator = if prefix.token == Token::Not { UnaryOperator::Not } else { UnaryOperator::Negate };
        let kind = Kind::Unary(operator, Box::new(operand.expression));
        self.parent(kind, prefix.start..operand.outer.end, operand.depth)
    }

    /// Operands with operators of one precedence between them, which apply from the left.
    pub fn chain(&mut self, first: Node, links: Vec<Link>) -> Node {
        let flat = links.iter().take_while(|link| link.can_be_flat()).count();
        let mut links = links.into_iter();
        let mut node = if flat >= LONG_CHAIN { self.flat_chain(first, links.by_ref().take(flat)) } else { first };
        for link in links {
            node = self.binary(node, link.operator, link.at, link.operand);
        }
        node
    }

    fn flat_chain(&mut self, first: Node, links: impl Iterator<Item = Link>) -> Node {
        let mut range = first.outer;
        let mut depth = first.depth;
        let mut rest = Vec::new();
        for Link { operator, operand, .. } in links {
            range.end = operand.outer.end;
            depth = depth.max(operand.depth);
            rest.push((operator, operand.expression));
        }
        self.parent(Kind::Chain { first: Box::new(first.expression), rest }, range, depth)
    }

    fn binary(&mut self, left: Node, operator: BinaryOperator, at: Lexeme, right: Node) -> Node {
        let range = left.outer.start..right.outer.end;
        if operator.precedence() == Precedence::Comparison && left.is_bare_comparison() {
            let help = "join two comparisons with `and`, as in `a < b and b < c`";
            self.report(at.range(), "comparisons cannot be chained", Some(help));
            return Node::leaf(Kind::Error, range);
        }
        let depth = left.depth.max(right.depth);
        self.parent(Kind::Binary(operator, Box::new([left.expression, right.expression])), range, depth)
    }

    pub fn suffix(&mut self, base: Node, suffix: Suffix) -> Node {
        let (Suffix::Segment { range: at, .. } | Suffix::Arguments(Items { range: at, .. })) = &suffix;
        let at = at.clone();
        let range = base.outer.start..at.end;
        match (base.expression.kind, suffix) {
            (Kind::Error, _) | (_, Suffix::Segment { segment: None, .. }) => {}
            (Kind::Path(mut path), Suffix::Segment { segment: Some(segment), depth, .. }) => {
                path.push(segment);
                return self.parent(Kind::Path(path), range, depth.max(base.depth - 1));
            }
            (Kind::Select(whole, mut path), Suffix::Segment { segment: Some(segment), depth, .. }) => {
                path.push(segment);
                return self.parent(Kind::Select(whole, path), range, depth.max(base.depth - 1));
            }
            (
                kind @ (Kind::Call { .. } | Kind::List(_) | Kind::Map(_) | Kind::For(_) | Kind::If(_)),
                Suffix::Segment { segment: Some(segment), depth, .. },
            ) => {
                let whole = Box::new(Expression { kind, range: base.expression.range });
                return self.parent(Kind::Select(whole, vec![segment]), range, depth.max(base.depth));
            }
            (Kind::Path(path), Suffix::Arguments(items)) => match &path[..] {
                [Segment::Name(name, name_range)] => {
                    let (args, depth) = items.into_expressions();
                    let call = Kind::Call { name: name.clone(), name_range: name_range.clone(), args };
                    return self.parent(call, range, depth);
                }
                [.., Segment::Name(name, name_range)] => {
                    let help = format!("pass the value to the function: `{name}(VALUE)`");
                    self.report(name_range.start..at.end, "values have no methods", Some(&help));
                }
                _ => self.report(at, "only a function can be called", None),
            },
            (_, Suffix::Arguments(_)) => {
                self.report(at, "only a function can be called", Some("is an operator missing?"))
            }
            (_, Suffix::Segment { .. }) => {
                self.report(at, "only a path has fields and items", Some("a path starts at a name, such as `self`"));
            }
        }
        Node::leaf(Kind::Error, range)
    }

    pub fn number(&mut self, number: Lexeme, unit: Option<Lexeme>) -> Node {
        let range = number.start..unit.unwrap_or(number).end;
        let written = self.text(number);
        let sign = if written.starts_with('-') { "-" } else { "" };
        let digits = written.trim_start_matches('-').trim_start();
        let radix = [("0x", 16), ("0o", 8)].iter().find_map(|(mark, radix)| Some((digits.strip_prefix(mark)?, *radix)));
        let signed = format!("{sign}{}", radix.map_or(digits, |(digits, _)| digits));
        let kind = match (radix, unit) {
            (Some((_, radix)), None) => i64::from_str_radix(&signed, radix)
                .map(Kind::Integer)
                .map_err(|_| ("this is not a 64-bit integer", None)),
            (Some(_), Some(_)) => Err(("only a decimal number takes a unit", None)),
            _ if digits.matches('.').count() > 1 => {
                Err(("a number has at most one `.`", Some("a version or an address needs quotes, as in \"1.2.3\"")))
            }
            (_, Some(unit)) => Ok(Kind::Quantity(format!("{signed} {}", self.text(unit)))),
            _ if digits.contains(['.', 'e', 'E']) => match signed.parse::<f64>() {
                Ok(value) if value.is_finite() => Ok(Kind::Float(value)),
                _ => Err(("this number is too large for a float", None)),
            },
            _ => signed.parse().map(Kind::Integer).map_err(|_| {
                ("this integer does not fit in 64 bits", Some("add `.0` to make it a float, or quote it"))
            }),
        };
        let kind = kind.unwrap_or_else(|(message, help)| {
            self.report(range.clone(), message, help);
            Kind::Error
        });
        Node::leaf(kind, range)
    }

    /// A backslash that starts no escape stays, so that a pattern such as `"\d+"` means what it says.
    pub fn string(&mut self, lexeme: Lexeme) -> Node {
        let mut rest = &self.text[lexeme.start + 1..lexeme.end - 1];
        let mut value = String::with_capacity(rest.len());
        while let Some((before, after)) = rest.split_once('\\') {
            let (c, length) = escape(after).unwrap_or(('\\', 0));
            value.push_str(before);
            value.push(c);
            rest = &after[length..];
        }
        Node::leaf(Kind::String(value + rest), lexeme.range())
    }
}

/// The character that the text after a backslash stands for, and how many bytes say so.
fn escape(text: &str) -> Option<(char, usize)> {
    let c = match text.chars().next()? {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'u' => {
            let digits = text.get(1..5).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
            return Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, 5));
        }
        c @ ('\\' | '"' | '\'') => c,
        _ => return None,
    };
    Some((c, 1))
}
