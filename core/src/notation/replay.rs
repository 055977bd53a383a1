//! The one reader of moves: tokens are joined into plies, and played.

use super::federation::{Naming, Signs};
use super::numbering::{Doubt, Number, Numbering, ProsePlace};
use super::scan::{Scanner, Token};
use super::transcript::Transcript;
use crate::game::{Game, Point};
use crate::words::quoted;
use crate::{Error, Result};

/// What a game's tokens hold, which tells whether a bare number is a point or a move number.
#[derive(Default)]
pub(super) struct Census {
    pub points: usize,
    pub digits: usize,
    /// There are move numbers with dots, or the game is known to be from PlayOK.
    pub numbered: bool,
    /// The first move is a bare number after `1.`, which only PlayOK writes.
    opens_as_playok: bool,
    pub signs: Signs,
}

impl Census {
    /// That of a text of moves alone.
    pub fn of_moves(text: &str) -> Self {
        let mut census = Self::default();
        for (_, token) in Scanner::of_moves(text) {
            census.add(token);
        }
        census
    }

    pub fn add(&mut self, token: Token) {
        match token {
            Token::Point(name) => {
                self.points += 1;
                self.signs.add(name);
            }
            Token::Ring(_) => self.points += 1,
            Token::Digits(_) => {
                self.opens_as_playok |= self.numbered && !self.has_play();
                self.digits += 1;
            }
            Token::Number { .. } => self.numbered = true,
            _ => {}
        }
    }

    pub fn has_play(&self) -> bool {
        self.points + self.digits > 0
    }

    /// The point that a bare number names, or `None` if it is a move number.
    fn point<'a>(
        &self,
        game: &'a Game,
        digits: &str,
        joint: Option<Joint>,
    ) -> Result<Option<&'a str>> {
        let playok = self.points == 0 || self.opens_as_playok;
        if playok && self.numbered {
            return playok_point(game, digits).map(Some);
        }
        // After an `x`, or where move numbers have dots, a bare number is a mistyped move.
        let advice = if self.numbered || joint == Some(Joint::Capture) {
            ""
        } else if playok {
            "; PlayOK's numbers for points need move numbers, as in \"1. 5 22\""
        } else {
            return Ok(None);
        };
        Err(Error::input(format!("{} is no move{advice}", quoted(digits))))
    }
}

/// What joins a point to the ply before it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Joint {
    /// An `x`.
    Capture,
    /// A dash.
    Slide,
}

/// PlayOK numbers the points from 1 in reading order.
fn playok_point<'a>(game: &'a Game, digits: &str) -> Result<&'a str> {
    let index = digits.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    match index.and_then(Point::new) {
        Some(point) if game.board().points().contains(point) => Ok(game.board().name(point)),
        _ => Err(Error::input(format!("there is no point number {}", quoted(digits)))),
    }
}

/// Why the moves could not be read to their end.
pub(super) struct Fault {
    pub line: usize,
    pub error: Error,
}

/// Joins a game's tokens into plies, and plays them.
pub(super) struct Replay<'a, 't> {
    transcript: &'t mut Transcript,
    census: &'t Census,
    naming: Naming,
    numbering: Numbering<'a>,
    /// The ply whose tokens are being joined, in this crate's notation, and its line.
    ply: String,
    ply_line: usize,
    /// The plies so far, with that one.
    begun: usize,
    /// What joins the next point to the ply.
    joint: Option<Joint>,
    /// The game's result has come.
    ended: bool,
    /// The tokens beside the moves, each with the number of plies begun before it.
    pub notes: Vec<(usize, Token<'a>)>,
}

impl<'a, 't> Replay<'a, 't> {
    pub fn new(
        transcript: &'t mut Transcript,
        census: &'t Census,
        naming: Naming,
        numbering: Numbering<'a>,
    ) -> Self {
        Self {
            transcript,
            census,
            naming,
            begun: numbering.first_ply(),
            numbering,
            ply: String::new(),
            ply_line: 1,
            joint: None,
            ended: false,
            notes: Vec::new(),
        }
    }

