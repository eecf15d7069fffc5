//! Takes diagnostics, and gives them without the text of a local file that was read as TOSCA and is nothing like it.
//! That is most often an inputs file in the place of the template, with its secrets.

use std::borrow::Cow;
use std::sync::Arc;

use scarpia_compiler::{Code, Diagnostic, Location, SourceFile};
use scarpia_grammar::{VERSION_KEY, Withheld, has_service, has_types};

pub fn withhold(diagnostics: &[Diagnostic]) -> Cow<'_, [Diagnostic]> {
    let mut files: Vec<&Arc<SourceFile>> = Vec::new();
    for diagnostic in diagnostics.iter().filter(|it| matches!(it.code, Code::MissingVersion | Code::YamlSyntax)) {
        if !files.iter().any(|file| Arc::ptr_eq(file, &diagnostic.span.file)) {
            files.push(&diagnostic.span.file);
        }
    }
    let mut shown = Cow::Borrowed(diagnostics);
    for file in files.into_iter().filter(|file| is_stranger(file)) {
        let withheld = Withheld::new(file);
        for diagnostic in shown.to_mut().iter_mut().filter(|it| Arc::ptr_eq(&it.span.file, file)) {
            *diagnostic = match diagnostic.code {
                Code::MissingVersion => withheld.without_excerpt(diagnostic.clone()),
                _ => withheld.without_text(diagnostic.clone()),
            };
        }
    }
    shown
}

fn is_stranger(file: &SourceFile) -> bool {
    let text = file.text();
    let may_be_tosca = text.contains(VERSION_KEY) || has_service(text) || has_types(text) || text.contains("imports:");
    // The text of a blank file has been withheld already.
    !may_be_tosca && !text.trim().is_empty() && Location::from_url(file.name()).is_none()
}
