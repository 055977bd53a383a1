//! Splitting a text into games. Only one game's tags are held at a time, and none of its moves.

use super::is_derived;
use crate::notation::replay::Census;
use crate::notation::scan::{Flaw, Scanner, Token, unquoted};

/// More than any real record has, and few enough to search one by one.
pub(crate) const MOST_TAGS: usize = 100;
/// A game has each of these once, as it has the derived tags. Others, such as `Annotator`, may repeat.
const SINGLE_TAGS: [&str; 6] = ["Event", "Site", "Date", "Round", "White", "Black"];

/// A tag or a setting.
pub(super) struct HeaderLine<'a> {
    pub line: usize,
    pub name: &'a str,
    pub value: String,
}

/// One game's stretch of the text, not yet checked.
pub(super) struct RawGame<'a> {
    start: Scanner<'a>,
    /// The number of its tokens.
    length: usize,
    /// Which of them is its result.
    end: Option<usize>,
    pub text: &'a str,
    /// The line of its first token.
    pub line: usize,
    pub tags: Vec<HeaderLine<'a>>,
    pub settings: Vec<HeaderLine<'a>>,
    /// The line of the first tag or setting beyond `MOST_TAGS`.
    pub overflow: Option<usize>,
    pub census: Census,
    pub result: Option<&'static str>,
    /// It has a tag, whole or broken, or a setting.
    headed: bool,
    /// It has a token that cannot be read.
    flawed: bool,
}

impl<'a> RawGame<'a> {
    /// Takes the next game from `scanner`.
    pub fn next(scanner: &mut Scanner<'a>) -> Option<Self> {
        let mut raw = Self {
            start: scanner.clone(),
            length: 0,
            end: None,
            text: "",
            line: 0,
            tags: Vec::new(),
            settings: Vec::new(),
            overflow: None,
            census: Census::default(),
            result: None,
            headed: false,
            flawed: false,
        };
        let mut ahead = scanner.clone();
        let mut last_line = 0;
        while let Some((line, token)) = ahead.next() {
            let set_apart = matches!(token, Token::Prose { .. }) && line > last_line + 1;
            let titles_next =
                || ahead.clone().next().is_some_and(|(_, next)| raw.ends_before(next));
            if raw.ends_before(token) || (set_apart && raw.census.has_play() && titles_next()) {
                break;
            }
            scanner.clone_from(&ahead);
            last_line = line;
            raw.add(line, token);
            // A result before any game is part of a title.
            if let Token::End(result) = token
                && raw.is_game()
            {
                raw.result = result;
                raw.end = Some(raw.length - 1);
                let closing = closing_comments(ahead, line);
                raw.length += scanner.take(closing).count();
                break;
            }
        }
        raw.text = scanner.text_since(&raw.start).trim();
        raw.is_game().then_some(raw)
    }

    fn is_game(&self) -> bool {
        self.census.has_play() || self.headed || self.flawed
    }

    /// Whether this token begins another game.
    fn ends_before(&self, token: Token) -> bool {
        let Census { points, digits, .. } = self.census;
        // Unreadable text between two games must not spoil the second.
        let stray = self.flawed && !self.headed;
        let over = self.census.has_play() || stray;
        match token {
            Token::Tag(name, _) => over || (is_single(name) && self.tag(name).is_some()),
            Token::Wrong(Flaw::UnclosedTag) => self.census.has_play(),
            Token::Setting(..) => over,
            Token::Number { digits: "1", resumed: false } => points + digits >= 2 || stray,
            Token::Digits("1") => points >= 2,
            _ => false,
        }
    }

    fn add(&mut self, line: usize, token: Token<'a>) {
        if self.length == 0 {
            self.line = line;
        }
        self.length += 1;
        self.census.add(token);
        self.flawed |= matches!(token, Token::Wrong(_));
        self.headed |=
            matches!(token, Token::Tag(..) | Token::Setting(..) | Token::Wrong(Flaw::UnclosedTag));
        if self.overflow.is_some() {
            return;
        }
        let (Token::Tag(name, value) | Token::Setting(name, value)) = token else { return };
        let is_tag = matches!(token, Token::Tag(..));
        let headers = if is_tag { &mut self.tags } else { &mut self.settings };
        // Derived tags do not count, so that a record stays readable when writing adds them.
        let is_free = is_tag && is_derived(name);
        if is_free || headers.iter().filter(|tag| !is_derived(tag.name)).count() < MOST_TAGS {
            headers.push(HeaderLine { line, name, value: unquoted(value) });
        } else {
            self.overflow = Some(line);
        }
    }

    pub fn tag(&self, name: &str) -> Option<&HeaderLine<'a>> {
        self.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name))
    }

    /// Whether its `Rules` tag has these words.
    pub fn states(&self, rule: &str) -> bool {
        self.tag("Rules").is_some_and(|tag| tag.value.to_ascii_lowercase().contains(rule))
    }

    pub fn is_from_playok(&self) -> bool {
        self.tag("Site").is_some_and(|site| site.value.to_lowercase().contains("playok"))
    }

    /// The tag, unless it is empty.
    pub fn filled_tag(&self, name: &str) -> Option<&HeaderLine<'a>> {
        self.tag(name).filter(|tag| !tag.value.trim().is_empty())
    }

    /// Any result but the game's own is given as a comment.
    pub fn tokens(&self) -> impl Iterator<Item = (usize, Token<'a>)> + use<'a> {
        let end = self.end;
        let tokens = self.start.clone().take(self.length).enumerate();
        tokens.map(move |(index, (line, token))| match token {
            Token::End(Some(result)) if Some(index) != end => (line, Token::Comment(result)),
            Token::End(None) if Some(index) != end => (line, Token::Comment("")),
            _ => (line, token),
        })
    }
}

fn is_single(tag: &str) -> bool {
    is_derived(tag) || SINGLE_TAGS.iter().any(|single| single.eq_ignore_ascii_case(tag))
}

/// How many of the comments after a result, on line `result_line`, are of the game that it ends:
/// those on its line, those just below it if tags come next, and all that end the text.
fn closing_comments(scanner: Scanner, result_line: usize) -> usize {
    let mut beside = 0;
    let mut below = 0;
    let mut all = 0;
    for (line, token) in scanner {
        match token {
            _ if token.is_note() || matches!(token, Token::End(_)) => {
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
