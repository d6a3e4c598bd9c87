//! Holds the source to the layout that `docs/architecture.md` describes.

use std::collections::{BTreeMap, HashMap};
use std::fs::read_to_string;
use std::path::{Path, PathBuf};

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

/// Each Rust file under `src`, by its path from there, with its text.
fn sources() -> Vec<(PathBuf, String)> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut paths, mut files) = (vec![source.clone()], Vec::new());
    while let Some(path) = paths.pop() {
        paths.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        if path.extension().is_some_and(|ending| ending == "rs") {
            files
                .push((path.strip_prefix(&source).unwrap().into(), read_to_string(&path).unwrap()));
        }
    }
    assert!(files.len() > 100);
    files
}

fn is_for_tests(path: &Path) -> bool {
    path.with_extension("").iter().any(|part| part == "tests" || part == "fuzz")
}

/// The same without tests and comments.
fn product_code() -> BTreeMap<PathBuf, String> {
    let code_of = |text: &str| {
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//"))).join("\n")
    };
    let files = sources().into_iter().filter(|(path, _)| !is_for_tests(path));
    files.map(|(path, text)| (path, code_of(&text))).collect()
}

/// For each name that `code` passes on, the first module of its path.
fn passed_on(code: &str) -> HashMap<&str, &str> {
    let mut modules = HashMap::new();
    for import in code.split("use ").skip(1) {
        let mut names = import.split(';').next().unwrap().split(|c| !is_in_a_name(c));
        let module = names.next().unwrap();
        modules.extend(names.filter(|name| !name.is_empty()).map(|name| (name, module)));
    }
    modules
}

#[test]
fn each_folder_imports_only_from_lower_layers() {
    let page =
        read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/architecture.md")).unwrap();
    let mut layers = HashMap::new();
    for cells in page
        .split("\n## ")
        .find(|part| part.starts_with("The source"))
        .unwrap()
        .lines()
        .map(|line| Vec::from_iter(line.split('|').map(str::trim)))
    {
        if let Some(layer) = cells.get(1).and_then(|cell| cell.parse::<u8>().ok()) {
            let names = cells[2].split('`').skip(1).step_by(2);
            layers.extend(names.map(|name| (name.split(['/', '.']).next().unwrap(), layer)));
        }
    }
    let files = product_code();
    let exported = passed_on(&files[Path::new("lib.rs")]);
    assert_eq!([exported["Progress"], exported["Note"]], ["base", "input"]);
    for (path, code) in files.iter().filter(|(path, _)| path.iter().count() > 1) {
        let folder = path.iter().next().unwrap().to_str().unwrap();
        let depth = path.iter().filter(|part| *part != "mod.rs").count();
        for name in used_from_the_root(code, depth) {
            let used =
                if layers.contains_key(name) { name } else { exported.get(name).unwrap_or(&name) };
            let is_lower = layers.get(used).is_some_and(|layer| *layer < layers[folder]);
            let is_allowed = is_lower || used == folder || ["", "MAX_BOUND"].contains(&name);
            assert!(is_allowed, "{} imports {name}", path.display());
        }
    }
}

#[test]
fn the_files_of_a_folder_import_each_other_in_no_circle() {
    let files = product_code();
    let mut imports: BTreeMap<&Path, Vec<PathBuf>> = BTreeMap::new();
    for (path, code) in files.iter().filter(|(path, _)| !path.ends_with("mod.rs")) {
        let exported = files.get(&path.with_file_name("mod.rs")).map(|code| passed_on(code));
        let file_of = |name: &str| {
            let module = exported.as_ref().and_then(|names| names.get(name).copied());
            path.with_file_name(format!("{}.rs", module.unwrap_or(name)))
        };
        imports.insert(
            path,
            code.split("super::").skip(1).flat_map(first_names).map(file_of).collect(),
        );
    }
    assert!(imports[Path::new("sieve/guess.rs")].contains(&"sieve/chunk.rs".into()));
    // Take away the files that import none of those left, until only circles remain.
    loop {
        let left: Vec<&Path> = imports.keys().copied().collect();
        imports.retain(|_, used| used.iter().any(|file| left.contains(&file.as_path())));
        if imports.len() == left.len() {
            break assert!(left.is_empty(), "a circle is among {left:?}");
        }
    }
}

#[test]
fn a_test_stands_in_a_module_called_tests() {
    for (path, text) in sources().into_iter().filter(|(path, _)| !is_for_tests(path)) {
        let before_that = text.split("\nmod tests {").next().unwrap();
        assert!(!before_that.contains("#[test]"), "{}", path.display());
    }
}

#[test]
fn only_the_command_line_prints_or_names_flags_and_commands() {
    for (path, text) in sources().into_iter().filter(|(path, _)| !path.starts_with("cli")) {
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
}
