//! The files of this run. Every input and output is declared here, so that none is both.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use crate::cli::interrupt::on_interrupt;
use crate::output::{Files, Output, Writer};

/// The name of standard input or output.
pub const STANDARD: &str = "-";

static FILES: Mutex<Files> = Mutex::new(Files::new());

fn declared() -> MutexGuard<'static, Files> {
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Declares a file that is read; `-` is standard input.
pub fn input(path: impl AsRef<Path>) -> Result<()> {
    match path.as_ref() {
        path if path == Path::new(STANDARD) => Ok(declared().standard_input()?),
        path => Ok(declared().input(path)?),
    }
}

/// Declares and checks a file to write; `-` is standard output. Call it before the work starts.
pub fn output(path: impl AsRef<Path>) -> Result<Output> {
    declare_output(&mut declared(), path.as_ref())
}

/// Checks a file that may be written again later in the run.
pub fn repeatable_output(path: &Path) -> Result<Output> {
    declare_output(&mut declared().clone(), path)
}

/// Declares a file that the library writes.
pub fn reserve(path: &Path) -> Result<()> {
    Ok(declared().reserve(path)?)
}

fn declare_output(files: &mut Files, path: &Path) -> Result<Output> {
    if path == Path::new(STANDARD) {
        return Ok(files.standard_output()?);
    }
    Ok(files.output(path)?)
}

/// Begins the one long output of a command that has no other use for Ctrl-C, which then leaves
/// no draft behind.
pub fn begin(output: &Output) -> Result<Writer> {
    let writer = output.begin()?;
    if let Some(draft) = writer.draft_path().map(Path::to_owned) {
        on_interrupt(move || {
            let _ = std::fs::remove_file(&draft);
            std::process::exit(130);
        })?;
    }
    Ok(writer)
}
