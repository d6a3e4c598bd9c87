use crate::Desk;
use serde_json::json;

/// Roland Bacher's figures, from MathOverflow question 455779.
#[test]
fn published_gaps_and_odd_terms() {
    let desk = Desk::new();
    assert_eq!(desk.json("stats --terms 100000")["odd_terms"], 384);
    let stats = desk.json("stats --terms 9999");
    let gaps =
        ["4", "6", "7", "9", "10", "11", "12"].map(|gap| stats["gaps"][gap].as_u64().unwrap());
    assert_eq!(gaps, [3445, 5467, 40, 57, 498, 10, 121]);
    assert_eq!(stats["largest_gap"], 54);
}

#[test]
fn rows_stand_alone_and_add_up() {
    let desk = Desk::new();
    let stats = desk.json("stats --to 1e6 --nim --by teeth");
    assert_eq!([&stats["rows"][4]["from"], &stats["rows"][4]["cumulative"]["terms"]], [144, 112]);
    assert_eq!(stats["nim"][6]["first"], 144);
    assert_eq!(
        stats["nim"]
            .as_array()
            .unwrap()
            .iter()
            .map(|class| class["count"].as_u64().unwrap())
            .sum::<u64>(),
        1_000_001
    );
    let csv = desk.text("stats --to 1e6 --by decade --format csv");
    assert!(csv.lines().last().unwrap().starts_with("100001,1000000,147895,"), "{csv}");
    for bound in [0, 1] {
        assert_eq!(
            desk.json(&format!("stats --to {bound} --nim --by decade --digits 5"))["last_term"],
            json!(null)
        );
        desk.expect(4, &format!("check density --game squares --to {bound}"));
        desk.expect(4, &format!("check equidistribution --to {bound}"));
    }
}

/// The digit counts are those of sen-ltd/subtract-a-square, less heap 0.
#[test]
fn no_count_is_said_to_outgrow_the_heaps() {
    let desk = Desk::new();
    desk.text("run --to 1e6");
    let law = &desk.json("stats")["growth"]["terms"];
    assert_eq!([&law["exponent"], &law["constant"]], [1.0, 0.165109]);
    assert!(desk.text("stats").contains("with the density 0.165109"));
    assert!(desk.text("compare fibonacci.coldheap").contains(" linear "));
    // The far move keeps the period of `lucas` from being proved.
    let level = desk.expect(4, "check density --game lucas|10^18 --to 1e7").stdout;
    let level = String::from_utf8(level).unwrap();
    assert!(level.contains("whole rows have the same peak"), "{level}");
}

#[test]
fn the_heaps_of_each_nim_value_are_counted_by_residue() {
    let (desk, moduli, heaps) = (Desk::new(), [2, 3, 15, 64], 32_769..=300_002);
    for (game, code) in [("fibonacci", 1), ("2,5,7", 1), ("1..40,99", 0)] {
        let moves = game.parse::<coldheap::Game>().unwrap().moves(0..300_003);
        let values = coldheap::reference::nim_values(&moves, 300_002);
        desk.text(&format!("run --nim --to 4e5 --game {game}"));
        let check = format!(
            "check equidistribution --nim --game {game} --moduli 2,3,15,64 --from 32769 --to 300002"
        );
        let found = desk.json_with(code, &check);
        let mut counted = 0;
        for class in found["nim"].as_array().unwrap() {
            for (place, modulus) in moduli.into_iter().enumerate() {
                let mut counts = vec![0; modulus];
                let members = heaps.clone().filter(|&heap| class["value"] == values[heap]);
                members.for_each(|heap| counts[heap % modulus] += 1);
                assert_eq!(class["moduli"][place]["counts"], serde_json::json!(counts), "{game}");
            }
            counted += class["heaps"].as_u64().unwrap();
        }
        assert_eq!(counted, heaps.clone().count() as u64);
        for shard in 0..3 {
            std::fs::write(
                desk.path(&format!("{shard}.json")),
                desk.text(&format!("{check} --shard {shard}/3")),
            )
            .unwrap();
        }
        assert_eq!(desk.json_with(code, "merge 0.json 1.json 2.json"), found);
    }
    // The terms fall evenly, but the highest nim-values have too few heaps to tell.
    desk.text("check equidistribution --moduli 3");
    desk.expect(4, "check equidistribution --moduli 3 --nim");
}

#[test]
fn squares_lean_in_base_five() {
    let desk = Desk::new();
    let stats = desk.json("stats --game squares --to 2^20-1 --digits 5");
    assert_eq!(stats["digits"][0]["counts"], json!([5909, 8, 7257, 35, 1211]));
    assert!((stats["growth"]["terms"]["exponent"].as_f64().unwrap() - 0.70).abs() < 0.01);
    for (modulus, code) in [(7, 0), (5, 1), (13, 1)] {
        desk.expect(
            code,
            &format!("check equidistribution --game squares --to 1e6 --moduli {modulus}"),
        );
    }
}

#[test]
fn fibonacci_is_even_modulo_odd_numbers_and_keeps_its_bound() {
    let desk = Desk::new();
    assert_eq!(desk.json("check equidistribution --to 1e8")["verdict"], "supported");
    let lopsided = desk.json_with(1, "check equidistribution --to 1e6 --moduli 4");
    assert_eq!(lopsided["moduli"][0]["counts"], json!([81883, 579, 82042, 605]));
    assert_eq!(desk.json("check density --to 1e6")["teeth"][5]["from"], 2584);
}
