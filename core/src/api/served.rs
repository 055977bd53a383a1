//! The games that a service answers for, and their open tables.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Error, Game, Result, Tables};

/// The most games whose tables stay open, each with caches of its own.
const MOST_OPEN: usize = 12;

type Opener = Box<dyn Fn(&Game) -> Result<Tables> + Send + Sync>;

pub(super) struct Served {
    pub own: Game,
    open: Opener,
    /// The last used is last.
    opened: Mutex<Vec<Arc<Tables>>>,
}

/// What requests call a game: for a variant file, its name without folder or ending.
pub(super) fn short_name(game: &Game) -> String {
    Path::new(game.name()).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

impl Served {
    pub fn new(own: &Game, open: Opener) -> Self {
        Self { own: own.clone(), open, opened: Mutex::default() }
    }

    /// Its own variant, and then the other built-in ones.
    pub fn names(&self) -> Vec<String> {
        let own = short_name(&self.own);
        let others = Game::variant_names().filter(|name| !name.eq_ignore_ascii_case(&own));
        [own.clone()].into_iter().chain(others.map(str::to_owned)).collect()
    }

    pub fn named(&self, name: &str) -> Result<Game> {
        let is_own = |name: &str| short_name(&self.own).eq_ignore_ascii_case(name);
        if is_own(name) {
            return Ok(self.own.clone());
        }
        let unknown =
            |_| Error::Missing(format!("unknown variant; there are {}", self.names().join(", ")));
        let game = Game::named(name).map_err(unknown)?;
        Ok(if is_own(game.name()) { self.own.clone() } else { game })
    }

    /// They may have been built or repaired since the last request.
    pub fn tables(&self, game: &Game) -> Result<Arc<Tables>> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |other: &Game| other.name() == game.name() && other.rules() == game.rules();
        let tables = match opened.iter().position(|tables| is_same(tables.game())) {
            Some(place) => opened.remove(place),
            None => Arc::new((self.open)(game)?),
        };
        if opened.len() == MOST_OPEN {
            opened.remove(0);
        }
        opened.push(tables.clone());
        tables.refresh();
        Ok(tables)
    }
}
