use std::collections::BTreeSet;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value;

use crate::{Outputs, Place, Tool};

/// Each string in `value`, with its JSON pointer and the name of its field.
fn strings<'a>(
    value: &'a Value,
    pointer: String,
    field: &'a str,
    found: &mut Vec<(String, &'a str, &'a str)>,
) {
    match value {
        Value::String(text) => found.push((pointer, field, text)),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(at, item)| strings(item, format!("{pointer}/{at}"), field, found)),
        Value::Object(fields) => {
            fields.iter().for_each(|(key, item)| strings(item, format!("{pointer}/{key}"), key, found))
        }
        _ => {}
    }
}

/// Found without the rules: every string that repeats an id or a key from elsewhere.
fn references(outputs: &Outputs) -> Vec<(Tool, String)> {
    let (values, mut all) = (Tool::ALL.map(|tool| outputs.get(tool).unwrap()), Vec::new());
    for (tool, value) in Tool::ALL.into_iter().zip(&values) {
        let mut found = Vec::new();
        strings(value, String::new(), "", &mut found);
        all.extend(found.into_iter().map(|found| (tool, found)));
    }
    let declares = |field: &str| ["id", "key"].contains(&field);
    let ids: BTreeSet<_> =
        all.iter().filter(|(_, (_, field, _))| declares(field)).map(|(_, (.., text))| *text).collect();
    all.retain(|(_, (_, field, text))| {
        ids.contains(text) && !declares(field) && !["kind", "outcome", "on", "input"].contains(field)
    });
    all.into_iter().map(|(tool, (pointer, ..))| (tool, pointer)).collect()
}

#[test]
fn breaking_any_one_reference_breaks_an_edge_of_its_tool() {
    for example in ["design", "defence"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/game").join(example);
        let whole = Place::find(&folder).unwrap().load().unwrap().outputs;
        let references = references(&whole);
        assert!(whole.faults().is_empty() && references.len() > 150, "{}", references.len());
        for (seed, (tool, pointer)) in (0..).zip(references) {
            let mut runner =
                TestRunner::new(Config { cases: 2, rng_seed: RngSeed::Fixed(seed), ..Config::default() });
            let outcome = runner.run(&"[a-z]{0,3}(_x|X|é| |/)[a-z]{0,3}", |wrong| {
                let (mut outputs, mut output) = (whole.clone(), whole.get(tool).unwrap());
                *output.pointer_mut(&pointer).unwrap() = wrong.clone().into();
                outputs.set(tool, output).unwrap();
                let names_it = |fault: &crate::Fault| {
                    [fault.from, fault.to].contains(&tool) && fault.problem.contains(&wrong)
                };
                prop_assert!(outputs.faults().iter().any(names_it), "{example}: {tool}{pointer}");
                Ok(())
            });
            outcome.unwrap();
        }
    }
}
