//! What can be said of a file with a syntax error: takes its text, and returns a text that parses, with a sieve for the
//! findings in that.
//!
//! The broken lines go, and so does what they define. Invariant: the sieve holds back each finding that this loss may
//! have caused. In doubt it holds back a real one, which shows once the file parses.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::{Code, Diagnostic};

use super::SymbolKind;
use super::outline::{Symbol, symbols_of};
use super::repair::{depth, dialect_of, line_at, lines_up, parse, repair};

/// Without one of these keys, anything in the file may look wrong.
const VITAL_TO_FILE: [&str; 5] = ["tosca_definitions_version", "imports", "repositories", "profile", "functions"];
/// Without one of these keys, anything in its definition may look wrong, and in those that build on that.
const VITAL_TO_DEFINITION: [&str; 12] = [
    "canonical_unit",
    "copy",
    "count",
    "data_type",
    "derived_from",
    "directives",
    "entry_schema",
    "key_schema",
    "prefixes",
    "transitions",
    "type",
    "units",
];

#[derive(Default)]
pub struct Damage {
    /// It parses, and has the same offsets.
    pub text: String,
    /// The lines that the lost ones were indented under.
    holders: Vec<Range<usize>>,
    /// The outermost definitions that have lost a line.
    damaged: Vec<Range<usize>>,
    /// Those that have lost something vital, and all that mention them.
    unsound: Vec<Range<usize>>,
    /// The keys that are gone.
    lost_keys: FxHashSet<String>,
    /// The names of the members that have lost a line, such as a property of a type.
    damaged_members: FxHashSet<String>,
    /// The names of the templates and the inputs that have.
    damaged_templates: FxHashSet<String>,
    /// Whether a lost line may have been part of a type or of an input, and not of a node template.
    may_change_types: bool,
    is_total: bool,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).filter(|word| !matches!(*word, "" | "-"))
}

/// The first word of a line, whose colon may be missing, and each word before a colon.
fn keys(line: &str) -> impl Iterator<Item = &str> {
    let before_colons = line.split_inclusive(':').filter(|part| part.ends_with(':'));
    let first = words(line.split([':', '{', '[']).next().unwrap_or_default());
    first.chain(before_colons.filter_map(|part| words(part).last()))
}

/// The line of an offset, and those that it is indented under.
fn ancestry(text: &str, offset: usize) -> impl Iterator<Item = Range<usize>> {
    let mut margin = usize::MAX;
    lines_up(text, offset).filter(move |line| {
        let own = depth(&text[line.clone()]);
        let is_outer = own < margin;
        margin = margin.min(own);
        is_outer
    })
}

/// Each line that the repair has blanked, with the lines under it, which would otherwise join another entry.
fn lost_blocks(text: &str, repaired: &str) -> Vec<Range<usize>> {
    let mut blocks: Vec<Range<usize>> = Vec::new();
    let mut open = None;
    let mut start = 0;
    for content in text.split(['\n', '\r']) {
        let line = start..start + content.len();
        start = line.end + 1;
        if matches!(content.trim_start().chars().next(), None | Some('#')) {
            continue;
        }
        match blocks.last_mut().filter(|_| open.is_some_and(|outer| depth(content) > outer)) {
            Some(block) => block.end = line.end,
            None => {
                open = (repaired.get(line.clone()) != Some(content)).then(|| depth(content));
                blocks.extend(open.map(|_| line));
            }
        }
    }
    blocks
}

/// The definitions with these names, and all that mention one of them, however indirectly.
fn dependents(text: &str, outermost: &[&Symbol], names: Vec<&str>) -> Vec<Range<usize>> {
    let mut mentioners: FxHashMap<&str, Vec<&Symbol>> = FxHashMap::default();
    for symbol in outermost.iter().filter(|_| !names.is_empty()) {
        let own: FxHashSet<&str> = words(&text[symbol.whole.clone()]).collect();
        own.into_iter().for_each(|word| mentioners.entry(word).or_default().push(symbol));
    }
    let mut waiting = names;
    let mut found = Vec::new();
    while let Some(name) = waiting.pop() {
        for symbol in words(name).last().and_then(|word| mentioners.remove(word)).unwrap_or_default() {
            found.push(symbol.whole.clone());
            waiting.push(&symbol.name);
        }
    }
    found
}

/// Whether the text of its own entry decides it.
fn is_about_form(code: Code) -> bool {
    use Code::*;
    matches!(
        code,
        DuplicateKey
            | UnknownTag
            | NonstandardVersion
            | UnknownKeyname
            | ForeignKeyname
            | MissingKeyname
            | MisplacedKeyname
            | WrongShape
            | NonstandardShape
            | EmptySection
            | NonstandardBoolean
            | LeadingZero
            | ExpressionSyntax
    )
}

/// Whether it depends only on the definitions that its place names. Any other may depend on the whole graph.
fn is_about_one_value(code: Code) -> bool {
    use Code::*;
    let is_unknown_name = code.name().starts_with("unknown-");
    is_unknown_name
        || matches!(
            code,
            ImportNotFound
                | TypeMismatch
                | InvalidLiteral
                | QuotedNumber
                | UnquotedString
                | ValidationFailed
                | MissingProperty
                | MissingFile
                | InvalidCall
                | InvalidPath
                | DeprecatedProperty
        )
}

