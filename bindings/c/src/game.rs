//! A game with its past, on which the swing ban and the draw rules depend.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use morris_tb_core::game::History;
use morris_tb_core::internal::Resolver;
use morris_tb_core::{Error, Result};

use crate::types::{MorrisError, MorrisMove, MorrisStatus, MorrisValue};
use crate::{MorrisTables, given, guarded, opened, optional_text, write_moves};

/// What a game's handle points to.
pub struct MorrisOpenGame {
    history: History,
}

/// A game's handle, which the caller owns. It is closed when it is all zero. Do not copy an open one.
#[repr(C)]
pub struct MorrisGame {
    /// Private.
    open: Option<Box<MorrisOpenGame>>,
}

fn closed() -> Error {
    Error::Input("the game is closed".into())
}

fn history(game: Option<&MorrisGame>) -> Result<&History> {
    Ok(&given(game, "game")?.open.as_ref().ok_or_else(closed)?.history)
}

fn history_mut(game: Option<&mut MorrisGame>) -> Result<&mut History> {
    Ok(&mut given(game, "game")?.open.as_mut().ok_or_else(closed)?.history)
}

/// Begins a game under the rules of `tables`. `position` is text as `morris probe` reads it, perhaps
/// with moves after it. Null is the start.
///
/// # Safety
/// `game` is null or valid, and need not be initialised. `position` is null or ends with a zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morris_game_open(
    game: *mut MorrisGame,
    tables: Option<&MorrisTables>,
    position: *const c_char,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || {
        let handle = given(std::ptr::NonNull::new(game), "game")?;
        // SAFETY: the handle is valid, and what it held is not read.
        unsafe { handle.write(MorrisGame { open: None }) };
        // SAFETY: the string is as the caller promises.
        let position = unsafe { optional_text(position) }?.unwrap_or("start");
        let history = opened(tables)?.tables.game().parse_transcript(position)?.into_history()?;
        // SAFETY: as for the first write.
        unsafe { handle.write(MorrisGame { open: Some(Box::new(MorrisOpenGame { history })) }) };
        Ok(())
    })
}

/// Frees a game, and leaves its handle closed.
#[unsafe(no_mangle)]
pub extern "C" fn morris_game_close(
    game: Option<&mut MorrisGame>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || given(game, "game")?.open.take().map(drop).ok_or_else(closed))
}

/// Plays the legal move that has the origin, target and captures of `turn`.
#[unsafe(no_mangle)]
pub extern "C" fn morris_game_play(
    game: Option<&mut MorrisGame>,
    turn: Option<&MorrisMove>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || {
        let history = history_mut(game)?;
        history.play(given(turn, "turn")?.legal(history.game(), &history.position())?)
    })
}

/// Takes back the last move.
#[unsafe(no_mangle)]
pub extern "C" fn morris_game_undo(
    game: Option<&mut MorrisGame>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    let at_start = || Error::Input("there is no move to take back".into());
    guarded(error, || history_mut(game)?.undo().map(drop).ok_or_else(at_start))
}

/// The value of a game's position under all its rules, with the plies to the end.
#[unsafe(no_mangle)]
pub extern "C" fn morris_game_probe(
    tables: Option<&MorrisTables>,
    game: Option<&MorrisGame>,
    value: Option<&mut MaybeUninit<MorrisValue>>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || {
        let verdict = opened(tables)?.tables.verdict(history(game)?)?;
        given(value, "value")?.write(MorrisValue::new(verdict.value));
        Ok(())
    })
}

/// As `morris_rank_moves`, in a game's position. A game that has ended has no moves.
///
/// # Safety
/// As for `morris_rank_moves`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morris_game_rank_moves(
    tables: Option<&MorrisTables>,
    game: Option<&MorrisGame>,
    moves: *mut MorrisMove,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || {
        let history = history(game)?;
        let state = history.state();
        let ranked =
            Resolver::of_game(&opened(tables)?.tables, history)?.rank(&state, &state.moves())?;
        let listed = ranked
            .iter()
            .map(|judged| MorrisMove::new(&state.position(), judged.mv, judged.verdict.value));
        // SAFETY: the caller promises the room.
        unsafe { write_moves(listed, moves, capacity, count) }
    })
}
