//! All that crosses between WebAssembly and JavaScript.
#![allow(unsafe_code)]

use std::io;
use std::time::Duration;

use morris_tb_core::source::{ReadAt, Source};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    /// Copies the call's bytes.
    fn take_call(buffer: *mut u8);
    fn give_reply(text: *const u8, length: usize);
    /// -1 if there is no such file, and -2 if that is not known yet.
    fn file_size(name: *const u8, length: usize) -> f64;
    /// False if those bytes have not been fetched yet.
    fn read_file(
        name: *const u8,
        length: usize,
        offset: f64,
        buffer: *mut u8,
        count: usize,
    ) -> bool;
}

/// Answers a call of so many bytes.
#[unsafe(no_mangle)]
extern "C" fn call(length: usize) {
    let mut call = vec![0; length];
    // SAFETY: the host writes as many bytes as it has said.
    unsafe { take_call(call.as_mut_ptr()) };
    let reply = crate::respond(&call);
    // SAFETY: the host only reads the text, and keeps no pointer.
    unsafe { give_reply(reply.as_ptr(), reply.len()) };
}

pub fn now() -> Duration {
    Duration::try_from_secs_f64(milliseconds() / 1000.0).unwrap_or_default()
}

/// The host's files. A read of bytes that it lacks fails; it then fetches them, and calls again.
pub struct Files;

struct File {
    name: String,
    size: u64,
}

impl Source for Files {
    fn open(&self, name: &str) -> io::Result<Option<Box<dyn ReadAt>>> {
        match size_of_file(name) {
            -1.0 => Ok(None),
            size @ 0.0.. => Ok(Some(Box::new(File { name: name.to_owned(), size: size as u64 }))),
            _ => Err(io::ErrorKind::WouldBlock.into()),
        }
    }

    fn is_slow(&self) -> bool {
        true
    }
}

fn size_of_file(name: &str) -> f64 {
    // SAFETY: the host only reads the name.
    unsafe { file_size(name.as_ptr(), name.len()) }
}

impl ReadAt for File {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let name = &self.name;
        // SAFETY: the host reads the name, and writes at most the buffer's length.
        let is_read = unsafe {
            read_file(name.as_ptr(), name.len(), offset as f64, buffer.as_mut_ptr(), buffer.len())
        };
        is_read.then_some(()).ok_or_else(|| io::ErrorKind::WouldBlock.into())
    }

    fn is_current(&self) -> bool {
        size_of_file(&self.name) == self.size as f64
    }
}
