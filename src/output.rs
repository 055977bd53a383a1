//! Outputs that are checked before the work starts, and that never cost the user a file.
//!
//! ```
//! use morris_tb::output::Files;
//!
//! let folder = tempfile::tempdir().unwrap();
//! let games = folder.path().join("games.txt");
//! Files::new().output(&games)?.write("d6 f4")?;
//!
//! let mut files = Files::new();
//! files.input(&games)?;
//! assert!(files.output(&games).is_err());
//! # Ok::<(), morris_tb::Error>(())
//! ```

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Stdout, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::store::{FileKind, is_for_tables};
use crate::{Error, Result};

pub use crate::draft::Draft;

const BUFFER_BYTES: usize = 1 << 16;

/// The files that one piece of work reads and writes. No output may be the same file as an input
/// or as another output, under any name, whichever of the two is declared first.
#[derive(Clone, Debug, Default)]
pub struct Files {
    inputs: Vec<Place>,
    outputs: Vec<Place>,
}

impl Files {
    /// No files yet.
    pub const fn new() -> Self {
        Self { inputs: Vec::new(), outputs: Vec::new() }
    }

    /// Declares a file that is read, which need not exist yet.
    pub fn input(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.add_input(Place::Named(path.as_ref().to_owned()))
    }

    /// Declares that standard input is read, which may be a file.
    pub fn standard_input(&mut self) -> Result<()> {
        self.add_input(Place::StandardInput)
    }

    /// Declares a file to write, and checks that it can be written and is no part of a folder of
    /// tables. Nothing is changed yet.
    ///
    /// Another name for standard output, such as `/dev/stdout`, gives standard output.
    pub fn output(&mut self, path: impl AsRef<Path>) -> Result<Output> {
        let path = path.as_ref();
        let place = Place::Named(path.to_owned());
        if place.is_same_file(&Place::StandardOutput) {
            return self.standard_output();
        }
        if is_table(path) || place.real_path().is_some_and(|real| is_table(&real)) {
            let name = path.display();
            return Err(Error::input(format!(
                "{name} is a table or goes with tables, not an output"
            )));
        }
        try_writing(path).map_err(|cause| {
            let cause = match cause.kind() {
                ErrorKind::NotFound => "its folder does not exist".to_owned(),
                ErrorKind::IsADirectory => "it names a folder".to_owned(),
                _ => cause.to_string(),
            };
            Error::input(format!("{} is no place for a file: {cause}", path.display()))
        })?;
        if let Some(other) = self.outputs.iter().find(|other| other.is_same_file(&place)) {
            return Err(clash(&place, other, "two outputs at once"));
        }
        self.add_output(place)
    }

    /// Declares a file that the library will write, so that it is no input.
    pub fn reserve(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.add_output(Place::Named(path.as_ref().to_owned())).map(drop)
    }

    /// Declares that standard output is written, which may be a file.
    pub fn standard_output(&mut self) -> Result<Output> {
        self.add_output(Place::StandardOutput)
    }

    fn add_input(&mut self, input: Place) -> Result<()> {
        for output in &self.outputs {
            keep_apart(&input, output)?;
        }
        if !self.inputs.contains(&input) {
            self.inputs.push(input);
        }
        Ok(())
    }

    fn add_output(&mut self, output: Place) -> Result<Output> {
        for input in &self.inputs {
            keep_apart(input, &output)?;
        }
        self.outputs.push(output.clone());
        Ok(Output(output))
    }
}

/// Whether a command would read a file of this name as part of a folder of tables or an export, or
/// it is a table that was renamed.
fn is_table(path: &Path) -> bool {
    // Some file systems take no notice of case.
    let name = path.file_name().unwrap_or_default().to_ascii_lowercase();
    let name = Path::new(&name);
    match FileKind::of(name) {
        // Elsewhere, these names are the user's.
        Some(FileKind::Manifest | FileKind::Variant) => path.parent().is_some_and(is_for_tables),
        Some(_) => true,
        None => path.exists() && FileKind::has_table_ending(name),
    }
}

/// Does all that writing would, short of changing the file. A pipe is left alone: its reader
/// would take the trial for the whole output.
fn try_writing(path: &Path) -> io::Result<()> {
    let Some(target) = Draft::target(path)? else { return path.metadata().map(drop) };
    if target.exists() {
        // A rename would get round a file's write protection.
        File::options().write(true).open(&target)?;
    }
    Draft::new(path).map(drop)
}

