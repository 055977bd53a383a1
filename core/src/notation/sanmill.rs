//! Sanmill's names for the rules, as its UCI options and the headers of its move lists give them.
//!
//! The table of rules says which option sets which rule. This file has what is peculiar to Sanmill:
//! its two boards, the rules that we lack, and where its meaning of an option differs from ours.

use std::collections::BTreeMap;

use crate::game::{
    Encoding, Ending, Game, History, Origin, RULES, Rule, Rules, SwingBan, UciOption, Values,
};
use crate::words::quoted;
use crate::{Error, Result};

/// The option that chooses between Sanmill's two boards.
const DIAGONALS: &str = "HasDiagonalLines";
/// Its option for the swing ban, which is `in-mill` there.
const RESTRICT: &str = "RestrictRepeatedMillsFormation";

/// Options for rules that we lack, each with the only value that can be played here. An option of
/// the table of rules comes before one of the same name in this list.
const LACKING: [(&str, &str); 15] = [
    ("FlyPieceCount", "3"),
    ("PiecesAtLeastCount", "3"),
    ("StalemateAction", "0"),
    ("IsLoseButNotChangeSideWhenNoWay", "true"),
    ("IsDefenderMoveFirst", "false"),
    ("HasBannedLocations", "false"),
    ("MayOnlyRemoveUnplacedPieceInPlacingPhase", "false"),
    ("OneTimeUseMill", "false"),
    ("StopPlacingWhenTwoEmptySquares", "false"),
    ("CustodianCaptureEnabled", "false"),
    ("InterventionCaptureEnabled", "false"),
    ("LeapCaptureEnabled", "false"),
    ("EnableCustodianCapture", "false"),
    ("EnableInterventionCapture", "false"),
    ("EnableLeapCapture", "false"),
];

