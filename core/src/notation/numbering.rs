//! Following the move numbers. They show a dropped ply, which would swap the colours of all later
//! ones, and they tell a move from a point that a note speaks of.

use super::scan::{is_closing_word, names_numbered_move, names_point};
use super::transcript::Transcript;
use crate::Error;
use crate::game::{PlacingCapture, Side};
use crate::words::quoted;

/// A move number as it is written.
#[derive(Clone, Copy)]
pub(super) struct Number<'a> {
    pub digits: &'a str,
    /// It has a dot or the like, so it cannot be a time or a score in another column.
    pub dotted: bool,
    /// It is written `2...`, so Black's ply follows.
    pub resumed: bool,
}

/// Where words outside brackets stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ProsePlace {
    /// No ply comes before them on their line.
    Apart,
    /// After a ply on the same line.
    AfterPly,
    /// They go on from that ply, as in `b6 was worse`.
    JoinedToPly,
}

/// Why only the first plies of a game can be trusted.
pub(super) struct Doubt {
    pub line: usize,
    /// The number of plies that can be trusted.
    pub kept: usize,
    pub error: Error,
}

/// The plies under one number.
#[derive(Clone, Copy)]
struct Turn {
    number: usize,
    /// The plies before it.
    start: usize,
}

/// Checks the plies of a game against its move numbers.
pub(super) struct Numbering<'a> {
    /// The plies that were played before these tokens.
    first_ply: usize,
    /// Who made the game's first ply.
    first_side: Side,
    /// The plies from the game's start to the first of these, where the position tells.
    earlier_plies: Option<usize>,
    /// A number whose ply has not come yet.
    waiting: Option<Number<'a>>,
    turn: Option<Turn>,
    /// Whether a number has had two plies. Some records number each ply.
    paired: bool,
    /// The last words outside brackets in this turn.
    prose: Option<&'a str>,
    /// Such words may hold a move, or the ply before them may be none. The next number can tell.
    doubt: Option<Doubt>,
}

impl<'a> Numbering<'a> {
    /// For the moves that follow those of `transcript`.
    pub fn new(transcript: &Transcript) -> Self {
        let history = transcript.history();
        let position = history.position();
        let rules = history.game().rules();
        let men = usize::from(rules.men[0]) + usize::from(rules.men[1]);
        let placed = men.saturating_sub(usize::from(position.mover_hand() + position.other_hand()));
        // Until a man can have moved or left a hand unplaced, the men placed count the plies.
        let only_places = !rules.lasker && rules.placing_capture == PlacingCapture::Board;
        let counts_plies = placed == 0 || (only_places && position.mover_hand() > 0);
        let is_whole = transcript.unfinished().is_none();
        Self {
            first_ply: history.moves().len() + usize::from(!is_whole),
            first_side: history.positions()[0].side(),
            earlier_plies: (counts_plies && is_whole).then_some(placed),
            waiting: None,
            turn: None,
            paired: false,
            prose: None,
            doubt: None,
        }
    }

    /// For a variation, whose numbers go on from those of its game.
    pub fn of_variation(transcript: &Transcript) -> Self {
        Self { earlier_plies: None, ..Self::new(transcript) }
    }

    pub fn first_ply(&self) -> usize {
        self.first_ply
    }

    pub fn add_number(&mut self, number: Number<'a>) {
        self.waiting = Some(number);
    }

