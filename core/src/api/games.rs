//! Answers about whole games.

use std::collections::BTreeMap;

use super::Reply;
use super::served::short_name;
use super::service::Asked;
use crate::answers::{Document, FileReview, Review, Summary};
use crate::notation::{Record, Records};
use crate::probe::Resolver;
use crate::{Error, Result, study};

/// The most games whose documents are given at once.
const MOST_DOCUMENTS: usize = 1000;
/// The most moves in a game and its variations.
const MOST_MOVES: usize = 20_000;

impl Asked<'_> {
    fn body(&mut self) -> String {
        self.request.body.take().unwrap_or_default()
    }

    /// The games of a text. With `insist=true`, those of unknown rules are read under the request's.
    fn records<'a>(&mut self, text: &'a str) -> Result<Records<'a>> {
        let records = self.game().records(text)?;
        Ok(if self.query().parse("insist")? == Some(true) { records.insisting() } else { records })
    }

    pub fn record(&mut self) -> Result<Reply> {
        let mut record = match self.request.body.take() {
            None => Record::from(self.transcript()?),
            Some(text) => {
                let wrong = |error| Error::input(format!("the body is no document: {error}"));
                let document: Document = serde_json::from_str(&text).map_err(wrong)?;
                self.check_size(&document)?;
                document.record(self.game())?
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
            let (mut transcript, moves) = self.request.query.start_and_moves(self.tables.game())?;
            let error = transcript.read(&moves).err().map(|error| error.to_string());
            return Reply::json(&Document { error, ..self.document_of(&transcript.into())? });
        };
        let records = self.records(&text)?;
        if self.query().clone().text("game")?.is_some_and(|game| game == "all") {
            self.query().all("game");
            let mut documents = Vec::new();
            for record in records {
                self.check_count(documents.len() + 1, MOST_DOCUMENTS, "games at once")?;
                self.resolver().go_on()?;
                documents.push(self.document_of(&record)?);
            }
            return Reply::json(&BTreeMap::from([("documents", documents)]));
        }
        let record = records.numbered(self.query().parse("game")?.unwrap_or(1))?;
        let games = self.titles(records)?;
        Reply::json(&Document { games, ..self.document_of(&record)? })
    }

    fn document_of(&self, record: &Record) -> Result<Document> {
        self.check_length(record.history().moves().len())?;
        let document = Document::new(record);
        self.check_size(&document)?;
        Ok(Document { variant: short_name(record.history().game()), ..document })
    }

    fn check_size(&self, document: &Document) -> Result<()> {
        self.check_count(document.moves.len(), MOST_MOVES, "moves in a game and its variations")?;
        self.check_length(document.moves.iter().map(|mv| mv.ply).max().unwrap_or(0))
    }

    fn titles(&self, records: Records) -> Result<Vec<String>> {
        let resolver = self.resolver();
        records.map(|record| resolver.go_on().map(|()| record.title())).collect()
    }

    pub fn review(&mut self) -> Result<Reply> {
        let text = self.body();
        let number = self.query().parse("game")?.unwrap_or(1);
        let records = self.records(&text)?;
        let record = records.numbered(number)?;
        self.check_length(record.history().moves().len())?;
        let tables = self.service.served.tables(record.history().game())?;
        let resolver = Resolver::new(&tables).with_job(&self.job);
        let mut review = Review::resolved(&resolver, number, &record)?;
        review.variant = short_name(tables.game());
        let answer =
            FileReview { review, record: record.to_string(), games: self.titles(records)? };
        Reply::json(&answer)
    }

    pub fn summary(&mut self) -> Result<Reply> {
        let mut summary = Summary::default();
        self.each_game(|resolver, number, record| {
            summary.add(record, &Review::resolved(resolver, number, record)?);
            Ok(())
        })?;
        Reply::json(&summary)
    }

    pub fn annotate(&mut self) -> Result<Reply> {
        let mut annotated = String::new();
        self.each_game(|resolver, _, record| {
            annotated += &format!("{}\n", study::annotate_by(resolver, record)?);
            Ok(())
        })?;
        Ok(Reply::plain(annotated))
    }

    /// Visits the games of the body, each with its tables and number. A fault in any is an error.
    fn each_game(
        &mut self,
        mut visit: impl FnMut(&Resolver, usize, &Record) -> Result<()>,
    ) -> Result<()> {
        let text = self.body();
        for (number, record) in (1..).zip(self.records(&text)?) {
            if let Some(fault) = record.fault() {
                return Err(Error::input(format!("game {number}, {fault}")));
            }
            self.check_length(record.history().moves().len())?;
            let tables = self.service.served.tables(record.history().game())?;
            let resolver = Resolver::new(&tables).with_job(&self.job);
            match resolver.go_on().and_then(|()| visit(&resolver, number, &record)) {
                Err(Error::Stopped) if self.service.is_bounded => {
                    let advice = "`morris review` takes any number";
                    return Err(Error::input(format!(
                        "the time ran out at game {number}; {advice}"
                    )));
                }
                visited => visited?,
            }
        }
        Ok(())
    }
}
