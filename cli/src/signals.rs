//! Lets an interrupted command remove its temporary files before the signal ends the process.

use std::{io, thread};

use scarpia_project::atomic;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// The thread that waits for them starts only once there is a file to remove, since most runs write none.
pub fn clean_up_when_stopped() {
    atomic::before_first_write(wait_for_signals);
}

/// SIGHUP is left alone, since a handler for it would undo `nohup`.
fn wait_for_signals() -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    // Ending by the signal itself tells a shell to stop its script too.
    let wait = move || signals.forever().next().map(|signal| atomic::abandon(|| emulate_default_handler(signal)));
    thread::Builder::new().spawn(wait).map(drop)
}
