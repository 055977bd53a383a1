//! Parting a text into games. Only one game's tags are held at a time, and none of its moves.

use crate::notation::plies::Census;
use crate::notation::sanmill::SanmillOptions;
use crate::notation::scan::{Flaw, Scanner, Token, unquoted};

/// More than any real record has, and few enough to search one by one.
pub(super) const MOST_TAGS: usize = 100;

/// A tag or a setting.
pub(super) struct Header<'a> {
    pub line: usize,
    pub name: &'a str,
    pub value: String,
}

/// One game's stretch of the text, not yet checked.
pub(super) struct Draft<'a> {
    start: Scanner<'a>,
    /// The number of its tokens.
    length: usize,
    pub tags: Vec<Header<'a>>,
    pub settings: Vec<Header<'a>>,
    /// The line of the first tag or setting beyond `MOST_TAGS`.
    pub overflow: Option<usize>,
    pub census: Census,
    pub result: Option<&'static str>,
    /// It has a tag, whole or broken, or a setting that is a rule.
    headed: bool,
    flawed: bool,
}

impl<'a> Draft<'a> {
    /// Takes the next game from `scanner`.
    pub fn next(scanner: &mut Scanner<'a>) -> Option<Self> {
        loop {
            let draft = Self::take(scanner);
            if draft.census.has_play() || draft.headed || draft.flawed {
                return Some(draft);
            }
            if draft.length == 0 {
                return None;
            }
        }
    }

    fn take(scanner: &mut Scanner<'a>) -> Self {
        let mut draft = Self {
            start: scanner.clone(),
            length: 0,
            tags: Vec::new(),
            settings: Vec::new(),
            overflow: None,
            census: Census::default(),
            result: None,
            headed: false,
            flawed: false,
        };
        let mut ahead = scanner.clone();
        while let Some((line, token)) = ahead.next().filter(|next| !draft.ends_before(next.1)) {
            scanner.clone_from(&ahead);
            draft.add(line, token);
            if let Token::End(result) = token {
                draft.result = result;
                let closing = closing_comments(ahead, line);
                draft.length += scanner.take(closing).count();
                break;
            }
        }
        draft
    }

    /// Whether this token begins another game.
    fn ends_before(&self, token: Token) -> bool {
        let Census { points, digits, .. } = self.census;
        // Unreadable text between two games must not spoil the second.
        let stray = self.flawed && !self.headed;
        let over = self.census.has_play() || stray;
        match token {
            Token::Tag(name, _) => over || self.tag(name).is_some(),
            Token::Wrong(Flaw::UnclosedTag) => self.census.has_play(),
            Token::Setting(name, _) => over && SanmillOptions::is_rule(name),
            Token::Number { digits: "1", resumed: false } => points + digits >= 2 || stray,
            Token::Digits("1") => points >= 2,
            _ => false,
        }
    }

    fn add(&mut self, line: usize, token: Token<'a>) {
        self.length += 1;
        self.census.add(token);
        self.flawed |= matches!(token, Token::Wrong(_));
        self.headed |= match token {
            Token::Tag(..) | Token::Wrong(Flaw::UnclosedTag) => true,
            Token::Setting(name, _) => SanmillOptions::is_rule(name),
            _ => false,
        };
        let (headers, name, value) = match token {
            Token::Tag(name, value) => (&mut self.tags, name, value),
            Token::Setting(name, value) => (&mut self.settings, name, value),
            _ => return,
        };
        match headers.len() < MOST_TAGS {
            true => headers.push(Header { line, name, value: unquoted(value) }),
            false => _ = self.overflow.get_or_insert(line),
        }
    }

    pub fn tag(&self, name: &str) -> Option<&Header<'a>> {
        self.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name))
    }

    /// The settings that are rules.
    pub fn rule_settings(&self) -> impl Iterator<Item = &Header<'a>> {
        self.settings.iter().filter(|setting| SanmillOptions::is_rule(setting.name))
    }

    pub fn tokens(&self) -> impl Iterator<Item = (usize, Token<'a>)> + use<'a> {
        self.start.clone().take(self.length)
    }
}

/// How many of the comments after a result, on line `result_line`, are of the game that it ends:
/// those on its line, those just below it if tags come next, and all that end the text.
fn closing_comments(scanner: Scanner, result_line: usize) -> usize {
    let mut beside = 0;
    let mut below = 0;
    let mut all = 0;
    for (line, token) in scanner {
        match token {
            Token::Comment(_) | Token::Mark(_) | Token::Variation(_) => {
                beside += usize::from(line == result_line);
                below += usize::from(line <= result_line + 1);
                all += 1;
            }
            Token::Tag(..) => return below,
            _ => return beside,
        }
    }
    all
}
