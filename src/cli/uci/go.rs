//! The words of a `go`.

use super::options::Options;
use crate::Move;
use crate::cli::players::LimitArgs;
use crate::game::Side;
use crate::notation::Transcript;
use crate::words::quoted;

/// On a clock, a move takes this fraction of the time left, unless `movestogo` gives another.
const MOVES_TO_GO: u64 = 25;
/// The words that a number follows.
const NUMBERED: [&str; 10] =
    ["depth", "mate", "nodes", "movetime", "wtime", "btime", "winc", "binc", "movestogo", "topn"];

/// What a `go` asks for.
#[derive(Default)]
pub struct Go {
    /// With none at all, the search is infinite.
    pub limits: LimitArgs,
    /// The moves to choose from.
    pub among: Vec<Move>,
    /// How many of them to list, best first.
    pub listed: usize,
    /// Why words were passed over. A client waits for its move all the same.
    pub faults: Vec<String>,
}

impl Go {
    pub fn read(words: &[&str], transcript: &Transcript, options: &Options) -> Self {
        let side = transcript.history().position().side();
        let mut go = Self::default();
        let mut infinite = false;
        let mut clock = None;
        let mut increment = 0;
        let mut moves_to_go = MOVES_TO_GO;
        let mut words = words.iter().map(|word| word.to_ascii_lowercase()).peekable();
        while let Some(word) = words.next() {
            if word == "infinite" || word == "ponder" {
                infinite = true;
            } else if word == "searchmoves" {
                while let Some(token) = words.next_if(|next| !is_keyword(next)) {
                    go.allow(transcript, &token);
                }
            } else if !NUMBERED.contains(&&*word) {
                go.faults.push(format!("go has no word {}", quoted(&word)));
            } else if let Some(Ok(number)) =
                words.next_if(|next| !is_keyword(next)).map(|text| text.parse::<i64>())
            {
                let number = number.max(0) as u64;
                match (&*word, side) {
                    ("depth", _) => go.limits.depth = depth(number),
                    ("mate", _) => go.limits.depth = depth((number * 2).saturating_sub(1)),
                    ("nodes", _) => go.limits.nodes = Some(number),
                    ("movetime", _) => go.limits.time_ms = Some(number),
                    ("wtime", Side::White) | ("btime", Side::Black) => clock = Some(number),
                    ("winc", Side::White) | ("binc", Side::Black) => increment = number,
                    ("movestogo", _) if number > 0 => moves_to_go = number,
                    ("topn", _) => go.listed = usize::try_from(number).unwrap_or(usize::MAX),
                    _ => {}
                }
            } else {
                go.faults.push(format!("{word} takes a whole number"));
            }
        }
        if go.among.is_empty() {
            go.among = transcript.choices();
        }
        let share = clock.map(|clock| (clock / moves_to_go + increment).min(clock / 2));
        let set = options.move_time_ms.filter(|&time| time > 0);
        go.limits.time_ms = go.limits.time_ms.or(share).or(set);
        go.limits.depth = go.limits.depth.or(options.skill_depth());
        if infinite {
            go.limits = LimitArgs::default();
        } else if go.limits.given().is_none() {
            go.limits.time_ms = Some(1000);
        }
        go
    }

    /// Adds the moves that go on with a token of `searchmoves`.
    fn allow(&mut self, transcript: &Transcript, token: &str) {
        let history = transcript.history();
        let begun = format!("{}{token}", transcript.unfinished().unwrap_or_default());
        let moves = history.game().moves_beginning(&history.position(), &begun);
        if moves.is_empty() {
            self.faults.push(format!("{} in searchmoves is no legal move", quoted(token)));
        }
        for mv in moves {
            if !self.among.contains(&mv) {
                self.among.push(mv);
            }
        }
    }
}

fn is_keyword(word: &str) -> bool {
    NUMBERED.contains(&word) || ["infinite", "ponder", "searchmoves"].contains(&word)
}

/// A depth of 0 leaves the choice to the engine.
fn depth(plies: u64) -> Option<u8> {
    (plies > 0).then(|| u8::try_from(plies).unwrap_or(u8::MAX))
}
