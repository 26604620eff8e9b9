//! No module of the engine's crates, or of the studio, uses one that uses it, however indirectly.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

const CRATES: [&str; 5] = ["crates/agent", "crates/workspace", "crates/verify", "crates/core", "apps/studio"];

/// For each top-level module, those that it uses.
type Graph = BTreeMap<String, BTreeSet<String>>;

/// Returns the code of a module's file or folder, without its comments and its tests.
fn code_in(path: &Path) -> String {
    if path.is_dir() {
        return path.read_dir().unwrap().map(|entry| code_in(&entry.unwrap().path())).collect();
    }
    if path.extension().is_none_or(|ending| ending != "rs") || path.ends_with("tests.rs") {
        return String::new();
    }
    let text = std::fs::read_to_string(path).unwrap();
    let code = text.split("\n#[cfg(test)]").next().unwrap();
    code.lines().filter(|line| !line.trim_start().starts_with("//")).map(|line| format!("{line}\n")).collect()
}

/// `modules` holds each one's code. A name that `root` exports stands for the module that it comes from.
fn graph_of(root: &str, modules: &BTreeMap<String, String>) -> Graph {
    let word = Regex::new(r"\w+").unwrap();
    let mut homes: BTreeMap<&str, &str> = modules.keys().map(|name| (name.as_str(), name.as_str())).collect();
    for export in Regex::new(r"use (?:self::|crate::)?(\w+)::([^;]+);").unwrap().captures_iter(root) {
        let (_, [module, names]) = export.extract();
        if modules.contains_key(module) {
            for name in word.find_iter(names) {
                homes.entry(name.as_str()).or_insert(module);
            }
        }
    }

    let path = Regex::new(r"\bcrate::(\{[^;]*\}|\w+)").unwrap();
    let mut graph = Graph::new();
    for (module, code) in modules {
        let used = graph.entry(module.clone()).or_default();
        for found in path.captures_iter(code) {
            let names = word.find_iter(found.get(1).unwrap().as_str());
            used.extend(names.filter_map(|name| homes.get(name.as_str())).map(|home| (*home).to_owned()));
        }
        used.remove(module);
    }
    graph
}

/// Takes away each module that uses none of the others, or that none uses. What is left is in a cycle.
fn in_cycles(mut graph: Graph) -> Graph {
    loop {
        let before = graph.clone();
        graph.retain(|module, used| {
            used.retain(|other| before.contains_key(other));
            !used.is_empty() && before.values().any(|others| others.contains(module))
        });
        if graph == before {
            return graph;
        }
    }
}

#[test]
fn the_modules_of_the_engine_and_the_studio_have_no_cycle() {
    let mut cycles = BTreeMap::new();
    for name in CRATES {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name).join("src");
        let mut modules = BTreeMap::<String, String>::new();
        for entry in source.read_dir().unwrap() {
            let path = entry.unwrap().path();
            let module = path.file_stem().unwrap().to_str().unwrap().to_owned();
            modules.entry(module).or_default().push_str(&code_in(&path));
        }
        let root = modules.remove("lib").or(modules.remove("main")).unwrap();
        let graph = graph_of(&root, &modules);
        assert!(graph.values().any(|used| !used.is_empty()), "nothing was read in {name}");
        cycles.insert(name, in_cycles(graph));
    }
    cycles.retain(|_, modules| !modules.is_empty());
    assert!(cycles.is_empty(), "{cycles:?}");
}

#[test]
fn a_cycle_is_found_through_a_name_at_the_root() {
    let modules = [
        ("a", "use crate::b::B;"),
        ("b", "use crate::{C, Other};"),
        ("c", "crate::a::run()"),
        ("d", "use crate::a;"),
    ];
    let modules = modules.map(|(name, code)| (name.to_owned(), code.to_owned())).into();
    assert_eq!(
        Vec::from_iter(in_cycles(graph_of("pub use c::{C, D};", &modules)).into_keys()),
        ["a", "b", "c"]
    );
    assert!(in_cycles(graph_of("", &modules)).is_empty());
}