/// What one of Sanmill's options stands for here.
#[derive(Clone, Copy)]
enum Meaning {
    Rule(&'static Rule, &'static Encoding),
    Diagonals,
    /// A rule that we lack, so that only this value can be played.
    Only(&'static str),
}

/// Options of Sanmill's search and databases.
const SEARCH_OPTIONS: [&str; 28] = [
    "AiIsLazy",
    "Algorithm",
    "ConsiderMobility",
    "DepthExtension",
    "DeveloperMode",
    "DrawOnHumanExperience",
    "EvalWeights",
    "FocusOnBlockingPaths",
    "IDSEnabled",
    "MaxQuiescenceDepth",
    "MoveOverhead",
    "MultiPV",
    "NodesTime",
    "PatchAvoidTraps",
    "PatchMakeTraps",
    "PatchPath",
    "PatchTraceTag",
    "PerfectDatabaseCacheSectors",
    "PerfectDatabaseOrdering",
    "PerfectDatabasePath",
    "Ponder",
    "Shuffling",
    "ShufflingEnabled",
    "SlowMover",
    "StrictFailurePolicy",
    "TrapPath",
    "UseLazySmp",
    "UsePerfectDatabase",
];
/// How options such as `LeapCaptureOnCrossLines` begin. They tune captures that stay off.
const CAPTURE_DETAILS: [&str; 6] = [
    "custodiancaptureon",
    "custodiancapturein",
    "interventioncaptureon",
    "interventioncapturein",
    "leapcaptureon",
    "leapcapturein",
];

/// A game, as Sanmill's rule options change it and describe it.
///
/// ```
/// use morris_tb_core::notation::SanmillOptions;
///
/// let mut options = SanmillOptions::new(&morris_tb_core::Game::standard());
/// assert!(options.set("PiecesCount", "12")? && options.set("HasDiagonalLines", "true")?);
/// assert_eq!(options.game().name(), "twelve");
/// assert!(options.values().contains(&("BoardFullAction", "4".to_owned())));
/// assert!(!options.set("SkillLevel", "30")?);
/// assert!(options.set("OneTimeUseMill", "true").is_err());
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SanmillOptions {
    game: Game,
    /// The rules before any option.
    given: Rules,
    /// The values that our own options have set, by their rules' keys. These override what
    /// [`SanmillOptions::game`] would make of the rest.
    own: BTreeMap<&'static str, String>,
}

impl SanmillOptions {
    /// The options of this game.
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), given: *game.rules(), own: BTreeMap::new() }
    }

    /// Whether an option of this name is a rule. Letter case and spaces do not matter.
    pub fn is_rule(name: &str) -> bool {
        find(name).is_some()
    }

    /// Whether Sanmill has an option of this name that leaves our rules as they are.
    pub fn is_beside_rules(name: &str) -> bool {
        let name = name.replace(' ', "").to_ascii_lowercase();
        SEARCH_OPTIONS.iter().any(|known| known.eq_ignore_ascii_case(&name))
            || CAPTURE_DETAILS.iter().any(|start| name.starts_with(start))
    }

    /// Reads a switch in any of Sanmill's spellings, such as `true`, `1` or `off`.
    pub fn parse_switch(value: &str) -> Option<bool> {
        match value.trim().to_ascii_lowercase().as_str() {
            "true" | "1" | "yes" | "on" => Some(true),
            "false" | "0" | "no" | "off" => Some(false),
            _ => None,
        }
    }

    /// Sets an option, or gives `false` if it is no rule. A bad value, or a rule that cannot be
    /// played here, is an error that names the option and changes nothing.
    pub fn set(&mut self, name: &str, value: &str) -> Result<bool> {
        let Some((name, meaning)) = find(name) else { return Ok(false) };
        self.game = self.changed(meaning, value.trim()).map_err(|error| {
            Error::input(format!("the option {name} cannot be {}: {error}", quoted(value)))
        })?;
        if let Meaning::Rule(rule, _) = meaning {
            self.own.remove(rule.key);
        }
        Ok(true)
    }

    /// Sets an option that we have added for a rule that Sanmill has none for, such as
    /// `MayFlyInHand`. It gives `false` if there is no such option.
    pub fn set_own(&mut self, name: &str, value: &str) -> Result<bool> {
        let mut own = options_of(Origin::Ours);
        let Some((rule, option)) = own.find(|(_, option)| option.name.eq_ignore_ascii_case(name))
        else {
            return Ok(false);
        };
        let wrong = |wanted: &str| Error::input(format!("{name} is {wanted}, not {value:?}"));
        let decoded = decode(&option.encoding, value.trim()).map_err(wrong)?;
        self.game.with_rule(&format!("{}={decoded}", rule.key))?;
        self.own.insert(rule.key, decoded.to_owned());
        Ok(true)
    }

    fn changed(&self, meaning: Meaning, value: &str) -> Result<Game> {
        let wrong = |wanted: &str| Error::input(format!("it is {wanted}"));
        let switch = Self::parse_switch(value);
        match meaning {
            Meaning::Rule(rule, encoding) => {
                let decoded = decode(encoding, value).map_err(wrong)?;
                self.game.with_rule(&format!("{}={decoded}", rule.key))
            }
            Meaning::Diagonals => {
                self.with_diagonals(switch.ok_or_else(|| wrong("true or false"))?)
            }
            Meaning::Only(only) => {
                let is_same_switch = switch.is_some_and(|on| only.parse() == Ok(on));
                if value != only && !is_same_switch {
                    return Err(Error::input(format!("only {only} is supported")));
                }
                Ok(self.game.clone())
            }
        }
    }

    fn with_diagonals(&self, wanted: bool) -> Result<Game> {
        if has_diagonals(&self.game) == Some(wanted) {
            return Ok(self.game.clone());
        }
        let model = Game::named(if wanted { "twelve" } else { "standard" })?;
        if model.board().size() == self.game.board().size() {
            model.with_rules(*self.game.rules())
        } else if wanted {
            Err(Error::input("it is for the board of three squares"))
        } else {
            Ok(self.game.clone())
        }
    }

    /// The game that the options so far give.
    ///
    /// Where they turn `lasker` on, `fly-in-hand` goes off, as in Sanmill. Where the board cannot
    /// fill, `full-board` stays as it was, so that the same tables serve.
    pub fn game(&self) -> Game {
        let mut rules = *self.game.rules();
        if rules.lasker && !self.given.lasker {
            rules.fly_in_hand = false;
        }
        if !can_fill(&self.game) {
            rules.full_board = self.given.full_board;
        }
        for (key, value) in &self.own {
            rules.set(key, value).expect("`set_own` has tried the value");
        }
        self.game.with_rules(rules).unwrap_or_else(|_| self.game.clone())
    }

    /// The options that ask for [`SanmillOptions::game`], as far as options can. A move limit of 0
    /// is off, which Sanmill itself does not take. `BoardFullAction` is listed only where the board
    /// can fill, and `HasDiagonalLines` only for Sanmill's two boards.
    pub fn values(&self) -> Vec<(&'static str, String)> {
        let game = self.game();
        let rules = game.rules();
        let mut values = Vec::new();
        for (rule, option) in options_of(Origin::Sanmill) {
            let value = match option.name {
                "BoardFullAction" if !can_fill(&game) => None,
                "ThreefoldRepetitionRule" => Some(matches!(rules.repetition, 2 | 3).to_string()),
                RESTRICT => Some((rules.swing_ban != SwingBan::Off).to_string()),
                "EndgameNMoveRule" => Some(rules.move_limit([3, 3]).unwrap_or(0).to_string()),
                _ => encode(&option.encoding, rule.value(rules)),
            };
            if let Some(value) = value {
                values.push((option.name, value));
            }
            // The board is named directly after the men.
            if let Values::Men = rule.values
                && let Some(diagonals) = has_diagonals(&game)
            {
                values.push((DIAGONALS, diagonals.to_string()));
            }
        }
        values
    }

    /// The same for the options of [`SanmillOptions::set_own`].
    pub fn own_values(&self) -> Vec<(&'static str, String)> {
        let game = self.game();
        let mut values = Vec::new();
        for (rule, option) in options_of(Origin::Ours) {
            if let Some(value) = encode(&option.encoding, rule.value(game.rules())) {
                values.push((option.name, value));
            }
        }
        values
    }

    /// The `option` lines by which a UCI engine offers the rules: the numbers, then the switches.
    pub fn uci_lines(&self) -> Vec<String> {
        let game = self.game();
        let mut lines = Vec::new();
        for (rule, option) in options_of(Origin::Sanmill).chain(options_of(Origin::Ours)) {
            if let Some(line) = spin_line(&game, rule, option) {
                lines.push(line);
            }
        }
        for (name, value) in self.own_values().into_iter().chain(self.values()) {
            if value.parse::<bool>().is_ok() {
                lines.push(format!("option name {name} type check default {value}"));
            }
        }
        lines
    }

    /// Why a program that offers some options cannot play [`SanmillOptions::game`], as far as
    /// those show. Of a rule that it has no option for, it is assumed that it is set already.
    pub fn obstacles(&self, is_offered: impl Fn(&str) -> bool) -> Vec<String> {
        let game = self.game();
        let rules = game.rules();
        let mut reasons = Vec::new();
        if is_offered(DIAGONALS) && has_diagonals(&game).is_none() {
            reasons.push(format!("neither board of its option {DIAGONALS} is this one"));
        }
        let flies_in_hand = rules.lasker && rules.flying && rules.fly_in_hand;
        if flies_in_hand && is_offered("MayMoveInPlacingPhase") && !is_offered("MayFlyInHand") {
            let reason = "its option MayMoveInPlacingPhase needs the rule fly-in-hand=false";
            reasons.push(reason.to_owned());
        }
        if rules.swing_ban == SwingBan::Always && is_offered(RESTRICT) && !is_offered("SwingBan") {
            reasons.push(format!("its option {RESTRICT} needs the rule swing-ban=in-mill"));
        }
        reasons
    }
}

