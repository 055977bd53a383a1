//! The rules that vary between games. `table.rs` describes each of them once.

mod rule;
mod table;

pub(crate) use rule::{Encoding, InIdentity, Origin, Rule, UciOption, Values};
pub(crate) use table::RULES;

use crate::{Error, Result};

/// What a full board means for a side that cannot move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FullBoard {
    /// The game is drawn.
    Draw,
    /// The side to move has lost.
    Loss,
    /// The side to move takes an opposing man, as a mill would, and that is its turn.
    Remove,
}

/// Whether a man that has gone from one mill into another may go straight back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SwingBan {
    /// It may.
    Off,
    /// Not if that would close a mill.
    Always,
    /// The same, but only while it still stands in a mill.
    InMill,
}

/// Where a mill that is closed by a placement takes its man from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PlacingCapture {
    /// The board, as any mill does.
    Board,
    /// The opponent's hand, and the board only if that hand is empty.
    Hand,
}

/// The men that a move takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Toll {
    pub hand: u8,
    pub board: usize,
}

impl Toll {
    pub const NONE: Self = Self { hand: 0, board: 0 };
}

/// The rules that vary between games. The default is Nine Men's Morris.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rules {
    /// White's and Black's men at the start.
    pub men: [u8; 2],
    /// A side with exactly three men, board plus hand, moves to any empty point.
    pub flying: bool,
    /// A side with men in hand may move a man instead of placing one.
    pub lasker: bool,
    /// Men in mills are not safe.
    pub take_from_mills: bool,
    /// One capture for each mill closed.
    pub multiple_mills: bool,
    /// The result when the board is full.
    pub full_board: FullBoard,
    /// A game is drawn when a position occurs this many times; 0 is off.
    pub repetition: u16,
    /// A game is drawn after this many plies with no placement or capture; 0 is off.
    pub no_progress: u16,
    /// Replaces `no_progress`, if smaller or if that is off, while either side has exactly three
    /// men on the board; 0 is off.
    pub endgame_no_progress: u16,
    /// A side may fly while it has men in hand. This matters only with `lasker`.
    pub fly_in_hand: bool,
    /// The ban on going straight back into a mill.
    pub swing_ban: SwingBan,
    /// Where a placement captures.
    pub placing_capture: PlacingCapture,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            men: [9, 9],
            flying: true,
            lasker: false,
            take_from_mills: false,
            multiple_mills: false,
            full_board: FullBoard::Draw,
            repetition: 3,
            no_progress: 0,
            endgame_no_progress: 0,
            fly_in_hand: true,
            swing_ban: SwingBan::Off,
            placing_capture: PlacingCapture::Board,
        }
    }
}

impl Rules {
    /// Sets a rule from its key and value as people type them.
    ///
    /// ```
    /// let mut rules = morris_tb_core::game::Rules::default();
    /// rules.set("men", "9,8")?;
    /// assert_eq!(rules.men, [9, 8]);
    /// # Ok::<(), morris_tb_core::Error>(())
    /// ```
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let key = key.trim().to_ascii_lowercase().replace('_', "-");
        let value = value.trim().to_ascii_lowercase();
        let Some(rule) = Rule::named(&key) else {
            let keys: Vec<&str> = RULES.iter().map(|rule| rule.key).collect();
            let keys = keys.join(", ");
            return Err(Error::input(format!("unknown rule {key:?}; the rules are {keys}")));
        };
        rule.set(self, &value)
            .map_err(|wanted| Error::input(format!("rule {key} is {wanted}, not {value:?}")))
    }

    /// Every key with its value, as [`Rules::set`] reads them.
    pub fn pairs(&self) -> impl Iterator<Item = (&'static str, String)> + use<> {
        let rules = *self;
        RULES.iter().map(move |rule| (rule.key, rule.value(&rules)))
    }

    /// Whether a side with this many men in hand may move a man on the board.
    #[inline]
    pub fn may_move(&self, in_hand: u8) -> bool {
        in_hand == 0 || self.lasker
    }

    /// Whether a side with this many men, of which `in_hand` are in hand, flies when it moves.
    #[inline]
    pub fn flies(&self, men: usize, in_hand: u8) -> bool {
        self.flying && men == 3 && (self.fly_in_hand || in_hand == 0)
    }

    /// The plies without a placement or capture that draw the game while the two sides have these
    /// men on the board, or `None` if there is no limit.
    ///
    /// ```
    /// let game = morris_tb_core::Game::standard().with_rule("endgame-no-progress=10")?;
    /// assert_eq!(game.rules().move_limit([5, 3]), Some(10));
    /// assert_eq!(game.rules().move_limit([5, 4]), None);
    /// # Ok::<(), morris_tb_core::Error>(())
    /// ```
    #[inline]
    pub fn move_limit(&self, on_board: [usize; 2]) -> Option<usize> {
        let endgame = if on_board.contains(&3) { self.endgame_no_progress } else { 0 };
        [self.no_progress, endgame].into_iter().filter(|&limit| limit != 0).min().map(usize::from)
    }

    /// The plies from this clock to the move limit, or `usize::MAX` if there is none.
    #[inline]
    pub(crate) fn plies_left(&self, on_board: [usize; 2], clock: usize) -> usize {
        self.move_limit(on_board).map_or(usize::MAX, |limit| limit.saturating_sub(clock))
    }

    /// The usual move limit and that of the endgame, with 0 for none. `None` if there is neither.
    #[doc(hidden)]
    pub fn move_limits(&self) -> Option<[u16; 2]> {
        let endgame = self.move_limit([3, 3])?;
        Some([self.no_progress, endgame as u16])
    }

    /// Whether a side with this many men, board plus hand, has lost.
    #[inline]
    pub fn too_few(&self, men: usize) -> bool {
        men < 3
    }

    /// How many men a move that closes `mills` mills takes, of `victims` on the board.
    #[inline]
    pub fn captures(&self, mills: usize, victims: usize) -> usize {
        let most = if self.multiple_mills { usize::MAX } else { 1 };
        mills.min(victims).min(most)
    }

    /// What a move that closes `mills` mills takes from a side with so many men on the board.
    /// `hand` is that side's if the move is a placement, and otherwise 0.
    #[inline]
    pub(crate) fn toll(&self, mills: usize, on_board: usize, hand: u8) -> Toll {
        let in_reach = if self.placing_capture == PlacingCapture::Hand { hand.into() } else { 0 };
        let men = self.captures(mills, on_board + in_reach);
        let from_hand = men.min(in_reach);
        Toll { hand: from_hand as u8, board: men - from_hand }
    }

    /// Whether a move can do more than its points say.
    #[inline]
    pub(crate) fn adds_to_moves(&self) -> bool {
        (self.swing_ban != SwingBan::Off) | (self.placing_capture != PlacingCapture::Board)
    }
}
