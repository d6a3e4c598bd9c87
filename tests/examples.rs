//! The programs in `examples/` print what they should.

use std::path::Path;
use std::process::Command;

/// What an example prints. `cargo test` builds the examples beside the folder of the tests.
fn output(example: &str, store: &Path) -> String {
    let this_test = std::env::current_exe().unwrap();
    let program = this_test.ancestors().nth(2).unwrap().join(format!("examples/{example}"));
    let output =
        Command::new(program).arg(store).output().expect("plain `cargo test` builds the examples");
    assert!(output.status.success(), "{example}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_examples_print_the_true_figures() {
    let store = tempfile::tempdir().unwrap();
    for (example, line) in [
        ("custom_moves", "the plain solver agrees up to 1000"),
        ("into_store", "Finished at heap 100000000, with digest be40d84198b0422633b885ece39587c4"),
        ("query_store", "fibonacci up to 100000000: 16851200 terms, 86479 of them odd"),
        ("custom_statistic", "gap 4, then 6: "),
    ] {
        let printed = output(example, store.path());
        assert!(printed.contains(line), "{example}: {printed}");
    }
}

#[test]
fn the_types_can_be_shared_and_errors_have_their_kinds() {
    use coldheap::{Control, Error, ErrorKind, Game, Run, Solution, Solver, Store};
    fn shareable<T: Clone + std::fmt::Debug + Send + Sync + 'static>() {}
    shareable::<(Control, Error, Game, Run, Solution, Solver, Store)>();

    // This closure's error type can be inferred only while nothing else converts into `Error`.
    let solve = |bound| Ok([Run::new(Game::fibonacci()).to(bound).in_memory()?]);
    let solved = || -> coldheap::Result<_> { Ok(solve(100)?[0].clone()) };
    let store = solved().unwrap();
    let folder = tempfile::tempdir().unwrap();
    for (error, kind) in [
        (store.term(99).unwrap_err(), ErrorKind::OutOfRange),
        (store.nim_value(1).unwrap_err(), ErrorKind::OutOfRange),
        (Run::new(Game::fibonacci()).to(u64::MAX).in_memory().unwrap_err(), ErrorKind::OutOfRange),
        (Run::new(Game::fibonacci()).in_memory().unwrap_err(), ErrorKind::Input),
        ("nothing".parse::<Game>().unwrap_err(), ErrorKind::Input),
        (Game::from_moves([0]).unwrap_err(), ErrorKind::Input),
        (Game::from_file(folder.path().join("absent")).unwrap_err(), ErrorKind::Input),
        (Store::open(&folder).unwrap_err(), ErrorKind::NotAStore),
    ] {
        assert_eq!(error.kind(), kind, "{error}");
    }
}
