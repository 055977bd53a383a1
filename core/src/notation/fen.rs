//! Sanmill's FEN: `BOARD SIDE PHASE ACTION`, each side's men on the board and in hand, captures
//! owed, and then fields about the game's past, which end with the clock and the move number.

use super::position::{read_hand, read_side};
use super::transcript::Transcript;
use crate::game::{Ban, Game, History, Move, Phase, Point, PointSet, Position, Setup, Side};
use crate::words::quoted;
use crate::{Error, Result};

/// The points of the three squares, in reading order.
pub(super) const NAMES: [&str; 24] = [
    "a7", "d7", "g7", "b6", "d6", "f6", "c5", "d5", "e5", "a4", "b4", "c4", "e4", "f4", "g4", "c3",
    "d3", "e3", "b2", "d2", "f2", "a1", "d1", "g1",
];

/// A FEN's order, as places in `NAMES`: the rings from the inside, each clockwise from its top.
const RINGS: [usize; 24] =
    [7, 8, 12, 17, 16, 15, 11, 6, 4, 5, 13, 20, 19, 18, 10, 3, 1, 2, 14, 23, 22, 21, 9, 0];

/// Whether a field is a FEN's board, and not one in another notation.
pub(super) fn is_board(field: &str) -> bool {
    field.starts_with(['*', '@', 'O', 'o', 'X', 'x']) && field.contains('/')
}

/// The name of a point in Sanmill's old notation: ring 1 is the inner square, and seat 1 its top.
pub(super) fn ring_point(ring: usize, seat: usize) -> Option<&'static str> {
    let places = RINGS.chunks(8).nth(ring.checked_sub(1)?)?;
    Some(NAMES[*places.get(seat.checked_sub(1)?)?])
}

/// The fields after the counts of men.
#[derive(Default)]
pub(super) struct FenTail {
    /// The captures that White and Black owe. The oldest form has one count, the mover's.
    owed: [i128; 2],
    /// White's and Black's last move that closed a mill.
    last_mills: [LastMill; 2],
    clock: u16,
}

/// The path of a move, as far as a FEN tells it.
#[derive(Clone, Copy, Default)]
struct LastMill {
    from: Option<Point>,
    to: Option<Point>,
}

impl LastMill {
    /// The way back, which the rules may ban.
    fn reverse(self) -> Option<Ban> {
        Some(Ban { from: self.to?, to: self.from? })
    }
}

impl FenTail {
    /// The position with the ban that a side's last mill gives, if it gives one.
    fn add_ban(&self, game: &Game, position: Position, side: Side) -> Position {
        let ban = self.last_mills[side.index()].reverse();
        let own = ban.filter(|ban| position.men(side).contains(ban.from));
        own.and_then(|ban| game.with_ban(position, ban).ok()).unwrap_or(position)
    }

    /// A tail of which it is known only that the mover owes so many captures.
    pub fn owing(mover: Side, captures: u8) -> Self {
        let mut tail = Self::default();
        tail.owed[mover.index()] = captures.into();
        tail
    }

    fn read(fields: &[&str], mover: Side) -> Result<Self> {
        let (extras, numbers): (Vec<&str>, Vec<&str>) =
            fields.iter().partition(|field| is_extra(field));
        let stray = |field: &str| {
            wrong(format!("has no field such as {}; moves follow the word moves", quoted(field)))
        };
        if let Some(field) = numbers.get(9) {
            return Err(stray(field));
        }
        let number = |field: &&str| field.parse::<i128>().map_err(|_| stray(field));
        let numbers = numbers.iter().map(number).collect::<Result<Vec<_>>>()?;
        let mut tail = Self::default();
        match numbers[..] {
            [white, black, _, _, ..] => tail.owed = [white, black],
            [owed, ..] => tail.owed[mover.index()] = owed,
            [] => {}
        }
        // Only the forms with so many numbers end in the clock and the move number.
        if matches!(numbers.len(), 3 | 4 | 8 | 9) {
            let clock = numbers[numbers.len() - 2];
            tail.clock =
                u16::try_from(clock).map_err(|_| wrong(format!("has the clock {clock}")))?;
        }
        if let [_, _, white_from, white_to, black_from, black_to, ..] = numbers[..] {
            // Points are numbered in the order of `RINGS`: from 0 with `ids:nodes`, or else from 8.
            let from_zero = extras.iter().any(|extra| extra.eq_ignore_ascii_case("ids:nodes"));
            let first_id = if from_zero { 0 } else { 8 };
            let point = |id: i128| {
                let place = usize::try_from(id).ok()?.checked_sub(first_id)?;
                Point::new(*RINGS.get(place)?)
            };
            tail.last_mills = [
                LastMill { from: point(white_from), to: point(white_to) },
                LastMill { from: point(black_from), to: point(black_to) },
            ];
        }
        Ok(tail)
    }
}

