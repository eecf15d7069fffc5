//! Cuts the examples at many offsets, and asks for every feature there.
//!
//! `SCARPIA_TEST_SEED` chooses other offsets, and `SCARPIA_TEST_CUTS` says how many in each file.

use std::fs;
use std::path::Path;

use scarpia_compiler::{Location, Options};
use serde_json::{Value, json};

use crate::harness::{Disk, Editor, SERVICE, TYPES, list, offset, offsets, position, strings};

const FEATURES: [&str; 16] = [
    "completion",
    "hover",
    "definition",
    "references",
    "documentHighlight",
    "prepareRename",
    "rename",
    "documentSymbol",
    "prepareTypeHierarchy",
    "documentLink",
    "semanticTokens/full",
    "inlayHint",
    "codeAction",
    "formatting",
    "foldingRange",
    "signatureHelp",
];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

pub fn examples() -> Vec<String> {
    let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples")).unwrap();
    let mut paths: Vec<_> = folders.map(|folder| folder.unwrap().path().join("service.yaml")).collect();
    paths.sort();
    let texts: Vec<String> = paths.iter().filter_map(|path| fs::read_to_string(path).ok()).collect();
    assert!(texts.len() >= 4);
    let awkward =
        format!("{SERVICE}      properties: {{ url: $(\"é😀\" + nodes.db.engine) }} # ü\n").replace('\n', "\r\n");
    [texts, vec![TYPES.to_owned(), awkward]].concat()
}

/// Fails unless every range and position in an answer lies in the file that it is about.
fn check_ranges(editor: &Editor, text: &str, value: &Value) {
    let other = value["uri"].as_str().map(|uri| editor.text_of(uri));
    let text = other.as_deref().unwrap_or(text);
    list(value).for_each(|item| check_ranges(editor, text, item));
    for (key, inner) in value.as_object().into_iter().flatten() {
        match key.as_str() {
            "range" | "selectionRange" => _ = offsets(text, inner),
            "position" => _ = offset(text, inner),
            uri if uri.starts_with("file:") => check_ranges(editor, &editor.text_of(uri), inner),
            _ => check_ranges(editor, text, inner),
        }
    }
}

fn check_tokens(text: &str, answer: &Value) {
    let data: Vec<u64> = list(&answer["data"]).filter_map(Value::as_u64).collect();
    data.chunks(5).fold((0, 0), |(line, column), token| {
        let (line, column) = (line + token[0], if token[0] == 0 { column + token[1] } else { token[1] });
        offset(text, &json!({ "line": line, "character": column + token[2] }));
        (line, column)
    });
}

/// The server keeps its imports between edits, and after a pause must still find what a check from scratch does.
fn check_diagnostics(editor: &mut Editor) {
    editor.worker.update_diagnostics();
    editor.worker.name_causes();
    let Some(published) =
        editor.diagnostics("main.yaml").filter(|_| editor.text.contains("tosca_definitions_version:"))
    else {
        return;
    };
    check_ranges(editor, &editor.text, &published);
    editor.write("main.yaml", &editor.text);
    let entry = Location::local(editor.path("main.yaml").to_str().unwrap());
    let mut found = scarpia_compiler::check(&entry, &Disk, &Options::default());
    found.retain(|own| own.span.file.name() == entry.to_string());
    let mut codes: Vec<&str> = found.iter().map(|own| own.code.name()).collect();
    let mut published = strings(&published, "code");
    // Beside a syntax error, the editor shows more than `check` does.
    if codes.contains(&"yaml-syntax") {
        published.retain(|code| codes.contains(&code.as_str()));
    }
    codes.dedup();
    published.dedup();
    assert_eq!(published, codes, "in:\n{}", editor.text);
}

#[test]
fn no_cut_gives_a_panic_or_a_range_outside_the_text() {
    let mut state = setting("SCARPIA_TEST_SEED", 1);
    let mut random = |below: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % below
    };
    for example in examples() {
        let mut editor = Editor::new("");
        for round in 0..setting("SCARPIA_TEST_CUTS", 18) {
            let cut = example.floor_char_boundary(random(example.len()));
            let (before, after) = example.split_at(cut - usize::from(example[..cut].ends_with('\r')));
            // The file ends there, or the line does, or only the cursor is there.
            let rest = [after.len(), after.find(['\r', '\n']).unwrap_or(after.len()), 0][round as usize % 3];
            editor.set(&format!("{before}$0{}", &after[rest..]));
            check_diagnostics(&mut editor);
            for feature in FEATURES {
                match editor.try_at_cursor(feature, json!({ "newName": "renamed" })) {
                    Ok(answer) => {
                        check_ranges(&editor, &editor.text, &answer);
                        check_tokens(&editor.text, &answer);
                    }
                    Err(error) => assert!(
                        error.code == -32803 && (feature.to_lowercase().contains("rename") || feature == "formatting"),
                        "{feature} at {}: {}\n{}",
                        position(&editor.text, editor.cursor),
                        error.message,
                        editor.text
                    ),
                }
            }
        }
    }
}
