//! A diagnostic is data: the mistake, the places that explain it, and the way out.

mod codes;
mod spelling;
mod withhold;

pub use codes::{Code, Level};
pub use spelling::{is_near_miss, nearest};
pub use withhold::Withheld;

use crate::Span;

/// Whether a diagnostic stops compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// It does not.
    Warning,
    /// It does.
    Error,
}

/// One finding.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The kind of finding.
    pub code: Code,
    /// Whether it stops compilation.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// Where.
    pub span: Span,
    /// What to say under the span.
    pub label: Option<String>,
    /// Other places that explain it, in the order in which to read them.
    pub related: Vec<Related>,
    /// Facts that explain it.
    pub notes: Vec<String>,
    /// The way out.
    pub help: Option<String>,
    /// The way out, as an edit.
    pub fix: Option<Fix>,
}

/// A place that explains a diagnostic.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Related {
    /// Where.
    pub span: Span,
    /// What it has to do with the diagnostic.
    pub message: String,
}

/// A change that removes a diagnostic.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fix {
    /// What it does, as a menu would say it.
    pub title: String,
    /// Edits that do not overlap, to apply together.
    pub edits: Vec<Edit>,
    /// Whether it keeps the meaning, so that it can be applied unread. A guess or a placeholder is not safe.
    pub is_safe: bool,
}

/// Replaces a span with new text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edit {
    /// What goes.
    pub span: Span,
    /// What comes.
    pub text: String,
}

impl Diagnostic {
    /// Whether it stops compilation.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

#[doc(hidden)]
impl Diagnostic {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        let severity = if code.level() == Level::Error { Severity::Error } else { Severity::Warning };
        let message = message.into();
        Self { code, severity, message, span, label: None, related: vec![], notes: vec![], help: None, fix: None }
    }

    /// Makes an error of a form that is tolerated elsewhere.
    pub fn error_if(mut self, is_error: bool) -> Self {
        if is_error {
            self.severity = Severity::Error;
        }
        self
    }

    /// Makes a warning, under that code, of a form that is an error elsewhere.
    pub fn tolerated(mut self, code: Code) -> Self {
        (self.code, self.severity) = (code, Severity::Warning);
        self
    }

    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    pub fn related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related.push(Related { span, message: message.into() });
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Adds a fix, whose title is also the help unless there is some.
    pub fn fix(mut self, title: impl Into<String>, edits: impl IntoIterator<Item = (Span, String)>) -> Self {
        let title = title.into();
        self.help.get_or_insert_with(|| title.clone());
        let edits = edits.into_iter().map(|(span, text)| Edit { span, text }).collect();
        self.fix = Some(Fix { title, edits, is_safe: false });
        self
    }

    /// Says that the fix, if there is one, keeps the meaning.
    pub fn safe(self) -> Self {
        self.safe_if(true)
    }

    /// Says whether the fix, if there is one, keeps the meaning.
    pub fn safe_if(mut self, is_safe: bool) -> Self {
        if let Some(fix) = &mut self.fix {
            fix.is_safe = is_safe;
        }
        self
    }

    /// Adds a fix that replaces the diagnostic's own span.
    pub fn replace(self, title: impl Into<String>, text: impl Into<String>) -> Self {
        let span = self.span.clone();
        self.fix(title, [(span, text.into())])
    }

    /// Adds "did you mean" with its fix, if a candidate is close to what the span says.
    pub fn suggest<'c>(self, written: &str, candidates: impl IntoIterator<Item = &'c str>) -> Self {
        let Some(meant) = nearest(written, candidates) else { return self };
        let before = &self.span.file.text()[..self.span.range.start];
        let is_in_expression = before.rsplit('\n').next().is_some_and(|line| line.contains("$("));
        // A name may hold `-`, so `count-1` is one name. Dropping its end would change the logic.
        let subtrahend =
            written.strip_prefix(meant).and_then(|rest| rest.strip_prefix('-')).filter(|_| is_in_expression);
        let meant = subtrahend.map_or_else(|| meant.to_owned(), |subtrahend| format!("{meant} - {subtrahend}"));
        let diagnostic = self.help(format!("did you mean `{meant}`?"));
        let Some(at) = diagnostic.span.text().rfind(written) else { return diagnostic };
        let start = diagnostic.span.range.start + at;
        let span = diagnostic.span.file.span(start..start + written.len());
        diagnostic.fix(format!("change to `{meant}`"), [(span, meant)])
    }
}
