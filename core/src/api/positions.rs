//! Answers about a board, or one position on it.

use std::time::Duration;

use super::Reply;
use super::served::short_name;
use super::service::Asked;
use crate::answers::{Analysis, Board, ChosenMove, Probe, Search};
use crate::engine::{Engine, Level, Limits, Perfect, Strength};
use crate::game::History;
use crate::{Position, Result, Subspace};

const USUAL_TIME: Duration = Duration::from_millis(500);
const MOST_TIME: Duration = Duration::from_secs(2);

impl Asked<'_> {
    pub fn board(&self) -> Result<Reply> {
        let mut board = Board::new(self.game());
        board.variant = short_name(self.game());
        board.build = self.build_command();
        // The board can be drawn even if the tables are damaged.
        let player = self.perfect(0, self.service.timed(Level::new(Level::MAX)?.limits()));
        let start = History::new(self.game(), self.game().start());
        board.perfect = player.always_converts(&start).unwrap_or(false);
        Reply::json(&board)
    }

    pub fn probe(&mut self) -> Result<Reply> {
        let transcript = self.transcript()?;
        let probe = Probe::resolved(&self.resolver(), &transcript)?;
        Ok(Reply { is_complete: probe.is_complete(), ..Reply::json(&probe)? })
    }

    pub fn mainline(&mut self) -> Result<Reply> {
        let transcript = self.transcript()?;
        Reply::json(&Probe::resolved_with_line(&self.resolver(), &transcript)?)
    }

    pub fn svg(&mut self) -> Result<Reply> {
        let position = self.transcript()?.into_history()?.position();
        Ok(Reply::new("image/svg+xml", self.game().svg(&position)))
    }

    pub fn analysis(&mut self) -> Result<Reply> {
        let history = self.transcript()?.into_history()?;
        if self.query().parse("values")? == Some(false) {
            return Reply::json(&Analysis::without_values(&history));
        }
        let mut analysis = Analysis::resolved(&self.resolver(), &history)?;
        if self.query().parse("explain")? == Some(true) {
            analysis.explain(&self.resolver(), &history)?;
        }
        // No table can help where only a repetition leaves the value in doubt.
        let lacks_table = match analysis.unlimited {
            Some(_) => analysis.limited.is_none(),
            None => self.tables.read_outcome(&history.position())?.is_none(),
        };
        if analysis.value.0.is_none() && lacks_table {
            analysis.build = self.smallest_build(&history.position());
        }
        Reply::json(&analysis)
    }

    /// The command that builds the game's tables, if they are in a folder.
    fn build_command(&self) -> Option<String> {
        self.tables.folder().map(|_| self.tables.build_command(self.game()))
    }

    /// The command whose tables cover a position, or `None` if play never reaches its subspace.
    fn smallest_build(&self, position: &Position) -> Option<String> {
        let game = self.game();
        let subspace = Subspace::of(position);
        let mut command = self.build_command()?;
        if subspace.in_hand() == 0 {
            command += " --phase moving";
        }
        if subspace.total() < Subspace::of(&game.start()).total() {
            command += &format!(" --max-total {}", subspace.total());
        }
        Subspace::all(game).contains(&subspace).then_some(command)
    }

    pub fn search(&mut self) -> Result<Reply> {
        let history = self.transcript()?.into_history()?;
        let strength = self.query().text("level")?.as_deref().map(str::parse).transpose()?;
        let seed = self.query().parse("seed")?.unwrap_or(0);
        let limits = self.search_limits(strength)?;
        if strength == Some(Strength::Perfect) {
            let mut player = self.perfect(seed, limits);
            let mut chosen = ChosenMove::new(&history, player.best_move(&history)?);
            chosen.perfect = player.always_converts(&history)?;
            return Reply::json(&chosen);
        }
        let mut engine = Engine::new(self.game()).with_tables(self.tables.clone()).with_seed(seed);
        if let Some(Strength::Level(level)) = strength {
            engine = engine.with_level(level);
        }
        Reply::json(&Search::new(&history, &engine.search(&history, &limits)?))
    }

    fn perfect(&self, seed: u64, limits: Limits) -> Perfect {
        Perfect::new(self.tables.clone(), seed).with_limits(limits)
    }

    fn search_limits(&mut self, strength: Option<Strength>) -> Result<Limits> {
        let is_bounded = self.service.is_bounded;
        let depth = self.query().parse("depth")?;
        let nodes = self.query().parse("nodes")?;
        let mut limits = match strength {
            None if !is_bounded && (depth.is_some() || nodes.is_some()) => Limits::default(),
            None => Limits::default().time(USUAL_TIME),
            Some(Strength::Perfect) => Level::new(Level::MAX)?.limits(),
            Some(Strength::Level(level)) => level.limits(),
        };
        if let Some(depth) = depth {
            limits = limits.depth(depth);
        }
        if let Some(nodes) = nodes {
            limits = limits.nodes(nodes);
        }
        if let Some(time) = self.query().parse("time_ms")?.map(Duration::from_millis) {
            limits = limits.time(if is_bounded { time.min(MOST_TIME) } else { time });
        }
        Ok(self.service.timed(limits.job(self.request.job.clone())))
    }
}
