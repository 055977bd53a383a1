//! `morris_tb::study::plot`.

use morris_tb::study::plot::{curves, distances, first_moves, outcomes};
use morris_tb::{Result, Tables};

const _: fn(&str, &str, &[(&str, Vec<(f64, f64)>)]) -> Result<String> = curves;
const _: fn(&Tables) -> Result<Option<String>> = distances;
const _: fn(&Tables) -> Result<Option<String>> = first_moves;
const _: fn(&Tables) -> Result<Option<String>> = outcomes;
