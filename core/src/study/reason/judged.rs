//! Choosing the reason for a mistake that the tables have judged. The nearest cause comes first.

use super::{Explanation, ReasonKind, Slip};
use crate::Result;
use crate::game::{Game, GameState, Move, Outcome, Position, Value};
use crate::probe::Resolver;
use crate::study::lines;

/// A mill that is forced within so many plies is what a player should have seen.
const NEAR_PLIES: usize = 5;

/// `better` is a move that keeps the outcome, which `mistake` does not.
pub(in crate::study) fn explain(
    resolver: &Resolver,
    state: &GameState,
    mistake: Move,
    better: Option<Move>,
) -> Result<Explanation> {
    let after = state.after(mistake);
    let verdict = resolver.verdict(&after)?;
    let would_win = verdict.unlimited.map(Value::outcome) == Some(Outcome::Loss);
    if verdict.value == Some(Value::DRAW) && (would_win || after.ending().is_some()) {
        let line = lines::to_the_draw(resolver, &after)?;
        return Ok(Slip::new(state, mistake, better, line).draw_rule());
    }
    let line = lines::refutation(resolver, &after)?;
    let reply = line.first().copied();
    let slip = Slip::new(state, mistake, better, line);
    let judge = Judge { resolver, state, mistake, slip: &slip };
    if let Some(found) = judge.wrong_man()? {
        return Ok(found);
    }
    let near =
        slip.open_mill().or_else(|| slip.missed_mill()).or_else(|| slip.forced_mill(NEAR_PLIES));
    if let Some(found) = near {
        return Ok(found);
    }
    if let Some(found) = judge.zugzwang(reply)? {
        return Ok(found);
    }
    if let Some(found) = judge.missed_zugzwang(better)? {
        return Ok(found);
    }
    if slip.fills_the_board() {
        return Ok(slip.draw_rule());
    }
    let is_drawn = verdict.value == Some(Value::DRAW);
    Ok(slip.by_its_moves(if is_drawn { "holds the draw with" } else { "wins with" }))
}

struct Judge<'a> {
    resolver: &'a Resolver<'a>,
    /// The one before the mistake.
    state: &'a GameState,
    mistake: Move,
    slip: &'a Slip<'a>,
}

impl Judge<'_> {
    fn game(&self) -> &Game {
        self.state.game()
    }

    fn wrong_man(&self) -> Result<Option<Explanation>> {
        let mistake = self.mistake;
        let mut others = self.state.moves();
        others
            .retain(|&mv| mv != mistake && mv.from() == mistake.from() && mv.to() == mistake.to());
        let Some(right) = lines::first_that_keeps(self.resolver, self.state, others)? else {
            return Ok(None);
        };
        let Some(outcome) = self.resolver.outcome(self.state)? else { return Ok(None) };
        let written = self.game().format_move(&self.state.position(), right);
        let text = format!("It takes the wrong man: {written} keeps the {outcome}.");
        let points = right.captures() | mistake.captures();
        Ok(Some(self.slip.beside(ReasonKind::WrongMan, text, points)))
    }

    /// Whether the side to move loses, and would not if it could pass.
    fn is_zugzwang(&self, state: &GameState) -> Result<bool> {
        let position: Position = state.position();
        let is_moving = position.mover_hand() + position.other_hand() == 0;
        if !is_moving
            || state.ending().is_some()
            || self.resolver.outcome(state)? != Some(Outcome::Loss)
        {
            return Ok(false);
        }
        // With the draw rules, a pass would also run the clock.
        let passed = self.resolver.tables().read_outcome(&position.passed())?;
        Ok(passed.is_some_and(|outcome| outcome != Outcome::Win))
    }

    fn zugzwang(&self, reply: Option<Move>) -> Result<Option<Explanation>> {
        let Some(reply) = reply else { return Ok(None) };
        let after = self.state.after(self.mistake);
        if !self.is_zugzwang(&after.after(reply))? {
            return Ok(None);
        }
        let text = format!(
            "It walks into a zugzwang: after {}, {} loses only because it must move.",
            self.game().format_move(&after.position(), reply),
            self.state.position().side(),
        );
        Ok(Some(self.slip.beside(ReasonKind::Zugzwang, text, reply.points())))
    }

    fn missed_zugzwang(&self, better: Option<Move>) -> Result<Option<Explanation>> {
        let Some(better) = better else { return Ok(None) };
        if !self.is_zugzwang(&self.state.after(better))? {
            return Ok(None);
        }
        let position = self.state.position();
        let text = format!(
            "It gives up a zugzwang: after {}, {} would lose only because it must move.",
            self.game().format_move(&position, better),
            !position.side(),
        );
        Ok(Some(self.slip.beside(ReasonKind::MissedZugzwang, text, better.points())))
    }
}
