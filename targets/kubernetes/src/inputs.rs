//! The values of open inputs, secrets among them, as the environment gives them.
//!
//! Invariant: no message made here holds a value.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use scarpia_ir::internal::display::SENSITIVE;
use scarpia_ir::internal::{Constants, input_variable};
use scarpia_ir::{Environment, EvalError, Ir, Map, Value};

use crate::problem::{Error, Problem};

#[derive(Clone, Default)]
pub struct Inputs {
    pub(crate) values: Map<Value>,
    /// One for each input that needs a value and has none.
    pub(crate) missing: Vec<Problem>,
    /// Every text that a message must not show.
    secrets: Vec<String>,
}

fn collect_texts(value: &Value, texts: &mut Vec<String>) {
    match value {
        Value::List(items) => items.iter().for_each(|item| collect_texts(item, texts)),
        Value::Map(map) => map.values().for_each(|item| collect_texts(item, texts)),
        _ => texts.push(value.to_text().to_string()),
    }
}

impl Inputs {
    /// A variable holds the text itself where the input is a string, and else JSON.
    pub fn read(ir: &Ir, environment: impl Fn(&str) -> Option<String>) -> Result<Self, Error> {
        let mut inputs = Self::default();
        let mut problems = Vec::new();
        for (name, input) in ir.inputs.iter().filter(|(_, input)| input.value.is_none()) {
            let variable = input_variable(name);
            let Some(text) = environment(&variable) else {
                if let Some(default) = &input.default {
                    inputs.values.insert(name.clone(), default.clone());
                } else if input.required {
                    let problem = Problem::new(format!("the input `{name}` has no value"));
                    inputs.missing.push(problem.help(format!("set the environment variable {variable}")));
                }
                continue;
            };
            let base = ir.types.data.get(&input.type_id).map_or(Some(&input.type_id), |it| it.base.as_ref());
            let parsed = serde_json::from_str(&text).ok().filter(|_| base.is_none_or(|base| *base != "string"));
            let value = parsed.unwrap_or_else(|| Value::from(text.as_str()));
            match scarpia_engine::internal::fit(&ir.types, &input.schema(), &value, &mut Constants(None)) {
                Ok(value) => {
                    if input.sensitive {
                        collect_texts(&value, &mut inputs.secrets);
                    }
                    inputs.values.insert(name.clone(), value);
                }
                Err(it) => problems.push(Problem::new(format!("{variable} does not fit `{name}`: {}", it.message))),
            }
        }
        Error::unless_empty(problems).map(|()| inputs)
    }

    /// A message of the server with each secret taken out, and each of `others` too: as it is, quoted or in Base64.
    pub(crate) fn redact(&self, message: &str, others: &[String]) -> String {
        let quoted = |text: &str| format!("{text:?}").trim_matches('"').to_owned();
        let all = self.secrets.iter().chain(others).flat_map(|it| [it.clone(), quoted(it), STANDARD.encode(it)]);
        let mut all: Vec<String> = all.filter(|text| !text.is_empty()).collect();
        all.sort_by_key(|text| std::cmp::Reverse(text.len()));
        all.iter().fold(message.to_owned(), |message, secret| message.replace(secret, SENSITIVE))
    }
}

impl Environment for &Inputs {
    fn input(&mut self, name: &str) -> Result<Value, EvalError> {
        self.values.get(name).cloned().ok_or(EvalError::Unknown)
    }
}
