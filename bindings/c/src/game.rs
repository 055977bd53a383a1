//! A game with its past, on which the swing ban and the draw rules depend.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use morris_tb_core::game::History;
use morris_tb_core::internal::Resolver;
use morris_tb_core::notation::Record;
use morris_tb_core::{Error, Result};

use crate::types::{MorrisError, MorrisGameState, MorrisMove, MorrisStatus, MorrisValue};
use crate::{
    MorrisTables, closed, given, guarded, opened, optional_text, write_handle, write_moves,
};

/// What a game's handle points to.
pub struct MorrisOpenGame {
    history: History,
}

/// A game's handle, which the caller owns. It is closed when it is all zero. Do not copy an open one.
#[repr(C)]
#[derive(Default)]
pub struct MorrisGame {
    /// Private.
    open: Option<Box<MorrisOpenGame>>,
}

pub(crate) fn history(game: Option<&MorrisGame>) -> Result<&History> {
    Ok(&given(game, "game")?.open.as_ref().ok_or_else(|| closed("game"))?.history)
}

fn history_mut(game: Option<&mut MorrisGame>) -> Result<&mut History> {
    Ok(&mut given(game, "game")?.open.as_mut().ok_or_else(|| closed("game"))?.history)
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
    // SAFETY: the string is as the caller promises.
    let position = unsafe { optional_text(position) };
    let handle = || {
        let transcript =
            opened(tables)?.tables.game().parse_transcript(position?.unwrap_or("start"))?;
        let history = transcript.into_history()?;
        Ok(MorrisGame { open: Some(Box::new(MorrisOpenGame { history })) })
    };
    // SAFETY: the handle is as the caller promises.
    guarded(error, || unsafe { write_handle(game, handle) })
}

/// Frees a game, and leaves its handle closed.
#[unsafe(no_mangle)]
pub extern "C" fn morris_game_close(
    game: Option<&mut MorrisGame>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || given(game, "game")?.open.take().map(drop).ok_or_else(|| closed("game")))
}

/// Plays the legal move that has the origin, target and captures of `turn`. A game that has ended takes none.
#[unsafe(no_mangle)]
pub extern "C" fn morris_game_play(
    game: Option<&mut MorrisGame>,
    turn: Option<&MorrisMove>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || {
        let history = history_mut(game)?;
        history.check_going_on()?;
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

/// Where a game stands, and how it has ended.
#[unsafe(no_mangle)]
pub extern "C" fn morris_game_state(
    game: Option<&MorrisGame>,
    state: Option<&mut MaybeUninit<MorrisGameState>>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || {
        given(state, "state")?.write(MorrisGameState::new(history(game)?));
        Ok(())
    })
}

/// As `morris_legal_moves`, in a game's position. A game that has ended has no moves.
///
/// # Safety
/// As for `morris_rank_moves`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morris_game_legal_moves(
    game: Option<&MorrisGame>,
    moves: *mut MorrisMove,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || {
        let state = history(game)?.state();
        let listed =
            state.moves().into_iter().map(|mv| MorrisMove::new(&state.position(), mv, None));
        // SAFETY: the caller promises the room.
        unsafe { write_moves(listed, moves, capacity, count) }
    })
}

/// Reads a move of a game's position, such as "d6-d5xa1". If it is illegal, the error says why.
///
/// # Safety
/// `text` is null or ends with a zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morris_game_parse_move(
    game: Option<&MorrisGame>,
    text: *const c_char,
    turn: Option<&mut MaybeUninit<MorrisMove>>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || {
        let history = history(game)?;
        // SAFETY: the string is as the caller promises.
        let text = given(unsafe { optional_text(text) }?, "text")?;
        let mv = history.game().parse_move(&history.position(), text)?;
        given(turn, "turn")?.write(MorrisMove::new(&history.position(), mv, None));
        Ok(())
    })
}

/// Writes a legal move of a game's position as text. As with `snprintf`, it writes at most `capacity`
/// bytes, of which the last is a zero. `length` may be null, or gets that of the whole text.
///
/// # Safety
/// `text` has room for `capacity` bytes. It may be null if that is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morris_game_format_move(
    game: Option<&MorrisGame>,
    turn: Option<&MorrisMove>,
    text: *mut c_char,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || {
        let history = history(game)?;
        let position = history.position();
        let mv = given(turn, "turn")?.legal(history.game(), &position)?;
        // SAFETY: the caller promises the room.
        unsafe { write_text(&history.game().format_move(&position, mv), text, capacity, length) }
    })
}

/// Writes a game's record, which `morris review` reads, as `morris_game_format_move` writes a move.
///
/// # Safety
/// As for `morris_game_format_move`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morris_game_record(
    game: Option<&MorrisGame>,
    text: *mut c_char,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || {
        let record = Record::new(history(game)?.clone()).to_string();
        // SAFETY: the caller promises the room.
        unsafe { write_text(&record, text, capacity, length) }
    })
}

/// # Safety
/// `text` is null, or has room for `capacity` bytes.
unsafe fn write_text(
    whole: &str,
    text: *mut c_char,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
) -> Result<()> {
    if let Some(length) = length {
        length.write(whole.len());
    }
    if capacity == 0 {
        return Ok(());
    }
    let text = given(std::ptr::NonNull::new(text), "text")?;
    for (place, byte) in whole.bytes().take(capacity - 1).chain([0]).enumerate() {
        // SAFETY: the place is within the capacity.
        unsafe { text.add(place).write(byte as c_char) };
    }
    Ok(())
}