    /// After a fault, the transcript holds only the moves that were surely played.
    pub fn play(
        &mut self,
        mut tokens: impl Iterator<Item = (usize, Token<'a>)>,
    ) -> Result<(), Fault> {
        let game = self.transcript.history().game().clone();
        let played = tokens.try_for_each(|(line, token)| self.add(&game, line, token));
        let played = played.and_then(|()| self.finish());
        // A doubt comes first, as it may be the cause of any later fault.
        let Some(doubt) = self.numbering.take_doubt().or(played.err()) else { return Ok(()) };
        while self.transcript.history().moves().len() > doubt.kept {
            self.transcript.undo();
        }
        Err(Fault { line: doubt.line, error: doubt.error })
    }

    fn add(&mut self, game: &Game, line: usize, token: Token<'a>) -> Result<(), Doubt> {
        if token.is_note() {
            if let Token::Prose { text, joined } = token
                && !self.ended
            {
                let place = if !self.has_ply_on(line) {
                    ProsePlace::Apart
                } else if joined {
                    ProsePlace::JoinedToPly
                } else {
                    ProsePlace::AfterPly
                };
                self.numbering.add_prose(line, self.begun, text, place);
            }
            self.notes.push((self.begun, token));
            return Ok(());
        }
        let joint = self.joint.take();
        match token {
            Token::Take => self.joint = Some(Joint::Capture),
            Token::Dash => self.joint = joint.or(Some(Joint::Slide)),
            Token::Number { digits, resumed } => {
                self.numbering.add_number(Number { digits, dotted: true, resumed });
            }
            Token::Ring(_) if !game.has_standard_points() => {
                return self
                    .fail(line, Error::input("(ring,seat) is for the board of three squares"));
            }
            Token::Point(name) => return self.add_point(line, joint, self.naming.translate(name)),
            Token::Ring(name) => return self.add_point(line, joint, name),
            Token::Digits(digits) => match self.census.point(game, digits, joint) {
                Ok(Some(name)) => return self.add_point(line, joint, name),
                Ok(None) => {
                    self.numbering.add_number(Number { digits, dotted: false, resumed: false })
                }
                Err(error) => return self.fail(line, error),
            },
            Token::Wrong(flaw) => return self.fail(line, Error::input(flaw.to_string())),
            Token::End(_) => {
                self.ended = true;
                self.joint = joint;
            }
            _ => {}
        }
        Ok(())
    }

    fn has_ply_on(&self, line: usize) -> bool {
        !self.ply.is_empty() && self.ply_line == line
    }

    fn add_point(&mut self, line: usize, joint: Option<Joint>, name: &str) -> Result<(), Doubt> {
        match joint {
            Some(Joint::Capture) if self.is_before_removal() => {
                self.begin_ply(line)?;
                self.ply.push('x');
            }
            Some(Joint::Capture) => {
                if self.ply.is_empty() {
                    self.ply_line = line;
                }
                self.ply.push('x');
            }
            // A dash at the start of a line is a list's bullet.
            Some(Joint::Slide) if self.has_ply_on(line) => self.ply.push('-'),
            _ => self.begin_ply(line)?,
        }
        self.ply.push_str(name);
        Ok(())
    }

    /// Whether the plies so far leave a full board, so that a capture is a ply of its own.
    fn is_before_removal(&self) -> bool {
        let game = self.transcript.history().game();
        let position = self.transcript.history().position();
        if self.ply.is_empty() {
            return game.must_remove(&position);
        }
        game.empty(&position).len() == 1
            && game
                .parse_move(&position, &self.ply)
                .is_ok_and(|mv| game.must_remove(&position.play(mv)))
    }

    fn begin_ply(&mut self, line: usize) -> Result<(), Doubt> {
        self.enter_ply()?;
        self.numbering.begin_ply(line, self.begun)?;
        self.ply_line = line;
        self.begun += 1;
        Ok(())
    }

    fn enter_ply(&mut self) -> Result<(), Doubt> {
        if self.ply.is_empty() {
            return Ok(());
        }
        let entered = self.transcript.enter(&self.ply);
        self.ply.clear();
        entered.map_err(|error| Doubt { line: self.ply_line, kept: self.begun, error })
    }

    /// Stops reading, and keeps the plies so far.
    fn fail(&mut self, line: usize, error: Error) -> Result<(), Doubt> {
        self.enter_ply()?;
        Err(Doubt { line, kept: self.begun, error })
    }

    fn finish(&mut self) -> Result<(), Doubt> {
        self.enter_ply()?;
        if self.joint == Some(Joint::Capture) && self.transcript.unfinished().is_none() {
            return self.fail(self.ply_line, Error::input("no man follows the last x"));
        }
        self.numbering.finish(self.ply_line, self.begun)
    }
}
