//! Changes an input a little, in ways that often leave it well formed.

use fastrand::Rng;
use serde_json::Value;

/// Values at the edges of their types, and words with a meaning of their own.
const EDGES: &str = "0 -1 1 2 9223372036854775807 -9223372036854775808 18446744073709551616 1e308 -0.0 0.5 .inf .nan \
    null true [] {} [[]] '' \"\\n\" é 𝄞 UNBOUNDED SELF SOURCE TARGET HOST CAPABILITY RELATIONSHIP ALL $value \
    $node_index $relationship_index &a *a << string integer float boolean list map bytes timestamp version scalar nil \
    2024-02-30 1.2.3.a-4 $concat $token $join $sum $product $quotient $remainder $round $length $union $equal \
    $matches $get_property $get_attribute $get_input $get_artifact derived_from default validation count copy \
    entry_schema key_schema node_filter optional allocation mutability mutable immutable sensitive self event";

/// Entries that fit in many definitions, and change what the rest means.
const ENTRIES: &str = "count: 0|count: 3|count: {$get_input: open}|count_range: [0, 2]|directives: [select]|\
    directives: [substitute]|directives: [external]|optional: true|required: false|sensitive: true|default: null|\
    default: {}|default: []|mutability: mutable|mutability: immutable|concurrency: serial|replace: delete-first|\
    rollout: {batch: 1}|node_filter: {$equal: [1, 1]}|validation: {$equal: [$value, $value]}|entry_schema: integer|\
    key_schema: integer|metadata: {a: [1.5, null]}|description: '{{ <é> }}'|properties: {}|value: $node_index";

fn edge(rng: &mut Rng) -> &'static str {
    rng.choice(EDGES.split_whitespace().collect::<Vec<_>>()).unwrap_or_default()
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || "_$.".contains(character)
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// Swaps one word or one line's value, adds an entry, or drops or copies a line with all that is indented under it.
pub fn text(text: &str, rng: &mut Rng) -> String {
    let mut lines: Vec<String> = text.split('\n').map(Into::into).collect();
    let (at, other) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
    let block = |start: usize| {
        let inside = lines[start + 1..].iter().take_while(|line| indent(line) > indent(&lines[start]));
        start..start + 1 + inside.count()
    };
    match rng.u8(..12) {
        0 => drop(lines.drain(block(at))),
        1 => {
            let (from, to) = (indent(&lines[other]), " ".repeat(indent(&lines[at])));
            let copy: Vec<String> = lines[block(other)].iter().map(|line| format!("{to}{}", &line[from..])).collect();
            lines.splice(at..at, copy);
        }
        2 => {
            let value = lines[other].split_once(": ").map_or(edge(rng), |(_, value)| value);
            lines[at] = format!("{}: {value}", lines[at].split(':').next().unwrap_or_default());
        }
        8 => {
            let mut twin = lines[block(at)].to_vec();
            twin[0] = twin[0].replacen(':', "2:", 1);
            lines.splice(at..at, twin);
        }
        9.. => {
            let entry = rng.choice(ENTRIES.split('|').collect::<Vec<_>>()).unwrap_or_default();
            match lines[at].split_once("{ ").filter(|_| rng.bool()) {
                Some((before, after)) => lines[at] = format!("{before}{{ {entry}, {after}"),
                None => lines.insert(at, format!("{}{entry}", " ".repeat(indent(&lines[at])))),
            }
        }
        choice => {
            let word = if choice < 5 { Some(edge(rng)) } else { some_word(&lines[other], rng) };
            if let (Some(old), Some(new)) = (some_word(&lines[at], rng), word) {
                let start = old.as_ptr() as usize - lines[at].as_ptr() as usize;
                lines[at] = format!("{}{new}{}", &lines[at][..start], &lines[at][start + old.len()..]);
            }
        }
    }
    lines.join("\n")
}

fn some_word<'a>(line: &'a str, rng: &mut Rng) -> Option<&'a str> {
    rng.choice(line.split(|it| !is_word(it)).filter(|word| !word.is_empty()).collect::<Vec<_>>())
}

/// Replaces, drops or copies one part of a JSON document. Anything else is taken for text.
pub fn json(input: &str, rng: &mut Rng) -> String {
    let Ok(mut document) = serde_json::from_str::<Value>(input) else { return text(input, rng) };
    let mut pointers = Vec::new();
    gather_pointers(&document, String::new(), &mut pointers);
    let pointer = &pointers[rng.usize(..pointers.len())];
    let last_step = |pointer: &str| pointer.rsplit('/').next().unwrap_or_default().to_owned();
    // A part under the same key most likely fits in its place.
    let (step, is_alike) = (last_step(pointer), rng.bool());
    let donors: Vec<&String> = pointers.iter().filter(|other| !is_alike || last_step(other) == step).collect();
    let donor = donors[rng.usize(..donors.len())];
    let gift = document.pointer(donor).cloned().unwrap_or_default();
    let Some(part) = document.pointer_mut(pointer) else { return input.to_owned() };
    match (rng.u8(..4), part) {
        (0, Value::Object(map)) => drop(rng.choice(map.keys().cloned().collect::<Vec<_>>()).map(|it| map.remove(&it))),
        (0, Value::Array(list)) if !list.is_empty() => drop(list.remove(rng.usize(..list.len()))),
        (1, Value::Object(map)) => drop(map.insert(last_step(donor), gift)),
        (1, Value::Array(list)) => list.extend(rng.choice(list.clone())),
        (2, part) => {
            let word = edge(rng);
            *part = serde_json::from_str(word).unwrap_or_else(|_| word.into());
        }
        (_, part) => *part = gift,
    }
    document.to_string()
}

/// Changes one line as JSON, or repeats or moves one.
pub fn json_lines(input: &str, rng: &mut Rng) -> String {
    let mut lines: Vec<String> = input.split('\n').map(Into::into).collect();
    let at = rng.usize(..lines.len());
    let other = rng.usize(..lines.len());
    match rng.u8(..4) {
        0 => lines.swap(at, other),
        1 => lines.insert(other, lines[at].clone()),
        _ => lines[at] = json(&lines[at], rng),
    }
    lines.join("\n")
}

fn gather_pointers(value: &Value, pointer: String, all: &mut Vec<String>) {
    let mut enter = |step: String, inner| gather_pointers(inner, format!("{pointer}/{step}"), all);
    match value {
        Value::Object(map) => map.iter().for_each(|(key, it)| enter(key.replace('~', "~0").replace('/', "~1"), it)),
        Value::Array(list) => list.iter().enumerate().for_each(|(at, it)| enter(at.to_string(), it)),
        _ => {}
    }
    all.push(pointer);
}