impl Damage {
    /// `None` if the text cannot be mended.
    pub fn of(text: &str) -> Option<Self> {
        let mut draft = repair(text, None)?;
        let blocks = lost_blocks(text, &draft.text);
        let mut blanked = draft.text.clone();
        for block in &blocks {
            let blank = |byte: u8| if matches!(byte, b'\n' | b'\r') { char::from(byte) } else { ' ' };
            blanked.replace_range(block.clone(), &text[block.clone()].bytes().map(blank).collect::<String>());
        }
        if blanked != draft.text {
            draft = parse(blanked).ok()?;
        }
        let symbols = symbols_of(&draft, dialect_of(&draft.text)?);
        let mut damage = Self { text: draft.text, ..Self::default() };
        let vital = blocks.iter().flat_map(|block| damage.note(text, block, &symbols)).collect();
        let outermost: Vec<&Symbol> = symbols.iter().filter(|symbol| symbol.parent.is_none()).collect();
        damage.unsound = dependents(&damage.text, &outermost, vital);
        Some(damage)
    }

    /// Takes note of one lost block, and gives the names of the definitions that it was vital to.
    fn note<'s>(&mut self, text: &str, block: &Range<usize>, symbols: &'s [Symbol]) -> Vec<&'s str> {
        self.lost_keys.extend(text[block.clone()].split(['\n', '\r']).flat_map(keys).map(str::to_owned));
        let first = line_at(text, block.start);
        let mut holders: Vec<Range<usize>> = ancestry(text, block.start).skip(1).collect();
        // Its indentation may be the mistake, so it may also belong where the line before it does.
        if let Some(before) = lines_up(text, block.start).nth(1) {
            let opens_block = text[before.clone()].trim_end().ends_with(':');
            // A first key that lacks its colon is read as text, and the parser stops only at the line after it.
            let may_be_key = opens_block || !text[before.clone()].contains(':');
            holders.extend(ancestry(text, before.start).skip(usize::from(!may_be_key)));
        }
        let lines = holders.iter().chain([&first]);
        let own_keys: Vec<&str> = lines.filter_map(|line| words(&text[line.clone()]).next()).collect();
        self.is_total |= own_keys.iter().any(|key| VITAL_TO_FILE.contains(key));

        let held: Vec<&Symbol> =
            symbols.iter().filter(|symbol| holders.iter().any(|line| line.contains(&symbol.key.start))).collect();
        let is_vital = own_keys.iter().any(|key| VITAL_TO_DEFINITION.contains(key));
        let is_in_member = held.iter().any(|symbol| symbol.parent.is_some());
        let outermost = || held.iter().filter(|symbol| symbol.parent.is_none());
        self.may_change_types |= held.is_empty() || outermost().any(|symbol| symbol.kind != SymbolKind::Node);
        let mut vital = Vec::new();
        for symbol in held {
            match (symbol.parent, symbol.kind) {
                (Some(_), _) => self.damaged_members.extend(words(&symbol.name).map(str::to_owned)),
                (None, SymbolKind::Type(_)) => {}
                (None, _) => self.damaged_templates.extend(words(&symbol.name).map(str::to_owned)),
            }
            if symbol.parent.is_none() {
                self.damaged.push(symbol.whole.start..symbol.whole.end.max(block.end));
                vital.extend((is_vital && !is_in_member).then_some(symbol.name.as_str()));
            }
        }
        self.holders.extend(holders);
        vital
    }

    /// Whether a finding in the mended text is one of the real text too. `was_there` before the text broke.
    pub fn spares(&self, found: &Diagnostic, was_there: bool) -> bool {
        let text = self.text.as_str();
        let start = found.span.range.start;
        let is_in = |ranges: &[Range<usize>]| ranges.iter().any(|range| (range.start..=range.end).contains(&start));
        let written = text.get(found.span.range.clone()).unwrap_or_default();
        let is_collection = written.contains(['\n', '\r']) || written.contains(": ") || written.starts_with("- ");
        let is_absence = matches!(found.code, Code::MissingKeyname | Code::MissingProperty | Code::MisplacedKeyname);
        let is_misspelt_key = matches!(found.code, Code::UnknownKeyname | Code::ForeignKeyname);
        let is_near = is_in(&self.damaged) || self.is_total;
        if (is_in(&self.holders) && !is_misspelt_key) || (is_near && (is_collection || is_absence)) {
            return false;
        }
        if was_there || is_about_form(found.code) {
            return true;
        }
        let is_unsound = self.is_total || (is_in(&self.unsound) && found.code != Code::UnknownType);
        is_about_one_value(found.code) && !is_unsound && !self.names_a_loss(found, is_in(&self.damaged))
    }

    fn names_a_loss(&self, found: &Diagnostic, is_in_damaged: bool) -> bool {
        let text = self.text.as_str();
        let start = found.span.range.start;
        let mut quoted = found.message.split('`').skip(1).step_by(2).flat_map(words);
        let mut above = ancestry(text, start).flat_map(|line| words(&text[line]));
        let mut beside = words(&text[line_at(text, start)]);
        // One node's value for a property says nothing of another's.
        let is_about_type = matches!(found.code, Code::TypeMismatch | Code::InvalidLiteral | Code::ValidationFailed);
        let keys_matter = self.may_change_types || is_in_damaged || !is_about_type;
        quoted.any(|word| (keys_matter && self.lost_keys.contains(word)) || self.damaged_members.contains(word))
            || above.any(|word| self.damaged_members.contains(word))
            || (!is_in_damaged && beside.any(|word| self.damaged_templates.contains(word)))
    }
}
