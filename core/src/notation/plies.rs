//! The one reader of moves: tokens are joined into plies, and played.

use super::forms::{First, split_moves};
use super::quoted;
use super::scan::{Flaw, Scanner, Token};
use super::transcript::Transcript;
use crate::game::{Game, History, Point, Position, Side};
use crate::{Error, Result};

impl Game {
    /// Reads a position in any letter case: this crate's notation, `start`, a Sanmill FEN or an
    /// NNMM state. If the word `moves` follows, it gives the position after those moves.
    ///
    /// ```
    /// let game = morris_tb_core::Game::standard();
    /// let position = game.parse_position(".../.W./.../....B./.../.../... w 8 8")?;
    /// assert_eq!(position, game.parse_position("********/O*@*****/******** w p p 1 8 1 8")?);
    /// assert_eq!(position, game.parse_position("OOOOMOOOOOOOOEOOOOOOOOOO8811")?);
    /// assert_eq!(position, game.parse_position("start moves d6 f4")?);
    /// # Ok::<(), morris_tb_core::Error>(())
    /// ```
    pub fn parse_position(&self, text: &str) -> Result<Position> {
        // Batches hold millions of positions, which need no history and no search for `moves`.
        let transcript = match First::read(self, text) {
            Ok(First::Position(position)) => return Ok(position),
            Ok(First::Fen(transcript)) => transcript,
            Err(_) => self.parse_transcript(text)?,
        };
        Ok(transcript.into_history()?.position())
    }

    /// Reads what [`Game::parse_position`] does, and keeps the moves, a FEN's clock, and a last
    /// turn that still owes a capture. UCI's `position startpos` and `position fen` may come first.
    pub fn parse_transcript(&self, text: &str) -> Result<Transcript> {
        let (first, moves) = split_moves(text);
        let mut transcript = First::read(self, first)?.into_transcript(self);
        transcript.read(moves.unwrap_or_default())?;
        Ok(transcript)
    }
}

impl Transcript {
    /// Plays moves in any form that a record may have. An error names the ply, and the moves
    /// before it stay played.
    ///
    /// ```
    /// let mut transcript = morris_tb_core::Game::standard().parse_transcript("start")?;
    /// transcript.read("1. a1 d6 2. d1 (2,5) 3. g1 xd6")?;
    /// let error = transcript.read("a1").unwrap_err().to_string();
    /// assert_eq!(error, "ply 6, Black's move 3: illegal move \"a1\": a1 is occupied");
    /// # Ok::<(), morris_tb_core::Error>(())
    /// ```
    pub fn read(&mut self, moves: &str) -> Result<()> {
        let mut census = Census::default();
        Scanner::of_moves(moves).for_each(|(_, token)| census.add(token));
        let mut tokens = Scanner::of_moves(moves).peekable();
        let mut ended = false;
        let checked = std::iter::from_fn(|| {
            let (line, token) = tokens.next()?;
            ended |= matches!(token, Token::End(_));
            let flaw = match token {
                Token::Tag(..) => Flaw::Said("a tag cannot stand among these moves"),
                _ if ended && token.is_play() => Flaw::Said("a move follows the result"),
                // A move number would have a move after it.
                Token::Digits(digits) if census.points > 0 && tokens.peek().is_none() => {
                    Flaw::Word(digits)
                }
                _ => return Some((line, token)),
            };
            Some((line, Token::Wrong(flaw)))
        });
        play(self, checked, &census, |_, _| {}).map_err(|fault| {
            let ply = self.history().moves().len() + 1;
            Error::input(format!("ply {ply}, {}: {}", next_move(self.history()), fault.error))
        })
    }
}

impl History {
    /// The move number that a record gives the ply after this many: from 1, rising after Black's.
    pub fn move_number(&self, plies: usize) -> usize {
        1 + (plies + self.positions()[0].side().index()) / 2
    }
}

/// Names the ply that comes next, as in "Black's move 2".
pub(super) fn next_move(history: &History) -> String {
    format!("{}'s move {}", history.position().side(), history.move_number(history.moves().len()))
}

/// What a game's tokens hold, which tells whether a bare number is a point or a move number.
#[derive(Default)]
pub(super) struct Census {
    pub points: usize,
    pub digits: usize,
    /// There are move numbers with dots, or the game is known to be from PlayOK.
    pub numbered: bool,
    /// The first move is a bare number after `1.`, which only PlayOK writes.
    opens_as_playok: bool,
}

impl Census {
    pub fn add(&mut self, token: Token) {
        match token {
            Token::Point(_) | Token::Ring(_) => self.points += 1,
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
    fn point<'a>(&self, game: &'a Game, digits: &str, taken: bool) -> Result<Option<&'a str>> {
        let playok = self.points == 0 || self.opens_as_playok;
        let advice = match (playok, self.numbered || taken) {
            (true, true) if self.numbered => return playok_point(game, digits).map(Some),
            (false, false) => return Ok(None),
            // Where move numbers have dots, a bare number is a mistyped move.
            (_, true) => "",
            (true, false) => "; PlayOK's numbers for points need move numbers, as in \"1. 5 22\"",
        };
        Err(Error::input(format!("{} is no move{advice}", quoted(digits))))
    }
}

