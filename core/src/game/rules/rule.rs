//! What a row of the table of rules holds, and how it reads and writes its field of [`Rules`].

use super::Rules;
use super::table::RULES;
use crate::words::alternatives;

/// One rule: all that the program knows of it, besides how it is played.
pub(crate) struct Rule {
    /// Its name in `KEY=VALUE`, in variant files and in records.
    pub key: &'static str,
    /// Its label in a form.
    pub label: &'static str,
    pub values: Values,
    pub in_identity: InIdentity,
    /// The UCI options that set it.
    pub options: &'static [UciOption],
}

/// The values that a rule can have.
pub(crate) enum Values {
    /// One count of men for both sides, or White's and Black's.
    Men,
    /// One of these. A switch has the two choices `true` and `false`.
    Choices(&'static [Choice]),
    /// A number, where 0 turns the rule off.
    Number {
        field: fn(&mut Rules) -> &mut u16,
        /// The smallest number that turns it on.
        least: u16,
        words_when_off: &'static str,
        words: fn(u16) -> String,
    },
}

/// One value of a rule that has a few.
pub(crate) struct Choice {
    /// The value in `KEY=VALUE`.
    pub name: &'static str,
    pub choose: fn(&mut Rules),
    /// What it means, as a part of a sentence.
    pub words: &'static str,
    /// A rule that changes values has a mark on every choice but one.
    pub mark: Option<Mark>,
}

/// How a choice shows in the names of its tables. A released mark never changes.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    /// The number that is hashed into the identity. It is never 0.
    pub code: u32,
    /// The word in the folder's name, in small letters only.
    pub word: &'static str,
}

/// When a rule is a part of the identity of a game's tables.
pub(crate) enum InIdentity {
    /// The ordinary tables do not depend on it.
    Never,
    /// It adds its mark's code, or 0. This is only for the five rules of the first tables.
    Always,
    /// It adds a code only if its choice has a mark, and the other rules let it matter. So tables
    /// that were built before the rule existed keep their names.
    ///
    /// A code has no fixed place, so it must be larger than those of the rows above of this kind.
    WhenMarked { matters: fn(&Rules) -> bool },
}

/// A UCI option that sets a rule.
pub(crate) struct UciOption {
    pub name: &'static str,
    pub origin: Origin,
    pub encoding: Encoding,
}

/// Whose name an option has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Sanmill,
    /// It is read, and never written.
    OlderSanmill,
    /// Sanmill has no option for the rule. Only `morris uci` has this one, and records do not.
    Ours,
}

/// How an option's value stands for the rule's.
pub(crate) enum Encoding {
    /// They are the same number.
    Number,
    /// The option is true or false, and the rule then has these values.
    Check { on: &'static str, off: &'static str },
    /// Each number of the option stands for one value. `wanted` tells people which there are.
    Numbered { values: &'static [(u16, &'static str)], wanted: &'static str },
}

impl Rule {
    /// The rule of this key, in any letter case.
    pub fn named(key: &str) -> Option<&'static Self> {
        RULES.iter().find(|rule| rule.key.eq_ignore_ascii_case(key))
    }

    /// Its choices. A rule whose values are numbers has none.
    pub fn choices(&self) -> &'static [Choice] {
        match self.values {
            Values::Choices(choices) => choices,
            Values::Men | Values::Number { .. } => &[],
        }
    }

    /// Whether it is either `true` or `false`.
    pub fn is_switch(&self) -> bool {
        self.choices().iter().map(|choice| choice.name).eq(["true", "false"])
    }

    /// The choice that `rules` have made, which is the one that changes nothing when made again.
    fn choice(&self, rules: &Rules) -> Option<&'static Choice> {
        self.choices().iter().find(|choice| {
            let mut chosen = *rules;
            (choice.choose)(&mut chosen);
            chosen == *rules
        })
    }

    /// Its value in `rules`, as [`Rule::set`] reads it.
    pub fn value(&self, rules: &Rules) -> String {
        match self.values {
            Values::Men => match rules.men {
                [white, black] if white == black => white.to_string(),
                [white, black] => format!("{white},{black}"),
            },
            Values::Choices(_) => self.choice(rules).expect(EVERY_CHOICE).name.to_owned(),
            Values::Number { field, .. } => number_in(*rules, field).to_string(),
        }
    }

    /// What its value in `rules` means, as a part of a sentence.
    pub fn words(&self, rules: &Rules) -> String {
        match self.values {
            Values::Men => format!("{} men", self.value(rules).replace(',', " against ")),
            Values::Choices(_) => self.choice(rules).expect(EVERY_CHOICE).words.to_owned(),
            Values::Number { field, words_when_off, words, .. } => match number_in(*rules, field) {
                0 => words_when_off.to_owned(),
                number => words(number),
            },
        }
    }

    /// The mark that it puts on the tables of `rules`, if any.
    pub fn mark(&self, rules: &Rules) -> Option<Mark> {
        match self.in_identity {
            InIdentity::Never => None,
            InIdentity::WhenMarked { matters } if !matters(rules) => None,
            InIdentity::Always | InIdentity::WhenMarked { .. } => self.choice(rules)?.mark,
        }
    }

    /// Sets it from a value in small letters. The error says which values it can have.
    pub fn set(&self, rules: &mut Rules, value: &str) -> Result<(), String> {
        match self.values {
            Values::Men => {
                let (white, black) = value.split_once(',').unwrap_or((value, value));
                let men =
                    |text: &str| text.trim().parse().or(Err("a number of men, or two as in 9,8"));
                rules.men = [men(white)?, men(black)?];
            }
            Values::Choices(choices) => {
                let Some(choice) = choices.iter().find(|choice| choice.name == value) else {
                    let names: Vec<&str> = choices.iter().map(|choice| choice.name).collect();
                    return Err(alternatives(&names));
                };
                (choice.choose)(rules);
            }
            Values::Number { field, least, .. } => {
                let number = value.parse().or(Err("a number from 0 to 65535"))?;
                if number != 0 && number < least {
                    return Err(format!("0 for off, or at least {least}"));
                }
                *field(rules) = number;
            }
        }
        Ok(())
    }
}

const EVERY_CHOICE: &str = "the table of rules has a choice for every value of a field";

fn number_in(mut rules: Rules, field: fn(&mut Rules) -> &mut u16) -> u16 {
    *field(&mut rules)
}
