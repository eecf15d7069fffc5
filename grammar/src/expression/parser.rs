//! The grammar: takes tokens, and returns a tree.
//!
//! Invariant: a rule that has taken a token does not fail. It reports what is missing and goes on, so nothing is parsed
//! twice. Errors go to the [`Session`], so rules are joined with `then`: chumsky skips the closures of ignored rules.

use chumsky::input::{InputRef, MapExtra, Stream};
use chumsky::inspector::SimpleState;
use chumsky::prelude::*;

use super::lexer::{Lexeme, Token};
use super::session::{Items, Link, Node, Session, Suffix};
use super::{BinaryOperator, Expression, Kind, MAX_DEPTH, Precedence, Segment, SyntaxError};

/// Owns its tokens, so that one parser serves every text.
type Tokens = Stream<std::vec::IntoIter<Lexeme>>;
type Extra = extra::Full<EmptyErr, SimpleState<Session>, ()>;
type Rule<O> = Boxed<'static, 'static, Tokens, O, Extra>;
type Cursor<'p> = InputRef<'static, 'p, Tokens, Extra>;
type Context<'p> = MapExtra<'static, 'p, Tokens, Extra>;

const MINUS: Token = Token::Operator(BinaryOperator::Subtract);
const KIB: usize = 1024;

thread_local! {
    static PARSER: Rule<Node> = whole();
}

pub fn parse(text: &str, lexemes: Vec<Lexeme>, errors: Vec<SyntaxError>) -> (Expression, Vec<SyntaxError>) {
    let mut session = SimpleState(Session::new(text, errors));
    let node = PARSER.with(|parser| parser.parse_with_state(Stream::from_iter(lexemes), &mut session).into_output());
    let node = node.unwrap_or_else(|| {
        session.report(0..text.len(), "this is not an expression", None);
        Node::leaf(Kind::Error, 0..text.len())
    });
    (node.expression, session.0.errors)
}

fn token(wanted: Token) -> impl Parser<'static, Tokens, Lexeme, Extra> + Clone {
    any().filter(move |lexeme: &Lexeme| lexeme.token == wanted)
}

/// No rule but the outermost takes [`Token::End`], so there always is a next token.
fn peek(cursor: &mut Cursor) -> Lexeme {
    cursor.peek().unwrap_or(Lexeme { token: Token::End, start: 0, end: 0 })
}

/// Skips to the first token outside brackets that `stops` accepts, or to a bracket that closes something else.
fn skip_until(cursor: &mut Cursor, stops: impl Fn(Token) -> bool) -> Lexeme {
    let mut open = 0_usize;
    loop {
        let next = peek(cursor);
        match next.token {
            Token::End => return next,
            token if open == 0 && stops(token) => return next,
            Token::CloseParenthesis | Token::CloseBracket if open == 0 => return next,
            Token::CloseParenthesis | Token::CloseBracket => open -= 1,
            Token::OpenParenthesis | Token::OpenBracket => open += 1,
            _ => {}
        }
        cursor.skip();
    }
}

/// Goes on to a token that `stops` accepts, and reports what is in the way. `node` cannot be trusted if anything is.
fn finish(cursor: &mut Cursor, node: Node, expected: &str, stops: impl Fn(Token) -> bool) -> Node {
    let found = peek(cursor);
    if stops(found.token) {
        return node;
    }
    let help = match found.token {
        Token::Not => Some("to say that a value is not in a list, write `not VALUE in LIST`"),
        Token::If => Some("the condition comes first: `if CONDITION then A else B`"),
        _ => None,
    };
    cursor.state().expected(expected, found, help);
    let stop = skip_until(cursor, stops);
    cursor.state().excuse(stop);
    if stop == found { node } else { Node::leaf(Kind::Error, node.outer.start..found.end) }
}

/// Takes the bracket at which [`finish`] stopped, even the wrong one, and says where it ends.
fn close(cursor: &mut Cursor) -> usize {
    let next = peek(cursor);
    if next.token != Token::End {
        cursor.skip();
    }
    next.end
}

/// One expression between brackets.
fn enclosed(open: Token, closer: Token, expected: &'static str, expression: Rule<Node>) -> Rule<Node> {
    let inner = custom(move |cursor| {
        let node = cursor.parse(&expression)?;
        Ok((finish(cursor, node, expected, |token| token == closer), close(cursor)))
    });
    token(open).then(inner).map(|(open, (node, end))| Node { outer: open.start..end, ..node }).boxed()
}

/// Expressions between brackets, with commas between them, and perhaps one after the last.
fn items(open: Token, closer: Token, expected: &'static str, expression: Rule<Node>) -> Rule<Items> {
    let inner = custom(move |cursor| {
        let mut nodes = Vec::new();
        while peek(cursor).token != closer {
            let node = cursor.parse(&expression)?;
            nodes.push(finish(cursor, node, expected, |token| token == closer || token == Token::Comma));
            if peek(cursor).token != Token::Comma {
                break;
            }
            cursor.skip();
        }
        Ok((nodes, close(cursor)))
    });
    token(open).then(inner).map(|(open, (nodes, end))| Items { nodes, range: open.start..end }).boxed()
}

fn conditional(expression: Rule<Node>) -> Rule<Node> {
    let branch = |keyword: Token, expected: &'static str, help: &'static str| {
        let missing = custom(move |cursor: &mut Cursor| {
            let found = peek(cursor);
            cursor.state().expected(expected, found, Some(help));
            Ok(Node::leaf(Kind::Error, found.range()))
        });
        token(keyword).ignore_then(expression.clone()).or(missing)
    };
    token(Token::If)
        .then(expression.clone())
        .then(branch(Token::Then, "`then`", "a choice is written `if CONDITION then A else B`"))
        .then(branch(Token::Else, "`else`", "an `if` always has a value: add `else null` if there is no other"))
        .map_with(|(((keyword, condition), yes), no), context: &mut Context| {
            let (range, depth) = (keyword.start..no.outer.end, condition.depth.max(yes.depth).max(no.depth));
            let parts = [condition, yes, no].map(|node| node.expression);
            context.state().parent(Kind::If(Box::new(parts)), range, depth)
        })
        .boxed()
}

