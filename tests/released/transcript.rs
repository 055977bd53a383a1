//! A transcript holds requests to the released program, and what must stay true of its answers:
//!
//! ```text
//! $ morris probe --batch - --json     the request: a command, or an HTTP method and address
//! < start                             a line of its input or body
//! status 0                            the exit status or HTTP status
//! type text/plain                     the media type
//! > win 9                             the whole answer, line by line
//! has uciok                           a part of the answer
//! json {"value":"win","plies":9}      an example of each line of the answer; see `fits`
//! ```
//!
//! An empty line ends a step, and `#` begins a comment.

use serde_json::Value as Json;

/// The fields whose text is one of a few words that programs know, such as `win`.
const WORD_FIELDS: [&str; 6] = ["value", "before", "after", "side", "winner", "source"];

pub struct Answer {
    pub status: i32,
    pub media_type: Option<String>,
    pub text: String,
    /// What the program wrote to standard error.
    pub messages: String,
}

/// Checks the answer that `ask` gives to each request and its input, in order.
pub fn replay(transcript: &str, mut ask: impl FnMut(&str, &str) -> Answer) {
    let transcript = transcript.replace("\r\n", "\n");
    let steps: Vec<&str> = transcript.split("\n\n").filter(|step| !step.starts_with('#')).collect();
    assert!(!steps.is_empty());
    for step in steps {
        let request = step.lines().next().unwrap();
        let input: String = marked(step, "<").iter().map(|line| format!("{line}\n")).collect();
        let answer = ask(request, &input);
        if let Err(fault) = check(step, &answer) {
            panic!("{fault}\n\n{step}\n\nThe answer:\n{}{}", answer.text, answer.messages);
        }
    }
}

/// The rest of each line of a step whose first word is `mark`.
fn marked<'a>(step: &'a str, mark: &str) -> Vec<&'a str> {
    let lines = step.lines().map(|line| line.split_once(' ').unwrap_or((line, "")));
    lines.filter(|&(first, _)| first == mark).map(|(_, rest)| rest).collect()
}

fn check(step: &str, answer: &Answer) -> Result<(), String> {
    if marked(step, "status") != [answer.status.to_string()] {
        return Err(format!("the status is {}", answer.status));
    }
    if marked(step, "type").iter().any(|&wanted| answer.media_type.as_deref() != Some(wanted)) {
        return Err(format!("the media type is {:?}", answer.media_type));
    }
    if let Some(part) = marked(step, "has").iter().find(|&part| !answer.text.contains(part)) {
        return Err(format!("the answer lacks {part:?}"));
    }
    let lines: Vec<&str> = answer.text.lines().collect();
    let exact = marked(step, ">");
    if !exact.is_empty() && lines != exact {
        return Err("the lines differ".to_owned());
    }
    let examples = marked(step, "json");
    if !examples.is_empty() && lines.len() != examples.len() {
        return Err(format!("the answer has {} lines", lines.len()));
    }
    for (line, example) in lines.iter().zip(examples) {
        let found = serde_json::from_str(line).map_err(|error| error.to_string())?;
        fits(&found, &serde_json::from_str(example).unwrap(), "")?;
    }
    Ok(())
}

/// Whether a program that reads `example` can read `found`, which is the value of `field`.
///
/// An object needs the example's fields, and may have more. Each item of a list must fit one of the
/// example's items, which show each kind once. Other values need only the same type, but for
/// [`WORD_FIELDS`].
fn fits(found: &Json, example: &Json, field: &str) -> Result<(), String> {
    let same_kind = match (found, example) {
        (Json::Object(fields), Json::Object(examples)) => {
            return examples.iter().try_for_each(|(name, example)| {
                fits(fields.get(name).ok_or(format!("{name:?} is missing"))?, example, name)
            });
        }
        (Json::Array(items), Json::Array(examples)) => {
            let known = |item| examples.iter().any(|example| fits(item, example, field).is_ok());
            examples.is_empty() || (!items.is_empty() && items.iter().all(known))
        }
        (Json::String(_), Json::String(_)) => found == example || !WORD_FIELDS.contains(&field),
        (Json::Number(_), Json::Number(_)) => example.is_f64() || !found.is_f64(),
        (Json::Bool(_), Json::Bool(_)) | (Json::Null, Json::Null) => true,
        _ => false,
    };
    if same_kind { Ok(()) } else { Err(format!("{field:?} is {found}, unlike {example}")) }
}

#[test]
fn an_answer_may_gain_fields_but_not_lose_or_change_any() {
    let step = r#"status 0
json {"value":"win","moves":[{"plies":1},{"plies":null}]}"#;
    let passes = |status, text: &str| {
        let text = text.to_owned();
        check(step, &Answer { status, media_type: None, text, messages: String::new() }).is_ok()
    };
    let grown = r#"{"value":"win","moves":[{"plies":7,"new":true}],"new":0}"#;
    assert!(passes(0, grown));
    assert!(!passes(1, grown));
    for broken in [
        "",
        r#"{"value":"win"}"#,
        r#"{"value":"Win","moves":[{"plies":7}]}"#,
        r#"{"value":"win","moves":[]}"#,
        r#"{"value":"win","moves":[{"plies":7},{}]}"#,
        r#"{"value":"win","moves":[{"plies":7.0}]}"#,
        r#"{"value":"win","moves":[{"plies":"7"}]}"#,
    ] {
        assert!(!passes(0, broken), "{broken}");
    }
}
