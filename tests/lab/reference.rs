//! Checks on the published NNMM files, found through `MORRIS_REFERENCE`.

use std::collections::HashSet;
use std::path::Path;

use crate::support::Desk;

fn desk_with(name: &str) -> Desk {
    let folder = std::env::var_os("MORRIS_REFERENCE").expect("MORRIS_REFERENCE names a folder");
    let desk = Desk::new();
    desk.write("data.txt", std::fs::read(Path::new(&folder).join("datasets").join(name)).unwrap());
    desk
}

#[test]
#[ignore = "reads the published files"]
fn expansion_gives_the_published_counts() {
    for (name, counts) in [
        ("DATASET.complete.txt", [1_592_239, 1_628_673, 1_620_719]),
        ("STATES.complete.txt", [1_945_308, 2_085_613, 2_077_589]),
    ] {
        let desk = desk_with(name);
        let symmetric = desk.text("dataset expand data.txt").lines().count();
        let published = desk.text("dataset expand data.txt --as-published");
        let states: HashSet<&str> = published.lines().map(|line| &line[..28]).collect();
        assert_eq!([symmetric, published.lines().count(), states.len()], counts);
    }
}

#[test]
#[ignore = "reads the published files"]
fn seven_published_moves_are_illegal() {
    let report = desk_with("DATASET.complete.txt").json("dataset grade data.txt");
    assert_eq!(
        ["total", "illegal", "malformed"].map(|key| report[key].as_u64().unwrap()),
        [100_154, 7, 0]
    );
}
