//! A game's name and rules, in words.

use std::path::Path;

use super::record::title_of;
use crate::game::{Game, Rules};

impl Game {
    /// What people call it, such as `Nine Men's Morris`.
    pub fn title(&self) -> String {
        let stem = Path::new(self.name()).file_stem().unwrap_or_default().to_string_lossy();
        let mut letters = title_of(self.name()).unwrap_or(&stem).chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    /// The rules in which it differs from the built-in variant of its name, or else from the
    /// standard game, each in words.
    ///
    /// ```
    /// let game = morris_tb_core::Game::standard().with_rule("take-from-mills=true")?;
    /// assert_eq!(game.house_rules(), ["men in mills can be taken"]);
    /// # Ok::<(), morris_tb_core::Error>(())
    /// ```
    pub fn house_rules(&self) -> Vec<String> {
        let usual =
            Self::named(self.name()).map_or_else(|_| Rules::default(), |game| *game.rules());
        let changed = self.rules().pairs().zip(usual.pairs()).filter(|(own, usual)| own != usual);
        changed.map(|((key, value), _)| in_words(key, &value)).collect()
    }
}

fn in_words(key: &str, value: &str) -> String {
    match (key, value) {
        ("men", _) => format!("{} men", value.replace(',', " against ")),
        ("flying", "true") => "three men fly".into(),
        ("flying", _) => "no flying".into(),
        ("lasker", "true") => "men may move before all are placed".into(),
        ("lasker", _) => "all men are placed first".into(),
        ("take-from-mills", "true") => "men in mills can be taken".into(),
        ("take-from-mills", _) => "men in mills are safe".into(),
        ("multiple-mills", "true") => "a capture for each mill closed".into(),
        ("multiple-mills", _) => "at most one capture a move".into(),
        ("full-board", _) => format!("a full board is a {value}"),
        ("repetition", "0") => "no draw by repetition".into(),
        ("repetition", _) => format!("drawn when a position occurs {value} times"),
        ("no-progress", "0") => "no move limit".into(),
        ("no-progress", _) => format!("a move limit of {value} plies"),
        ("endgame-no-progress", "0") => "no limit of its own for three men".into(),
        ("endgame-no-progress", _) => format!("a limit of {value} plies with three men"),
        ("fly-in-hand", "true") => "flying with men in hand".into(),
        ("fly-in-hand", _) => "no flying with men in hand".into(),
        _ => format!("{key}={value}"),
    }
}
