//! Holds the imports to the table of layers in `docs/architecture.md`.

use std::collections::HashMap;
use std::fs::read_to_string;
use std::path::Path;

fn is_in_a_name(symbol: char) -> bool {
    symbol.is_alphanumeric() || symbol == '_'
}

/// The first name of each path in what follows a `::`: `a` and `c` for `{a::{b}, c as d}`.
fn first_names(text: &str) -> Vec<&str> {
    let name_at = |at: usize| text[at..].trim_start().split(|c| !is_in_a_name(c)).next().unwrap();
    if !text.starts_with('{') {
        return vec![name_at(0)];
    }
    let (mut names, mut depth) = (Vec::new(), 0);
    for (at, symbol) in text.char_indices() {
        depth += i32::from(symbol == '{') - i32::from(symbol == '}');
        match (symbol, depth) {
            (_, 0) => break,
            ('{' | ',', 1) => names.push(name_at(at + 1)),
            _ => {}
        }
    }
    names
}

/// The names at the crate's root that `code` uses. Its module lies `depth` levels under the root.
fn used_from_the_root(code: &str, depth: usize) -> Vec<&str> {
    let starts = ["crate::".into(), "super::".repeat(depth)];
    let rests = starts
        .iter()
        .flat_map(|start| code.match_indices(start).map(|(at, _)| &code[at + start.len()..]));
    rests.flat_map(first_names).collect()
}

#[test]
fn every_form_of_import_is_seen() {
    let code =
        "use crate::{a::{x, y}, B as c,\n d::e}; crate::F::new(); super::super::g::h; super::i";
    assert_eq!(used_from_the_root(code, 2), ["a", "B", "d", "F", "g"]);
}

#[test]
fn each_module_imports_only_from_lower_layers() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = read_to_string(root.join("docs/architecture.md")).unwrap();
    let mut layers = HashMap::new();
    for cells in page.lines().map(|line| Vec::from_iter(line.split('|').map(str::trim))) {
        if let Some(layer) = cells.get(1).and_then(|cell| cell.parse::<u8>().ok()) {
            let names = cells[2].split('`').skip(1).step_by(2);
            layers.extend(names.map(|name| (name.split(['/', '.']).next().unwrap(), layer)));
        }
    }
    // The root's public names stand for their modules.
    let library = read_to_string(root.join("src/lib.rs")).unwrap();
    let mut exported = HashMap::from([("plots", "present")]);
    for export in library.split("\npub use ").skip(1) {
        let mut names = export.split(';').next().unwrap().split(|c| !is_in_a_name(c));
        let module = names.next().unwrap();
        exported.extend(names.filter(|name| !name.is_empty()).map(|name| (name, module)));
    }
    assert_eq!([exported["Progress"], exported["Note"]], ["run", "input"]);

    let (mut paths, mut imports) = (vec![root.join("src")], 0);
    while let Some(path) = paths.pop() {
        paths.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        let inside = path.strip_prefix(root.join("src")).unwrap().with_extension("");
        let module = inside.iter().next().unwrap_or_default().to_str().unwrap();
        let exempt = ["lib", "main", "fuzz"].contains(&module)
            || inside.to_str().unwrap().ends_with("tests");
        let Some(text) = read_to_string(&path).ok().filter(|_| !exempt) else { continue };
        let is_before_tests = |line: &&str| !matches!(*line, "#[test]" | "mod tests {");
        let lines = text.lines().take_while(is_before_tests);
        let code =
            Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//"))).join("\n");
        let depth = inside.iter().filter(|part| *part != "mod").count();
        for name in used_from_the_root(&code, depth) {
            let used = *exported.get(name).unwrap_or(&name);
            if used != module && !["", "MAX_BOUND"].contains(&name) {
                assert!(
                    layers.get(used).is_some_and(|layer| *layer < layers[module]),
                    "{} imports {name}",
                    path.display()
                );
                imports += 1;
            }
        }
    }
    assert!(imports > 100);
}

#[test]
fn only_the_command_line_prints_or_names_flags_and_commands() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut paths, mut files) = (vec![source.clone()], 0);
    while let Some(path) = paths.pop() {
        if path == source.join("cli") || path.extension().is_some_and(|ending| ending != "rs") {
            continue;
        }
        paths.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        let Ok(text) = read_to_string(&path) else { continue };
        files += 1;
        for line in text.lines() {
            let names_a_flag =
                line.split("--").skip(1).any(|rest| rest.starts_with(char::is_lowercase));
            let prints = line.contains("println!") && !line.trim_start().starts_with("//");
            assert!(
                !names_a_flag && !prints && !line.contains("`coldheap "),
                "{}: {line}",
                path.display()
            );
        }
    }
    assert!(files > 100);
}
