//! The C interface. A pointer that may be null is an `Option` of a reference, so that it is checked.
#![allow(unsafe_code)]

mod game;
mod player;
mod types;

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub use game::*;
use morris_tb_core::internal::GameState;
use morris_tb_core::internal::Resolver;
use morris_tb_core::probe::Verdict;
use morris_tb_core::{Error, Game, Position, Result, Tables, Value};
pub use player::*;
pub use types::*;

/// What a handle points to.
pub struct MorrisOpenTables {
    tables: Arc<Tables>,
}

/// A handle, which the caller owns. It is closed when it is all zero. Do not copy an open one.
#[repr(C)]
#[derive(Default)]
pub struct MorrisTables {
    /// Private.
    open: Option<Box<MorrisOpenTables>>,
}

/// Runs a call, and turns its error or its panic into a status and a message.
#[inline(always)]
fn guarded(error: Option<&mut MorrisError>, call: impl FnOnce() -> Result<()>) -> MorrisStatus {
    let (status, message) = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return MorrisStatus::Ok,
        Ok(Err(failure)) => (MorrisStatus::of(&failure), failure.to_string()),
        Err(_) => (MorrisStatus::Failed, "a fault in the library".to_owned()),
    };
    if let Some(error) = error {
        *error = MorrisError::new(&message);
    }
    status
}

#[inline(always)]
fn given<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| Error::Input(format!("{name} is null")))
}

fn closed(what: &str) -> Error {
    Error::Input(format!("the {what} is closed"))
}

#[inline(always)]
fn asked<'a>(
    tables: Option<&'a MorrisTables>,
    position: Option<&MorrisPosition>,
) -> Result<(&'a MorrisOpenTables, Position)> {
    let open = opened(tables)?;
    Ok((open, given(position, "position")?.checked(open.tables.game())?))
}

#[inline(always)]
fn opened(tables: Option<&MorrisTables>) -> Result<&MorrisOpenTables> {
    let closed = || Error::Input("the tables are closed".into());
    given(tables, "tables")?.open.as_deref().ok_or_else(closed)
}

impl MorrisOpenTables {
    fn state(&self, position: Position, clock: i32) -> Result<GameState> {
        let game = self.tables.game();
        match usize::try_from(clock) {
            _ if clock == MORRIS_NO_CLOCK => Ok(GameState::new(game, position, 0)),
            Ok(_) if game.rules().move_limits().is_none() => {
                Err(Error::Input("a clock needs a move limit, as in no-progress=100".into()))
            }
            Ok(clock) => Ok(GameState::new(game, position, clock)),
            Err(_) => Err(Error::Input(format!("a clock cannot be {clock}"))),
        }
    }
}

/// A call with a clock gets waits, and one without gets distances.
fn value_for(clock: i32, verdict: Verdict) -> Option<Value> {
    if clock == MORRIS_NO_CLOCK { verdict.value } else { verdict.with_wait() }
}

/// # Safety
/// `text` is null, or a string that ends in 0 and outlives its use.
unsafe fn optional_text<'a>(text: *const c_char) -> Result<Option<&'a str>> {
    // SAFETY: the caller promises that.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str());
    text.transpose().map_err(|_| Error::Input("a string is not UTF-8".into()))
}

/// Closes a handle that need not be initialised, and then opens it if `open` succeeds.
///
/// # Safety
/// `handle` is null or valid.
unsafe fn write_handle<H: Default>(handle: *mut H, open: impl FnOnce() -> Result<H>) -> Result<()> {
    let handle = given(std::ptr::NonNull::new(handle), "the handle")?;
    // SAFETY: the handle is valid, and what it held is not read.
    unsafe { handle.write(H::default()) };
    let opened = open()?;
    // SAFETY: as above.
    unsafe { handle.write(opened) };
    Ok(())
}

/// Opens the tables or the pack in `folder`; with null, only the embedded ones. `variant` is a name or
/// the path of a variant file, and null is "standard". `rules` is null, or as in
/// "flying=false no-progress=100". If it fails, the handle is closed. `error` may be null in any call.
///
/// # Safety
/// Each pointer is null or valid, and each string ends in 0. The handle need not be initialised.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morris_open(
    tables: *mut MorrisTables,
    variant: *const c_char,
    rules: *const c_char,
    folder: *const c_char,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    // SAFETY: the strings are as the caller promises.
    let [variant, rules, folder] =
        [variant, rules, folder].map(|text| unsafe { optional_text(text) });
    let handle = || {
        let open = open(variant?.unwrap_or("standard"), rules?.unwrap_or_default(), folder?)?;
        Ok(MorrisTables { open: Some(Box::new(open)) })
    };
    // SAFETY: the handle is as the caller promises.
    guarded(error, || unsafe { write_handle(tables, handle) })
}

