//! Completion: writes a mark at the cursor, mends the text until it parses, and checks it. The tables of
//! keynames say what belongs at the mark, and the checker says which names it would have taken there.

mod cursor;
mod draft;
mod expression;
mod keys;
mod names;
mod scope;
mod signature;
mod values;

use std::ops::Range;

use rustc_hash::FxHashSet;
use scarpia_grammar::Dialect;
use scarpia_grammar::keynames::{Key, Referent, Shape};

pub use self::cursor::Cursor;
use self::draft::{Marked, Word};
pub use self::signature::{CallHelp, Signature, builtin_signatures};
use super::repair::{dialect_of, line_at};
use super::structure::{Step, as_scalar, path_to};
use super::{Analysis, Inspection, SymbolKind};
use crate::Location;

const VERSION_KEY: &str = "tosca_definitions_version";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Keyname,
    /// A word of a small language.
    Keyword,
    Symbol(SymbolKind),
    Value,
    Unit,
    Profile,
    Snippet,
}

#[derive(Clone)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// What replaces the word. `None` if only the snippet makes sense.
    pub text: Option<String>,
    /// The same, with tab stops as in TextMate. Later lines are indented from the first.
    pub snippet: Option<String>,
    pub detail: Option<String>,
    pub description: Option<String>,
}

/// The cursor is on a path, which goes on with the entries of this folder.
pub struct FileChoice {
    pub folder: Location,
    pub is_import: bool,
}

#[derive(Default)]
pub struct Completions {
    /// The word that they replace.
    pub range: Range<usize>,
    /// The best first.
    pub items: Vec<Completion>,
    pub files: Option<FileChoice>,
}

impl Completion {
    pub fn new(label: impl Into<String>, kind: CompletionKind) -> Self {
        let label = label.into();
        Self { text: Some(label.clone()), label, kind, snippet: None, detail: None, description: None }
    }

    fn symbol(label: impl Into<String>, kind: SymbolKind) -> Self {
        Self::new(label, CompletionKind::Symbol(kind))
    }

    fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    pub fn described(self, description: Option<&str>) -> Self {
        Self { description: description.map(str::to_owned), ..self }
    }
}

fn keywords<'w>(words: impl IntoIterator<Item = &'w str>) -> impl Iterator<Item = Completion> {
    words.into_iter().map(|word| Completion::new(word, CompletionKind::Keyword))
}

fn choices<'w>(words: impl IntoIterator<Item = &'w str>) -> Vec<Completion> {
    words.into_iter().map(|word| Completion::new(word, CompletionKind::Value)).collect()
}

/// Text that a snippet takes literally.
fn literally(text: &str) -> String {
    text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}")
}

/// The place of the mark.
struct Spot<'d> {
    word: &'d Word<'d>,
    dialect: Dialect,
    path: Vec<Step<'d>>,
    step: Step<'d>,
    is_key: bool,
}

impl<'d> Spot<'d> {
    fn find(marked: &'d Marked, word: &'d Word<'d>, dialect: Dialect) -> Option<Self> {
        let path = path_to(marked.draft.document.root()?, marked.offset, dialect);
        let step = *path.last()?;
        let is_key = step.is_on_key(marked.offset);
        (is_key || step.value.is_scalar()).then_some(Self { word, dialect, path, step, is_key })
    }

    /// The nearest keyname above the mark, or before it.
    fn section(&self) -> Option<Key> {
        self.path.iter().rev().find_map(Step::keyname)
    }

    /// The shape of what stands for the mark if it is a scalar.
    fn scalar_shape(&self) -> Shape {
        as_scalar(self.step.shape, self.dialect)
    }

    /// Whether the mark is a key, and all that an item of a list holds.
    fn is_whole_item(&self) -> bool {
        matches!(&self.path[..], [.., outer, _] if outer.key.is_none()) && self.step.parent.entries().len() == 1
    }

    /// Whether the path of a file could stand in place of the mark, which is a key.
    fn could_be_file(&self) -> bool {
        self.is_whole_item() && as_scalar(self.step.owner, self.dialect) == Shape::Name(Referent::File)
    }

    /// Whether a word alone on its line is more likely a value than a key.
    fn wants_scalar(&self) -> bool {
        match self.step.owner {
            Shape::Value => self.is_whole_item() && self.call().is_some() && !self.word.typed().starts_with('$'),
            Shape::Entity(entity) => {
                self.could_be_file()
                    && !entity.keynames(self.dialect).any(|row| row.name.starts_with(self.word.typed()))
            }
            Shape::Map(_) | Shape::Legacy(_) | Shape::Data | Shape::Metadata => false,
            _ => true,
        }
    }
}

