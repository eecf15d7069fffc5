//! Explains a value that a template gives as its own, where it belongs to one of its capabilities.

use std::ops::Range;

use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::{Node, insertion};
use scarpia_grammar::{Code, Diagnostic, Span};

use super::Evaluator;
use crate::declare::Layout;
use crate::report::{at, listed};

/// How many capabilities are looked through, so that many errors on a large type stay linear.
const MAX_CAPABILITIES: usize = 64;

impl<'a> Evaluator<'a> {
    /// The error for a key under `properties` of `body` that is no property, if a capability has one of that name.
    #[cold]
    pub(super) fn property_of_capability(
        &self,
        layout: &Layout<'a>,
        body: Node<'a>,
        key: Node<'a>,
        value: Node<'a>,
    ) -> Option<Diagnostic> {
        let name = key.text();
        let capabilities = layout.capabilities.iter().take(MAX_CAPABILITIES);
        let owners: Vec<&str> =
            capabilities.filter(|(_, it)| it.properties.get(name).is_some()).map(|(owner, _)| owner).collect();
        let first = *owners.first().filter(|_| !layout.is_incomplete && layout.attributes.get(name).is_none())?;
        let diagnostic =
            at(Code::UnknownProperty, key, format!("{} has no property `{name}`", self.model.title(layout)));
        if owners.len() > 1 {
            let help = format!("its capabilities {} have one: set it under `capabilities`", listed(owners));
            return Some(diagnostic.help(help));
        }
        let help = format!("its capability `{first}` has one: set it under `capabilities`, `{first}`, `properties`");
        Some(match move_edits(body, key, value, first) {
            Some(edits) => diagnostic.help(help).fix(format!("move it to the capability `{first}`"), edits),
            None => diagnostic.help(help),
        })
    }
}

/// `None` unless the entry is a line of its own, and the capability has no other value for it.
fn move_edits(body: Node<'_>, key: Node<'_>, value: Node<'_>, capability: &str) -> Option<Vec<(Span, String)>> {
    let source = key.document().source();
    let (section_key, section) = body.entry(Key::Properties)?;
    let is_one_line = key.span().start().0 == value.span().end().0 && !value.is_omitted();
    if section.is_flow() || section.is_shared() || value.is_shared() || !key.is_inside(section) || !is_one_line {
        return None;
    }
    // From the end of the line before, so that it never overlaps what is added after the last line.
    let first = if section.entries().len() == 1 { section_key } else { key };
    let before = source.text()[..first.range().start].trim_end_matches(' ');
    let start = before.strip_suffix(source.line_end())?.len();
    let removed: Range<usize> = start..value.range().end;
    let mut edits = vec![(source.span(removed), String::new())];
    let path = ["capabilities", capability, "properties"];
    let written = value.span().text().to_owned();
    match path.iter().try_fold(body, |map, name| map.get(name)).and_then(|given| given.get(key.text())) {
        Some(given) if given.span().text() == written => {}
        Some(_) => return None,
        None => edits.push(insertion(body, &path, &[(key.text(), written)])?),
    }
    Some(edits)
}
