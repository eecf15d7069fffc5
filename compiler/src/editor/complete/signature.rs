//! Signature help: finds the call around the cursor, in text that need not parse, and says what its function takes.

use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::SIMPLE_PROFILE_FUNCTIONS;
use scarpia_ir::Builtin;
use scarpia_ir::internal::{Base, Class, TypeRule};

use super::Spot;
use super::draft::Word;
use super::scope::open_call;
use crate::declare::Namespace;
use crate::editor::repair::dialect_of;
use crate::editor::{Analysis, Inspection};
use crate::load::ENTRY;
use crate::resolve::{GraphFunction, builtin_names, describe_function};

/// One way to call a function.
pub struct Signature {
    pub parameters: Vec<String>,
    /// Whether the last parameter may be given more than once.
    pub is_variadic: bool,
    /// What follows the parameters, such as ` → boolean`.
    pub result: String,
}

pub struct CallHelp {
    pub name: String,
    pub description: Option<String>,
    pub signatures: Vec<Signature>,
    /// Which argument the cursor is in, from 0.
    pub position: usize,
}

impl std::fmt::Display for Signature {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "({}{}){}", self.parameters.join(", "), if self.is_variadic { ", …" } else { "" }, self.result)
    }
}

fn type_rule(rule: TypeRule) -> String {
    match rule {
        TypeRule::Plain(Base::Any) => "any value".into(),
        TypeRule::Plain(base) => base.type_id().into(),
        TypeRule::T => "T".into(),
        TypeRule::EntryOfT => "entry of T".into(),
        TypeRule::KeyOfT => "key of T".into(),
        TypeRule::KeysOfT => "keys of T".into(),
        TypeRule::MeanOfT => "float or T".into(),
        TypeRule::ListOf(entry) => format!("list of {}", type_rule(*entry)),
        TypeRule::Texts => "list of string".into(),
        TypeRule::Regex => "pattern".into(),
    }
}

/// The signatures of a built-in as authors write it.
pub fn builtin_signatures(builtin: Builtin) -> Vec<Signature> {
    let mut rows = builtin.row().signatures.to_vec();
    // Authors write the IR's `total` as `sum`, and the compiler adds its zero.
    if builtin == Builtin::Sum {
        let mut total = Builtin::Total.row().signatures[0];
        total.parameters = &total.parameters[..1];
        rows.push(total);
    }
    let signature = |row: scarpia_ir::internal::Signature| {
        let class =
            if row.class == Class::ANY { String::new() } else { format!(", where T is {}", row.class.singular) };
        Signature {
            parameters: row.parameters.iter().map(|rule| type_rule(*rule)).collect(),
            is_variadic: row.is_variadic,
            result: format!(" → {}{class}", type_rule(row.result)),
        }
    };
    rows.into_iter().map(signature).collect()
}

fn standard_signatures(name: &str) -> Option<Vec<Signature>> {
    let Some(function) = GraphFunction::from_name(name) else {
        return Builtin::from_name_in_template(name).map(builtin_signatures);
    };
    let parameters = function.arguments().split(", ").filter(|word| !word.is_empty()).map(str::to_owned).collect();
    Some(vec![Signature { parameters, is_variadic: false, result: String::new() }])
}

impl Spot<'_> {
    /// The innermost function that the mark is in an argument of, and which argument that is.
    fn enclosing_call(&self) -> Option<(String, usize)> {
        (0..self.path.len() - usize::from(self.is_key)).rev().find_map(|depth| {
            let key = self.path[depth].key?.text();
            let is_simple = self.dialect.is_simple_profile() && SIMPLE_PROFILE_FUNCTIONS.contains(&key);
            let name = if is_simple { key } else { key.strip_prefix('$')? };
            let argument = self.path.get(depth + 1).filter(|step| step.key.is_none());
            Some((name.to_owned(), argument.map_or(0, |step| step.position)))
        })
    }
}

impl Inspection<'_> {
    fn declared_function(&self, name: &str, position: usize) -> Option<CallHelp> {
        let definition = self.model.scopes.find(ENTRY, Namespace::Function, name).ok()?;
        let function = self.model.functions().get(definition.index as usize)?;
        let mut signatures = Vec::new();
        for own in &function.signatures {
            let optional = |at| if at < own.required { "" } else { "?" };
            let parameters = own.arguments.iter().enumerate().map(|(at, schema)| self.type_name(schema) + optional(at));
            let result = own.result.as_ref().map(|schema| format!(" → {}", self.type_name(schema)));
            signatures.push(Signature {
                parameters: parameters.collect(),
                is_variadic: own.is_variadic,
                result: result.unwrap_or_default(),
            });
        }
        let description = definition.body.field_text(Key::Description).map(str::to_owned);
        Some(CallHelp { name: name.to_owned(), description, signatures, position })
    }
}

impl Analysis<'_> {
    pub fn call_at(&mut self, offset: usize) -> Option<CallHelp> {
        let source = self.source.clone();
        let text = source.text();
        let dialect = dialect_of(text)?;
        let mut word = Word::at(text, text.floor_char_boundary(offset), Some(dialect))?;
        word.is_alone = false;
        let marked = word.mark()?;
        let in_expression = open_call(word.expression_before()).map(|(name, position)| (name.to_owned(), position));
        let (name, position) = in_expression.or_else(|| Spot::find(&marked, &word, dialect)?.enclosing_call())?;
        let declared =
            self.inspect_text(&marked.draft.text, |inspection| inspection.declared_function(&name, position));
        let is_standard = dialect.is_simple_profile() || builtin_names(Some(dialect)).any(|own| own == name);
        declared.or_else(|| {
            let signatures = standard_signatures(&name).filter(|_| is_standard)?;
            Some(CallHelp { description: describe_function(&name).map(str::to_owned), name, signatures, position })
        })
    }
}
