//! Checks the shapes that hold no definitions: text, names, booleans, ranges and metadata.

use super::Checker;
use crate::keynames::{Referent, Shape};
use crate::yaml::Kind;
use crate::{Code, Diagnostic, Dialect, nearest};

/// The keynames that a standard file says in its metadata, after `scarpia.`.
const SETTINGS: [&str; 4] = ["moved_from", "mutability", "protect", "sensitive"];

impl Checker<'_> {
    pub(super) fn leaf(&mut self, id: u32, shape: Shape, owner: u32) -> u32 {
        let node = self.node(id);
        match (shape, node.kind()) {
            (Shape::Text, Kind::String) => id,
            (Shape::Integer, Kind::Integer) => {
                if node.as_integer().is_none_or(|number| number < 0) {
                    let message = format!("`{}` is out of range, and so has no effect", self.node(owner).text());
                    self.diagnostics.push(Diagnostic::new(Code::IgnoredKeyname, node.span(), message));
                }
                id
            }
            (Shape::Integer, Kind::String) if self.is_quoted_count(id) => self.unquoted(id),
            (Shape::Name(_) | Shape::Target, Kind::String) if !node.text().is_empty() => {
                self.mention(id, if let Shape::Name(referent) = shape { referent } else { Referent::Template });
                id
            }
            // Simple Profile files name templates `1` and describe them as `2020`, and mean the text.
            (Shape::Name(_) | Shape::Target, Kind::Integer | Kind::Float | Kind::Bool) if !self.is_strict() => id,
            // They also take an artifact's file from an input, or leave it blank for a template to fill in.
            (Shape::Name(Referent::File), _)
                if !self.is_strict()
                    && self.node(owner).key() == Some(crate::keynames::Key::File)
                    && (node.call().is_some() || node.as_str().is_some()) =>
            {
                id
            }
            (Shape::Text, Kind::Integer | Kind::Float | Kind::Bool) => {
                let message = format!("`{}` needs a string, but this is {}", self.node(owner).text(), node.describe());
                let diagnostic = Diagnostic::new(Code::UnquotedString, node.span(), message)
                    .replace("put it in quotes", format!("\"{}\"", node.text()))
                    .safe();
                self.diagnostics.push(diagnostic.error_if(self.is_strict()));
                id
            }
            (Shape::Text, _) => self.wrong_shape(id, owner, "a string"),
            (Shape::Name(_), _) => self.wrong_shape(id, owner, "a name"),
            (Shape::Integer, _) => self.wrong_shape(id, owner, "an integer"),
            (Shape::Target, Kind::List)
                if node.items().len() == 2 && node.items().get(0).and_then(|name| name.as_name()).is_some() =>
            {
                self.child(self.slots(id).start + 1, &Shape::Value, owner);
                id
            }
            (Shape::Target, _) => self.wrong_shape(id, owner, "a node template, a node type or `[ TEMPLATE, INDEX ]`"),
            (Shape::Boolean, _) => self.boolean(id, owner),
            (Shape::Choice(words), _) => self.choice(id, words, owner),
            (Shape::Range, _) => self.range(id, owner),
            (Shape::Metadata, Kind::Map) => {
                self.misspelled_settings(id);
                id
            }
            (Shape::Metadata, _) if !self.is_strict() => {
                self.other_collection(id, owner, "a map", "give the value a name");
                id
            }
            (Shape::Metadata, _) => self.wrong_shape(id, owner, "a map"),
            (Shape::Path, Kind::String) if self.dialect.is_scarpia() => self.lower_path(id),
            _ => self.wrong_shape(id, owner, "a path, such as `self.address`"),
        }
    }

    /// Metadata takes any key, so a slip in one of ours would leave a node unprotected or a secret in the open.
    fn misspelled_settings(&mut self, id: u32) {
        for (key, _) in self.document.node(id).entries() {
            let Some(name) = key.text().strip_prefix("scarpia.").filter(|name| !SETTINGS.contains(name)) else {
                continue;
            };
            if let Some(meant) = nearest(name, SETTINGS) {
                let diagnostic =
                    Diagnostic::new(Code::IgnoredKeyname, key.span(), format!("`scarpia.{name}` has no effect"));
                self.diagnostics.push(diagnostic.help(format!("did you mean `scarpia.{meant}`?")));
            }
        }
    }

    /// Simple Profile gives three keys of a file's metadata a type, and tools still read the first two as text.
    pub(super) fn template_metadata(&mut self, id: u32) {
        for (key, value) in self.document.node(id).entries() {
            let is_version = || {
                value
                    .text()
                    .split('.')
                    .take(3)
                    .all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()))
            };
            let wanted = match (key.text(), value.kind()) {
                ("template_name" | "template_author", Kind::Integer | Kind::Float | Kind::Bool) => "a string",
                ("template_name" | "template_author", Kind::List | Kind::Map) if !self.is_strict() => "a string",
                ("template_version", Kind::String | Kind::List | Kind::Map)
                    if self.dialect == Dialect::Simple1_0 && !is_version() =>
                {
                    "a version"
                }
                _ => continue,
            };
            self.diagnostics.push(Diagnostic::new(
                Code::NonstandardShape,
                value.span(),
                format!("`{}` should be {wanted}", key.text()),
            ));
        }
    }

    fn boolean(&mut self, id: u32, owner: u32) -> u32 {
        let node = self.node(id);
        let Some(value) = node.as_bool().filter(|_| node.kind() == Kind::Bool || !self.is_strict()) else {
            return self.wrong_shape(id, owner, "`true` or `false`");
        };
        let is_standard = node.kind() == Kind::Bool && (!self.is_strict() || node.text() == value.to_string());
        if !is_standard {
            let diagnostic = Diagnostic::new(Code::NonstandardBoolean, node.span(), "a boolean is `true` or `false`");
            self.diagnostics.push(diagnostic.replace(format!("write `{value}`"), value.to_string()).safe());
        }
        id
    }

    fn choice(&mut self, id: u32, words: &[&'static str], owner: u32) -> u32 {
        let node = self.node(id);
        if words.contains(&node.text()) {
            return id;
        }
        let found = node.as_name().map_or(node.describe().to_owned(), |text| format!("`{text}`"));
        let message = format!("`{}` is one of `{}`, but this is {found}", self.node(owner).text(), words.join("`, `"));
        self.reject(
            id,
            Diagnostic::new(Code::WrongShape, node.span(), message).suggest(node.text(), words.iter().copied()),
        )
    }

    fn is_quoted_count(&self, id: u32) -> bool {
        !self.is_strict() && self.node(id).as_str().is_some_and(|text| text.parse::<u32>().is_ok())
    }

    /// The integer that a string holds.
    fn unquoted(&mut self, id: u32) -> u32 {
        let node = self.node(id);
        let digits = node.text().parse::<u32>().unwrap_or_default().to_string();
        let range = node.range();
        let diagnostic = Diagnostic::new(Code::QuotedNumber, node.span(), "the quotes make this a string");
        self.diagnostics.push(diagnostic.replace("remove the quotes", &digits).safe());
        self.document.push_text(Kind::Integer, 0, range, &digits)
    }

    /// Simple Profile files also write one integer for both bounds, and bounds in quotes.
    fn lenient_range(&mut self, id: u32, owner: u32) -> u32 {
        let node = self.node(id);
        if let Some(count @ 0..) = node.as_integer() {
            let range = node.range();
            let message = format!("`{}` needs a list of two bounds, but this is an integer", self.node(owner).text());
            let bounds = format!("[ {count}, {count} ]");
            let diagnostic = Diagnostic::new(Code::NonstandardShape, node.span(), message);
            self.diagnostics.push(diagnostic.replace(format!("write `{bounds}`"), bounds).safe());
            return self.document.push_collection(Kind::List, 0, range, &[id, id]);
        }
        if node.items().len() == 2 {
            for slot in self.slots(id) {
                let bound = self.document.children[slot];
                if self.is_quoted_count(bound) {
                    self.document.children[slot] = self.unquoted(bound);
                }
            }
        }
        id
    }

    fn range(&mut self, id: u32, owner: u32) -> u32 {
        let id = if self.is_strict() { id } else { self.lenient_range(id, owner) };
        let Some([low, high]) = self.node(id).items().exactly() else {
            return self.wrong_shape(id, owner, "a list of two bounds, such as `[ 1, UNBOUNDED ]`");
        };
        let upper = if high.text() == "UNBOUNDED" { Some(i64::MAX) } else { high.as_integer() };
        let (at, message) = match (low.as_integer(), upper) {
            (Some(lower @ 0..), Some(upper)) if lower <= upper => return id,
            (Some(0..), Some(_)) => (high, "the upper bound is below the lower one"),
            (Some(0..), None) => (high, "the upper bound must be an integer or `UNBOUNDED`"),
            _ => (low, "the lower bound must be an integer, 0 or more"),
        };
        self.reject(id, Diagnostic::new(Code::WrongShape, at.span(), message).suggest(at.text(), ["UNBOUNDED"]))
    }
}
