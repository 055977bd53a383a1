//! The weights of the evaluation's terms.

use std::fmt;

use crate::words::{is_blank, quoted, with_line_feeds};
use crate::{Error, Result};

/// Defines the terms and their names, in one order.
macro_rules! terms {
    ($($term:ident $name:literal),*) => {
        /// Each term is the mover's count less the other side's. `docs/reference/players.md` defines them.
        #[derive(Clone, Copy)]
        pub(super) enum Term { $($term),* }

        /// The terms' names.
        pub const TERMS: [&str; [$($name),*].len()] = [$($name),*];
    };
}

terms!(
    Material "material", Freedom "freedom", Mills "mills", Pairs "pairs", Room "room", Hand "hand",
    Threat "threat", Fork "fork", Unstoppable "unstoppable", Swing "swing", Cramp "cramp",
    Three "three", Reserve "reserve", Tempo "tempo"
);

/// Each stage of the game has weights of its own.
pub const STAGES: [&str; 3] = ["placing", "moving", "flying"];
/// The largest weight, in men.
pub const LARGEST: f64 = 100.0;

/// What each term of the evaluation is worth, in men, in each stage of the game.
///
/// The default weights are fitted to the standard game's tables.
///
/// ```
/// use morris_tb_core::engine::Weights;
///
/// let mut weights = Weights::farin();
/// weights.set("placing.freedom", "0.3")?;
/// assert!(weights.to_string().contains("placing.freedom = 0.3"));
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    #[doc(hidden)]
    pub stages: [[f64; TERMS.len()]; STAGES.len()],
    pub(in crate::engine) experience: f64,
}

impl Default for Weights {
    fn default() -> Self {
        Self::ZERO.with_text(include_str!("fitted.txt")).expect("tests load the default weights")
    }
}

impl Weights {
    #[doc(hidden)]
    pub const ZERO: Self = Self { stages: [[0.0; TERMS.len()]; STAGES.len()], experience: 0.0 };

    /// The weights of Dirk Farin's Morris: material 1, freedom 0.2, mills 0.8 and experience 1.
    pub fn farin() -> Self {
        let mut stage = [0.0; TERMS.len()];
        stage[Term::Material as usize] = 1.0;
        stage[Term::Freedom as usize] = 0.2;
        stage[Term::Mills as usize] = 0.8;
        Self { stages: [stage; STAGES.len()], experience: 1.0 }
    }

    /// Sets a weight as people type it. The key is `TERM` for all stages, or `STAGE.TERM`.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let key = key.trim().to_ascii_lowercase();
        let value = value.trim();
        let weight = value.parse().ok().filter(|weight: &f64| weight.abs() <= LARGEST);
        let weight = weight.ok_or_else(|| {
            let key = quoted(&key);
            let value = quoted(value);
            Error::input(format!(
                "the weight {key} is a number such as 0.25, from -{LARGEST} to {LARGEST}, not {value}"
            ))
        })?;
        if key == "experience" {
            self.experience = weight;
            return Ok(());
        }
        let find = |kind: &str, names: &[&str], name: &str| {
            names.iter().position(|&known| known == name).ok_or_else(|| {
                let name = quoted(name);
                let names = names.join(", ");
                Error::input(format!("unknown {kind} {name}; the {kind}s are {names}"))
            })
        };
        let (stages, term) = match key.split_once('.') {
            Some((stage, term)) => (find("stage", &STAGES, stage).map(|at| at..at + 1)?, term),
            None => (0..STAGES.len(), &*key),
        };
        let term = find("term", &TERMS, term)?;
        for stage in &mut self.stages[stages] {
            stage[term] = weight;
        }
        Ok(())
    }

    /// These weights, changed by the lines `KEY = VALUE` of a text. `#` begins a comment.
    pub fn with_text(mut self, text: &str) -> Result<Self> {
        let text = with_line_feeds(text);
        for (line, number) in text.lines().zip(1..) {
            let line = line.split('#').next().unwrap_or_default().trim_matches(is_blank);
            let pair = line.split_once(['=', ':', '\t']).or_else(|| line.split_once(' '));
            let set = match pair {
                Some((key, value)) => self.set(key, value.trim_start().trim_start_matches('=')),
                None if line.is_empty() => Ok(()),
                None => Err(Error::input(format!("{} is not KEY = VALUE", quoted(line)))),
            };
            set.map_err(|error| Error::input(format!("line {number}: {error}")))?;
        }
        Ok(self)
    }

    /// Every key with its weight.
    pub fn pairs(&self) -> impl Iterator<Item = (String, f64)> + '_ {
        let terms = STAGES.iter().zip(&self.stages).flat_map(|(stage, weights)| {
            TERMS.iter().zip(weights).map(move |(term, &w)| (format!("{stage}.{term}"), w))
        });
        terms.chain([("experience".to_owned(), self.experience)])
    }
}

impl fmt::Display for Weights {
    /// The text that [`Weights::with_text`] reads.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pairs().try_for_each(|(key, weight)| writeln!(f, "{key} = {weight}"))
    }
}
