//! `scarpia fmt`.

use crate::Failure;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments) -> Result<(), Failure> {
    Err(Failure::cannot("run", "fmt", &std::io::ErrorKind::Unsupported.into()))
}
