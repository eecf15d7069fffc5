//! Values, names and counts as text for people.

use scarpia_ir::Value;

use crate::Graph;

/// How many runs of indexes a folded name has.
const MAX_RUNS: usize = 8;

/// A string as it is, a scalar in the largest unit that gives a whole number, and the rest as JSON.
pub fn value(graph: &Graph, value: &Value, type_id: &str) -> String {
    let in_best_unit = || {
        let number = value.as_scalar()?.0.as_f64()?;
        let sizes =
            graph.ir().types.data.get(type_id)?.units.iter().filter_map(|(unit, size)| Some((unit, size.as_f64()?)));
        let whole = sizes.filter(|(_, size)| (number / size).abs() >= 1.0 && (number / size).fract() == 0.0);
        whole.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(unit, size)| format!("{} {unit}", number / size))
    };
    in_best_unit().unwrap_or_else(|| value.to_text().to_string())
}

/// The text on one line, with all that a terminal would obey or would not show, or that XML would refuse, spelled out.
pub fn visible(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        // After a letter, `escape_debug` leaves alone the marks that combine with it.
        let is_hidden = !matches!(c, ' '..='~') && format!("a{c}").escape_debug().count() > 2;
        if is_hidden { shown.extend(c.escape_debug()) } else { shown.push(c) }
    }
    shown
}

/// Such as `1 node` and `2 nodes`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// An id without its last index, and that index.
pub fn split_index(id: &str) -> (&str, Option<u64>) {
    let parts = id.strip_suffix(']').and_then(|id| id.rsplit_once('['));
    parts.and_then(|(stem, index)| Some((stem, Some(index.parse().ok()?)))).unwrap_or((id, None))
}

/// Ids that differ only in their last index, as one name such as `worker[0..3, 7]`.
pub fn folded<'i>(ids: impl IntoIterator<Item = &'i str>) -> String {
    let parts: Vec<_> = ids.into_iter().map(split_index).collect();
    let mut indexes: Vec<u64> = parts.iter().filter_map(|(_, index)| *index).collect();
    indexes.sort_unstable();
    indexes.dedup();
    let run = |run: &[u64]| if let [first, .., last] = run { format!("{first}..{last}") } else { run[0].to_string() };
    let mut runs: Vec<String> = indexes.chunk_by(|a, b| a + 1 == *b).take(MAX_RUNS + 1).map(run).collect();
    runs.iter_mut().skip(MAX_RUNS).for_each(|run| *run = format!("… {} in all", indexes.len()));
    let stem = parts.first().map_or("", |(stem, _)| stem);
    if runs.is_empty() { stem.into() } else { format!("{stem}[{}]", runs.join(", ")) }
}
