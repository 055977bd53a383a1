//! The variants that are served.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use axum::body::Bytes;
use morris_tb::notation::Record;
use morris_tb::{Error, Game, Position, Subspace, Tables};
use quick_cache::sync::Cache;

use crate::common::{self, Common};

/// The most plies in a game.
const GAME_PLIES: usize = 2000;
/// How many answers to probes each variant keeps. One is about a kilobyte.
const KEPT_ANSWERS: usize = 10_000;

type PositionAndClock = (Position, usize);

/// A variant with its tables. As an argument of a handler, the one that the address names.
#[derive(Clone)]
pub struct Variant {
    pub name: Arc<str>,
    pub tables: Arc<Tables>,
    /// Answers to probes that more tables cannot change, and when each was made.
    pub answers: Arc<Cache<PositionAndClock, (Bytes, Instant)>>,
    /// `morris build`, with the options that choose these tables.
    pub build: Arc<str>,
    reachable: Arc<HashSet<Subspace>>,
}

impl Variant {
    /// `options` choose `game` on the command line.
    fn open(
        common: &Common,
        name: &str,
        game: &Game,
        mut options: Vec<String>,
    ) -> anyhow::Result<Self> {
        let folder = common.folder()?;
        if !common::data_folder().is_ok_and(|data| data.join("tables") == folder) {
            options.extend(["--tables".into(), std::path::absolute(folder)?.display().to_string()]);
        }
        let words = ["morris", "build"].into_iter().chain(options.iter().map(String::as_str));
        Ok(Self {
            name: name.into(),
            tables: Arc::new(common.tables(game)?),
            answers: Arc::new(Cache::new(KEPT_ANSWERS)),
            build: shlex::try_join(words)?.into(),
            reachable: Arc::new(Subspace::all(game).into_iter().collect()),
        })
    }

    pub fn game(&self) -> &Game {
        self.tables.game()
    }

    /// The smallest build that covers a position, or `None` if play never reaches its subspace.
    pub fn build_command(&self, position: &Position) -> Option<String> {
        let (subspace, mut command) = (Subspace::of(position), self.build.to_string());
        if subspace.in_hand() == 0 {
            command += " --phase moving";
        }
        if subspace.total() < Subspace::of(&self.game().start()).total() {
            command += &format!(" --max-total {}", subspace.total());
        }
        self.reachable.contains(&subspace).then_some(command)
    }
}

/// The variant that the command line chose, with its rules, and then the other built-in ones.
pub struct Games(Vec<Variant>);

impl Games {
    pub fn open(common: &Common) -> anyhow::Result<Self> {
        let chosen = common.game()?;
        let name = Path::new(chosen.name()).file_stem().unwrap_or_default().to_string_lossy();
        let choose = |name: &str| match name {
            "standard" => Vec::new(),
            _ => vec!["--variant".to_owned(), name.to_owned()],
        };
        let mut options = choose(chosen.name());
        options.extend(common.rules.iter().flat_map(|rule| ["--rule".to_owned(), rule.clone()]));
        let mut all = vec![Variant::open(common, &name, &chosen, options)?];
        for other in Game::variant_names().filter(|other| !other.eq_ignore_ascii_case(&name)) {
            all.push(Variant::open(common, other, &Game::named(other)?, choose(other))?);
        }
        Ok(Self(all))
    }

    pub fn named(&self, name: &str) -> Option<&Variant> {
        let exact =
            |name: &str| self.0.iter().find(|variant| variant.name.eq_ignore_ascii_case(name));
        exact(name).or_else(|| exact(Game::named(name).ok()?.name()))
    }

    /// The variant whose positions and values are those of the game with this number in its file.
    pub fn judging(&self, number: usize, record: &Record) -> morris_tb::Result<&Variant> {
        check_length(record.history().moves().len())?;
        let key = |game: &Game| (game.name().to_owned(), game.identity(), game.rules().men);
        self.0
            .iter()
            .find(|variant| key(variant.game()) == key(record.history().game()))
            .ok_or_else(|| {
                let advice =
                    "start the server with its --variant and --rule, or use `morris review`";
                Error::Input(format!("game {number} has other rules than are served; {advice}"))
            })
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(|variant| &*variant.name).collect()
    }
}

pub fn check_length(plies: usize) -> morris_tb::Result<()> {
    let long = || Error::Input(format!("the server takes games of up to {GAME_PLIES} plies"));
    (plies <= GAME_PLIES).then_some(()).ok_or_else(long)
}
