//! Keeps `web/schema.json` equal to the answers that the page reads. The page's types are made from it.

use morris_tb_core::internal::Report;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};

use super::builder::Status;
use super::offers::Offers;
use crate::answers::{
    Analysis, Board, ChosenMove, Document, Drill, Drills, FileReview, Search, Variants,
};

/// By topic. A search gives `chosen` at the level `perfect`.
#[derive(JsonSchema)]
#[expect(dead_code)]
struct Answers {
    variants: Variants,
    board: Board,
    analysis: Analysis,
    search: Search,
    chosen: ChosenMove,
    document: Document,
    review: FileReview,
    summary: Report,
    drills: Drills,
    drill: Drill,
    tables: Offers,
    build: Status,
}

#[test]
fn the_pages_schema_is_current() {
    let without_prose = RecursiveTransform(|schema: &mut Schema| {
        schema.remove("description");
        schema.remove("default");
    });
    let settings = SchemaSettings::draft07().for_serialize().with_transform(without_prose);
    let schema = settings.into_generator().into_root_schema_for::<Answers>();
    let text = format!("{:#}\n", schema.as_value());
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/web/schema.json");
    if std::env::var_os("MORRIS_WRITE_SCHEMA").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap() == text;
    assert!(is_current, "run this test with MORRIS_WRITE_SCHEMA=1");
}
