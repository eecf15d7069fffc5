//! Makes an error of a connection that breaks in the middle of an answer.
//!
//! ureq takes a reset for the end of a body that has no length, and so would hand on half a file as a whole one.

use std::io;

use ureq::Error;
use ureq::unversioned::transport::{Buffers, ConnectionDetails, Connector, NextTimeout, Transport};

/// The last link in a chain of connectors.
#[derive(Debug)]
pub struct StrictConnector;

impl<In: Transport> Connector<In> for StrictConnector {
    type Out = Strict<In>;

    fn connect(&self, _: &ConnectionDetails, chained: Option<In>) -> Result<Option<Self::Out>, Error> {
        Ok(chained.map(|inner| Strict { inner, is_answering: false }))
    }
}

#[derive(Debug)]
pub struct Strict<T> {
    inner: T,
    /// Whether a part of the answer to the last request has come.
    is_answering: bool,
}

impl<T: Transport> Transport for Strict<T> {
    fn buffers(&mut self) -> &mut dyn Buffers {
        self.inner.buffers()
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        self.is_answering = false;
        self.inner.transmit_output(amount, timeout)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        use io::ErrorKind::{ConnectionAborted, ConnectionReset, UnexpectedEof};
        let is_cut = |error: &io::Error| matches!(error.kind(), ConnectionAborted | ConnectionReset | UnexpectedEof);
        match self.inner.await_input(timeout) {
            Err(Error::Io(error)) if self.is_answering && is_cut(&error) => {
                Err(Error::Io(io::Error::other(error.kind().to_string())))
            }
            result => result.inspect(|has_more| self.is_answering |= has_more),
        }
    }

    fn is_open(&mut self) -> bool {
        self.inner.is_open()
    }

    fn is_tls(&self) -> bool {
        self.inner.is_tls()
    }
}
