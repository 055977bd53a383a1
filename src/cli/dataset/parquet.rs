//! Exported positions as Parquet, a row group for each batch.

use std::io::Write;
use std::sync::Arc;

use anyhow::{Context, Result};
use parquet::data_type::{ByteArray, ByteArrayType, Int32Type};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use super::columns::{COLUMNS, fields};
use crate::Game;
use crate::lab::dataset::Labelled;

pub fn write(
    game: &Game,
    out: impl Write + Send,
    batches: impl Iterator<Item = crate::Result<Vec<Labelled>>>,
) -> Result<()> {
    let declare = |name| match name {
        "plies" => format!("optional int32 {name};"),
        _ => format!("required binary {name} (UTF8);"),
    };
    let schema =
        parse_message_type(&format!("message positions {{ {} }}", COLUMNS.map(declare).concat()))?;
    let mut file = SerializedFileWriter::new(out, Arc::new(schema), Arc::default())?;
    for batch in batches {
        let batch = batch?;
        let rows: Vec<_> = batch.iter().map(|labelled| fields(game, labelled)).collect();
        let mut group = file.next_row_group()?;
        for (number, name) in COLUMNS.into_iter().enumerate() {
            let mut column = group.next_column()?.context("the Parquet schema lacks a column")?;
            if name == "plies" {
                let plies = || batch.iter().map(|labelled| labelled.value.plies());
                let known: Vec<i32> = plies().flatten().map(i32::from).collect();
                let present: Vec<i16> = plies().map(|plies| plies.is_some().into()).collect();
                column.typed::<Int32Type>().write_batch(&known, Some(&present), None)?;
            } else {
                let texts: Vec<ByteArray> =
                    rows.iter().map(|row| row[number].as_str().into()).collect();
                column.typed::<ByteArrayType>().write_batch(&texts, None, None)?;
            }
            column.close()?;
        }
        group.close()?;
    }
    Ok(file.into_inner()?.flush()?)
}
