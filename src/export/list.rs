//! What a folder of tables holds.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use morris_tb_core::internal::table::{Detail, limit_name};
use serde::Serialize;

use crate::source::rule_set_identity;
use crate::store::{Catalogue, FileKind, VARIANT_FILE};
use crate::words::counted;
use crate::{Game, Result, Subspace};

/// The tables of one set of rules.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
    /// What its ordinary tables cover. The guides of a pack of version 1 do not count.
    #[serde(flatten)]
    pub coverage: Coverage,
    /// What its pack covers, in words, if it has a finished one.
    pub pack: Option<String>,
    /// The variants whose whole game that pack covers, from the start.
    pub pack_starts: Vec<String>,
    /// What is unfinished or damaged in its pack, in words.
    pub pack_fault: Option<String>,
    /// The coverage of the tables of each move limit.
    pub limits: BTreeMap<String, Coverage>,
    /// The pack of each move limit that has any part of one.
    pub limit_packs: BTreeMap<String, PackCoverage>,
    /// The files and folders in it that no command reads, changes or removes.
    pub foreign: Vec<String>,
}

/// How much of a game a pack has.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PackCoverage {
    /// What it covers, in words, if it is finished.
    pub pack: Option<String>,
    /// The variants whose whole game it covers.
    pub pack_starts: Vec<String>,
    /// What is unfinished or damaged in it, in words.
    pub pack_fault: Option<String>,
}

impl PackCoverage {
    fn new(catalogue: &Catalogue, games: &[Game]) -> Self {
        let packed = catalogue.pack().ok().flatten().map(|pack| pack.covered().collect());
        Self {
            pack: packed.as_ref().map(|packed| in_words(games, packed)),
            pack_starts: packed.map(|packed| starts(games, &packed)).unwrap_or_default(),
            pack_fault: pack_fault(catalogue),
        }
    }
}

/// How much of a game has tables.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Coverage {
    /// The subspaces that have outcomes.
    pub tables: usize,
    /// Those that have distances too.
    pub with_distances: usize,
    /// In words, as in `the moving phase`.
    pub covers: String,
    /// The variants whose whole game they cover, from the start.
    pub starts: Vec<String>,
}

/// The rule sets in a folder of tables, by name. It reads no table.
pub fn list(root: &Path) -> Result<Vec<RuleSet>> {
    let inner = fs::read_dir(root).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut rule_sets = Vec::new();
    for folder in BTreeSet::from_iter(inner.chain([root.to_owned()])) {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        if rule_set_identity(&name).is_some() && folder.is_dir() {
            let catalogue = Catalogue::read(&folder)?;
            if !catalogue.is_empty() {
                rule_sets.push(RuleSet::new(name.into_owned(), &catalogue));
            }
        }
    }
    Ok(rule_sets)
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

    fn new(name: String, catalogue: &Catalogue) -> Self {
        let (games, rules) = games_of(catalogue.path(), &name);
        let mut limits = BTreeMap::new();
        let mut limit_packs = BTreeMap::new();
        for (&numbers, inner) in catalogue.limits() {
            let coverage = Coverage::new(inner, &games);
            if coverage.tables > 0 || !inner.has_pack() {
                limits.insert(limit_name(numbers), coverage);
            }
            if inner.has_pack() {
                limit_packs.insert(limit_name(numbers), PackCoverage::new(inner, &games));
            }
        }
        let within =
            |path: &Path| Some(path.strip_prefix(catalogue.path()).ok()?.display().to_string());
        let PackCoverage { pack, pack_starts, pack_fault } = PackCoverage::new(catalogue, &games);
        Self {
            name,
            variants: games.iter().map(|game| game.name().to_owned()).collect(),
            rules,
            bytes: catalogue.bytes(),
            coverage: Coverage::new(catalogue, &games),
            pack,
            pack_starts,
            pack_fault,
            limits,
            limit_packs,
            foreign: catalogue.foreign().iter().filter_map(|path| within(path)).collect(),
        }
    }
}

/// The games whose tables have a folder of this name, and the rules by which they differ from
/// their variants. A folder's name tells its rules, and its identity the board.
fn games_of(path: &Path, name: &str) -> (Vec<Game>, Vec<String>) {
    let is_ours = |game: &Game| game.rule_set_name() == name;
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
        let rules = variant.rules().with_rule_set_name(name);
        let game = variant.with_rules(rules).ok().filter(is_ours)?;
        let mut differing = Vec::new();
        for ((key, value), (_, usual)) in rules.pairs().zip(variant.rules().pairs()) {
            if value != usual {
                differing.push(format!("{key}={value}"));
            }
        }
        Some((vec![game], differing))
    });
    changed.min_by_key(|(_, rules)| rules.len()).unwrap_or_default()
}

impl Coverage {
    fn new(catalogue: &Catalogue, games: &[Game]) -> Self {
        let built = catalogue.tables(Detail::Outcomes);
        Self {
            tables: built.len(),
            with_distances: catalogue.tables(Detail::Distances).intersection(&built).count(),
            covers: in_words(games, &built),
            starts: starts(games, &built),
        }
    }
}

fn pack_fault(catalogue: &Catalogue) -> Option<String> {
    let packed = catalogue.packed();
    match catalogue.pack() {
        Err(error) => Some(format!("damaged: {error}")),
        Ok(None) if catalogue.has_pack() => {
            Some(format!("unfinished, with {} so far", counted(packed.len(), "file")))
        }
        Ok(None) => None,
        Ok(Some(pack)) => {
            let files = pack.stored().filter(|listed| !packed.contains(&listed.subspace));
            let guides = pack.guides().filter(|&guide| {
                !catalogue.has(FileKind::Outcomes(guide))
                    || !catalogue.has(FileKind::Distances(guide))
            });
            let lost = files.count() + guides.count();
            (lost > 0).then(|| format!("damaged: it lacks {}", counted(lost, "file")))
        }
    }
}

/// Games that differ only in their men share a folder, which may hold the whole of only some.
fn starts(games: &[Game], built: &BTreeSet<Subspace>) -> Vec<String> {
    let is_whole =
        |game: &&Game| Subspace::all(game).iter().all(|subspace| built.contains(subspace));
    games.iter().filter(is_whole).map(|game| game.name().to_owned()).collect()
}

fn in_words(games: &[Game], built: &BTreeSet<Subspace>) -> String {
    if built.is_empty() {
        return "nothing".to_owned();
    }
    let Some(game) = games.first() else { return "a board that is not built in".to_owned() };
    if let Some(smaller) = starts(games, built).first().filter(|name| *name != game.name()) {
        return format!("the whole of {smaller}");
    }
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