fn open(variant: &str, rules: &str, folder: Option<&str>) -> Result<MorrisOpenTables> {
    let game = if variant.to_ascii_lowercase().ends_with(".toml") {
        let unread = |cause| Error::Io { path: variant.into(), cause };
        Game::from_toml(variant, &std::fs::read_to_string(variant).map_err(unread)?)?
    } else {
        Game::named(variant)?
    };
    let game = rules.split_whitespace().try_fold(game, |game, rule| game.with_rule(rule))?;
    let tables = match folder {
        Some(folder) => Tables::open(&game, folder)?,
        None => Tables::embedded(&game),
    };
    Ok(MorrisOpenTables { tables: Arc::new(tables) })
}

/// Closes a handle, which no other thread may be using. Closing it again is an error, and no more.
#[unsafe(no_mangle)]
pub extern "C" fn morris_close(
    tables: Option<&mut MorrisTables>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    let closed = || Error::Input("the tables are closed".into());
    guarded(error, || given(tables, "tables")?.open.take().map(drop).ok_or_else(closed))
}

/// The outcome alone, with the clock at 0. It is the quick call, for the leaves of a search.
#[unsafe(no_mangle)]
pub extern "C" fn morris_outcome(
    tables: Option<&MorrisTables>,
    position: Option<&MorrisPosition>,
    outcome: Option<&mut MaybeUninit<MorrisOutcome>>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || {
        let (open, position) = asked(tables, position)?;
        given(outcome, "outcome")?.write(MorrisOutcome::new(open.tables.outcome(&position)?));
        Ok(())
    })
}

/// The value with its distance. `clock` is `MORRIS_NO_CLOCK`, or under a move limit the plies since the
/// last placement or capture.
#[unsafe(no_mangle)]
pub extern "C" fn morris_probe(
    tables: Option<&MorrisTables>,
    position: Option<&MorrisPosition>,
    clock: i32,
    value: Option<&mut MaybeUninit<MorrisValue>>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || {
        let (open, position) = asked(tables, position)?;
        let verdict = Resolver::new(&open.tables).verdict(&open.state(position, clock)?)?;
        given(value, "value")?.write(MorrisValue::new(value_for(clock, verdict)));
        Ok(())
    })
}

/// Writes the best `capacity` legal moves, best first, and sets `count` to the number of all of them.
/// `clock` is as for `morris_probe`.
///
/// # Safety
/// `moves` has room for `capacity` moves. It may be null if that is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morris_rank_moves(
    tables: Option<&MorrisTables>,
    position: Option<&MorrisPosition>,
    clock: i32,
    moves: *mut MorrisMove,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || {
        let (open, position) = asked(tables, position)?;
        let state = open.state(position, clock)?;
        let ranked = Resolver::new(&open.tables).rank(&state, &state.moves())?;
        let listed = ranked
            .iter()
            .map(|judged| MorrisMove::new(&position, judged.mv, value_for(clock, judged.verdict)));
        // SAFETY: the caller promises the room.
        unsafe { write_moves(listed, moves, capacity, count) }
    })
}

/// The same in a fixed order, with every value unknown. It reads no table.
///
/// # Safety
/// As for `morris_rank_moves`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morris_legal_moves(
    tables: Option<&MorrisTables>,
    position: Option<&MorrisPosition>,
    moves: *mut MorrisMove,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || {
        let (open, position) = asked(tables, position)?;
        let legal = open.tables.game().moves(&position).into_iter();
        // SAFETY: the caller promises the room.
        unsafe {
            write_moves(
                legal.map(|mv| MorrisMove::new(&position, mv, None)),
                moves,
                capacity,
                count,
            )
        }
    })
}

/// # Safety
/// `moves` is null, or has room for `capacity` moves.
unsafe fn write_moves(
    listed: impl ExactSizeIterator<Item = MorrisMove>,
    moves: *mut MorrisMove,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Result<()> {
    if capacity > 0 && moves.is_null() {
        return Err(Error::Input("moves is null".into()));
    }
    given(count, "count")?.write(listed.len());
    for (place, mv) in listed.take(capacity).enumerate() {
        // SAFETY: the place is within the capacity.
        unsafe { moves.add(place).write(mv) };
    }
    Ok(())
}
