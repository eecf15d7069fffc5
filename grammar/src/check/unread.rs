//! Warns of the keynames that are legal and that nothing reads, so that none is dropped in silence.

use super::Checker;
use crate::keynames::Key;
use crate::{Code, Diagnostic};

impl Checker<'_> {
    /// `key` is a key of `map`, which stands under `owner`.
    #[inline]
    pub(super) fn report_if_unread(&mut self, map: u32, key: u32, meaning: Key, owner: u32) {
        let map = self.document.node(map);
        let key = self.document.node(key);
        let ignored = |message: String| Diagnostic::new(Code::IgnoredKeyname, key.span(), message);
        let diagnostic = match meaning {
            Key::BareOperation | Key::FileFact => return,
            // A diagnostic quotes its line, and the credential's own line may hold a password.
            Key::Inert if key.text() == "credential" => {
                let message = "Scarpia does not use the `credential` of this repository";
                Diagnostic::new(Code::IgnoredKeyname, self.node(owner).span(), message)
            }
            Key::Inert => ignored(format!("Scarpia does not read `{}` here, so it has no effect", key.text())),
            Key::NamespaceUri if map.get("namespace_prefix").is_none() => {
                ignored("`namespace_uri` has no effect".into()).help("keep the names apart with `namespace_prefix`")
            }
            // Some keynames have two names, and only the first that is written is read.
            _ => match map.entry(meaning) {
                Some((first, _)) if first.id != key.id => {
                    ignored(format!("`{}` has no effect beside `{}`", key.text(), first.text()))
                        .related(first.span(), "this one is read")
                }
                _ => return,
            },
        };
        self.diagnostics.push(diagnostic);
    }

    /// Only an alias can use an entry of `dsl_definitions`.
    pub(super) fn report_missing_anchors(&mut self, definitions: u32) {
        for (key, value) in self.document.node(definitions).entries() {
            if !value.is_shared() && !value.is_omitted() {
                let message = format!("`{}` has no anchor", key.text());
                let diagnostic = Diagnostic::new(Code::NonstandardDefinition, key.span(), message);
                self.diagnostics.push(diagnostic.help(format!("write `&{}` after the colon", key.text())));
            }
        }
    }
}
