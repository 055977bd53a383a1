//! Files that are not plain UTF-8.

use crate::built;

const STATE: &str = "OMEOOOOEOEOOMOMOOOOOOEOO0034\r\n";
const COMMANDS: [&str; 3] = ["probe --batch -", "dataset expand -", "review -"];

/// The exit status, stdout and stderr.
fn run(words: &str, input: Vec<u8>) -> (i32, String, String) {
    let folder = built::folder(&[]);
    let mut command = assert_cmd::Command::from_std(built::morris(folder.path()));
    let done = command.args(words.split(' ')).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (done.status.code().unwrap(), text(done.stdout), text(done.stderr))
}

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
            let (status, out, err) = run(words, bytes.clone());
            assert_eq!((status, &*out, err.lines().count()), (2, "", 1), "{words}: {err}");
            assert!(err.contains("not UTF-8") && err.contains("UTF-16"), "{words}: {err}");
        }
    }
}

#[test]
fn marks_of_no_width_change_nothing() {
    for words in COMMANDS {
        let plain = run(words, STATE.repeat(2).into());
        assert_eq!(plain.0, 0, "{words}: {}", plain.2);
        assert_eq!(run(words, format!("\u{feff}{STATE}\u{200b}{STATE}").into()), plain);
    }
}
