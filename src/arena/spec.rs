//! Players as people name them, such as `engine:depth=4,tables=false`.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use morris_tb_core::engine::{Engine, Level, Limits, TableUse, Weights};

use crate::{Error, Game, Result};

const KINDS: &str = "random, scorer, engine[:OPTIONS], perfect[:traps=false], matchbox:FILE, \
    network:FILE and uci:COMMAND";
const ENGINE_OPTIONS: &str =
    "depth, nodes, time-ms, level, tables, pruning, weights, experience, and any one weight";

/// A player as `morris match` names it. Parsing one opens no file and starts no program.
///
/// ```
/// use morris_tb::internal::PlayerSpec;
///
/// let spec: PlayerSpec = "perfect:traps=false".parse()?;
/// assert!(matches!(spec, PlayerSpec::Perfect { traps: false }));
/// # Ok::<(), morris_tb::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum PlayerSpec {
    /// `random`
    Random,
    /// `scorer`
    Scorer,
    /// `engine`, or `engine:OPTIONS`
    Engine(EngineSpec),
    /// `perfect`, or `perfect:traps=false`
    Perfect {
        /// Whether it sets traps.
        traps: bool,
    },
    /// `matchbox:FILE`
    Matchbox(PathBuf),
    /// `network:FILE`
    Network(PathBuf),
    /// `uci:COMMAND`
    Uci(String),
}

impl PlayerSpec {
    /// The milliseconds for a move of an engine or a program that is given no limit.
    pub const USUAL_MOVE_MS: u64 = 100;

    /// A player's name, with another title before its options.
    pub fn retitled(name: &str, title: &str) -> String {
        name.split_once(':').map_or(title.to_owned(), |(_, options)| format!("{title}:{options}"))
    }
}

impl FromStr for PlayerSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (kind, rest) = text.split_once(':').unwrap_or((text, ""));
        match &*kind.trim().to_ascii_lowercase() {
            "random" if rest.is_empty() => Ok(Self::Random),
            "scorer" if rest.is_empty() => Ok(Self::Scorer),
            "engine" => match rest.parse() {
                Ok(engine) => Ok(Self::Engine(engine)),
                Err(error) => Err(Error::input(format!("the player {text:?}: {error}"))),
            },
            "perfect" => parse_perfect(rest),
            "matchbox" if !rest.is_empty() => Ok(Self::Matchbox(rest.into())),
            "network" if !rest.is_empty() => Ok(Self::Network(rest.into())),
            "uci" => Ok(Self::Uci(rest.to_owned())),
            _ => Err(Error::input(format!("unknown player {text:?}; the players are {KINDS}"))),
        }
    }
}

fn parse_perfect(text: &str) -> Result<PlayerSpec> {
    let mut traps = true;
    for option in options(text) {
        let (key, value) = option?;
        if key != "traps" {
            return Err(Error::input(format!("perfect has the option traps, not {key:?}")));
        }
        traps = parse(&key, value, "true or false")?;
    }
    Ok(PlayerSpec::Perfect { traps })
}

/// The options of the player `engine`, such as `depth=4,tables=false`.
#[derive(Clone, Debug, Default)]
pub struct EngineSpec {
    /// The name or file of its weights, for the caller to load.
    pub weights: Option<String>,
    /// The folder of its experience, for the caller to open.
    pub experience: Option<PathBuf>,
    depth: Option<u8>,
    nodes: Option<u64>,
    time: Option<Duration>,
    level: Option<Level>,
    table_use: Option<TableUse>,
    pruning: Option<bool>,
    /// Keys of single weights, with their values.
    weight_changes: Vec<(String, String)>,
}

