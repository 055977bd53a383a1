//! `morris review`

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use morris_tb::answers::{Accuracy, JudgedPly, PlayerReport, Probe, Review, Summary};
use morris_tb::game::{Phase, Side};
use morris_tb::notation::Record;
use morris_tb::output::Writer;
use morris_tb::study;

use crate::common::{self, Common, bad_input, note, say, say_json};
use crate::files;
use crate::probe::move_rows;
use crate::report::{limit_remark, note_ignored_limit, percent, table};

/// The most bytes in a file of games.
const FILE_BYTES: u64 = 16 << 20;
/// The most rule sets whose tables stay open.
const OPEN_RULE_SETS: usize = 8;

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
    /// Instead, write the games back, with marks, values and better lines
    #[arg(long, conflicts_with = "json")]
    annotate: bool,
    /// Where they go [default: standard output]
    #[arg(long, value_name = "FILE", requires = "annotate")]
    out: Option<PathBuf>,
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
    let mut ignored_limit = None;
    for (number, record) in chosen {
        let game = record.history().game();
        if opened.len() > OPEN_RULE_SETS {
            opened.clear();
        }
        let tables = match opened.entry((game.identity(), game.rules().men)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(common.tables(game)?),
        };
        let mut review = Review::new(tables, number, &record)?;
        unjudged += review.unjudged();
        let lacks_limit =
            |ply: &JudgedPly| ply.limited_before.is_none() && ply.outcomes().is_some();
        if game.rules().move_limits().is_some() && review.plies.iter().any(lacks_limit) {
            ignored_limit.get_or_insert_with(|| game.clone());
        }
        if args.mistakes {
            review.plies.retain(|ply| ply.mistake);
        }
        match &mut annotated {
            Some(out) => writeln!(out, "{}", study::annotate(tables, &record)?)?,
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
    annotated
        .filter(|_| faults == 0 || output.is_standard_output())
        .map(Writer::finish)
        .transpose()?;
    if args.summary {
        if common.json { say_json(&summary) } else { show_summary(&summary) }?;
    }
    ignored_limit.inspect(|game| note_ignored_limit(common, game));
    if unjudged > 0 {
        note(format_args!(
            "Moves that no table judges: {unjudged}. `morris build` makes the tables."
        ));
    }
    if faults > 0 { Err(bad_input(format!("games read only in part: {faults}"))) } else { Ok(()) }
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
        "wins thrown",
        "draws thrown",
        "placing",
        "moving",
        "flying",
    ];
    table(heading, summary.players.iter().map(row))?;
    say("The last three are the shares of the judged moves that kept the outcome.")
}

/// The lines of text for one game.
pub fn rows(review: &Review, record: &Record) -> Vec<String> {
    let history = record.history();
    let mut rows = vec![format!("Game {} ({}): {}", review.game, review.variant, record.title())];
    for JudgedPly {
        number,
        side,
        mv,
        before,
        after,
        limited_before,
        limited_after,
        mistake,
        decisive,
        better,
        ..
    } in &review.plies
    {
        let before = format!("{before}{}", limit_remark(*before, *limited_before, None));
        let after = format!("{after}{}", limit_remark(*after, *limited_after, None));
        let weight = if *decisive { "; this decided the game" } else { "" };
        let verdict =
            if *mistake { format!("mistake: it was {before}{weight}") } else { String::new() };
        let row = format!("{number:>4}. {side} {mv:<10} {after:<10} {verdict}");
        rows.push(row.trim_end().to_owned());
        if !better.is_empty() {
            rows.push(format!("            better: {}", better.join(" ")));
        }
    }
    if let Some(choices @ Probe { unfinished: Some(begun), .. }) = &review.unfinished {
        rows.push(format!("{} has yet to capture after {begun}:", history.position().side()));
        rows.extend(move_rows(choices));
    }
    rows.extend(history.ending().map(|ending| ending.to_string()));
    let [white, black] = [Side::White, Side::Black].map(|side| review.mistakes(side));
    rows.push(match history.moves().is_empty() && review.error.is_some() {
        true => "No move was read.\n".to_owned(),
        false => format!("Mistakes: White {white}, Black {black}\n"),
    });
    rows
}
