//! Games by name, as sets and from files.

use super::{FAMILIES, Game};
use crate::ErrorKind;
use crate::base::wording;

impl Game {
    /// These moves under another game's name, to make a store that is wrong for that game.
    pub(crate) fn posing_as(self, other: &Self) -> Self {
        Self { moves: self.moves, ..other.clone() }
    }
}

fn game(name: &str) -> Game {
    name.parse().unwrap()
}

#[test]
fn named_games_have_their_moves() {
    let firsts = [
        ("fibonacci", "1 2 3 5 8 13"),
        ("lucas", "1 2 3 4 7 11"),
        ("tribonacci", "1 2 4 7 13 24"),
        ("pell", "1 2 5 12 29 70"),
        ("pentagonal", "1 5 12 22 35 51"),
        ("squares", "1 4 9 16 25 36"),
        ("cubes", "1 8 27 64 125 216"),
        ("triangular", "1 3 6 10 15 21"),
        ("factorials", "1 2 6 24 120 720"),
        ("primes", "2 3 5 7 11 13"),
        ("primes-1", "1 2 4 6 10 12"),
        ("PRIMES+1", "3 4 6 8 12 14"),
        ("Powers:3", "1 3 9 27 81 243"),
        ("larsson-fox", "1 4 12 33 88 232"),
    ];
    for (name, first) in firsts {
        let game = game(name);
        let all = game.moves(0..5000);
        assert_eq!(wording::joined(&all[..6], " "), first);
        for cut in 0..1100 {
            let parts = [game.moves(0..cut), game.moves(cut..5000)];
            assert_eq!(parts.concat(), all, "{name} cut at {cut}");
        }
    }
}

#[test]
fn recurrences_reach_their_last_move_under_two_to_the_64() {
    let fibonacci = Game::fibonacci().moves(0..u64::MAX);
    assert_eq!(fibonacci.len(), 92);
    // The moves start at F(2), so every second one from the second on is an F(2k+1).
    let larsson_fox: Vec<u64> = fibonacci.iter().skip(1).step_by(2).map(|f| f - 1).collect();
    assert_eq!(game("larsson-fox").moves(0..u64::MAX), larsson_fox);
}

#[test]
fn the_facts_of_each_named_game_are_true() {
    for game in FAMILIES.iter().map(|family| game(family.name)) {
        let moves = game.moves(0..2001);
        assert!((0..2001).all(|end| game.most_moves_under(end) >= game.moves(0..end).len() as u64));
        if let Some(parity) = game.prime_parity() {
            assert!(moves[1..].iter().all(|amount| amount % 2 == parity as u64), "{game}");
        }
        if let Some(ceiling) = game.nim_value_ceiling() {
            let largest = crate::reference::nim_values(&moves, 2000).into_iter().max();
            assert_eq!(largest.map(u64::from), Some(ceiling), "{game}");
        }
    }
    assert_eq!(game("larsson-fox").nim_value_ceiling(), Some(2));
}

#[test]
fn a_game_has_one_name_however_it_is_typed() {
    for (text, name) in [
        (" N^2 + 1 ", "n^2+1"),
        ("REC: 2, 1 : 1, 2", "rec:2,1:1,2"),
        ("7 | Primes | 1 | cubes | primes", "cubes|primes|1,7"),
        ("all-but:(primes|1)", "all-but:primes|1"),
        ("2|5|{7}", "2,5,7"),
        ("All-But: 1 | primes", "all-but:primes|1"),
        ("1|all-but:squares", "1|all-but:squares"),
        ("9|all-but:all-but:squares|2", "squares|2,9"),
    ] {
        assert_eq!((game(text).name(), &game(text)), (name, &game(name)));
    }
}

#[test]
fn what_is_no_game_is_refused() {
    for (text, cause) in [
        ("", "empty"),
        ("{}", "empty"),
        ("0,2", "0 is no move"),
        ("-1,2", "negative"),
        ("fibonaci", "mean fibonacci?"),
        ("prime", "mean primes?"),
        ("powers:1", "at least 2"),
        ("set:62d6", "spell out"),
        ("file:Cargo.toml", "spell out"),
        ("moves.txt", "file:moves.txt"),
        ("primes|", "empty"),
        ("primes,1", "'primes|1'"),
        ("all but squares", "all-but:squares"),
        ("all-but:n", "has no move"),
        ("all-but:file:Cargo.toml", "spell out"),
        ("1..99|all-but:2..99", "two files or long sets"),
    ] {
        let error = text.parse::<Game>().unwrap_err();
        assert!(error.to_string().contains(cause), "{text}: {error}");
        assert_eq!(error.kind(), ErrorKind::Input);
    }
}

#[test]
fn notes_and_errors_name_their_file_and_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("moves.txt");
    std::fs::write(&path, "Squares\n0\n1\n4\n1e30\n").unwrap();
    let (listed, notes) = Game::from_file_with_notes(&path).unwrap();
    assert_eq!(listed.finite_moves(), Some(&[1, 4][..]));
    assert_eq!(Vec::from_iter(notes.iter().map(|note| note.line())), [1, 2, 5].map(Some));
    assert!(notes.iter().all(|note| note.file() == path.to_str()));
    assert!(notes[1].to_string().ends_with("moves.txt: line 2: dropped 0, which is no move"));

    // A store's record of the name is enough to tell that the set came from a file.
    assert!(game("1,4").renamed(listed.name()).end_of_list().is_some());
    assert!(game("1,4").renamed("1,4").end_of_list().is_none());

    std::fs::write(&path, "1\n4\nnine\n").unwrap();
    let error = Game::from_file(&path).unwrap_err();
    assert_eq!((error.file(), error.line()), (path.to_str(), Some(3)));
}
