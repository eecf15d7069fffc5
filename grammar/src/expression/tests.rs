//! Tests of the expression language.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::BinaryOperator::*;
use super::*;

fn clean(text: &str) -> Expression {
    let (expression, errors) = parse(text);
    assert_eq!(errors, [], "{text}");
    expression
}

/// The tree without its ranges.
fn shape(expression: &Expression) -> String {
    let all = |items: &[Expression]| items.iter().map(shape).collect::<Vec<_>>().join(" ");
    let segment = |segment: &Segment| match segment {
        Segment::Name(name, _) => format!(".{name}"),
        Segment::Index(index) => format!("[{}]", shape(index)),
        Segment::All(_) => "[*]".into(),
    };
    match &expression.kind {
        Kind::List(items) => format!("[{}]", all(items)),
        Kind::Path(path) => path.iter().map(segment).collect(),
        Kind::Call { name, args, .. } => format!("{name}({})", all(args)),
        Kind::Unary(operator, operand) => format!("({operator:?} {})", shape(operand)),
        Kind::Binary(operator, operands) => format!("({} {})", operator.symbol(), all(&operands[..])),
        Kind::Chain { first, rest } => {
            let links = rest.iter().map(|(operator, operand)| format!(" {} {}", operator.symbol(), shape(operand)));
            format!("({}{})", shape(first), links.collect::<String>())
        }
        Kind::If(parts) => format!("(if {})", all(&parts[..])),
        Kind::Map(_) | Kind::For(_) | Kind::Select(..) => format!("<{expression}>"),
        leaf => format!("{leaf:?}"),
    }
}

