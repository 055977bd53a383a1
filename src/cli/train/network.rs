//! `morris train network`

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{HELD_OUT, LearnerArgs, curve, draw, sample};
use crate::answers::{NetworkCurve, NetworkEpoch};
use crate::cli::common::{Common, bad_input, note, say, say_json};
use crate::cli::dataset::input::Input;
use crate::cli::files;
use crate::cli::progress::Display;
use crate::cli::report::{percent, percentage, table, warn_of_partial_tables};
use crate::lab::dataset::{Example, Split, SplitPart};
use crate::lab::network::{Network, Trainer};
use crate::lab::{Answers, HeldOut};
use crate::words::{counted, grouped};
use crate::{Game, Position, Tables};

/// The most examples that are held in memory.
const MOST_EXAMPLES: u32 = 20_000_000;
/// Of a larger test part, evenly spaced examples are used.
const MOST_HELD_OUT: usize = 2 * HELD_OUT;

/// Train a policy network on examples of moves
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    shared: LearnerArgs,
    /// NNMM lines, whose test part is held out [default: best moves from the tables]
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// Without --data, the number of positions to draw from the tables
    #[arg(long, conflicts_with = "data", default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1..=2_000_000))]
    count: u32,
    /// Score on the test part of this file instead
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// Passes over the examples; 0 only scores
    #[arg(long, default_value_t = 12)]
    epochs: u16,
    /// Units in the stream of a new network
    #[arg(long, default_value_t = 256)]
    width: usize,
    /// Residual blocks before the first choice of a new network
    #[arg(long, default_value_t = 3)]
    depth: usize,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let shared = &args.shared;
    let plot = shared.check()?;
    args.data.iter().chain(&args.test).try_for_each(files::input)?;
    let tables = common.tables(&game)?;
    let mut network = if shared.out.exists() {
        Network::load(&game, &shared.out)?
    } else if args.epochs == 0 {
        return Err(bad_input(format!("there is no {} to score", shared.out.display())));
    } else {
        Network::new(&game, args.width, args.depth, shared.seed)?
    };
    warn_of_partial_tables(common, &game)?;
    let (train, test) = examples(&tables, &args)?;
    let exam = HeldOut::new(&tables, test)?;
    let positions: Vec<Position> = exam.examples().iter().map(|e| e.position).collect();
    let mut training = NetworkCurve::new(&exam);
    let mut examine = |network: &Network, loss| -> Result<Answers> {
        let score = exam.score(network.predict(&positions)?);
        training.add(network.examples_seen(), loss, score);
        Ok(score)
    };
    examine(&network, None)?;
    if args.epochs > 0 {
        let weights = network.weights();
        let trainer = Trainer::new(&mut network, &train, args.epochs.into(), shared.seed)?;
        let used = trainer.examples();
        note(format_args!(
            "Training {} on {}, leaving out {} as repeated or illegal.",
            counted(weights, "weight"),
            counted(used, "example"),
            grouped((train.len() - used) as u64)
        ));
        let display = Display::new();
        let mut trainer = trainer.with_job(&display.job);
        while let Some(loss) = trainer.epoch()? {
            trainer.network().save(&shared.out)?;
            let Answers { same_move, positions, .. } = examine(trainer.network(), Some(loss))?;
            display.job.working_on(format_args!(
                "loss {loss:.3}, same move {}",
                percent(same_move, positions)
            ));
        }
    }
    if common.json { say_json(&training) } else { show(&training) }?;
    let NetworkCurve { curve: epochs, labels, .. } = &training;
    let curves = [
        curve(
            "keeps the value",
            epochs,
            |e| e.examples,
            |e| percentage(e.held_out.keeps_value, e.held_out.critical),
        ),
        curve(
            "legal",
            epochs,
            |e| e.examples,
            |e| percentage(e.held_out.legal, e.held_out.positions),
        ),
        curve(
            "same move",
            epochs,
            |e| e.examples,
            |e| percentage(e.held_out.same_move, e.held_out.positions),
        ),
        curve(
            "the data keep it",
            epochs,
            |e| e.examples,
            |_| percentage(labels.keeps_value, labels.critical),
        ),
        curve(
            "chance keeps it",
            epochs,
            |e| e.examples,
            |_| exam.chance().map(|share| share * 100.0),
        ),
    ];
    draw(plot, &format!("A network learns {}", game.name()), "examples seen", &curves)
}

/// The examples to train on, and those held out.
fn examples(tables: &Tables, args: &Args) -> Result<(Vec<Example>, Vec<Example>)> {
    let (train, test) = match &args.data {
        Some(path) => read(tables.game(), path)?,
        None if args.epochs == 0 => Default::default(),
        None => {
            (sample(tables, SplitPart::Train, args.count as usize, args.shared.seed)?, Vec::new())
        }
    };
    let test = match (&args.test, &args.data) {
        (Some(path), _) => read(tables.game(), path)?.1,
        (None, Some(_)) => test,
        (None, None) => sample(tables, SplitPart::Test, HELD_OUT, 0)?,
    };
    if test.is_empty() {
        note("No position is in the test part, so there are no scores; --test names more.");
    }
    let stride = test.len().div_ceil(MOST_HELD_OUT).max(1);
    Ok((train, test.into_iter().step_by(stride).collect()))
}

/// A file's training and test parts.
fn read(game: &Game, path: &Path) -> Result<(Vec<Example>, Vec<Example>)> {
    let mut input = Input::open(game, path)?;
    let mut all = Vec::new();
    while let Some(lines) = input.batch(1 << 16)? {
        all.extend(lines.into_iter().flat_map(|line| line.example));
        if all.len() > MOST_EXAMPLES as usize {
            return Err(bad_input(format!("{} has over {MOST_EXAMPLES} lines", path.display())));
        }
    }
    input.close()?;
    let split = Split::new(game);
    Ok(all.into_iter().partition(|example| split.part(&example.position) == SplitPart::Train))
}

fn show(training: &NetworkCurve) -> Result<()> {
    let NetworkCurve { curve: epochs, labels, chance_keeps_value: chance, .. } = training;
    let row = |NetworkEpoch { examples, loss, held_out: score, .. }: &NetworkEpoch| {
        [
            examples.to_string(),
            loss.map_or_else(|| "-".to_owned(), |loss| format!("{loss:.3}")),
            percent(score.legal, score.positions),
            percent(score.same_move, score.positions),
            percent(score.keeps_value, score.critical),
        ]
    };
    table(["Examples", "loss", "legal", "same move", "keeps the value"], epochs.iter().map(row))?;
    say(format!(
        "\nHeld out: {}, {} known to be critical.",
        counted(labels.positions, "position"),
        grouped(labels.critical)
    ))?;
    let Some(chance) = chance else { return Ok(()) };
    let data = percent(labels.keeps_value, labels.critical);
    say(format!(
        "There the data's moves keep the value in {data}, random ones in {:.2}%.",
        chance * 100.0
    ))
}
