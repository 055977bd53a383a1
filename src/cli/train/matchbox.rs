//! `morris train matchbox`

use anyhow::Result;
use clap::ValueEnum;

use super::{HELD_OUT, LearnerArgs, curve, draw, sample};
use crate::Tables;
use crate::answers::{MatchboxCurve, MatchboxRound};
use crate::cli::common::{Common, bad_input, note, say_json};
use crate::cli::progress::Display;
use crate::cli::report::{percent, percentage, table};
use crate::lab::dataset::SplitPart;
use crate::lab::matchbox::{Goal, Matchbox};
use crate::lab::{HeldOut, Tally};
use crate::words::counted;

/// Train boxes of beads by self-play
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    shared: LearnerArgs,
    /// Games to play
    #[arg(long, default_value_t = 1_000_000)]
    games: u64,
    /// Play only the placing phase, and judge it in this way
    #[arg(long, value_enum, value_name = "JUDGE", num_args = 0..=1, default_missing_value = "men")]
    opening: Option<Judge>,
    /// Report this many times, each on an equal share of the games
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=1000))]
    rounds: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum Judge {
    /// The side with more men has won
    Men,
    /// The tables say who has won
    Value,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let shared = &args.shared;
    let plot = shared.check()?;
    let tables = common.tables(&game)?;
    let mut learner = open(&tables, &args)?;
    let exam = exam(&tables, learner.goal())?;
    let mut training = MatchboxCurve::default();
    training.add(&learner, Tally::default(), &exam);
    let display = Display::new();
    display.job.begin(args.games, "games");
    let mut left = args.games;
    for rounds_left in (1..=args.rounds.min(args.games)).rev() {
        let games = left / rounds_left;
        let results = learner.train(&tables, games, shared.seed, &display.job)?;
        left -= games;
        learner.save(&shared.out)?;
        training.add(&learner, results, &exam);
    }
    display.clear();
    if args.games == 0 {
        learner.save(&shared.out)?;
    }
    let rounds = &training.curve;
    if common.json { say_json(&training) } else { show(rounds) }?;
    let share = |count: fn(&Tally) -> u64| {
        move |r: &MatchboxRound| percentage(count(&r.results), r.results.total())
    };
    let curves = [
        curve(
            "keeps the value",
            rounds,
            |r| r.games,
            |r| percentage(r.held_out.keeps_value, r.held_out.critical),
        ),
        curve("White wins", rounds, |r| r.games, share(|results| results.wins)),
        curve("Black wins", rounds, |r| r.games, share(|results| results.losses)),
        curve("draws", rounds, |r| r.games, share(|results| results.draws)),
    ];
    draw(plot, &format!("A matchbox learns {}", game.name()), "games", &curves)
}

fn open(tables: &Tables, args: &Args) -> Result<Matchbox> {
    let goal = match args.opening {
        None => Goal::Game,
        Some(Judge::Men) => Goal::OpeningMen,
        Some(Judge::Value) => Goal::OpeningValue,
    };
    let path = &args.shared.out;
    if !path.exists() {
        return Ok(Matchbox::new(tables.game(), goal));
    }
    let learner = Matchbox::load(tables.game(), path)?;
    if learner.goal() != goal {
        let option = match learner.goal() {
            Goal::OpeningMen => "with --opening men",
            Goal::OpeningValue => "with --opening value",
            _ => "without --opening",
        };
        return Err(bad_input(format!("{} was trained {option}, and goes on so", path.display())));
    }
    note(format_args!("Going on from {}.", counted(learner.games(), "game")));
    Ok(learner)
}

/// Positions of other games than the learner's. There are none unless the game is solved.
fn exam(tables: &Tables, goal: Goal) -> Result<HeldOut> {
    let mut examples = Vec::new();
    match tables.outcome(&tables.game().start())? {
        Some(_) => examples = sample(tables, SplitPart::Test, HELD_OUT, 0)?,
        None => note(format_args!(
            "Scoring the learner needs the game's tables; `{}` makes them.",
            tables.build_command(tables.game())
        )),
    }
    examples.retain(|example| goal == Goal::Game || example.position.mover_hand() > 0);
    Ok(HeldOut::new(tables, examples)?)
}

fn show(rounds: &[MatchboxRound]) -> Result<()> {
    let row = |&MatchboxRound { games, results, boxes, held_out, .. }| {
        [
            games.to_string(),
            results.wins.to_string(),
            results.losses.to_string(),
            results.draws.to_string(),
            boxes.to_string(),
            percent(held_out.keeps_value, held_out.critical),
        ]
    };
    table(
        ["Games", "White wins", "Black wins", "draws", "boxes", "keeps the value"],
        rounds.iter().map(row),
    )
}
