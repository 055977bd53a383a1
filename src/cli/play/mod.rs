//! `morris play`: the prompt.

mod args;
mod coach;
mod opponent;
mod saves;
mod session;

use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::Error;
use crate::words::is_blank;

pub use args::Args;
use session::{Session, Then};

use crate::cli::common::{Common, note, say};
use crate::cli::interrupt::ignore_ctrl_c;

pub fn run(common: &Common, args: Args) -> Result<()> {
    let mut session = Session::new(common, args)?;
    if io::stdin().is_terminal() {
        // Ctrl-C while the engine thinks must not cost the game either, and it thinks briefly.
        ignore_ctrl_c();
    }
    let mut editor = DefaultEditor::new()?;
    say("Type a move such as d6, d2-d3 or d6xf4, or help.")?;
    session.advance()?;
    let mut failed = false;
    loop {
        let text = match editor.readline(&session.prompt()) {
            Err(ReadlineError::Eof) => break,
            Err(ReadlineError::Interrupted) => {
                note("The game goes on. `save FILE` keeps it, and `quit` leaves.");
                continue;
            }
            text => text?,
        };
        editor.add_history_entry(&text)?;
        let done = match session.obey(text.trim_matches(is_blank)) {
            Ok(Then::Quit) => break,
            Ok(Then::Wait) => Ok(()),
            Ok(Then::Advance) => session.advance(),
            Err(error) => Err(error),
        };
        // Whatever fails, but for the screen, the game stays and can be saved.
        match done {
            Ok(()) => {}
            Err(error) if !error.is::<Error>() => return Err(error),
            Err(error) => {
                failed |= matches!(error.downcast_ref(), Some(Error::Corrupt { .. }));
                note(format_args!("{error:#}"));
            }
        }
    }
    ensure!(!failed, "a file was damaged");
    Ok(())
}
