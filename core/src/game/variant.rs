//! The built-in variants. Each is a variant file in `variants/`.

use std::sync::OnceLock;

use super::Game;
use crate::{Error, Result};

macro_rules! built_in {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("variants/", $name, ".toml")))),*]
    };
}

/// Each name with the text of its file.
const BUILT_IN: &[(&str, &str)] = built_in![
    "standard",
    "lasker",
    "twelve",
    "morabaraba",
    "dooz",
    "six",
    "five",
    "three",
    "nine-holes",
    "achi",
    "tapatan",
    "small-triangle",
    "seven",
    "triangle",
    "mobius",
    "windmill",
    "pentagon",
    "sunmill",
    "farin-lasker",
    "farin-morabaraba"
];
/// Each other name with the variant that it stands for.
const ALIASES: &[(&str, &str)] = &[("möbius", "mobius"), ("moebius", "mobius")];

impl Game {
    /// Nine Men's Morris.
    pub fn standard() -> Self {
        Self::named("standard").expect("tests load every built-in variant")
    }

    /// The names of the built-in variants.
    pub fn variant_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|&(name, _)| name)
    }

    /// The other names of a built-in variant, as `moebius` is of `mobius`.
    pub fn variant_aliases(name: &str) -> impl Iterator<Item = &'static str> {
        ALIASES.iter().filter(move |&&(_, variant)| variant == name).map(|&(alias, _)| alias)
    }

    /// The file of a built-in variant.
    pub fn variant_file(name: &str) -> Result<&'static str> {
        let (_, text) = BUILT_IN[place_of(name)?];
        Ok(text)
    }

    /// A built-in variant.
    pub fn named(name: &str) -> Result<Self> {
        // Each is loaded once, so that a file of many records shares one board.
        static LOADED: [OnceLock<Result<Game>>; BUILT_IN.len()] =
            [const { OnceLock::new() }; BUILT_IN.len()];
        let place = place_of(name)?;
        let (name, text) = BUILT_IN[place];
        let loaded = LOADED[place].get_or_init(|| Self::from_toml(name, text));
        loaded.as_ref().cloned().map_err(|error| Error::input(error.to_string()))
    }
}

/// A variant's place in `BUILT_IN`.
fn place_of(name: &str) -> Result<usize> {
    let typed = name.trim().to_lowercase().replace([' ', '_'], "-");
    let wanted = match ALIASES.iter().find(|&&(alias, _)| alias == typed) {
        Some(&(_, variant)) => variant,
        None => &typed,
    };
    if let Some(place) = Game::variant_names().position(|variant| variant == wanted) {
        return Ok(place);
    }
    let mut names = Vec::new();
    for variant in Game::variant_names() {
        names.push(variant);
        names.extend(Game::variant_aliases(variant));
    }
    Err(Error::input(format!(
        "unknown variant {name:?}; Nine Men's Morris is \"standard\". \
         Give a .toml file or one of {}",
        names.join(", ")
    )))
}
