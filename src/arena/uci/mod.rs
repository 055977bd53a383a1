//! Another program as a player, through Sanmill's dialect of UCI.

mod commands;
mod process;

use std::collections::HashSet;
use std::thread;
use std::time::Duration;

use morris_tb_core::engine::{Choice, Limits, Player};

use crate::Job;
use crate::game::History;
use crate::notation::Transcript;
use crate::words::quoted;
use crate::{Error, Result};
use process::{Process, Silence};

/// The most options of a program that are noted.
const MOST_OPTIONS: usize = 1000;
/// How many times its time a program may take, before its grace. Sanmill starts its clock anew
/// at each depth.
const OVERRUN: u32 = 3;
/// Ctrl-C ends the program too, perhaps this long before the match's job is stopped.
const SIGNAL_LAG: Duration = Duration::from_millis(100);

/// An outside engine. If it hangs, dies or moves illegally, it forfeits the game and is started
/// again for the next. If it refuses an option or cannot play the rules, that is an error.
#[derive(Debug)]
pub struct Uci {
    words: Vec<String>,
    limits: Limits,
    grace: Duration,
    options: Vec<(String, String)>,
    program: Option<Program>,
    seed: u64,
}

#[derive(Debug)]
struct Program {
    process: Process,
    /// The names of its options, once it has said them.
    offered: Option<HashSet<String>>,
    /// It has been told of the current game.
    briefed: bool,
}

impl Program {
    fn start(words: &[String]) -> std::io::Result<Self> {
        Ok(Self { process: Process::start(words)?, offered: None, briefed: false })
    }
}

/// Why a program gave no answer.
enum Failure {
    /// This game is lost, for this reason.
    Forfeit(String),
    /// No game can be played.
    Fatal(Error),
}

impl Uci {
    /// Starts a program. `command` is split into words as a shell would, but no shell runs, and
    /// a Windows path keeps its backslashes.
    pub fn new(command: &str) -> Result<Self> {
        let words = process::split(command)
            .ok_or_else(|| Error::input(format!("{} is not a command", quoted(command))))?;
        let program = Program::start(&words).map_err(|error| {
            Error::input(format!("cannot run {}: {error}", printable(&words[0])))
        })?;
        Ok(Self {
            words,
            limits: Limits::default().time(Duration::from_secs(1)),
            grace: Duration::from_secs(5),
            options: Vec::new(),
            program: Some(program),
            seed: 0,
        })
    }

    /// The depth, nodes and time of each `go`, by default one second. Their job ends the wait
    /// for an answer, with [`Error::Stopped`].
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// How long past three times its time the program may take to answer, by default five seconds.
    #[must_use]
    pub fn with_grace(self, grace: Duration) -> Self {
        Self { grace, ..self }
    }

    /// Sets an option before each game, after those that the rules and limits call for.
    pub fn with_option(mut self, name: &str, value: &str) -> Result<Self> {
        if name.contains(char::is_control) || value.contains(char::is_control) {
            return Err(Error::input("a UCI option cannot hold a control character"));
        }
        self.options.push((name.to_owned(), value.to_owned()));
        Ok(self)
    }

