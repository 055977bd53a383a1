//! Datasets, opening theory and the learners.

mod datasets;
mod export;
mod matchbox;
#[cfg(feature = "network")]
mod network;
mod plots;
mod reference;
mod theory;

use serde_json::Value as Json;

/// `part` over `whole` in the first and the last held-out scores of a learning curve.
fn first_and_last(report: &Json, part: &str, whole: &str) -> [f64; 2] {
    let curve = report["curve"].as_array().unwrap();
    [&curve[0], curve.last().unwrap()].map(|point| {
        point["held_out"][part].as_f64().unwrap() / point["held_out"][whole].as_f64().unwrap()
    })
}
