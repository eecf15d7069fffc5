//! Writes a page or the hierarchy as indented lines, with nothing that a terminal would obey.

use scarpia_ir::internal::escape::{Unprintable, terminal};

use super::Reference;
use super::page::{Fact, Piece, Row, Section};

struct Lines<'r, 'p> {
    reference: &'r Reference<'p>,
    text: String,
}

impl Reference<'_> {
    /// All types, each under its parent.
    pub fn hierarchy_text(&self) -> String {
        let mut lines = Lines { reference: self, text: String::new() };
        lines.add(0, &self.title);
        let hierarchies = self.hierarchies();
        if hierarchies.is_empty() {
            lines.add(1, "It has no types.");
        }
        for hierarchy in hierarchies {
            lines.add(0, "");
            lines.add(0, &hierarchy.title);
            for entry in hierarchy.entries {
                let mark = if self.is_own(entry.item) { "" } else { " (imported)" };
                lines.add(entry.depth + 1, &format!("{}{mark}", self.labels[&entry.item]));
            }
        }
        lines.text
    }

    /// One type with all that it inherits. The error says why the name gives none, and is not escaped.
    pub fn type_text(&self, wanted: &str) -> Result<String, String> {
        let item = self.find(wanted)?;
        let page = self.page(item);
        let mut lines = Lines { reference: self, text: String::new() };
        lines.add(0, &format!("{} {}", self.noun(item), self.name(item)));
        lines.description(1, page.description);
        lines.facts(1, &page.facts);
        lines.facts(1, &page.related);
        for section in &page.sections {
            lines.add(0, "");
            lines.section(0, section);
        }
        Ok(lines.text)
    }
}

impl Lines<'_, '_> {
    fn add(&mut self, depth: usize, line: &str) {
        if !line.is_empty() {
            self.text += &"  ".repeat(depth);
            self.text += &terminal(&(self.reference.redact)(line), Unprintable::Layout);
        }
        self.text.push('\n');
    }

    fn phrase(&self, phrase: &[Piece]) -> String {
        let text = |piece: &Piece| match piece {
            Piece::Words(text) | Piece::Code(text) => text.clone(),
            Piece::Link(item) => self.reference.labels[item].clone(),
        };
        phrase.iter().map(text).collect()
    }

    fn description(&mut self, depth: usize, text: Option<&str>) {
        for line in text.unwrap_or_default().trim().lines() {
            self.add(depth, line.trim_end());
        }
    }

    fn facts(&mut self, depth: usize, facts: &[Fact]) {
        for fact in facts {
            self.add(depth, &format!("{}: {}", fact.label, self.phrase(&fact.value)));
        }
    }

    fn section(&mut self, depth: usize, section: &Section<'_>) {
        self.add(depth, section.title);
        for row in &section.rows {
            self.row(depth + 1, row);
        }
    }

    fn row(&mut self, depth: usize, row: &Row<'_>) {
        let mut line = row.name.clone();
        if !row.summary.is_empty() {
            line += &format!(": {}", self.phrase(&row.summary));
        }
        if !row.tags.is_empty() {
            let tags: Vec<&str> = row.tags.iter().map(|tag| tag.word()).collect();
            line += &format!("  [{}]", tags.join(", "));
        }
        if !row.origin.is_empty() {
            line += &format!("  ({})", self.phrase(&row.origin));
        }
        self.add(depth, &line);
        self.description(depth + 2, row.description);
        self.facts(depth + 2, &row.facts);
        for section in &row.sections {
            self.section(depth + 2, section);
        }
    }
}
