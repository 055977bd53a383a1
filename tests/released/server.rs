//! Every released route, with its method, parameters, statuses and JSON.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::Value as Json;
use tempfile::TempDir;

use super::commands::command;
use super::transcript::{self, Answer};

/// Ends the server, even if the test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn ask(address: &str, request: &str, body: &str) -> Answer {
    let mut stream = TcpStream::connect(address).unwrap();
    let headers = format!("Host: localhost\r\nConnection: close\r\nContent-Length: {}", body.len());
    stream.write_all(format!("{request} HTTP/1.1\r\n{headers}\r\n\r\n{body}").as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    let (head, text) = response.split_once("\r\n\r\n").unwrap();
    let content_type = head.lines().find_map(|line| line.strip_prefix("content-type: "));
    Answer {
        status: head.split(' ').nth(1).unwrap().parse().unwrap(),
        media_type: content_type.and_then(|value| value.split(';').next()).map(str::to_owned),
        text: text.to_owned(),
        messages: String::new(),
    }
}

#[test]
fn routes() {
    let folder = TempDir::new().unwrap();
    let build = command(folder.path(), "morris build --variant three").output().unwrap();
    assert!(build.status.success());

    let mut serve = command(folder.path(), "morris serve --port 0 --bind 127.0.0.1 --json");
    let mut server = Running(serve.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let mut greeting = String::new();
    BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut greeting).unwrap();
    let greeting: Json = serde_json::from_str(&greeting).unwrap();
    let url = greeting["url"].as_str().unwrap();
    let address = url.strip_prefix("http://").unwrap().strip_suffix('/').unwrap();

    let transcript = include_str!("transcripts/server.txt");
    transcript::replay(transcript, |request, body| ask(address, request, body));
}
