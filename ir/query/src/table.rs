//! The answer to a query as a table for a terminal.

use scarpia_ir::Value;
use unicode_width::UnicodeWidthStr;

use crate::query::Row;
use crate::{Graph, show};

/// A longer cell pushes the rest of its own row, and does not widen the others.
const MAX_PADDED_WIDTH: usize = 60;
const MAX_LISTED_DEPENDENCIES: usize = 4;

/// One line for each node: its id, then the selected values, or else its type and what it depends on.
pub fn table(graph: &Graph, rows: &[Row], select: &[String]) -> String {
    let headings = if select.is_empty() { &["TYPE".into(), "DEPENDS ON".into()] } else { select };
    let mut lines = vec![[&["ID".to_owned()], headings].concat()];
    for row in rows {
        let node = &graph.ir().nodes[row.node];
        let mut cells = vec![node.id.to_string()];
        if select.is_empty() {
            let mut listed: Vec<_> =
                node.depends_on.iter().take(MAX_LISTED_DEPENDENCIES).map(ToString::to_string).collect();
            let rest = node.depends_on.len() - listed.len();
            listed.extend((rest > 0).then(|| format!("and {rest} more")));
            cells.extend([node.type_id.to_string(), if listed.is_empty() { "-".into() } else { listed.join(", ") }]);
        }
        cells.extend(row.selected.iter().map(|(value, schema)| match value {
            Value::Null => "-".into(),
            _ => show::value(graph, value, &schema.type_id),
        }));
        lines.push(cells);
    }
    lines.iter_mut().flatten().for_each(|cell| *cell = show::visible(cell));
    let width = |column: usize| lines.iter().map(|line| line[column].width()).max().unwrap_or(0).min(MAX_PADDED_WIDTH);
    let widths: Vec<usize> = (0..headings.len()).map(width).collect();
    let mut text = String::new();
    for line in &lines {
        for (column, cell) in line.iter().enumerate() {
            text.push_str(cell);
            text.extend(widths.get(column).map(|width| " ".repeat(width.saturating_sub(cell.width()) + 2)));
        }
        text.push('\n');
    }
    text
}
