//! `morris uci`

mod errors;
mod go;
mod inbox;
mod options;
mod search;

use std::sync::Arc;

use anyhow::{Result, bail};

use crate::cli::common::{Common, say};
use crate::cli::players::EngineArgs;
use crate::engine::{Engine, Experience, Player};
use crate::game::{Ending, History};
use crate::notation::Transcript;
use crate::words::quoted;
use crate::{Game, Tables};
use errors::{Refusal, complain};
use go::Go;
use inbox::Inbox;
use options::Options;
use search::SearchThread;

/// With `Shuffling`, moves within about this many hundredths of a man count as equal.
const SHUFFLE_NOISE: u16 = 2;

/// Speak the engine protocol of Sanmill on standard input and output
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub engine: EngineArgs,
}

struct Session<'a> {
    common: &'a Common,
    args: EngineArgs,
    options: Options,
    transcript: Transcript,
    /// Why the last `position` was refused, if it was.
    fault: Option<String>,
    /// A change of rules has dropped the position, and the client has not been told.
    dropped: bool,
    /// Made when it is first needed after a change of options.
    engine: Option<Engine>,
    /// Those of the engine.
    tables: Option<Arc<Tables>>,
    search: Option<SearchThread>,
    /// A search has failed, as on a corrupt table.
    failed: bool,
}

pub fn run(common: &Common, Args { engine: args }: Args) -> Result<()> {
    args.weights()?;
    let game = common.game()?;
    let mut session = Session {
        common,
        options: Options::new(&game, &args),
        args,
        transcript: start(&game),
        fault: None,
        dropped: false,
        engine: None,
        tables: None,
        search: None,
        failed: false,
    };
    let mut inbox = Inbox::open()?;
    loop {
        if inbox.peek().is_none_or(|command| command.name != "isready") {
            session.finish_search(&mut inbox)?;
        }
        let Some(command) = inbox.take() else {
            inbox.close()?;
            break;
        };
        if command.name == "quit" {
            break;
        }
        let words: Vec<&str> = command.rest.split_whitespace().collect();
        if let Some(fault) = &command.fault {
            complain(fault)?;
        } else if let Err(error) = session.obey(&command.name, &words) {
            session.failed |= !is_input(&error);
            complain(format_args!("{error:#}"))?;
        }
    }
    if session.failed {
        bail!("a command failed; its info line says why");
    }
    Ok(())
}

fn is_input(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(crate::Error::Input(_)))
}

/// Whether a token is a placement, slide or capture on this board, legal or not.
fn is_action(game: &Game, token: &str) -> bool {
    let path = token.strip_prefix(['x', 'X']).unwrap_or(token);
    path.splitn(2, '-').all(|name| game.board().point(name).is_some())
}

fn start(game: &Game) -> Transcript {
    History::new(game, game.start()).into()
}

