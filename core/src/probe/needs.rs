//! Which tables a position's value comes from.

use std::collections::BTreeSet;

use super::Tables;
use crate::game::Position;
use crate::index::Subspace;
use crate::table::{Detail, Label, derivable};
use crate::{Error, Result};

impl Tables {
    /// The names, in a [`Source`](crate::source::Source), of all the files that a probe of this
    /// position may read at this detail. It reads nothing itself.
    ///
    /// To rank the moves, ask also for the position after each of them.
    pub fn files_needed(&self, position: &Position, detail: Detail) -> Vec<String> {
        let name =
            |subspace, file| Label::new(&self.index, subspace, file).name_in(self.rule_set());
        let subspaces = self.subspaces_needed(position).into_iter();
        subspaces
            .flat_map(|subspace| detail.files().map(move |file| name(subspace, file)))
            .collect()
    }

    /// The first table whose absence leaves a position's outcome unknown. For a position of a
    /// derived table, that may be one that its moves lead to.
    pub fn missing_table(&self, position: &Position) -> Result<Option<Subspace>> {
        if self.outcome(position)?.is_none() {
            for subspace in self.subspaces_needed(position) {
                if self.open.get(&self.index, subspace)?.is_none() {
                    return Ok(Some(subspace));
                }
            }
        }
        Ok(None)
    }

    /// The error for work that cannot go on without the outcomes of these positions.
    #[doc(hidden)]
    pub fn missing(&self, who: &str, positions: impl IntoIterator<Item = Position>) -> Error {
        let missing = positions.into_iter().find_map(|p| self.missing_table(&p).transpose());
        match missing {
            Some(Ok(subspace)) => {
                Error::Missing(format!("{who} needs the table {subspace}; `morris build` makes it"))
            }
            Some(Err(error)) => error,
            None => Error::Missing(format!("{who} needs more tables; `morris build` makes them")),
        }
    }

    /// The position's own subspace, and if that can be derived, those of its moves.
    fn subspaces_needed(&self, position: &Position) -> Vec<Subspace> {
        let own = Subspace::of(position);
        let mut after = BTreeSet::new();
        if derivable(&self.index, own) {
            self.game().for_each_move(position, |mv| {
                after.insert(Subspace::of(&position.play(mv)));
            });
        }
        let has_table = |subspace: &Subspace| !subspace.is_decided(self.game());
        [own].into_iter().chain(after).filter(has_table).collect()
    }
}