impl FromStr for EngineSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut spec = Self::default();
        for option in options(text) {
            let (key, value) = option?;
            match &*key {
                "depth" => spec.depth = Some(parse_depth(value)?),
                "nodes" => spec.nodes = Some(parse(&key, value, "a whole number")?),
                "time-ms" => {
                    spec.time = Some(Duration::from_millis(parse(&key, value, "a whole number")?))
                }
                "level" => spec.level = Some(Level::new(parse(&key, value, "a small number")?)?),
                "pruning" => spec.pruning = Some(parse(&key, value, "true or false")?),
                "weights" => spec.weights = Some(value.to_owned()),
                "experience" => spec.experience = Some(value.into()),
                "tables" => spec.table_use = Some(parse_table_use(value)?),
                _ => spec.weight_changes.push((key, value.to_owned())),
            }
        }
        // Any unknown key was taken for a weight's, so this finds the misspelt ones.
        spec.change_weights(Weights::default())?;
        Ok(spec)
    }
}

impl EngineSpec {
    /// An engine with these options, and as yet no tables or experience.
    ///
    /// It starts from `weights`. It has the `usual` limits unless the options give a limit or a level.
    pub fn engine(&self, game: &Game, weights: Weights, usual: Limits) -> Result<Engine> {
        let mut engine = Engine::new(game).with_weights(&self.change_weights(weights)?);
        if let Some(pruning) = self.pruning {
            engine = engine.with_pruning(pruning);
        }
        if let Some(level) = self.level {
            engine = engine.with_level(level);
        }
        if let Some(table_use) = self.table_use {
            engine = engine.with_table_use(table_use);
        }
        Ok(engine.with_limits(self.limits(usual)))
    }

    fn change_weights(&self, mut weights: Weights) -> Result<Weights> {
        for (key, value) in &self.weight_changes {
            if let Err(error) = weights.set(key, value) {
                return Err(Error::input(format!("its options are {ENGINE_OPTIONS}: {error}")));
            }
        }
        Ok(weights)
    }

    fn limits(&self, usual: Limits) -> Limits {
        let has_own = self.depth.is_some() || self.nodes.is_some() || self.time.is_some();
        let mut limits = match self.level {
            Some(level) => level.limits(),
            None if has_own => Limits::default(),
            None => usual,
        };
        if let Some(depth) = self.depth {
            limits = limits.depth(depth);
        }
        if let Some(nodes) = self.nodes {
            limits = limits.nodes(nodes);
        }
        if let Some(time) = self.time {
            limits = limits.time(time);
        }
        limits
    }
}

fn parse_depth(value: &str) -> Result<u8> {
    let wanted = format!("a number from 1 to {}", Limits::MAX_DEPTH);
    match parse("depth", value, &wanted)? {
        depth @ 1..=Limits::MAX_DEPTH => Ok(depth),
        _ => Err(Error::input(format!("depth is {wanted}, not {value}"))),
    }
}

fn parse_table_use(value: &str) -> Result<TableUse> {
    match &*value.to_ascii_lowercase() {
        "true" => Ok(TableUse::All),
        "false" => Ok(TableUse::None),
        "moving" => Ok(TableUse::Moving),
        "outcomes" => Ok(TableUse::Outcomes),
        _ => Err(Error::input(format!("tables is true, false, moving or outcomes, not {value:?}"))),
    }
}

fn options(text: &str) -> impl Iterator<Item = Result<(String, &str)>> {
    text.split(',').filter(|option| !option.trim().is_empty()).map(key_and_value)
}

/// Splits `KEY=VALUE`. The key comes back in lower case, with `-` for `_`.
pub(crate) fn key_and_value(text: &str) -> Result<(String, &str)> {
    let Some((key, value)) = text.split_once('=') else {
        return Err(Error::input(format!("{text:?} is not KEY=VALUE")));
    };
    Ok((key.trim().to_ascii_lowercase().replace('_', "-"), value.trim()))
}

/// Reads the value of `key`, in any letter case. `wanted` says what it should be.
pub(crate) fn parse<T: FromStr>(key: &str, value: &str, wanted: &str) -> Result<T> {
    let wrong = |_| Error::input(format!("{key} is {wanted}, not {value:?}"));
    value.to_ascii_lowercase().parse().map_err(wrong)
}
