//! The rules that generate moves.

use std::ops::ControlFlow;

use super::{FullBoard, Game, Move, Outcome, Point, PointSet, Position};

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
                visit(Some(from), (self.board().neighbours(from) & empty) | anywhere);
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
                |from, to| visit(Some(from), to),
            );
        }
        for to in ends {
            for from in men {
                visit(Some(from), to)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Whether this path is a legal move that captures nothing. The mover must have enough men.
    #[inline(always)]
    pub(crate) fn is_quiet_move(
        &self,
        position: &Position,
        from: Option<Point>,
        to: Point,
    ) -> bool {
        let reaches = match from {
            None => position.mover_hand() > 0,
            Some(from) => {
                self.rules().may_move(position.mover_hand())
                    && position.mover().contains(from)
                    && (self.board().neighbours(from).contains(to)
                        || self.rules().flies(position.mover_total(), position.mover_hand()))
            }
        };
        reaches && self.empty(position).contains(to) && self.captures_owed(position, from, to) == 0
    }

    /// How many men the mover must take when it brings a man from `from` to `to`.
    #[inline(always)]
    pub fn captures_owed(&self, position: &Position, from: Option<Point>, to: Point) -> usize {
        match self.board().mills_at(position.mover() - from, to) {
            0 => 0,
            mills => self.rules().captures(mills, position.other().len()),
        }
    }

    /// Calls `visit` with every legal move, in a fixed order.
    #[inline]
    pub fn for_each_move(&self, position: &Position, mut visit: impl FnMut(Move)) {
        let completions = self.board().lookup().completions(position.mover());
        self.for_each_origin(position, |from, targets| {
            for to in targets {
                let may_close = completions.contains(to);
                let owed = if may_close { self.captures_owed(position, from, to) } else { 0 };
                match owed {
                    0 => visit(Move::new(from, to, PointSet::EMPTY)),
                    1 => {
                        for man in self.capturable(position.other()) {
                            visit(Move::new(from, to, man.into()));
                        }
                    }
                    _ => {
                        for men in self.capture_sets(position.other(), owed) {
                            visit(Move::new(from, to, men));
                        }
                    }
                }
            }
        });
    }

    /// Every set of `count` men that can be taken from `victims`, one after another.
    pub(crate) fn capture_sets(&self, victims: PointSet, count: usize) -> Vec<PointSet> {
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
        if reach.is_empty() {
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
