//! Writes the index and the pages as HTML. Every text of a user's goes through [`Site::text`].

use scarpia_ir::internal::escape::xml;

use super::names::anchor;
use super::{INDEX, SCRIPT, SEARCH_DATA, STYLE, Site, mark};
use crate::doc::page::{Fact, Page, Piece, Row, Section, Tag};
use crate::doc::{Hierarchy, Item, capitalized};

/// Deeper types are not indented further, so that they stay on the screen.
const MAX_INDENT: usize = 12;

fn id_of(title: &str) -> String {
    title.to_lowercase().replace(' ', "-")
}

impl Site<'_, '_> {
    /// Fit for an element, and for an attribute in double quotes.
    fn text(&self, text: &str) -> String {
        xml(&(self.reference.redact)(text))
    }

    /// A name that may be broken after each dot, as a narrow screen needs.
    fn name(&self, name: &str) -> String {
        self.text(name).replace('.', ".<wbr>")
    }

    fn document(&self, file_name: &str, title: &str, contents: &str, main: &str) -> String {
        let mark = mark(file_name);
        let title = self.text(title);
        let profile = self.text(&self.reference.title);
        format!(
            r#"<!doctype html>
<!-- {mark} -->
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="{STYLE}">
<script defer src="{SEARCH_DATA}"></script>
<script defer src="{SCRIPT}"></script>
</head>
<body>
<header><a href="{INDEX}">{profile}</a><input id="search" type="search" placeholder="Search" aria-label="Search types and members" autocomplete="off" hidden></header>
<div id="results" hidden></div>
<div id="content">
<nav aria-label="On this page">{contents}</nav>
<main>
{main}</main>
</div>
</body>
</html>
"#
        )
    }

    pub(super) fn index_page(&self) -> String {
        let reference = self.reference;
        let hierarchies = reference.hierarchies();
        let mut main = format!("<h1>{}</h1>\n", self.name(&reference.title));
        main += &self.description(reference.main_file().and_then(|file| file.description.as_deref()));
        if hierarchies.is_empty() {
            main += "<p>It has no types.</p>\n";
        }
        let mut contents = String::new();
        for hierarchy in &hierarchies {
            contents += &contents_link(&hierarchy.title, hierarchy.entries.len());
            main += &self.hierarchy(hierarchy);
        }
        self.document(INDEX, &reference.title, &contents, &main)
    }

    fn hierarchy(&self, hierarchy: &Hierarchy) -> String {
        let reference = self.reference;
        let title = &hierarchy.title;
        let mut html = format!("<h2 id=\"{}\">{title}</h2>\n<ul class=\"tree\">\n", id_of(title));
        for entry in &hierarchy.entries {
            let link = self.link(entry.item, &reference.labels[&entry.item]);
            let tag = if reference.is_own(entry.item) { "" } else { " <span class=\"tag\">imported</span>" };
            let summary = self.text(&reference.summary(entry.item));
            let (level, depth) = (entry.depth + 1, entry.depth.min(MAX_INDENT));
            html += &format!(
                "<li aria-level=\"{level}\" style=\"--depth:{depth}\"><span>{link}{tag}</span><p>{summary}</p></li>\n"
            );
        }
        html + "</ul>\n"
    }

    pub(super) fn item_page(&self, item: Item, page: &Page<'_>) -> String {
        let reference = self.reference;
        let kind = capitalized(&reference.noun(item));
        let mut main = format!("<a class=\"kind\" href=\"{INDEX}#{}s\">{kind}</a>\n", id_of(&kind));
        main += &format!("<h1>{}</h1>\n", self.name(reference.name(item)));
        main += &self.description(page.description);
        main += &self.facts(&page.facts);
        let mut contents = String::new();
        for Section { title, rows } in &page.sections {
            contents += &contents_link(title, rows.len());
            main += &format!("<h2 id=\"{}\">{title}</h2>\n", id_of(title));
            main.extend(rows.iter().map(|row| self.row(row, Some(anchor(title, &row.name)))));
        }
        for Fact { label, value } in &page.related {
            contents += &contents_link(label, value.iter().filter(|piece| matches!(piece, Piece::Link(_))).count());
            main += &format!("<h2 id=\"{}\">{label}</h2>\n<p>{}</p>\n", id_of(label), self.phrase(value));
        }
        let title = format!("{} · {kind} · {}", reference.name(item), reference.title);
        self.document(&self.file_names[&item], &title, &contents, &main)
    }

    fn link(&self, item: Item, text: &str) -> String {
        format!("<a href=\"{}\">{}</a>", self.file_names[&item], self.name(text))
    }

    fn phrase(&self, phrase: &[Piece]) -> String {
        let html = |piece: &Piece| match piece {
            Piece::Words(text) => self.text(text),
            Piece::Code(text) => format!("<code>{}</code>", self.text(text)),
            Piece::Link(item) => self.link(*item, self.reference.name(*item)),
        };
        phrase.iter().map(html).collect()
    }

    fn description(&self, text: Option<&str>) -> String {
        text.map(|text| format!("<p class=\"description\">{}</p>\n", self.text(text.trim()))).unwrap_or_default()
    }

    fn facts(&self, facts: &[Fact]) -> String {
        let fact = |fact: &Fact| format!("<dt>{}</dt><dd>{}</dd>", fact.label, self.phrase(&fact.value));
        if facts.is_empty() {
            String::new()
        } else {
            format!("<dl>{}</dl>\n", facts.iter().map(fact).collect::<String>())
        }
    }

    /// Only a member of the type itself has an anchor. What is inside one is folded, unless it is a parameter.
    fn row(&self, row: &Row<'_>, anchor: Option<String>) -> String {
        let name = self.name(&row.name);
        let mut html = match &anchor {
            Some(id) => format!(
                "<div class=\"member\" id=\"{id}\"><div class=\"head\"><a class=\"name\" href=\"#{id}\">{name}</a>"
            ),
            None => format!("<div class=\"member\"><div class=\"head\"><span class=\"name\">{name}</span>"),
        };
        if !row.summary.is_empty() {
            html += &format!(" <span class=\"type\">{}</span>", self.phrase(&row.summary));
        }
        for tag in &row.tags {
            let class = if matches!(tag, Tag::Status(_)) { "status" } else { tag.word() };
            html += &format!(" <span class=\"tag {class}\">{}</span>", self.text(tag.word()));
        }
        if !row.origin.is_empty() {
            html += &format!(" <span class=\"origin\">{}</span>", self.phrase(&row.origin));
        }
        html += "</div>\n";
        html += &self.description(row.description);
        html += &self.facts(&row.facts);
        for Section { title, rows } in &row.sections {
            let open = if matches!(*title, "Inputs" | "Outputs" | "Payload") { " open" } else { "" };
            html += &format!("<details{open}><summary>{title} <span class=\"count\">{}</span></summary>\n", rows.len());
            html.extend(rows.iter().map(|row| self.row(row, None)));
            html += "</details>\n";
        }
        html + "</div>\n"
    }
}

fn contents_link(title: &str, count: usize) -> String {
    format!("<a href=\"#{}\">{title} <span class=\"count\">{count}</span></a>", id_of(title))
}
