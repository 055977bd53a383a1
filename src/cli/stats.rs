//! `morris stats`

use anyhow::Result;
use indicatif::HumanCount;

use crate::Subspace;
use crate::answers::{Statistics, SubspaceCounts};
use crate::cli::common::{Common, bad_input, note, say, say_json};
use crate::cli::progress::Display;
use crate::cli::{report, stats_study};
use crate::words::counted;

/// Count the wins, losses and draws of each built subspace
#[derive(clap::Args)]
pub struct Args {
    /// Tab-separated values, with a header
    #[arg(long, conflicts_with = "study")]
    tsv: bool,
    /// Only the subspaces of one phase
    #[arg(long, value_enum, default_value = "all", conflicts_with = "study")]
    phase: Phase,
    /// Only this subspace, M-O-MH-OH; may be repeated
    #[arg(long, conflicts_with = "study")]
    subspace: Vec<Subspace>,
    /// Also count the symmetry classes of each outcome, by a scan of the tables
    #[arg(long, conflicts_with = "study")]
    classes: bool,
    #[command(flatten)]
    study: stats_study::Args,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Phase {
    All,
    /// Men in hand
    Placing,
    /// Empty hands
    Moving,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let tables = common.tables(&game)?.without_embedded();
    if let Some(done) = stats_study::run(common, &tables, &args.study) {
        return done;
    }
    let mut statistics = Statistics::new(&tables)?;
    let is_built =
        |wanted: &&Subspace| statistics.subspaces.iter().any(|row| row.subspace == **wanted);
    if let Some(lacking) = args.subspace.iter().find(|wanted| !is_built(wanted)) {
        return Err(bad_input(format!("there is no table {lacking}")));
    }
    statistics.subspaces.retain(|SubspaceCounts { subspace, .. }| {
        let phase = if subspace.in_hand() == 0 { Phase::Moving } else { Phase::Placing };
        [Phase::All, phase].contains(&args.phase)
            && (args.subspace.is_empty() || args.subspace.contains(subspace))
    });
    if args.classes {
        // Like the counts beside them, the classes are those of the ordinary tables.
        let unlimited = game.with_rule("no-progress=0")?.with_rule("endgame-no-progress=0")?;
        statistics.count_classes(&common.tables(&unlimited)?, &Display::new().job)?;
    }
    let rows = &statistics.subspaces;
    if rows.is_empty() {
        note(format_args!(
            "{} has no tables of these rules; `{}` makes them.",
            common.folder()?.display(),
            tables.build_command(&game)
        ));
    }
    if args.tsv && game.rules().move_limits().is_some() {
        Err(bad_input("--tsv has no columns for a move limit; drop the rule, or use --json"))
    } else if args.tsv {
        tsv(rows, args.classes)
    } else if common.json {
        say_json(&statistics)
    } else {
        if game.rules().move_limits().is_some() {
            say("These are the counts of the ordinary tables, before the move limit.")?;
        }
        if args.classes { class_table(rows) } else { table(rows) }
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

fn class_table(rows: &[SubspaceCounts]) -> Result<()> {
    let row = |row: &SubspaceCounts| {
        let classes = row.classes.unwrap_or_default();
        let [all, won, lost, drawn] =
            [classes.total(), classes.wins, classes.losses, classes.draws]
                .map(|count| HumanCount(count).to_string());
        [row.subspace.to_string(), all, won, lost, drawn]
    };
    report::table(["subspace", "classes", "won", "lost", "drawn"], rows.iter().map(row))
}

fn tsv(rows: &[SubspaceCounts], classes: bool) -> Result<()> {
    let more = if classes { "\twon_classes\tlost_classes\tdrawn_classes" } else { "" };
    say(format!("m\to\tmh\toh\traw\twins\tlosses\tdraws\tlongest_win\tlongest_loss{more}"))?;
    rows.iter().try_for_each(|row| {
        let SubspaceCounts { wins, losses, draws, .. } = row;
        let [win, loss] = longest(row, "-1");
        let more = row
            .classes
            .map(|c| format!("\t{}\t{}\t{}", c.wins, c.losses, c.draws))
            .unwrap_or_default();
        let name = row.subspace.to_string().replace('-', "\t");
        say(format!("{name}\t{}\t{wins}\t{losses}\t{draws}\t{win}\t{loss}{more}", row.raw))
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
