//! Progress on stderr: a bar on a terminal, and plain lines elsewhere.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::words::grouped;
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use crate::Job;
use crate::cli::common::note;
use crate::cli::interrupt::stop_on_interrupt;

const LINE_EVERY: Duration = Duration::from_secs(5);

/// Shows the progress of its job, and clears the bar when it is dropped.
pub struct Display {
    pub job: Job,
    /// The number of the stage that is shown, and its bar.
    shown: Arc<Mutex<Option<(usize, Bar)>>>,
}

impl Display {
    pub fn new() -> Self {
        let shown: Arc<Mutex<Option<(usize, Bar)>>> = Arc::default();
        let shared = shown.clone();
        let job = Job::with_progress(move |now| {
            let mut shown = shared.lock().unwrap_or_else(PoisonError::into_inner);
            shown.take_if(|(stage, _)| *stage != now.stage);
            let (_, bar) = shown.get_or_insert_with(|| (now.stage, Bar::new(now.total, now.unit)));
            bar.working_on(&now.item);
            bar.advance(now.done.saturating_sub(bar.bar.position()));
        });
        Self { job, shown }
    }

    /// The same, where Ctrl-C stops the job. A run can have one.
    pub fn interruptible() -> anyhow::Result<Self> {
        let display = Self::new();
        stop_on_interrupt(&display.job)?;
        Ok(display)
    }

    /// Takes the bar off the screen, so that a result can be written.
    pub fn clear(&self) {
        self.shown.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.clear();
    }
}

/// The progress of one stage.
struct Bar {
    bar: ProgressBar,
    unit: &'static str,
    /// When the last plain line was written; `None` on a terminal.
    last_line: Option<Instant>,
}

impl Bar {
    /// Counts up to `total` of `unit`, which is a plural such as "positions".
    fn new(total: u64, unit: &'static str) -> Self {
        let terminal = io::stderr().is_terminal();
        let bar = if terminal { ProgressBar::new(total) } else { ProgressBar::hidden() };
        bar.set_length(total);
        if let Ok(style) = ProgressStyle::with_template("{wide_bar} {status} {msg}") {
            bar.set_style(style.with_key(
                "status",
                move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
                    let _ = out.write_str(&status(state.pos(), state.len(), state.elapsed(), unit));
                },
            ));
        }
        if terminal {
            bar.enable_steady_tick(Duration::from_millis(250));
        }
        Self { bar, unit, last_line: (!terminal).then(Instant::now) }
    }

    /// Names what is being worked on.
    fn working_on(&self, name: impl ToString) {
        self.bar.set_message(name.to_string());
    }

    fn advance(&mut self, amount: u64) {
        let bar = &self.bar;
        bar.inc(amount);
        if let Some(last) = &mut self.last_line
            && last.elapsed() >= LINE_EVERY
        {
            *last = Instant::now();
            let status = status(bar.position(), bar.length(), bar.elapsed(), self.unit);
            note(format!("{status} {}", bar.message()).trim_end());
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Before this much is done, the rate is that of the smallest tables, and says little of the rest.
const SOUND_PERCENT: f64 = 5.0;

/// The share done, the mean rate and the time left at that rate. A total of 0 is an unknown one.
fn status(done: u64, total: Option<u64>, elapsed: Duration, unit: &str) -> String {
    let per_second = done as f64 / elapsed.as_secs_f64().max(1e-3);
    let Some(total) = total.filter(|&total| total > 0) else {
        return rate(per_second, unit);
    };
    if done == 0 {
        return "  0.0%".to_owned();
    }
    let total = total.max(done);
    let percent = done as f64 * 100.0 / total as f64;
    if percent < SOUND_PERCENT {
        return format!("{percent:5.1}%, {}", rate(per_second, unit));
    }
    let left = Duration::try_from_secs_f64((total - done) as f64 / per_second)
        .map_or_else(|_| "?".to_owned(), |left| HumanDuration(left).to_string());
    format!("{percent:5.1}%, {}, {left} left", rate(per_second, unit))
}

/// A rate over the shortest period that holds ten, so that rounding costs little.
fn rate(per_second: f64, unit: &str) -> String {
    let periods = [(1.0, "s"), (60.0, "min"), (3600.0, "h")];
    let shortest = periods.into_iter().find(|(seconds, _)| per_second * seconds >= 10.0);
    let (seconds, period) = shortest.unwrap_or((86_400.0, "day"));
    format!("{} {unit}/{period}", grouped((per_second * seconds).round() as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_work_has_a_rate_and_endless_work_no_share() {
        let after_10_s = |done, total| status(done, Some(total), Duration::from_secs(10), "games");
        assert!(after_10_s(3, 6).starts_with(" 50.0%, 18 games/min, "));
        assert_eq!(after_10_s(0, 6), "  0.0%");
        assert_eq!(after_10_s(3, 600), "  0.5%, 18 games/min");
        assert_eq!(after_10_s(50_000, 0), "5,000 games/s");
    }
}
