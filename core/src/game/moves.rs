//! The rules that generate moves.

use std::ops::ControlFlow;

use super::ply::Effects;
use super::rules::Toll;
use super::{Ban, FullBoard, Game, Move, Outcome, Point, PointSet, Position, SwingBan};

impl Game {
    /// The points with no man.
    #[inline]
    pub fn empty(&self, position: &Position) -> PointSet {
        self.board().points() - position.occupied()
    }

    /// Those of a side's men on the board that a mill may take.
    #[inline]
    pub fn capturable(&self, victims: PointSet) -> PointSet {
        if self.rules().take_from_mills {
            return victims;
        }
        let loose = victims - self.board().in_mills(victims);
        if loose.is_empty() { victims } else { loose }
    }

    /// Calls `visit` with each place that the mover can take a man from, `None` being the hand,
    /// and the points that this man can reach.
    #[inline(always)]
    pub fn for_each_origin(
        &self,
        position: &Position,
        mut visit: impl FnMut(Option<Point>, PointSet),
    ) {
        let rules = self.rules();
        let empty = self.empty(position);
        let men = position.mover_total();
        if rules.too_few(men) {
            return;
        }
        if position.mover_hand() > 0 {
            visit(None, empty);
        }
        if rules.may_move(position.mover_hand()) {
            let flies = rules.flies(men, position.mover_hand());
            let anywhere = if flies { empty } else { PointSet::EMPTY };
            for from in position.mover() {
                let banned = position.mover_ban().filter(|ban| ban.from == from).map(|ban| ban.to);
                visit(Some(from), ((self.board().neighbours(from) & empty) | anywhere) - banned);
            }
        }
    }

