//! Lines and paragraphs about entities. Those that differ only in an instance's index are joined.

use rustc_hash::FxHashMap;
use scarpia_ir::Text;
use scarpia_ir::internal::display::{folded, split_index};

use super::visible;

/// Stands in a line for the entities that it is about. `visible` lets no such character of a user's text through.
pub(super) const WHO: char = '\0';

/// A line, or a paragraph with its lines, about some entities.
#[derive(Default)]
pub(super) struct Passage {
    pub text: String,
    pub entities: Vec<Text>,
    pub lines: Vec<Passage>,
    /// The records that it tells of.
    pub records: Vec<usize>,
    pub is_numbered: bool,
}

/// An id as the part before its first index, that index, and the rest.
fn instance(id: &str) -> (&str, Option<u64>, &str) {
    let end = id.find(']').map_or(id.len(), |at| at + 1);
    let (stem, index) = split_index(&id[..end]);
    (stem, index, &id[end..])
}

/// Ids that differ in one index, as in `worker[0..2, 4]`.
pub(super) fn name_all(ids: &[Text]) -> String {
    let rest = ids.first().map_or("", |id| instance(id).2);
    visible(&(folded(ids.iter().map(|id| &id[..id.len() - instance(id).2.len()])) + rest))
}

/// Joins the passages that differ only in the index of their entity, within each stretch that `may_join` allows.
pub(super) fn fold(passages: Vec<Passage>, may_join: impl Fn(&Passage) -> bool) -> Vec<Passage> {
    let mut folded = Vec::<Passage>::new();
    let mut places = FxHashMap::<String, usize>::default();
    for passage in passages {
        let Some((stem, Some(index), rest)) =
            passage.entities.first().map(|id| instance(id)).filter(|_| may_join(&passage))
        else {
            places.clear();
            folded.push(passage);
            continue;
        };
        let mut key = format!("{stem}\n{rest}\n{}", passage.text);
        key.extend(passage.lines.iter().map(|line| format!("\n{}{:?}", line.text, line.entities)));
        match places.get(&key).map(|at| &mut folded[*at]) {
            Some(first) if first.entities.last().is_some_and(|last| instance(last).1 < Some(index)) => {
                first.entities.extend(passage.entities);
                first.records.extend(passage.records);
            }
            _ => {
                places.insert(key, folded.len());
                folded.push(passage);
            }
        }
    }
    folded
}

impl Passage {
    /// `before` and `after` stand around the entity.
    pub fn new(record: usize, before: &str, entity: &Text, after: &str) -> Self {
        let text = format!("{}{WHO}{}", visible(before), visible(after));
        Self { text, entities: vec![entity.clone()], records: vec![record], ..Self::default() }
    }

    /// Puts other words in place of the entity.
    pub fn naming(self, pattern: &str, words: &str) -> Self {
        Self { text: self.text.replacen(pattern, words, 1), entities: Vec::new(), ..self }
    }

    pub fn spell(&self) -> String {
        self.text.replacen(WHO, &name_all(&self.entities), 1)
    }
}
