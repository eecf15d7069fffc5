//! The edits that add, remove, move and reshape the entries of maps and lists, in block style and in flow style.

use std::ops::Range;

use scarpia_grammar::yaml::{Kind, Node};

use super::term::Line;
use super::{Draft, Editor, Stretch, Term};

fn below(line: &Line) -> String {
    format!("\n{}{}", " ".repeat(line.margin), line.text)
}

impl<'a> Editor<'a> {
    /// Where a value ends. One that is left out ends after the colon.
    fn value_end(&self, key: Node<'a>, value: Node<'a>) -> usize {
        let key_end = key.range().end;
        if value.range().end > key_end {
            return value.range().end;
        }
        let rest = &self.text[key_end..];
        rest.trim_start_matches(' ').strip_prefix(':').map_or(key_end, |after| self.text.len() - after.len())
    }

    /// In block style, an entry has the rest of its last line.
    fn entry_range(&self, key: Node<'a>, value: Node<'a>) -> Range<usize> {
        let start = key.range().start;
        let end = self.value_end(key, value);
        start..if self.is_in_flow(start) { end } else { self.line_end(end) }
    }

    /// Gives an entry as it has been edited.
    pub fn take_entry(&mut self, key: Node<'a>, value: Node<'a>) -> Draft {
        self.take(self.entry_range(key, value))
    }

    pub fn remove(&mut self, key: Node<'a>, value: Node<'a>) {
        let range = self.entry_range(key, value);
        self.keep_comments(range.clone(), range.start);
        self.cut(range);
    }

    /// Removes an entry with its comma or its line.
    fn cut(&mut self, entry: Range<usize>) {
        let Range { mut start, mut end } = entry;
        if self.is_in_flow(start) {
            match self.text[end..].trim_start_matches(' ').strip_prefix(',') {
                Some(rest) => end = self.text.len() - rest.trim_start_matches(' ').len(),
                None => start = self.comma_before(start).unwrap_or(start),
            }
        } else if self.column(start) == self.margin(start) {
            start = self.end_of_line_above(start).unwrap_or(start);
        }
        self.put(start..end, Draft::default());
    }

    /// The comma before the last entry of a flow map, past the entries that have been removed.
    fn comma_before(&self, mut start: usize) -> Option<usize> {
        for (stretch, draft) in self.edits.range(..Stretch { start, end: 0, number: 0 }).rev() {
            if stretch.end != start || !draft.text().is_empty() {
                break;
            }
            start = stretch.start;
        }
        self.text[..start].trim_end_matches(' ').strip_suffix(',').map(str::len)
    }

    /// Makes comments of an entry.
    pub fn comment_out(&mut self, key: Node<'a>, value: Node<'a>) {
        let range = self.entry_range(key, value);
        if self.is_in_flow(range.start) {
            self.quote(range.clone(), range.start);
            return self.cut(range);
        }
        self.comment_out_lines(range);
    }

    fn comment_out_lines(&mut self, range: Range<usize>) {
        let column = self.column(range.start);
        let text = self.text[range.clone()].replace("\r\n", "\n").replace('\r', "\n");
        let comment = |(number, line): (usize, &str)| {
            let spaces = line.bytes().take(column).take_while(|byte| *byte == b' ').count();
            let (margin, rest) = line.split_at(if number == 0 { 0 } else { spaces });
            if rest.is_empty() { String::new() } else { format!("{margin}# {rest}") }
        };
        let lines: Vec<String> = text.split('\n').enumerate().map(comment).collect();
        self.put(range.clone(), Draft::new(&lines.join("\n"), range.start));
    }

    /// Makes comments of the block entry whose key starts there. The tree does not have it, so its margin tells its end.
    pub fn comment_out_hidden(&mut self, start: usize) {
        let column = self.column(start);
        let mut end = self.line_end(start);
        let starts = self.document.source().line_starts();
        for &line_start in &starts[starts.partition_point(|line| *line <= start)..] {
            let line = self.text[line_start..self.line_end(line_start)].trim_start();
            let margin = self.margin(line_start);
            match line.chars().next() {
                None | Some('#') => {}
                _ if margin > column || (margin == column && line.starts_with("- ")) => end = self.line_end(line_start),
                _ => break,
            }
        }
        self.comment_out_lines(start..end);
    }

