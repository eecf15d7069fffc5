//! The formats for people: `human`, which quotes the source, and `short`, with one line for each diagnostic.

use std::io::{self, Write};

use ariadne::{Color, Config, Label, Report, ReportKind, Source};
use scarpia_compiler::{Code, Diagnostic, Span};
use scarpia_ir::internal::display::counted;

use super::excerpt::{are_near, line_of, quote};
use super::{Names, printable, severity};

/// Stands for no label, since ariadne underlines only what has one.
const NO_LABEL: &str = "\u{2}";
/// ariadne's colour for source text, which a white terminal hardly shows.
const PALE: &str = "\u{1b}[38;5;249m";
/// A long chain of related places shows this many, from both its ends.
const MAX_RELATED: usize = 12;

const RED: &str = "1;31";
const YELLOW: &str = "1;33";
const CYAN: &str = "1;36";
const GREY: &str = "38;5;246";
const BOLD: &str = "1";

fn paint(text: &str, style: &str, has_color: bool) -> String {
    if has_color { format!("\u{1b}[{style}m{text}\u{1b}[0m") } else { text.to_owned() }
}

fn heading(diagnostic: &Diagnostic, has_color: bool) -> String {
    let kind = format!("{}[{}]", severity(diagnostic), diagnostic.code);
    let kind = paint(&kind, if diagnostic.is_error() { RED } else { YELLOW }, has_color);
    format!("{kind}: {}", paint(&printable(&diagnostic.message), BOLD, has_color))
}

pub fn write_short(out: &mut dyn Write, diagnostic: &Diagnostic, names: &Names, has_color: bool) -> io::Result<()> {
    writeln!(out, "{}: {}", names.place(&diagnostic.span), heading(diagnostic, has_color))
}

pub fn write(out: &mut dyn Write, diagnostic: &Diagnostic, names: &Names, has_color: bool) -> io::Result<()> {
    writeln!(out, "{}", heading(diagnostic, has_color))?;
    let left_out = diagnostic.related.len().saturating_sub(MAX_RELATED);
    let related = diagnostic.related.iter().enumerate();
    let related = related.filter(|(at, _)| !(MAX_RELATED / 2..MAX_RELATED / 2 + left_out).contains(at));
    let color = if diagnostic.is_error() { Color::Red } else { Color::Yellow };
    let mut marks = vec![Mark { span: &diagnostic.span, text: diagnostic.label.as_deref(), color }];
    marks.extend(related.map(|(_, it)| Mark { span: &it.span, text: Some(&it.message), color: Color::Blue }));

    let width = marks.iter().map(|mark| line_of(mark.span).ilog10() as usize + 1).max().unwrap_or(1);
    let mut row = |number: &str, edge: &str, text: &str| {
        writeln!(out, "{}{}", paint(&format!(" {number:>width$} {edge}"), GREY, has_color), text.trim_end())
    };

    let mut is_open = false;
    for mut group in groups(marks) {
        let place = format!("[ {} ]", names.place(group[0].span));
        // A line of an IR that fails verification may hold the very secret that it should not.
        if group[0].span.file.text().trim_start().is_empty() || diagnostic.code == Code::InvalidIr {
            let text = group[0].text.map(printable).unwrap_or_default();
            row("", if is_open { "├─" } else { "──" }, &format!("{place} {text}"))?;
            continue;
        }
        row("", if is_open { "├─" } else { "╭─" }, &place)?;
        is_open = true;
        for (number, text) in draw(&mut group, has_color)? {
            row(&number.map(|number| number.to_string()).unwrap_or_default(), "│", &text)?;
        }
    }

    let more = (left_out > 0).then(|| format!("{left_out} more related places are left out"));
    let notes = more.iter().chain(&diagnostic.notes).map(|note| ("note", note));
    let mut footer = notes.chain(diagnostic.help.iter().map(|help| ("help", help))).peekable();
    if is_open && footer.peek().is_some() {
        row("", "│", "")?;
    }
    footer.try_for_each(|(kind, text)| {
        row("", "=", &format!(" {}: {}", paint(kind, CYAN, has_color), printable(text)))
    })?;
    writeln!(out)
}

/// A span to underline.
struct Mark<'d> {
    span: &'d Span,
    text: Option<&'d str>,
    color: Color,
}

/// The marks that follow each other and are near each other share one excerpt.
fn groups(marks: Vec<Mark<'_>>) -> Vec<Vec<Mark<'_>>> {
    let mut groups: Vec<Vec<Mark<'_>>> = Vec::new();
    for mark in marks {
        match groups.last_mut().filter(|group| group.iter().all(|other| are_near(other.span, mark.span))) {
            Some(group) => group.push(mark),
            None => groups.push(vec![mark]),
        }
    }
    groups
}

/// The rows of one excerpt, each source line with its number.
/// ariadne's own margin is cut off, since it numbers the lines of the excerpt and not those of the file.
fn draw(marks: &mut [Mark<'_>], has_color: bool) -> io::Result<Vec<(Option<usize>, String)>> {
    marks.sort_by_key(|mark| mark.span.range.start);
    let excerpt = quote(&marks.iter().map(|mark| mark.span).collect::<Vec<_>>());
    let labels = marks.iter().zip(excerpt.ranges).map(|(mark, range)| {
        let is_alone = marks.iter().filter(|other| line_of(other.span) == line_of(mark.span)).count() == 1;
        let text = mark.text.map_or_else(|| if is_alone { NO_LABEL } else { "here" }.to_owned(), printable);
        Label::new(range).with_message(text).with_color(mark.color)
    });
    let mut drawn = Vec::new();
    let report = Report::build(ReportKind::Error, 0..0).with_config(Config::new().with_color(has_color));
    report.with_labels(labels).finish().write(Source::from(excerpt.text), &mut drawn)?;

    let mut numbers = excerpt.lines.into_iter();
    let mut rows: Vec<(Option<usize>, String)> = Vec::new();
    for (margin, text) in String::from_utf8_lossy(&drawn).lines().filter_map(|line| line.split_once('│')) {
        match rows.last_mut().filter(|_| text.contains(NO_LABEL)) {
            Some((_, underline)) => *underline = underline.replace('┬', "─"),
            None => {
                let is_numbered = margin.trim_end().ends_with(|c: char| c.is_ascii_digit());
                rows.push((if is_numbered { numbers.next() } else { None }, text.replace(PALE, "")));
            }
        }
    }
    Ok(rows)
}

/// Counts all the diagnostics, printed or not. A clean run prints nothing.
pub fn write_summary(out: &mut dyn Write, all: &[&Diagnostic], has_color: bool) -> io::Result<()> {
    let Some(first) = all.iter().find(|diagnostic| diagnostic.is_error()).or(all.first()) else { return Ok(()) };
    let errors = all.iter().filter(|diagnostic| diagnostic.is_error()).count();
    let counts = [(errors, "error", RED), (all.len() - errors, "warning", YELLOW)].into_iter().filter(|it| it.0 > 0);
    let words = |(count, word, style)| paint(&counted(count, word), style, has_color);
    let counts: Vec<_> = counts.map(words).collect();
    writeln!(out, "Found {}. For more about a code, run `scarpia explain {}`.", counts.join(" and "), first.code)
}
