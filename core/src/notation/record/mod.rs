//! Game records: PGN-like text, as Sanmill, PlayOK and GoldToken write it and as people type it.

mod draft;
mod read;
mod variant;
mod write;

use std::collections::BTreeMap;

pub use read::Records;

use super::scan;
use super::transcript::Transcript;
use crate::game::{History, Side};

/// A game with its tags and comments. [`Game::parse_records`](crate::Game::parse_records) reads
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
    /// By the number of plies before each.
    comments: BTreeMap<usize, String>,
    /// The result as it is written, if the record states one.
    result: Option<&'static str>,
    fault: Option<String>,
    lacks_rules: bool,
    warnings: Vec<String>,
}

/// Tags that are written from the game itself.
const DERIVED_TAGS: [&str; 6] = ["Variant", "Rules", "FEN", "SetUp", "PlyCount", "Result"];

impl From<Transcript> for Record {
    fn from(transcript: Transcript) -> Self {
        Self {
            transcript,
            tags: Vec::new(),
            comments: BTreeMap::new(),
            result: None,
            fault: None,
            lacks_rules: false,
            warnings: Vec::new(),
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
        if !name.is_empty() && !DERIVED_TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(&name)) {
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
        self.tags().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1)
    }

    /// The comment that follows this many plies.
    pub fn comment(&self, plies: usize) -> Option<&str> {
        self.comments.get(&plies).map(String::as_str)
    }

    /// `1-0`, `0-1`, `1/2-1/2`, or `*` for an open game: as stated, or else as the moves show.
    pub fn result(&self) -> &'static str {
        let shown = || self.history().ending().map(|ending| result_text(ending.winner()));
        self.result.or_else(shown).unwrap_or("*")
    }

    /// The players and the result, in words.
    pub fn title(&self) -> String {
        let name = |side| self.tag(side).filter(|name| !name.trim().is_empty()).unwrap_or(side);
        let result = Some(self.result()).filter(|&result| result != "*").unwrap_or("no result");
        format!("{} against {}, {result}", name("White"), name("Black"))
    }

    /// Why reading stopped early, with the line and the move's number. The moves before are kept.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    /// Whether the fault is a title or option that cannot be played, as [`Records::insisting`] allows.
    pub fn lacks_rules(&self) -> bool {
        self.lacks_rules
    }

    /// What the reader passed over that could change the game's meaning, such as an unknown title.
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
