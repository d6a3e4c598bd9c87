//! Files and names of games as people have them.

use super::Desk;

fn desk_with(text: &str) -> Desk {
    let desk = Desk::new();
    std::fs::write(desk.path("f"), text).unwrap();
    desk
}

const ONE_THREE_FOUR: &str = "set,preperiod,period,status\n1 3 4,0,7,proved\n";

#[test]
fn sets_from_a_spreadsheet_are_read_or_refused() {
    for text in ["\"1\",\"3\",\"4\"\n", "a,b,c\n1,3,4\n"] {
        assert_eq!(desk_with(text).text("periods --sets f"), ONE_THREE_FOUR);
    }
    for (code, text, words) in [
        (0, "a,b,c\n1,3,4\n", "f: line 1: skipped 'a,b,c' as a title"),
        (2, "a,b,c\n", "skipped 'a,b,c'"),
        (2, "1,3,#N/A\n#REF!,5,7\n2,5,7\n", "line 1: '1,3,#N/A' has a spreadsheet error"),
        (2, "3;9;1 200\n", "line 1: '3;9;1 200' is ambiguous"),
    ] {
        desk_with(text).says(code, "periods --sets f", words);
    }
}

#[test]
fn sets_come_from_standard_input() {
    let desk = desk_with("moves\n{1, 3..2^2}\n");
    let input = std::fs::File::open(desk.path("f")).unwrap();
    let output = desk.command("periods --sets -").stdin(input).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), ONE_THREE_FOUR);
    assert!(String::from_utf8_lossy(&output.stderr).contains("standard input: line 1: skipped"));
}

#[test]
fn positions_from_a_spreadsheet_are_read_or_refused() {
    let pairs = "pairs altered:f --to 3";
    desk_with("1,2,hot\n#N/A,2,cold\n").says(2, pairs, "line 2: '#N/A,2,cold' has a spreadsheet");
    let titled = desk_with("heap 1,heap 2,outcome\n2,2,cold\n");
    assert_eq!(titled.text(pairs), desk_with("2 2 cold").text(pairs));
    for line in [pairs, "pairs star:altered:f --to 3"] {
        titled.says(0, line, "f: line 1: skipped 'heap 1,heap 2,outcome' as a title");
    }
}

#[test]
fn a_column_of_values_counts_from_the_offset() {
    // The nim-values of heaps 0 to 5 when primes are taken, from OEIS A014589.
    let check = "check bfile f --sequence nim --game primes";
    for text in ["0\n0\n1\n1\n2\n2\n", "0, 0, 1, 1, 2, 2\n"] {
        let desk = desk_with(text);
        assert_eq!(desk.json(check)["verdict"], "proved");
        desk.says(0, check, "numbered from 0");
    }
    assert_eq!(
        desk_with("4\n10\n15\n").json_with(1, "check bfile f")["first_mismatch"]["index"],
        3
    );
    desk_with("0\n0\n2 1\n").says(2, check, "line 3");
}

#[test]
fn moves_are_taken_as_programs_and_papers_write_them() {
    let desk = desk_with("%1 = [1, 4, 9, 16]\n");
    let terms =
        |game: &str| desk.text(&format!("export cold --game '{game}' --terms 3 --format list"));
    assert_eq!(terms("file:f"), "2\n5\n7\n");
    for game in ["S(2,5,7)", "S = {2, 5, 7}", "SUB(2,5,7)"] {
        assert_eq!(terms(game), "1\n4\n10\n");
    }
    assert_eq!(terms("1,2^3-2"), terms("1,6"));
}

#[test]
fn a_file_that_is_cut_inside_its_last_move_is_refused() {
    let export = "export moves --game file:moves.txt --terms 2 --format data";
    for cut in [
        "1 1\n2 4\n3 9\n4 16\n5 2",
        "1\r\n4\r\n16\r\n2",
        "1, 4, 16, 2",
        "1 1\n2 4\n3 99999999999999999999\n4 2",
    ] {
        let desk = Desk::new();
        std::fs::write(desk.path("moves.txt"), cut).unwrap();
        desk.says(2, export, "end the line with a line break if that move is meant");
        std::fs::write(desk.path("moves.txt"), format!("{cut}\n")).unwrap();
        assert_eq!(desk.text(export), "1, 2\n");
    }
    for whole in ["1\n2\n16", "[1, 4, 16, 2]", "16\n1\n4\n2", "1\n4\n2 # since 2020"] {
        let desk = Desk::new();
        std::fs::write(desk.path("moves.txt"), whole).unwrap();
        assert_eq!(desk.text(export), "1, 2\n");
    }
}

#[test]
fn a_dash_between_moves_is_no_range() {
    let desk = Desk::new();
    for (game, advice) in [("1-4", "write 1..4"), ("1,3-1e3", "write 3..1000")] {
        desk.says(2, &format!("export cold --game {game} --terms 3"), advice);
    }
    for (game, only_move) in [("2^30-1", 1_073_741_823), ("2^10-3", 1021), ("1e6-1", 999_999)] {
        assert_eq!(game.parse::<coldheap::Game>().unwrap().moves(0..1 << 31), [only_move]);
    }
}

#[test]
fn only_a_near_name_is_suggested() {
    let desk = Desk::new();
    for line in ["export cold --game padovan --terms 3", "pairs chess --to 3", "pairs nim --to 3"] {
        let message = String::from_utf8(desk.expect(2, line).stderr).unwrap();
        assert!(message.contains("coldheap games") && !message.contains("mean"), "{message}");
    }
    desk.says(2, "export cold --game fib --terms 3", "did you mean fibonacci?");
    desk.says(2, "export cold --game triangle --terms 3", "did you mean triangular?");
    desk.says(2, "pairs whytoff --to 3", "did you mean wythoff?");
}
