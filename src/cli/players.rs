//! Making the players that a command names, and the options that the engine's commands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::arena::spec::key_and_value;
pub(crate) use crate::arena::spec::parse;
use crate::arena::{EngineSpec, PlayerSpec, Uci};
use crate::engine::{Engine, Experience, Factory, Limits, Perfect, Random, Scorer, Weights};
use crate::game::{History, Position};
use crate::lab::matchbox::Matchbox;
use crate::{Game, Tables};
use anyhow::{Context, Result};

use crate::cli::common::{Common, bad_input, note, read_text};
use crate::cli::files;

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
        if let Some(depth) = self.depth {
            limits = limits.depth(depth);
        }
        if let Some(nodes) = self.nodes {
            limits = limits.nodes(nodes);
        }
        if let Some(time_ms) = self.time_ms {
            limits = limits.time(Duration::from_millis(time_ms));
        }
        limits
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
        let mut engine = Engine::new(game)
            .with_weights(&self.weights()?)
            .with_threads(rayon::current_num_threads())
            .with_hash_bytes(usize::from(self.hash_mib).saturating_mul(1 << 20));
        if let Some(tables) = tables {
            engine = engine.with_tables(tables);
        }
        Ok(engine)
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

/// `perfect`, or `safe` if the player may fail to finish a won game. It then says so.
pub fn perfect_title(player: &Perfect, history: &History) -> Result<&'static str> {
    if player.always_converts(history)? {
        return Ok("perfect");
    }
    let needs = match history.game().rules().move_limits() {
        Some(_) => "the tables of the move limit, or their pack",
        None => "distances, or a pack with waits",
    };
    note(format_args!(
        "From these tables the player never loses, but may fail to finish a win, so it is called \
         \"safe\". To be sure of that it needs {needs}."
    ));
    Ok("safe")
}

/// Makes players from their names, and saves what they learn.
pub struct PlayerMaker<'a> {
    args: &'a PlayerArgs,
    tables: Arc<Tables>,
    experiences: Vec<(PathBuf, Arc<Experience>)>,
}

impl<'a> PlayerMaker<'a> {
    pub fn new(args: &'a PlayerArgs, tables: Arc<Tables>) -> Self {
        Self { args, tables, experiences: Vec::new() }
    }

    pub fn factory(&mut self, name: &str) -> Result<Box<Factory<'a>>> {
        match name.parse()? {
            PlayerSpec::Random => Ok(Box::new(|| Ok(Box::new(Random::new(0))))),
            PlayerSpec::Scorer => Ok(Box::new(|| Ok(Box::new(Scorer::new(0))))),
            PlayerSpec::Engine(spec) => {
                self.engine(spec).with_context(|| format!("the player {name:?}"))
            }
            PlayerSpec::Perfect { traps } => {
                let tables = self.tables.clone();
                let limits = self.perfect_limits();
                Ok(Box::new(move || {
                    let perfect = Perfect::new(tables.clone(), 0).with_traps(traps);
                    Ok(Box::new(perfect.with_limits(limits.clone())))
                }))
            }
            PlayerSpec::Matchbox(path) => {
                files::input(&path)?;
                let boxes = Arc::new(Matchbox::load(self.tables.game(), path)?);
                Ok(Box::new(move || Ok(Box::new(boxes.clone().player(0)))))
            }
            PlayerSpec::Network(path) => self.network(&path),
            PlayerSpec::Uci(command) => self.uci(command),
        }
    }

    fn perfect_limits(&self) -> Limits {
        let time = LimitArgs { time_ms: self.args.limits.time_ms, ..LimitArgs::default() };
        time.over(Limits::default())
    }

    /// What a player is called in games from this position.
    pub fn title(&self, name: &str, start: Position) -> Result<String> {
        if !matches!(name.parse()?, PlayerSpec::Perfect { .. }) {
            return Ok(name.to_owned());
        }
        let perfect = Perfect::new(self.tables.clone(), 0).with_limits(self.perfect_limits());
        let title = perfect_title(&perfect, &History::new(self.tables.game(), start))?;
        Ok(PlayerSpec::retitled(name, title))
    }

    fn engine(&mut self, spec: EngineSpec) -> Result<Box<Factory<'a>>> {
        let weights = match &spec.weights {
            Some(name) => named_weights(name)?,
            None => Weights::default(),
        };
        let experience =
            spec.experience.as_ref().map(|folder| self.experience(folder)).transpose()?;
        let usual = self.args.limits.or_ms(PlayerSpec::USUAL_MOVE_MS);
        let tables = self.tables.clone();
        Ok(Box::new(move || {
            let mut engine = spec.engine(tables.game(), weights.clone(), usual.clone())?;
            if let Some(experience) = &experience {
                engine = engine.with_experience(experience.clone());
            }
            Ok(Box::new(engine.with_tables(tables.clone())))
        }))
    }

    #[cfg(feature = "network")]
    fn network(&self, path: &Path) -> Result<Box<Factory<'a>>> {
        files::input(path)?;
        let network = Arc::new(crate::lab::network::Network::load(self.tables.game(), path)?);
        Ok(Box::new(move || Ok(Box::new(network.clone()))))
    }

    #[cfg(not(feature = "network"))]
    fn network(&self, _: &Path) -> Result<Box<Factory<'a>>> {
        Err(crate::cli::report::left_out("network"))
    }

    fn uci(&self, command: String) -> Result<Box<Factory<'a>>> {
        let args = self.args;
        let mut options = Vec::new();
        for option in &args.uci_option {
            let wrong = || bad_input(format!("the UCI option {option:?} is not NAME=VALUE"));
            options.push(option.split_once('=').ok_or_else(wrong)?);
        }
        // The program, or a script that it runs.
        for word in command.split_whitespace().take(2) {
            files::input(word)?;
        }
        Ok(Box::new(move || {
            let mut uci = Uci::new(&command)?
                .with_limits(args.limits.or_ms(PlayerSpec::USUAL_MOVE_MS))
                .with_grace(Duration::from_millis(args.grace_ms));
            for (name, value) in &options {
                uci = uci.with_option(name, value)?;
            }
            Ok(Box::new(uci))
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
