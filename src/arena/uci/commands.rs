//! What a program is told: its options, the game so far, and its limits.

use std::collections::HashSet;

use morris_tb_core::engine::Limits;

use crate::game::{History, PlacingCapture, Side};
use crate::notation::{SanmillOptions, Transcript};
use crate::{Game, Position};

/// The largest move limit that Sanmill takes, which stands in for none.
const LONGEST_LIMIT: usize = 200;
/// The most that its `MoveTimeMs` takes. `go movetime` has no such bound, and comes first.
const LONGEST_MOVE_MS: u128 = 60_000;

/// The options by which Sanmill plays at full strength, and judges as we do.
const FIXED: [(&str, &str); 6] = [
    ("SkillLevel", "30"),
    // Each of these two caps its depth, at the start to one ply.
    ("DeveloperMode", "false"),
    ("DrawOnHumanExperience", "false"),
    // Without it, a search that runs out of nodes has no finished depth to fall back on.
    ("IDSEnabled", "true"),
    ("StrictFailurePolicy", "true"),
    // The position after a placement or capture counts towards a repetition.
    ("StrictRefereeProfile", "mif-stable-moving-v1"),
];

/// The options to set for a game, of those that a program offers.
pub fn options(
    history: &History,
    limits: &Limits,
    seed: u64,
    offered: &HashSet<String>,
) -> Vec<(&'static str, String)> {
    let game = history.game();
    let rules = game.rules();
    let move_ms = limits.max_time().map_or(0, |time| time.as_millis().min(LONGEST_MOVE_MS));
    let mut options = Vec::from(FIXED.map(|(name, value)| (name, value.to_owned())));
    options.push(("MoveTimeMs", move_ms.to_string()));
    options.push(("SearchShuffleSeed", (seed >> 33).to_string()));
    let rule_options = SanmillOptions::new(game);
    for (name, value) in rule_options.values() {
        let value = match name {
            "NMoveRule" | "EndgameNMoveRule" if value == "0" => LONGEST_LIMIT.to_string(),
            // Unequal hands come in the FEN.
            "PiecesCount" => rules.men[0].max(rules.men[1]).to_string(),
            _ => value,
        };
        options.push((name, value));
    }
    options.extend(rule_options.own_values());
    // Under most rules this option, and not the order of turns, says who moves after the placing.
    let alternates = rules.lasker || rules.placing_capture == PlacingCapture::Hand;
    let black_first = !alternates && white_places_last(&history.positions()[0]);
    options.push(("IsDefenderMoveFirst", black_first.to_string()));
    options.retain(|(name, _)| offered.contains(*name));
    options
}

fn white_places_last(position: &Position) -> bool {
    let white = position.hand(Side::White);
    let black = position.hand(Side::Black);
    white > black || (white == black && white > 0 && position.side() == Side::Black)
}

/// The rules of a game that a program's options show it cannot play. Of a program that has no
/// option for a rule, it is assumed that its command line has set it.
pub fn beyond_options(game: &Game, offered: &HashSet<String>) -> Vec<String> {
    SanmillOptions::new(game).obstacles(|name| offered.contains(name))
}

/// Whether the limit that stands in for none has been reached.
pub fn is_past_longest_limit(history: &History) -> bool {
    history.game().rules().no_progress == 0 && history.quiet_plies() >= LONGEST_LIMIT
}

/// The `position` command, in which a capture is a token of its own.
pub fn position(transcript: &Transcript) -> String {
    let history = transcript.history();
    let game = history.game();
    let skipped = plies_to_skip(history);
    let first = history.positions()[skipped];
    let [white_men, black_men] = game.rules().men;
    let mut command = if first == game.start() && white_men == black_men {
        "position startpos".to_owned()
    } else {
        // A limit that stands in for none counts only the moves that are sent.
        let clock = if game.rules().no_progress == 0 { 0 } else { history.first_clock() };
        let fen = game.format_fen_with_clock(&first, clock);
        let fen = fen.unwrap_or_else(|| game.format_position(&first));
        format!("position fen {fen}")
    };
    let mut moves = game.format_line(&first, &history.moves()[skipped..]);
    moves.extend(transcript.unfinished().map(str::to_owned));
    if !moves.is_empty() {
        let tokens = moves.iter().map(|mv| mv.replace('x', " x").trim_start().to_owned());
        command += &format!(" moves {}", Vec::from_iter(tokens).join(" "));
    }
    command
}

/// Sanmill takes no move after its limit. So where a game has gone past the limit that stands in
/// for none, it is told only of the last plies without progress, up to that limit.
fn plies_to_skip(history: &History) -> usize {
    let mut quiet_runs = history.moves().split(|mv| mv.is_progress());
    if history.game().rules().no_progress == 0 && quiet_runs.any(|run| run.len() >= LONGEST_LIMIT) {
        return history.moves().len() - history.quiet_plies().min(LONGEST_LIMIT);
    }
    0
}

/// The `go` command.
pub fn go(limits: &Limits) -> String {
    let parts = [
        limits.max_depth().map(|depth| format!(" depth {depth}")),
        limits.max_nodes().map(|nodes| format!(" nodes {nodes}")),
        limits.max_time().map(|time| format!(" movetime {}", time.as_millis())),
    ];
    format!("go{}", parts.into_iter().flatten().collect::<String>())
}
