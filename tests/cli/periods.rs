//! `check period` and `periods`.

use crate::Desk;
use serde_json::json;

#[test]
fn published_periods_are_proved() {
    let desk = Desk::new();
    for (game, preperiod, period) in [
        // OEIS A389689 and A389690.
        ("1,2,3", Some(0), 4),
        ("2,3 --nim", Some(0), 5),
        ("3", Some(0), 6),
        ("1,4,10", Some(11), 11),
        ("1,4,10 --nim", Some(16), 11),
        // OEIS A242079 and A242080.
        ("1,4,12,28,73 --nim", None, 74),
        ("1,4,12,28,73,163,343,867,1915,4011,8203 --nim", None, 8204),
        // Flammenkamp 1997, as quoted by others.
        ("1,8,22,23", Some(349), 118),
        ("1,3,12,21,23,24", None, 1107),
        ("4,10,15,20,26,30", None, 5296),
        ("4,10,13,19,23", None, 422),
        // Althöfer and Bültermann 1995.
        ("2,8,25,33", None, 675),
        ("4,16,49,65", None, 4453),
        ("13,52,157,209", None, 131_938),
        ("26,104,313,417", None, 1_019_643),
    ] {
        let found = desk.json(&format!("check period --game {game}"));
        assert_eq!(
            (&found["verdict"], &found["period"]),
            (&json!("proved"), &json!(period)),
            "{game}"
        );
        assert!(preperiod.is_none_or(|preperiod| found["preperiod"] == preperiod), "{game}");
    }
}

#[test]
fn the_longest_periods_are_a389689() {
    let desk = Desk::new();
    let terms = [2, 4, 6, 8, 10, 12, 22, 25, 28, 45, 54, 61, 76, 94, 168, 168, 204, 314];
    for (term, n) in terms.into_iter().zip(1..) {
        let found = desk.json(&format!("periods --max-move {n} --top 1"));
        assert_eq!(found["rows"][0]["period"], term, "a({n})");
    }
}

#[test]
fn lists_are_read_as_people_save_them() {
    let desk = Desk::new();
    let list = "\u{feff}# sets\r\n{10, 4, 1}\r\n\r\n2 3 3 # repeats\r\n1,8,22,23";
    std::fs::write(desk.path("sets"), list).unwrap();
    assert_eq!(
        desk.text("periods --sets sets --limit 100"),
        "set,preperiod,period,status\n1 4 10,11,11,proved\n2 3,0,5,proved\n1 8 22 23,,,unresolved\n"
    );
    std::fs::write(desk.path("sets"), "1,2\n0,3\n").unwrap();
    desk.says(2, "periods --sets sets", "line 2: 0 is no move");
}

#[test]
fn what_cannot_be_answered_says_why() {
    let desk = Desk::new();
    assert!(desk.json_with(4, "check period --game 1,8,22,23 --limit 489")["holds"].is_null());
    assert!(desk.json_with(4, "check period --game squares")["holds"].is_null());
    desk.says(2, "check period --game 1,1e15 --limit 1e18", "--memory");
    desk.says(2, "periods --max-move 65", "too many to number");
    desk.says(2, "periods --max-move 200 --size 100", "too many to number");
    desk.says(2, "periods --max-move 5 --size 6", "from 1 to 5");
    desk.says(2, "periods --max-move 5 --top 0", "--top");
}