    /// Checks that a ply can begin on this line, after so many others.
    pub fn begin_ply(&mut self, line: usize, plies: usize) -> Result<(), Doubt> {
        let Some(written) = self.waiting.take() else {
            if let Some(text) = self.prose
                && let Some(kept) = self.full_turn_before(plies + 1)
            {
                self.suspect(line, kept, text);
            }
            return Ok(());
        };
        let number = written.digits.parse().unwrap_or(usize::MAX);
        let shown = written.digits.chars().take(10).collect::<String>();
        let fault = |kept, reason: String| Err(Doubt { line, kept, error: Error::input(reason) });
        if written.resumed && self.side_at(plies) != Side::Black {
            let reason =
                format!("the dots after {shown} say that Black moves, but it is White's turn");
            return fault(plies, reason);
        }
        let Some(last) = self.turn else {
            if !self.can_be_first(number, plies) {
                let reason = format!("the first move number, {shown}, does not fit the position");
                return fault(plies, reason + "; moves or a position are missing before it");
            }
            // What stands before the first move is a title.
            if plies == self.first_ply {
                self.doubt = None;
            }
            self.begin_turn(number, plies);
            return Ok(());
        };
        if number == last.number {
            return Ok(());
        }
        let length = plies - last.start;
        self.paired |= length == 2;
        if self.paired && !(length == 2 && self.is_in_step(last)) {
            let reason = format!("a ply is missing, or one too many, before the number {shown}");
            return fault(plies.min(last.start + 2), reason);
        }
        // A record may leave numbers out, if it does so from the start.
        let turns = length.div_ceil(2);
        let follows = number.checked_sub(last.number) == Some(turns);
        if !follows && (written.dotted || self.paired) {
            return fault(
                plies,
                format!("the move number {shown} does not follow {}", last.number),
            );
        }
        if length == 2 {
            self.doubt = None;
        } else if let Some(doubt) = self.doubt.take() {
            return Err(doubt);
        }
        self.begin_turn(number, plies);
        Ok(())
    }

    /// Weighs words outside brackets that come after so many plies.
    pub fn add_prose(&mut self, line: usize, plies: usize, text: &'a str, place: ProsePlace) {
        let in_turn = self.turn.map(|turn| plies - turn.start);
        let next = self.turn.map_or(1, |turn| turn.number.saturating_add(1));
        let after_number =
            self.waiting.is_some_and(|number| number.dotted || number.digits.parse() == Ok(next));
        let replaces_ply = after_number && !is_closing_word(text);
        let hides_ply = names_point(text) && (in_turn != Some(2) || names_numbered_move(text));
        if place != ProsePlace::Apart
            && let Some(kept) = self.full_turn_before(plies)
        {
            self.suspect(line, kept, text);
        } else if place == ProsePlace::JoinedToPly && in_turn != Some(1) {
            self.suspect(line, plies.saturating_sub(1), text);
        } else if replaces_ply || hides_ply {
            self.suspect(line, plies, text);
        }
        if !is_closing_word(text) {
            self.prose = Some(text);
        }
    }

    /// What no number has cleared up by the time that reading stops.
    pub fn take_doubt(&mut self) -> Option<Doubt> {
        self.doubt.take()
    }

    /// Checks the last turn of a game of so many plies, which ends on this line.
    pub fn finish(&self, line: usize, plies: usize) -> Result<(), Doubt> {
        match self.turn {
            Some(last) if plies - last.start == 2 && !self.is_in_step(last) => {
                let reason = format!("a ply is missing before the number {}", last.number);
                Err(Doubt { line, kept: last.start, error: Error::input(reason) })
            }
            _ => Ok(()),
        }
    }

    /// Records count from their own first position, or count the turns or plies from the start.
    fn can_be_first(&self, number: usize, plies: usize) -> bool {
        let Some(earlier) = self.earlier_plies else { return true };
        let from_start = earlier + plies - self.first_ply;
        let own = 1 + (plies + self.first_side.index()) / 2;
        number <= 1 || [own, from_start / 2 + 1, from_start + 1].contains(&number)
    }

    fn begin_turn(&mut self, number: usize, start: usize) {
        self.turn = Some(Turn { number, start });
        self.prose = None;
    }

    fn side_at(&self, plies: usize) -> Side {
        if plies.is_multiple_of(2) { self.first_side } else { !self.first_side }
    }

    /// Whether a pair of plies can begin here. In a game that White begins, White begins each.
    fn is_in_step(&self, turn: Turn) -> bool {
        self.first_ply > 0 || self.first_side == Side::Black || turn.start.is_multiple_of(2)
    }

    /// Where the current turn's pair ended, if these plies go beyond it.
    fn full_turn_before(&self, plies: usize) -> Option<usize> {
        let end = self.turn?.start + 2;
        (self.paired && plies > end).then_some(end)
    }

    fn suspect(&mut self, line: usize, kept: usize, text: &str) {
        if self.doubt.is_none() {
            let error = Error::input(format!(
                "{} is no move, and it is unclear which moves were played; put a note in {{braces}}",
                quoted(text.trim())
            ));
            self.doubt = Some(Doubt { line, kept, error });
        }
    }
}
