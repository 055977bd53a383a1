//! The options of `morris uci`, under Sanmill's names where it has them.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use morris_tb_core::Game;
use morris_tb_core::notation::SanmillOptions;

use crate::cli::common::bad_input;
use crate::cli::players::{EngineArgs, parse};

const FULL_SKILL: u8 = 30;
/// Sanmill's two ways to count repetitions. Only in the second does the position after a
/// placement, a capture or a FEN count, as it does in our rules.
const PROFILES: [&str; 2] = ["sanmill-live-v1", "mif-stable-moving-v1"];

pub struct Options {
    rules: SanmillOptions,
    /// Whether the position after a placement, a capture or a FEN counts towards a repetition.
    pub origin_counts: bool,
    skill: u8,
    pub move_time_ms: Option<u64>,
    pub shuffling: bool,
    pub seed: u64,
    pub strict: bool,
    pub tables: bool,
    pub hash_mib: u16,
    pub threads: u16,
    pub experience: Option<PathBuf>,
}

impl Options {
    pub fn new(game: &Game, args: &EngineArgs) -> Self {
        Self {
            rules: SanmillOptions::new(game),
            origin_counts: false,
            skill: FULL_SKILL,
            move_time_ms: None,
            shuffling: false,
            seed: 0,
            strict: false,
            tables: !args.no_tables,
            hash_mib: args.hash_mib,
            threads: rayon::current_num_threads() as u16,
            experience: None,
        }
    }

    pub fn game(&self) -> Result<Game> {
        Ok(self.rules.game())
    }

    /// The depth that a skill short of full stands for.
    pub fn skill_depth(&self) -> Option<u8> {
        (self.skill < FULL_SKILL).then_some(self.skill)
    }

    /// The `option` lines.
    pub fn list(&self) -> Result<Vec<String>> {
        let check = |name: &str, on: bool| format!("option name {name} type check default {on}");
        let spin = |name: &str, now: u64, least: u64, most: u64| {
            format!("option name {name} type spin default {now} min {least} max {most}")
        };
        let profile = PROFILES[usize::from(self.origin_counts)];
        let profiles = PROFILES.join(" var ");
        let mut lines = vec![
            spin("SkillLevel", self.skill.into(), 0, FULL_SKILL.into()),
            spin("MoveTimeMs", self.move_time_ms.unwrap_or(1000), 0, u32::MAX.into()),
            check("Shuffling", self.shuffling),
            spin("SearchShuffleSeed", self.seed, 0, u64::MAX),
            check("StrictFailurePolicy", self.strict),
            format!("option name StrictRefereeProfile type combo default {profile} var {profiles}"),
            check("UseTables", self.tables),
            spin("Hash", self.hash_mib.into(), 1, 4096),
            spin("Threads", self.threads.into(), 1, 1024),
            "option name Experience type string default <empty>".to_owned(),
        ];
        lines.extend(self.rules.uci_lines());
        Ok(lines)
    }

    /// Obeys `setoption`. A bad option changes nothing.
    pub fn set(&mut self, words: &[&str]) -> Result<()> {
        let mut parts = words.splitn(2, |word| word.eq_ignore_ascii_case("value"));
        let name = match parts.next() {
            Some([first, name @ ..]) if first.eq_ignore_ascii_case("name") => &name.concat(),
            _ => return Err(bad_input("setoption takes name NAME value VALUE")),
        };
        let value = &parts.next().unwrap_or_default().join(" ");
        let wrong = |wanted: &str| bad_input(format!("{name} is {wanted}, not {value:?}"));
        let switch = || SanmillOptions::parse_switch(value).ok_or_else(|| wrong("true or false"));
        let within = |range: RangeInclusive<u16>| match value.parse() {
            Ok(number) if range.contains(&number) => Ok(number),
            _ => Err(wrong(&format!("a number from {} to {}", range.start(), range.end()))),
        };
        match name.to_ascii_lowercase().as_str() {
            "skilllevel" => self.skill = within(0..=FULL_SKILL.into())? as u8,
            "movetime" => self.move_time_ms = Some(u64::from(within(0..=u16::MAX)?) * 1000),
            "movetimems" => self.move_time_ms = Some(parse(name, value, "a whole number")?),
            "shuffling" => self.shuffling = switch()?,
            "searchshuffleseed" => {
                self.seed = seed(value).ok_or_else(|| wrong("a whole number or auto"))?;
            }
            "strictfailurepolicy" => self.strict = switch()?,
            "strictrefereeprofile" => {
                let place = PROFILES.iter().position(|known| known.eq_ignore_ascii_case(value));
                self.origin_counts = place.ok_or_else(|| wrong(&PROFILES.join(" or ")))? == 1;
            }
            "usetables" => self.tables = switch()?,
            "hash" => self.hash_mib = within(1..=4096)?,
            // Every option makes a new engine, whose transposition table is empty.
            "clearhash" => {}
            "threads" => self.threads = within(1..=1024)?,
            "experience" if value.is_empty() || value == "<empty>" => self.experience = None,
            "experience" => self.experience = Some(value.into()),
            "useperfectdatabase" | "patchavoidtraps" | "patchmaketraps" if switch()? => {
                return Err(bad_input(format!(
                    "{name} can only be false; UseTables reads our own tables"
                )));
            }
            _ if SanmillOptions::is_beside_rules(name) => {}
            _ if self.rules.set_own(name, value)? => {}
            _ if self.rules.set(name, value)? => {}
            _ => return Err(bad_input(format!("unknown option {name:?}"))),
        }
        Ok(())
    }
}

/// Reads a seed in decimal, or in hexadecimal after `0x`. `auto` takes one from the clock.
fn seed(text: &str) -> Option<u64> {
    let text = text.to_ascii_lowercase();
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None if text == "auto" => Some(std::time::UNIX_EPOCH.elapsed().ok()?.as_nanos() as u64),
        None => text.parse().ok(),
    }
}
