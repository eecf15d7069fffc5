//! Runs the server over an input and an output, on four threads.
//!
//! One thread waits for input. One runs the session's futures and writes the output, so it sees a cancellation
//! while a check is under way. One checks the closed files. The caller's thread is the worker.

use std::io::{self, BufRead, Write};
use std::{panic, thread};

use futures_channel::mpsc::{self, UnboundedReceiver};
use futures_util::{FutureExt, StreamExt, select_biased};

use crate::{Frame, Frames, Host, Session, Surveyor, connect, write_frame};

/// As much as the main thread has on most systems.
const STACK_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    AfterShutdown,
    WithoutShutdown,
}

/// Answers until the editor says `exit` or goes away.
pub fn serve(
    host: Box<dyn Host>,
    input: impl BufRead + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<Ending> {
    let (session, mut worker, survey) = connect(host);
    // In a pool of its own, the survey takes one core, and none of the threads that parse for a keystroke.
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(STACK_BYTES).build().map_err(io::Error::other)?;
    pool.spawn(move || Surveyor::new(survey).run());
    let (sender, frames) = mpsc::unbounded();
    // Nothing waits for this thread, because an editor may keep the input open after `exit`.
    thread::spawn(move || Frames::new(input).try_for_each(|frame| sender.unbounded_send(frame)));
    let talking = thread::spawn(move || futures_executor::block_on(talk(session, frames, output)));
    worker.run();
    talking.join().unwrap_or_else(|payload| panic::resume_unwind(payload))?;
    Ok(if worker.has_shut_down() { Ending::AfterShutdown } else { Ending::WithoutShutdown })
}

async fn talk(mut session: Session, mut frames: UnboundedReceiver<Frame>, mut output: impl Write) -> io::Result<()> {
    while !session.is_closed() {
        select_biased! {
            message = session.next().fuse() => if let Some(message) = message {
                write_frame(&mut output, &message)?;
            },
            frame = frames.next() => match frame {
                Some(frame) => session.receive(frame),
                None => session.close(),
            },
        }
    }
    // The requests that came before the end still get their answers.
    while let Some(message) = session.next().await {
        write_frame(&mut output, &message)?;
    }
    Ok(())
}
