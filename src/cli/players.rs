//! Players as people name them, and the options that the engine's commands share.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use crate::engine::{
    Engine, Experience, Factory, Level, Limits, Perfect, Random, Scorer, TableUse, Uci, Weights,
};
use crate::study::matchbox::Matchbox;
use crate::{Game, Tables};
use anyhow::{Context, Result};

use crate::cli::common::{Common, bad_input, read_text};
use crate::cli::files;

const KINDS: &str = "random, scorer, engine[:OPTIONS], perfect[:traps=false], matchbox:FILE, \
                     network:FILE and uci:COMMAND";
const ENGINE_OPTIONS: &str =
    "depth, nodes, time-ms, level, tables, pruning, weights, experience, and any one weight";
/// The most bytes in a file of weights.
const WEIGHTS_BYTES: u64 = 1 << 16;

#[derive(clap::Args, Clone, Default)]
pub struct LimitArgs {
    /// Search at most this many plies
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u8).range(1..=i64::from(Limits::MAX_DEPTH)))]
    pub depth: Option<u8>,
    /// Search at most this many positions
    #[arg(long, value_name = "N")]
    pub nodes: Option<u64>,
    /// Search for at most this many milliseconds
    #[arg(long, value_name = "MS")]
    pub time_ms: Option<u64>,
}

impl LimitArgs {
    /// The limits that were given, added to `limits`.
    pub fn over(&self, mut limits: Limits) -> Limits {
        limits = self.depth.into_iter().fold(limits, Limits::depth);
        limits = self.nodes.into_iter().fold(limits, Limits::nodes);
        self.time_ms.map(Duration::from_millis).into_iter().fold(limits, Limits::time)
    }

    /// The limits that were given, if any were.
    pub fn given(&self) -> Option<Limits> {
        let any = self.depth.is_some() || self.nodes.is_some() || self.time_ms.is_some();
        any.then(|| self.over(Limits::default()))
    }

    /// The limits that were given, or else this time.
    pub fn or_ms(&self, milliseconds: u64) -> Limits {
        self.given().unwrap_or_else(|| Limits::default().time(Duration::from_millis(milliseconds)))
    }
}

#[derive(clap::Args)]
pub struct EngineArgs {
    /// Read no tables
    #[arg(long)]
    pub no_tables: bool,
    /// The evaluation's weights: fitted, farin, or a file as `morris fit` writes
    #[arg(long, value_name = "NAME|FILE", default_value = "fitted")]
    weights: String,
    /// Change one weight, as in freedom=0.3 or placing.mills=0.5; may be repeated
    #[arg(long = "weight", value_name = "KEY=VALUE")]
    changes: Vec<String>,
    /// The most memory for the transposition table, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 64, value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub hash_mib: u16,
}

impl EngineArgs {
    pub fn weights(&self) -> Result<Weights> {
        let mut weights = named_weights(&self.weights)?;
        for change in &self.changes {
            let (key, value) = key_and_value(change)?;
            weights.set(&key, value)?;
        }
        Ok(weights)
    }

    pub fn engine(&self, common: &Common, game: &Game) -> Result<Engine> {
        let tables = (!self.no_tables).then(|| common.tables(game)).transpose()?;
        self.engine_with(game, tables.map(Arc::new))
    }

    /// The engine with these tables, whatever `no_tables` says.
    pub fn engine_with(&self, game: &Game, tables: Option<Arc<Tables>>) -> Result<Engine> {
        let engine = Engine::new(game)
            .with_weights(&self.weights()?)
            .with_threads(rayon::current_num_threads())
            .with_hash_bytes(usize::from(self.hash_mib).saturating_mul(1 << 20));
        Ok(tables.into_iter().fold(engine, Engine::with_tables))
    }
}

