//! The page's files, which are part of the program. No request reads a file by its name.

use hyper::Method;

use super::failure::{Answer, Failure, READING, Response, response};

macro_rules! files {
    ($kind:literal: $($name:literal),* $(,)?) => {
        &[$((concat!("/", $name), $kind, include_str!(concat!("../../../web/page/", $name)))),*]
    };
}

/// Address, media type and content.
const FILES: [&[(&str, &str, &str)]; 4] = [
    &[("/", "text/html; charset=utf-8", include_str!("../../../web/page/index.html"))],
    files!("text/css; charset=utf-8": "style.css", "board.css"),
    files!("image/svg+xml": "icon.svg"),
    files!("text/javascript; charset=utf-8":
        "address.js", "api.js", "app.js", "backend.js", "board.js", "chart.js", "choice.js",
        "clicks.js", "computer.js", "doc.js", "dom.js", "editor.js", "explore.js", "failure.js", "frame.js",
        "goals.js", "main.js", "messages.js", "mover.js", "moves.js", "pack.js", "play.js",
        "practise.js", "ranked.js", "recent.js", "report.js", "requests.js", "review.js",
        "rules.js", "share.js", "store.js", "tables.js", "tree.js", "words.js",
    ),
];

pub fn file(method: &Method, path: &str) -> Answer<Response> {
    let found = FILES.into_iter().flatten().find(|file| file.0 == path);
    let &(_, kind, content) = found.ok_or_else(Failure::nothing_here)?;
    Failure::unless_allowed(method, READING)?;
    Ok(response(kind, content.to_owned()))
}