impl History {
    /// Whether the men have stood as they do now often enough to draw, once with a ban. A ban makes
    /// that another position here, and not in Sanmill.
    pub fn repeats_but_for_a_ban(&self) -> bool {
        let repetition = usize::from(self.game().rules().repetition);
        let recent = self.positions().iter().rev().take(self.quiet_plies() + 1);
        let count = recent.filter(|earlier| earlier.without_bans() == self.position()).count();
        self.ending().is_none() && repetition != 0 && count >= repetition
    }

    /// Whether the last move both blocked the opponent and reached the move limit. That is a win
    /// here, and a draw in Sanmill.
    pub fn is_blocked_at_limit(&self) -> bool {
        let limit = self.game().rules().move_limit(self.position().on_board());
        matches!(self.ending(), Some(Ending::Blocked(_)))
            && limit.is_some_and(|most| self.clock() >= most)
    }
}

/// The options of one origin in the table of rules, each with its rule.
fn options_of(origin: Origin) -> impl Iterator<Item = (&'static Rule, &'static UciOption)> {
    let all = RULES.iter().flat_map(|rule| rule.options.iter().map(move |option| (rule, option)));
    all.filter(move |(_, option)| option.origin == origin)
}

/// Sanmill's option of this name, with the name as Sanmill spells it.
fn find(name: &str) -> Option<(&'static str, Meaning)> {
    let is_named = |known: &str| {
        let letters = name.bytes().filter(|byte| !b" _-".contains(byte));
        let known = known.bytes().map(|byte| byte.to_ascii_lowercase());
        known.eq(letters.map(|byte| byte.to_ascii_lowercase()))
    };
    for (rule, option) in options_of(Origin::Sanmill).chain(options_of(Origin::OlderSanmill)) {
        if is_named(option.name) {
            return Some((option.name, Meaning::Rule(rule, &option.encoding)));
        }
    }
    if is_named(DIAGONALS) {
        return Some((DIAGONALS, Meaning::Diagonals));
    }
    let (name, only) = LACKING.into_iter().find(|&(known, _)| is_named(known))?;
    Some((name, Meaning::Only(only)))
}

