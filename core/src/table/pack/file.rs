//! The stored outcomes and waits of one subspace.

use super::model::{Layers, Windows};
use super::piece::Piece;
use super::{Frame, Listed, Question, Ribbons, SHARD, Version, WaitCode, shard_count, shard_of};
use crate::cpu::Cpu;
use crate::table::Span;
use crate::table::index::{Index, Men};
use crate::table::source::Source;
use crate::{Outcome, Result, Subspace};

pub fn file_name(subspace: Subspace) -> String {
    format!("{subspace}.pack")
}

/// All that goes into a file.
pub struct NewFile {
    pub layers: Layers,
    pub rows: Vec<u8>,
    pub wait_code: WaitCode,
    /// The outcomes of each shard, and then, if any wait is long, the waits of each.
    pub pieces: Vec<Ribbons<Vec<u8>>>,
}

impl NewFile {
    pub fn to_bytes(&self, index: &Index, listed: &Listed) -> Vec<u8> {
        let mut head = label(listed);
        self.layers.write(&mut head);
        head.extend(&self.rows);
        self.wait_code.write(&mut head);
        let mut pieces = Vec::new();
        for ribbons in &self.pieces {
            ribbons.write(&mut head, &mut pieces);
        }
        [Frame::seal(index.identity(), &head), pieces].concat()
    }
}

/// What a file's head begins with.
fn label(listed: &Listed) -> Vec<u8> {
    [&listed.subspace.to_bytes()[..], &[listed.stored.0]].concat()
}

/// What the model makes of an entry.
#[derive(Clone, Copy)]
pub struct Guess {
    shard: usize,
    /// In version 1 it counts from the start of the shard.
    rank: u64,
    scores: [i32; 3],
}

impl Guess {
    /// The likeliest outcome, which may be wrong.
    pub fn outcome(self) -> Outcome {
        Span::outcome_in(Question::of_outcome(self.scores, self.rank).0[0], 0)
    }
}

pub struct PackFile {
    frame: Frame,
    layers: Layers,
    rows: Vec<u8>,
    /// Version 1 has none.
    wait_code: Option<WaitCode>,
    /// The longest waits of a win and of a loss.
    longest: [u16; 2],
    shards: usize,
    /// As [`NewFile::pieces`].
    pieces: Vec<Piece>,
}

impl PackFile {
    /// Opens the file of a listed subspace, if the source has it. It reads and checks only the head.
    pub fn open(
        source: &dyn Source,
        folder: &str,
        index: &Index,
        windows: &Windows,
        listed: &Listed,
    ) -> Result<Option<Self>> {
        let name = format!("{folder}/{}", file_name(listed.subspace));
        let Some((frame, head)) = Frame::open(source, &name, index.identity())? else {
            return Ok(None);
        };
        let foreign = frame.corrupt("it does not belong to this pack");
        let shards = shard_count(index, listed.subspace);
        let rest = head.strip_prefix(&*label(listed));
        let file =
            rest.and_then(|rest| Self::parse(frame, rest, windows, shards)).ok_or(foreign)?;
        let end = match file.frame.version() {
            Version::One => file.frame.head().end,
            Version::Two => file.size(),
        };
        if file.pieces.last().is_some_and(|last| last.end() != end) {
            return Err(file.frame.damaged());
        }
        Ok(Some(file))
    }

    fn parse(frame: Frame, mut head: &[u8], windows: &Windows, shards: usize) -> Option<Self> {
        let version = frame.version();
        let layers = Layers::parse(&mut head)?;
        let rows = head.split_off(..layers.row_bytes(windows))?.to_vec();
        let wait_code = match version {
            Version::One => None,
            Version::Two => Some(WaitCode::parse(&mut head)?),
        };
        let longest = [Outcome::Win, Outcome::Loss]
            .map(|outcome| wait_code.as_ref().map_or(u16::MAX, |code| code.longest(outcome)));
        let kinds = if wait_code.as_ref().is_some_and(WaitCode::has_long) { 2 } else { 1 };
        let mut pieces = Piece::parse_all(&mut head, kinds * shards, version)?;
        let start = match version {
            Version::One => frame.head().end - head.len() as u64,
            Version::Two => frame.past_head(),
        };
        for piece in &mut pieces {
            piece.shift(start);
        }
        Some(Self { frame, layers, rows, wait_code, longest, shards, pieces })
    }

    /// Reads and checks all its pieces.
    pub fn check(&self) -> Result<()> {
        self.pieces.iter().try_for_each(|piece| piece.ribbons(&self.frame).map(drop))
    }

    pub fn size(&self) -> u64 {
        self.frame.size()
    }

    /// A hash of all that it holds.
    pub fn checksum(&self) -> u64 {
        self.frame.checksum()
    }

    /// The longest wait that it leaves to a search, or `None` if it has no waits at all.
    pub fn short(&self) -> Option<u16> {
        self.wait_code.as_ref().map(|code| code.short)
    }

    /// No stored win, or no stored loss, waits longer than this.
    pub fn longest(&self, outcome: Outcome) -> u16 {
        self.longest[usize::from(outcome != Outcome::Win)]
    }

    /// The first step in reading an entry that it holds. `men` are the entry's own, and no image of them.
    pub fn guess(&self, cpu: Cpu, index: &Index, windows: &Windows, rank: u64, men: Men) -> Guess {
        let scores = cpu.run_wide(
            #[inline(always)]
            || self.layers.scores(&self.rows, windows, men),
        );
        match self.frame.version() {
            Version::One => Guess { shard: (rank / SHARD) as usize, rank: rank % SHARD, scores },
            Version::Two => Guess { shard: shard_of(index, self.shards, men[0]), rank, scores },
        }
    }

    pub fn outcome(&self, cpu: Cpu, guess: Guess) -> Result<Outcome> {
        let ribbons = self.pieces[guess.shard].ribbons(&self.frame)?;
        let code = cpu.run_wide(
            #[inline(always)]
            || match Question::of_outcome(guess.scores, guess.rank) {
                ([first, _, _], [not_first, _]) if !not_first.is_yes(ribbons) => first,
                ([_, second, _], [_, not_second]) if !not_second.is_yes(ribbons) => second,
                ([_, _, third], _) => third,
            },
        );
        Ok(Span::outcome_in(code, 0))
    }

    /// The wait of a win or a loss, or `None` if the file leaves it to a search.
    pub fn long_wait(&self, cpu: Cpu, guess: Guess, outcome: Outcome) -> Result<Option<u16>> {
        let long = self.wait_code.as_ref().map(|code| code.long(outcome));
        let Some(long) = long.filter(|long| !long.tree.is_empty()) else { return Ok(None) };
        let ribbons = self.pieces[self.shards + guess.shard].ribbons(&self.frame)?;
        let question = long.question(guess.rank, WaitCode::confidence(guess.scores, outcome));
        Ok(cpu.run_wide(
            #[inline(always)]
            || long.read(question, ribbons),
        ))
    }
}
