//! Cuts an expression into tokens. Spellings from other languages, such as `&&`, are reported and read as ours.
//!
//! Long tokens are scanned by callbacks, because the generated automaton recurses in a debug build.

use std::ops::Range;

use logos::{Lexer, Logos};

use super::{BinaryOperator, SyntaxError};

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
pub enum Token {
    #[regex(r"[ \t\r\n]", |lexer| take_while(lexer, char::is_whitespace))]
    Space,
    #[regex(r"[A-Za-z_]|[^\x00-\x7F]", name)]
    Name,
    #[regex("[0-9]", number)]
    Number,
    #[regex(r#"["']"#, string)]
    String,
    #[token("==", |_| BinaryOperator::Equal)]
    #[token("===", |_| BinaryOperator::Equal)]
    #[token("=", |_| BinaryOperator::Equal)]
    #[token("!=", |_| BinaryOperator::NotEqual)]
    #[token("!==", |_| BinaryOperator::NotEqual)]
    #[token("<>", |_| BinaryOperator::NotEqual)]
    #[token("<", |_| BinaryOperator::Less)]
    #[token("<=", |_| BinaryOperator::LessOrEqual)]
    #[token("=<", |_| BinaryOperator::LessOrEqual)]
    #[token(">", |_| BinaryOperator::Greater)]
    #[token(">=", |_| BinaryOperator::GreaterOrEqual)]
    #[token("=>", |_| BinaryOperator::GreaterOrEqual)]
    #[token("&", |_| BinaryOperator::And)]
    #[token("&&", |_| BinaryOperator::And)]
    #[token("|", |_| BinaryOperator::Or)]
    #[token("||", |_| BinaryOperator::Or)]
    #[token("+", |_| BinaryOperator::Add)]
    #[token("-", |_| BinaryOperator::Subtract)]
    #[token("*", |_| BinaryOperator::Multiply)]
    #[token("/", |_| BinaryOperator::Divide)]
    #[token("%", |_| BinaryOperator::Remainder)]
    Operator(BinaryOperator),
    #[token("!")]
    Not,
    #[token("(")]
    OpenParenthesis,
    #[token(")")]
    CloseParenthesis,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token(":")]
    Colon,
    #[token(",")]
    Comma,
    #[token(".")]
    Dot,
    For,
    If,
    Then,
    Else,
    Null,
    Bool(bool),
    /// Text that is no token, and is already reported.
    Invalid,
    /// Follows the last token, and has its range.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lexeme {
    pub token: Token,
    pub start: usize,
    pub end: usize,
}

