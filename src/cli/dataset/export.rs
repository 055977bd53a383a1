//! `morris dataset export`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;

use super::columns::{COLUMNS, fields};
use crate::Game;
use crate::cli::common::{Common, bad_input, note};
use crate::cli::files;
use crate::cli::progress::Display;
use crate::cli::report::warn_of_partial_tables;
use crate::lab::dataset::{Labelled, Sampler, Source, Split, SplitPart};
use crate::output::Writer;
use crate::words::counted;

/// Positions that are labelled together.
const BATCH: u64 = 1 << 17;

/// Write positions with exact labels, no two of them symmetric
#[derive(clap::Args)]
pub struct Args {
    /// How many positions
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(..=100_000_000))]
    count: u64,
    /// Where they come from
    #[arg(long, value_enum, default_value = "reachable")]
    from: Origin,
    /// The form of the output [default: by the ending of --out, or else nnmm]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write only this part [default: both]
    #[arg(long, value_enum)]
    part: Option<Only>,
    /// The share of all positions that is the test part [default: 0.1]
    #[arg(long, value_name = "SHARE")]
    test_share: Option<f64>,
    /// Decides the positions, but not which part each belongs to
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Origin {
    /// Games of random moves from the start
    Reachable,
    /// All arrangements in the tables
    All,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// Good Moves lines, each with one best move
    Nnmm,
    /// The value, the distance and all best moves
    Csv,
    /// The same columns as CSV
    Parquet,
}

impl Format {
    /// The format that a file's name asks for. An unknown ending gets NNMM lines, and a warning.
    fn by_ending(path: &Path) -> Self {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        Self::from_str(&ending, false).unwrap_or_else(|_| {
            if !["", "txt"].contains(&&*ending) {
                note(format_args!(
                    "warning: .{ending} is none of the formats nnmm, csv and parquet, so {} gets \
                     NNMM text; --format chooses",
                    path.display()
                ));
            }
            Self::Nnmm
        })
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Only {
    Train,
    Test,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let tables = common.tables(&game)?;
    let path = args.out.unwrap_or(files::STANDARD.into());
    let output = files::output(&path)?;
    let format = args.format.unwrap_or_else(|| Format::by_ending(&path));
    if format == Format::Nnmm && game.format_nnmm(&game.start()).is_err() {
        return Err(bad_input("NNMM lines count to 9 men; use --format csv or parquet"));
    }
    let source = match args.from {
        Origin::Reachable => Source::Reachable,
        Origin::All => Source::All,
    };
    let mut split = Split::new(&game);
    if let Some(share) = args.test_share {
        split = split.with_test_share(share)?;
    }
    let mut sampler = Sampler::new(&tables, source, args.seed)?.with_split(split);
    match args.part {
        Some(Only::Train) => sampler = sampler.only(SplitPart::Train),
        Some(Only::Test) => sampler = sampler.only(SplitPart::Test),
        None => {}
    }
    warn_of_partial_tables(common, &game)?;
    let display = Display::new();
    display.job.begin(args.count, "positions");
    let mut written = 0;
    let mut has_run_out = false;
    let batches = std::iter::from_fn(|| {
        if has_run_out || written == args.count {
            return None;
        }
        let wanted = BATCH.min(args.count - written);
        let batch = sampler.take(wanted as usize);
        let length = batch.as_ref().map_or(0, Vec::len) as u64;
        has_run_out = length < wanted;
        written += length;
        display.job.advance(length);
        Some(batch)
    });
    let mut out = files::begin(&output)?;
    write(&game, format, &mut out, batches)?;
    if written == 0 && args.count > 0 {
        return Err(bad_input("found no position that the tables cover, and wrote nothing"));
    }
    out.finish()?;
    if written < args.count {
        return Err(bad_input(format!(
            "wrote {}, and found no other; lower --count",
            counted(written, "position")
        )));
    }
    Ok(())
}

fn write(
    game: &Game,
    format: Format,
    out: &mut Writer,
    batches: impl Iterator<Item = crate::Result<Vec<Labelled>>>,
) -> Result<()> {
    if format == Format::Parquet {
        #[cfg(feature = "parquet")]
        return super::parquet::write(game, out, batches);
        #[cfg(not(feature = "parquet"))]
        return Err(crate::cli::report::left_out("parquet"));
    }
    if format == Format::Csv {
        writeln!(out, "{}", COLUMNS.join(","))?;
    }
    for batch in batches {
        for labelled in batch? {
            match format {
                Format::Csv => writeln!(out, "{}", fields(game, &labelled).join(","))?,
                _ => writeln!(out, "{}", labelled.example.format(game)?)?,
            }
        }
    }
    Ok(())
}
