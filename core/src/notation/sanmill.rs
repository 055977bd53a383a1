//! Sanmill's names for the rules, as its UCI options and the headers of its move lists give them.

use super::quoted;
use crate::game::{Ending, FullBoard, Game, History, Rules};
use crate::{Error, Result};

/// What an option stands for here.
#[derive(Clone, Copy)]
enum Meaning {
    /// The rule of this key, which is on or off.
    Switch(&'static str),
    /// The rule of this key, which is a number.
    Number(&'static str),
    Diagonals,
    Repetition,
    FullBoardAction,
    /// The older form of `FullBoardAction`.
    FullBoardLoses,
    /// A rule that we lack, so only this setting can be played.
    Only(&'static str),
}

const OPTIONS: [(&str, Meaning); 29] = [
    ("PiecesCount", Meaning::Number("men")),
    ("PieceCount", Meaning::Number("men")),
    ("HasDiagonalLines", Meaning::Diagonals),
    ("MayFly", Meaning::Switch("flying")),
    ("MayMoveInPlacingPhase", Meaning::Switch("lasker")),
    ("MayRemoveFromMillsAlways", Meaning::Switch("take-from-mills")),
    ("MayRemoveMultiple", Meaning::Switch("multiple-mills")),
    ("BoardFullAction", Meaning::FullBoardAction),
    ("IsWhiteLoseButNotDrawWhenBoardFull", Meaning::FullBoardLoses),
    ("ThreefoldRepetitionRule", Meaning::Repetition),
    ("NMoveRule", Meaning::Number("no-progress")),
    ("EndgameNMoveRule", Meaning::Number("endgame-no-progress")),
    ("FlyPieceCount", Meaning::Only("3")),
    ("PiecesAtLeastCount", Meaning::Only("3")),
    ("MillFormationActionInPlacingPhase", Meaning::Only("0")),
    ("StalemateAction", Meaning::Only("0")),
    ("IsLoseButNotChangeSideWhenNoWay", Meaning::Only("true")),
    ("IsDefenderMoveFirst", Meaning::Only("false")),
    ("HasBannedLocations", Meaning::Only("false")),
    ("MayOnlyRemoveUnplacedPieceInPlacingPhase", Meaning::Only("false")),
    ("RestrictRepeatedMillsFormation", Meaning::Only("false")),
    ("OneTimeUseMill", Meaning::Only("false")),
    ("StopPlacingWhenTwoEmptySquares", Meaning::Only("false")),
    ("CustodianCaptureEnabled", Meaning::Only("false")),
    ("InterventionCaptureEnabled", Meaning::Only("false")),
    ("LeapCaptureEnabled", Meaning::Only("false")),
    ("EnableCustodianCapture", Meaning::Only("false")),
    ("EnableInterventionCapture", Meaning::Only("false")),
    ("EnableLeapCapture", Meaning::Only("false")),
];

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
/// assert_eq!(options.game().name(), "morabaraba");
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
}

impl SanmillOptions {
    /// The options of this game.
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), given: *game.rules() }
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
        Ok(true)
    }

    fn changed(&self, meaning: Meaning, value: &str) -> Result<Game> {
        let switch = Self::parse_switch(value).ok_or_else(|| Error::input("it is true or false"));
        let rule = match meaning {
            Meaning::Switch(key) => format!("{key}={}", switch?),
            Meaning::Number(key) => format!("{key}={value}"),
            Meaning::Repetition => format!("repetition={}", if switch? { 3 } else { 0 }),
            Meaning::FullBoardLoses => {
                format!("full-board={}", if switch? { "loss" } else { "draw" })
            }
            Meaning::FullBoardAction => match value {
                "0" => "full-board=loss".to_owned(),
                "4" => "full-board=draw".to_owned(),
                _ => return Err(Error::input("it is 0, a loss, or 4, a draw")),
            },
            Meaning::Diagonals => return self.with_diagonals(switch?),
            Meaning::Only(only) => {
                let same = value == only || only.parse().is_ok_and(|on| switch.ok() == Some(on));
                let lacking = || Error::input(format!("only {only} is supported"));
                return same.then(|| self.game.clone()).ok_or_else(lacking);
            }
        };
        self.game.with_rule(&rule)
    }

    fn with_diagonals(&self, wanted: bool) -> Result<Game> {
        let like = Game::named(if wanted { "morabaraba" } else { "standard" })?;
        match (like.board().size() == self.game.board().size(), wanted) {
            _ if diagonals(&self.game) == Some(wanted) => Ok(self.game.clone()),
            (true, _) => like.with_rules(*self.game.rules()),
            (false, false) => Ok(self.game.clone()),
            (false, true) => Err(Error::input("it is for the board of three squares")),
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
        self.game.with_rules(rules).unwrap_or_else(|_| self.game.clone())
    }

    /// The options that ask for [`SanmillOptions::game`], as far as options can. A move limit of 0
    /// is off, which Sanmill itself does not take. `BoardFullAction` is listed only where the board
    /// can fill, and `HasDiagonalLines` only for Sanmill's two boards.
    pub fn values(&self) -> Vec<(&'static str, String)> {
        let game = self.game();
        let rules = game.rules();
        let rule = |key| rules.pairs().find(|pair| pair.0 == key).map(|pair| pair.1);
        let full_board = if rules.full_board == FullBoard::Draw { "4" } else { "0" };
        let value = |(name, meaning)| match meaning {
            _ if name == "PieceCount" => None,
            _ if name == "EndgameNMoveRule" => {
                Some((name, rules.move_limit([3, 3]).unwrap_or(0).to_string()))
            }
            Meaning::Switch(key) | Meaning::Number(key) => Some((name, rule(key)?)),
            Meaning::Diagonals => Some((name, diagonals(&game)?.to_string())),
            Meaning::Repetition => Some((name, matches!(rules.repetition, 2 | 3).to_string())),
            Meaning::FullBoardAction => can_fill(&game).then(|| (name, full_board.to_owned())),
            Meaning::FullBoardLoses | Meaning::Only(_) => None,
        };
        OPTIONS.into_iter().filter_map(value).collect()
    }
}

impl History {
    /// Whether the last move both blocked the opponent and reached the move limit. That is a win
    /// here, and a draw in Sanmill.
    pub fn is_blocked_at_limit(&self) -> bool {
        let limit = self.game().rules().move_limit(self.position().on_board());
        matches!(self.ending(), Some(Ending::Blocked(_)))
            && limit.is_some_and(|most| self.clock() >= most)
    }
}

fn find(name: &str) -> Option<(&'static str, Meaning)> {
    let letters = || name.bytes().filter(|byte| !b" _-".contains(byte));
    let is_named = |known: &str| {
        let known = known.bytes().map(|byte| byte.to_ascii_lowercase());
        known.eq(letters().map(|byte| byte.to_ascii_lowercase()))
    };
    OPTIONS.into_iter().find(|option| is_named(option.0))
}

fn can_fill(game: &Game) -> bool {
    game.rules().men.into_iter().map(usize::from).sum::<usize>() == game.board().size()
}

/// Which of Sanmill's two boards a game has, if either.
fn diagonals(game: &Game) -> Option<bool> {
    let has =
        |name| Game::named(name).is_ok_and(|like| like.board().lines().eq(game.board().lines()));
    [("standard", false), ("morabaraba", true)].into_iter().find(|b| has(b.0)).map(|b| b.1)
}