    /// Gives a key another value. The old one's comments go to the parts that stand for what they were beside.
    pub fn set_value(&mut self, key: Node<'a>, value: Node<'a>, term: Term) {
        let range = key.range().end..self.value_end(key, value);
        let term = term.anchored(self.anchor_of(value));
        if self.is_in_flow(key.range().start) {
            return self.replace(range, &format!(": {}", term.in_one_line()));
        }
        let is_below = self.line_end(range.start) < value.range().start;
        let term = if is_below { term.tall() } else { term };
        let mut lines = term.after(":", self.column(key.range().start), self.step);
        self.place_comments(range.clone(), &mut lines);
        let mut draft = Draft::default();
        for (number, line) in lines.iter().enumerate() {
            let text = if number == 0 { line.text.clone() } else { below(line) };
            draft = draft.then(Draft::new(&text, line.origin.unwrap_or(key.range().start)));
        }
        self.put(range, draft);
    }

    /// The first line is the key's own.
    fn place_comments(&self, range: Range<usize>, lines: &mut Vec<Line>) {
        for comment in self.comments_in(range.clone()) {
            let text = &self.text[comment.clone()];
            let line_start = self.line_start(comment.start);
            let is_beside = |line: &Line| line.origin.is_some_and(|at| (line_start..comment.start).contains(&at));
            let beside = lines.iter().rposition(is_beside).or((line_start <= range.start).then_some(0));
            let next = lines.iter().skip(1).position(|line| line.origin.is_some_and(|at| at > comment.start));
            match (beside, next) {
                (Some(at), _) => {
                    let gap = self.text[..comment.start].trim_end_matches([' ', '\t']).len();
                    lines[at].text.push_str(&self.text[gap..comment.end]);
                }
                (None, next) => {
                    let at = next.map_or(lines.len(), |position| position + 1);
                    let margin = lines[at.min(lines.len() - 1)].margin;
                    lines.insert(at, Line { margin, text: text.to_owned(), origin: None });
                }
            }
        }
    }

    /// From its first key to its last value. An alias has those of its anchor.
    fn extent(&self, map: Node<'a>) -> Range<usize> {
        let is_alias = self.is_alias(map);
        let own = map.entries().filter(|(key, _)| is_alias || key.is_inside(map));
        let start = own.clone().map(|(key, _)| key.range().start).min().unwrap_or(map.range().start);
        let last = own.map(|(key, value)| self.value_end(key, value)).max();
        let end = if is_alias || map.is_flow() { last } else { Some(map.range().end) };
        start..end.unwrap_or(map.range().end)
    }

    /// Adds an entry at the end of the map that is the value of `key`. That value may be null.
    pub fn add(&mut self, key: Node<'a>, map: Node<'a>, name: &str, value: Term) {
        let head = format!("{}:", Term::string(name).in_one_line());
        let origin = key.range().start;
        let is_empty = map.entries().len() == 0;
        if is_empty && (!map.is_omitted() || self.is_in_flow(origin)) {
            // Between braces, each further entry goes in after the one before it.
            let range = key.range().end..self.value_end(key, map);
            let earlier = self.take(range.clone()).text();
            let earlier =
                earlier.strip_prefix(": { ").and_then(|text| text.strip_suffix(" }")).filter(|it| it.contains(':'));
            let earlier = earlier.map_or(String::new(), |entries| format!("{entries}, "));
            return self.replace(range, &format!(": {{ {earlier}{head} {} }}", value.in_one_line()));
        }
        let extent = self.extent(map);
        if map.is_flow() {
            let is_all_removed = self.is_all_removed(map);
            let comma = if is_all_removed { "" } else { ", " };
            return self.insert_for(extent.end, &format!("{comma}{head} {}", value.in_one_line()), origin);
        }
        let margin = if is_empty { self.column(origin) + self.step } else { self.column(extent.start) };
        let text: String = value.after(&head, margin, self.step).iter().map(below).collect();
        self.insert_for(self.line_end(extent.end), &text, origin);
    }

