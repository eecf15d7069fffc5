//! Takes a text, and returns its values as they are written: no alias is expanded, and no key is merged or dropped.
//!
//! Two texts with equal pieces differ only in layout and comments, which is how the formatter checks its work.

use std::borrow::Cow;
use std::ops::Range;

use granit_parser::{Event, ScalarKind, Tag};

use super::build::parser;
use crate::Limits;

/// One step of a walk through the text.
#[derive(Debug, PartialEq)]
pub enum Piece<'t> {
    Scalar { value: Cow<'t, str>, style: Style, properties: Properties },
    Alias { anchor: usize },
    List(Properties),
    Map(Properties),
    End,
    Document,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Nothing is written, as after `key:`.
    Omitted,
    Plain,
    Quoted,
    /// It starts with `|` or `>`.
    Block,
}

/// The anchor, by its number, and the tag.
#[derive(Debug, PartialEq)]
pub struct Properties {
    anchor: usize,
    tag: Option<String>,
}

pub struct Written<'t> {
    pub piece: Piece<'t>,
    /// Of a block scalar, this is only its header, such as `|-`.
    pub range: Range<usize>,
}

/// `None` if the text is not YAML.
pub fn as_written<'t>(text: &'t str, limits: &Limits) -> Option<Vec<Written<'t>>> {
    let properties = |anchor, tag: Option<Cow<'_, Tag>>| Properties { anchor, tag: tag.map(|tag| tag.original()) };
    let mut written = Vec::new();
    for next in parser(text, limits) {
        let (event, span) = next.ok()?;
        let mut range = span.byte_range()?;
        let piece = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                if let Some(syntax) = style.block_syntax() {
                    range = syntax.header_byte_range(&span)?;
                }
                let style = match style.kind() {
                    _ if style.is_omitted() => Style::Omitted,
                    ScalarKind::Plain => Style::Plain,
                    ScalarKind::SingleQuoted | ScalarKind::DoubleQuoted => Style::Quoted,
                    _ => Style::Block,
                };
                Piece::Scalar { value, style, properties: properties(anchor_id, tag) }
            }
            Event::Alias { anchor_id, .. } => Piece::Alias { anchor: anchor_id },
            Event::UnresolvedAlias { .. } => return None,
            Event::SequenceStart { anchor_id, tag, .. } => Piece::List(properties(anchor_id, tag)),
            Event::MappingStart { anchor_id, tag, .. } => Piece::Map(properties(anchor_id, tag)),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => Piece::End,
            Event::DocumentStart { .. } => Piece::Document,
            _ => continue,
        };
        written.push(Written { piece, range });
    }
    Some(written)
}
