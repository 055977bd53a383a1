//! An open pack, and the search from a position to the stored ones.

use std::cmp::Reverse;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use crate::cpu::Cpu;
use crate::probe::{DerivedCache, promise};
use crate::table::index::Index;
use crate::table::pack::model::Windows;
use crate::table::pack::{CONTENTS_FILE, Contents, Frame, Listed, PackFile};
use crate::table::source::Source;
use crate::{Error, Outcome, Position, Result, Subspace};

/// The most plies without a placement or capture before a stored position comes.
const MOST_QUIET: u8 = 3;
/// Ranks have fewer bits than this.
const RANK_BITS: u32 = 44;

pub struct Pack {
    source: Arc<dyn Source>,
    rule_set: String,
    frame: Frame,
    contents: Contents,
    /// One more than the most men of a side.
    radix: usize,
    /// By subspace: its place in the contents, from 1.
    places: Vec<u16>,
    files: Vec<Slot>,
    windows: Windows,
    cpu: Cpu,
    /// What searches have settled: a win stands for yes.
    settled: DerivedCache,
}

#[derive(Default)]
struct Slot {
    file: OnceLock<PackFile>,
    /// The last epoch in which it was found missing.
    missing: AtomicU32,
}

impl Pack {
    /// The pack in a rule set's folder, if there is one.
    pub fn open(
        source: Arc<dyn Source>,
        rule_set: &str,
        index: &Index,
        cache_bytes: usize,
    ) -> Result<Option<Self>> {
        let game = index.game();
        let name = format!("{rule_set}/{CONTENTS_FILE}");
        let Some(frame) = Frame::open(&*source, &name, game.identity())? else { return Ok(None) };
        let contents = Contents::in_frame(&frame, &source.path(&name))?;
        let [white, black] = game.rules().men;
        let radix = usize::from(white.max(black)) + 1;
        let mut places = vec![0; radix.pow(4)];
        for (place, listed) in (1..).zip(&contents.subspaces) {
            if let Some(number) = listed.subspace.number(radix) {
                places[number] = place;
            }
        }
        Ok(Some(Self {
            files: contents.subspaces.iter().map(|_| Slot::default()).collect(),
            windows: Windows::new(game.board()),
            cpu: Cpu::detect()?,
            settled: DerivedCache::new(cache_bytes),
            rule_set: rule_set.to_owned(),
            source,
            frame,
            contents,
            radix,
            places,
        }))
    }

    pub fn is_current(&self) -> bool {
        self.frame.is_current()
    }

    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    pub fn listed(&self, subspace: Subspace) -> Option<&Listed> {
        Some(&self.contents.subspaces[self.place(subspace)?])
    }

    #[inline]
    fn place(&self, subspace: Subspace) -> Option<usize> {
        usize::from(self.places[subspace.number(self.radix)?]).checked_sub(1)
    }

    /// Opens a file afresh, and keeps nothing of it.
    pub fn read(&self, index: &Index, listed: &Listed) -> Result<Option<PackFile>> {
        let Self { source, rule_set, windows, .. } = self;
        PackFile::open(&**source, rule_set, index, windows, listed.subspace, listed.stored)
    }

    /// Whether the mover gets at least `goal`, which is a win or a draw.
    ///
    /// `None` if the search comes to a subspace or a file that is not there. A file that is missing is
    /// looked for once in each `epoch`.
    pub fn reaches(
        &self,
        index: &Index,
        epoch: u32,
        position: &Position,
        goal: Outcome,
    ) -> Result<Option<bool>> {
        if !index.game().board().points().contains(position.occupied()) {
            return Ok(None);
        }
        match (OutcomeSearch { pack: self, index, epoch }).reaches(position, goal, 0) {
            Err(Error::Missing(_)) => Ok(None),
            answer => answer.map(Some),
        }
    }

    /// By at most two such searches.
    pub fn outcome(
        &self,
        index: &Index,
        epoch: u32,
        position: &Position,
    ) -> Result<Option<Outcome>> {
        for goal in [Outcome::Win, Outcome::Draw] {
            match self.reaches(index, epoch, position, goal)? {
                Some(false) => {}
                reaches => return Ok(reaches.map(|_| goal)),
            }
        }
        Ok(Some(Outcome::Loss))
    }
}

struct OutcomeSearch<'a> {
    pack: &'a Pack,
    index: &'a Index,
    epoch: u32,
}

impl OutcomeSearch<'_> {
    /// `quiet` counts the plies since the search's last placement or capture.
    fn reaches(&self, position: &Position, goal: Outcome, quiet: u8) -> Result<bool> {
        let Self { pack, index, .. } = *self;
        let game = index.game();
        let subspace = Subspace::of(position);
        if subspace.is_decided(game) {
            return Ok(game.final_outcome(position).unwrap_or(Outcome::Win) >= goal);
        }
        let place = pack.place(subspace).ok_or_else(missing)?;
        let men = [position.mover(), position.other()];
        let layout = index.layout(subspace);
        if pack.contents.subspaces[place].stored.include(pack.contents.dark, men) {
            let (rank, men) = layout.entry(index, men);
            return Ok(self.file(place)?.outcome(pack.cpu, &pack.windows, rank, men) >= goal);
        }
        let entry = (place as u64 + 1) << RANK_BITS | layout.rank(index, men);
        let key = entry << 1 | u64::from(goal == Outcome::Win);
        if let Some(answer) = pack.settled.get(key) {
            return Ok(answer == Outcome::Win);
        }
        let answer = self.a_move_reaches(position, goal, quiet)?;
        pack.settled.insert(key, if answer { Outcome::Win } else { Outcome::Loss });
        Ok(answer)
    }

    fn a_move_reaches(&self, position: &Position, goal: Outcome, quiet: u8) -> Result<bool> {
        let game = self.index.game();
        if quiet >= MOST_QUIET {
            let path = self.pack.source.path(&self.pack.rule_set).join(CONTENTS_FILE);
            return Err(Error::corrupt(&path, "it leaves out positions that no search can find"));
        }
        let mut moves = Vec::with_capacity(32);
        game.for_each_move(position, |mv| moves.push((promise(game, position, mv), mv)));
        if moves.is_empty() {
            return Ok(game.final_outcome(position) >= Some(goal));
        }
        moves.sort_by_key(|&(promise, _)| Reverse(promise));
        // To win is to deny the opponent a draw, and to draw is to deny it a win.
        let denied = if goal == Outcome::Win { Outcome::Draw } else { Outcome::Win };
        for (_, mv) in moves {
            let quiet = if mv.is_progress() { 0 } else { quiet + 1 };
            if !self.reaches(&position.play(mv), denied, quiet)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    fn file(&self, place: usize) -> Result<&PackFile> {
        let slot = &self.pack.files[place];
        if let Some(file) = slot.file.get() {
            return Ok(file);
        }
        if slot.missing.load(Relaxed) != self.epoch
            && let Some(file) = self.pack.read(self.index, &self.pack.contents.subspaces[place])?
        {
            return Ok(slot.file.get_or_init(|| file));
        }
        slot.missing.store(self.epoch, Relaxed);
        Err(missing())
    }
}

/// It ends the search, which without cut-offs could take very long, and never leaves this module.
fn missing() -> Error {
    Error::Missing(String::new())
}
