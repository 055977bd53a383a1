//! The `Variant` and `Rules` tags.

use crate::game::{Game, History, PlacingCapture, Rule, Side};

/// Built-in variants, and what records call them. The first title of each is the one written.
const TITLES: [(&str, &str); 12] = [
    ("standard", "Nine Men's Morris"),
    ("lasker", "Lasker Morris"),
    ("twelve", "Twelve Men's Morris"),
    ("twelve", "twelve"),
    ("morabaraba", "Morabaraba"),
    ("morabaraba", "Tournament Morabaraba"),
    ("dooz", "Dooz"),
    ("dooz", "Iranian Dooz"),
    ("six", "Six Men's Morris"),
    ("five", "Five Men's Morris"),
    ("three", "Three Men's Morris"),
    ("nine-holes", "Nine Holes"),
];

/// A title that Sanmill has too.
struct SharedTitle {
    variant: &'static str,
    /// The rules by which its game differs from ours, besides `SANMILL_LIMIT`.
    rules: &'static [&'static str],
    /// A title of our game that Sanmill does not take for one of its own.
    own_title: &'static str,
}

const SHARED_TITLES: [SharedTitle; 5] = [
    SharedTitle { variant: "standard", rules: &[], own_title: "standard" },
    SharedTitle { variant: "lasker", rules: &["fly-in-hand=false"], own_title: "lasker" },
    SharedTitle { variant: "twelve", rules: &["full-board=loss"], own_title: "twelve" },
    SharedTitle {
        variant: "morabaraba",
        rules: &["full-board=draw", "endgame-no-progress=10", "swing-ban=in-mill"],
        own_title: "Tournament Morabaraba",
    },
    SharedTitle { variant: "dooz", rules: &[], own_title: "Iranian Dooz" },
];
const SANMILL_LIMIT: &str = "no-progress=100";

/// Sanmill's titles for games with rules that we lack.
const FOREIGN: [&str; 8] = [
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

/// What the title Morabaraba stands for. Malom, and records of the first release, mean `twelve`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Tournament,
    Twelve,
}

pub(super) fn is_morabaraba(title: &str) -> bool {
    letters(title).eq(letters("Morabaraba"))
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
        if FOREIGN.into_iter().any(is) {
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
        for rule in self.rules {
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
        // Under most rules it gives White the first move after the placing, whoever placed last.
        let placed = history.positions().iter().position(|p| p.mover_hand() + p.other_hand() == 0);
        let black_first =
            placed.is_some_and(|n| n > 0 && history.positions()[n].side() == Side::Black);
        let alternates =
            game.rules().lasker || game.rules().placing_capture == PlacingCapture::Hand;
        if black_first && !alternates {
            return false;
        }
        let mut replay = History::new(&game, first).with_clock(history.first_clock());
        for &mv in history.moves() {
            let has_ended = replay.ending().is_some() || replay.repeats_but_for_a_ban();
            if has_ended || replay.play(mv).is_err() {
                return false;
            }
        }
        !replay.is_blocked_at_limit()
            && replay.position().without_bans() == last.without_bans()
            && game.final_outcome(&replay.position()) == history.game().final_outcome(&last)
    }
}

/// The values of the `Variant` and `Rules` tags for a game.
///
/// A title of Sanmill's is written only where it reads the game rightly. `Rules` then also states
/// the rules in which its meaning differs, in case another program adds a `PlyCount`.
pub(super) fn tags(history: &History) -> (String, Vec<String>) {
    let own = history.game();
    // A game that has exactly one of Sanmill's rule sets gets its title, whatever its name is.
    let has_own_rules = |theirs: &Game| {
        is_built_in(own) && theirs.rules() == own.rules() && theirs.identity() == own.identity()
    };
    let theirs = SHARED_TITLES.iter().filter_map(SharedTitle::sanmill_game).find(has_own_rules);
    let game = theirs.as_ref().unwrap_or(own);
    let mut rules = game.changed_rules();
    if let Some(shared) = shared_title(game.name()) {
        if !shared.replays(history) {
            return (shared.own_title.to_owned(), rules);
        }
        for theirs in shared.rules {
            let rule = theirs.split('=').next().and_then(Rule::named);
            let rule = rule.expect("`SHARED_TITLES` names rules");
            let ours = format!("{}={}", rule.key, rule.value(game.rules()));
            if !rules.contains(&ours) {
                rules.push(ours);
            }
        }
    }
    (title_of(game.name()).unwrap_or(game.name()).to_owned(), rules)
}

pub fn title_of(variant: &str) -> Option<&'static str> {
    TITLES.iter().find(|&&(name, _)| name == variant).map(|&(_, title)| title)
}

pub(super) fn is_built_in(game: &Game) -> bool {
    Game::variant_names().any(|name| name == game.name())
}
