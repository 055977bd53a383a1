//! The reasons that the moves of a refutation show by themselves, without tables.
//!
//! A mill that can be forced has one of a few causes, which show a ply before it is closed:
//!
//! | The loser is to move, and the opponent threatens | Every move allows a mill | Reason |
//! |---|---|---|
//! | Mills on several points | Yes | Fork |
//! | A mill on one point | Yes | Unstoppable mill |
//! | No mill | Yes | Zugzwang |
//! | Anything | No | None: the loser gave the man to last longer |

use super::{Explanation, Reason, ReasonKind};
use crate::game::{Ending, Game, GameState, Move, PointSet, Position, Side, SwingBan};
use crate::words::counted;

/// What comes so many plies after a mistake is not its cause to a player, but how it ends up.
const FAR_PLIES: usize = 12;

/// A mistake, and the play after it. The opponent has the even places of `line`.
pub(in crate::study) struct Slip<'a> {
    game: &'a Game,
    before: Position,
    mistake: Move,
    better: Option<Move>,
    line: Vec<Move>,
    /// The one before each move of `line`, and then the last.
    positions: Vec<Position>,
    ending: Option<Ending>,
}

fn closes_a_mill(mv: Move) -> bool {
    mv.to().is_some() && mv.men_taken() > 0
}

impl<'a> Slip<'a> {
    pub fn new(
        before: &'a GameState,
        mistake: Move,
        better: Option<Move>,
        line: Vec<Move>,
    ) -> Self {
        let mut state = before.after(mistake);
        let mut positions = vec![state.position()];
        for &mv in &line {
            state.play(mv);
            positions.push(state.position());
        }
        let game = before.game();
        Self {
            game,
            before: before.position(),
            mistake,
            better,
            line,
            positions,
            ending: state.ending(),
        }
    }

    /// The best reason that needs no table. If there is none, `answers` says what the reply does.
    pub fn by_its_moves(&self, answers: &str) -> Explanation {
        self.open_mill()
            .or_else(|| self.forced_mill(usize::MAX))
            .or_else(|| self.blockade())
            .or_else(|| self.missed_mill())
            .unwrap_or_else(|| self.first_event(answers))
    }

    fn loser(&self) -> Side {
        self.before.side()
    }

    fn written(&self, place: usize) -> String {
        self.game.format_move(&self.positions[place], self.line[place])
    }

    /// The points on which the side to move can close a mill.
    fn mill_points(&self, position: &Position) -> PointSet {
        let mills = self.game.moves(position).into_iter().filter(|&mv| closes_a_mill(mv));
        mills.filter_map(Move::to).collect()
    }

    /// The points of the mills that a move closes.
    fn mills_closed(&self, position: &Position, mv: Move) -> PointSet {
        let Some(to) = mv.to() else { return PointSet::EMPTY };
        let men = position.mover() - mv.from();
        let partners =
            self.game.board().mill_partners(to).iter().filter(|&&pair| pair & men == pair);
        partners.flat_map(|&pair| pair | to).collect()
    }

    /// An explanation that shows so many plies of the line.
    pub(super) fn shown(
        &self,
        plies: usize,
        kind: ReasonKind,
        text: String,
        points: PointSet,
    ) -> Explanation {
        let refutation = self.line[..plies.min(self.line.len())].to_vec();
        Explanation { refutation, reason: Reason { kind, text, points } }
    }

    /// An explanation whose fact lies elsewhere than in the line, which it shows as far as a capture.
    pub(super) fn beside(&self, kind: ReasonKind, text: String, points: PointSet) -> Explanation {
        self.shown(self.first_capture().map_or(usize::MAX, |place| place + 1), kind, text, points)
    }

    fn first_capture(&self) -> Option<usize> {
        self.line.iter().position(|mv| mv.men_taken() > 0)
    }

