//! One difference between two definitions, and whom it breaks.

use scarpia_compiler::{Code, Diagnostic, Span};
use scarpia_ir::Text;
use scarpia_ir::internal::display::shortened;

use crate::wording::is_builtin;

/// How much of a value or a condition a message quotes.
const MAX_QUOTED: usize = 80;

#[derive(Clone, Copy)]
pub enum Whom {
    Templates,
    TemplatesAndDerivedTypes,
    DerivedTypesAndServices,
    Everyone,
    Services,
    Importers,
    Callers,
    Readers,
    WritersAndServices,
    Senders,
    Handlers,
    SendersAndHandlers,
    /// Those who look at plans and traces.
    Operators,
}

impl Whom {
    pub fn words(self) -> &'static str {
        match self {
            Self::Templates => "templates that use the type",
            Self::TemplatesAndDerivedTypes => "templates that use the type and types that derive from it",
            Self::DerivedTypesAndServices => "types that derive from it and running services",
            Self::Everyone => "templates that use the type, types that derive from it and running services",
            Self::Services => "running services",
            Self::Importers => "templates and types that name it",
            Self::Callers => "callers",
            Self::Readers => "templates and handlers that read it",
            Self::WritersAndServices => "templates and handlers that set it, and running services",
            Self::Senders => "senders",
            Self::Handlers => "handlers",
            Self::SendersAndHandlers => "senders and handlers",
            Self::Operators => "readers of plans and traces",
        }
    }
}

/// One member on the way from a type to a change.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Step {
    noun: &'static str,
    name: Text,
}

#[derive(Clone)]
pub struct Change {
    pub code: Code,
    /// The innermost member comes first.
    pub path: Vec<Step>,
    /// What follows the subject of the sentence. It does not name the type, so it is the same for all that inherit it.
    pub detail: String,
    /// In the new version, unless something is removed.
    pub span: Span,
    /// The matching place in the other version.
    other: Option<(Span, &'static str)>,
    pub whom: Whom,
    /// Values that are secrets in only one of the versions.
    pub secrets: Vec<Span>,
}

impl Change {
    pub fn new(code: Code, span: &Span, detail: impl Into<String>, whom: Whom) -> Self {
        Self {
            code,
            path: Vec::new(),
            detail: detail.into(),
            span: span.clone(),
            other: None,
            whom,
            secrets: Vec::new(),
        }
    }

    pub fn was(self, old: &Span) -> Self {
        Self { other: Some((old.clone(), "the old version is here")), ..self }
    }

    pub fn became(self, new: &Span) -> Self {
        Self { other: Some((new.clone(), "the new version is here")), ..self }
    }

    pub fn inside(mut self, noun: &'static str, name: &Text) -> Self {
        self.path.push(Step { noun, name: name.clone() });
        self
    }

    pub fn identity(&self) -> (Code, &[Step], &str) {
        (self.code, &self.path, &self.detail)
    }

    /// Whom it breaks is part of the message, since some formats have room for nothing else.
    pub fn into_diagnostic(self, title: &str) -> Diagnostic {
        let members: String = self.path.iter().map(|step| format!("{} `{}` of ", step.noun, step.name)).collect();
        let message = format!("{members}{title} {}; this breaks {}", self.detail, self.whom.words());
        let diagnostic = Diagnostic::new(self.code, self.span, message);
        match self.other.filter(|(span, _)| !is_builtin(span)) {
            Some((span, label)) => diagnostic.related(span, label),
            None => diagnostic,
        }
    }
}

pub fn quoted(text: &str) -> String {
    format!("`{}`", shortened(text.to_owned(), MAX_QUOTED))
}
