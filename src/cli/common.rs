//! The options that every command shares, and its input and output.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cli::files;
use crate::notation::{Records, Transcript};
use crate::words::decode;
use crate::{Error, Game, Tables};

/// The most bytes in a variant file.
const VARIANT_BYTES: u64 = 1 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// A built-in variant, or a variant file [default: standard]
    #[arg(long, global = true, value_name = "NAME|FILE.toml")]
    variant: Option<String>,
    /// Change a rule; may be repeated
    #[arg(long = "rule", global = true, value_name = "KEY=VALUE")]
    pub rules: Vec<String>,
    /// The folder of tables [default: in your data directory]
    #[arg(long, global = true, value_name = "DIR", env = "MORRIS_TABLES")]
    tables: Option<PathBuf>,
    /// Threads to use, at most four a core [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Report as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Common {
    /// Sizes rayon's pool, which all parallel work follows. Threads that are meant for `elsewhere`,
    /// as a plan's are, may outnumber this machine's cores at will.
    pub fn start_threads(&self, elsewhere: bool) -> Result<()> {
        const MOST_A_CORE: usize = 4;
        let Some(mut threads) = self.threads.map(usize::from) else { return Ok(()) };
        let most = MOST_A_CORE * std::thread::available_parallelism().map_or(1, usize::from);
        if threads > most && !elsewhere {
            note(format_args!("using {most} threads, as the most is {MOST_A_CORE} for each core"));
            threads = most;
        }
        Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?)
    }

    pub fn variant(&self) -> &str {
        self.variant.as_deref().unwrap_or("standard")
    }

    /// The games of a text. `--rule` overrides their rules, and `--variant` is for those that name
    /// no variant of ours.
    pub fn records<'a>(&self, text: &'a str) -> Result<Records<'a>> {
        let records = self.game()?.records(text)?;
        let records = self.rules.iter().fold(records, |records, rule| records.with_rule(rule));
        Ok(if self.variant.is_some() { records.insisting() } else { records })
    }

    pub fn game(&self) -> Result<Game> {
        let path = Path::new(self.variant());
        let game = if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")) {
            Game::from_toml(self.variant(), &read_text(path, VARIANT_BYTES)?)?
        } else {
            Game::named(self.variant())?
        };
        Ok(self.rules.iter().try_fold(game, |game, rule| game.with_rule(rule))?)
    }

    pub fn folder(&self) -> Result<PathBuf> {
        self.tables.clone().map_or_else(data_tables, Ok)
    }

    /// The folder of tables, unless it is the default one.
    pub fn chosen_folder(&self) -> Option<&Path> {
        self.tables.as_deref()
    }

    pub fn tables(&self, game: &Game) -> Result<Tables> {
        let tables = crate::open_tables(game, self.folder()?)?;
        Ok(if self.tables.is_none() { tables.in_usual_folder() } else { tables })
    }
}

const NO_HOME: &str = "there is no home folder; give --tables";

/// Where the user's tables and other files live by default.
pub fn data_folder() -> Result<PathBuf> {
    crate::user_folders::data_folder().context(NO_HOME)
}

/// The folder of tables in the [`data_folder`].
pub fn data_tables() -> Result<PathBuf> {
    crate::user_folders::data_tables().context(NO_HOME)
}

/// An error that ends the program with status 2.
pub fn bad_input(message: impl Display) -> anyhow::Error {
    Error::Input(message.to_string()).into()
}

/// A position typed as one argument or as several, with its clock and moves, and then those of
/// `--moves`. No argument at all is the start.
pub fn transcript(game: &Game, words: &[String], moves: Option<&str>) -> Result<Transcript> {
    let text = if words.is_empty() { "start".to_owned() } else { words.join(" ") };
    let mut transcript = game.parse_transcript(&text).map_err(|error| {
        let first = text.split(|c: char| !c.is_ascii_alphanumeric()).find(|word| word.len() > 1);
        match first.and_then(|word| game.board().point(word.get(..2)?)) {
            Some(_) => {
                bad_input(format!("{error}; probe and search take moves as --moves {text:?}"))
            }
            None => error.into(),
        }
    })?;
    transcript.read(moves.unwrap_or_default())?;
    Ok(transcript)
}

/// A position, and how the game came to it.
#[derive(clap::Args)]
pub struct PositionArgs {
    /// BOARD SIDE WHITE_HAND BLACK_HAND, or start [default: start]
    position: Vec<String>,
    /// Play these moves from the position first, as in "d6 f4"
    #[arg(long, allow_hyphen_values = true)]
    moves: Option<String>,
    /// The plies since the last placement or capture, before those moves [default: 0, or a FEN's]
    #[arg(long, value_name = "PLIES", allow_negative_numbers = true, value_parser = crate::notation::parse_clock)]
    clock: Option<u16>,
}

impl PositionArgs {
    pub fn transcript(&self, game: &Game) -> Result<Transcript> {
        let mut transcript = transcript(game, &self.position, self.moves.as_deref())?;
        if let Some(clock) = self.clock {
            transcript = transcript.with_clock(clock);
        }
        Ok(transcript)
    }
}

/// Opens a file that the user named; `-` is standard input.
pub fn open(path: &Path) -> Result<Box<dyn BufRead>> {
    files::input(path)?;
    open_undeclared(path)
}

fn open_undeclared(path: &Path) -> Result<Box<dyn BufRead>> {
    if path == Path::new(files::STANDARD) {
        return Ok(Box::new(io::stdin().lock()));
    }
    if path.is_dir() {
        return Err(bad_input(format!("{} is a folder, not a file", path.display())));
    }
    let file =
        File::open(path).map_err(|error| bad_input(format!("{}: {error}", path.display())))?;
    Ok(Box::new(BufReader::with_capacity(1 << 16, file)))
}

/// The whole of a UTF-8 file of at most `most` bytes.
pub fn read_text(path: &Path, most: u64) -> Result<String> {
    files::input(path)?;
    read_to_update(path, most)
}

/// The same, of a file that this run may write back.
pub fn read_to_update(path: &Path, most: u64) -> Result<String> {
    let mut bytes = Vec::new();
    let name = path.display();
    open_undeclared(path)?
        .take(most + 1)
        .read_to_end(&mut bytes)
        .with_context(|| name.to_string())?;
    if bytes.len() as u64 > most {
        return Err(bad_input(format!("{name} is larger than the limit of {most} bytes")));
    }
    let text = decode(&bytes).map_err(|error| bad_input(format!("{name} {error}")))?;
    Ok(text.to_owned())
}

/// Writes a line of results. Unlike `println!`, it reports a closed pipe as an error.
pub fn say(line: impl Display) -> Result<()> {
    writeln!(io::stdout(), "{line}").context("standard output")
}

/// Writes an answer as one line of JSON.
pub fn say_json(answer: &impl serde::Serialize) -> Result<()> {
    say(serde_json::to_string(answer)?)
}

/// Writes a message for people. There is nowhere to report a failure to do so.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
