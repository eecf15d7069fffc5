//! Internal to Scarpia: the formatter.
#![doc(hidden)]

use std::sync::Arc;

use scarpia_grammar::{Diagnostic, Limits, SourceFile};

/// The width of a line, unless the user gives another.
pub const DEFAULT_WIDTH: usize = 120;

/// The file's text in Scarpia's style, or why it must be left alone.
pub fn format(source: &Arc<SourceFile>, width: usize, _limits: &Limits) -> Result<String, Vec<Diagnostic>> {
    let mut options = pretty_yaml::config::FormatOptions::default();
    options.layout.print_width = width;
    pretty_yaml::format_text(source.text(), &options)
        .map_err(|error| vec![Diagnostic::new(scarpia_grammar::Code::ALL[0], source.span(0..0), error.to_string())])
}
