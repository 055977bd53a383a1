//! A game's name and rules, in words.

use std::path::Path;

use super::record::title_of;
use crate::game::{Game, RULES, Rules};

impl Game {
    /// What people call it, such as `Nine Men's Morris`.
    pub fn title(&self) -> String {
        let stem = Path::new(self.name()).file_stem().unwrap_or_default().to_string_lossy();
        let mut letters = title_of(self.name()).unwrap_or(&stem).chars();
        match letters.next() {
            Some(first) => first.to_uppercase().chain(letters).collect(),
            None => String::new(),
        }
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
        let own = self.rules();
        let changed = RULES.iter().filter(|rule| rule.value(own) != rule.value(&usual));
        changed.map(|rule| rule.words(own)).collect()
    }

    /// The rules, as `KEY=VALUE`, in which it differs from the built-in variant of its name. A game
    /// of any other name gives all its rules.
    pub fn changed_rules(&self) -> Vec<String> {
        let usual = Self::named(self.name()).ok();
        let mut changed = Vec::new();
        for rule in RULES {
            let value = rule.value(self.rules());
            if usual.as_ref().is_none_or(|usual| rule.value(usual.rules()) != value) {
                changed.push(format!("{}={value}", rule.key));
            }
        }
        changed
    }
}
