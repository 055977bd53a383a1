//! `morris dataset expand`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use super::input::Input;
use crate::answers::Expansion;
use crate::cli::common::{Common, note, say};
use crate::cli::files;
use crate::lab::dataset::{Changes, Expander, Images};

const BATCH: usize = 1 << 14;

/// Write each line's distinct images under the board's symmetries
#[derive(clap::Args)]
pub struct Args {
    /// NNMM lines; - is standard input
    file: PathBuf,
    /// Add the images that the NNMM datasets add where each side has three men on the board,
    /// and report how many of them have another value
    #[arg(long)]
    as_published: bool,
    /// Write the lines here, and the summary to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let expander =
        if args.as_published { Expander::as_published(&game)? } else { Expander::new(&game) };
    let tables = args.as_published.then(|| common.tables(&game)).transpose()?;
    let mut input = Input::open(&game, &args.file)?;
    let output = files::output(args.out.unwrap_or(files::STANDARD.into()))?;
    let mut out = files::begin(&output)?;
    let mut written = 0u64;
    let mut changes = Changes::default();
    while let Some(lines) = input.batch(BATCH)? {
        let examples = lines.into_iter().flat_map(|line| line.example);
        let all: Vec<Images> = examples.map(|example| expander.images(example)).collect();
        for image in all.iter().flat_map(|images| images.symmetric.iter().chain(&images.extra)) {
            writeln!(out, "{}", image.format(&game)?)?;
            written += 1;
        }
        if let Some(tables) = &tables {
            changes.add(tables, &all)?;
        }
    }
    input.finish(out)?;
    let Input { lines: total, malformed, .. } = input;
    let status = input.close();
    let mut summary = format!("Lines read: {total}, malformed: {malformed}, written: {written}");
    if common.json {
        summary = serde_json::to_string(&Expansion { total, malformed, written, changes })?;
    } else if args.as_published {
        let Changes { extra, with_men_in_hand, outcome_changes, distance_changes, unknown, .. } =
            changes;
        summary += &format!(
            "\nExtra images: {extra}, with men in hand: {with_men_in_hand}\n\
             With another outcome: {outcome_changes}, only another distance: {distance_changes}, \
             no table: {unknown}"
        );
    }
    if output.is_standard_output() {
        note(summary);
    } else {
        say(summary)?;
    }
    status
}
