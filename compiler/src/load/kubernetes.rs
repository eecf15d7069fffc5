//! Loads only those types of the built-in Kubernetes profile that the files mention.
//!
//! What they mention is known once all are read. Until then, the profile's header stands in for it.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use scarpia_grammar::{Limits, ToscaFile};
use scarpia_stdlib::kubernetes;

use super::implicit::defined_types;
use super::{Cache, Detail, Loader, Program};
use crate::{Location, Options};

fn is_profile(location: &Location) -> bool {
    location.is_builtin() && location.file_name() == kubernetes::PROFILE.file_name
}

fn is_cut(location: &Location, options: &Options) -> bool {
    is_profile(location) && !options.loads_all_builtins
}

pub(super) fn stand_in(location: &Location, options: &Options, cache: &Cache) -> Option<Arc<ToscaFile>> {
    is_cut(location, options).then(|| cache.parse_bytes(location, kubernetes::header().into(), &Limits::default()))
}

fn without_prefix(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

impl Program {
    pub fn uses_kubernetes_profile(&self) -> bool {
        self.files.iter().any(|file| is_profile(&file.location))
    }
}

impl Loader<'_> {
    /// Every word in the files, if no value can come to a field whose name is not among them.
    fn all_words(&self) -> Option<FxHashSet<&str>> {
        let texts = self.mentioning_files().map(|file| file.document.source().text());
        // An escape can spell a name, and inputs and substituting templates are not among the files.
        let hides_names = |text: &str| text.contains('\\') || text.contains("substitut");
        if !self.options.inputs.is_empty() || !self.options.input_files.is_empty() || texts.clone().any(hides_names) {
            return None;
        }
        Some(texts.flat_map(words_of).collect())
    }

    pub(super) fn add_kubernetes_types(&mut self, detail: Detail) {
        let files = &self.program.files;
        let Some(id) = files.iter().position(|file| is_cut(&file.location, self.options)) else { return };
        // A type of the same name is kept too, so that a clash is reported as it is with the whole profile.
        let names = |file| defined_types(file).map(|(_, name)| name);
        let imported: FxHashSet<&str> = files[1..].iter().flat_map(|file| names(&file.parsed)).collect();
        let mut optional: Vec<&str> = imported.iter().copied().collect();
        let mut required = Vec::new();
        for file in self.mentioning_files() {
            let own: FxHashSet<&str> = names(file).collect();
            for name in file.type_mentions.iter().map(|(_, name)| without_prefix(name)) {
                // Those of the profile start with a capital, unlike `string` and the names of templates.
                let is_type = name.starts_with(|c: char| c.is_ascii_uppercase());
                let is_required = is_type && !imported.contains(name) && !own.contains(name);
                if is_required { required.push(name) } else { optional.push(name) }
            }
            optional.extend(own);
        }
        let words = if detail == Detail::Findings { self.all_words() } else { None };
        let is_wanted = |field: &str| words.as_ref().is_none_or(|words| words_of(field).all(|it| words.contains(it)));
        let text = kubernetes::text_for(required.into_iter(), optional.into_iter(), &is_wanted);
        let text = text.unwrap_or_else(|| kubernetes::PROFILE.text.to_owned());
        let parsed = self.cache.parse_bytes(&files[id].location, text.into_bytes(), &Limits::default());
        self.program.files[id].parsed = parsed;
    }
}
