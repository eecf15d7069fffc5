//! Internal to Scarpia: the formatter. It takes one YAML file's text, and returns it in Scarpia's style.
//!
//! Only the white space between tokens changes, and a comma before a closing bracket goes.
//! Invariant: the result is parsed again, and is returned only if it has the same values, anchors and comments.
#![doc(hidden)]

mod block_scalar;
mod flow;
mod layout;
mod lines;
mod token;

use std::sync::Arc;

use scarpia_grammar::yaml::Document;
use scarpia_grammar::yaml::written::{Written, as_written};
use scarpia_grammar::{Code, Diagnostic, Limits, SourceFile, ToscaFile};

/// The width of a line, unless the user gives another.
pub const DEFAULT_WIDTH: usize = 120;

/// The file's text in Scarpia's style, or why it must be left alone.
pub fn format(source: &Arc<SourceFile>, width: usize, limits: &Limits) -> Result<String, Vec<Diagnostic>> {
    let before = parse(source, limits)?;
    let text = source.text().replace("\r\n", "\n").replace('\r', "\n");
    let written = as_written(&text, limits).ok_or_else(|| refusal(source, 0))?;
    let tokens = token::split(&text, &written);
    let formatted = layout::lay_out(&tokens, width).replace('\n', source.line_end());
    if formatted != source.text() {
        first_loss(&before, &formatted, limits).map_or(Ok(()), |offset| Err(refusal(source, offset)))?;
    }
    Ok(formatted)
}

fn parse(source: &Arc<SourceFile>, limits: &Limits) -> Result<Document, Vec<Diagnostic>> {
    // YAML may take such an expression for several values, and laying those out would tear it apart.
    if source.text().contains("$(") {
        let mut cut = ToscaFile::parse_text(source, limits).diagnostics;
        cut.retain(|diagnostic| diagnostic.code == Code::UnquotedExpression);
        if !cut.is_empty() {
            return Err(cut);
        }
    }
    let (document, mut errors) = Document::parse(source.clone(), limits);
    // Both keys stay, so `check` still finds them.
    errors.retain(|error| error.code != Code::DuplicateKey);
    if errors.is_empty() { Ok(document) } else { Err(errors) }
}

/// The first place in the old text of which the new one does not say the same.
fn first_loss(before: &Document, formatted: &str, limits: &Limits) -> Option<usize> {
    let old_text = before.source().text();
    let (Some(old), Some(new)) = (as_written(old_text, limits), as_written(formatted, limits)) else {
        return Some(0);
    };
    let differs = |(old, new): &(&Written<'_>, &Written<'_>)| old.piece != new.piece;
    if let Some((old, _)) = old.iter().zip(&new).find(differs) {
        return Some(old.range.start);
    }
    let (after, _) = Document::parse(SourceFile::new("", formatted), limits);
    (old.len() != new.len() || !comments(before).eq(comments(&after))).then_some(0)
}

fn comments(document: &Document) -> impl Iterator<Item = &str> {
    document.comments().iter().map(|range| document.source().text()[range.clone()].trim_end_matches([' ', '\t']))
}

fn refusal(source: &Arc<SourceFile>, offset: usize) -> Vec<Diagnostic> {
    let message = "this cannot be laid out without changing what it says";
    vec![Diagnostic::new(Code::CannotFormat, source.span(offset..offset), message).note("the file is left as it is")]
}
