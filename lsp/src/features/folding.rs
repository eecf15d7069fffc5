//! Folds blocks and runs of comments. It goes by indentation alone, so folds stay while the text does not parse.

use scarpia_compiler::internal::editor::depth;

use super::{Answer, Query};
use crate::lsp::{self, FoldingRange, FoldingRangeKind};
use crate::workspace::Role;

fn fold(first: usize, last: usize, kind: Option<FoldingRangeKind>) -> Option<FoldingRange> {
    (first < last).then(|| FoldingRange { start_line: first as u32, end_line: last as u32, kind, ..Default::default() })
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

fn blocks(lines: &[&str]) -> Vec<FoldingRange> {
    let mut folds = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let mut previous = 0;
    let content = lines.iter().enumerate().filter(|(_, line)| !line.trim().is_empty() && !is_comment(line));
    // The end of the text closes every block.
    for (number, own_depth) in content.map(|(number, line)| (number, depth(line))).chain([(lines.len(), 0)]) {
        while let Some(first) = open.pop_if(|first| depth(lines[*first]) >= own_depth) {
            folds.extend(fold(
                first,
                previous,
                lines[first].starts_with("imports:").then_some(FoldingRangeKind::Imports),
            ));
        }
        open.push(number);
        previous = number;
    }
    folds
}

fn comments(lines: &[&str]) -> Vec<FoldingRange> {
    let mut folds = Vec::new();
    let mut first = 0;
    for run in lines.chunk_by(|a, b| is_comment(a) == is_comment(b)) {
        folds
            .extend(fold(first, first + run.len() - 1, Some(FoldingRangeKind::Comment)).filter(|_| is_comment(run[0])));
        first += run.len();
    }
    folds
}

impl Query<'_> {
    pub fn folding(&mut self, identifier: &lsp::TextDocumentIdentifier) -> Answer<Vec<FoldingRange>> {
        let Some(document) = self.any_document(identifier) else { return Ok(None) };
        let text = &document.text;
        if matches!(self.workspace.role(&document.file, text), Role::Settings | Role::Other) {
            return Ok(None);
        }
        let numbers = 0..text.source.line_starts().len();
        let lines: Vec<&str> = numbers.map(|number| &text.as_str()[text.line_range(number)]).collect();
        let mut folds = [blocks(&lines), comments(&lines)].concat();
        folds.sort_by_key(|own| own.start_line);
        Ok(Some(folds))
    }
}
