//! `fmt` and `init`.

use crate::harness::Sandbox;

const VERSION: &str = "tosca_definitions_version: tosca_2_0\n";

/// Formats a file that has this text after its version, and formats the result again.
#[track_caller]
fn formats(options: &str, before: &str, after: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", format!("{VERSION}{before}"));
    sandbox.run(&format!("fmt a.yaml{options}")).exits(0);
    assert_eq!(sandbox.read("a.yaml"), format!("{VERSION}{after}"));
    sandbox.run(&format!("fmt --check a.yaml{options}")).exits(0);
}

#[test]
fn a_level_is_two_spaces_and_a_list_stands_under_its_key() {
    formats(
        "",
        "a:\n     b  :   1  \n\n\n\n     c:\n         -   d: 2\n             e:\n               f\n         -\n           - g\n         -\n\n",
        "a:\n  b: 1\n\n  c:\n  - d: 2\n    e: f\n  - - g\n  -\n",
    );
}

#[test]
fn comments_stay_with_what_they_speak_of() {
    formats(
        "",
        "a:    # one\n    # two\n    b:\n        c: 1\n        # three\n# four\n    d: [1,  # five\n     2,\n    ]\n    # six",
        "a:  # one\n  # two\n  b:\n    c: 1\n    # three\n  # four\n  d: [ 1,  # five\n    2 ]\n  # six\n",
    );
}

#[test]
fn anchors_tags_and_quotes_stay() {
    formats(
        "",
        "a:   &x\n    b: !!str   1\nc:\n    <<:   *x\n    d: {'e':\"f\",g: , h: *x}\n    ? [i]\n    : j\n",
        "a: &x\n  b: !!str 1\nc:\n  <<: *x\n  d: { 'e': \"f\", g: , h: *x }\n  ? [ i ]\n  : j\n",
    );
}

#[test]
fn the_text_of_a_block_scalar_stays_to_the_last_space() {
    formats("", "a: >  # b\n      c  d \n        # e\n       \n\nf: 1\n", "a: >  # b\n  c  d \n    # e\n   \n\nf: 1\n");
    formats("", "a: |+4\n     b\n\n\n\nc: 1\n", "a: |2+\n   b\n\n\n\nc: 1\n");
    formats("", "a: |\n    no last line end", "a: |-\n  no last line end\n");
    formats("", "a:\n    \"b\\ \n       c\n\n       d\"\n", "a:\n  \"b\\ \n  c\n\n  d\"\n");
}

#[test]
fn brackets_break_at_the_width_and_join_below_it() {
    let broken = "a: {\n  b: [ 1, 2 ],\n  c: [\n    first,\n    second,\n    third ] }\n";
    formats(" --width 20", "a: {b: [1,2], c: [first,second,third]}\n", broken);
    formats("", broken, "a: { b: [ 1, 2 ], c: [ first, second, third ] }\n");
}

#[test]
fn a_line_with_an_allowed_warning_is_not_broken() {
    let text = "a: [ first, second, third ]  # scarpia: allow missing-file\n# scarpia: allow missing-file\nb: [ first, second, third ]\n";
    formats(" --width 20", text, text);
}

#[test]
fn the_lines_of_a_string_pass_on_an_allowed_warning() {
    let below = "# scarpia: allow missing-file\na: [ \"b\n  c\", [ first, second, third ] ]\n";
    formats(" --width 20", below, below);
    let above = "a: [ [ first, second, third ], \"b\n  c\" ]  # scarpia: allow missing-file\n";
    formats(" --width 20", above, above);
}