#[test]
fn operators_bind_as_documented() {
    for (text, expected) in [
        ("a or b and not c == d + e * -f", "(or .a (and .b (Not (== .c (+ .d (* .e (Negate .f)))))))"),
        ("a - b - c", "(- (- .a .b) .c)"),
        ("a-b -1", "(- .a-b Integer(1))"),
        ("if a then b else if c then d else e or f", "(if .a .b (if .c .d (or .e .f)))"),
        ("-9223372036854775808 * - 1.5e3", "(* Integer(-9223372036854775808) Float(-1500.0))"),
        ("-4GiB in [0xff, 1  s,]", r#"(in Quantity("-4 GiB") [Integer(255) Quantity("1 s")])"#),
        (
            "k8s:size(self.if.größe.3scale.a, nodes.w[*]['x'])",
            r#"k8s:size(.self.if.größe.3scale.a .nodes.w[*][String("x")])"#,
        ),
        (r#"'\d\'\n\u00e9'"#, r#"String("\\d'\né")"#),
    ] {
        assert_eq!(shape(&clean(text)), expected);
    }
}

#[test]
fn ranges_take_in_the_parentheses_of_operands() {
    let expression = clean(" (é + 1) * (b) ");
    assert_eq!(expression.range, 1..15);
    let Kind::Binary(_, operands) = expression.kind else { panic!("not a product") };
    assert_eq!([operands[0].range.clone(), operands[1].range.clone()], [2..8, 13..14]);
}

#[test]
fn one_mistake_gives_one_error() {
    for (text, blamed, says) in [
        ("", "", "the expression is empty"),
        ("a && b", "&&", "write `and`"),
        ("a || b", "||", "write `or`"),
        ("!a", "!", "write `not`"),
        ("a = b", "=", "write `==`"),
        ("if a then b", "b", "add `else null`"),
        ("if a b else c", "b", "expected `then`, found `b`"),
        ("1 < a < 3", "<", "cannot be chained"),
        ("f((a +", "+", "expected a value, but the expression ends here"),
        ("[a b, c]", "b", "expected an operator, `,` or `]`, found `b`"),
        ("f(a]", "]", "expected an operator, `,` or `)`"),
        ("a)", ")", "the end of the expression"),
        ("f('a)", "'a)", "never closed"),
        ("self.", ".", "a name after `.`"),
        ("self.zones.length()", "length()", "`length(VALUE)`"),
        ("a not in b", "not", "`not VALUE in LIST`"),
        ("a == not b", "not", "`(not VALUE)`"),
        ("v > 1.2.3", "1.2.3", "needs quotes"),
        ("$length(a)", "$", "needs no `$`"),
        ("a @@ b", "@", "unexpected character `@`"),
        ("9223372036854775808", "9223372036854775808", "64 bits"),
    ] {
        let (_, errors) = parse(text);
        let [error] = &errors[..] else { panic!("{text}: {errors:?}") };
        assert_eq!(&text[error.range.clone()], blamed, "{text}");
        assert!(format!("{} {:?}", error.message, error.help).contains(says), "{text}: {error:?}");
    }
}

#[test]
fn parsing_goes_on_after_an_error() {
    let (expression, errors) = parse("f(a +, [b c], d) && e");
    assert_eq!(shape(&expression), "(and f((+ .a Error) [Error] .d) .e)");
    assert_eq!(errors.len(), 3);
}

#[test]
fn depth_is_capped_on_a_small_stack() {
    let check = || {
        let forms = [("(", ")"), ("[", "]"), ("f(", ")"), ("a[", "]"), ("not ", ""), ("-", ""), ("", " / a")];
        for (before, after) in forms.into_iter().chain([("if a then b else ", "")]) {
            let nest = |levels: usize| format!("{}a{}", before.repeat(levels), after.repeat(levels));
            clean(&clean(&nest(MAX_DEPTH - 1)).to_string());
            for levels in [MAX_DEPTH, 5_000] {
                let messages: Vec<_> = parse(&nest(levels)).1.into_iter().map(|error| error.message).collect();
                assert_eq!(messages, ["this expression is more than 100 levels deep"], "{before}a{after}");
            }
        }
        clean(&format!("{0} + '{0}'{1}", "a".repeat(200_000), " ".repeat(200_000)));
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_long_chain_is_one_level() {
    for link in [" or a", " and not a", " + a - (b - c)", " * a"] {
        let text = format!("a{}", link.repeat(5_000));
        let expression = clean(&text);
        assert!(matches!(&expression.kind, Kind::Chain { rest, .. } if rest.len() >= 5_000), "{link}");
        assert_eq!(expression.range, 0..text.len());
        assert_eq!(expression.to_string(), text);
    }
    let divided = clean(&format!("a{} / b", " * a".repeat(200)));
    assert_eq!(shape(&divided), format!("(/ (.a{}) .b)", " * .a".repeat(200)));
}

fn seeded() -> TestRunner {
    let config = Config { cases: 1_000, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

fn expressions() -> impl Strategy<Value = Expression> {
    use proptest::{collection::vec, sample::select};
    let node = |kind| Expression { kind, range: 0..0 };
    let name = |name: &str| Segment::Name(name.into(), 0..0);
    let leaf = prop_oneof![
        Just(Kind::Null),
        any::<bool>().prop_map(Kind::Bool),
        any::<i64>().prop_map(Kind::Integer),
        any::<f64>().prop_filter("finite", |value| value.is_finite()).prop_map(Kind::Float),
        vec(any::<char>(), 0..6).prop_map(|text| Kind::String(text.into_iter().collect())),
        select(&["4 GiB", "-1.5 s", "1e3 EB"][..]).prop_map(|text| Kind::Quantity(text.into())),
    ];
    leaf.prop_map(node).prop_recursive(6, 48, 3, move |inner| {
        let operators = vec![
            Or,
            And,
            Equal,
            NotEqual,
            Less,
            LessOrEqual,
            Greater,
            GreaterOrEqual,
            In,
            Add,
            Subtract,
            Multiply,
            Divide,
            Remainder,
        ];
        let segment = prop_oneof![
            select(&["port", "db-url", "not", "größe", "3d"][..]).prop_map(name),
            inner.clone().prop_map(Segment::Index),
            Just(Segment::All(0..0)),
        ];
        prop_oneof![
            1 => vec(inner.clone(), 0..3).prop_map(Kind::List),
            1 => vec(segment, 0..3).prop_map(move |rest| Kind::Path([vec![name("self")], rest].concat())),
            1 => vec(inner.clone(), 0..3).prop_map(|args| Kind::Call { name: "ns:f".into(), name_range: 0..0, args }),
            2 => (select(vec![UnaryOperator::Not, UnaryOperator::Negate]), inner.clone())
                .prop_map(|(operator, operand)| Kind::Unary(operator, Box::new(operand))),
            5 => (select(operators), [inner.clone(), inner.clone()])
                .prop_map(|(operator, operands)| Kind::Binary(operator, Box::new(operands))),
            1 => [inner.clone(), inner.clone(), inner].prop_map(|parts| Kind::If(Box::new(parts))),
        ]
        .prop_map(node)
    })
}

#[test]
fn random_expressions_print_and_parse_back() {
    let check = |expression: Expression| {
        prop_assert_eq!(shape(&clean(&expression.to_string())), shape(&expression));
        Ok(())
    };
    seeded().run(&expressions(), check).unwrap();
}

#[test]
fn random_text_gives_errors_inside_it() {
    let words: Vec<_> = "( ) [ ] , . * - ! < é 1 0x ' \" \\ $ § : if then else not a \u{a0}".split(' ').collect();
    let texts = (proptest::collection::vec(proptest::sample::select(words), 0..10), any::<bool>());
    let check = |(words, is_spaced): (Vec<&str>, bool)| {
        let text = words.join(if is_spaced { " " } else { "" });
        let (expression, errors) = parse(&text);
        prop_assert!(!errors.is_empty() || !shape(&expression).contains("Error"));
        prop_assert!(text.get(expression.range).is_some());
        prop_assert!(errors.into_iter().all(|error| text.get(error.range).is_some()));
        Ok(())
    };
    seeded().run(&texts, check).unwrap();
}

#[test]
fn offsets_find_text_in_every_style_of_scalar() {
    for (source, decoded, part, spelled) in [
        ("$(a + b)", "$(a + b)", "b", "b"),
        ("'$(a + b)'", "$(a + b)", "a + b", "a + b"),
        ("$(a +\r\n    b)", "$(a + b)", "+ b", "+\r\n    b"),
        ("'$(''x'' + b)'", "$('x' + b)", "'x'", "''x''"),
        ("\"$(\\\"\\u00e9\\t\\\" + \\\n  b)\"", "$(\"é\t\" + b)", "\"é\t\" + b", "\\\"\\u00e9\\t\\\" + \\\n  b"),
        (">- # a b\n  $(a +\n  b)\n", "$(a + b)", "a + b", "a +\n  b"),
        ("  $(a +\n\n    b)\n", "$(a +\n\n  b)\n", "b)", "b)"),
        ("'a' +\n  'b'", "'a' + 'b'", "'b'", "'b'"),
        ("*alias", "$(a + b)", "b", "*alias"),
    ] {
        let start = decoded.find(part).unwrap();
        assert_eq!(&source[ScalarOffsets::new(source, decoded).source_range(start..start + part.len())], spelled);
    }
}

#[test]
fn collections_print_as_they_are_written() {
    let texts = [
        "[1 for x in a]",
        "[x.b for x in a[*] if x.b in [1, 2] and c]",
        "[if x then 1 else 2 for x in if a then b else c if d]",
        "{a: 1, \"b c\": {}, d.e: [f]}",
        "sort(a)[0].b",
        "(if a then b else c).d",
        "for(a) + for",
    ];
    for text in texts {
        assert_eq!(clean(text).to_string(), text);
    }
}

#[test]
fn a_slip_in_a_collection_gets_one_error() {
    let slips = [
        ("[x for in a]", "expected a name"),
        ("[x for x a]", "expected `in`"),
        ("[x for x in a for y in b]", "expected an operator, `if` or `]`"),
        ("max(x for x in a)", "found `for`"),
        ("{a:1}", "expected `:`"),
        ("{a: 1, \"a\": 2}", "twice"),
        ("{a: 1", "expected an operator, `,` or `}`"),
    ];
    for (text, says) in slips {
        let (_, errors) = parse(text);
        assert!(matches!(&errors[..], [error] if error.message.contains(says)), "{text}: {errors:?}");
    }
}
