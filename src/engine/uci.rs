//! Another program as a player, through Sanmill's dialect of UCI.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::{Choice, Player};
use crate::engine::Limits;
use crate::game::{FullBoard, History};
use crate::words::quoted;
use crate::{Error, Game, Move, Result};

/// A longer line from the program is read as several.
const LINE_BYTES: u64 = 1 << 16;
/// The most options of a program that are noted.
const MOST_OPTIONS: usize = 1000;
/// The largest move limit that Sanmill takes, which stands in for none.
const LONGEST_RULE: u16 = 200;

/// An outside engine. If it hangs, dies or moves illegally, it forfeits the game and is started
/// again for the next.
#[derive(Debug)]
pub struct Uci {
    words: Vec<String>,
    limits: Limits,
    grace: Duration,
    options: Vec<(String, String)>,
    process: Option<Process>,
    seed: u64,
    /// The program has been told of the current game.
    briefed: bool,
}

impl Uci {
    /// Starts a program. `command` is split into words as a shell would, but no shell runs.
    pub fn new(command: &str) -> Result<Self> {
        let words = shlex::split(command).filter(|words| !words.is_empty());
        let words =
            words.ok_or_else(|| Error::input(format!("{} is not a command", quoted(command))))?;
        let process = Process::start(&words)
            .map_err(|error| Error::input(format!("cannot run {}: {error}", quoted(&words[0]))))?;
        Ok(Self {
            words,
            limits: Limits::default().time(Duration::from_secs(1)),
            grace: Duration::from_secs(5),
            options: Vec::new(),
            process: Some(process),
            seed: 0,
            briefed: false,
        })
    }

    /// The depth, nodes and time of each `go`, by default one second.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// How long past its time the program may take to answer, by default five seconds.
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

    /// The options by which Sanmill plays this game at full strength within the limits.
    fn settings(&self, game: &Game) -> Vec<(&'static str, String)> {
        let rules = game.rules();
        let move_rule = if rules.no_progress == 0 { LONGEST_RULE } else { rules.no_progress };
        let mut settings = vec![
            ("SkillLevel", "30".to_owned()),
            ("MoveTimeMs", self.limits.time.map_or(0, |time| time.as_millis()).to_string()),
            ("SearchShuffleSeed", (self.seed >> 33).to_string()),
            ("StrictFailurePolicy", "true".to_owned()),
            ("MayFly", rules.flying.to_string()),
            ("MayMoveInPlacingPhase", rules.lasker.to_string()),
            ("MayRemoveFromMillsAlways", rules.take_from_mills.to_string()),
            ("MayRemoveMultiple", rules.multiple_mills.to_string()),
            ("BoardFullAction", if rules.full_board == FullBoard::Draw { "4" } else { "0" }.into()),
            ("ThreefoldRepetitionRule", matches!(rules.repetition, 2 | 3).to_string()),
            ("NMoveRule", move_rule.to_string()),
            ("EndgameNMoveRule", move_rule.to_string()),
        ];
        for (name, diagonals) in [("standard", false), ("morabaraba", true)] {
            if Game::named(name).is_ok_and(|known| known.board().lines().eq(game.board().lines())) {
                settings.push(("HasDiagonalLines", diagonals.to_string()));
                let [white, black] = rules.men;
                settings.extend((white == black).then(|| ("PiecesCount", white.to_string())));
            }
        }
        settings
    }

    fn brief(&self, process: &mut Process, game: &Game) -> Result<(), String> {
        if process.offered.is_none() {
            let mut offered = Vec::new();
            process.send("uci");
            process.wait("uciok", self.grace, |line| {
                if offered.len() < MOST_OPTIONS {
                    offered.extend(word_after(line, "name").map(str::to_owned));
                }
                (line.trim() == "uciok").then_some(())
            })?;
            process.offered = Some(offered);
        }
        let offered = |name: &str| process.offered.iter().flatten().any(|known| known == name);
        let settings = self.settings(game).into_iter().filter(|(name, _)| offered(name));
        for (name, value) in settings.chain(self.options.iter().map(|(n, v)| (&**n, v.clone()))) {
            process.send(format!("setoption name {name} value {value}"));
        }
        process.send("ucinewgame");
        process.send("isready");
        process.wait("readyok", self.grace, |line| (line.trim() == "readyok").then_some(()))
    }