impl Session<'_> {
    fn game(&self) -> &Game {
        self.transcript.history().game()
    }

    fn finish_search(&mut self, inbox: &mut Inbox) -> Result<()> {
        let Some(search) = self.search.take() else { return Ok(()) };
        let (engine, answered) = search.finish(inbox)?;
        self.engine = Some(engine);
        self.failed |= !answered;
        Ok(())
    }

    fn obey(&mut self, command: &str, words: &[&str]) -> Result<()> {
        if matches!(command, "go" | "d") && std::mem::take(&mut self.dropped) {
            say("info string the rules have changed, so the position is the start again")?;
        }
        match command {
            "uci" => {
                say(concat!("id name morris-tb ", env!("CARGO_PKG_VERSION")))?;
                say("id author the morris-tb project")?;
                self.options.list()?.into_iter().try_for_each(say)?;
                say("uciok")
            }
            "isready" => say("readyok"),
            "stop" | "ponderhit" => Ok(()),
            "setoption" => self.set_option(words),
            "ucinewgame" => {
                self.transcript = start(self.game());
                self.fault = None;
                self.dropped = false;
                self.engine = None;
                Ok(())
            }
            "position" => match self.set_position(words) {
                Ok(()) => {
                    self.fault = None;
                    self.learn()
                }
                Err(refusal) => {
                    self.fault = Some(refusal.message.clone());
                    refusal.report(self.options.strict)
                }
            },
            // Its clients wait for a line of JSON, strict or not.
            "go" if words.first().is_some_and(|word| word.eq_ignore_ascii_case("logical")) => {
                let message = "go logical is not supported; send a plain go for each token";
                Refusal::new("unsupported_command", "go logical", message).report(true)
            }
            "go" => self.go(words),
            "d" => {
                let game = self.game();
                let position = self.transcript.history().position();
                say(format!("{}{}", game.diagram(&position), game.format_position(&position)))
            }
            _ => {
                let message = format!("unknown command {}", quoted(command));
                Refusal::new("unsupported_command", command, message).report(self.options.strict)
            }
        }
    }

    fn set_option(&mut self, words: &[&str]) -> Result<()> {
        self.options.set(words)?;
        self.engine = None;
        let game = self.options.game()?;
        let before = self.game();
        if game.identity() != before.identity() || game.rules() != before.rules() {
            self.dropped |= self.transcript.history().position() != before.start();
            self.transcript = start(&game);
        }
        Ok(())
    }

    /// A bad position changes nothing. At a bad token the moves before it stay, unless the client
    /// is strict.
    fn set_position(&mut self, words: &[&str]) -> Result<(), Box<Refusal>> {
        let mut parts = words.splitn(2, |word| word.eq_ignore_ascii_case("moves"));
        let first = parts.next().unwrap_or_default().join(" ");
        let is_fen = words.first().is_some_and(|word| word.eq_ignore_ascii_case("fen"));
        let code = if is_fen { "invalid_fen" } else { "invalid_position_command" };
        let transcript = self.game().parse_transcript(&format!("position {first}"));
        let mut transcript = transcript.map_err(|error| Refusal::new(code, "position", error))?;
        let played = parts.flatten().enumerate().try_for_each(|(index, token)| {
            transcript.read(token).map_err(|error| {
                let code = if is_action(transcript.history().game(), token) {
                    "position_history_illegal_action"
                } else {
                    "position_history_truncated"
                };
                Box::new(Refusal::new(code, "position", error).at_token(index, token))
            })
        });
        if played.is_ok() || !self.options.strict {
            self.transcript = transcript;
            self.dropped = false;
        }
        played
    }

    /// Adds the game to the experience if it has been won.
    fn learn(&mut self) -> Result<()> {
        let history = self.transcript.history();
        if let (Some(folder), Some(winner)) =
            (&self.options.experience, history.ending().and_then(Ending::winner))
        {
            let experience = Experience::open(history.game(), folder)?;
            experience.learn(history, winner);
            experience.save()?;
            self.engine = None;
        }
        Ok(())
    }

    fn new_engine(&mut self) -> Result<Engine> {
        let options = &self.options;
        let game = self.transcript.history().game();
        self.tables = options.tables.then(|| self.common.tables(game)).transpose()?.map(Arc::new);
        self.args.hash_mib = options.hash_mib;
        let mut engine = (self.args.engine_with(game, self.tables.clone())?)
            .with_threads(options.threads.into())
            .with_noise(if options.shuffling { SHUFFLE_NOISE } else { 0 });
        if let Some(folder) = &options.experience {
            engine = engine.with_experience(Experience::open(game, folder)?.into());
        }
        engine.start_game(options.seed)?;
        Ok(engine)
    }

    fn go(&mut self, words: &[&str]) -> Result<()> {
        let strict = self.options.strict;
        if strict && let Some(fault) = &self.fault {
            let message = format!("the last position was refused: {fault}");
            return Refusal::new("position_unavailable", "go", message).report(strict);
        }
        let history = self.transcript.history();
        let go = Go::read(words, &self.transcript, &self.options);
        go.faults.iter().try_for_each(complain)?;
        let past =
            if self.options.origin_counts { history.clone() } else { after_origin(history)? };
        if let Some(Ending::Repetition | Ending::NoProgress) = past.ending() {
            return say("info depth 0 score cp 0 nodes 0 bestmove draw");
        }
        let engine = match self.engine.take().map_or_else(|| self.new_engine(), Ok) {
            Ok(engine) => engine,
            Err(error) => {
                self.failed |= !is_input(&error);
                return search::recover(&error, &self.transcript, &go, strict);
            }
        };
        // Tables may have been built or repaired since the last search.
        if let Some(tables) = &self.tables {
            tables.refresh();
        }
        self.search = Some(SearchThread::start(engine, self.transcript.clone(), past, go, strict)?);
        Ok(())
    }
}

/// The game from the ply after its last placement, capture or FEN, with the same clock. Sanmill
/// counts only these positions towards a repetition.
fn after_origin(history: &History) -> Result<History> {
    let kept = history.quiet_plies().saturating_sub(1);
    let first = history.moves().len() - kept;
    let clock = u16::try_from(history.clock() - kept).unwrap_or(u16::MAX);
    let mut past = History::new(history.game(), history.positions()[first]).with_clock(clock);
    for &mv in &history.moves()[first..] {
        past.play(mv)?;
    }
    Ok(past)
}
