//! An HTTP server on loopback, with canned answers. It also plays a proxy that tunnels to itself.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

/// In place of an answer: the server says nothing until the client leaves.
pub const SILENCE: &str = "";

#[derive(Default)]
struct State {
    answers: HashMap<String, Vec<Vec<u8>>>,
    requests: Vec<String>,
}

pub struct Server {
    address: SocketAddr,
    state: Arc<Mutex<State>>,
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: listener.local_addr().unwrap(), state: Arc::default() };
        let state = server.state.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = state.clone();
                thread::spawn(move || serve(&stream, &state));
            }
        });
        server
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// Answers a path, with its query, with these very bytes.
    pub fn answer(&self, path: &str, answer: &str) -> &Self {
        self.answers(path, &[answer.as_bytes()])
    }

    /// Gives these answers in turn, and the last one from then on.
    pub fn answers(&self, path: &str, answers: &[&[u8]]) -> &Self {
        self.state.lock().unwrap().answers.insert(path.into(), answers.iter().map(|it| it.to_vec()).collect());
        self
    }

    pub fn file(&self, path: &str, body: &str) -> &Self {
        self.answer(
            path,
            &format!("HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len()),
        )
    }

    pub fn redirect(&self, path: &str, target: &str) -> &Self {
        self.answer(
            path,
            &format!("HTTP/1.1 302 Found\r\nconnection: close\r\nlocation: {target}\r\ncontent-length: 0\r\n\r\n"),
        )
    }

    /// The head of each request since the last call.
    pub fn requests(&self) -> Vec<String> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }
}

fn serve(mut stream: &TcpStream, state: &Mutex<State>) -> std::io::Result<()> {
    let mut reader = BufReader::new(stream);
    loop {
        let mut head = String::new();
        while reader.read_line(&mut head)? > "\r\n".len() {}
        state.lock().unwrap().requests.push(head.clone());
        if head.starts_with("CONNECT") {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            continue;
        }
        let next = |answers: &mut Vec<Vec<u8>>| if answers.len() > 1 { answers.remove(0) } else { answers[0].clone() };
        let answer = state.lock().unwrap().answers.get_mut(head.split(' ').nth(1).unwrap_or_default()).map(next);
        return match answer {
            Some(answer) if answer == SILENCE.as_bytes() => reader.read_to_end(&mut Vec::new()).map(drop),
            Some(answer) => stream.write_all(&answer),
            None => stream.write_all(b"HTTP/1.1 404 Not Found\r\nconnection: close\r\ncontent-length: 0\r\n\r\n"),
        };
    }
}