/// The rule's value that an option's value stands for. The error says which values there are.
fn decode<'a>(encoding: &Encoding, value: &'a str) -> Result<&'a str, &'static str> {
    match *encoding {
        Encoding::Number => Ok(value),
        Encoding::Check { on, off } => {
            let is_on = SanmillOptions::parse_switch(value).ok_or("true or false")?;
            Ok(if is_on { on } else { off })
        }
        Encoding::Numbered { values, wanted } => {
            let found = values.iter().find(|(number, _)| number.to_string() == value);
            found.map(|&(_, decoded)| decoded).ok_or(wanted)
        }
    }
}

/// The option's value that stands for a rule's value, if there is one.
fn encode(encoding: &Encoding, value: String) -> Option<String> {
    match *encoding {
        Encoding::Number => Some(value),
        Encoding::Check { on, .. } if value == on => Some("true".to_owned()),
        Encoding::Check { off, .. } if value == off => Some("false".to_owned()),
        Encoding::Check { .. } => None,
        Encoding::Numbered { values, .. } => {
            let (number, _) = values.iter().find(|&&(_, known)| known == value)?;
            Some(number.to_string())
        }
    }
}

/// The `option` line of an option whose value is a number.
fn spin_line(game: &Game, rule: &Rule, option: &UciOption) -> Option<String> {
    let rules = game.rules();
    let range = match option.encoding {
        Encoding::Check { .. } => return None,
        Encoding::Number if matches!(rule.values, Values::Men) => {
            3..=game.board().size() as u16 / 2
        }
        Encoding::Number => 0..=u16::MAX,
        Encoding::Numbered { values, .. } => 0..=values.iter().map(|&(number, _)| number).max()?,
    };
    let value = match rule.values {
        // The option has one number for both sides.
        Values::Men => rules.men[0].to_string(),
        _ => encode(&option.encoding, rule.value(rules))?,
    };
    let name = option.name;
    let (least, most) = range.into_inner();
    Some(format!("option name {name} type spin default {value} min {least} max {most}"))
}

fn can_fill(game: &Game) -> bool {
    game.rules().men.into_iter().map(usize::from).sum::<usize>() == game.board().size()
}

/// Which of Sanmill's two boards a game has, if either.
fn has_diagonals(game: &Game) -> Option<bool> {
    if game.has_board_of("standard") {
        Some(false)
    } else if game.has_board_of("twelve") {
        Some(true)
    } else {
        None
    }
}