    pub(super) fn open_mill(&self) -> Option<Explanation> {
        let reply = *self.line.first().filter(|&&reply| closes_a_mill(reply))?;
        let to = reply.to()?;
        if self.mill_points(&self.before.play(self.better?)).contains(to) {
            return None;
        }
        let opponent = !self.loser();
        let text = format!("It leaves a mill open: {opponent} closes it with {}.", self.written(0));
        let points = self.mills_closed(&self.positions[0], reply);
        Some(self.shown(1, ReasonKind::OpenMill, text, points))
    }

    pub(super) fn missed_mill(&self) -> Option<Explanation> {
        let better = self.better.filter(|&better| closes_a_mill(better))?;
        if closes_a_mill(self.mistake) {
            return None;
        }
        let written = self.game.format_move(&self.before, better);
        let text = format!("It misses the mill that {written} closes.");
        Some(self.beside(ReasonKind::MissedMill, text, self.mills_closed(&self.before, better)))
    }

    /// Why the opponent wins its first man within so many plies, or else a second soon after it.
    pub(super) fn forced_mill(&self, plies: usize) -> Option<Explanation> {
        let mut gains = self.gains();
        let first = *gains.first()?;
        gains.truncate(2);
        gains.retain(|&place| place < plies && place < first + FAR_PLIES);
        gains.into_iter().find_map(|place| self.double_mill(place).or_else(|| self.threat(place)))
    }

    /// The places of the mills that leave the opponent further ahead than ever, even after the answer.
    fn gains(&self) -> Vec<usize> {
        let mut gains = Vec::new();
        let mut lead = 0;
        let mut greatest_lead = 0;
        for (turn, moves) in self.line.chunks(2).enumerate() {
            let lost = moves.get(1).map_or(0, |answer| answer.men_taken());
            lead += moves[0].men_taken() as isize - lost as isize;
            if lead > greatest_lead && closes_a_mill(moves[0]) {
                greatest_lead = lead;
                gains.push(2 * turn);
            }
        }
        gains
    }

    fn double_mill(&self, place: usize) -> Option<Explanation> {
        let swing = self.line[place];
        let from = swing.from()?;
        let to = swing.to()?;
        let position = &self.positions[place];
        let board = self.game.board();
        let swings_back = self.game.rules().swing_ban == SwingBan::Off
            && board.mills_at(position.mover() - from, from) > 0
            && self.positions[place + 1].mover_total() >= 3;
        if !swings_back {
            return None;
        }
        let text = format!(
            "{}: {}'s man closes a mill on {}, and another each time \
             that it returns to {}.",
            opening("allows", "a swinging double mill", place),
            !self.loser(),
            board.name(to),
            board.name(from),
        );
        let back = Move::new(Some(to), from, PointSet::EMPTY);
        let points = self.mills_closed(position, swing)
            | self.mills_closed(&self.positions[place + 1].passed(), back);
        Some(self.shown(place + 1, ReasonKind::DoubleMill, text, points))
    }

    /// Why the mill at this place could not be stopped, if it could not.
    fn threat(&self, place: usize) -> Option<Explanation> {
        let cause = place.checked_sub(2)?;
        let helpless = self.positions[place - 1];
        let stops = |mv| self.mill_points(&helpless.play(mv)).is_empty();
        if self.game.moves(&helpless).into_iter().any(stops) {
            return None;
        }
        let threats = self.mill_points(&helpless.passed());
        let names = Vec::from_iter(threats.map(|point| self.game.board().name(point)));
        let loser = self.loser();
        let opponent = !loser;
        let after = format!("after {}", self.written(cause));
        let mill = self.mills_closed(&self.positions[place], self.line[place]);
        let (kind, text, points) = match &names[..] {
            [] => {
                let fact = format!("every move of {loser}'s lets {opponent} close a mill");
                (
                    ReasonKind::Zugzwang,
                    format!("{}: {after}, {fact}.", opening("walks into", "a zugzwang", cause)),
                    mill,
                )
            }
            [point] => {
                let fact = format!("{loser} cannot stop {opponent} from closing one on {point}");
                let is_first = self.line[..place].iter().step_by(2).all(|&mv| !closes_a_mill(mv));
                let what = if is_first { "a mill" } else { "another mill" };
                let text = format!("{}: {after}, {fact}.", opening("allows", what, cause));
                (ReasonKind::UnstoppableMill, text, mill)
            }
            [others @ .., last] => {
                let all = if others.len() == 1 { "both" } else { "them all" };
                let fact =
                    format!("{opponent} threatens mills on {} and {last}", others.join(", "));
                let text = format!(
                    "{}: {after}, {fact}, and {loser} cannot stop {all}.",
                    opening("allows", "a fork", cause)
                );
                (ReasonKind::Fork, text, threats)
            }
        };
        // A move that blocks one mill may open another, and then the threat is not what cost the man.
        let is_as_threatened = threats.is_empty() || threats.contains(self.line[place].to()?);
        is_as_threatened.then(|| self.shown(place + 1, kind, text, points))
    }

