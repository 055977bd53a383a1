//! Game records: PGN-like text, as Sanmill, PlayOK and GoldToken write it and as people type it.

mod raw;
mod read;
mod rules;
mod variant;
mod variation;
mod write;

#[cfg(feature = "serde")]
pub(crate) use raw::MOST_TAGS;
pub use read::Records;
pub(super) use variant::title_of;
#[cfg(feature = "serde")]
pub(crate) use variation::DEEPEST_VARIATION;
pub use variation::{Notes, Variation};

use super::scan;
use super::transcript::Transcript;
use crate::game::{History, Outcome, Side};

/// A game with its tags, comments and variations. [`Game::parse_records`](crate::Game::parse_records) reads
/// records, and `Display` writes one.
///
/// ```
/// use morris_tb_core::Game;
///
/// let records = Game::standard().parse_records("1.D6 A1 2.D5 {threatens d7} g1 3. d7 xa1")?;
/// let text = records[0].clone().with_tag("White", "Ann").to_string();
/// assert!(text.starts_with("[White \"Ann\"]\n"));
/// assert!(text.ends_with("1. d6 a1 2. d5 {threatens d7} g1 3. d7xa1 *\n"));
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Record {
    transcript: Transcript,
    tags: Vec<(String, String)>,
    notes: Notes,
    /// The result as it is written, if the record states one.
    result: Option<&'static str>,
    fault: Option<String>,
    lacks_rules: bool,
    warnings: Vec<String>,
    /// The words of its source that the standard form would lose.
    wording: Wording,
    keeps_wording: bool,
}

#[derive(Clone, Debug)]
enum Wording {
    Standard,
    /// The tags and option lines that name the game's rules.
    Rules(String),
    /// The whole text of a game that has a fault.
    Whole(String),
}

/// Tags that are written from the game itself.
const DERIVED_TAGS: [&str; 6] = ["Variant", "Rules", "FEN", "SetUp", "PlyCount", "Result"];

fn is_derived(tag: &str) -> bool {
    DERIVED_TAGS.iter().any(|derived| derived.eq_ignore_ascii_case(tag))
}

impl From<Transcript> for Record {
    fn from(transcript: Transcript) -> Self {
        Self {
            transcript,
            tags: Vec::new(),
            notes: Notes::default(),
            result: None,
            fault: None,
            lacks_rules: false,
            warnings: Vec::new(),
            wording: Wording::Standard,
            keeps_wording: false,
        }
    }
}

impl Record {
    /// A record of these moves.
    pub fn new(history: History) -> Self {
        Transcript::from(history).into()
    }

    /// Sets a tag, such as `White` or `Event`. A name keeps only its letters, digits and `_`.
    /// The tags for the variant, rules, first position and result come from the game instead.
    #[must_use]
    pub fn with_tag(mut self, name: &str, value: &str) -> Self {
        let name = name.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
        let name: String = name.chars().filter(|&c| scan::is_name_part(c)).collect();
        if !name.is_empty() && !is_derived(&name) {
            self.tags.retain(|(other, _)| !other.eq_ignore_ascii_case(&name));
            self.tags.push((name, value.replace(char::is_control, " ")));
        }
        self
    }

    /// States a result that the moves do not show, as after a forfeit. `None` is a draw.
    #[must_use]
    pub fn with_result(mut self, winner: Option<Side>) -> Self {
        self.result = Some(result_text(winner));
        self
    }

    /// The legal moves, with the variant and the position that they begin in.
    pub fn history(&self) -> &History {
        self.transcript.history()
    }

    /// The history, with the unfinished turn that the record may stop in.
    pub fn transcript(&self) -> &Transcript {
        &self.transcript
    }

    /// The tags' names and values, without those that come from the game.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The value of a tag, named in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// The comment that follows this many plies.
    pub fn comment(&self, plies: usize) -> Option<&str> {
        self.notes.comment(plies)
    }

    /// Its comments, marks and variations.
    pub fn notes(&self) -> &Notes {
        &self.notes
    }

    /// The same game with other notes.
    #[must_use]
    pub fn with_notes(self, notes: Notes) -> Self {
        Self { notes, ..self }
    }

    /// The same record, to be written with its rules named as they were read. One that has a fault
    /// is written exactly as it was read.
    pub(crate) fn in_own_words(self) -> Self {
        Self { keeps_wording: true, ..self }
    }

    /// The name of a side's player, or else that of the side.
    pub fn player(&self, side: Side) -> &str {
        let tag = if side == Side::White { "White" } else { "Black" };
        self.tag(tag).map(str::trim).filter(|name| !name.is_empty()).unwrap_or(tag)
    }

    /// [`Record::result`] as a side sees it, or `None` for an open game.
    pub fn outcome_for(&self, side: Side) -> Option<Outcome> {
        match self.result() {
            "*" => None,
            result if result == result_text(None) => Some(Outcome::Draw),
            result if result == result_text(Some(side)) => Some(Outcome::Win),
            _ => Some(Outcome::Loss),
        }
    }

    /// `1-0`, `0-1`, `1/2-1/2`, or `*` for an open game: as stated, or else as the moves show.
    pub fn result(&self) -> &'static str {
        let shown = || self.history().ending().map(|ending| result_text(ending.winner()));
        self.result.or_else(shown).unwrap_or("*")
    }

    /// The players and the result, in words.
    pub fn title(&self) -> String {
        let result = match self.result() {
            "*" => "no result",
            result => result,
        };
        format!("{} against {}, {result}", self.player(Side::White), self.player(Side::Black))
    }

    /// Why reading stopped early, with the line and the move's number. The moves before are kept.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    /// Whether the fault is that its rules are unknown or cannot be played, which [`Records::insisting`] allows.
    pub fn lacks_rules(&self) -> bool {
        self.lacks_rules
    }

    /// Where the caller's variant has overruled what the record says of its rules.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

fn result_text(winner: Option<Side>) -> &'static str {
    match winner {
        Some(Side::White) => "1-0",
        Some(Side::Black) => "0-1",
        None => "1/2-1/2",
    }
}
