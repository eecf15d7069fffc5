//! The answer to a query as a table for a terminal.

use scarpia_ir::internal::display::in_best_unit;
use scarpia_ir::internal::escape::visible;
use scarpia_ir::{Ir, Text};
use unicode_width::UnicodeWidthStr;

use crate::query::{Row, Selected};
use crate::{Reader, view};

/// A longer cell pushes the rest of its own row, and does not widen the others.
const MAX_PADDED_WIDTH: usize = 60;
const MAX_LISTED_DEPENDENCIES: usize = 4;
const COLUMN_GAP: usize = 2;
const EMPTY_CELL: &str = "-";

/// One line for each node: its id, then the selected values, or else its type and what it depends on.
pub fn table(reader: &Reader, rows: &[Row], select: &[String]) -> String {
    let ir = reader.index().ir();
    let headings = if select.is_empty() { &["TYPE".into(), "DEPENDS ON".into()] } else { select };
    let mut lines = vec![[&["ID".to_owned()], headings].concat()];
    for row in rows {
        let node = &ir.nodes[row.node];
        let mut cells = vec![node.id.to_string()];
        if select.is_empty() {
            cells.push(node.type_id.to_string());
            cells.push(dependencies_cell(&view::shown(reader, &node.depends_on)));
        }
        cells.extend(row.selected.iter().map(|selected| value_cell(ir, selected)));
        lines.push(cells);
    }
    for cell in lines.iter_mut().flatten() {
        *cell = visible(cell);
    }
    // The last column is not padded.
    aligned(&lines, headings.len())
}

fn dependencies_cell(ids: &[Text]) -> String {
    if ids.is_empty() {
        return EMPTY_CELL.into();
    }
    let mut listed: Vec<_> = ids.iter().take(MAX_LISTED_DEPENDENCIES).map(ToString::to_string).collect();
    if ids.len() > listed.len() {
        listed.push(format!("and {} more", ids.len() - listed.len()));
    }
    listed.join(", ")
}

fn value_cell(ir: &Ir, Selected { value, schema }: &Selected) -> String {
    if value.is_null() { EMPTY_CELL.into() } else { in_best_unit(value, &schema.type_id, &ir.types) }
}

fn aligned(lines: &[Vec<String>], padded_columns: usize) -> String {
    let width = |column: usize| lines.iter().map(|line| line[column].width()).max().unwrap_or(0).min(MAX_PADDED_WIDTH);
    let widths: Vec<usize> = (0..padded_columns).map(width).collect();
    let mut text = String::new();
    for line in lines {
        for (column, cell) in line.iter().enumerate() {
            text.push_str(cell);
            if let Some(width) = widths.get(column) {
                text.push_str(&" ".repeat(width.saturating_sub(cell.width()) + COLUMN_GAP));
            }
        }
        text.push('\n');
    }
    text
}