/// What a command gives to the players that it makes.
#[derive(clap::Args)]
#[command(next_help_heading = "Options for an engine or program with no limits of its own")]
pub struct PlayerArgs {
    #[command(flatten)]
    limits: LimitArgs,
    /// Set an option of each uci: player; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    uci_option: Vec<String>,
    /// How long past three times its time a uci: player may take before it forfeits
    #[arg(long, value_name = "MS", default_value_t = 5000)]
    grace_ms: u64,
}

/// Makes players from their names, and saves what they learn.
pub struct Cast<'a> {
    args: &'a PlayerArgs,
    tables: Arc<Tables>,
    experiences: Vec<(PathBuf, Arc<Experience>)>,
}

impl<'a> Cast<'a> {
    pub fn new(args: &'a PlayerArgs, tables: Arc<Tables>) -> Self {
        Self { args, tables, experiences: Vec::new() }
    }

    pub fn factory(&mut self, spec: &str) -> Result<Box<Factory<'a>>> {
        let (kind, rest) = spec.split_once(':').unwrap_or((spec, ""));
        let args = self.args;
        let tables = self.tables.clone();
        Ok(match &*kind.trim().to_ascii_lowercase() {
            "random" if rest.is_empty() => Box::new(|| Ok(Box::new(Random::new(0)))),
            "scorer" if rest.is_empty() => Box::new(|| Ok(Box::new(Scorer::new(0)))),
            "engine" => self.engine(rest).with_context(|| format!("the player {spec:?}"))?,
            "perfect" => {
                let traps = options(rest).try_fold(true, |_, option| match option? {
                    (key, value) if key == "traps" => parse(&key, value, "true or false"),
                    (key, _) => {
                        Err(bad_input(format!("perfect has the option traps, not {key:?}")))
                    }
                })?;
                let time = LimitArgs { time_ms: args.limits.time_ms, ..LimitArgs::default() };
                Box::new(move || {
                    let perfect = Perfect::new(tables.clone(), 0).with_traps(traps);
                    Ok(Box::new(perfect.with_limits(time.over(Limits::default()))))
                })
            }
            "matchbox" if !rest.is_empty() => {
                files::input(rest)?;
                let boxes = Arc::new(Matchbox::load(tables.game(), rest)?);
                Box::new(move || Ok(Box::new(boxes.clone().player(0))))
            }
            #[cfg(feature = "network")]
            "network" if !rest.is_empty() => {
                files::input(rest)?;
                let network = crate::study::network::Network::load(tables.game(), rest)?;
                let network = Arc::new(network);
                Box::new(move || Ok(Box::new(network.clone())))
            }
            #[cfg(not(feature = "network"))]
            "network" => return Err(crate::cli::report::left_out("network")),
            "uci" => {
                let split = |option: &'a String| {
                    let wrong =
                        || bad_input(format!("the UCI option {option:?} is not NAME=VALUE"));
                    option.split_once('=').ok_or_else(wrong)
                };
                let options = args.uci_option.iter().map(split).collect::<Result<Vec<_>>>()?;
                // The program, or a script that it runs.
                rest.split_whitespace().take(2).try_for_each(files::input)?;
                let command = rest.to_owned();
                Box::new(move || {
                    let uci = Uci::new(&command)?
                        .with_limits(args.limits.or_ms(100))
                        .with_grace(Duration::from_millis(args.grace_ms));
                    let set =
                        |uci: Uci, &(name, value): &(&str, &str)| uci.with_option(name, value);
                    Ok(Box::new(options.iter().try_fold(uci, set)?))
                })
            }
            _ => {
                return Err(bad_input(format!("unknown player {spec:?}; the players are {KINDS}")));
            }
        })
    }

    fn engine(&mut self, text: &str) -> Result<Box<Factory<'a>>> {
        let mut own = LimitArgs::default();
        let mut weights = Weights::default();
        let mut changes = vec![];
        let mut level = None;
        let mut usage = None;
        let mut pruning = true;
        let mut experience = None;
        for option in options(text) {
            let (key, value) = option?;
            match &*key {
                "depth" => {
                    let wanted = format!("a number from 1 to {}", Limits::MAX_DEPTH);
                    own.depth = match parse(&key, value, &wanted)? {
                        depth @ 1..=Limits::MAX_DEPTH => Some(depth),
                        _ => return Err(bad_input(format!("depth is {wanted}, not {value}"))),
                    }
                }
                "nodes" => own.nodes = Some(parse(&key, value, "a whole number")?),
                "time-ms" => own.time_ms = Some(parse(&key, value, "a whole number")?),
                "level" => level = Some(Level::new(parse(&key, value, "a small number")?)?),
                "pruning" => pruning = parse(&key, value, "true or false")?,
                "weights" => weights = named_weights(value)?,
                "experience" => experience = Some(self.experience(Path::new(value))?),
                "tables" => {
                    usage = Some(match &*value.to_ascii_lowercase() {
                        "moving" => TableUse::Moving,
                        "outcomes" => TableUse::Outcomes,
                        _ if parse(&key, value, "true, false, moving or outcomes")? => {
                            TableUse::All
                        }
                        _ => TableUse::None,
                    })
                }
                _ => changes.push((key, value)),
            }
        }
        for (key, value) in changes {
            weights
                .set(&key, value)
                .with_context(|| format!("its options are {ENGINE_OPTIONS}"))?;
        }
        let limits = match level {
            Some(level) => own.over(level.limits()),
            None => own.given().unwrap_or_else(|| self.args.limits.or_ms(100)),
        };
        let tables = self.tables.clone();
        Ok(Box::new(move || {
            let mut engine =
                Engine::new(tables.game()).with_weights(&weights).with_pruning(pruning);
            engine = level.into_iter().fold(engine, Engine::with_level);
            engine = usage.into_iter().fold(engine, Engine::with_table_use);
            engine = experience.clone().into_iter().fold(engine, Engine::with_experience);
            Ok(Box::new(engine.with_tables(tables.clone()).with_limits(limits.clone())))
        }))
    }

    fn experience(&mut self, folder: &Path) -> Result<Arc<Experience>> {
        if let Some((_, experience)) = self.experiences.iter().find(|known| known.0 == folder) {
            return Ok(experience.clone());
        }
        files::input(Experience::file(self.tables.game(), folder))?;
        let experience = Arc::new(Experience::open(self.tables.game(), folder)?);
        self.experiences.push((folder.to_owned(), experience.clone()));
        Ok(experience)
    }

    /// Saves all that it can, and gives the first failure.
    pub fn save_experience(&self) -> Result<()> {
        let saves: Vec<_> = self.experiences.iter().map(|(_, known)| known.save()).collect();
        saves.into_iter().collect::<Result<(), _>>().context("the experience was not saved")
    }
}

fn named_weights(name: &str) -> Result<Weights> {
    Ok(match &*name.to_ascii_lowercase() {
        "fitted" => Weights::default(),
        "farin" => Weights::farin(),
        _ => Weights::default()
            .with_text(&read_text(Path::new(name), WEIGHTS_BYTES)?)
            .with_context(|| name.to_owned())?,
    })
}

fn options(text: &str) -> impl Iterator<Item = Result<(String, &str)>> {
    text.split(',').filter(|option| !option.trim().is_empty()).map(key_and_value)
}

fn key_and_value(text: &str) -> Result<(String, &str)> {
    let (key, value) =
        text.split_once('=').ok_or_else(|| bad_input(format!("{text:?} is not KEY=VALUE")))?;
    Ok((key.trim().to_ascii_lowercase().replace('_', "-"), value.trim()))
}

/// Reads the value of `key`, in any letter case. `wanted` says what it should be.
pub fn parse<T: FromStr>(key: &str, value: &str, wanted: &str) -> Result<T> {
    let wrong = |_| bad_input(format!("{key} is {wanted}, not {value:?}"));
    value.to_ascii_lowercase().parse().map_err(wrong)
}