#[test]
fn the_placeholder_of_a_template_engine_stays() {
    formats(
        " --width 20",
        "a:   {{ b | default(1,2) }}\nc: [{{d}},{{ e }}]\n{{f}}:   {g: {}}\n",
        "a: {{ b | default(1,2) }}\nc: [\n  {{d}},\n  {{ e }} ]\n{{f}}: { g: {} }\n",
    );
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_out_of_the_folder_or_nowhere_is_not_followed() {
    let sandbox = Sandbox::new();
    let before = format!("{VERSION}a:   1\n");
    let after = format!("{VERSION}a: 1\n");
    sandbox.write("own/a.yaml", &before).write("theirs/b.yaml", &before);
    std::os::unix::fs::symlink("../theirs", sandbox.path("own/vendor")).unwrap();
    std::os::unix::fs::symlink("gone", sandbox.path("own/c.yaml")).unwrap();
    sandbox.run("fmt own").exits(0).says("`own/vendor/b.yaml` is left alone").says("`own/c.yaml` is left alone");
    assert_eq!(sandbox.read("own/a.yaml"), after);
    assert_eq!(sandbox.read("theirs/b.yaml"), before);
    sandbox.run("fmt own/vendor").exits(0);
    assert_eq!(sandbox.read("theirs/b.yaml"), after);
}

#[test]
fn the_encoding_and_the_line_ends_stay() {
    let utf16 =
        |text: &str| -> Vec<u8> { text.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect() };
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", utf16(&format!("\u{FEFF}{VERSION}description:    |\n    é\n")));
    assert_eq!(sandbox.run("fmt .").exits(0).stdout, "a.yaml\n");
    assert_eq!(
        std::fs::read(sandbox.path("a.yaml")).unwrap(),
        utf16(&format!("\u{FEFF}{VERSION}description: |\n  é\n"))
    );
}

#[test]
fn check_names_the_files_and_changes_none() {
    let sandbox = Sandbox::new();
    let scenario = "template:   a.yaml\nsteps: []\n";
    sandbox.write("tests/b.yaml", scenario);
    assert_eq!(sandbox.run("fmt --check .").exits(1).stdout, "tests/b.yaml\n");
    assert_eq!(sandbox.read("tests/b.yaml"), scenario);
}

#[test]
fn what_it_cannot_be_sure_of_is_left_alone_and_the_rest_is_formatted() {
    let cut = "tosca_definitions_version: scarpia_1_0\na: [$(max(1,2))]\n".to_owned();
    let faults = [
        (format!("{VERSION}a:   [1\n").into_bytes(), "yaml-syntax"),
        (format!("{VERSION}a:   |1\n    \n").into_bytes(), "cannot-format"),
        ([VERSION.as_bytes(), b"a:   caf\xE9\n"].concat(), "invalid-encoding"),
        (cut.into_bytes(), "unquoted-expression"),
    ];
    for (bytes, code) in faults {
        let sandbox = Sandbox::new();
        sandbox
            .write("a.yaml", &bytes)
            .write("b.yaml", format!("{VERSION}a:   1"))
            .write("play.yaml", "-   hosts: all\n");
        sandbox.run("fmt a.yaml b.yaml play.yaml").exits(1).says(code).says("`play.yaml` is left alone");
        assert_eq!(std::fs::read(sandbox.path("a.yaml")).unwrap(), bytes);
        assert_eq!(sandbox.read("b.yaml"), format!("{VERSION}a: 1\n"));
        assert_eq!(sandbox.read("play.yaml"), "-   hosts: all\n");
    }
}

#[test]
fn a_new_project_passes_every_command_that_init_suggests() {
    let sandbox = Sandbox::new();
    sandbox.run("init my/app").exits(0);
    assert_eq!(sandbox.findings("my/app"), [""; 0]);
    sandbox.run("simulate my/app/scenarios/failover.yaml").exits(0);
    assert!(sandbox.run("plan my/app/service.yaml").exits(0).stdout.contains("3 to create"));
    sandbox.run("fmt --check my/app").exits(0);
}

#[test]
fn init_replaces_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("scarpia.toml", "strict = false\n");
    sandbox.run("init").exits(2).says("exists already");
    assert_eq!(sandbox.read("scarpia.toml"), "strict = false\n");
    assert!(!sandbox.path("service.yaml").exists());
}
