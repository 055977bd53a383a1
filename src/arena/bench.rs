//! A fixed search workload.

use std::time::Duration;

use morris_tb_core::engine::{Engine, Limits, Player};

use crate::game::History;
use crate::{Game, Result};

/// Standard positions with their depths: three placing, three moving and two flying.
const WORK: [(&str, u8); 8] = [
    ("start", 11),
    (".../.W./.../.B..BW/.../.W./.B. w 6 6", 12),
    (".B./.W./W../.BWBW./B../WB./.W. b 3 4", 14),
    ("WB./BWB/.W./WB.WB./.B./WWB/.BW w 0 0", 20),
    (".W./BWB/..W/.B.WB./.../WB./.WB b 0 0", 16),
    ("W../.B./W.B/.W..B./.B./.W./..B w 0 0", 14),
    ("W../.BB/.../.W..B./.B./..W/B.. w 0 0", 10),
    (".W./B.W/.../.W..B./.../.B./W.. w 0 0", 10),
];

/// What [`bench()`] measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bench {
    /// The positions visited.
    pub nodes: u64,
    /// A hash of each search's nodes, score and move. It is the same on every machine, and changes
    /// when the search or the default weights do.
    pub signature: u64,
    /// The time spent searching.
    pub elapsed: Duration,
}

/// Searches a fixed set of positions to fixed depths, on one thread and without tables.
pub fn bench() -> Result<Bench> {
    let game = Game::standard();
    let mut engine = Engine::new(&game).with_hash_bytes(2 << 20);
    let mut nodes = 0;
    let mut elapsed = Duration::ZERO;
    let mut results = String::new();
    for (text, depth) in WORK {
        let position = game.parse_position(text)?;
        engine.start_game(0)?;
        let report =
            engine.search(&History::new(&game, position), &Limits::default().depth(depth))?;
        nodes += report.nodes;
        elapsed += report.elapsed;
        results += &format!("{} {} ", report.nodes, report.score);
        results.extend(report.best.map(|mv| game.format_move(&position, mv)));
    }
    Ok(Bench { nodes, signature: xxhash_rust::xxh3::xxh3_64(results.as_bytes()), elapsed })
}
