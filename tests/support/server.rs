//! A running server, and plain requests to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value as Json;
use tempfile::TempDir;

use super::morris;

pub struct Server {
    child: Child,
    pub address: String,
    pub folder: TempDir,
}

impl Server {
    pub fn start(folder: TempDir, options: &[&str]) -> Self {
        let mut command = morris(folder.path());
        command.args(["serve", "--port", "0"]).args(options);
        Self::spawn(folder, command)
    }

    pub fn spawn(folder: TempDir, mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let address = url.trim().trim_start_matches("http://").trim_end_matches('/').to_owned();
        Self { child, address, folder }
    }

    /// The key for builds, as the terminal shows it.
    pub fn key(&mut self) -> String {
        let lines = BufReader::new(self.child.stderr.as_mut().unwrap()).lines();
        lines
            .map(Result::unwrap)
            .find_map(|line| Some(line.split_once("#key=")?.1.to_owned()))
            .unwrap()
    }

    /// A connection on which `text` has been sent.
    pub fn connect(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(50))).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }

    /// The status, headers and body that answer a request's line, headers and body.
    pub fn send(&self, line: &str, headers: &str, body: &[u8]) -> (u16, String, String) {
        let mut stream =
            self.connect(&format!("{line} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n\r\n"));
        stream.write_all(body).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), head.to_owned(), body.to_owned())
    }

    pub fn text(&self, path: &str) -> (u16, String) {
        let (status, _, body) = self.send(&format!("GET {path}"), "Host: localhost", b"");
        (status, body)
    }

    pub fn get(&self, path: &str) -> (u16, Json) {
        let (status, body) = self.text(path);
        (status, serde_json::from_str(&body).unwrap())
    }

    pub fn post(&self, path: &str, body: &[u8]) -> (u16, Json) {
        let headers = format!("Host: localhost\r\nContent-Length: {}", body.len());
        let (status, _, body) = self.send(&format!("POST {path}"), &headers, body);
        (status, serde_json::from_str(&body).unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
