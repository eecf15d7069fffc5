//! `scarpia init`.

use crate::Failure;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments) -> Result<(), Failure> {
    Err(Failure::cannot("run", "init", &std::io::ErrorKind::Unsupported.into()))
}