    /// The paths of [`Game::for_each_origin`] that end on `ends`, one at a time and in another
    /// order, until `visit` breaks off. The mover must have enough men.
    #[inline(always)]
    #[doc(hidden)]
    pub fn try_paths(
        &self,
        position: &Position,
        ends: PointSet,
        mut visit: impl FnMut(Option<Point>, Point) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let rules = self.rules();
        let ends = ends - position.occupied();
        let men = position.mover();
        if position.mover_hand() > 0 {
            for to in ends {
                visit(None, to)?;
            }
        }
        if !rules.may_move(position.mover_hand()) {
            return ControlFlow::Continue(());
        }
        if !rules.flies(position.mover_total(), position.mover_hand()) {
            return self.board().lookup().try_steps(
                men,
                ends,
                #[inline(always)]
                |from, to| {
                    if is_banned(position, from, to) {
                        return ControlFlow::Continue(());
                    }
                    visit(Some(from), to)
                },
            );
        }
        for to in ends {
            for from in men {
                if !is_banned(position, from, to) {
                    visit(Some(from), to)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Whether a move's path is legal, and captures nothing. The mover must have enough men.
    #[inline(always)]
    pub(crate) fn is_quiet_move(&self, position: &Position, mv: Move) -> bool {
        let from = mv.from();
        let Some(to) = mv.to() else { return false };
        let reaches = match from {
            None => position.mover_hand() > 0,
            Some(from) => {
                self.rules().may_move(position.mover_hand())
                    && position.mover().contains(from)
                    && !is_banned(position, from, to)
                    && (self.board().neighbours(from).contains(to)
                        || self.rules().flies(position.mover_total(), position.mover_hand()))
            }
        };
        reaches && self.empty(position).contains(to) && !self.is_capture(position, from, to)
    }

    /// What the other side loses when the mover brings a man from `from` to `to`.
    #[inline(always)]
    pub(crate) fn toll(&self, position: &Position, from: Option<Point>, to: Point) -> Toll {
        match self.board().mills_at(position.mover() - from, to) {
            0 => Toll::NONE,
            mills => {
                let hand = if from.is_none() { position.other_hand() } else { 0 };
                self.rules().toll(mills, position.other().len(), hand)
            }
        }
    }

    /// How many men the mover must take from the board when it brings a man from `from` to `to`.
    #[inline(always)]
    pub fn captures_owed(&self, position: &Position, from: Option<Point>, to: Point) -> usize {
        self.toll(position, from, to).board
    }

    /// Whether that path takes a man, from the board or the hand.
    #[inline(always)]
    pub(crate) fn is_capture(&self, position: &Position, from: Option<Point>, to: Point) -> bool {
        self.toll(position, from, to) != Toll::NONE
    }

    /// Whether the turn is to take a man from a full board.
    #[inline]
    pub fn must_remove(&self, position: &Position) -> bool {
        self.rules().full_board == FullBoard::Remove
            && self.empty(position).is_empty()
            && !self.rules().too_few(position.mover_total())
    }

    /// Calls `visit` with every legal move, in a fixed order.
    #[inline]
    pub fn for_each_move(&self, position: &Position, mut visit: impl FnMut(Move)) {
        if self.must_remove(position) {
            return self.capturable(position.other()).map(Move::removal).for_each(visit);
        }
        let completions = self.board().lookup().completions(position.mover());
        self.for_each_origin(position, |from, targets| {
            for to in targets {
                let mut take = |men| visit(self.completed(position, Move::new(from, to, men)));
                let may_close = completions.contains(to);
                let owed = if may_close { self.captures_owed(position, from, to) } else { 0 };
                match owed {
                    0 => take(PointSet::EMPTY),
                    1 => self.capturable(position.other()).for_each(|man| take(man.into())),
                    _ => self.capture_sets(position.other(), owed).into_iter().for_each(take),
                }
            }
        });
    }

    /// The legal move that has the points of `mv`, if there is one.
    ///
    /// ```
    /// use morris_tb_core::game::PointSet;
    /// use morris_tb_core::{Game, Move};
    ///
    /// let game = Game::named("dooz")?;
    /// let position = game.parse_position("start moves a1 d6 d1 d2")?;
    /// let mill = Move::new(None, game.board().point("g1").unwrap(), PointSet::EMPTY);
    /// assert_eq!(game.legal_move(&position, mill).unwrap().hand_captures(), 1);
    /// # Ok::<(), morris_tb_core::Error>(())
    /// ```
    pub fn legal_move(&self, position: &Position, mv: Move) -> Option<Move> {
        let mut found = None;
        self.for_each_move(position, |legal| {
            if legal.has_points_of(mv) {
                found = Some(legal);
            }
        });
        found
    }

    /// A move with all that the rules add to its points. It does not check that the move is legal.
    #[inline(always)]
    #[doc(hidden)]
    pub fn completed(&self, position: &Position, mv: Move) -> Move {
        if self.rules().adds_to_moves() { mv.with_effects(self.effects(position, mv)) } else { mv }
    }

    #[inline(never)]
    fn effects(&self, position: &Position, mv: Move) -> Effects {
        let toll = mv.to().map_or(Toll::NONE, |to| self.toll(position, mv.from(), to));
        let is_swing = |(from, to)| self.is_swing(position.mover(), from, to);
        let own = (position.mover() - mv.from()) | mv.to();
        let is_lifted = |ban| !self.ban_holds(ban, position.other() - mv.captures(), own);
        Effects {
            hand_captures: toll.hand,
            sets_ban: self.rules().swing_ban != SwingBan::Off
                && mv.from().zip(mv.to()).is_some_and(is_swing),
            lifts_ban: position.other_ban().is_some_and(is_lifted),
        }
    }

    /// Every set of `count` men that can be taken from `victims`, one after another.
    #[doc(hidden)]
    pub fn capture_sets(&self, victims: PointSet, count: usize) -> Vec<PointSet> {
        let mut sets = vec![PointSet::EMPTY];
        for _ in 0..count {
            let one_more = |&set| self.capturable(victims - set).map(move |man| set | man);
            sets = sets.iter().flat_map(one_more).collect();
            sets.sort_by_key(|set: &PointSet| set.bits());
            sets.dedup();
        }
        sets
    }

    /// Every legal move. [`Position::play`] plays one.
    ///
    /// ```
    /// let game = morris_tb_core::Game::standard();
    /// let position = game.parse_position("start moves a1 d6 d1 d2")?;
    /// let moves = game.moves(&position);
    ///
    /// // There are 20 empty points. g1 closes a mill, and may take either of Black's men.
    /// assert_eq!(moves.len(), 21);
    /// let capture = moves.into_iter().find(|mv| !mv.captures().is_empty()).unwrap();
    /// assert_eq!(game.format_move(&position, capture), "g1xd6");
    /// assert_eq!(position.play(capture).mover().len(), 1);
    /// # Ok::<(), morris_tb_core::Error>(())
    /// ```
    pub fn moves(&self, position: &Position) -> Vec<Move> {
        let mut moves = Vec::new();
        self.for_each_move(position, |mv| moves.push(mv));
        moves
    }

    /// Calls `visit` with each position from which a slide or flight without a capture leads here.
    #[inline(always)]
    pub fn for_each_unmove(&self, position: &Position, mut visit: impl FnMut(Position)) {
        // Lines run both ways, so these are the last mover's moves, played backwards.
        let hands = [position.other_hand(), position.mover_hand()];
        let with_men = |men| Position::from_parts([men, position.mover()], hands, !position.side());
        let turned = with_men(position.other());
        if self.rules().too_few(turned.mover_total()) {
            return;
        }
        // A man in a mill has just closed it, and so has taken a man, if there was one.
        let captures = self.rules().captures(1, turned.other().len()) > 0;
        let in_mills = self.board().lookup().completions(turned.mover());
        let excluded = if captures { in_mills } else { PointSet::EMPTY };
        let _ = self.try_paths(
            &turned,
            self.board().points(),
            #[inline(always)]
            |man, source| {
                if let Some(man) = man
                    && !excluded.contains(man)
                {
                    visit(with_men((position.other() - man) | source));
                }
                ControlFlow::Continue(())
            },
        );
    }

    /// The result for the mover if it has no legal move, and so the game is over.
    #[inline]
    pub fn final_outcome(&self, position: &Position) -> Option<Outcome> {
        let mut reach = PointSet::EMPTY;
        self.for_each_origin(position, |_, targets| reach |= targets);
        if reach.is_empty() && !self.must_remove(position) {
            Some(self.stuck(position.mover_total(), position.occupied().len()))
        } else {
            None
        }
    }

    /// The result for a mover with `men` in all and no move, when `occupied` points are taken.
    #[inline]
    #[doc(hidden)]
    pub fn stuck(&self, men: usize, occupied: usize) -> Outcome {
        let drawn = !self.rules().too_few(men)
            && occupied == self.board().size()
            && self.rules().full_board == FullBoard::Draw;
        if drawn { Outcome::Draw } else { Outcome::Loss }
    }

    /// The number of move sequences of `depth` plies. Repetition does not end a sequence.
    ///
    /// ```
    /// let game = morris_tb_core::Game::standard();
    /// assert_eq!(game.perft(&game.start(), 2), 24 * 23);
    /// ```
    pub fn perft(&self, position: &Position, depth: u8) -> u64 {
        if depth == 0 {
            return 1;
        }
        let mut count = 0;
        if depth == 1 {
            self.for_each_move(position, |_| count += 1);
        } else {
            self.for_each_move(position, |mv| count += self.perft(&position.play(mv), depth - 1));
        }
        count
    }
}

#[inline(always)]
fn is_banned(position: &Position, from: Point, to: Point) -> bool {
    position.mover_ban() == Some(Ban { from, to })
}
