//! The `Variant` and `Rules` tags.

use crate::game::{Game, History, Rule, Side};

/// Built-in variants, and what records call them. The first title of each is the one written.
const TITLES: [(&str, &str); 8] = [
    ("standard", "Nine Men's Morris"),
    ("lasker", "Lasker Morris"),
    ("morabaraba", "Twelve Men's Morris"),
    ("morabaraba", "twelve"),
    ("six", "Six Men's Morris"),
    ("five", "Five Men's Morris"),
    ("three", "Three Men's Morris"),
    ("nine-holes", "Nine Holes"),
];

/// A title that Sanmill has too.
struct SharedTitle {
    variant: &'static str,
    /// The rule by which its game differs from ours, besides `SANMILL_LIMIT`.
    rule: Option<&'static str>,
    /// A title of our game that Sanmill does not take for one of its own.
    own_title: &'static str,
}

const SHARED_TITLES: [SharedTitle; 3] = [
    SharedTitle { variant: "standard", rule: None, own_title: "standard" },
    SharedTitle { variant: "lasker", rule: Some("fly-in-hand=false"), own_title: "lasker" },
    SharedTitle { variant: "morabaraba", rule: Some("full-board=loss"), own_title: "twelve" },
];
const SANMILL_LIMIT: &str = "no-progress=100";

/// Sanmill's titles for games with rules that we lack. Its Morabaraba is one too.
const FOREIGN: [&str; 9] = [
    "Dooz",
    "Mul-Mulan",
    "Nerenchi",
    "El Filja",
    "Russian Mill",
    "Cham Gonu",
    "Zhi Qi",
    "Cheng San Qi",
    "Da San Qi",
];

/// Who wrote a record. Sanmill means other rules by some of our titles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Author {
    Sanmill,
    Other,
}

/// What a `Variant` tag means.
pub(super) enum Title {
    Known(Game),
    Foreign,
    /// Such as `Custom`, Sanmill's word for any rules but those of its titles.
    Unknown,
}

impl Title {
    /// Reads a name or title in any case and punctuation.
    pub fn read(title: &str, author: Author) -> Self {
        let by_sanmill = author == Author::Sanmill;
        let is = |known: &str| letters(known).eq(letters(title));
        if FOREIGN.into_iter().any(is) || (by_sanmill && is("Morabaraba")) {
            return Self::Foreign;
        }
        let by_title = TITLES.into_iter().find(|&(_, known)| is(known)).map(|(name, _)| name);
        let Some(name) = by_title.or_else(|| Game::variant_names().find(|name| is(name))) else {
            return Self::Unknown;
        };
        let game = match shared_title(name) {
            Some(shared) if by_sanmill && !is(shared.own_title) => shared.sanmill_game(),
            _ => Game::named(name).ok(),
        };
        game.map_or(Self::Unknown, Self::Known)
    }
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
}

fn shared_title(variant: &str) -> Option<&'static SharedTitle> {
    SHARED_TITLES.iter().find(|shared| shared.variant == variant)
}

impl SharedTitle {
    fn sanmill_game(&self) -> Option<Game> {
        let mut game = Game::named(self.variant).ok()?;
        if let Some(rule) = self.rule {
            game = game.with_rule(rule).ok()?;
        }
        game.with_rule(SANMILL_LIMIT).ok()
    }

    /// Whether Sanmill, which heeds only the title, would play these moves to the same end.
    fn replays(&self, history: &History) -> bool {
        let Some(game) = self.sanmill_game() else { return false };
        let first = history.positions()[0];
        let last = history.position();
        let starts_alike = (first == history.game().start()) == (first == game.start());
        if !starts_alike || game.position(first.setup()).is_err() {
            return false;
        }
        // Without `lasker` it gives White the first move after the placing, whoever placed last.
        let placed = history.positions().iter().position(|p| p.mover_hand() + p.other_hand() == 0);
        let black_first =
            placed.is_some_and(|n| n > 0 && history.positions()[n].side() == Side::Black);
        if black_first && !game.rules().lasker {
            return false;
        }
        let mut replay = History::new(&game, first).with_clock(history.first_clock());
        for &mv in history.moves() {
            if replay.ending().is_some() || replay.play(mv).is_err() {
                return false;
            }
        }
        !replay.is_blocked_at_limit()
            && game.final_outcome(&last) == history.game().final_outcome(&last)
    }
}

/// The values of the `Variant` and `Rules` tags for a game.
///
/// A title of Sanmill's is written only where it reads the game rightly. `Rules` then also states
/// the rule in which its meaning differs, in case another program adds a `PlyCount`.
pub(super) fn tags(history: &History) -> (&str, Vec<String>) {
    let game = history.game();
    let mut rules = game.changed_rules();
    if let Some(shared) = shared_title(game.name()) {
        if !shared.replays(history) {
            return (shared.own_title, rules);
        }
        if let Some(theirs) = shared.rule {
            let rule = theirs
                .split('=')
                .next()
                .and_then(Rule::named)
                .expect("`SHARED_TITLES` names rules");
            let ours = format!("{}={}", rule.key, rule.value(game.rules()));
            if ours != theirs {
                rules.push(ours);
            }
        }
    }
    (title_of(game.name()).unwrap_or(game.name()), rules)
}

pub fn title_of(variant: &str) -> Option<&'static str> {
    TITLES.iter().find(|&&(name, _)| name == variant).map(|&(_, title)| title)
}

pub(super) fn is_built_in(game: &Game) -> bool {
    Game::variant_names().any(|name| name == game.name())
}
