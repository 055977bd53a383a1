//! Positions with the moves that follow them.

use super::forms::{FirstPosition, split_moves};
use super::numbering::Numbering;
use super::replay::{Census, Replay};
use super::scan::{Flaw, Scanner, Token};
use super::transcript::Transcript;
use crate::game::{Game, History, Position};
use crate::{Error, Result};

impl Game {
    /// Reads a position in any letter case: this crate's notation, `start`, a Sanmill FEN or MFEN,
    /// or an NNMM state. If the word `moves` follows, it gives the position after those moves.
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
        let transcript = match FirstPosition::read(self, text) {
            Ok(FirstPosition::Position(position)) => return Ok(position),
            Ok(FirstPosition::Fen(transcript)) => transcript,
            Err(_) => self.parse_transcript(text)?,
        };
        Ok(transcript.into_history()?.position())
    }

    /// Reads what [`Game::parse_position`] does, and keeps the moves, a FEN's clock, and a last
    /// turn that still owes a capture. UCI's `position startpos` and `position fen` may come first.
    pub fn parse_transcript(&self, text: &str) -> Result<Transcript> {
        let (first, moves) = split_moves(text);
        let mut transcript = FirstPosition::read(self, first)?.into_transcript(self);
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
        let census = Census::of_moves(moves);
        let naming = census.signs.naming(self.history().game())?;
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
        let numbering = Numbering::new(self);
        let played = Replay::new(self, &census, naming, numbering).play(checked);
        played.map_err(|fault| {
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
