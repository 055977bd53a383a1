//! A game in the terminal, and the commands that act on it.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;
use morris_tb::Move;
use morris_tb::engine::{Choice, Level};
use morris_tb::game::{Ending, History, Side};
use morris_tb::notation::Record;
use morris_tb::words::counted;

use super::args::{Args, Seat};
use super::opponent::Opponent;
use super::saves::{Saves, load};
use crate::common::{self, Common, bad_input, say};

const HELP: &str = "\
d6, d2-d3, d6xf4  Place, move, or close a mill and capture
moves             List the legal moves
hint              Suggest a move
undo              Take back your last move
level N           Set the strength: 1 to 8, or perfect
swap              Change sides
board             Draw the board again
save FILE         Write the game, after any others in the file
load FILE         Go on with the last game in a file
new               Start again
resign            Give up this game
quit              Leave";

pub struct Session<'a> {
    common: &'a Common,
    args: Args,
    history: History,
    opponent: Opponent,
    saves: Saves,
    seed: u64,
    /// A move that closes a mill, while its capture is being chosen.
    begun: String,
    resigned: Option<Side>,
    /// The end of this game has been announced.
    over: bool,
}

/// What follows a command.
pub enum Then {
    Wait,
    Advance,
    Quit,
}

impl<'a> Session<'a> {
    pub fn new(common: &'a Common, args: Args) -> Result<Self> {
        let game = common.game()?;
        let history = match &args.load {
            Some(path) => load(&game, path)?,
            None => History::new(&game, common::position(&game, &args.position)?),
        };
        let clock = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |t| t.as_nanos() as u64);
        let seed = args.seed.unwrap_or(clock);
        let opponent = Opponent::new(common, &args, &args.level, &history, seed)?;
        Ok(Self {
            common,
            args,
            history,
            opponent,
            saves: Saves::default(),
            seed,
            begun: String::new(),
            resigned: None,
            over: false,
        })
    }

    pub fn prompt(&self) -> String {
        match self.over {
            true => "> ".to_owned(),
            false => format!("{}> {}", self.history.position().side(), self.begun),
        }
    }

    fn is_human(&self, side: Side) -> bool {
        self.args.side != if side == Side::White { Seat::Black } else { Seat::White }
    }

    pub fn obey(&mut self, text: &str) -> Result<Then> {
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
                self.opponent =
                    Opponent::new(self.common, &self.args, rest.trim(), &self.history, self.seed)?;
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
        self.opponent = Opponent::new(self.common, &self.args, &self.args.level, &history, seed)?;
        self.history = history;
        self.seed = seed;
        self.resigned = None;
        self.saves = Saves::default();
        Ok(Then::Advance)
    }

    fn save(&mut self, path: &Path) -> Result<()> {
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
        say(match self.saves.save(&record, path)? {
            0 => format!("Saved {}.", path.display()),
            others => format!("Saved {}, after {}.", path.display(), counted(others, "other game")),
        })
    }

    fn draw(&self) -> Result<()> {
        let (game, position) = (self.history.game(), self.history.position());
        let [white, black] = [Side::White, Side::Black].map(|side| position.hand(side));
        say(format!("\n{}", game.diagram(&position)))?;
        say(format!("{}    In hand: White {white}, Black {black}", game.format_position(&position)))
    }

    /// Lets the opponent move if it is its turn, draws the board, and says if the game has ended.
    pub fn advance(&mut self) -> Result<()> {
        self.begun.clear();
        let position = self.history.position();
        if self.history.ending().is_none() && !self.is_human(position.side()) {
            match self.opponent.player.choose(&self.history)? {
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
        self.opponent.end_game(&self.history, winner)
    }
}
