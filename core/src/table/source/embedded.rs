//! The small tables of the standard game that are compiled into the library.

use std::io;
use std::path::{Path, PathBuf};

use super::read::{InMemory, ReadAt, Source};

macro_rules! files {
    ($($subspace:literal),*) => {
        &[$(files!(@ $subspace, ".wdl"), files!(@ $subspace, ".dtm")),*]
    };
    (@ $subspace:literal, $extension:literal) => {
        files!(@ concat!("24points-16mills-flying-18f71666fa3bdde3/", $subspace, $extension))
    };
    (@ $name:expr) => {
        ($name, include_bytes!(concat!("../../../tablebases/", $name)))
    };
}

static FILES: &[(&str, &[u8])] =
    files!["3-3-0-0", "4-3-0-0", "3-4-0-0", "5-3-0-0", "3-5-0-0", "4-4-0-0"];

pub(crate) struct Embedded;

impl Source for Embedded {
    fn open(&self, name: &str) -> io::Result<Option<Box<dyn ReadAt>>> {
        let found = FILES.iter().find(|&&(known, _)| known == name);
        Ok(found.map(|&(_, bytes)| Box::new(InMemory(bytes, || true)) as _))
    }

    fn path(&self, name: &str) -> PathBuf {
        Path::new("(embedded)").join(name)
    }
}
