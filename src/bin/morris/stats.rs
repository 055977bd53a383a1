//! `morris stats`

use anyhow::Result;
use indicatif::HumanCount;
use morris_tb::probe::{Detail, Stats};
use morris_tb::words::counted;
use morris_tb::{Subspace, Tables};
use serde_json::json;

use crate::common::{Common, note, say};
use crate::stats_study;

/// Count the wins, losses and draws of each built subspace
#[derive(clap::Args)]
pub struct Args {
    /// Tab-separated values, with a header
    #[arg(long, conflicts_with = "study")]
    tsv: bool,
    #[command(flatten)]
    study: stats_study::Args,
}

struct Row {
    subspace: Subspace,
    stats: Stats,
    detail: Detail,
    arrangements: u64,
    entries: u64,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let tables = common.tables(&game)?.without_embedded();
    if let Some(done) = stats_study::run(common, &tables, &args.study) {
        return done;
    }
    let rows = rows(&tables)?;
    if rows.is_empty() {
        note(format_args!(
            "{} has no tables of these rules; `morris build` makes them.",
            common.folder()?.display()
        ));
    }
    if args.tsv {
        tsv(&rows)
    } else if common.json {
        say(json!({ "subspaces": rows.iter().map(row_json).collect::<Vec<_>>() }))
    } else {
        table(&rows)
    }
}

/// The moving phase by men, and then the placing phase by men in hand.
fn rows(tables: &Tables) -> Result<Vec<Row>> {
    let mut subspaces = Subspace::all(tables.game());
    subspaces.sort_by_key(|s| {
        (s.in_hand() == 0).then(|| (s.total(), s.mover.min(s.other), s.other)).ok_or(())
    });
    let mut rows = Vec::new();
    for subspace in subspaces {
        if let Some((stats, detail)) = tables.stats(subspace)?.zip(tables.detail(subspace)?) {
            let (arrangements, entries) =
                (subspace.arrangements(tables.game()), tables.index().len(subspace));
            rows.push(Row { subspace, stats, detail, arrangements, entries });
        }
    }
    Ok(rows)
}

impl Row {
    /// The longest win and loss: `none` where there is no such position, and `?` without distances.
    fn longest(&self, none: &str) -> [String; 2] {
        let Stats { wins, losses, longest_win, longest_loss, .. } = self.stats;
        [(wins, longest_win), (losses, longest_loss)].map(|(count, plies)| match plies {
            Some(plies) => plies.to_string(),
            None if count == 0 => none.to_owned(),
            None => "?".to_owned(),
        })
    }
}

fn tsv(rows: &[Row]) -> Result<()> {
    say("m\to\tmh\toh\traw\twins\tlosses\tdraws\tlongest_win\tlongest_loss")?;
    rows.iter().try_for_each(|row| {
        let (Stats { wins, losses, draws, .. }, [win, loss]) = (&row.stats, row.longest("-1"));
        let name = row.subspace.to_string().replace('-', "\t");
        say(format!("{name}\t{}\t{wins}\t{losses}\t{draws}\t{win}\t{loss}", row.arrangements))
    })
}

fn row_json(row: &Row) -> serde_json::Value {
    let Stats { wins, losses, draws, longest_win, longest_loss, .. } = row.stats;
    json!({
        "subspace": row.subspace.to_string(), "raw": row.arrangements, "entries": row.entries,
        "wins": wins, "losses": losses, "draws": draws, "distances": row.detail == Detail::Distances,
        "longest_win": longest_win, "longest_loss": longest_loss,
    })
}

fn table(rows: &[Row]) -> Result<()> {
    say("subspace        positions      won     lost    drawn  longest win  longest loss")?;
    for row in rows {
        let Stats { wins, losses, draws, .. } = row.stats;
        let shares = [wins, losses, draws]
            .map(|count| format!("{:8.2}%", count as f64 * 100.0 / row.arrangements as f64));
        let (entries, [win, loss]) = (HumanCount(row.entries).to_string(), row.longest("-"));
        say(format!("{:<11}{entries:>14}{}{win:>13}{loss:>14}", row.subspace, shares.concat()))?;
    }
    let subspaces = counted(rows.len(), "subspace");
    let positions = counted(rows.iter().map(|row| row.entries).sum::<u64>(), "position");
    say(format!("{subspaces}, {positions} up to symmetry. Shares are of all arrangements."))
}
