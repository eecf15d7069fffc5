//! The comments that say which diagnostic the line above must get, and where.

use scarpia_compiler::{Code, Diagnostic};

/// A diagnostic that a case expects.
pub struct Marker {
    pub code: Code,
    is_error: bool,
    /// The line of the case that holds the marker.
    pub(super) own_line: usize,
    /// The line of the case that it points at.
    pub(super) line: usize,
    column: Option<usize>,
    length: Option<usize>,
    /// Text that the message, its label, a note or the help must hold.
    phrase: Option<String>,
}

impl Marker {
    /// Gives `None` for a line that is no marker.
    pub(super) fn parse(text: &str, own_line: usize, line: usize) -> Result<Option<Self>, String> {
        let Some(comment) = text.trim_start().strip_prefix('#') else { return Ok(None) };
        let place = comment.trim_start();
        let claim = place.trim_start_matches(['^', '.', '<']);
        let carets = &place[..place.len() - claim.len()];
        let (is_error, rest) = match claim.trim().split_once(": ") {
            Some(("error", rest)) => (true, rest),
            Some(("warning", rest)) => (false, rest),
            _ if carets.starts_with(['^', '<']) => return Err("expected `error: CODE` or `warning: CODE`".into()),
            _ => return Ok(None),
        };
        let start = text.len() - place.len() + 1;
        let (column, length) = match carets {
            "" => (None, None),
            "<" => (Some(1), None),
            "^..." => (Some(start), None),
            _ if carets.bytes().all(|byte| byte == b'^') => (Some(start), Some(carets.len())),
            _ => return Err(format!("`{carets}` is none of `^^^`, `^...` and `<`")),
        };
        let (code, phrase) = rest.split_once(' ').map_or((rest, None), |(code, phrase)| (code, Some(phrase)));
        let phrase = phrase.map(serde_json::from_str).transpose().map_err(|_| "a phrase is a JSON string")?;
        Ok(Some(Self { code: super::code_named(code)?, is_error, own_line, line, column, length, phrase }))
    }

    /// Whether it describes a diagnostic that starts on this line of the case.
    pub(super) fn matches(&self, found: &Diagnostic, line: usize) -> bool {
        let (column, length) = extent(found);
        let mut texts = [&found.message].into_iter().chain(&found.label).chain(&found.notes).chain(&found.help);
        (self.code, self.is_error, self.line) == (found.code, found.is_error(), line)
            && self.column.is_none_or(|wanted| wanted == column)
            && self.length.is_none_or(|wanted| Some(wanted) == length)
            && self.phrase.as_ref().is_none_or(|phrase| texts.any(|text| text.contains(phrase)))
    }

    /// For a marker with no carets: its line with those of the diagnostic that it matched.
    pub(super) fn with_carets(&self, found: &Diagnostic, indent: usize) -> Option<String> {
        let (column, length) = extent(found);
        let carets = length.map_or("^...".into(), |length| "^".repeat(length));
        let place = match column {
            1 => "#<".into(),
            _ if column > indent + 1 => format!("{:indent$}#{}{carets}", "", " ".repeat(column - indent - 2)),
            _ => format!("{}#{carets}", " ".repeat(column - 2)),
        };
        self.column.is_none().then(|| format!("{place} {}", self.claim()))
    }

    pub(super) fn claim(&self) -> String {
        let phrase = self.phrase.as_deref().map(|phrase| format!(" {}", serde_json::Value::from(phrase)));
        format!("{}: {}{}", severity(self.is_error), self.code, phrase.unwrap_or_default())
    }
}

pub(super) fn severity(is_error: bool) -> &'static str {
    if is_error { "error" } else { "warning" }
}

/// The column at which a diagnostic starts, and its length unless it is empty or spans lines.
pub(super) fn extent(found: &Diagnostic) -> (usize, Option<usize>) {
    let (start, end) = (found.span.start(), found.span.end());
    (start.1, (start.0 == end.0 && start != end).then(|| end.1 - start.1))
}