/// PlayOK numbers the points from 1 in reading order.
fn playok_point<'a>(game: &'a Game, digits: &str) -> Result<&'a str> {
    let index = digits.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    let point = index.and_then(Point::new).filter(|&point| game.board().points().contains(point));
    let name = point.map(|point| game.board().name(point));
    name.ok_or_else(|| Error::input(format!("there is no point number {}", quoted(digits))))
}

/// Follows the move numbers. A dropped ply would otherwise swap the colours of all later ones.
#[derive(Default)]
struct Numbering<'a> {
    /// The last number, and the plies before it.
    last: Option<(&'a str, usize)>,
    /// Whether a number has had two plies. Some records number each ply.
    paired: bool,
    /// The game's first ply is White's, so each numbered pair must begin with White's too.
    white_begins: bool,
}

impl<'a> Numbering<'a> {
    /// Checks that this number can come after so many plies.
    fn check(&mut self, number: &'a str, plies: usize) -> Result<()> {
        let (last, before) = *self.last.get_or_insert((number, plies));
        if last == number {
            return Ok(());
        }
        self.last = Some((number, plies));
        let whole_turn = plies - before == 2;
        self.paired |= whole_turn;
        let in_step = whole_turn && (plies.is_multiple_of(2) || !self.white_begins);
        if !self.paired || in_step || plies == before {
            return Ok(());
        }
        let number = quoted(number);
        Err(Error::input(format!("a ply is missing, or one too many, before the number {number}")))
    }
}

/// Why the moves could not be read to their end.
pub(super) struct Fault {
    pub line: usize,
    pub error: Error,
}

/// The ply whose tokens are being joined, in this crate's notation.
#[derive(Default)]
struct Ply {
    line: usize,
    text: String,
}

impl Ply {
    fn enter(&mut self, transcript: &mut Transcript) -> Result<(), Fault> {
        let entered = if self.text.is_empty() { Ok(()) } else { transcript.enter(&self.text) };
        self.text.clear();
        entered.map_err(|error| Fault { line: self.line, error })
    }
}

/// Plays a game's tokens. `note` gets each comment, mark and variation, with the number of plies
/// begun before it.
pub(super) fn play<'a>(
    transcript: &mut Transcript,
    tokens: impl Iterator<Item = (usize, Token<'a>)>,
    census: &Census,
    mut note: impl FnMut(usize, Token<'a>),
) -> Result<(), Fault> {
    let game = transcript.history().game().clone();
    let mut begun =
        transcript.history().moves().len() + usize::from(transcript.unfinished().is_some());
    let white_begins = begun == 0 && transcript.history().position().side() == Side::White;
    let mut numbering = Numbering { white_begins, ..Numbering::default() };
    let mut ply = Ply::default();
    // What joins the next point to the ply: `x` or `-`.
    let mut joint = None;
    for (line, token) in tokens {
        let name = match token {
            Token::Number { digits, .. } => numbering.check(digits, begun).map(|()| None),
            Token::Ring(_) if !game.has_standard_points() => {
                Err(Error::input("(ring,seat) is for the board of three squares"))
            }
            Token::Point(name) | Token::Ring(name) => Ok(Some(name)),
            Token::Digits(digits) => match census.point(&game, digits, joint == Some('x')) {
                Ok(None) => numbering.check(digits, begun).map(|()| None),
                named => named,
            },
            Token::Wrong(flaw) => Err(Error::input(flaw.to_string())),
            Token::Comment(_) | Token::Mark(_) | Token::Variation(_) => {
                note(begun, token);
                continue;
            }
            Token::Take => {
                joint = Some('x');
                continue;
            }
            Token::Dash => {
                joint = joint.or(Some('-'));
                continue;
            }
            _ => Ok(None),
        };
        match (name, joint.take()) {
            (Err(error), _) => return ply.enter(transcript).and(Err(Fault { line, error })),
            (Ok(None), _) => {}
            (Ok(Some(name)), Some('x')) => {
                if ply.text.is_empty() {
                    ply.line = line;
                }
                ply.text.extend(["x", name]);
            }
            // A dash at the start of a line is a list's bullet.
            (Ok(Some(name)), Some(_)) if !ply.text.is_empty() && ply.line == line => {
                ply.text.extend(["-", name]);
            }
            (Ok(Some(name)), _) => {
                ply.enter(transcript)?;
                ply.line = line;
                ply.text.push_str(name);
                begun += 1;
            }
        }
    }
    ply.enter(transcript)?;
    if joint == Some('x') && transcript.unfinished().is_none() {
        return Err(Fault {
            line: ply.line.max(1),
            error: Error::input("no man follows the last x"),
        });
    }
    Ok(())
}
