//! The program's side of a game in the terminal.

use std::sync::Arc;

use anyhow::Result;

use super::args::Args;
use crate::cli::common::{Common, bad_input, note};
use crate::cli::players::perfect_title;
use crate::engine::{Experience, Level, Perfect, Player, Strength};
use crate::game::{History, Side};

pub struct Opponent {
    pub player: Box<dyn Player>,
    /// What its level is called.
    pub level: String,
    experience: Option<Arc<Experience>>,
}

impl Opponent {
    pub fn new(
        common: &Common,
        args: &Args,
        level: &str,
        history: &History,
        seed: u64,
    ) -> Result<Self> {
        let game = history.game();
        let Strength::Level(level) = level.parse()? else {
            if args.engine.no_tables {
                return Err(bad_input("the perfect player needs the tables; drop --no-tables"));
            }
            let tables = Arc::new(common.tables(game)?);
            let position = history.position();
            if !tables.has_outcome(&position)? {
                return Err(tables.missing("the perfect player", [position]).into());
            }
            let player = Perfect::new(tables, seed);
            let level = perfect_title(&player, history)?.to_owned();
            return Ok(Self { player: Box::new(player), level, experience: None });
        };
        let mut engine = args.engine.engine(common, game)?.with_level(level).with_seed(seed);
        if level.number() < Level::MAX - 1 {
            // One thread is quick enough here, and lets a seed repeat a game.
            engine = engine.with_threads(1);
        }
        let mut experience = None;
        if !args.no_experience {
            let opened = Arc::new(Experience::open(game, args.folder.path()?)?);
            engine = engine.with_experience(opened.clone());
            experience = Some(opened);
        }
        Ok(Self { player: Box::new(engine), level: level.number().to_string(), experience })
    }

    /// Learns from a game that has ended.
    pub fn end_game(&mut self, history: &History, winner: Option<Side>) -> Result<()> {
        self.player.end_game(history, winner)?;
        if let Some(Err(error)) = self.experience.as_ref().map(|experience| experience.save()) {
            note(format_args!("The engine's experience was not saved: {error}"));
        }
        Ok(())
    }
}
