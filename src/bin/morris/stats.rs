//! `morris stats`

use anyhow::Result;
use indicatif::HumanCount;
use morris_tb::answers::{Statistics, SubspaceCounts};
use morris_tb::words::counted;

use crate::common::{Common, note, say, say_json};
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

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let tables = common.tables(&game)?.without_embedded();
    if let Some(done) = stats_study::run(common, &tables, &args.study) {
        return done;
    }
    let statistics = Statistics::new(&tables)?;
    let rows = &statistics.subspaces;
    if rows.is_empty() {
        note(format_args!(
            "{} has no tables of these rules; `morris build` makes them.",
            common.folder()?.display()
        ));
    }
    if args.tsv {
        tsv(rows)
    } else if common.json {
        say_json(&statistics)
    } else {
        table(rows)
    }
}

/// The longest win and loss: `none` where there is no such position, and `?` without distances.
fn longest(row: &SubspaceCounts, none: &str) -> [String; 2] {
    [(row.wins, row.longest_win), (row.losses, row.longest_loss)].map(
        |(count, plies)| match plies {
            Some(plies) => plies.to_string(),
            None if count == 0 => none.to_owned(),
            None => "?".to_owned(),
        },
    )
}

fn tsv(rows: &[SubspaceCounts]) -> Result<()> {
    say("m\to\tmh\toh\traw\twins\tlosses\tdraws\tlongest_win\tlongest_loss")?;
    rows.iter().try_for_each(|row| {
        let SubspaceCounts { wins, losses, draws, .. } = row;
        let [win, loss] = longest(row, "-1");
        let name = row.subspace.to_string().replace('-', "\t");
        say(format!("{name}\t{}\t{wins}\t{losses}\t{draws}\t{win}\t{loss}", row.raw))
    })
}

fn table(rows: &[SubspaceCounts]) -> Result<()> {
    say("subspace        positions      won     lost    drawn  longest win  longest loss")?;
    for row in rows {
        let shares = [row.wins, row.losses, row.draws]
            .map(|count| format!("{:8.2}%", count as f64 * 100.0 / row.raw as f64));
        let entries = HumanCount(row.entries).to_string();
        let [win, loss] = longest(row, "-");
        say(format!("{:<11}{entries:>14}{}{win:>13}{loss:>14}", row.subspace, shares.concat()))?;
    }
    let limited = rows.iter().filter_map(|row| Some((row, row.limited.as_ref()?)));
    if let Some(wait) = limited.clone().filter_map(|(_, limited)| limited.longest_wait).max() {
        let wins = limited.clone().map(|(row, _)| row.wins).sum::<u64>();
        let drawn = wins.saturating_sub(limited.map(|(_, limited)| limited.wins).sum());
        let share = drawn as f64 * 100.0 / wins.max(1) as f64;
        say(format!(
            "The move limit draws {} of {} won arrangements ({share:.4}%). The longest wait is {wait} plies.",
            HumanCount(drawn),
            HumanCount(wins)
        ))?;
    }
    let subspaces = counted(rows.len(), "subspace");
    let positions = counted(rows.iter().map(|row| row.entries).sum::<u64>(), "position");
    say(format!("{subspaces}, {positions} up to symmetry. Shares are of all arrangements."))
}
