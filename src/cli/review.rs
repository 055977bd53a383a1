//! `morris review`

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use crate::answers::{Accuracy, JudgedPly, Lesson, PlayerReport, Probe, Review, Summary};
use crate::cli::common::{self, Common, bad_input, note, say, say_json};
use crate::cli::files;
use crate::cli::probe::move_rows;
use crate::cli::report::{explained, percent, table};
use crate::game::{Phase, Side};
use crate::internal::DOUBTED_WIN;
use crate::notation::Record;
use crate::study::Estimator;
use crate::words::counted;
use crate::{Tables, study};

/// The most bytes in a file of games.
const FILE_BYTES: u64 = 16 << 20;
/// The most rule sets whose tables stay open.
const OPEN_RULE_SETS: usize = 8;
/// The most commands that are advised for the tables that are missing.
const MOST_ADVICE: usize = 5;
/// The engine's usual time for the moves that no table covers.
pub const ENGINE_MS: u64 = 5000;

/// Find the moves of recorded games that changed the outcome
#[derive(clap::Args)]
pub struct Args {
    /// The games; - is standard input
    file: PathBuf,
    /// Review only the Nth game of the file
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,
    /// Instead, give each player's totals
    #[arg(long, conflicts_with_all = ["mistakes", "annotate"])]
    summary: bool,
    /// List only the mistakes
    #[arg(long, conflicts_with = "annotate")]
    mistakes: bool,
    /// Instead, write the games back, with marks, reasons and better lines
    #[arg(long, conflicts_with = "json")]
    annotate: bool,
    /// Where they go [default: standard output]
    #[arg(long, value_name = "FILE", requires = "annotate")]
    out: Option<PathBuf>,
    /// The engine's time in all, for the moves that no table covers; 0 leaves them unjudged
    #[arg(long, value_name = "MS", default_value_t = ENGINE_MS)]
    time_ms: u64,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let text = common::read_text(&args.file, FILE_BYTES)?;
    let records = common.records(&text)?;
    let chosen: Box<dyn Iterator<Item = (usize, Record)>> = match args.game {
        Some(number) => Box::new([(number.get(), records.numbered(number.get())?)].into_iter()),
        None => Box::new((1..).zip(records)),
    };
    let output = files::output(args.out.unwrap_or(files::STANDARD.into()))?;
    let mut annotated = args.annotate.then(|| files::begin(&output)).transpose()?;
    let mut summary = Summary::default();
    let mut opened = HashMap::new();
    let mut faults = 0;
    let mut unjudged = 0;
    let mut estimated = 0;
    let mut estimator = Estimator::new(Duration::from_millis(args.time_ms));
    let mut advice = BTreeSet::new();
    for (number, record) in chosen {
        let game = record.history().game();
        if opened.len() > OPEN_RULE_SETS {
            opened.clear();
        }
        let tables = match opened.entry((game.identity(), game.rules().men)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(common.tables(game)?),
        };
        let judge = if args.summary { study::review_briefly } else { study::review };
        let mut plies = judge(tables, record.history())?;
        estimator.judge(record.history(), &mut plies)?;
        estimated += plies.iter().filter(|ply| ply.estimate.is_some()).count();
        let mut review = Review::of_plies(tables, number, &record, &plies)?;
        unjudged += review.unjudged;
        if review.unjudged > 0 && advice.len() < MOST_ADVICE && lacks_tables(tables, &record)? {
            advice.insert(tables.build_command(game));
        }
        if args.mistakes {
            review.plies.retain(|ply| ply.mistake || ply.seems_a_mistake());
        }
        match &mut annotated {
            Some(out) => writeln!(out, "{}", study::annotated(&record, &plies))?,
            None if args.summary => summary.add(&record, &review),
            None if common.json => say_json(&review)?,
            None => say(rows(&review, &record).join("\n"))?,
        }
        for warning in record.warnings() {
            note(format!("warning: game {number}, {warning}"));
        }
        if let Some(fault) = record.fault() {
            let advice =
                if record.lacks_rules() { "; --variant judges it all the same" } else { "" };
            note(format!("game {number}, {fault}{advice}"));
            faults += 1;
        }
    }
    // A game that was read only in part would be written only in part.
    if let Some(out) = annotated.take()
        && (faults == 0 || output.is_standard_output())
    {
        out.finish()?;
    }
    if args.summary {
        if common.json { say_json(&summary) } else { show_summary(&summary) }?;
    }
    if unjudged > 0 {
        note(format_args!("Moves that no table judges: {unjudged}."));
    }
    if estimated > 0 {
        let more = if estimated < unjudged { " --time-ms gives it time for more." } else { "" };
        note(format_args!("The engine has estimated {estimated} of them.{more}"));
    }
    for command in advice {
        note(format_args!("`{command}` makes the tables."));
    }
    if faults > 0 { Err(bad_input(format!("games read only in part: {faults}"))) } else { Ok(()) }
}

