//! `morris play`

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;
use morris_tb::engine::{Choice, Engine, Experience, Level, Perfect, Player};
use morris_tb::game::{Ending, History, Side};
use morris_tb::notation::Record;
use morris_tb::{Error, Game, Move};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::common::{self, Common, bad_input, note, read_to_update, say};
use crate::experience::Folder;
use crate::players::{EngineArgs, parse};

/// The most bytes in a file of games.
const RECORD_BYTES: u64 = 16 << 20;
const HELP: &str = "\
d6, d2-d3, d6xf4  Place, move, or close a mill and capture
moves             List the legal moves
hint              Suggest a move
undo              Take back your last move
level N           Set the strength: 1 to 8, or perfect
swap              Change sides
board             Draw the board again
save FILE         Write the game
load FILE         Go on with the last game in a file
new               Start again
resign            Give up this game
quit              Leave";

/// Play a game in the terminal
#[derive(clap::Args)]
pub struct Args {
    /// Where to begin [default: start]
    position: Vec<String>,
    /// The side that you play
    #[arg(long, value_enum, ignore_case = true, default_value = "white")]
    side: Seat,
    /// The opponent's strength: 1 to 8, or perfect, which needs the tables
    #[arg(long, default_value = "4")]
    level: String,
    /// Go on with the last game in this file
    #[arg(long, value_name = "FILE", conflicts_with = "position")]
    load: Option<PathBuf>,
    /// The seed of the opponent's choices [default: from the clock]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    folder: Folder,
    /// Neither heed nor gather experience
    #[arg(long)]
    no_experience: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Seat {
    White,
    Black,
    /// Two people at one keyboard
    Both,
}

struct Table<'a> {
    common: &'a Common,
    args: Args,
    history: History,
    opponent: Box<dyn Player>,
    experience: Option<Arc<Experience>>,
    seed: u64,
    /// A move that closes a mill, while its capture is being chosen.
    begun: String,
    resigned: Option<Side>,
    /// The end of this game has been announced.
    over: bool,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let history = match &args.load {
        Some(path) => load(&game, path)?,
        None => History::new(&game, common::position(&game, &args.position)?),
    };
    let clock = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |t| t.as_nanos() as u64);
    let seed = args.seed.unwrap_or(clock);
    let (opponent, experience) = opponent(common, &args, &args.level, &history, seed)?;
    let (begun, resigned, over) = (String::new(), None, false);
    let mut table =
        Table { common, args, history, opponent, experience, seed, begun, resigned, over };
    let mut editor = DefaultEditor::new()?;
    say("Type a move such as d6, d2-d3 or d6xf4, or help.")?;
    table.advance()?;
    loop {
        let prompt = match table.over {
            true => "> ".to_owned(),
            false => format!("{}> {}", table.history.position().side(), table.begun),
        };
        let text = match editor.readline(&prompt) {
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => return Ok(()),
            text => text?,
        };
        editor.add_history_entry(&text)?;
        match table.obey(text.trim_start_matches('\u{feff}').trim()) {
            Ok(Then::Quit) => return Ok(()),
            Ok(Then::Wait) => {}
            Ok(Then::Advance) => table.advance()?,
            Err(error) => match error.downcast_ref() {
                Some(Error::Input(_) | Error::Missing(_)) => note(format_args!("{error:#}")),
                _ => return Err(error),
            },
        }
    }
}

enum Then {
    Wait,
    Advance,
    Quit,
}

type Opponent = (Box<dyn Player>, Option<Arc<Experience>>);

