//! Finds the comments of a file: takes its text and the nodes that the parser gave, and returns their ranges.
//!
//! The parser has already said where each scalar lies, so any other `#` after white space starts a comment.
//! Its own comment events are left off. They add work to every token, and refuse a long run of comments.

use std::ops::Range;

use super::{Kind, Raw};

/// `nodes` are as the parser left them: nothing is lowered yet, so the scalars are in the order of the text.
pub(super) fn find(text: &str, nodes: &[Raw]) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let scalars = nodes.iter().filter(|node| !matches!(node.kind, Kind::List | Kind::Map));
    let mut contents = scalars.map(|scalar| content(bytes, scalar)).peekable();
    let mut comments: Vec<Range<usize>> = Vec::new();
    for hash in memchr::memchr_iter(b'#', bytes) {
        let follows_space = hash == 0 || bytes[hash - 1].is_ascii_whitespace();
        let is_in_comment = comments.last().is_some_and(|comment| comment.contains(&hash));
        if !follows_space || is_in_comment {
            continue;
        }
        while contents.next_if(|content| content.is_empty() || content.end <= hash).is_some() {}
        let is_in_scalar = contents.peek().is_some_and(|content| content.contains(&hash));
        if !is_in_scalar {
            comments.push(hash..line_end(bytes, hash));
        }
    }
    comments
}

/// The part of a scalar that holds no comment. That is all of it, but for the line with the `|` or `>` of a block.
fn content(bytes: &[u8], scalar: &Raw) -> Range<usize> {
    let range = scalar.start as usize..scalar.end as usize;
    match bytes.get(range.clone()) {
        Some([b'|' | b'>', ..]) => line_end(bytes, range.start)..range.end,
        _ => range,
    }
}

fn line_end(bytes: &[u8], from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &bytes[from..]).map_or(bytes.len(), |length| from + length)
}

#[cfg(test)]
mod tests {
    use crate::yaml::Document;
    use crate::{Limits, SourceFile};

    fn comments(text: &str) -> Vec<String> {
        let (document, errors) = Document::parse(SourceFile::new("", text), &Limits::default());
        assert!(errors.is_empty(), "{errors:?}");
        document.comments().iter().map(|range| text[range.clone()].to_owned()).collect()
    }

    #[test]
    fn a_comment_runs_from_its_hash_to_the_end_of_the_line() {
        let text = "# é # top\r\na: 1 # plain\nb: # omitted\n  # own line\nc: [ 'x', # flow\n  &y y ]\t# tab\nd: *y #";
        assert_eq!(comments(text), ["# é # top", "# plain", "# omitted", "# own line", "# flow", "# tab", "#"]);
        assert_eq!(comments("# nothing else\n"), ["# nothing else"]);
    }

    #[test]
    fn a_hash_inside_a_scalar_is_no_comment() {
        let text = "a: x#y\n'b #': \"one #\n  # two\" # quoted\nc: | # header\n  # text\n# after\nd: >\n# empty\n";
        assert_eq!(comments(text), ["# quoted", "# header", "# after", "# empty"]);
    }

    #[test]
    fn a_file_that_is_parsed_in_pieces_keeps_every_comment() {
        let entries: String = (0..10_000).map(|at| format!("  key{at}: 'a # b' # {at}\n")).collect();
        let expected: Vec<String> = (0..10_000).map(|at| format!("# {at}")).collect();
        assert_eq!(comments(&format!("top:\n{entries}end: 1\n")), expected);
    }
}
