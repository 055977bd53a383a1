//! Supervised training.

use candle_core::{Device, Tensor};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use morris_tb_core::internal::classes::{Classes, FastSet};
use morris_tb_core::internal::random::{Generator, generator};
use rand::seq::SliceRandom;

use super::{Network, StagedMove, failed};
use crate::game::Position;
use crate::lab::dataset::Example;
use crate::{Error, Job, Result};

const BATCH: usize = 256;
const PEAK_RATE: f64 = 0.004;
const WEIGHT_DECAY: f64 = 0.05;
/// The learning rate rises to its peak over this share of a run, and then falls to nothing.
const WARM_UP: f64 = 0.05;

/// One run of training: a fixed number of passes over some examples.
#[derive(Debug)]
pub struct Trainer<'a> {
    network: &'a mut Network,
    examples: Vec<(Position, StagedMove)>,
    optimiser: AdamW,
    rng: Generator,
    steps: usize,
    all_steps: usize,
    job: Job,
}

impl<'a> Trainer<'a> {
    /// Plans `epochs` passes. Examples without a legal move are left out, and so are repeats and
    /// symmetric images of earlier ones, which would teach nothing more.
    pub fn new(
        network: &'a mut Network,
        examples: &[Example],
        epochs: usize,
        seed: u64,
    ) -> Result<Self> {
        let classes = Classes::new(network.game.board());
        let mut seen = FastSet::default();
        let lesson = |example: &Example| {
            let position = example.position;
            let mv = example.legal_move(&network.game)?;
            let is_new = seen.insert([position, position.play(mv)].map(|p| classes.of(&p)));
            is_new.then(|| (position, network.choice(mv)))
        };
        let examples: Vec<(Position, StagedMove)> = examples.iter().filter_map(lesson).collect();
        if examples.is_empty() {
            return Err(Error::input("there is no example with a legal move to train on"));
        }
        let kernels = network.stages.iter().flatten().map(|layer| layer.kernel.clone()).collect();
        let settings =
            ParamsAdamW { weight_decay: WEIGHT_DECAY, beta2: 0.99, ..ParamsAdamW::default() };
        Ok(Self {
            optimiser: AdamW::new(kernels, settings).map_err(failed)?,
            rng: generator(seed, network.examples_seen.wrapping_add(1)),
            steps: 0,
            all_steps: examples.len().div_ceil(BATCH).saturating_mul(epochs),
            examples,
            network,
            job: Job::new(),
        })
    }

    /// Lets a job stop the training, and count the examples of all passes.
    #[must_use]
    pub fn with_job(self, job: &Job) -> Self {
        let passes = self.all_steps / self.examples.len().div_ceil(BATCH);
        job.begin((self.examples.len() as u64).saturating_mul(passes as u64), "examples");
        Self { job: job.clone(), ..self }
    }

    /// The network as it is now.
    pub fn network(&self) -> &Network {
        self.network
    }

    /// The number of examples in a pass.
    pub fn examples(&self) -> usize {
        self.examples.len()
    }

    /// Makes the next pass. Gives the mean loss, or `None` once all passes are made.
    pub fn epoch(&mut self) -> Result<Option<f64>> {
        if self.steps >= self.all_steps {
            return Ok(None);
        }
        self.network.frozen.take();
        self.examples.shuffle(&mut self.rng);
        let mut total = 0.0;
        for batch in self.examples.chunks(BATCH) {
            self.job.go_on()?;
            let done = (self.steps as f64 + 0.5) / self.all_steps as f64;
            self.optimiser.set_learning_rate(
                PEAK_RATE * (done / WARM_UP).min((1.0 - done) / (1.0 - WARM_UP)),
            );
            let loss = loss(self.network, batch).map_err(failed)?;
            self.optimiser.backward_step(&loss).map_err(failed)?;
            total += f64::from(loss.to_scalar::<f32>().map_err(failed)?) * batch.len() as f64;
            self.steps += 1;
            self.network.examples_seen =
                self.network.examples_seen.saturating_add(batch.len() as u64);
            self.job.advance(batch.len() as u64);
        }
        Ok(Some(total / self.examples.len() as f64))
    }
}

/// The mean cross-entropy of the whole move. Each stage is told the example's own earlier choices.
fn loss(network: &Network, batch: &[(Position, StagedMove)]) -> candle_core::Result<Tensor> {
    let stages = network.matrices()?;
    let positions: Vec<Position> = batch.iter().map(|&(position, _)| position).collect();
    let mut stream = stages[0].read(&network.inputs(&positions)?)?;
    let mut total = Tensor::new(0f32, &Device::Cpu)?;
    for (number, stage) in stages.iter().enumerate() {
        let chosen =
            Tensor::from_iter(batch.iter().map(|(_, choice)| choice[number]), &Device::Cpu)?;
        let (after, chances) = stage.run(stream)?;
        total = (total + candle_nn::loss::nll(&chances, &chosen)?)?;
        stream = match stages.get(number + 1) {
            Some(next) => next.tell(&after, &chosen)?,
            None => after,
        };
    }
    Ok(total)
}
