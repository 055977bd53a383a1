use morris_tb::internal::plot;

use crate::support::{Desk, THREE};

#[test]
fn stats_draws_three_plots() {
    let desk = Desk::new();
    desk.text(&format!("stats --plot plots {THREE}"));
    let read = |name: &str| String::from_utf8(desk.read(&format!("plots/{name}.svg"))).unwrap();
    assert_eq!(read("first-moves").matches("<circle").count(), 9);
    assert_eq!(read("first-moves").matches("win 9").count(), 1);
    assert!(
        read("outcomes").contains("Hands 3 and 3")
            && read("distances").contains("plies to the end")
    );
    desk.refuses("stats --plot plots --variant nine-holes", 1, "morris build");
}

#[test]
fn names_stay_text() {
    let svg = plot::curves("<script>", "a & b", &[("<b>", vec![(0.0, 1.0), (2.0, 50.0)])]).unwrap();
    assert!(svg.contains("&lt;script&gt;") && !svg.contains("<script>") && !svg.contains("<b>"));
}
