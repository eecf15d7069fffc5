//! The `github` format: workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use scarpia_compiler::Diagnostic;

use super::{Names, full_text, printable, severity};

pub fn write(out: &mut dyn Write, diagnostic: &Diagnostic, names: &Names) -> io::Result<()> {
    let span = names.stand_in(&diagnostic.span).unwrap_or(&diagnostic.span);
    let ((line, column), (end_line, end_column)) = (span.start(), span.end());
    // GitHub takes columns only within one line.
    let columns = if line == end_line { format!(",col={column},endColumn={end_column}") } else { String::new() };
    let related = diagnostic.related.iter().map(|it| format!("{}: {}", names.place(&it.span), it.message));
    // GitHub annotates only the first ten of a kind. Of the others, its log shows the text alone.
    let text = format!("{}: {}", names.place(&diagnostic.span), full_text(diagnostic, related));
    writeln!(
        out,
        "::{} file={},line={line},endLine={end_line}{columns},title={}::{}",
        severity(diagnostic),
        escape(&printable(&names.file(span))).replace(':', "%3A").replace(',', "%2C"),
        diagnostic.code,
        escape(&text),
    )
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}