    pub(super) fn blockade(&self) -> Option<Explanation> {
        let loser = self.loser();
        if self.ending != Some(Ending::Blocked(loser)) {
            return None;
        }
        let last = self.line.len().checked_sub(1)?;
        let text = format!(
            "{}: after {}, {loser} has no move.",
            opening("walks into", "a blockade", last),
            self.written(last)
        );
        Some(self.shown(usize::MAX, ReasonKind::Blockade, text, self.positions[last + 1].mover()))
    }

    /// For a line that a rule is known to draw, whether or not it goes that far.
    pub(super) fn draw_rule(&self) -> Explanation {
        let last = self.positions[self.line.len()];
        let limit = self.game.rules().move_limit(last.on_board());
        let rule = match (self.ending, limit) {
            (Some(Ending::Repetition), _) => "repetition".to_owned(),
            (Some(Ending::FullBoard), _) => "a full board".to_owned(),
            (Some(Ending::NoProgress), Some(limit)) => format!("the {limit}-ply rule"),
            _ => {
                let text =
                    "It runs into a draw rule, which ends the game before the win.".to_owned();
                return self.shown(usize::MAX, ReasonKind::DrawRule, text, PointSet::EMPTY);
            }
        };
        let when = match self.line.len() {
            0 => "at once".to_owned(),
            plies => format!("{} later", counted(plies, "ply")),
        };
        let text = format!("It runs into a draw rule: {rule} draws the game {when}.");
        self.shown(usize::MAX, ReasonKind::DrawRule, text, PointSet::EMPTY)
    }

    pub(super) fn fills_the_board(&self) -> bool {
        self.ending == Some(Ending::FullBoard)
    }

    fn first_event(&self, answers: &str) -> Explanation {
        let opponent = !self.loser();
        let Some(&reply) = self.line.first() else {
            let text = "Nothing at hand shows the play after it.".to_owned();
            return self.shown(0, ReasonKind::Other, text, PointSet::EMPTY);
        };
        let answers = format!("{opponent} {answers} {}", self.written(0));
        let text = match self.first_capture() {
            Some(0) => format!("{answers}, and takes a man at once."),
            Some(place) => format!(
                "{answers}, and the next capture is {}'s {}, {} later.",
                self.positions[place].side(),
                self.written(place),
                counted(place, "ply")
            ),
            None => {
                format!(
                    "{answers}, and no man is taken within {}.",
                    counted(self.line.len(), "ply")
                )
            }
        };
        self.beside(ReasonKind::Other, text, reply.points())
    }
}

/// The first words of a reason about the move at a place of the line, as in `It allows a fork`.
fn opening(verb: &str, what: &str, place: usize) -> String {
    match place + 1 {
        1 => format!("It {verb} {what}"),
        plies if plies < FAR_PLIES => format!("It {verb} {what} {plies} plies later"),
        plies => format!("It loses only in the long run, to {what} {plies} plies later"),
    }
}
