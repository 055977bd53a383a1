//! The order of equal moves.

use morris_tb::answers::{AnalysedMove, Analysis};
use morris_tb::open_tables;
use serde_json::Value as Json;

use crate::support::{built, game, history, text};

#[test]
fn a_threat_that_anyone_blocks_is_no_trap() {
    let folder = built(&["--variant five"]);
    let game = game("five");
    let tables = open_tables(&game, &folder).unwrap();
    let mut plain_threats = 0;
    let mut traps = 0;
    for line in ["c5 a1", "c5 b4", "a5 c4", "c5 e3", "a5 e5", "c5 c1", "c5 a3 c1 b4"] {
        let Analysis { moves, .. } =
            Analysis::new(&tables, &history(&game, "start", line)).unwrap();
        let best: Vec<_> =
            moves.iter().filter(|mv| mv.valued.value == moves[0].valued.value).collect();
        assert!(best.is_sorted_by(|a, b| a.trap_percent >= b.trap_percent), "{line}");
        for AnalysedMove { replies, trap_percent, .. } in best {
            let replies = replies.unwrap();
            assert!(replies.mistakes > 0 || *trap_percent == Some(0));
            let has_one_defence = replies.mistakes + 1 == replies.total;
            plain_threats += usize::from(has_one_defence && *trap_percent == Some(0));
            traps += usize::from(*trap_percent > Some(0));
        }
    }
    assert!(plain_threats > 3 && traps > 3, "{plain_threats} {traps}");

    let book = |options: &str| -> Json {
        let line = format!("openings --variant five --moves c5,a1 --depth 1 --json {options}");
        serde_json::from_str(&text(folder.path(), &line, "")).unwrap()
    };
    let all = book("");
    let draws = all["moves"].as_array().unwrap().iter().filter(|mv| mv["value"] == all["value"]);
    let likeliest = draws.map(|mv| mv["trap_percent"].as_u64()).max().unwrap();
    assert_eq!(book("--repertoire white")["moves"][0]["trap_percent"].as_u64(), likeliest);
}
