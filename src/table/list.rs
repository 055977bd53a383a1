//! What a folder of tables holds.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Folder, limit_name, rule_set_name};
use crate::game::{FullBoard, Rules};
use crate::index::Index;
use crate::sorting::Arrange;
use crate::{Game, Result, Subspace, Tables};

/// The variant file that a copy has beside its tables.
pub(crate) const VARIANT_FILE: &str = "variant.toml";

/// The tables of one set of rules.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RuleSet {
    /// The name of its folder.
    pub name: String,
    /// The built-in variants that use it, or else the one nearest to it, or its variant file.
    pub variants: Vec<String>,
    /// The `KEY=VALUE` rules that those then need.
    pub rules: Vec<String>,
    /// The size of all its files.
    pub bytes: u64,
    /// How much of the first variant's game it holds.
    #[serde(flatten)]
    pub coverage: Coverage,
    /// What its pack covers, in words, if it has a finished one.
    pub pack: Option<String>,
    /// The coverage of the tables of each move limit.
    pub limits: BTreeMap<String, Coverage>,
}

/// How much of a game has tables.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// The subspaces that have outcomes.
    pub tables: usize,
    /// Those that have distances too.
    pub with_distances: usize,
    /// In words, as in `the moving phase`.
    pub covers: String,
}

/// The rule sets in a folder of tables, by name. It reads no table.
pub fn list(root: &Path) -> Result<Vec<RuleSet>> {
    let has_tables = |folder: &Path| {
        entries(folder).any(|file| has_ending(&file, "wdl") || has_ending(&file, "pack"))
    };
    let is_rule_set = |folder: &PathBuf| {
        folder.file_name().is_some_and(|name| name.to_string_lossy().contains("points-"))
            && (has_tables(folder) || entries(folder).any(|inner| has_tables(&inner)))
    };
    let mut folders: Vec<_> = entries(root).chain([root.to_owned()]).filter(is_rule_set).collect();
    folders.arrange_by(Ord::cmp);
    folders.iter().map(|folder| RuleSet::read(folder)).collect()
}

impl RuleSet {
    /// Its variants and rules, as in `six or five` and `standard with flying=false`.
    pub fn game(&self) -> String {
        let rules = if self.rules.is_empty() {
            String::new()
        } else {
            format!(" with {}", self.rules.join(" "))
        };
        self.variants.join(" or ") + &rules
    }

    fn read(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (games, rules) = games_of(path, &name);
        let mut limits = BTreeMap::new();
        for game in games.iter().take(1) {
            for limited in Folder::new(path, &Index::new(game))?.limits(game) {
                let name = limited.rules().move_limits().map(limit_name).unwrap_or_default();
                limits.insert(name.clone(), Coverage::read(&path.join(name), Some(game)));
            }
        }
        Ok(Self {
            variants: games.iter().map(|game| game.name().to_owned()).collect(),
            rules,
            bytes: bytes(path),
            coverage: Coverage::read(path, games.first()),
            pack: pack_in_words(path, &games),
            limits,
            name,
        })
    }
}

/// The games whose tables have a folder of this name, and the rules by which they differ from
/// their variants. A folder's name tells its rules, and its identity the board.
fn games_of(path: &Path, name: &str) -> (Vec<Game>, Vec<String>) {
    let is_ours = |game: &Game| rule_set_name(game) == name;
    let variants: Vec<Game> = Game::variant_names().flat_map(Game::named).collect();
    let mut users: Vec<Game> = variants.iter().filter(|game| is_ours(game)).cloned().collect();
    let file = path.join(VARIANT_FILE);
    let own = || Game::from_toml(&file.to_string_lossy(), &fs::read_to_string(&file).ok()?).ok();
    if users.is_empty() {
        users.extend(own().filter(is_ours));
    }
    if !users.is_empty() {
        return (users, Vec::new());
    }
    let changed = variants.iter().filter_map(|variant| {
        let game = variant.with_rules(rules_named(name, *variant.rules())).ok().filter(is_ours)?;
        let differing =
            game.rules().pairs().zip(variant.rules().pairs()).filter(|(new, old)| new != old);
        Some((
            vec![game],
            differing.map(|((key, value), _)| format!("{key}={value}")).collect::<Vec<_>>(),
        ))
    });
    changed.min_by_key(|(_, rules)| rules.len()).unwrap_or_default()
}

fn rules_named(name: &str, mut rules: Rules) -> Rules {
    let has = |word| name.split('-').any(|part| part == word);
    rules.flying = has("flying");
    rules.lasker = has("lasker");
    rules.take_from_mills = has("takefrommills");
    rules.multiple_mills = has("multiplemills");
    rules.full_board = if has("fullboardloss") { FullBoard::Loss } else { FullBoard::Draw };
    rules.fly_in_hand = !has("noflyinhand");
    rules
}

impl Coverage {
    fn read(folder: &Path, game: Option<&Game>) -> Self {
        let with = |endings: &[&str]| -> HashSet<Subspace> {
            let files = entries(folder)
                .filter(|file| endings.iter().any(|ending| has_ending(file, ending)));
            files.filter_map(|file| file.file_stem()?.to_str()?.parse().ok()).collect()
        };
        let built = with(&["wdl"]);
        let covers = game.map_or_else(
            || "a board that is not built in".to_owned(),
            |game| in_words(game, &built),
        );
        Self {
            tables: built.len(),
            with_distances: with(&["dtm", "dtz"]).intersection(&built).count(),
            covers,
        }
    }
}

/// A pack may cover the whole of one game that shares the folder, and only part of another.
fn pack_in_words(folder: &Path, games: &[Game]) -> Option<String> {
    let pack = match Tables::open(games.first()?, folder).and_then(|tables| tables.pack()) {
        Ok(pack) => pack?,
        Err(error) => return Some(error.to_string()),
    };
    let covered: HashSet<_> =
        pack.contents().subspaces.iter().map(|listed| listed.subspace).collect();
    let is_whole =
        |game: &Game| Subspace::all(game).iter().all(|subspace| covered.contains(subspace));
    Some(match games.iter().position(is_whole) {
        Some(later @ 1..) => format!("the whole of {}", games[later].name()),
        _ => in_words(&games[0], &covered),
    })
}

fn in_words(game: &Game, built: &HashSet<Subspace>) -> String {
    let all = Subspace::all(game);
    let least_lacking = |moving_only: bool| {
        let wanted = all.iter().filter(|subspace| !moving_only || subspace.in_hand() == 0);
        wanted.filter(|subspace| !built.contains(subspace)).map(|subspace| subspace.total()).min()
    };
    match (least_lacking(false), least_lacking(true)) {
        (None, _) => "the whole game".to_owned(),
        (Some(men @ 7..), Some(moving)) if men == moving => format!("up to {} men", men - 1),
        (_, None) => "the moving phase".to_owned(),
        (_, Some(men @ 7..)) => format!("the moving phase up to {} men", men - 1),
        _ => "scattered subspaces".to_owned(),
    }
}

fn has_ending(file: &Path, ending: &str) -> bool {
    file.extension().is_some_and(|own| own == ending)
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The size of a rule set's files, and of those in its limits' folders.
fn bytes(folder: &Path) -> u64 {
    let all = entries(folder).flat_map(|path| entries(&path).chain([path]));
    all.filter_map(|path| path.metadata().ok())
        .filter(|file| file.is_file())
        .map(|file| file.len())
        .sum()
}
