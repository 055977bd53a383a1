//! Reading a variant file: a board and its rules in TOML.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;

use super::board::Site;
use super::{Board, Game, MAX_POINTS, Point, PointSet, Rules};
use crate::words::{line_ends_before, with_line_feeds, without_byte_order_mark};
use crate::{Error, Result};

impl Game {
    /// Reads the text of a variant file. An error gives the line and the cause.
    pub fn from_toml(name: &str, text: &str) -> Result<Self> {
        let text = with_line_feeds(without_byte_order_mark(text));
        VariantFile::parse(&text).and_then(|file| file.game(name)).map_err(|fault| {
            let line = 1 + line_ends_before(&text, fault.span.start);
            Error::input(format!("{name}, line {line}: {}", fault.cause))
        })
    }
}

/// The fields of a file. Each knows its place in the text, for messages.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VariantFile {
    points: Spanned<BTreeMap<Spanned<String>, Coordinates>>,
    mills: Vec<Spanned<String>>,
    #[serde(default)]
    lines: Vec<Spanned<String>>,
    #[serde(default)]
    rules: BTreeMap<Spanned<String>, toml::Value>,
}

/// It is read from a list of any length, as `toml` would drop a third number of a pair unseen.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<f64>")]
struct Coordinates {
    x: f64,
    y: f64,
}

impl TryFrom<Vec<f64>> for Coordinates {
    type Error = &'static str;

    fn try_from(numbers: Vec<f64>) -> Result<Self, Self::Error> {
        match numbers[..] {
            // Adding zero turns -0.0 into 0.0, so that the two sort as equal.
            [x, y] => Ok(Self { x: x + 0.0, y: y + 0.0 }),
            _ => Err("expected two coordinates, as in [1, 7]"),
        }
    }
}

/// What is wrong in a file, and where.
struct FileFault {
    span: Range<usize>,
    cause: String,
}

impl FileFault {
    /// A fault of a mill or a line, which the message quotes.
    fn of_path(path: &Spanned<String>, cause: &str) -> Self {
        Self { span: path.span(), cause: format!("{:?} {cause}", path.get_ref()) }
    }
}

impl VariantFile {
    fn parse(text: &str) -> Result<Self, FileFault> {
        toml::from_str(text).map_err(|error: toml::de::Error| {
            let span = error.span().unwrap_or_default();
            let cause = match text.get(span.clone()) {
                Some(key) if error.message() == "duplicate key" => {
                    format!("{key:?} is defined twice")
                }
                _ => error.message().to_owned(),
            };
            FileFault { span, cause }
        })
    }

    fn game(&self, name: &str) -> Result<Game, FileFault> {
        let board = self.board()?;
        let mut rules = Rules::default();
        // Only the number of men can fail to fit the board.
        let mut men_span = self.points.span();
        for (key, value) in &self.rules {
            rules
                .set(key.get_ref(), &as_typed(value))
                .map_err(|error| FileFault { span: key.span(), cause: error.to_string() })?;
            if key.get_ref().eq_ignore_ascii_case("men") {
                men_span = key.span();
            }
        }
        Game::new(name, board, rules)
            .map_err(|error| FileFault { span: men_span, cause: error.to_string() })
    }

    fn board(&self) -> Result<Board, FileFault> {
        let sites = self.sites()?;
        let mut mills = Vec::new();
        let mut lines = Vec::new();
        for path in &self.mills {
            let points = points_of(path, &sites)?;
            let mill: PointSet = points.iter().copied().collect();
            if points.len() != 3 || mill.len() != 3 {
                return Err(FileFault::of_path(
                    path,
                    "is no mill: a mill is three distinct points",
                ));
            }
            if mills.contains(&mill) {
                return Err(FileFault::of_path(path, "repeats a mill"));
            }
            mills.push(mill);
            lines.extend(steps(&points));
        }
        for path in &self.lines {
            let points = points_of(path, &sites)?;
            if points.len() < 2 || steps(&points).any(|[from, to]| from == to) {
                let cause = "is no line: a line joins two or more distinct points";
                return Err(FileFault::of_path(path, cause));
            }
            lines.extend(steps(&points));
        }
        Ok(Board::new(sites, &lines, mills))
    }

    /// The points in reading order.
    fn sites(&self) -> Result<Vec<Site>, FileFault> {
        // They are checked in the file's order, so that of two that clash the later is blamed.
        let mut points: Vec<_> = self.points.get_ref().iter().collect();
        points.sort_by_key(|(name, _)| name.span().start);
        let mut sites: Vec<Site> = Vec::new();
        for (key, &Coordinates { x, y }) in points {
            let name = key.get_ref().to_ascii_lowercase();
            let fault = |cause: &str| {
                Err(FileFault { span: key.span(), cause: format!("point {name:?} {cause}") })
            };
            if !is_point_name(&name) {
                return fault("needs a name like d6: a letter other than x, and one or two digits");
            }
            if sites.len() == MAX_POINTS {
                return fault("is one too many: a board has at most 32 points");
            }
            if sites.iter().any(|site| site.name == name) {
                return fault("is defined twice");
            }
            let is_taken = sites.iter().any(|site| site.x == x && site.y == y);
            if is_taken || !x.is_finite() || !y.is_finite() {
                return fault("needs finite coordinates of its own");
            }
            sites.push(Site { name, x, y });
        }
        sites.sort_by(|a, b| b.y.total_cmp(&a.y).then(a.x.total_cmp(&b.x)));
        Ok(sites)
    }
}

/// The letter is not `x`, which marks a capture in a move.
fn is_point_name(name: &str) -> bool {
    let Some(digits) = name.strip_prefix(|c: char| c.is_ascii_lowercase() && c != 'x') else {
        return false;
    };
    matches!(digits.len(), 1 | 2) && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// The points that a mill or a line names, such as `a1 d1 g1`.
fn points_of(path: &Spanned<String>, sites: &[Site]) -> Result<Vec<Point>, FileFault> {
    let mut points = Vec::new();
    for word in path.get_ref().split([' ', '\t', ',', '-']).filter(|word| !word.is_empty()) {
        let index = sites.iter().position(|site| site.name.eq_ignore_ascii_case(word));
        let Some(point) = index.and_then(Point::new) else {
            return Err(FileFault::of_path(path, &format!("names the undefined point {word:?}")));
        };
        points.push(point);
    }
    Ok(points)
}

/// Each point of a path with the next.
fn steps(points: &[Point]) -> impl Iterator<Item = [Point; 2]> {
    points.windows(2).map(|pair| [pair[0], pair[1]])
}

/// A rule's value as people type it after `KEY=`, without TOML's marks: `[9, 8]` is `9,8`.
fn as_typed(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Integer(number) => number.to_string(),
        toml::Value::Float(number) => format!("{number:?}"),
        toml::Value::Boolean(switch) => switch.to_string(),
        toml::Value::Array(list) => list.iter().map(as_typed).collect::<Vec<_>>().join(","),
        other => other.type_str().to_owned(),
    }
}