/// Whether a field is one of the optional last ones, such as `ids:nodes`.
fn is_extra(field: &str) -> bool {
    let key = field.split_once(':').map(|(key, _)| key.to_ascii_lowercase());
    matches!(key.as_deref(), Some("ids" | "c" | "i" | "l" | "p" | "s"))
}

fn wrong(reason: String) -> Error {
    Error::input(format!("the FEN {reason}"))
}

impl Game {
    /// Whether the points are those of the three squares, as other programs' notations assume.
    pub(super) fn has_standard_points(&self) -> bool {
        self.board().points().map(|point| self.board().name(point)).eq(NAMES)
    }

    /// Whether its lines are those of a built-in variant.
    pub(super) fn has_board_of(&self, variant: &str) -> bool {
        Self::named(variant).is_ok_and(|model| model.board().lines().eq(self.board().lines()))
    }

    /// Writes Sanmill's FEN, as of a game with no past but for its bans. `None` unless the board has the 24 points
    /// of the three squares.
    pub fn format_fen(&self, position: &Position) -> Option<String> {
        self.format_fen_with_clock(position, 0)
    }

    /// The same, this many plies after the last placement or capture.
    pub fn format_fen_with_clock(&self, position: &Position, clock: u16) -> Option<String> {
        if !self.has_standard_points() {
            return None;
        }
        let Setup { men: [white, black], hands, side } = position.setup();
        let mark = |&place: &usize| match PointSet::from(Point::new(place)) {
            point if white.contains(point) => 'O',
            point if black.contains(point) => '@',
            _ => '*',
        };
        let rings: Vec<String> = RINGS.chunks(8).map(|r| r.iter().map(mark).collect()).collect();
        let (phase, owed) = match side {
            Side::White if self.must_remove(position) => ("m r", "1 0"),
            Side::Black if self.must_remove(position) => ("m r", "0 1"),
            _ if position.mover_hand() > 0 => ("p p", "0 0"),
            _ => ("m s", "0 0"),
        };
        let side = if side == Side::White { 'w' } else { 'b' };
        let counts = format!("{} {} {} {}", white.len(), hands[0], black.len(), hands[1]);
        let board = rings.join("/");
        let node = |point: Point| RINGS.iter().take_while(|&&place| place != point.index()).count();
        let last_mill = |side| match position.ban(side) {
            Some(ban) => format!("{} {}", node(ban.to), node(ban.from)),
            None => "-1 -1".to_owned(),
        };
        let last_mills = [Side::White, Side::Black].map(last_mill).join(" ");
        Some(format!("{board} {side} {phase} {counts} {owed} {last_mills} 0 {clock} 1 ids:nodes"))
    }

    pub(super) fn read_fen(&self, fields: &[&str]) -> Result<Transcript> {
        let &[board, side, phase, action, white, white_hand, black, black_hand, ref rest @ ..] =
            fields
        else {
            return Err(wrong(format!("has {} fields, and needs at least 8", fields.len())));
        };
        if !self.has_standard_points() {
            return Err(wrong(format!(
                "is for the board of three squares, not for {}",
                self.name()
            )));
        }
        let men = read_rings(board)?;
        let mut counts = [[white, white_hand], [black, black_hand]];
        let fits = |counts: [&str; 2], men: PointSet| counts[0].parse() == Ok(men.len());
        // Until May 2021, when a FEN had 11 fields, Black's counts came first.
        if fields.len() <= 11
            && !fits(counts[0], men[0])
            && fits(counts[1], men[0])
            && fits(counts[0], men[1])
        {
            counts.reverse();
        }
        for side in [Side::White, Side::Black] {
            if !fits(counts[side.index()], men[side.index()]) {
                let count = quoted(counts[side.index()][0]);
                let found = men[side.index()].len();
                let reason = format!("counts {count} men for {side}, but its board has {found}");
                return Err(wrong(reason));
            }
        }
        let hands = [read_hand(counts[0][1])?, read_hand(counts[1][1])?];
        if board.contains(['X', 'x']) && hands != [0, 0] {
            return Err(wrong(
                "has a point marked X, which no rule of ours bars to placing".into(),
            ));
        }
        let side = read_side(side)?;
        let tail = FenTail::read(rest, side)?;
        let mut position = self.position(Setup { men, hands, side })?;
        let owes = action.eq_ignore_ascii_case("r") || tail.owed != [0, 0];
        // The capture that a full board owes is a whole turn.
        let is_removal = self.must_remove(&position)
            && read_phase(phase) == Phase::Moving
            && tail.owed[(!side).index()] == 0;
        let is_over = phase.eq_ignore_ascii_case("o");
        if owes && !is_removal && !is_over {
            return self.unfinished_turn(&position, &tail, read_phase(phase));
        }
        for side in [Side::White, Side::Black] {
            position = tail.add_ban(self, position, side);
        }
        if is_over {
            // A finished game has `w` to move whoever lost, and any action.
            position = self.with_loser_to_move(position)?;
        }
        Ok(History::new(self, position).with_clock(tail.clock).into())
    }

