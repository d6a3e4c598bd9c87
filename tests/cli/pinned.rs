//! Stores that a release wrote must open in every later one. Never make these files again: for a new
//! format, add a folder. Between them they use the codecs Roaring, zstd, ranks, echoes and open slots.

use super::Desk;
use coldheap::{Game, Store, reference};
use std::path::Path;

struct Pinned {
    folder: &'static str,
    game: &'static str,
    bound: u64,
    digest: &'static str,
    nim: Option<(u64, &'static str)>,
}

const STORES: [Pinned; 5] = [
    Pinned {
        folder: "format-1/cold",
        game: "fibonacci",
        bound: 1000000,
        digest: "81753e1d4c61e8f7189a13d15cb43e65",
        nim: None,
    },
    Pinned {
        folder: "format-1/nim",
        game: "fibonacci",
        bound: 200000,
        digest: "efb2637751de2bec02e8b46262b2ad57",
        nim: Some((100000, "4c1e1c6e3e379684f951e51d021320b6")),
    },
    Pinned {
        folder: "format-1/file",
        game: "17,29,59,101,232,1017,3000,4999,20011,1000000",
        bound: 50000,
        digest: "dec0542117e2277f9029f20df4a86d5b",
        nim: Some((50000, "361a3d6b5d44dd07abed842e68625cf0")),
    },
    // 54 of its tiles are echoes of echoes.
    Pinned {
        folder: "format-2/cold",
        game: "fibonacci",
        bound: 12000000,
        digest: "c89b5b6a82d501845bdf5a0a5ffd8d27",
        nim: None,
    },
    // Version 0.1 wrote it up to 300,000, so it holds records of both formats.
    Pinned {
        folder: "format-2/raised",
        game: "fibonacci",
        bound: 600000,
        digest: "39bc0d1ee0d7929c13be29fe0de23b69",
        nim: Some((600000, "dbbda6ed90a4bda9698b0cc6d6359502")),
    },
];

#[test]
fn released_stores_open_verify_and_extend() {
    for Pinned { folder, game, bound, digest, nim } in STORES {
        let (desk, pinned) =
            (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stores").join(folder));
        std::fs::create_dir(desk.path("old")).unwrap();
        for file in pinned.read_dir().unwrap().map(Result::unwrap) {
            std::fs::write(
                desk.path("old").join(file.file_name()),
                std::fs::read(file.path()).unwrap(),
            )
            .unwrap();
        }
        let (store, moves) =
            (Store::open(desk.path("old")).unwrap(), game.parse::<Game>().unwrap());
        assert_eq!(
            (store.game(), store.bound(), &*store.digest(bound).unwrap()),
            (&moves, bound, digest)
        );
        let values = reference::nim_values(&moves.moves(0..bound + 1), bound as usize);
        let cold = (0..).zip(&values).filter(|&(_, &value)| value == 0).map(|(heap, _)| heap);
        assert!(store.cold_heaps(..).unwrap().map(Result::unwrap).eq(cold), "{folder}");
        assert_eq!(store.nim_bound(), nim.map(|(bound, _)| bound));
        if let Some((bound, digest)) = nim {
            assert_eq!(store.nim_digest(bound).unwrap(), digest);
            let stored = store.nim_values(..).unwrap().map(Result::unwrap);
            assert!(stored.eq(values[..=bound as usize].iter().copied()), "{folder}");
        }
        assert_eq!(desk.json("verify --store old")["complete"], true);

        let higher = bound + 1_000_000;
        let extended = desk.json(&format!("run --store old --nim --to {higher}"));
        let fresh = desk.json(&format!("run --store new --nim --to {higher} --game {game}"));
        for key in ["bound", "digest", "nim_digest"] {
            assert_eq!(extended[key], fresh[key], "{folder}");
        }
        assert_eq!(desk.json("verify --store old")["ok"], true);
    }
}
