//! The perfect player and the engine, and the way to stop them.

use std::mem::MaybeUninit;
use std::time::Duration;

use morris_tb_core::engine::{Engine, Level, Limits, Perfect};
use morris_tb_core::game::History;
use morris_tb_core::{Error, Job, Move, Result};

use crate::game::{MorrisGame, history};
use crate::types::{MorrisError, MorrisMove, MorrisStatus};
use crate::{MorrisTables, closed, given, guarded, opened, write_handle};

/// In place of the engine's level: the perfect player.
pub const MORRIS_PERFECT: u8 = 0;
/// In place of a time: the engine takes up to a second, and the perfect player what it needs.
pub const MORRIS_USUAL_TIME: u32 = 0;

enum Kind {
    Perfect(Box<Perfect>),
    Engine(Box<Engine>, Level),
}

/// What a player's handle points to.
pub struct MorrisOpenPlayer(Kind);

/// A player's handle, which the caller owns. It is closed when it is all zero. Do not copy an open one.
#[repr(C)]
#[derive(Default)]
pub struct MorrisPlayer {
    /// Private.
    open: Option<Box<MorrisOpenPlayer>>,
}

/// What a stop's handle points to.
pub struct MorrisOpenStop(Job);

/// The handle of a switch that ends a player's thought. It is closed when it is all zero. Do not copy an
/// open one.
#[repr(C)]
#[derive(Default)]
pub struct MorrisStop {
    /// Private.
    open: Option<Box<MorrisOpenStop>>,
}

impl MorrisStop {
    fn job(&self) -> Result<&Job> {
        Ok(&self.open.as_ref().ok_or_else(|| closed("stop"))?.0)
    }
}

impl Kind {
    fn choose(&mut self, history: &History, time_ms: u32, job: Job) -> Result<Move> {
        let mut limits = match self {
            Self::Perfect(_) => Limits::default(),
            Self::Engine(_, level) => level.limits(),
        };
        if time_ms != MORRIS_USUAL_TIME {
            limits = limits.time(Duration::from_millis(time_ms.into()));
        }
        limits = limits.job(job);
        match self {
            Self::Perfect(perfect) => {
                perfect.set_limits(limits);
                perfect.best_move(history)
            }
            Self::Engine(engine, _) => engine.search(history, &limits)?.best.ok_or(Error::Stopped),
        }
    }
}

/// Makes a player for the games of `tables`, which it keeps open for itself. `level` is
/// `MORRIS_PERFECT`, or the engine's from 1 to 8. Its choices among equal moves follow from `seed`.
///
/// # Safety
/// `player` is null or valid, and need not be initialised.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morris_player_open(
    player: *mut MorrisPlayer,
    tables: Option<&MorrisTables>,
    level: u8,
    seed: u64,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    let handle = || {
        let tables = opened(tables)?.tables.clone();
        let kind = if level == MORRIS_PERFECT {
            Kind::Perfect(Box::new(Perfect::new(tables, seed)))
        } else {
            let level = Level::new(level)?;
            let engine = Engine::new(tables.game()).with_tables(tables).with_seed(seed);
            Kind::Engine(Box::new(engine.with_level(level)), level)
        };
        Ok(MorrisPlayer { open: Some(Box::new(MorrisOpenPlayer(kind))) })
    };
    // SAFETY: the handle is as the caller promises.
    guarded(error, || unsafe { write_handle(player, handle) })
}

/// Frees a player, and leaves its handle closed.
#[unsafe(no_mangle)]
pub extern "C" fn morris_player_close(
    player: Option<&mut MorrisPlayer>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || {
        given(player, "player")?.open.take().map(drop).ok_or_else(|| closed("player"))
    })
}

/// Chooses a move in a game's position, and does not play it. The move's value is left unknown.
///
/// It thinks for at most `time_ms`, which may be `MORRIS_USUAL_TIME`, or until `stop` is requested, which
/// may be null. Either way it gives the best move that it has. The perfect player's still keeps the outcome.
/// From a pack it first finishes a short search for the wait, which can overrun the time.
#[unsafe(no_mangle)]
pub extern "C" fn morris_player_choose(
    player: Option<&mut MorrisPlayer>,
    game: Option<&MorrisGame>,
    time_ms: u32,
    stop: Option<&MorrisStop>,
    turn: Option<&mut MaybeUninit<MorrisMove>>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || {
        let player = given(player, "player")?.open.as_mut().ok_or_else(|| closed("player"))?;
        let history = history(game)?;
        let turn = given(turn, "turn")?;
        let job = stop.map(MorrisStop::job).transpose()?.cloned().unwrap_or_default();
        history.check_going_on()?;
        let mv = player.0.choose(history, time_ms, job)?;
        turn.write(MorrisMove::new(&history.position(), mv, None));
        Ok(())
    })
}

/// Sets `is_perfect` to 1 if this is the perfect player, and it is sure to finish every win that can come
/// of a game's position. That takes distances or a pack, and under a move limit that limit's own.
#[unsafe(no_mangle)]
pub extern "C" fn morris_player_is_perfect(
    player: Option<&MorrisPlayer>,
    game: Option<&MorrisGame>,
    is_perfect: Option<&mut MaybeUninit<i32>>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || {
        let player = given(player, "player")?.open.as_ref().ok_or_else(|| closed("player"))?;
        let converts = match &player.0 {
            Kind::Perfect(perfect) => perfect.always_converts(history(game)?)?,
            Kind::Engine(..) => false,
        };
        given(is_perfect, "is_perfect")?.write(converts.into());
        Ok(())
    })
}

/// Makes a stop that has not been requested.
///
/// # Safety
/// `stop` is null or valid, and need not be initialised.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morris_stop_open(
    stop: *mut MorrisStop,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    let handle = || Ok(MorrisStop { open: Some(Box::new(MorrisOpenStop(Job::new()))) });
    // SAFETY: the handle is as the caller promises.
    guarded(error, || unsafe { write_handle(stop, handle) })
}

/// Ends every choice that has this stop, now or later. Any thread may call it.
#[unsafe(no_mangle)]
pub extern "C" fn morris_stop_request(
    stop: Option<&MorrisStop>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || given(stop, "stop")?.job().map(Job::stop))
}

/// Frees a stop that no call is using, and leaves its handle closed.
#[unsafe(no_mangle)]
pub extern "C" fn morris_stop_close(
    stop: Option<&mut MorrisStop>,
    error: Option<&mut MorrisError>,
) -> MorrisStatus {
    guarded(error, || given(stop, "stop")?.open.take().map(drop).ok_or_else(|| closed("stop")))
}
