//! Reads a YAML document that is just as we write it, with its nodes and relationships on several threads.
//!
//! Invariant: the result is the one that a single pass gives. On any doubt there is none, and the slow reader follows.

use std::io;
use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::check_version;
use super::yaml::to_json;
use crate::write::Expecting;
use crate::{Ir, chunks};

const ITEMS_IN_A_PIECE: usize = 128;

/// The document, if the text holds just what writing that document gives: no unknown field, and none that is misread.
pub(crate) fn read(text: &str) -> Option<Ir> {
    let ir = in_pieces(text, ITEMS_IN_A_PIECE)?;
    check_version(&ir.ir_version, &ir.requires).ok()?;
    Some(ir)
}

fn in_one_pass<T: DeserializeOwned + Serialize>(text: &str) -> Option<T> {
    let json = to_json(text).ok()??;
    let parsed: T = serde_json::from_slice(&json).ok()?;
    let mut rest = Expecting(&json);
    serde_json::to_writer(&mut rest, &parsed).ok()?;
    rest.0.is_empty().then_some(parsed)
}

fn in_pieces(text: &str, items: usize) -> Option<Ir> {
    // Only a line feed is taken for the end of a line below.
    if text.contains('\r') {
        return in_one_pass(text);
    }
    let nodes = LaterItems::find(text, "nodes", 0, items);
    let relationships = LaterItems::find(text, "relationships", nodes.hole.end, items);
    let before = &text[..nodes.hole.start];
    let between = &text[nodes.hole.end..relationships.hole.start];
    let after = &text[relationships.hole.end..];

    let mut ir: Ir = in_one_pass(&[before, between, after].concat())?;
    nodes.add_to(&mut ir.nodes, text)?;
    relationships.add_to(&mut ir.relationships, text)?;
    Some(ir)
}

/// All but the first item of a list at the top level. The first one stays in the document, and keeps the list there.
struct LaterItems {
    hole: Range<usize>,
    pieces: Vec<Range<usize>>,
}

impl LaterItems {
    /// Looks from that byte on. A list that is short or not found stays whole.
    fn find(text: &str, key: &str, from: usize, items: usize) -> Self {
        let none = Self { hole: from..from, pieces: Vec::new() };
        // The line feed before the key may be the last byte of an earlier hole.
        let searched = from.saturating_sub(1);
        let heading = format!("\n{key}:\n");
        let Some(found) = text[searched..].find(&heading) else { return none };

        let key_start = searched + found + 1;
        let mut end = searched + found + heading.len();
        let mut starts = Vec::new();
        for line in text[end..].split_inclusive('\n') {
            if line.starts_with("- ") {
                starts.push(end);
            } else if starts.is_empty() || !line.starts_with([' ', '\n']) {
                break;
            }
            end += line.len();
        }
        if starts.len() <= items {
            return none;
        }
        // These lines may be the inside of a string. Then what comes before them does not parse by itself.
        let second = starts[1];
        let stands_alone = |part: Range<usize>| matches!(to_json(&text[part]), Ok(Some(_)));
        if !stands_alone(from..key_start) || !stands_alone(key_start..second) {
            return none;
        }
        let cuts: Vec<usize> = starts[1..].iter().copied().step_by(items).chain([end]).collect();
        Self { hole: second..end, pieces: cuts.windows(2).map(|ends| ends[0]..ends[1]).collect() }
    }

    fn add_to<T: DeserializeOwned + Serialize + Send>(&self, list: &mut Vec<T>, text: &str) -> Option<()> {
        if self.pieces.is_empty() {
            return Some(());
        }
        // A comment at the margin ends the hole, and the items after it are in the list already.
        let last_items = list.split_off(list.len().min(1));
        let parse = |position: usize| in_one_pass::<Vec<T>>(&text[self.pieces[position].clone()]);
        let take = |items: Option<Vec<T>>| {
            list.extend(items.ok_or(io::ErrorKind::InvalidData)?);
            Ok(())
        };
        chunks::in_order(self.pieces.len(), chunks::cores, parse, take).ok()?;
        list.extend(last_items);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each goes before a line. Some end a list or a document, and some hide the lines after them in a string.
    const INSERTIONS: [&str; 10] = [
        "# comment\n",
        "\n",
        "---\n",
        "...\n",
        "nodes:\n",
        "relationships:\n",
        "- ",
        "  ",
        "  description: \"open\n",
        "  description: |\n",
    ];

    fn sample() -> String {
        let mut ir = Ir::from_json(include_bytes!("../../examples/hosted.json")).unwrap();
        let service = Ir::from_json(include_bytes!("../../tests/model/service.json")).unwrap();
        ir.nodes = ir.nodes.iter().cycle().take(10).cloned().collect();
        ir.relationships = service.relationships.iter().cycle().take(3).cloned().collect();
        let mut text = Vec::new();
        ir.write_yaml(&mut text).unwrap();
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn our_own_text_is_read_in_pieces() {
        let text = sample();
        assert_eq!(LaterItems::find(&text, "nodes", 0, 1).pieces.len(), 9);
        assert_eq!(LaterItems::find(&text, "relationships", 0, 1).pieces.len(), 2);
        assert_eq!(in_pieces(&text, 1).unwrap(), in_one_pass(&text).unwrap());
    }

    #[test]
    fn pieces_of_a_changed_text_give_what_a_single_pass_gives_or_nothing() {
        let text = sample();
        let starts = text.match_indices('\n').map(|(at, _)| at + 1);
        let at_the_margin = starts.filter(|at| !text[*at..].starts_with(' '));
        let mut read = 0;
        for (before, after) in at_the_margin.map(|at| text.split_at(at)) {
            for insertion in INSERTIONS {
                let changed = [before, insertion, after].concat();
                let Some(ir) = in_pieces(&changed, 2) else { continue };
                assert_eq!(Some(ir), in_one_pass(&changed), "{changed}");
                read += 1;
            }
        }
        assert!(read >= 30, "only {read} texts were read");
    }

    #[test]
    fn a_list_inside_a_string_is_not_cut() {
        let items = "- a\n- b\n- c\n";
        let pieces = |text: String| LaterItems::find(&text, "nodes", 0, 1).pieces.len();
        assert_eq!(pieces(format!("key: 1\nnodes:\n{items}")), 2);
        assert_eq!(pieces(format!("key: [\"open\nnodes:\n{items}\"]\n")), 0);
        assert_eq!(pieces(format!("key: 1\nnodes:\n- [\"open\n{items}\"]\n")), 0);
    }
}