/// Whether a build would add to the tables of a game's positions.
fn lacks_tables(tables: &Tables, record: &Record) -> Result<bool> {
    let history = record.history();
    let limited = tables.limited(history.game().rules());
    for position in history.positions() {
        let outcome = match &limited {
            Some(limited) => limited.outcome(position, 0)?,
            None => tables.read_outcome(position)?,
        };
        if outcome.is_none() {
            return Ok(true);
        }
    }
    Ok(false)
}

fn show_summary(summary: &Summary) -> Result<()> {
    let accuracy = |of: Option<&Accuracy>| {
        of.map_or_else(
            || "-".to_owned(),
            |of| percent((of.judged - of.mistakes) as u64, of.judged as u64),
        )
    };
    let row = |player: &PlayerReport| {
        let [placing, moving, flying] = [Phase::Placing, Phase::Moving, Phase::Flying]
            .map(|phase| accuracy(player.phases.get(&phase)));
        [
            player.name.clone(),
            player.games.to_string(),
            player.score.to_string(),
            player.all.moves.to_string(),
            player.all.judged.to_string(),
            player.wins_thrown_away.to_string(),
            player.draws_thrown_away.to_string(),
            placing,
            moving,
            flying,
        ]
    };
    let heading = [
        "Player",
        "games",
        "score",
        "moves",
        "judged",
        "wins thrown",
        "draws thrown",
        "placing",
        "moving",
        "flying",
    ];
    table(heading, summary.players.iter().map(row))?;
    say("The last three are the shares of the judged moves that kept the outcome.")?;
    for PlayerReport { name, estimated, estimated_mistakes, .. } in &summary.players {
        if *estimated > 0 {
            let moves = counted(*estimated, "other move");
            say(format!(
                "By the engine's estimate, {name} went wrong in {estimated_mistakes} of {moves}."
            ))?;
        }
    }
    Ok(())
}

/// The lines of text for one game.
pub fn rows(review: &Review, record: &Record) -> Vec<String> {
    let history = record.history();
    let mut rows = vec![format!("Game {} ({}): {}", review.game, review.variant, record.title())];
    for ply in &review.plies {
        let JudgedPly { number, side, mv, mistake, decisive, better, lesson, estimate, .. } = ply;
        let before = explained(ply.before, ply.unlimited_before, ply.limited_before, None);
        let after = explained(ply.after, ply.unlimited_after, ply.limited_after, None);
        let weight = if *decisive { "; this decided the game" } else { "" };
        let verdict = match estimate {
            _ if *mistake => format!("mistake: it was {before}{weight}"),
            Some(estimate) if estimate.mistake => {
                format!(
                    "estimate: seems a mistake, as {} falls to {}",
                    score(estimate.before),
                    score(estimate.after)
                )
            }
            Some(estimate) => format!("estimate: {}", score(estimate.after)),
            None => String::new(),
        };
        let row = format!("{number:>4}. {side} {mv:<10} {after:<10} {verdict}");
        rows.push(row.trim_end().to_owned());
        rows.extend(match estimate {
            Some(estimate) => lesson_rows(&estimate.lesson, &estimate.better),
            None => lesson_rows(lesson, better),
        });
    }
    if let Some(choices @ Probe { unfinished: Some(begun), .. }) = &review.unfinished {
        rows.push(format!("{} has yet to capture after {begun}:", history.position().side()));
        rows.extend(move_rows(choices));
    }
    rows.extend(history.ending().map(|ending| ending.to_string()));
    rows.push(closing_line(review, history.moves().len()));
    if review.plies.iter().any(|ply| ply.estimate.is_some()) {
        let [white, black] = [Side::White, Side::Black].map(|side| {
            review.plies.iter().filter(|ply| ply.side == side && ply.seems_a_mistake()).count()
        });
        rows.push(format!("Mistakes by the engine's estimate: White {white}, Black {black}"));
    }
    rows.push(String::new());
    rows
}

/// An estimate in men, as in `+0.35`.
fn score(number: i32) -> String {
    if number.abs() < DOUBTED_WIN {
        return format!("{:+.2}", f64::from(number) / 100.0);
    }
    if number > 0 { "a win" } else { "a loss" }.to_owned()
}

fn lesson_rows(lesson: &Lesson, better: &[String]) -> Vec<String> {
    let why = lesson.reason.as_ref().map(|reason| reason.text.clone()).unwrap_or_default();
    let parts =
        [("why", why), ("refutation", lesson.refutation.join(" ")), ("better", better.join(" "))];
    let filled = parts.into_iter().filter(|(_, text)| !text.is_empty());
    filled.map(|(label, text)| format!("            {label}: {text}")).collect()
}

fn closing_line(review: &Review, plies: usize) -> String {
    let white = review.mistakes(Side::White);
    let black = review.mistakes(Side::Black);
    let mistakes = format!("Mistakes: White {white}, Black {black}");
    match review.unjudged {
        0 if plies == 0 && review.error.is_some() => "No move was read.".to_owned(),
        0 => mistakes,
        unjudged if unjudged == plies => "No move could be judged by a table.".to_owned(),
        unjudged => {
            format!(
                "{mistakes}; {unjudged} of {} could not be judged by a table",
                counted(plies, "move")
            )
        }
    }
}
