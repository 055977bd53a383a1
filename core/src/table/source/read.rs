//! What a source of tables must do.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

/// Table files by name, such as those of a folder, an archive or a web server.
///
/// A name is a path within a folder of tables: `24points-16mills-flying-18f71666fa3bdde3/4-3-0-0.wdl`.
/// Whatever a source gives is checked, so wrong bytes are an error, and never a wrong value.
///
/// ```
/// use std::io::{self, Read, Seek, SeekFrom};
/// use std::sync::Mutex;
///
/// use morris_tb_core::source::{ReadAt, Source};
///
/// /// Reads a folder without mapping it.
/// struct Seeking(std::path::PathBuf);
/// struct File(Mutex<std::fs::File>, u64);
///
/// impl Source for Seeking {
///     fn open(&self, name: &str) -> io::Result<Option<Box<dyn ReadAt>>> {
///         let file = match std::fs::File::open(self.0.join(name)) {
///             Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
///             file => file?,
///         };
///         let size = file.metadata()?.len();
///         Ok(Some(Box::new(File(Mutex::new(file), size))))
///     }
/// }
///
/// impl ReadAt for File {
///     fn size(&self) -> u64 {
///         self.1
///     }
///
///     fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
///         let mut file = self.0.lock().unwrap();
///         file.seek(SeekFrom::Start(offset))?;
///         file.read_exact(buffer)
///     }
/// }
/// ```
pub trait Source: Send + Sync {
    /// The file of this name, or `None` if there is none.
    ///
    /// The answer is kept until [`Tables::refresh`](crate::Tables::refresh). An error is not kept.
    fn open(&self, name: &str) -> io::Result<Option<Box<dyn ReadAt>>>;

    /// How errors should name a file.
    fn path(&self, name: &str) -> PathBuf {
        name.into()
    }

    /// Whether reads are slow, as over a network. The engine then probes only the moves that it
    /// chooses among, and not the positions deep in its search.
    fn is_slow(&self) -> bool {
        false
    }
}

/// The bytes of one file, which do not change.
pub trait ReadAt: Send + Sync {
    /// The number of bytes.
    fn size(&self) -> u64;

    /// Fills `buffer` with the bytes from `offset` on, which lie within [`ReadAt::size`].
    ///
    /// A source that cannot wait for them may fail with [`io::ErrorKind::WouldBlock`], fetch them, and
    /// have the question asked again. Before that question fails, it tries more of the reads that it
    /// is likely to need, so fetch them all together.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;

    /// All the bytes, if they are in memory. Reading them then copies nothing.
    fn as_slice(&self) -> Option<&[u8]> {
        None
    }

    /// Whether its name still stands for these bytes. If not, the name is opened again after a
    /// [`Tables::refresh`](crate::Tables::refresh).
    fn is_current(&self) -> bool {
        true
    }
}

impl<S: Source + ?Sized> Source for Arc<S> {
    fn open(&self, name: &str) -> io::Result<Option<Box<dyn ReadAt>>> {
        (**self).open(name)
    }

    fn path(&self, name: &str) -> PathBuf {
        (**self).path(name)
    }

    fn is_slow(&self) -> bool {
        (**self).is_slow()
    }
}

/// A file whose bytes are all in memory, with a test of whether it is current.
pub(super) struct InMemory<B, F>(pub B, pub F);

impl<B, F> ReadAt for InMemory<B, F>
where
    B: AsRef<[u8]> + Send + Sync,
    F: Fn() -> bool + Send + Sync,
{
    fn size(&self) -> u64 {
        self.0.as_ref().len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let rest = usize::try_from(offset).ok().and_then(|offset| self.0.as_ref().get(offset..));
        io::Read::read_exact(&mut rest.unwrap_or_default(), buffer)
    }

    fn as_slice(&self) -> Option<&[u8]> {
        Some(self.0.as_ref())
    }

    fn is_current(&self) -> bool {
        self.1()
    }
}

/// A file whose [`ReadAt::as_slice`] gives its bytes. It is read whole if need be.
pub(crate) fn in_memory(file: Box<dyn ReadAt>) -> io::Result<Box<dyn ReadAt>> {
    if file.as_slice().is_some() {
        return Ok(file);
    }
    let size = usize::try_from(file.size()).map_err(io::Error::other)?;
    let mut bytes = bytemuck::try_zeroed_vec(size).map_err(|()| io::ErrorKind::OutOfMemory)?;
    file.read_at(0, &mut bytes)?;
    Ok(Box::new(InMemory(bytes, move || file.is_current())))
}
