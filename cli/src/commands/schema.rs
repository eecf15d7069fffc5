//! `scarpia schema`: prints the JSON Schema of one of Scarpia's formats.

use clap::{Args, ValueEnum};

use crate::{Failure, output};

/// Print the JSON Schema of a format
#[derive(Args)]
pub struct Arguments {
    /// Which format
    #[arg(value_enum)]
    format: Format,
}

#[derive(ValueEnum, Clone, Copy)]
enum Format {
    /// A compiled IR or a snapshot
    Ir,
}

pub fn run(Arguments { format }: Arguments) -> Result<(), Failure> {
    let schema = match format {
        Format::Ir => scarpia_ir::json_schema(),
    };
    output::print(&format!("{schema:#}\n"))
}