    /// A finished game's position, with the other side to move if it is that side that has lost.
    pub(super) fn with_loser_to_move(&self, position: Position) -> Result<Position> {
        let turned = self.position(Setup { side: !position.side(), ..position.setup() })?;
        let turned = turned.with_bans([position.other_ban(), position.mover_ban()]);
        let beaten = |position: &Position| self.rules().too_few(position.mover_total());
        let only_other_is_beaten = beaten(&turned) && !beaten(&position);
        let only_other_is_stuck =
            self.final_outcome(&position).is_none() && self.final_outcome(&turned).is_some();
        Ok(if only_other_is_beaten || only_other_is_stuck { turned } else { position })
    }

    /// The turn that has brought about `now`, and owes the mover's captures.
    ///
    /// A FEN need not say which man came last. Any way to close the mill that sets no ban will then
    /// do, as the positions after the capture are the same.
    pub(super) fn unfinished_turn(
        &self,
        now: &Position,
        tail: &FenTail,
        phase: Phase,
    ) -> Result<Transcript> {
        let side = now.side().index();
        let owed = if tail.owed == [0, 0] { 1 } else { tail.owed[side] };
        let mills = self.board().in_mills(now.mover());
        let empty = self.empty(now);
        let other_ban = tail.add_ban(self, *now, !now.side()).other_ban();
        let begin = |from: Option<Point>, to: Point| {
            let mut setup = now.setup();
            setup.men[side] = (now.mover() - to) | from;
            setup.hands[side] += u8::from(from.is_none());
            let mut before = self.position(setup).ok()?;
            if let Some(ban) = other_ban {
                before = self.with_ban(before, ban).ok()?;
            }
            if usize::try_from(owed) != Ok(self.captures_owed(&before, from, to)) {
                return None;
            }
            let mut transcript = Transcript::from(History::new(self, before));
            let path = self.format_move(&before, Move::new(from, to, PointSet::EMPTY));
            transcript.enter(&path).ok()?;
            Some(transcript)
        };

        // The path that the FEN states is tried first, then slides, then placements, and last the
        // slides that would set a ban.
        let mut paths = Vec::new();
        if phase == Phase::Moving {
            for to in mills {
                paths.extend(empty.map(|from| (Some(from), to)));
            }
        }
        paths.extend(mills.map(|to| (None, to)));
        let is_banned_back =
            |from, to| self.ban_holds(Ban { from: to, to: from }, now.mover(), now.other());
        paths.sort_by_key(|&(from, to)| from.is_some_and(|from| is_banned_back(from, to)));
        if let LastMill { from: Some(from), to: Some(to) } = tail.last_mills[side]
            && mills.contains(to)
            && empty.contains(from)
        {
            paths.insert(0, (Some(from), to));
        }

        let only_mover_owes = owed > 0 && tail.owed[1 - side] == 0;
        if only_mover_owes
            && let Some(transcript) = paths.into_iter().find_map(|(from, to)| begin(from, to))
        {
            return Ok(transcript);
        }
        let reason = "is from the middle of a turn, but owes captures that its mills do not give";
        Err(wrong(reason.into()))
    }
}

/// The phase of a game that is not over, which is `m` once the men are placed.
pub(super) fn read_phase(field: &str) -> Phase {
    if field.eq_ignore_ascii_case("m") { Phase::Moving } else { Phase::Placing }
}

/// White's and Black's men.
fn read_rings(board: &str) -> Result<[PointSet; 2]> {
    if !board.split('/').map(str::len).eq([8; 3]) {
        return Err(wrong(format!("has the board {}, not three rings of 8 points", quoted(board))));
    }
    let mut men = [PointSet::EMPTY; 2];
    for (mark, place) in board.chars().filter(|&mark| mark != '/').zip(RINGS) {
        match mark {
            'O' | 'o' => men[0] |= Point::new(place),
            '@' => men[1] |= Point::new(place),
            '*' | 'X' | 'x' => {}
            _ => return Err(wrong(format!("has the point {mark:?}, not O, @, * or X"))),
        }
    }
    Ok(men)
}
