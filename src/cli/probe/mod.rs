//! `morris probe`

mod arrivals;
mod batch;

use std::path::PathBuf;

use anyhow::Result;

use crate::answers::{AnalysedMove, Analysis, Probe, Replies, ValuedMove};
use crate::cli::common::{Common, PositionArgs, note, say, say_json};
use crate::cli::files;
use crate::cli::report::{advise_limit_tables, explained};
use crate::game::Side;
use crate::notation::Transcript;
use crate::words::counted;
use crate::{Position, Subspace, Tables};

/// One position reads few blocks twice, and fresh memory is slow to touch.
const CACHE_BYTES: usize = 1 << 20;

const EXAMPLES: &str = "\
BOARD has W, B or . for each point, top row first; a / between rows is optional.
SIDE, w or b, is to move. The hands are the men yet to be placed.

Examples:
  morris probe \"WW./.../.../B.B.B./.../.../..W w 0 0\"
  morris probe start --moves \"d6 f4\"";

/// Give a position's value, and that of every legal move
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    start: PositionArgs,
    /// Also give best play to the end
    #[arg(long, conflicts_with = "batch")]
    line: bool,
    /// Also write the diagram as a picture
    #[arg(long, value_name = "FILE", conflicts_with = "batch")]
    svg: Option<PathBuf>,
    /// Read one position a line, and write one value a line; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "moves", "clock"])]
    batch: Option<PathBuf>,
    /// Each line of the batch ends with a clock, and gets its value in the limit tables, with the wait
    #[arg(long, requires = "batch")]
    limited: bool,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let tables = common.tables(&game)?;
    if let Some(path) = &args.batch {
        return batch::run(&tables, path, args.limited, common.json);
    }
    let tables = tables.with_cache_bytes(CACHE_BYTES);
    let transcript = args.start.transcript(&game)?;
    let position = transcript.history().position();
    if let Some(output) = args.svg.as_ref().map(files::output).transpose()? {
        output.write(game.svg(&position))?;
        if output.is_standard_output() {
            return Ok(());
        }
    }
    let answer = if args.line {
        Probe::with_line(&tables, &transcript)?
    } else {
        Probe::new(&tables, &transcript)?
    };
    if common.json {
        return say_json(&answer);
    }
    say(game.diagram(&position))?;
    say(&answer.position)?;
    let white = position.hand(Side::White);
    let black = position.hand(Side::Black);
    say(format!("In hand: White {white}, Black {black}"))?;
    let turn =
        transcript.unfinished().map_or("move".to_owned(), |begun| format!("capture after {begun}"));
    let value = explained(answer.value, answer.unlimited, answer.limited, answer.limit);
    say(format!("{} to {turn}: {value}", position.side()))?;
    if let Some(ending) = &answer.ending {
        say(format!("{}.", ending.text))?;
    }
    if let Some(wait @ 1..) = answer.wait {
        let wait = counted(wait, "ply");
        say(format!(
            "The clock is at {}. The next placement, capture or end is {wait} away.",
            answer.clock
        ))?;
    }
    ranked_rows(&tables, &transcript)?.iter().try_for_each(say)?;
    match (answer.line.as_deref(), answer.cut_short == Some(true)) {
        (Some([]), true) => say("Line: none, as the tables do not show how the game goes on.")?,
        (Some([]), false) => say("Line: none, as the game is drawn or over.")?,
        (Some(line), true) => {
            let plies = counted(line.len(), "ply");
            say(format!("Line: {}", line.join(" ")))?;
            say(format!("It is cut short after {plies}, as the tables do not show the rest."))?;
        }
        (Some(line), false) => say(format!("Line: {}", line.join(" ")))?,
        (None, _) => {}
    }
    if answer.value.0.is_none() {
        explain_unknown(common, &tables, &position, &answer)?;
    }
    Ok(())
}

fn explain_unknown(
    common: &Common,
    tables: &Tables,
    position: &Position,
    answer: &Probe,
) -> Result<()> {
    let game = tables.game();
    match tables.missing_table(position)? {
        Some(subspace) if Subspace::all(game).contains(&subspace) => note(format_args!(
            "{} has no table for {subspace} under these rules; `{}` makes it.",
            common.folder()?.display(),
            tables.build_command(game)
        )),
        Some(subspace) => {
            note(format_args!("Play never reaches {subspace}, so no table covers it."));
        }
        None if answer.unlimited.is_some() && answer.limited.is_none() => {
            advise_limit_tables(tables, game);
        }
        None if answer.unfinished.is_some() => {}
        None => note("The tables have a win or a loss here, but a repetition may draw it."),
    }
    Ok(())
}

/// A line for each move that can be made. Of equal moves, those that set most traps come first.
pub fn ranked_rows(tables: &Tables, transcript: &Transcript) -> Result<Vec<String>> {
    if transcript.unfinished().is_some() {
        return Ok(move_rows(&Probe::new(tables, transcript)?).collect());
    }
    let analysis = Analysis::new(tables, transcript.history())?;
    let row = |mv: &AnalysedMove| {
        let row = move_row(&mv.valued, analysis.limit);
        match mv.replies.filter(|replies| replies.mistakes > 0) {
            Some(Replies { mistakes, total, .. }) => {
                format!("{row:<24}  {mistakes} of {total} replies go wrong")
            }
            None => row,
        }
    };
    Ok(analysis.moves.iter().map(row).collect())
}

/// The same in a probe's own order.
pub fn move_rows(probe: &Probe) -> impl Iterator<Item = String> {
    probe.moves.iter().map(|valued| move_row(valued, probe.limit))
}

fn move_row(valued: &ValuedMove, limit: Option<usize>) -> String {
    let value = explained(valued.value, valued.unlimited, valued.limited, limit);
    format!("  {:<12} {value}", valued.mv)
}
