//! The `Variant` and `Rules` tags.

use crate::Result;
use crate::game::Game;

/// Built-in variants, and what records call them. The first title of each is the one written.
const TITLES: [(&str, &str); 8] = [
    ("standard", "Nine Men's Morris"),
    ("lasker", "Lasker Morris"),
    ("morabaraba", "Morabaraba"),
    ("morabaraba", "Twelve Men's Morris"),
    ("six", "Six Men's Morris"),
    ("five", "Five Men's Morris"),
    ("three", "Three Men's Morris"),
    ("nine-holes", "Nine Holes"),
];

pub(super) fn title(game: &Game) -> &str {
    TITLES.iter().find(|entry| entry.0 == game.name()).map_or(game.name(), |entry| entry.1)
}

/// The built-in variant of a name or title, in any case and punctuation.
fn titled(title: &str) -> Option<&'static str> {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let wanted = letters(title);
    let names = Game::variant_names().map(|name| (name, name));
    names.chain(TITLES).find(|entry| letters(entry.1) == wanted).map(|entry| entry.0)
}

/// The rules, as `KEY=VALUE`, in which a game differs from the built-in variant of its name.
/// Of any other game, all.
pub(super) fn changed_rules(game: &Game) -> Vec<String> {
    let usual: Vec<_> = Game::named(game.name()).iter().flat_map(|g| g.rules().pairs()).collect();
    let changed = game.rules().pairs().filter(|pair| !usual.contains(pair));
    changed.map(|(key, value)| format!("{key}={value}")).collect()
}

/// The game that a record with these tags is of. What the caller chose on purpose stands: a
/// variant file, and changed rules.
pub(super) fn resolve(given: &Game, title: Option<&str>, rules: Option<&str>) -> Result<Game> {
    let built_in = Game::variant_names().any(|name| name == given.name());
    let name = title.and_then(titled).filter(|&name| built_in && name != given.name());
    if name.is_none() && rules.is_none() {
        return Ok(given.clone());
    }
    let base = name.map_or_else(|| Ok(given.clone()), Game::named)?;
    let chosen = if built_in { changed_rules(given) } else { Vec::new() };
    let rules = rules.unwrap_or_default().split_whitespace();
    rules.chain(chosen.iter().map(String::as_str)).try_fold(base, |game, rule| game.with_rule(rule))
}
