//! The network's most probable move, by a beam search over its three choices.

use candle_core::{Device, Tensor};

use super::{Network, STAGES, Stage, StagedMove, failed};
use crate::Result;
use crate::game::{Move, Point, Position};

/// Partial moves that are kept for each position.
const BEAM: usize = 3;
/// Positions that are answered together.
const BATCH: usize = 256;

#[derive(Clone, Copy)]
struct Partial {
    position: usize,
    /// Its row in the stream of the stage that made it.
    row: u32,
    choice: StagedMove,
    log_chance: f32,
}

impl Network {
    /// Its move in each position, with no help from the rules: it may be illegal.
    pub fn predict(&self, positions: &[Position]) -> Result<Vec<Option<Move>>> {
        let size = self.game.board().size() as u32;
        let point = |number: u32| Point::new(number as usize).filter(|_| number < size);
        let mut moves = Vec::new();
        for batch in positions.chunks(BATCH) {
            let choices = self.search(batch, |choice| choice[0] < size).map_err(failed)?;
            moves.extend(choices.into_iter().zip(batch).map(|([to, from, capture], position)| {
                let to = point(to)?;
                if self.game.must_remove(position) {
                    return Some(Move::removal(to));
                }
                Some(
                    self.game
                        .completed(position, Move::new(point(from), to, point(capture).into())),
                )
            }));
        }
        Ok(moves)
    }

    /// Its most probable legal move, or `None` if the game is over.
    pub fn choose(&self, position: &Position) -> Result<Option<Move>> {
        let legal = self.game.moves(position);
        if legal.is_empty() {
            return Ok(None);
        }
        let find =
            |start: &[u32]| legal.iter().copied().find(|&mv| self.choice(mv).starts_with(start));
        let best = self.search(&[*position], |start| find(start).is_some()).map_err(failed)?;
        Ok(best.first().and_then(|choice| find(choice)))
    }

    /// The best whole choice in each position, of those whose every beginning is `allowed`.
    fn search(
        &self,
        positions: &[Position],
        allowed: impl Fn(&[u32]) -> bool,
    ) -> candle_core::Result<Vec<StagedMove>> {
        let stages = self.frozen_stages()?;
        let mut stream = stages[0].read(&self.inputs(positions)?)?;
        let begin = |position| Partial { position, row: 0, choice: [0; STAGES], log_chance: 0.0 };
        let mut beam: Vec<Partial> = (0..positions.len()).map(begin).collect();
        for (number, stage) in stages.iter().enumerate() {
            if number > 0 {
                let rows = Tensor::from_iter(beam.iter().map(|p| p.row), &Device::Cpu)?;
                let chosen =
                    Tensor::from_iter(beam.iter().map(|p| p.choice[number - 1]), &Device::Cpu)?;
                stream = stage.tell(&stream.index_select(&rows, 0)?, &chosen)?;
            }
            let (next, chances) = stage.run(stream)?;
            let mut longer = Vec::new();
            for (row, (partial, chances)) in (0..).zip(beam.iter().zip(chances.to_vec2::<f32>()?)) {
                for (option, log_chance) in (0..).zip(chances) {
                    let mut next =
                        Partial { row, log_chance: partial.log_chance + log_chance, ..*partial };
                    next.choice[number] = option;
                    longer.extend(allowed(&next.choice[..=number]).then_some(next));
                }
            }
            let keep = if number + 1 == STAGES { 1 } else { BEAM };
            beam.clear();
            for rivals in longer.chunk_by_mut(|a, b| a.position == b.position) {
                rivals.sort_by(|a, b| b.log_chance.total_cmp(&a.log_chance));
                beam.extend(rivals.iter().take(keep));
            }
            stream = next;
        }
        Ok(beam.into_iter().map(|partial| partial.choice).collect())
    }

    fn frozen_stages(&self) -> candle_core::Result<&[Stage]> {
        if let Some(stages) = self.frozen.get() {
            return Ok(stages);
        }
        let detach = |stage: &Stage| Stage(stage.0.iter().map(Tensor::detach).collect());
        let stages = self.matrices()?.iter().map(detach).collect();
        Ok(self.frozen.get_or_init(|| stages))
    }
}
