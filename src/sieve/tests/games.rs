//! Games by formula, union and complement, through the sieve, the store and the verifier.

use crate::base::bits::TILE_HEAPS;
use crate::base::wording::joined;
use crate::game::{LISTED_DENSE_END, LISTED_PRIMES_END, MAX_STORED_VALUE};
use crate::run::Run;
use crate::run::tests::{assert_values, reference};
use crate::verify::{Scope, verify};
use crate::{Cause, Control, Game, Store};
use proptest::collection::vec;
use proptest::prelude::*;

fn game(text: &str) -> Game {
    text.parse().unwrap()
}

fn is_verified(store: &Store) -> bool {
    verify(store, Scope::whole(), &Control::new()).unwrap().ok
}

fn any_part() -> impl Strategy<Value = String> {
    prop_oneof![
        vec(1..60u64, 1..4).prop_map(|moves| joined(moves, ",")),
        (1..9, -9..9).prop_map(|(a, b)| format!("{a}n^2+{b}")),
        (30..90, 0..30).prop_map(|(a, b)| format!("{a}n+{b}")),
        (500..3000).prop_map(|radicand| format!("floor(n*sqrt({radicand}))")),
        (1..4, 1..4, 2..9).prop_map(|(a, b, second)| format!("rec:{a},{b}:1,{second}")),
        prop::sample::select(&["primes", "cubes", "pell"]).prop_map(String::from),
    ]
}

proptest! {
    #![proptest_config(crate::seeded(16))]

    #[test]
    fn unions_and_complements_agree_with_the_reference(parts in vec(any_part(), 1..4)) {
        let bound = TILE_HEAPS + 77;
        let mut moves: Vec<u64> = parts.iter().flat_map(|part| game(part).moves(0..bound + 1)).collect();
        moves.sort_unstable();
        moves.dedup();
        let union = game(&parts.join(" | "));
        prop_assert_eq!(&union.moves(0..bound + 1), &moves);
        let store = Run::new(union.clone()).to(bound).nim(true).chunk_tiles(1).in_memory().unwrap();
        assert_values(&store, &reference(&union, bound));
        prop_assert!(is_verified(&store));

        let complement = game(&format!("all-but:{union}"));
        let store = Run::new(complement).to(bound).chunk_tiles(1).in_memory().unwrap();
        let mut cold = Vec::new();
        for heap in 0..=bound {
            if cold.iter().all(|earlier| moves.binary_search(&(heap - earlier)).is_ok()) {
                cold.push(heap);
            }
        }
        prop_assert!(store.cold_heaps(..).unwrap().map(Result::unwrap).eq(cold));
        prop_assert!(is_verified(&store));
    }
}

/// Past the end of the list the sieve and the verifier make the moves by pages. In each game here, a
/// paged move is the only one that makes some heap hot.
#[test]
fn paged_moves_are_solved_and_verified() {
    for (text, listed_end) in [
        ("all-but:squares", LISTED_DENSE_END),
        ("all-but:primes|2,4", LISTED_DENSE_END),
        ("primes-1|powers:3|2^24+1001", LISTED_PRIMES_END),
    ] {
        let (paged, bound) = (game(text), listed_end + 300_077);
        let solved = |game: Game| Run::new(game).to(bound).in_memory().unwrap();
        let listed_under = |end| Game::from_moves(paged.moves(0..end)).unwrap();
        let store = solved(paged.clone());
        assert_eq!(
            store.digest(bound).unwrap(),
            solved(listed_under(bound + 1)).digest(bound).unwrap()
        );
        assert!(is_verified(&store), "{text}");
        assert!(!is_verified(&solved(listed_under(listed_end).posing_as(&paged))), "{text}");
    }
}

#[test]
fn nim_values_are_stored_up_to_their_limit_and_refused_past_it() {
    let (nim, last) = (Run::new(game("n")).nim(true), u64::from(MAX_STORED_VALUE));
    let store = nim.clone().to(last).in_memory().unwrap();
    assert!(store.nim_values(..).unwrap().map(Result::unwrap).eq(0..=MAX_STORED_VALUE));
    let error = nim.to(1_000_000_000).in_memory().unwrap_err();
    assert!(matches!(error.cause(), Cause::PastLimit { limit, .. } if *limit == last), "{error}");
}
