//! Table files in memory.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, io};

use super::read::{InMemory, ReadAt, Source};

type Files = HashMap<String, Arc<[u8]>>;

/// Table files in memory. Its clones share them, so files can be added while tables are open.
///
/// ```
/// use morris_tb_core::probe::Detail;
/// use morris_tb_core::source::Memory;
/// use morris_tb_core::{Game, Outcome, Tables};
///
/// # let fetch = |name: &str| std::fs::read(format!("tablebases/{name}")).unwrap();
/// let game = Game::standard();
/// let memory = Memory::default();
/// let tables = Tables::from_source(&game, memory.clone()).without_embedded();
/// let position = game.parse_position("WW./.../.../B.B.B./.../.../..W w 0 0")?;
/// assert_eq!(tables.outcome(&position)?, None);
///
/// for name in tables.files_needed(&position, Detail::Outcomes) {
///     memory.insert(&name, fetch(&name));
/// }
/// tables.refresh();
/// assert_eq!(tables.outcome(&position)?, Some(Outcome::Win));
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<Files>>);

impl Memory {
    /// Adds or replaces a file. Open tables see it after [`Tables::refresh`](crate::Tables::refresh).
    pub fn insert(&self, name: &str, bytes: impl Into<Arc<[u8]>>) {
        self.files().insert(name.to_owned(), bytes.into());
    }

    fn get(&self, name: &str) -> Option<Arc<[u8]>> {
        self.files().get(name).cloned()
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Source for Memory {
    fn open(&self, name: &str) -> io::Result<Option<Box<dyn ReadAt>>> {
        let Some(bytes) = self.get(name) else { return Ok(None) };
        let memory = self.clone();
        let name = name.to_owned();
        let opened = bytes.clone();
        let is_current = move || memory.get(&name).is_some_and(|now| Arc::ptr_eq(&now, &opened));
        Ok(Some(Box::new(InMemory(bytes, is_current))))
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.files().keys()).finish()
    }
}
