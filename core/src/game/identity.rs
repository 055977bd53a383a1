//! Which games share their tables, and what the folder of those tables is called.

use super::{Game, InIdentity, RULES, Rules};

impl Game {
    /// A hash of the board's graph and of the rules that decide a position's value.
    ///
    /// Games of equal identity share their tables. The number of men is no part of it: it says
    /// which positions occur, but not what they are worth.
    pub fn identity(&self) -> u64 {
        let board = self.board();
        let mut numbers = vec![board.size() as u32];
        numbers.extend(board.points().map(|point| board.neighbours(point).bits()));
        numbers.extend(board.mills().iter().map(|mill| mill.bits()));
        for rule in RULES {
            if let Some(mark) = rule.mark(self.rules()) {
                numbers.push(mark.code);
            } else if let InIdentity::Always = rule.in_identity {
                numbers.push(0);
            }
        }
        let bytes: Vec<u8> = numbers.into_iter().flat_map(u32::to_le_bytes).collect();
        xxhash_rust::xxh3::xxh3_64(&bytes)
    }

    /// The name of its tables' folder, which tells people the rules and ends with the identity.
    ///
    /// ```
    /// let game = morris_tb_core::Game::standard();
    /// assert_eq!(game.rule_set_name(), "24points-16mills-flying-18f71666fa3bdde3");
    /// ```
    pub fn rule_set_name(&self) -> String {
        let board = self.board();
        let mut name = format!("{}points-{}mills-", board.size(), board.mills().len());
        for mark in RULES.iter().filter_map(|rule| rule.mark(self.rules())) {
            name.push_str(mark.word);
            name.push('-');
        }
        format!("{name}{:016x}", self.identity())
    }
}

impl Rules {
    /// These rules, with all that decide values set as a [`Game::rule_set_name`] tells.
    #[must_use]
    pub fn with_rule_set_name(mut self, name: &str) -> Self {
        let is_in_name = |word| name.split('-').any(|part| part == word);
        for rule in RULES {
            if let InIdentity::Never = rule.in_identity {
                continue;
            }
            let choices = rule.choices();
            let named = choices.iter().find(|c| c.mark.is_some_and(|mark| is_in_name(mark.word)));
            let unmarked = choices.iter().find(|choice| choice.mark.is_none());
            if let Some(choice) = named.or(unmarked) {
                (choice.choose)(&mut self);
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_tables_keep_their_names() {
        let name = |variant| Game::named(variant).unwrap().rule_set_name();
        assert_eq!(name("six"), "16points-8mills-45093235b71d7416");
        assert_eq!(name("lasker"), "24points-16mills-flying-lasker-c730203614d335a3");
        assert_eq!(name("twelve"), "24points-20mills-flying-5653654a0f093dae");
    }

    #[test]
    fn a_name_tells_the_rules_that_decide_values() {
        let lasker = Game::named("lasker").unwrap();
        for rule in RULES {
            for choice in rule.choices() {
                let game = lasker.with_rule(&format!("{}={}", rule.key, choice.name)).unwrap();
                let read = Rules::default().with_rule_set_name(&game.rule_set_name());
                assert_eq!(lasker.with_rules(read).unwrap().identity(), game.identity());
            }
        }
    }
}
