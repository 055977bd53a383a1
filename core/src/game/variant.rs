//! Variant files: a board and its rules in TOML. `docs/variants.md` describes the format.

use std::sync::OnceLock;

use super::board::Site;
use super::variant_file::{Fault, File};
use super::{Board, Game, MAX_POINTS, Point, PointSet, Rules};
use crate::words::with_line_feeds;
use crate::{Error, Result};

macro_rules! built_in {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("variants/", $name, ".toml")))),*]
    };
}

const BUILT_IN: &[(&str, &str)] = built_in![
    "standard",
    "lasker",
    "morabaraba",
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
const ALIASES: &[(&str, &str)] =
    &[("twelve", "morabaraba"), ("möbius", "mobius"), ("moebius", "mobius")];

impl Game {
    /// Nine Men's Morris.
    pub fn standard() -> Self {
        Self::named("standard").expect("tests load every built-in variant")
    }

    /// The names of the built-in variants.
    pub fn variant_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|&(name, _)| name)
    }

    /// The other names of a built-in variant, as `twelve` is of `morabaraba`.
    pub fn variant_aliases(name: &str) -> impl Iterator<Item = &'static str> {
        ALIASES.iter().filter(move |alias| alias.1 == name).map(|alias| alias.0)
    }

    /// The file of a built-in variant.
    pub fn variant_file(name: &str) -> Result<&'static str> {
        Ok(BUILT_IN[built_in(name)?].1)
    }

    /// A built-in variant.
    pub fn named(name: &str) -> Result<Self> {
        // Each is loaded once, so that a file of many records shares one board.
        static LOADED: [OnceLock<Result<Game>>; BUILT_IN.len()] =
            [const { OnceLock::new() }; BUILT_IN.len()];
        let place = built_in(name)?;
        let (name, text) = BUILT_IN[place];
        let loaded = LOADED[place].get_or_init(|| Self::from_toml(name, text));
        loaded.as_ref().cloned().map_err(|error| Error::input(error.to_string()))
    }

    /// Reads the text of a variant file. An error gives the line and the cause.
    pub fn from_toml(name: &str, text: &str) -> Result<Self> {
        let text = &with_line_feeds(text);
        parse(name, text).map_err(|(span, cause)| {
            let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
            Error::input(format!("{name}, line {line}: {cause}"))
        })
    }
}

/// A variant's place in `BUILT_IN`.
fn built_in(name: &str) -> Result<usize> {
    let lower = name.trim().to_lowercase().replace([' ', '_'], "-");
    let wanted = ALIASES.iter().find(|alias| alias.0 == lower).map_or(&*lower, |alias| alias.1);
    BUILT_IN.iter().position(|variant| variant.0 == wanted).ok_or_else(|| {
        let with_aliases = |name| [name].into_iter().chain(Game::variant_aliases(name));
        let names = Game::variant_names().flat_map(with_aliases).collect::<Vec<_>>().join(", ");
        Error::input(format!(
            "unknown variant {name:?}; Nine Men's Morris is \"standard\". \
             Give a .toml file or one of {names}"
        ))
    })
}

fn parse(name: &str, text: &str) -> Result<Game, Fault> {
    let file = File::parse(text)?;
    let sites = sites(&file)?;
    let mut lines = Vec::new();
    let mut mills = Vec::new();
    for (index, path) in file.mills.iter().chain(&file.lines).enumerate() {
        let fault = |cause: &str| (path.span(), format!("{:?} {cause}", path.get_ref()));
        let mut points = Vec::new();
        for word in path.get_ref().split([' ', '\t', ',', '-']).filter(|word| !word.is_empty()) {
            let point = sites.iter().position(|site| site.name.eq_ignore_ascii_case(word));
            let undefined = || fault(&format!("names the undefined point {word:?}"));
            points.push(point.and_then(Point::new).ok_or_else(undefined)?);
        }
        if index < file.mills.len() {
            let mill: PointSet = points.iter().copied().collect();
            if points.len() != 3 || mill.len() != 3 {
                return Err(fault("is no mill: a mill is three distinct points"));
            }
            if mills.contains(&mill) {
                return Err(fault("repeats a mill"));
            }
            mills.push(mill);
        } else if points.len() < 2 || points.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(fault("is no line: a line joins two or more distinct points"));
        }
        lines.extend(points.windows(2).map(|pair| [pair[0], pair[1]]));
    }
    let mut rules = Rules::default();
    let mut men_span = file.points.span();
    for (key, value) in &file.rules {
        rules.set(key.get_ref(), value).map_err(|error| (key.span(), error.to_string()))?;
        if key.get_ref().eq_ignore_ascii_case("men") {
            men_span = key.span();
        }
    }
    Game::new(name, Board::new(sites, &lines, mills), rules)
        .map_err(|error| (men_span, error.to_string()))
}

/// The file's points in reading order.
fn sites(file: &File) -> Result<Vec<Site>, Fault> {
    let mut sites: Vec<Site> = Vec::new();
    for &(ref key, [x, y]) in file.points.get_ref() {
        let name = key.get_ref().to_ascii_lowercase();
        let fault = |cause: &str| Err((key.span(), format!("point {name:?} {cause}")));
        let number = name.strip_prefix(|c: char| c.is_ascii_lowercase() && c != 'x');
        if !number
            .is_some_and(|n| matches!(n.len(), 1 | 2) && n.bytes().all(|b| b.is_ascii_digit()))
        {
            return fault("needs a name like d6: a letter other than x, and one or two digits");
        }
        if sites.len() == MAX_POINTS {
            return fault("is one too many: a board has at most 32 points");
        }
        if sites.iter().any(|site| site.name == name) {
            return fault("is defined twice");
        }
        if !(x.is_finite() && y.is_finite()) || sites.iter().any(|site| (site.x, site.y) == (x, y))
        {
            return fault("needs finite coordinates of its own");
        }
        // Adding zero turns -0.0 into 0.0, so that the two sort as equal.
        sites.push(Site { name, x: x + 0.0, y: y + 0.0 });
    }
    sites.sort_by(|a, b| b.y.total_cmp(&a.y).then(a.x.total_cmp(&b.x)));
    Ok(sites)
}
