//! Files as people save them, and those that could mean two things.

use super::moves;
use super::pairs::{Cell, Pair, entries, pairs};
use super::positions::positions;
use super::sets::SetLines;
use crate::Result;
use proptest::prelude::*;

/// UTF-8 without and with a byte-order mark, and UTF-16 with one, in both byte orders.
fn encodings(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{text}");
    let wide = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect();
    [text.into(), marked.clone().into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)]
}

fn sets(bytes: &[u8]) -> Result<Vec<Vec<u64>>> {
    let mut lines = SetLines::new(std::io::Cursor::new(bytes.to_vec()));
    std::iter::from_fn(|| lines.next_set().transpose()).map(|set| Ok(set?.1)).collect()
}

/// The index and the value of each entry, with values alone numbered from 5.
fn numbered(bytes: &[u8]) -> Result<Vec<(i64, Cell)>> {
    let mut found = Vec::new();
    entries(bytes, 5, |pair| {
        found.push((pair.index, pair.value));
        Ok(())
    })?;
    Ok(found)
}

#[test]
fn every_form_gives_the_same_moves() {
    for text in [
        "1\n4\n100\n",
        "Squares × 1\r\n\r\n1\r\n4 # two\r\n100 // ten",
        "# A000290\r0 0\r1 1\r2 4\r3 100\r",
        "\"n\";\"a(n)\"\n\"1\";\"1\";\n\"2\";\"4\";\n\"3\";\"100\";\n",
        "-1,1\n0,4\n1,100\n2,99999999999999999999999\n",
        "0,\u{a0}1, 4, 100, …",
        "moves = [\n  1, 4,\n  100,\n]",
        "array([  1,   4,\n  100], dtype=uint64)",
        "[  1.   4.\n 100.]",
        "[np.int64(1), np.int64(4), np.int64(100)]",
        "frozenset({1, 4, 100})",
        "%I A000290 M3356\n%S A000290 0,1,4,\n%T A000290 100\n%N A000290 Squares",
        "A000290 ,0,1,4,100,",
        "0 1 4\n100",
        "Jan 1, 2020\n1\n4\n100",
        "? select(issquare, v)\n%1 = [1, 4, 100]",
        "? v = [1, 4, 100]\n%12 = [1, 4, 100]",
        "%2 = Vecsmall([1, 4, 100])",
        "```text\n1\n4\n100\n```",
        "1.0\n4.000000000000000000e+00\n1e2",
    ] {
        for bytes in encodings(text) {
            assert_eq!(moves(&bytes).expect(text).0, [1, 4, 100], "{text}");
        }
    }
    assert_eq!(moves(b"1 2").unwrap().0, [1, 2]);
}