fn keep_apart(input: &Place, output: &Place) -> Result<()> {
    if input.is_same_file(output) {
        Err(clash(output, input, "both the input and the output"))
    } else {
        Ok(())
    }
}

fn clash(place: &Place, other: &Place, roles: &str) -> Error {
    let name = place.name().display();
    Error::input(if place == other {
        format!("{name} would be {roles}")
    } else {
        format!("{name} is the same file as {}, {roles}", other.name().display())
    })
}

#[derive(Clone, Debug, PartialEq)]
enum Place {
    Named(PathBuf),
    StandardInput,
    StandardOutput,
}

impl Place {
    fn name(&self) -> &Path {
        match self {
            Self::Named(path) => path,
            Self::StandardInput => Path::new("standard input"),
            Self::StandardOutput => Path::new("standard output"),
        }
    }

    /// Only regular files count: any number of inputs and outputs can share a device.
    fn is_same_file(&self, other: &Self) -> bool {
        match (self.handle(), other.handle()) {
            (Some(own), Some(other)) => own == other,
            _ => self.real_path().is_some_and(|own| Some(own) == other.real_path()),
        }
    }

    fn handle(&self) -> Option<Handle> {
        let handle = match self {
            // Opening a pipe would wait for its other end.
            Self::Named(path) if !path.is_file() => return None,
            Self::Named(path) => Handle::from_path(path),
            Self::StandardInput => Handle::stdin(),
            Self::StandardOutput => Handle::stdout(),
        };
        handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|file| file.is_file()))
    }

    /// The one name of a file that may not exist yet.
    fn real_path(&self) -> Option<PathBuf> {
        let Self::Named(path) = self else { return None };
        let target = Draft::target(path).ok()??;
        Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?))
    }
}

/// A place that [`Files`] has found fit to write.
#[derive(Clone, Debug)]
pub struct Output(Place);

impl Output {
    /// Its path, or the words "standard output".
    pub fn name(&self) -> &Path {
        self.0.name()
    }

    /// Whether it is standard output.
    pub fn is_standard_output(&self) -> bool {
        self.0 == Place::StandardOutput
    }

    /// Begins to write it piece by piece.
    pub fn begin(&self) -> Result<Writer> {
        let sink = match &self.0 {
            Place::Named(path) => {
                let draft = Draft::new(path).map_err(Error::io(path))?;
                Sink::Draft(BufWriter::with_capacity(BUFFER_BYTES, draft))
            }
            _ => Sink::Stream(BufWriter::with_capacity(BUFFER_BYTES, io::stdout())),
        };
        Ok(Writer { name: self.name().to_owned(), sink })
    }

    /// Writes the whole of it.
    pub fn write(&self, content: impl AsRef<[u8]>) -> Result<()> {
        let mut writer = self.begin()?;
        writer.append(content)?;
        writer.finish()
    }
}

/// An output being written. Every error names it. A file changes only at [`Writer::finish`].
#[derive(Debug)]
pub struct Writer {
    name: PathBuf,
    sink: Sink,
}

#[derive(Debug)]
enum Sink {
    Draft(BufWriter<Draft>),
    Stream(BufWriter<Stdout>),
}

impl Writer {
    /// Adds a piece that a reader of a pipe should see at once.
    pub fn append(&mut self, piece: impl AsRef<[u8]>) -> Result<()> {
        let sink = self.sink();
        sink.write_all(piece.as_ref()).and_then(|()| sink.flush()).map_err(Error::io(&self.name))
    }

    /// As [`Draft::path`].
    pub fn draft_path(&self) -> Option<&Path> {
        match &self.sink {
            Sink::Draft(draft) => draft.get_ref().path(),
            Sink::Stream(_) => None,
        }
    }

    /// Completes the output, and puts a file in its place.
    pub fn finish(self) -> Result<()> {
        let finished = match self.sink {
            Sink::Draft(draft) => draft.into_inner().map_err(Into::into).and_then(Draft::finish),
            Sink::Stream(mut stream) => stream.flush(),
        };
        finished.map_err(Error::io(&self.name))
    }

    fn sink(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Draft(draft) => draft,
            Sink::Stream(stream) => stream,
        }
    }

    fn named(&self, cause: io::Error) -> io::Error {
        io::Error::new(cause.kind(), Error::io(&self.name)(cause))
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink().write(bytes).map_err(|cause| self.named(cause))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink().flush().map_err(|cause| self.named(cause))
    }
}
