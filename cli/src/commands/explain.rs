//! `scarpia explain`: prints a page of the diagnostic registry, or lists it.

use clap::Args;
use scarpia_compiler::Code;
use scarpia_grammar::Level;
use scarpia_project::settings::parse_code;

use crate::{Failure, output};

/// Explain a diagnostic code, or list them all
#[derive(Args)]
pub struct Arguments {
    /// A code such as unknown-type
    #[arg(value_parser = parse_code)]
    code: Option<Code>,
}

pub fn run(Arguments { code }: Arguments) -> Result<(), Failure> {
    output::print(&code.map_or_else(list, page))
}

fn page(code: Code) -> String {
    let level = match code.level() {
        Level::Error => "an error",
        Level::Tolerated => "a warning, and an error under `--strict`",
        Level::Warning => "a warning",
        Level::Note => "a warning, also under `--deny warnings`",
    };
    format!("# {code}\n\n{} By default it is {level}.\n\n{}\n", code.summary(), code.explanation().trim_end())
}

fn list() -> String {
    let mut codes = Code::ALL.to_vec();
    codes.sort_by_key(|code| code.name());
    let width = codes.iter().map(|code| code.name().len()).max().unwrap_or(0);
    let line = |code: &Code| {
        format!("{code:width$}  {:9}  {}\n", format!("{:?}", code.level()).to_lowercase(), code.summary())
    };
    codes.iter().map(line).collect()
}
