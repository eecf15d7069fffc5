//! `scarpia engine`.

use crate::Failure;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments) -> Result<(), Failure> {
    Err(Failure::cannot("run", "engine", &std::io::ErrorKind::Unsupported.into()))
}
