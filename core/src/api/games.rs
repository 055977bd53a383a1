//! Answers about whole games.

use std::collections::BTreeMap;

use super::Reply;
use super::served::short_name;
use super::service::Asked;
use crate::answers::{Document, FileReview, Review, Summary};
use crate::engine::Budget;
use crate::notation::Record;
use crate::{Error, Result, Tables, study};

impl Asked<'_> {
    fn body(&mut self) -> String {
        self.request.body.take().unwrap_or_default()
    }

    pub fn record(&mut self) -> Result<Reply> {
        let mut record = match self.request.body.take() {
            None => Record::from(self.transcript()?),
            Some(text) => {
                let wrong = |error| Error::input(format!("the body is no document: {error}"));
                serde_json::from_str::<Document>(&text).map_err(wrong)?.record(self.game())?
            }
        };
        for (parameter, tag) in [("white", "White"), ("black", "Black")] {
            if let Some(name) = self.query().text(parameter)? {
                record = record.with_tag(tag, &name);
            }
        }
        Ok(Reply::plain(record.to_string()))
    }

    pub fn document(&mut self) -> Result<Reply> {
        let Some(text) = self.request.body.take() else {
            let (mut transcript, moves) = self.request.query.opening(self.tables.game())?;
            let error = transcript.read(&moves).err().map(|error| error.to_string());
            return Reply::json(&Document { error, ..self.document_of(&transcript.into())? });
        };
        let records = self.game().records(&text)?;
        if self.query().clone().text("game")?.is_some_and(|game| game == "all") {
            self.query().all("game");
            let documents =
                records.map(|record| self.document_of(&record)).collect::<Result<Vec<_>>>()?;
            return Reply::json(&BTreeMap::from([("documents", documents)]));
        }
        let record = records.numbered(self.query().parse("game")?.unwrap_or(1))?;
        let games = records.map(|record| record.title()).collect();
        Reply::json(&Document { games, ..self.document_of(&record)? })
    }

    fn document_of(&self, record: &Record) -> Result<Document> {
        self.check_length(record.history().moves().len())?;
        Ok(Document { variant: short_name(record.history().game()), ..Document::new(record) })
    }

    pub fn review(&mut self) -> Result<Reply> {
        let text = self.body();
        let number = self.query().parse("game")?.unwrap_or(1);
        let records = self.game().records(&text)?;
        let record = records.numbered(number)?;
        self.check_length(record.history().moves().len())?;
        let tables = self.service.served.tables(record.history().game())?;
        let mut answer = FileReview::new(&tables, number, &record, records)?;
        answer.review.variant = short_name(tables.game());
        Reply::json(&answer)
    }

    pub fn summary(&mut self) -> Result<Reply> {
        let mut summary = Summary::default();
        self.each_game(|tables, number, record| {
            summary.add(record, &Review::new(tables, number, record)?);
            Ok(())
        })?;
        Reply::json(&summary)
    }

    pub fn annotate(&mut self) -> Result<Reply> {
        let mut annotated = String::new();
        self.each_game(|tables, _, record| {
            annotated += &format!("{}\n", study::annotate(tables, record)?);
            Ok(())
        })?;
        Ok(Reply::plain(annotated))
    }

    /// Visits the games of the body, each with its tables and number. A fault in any is an error.
    fn each_game(
        &mut self,
        mut visit: impl FnMut(&Tables, usize, &Record) -> Result<()>,
    ) -> Result<()> {
        let text = self.body();
        let limits = self.patience();
        let budget = Budget::start(&limits);
        for (number, record) in (1..).zip(self.game().records(&text)?) {
            if let Some(fault) = record.fault() {
                return Err(Error::input(format!("game {number}, {fault}")));
            } else if budget.expired() {
                let advice = "`morris review` takes any number";
                return Err(Error::input(format!("the time ran out at game {number}; {advice}")));
            }
            self.check_length(record.history().moves().len())?;
            visit(&*self.service.served.tables(record.history().game())?, number, &record)?;
        }
        Ok(())
    }
}
