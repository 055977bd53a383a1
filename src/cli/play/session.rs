//! A game in the terminal, and the commands that act on it.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;

use super::args::{Args, Seat};
use super::coach;
use super::opponent::Opponent;
use super::saves::{Saves, load};
use crate::cli::common::{self, Common, bad_input, say};
use crate::cli::probe::ranked_rows;
use crate::engine::{Choice, Level, Report, Score};
use crate::game::{Ending, History, Side};
use crate::notation::{Record, Transcript};
use crate::words::counted;
use crate::{Position, Tables};

const HELP: &str = "\
d6, d2-d3, d6xf4  Place, move, or close a mill and capture
moves             List the legal moves
values            The same, with their values
hint              Suggest a move
review            List the mistakes so far
warn              Turn the warning before a mistake on or off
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
    transcript: Transcript,
    opponent: Opponent,
    saves: Saves,
    seed: u64,
    resigned: Option<Side>,
    /// The end of this game has been announced.
    over: bool,
    /// Where the mistake led that the player was last warned of.
    warned: Option<Position>,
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
        let transcript = match &args.load {
            Some(path) => load(common, path)?,
            None => common::transcript(&game, &args.position, None)?,
        };
        let clock = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |t| t.as_nanos() as u64);
        let seed = args.seed.unwrap_or(clock);
        let opponent = Opponent::new(common, &args, &args.level, transcript.history(), seed)?;
        Ok(Self {
            common,
            args,
            transcript,
            opponent,
            saves: Saves::default(),
            seed,
            resigned: None,
            over: false,
            warned: None,
        })
    }

    fn history(&self) -> &History {
        self.transcript.history()
    }

    fn tables(&self) -> Result<Tables> {
        let game = self.history().game();
        if self.args.engine.no_tables {
            return Ok(Tables::embedded(game).without_embedded());
        }
        self.common.tables(game)
    }

    pub fn prompt(&self) -> String {
        if self.over {
            return "> ".to_owned();
        }
        let side = self.history().position().side();
        match self.transcript.unfinished() {
            Some(begun) => format!("{side}> {begun}x"),
            None => format!("{side}> "),
        }
    }

    fn is_human(&self, side: Side) -> bool {
        match self.args.side {
            Seat::White => side == Side::White,
            Seat::Black => side == Side::Black,
            Seat::Both => true,
        }
    }

    pub fn obey(&mut self, text: &str) -> Result<Then> {
        let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let game = self.history().game().clone();
        let position = self.history().position();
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
            "load" => return self.restart(load(self.common, file()?)?),
            "new" => return self.restart(History::new(&game, game.start()).into()),
            "undo" => return self.undo(),
            "level" => {
                self.opponent =
                    Opponent::new(self.common, &self.args, rest.trim(), self.history(), self.seed)?;
                self.args.level = rest.trim().to_owned();
                say(format!("Level {}.", self.opponent.level))?;
            }
            "review" => {
                if !coach::review(&self.tables()?, &self.record())? {
                    say("There is no move to judge so far.")?;
                }
            }
            "warn" => {
                self.args.warn = !self.args.warn;
                say(if self.args.warn { "Warnings are on." } else { "Warnings are off." })?;
            }
            _ if self.over => return Err(bad_input("The game is over: undo, save, new or quit.")),
            "moves" => {
                let texts =
                    self.transcript.choices().into_iter().map(|mv| game.format_move(&position, mv));
                say(texts.collect::<Vec<_>>().join(" "))?;
            }
            "values" => say(ranked_rows(&self.tables()?, &self.transcript)?.join("\n"))?,
            "hint" => {
                let report = self.best_choice()?;
                let best = game.format_line(&position, report.best.as_slice()).concat();
                let mut doubt = String::new();
                if let Score::Unlimited(_) = report.score {
                    doubt = format!(", {}", crate::cli::search::remark(report.score));
                }
                say(format!("Hint: {best} ({}{doubt})", report.score))?;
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

    /// The strongest engine's choice, which completes any unfinished turn.
    fn best_choice(&self) -> Result<Report> {
        let limits = Level::new(Level::MAX)?.limits().among(self.transcript.choices());
        let mut engine = self.args.engine.engine(self.common, self.history().game())?;
        Ok(engine.search(self.history(), &limits)?)
    }

    fn enter(&mut self, text: &str) -> Result<Then> {
        let before = self.transcript.clone();
        let owing = self.transcript.unfinished().is_some();
        match self.history().game().parse_move(&self.history().position(), text) {
            // A whole move may replace the one begun.
            Ok(mv) => self.transcript.play(mv)?,
            Err(_) if owing => {
                self.transcript.enter(&format!("x{}", text.trim_start_matches(['x', 'X'])))?
            }
            Err(_) => self.transcript.enter(text)?,
        }
        if self.transcript.unfinished().is_none() {
            let position = self.history().position();
            if self.args.warn
                && self.warned.take() != Some(position)
                && let Some(warning) = coach::warning(&self.tables()?, self.history())?
            {
                self.warned = Some(position);
                self.transcript = before;
                return say(warning).map(|()| Then::Wait);
            }
            return Ok(Then::Advance);
        }
        say("That closes a mill. Which man do you take?")?;
        Ok(Then::Wait)
    }

    fn undo(&mut self) -> Result<Then> {
        if self.resigned.take().is_some() {
            return Ok(Then::Advance);
        }
        if self.transcript.unfinished().is_some() {
            self.transcript.undo();
            return Ok(Then::Advance);
        }
        let before = &self.history().positions()[..self.history().moves().len()];
        let last = before.iter().rposition(|position| self.is_human(position.side()));
        let last = last.ok_or_else(|| bad_input("You have no move to take back."))?;
        while self.history().moves().len() > last {
            self.transcript.undo();
        }
        Ok(Then::Advance)
    }

    fn restart(&mut self, transcript: Transcript) -> Result<Then> {
        let seed = self.seed.wrapping_add(1);
        self.opponent =
            Opponent::new(self.common, &self.args, &self.args.level, transcript.history(), seed)?;
        self.transcript = transcript;
        self.seed = seed;
        self.resigned = None;
        self.saves = Saves::default();
        Ok(Then::Advance)
    }

    fn record(&self) -> Record {
        let name = |side| {
            if self.is_human(side) {
                "Human".to_owned()
            } else {
                format!("morris, level {}", self.opponent.level)
            }
        };
        let mut record = Record::from(self.transcript.clone())
            .with_tag("White", &name(Side::White))
            .with_tag("Black", &name(Side::Black));
        if let Some(loser) = self.resigned {
            record = record.with_result(Some(!loser));
        }
        record
    }

    fn save(&mut self, path: &Path) -> Result<()> {
        let record = self.record();
        say(match self.saves.save(&record, path)? {
            0 => format!("Saved {}.", path.display()),
            others => format!("Saved {}, after {}.", path.display(), counted(others, "other game")),
        })
    }

    fn draw(&self) -> Result<()> {
        let game = self.history().game();
        let position = self.history().position();
        let white = position.hand(Side::White);
        let black = position.hand(Side::Black);
        say(format!("\n{}", coach::coloured(game.diagram(&position), self.args.color)))?;
        say(format!("{}    In hand: White {white}, Black {black}", game.format_position(&position)))
    }

    /// Lets the opponent move if it is its turn, draws the board, and says if the game has ended.
    pub fn advance(&mut self) -> Result<()> {
        let position = self.history().position();
        if self.history().ending().is_none() && !self.is_human(position.side()) {
            let choice = match self.transcript.unfinished() {
                Some(_) => {
                    Choice::Move(self.best_choice()?.best.unwrap_or(self.transcript.choices()[0]))
                }
                None => self.opponent.player.choose(self.transcript.history())?,
            };
            match choice {
                Choice::Move(mv) => {
                    let text = self.history().game().format_move(&position, mv);
                    self.transcript.play(mv)?;
                    say(format!("{} plays {text}.", position.side()))?;
                }
                _ => self.resigned = Some(position.side()),
            }
        }
        self.draw()?;
        let ending = self.history().ending();
        self.over = ending.is_some() || self.resigned.is_some();
        say(match (self.resigned, ending) {
            (None, None) => return Ok(()),
            (Some(loser), _) => format!("{} wins: {loser} resigns.", !loser),
            (None, Some(ending)) => format!("{ending}."),
        })?;
        let winner = self.resigned.map(|loser| !loser).or(ending.and_then(Ending::winner));
        self.opponent.end_game(self.transcript.history(), winner)?;
        coach::review(&self.tables()?, &self.record()).map(drop)
    }
}
