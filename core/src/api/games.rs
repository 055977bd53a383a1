//! Answers about whole games.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Reply;
use super::served::short_name;
use super::service::Asked;
use crate::answers::report::Report;
use crate::answers::{Document, FileReview, Review};
use crate::engine::Limits;
use crate::notation::{Record, Records};
use crate::probe::Resolver;
use crate::study::{self, Estimator, ReviewedPly};
use crate::{Error, Result};

/// The most games whose documents are given at once.
const MOST_DOCUMENTS: usize = 1000;
/// The most moves in a game and its variations.
const MOST_MOVES: usize = 20_000;
/// The engine's time for the moves that no table covers, unless the request asks for less.
const ENGINE_TIME: Duration = Duration::from_secs(2);

impl Asked<'_> {
    fn body(&mut self) -> String {
        self.request.body.take().unwrap_or_default()
    }

    /// The games of a text. With `insist=true`, those of unknown rules are read under the request's.
    fn records<'a>(&mut self, text: &'a str) -> Result<Records<'a>> {
        let records = self.game().records(text)?;
        Ok(if self.query().parse("insist")? == Some(true) { records.insisting() } else { records })
    }

    fn read_document(&self, text: &str) -> Result<Document> {
        let wrong = |error| Error::input(format!("the body is no document: {error}"));
        let document = serde_json::from_str(text).map_err(wrong)?;
        self.check_size(&document)?;
        Ok(document)
    }

    fn estimator(&mut self) -> Result<Estimator> {
        let mut time = self.query().parse("time_ms")?.map_or(ENGINE_TIME, Duration::from_millis);
        if self.service.is_bounded {
            time = time.min(ENGINE_TIME);
        }
        let limits = self.service.timed(Limits::default().job(self.job.clone()));
        Ok(Estimator::new(time).with_limits(limits))
    }

    pub fn record(&mut self) -> Result<Reply> {
        let mut record = match self.request.body.take() {
            None => Record::from(self.transcript()?),
            Some(text) => self.read_document(&text)?.record(self.game())?,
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
        if self.query().parse("convert")? == Some(true) {
            return Reply::json(&self.read_document(&text)?.under(self.game())?);
        }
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
        let mut estimator = self.estimator()?;
        let resolver = Resolver::new(&tables).with_job(&self.job);
        let plies = explained(&resolver, &mut estimator, &record)?;
        let mut review = Review::resolved(&resolver, number, &record, &plies)?;
        review.variant = short_name(tables.game());
        let answer =
            FileReview { review, record: record.to_string(), games: self.titles(records)? };
        Reply::json(&answer)
    }

    pub fn summary(&mut self) -> Result<Reply> {
        let is_report = self.query().parse("report")? == Some(true);
        let mut estimator = self.estimator()?;
        let mut report = Report::default();
        self.each_game(|resolver, number, record| {
            match check_whole(number, record) {
                Err(fault) if is_report => report.faults.push(fault.to_string()),
                whole => whole?,
            }
            let history = record.history();
            let mut plies = study::judge_plies(resolver, history)?;
            estimator.judge(history, &mut plies)?;
            report.summary.add(record, &Review::resolved(resolver, number, record, &plies)?);
            if is_report {
                report.add_mistakes(
                    resolver,
                    number,
                    &short_name(history.game()),
                    record,
                    &plies,
                )?;
            }
            Ok(())
        })?;
        if is_report { Reply::json(&report) } else { Reply::json(&report.summary) }
    }

    pub fn annotate(&mut self) -> Result<Reply> {
        let mut estimator = self.estimator()?;
        let mut annotated = String::new();
        self.each_game(|resolver, number, record| {
            check_whole(number, record)?;
            let plies = explained(resolver, &mut estimator, record)?;
            annotated += &format!("{}\n", study::annotated(record, &plies));
            Ok(())
        })?;
        Ok(Reply::plain(annotated))
    }

    /// Visits the games of the body, each with its tables and number.
    fn each_game(
        &mut self,
        mut visit: impl FnMut(&Resolver, usize, &Record) -> Result<()>,
    ) -> Result<()> {
        let text = self.body();
        for (number, record) in (1..).zip(self.records(&text)?) {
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

fn check_whole(number: usize, record: &Record) -> Result<()> {
    record.fault().map_or(Ok(()), |fault| Err(Error::input(format!("game {number}, {fault}"))))
}

/// A game's moves, each with all that the tables or else the engine can say of it.
fn explained(
    resolver: &Resolver,
    estimator: &mut Estimator,
    record: &Record,
) -> Result<Vec<ReviewedPly>> {
    let history = record.history();
    let mut plies = study::review_plies(resolver, history)?;
    estimator.judge(history, &mut plies)?;
    Ok(plies)
}