    /// Asks for a move, and then for each capture that it owes. An error is a reason to forfeit.
    fn ask(&self, process: &Process, history: &History) -> Result<Move, String> {
        let (game, position, first) = (history.game(), history.position(), history.positions()[0]);
        let start = match first == game.start() {
            true => "startpos".to_owned(),
            false => format!(
                "fen {}",
                game.format_fen(&first).unwrap_or_else(|| game.format_position(&first))
            ),
        };
        let played = history.positions().iter().zip(history.moves());
        let played: String =
            played.map(|(p, &mv)| format!(" {}", game.format_move(p, mv))).collect();
        let limits = [
            self.limits.depth.map(|depth| format!(" depth {depth}")),
            self.limits.nodes.map(|nodes| format!(" nodes {nodes}")),
            self.limits.time.map(|time| format!(" movetime {}", time.as_millis())),
        ];
        let go = format!("go{}", limits.into_iter().flatten().collect::<String>());
        let patience = self.grace.saturating_add(self.limits.time.unwrap_or_default());
        let mut text = String::new();
        loop {
            let tokens = format!("{played} {text}").replace('x', " x");
            process.send(match tokens.trim() {
                "" => format!("position {start}"),
                tokens => format!("position {start} moves {tokens}"),
            });
            process.send(&go);
            let token = process.wait("bestmove", patience, |line| {
                let failed = line.contains("sanmill_error").then(|| Err(line.to_owned()));
                failed.or(word_after(line, "bestmove").map(|word| Ok(word.to_ascii_lowercase())))
            })?;
            let token = token.map_err(|line| format!("it reported {}", quoted(&line)))?;
            if !text.is_empty() && !token.starts_with('x') {
                return Err(format!("it owed a capture after {text}, but gave {}", quoted(&token)));
            }
            text += &token;
            match game.parse_move(&position, &text) {
                Ok(mv) => return Ok(mv),
                Err(_) if !game.moves_beginning(&position, &text).is_empty() => {}
                Err(error) => return Err(error.to_string()),
            }
        }
    }
}

impl Player for Uci {
    fn start_game(&mut self, seed: u64) -> Result<()> {
        (self.seed, self.briefed) = (seed, false);
        Ok(())
    }

    fn choose(&mut self, history: &History) -> Result<Choice> {
        let process = self.process.take().map_or_else(|| Process::start(&self.words), Ok);
        let briefed = std::mem::take(&mut self.briefed);
        let answer =
            process.map_err(|e| format!("it did not start: {e}")).and_then(|mut process| {
                if !briefed {
                    self.brief(&mut process, history.game())?;
                }
                let mv = self.ask(&process, history)?;
                (self.process, self.briefed) = (Some(process), true);
                Ok(mv)
            });
        Ok(answer.map_or_else(Choice::Forfeit, Choice::Move))
    }
}

fn word_after<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    line.split_whitespace().skip_while(|&other| other != word).nth(1)
}

/// A running program. Threads do its reading and writing, so that it can block neither.
#[derive(Debug)]
struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<String>,
    /// The names of its options, once it has said them.
    offered: Option<Vec<String>>,
}

impl Process {
    fn start(words: &[String]) -> io::Result<Self> {
        let mut command = Command::new(&words[0]);
        let mut child =
            command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take().map(BufReader::new));
        let ((input, to_write), (was_read, output)) = (mpsc::channel(), mpsc::sync_channel(64));
        let process = Self { child, input, output, offered: None };
        let (mut stdin, mut stdout) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        thread::Builder::new().spawn(move || {
            to_write.iter().try_for_each(|line: String| stdin.write_all((line + "\n").as_bytes()))
        })?;
        thread::Builder::new().spawn(move || {
            let mut line = Vec::new();
            while stdout.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|n| n > 0)
                && was_read.send(String::from_utf8_lossy(&line).into_owned()).is_ok()
            {
                line.clear();
            }
        })?;
        Ok(process)
    }

    /// If the program has gone, the next wait says so.
    fn send(&self, line: impl Into<String>) {
        let _ = self.input.send(line.into());
    }

    /// Reads lines until `found` makes something of one.
    fn wait<T>(
        &self,
        what: &str,
        patience: Duration,
        mut found: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, String> {
        let started = Instant::now();
        while let Some(left) = patience.checked_sub(started.elapsed()) {
            match self.output.recv_timeout(left).map(|line| found(&line)) {
                Ok(Some(answer)) => return Ok(answer),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(format!("it ended before {what}"));
                }
                _ => {}
            }
        }
        Err(format!("it gave no {what} in {} ms", patience.as_millis()))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // A program that heeds `quit` closes its output at once; any other is killed.
        self.send("quit");
        let _ = self.wait::<()>("the end", Duration::from_millis(200), |_| None);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
