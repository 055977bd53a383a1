//! `morris find`

use std::io::{self, BufWriter, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;

use crate::answers::Found;
use crate::cli::common::{Common, bad_input, note, say, say_json};
use crate::cli::files;
use crate::cli::progress::Display;
use crate::cli::report::advise_limit_tables;
use crate::study::{Filter, Finder, Pattern};
use crate::{Outcome, Subspace};

/// A search for zugzwangs probes all over a table, so the cache must be able to hold the largest.
const CACHE_BYTES: usize = 512 << 20;
/// The diagrams on a sheet unless `--limit` says otherwise.
const USUAL_DIAGRAMS: usize = 12;
const MOST_DIAGRAMS: usize = 1000;
/// The most positions in one JSON answer.
const JSON_POSITIONS: usize = 1_000_000;

const EXAMPLES: &str = "\
Examples:
  morris find --subspace 4-4-0-0 --value win --count
  morris find --subspace 3-3-0-0 --zugzwang --limit 5
  morris find --subspace 5-4-0-0 --unique --plies 7..11 --limit 6 --seed 1 --sheet puzzles.html";

/// Search a table for positions, one for each symmetry class
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// M-O-MH-OH: the men of the mover and of the other side on the board, then in hand
    #[arg(long)]
    subspace: Subspace,
    /// win, draw or loss, for the side to move
    #[arg(long, value_parser = Filter::parse_outcome)]
    value: Option<Outcome>,
    /// The distance: N, or N..M
    #[arg(long, value_parser = Filter::parse_plies)]
    plies: Option<RangeInclusive<u16>>,
    /// A board in which ? is anything. It matches under any symmetry
    #[arg(long, value_name = "BOARD")]
    pattern: Option<String>,
    /// Whoever is to move loses
    #[arg(long)]
    zugzwang: bool,
    /// Puzzles: at each of the winner's turns but the last, one move is fastest
    #[arg(long)]
    unique: bool,
    /// Stop after so many
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Choose at random, and not in the table's order
    #[arg(long)]
    seed: Option<u64>,
    /// Only count them
    #[arg(long, conflicts_with = "sheet")]
    count: bool,
    /// Also write a page of diagrams and solutions to print [default limit: 12]
    #[arg(long, value_name = "FILE.html")]
    sheet: Option<PathBuf>,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let tables = common.tables(&game)?.with_cache_bytes(CACHE_BYTES);
    let sheet = args.sheet.as_ref().map(files::output).transpose()?;
    let limit = if sheet.is_some() { args.limit.or(Some(USUAL_DIAGRAMS)) } else { args.limit };
    if sheet.is_some() && limit > Some(MOST_DIAGRAMS) {
        return Err(bad_input(format!("a sheet holds at most {MOST_DIAGRAMS} positions")));
    }
    let mut filter = Filter::new(args.subspace);
    filter.outcome = args.value;
    filter.plies = args.plies;
    filter.pattern = args.pattern.map(|text| Pattern::parse(&game, &text)).transpose()?;
    filter.zugzwang = args.zugzwang;
    filter.unique = args.unique;
    let mut finder = Finder::new(&tables, filter)?;
    if let Some(seed) = args.seed {
        finder = finder.with_seed(seed);
    }
    let display = Display::new();
    let finder = finder.with_job(&display.job);

    if args.count {
        let count = match limit {
            Some(limit) => finder.take(limit)?.len() as u64,
            None => finder.count()?,
        };
        display.clear();
        return if common.json { say_json(&Found::counted(count)) } else { say(count) };
    }
    let prints_lines =
        !common.json && !sheet.as_ref().is_some_and(|sheet| sheet.is_standard_output());
    let mut kept = Vec::new();
    let mut any = false;
    finder.for_each(limit.unwrap_or(usize::MAX), |found| {
        any |= !found.is_empty();
        if common.json || sheet.is_some() {
            kept.extend_from_slice(found);
        }
        if kept.len() > JSON_POSITIONS {
            return Err(bad_input(format!(
                "--json lists at most {JSON_POSITIONS} positions; give --limit"
            )));
        }
        if !prints_lines {
            return Ok(());
        }
        let mut out = BufWriter::new(io::stdout().lock());
        for position in found {
            writeln!(out, "{}", game.format_position(position))?;
        }
        Ok(out.flush()?)
    })?;
    let undecided = finder.undecided();
    display.clear();
    if undecided > 0 {
        note(format_args!("Left out, as the move limit may change their values: {undecided}."));
        advise_limit_tables(&tables, &game);
    }
    if !any {
        note(format_args!("No position of {} matches.", args.subspace));
    } else if let Some(sheet) = sheet {
        sheet.write(crate::lab::sheet(&tables, &kept)?)?;
    }
    if common.json { say_json(&Found::new(&tables, &kept, undecided)?) } else { Ok(()) }
}
