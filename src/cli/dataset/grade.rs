//! `morris dataset grade`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use super::input::Input;
use crate::Game;
use crate::answers::{DatasetGrades, Valuation};
use crate::cli::common::{Common, note, say, say_json};
use crate::cli::files;
use crate::cli::report::{percent, table};
use crate::lab::dataset::{Counts, Example, Grade, Graded, grade};

/// Lines that are probed together. A larger batch decompresses fewer blocks twice.
const BATCH: usize = 1 << 17;

/// Judge the moves of a Good Moves file, or give the values of a States file
#[derive(clap::Args)]
pub struct Args {
    /// NNMM lines; - is standard input
    file: PathBuf,
    /// Write each line's verdict and values to this file, tab-separated
    #[arg(long, value_name = "FILE")]
    verdicts: Option<PathBuf>,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let tables = common.tables(&game)?;
    let mut input = Input::open(&game, &args.file)?;
    let output = args.verdicts.map(files::output).transpose()?;
    let mut verdicts = output.as_ref().map(files::begin).transpose()?;
    let mut report = DatasetGrades::default();
    if let Some(out) = &mut verdicts {
        writeln!(out, "line\texample\tverdict\tposition_value\tmove_value")?;
    }
    while let Some(lines) = input.batch(BATCH)? {
        let examples: Vec<Example> = lines.iter().flat_map(|line| &line.example).copied().collect();
        let mut all = grade(&tables, &examples)?.into_iter();
        for line in lines {
            let graded = line.example.ok().and_then(|_| all.next());
            if let Some(graded) = &graded {
                report.add(&game, graded);
                explain_illegal(&game, line.number, graded);
            } else {
                report.add_malformed();
            }
            if let Some(out) = &mut verdicts {
                writeln!(out, "{}\t{}", line.number, verdict_fields(&game, graded)?)?;
            }
        }
    }
    if let Some(out) = verdicts {
        input.finish(out)?;
    }
    let status = input.close();
    if common.json {
        say_json(&report)?;
    } else {
        show(&report)?;
    }
    let Counts { unknown, without_distance, .. } = report.all;
    if unknown > 0 {
        note(format_args!(
            "Lines that the tables do not decide: {unknown}. `{}` makes the tables.",
            tables.build_command(&game)
        ));
    }
    if without_distance > 0 {
        note(format_args!("Moves that may be fastest, but have no distances: {without_distance}."));
    }
    status
}

fn explain_illegal(game: &Game, number: u64, graded: &Graded) {
    let Example { position, mv, .. } = graded.example;
    if graded.grade == Grade::Illegal
        && let Some(mv) = mv
        && let Err(reason) = game.parse_move(&position, &game.format_move(&position, mv))
    {
        note(format_args!("line {number}: {reason}"));
    }
}

fn verdict_fields(game: &Game, graded: Option<Graded>) -> Result<String> {
    let Some(Graded { example, before, after, grade, .. }) = graded else {
        return Ok("\tmalformed\t\t".to_owned());
    };
    let has_move = example.mv.is_some() && grade != Grade::Illegal;
    let after = if has_move { Valuation(after).to_string() } else { String::new() };
    Ok(format!("{}\t{grade}\t{}\t{after}", example.format(game)?, Valuation(before)))
}

fn show(report: &DatasetGrades) -> Result<()> {
    let mut rows: Vec<(String, &Counts)> =
        report.by_phase.iter().map(|(phase, counts)| (phase.to_string(), counts)).collect();
    say(format!("Lines: {}, malformed: {}\n", report.all.total, report.malformed))?;
    // Malformed lines have no position, so the table leaves them out.
    let all = Counts { total: report.all.total - report.malformed, ..report.all };
    rows.push(("all".to_owned(), &all));
    table(
        ["Positions", "lines", "won", "drawn", "lost"],
        rows.iter().map(|(name, Counts { total, values, .. })| {
            let share = |count| format!("{count} ({})", percent(count, values.total()));
            [
                name.clone(),
                total.to_string(),
                share(values.wins),
                share(values.draws),
                share(values.losses),
            ]
        }),
    )?;
    if report.all.legal + report.all.illegal == 0 {
        return Ok(());
    }
    rows.extend(
        report.by_value.iter().rev().map(|(outcome, counts)| (format!("in a {outcome}"), counts)),
    );
    say("")?;
    table(
        ["Moves", "legal", "illegal", "keep the value", "fastest", "lose it"],
        rows.iter().map(|(name, c)| {
            let share =
                |count| format!("{count} ({})", percent(count, c.keeps_value + c.loses_value));
            let legal = c.legal.to_string();
            let illegal = c.illegal.to_string();
            [
                name.clone(),
                legal,
                illegal,
                share(c.keeps_value),
                share(c.fastest),
                share(c.loses_value),
            ]
        }),
    )
}
