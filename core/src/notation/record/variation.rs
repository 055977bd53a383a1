//! Lines of moves, with their comments and the lines that branch from them.

use std::collections::BTreeMap;

use crate::Move;
use crate::game::History;
use crate::notation::federation::Naming;
use crate::notation::numbering::Numbering;
use crate::notation::replay::{Census, Replay};
use crate::notation::scan::{Flaw, Scanner, Token};
use crate::notation::transcript::Transcript;

/// Variations within more than this many others are kept as comments.
pub(crate) const DEEPEST_VARIATION: usize = 64;
const MARKS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

/// What stands beside the moves of a line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// By the number of plies before them.
    comments: BTreeMap<usize, String>,
    /// By the number of plies before them.
    glyphs: BTreeMap<usize, String>,
    /// By the place of their move, from 0.
    marks: BTreeMap<usize, &'static str>,
    /// By the place of the move that they replace.
    variations: BTreeMap<usize, Vec<Variation>>,
}

/// Moves that could have been played in place of another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variation {
    /// The moves.
    pub moves: Vec<Move>,
    /// What stands beside them.
    pub notes: Notes,
}

impl Variation {
    /// These moves, with no notes.
    pub fn new(moves: &[Move]) -> Self {
        Self { moves: moves.to_vec(), notes: Notes::default() }
    }

    /// Reads the text in round brackets. `None` if it is no line of legal moves, as a remark is not.
    fn read(start: History, text: &str, naming: Naming, depth: usize) -> Option<Self> {
        let census = Census::of_moves(text);
        let mut transcript = Transcript::from(start);
        let numbering = Numbering::of_variation(&transcript);
        let tokens = Scanner::of_moves(text).map(|(line, token)| match token {
            Token::End(result) => (line, Token::Comment(result.unwrap_or("*"))),
            Token::Tag(name, _) => (line, Token::Wrong(Flaw::Word(name))),
            _ => (line, token),
        });
        let mut replay = Replay::new(&mut transcript, &census, naming, numbering);
        replay.play(tokens).ok()?;
        let found = replay.notes;
        let history = transcript.history();
        if history.moves().is_empty() || transcript.unfinished().is_some() {
            return None;
        }
        Some(Self {
            moves: history.moves().to_vec(),
            notes: Notes::read(history, found, naming, depth),
        })
    }
}

impl Notes {
    /// The comment that follows this many plies.
    pub fn comment(&self, plies: usize) -> Option<&str> {
        self.comments.get(&plies).map(String::as_str)
    }

    /// PGN's numbered judgements, such as `$5 $14`, that follow this many plies.
    pub fn glyphs(&self, plies: usize) -> Option<&str> {
        self.glyphs.get(&plies).map(String::as_str)
    }

    /// The mark, such as `?`, of the move at this place, counting from 0.
    pub fn mark(&self, place: usize) -> Option<&'static str> {
        self.marks.get(&place).copied()
    }

    /// The lines that could replace the move at this place.
    pub fn variations(&self, place: usize) -> &[Variation] {
        self.variations.get(&place).map_or(&[], Vec::as_slice)
    }

    /// The moves in all its variations.
    pub(super) fn variation_plies(&self) -> usize {
        let plies = |line: &Variation| line.moves.len() + line.notes.variation_plies();
        self.variations.values().flatten().map(plies).sum()
    }

    /// Adds words to the comment that follows this many plies.
    pub fn add_comment(&mut self, plies: usize, text: &str) {
        add_words(&mut self.comments, plies, text);
    }

    /// Removes the comment that follows this many plies, and gives it.
    pub(crate) fn take_comment(&mut self, plies: usize) -> Option<String> {
        self.comments.remove(&plies)
    }

    pub(crate) fn remove_mark(&mut self, place: usize) {
        self.marks.remove(&place);
    }

    /// Marks a move. A second mark, or one that PGN lacks, goes into the move's comment.
    pub(crate) fn add_mark(&mut self, place: usize, mark: &str) {
        if MARKS.contains(&mark) && self.mark(place).is_none() {
            self.set_mark(place, mark);
        } else {
            self.add_comment(place + 1, mark);
        }
    }

    /// Marks a move with one of `!`, `?`, `!!`, `??`, `!?` and `?!`. Any other text does nothing.
    pub fn set_mark(&mut self, place: usize, mark: &str) {
        if let Some(known) = MARKS.into_iter().find(|&known| known == mark) {
            self.marks.insert(place, known);
        }
    }

    /// Adds a line in place of the move at this place. Its moves must be legal there.
    pub fn add_variation(&mut self, place: usize, variation: Variation) {
        if !variation.moves.is_empty() {
            self.variations.entry(place).or_default().push(variation);
        }
    }

    /// `found` has the tokens beside the moves of `history`, each with the plies before it.
    pub(super) fn read(
        history: &History,
        found: Vec<(usize, Token)>,
        naming: Naming,
        depth: usize,
    ) -> Self {
        let mut notes = Self::default();
        for (plies, token) in found {
            let place = plies.checked_sub(1).filter(|&place| place < history.moves().len());
            match (token, place) {
                (Token::Mark(mark), Some(place)) => notes.add_mark(place, mark),
                (Token::Glyph(glyph), Some(_)) => add_words(&mut notes.glyphs, plies, glyph),
                (Token::Variation(text), Some(place)) if depth < DEEPEST_VARIATION => {
                    let start = History::new(history.game(), history.positions()[place]);
                    match Variation::read(start, text, naming, depth + 1) {
                        Some(variation) => notes.add_variation(place, variation),
                        None => notes.add_comment(plies, text),
                    }
                }
                (
                    Token::Comment(text)
                    | Token::Prose { text, .. }
                    | Token::Mark(text)
                    | Token::Glyph(text)
                    | Token::Variation(text),
                    _,
                ) => notes.add_comment(plies, text),
                _ => {}
            }
        }
        notes
    }
}

fn add_words(texts: &mut BTreeMap<usize, String>, plies: usize, text: &str) {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    for word in words.filter(|word| !word.is_empty()) {
        let known = texts.entry(plies).or_default();
        if !known.is_empty() {
            known.push(' ');
        }
        known.push_str(word);
    }
}