fn opponent(
    common: &Common,
    args: &Args,
    level: &str,
    history: &History,
    seed: u64,
) -> Result<Opponent> {
    let game = history.game();
    if level.eq_ignore_ascii_case("perfect") {
        if args.engine.no_tables {
            return Err(bad_input("the perfect player needs the tables; drop --no-tables"));
        }
        let tables = Arc::new(common.tables(game)?);
        if tables.outcome(&history.position())?.is_none() {
            let message = "the perfect player needs the tables; `morris build` makes them";
            return Err(Error::Missing(message.into()).into());
        }
        return Ok((Box::new(Perfect::new(tables, seed)), None));
    }
    let wanted = format!("from 1 to {}, or perfect", Level::MAX);
    let level = Level::new(parse("a level", level, &wanted)?)?;
    let mut engine = args.engine.engine(common, game)?.with_level(level).with_seed(seed);
    if level.number() < Level::MAX - 1 {
        // One thread is quick enough here, and lets a seed repeat a game.
        engine = engine.with_threads(1);
    }
    let experience = match args.no_experience {
        true => None,
        false => Some(Arc::new(Experience::open(game, args.folder.path()?)?)),
    };
    Ok((Box::new(experience.clone().into_iter().fold(engine, Engine::with_experience)), experience))
}

fn load(game: &Game, path: &Path) -> Result<History> {
    let record = game.parse_records(&read_to_update(path, RECORD_BYTES)?)?.pop();
    let record = record.ok_or_else(|| bad_input(format!("{} holds no game", path.display())))?;
    if let Some(fault) = record.fault() {
        note(format_args!("{}: {fault}. The moves before it are kept.", path.display()));
    }
    Ok(record.history().clone())
}