    /// Reads lines until `found` makes something of one. `awaited` names that line.
    fn wait<T>(
        &self,
        process: &Process,
        awaited: &str,
        patience: Duration,
        found: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Failure> {
        process.wait(patience, self.limits.stopped_by(), found).map_err(|why| match why {
            Silence::Stopped => Failure::Fatal(Error::Stopped),
            Silence::TimedOut => {
                Failure::Forfeit(format!("it gave no {awaited} in {} ms", patience.as_millis()))
            }
            Silence::Ended => {
                thread::sleep(SIGNAL_LAG);
                Failure::Forfeit(format!("it ended before {awaited}"))
            }
        })
    }

    /// Opens the conversation, and gives the names of the program's options.
    fn greet(&self, process: &Process) -> Result<HashSet<String>, Failure> {
        let mut offered = HashSet::new();
        process.send("uci");
        self.wait(process, "uciok", self.grace, |line| {
            if offered.len() < MOST_OPTIONS {
                offered.extend(word_after(line, "name").map(str::to_owned));
            }
            (line == "uciok").then_some(())
        })?;
        Ok(offered)
    }

    /// Sets the options for a new game.
    fn brief(&self, program: &mut Program, history: &History) -> Result<(), Failure> {
        let game = history.game();
        let process = &program.process;
        let offered = match &program.offered {
            Some(offered) => offered,
            None => program.offered.insert(self.greet(process)?),
        };
        let needed = commands::options(history, &self.limits, self.seed, offered);
        let given = self.options.iter().map(|(name, value)| (name.as_str(), value.clone()));
        for (name, value) in needed.into_iter().chain(given) {
            process.send(format!("setoption name {name} value {value}"));
        }
        process.send("ucinewgame");
        process.send("isready");
        let mut reasons = commands::beyond_options(game, offered);
        self.wait(process, "readyok", self.grace, |line| {
            if refuses_option(line) && reasons.len() < MOST_OPTIONS {
                reasons.push(format!("it said {}", remark(line)));
            }
            (line == "readyok").then_some(())
        })?;
        if !reasons.is_empty() {
            let name = printable(&self.words[0]);
            let message = format!("{name} cannot play {}: {}", game.name(), reasons.join("; "));
            return Err(Failure::Fatal(Error::input(message)));
        }
        program.briefed = true;
        Ok(())
    }

    /// Asks for a move, and then for each capture that it owes.
    fn ask(&self, process: &Process, history: &History) -> Result<Choice, Failure> {
        let time = self.limits.max_time().unwrap_or_default();
        let patience = time.saturating_mul(OVERRUN).saturating_add(self.grace);
        let mut transcript = Transcript::from(history.clone());
        loop {
            process.send(commands::position(&transcript));
            process.send(commands::go(&self.limits));
            let token = self.wait(process, "bestmove", patience, |line| {
                if line.contains("sanmill_error") {
                    return Some(Err(Failure::Forfeit(format!("it reported {}", remark(line)))));
                }
                word_after(line, "bestmove").map(|word| Ok(word.to_owned()))
            })??;
            if token.eq_ignore_ascii_case("draw") {
                let drawn = commands::is_past_longest_limit(history)
                    || history.is_blocked_at_limit()
                    || history.repeats_but_for_a_ban();
                if drawn {
                    return Ok(Choice::Draw);
                }
                let reason = "it claimed a draw that the rules do not give";
                return Err(Failure::Forfeit(reason.to_owned()));
            }
            transcript.enter(&token).map_err(|error| Failure::Forfeit(error.to_string()))?;
            if let Some(&mv) = transcript.history().moves().get(history.moves().len()) {
                return Ok(Choice::Move(mv));
            }
        }
    }

    /// A program that fails is not kept.
    fn answer(&mut self, history: &History) -> Result<Choice, Failure> {
        let program = self.program.take().map_or_else(|| Program::start(&self.words), Ok);
        let mut program =
            program.map_err(|error| Failure::Forfeit(format!("it did not start: {error}")))?;
        if !program.briefed {
            self.brief(&mut program, history)?;
        }
        let choice = self.ask(&program.process, history)?;
        self.program = Some(program);
        Ok(choice)
    }
}

impl Player for Uci {
    fn set_job(&mut self, job: Job) {
        if self.limits.stopped_by().is_none() {
            self.limits = self.limits.clone().job(job);
        }
    }

    fn start_game(&mut self, seed: u64) -> Result<()> {
        self.seed = seed;
        if let Some(program) = &mut self.program {
            program.briefed = false;
        }
        Ok(())
    }

    fn choose(&mut self, history: &History) -> Result<Choice> {
        self.answer(history).or_else(|failure| match failure {
            Failure::Forfeit(reason) => Ok(Choice::Forfeit(reason)),
            Failure::Fatal(error) => Err(error),
        })
    }

    fn claims_draw(&mut self, history: &History) -> Result<bool> {
        Ok(self.choose(history)? == Choice::Draw)
    }
}

fn word_after<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    line.split_whitespace().skip_while(|&other| other != word).nth(1)
}

/// The first form is Sanmill's, and the second that of `morris uci`.
fn refuses_option(line: &str) -> bool {
    line.starts_with("info string unsupported setoption") || line.starts_with("info string error:")
}

/// The whole of what an `info string` line says, in quotes.
fn remark(line: &str) -> String {
    format!("'{}'", printable(line.trim_start_matches("info string ")))
}

fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
