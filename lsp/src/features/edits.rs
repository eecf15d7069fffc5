//! Edits in the protocol's form.

use std::collections::BTreeMap;

use scarpia_compiler::{Location, Span};

use crate::lsp;
use crate::workspace::Workspace;

/// `None` if one is in a file that the user cannot edit. An editor that can is told which version of a text they fit.
pub(super) fn workspace_edit<'e>(
    workspace: &Workspace,
    edits: impl Iterator<Item = (&'e Span, &'e str)>,
) -> Option<lsp::WorkspaceEdit> {
    let mut by_uri: BTreeMap<String, (Location, Vec<lsp::TextEdit>)> = BTreeMap::new();
    for (span, text) in edits {
        let file = workspace.editable(&span.file)?;
        let edit = lsp::TextEdit { range: workspace.range_of(span), new_text: text.to_owned() };
        by_uri.entry(workspace.uri_of_file(&file).0).or_insert((file, Vec::new())).1.push(edit);
    }
    if !workspace.editor.takes_versioned_edits {
        let changes = by_uri.into_iter().map(|(uri, (_, edits))| (lsp::Uri(uri), edits));
        return Some(lsp::WorkspaceEdit { changes: Some(changes.collect()), ..Default::default() });
    }
    let change = |(uri, (file, edits)): (String, (Location, Vec<lsp::TextEdit>))| {
        let text_document = lsp::OptionalVersionedTextDocumentIdentifier {
            version: workspace.buffer(&file).map(|buffer| buffer.version),
            text_document_identifier: lsp::TextDocumentIdentifier { uri: lsp::Uri(uri) },
        };
        lsp::TextDocumentEdit { text_document, edits: edits.into_iter().map(Into::into).collect() }.into()
    };
    Some(lsp::WorkspaceEdit { document_changes: Some(by_uri.into_iter().map(change).collect()), ..Default::default() })
}

/// The range of the old text from the first line that differs to the last, and what the new text has there.
pub(super) fn difference<'n>(old: &str, new: &'n str) -> Option<(std::ops::Range<usize>, &'n str)> {
    let same_length = |pairs: &mut dyn Iterator<Item = (&str, &str)>| {
        pairs.take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum::<usize>()
    };
    let head = same_length(&mut old.split_inclusive('\n').zip(new.split_inclusive('\n')));
    let tail = same_length(&mut old[head..].split_inclusive('\n').rev().zip(new[head..].split_inclusive('\n').rev()));
    (old != new).then(|| (head..old.len() - tail, &new[head..new.len() - tail]))
}
