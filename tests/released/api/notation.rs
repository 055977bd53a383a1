//! `morris_tb::notation`.

use std::fmt::{Debug, Display};

use morris_tb::game::{History, Side};
use morris_tb::notation::Record;

use super::AutoTraits;

implements!(Record: Clone, Debug, Display, AutoTraits);
const _: fn(History) -> Record = Record::new;
const _: fn(Record, &str, &str) -> Record = Record::with_tag;
const _: fn(Record, Option<Side>) -> Record = Record::with_result;
const _: fn(&Record) -> &History = Record::history;
const _: for<'a> fn(&'a Record, &str) -> Option<&'a str> = Record::tag;
const _: fn(&Record, usize) -> Option<&str> = Record::comment;
const _: fn(&Record) -> &'static str = Record::result;
const _: fn(&Record) -> Option<&str> = Record::fault;

fn record_tags(record: &Record) -> impl Iterator<Item = (&str, &str)> + Send + Sync {
    Record::tags(record)
}
