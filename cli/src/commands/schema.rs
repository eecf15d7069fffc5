//! `scarpia schema`: prints the JSON Schema of one of Scarpia's formats.

use clap::{Args, ValueEnum};

use crate::{Failure, output, template_schema};

/// Print the JSON Schema of a format
#[derive(Args)]
pub struct Arguments {
    /// The format to describe
    #[arg(value_enum)]
    format: Format,
}

#[derive(ValueEnum, Clone, Copy)]
enum Format {
    /// A compiled IR or a snapshot
    Ir,
    /// The output of `scarpia plan --format json`
    Plan,
    /// A scenario for `scarpia simulate`
    Scenario,
    /// A line to or from `scarpia engine`
    Engine,
    /// A TOSCA file of any dialect, for editors
    Template,
}

pub fn run(Arguments { format }: Arguments) -> Result<(), Failure> {
    let schema = match format {
        Format::Ir => scarpia_ir::json_schema(),
        Format::Plan => scarpia_plan::json_schema(),
        Format::Scenario => scarpia_simulate::json_schema(),
        Format::Engine => scarpia_engine::json_schema(),
        Format::Template => template_schema::json_schema(),
    };
    output::print(&format!("{schema:#}\n"))
}
