//! `scarpia doc`.

use crate::Failure;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments) -> Result<(), Failure> {
    Err(Failure::cannot("run", "doc", &std::io::ErrorKind::Unsupported.into()))
}
