//! The table of rules.
//!
//! It drives `KEY=VALUE`, variant files, the identity and the folder of a game's tables, the words
//! for people, the UCI options and the web page's form. All of them keep the order of its rows, so
//! a new rule goes at the end.

use super::rule::{Choice, Encoding, InIdentity, Mark, Origin, Rule, UciOption, Values};
use super::{FullBoard, PlacingCapture, SwingBan};

const TRUE_OR_FALSE: Encoding = Encoding::Check { on: "true", off: "false" };

pub(crate) static RULES: &[Rule] = &[
    Rule {
        key: "men",
        label: "Men a side",
        values: Values::Men,
        in_identity: InIdentity::Never,
        options: &[
            UciOption { name: "PiecesCount", origin: Origin::Sanmill, encoding: Encoding::Number },
            UciOption {
                name: "PieceCount",
                origin: Origin::OlderSanmill,
                encoding: Encoding::Number,
            },
        ],
    },
    Rule {
        key: "flying",
        label: "Three men fly",
        values: Values::Choices(&[
            Choice {
                name: "true",
                choose: |rules| rules.flying = true,
                words: "three men fly",
                mark: Some(Mark { code: 1, word: "flying" }),
            },
            Choice {
                name: "false",
                choose: |rules| rules.flying = false,
                words: "no flying",
                mark: None,
            },
        ]),
        in_identity: InIdentity::Always,
        options: &[UciOption { name: "MayFly", origin: Origin::Sanmill, encoding: TRUE_OR_FALSE }],
    },
    Rule {
        key: "lasker",
        label: "Men may move before all are placed",
        values: Values::Choices(&[
            Choice {
                name: "true",
                choose: |rules| rules.lasker = true,
                words: "men may move before all are placed",
                mark: Some(Mark { code: 1, word: "lasker" }),
            },
            Choice {
                name: "false",
                choose: |rules| rules.lasker = false,
                words: "all men are placed first",
                mark: None,
            },
        ]),
        in_identity: InIdentity::Always,
        options: &[UciOption {
            name: "MayMoveInPlacingPhase",
            origin: Origin::Sanmill,
            encoding: TRUE_OR_FALSE,
        }],
    },
    Rule {
        key: "take-from-mills",
        label: "Men in mills can be taken",
        values: Values::Choices(&[
            Choice {
                name: "true",
                choose: |rules| rules.take_from_mills = true,
                words: "men in mills can be taken",
                mark: Some(Mark { code: 1, word: "takefrommills" }),
            },
            Choice {
                name: "false",
                choose: |rules| rules.take_from_mills = false,
                words: "men in mills are safe",
                mark: None,
            },
        ]),
        in_identity: InIdentity::Always,
        options: &[UciOption {
            name: "MayRemoveFromMillsAlways",
            origin: Origin::Sanmill,
            encoding: TRUE_OR_FALSE,
        }],
    },
    Rule {
        key: "multiple-mills",
        label: "A capture for each mill closed",
        values: Values::Choices(&[
            Choice {
                name: "true",
                choose: |rules| rules.multiple_mills = true,
                words: "a capture for each mill closed",
                mark: Some(Mark { code: 1, word: "multiplemills" }),
            },
            Choice {
                name: "false",
                choose: |rules| rules.multiple_mills = false,
                words: "at most one capture a move",
                mark: None,
            },
        ]),
        in_identity: InIdentity::Always,
        options: &[UciOption {
            name: "MayRemoveMultiple",
            origin: Origin::Sanmill,
            encoding: TRUE_OR_FALSE,
        }],
    },
    Rule {
        key: "full-board",
        label: "Full board",
        values: Values::Choices(&[
            Choice {
                name: "draw",
                choose: |rules| rules.full_board = FullBoard::Draw,
                words: "a full board is a draw",
                mark: None,
            },
            Choice {
                name: "loss",
                choose: |rules| rules.full_board = FullBoard::Loss,
                words: "a full board is a loss",
                mark: Some(Mark { code: 1, word: "fullboardloss" }),
            },
            Choice {
                name: "remove",
                choose: |rules| rules.full_board = FullBoard::Remove,
                words: "on a full board the turn is to take a man",
                mark: Some(Mark { code: 2, word: "fullboardremove" }),
            },
        ]),
        in_identity: InIdentity::Always,
        options: &[
            UciOption {
                name: "BoardFullAction",
                origin: Origin::Sanmill,
                encoding: Encoding::Numbered {
                    values: &[(0, "loss"), (3, "remove"), (4, "draw")],
                    wanted: "0, a loss, 3, a removal by the side to move, or 4, a draw",
                },
            },
            UciOption {
                name: "IsWhiteLoseButNotDrawWhenBoardFull",
                origin: Origin::OlderSanmill,
                encoding: Encoding::Check { on: "loss", off: "draw" },
            },
        ],
    },
    Rule {
        key: "repetition",
        label: "Repetitions",
        values: Values::Number {
            field: |rules| &mut rules.repetition,
            least: 2,
            words_when_off: "no draw by repetition",
            words: |times| format!("drawn when a position occurs {times} times"),
        },
        in_identity: InIdentity::Never,
        options: &[UciOption {
            name: "ThreefoldRepetitionRule",
            origin: Origin::Sanmill,
            encoding: Encoding::Check { on: "3", off: "0" },
        }],
    },
    Rule {
        key: "no-progress",
        label: "Move limit",
        values: Values::Number {
            field: |rules| &mut rules.no_progress,
            least: 1,
            words_when_off: "no move limit",
            words: |plies| format!("a move limit of {plies} plies"),
        },
        in_identity: InIdentity::Never,
        options: &[UciOption {
            name: "NMoveRule",
            origin: Origin::Sanmill,
            encoding: Encoding::Number,
        }],
    },
    Rule {
        key: "endgame-no-progress",
        label: "… at three men",
        values: Values::Number {
            field: |rules| &mut rules.endgame_no_progress,
            least: 1,
            words_when_off: "no limit of its own for three men",
            words: |plies| format!("a limit of {plies} plies with three men"),
        },
        in_identity: InIdentity::Never,
        options: &[UciOption {
            name: "EndgameNMoveRule",
            origin: Origin::Sanmill,
            encoding: Encoding::Number,
        }],
    },
    Rule {
        key: "fly-in-hand",
        label: "Men that move before all are placed may also fly",
        values: Values::Choices(&[
            Choice {
                name: "true",
                choose: |rules| rules.fly_in_hand = true,
                words: "flying with men in hand",
                mark: None,
            },
            Choice {
                name: "false",
                choose: |rules| rules.fly_in_hand = false,
                words: "no flying with men in hand",
                mark: Some(Mark { code: 1, word: "noflyinhand" }),
            },
        ]),
        in_identity: InIdentity::WhenMarked { matters: |rules| rules.flying && rules.lasker },
        options: &[UciOption {
            name: "MayFlyInHand",
            origin: Origin::Ours,
            encoding: TRUE_OR_FALSE,
        }],
    },
    Rule {
        key: "swing-ban",
        label: "Ban on going back into a mill",
        values: Values::Choices(&[
            Choice {
                name: "off",
                choose: |rules| rules.swing_ban = SwingBan::Off,
                words: "a man may swing between two mills",
                mark: None,
            },
            Choice {
                name: "always",
                choose: |rules| rules.swing_ban = SwingBan::Always,
                words: "no swinging straight back into a mill",
                mark: Some(Mark { code: 2, word: "swingban" }),
            },
            Choice {
                name: "in-mill",
                choose: |rules| rules.swing_ban = SwingBan::InMill,
                words: "no swinging straight back while the new mill stands",
                mark: Some(Mark { code: 3, word: "swingbaninmill" }),
            },
        ]),
        in_identity: InIdentity::WhenMarked { matters: |_| true },
        options: &[
            UciOption {
                name: "RestrictRepeatedMillsFormation",
                origin: Origin::Sanmill,
                encoding: Encoding::Check { on: "in-mill", off: "off" },
            },
            UciOption {
                name: "SwingBan",
                origin: Origin::Ours,
                encoding: Encoding::Numbered {
                    values: &[(0, "off"), (1, "in-mill"), (2, "always")],
                    wanted: "0, off, 1, in-mill, or 2, always",
                },
            },
        ],
    },
    Rule {
        key: "placing-capture",
        label: "A placement captures from",
        values: Values::Choices(&[
            Choice {
                name: "board",
                choose: |rules| rules.placing_capture = PlacingCapture::Board,
                words: "a placement captures from the board",
                mark: None,
            },
            Choice {
                name: "hand",
                choose: |rules| rules.placing_capture = PlacingCapture::Hand,
                words: "a placement captures from the hand",
                mark: Some(Mark { code: 4, word: "handcapture" }),
            },
        ]),
        in_identity: InIdentity::WhenMarked { matters: |_| true },
        options: &[UciOption {
            name: "MillFormationActionInPlacingPhase",
            origin: Origin::Sanmill,
            encoding: Encoding::Numbered {
                values: &[(0, "board"), (1, "hand")],
                wanted: "0, a capture from the board, or 1, from the hand",
            },
        }],
    },
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;

    #[test]
    fn every_choice_reads_back() {
        for rule in RULES {
            for choice in rule.choices() {
                let mut rules = Rules::default();
                rules.set(rule.key, choice.name).unwrap();
                assert_eq!(rule.value(&rules), choice.name, "{}", rule.key);
            }
        }
    }

    #[test]
    fn every_option_sets_a_value_of_its_rule() {
        for rule in RULES {
            for option in rule.options {
                let values = match option.encoding {
                    Encoding::Number => vec!["9"],
                    Encoding::Check { on, off } => vec![on, off],
                    Encoding::Numbered { values, .. } => {
                        values.iter().map(|&(_, value)| value).collect()
                    }
                };
                for value in values {
                    assert_eq!(rule.set(&mut Rules::default(), value), Ok(()), "{}", option.name);
                }
            }
        }
    }

    #[test]
    fn marks_tell_all_choices_apart() {
        let mut words = Vec::new();
        let mut last_without_place = 0;
        for rule in RULES {
            let marks: Vec<Mark> = rule.choices().iter().filter_map(|choice| choice.mark).collect();
            let mut last = match rule.in_identity {
                InIdentity::Never => {
                    assert!(marks.is_empty(), "{}", rule.key);
                    continue;
                }
                InIdentity::Always => 0,
                InIdentity::WhenMarked { .. } => last_without_place,
            };
            assert_eq!(marks.len() + 1, rule.choices().len(), "{}", rule.key);
            for mark in marks {
                assert!(mark.code > last, "the code of {} is too small", mark.word);
                assert!(mark.word.bytes().all(|byte| byte.is_ascii_lowercase()), "{}", mark.word);
                assert!(!words.contains(&mark.word), "{} marks two choices", mark.word);
                words.push(mark.word);
                last = mark.code;
            }
            if let InIdentity::WhenMarked { .. } = rule.in_identity {
                last_without_place = last;
            }
        }
    }
}
