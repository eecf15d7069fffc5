//! Patterns mean what they do in Perl, or are refused by name. `patterns.txt` has the list.

use scarpia_ir::Builtin;
use scarpia_ir::internal::{apply, check_pattern, python_pattern};

use crate::value;

#[test]
fn each_construct_is_as_in_perl_or_refused() {
    let mut wrong = Vec::new();
    for line in include_str!("patterns.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (question, expected) = line.rsplit_once(" -> ").unwrap();
        let found = match question.split_once(" ~ ") {
            Some((pattern, text)) => format!("{:?}", apply(Builtin::Matches, None, &[value(text), pattern.into()])),
            None => format!("{:?}", check_pattern(question)).replace(r"\\", r"\"),
        };
        if !found.contains(expected) {
            wrong.push(format!("{line}, but it is {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_counted_class_takes_a_long_text_of_many_letters() {
    let text: String = ('\u{4E00}'..).take(700).collect();
    let matches = |text: &str| apply(Builtin::Matches, None, &[text.into(), r"^\w{1,700}$".into()]);
    assert_eq!(matches(&text), Ok(true.into()));
    assert_eq!(matches(&format!("{text}a")), Ok(false.into()));
}

#[test]
fn python_gets_its_own_spelling() {
    for (perl, python) in [
        (r"^[a-z]\d+$", r"^[a-z]\d+$"),
        (r"[\w-.]\<", r"[\w\-\.]<"),
        (r"\Aa\Z\z", r"^a$\Z"),
        (r"(?<x>a)(?i)\k<x>", r"(a)(?i:(?:\1))"),
        ("[[:ascii:]]", r"[\U00000000-\U0000007F]"),
    ] {
        assert_eq!(python_pattern(perl).as_deref(), Ok(python));
    }
}
