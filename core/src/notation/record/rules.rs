//! Which game a record was played in: what its headers say, and what the caller does.

use super::raw::RawGame;
use super::variant::{self, Author, Meaning, Title};
use super::write::tag_line;
use super::{Record, Wording};
use crate::Error;
use crate::game::{Game, Rule};
use crate::notation::replay::Fault;
use crate::notation::sanmill::SanmillOptions;
use crate::words::quoted;

/// What decides a game's rules, besides its own headers.
#[derive(Clone, Debug)]
pub(super) struct GameChooser {
    pub given: Game,
    /// The caller's `KEY=VALUE` rules, which override a record's.
    pub rules: Vec<String>,
    /// `given` also serves where a record's rules are unknown, or cannot be played.
    pub insists: bool,
    /// This game or an earlier one has option lines.
    pub after_settings: bool,
}

impl GameChooser {
    pub fn new(given: &Game) -> Self {
        let built_in = variant::is_built_in(given);
        Self {
            given: given.clone(),
            rules: if built_in { given.changed_rules() } else { Vec::new() },
            insists: !built_in,
            after_settings: false,
        }
    }

    /// Whether a record has the title Morabaraba, and neither it nor the caller speaks of the ban.
    pub fn leaves_the_ban_open(&self, raw: &RawGame) -> bool {
        let is_asked_for = self.insists && self.given.name() == "morabaraba";
        let names_ban = |rule: &String| rule.to_ascii_lowercase().contains("swing");
        raw.filled_tag("Variant").is_some_and(|tag| variant::is_morabaraba(&tag.value))
            && variant::is_built_in(&self.given)
            && author(raw) == Author::Other
            && raw.settings.is_empty()
            && !(is_asked_for || raw.states("swing") || self.rules.iter().any(names_ban))
    }

    /// The game that the headers name: its title, then its options, its `Rules` and the caller's.
    pub fn game(
        &self,
        raw: &RawGame,
        meaning: Meaning,
        record: &mut Record,
    ) -> Result<Game, Fault> {
        let mut stated = match self.titled(raw, meaning).and_then(|game| with_settings(game, raw)) {
            Ok(game) => game,
            Err(Fault { line, error }) if self.insists => {
                let name = self.given.name();
                record.warnings.push(format!("line {line}: {error}; it is read as {name}"));
                self.given.clone()
            }
            Err(fault) => {
                record.lacks_rules = true;
                return Err(fault);
            }
        };
        if let Some(tag) = raw.tag("Rules") {
            for rule in tag.value.split_whitespace() {
                stated = stated.with_rule(rule).map_err(|error| tag.fault(error))?;
            }
        }
        let line = raw.tag("Variant").map_or(raw.line, |tag| tag.line);
        let mut game = stated.clone();
        for rule in &self.rules {
            game = game.with_rule(rule).map_err(|error| Fault { line, error })?;
        }
        // Where the caller has changed the rules of a known game, the standard tags say so.
        if game.rules() == stated.rules() || !record.warnings.is_empty() {
            record.wording = wording(raw);
        }
        Ok(game)
    }

    fn titled(&self, raw: &RawGame, meaning: Meaning) -> Result<Game, Fault> {
        let given = self.given.clone();
        let spelled_out = !raw.settings.is_empty() || raw.filled_tag("Rules").is_some();
        let Some(tag) = raw.filled_tag("Variant") else {
            if !spelled_out {
                self.check_untitled(raw)?;
            }
            if raw.census.signs.are_the_federations() && !self.insists && given.name() == "standard"
            {
                return Game::named("morabaraba").map_err(|error| Fault { line: raw.line, error });
            }
            return Ok(given);
        };
        let is_file = tag.value.to_ascii_lowercase().ends_with(".toml");
        let title = if meaning == Meaning::Twelve { "twelve" } else { &tag.value };
        let reason = match Title::read(title, author(raw)) {
            Title::Known(game) if variant::is_built_in(&given) => return Ok(game),
            Title::Foreign => "is Sanmill's, and has rules that are not supported",
            _ if tag.value == given.name() => return Ok(given),
            Title::Known(_) => "gives way to the variant file",
            // Rules do not tell the board.
            Title::Unknown if is_file => "is a variant file, which was not given",
            Title::Unknown if spelled_out => return Ok(given),
            Title::Unknown => "is unknown, and the record does not say what its rules are",
        };
        Err(tag.fault(Error::input(format!("the variant {} {reason}", quoted(&tag.value)))))
    }

    /// Refuses a record that names no rules, if there is a sign that they are not the caller's.
    fn check_untitled(&self, raw: &RawGame) -> Result<(), Fault> {
        if let Some(tag) = raw.tag("PlyCount")
            && !raw.is_from_playok()
        {
            let reason = "there is a PlyCount and no Variant, as Sanmill writes for rules that it \
                          has no title for";
            return Err(tag.fault(Error::input(reason)));
        }
        if self.after_settings {
            let reason = "it does not say whether an earlier game's options hold for it";
            return Err(Fault { line: raw.line, error: Error::input(reason) });
        }
        Ok(())
    }
}

fn author(raw: &RawGame) -> Author {
    if raw.tag("PlyCount").is_some() { Author::Sanmill } else { Author::Other }
}

fn with_settings(game: Game, raw: &RawGame) -> Result<Game, Fault> {
    let mut options = SanmillOptions::new(&game);
    let mut ours = Vec::new();
    for setting in &raw.settings {
        if !options.set(setting.name, &setting.value).map_err(|error| setting.fault(error))? {
            ours.push(setting);
        }
    }
    let mut game = options.game();
    for setting in ours {
        if Rule::named(setting.name).is_none() {
            let reason =
                format!("the option {} is unknown, and may be a rule", quoted(setting.name));
            return Err(setting.fault(Error::input(reason)));
        }
        let rule = format!("{}={}", setting.name, setting.value);
        game = game.with_rule(&rule).map_err(|error| setting.fault(error))?;
    }
    Ok(game)
}

/// The headers that name the rules, as the record has them.
fn wording(raw: &RawGame) -> Wording {
    let names_game = raw.filled_tag("Variant").or(raw.tag("PlyCount")).is_some();
    if !names_game && raw.settings.is_empty() {
        return Wording::Standard;
    }
    let tags =
        ["Variant", "Rules", "PlyCount", "SetUp"].into_iter().filter_map(|name| raw.tag(name));
    let mut lines: String = tags.map(|tag| tag_line(tag.name, &tag.value)).collect();
    for setting in &raw.settings {
        lines += &format!("{} = {}\n", setting.name, setting.value);
    }
    Wording::Rules(lines)
}