impl Analysis<'_> {
    pub fn complete(&mut self, offset: usize) -> Completions {
        let source = self.source.clone();
        let text = source.text();
        let offset = source.text().floor_char_boundary(offset);
        let dialect = dialect_of(text);
        let Some(mut word) = Word::at(text, offset, dialect) else { return Completions::default() };
        let before = text[line_at(text, offset).start..word.range.start].trim_end_matches([' ', '"', '\'']);
        let items = match dialect {
            _ if before.strip_suffix(':') == Some(VERSION_KEY) => {
                choices(Dialect::ALL.into_iter().rev().map(Dialect::version_string))
            }
            None if word.is_all_of_the_file() && VERSION_KEY.starts_with(word.typed()) => {
                vec![keys::as_key(Completion::new(VERSION_KEY, CompletionKind::Keyname), &word, Shape::Text)]
            }
            None => Vec::new(),
            Some(dialect) => return self.complete_word(&mut word, dialect).unwrap_or_default(),
        };
        Completions { range: word.range, items, files: None }
    }

    fn complete_word(&mut self, word: &mut Word<'_>, dialect: Dialect) -> Option<Completions> {
        let is_written_by_set = |entry: &Word<'_>| {
            let is_key_of_set = |spot: Spot<'_>| spot.is_key && spot.section() == Some(Key::Set);
            entry.mark().is_some_and(|marked| Spot::find(&marked, entry, dialect).is_some_and(is_key_of_set))
        };
        if let Some(entry) =
            word.in_entry_key().filter(|entry| dialect >= Dialect::Scarpia1_1 && is_written_by_set(entry))
        {
            *word = entry;
        }
        let mut marked = word.mark()?;
        if Spot::find(&marked, word, dialect).is_none_or(|spot| spot.is_key && spot.wants_scalar()) && word.is_alone {
            word.is_alone = false;
            marked = word.mark()?;
        }
        if Spot::find(&marked, word, dialect).is_some_and(|spot| !spot.is_key && spot.scalar_shape() == Shape::Path) {
            word.narrow_to_segment();
            marked = word.mark()?;
        }
        let spot = Spot::find(&marked, word, dialect)?;
        let mut found = Completions { range: word.range.clone(), ..Completions::default() };
        let is_file = !spot.is_key && spot.scalar_shape() == Shape::Name(Referent::File);
        if is_file || (spot.is_key && word.is_alone && spot.could_be_file()) {
            let folder = &word.typed()[..word.typed().rfind('/').map_or(0, |at| at + 1)];
            let root = self.options.package_root.clone().filter(|_| folder.starts_with('/'));
            let start = root.unwrap_or_else(|| self.entry.folder());
            found.range.start += folder.len();
            found.files = start
                .join(folder.trim_start_matches('/'))
                .filter(|_| !folder.contains("://"))
                .map(|folder| FileChoice { folder, is_import: spot.path[0].keyname() == Some(Key::Imports) });
        }
        match spot.scalar_shape() {
            _ if is_file => {}
            Shape::Name(Referent::Profile) if !spot.is_key => found.items = self.profiles(),
            _ => found.items = self.inspect_text(&marked.draft.text, |inspection| inspection.complete(&spot)),
        }
        let mut seen = FxHashSet::default();
        found.items.retain(|item| !item.label.contains(crate::report::MARK) && seen.insert(item.label.clone()));
        Some(found)
    }

    fn profiles(&self) -> Vec<Completion> {
        self.known_profiles()
            .into_iter()
            .map(|profile| Completion::new(profile.name, CompletionKind::Profile))
            .collect()
    }
}

impl Inspection<'_> {
    fn complete(&mut self, spot: &Spot<'_>) -> Vec<Completion> {
        if spot.word.path.is_some() {
            return self.in_expression(spot);
        }
        if spot.is_key {
            return self.keys(spot);
        }
        match spot.scalar_shape() {
            Shape::Name(referent) => self.names(referent, spot),
            Shape::Target if spot.step.key.is_some() || spot.step.position == 0 => self.fitting_targets(spot),
            Shape::Boolean => choices(["true", "false"]),
            Shape::Choice(words) => choices(words.iter().copied()),
            Shape::Range if spot.step.key.is_none() && spot.step.position == 1 => choices(["UNBOUNDED"]),
            Shape::Value => self.values(spot),
            Shape::Data if spot.step.key.is_none() => self.mapping(spot),
            _ => self.offered(),
        }
    }
}