impl Table<'_> {
    fn is_human(&self, side: Side) -> bool {
        self.args.side != if side == Side::White { Seat::Black } else { Seat::White }
    }

    fn obey(&mut self, text: &str) -> Result<Then> {
        let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let (game, position) = (self.history.game().clone(), self.history.position());
        let file = || match rest.trim().trim_matches('"') {
            "" | "-" => Err(bad_input(format!("{word} needs the name of a file"))),
            name => Ok(Path::new(name)),
        };
        match &*word.to_ascii_lowercase() {
            "" => {}
            "quit" | "exit" | "q" => return Ok(Then::Quit),
            "help" | "?" => say(HELP)?,
            "board" => self.draw()?,
            "save" => self.save(file()?)?,
            "load" => return self.restart(load(&game, file()?)?),
            "new" => return self.restart(History::new(&game, game.start())),
            "undo" => return self.undo(),
            "level" => {
                (self.opponent, self.experience) =
                    opponent(self.common, &self.args, rest.trim(), &self.history, self.seed)?;
                self.args.level = rest.trim().to_owned();
                say(format!("Level {}.", self.args.level))?;
            }
            _ if self.over => return Err(bad_input("The game is over: undo, save, new or quit.")),
            "moves" => {
                let texts = self.choices().into_iter().map(|mv| game.format_move(&position, mv));
                say(texts.collect::<Vec<_>>().join(" "))?;
            }
            "hint" => {
                let limits = Level::new(Level::MAX)?.limits().among(self.choices());
                let mut engine = self.args.engine.engine(self.common, &game)?;
                let report = engine.search(&self.history, &limits)?;
                let best = game.format_line(&position, report.best.as_slice()).concat();
                say(format!("Hint: {best} ({})", report.score))?;
            }
            "swap" => {
                self.args.side =
                    if position.side() == Side::White { Seat::Black } else { Seat::White };
                return Ok(Then::Advance);
            }
            "resign" => {
                self.resigned = Some(position.side());
                return Ok(Then::Advance);
            }
            _ => return self.enter(text),
        }
        Ok(Then::Wait)
    }

    /// The legal moves, or those that complete the one begun.
    fn choices(&self) -> Vec<Move> {
        self.history
            .game()
            .moves_beginning(&self.history.position(), self.begun.trim_end_matches('x'))
    }

    fn enter(&mut self, text: &str) -> Result<Then> {
        let (game, position) = (self.history.game(), self.history.position());
        // A whole move may replace the one begun.
        let text = match game.parse_move(&position, text) {
            Err(_) if !self.begun.is_empty() => {
                format!("{}{}", self.begun, text.trim_start_matches(['x', 'X']))
            }
            _ => text.to_owned(),
        };
        match game.parse_move(&position, &text) {
            Ok(mv) => self.history.play(mv)?,
            Err(_) if !game.moves_beginning(&position, &text).is_empty() => {
                self.begun = text + "x";
                say("That closes a mill. Which man do you take?")?;
                return Ok(Then::Wait);
            }
            Err(error) => return Err(error.into()),
        }
        Ok(Then::Advance)
    }

    fn undo(&mut self) -> Result<Then> {
        if self.begun.is_empty() && self.resigned.take().is_none() {
            let before = &self.history.positions()[..self.history.moves().len()];
            let last = before.iter().rposition(|position| self.is_human(position.side()));
            let last = last.ok_or_else(|| bad_input("You have no move to take back."))?;
            while self.history.moves().len() > last {
                self.history.undo();
            }
        }
        Ok(Then::Advance)
    }

    fn restart(&mut self, history: History) -> Result<Then> {
        let seed = self.seed.wrapping_add(1);
        (self.opponent, self.experience) =
            opponent(self.common, &self.args, &self.args.level, &history, seed)?;
        (self.history, self.seed, self.resigned) = (history, seed, None);
        Ok(Then::Advance)
    }

    fn save(&self, path: &Path) -> Result<()> {
        let name = |side| match self.is_human(side) {
            true => "Human".to_owned(),
            false => format!("morris, level {}", self.args.level),
        };
        let mut record = Record::new(self.history.clone())
            .with_tag("White", &name(Side::White))
            .with_tag("Black", &name(Side::Black));
        if let Some(loser) = self.resigned {
            record = record.with_result(Some(!loser));
        }
        crate::files::repeatable_output(path)?.write(record.to_string())?;
        say(format!("Saved {}.", path.display()))
    }

    fn draw(&self) -> Result<()> {
        let (game, position) = (self.history.game(), self.history.position());
        let [white, black] = [Side::White, Side::Black].map(|side| position.hand(side));
        say(format!("\n{}", game.diagram(&position)))?;
        say(format!("{}    In hand: White {white}, Black {black}", game.format_position(&position)))
    }

    /// Lets the opponent move if it is its turn, draws the board, and says if the game has ended.
    fn advance(&mut self) -> Result<()> {
        self.begun.clear();
        let position = self.history.position();
        if self.history.ending().is_none() && !self.is_human(position.side()) {
            match self.opponent.choose(&self.history)? {
                Choice::Move(mv) => {
                    let text = self.history.game().format_move(&position, mv);
                    self.history.play(mv)?;
                    say(format!("{} plays {text}.", position.side()))?;
                }
                _ => self.resigned = Some(position.side()),
            }
        }
        self.draw()?;
        let ending = self.history.ending();
        self.over = ending.is_some() || self.resigned.is_some();
        say(match (self.resigned, ending) {
            (None, None) => return Ok(()),
            (Some(loser), _) => format!("{} wins: {loser} resigns.", !loser),
            (_, Some(Ending::TooFewMen(loser))) => {
                format!("{} wins: {loser} has too few men.", !loser)
            }
            (_, Some(Ending::Blocked(loser))) => format!("{} wins: {loser} cannot move.", !loser),
            (_, Some(Ending::FullBoard)) => "Drawn: the board is full.".to_owned(),
            (_, Some(Ending::Repetition)) => "Drawn by repetition.".to_owned(),
            _ => "Drawn for lack of progress.".to_owned(),
        })?;
        let winner = self.resigned.map(|loser| !loser).or(ending.and_then(Ending::winner));
        self.opponent.end_game(&self.history, winner)?;
        // The game can still be saved if its lesson cannot.
        if let Some(Err(error)) = self.experience.as_ref().map(|experience| experience.save()) {
            note(format_args!("The engine's experience was not saved: {error}"));
        }
        Ok(())
    }
}
