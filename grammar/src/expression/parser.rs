//! The grammar: takes tokens, and returns a tree.
//!
//! Invariant: a rule that has taken a token does not fail. It reports what is missing and goes on, so nothing is parsed
//! twice. Errors go to the [`Session`], so rules are joined with `then`: chumsky skips the closures of ignored rules.

use chumsky::input::{InputRef, MapExtra, Stream};
use chumsky::inspector::SimpleState;
use chumsky::prelude::*;

use super::lexer::{Lexeme, Token};
use super::session::{Items, Link, Node, Session, Suffix};
use super::{BinaryOperator, Comprehension, Expression, Kind, MAX_DEPTH, Precedence, Segment, SyntaxError};

/// Owns its tokens, so that one parser serves every text.
type Tokens = Stream<std::vec::IntoIter<Lexeme>>;
type Extra = extra::Full<EmptyErr, SimpleState<Session>, ()>;
type Rule<O> = Boxed<'static, 'static, Tokens, O, Extra>;
type Cursor<'p> = InputRef<'static, 'p, Tokens, Extra>;
type Parsed<O> = Result<O, EmptyErr>;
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

/// Takes the next token, if it is that one.
fn take(cursor: &mut Cursor, wanted: Token) -> bool {
    let is_next = peek(cursor).token == wanted;
    if is_next {
        cursor.skip();
    }
    is_next
}

/// Skips to the first token outside brackets that `stops` accepts, or to a bracket that closes something else.
fn skip_until(cursor: &mut Cursor, stops: impl Fn(Token) -> bool) -> Lexeme {
    let mut open = 0_usize;
    loop {
        let next = peek(cursor);
        match next.token {
            Token::End => return next,
            token if open == 0 && stops(token) => return next,
            Token::CloseParenthesis | Token::CloseBracket | Token::CloseBrace if open == 0 => return next,
            Token::CloseParenthesis | Token::CloseBracket | Token::CloseBrace => open -= 1,
            Token::OpenParenthesis | Token::OpenBracket | Token::OpenBrace => open += 1,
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
        Token::For => Some("a comprehension has brackets of its own: `[VALUE for NAME in LIST if CONDITION]`"),
        Token::Colon => Some("a choice is written `if CONDITION then A else B`, and a map `{KEY: VALUE}`"),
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

/// Goes on after the first of some expressions that have commas between them, and perhaps one after the last.
fn more_items(
    cursor: &mut Cursor,
    first: Node,
    closer: Token,
    expected: &str,
    expression: &Rule<Node>,
) -> Parsed<Vec<Node>> {
    let mut nodes = Vec::new();
    let mut node = first;
    loop {
        nodes.push(finish(cursor, node, expected, |token| token == closer || token == Token::Comma));
        if !take(cursor, Token::Comma) || peek(cursor).token == closer {
            return Ok(nodes);
        }
        node = cursor.parse(expression)?;
    }
}

fn arguments(expression: Rule<Node>) -> Rule<Items> {
    let closer = Token::CloseParenthesis;
    let inner = custom(move |cursor| {
        let mut nodes = Vec::new();
        if peek(cursor).token != closer {
            let first = cursor.parse(&expression)?;
            nodes = more_items(cursor, first, closer, "an operator, `,` or `)`", &expression)?;
        }
        Ok((nodes, close(cursor)))
    });
    token(Token::OpenParenthesis)
        .then(inner)
        .map(|(open, (nodes, end))| Items { nodes, range: open.start..end })
        .boxed()
}

/// A list that is written out, or a comprehension.
fn list(expression: Rule<Node>) -> Rule<Node> {
    custom(move |cursor: &mut Cursor| {
        let open = cursor.parse(token(Token::OpenBracket))?;
        let mut nodes = Vec::new();
        if peek(cursor).token != Token::CloseBracket {
            let first = cursor.parse(&expression)?;
            if take(cursor, Token::For) {
                return comprehension(cursor, open, first, &expression);
            }
            nodes = more_items(cursor, first, Token::CloseBracket, "an operator, `,` or `]`", &expression)?;
        }
        let range = open.start..close(cursor);
        Ok(cursor.state().list(Items { nodes, range }))
    })
    .boxed()
}

/// What follows `[VALUE for`.
fn comprehension(cursor: &mut Cursor, open: Lexeme, value: Node, expression: &Rule<Node>) -> Parsed<Node> {
    let name = peek(cursor);
    for (wanted, expected) in [(Token::Name, "a name"), (Token::Operator(BinaryOperator::In), "`in`")] {
        if !take(cursor, wanted) {
            let found = peek(cursor);
            cursor.state().expected(expected, found, Some("write `[VALUE for NAME in LIST if CONDITION]`"));
            let stop = skip_until(cursor, |_| false);
            cursor.state().excuse(stop);
            return Ok(Node::leaf(Kind::Error, open.start..close(cursor)));
        }
    }
    let list = cursor.parse(expression)?;
    let list =
        finish(cursor, list, "an operator, `if` or `]`", |token| matches!(token, Token::If | Token::CloseBracket));
    let mut condition = None;
    if take(cursor, Token::If) {
        let node = cursor.parse(expression)?;
        condition = Some(finish(cursor, node, "an operator or `]`", |token| token == Token::CloseBracket));
    }
    let depth = value.depth.max(list.depth).max(condition.as_ref().map_or(0, |node| node.depth));
    let parts = Comprehension {
        value: value.expression,
        name: cursor.state().text(name).into(),
        name_range: name.range(),
        list: list.expression,
        condition: condition.map(|node| node.expression),
    };
    let range = open.start..close(cursor);
    Ok(cursor.state().parent(Kind::For(Box::new(parts)), range, depth))
}

fn map(expression: Rule<Node>) -> Rule<Node> {
    custom(move |cursor: &mut Cursor| {
        let open = cursor.parse(token(Token::OpenBrace))?;
        let ends_entry = |token| matches!(token, Token::Comma | Token::CloseBrace);
        let mut entries = Vec::new();
        while peek(cursor).token != Token::CloseBrace {
            let key = cursor.parse(&expression)?;
            let value = if take(cursor, Token::Colon) {
                cursor.parse(&expression)?
            } else {
                let found = peek(cursor);
                cursor.state().expected("`:`", found, Some("write `{KEY: VALUE}`, with a space after the colon"));
                Node::leaf(Kind::Error, found.range())
            };
            entries.push([key, finish(cursor, value, "an operator, `,` or `}`", ends_entry)]);
            if !take(cursor, Token::Comma) {
                break;
            }
        }
        let range = open.start..close(cursor);
        Ok(cursor.state().map(entries, range))
    })
    .boxed()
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
            let range = keyword.start..no.outer.end;
            let depth = condition.depth.max(yes.depth).max(no.depth);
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
    choice((field, all, index, arguments(expression).map(Suffix::Arguments))).boxed()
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
    let collection = list(expression.clone()).or(map(expression.clone()));
    let group = enclosed(Token::OpenParenthesis, Token::CloseParenthesis, "an operator or `)`", expression.clone());
    let missing = custom(|cursor: &mut Cursor| {
        let found = peek(cursor);
        let help = (found.token == Token::Not).then_some("`not` binds loosely: write `(not VALUE)`");
        cursor.state().expected("a value", found, help);
        Ok(Node::leaf(Kind::Error, found.range()))
    });
    choice((name, number, string, constant, group, collection, conditional(expression.clone()), missing))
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
            let first = peek(cursor);
            let end = skip_until(cursor, |_| false);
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
