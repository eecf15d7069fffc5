//! Lets an interrupted command remove its temporary files before the signal ends the process.

use std::{io, thread};

use scarpia_project::atomic;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// SIGHUP is left alone, since a handler for it would undo `nohup`.
pub fn clean_up_when_stopped() -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    // Ending by the signal itself tells a shell to stop its script too.
    let wait = move || signals.forever().next().map(|signal| atomic::abandon(|| emulate_default_handler(signal)));
    thread::Builder::new().spawn(wait).map(drop)
}
