//! `scarpia graph`. `.ci/check-page` opens the results in the programs that read them.

use crate::query::{SECRET, SHOP, shop};

#[test]
fn a_template_and_its_ir_give_the_same_picture() {
    let sandbox = shop();
    sandbox.run("compile shop.yaml -o ir.json").exits(0);
    for (format, start) in [("html", "<!doctype html>"), ("dot", "digraph"), ("mermaid", "flowchart")] {
        let picture =
            sandbox.run(&format!("graph shop.yaml --format {format} --input password={SECRET}")).exits(0).stdout;
        assert!(picture.starts_with(start) && picture.contains("worker[2]") && !picture.contains(SECRET), "{picture}");
        assert!(picture == sandbox.run(&format!("graph ir.json --format {format}")).exits(0).stdout, "{format}");
    }
}

#[test]
fn the_name_of_the_file_picks_the_format() {
    let sandbox = shop();
    sandbox.run("graph shop.yaml -o shop.dot").exits(0);
    assert!(sandbox.read("shop.dot").contains(r#""worker[1]" -> "db[0]" [label="database"];"#));
}

#[test]
fn a_failure_loses_no_file() {
    let sandbox = shop();
    sandbox.run("graph shop.yaml -o ./shop.yaml").exits(2).says("will not write over");
    assert_eq!(sandbox.read("shop.yaml"), SHOP);
    sandbox.write("broken.yaml", "[").write("old.html", "old").run("graph broken.yaml -o old.html").exits(1);
    assert_eq!(sandbox.read("old.html"), "old");
}
