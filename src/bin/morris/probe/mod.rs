//! `morris probe`

mod arrivals;
mod batch;

use std::path::PathBuf;

use anyhow::Result;
use morris_tb::answers::{AnalysedMove, Analysis, Probe, Replies, ValuedMove};
use morris_tb::game::Side;
use morris_tb::notation::Transcript;
use morris_tb::{Subspace, Tables};

use crate::common::{Common, Line, note, say, say_json};
use crate::files;
use crate::report::{limit_remark, note_ignored_limit};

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
    start: Line,
    /// Also give best play to the end
    #[arg(long, conflicts_with = "batch")]
    line: bool,
    /// Also write the diagram as a picture
    #[arg(long, value_name = "FILE", conflicts_with = "batch")]
    svg: Option<PathBuf>,
    /// Read one position a line, and write one value a line; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "moves", "clock"])]
    batch: Option<PathBuf>,
    /// Each line of the batch ends with a clock, and gets its value under the move limit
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
    let answer = if args.line { Probe::with_line } else { Probe::new }(&tables, &transcript)?;
    if common.json {
        return say_json(&answer);
    }
    say(game.diagram(&position))?;
    say(&answer.position)?;
    let hands = [Side::White, Side::Black].map(|side| position.hand(side));
    say(format!("In hand: White {}, Black {}", hands[0], hands[1]))?;
    let turn =
        transcript.unfinished().map_or("move".to_owned(), |begun| format!("capture after {begun}"));
    let remark = limit_remark(answer.value, answer.limited, answer.limit);
    say(format!("{} to {turn}: {}{remark}", position.side(), answer.value))?;
    if let Some(wait) = answer.limited.and_then(|limited| limited.plies()).filter(|&wait| wait > 0)
    {
        let wait = morris_tb::words::counted(wait, "ply");
        say(format!(
            "The clock is at {}. The next placement, capture or end is {wait} away.",
            answer.clock
        ))?;
    }
    ranked_rows(&tables, &transcript)?.iter().try_for_each(say)?;
    match answer.line.as_deref() {
        Some([]) if !answer.value.is_complete() => {
            note("There is no line to give, as that needs the distances.")
        }
        Some([]) => say("Line: none, as the game is drawn or over.")?,
        Some(line) => say(format!("Line: {}", line.join(" ")))?,
        None => {}
    }
    if game.rules().move_limits().is_some()
        && answer.limited.is_none()
        && answer.value.0.is_some_and(|value| value != morris_tb::Value::DRAW)
    {
        note_ignored_limit(common, &game);
    }
    if answer.value.0.is_none() {
        let subspace = tables.missing_table(&position)?.unwrap_or(Subspace::of(&position));
        let folder = common.folder()?;
        note(match Subspace::all(&game).contains(&subspace) {
            true => format!(
                "{} has no table for {subspace} under these rules; `morris build` makes it.",
                folder.display()
            ),
            false => format!("Play never reaches {subspace}, so no table covers it."),
        });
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
    format!(
        "  {:<12} {}{}",
        valued.mv,
        valued.value,
        limit_remark(valued.value, valued.limited, limit)
    )
}