impl Lexeme {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

impl Token {
    fn ends_operand(self) -> bool {
        use Token::*;
        matches!(self, Name | Number | String | Null | Bool(_) | CloseParenthesis | CloseBracket | CloseBrace | Invalid)
    }
}

fn take_while(lexer: &mut Lexer<Token>, accepts: impl Fn(char) -> bool) {
    let rest = lexer.remainder();
    lexer.bump(rest.find(|c| !accepts(c)).unwrap_or(rest.len()));
}

fn is_name_character(c: char) -> bool {
    // Beyond letters and digits: combining accents, and the joining marks of Indic scripts.
    c.is_alphanumeric() || matches!(c, '_' | '\u{300}'..='\u{36f}' | '\u{900}'..='\u{e4e}')
}

/// The length of the name that `text` starts with. A hyphen belongs to it only if more of it follows.
fn name_length(text: &str) -> usize {
    let mut length = 0;
    for (offset, c) in text.char_indices().filter(|(_, c)| *c != '-') {
        if !is_name_character(c) {
            break;
        }
        length = offset + c.len_utf8();
    }
    length
}

fn name(lexer: &mut Lexer<Token>) -> bool {
    let is_name = lexer.slice().starts_with(|c: char| c.is_alphabetic() || c == '_');
    if is_name {
        lexer.bump(name_length(lexer.remainder()));
        while lexer.remainder().strip_prefix(':').is_some_and(|rest| rest.starts_with(is_name_character)) {
            lexer.bump(1 + name_length(&lexer.remainder()[1..]));
        }
    }
    is_name
}

/// Takes every dotted group of digits, so that a bare version is one token and gets one error.
fn number(lexer: &mut Lexer<Token>) {
    let digit_follows = |lexer: &Lexer<Token>, prefix: &str| {
        lexer.remainder().strip_prefix(prefix).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    if lexer.slice() == "0" && lexer.remainder().starts_with(['x', 'o']) {
        return take_while(lexer, |c| c.is_ascii_alphanumeric());
    }
    take_while(lexer, |c| c.is_ascii_digit());
    while digit_follows(lexer, ".") {
        lexer.bump(1);
        take_while(lexer, |c| c.is_ascii_digit());
    }
    if let Some(exponent) = ["e", "E", "e+", "E+", "e-", "E-"].iter().find(|prefix| digit_follows(lexer, prefix)) {
        lexer.bump(exponent.len());
        take_while(lexer, |c| c.is_ascii_digit());
    }
}

fn string(lexer: &mut Lexer<Token>) -> bool {
    let quote = lexer.slice().as_bytes()[0];
    let rest = lexer.remainder();
    let mut is_escaped = false;
    let closing = rest.bytes().position(|byte| {
        let closes = byte == quote && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    });
    lexer.bump(closing.map_or(rest.len(), |offset| offset + 1));
    closing.is_some()
}

fn keyword(word: &str) -> Option<Token> {
    Some(match word {
        "if" => Token::If,
        "then" => Token::Then,
        "else" => Token::Else,
        "not" => Token::Not,
        "null" => Token::Null,
        "true" => Token::Bool(true),
        "false" => Token::Bool(false),
        "or" => Token::Operator(BinaryOperator::Or),
        "and" => Token::Operator(BinaryOperator::And),
        "in" => Token::Operator(BinaryOperator::In),
        _ => return None,
    })
}

/// Whether `.text` reads back as that name.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphanumeric() || c == '_') && name_length(text) == text.len()
}

fn invalid(text: &str, range: Range<usize>) -> SyntaxError {
    let first = text[range.clone()].chars().next().unwrap_or_default();
    let help = match first {
        '"' | '\'' => {
            let help = Some(format!("add a closing `{first}`"));
            return SyntaxError { range, message: "this string is never closed".into(), help };
        }
        '$' => Some("an expression needs no `$` inside it: write `length(x)`, and plain `( )` to group"),
        '?' => Some("a choice is written `if CONDITION then A else B`"),
        '`' | '“' | '”' | '‘' | '’' => Some("a string stands between straight quotes: \"…\" or '…'"),
        _ => None,
    };
    let message = format!("unexpected character `{}`", first.escape_debug());
    SyntaxError { range, message, help: help.map(Into::into) }
}

fn misspelled(token: Token, written: &str, range: Range<usize>) -> Option<SyntaxError> {
    let ours = match token {
        Token::Operator(operator) => operator.symbol(),
        Token::Not => "not",
        _ => return None,
    };
    (written != ours).then(|| SyntaxError {
        range,
        message: format!("`{written}` is not an operator"),
        help: Some(format!("write `{ours}`")),
    })
}

/// The tokens without spaces, closed by [`Token::End`].
pub fn lex(text: &str) -> (Vec<Lexeme>, Vec<SyntaxError>) {
    let mut lexemes = Vec::<Lexeme>::new();
    let mut errors = Vec::new();
    let mut lexer = Token::lexer(text);
    while let Some(token) = lexer.next() {
        let Range { mut start, mut end } = lexer.span();
        let previous = lexemes.last().copied();
        let follows_dot = previous.is_some_and(|previous| previous.token == Token::Dot);
        let token = match token {
            Ok(Token::Space) => continue,
            Ok(Token::Number) if follows_dot => {
                end = start + name_length(&text[start..]);
                lexer = Token::lexer(text);
                lexer.bump(end);
                Token::Name
            }
            // Elsewhere it is a name, as it has always been.
            Ok(Token::Name) if lexer.slice() == "for" && previous.is_some_and(|it| it.token.ends_operand()) => {
                Token::For
            }
            Ok(Token::Name) if !follows_dot => keyword(lexer.slice()).unwrap_or(Token::Name),
            Ok(token) => token,
            Err(()) if lexer.slice().trim().is_empty() => continue,
            Err(()) => {
                if let Some(last) = lexemes.last_mut().filter(|last| last.token == Token::Invalid && last.end == start)
                {
                    last.end = end;
                    continue;
                }
                errors.push(invalid(text, start..end));
                if lexer.slice() == "$" {
                    continue;
                }
                Token::Invalid
            }
        };
        errors.extend(misspelled(token, &text[start..end], start..end));
        if let (Token::Number, [before @ .., sign]) = (token, &lexemes[..])
            && sign.token == Token::Operator(BinaryOperator::Subtract)
            && !before.last().is_some_and(|last| last.token.ends_operand())
        {
            start = sign.start;
            lexemes.pop();
        }
        lexemes.push(Lexeme { token, start, end });
    }
    let Range { start, end } = lexemes.last().map_or(0..text.len(), |last| last.range());
    lexemes.push(Lexeme { token: Token::End, start, end });
    (lexemes, errors)
}
