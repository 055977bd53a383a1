//! The shapes of the JSON that is written by hand, for the schema that the web page's types come from.
#![expect(dead_code)]

use schemars::JsonSchema;

#[derive(JsonSchema)]
#[schemars(rename_all = "lowercase")]
enum Outcome {
    Win,
    Draw,
    Loss,
    Unknown,
}

#[derive(JsonSchema)]
pub(super) struct Value {
    value: Outcome,
    plies: Option<u16>,
}

#[derive(JsonSchema)]
pub(super) struct Before {
    before: Outcome,
    before_plies: Option<u16>,
}

#[derive(JsonSchema)]
pub(super) struct After {
    after: Outcome,
    after_plies: Option<u16>,
}
