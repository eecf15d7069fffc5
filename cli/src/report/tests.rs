//! Every format, on diagnostics that are built by hand, so that no rewording in the compiler changes a snapshot.

use std::sync::Arc;

use scarpia_compiler::{Code, SourceFile, Span};
use scarpia_ir::internal::escape::Unprintable;

use super::*;
use crate::shared::Color;

fn render(format: MessageFormat, diagnostics: &[Diagnostic], limits: &Limits) -> String {
    let options = Reporting { message_format: format, color: Color::Never, limit: Vec::new() };
    let mut out = Vec::new();
    Reporter::new(&options, &["."]).write(&mut out, diagnostics, limits).unwrap();
    String::from_utf8(out).unwrap()
}

fn find(file: &Arc<SourceFile>, text: &str) -> Span {
    let start = file.text().find(text).unwrap();
    file.span(start..start + text.len())
}

fn ordinary() -> Vec<Diagnostic> {
    let types = SourceFile::new(
        "my types, v1.yaml",
        "node_types:\n  Server:\n    properties:\n      port: { type: integer }\n",
    );
    let main = SourceFile::new(
        "main.yaml",
        "node_templates:\r\n  café:\r\n    type: Server\r\n    properties:\r\n      port: \"8080\"\r\n  café: { type: Srever }\r\n",
    );
    let second = main.text().rfind("café").unwrap();
    vec![
        Diagnostic::new(
            Code::TypeMismatch,
            find(&main, "\"8080\""),
            "property `port` needs an integer, but this is a string",
        )
        .label("the quotes make this a string")
        .related(find(&types, "integer"), "node type `Server` declares it here")
        .note("100% of ports are integers")
        .replace("remove the quotes", "8080"),
        Diagnostic::new(Code::DuplicateKey, main.span(second..second + "café".len()), "`café` is in this map twice")
            .label("this one replaces the first")
            .related(find(&main, "café"), "first here"),
        Diagnostic::new(Code::UnknownType, find(&main, "Srever"), "no node type is named `Srever`")
            .suggest("Srever", ["Server"]),
    ]
}

fn awkward() -> Vec<Diagnostic> {
    let text = format!(
        "imports:\n- https://me:hunter2@example.com/a.yaml?token=hunter2\n\tname: \"\u{1b}[2J\u{9b}\u{202e}\" # 漢字 here\n\
        long: [{}needle, {}thread]\nblock:\n  a: 1\n  b: 2\nlast:",
        "hay, ".repeat(500),
        "hay, ".repeat(500),
    );
    let file = SourceFile::new("odd\u{1b}\n::error::.yaml", text);
    let end = file.text().len();
    let url = find(&file, "https://me:hunter2@example.com/a.yaml?token=hunter2");
    vec![
        Diagnostic::new(Code::ImportFailed, url.clone(), format!("cannot fetch `{}`", url.text()))
            .replace("retry", url.text()),
        Diagnostic::new(Code::UnknownType, find(&file, "here"), "no type is named `\u{1b}[2J\u{9b}\n::error::x`"),
        Diagnostic::new(Code::UnknownType, find(&file, "needle"), "in a long line")
            .related(find(&file, "thread"), "far along it"),
        Diagnostic::new(Code::WrongShape, find(&file, "a: 1\n  b: 2"), "over two lines").label("a map"),
        Diagnostic::new(Code::YamlSyntax, file.span(end..end), "at the very end"),
        Diagnostic::new(Code::InvalidPackage, SourceFile::new("a.csar", "").span(0..0), "about a whole file")
            .help("mend it"),
    ]
}

const FORMATS: [MessageFormat; 5] =
    [MessageFormat::Human, MessageFormat::Short, MessageFormat::Json, MessageFormat::Sarif, MessageFormat::Github];

#[test]
fn ordinary_diagnostics_in_each_line_format() {
    for format in FORMATS.into_iter().filter(|format| *format != MessageFormat::Sarif) {
        insta::assert_snapshot!(format!("{format:?}").to_lowercase(), render(format, &ordinary(), &Limits::default()));
    }
}

#[test]
fn awkward_places_stay_readable() {
    insta::assert_snapshot!("awkward", render(MessageFormat::Human, &awkward(), &Limits::default()));
}

#[test]
fn no_format_lets_out_credentials_or_control_characters() {
    for format in FORMATS {
        let shown = render(format, &awkward(), &Limits::default());
        assert!(shown.contains("example.com/a.yaml") && !shown.contains("hunter2"), "{shown}");
        assert!(!shown.contains(|c| c != '\n' && Unprintable::Layout.contains(c)), "{shown:?}");
        assert!(!shown.contains("\n::error::"), "{shown}");
    }
}

#[test]
fn sarif_has_rules_related_places_and_fixes() {
    let log: serde_json::Value = render(MessageFormat::Sarif, &ordinary(), &Limits::default()).parse().unwrap();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!(run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"], "type-mismatch");
    assert_eq!(result["locations"][0]["physicalLocation"]["region"]["endColumn"], 19);
    assert_eq!(result["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"], "my%20types%2C%20v1.yaml");
    assert_eq!(result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"], "8080");
}

#[test]
fn each_is_printed_once_and_errors_come_before_the_limit() {
    let mut limits = Limits::default();
    limits.set(Limit::Diagnostics, 2);
    let shown = render(MessageFormat::Short, &[ordinary(), ordinary()].concat(), &limits);
    let kinds: Vec<_> = shown.lines().map(|line| line.split(": ").nth(1).unwrap()).collect();
    assert_eq!(kinds, ["error[type-mismatch]", "error[unknown-type]", "warning[limit-exceeded]"]);
}

#[test]
fn every_span_of_a_file_can_be_drawn() {
    let file = SourceFile::new("a.yaml", "é:\t漢\r\n\n \u{85}x://u@h?q \r\u{b}\n");
    let end = file.text().len();
    for range in (0..=end).flat_map(|start| [start, start + 1, end].map(|stop| start..stop)) {
        let span = file.span(range);
        let place = format!("a.yaml:{}:{} ]", span.start().0, span.start().1);
        let margin = format!("\n {} │", span.start().0);
        let diagnostic =
            Diagnostic::new(Code::WrongShape, span, "m").label("primary").related(file.span(3..9), "other");
        let shown = render(MessageFormat::Human, &[diagnostic], &Limits::default());
        assert!(shown.contains(&place) && shown.contains(&margin), "{shown}");
        assert!(shown.contains("primary") && shown.contains("other"), "{shown}");
    }
}