    fn is_all_removed(&self, map: Node<'a>) -> bool {
        let is_removed = |key: Node<'a>| {
            let from_before = self.edits.range(..Stretch { start: key.range().end, end: 0, number: 0 });
            let mut covering = from_before.rev().take(1);
            covering.any(|(stretch, draft)| stretch.end >= key.range().end && draft.text().is_empty())
        };
        let end = self.extent(map).end;
        map.entries().all(|(key, _)| is_removed(key)) && !self.inserted.iter().any(|(at, _)| *at == end)
    }

    /// Keeps a block map a map, once all its entries are comments.
    pub fn add_empty_map(&mut self, map: Node<'a>) {
        let extent = self.extent(map);
        self.insert(self.line_end(extent.end), &format!("\n{}{{}}", " ".repeat(self.column(extent.start))));
    }

    /// Like `add`, but a block map gets it as its first entry.
    pub fn add_first(&mut self, key: Node<'a>, map: Node<'a>, name: &str, value: Term) {
        if map.entries().len() == 0 || map.is_flow() || self.is_alias(map) {
            return self.add(key, map, name, value);
        }
        let margin = self.column(self.extent(map).start);
        let text: String = value.after(&format!("{name}:"), margin, self.step).iter().map(below).collect();
        self.insert_for(self.line_end(key.range().end), &text, key.range().start);
    }

    /// Adds an entry beside another, as a section of its own if the file has empty lines between its sections.
    pub fn add_after(&mut self, key: Node<'a>, value: Node<'a>, name: &str, term: Term) {
        let range = self.entry_range(key, value);
        if self.is_in_flow(range.start) {
            return self.insert(range.end, &format!(", {name}: {}", term.in_one_line()));
        }
        let rest = &self.text[range.end..];
        let space = &rest[..rest.len() - rest.trim_start().len()];
        let gap = if space.matches('\n').count() > 1 { "\n" } else { "" };
        let text: String =
            term.after(&format!("{name}:"), self.column(range.start), self.step).iter().map(below).collect();
        self.insert(range.end, &format!("{gap}{text}"));
    }

    /// Adds items to the list that is the value of `key`, or to a map that `make_list` has made one.
    pub fn add_items(&mut self, key: Node<'a>, list: Node<'a>, items: Vec<Term>) {
        let first = list.items().get(0).or(list.entries().next().map(|(key, _)| key));
        let Some(first) = first else { return self.set_value(key, list, Term::list(items).tall()) };
        let last = list.items().iter().next_back().filter(|_| list.is_flow() || self.is_alias(list));
        let end = last.map_or_else(|| self.extent(list).end, |last| last.range().end);
        if list.is_flow() {
            let text: String = items.iter().map(|item| format!(", {}", item.in_one_line())).collect();
            return self.insert(end, &text);
        }
        let margin = self.margin(self.dash_of(first).unwrap_or(first.range().start));
        let text: String = Term::list(items).as_block(margin, self.step).iter().map(below).collect();
        self.insert_for(self.line_end(end), &text, key.range().start);
    }

    /// The offset of the dash before an item of a block list.
    pub fn dash_of(&self, item: Node<'a>) -> Option<usize> {
        let start = item.entries().next().filter(|_| !item.is_flow() && !self.is_alias(item));
        let end = self.end_of_token_before(start.map_or(item, |(key, _)| key).range().start);
        self.text[..end].ends_with('-').then(|| end - 1)
    }

    /// Makes a list of a map, with one entry in each item.
    pub fn make_list(&mut self, map: Node<'a>) {
        if map.is_flow() && !self.is_alias(map) {
            let Range { start, end } = map.range();
            self.replace(start..start + 1, "[");
            return self.replace(end - 1..end, "]");
        }
        for (key, value) in map.entries().filter(|(key, _)| key.is_inside(map)) {
            let range = self.entry_range(key, value);
            let entry = self.take(range.clone());
            if !entry.text().is_empty() && !self.is_replaced(range.start) {
                let dash = if entry.text().starts_with('#') { "  " } else { "- " };
                self.put(range.clone(), Draft::new(dash, range.start).then(entry.indented(2)));
            }
        }
    }

    /// Makes a map of a block list whose items have one entry each.
    pub fn make_map(&mut self, list: Node<'a>) {
        for item in list.items().iter().filter(|_| !list.is_flow()) {
            if let Some(dash) = self.dash_of(item) {
                self.replace(dash..dash + 1, " ");
            }
        }
    }

    /// Puts a value one level down, as `name: VALUE`.
    pub fn wrap(&mut self, key: Node<'a>, value: Node<'a>, name: &str) {
        let range = key.range().end..self.entry_range(key, value).end;
        let origin = key.range().start;
        let old = self.take(range.clone());
        let new = if self.is_in_flow(origin) {
            Draft::new(&format!(": {{ {name}"), origin).then(old).then(Draft::new(" }", origin))
        } else {
            let margin = " ".repeat(self.column(origin) + self.step);
            Draft::new(&format!(":\n{margin}{name}"), origin).then(old.indented(self.step))
        };
        self.put(range, new);
    }

    /// Makes the value of one entry of a map that of the map's own key. The rest of the map goes, but for its comments.
    pub fn unwrap(&mut self, key: Node<'a>, map: Node<'a>, inner_key: Node<'a>, inner: Node<'a>) {
        let whole = key.range().end..self.entry_range(key, map).end;
        let mut kept = inner_key.range().end..self.entry_range(inner_key, inner).end;
        let origin = key.range().start;
        let mut draft = self.take(kept.clone());
        if map.is_flow() {
            // JSON has no space after the colon, which block style needs.
            let text = draft.text();
            draft = Draft::new(&format!(": {}", text.trim_start().trim_start_matches(':').trim_start()), origin);
            kept.end = kept.end.min(whole.end);
        } else if inner.kind() != Kind::List || inner.is_flow() {
            draft = draft.dedented(self.column(inner_key.range().start).saturating_sub(self.column(origin)));
        }
        self.keep_comments(whole.start..kept.start, origin);
        self.keep_comments(kept.end..whole.end, origin);
        self.put(whole, draft);
    }

    /// Where the comments start that stand right above a key, in its column.
    fn with_comments_above(&self, mut start: usize) -> usize {
        let column = self.column(start);
        while let Some(end) =
            self.end_of_line_above(start).filter(|_| !self.is_in_flow(start) && self.margin(start) == column)
        {
            match self.comments_in(self.line_start(end)..end) {
                [comment] if self.margin(end) == column && self.column(comment.start) == column => {
                    start = comment.start
                }
                _ => break,
            }
        }
        start
    }

    /// Moves some entries of a map under a new key, which stands where the first of them did.
    /// Each run is entries that follow each other, so the comments between them move too.
    pub fn group(&mut self, runs: &[&[(Node<'a>, Node<'a>)]], name: &str) {
        let range_of = |run: &&[(Node<'a>, Node<'a>)]| {
            let (key, value) = *run.last()?;
            Some(self.with_comments_above(run.first()?.0.range().start)..self.entry_range(key, value).end)
        };
        let ranges: Vec<Range<usize>> = runs.iter().filter_map(range_of).collect();
        let Some(first) = ranges.first().cloned() else { return };
        let is_flow = self.is_in_flow(first.start);
        let new_line = format!("\n{}", " ".repeat(self.column(first.start) + self.step));
        let mut draft = Draft::new(&format!("{name}:"), first.start);
        for range in ranges {
            let lead = match (is_flow, range == first) {
                (true, true) => " { ",
                (true, false) => ", ",
                (false, _) => &new_line,
            };
            let entries = self.take(range.clone()).indented(if is_flow { 0 } else { self.step });
            draft = draft.then(Draft::new(lead, range.start)).then(entries);
            if range != first {
                self.cut(range);
            }
        }
        let end = Draft::new(if is_flow { " }" } else { "" }, first.start);
        self.put(first, draft.then(end));
    }
}
