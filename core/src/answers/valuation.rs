//! A value that may be unknown.

use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::{Game, Outcome, Value};

/// A value, or `None` where it is unknown.
///
/// As text it is `win 9` or `unknown -`. It serialises to the fields `value` and `plies`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(with = "super::schema::Value")
)]
pub struct Valuation(pub Option<Value>);

impl Valuation {
    /// `win`, `draw`, `loss` or `unknown`.
    pub fn word(self) -> &'static str {
        match self.0.map(Value::outcome) {
            Some(Outcome::Win) => "win",
            Some(Outcome::Draw) => "draw",
            Some(Outcome::Loss) => "loss",
            None => "unknown",
        }
    }

    /// The distance, if there is one and it is known.
    pub fn plies(self) -> Option<u16> {
        self.0?.plies()
    }

    /// Whether more tables could add nothing to it.
    pub fn is_complete(self) -> bool {
        self.0 == Some(Value::DRAW) || self.plies().is_some()
    }

    /// The `unlimited` of an answer, which it has only under a move limit.
    #[doc(hidden)]
    pub fn under_limit(game: &Game, unlimited: Option<Value>) -> Option<Self> {
        game.rules().move_limits().map(|_| Self(unlimited))
    }

    /// The `limited` of an answer. Without a move limit it has none, though a pack gives waits.
    pub(super) fn limited(game: &Game, limited: Option<Value>) -> Option<Self> {
        game.rules().move_limits().and(limited).map(Self::from)
    }

    /// Serialises it to two fields of these names.
    pub(super) fn serialize_as<S: Serializer>(
        self,
        [word, plies]: [&'static str; 2],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Valuation", 2)?;
        fields.serialize_field(word, self.word())?;
        fields.serialize_field(plies, &self.plies())?;
        fields.end()
    }
}

impl From<Value> for Valuation {
    fn from(value: Value) -> Self {
        Self(Some(value))
    }
}

impl Serialize for Valuation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize_as(["value", "plies"], serializer)
    }
}

impl fmt::Display for Valuation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(value) => f.pad(&value.to_string()),
            None => f.pad("unknown -"),
        }
    }
}
