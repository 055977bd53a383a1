//! Files that are not plain UTF-8.

use crate::support::{folder, run_line};

const STATE: &str = "OMEOOOOEOEOOMOMOOOOOOEOO0034\r\n";
const COMMANDS: [&str; 3] = ["probe --batch -", "dataset expand -", "review -"];

#[test]
fn another_encoding_gets_one_message_that_names_it() {
    let text = STATE.repeat(5);
    for bytes in [
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes)),
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)),
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes)),
        [b"# J\xfcrgen\n", text.as_bytes()].concat(),
    ] {
        for words in COMMANDS {
            let (status, out, err) = run_line(folder().path(), words, bytes.clone());
            assert_eq!((status, &*out, err.lines().count()), (2, "", 1), "{words}: {err}");
            assert!(err.contains("not UTF-8") && err.contains("UTF-16"), "{words}: {err}");
        }
    }
}

#[test]
fn marks_of_no_width_change_nothing() {
    for words in COMMANDS {
        let plain = run_line(folder().path(), words, STATE.repeat(2));
        assert_eq!(plain.0, 0, "{words}: {}", plain.2);
        assert_eq!(
            run_line(folder().path(), words, format!("\u{feff}{STATE}\u{200b}{STATE}")),
            plain
        );
    }
}