#[test]
fn each_refusal_names_its_line_and_cause() {
    for (text, cause) in [
        ("1\n1,000\n", "line 2: '1,000' is ambiguous"),
        ("1\r\n1 500\r\n", "line 2: '1 500' is ambiguous"),
        ("1,500\n2,500\n", "line 1: '1,500' is ambiguous"),
        ("1, 2, 1,500", "ambiguous"),
        ("1,5;2,5", "ambiguous"),
        ("1\n1.000", "line 2: '1.000' is ambiguous"),
        ("1 1\n2 4\n4 16", "line 3: '4 16' is ambiguous"),
        ("1 1\n2 4\n3", "line 3"),
        ("1,1,1\n2,4,8\n3,9,27", "table"),
        ("1\n1.23457E+11", "rounded"),
        ("1\n2.5", "line 2: '2.5' is not a whole"),
        ("1 1\n2 -4", "line 2: a value is negative"),
        ("1\nfour\n9", "line 2: 'four' is not a number"),
        ("1\n#N/A\n9", "line 2"),
        ("[1 2 ... 8 9]", "'...' hides"),
        ("[(1, 1), (2, 4)]", "flat list"),
        ("[1, 2,", "never closed"),
        ("range(1, 9)", "empty"),
        ("0", "empty"),
        ("NaN\n4", "line 1"),
        ("about 1,4\n2,10\n3,14", "line 1: 'about' is not a number"),
        ("PK\x03\x04\0\0", "not a text file"),
    ] {
        let message = moves(text.as_bytes()).expect_err(text).to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn pairs_keep_their_lines() {
    let mut found = Vec::new();
    let visit = |Pair { line, index, value }| {
        found.push((line, index, value));
        Ok(())
    };
    pairs(b"# c\n1 4\n\n7 -2\n", visit).unwrap();
    assert_eq!(found, [(2, 1, Cell::Value(4)), (4, 7, Cell::Negative(2))]);
}

#[test]
fn every_form_gives_the_same_sets() {
    for text in [
        "1 2 3\n5 1021",
        "move 1,move 2,move 3\r\"1\",\"2\",\"3\"\r,,\r\"5\",\"1021\",\"\"\r",
        "Mes jeux préférés\r\n{1..3} # small\r\n{5, 2^10-3} // large\r\n",
        "1 .. 3\n5, 2^10 - 3",
        "1..=3\n5;2**10-3;",
        "[[1, 2, 3],\n [5, 1021]]",
        "S = {1, 2, 3}\nT = {5, 1_021}",
        "S(1,2,3)\nfrozenset({5, 1021})",
        "%1 = [1, 2, 3]\n%2 = [5, 1021]",
        "1.0\t2.0\t3.0\u{2028}5\t1021",
    ] {
        for bytes in encodings(text) {
            assert_eq!(sets(&bytes).expect(text), [vec![1, 2, 3], vec![5, 1021]], "{text}");
        }
    }
}

#[test]
fn a_doubtful_set_is_refused() {
    for (text, cause) in [
        ("3;9;1 200", "line 1: '3;9;1 200' is ambiguous"),
        ("3,9,\"1,200\"", "ambiguous"),
        ("3;1.200", "ambiguous"),
        ("{1, 2,\n3}", "line 1: '{1, 2,' has a bracket that is not closed"),
        ("{1, 2} {3}", "flat list"),
        ("1\n{}", "line 2: '{}' has empty"),
        ("1, 2, ...", "cannot be continued"),
        ("1\n1-4", "line 2: '1-4' has a dash"),
        ("2007-05-02", "date"),
        ("5 -3", "negative"),
        ("l,3,4\n2,5", "line 1: 'l' is not a number"),
        ("1,1e30", "too large"),
        ("1..1e7,1..1e7", "limit"),
        (&"1,".repeat((1 << 23) + 1), "line 1: the line's length in bytes is past the limit"),
    ] {
        let message = sets(text.as_bytes()).expect_err(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_stream_counts_its_lines_across_blocks() {
    // The lines have 5 bytes, so some block of 2^16 bytes ends at each place in a line.
    for line in ["1,2\r\n", "1, 2\r", "1, 2\n", "1#é\n"] {
        for bytes in encodings(&(line.repeat(70_000) + "x")) {
            let message = sets(&bytes).unwrap_err().to_string();
            assert!(message.starts_with("line 70001: 'x'"), "{message}");
        }
    }
}

#[test]
fn every_form_gives_the_same_positions() {
    for text in [
        "3 500 cold\n1 2 hot",
        "Changes\r\nheap 1,heap 2,outcome\r\n3,500,\"Cold\"\r\n1,2,HOT,\r\n",
        "x y cold\r(3, 500) cold // new\r(1, 2), hot\r",
        "3.0;5e2;cold\n1;2^1;hot",
    ] {
        for bytes in encodings(text) {
            let found = positions(&bytes, 500).expect(text).0;
            assert_eq!(found, [((1, 2), false), ((3, 500), true)].into(), "{text}");
        }
    }
    for line in ["3 5", "cold", "3 cold 5", "1..2 cold", "1 2 hot cold", "1 501 hot", "-1 2 hot"] {
        let message = positions(format!("0 0 cold\n{line}").as_bytes(), 500).expect_err(line);
        assert!(message.to_string().starts_with("line 2"), "{message}");
    }
    for text in ["l,2,cold\n3,5,hot", "about 1,2,cold\n3,5,hot"] {
        let message = positions(text.as_bytes(), 500).expect_err(text).to_string();
        assert!(message.starts_with("line 1"), "{message}");
    }
}

#[test]
fn values_alone_are_numbered() {
    let expected = [(5, Cell::Value(0)), (6, Cell::Value(0)), (7, Cell::Value(1))];
    for text in ["5 0\n6 0\n7 1", "nim\n0\n0\n1", "0, 0, 1", "A000004 ,0,0,1,", "[0, 0,\n1]"] {
        assert_eq!(numbered(text.as_bytes()).expect(text), expected, "{text}");
    }
    assert_eq!(numbered(b"%S A000004 0,0,1,\n%T A000004 1,2").unwrap().len(), 5);
    for text in ["0\n1 0", "1 0\n0", "1\n1,500", "1,4,7\n2,10,9", "1,4,7,\n2,10,9,", "0,0,1\n4 1"] {
        let message = numbered(text.as_bytes()).expect_err(text).to_string();
        assert!(message.starts_with("line 2"), "{text}: {message}");
    }
}

#[test]
fn all_four_kinds_of_file_treat_faults_alike() {
    type Reader = fn(&[u8]) -> Result<()>;
    let kinds: [(Reader, &[u8]); 4] = [
        (|bytes| moves(bytes).map(drop), b"4"),
        (|bytes| numbered(bytes).map(drop), b"1,4"),
        (|bytes| sets(bytes).map(drop), b"1,4"),
        (|bytes| positions(bytes, 9).map(drop), b"1,4,hot"),
    ];
    for (read, line) in kinds {
        let refuses = |parts: &[&[u8]], cause: &str| {
            let message = read(&parts.concat()).expect_err(cause).to_string();
            assert!(message.contains(cause), "{message}");
        };
        read(&[b"\xc9tude 1 des carr\xe9s\n", line, b" # \xe9\n"].concat()).unwrap();
        refuses(&[b"\xa0", line], "not UTF-8");
        refuses(&[line, b"\n1\xa0200"], "line 2: '1\u{fffd}200' has a byte that is not UTF-8");
        for cell in ["#N/A", "#REF!", "#SPILL!", "#WERT!", "#NV", "#####"] {
            refuses(&[line, b",", cell.as_bytes()], "spreadsheet error");
            refuses(&[line, b"\n", cell.as_bytes(), b",2"], "spreadsheet error");
        }
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            let wide: Vec<u8> = line.iter().flat_map(|&byte| unit(byte.into())).collect();
            refuses(&[&wide], "UTF-16 without a byte-order mark; save it as UTF-8");
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(5000))]

    #[test]
    fn nothing_panics(text in "([-0-9 ,;.eE+_#%SA=é…'\"\r\n\\[\\]()]|np.int\\(|000){0,24}", bytes: Vec<u8>) {
        for bytes in [text.as_bytes(), &bytes] {
            let _ = (moves(bytes), numbered(bytes), sets(bytes), positions(bytes, 9));
        }
    }
}

#[test]
fn full_width_digits_and_commas_read_as_plain_ones() {
    assert_eq!(sets("１，３，１９\n".as_bytes()).unwrap(), [[1, 3, 19]]);
}
