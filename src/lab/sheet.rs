//! A page of positions to print.

use crate::game::Outcome;
use crate::{Position, Result, Tables, Value};
use morris_tb_core::internal::Resolver;

/// Six diagrams fit on a page of A4 or of Letter.
const STYLE: &str = "
@page { margin: 15mm; }
body { font: 11pt/1.4 system-ui, sans-serif; color: #111; background: #fff; max-width: 180mm; margin: auto; }
h1 { font-size: 16pt; margin: 0 0 3mm; }
figure { display: inline-block; width: 50%; margin: 0 0 4mm; text-align: center; break-inside: avoid; }
svg { width: auto; max-width: 95%; height: 68mm; print-color-adjust: exact; }
#solutions { break-before: page; }
li { margin-bottom: 2mm; padding-left: 3mm; break-inside: avoid; }
li::marker { font-weight: bold; }
";

/// An HTML page with a diagram of each position, and then the solutions on a page of their own.
pub fn sheet(tables: &Tables, positions: &[Position]) -> Result<String> {
    let game = tables.game();
    let mut figures = String::new();
    let mut solutions = String::new();
    for (number, position) in (1..).zip(positions) {
        let value = tables.value(position)?;
        let caption = format!("<b>{number}.</b> {} to move{}", position.side(), task(value));
        figures +=
            &format!("<figure>{}<figcaption>{caption}</figcaption></figure>", game.svg(position));
        solutions += &format!("<li>{}</li>\n", solution(tables, position, value)?);
    }
    let title = crate::words::escaped(&format!("Mill positions: {}", game.title()));
    Ok(format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{title}</title>\n<style>{STYLE}</style>\n\
         <h1>{title}</h1>\n{figures}\n<section id=\"solutions\">\n<h1>Solutions</h1>\n<ol>\n{solutions}</ol>\n</section>\n</html>\n"
    ))
}

fn task(value: Option<Value>) -> String {
    match value.map(|value| (value.outcome(), value.plies())) {
        Some((Outcome::Win, Some(plies))) => {
            format!(" and win in {}", crate::words::counted(plies.div_ceil(2), "move"))
        }
        Some((Outcome::Win, None)) => " and win".to_owned(),
        Some((Outcome::Draw, _)) => " and draw".to_owned(),
        Some((Outcome::Loss, _)) => ", and lost".to_owned(),
        None => String::new(),
    }
}

/// Best play to the end, or else the moves that keep the outcome.
fn solution(tables: &Tables, position: &Position, value: Option<Value>) -> Result<String> {
    let game = tables.game();
    let line = Resolver::new(tables).line(&tables.fresh_state(position), usize::MAX)?;
    let rest = if line.is_cut_short { " …" } else { "" };
    let line = game.format_line(position, &line.moves);
    if !line.is_empty() {
        let turn =
            |(number, plies): (usize, &[String])| format!("{number}.&nbsp;{}", plies.join(" "));
        return Ok(Vec::from_iter((1..).zip(line.chunks(2)).map(turn)).join(" ") + rest);
    }
    if value.is_none() {
        return Ok("The value is unknown.".to_owned());
    }
    let mut moves = tables.moves(position)?;
    moves.retain(|ranked| ranked.value.map(Value::outcome) == value.map(Value::outcome));
    let texts = Vec::from_iter(moves.iter().map(|ranked| game.format_move(position, ranked.mv)));
    Ok(if texts.is_empty() { "The game is over.".to_owned() } else { texts.join(" or ") })
}