fn suffix(expression: Rule<Node>) -> Rule<Suffix> {
    let name = custom(|cursor: &mut Cursor| {
        let found = peek(cursor);
        if found.token == Token::Name {
            cursor.skip();
            return Ok((Some(Segment::Name(cursor.state().text(found).into(), found.range())), found.end));
        }
        let help = (found.token == Token::String).then_some("a key in quotes goes in brackets: `[\"key\"]`");
        cursor.state().expected("a name after `.`", found, help);
        Ok((None, found.start))
    });
    let field = token(Token::Dot).then(name).map(|(dot, (segment, end))| Suffix::Segment {
        segment,
        range: dot.start..dot.end.max(end),
        depth: 0,
    });
    let all = token(Token::OpenBracket)
        .then_ignore(token(Token::Operator(BinaryOperator::Multiply)))
        .then(token(Token::CloseBracket))
        .map(|(open, close)| open.start..close.end)
        .map(|range| Suffix::Segment { segment: Some(Segment::All(range.clone())), range, depth: 0 });
    let index =
        enclosed(Token::OpenBracket, Token::CloseBracket, "an operator or `]`", expression.clone()).map(|node| {
            Suffix::Segment { segment: Some(Segment::Index(node.expression)), range: node.outer, depth: node.depth }
        });
    let arguments = items(Token::OpenParenthesis, Token::CloseParenthesis, "an operator, `,` or `)`", expression);
    choice((field, all, index, arguments.map(Suffix::Arguments))).boxed()
}

fn operand(expression: Rule<Node>) -> Rule<Node> {
    let name = token(Token::Name).map_with(|name, context: &mut Context| {
        Node::leaf(Kind::Path(vec![Segment::Name(context.state().text(name).into(), name.range())]), name.range())
    });
    let number = token(Token::Number)
        .then(token(Token::Name).or_not())
        .map_with(|(number, unit), context: &mut Context| context.state().number(number, unit));
    let string = token(Token::String).map_with(|string, context: &mut Context| context.state().string(string));
    let constant = select! {
        lexeme @ Lexeme { token: Token::Null, .. } => Node::leaf(Kind::Null, lexeme.range()),
        lexeme @ Lexeme { token: Token::Bool(value), .. } => Node::leaf(Kind::Bool(value), lexeme.range()),
        lexeme @ Lexeme { token: Token::Invalid, .. } => Node::leaf(Kind::Error, lexeme.range()),
    };
    let list = items(Token::OpenBracket, Token::CloseBracket, "an operator, `,` or `]`", expression.clone())
        .map_with(|items, context: &mut Context| context.state().list(items));
    let group = enclosed(Token::OpenParenthesis, Token::CloseParenthesis, "an operator or `)`", expression.clone());
    let missing = custom(|cursor: &mut Cursor| {
        let found = peek(cursor);
        let help = (found.token == Token::Not).then_some("`not` binds loosely: write `(not VALUE)`");
        cursor.state().expected("a value", found, help);
        Ok(Node::leaf(Kind::Error, found.range()))
    });
    choice((name, number, string, constant, group, list, conditional(expression.clone()), missing))
        .foldl_with(suffix(expression).repeated(), |base, suffix, context| context.state().suffix(base, suffix))
        .boxed()
}

fn prefixed(operator: Token, operand: Rule<Node>) -> Rule<Node> {
    token(operator).repeated().foldr_with(operand, |prefix, node, context| context.state().unary(prefix, node)).boxed()
}

fn chain(precedence: Precedence, operand: Rule<Node>) -> Rule<Node> {
    let operator = select! {
        at @ Lexeme { token: Token::Operator(operator), .. } if operator.precedence() == precedence => (operator, at),
    };
    let link = operator.then(operand.clone()).map(|((operator, at), operand)| Link { operator, at, operand });
    operand
        .then(link.repeated().collect::<Vec<Link>>())
        .map_with(|(first, links), context: &mut Context| context.state().chain(first, links))
        .boxed()
}

/// The only way back into the grammar, and so the one place that bounds its recursion.
fn nested(expression: Rule<Node>) -> Rule<Node> {
    custom(move |cursor: &mut Cursor| {
        if cursor.state().nesting >= MAX_DEPTH {
            let (first, end) = (peek(cursor), skip_until(cursor, |_| false));
            cursor.state().excuse(end);
            return Ok(cursor.state().too_deep(first.range()));
        }
        cursor.state().nesting += 1;
        let node = stacker::maybe_grow(128 * KIB, 2048 * KIB, || cursor.parse(&expression));
        cursor.state().nesting -= 1;
        node
    })
    .boxed()
}

fn whole() -> Rule<Node> {
    let expression = recursive(|expression| {
        let product = chain(Precedence::Product, prefixed(MINUS, operand(expression.boxed())));
        let comparison = chain(Precedence::Comparison, chain(Precedence::Sum, product));
        nested(chain(Precedence::Or, chain(Precedence::And, prefixed(Token::Not, comparison))))
    });
    custom(move |cursor| {
        let node = cursor.parse(&expression)?;
        let node = finish(cursor, node, "an operator or the end of the expression", |token| token == Token::End);
        while cursor.next().is_some() {}
        Ok(node)
    })
    .boxed()
}
