//! Reading the JSON that linters and test runners print.

use std::sync::LazyLock;

use frontagent_text::shorten;
use regex::Regex;
use serde_json::Value;

use super::output::Reported;
use crate::{Locator, Problem};

const MOST_CAUSE_BYTES: usize = 900;

/// The JSON value that begins with `start`, among whatever else was printed.
fn json_in(log: &str, start: &str) -> Option<Value> {
    // The shell breaks a very long line, and JSON needs none of its line breaks.
    let text = log[log.find(start)?..].replace('\n', "");
    serde_json::Deserializer::from_str(&text).into_iter().next()?.ok()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn finding(file: &str, line: &Value, rule: &str, message: &str, locator: &Locator) -> Reported {
    let file = locator.shorten_paths(file);
    let line = line.as_u64().map(|line| line as usize);
    let summary = locator.shorten_paths(message.lines().next().unwrap_or_default());
    let mut problem = Problem::in_file(file.trim_start_matches("./"), line, "");
    let named = if rule.is_empty() || summary.contains(rule) { String::new() } else { format!(" [{rule}]") };
    problem.message = format!("{}: {summary}{named}", problem.place().unwrap_or_default());
    Reported { key: format!("{rule} {}", summary.replace(|c: char| c.is_ascii_digit(), "")), problem }
}

/// `None` if the linter printed no report, as when it could not start.
pub(super) fn eslint(log: &str, locator: &Locator, denies_warnings: bool) -> Option<Vec<Reported>> {
    let report = json_in(log, "[{\"filePath\"")?;
    let mut found = Vec::new();
    for file in items(&report) {
        for message in items(&file["messages"]) {
            // A file that the config ignores gets a warning with no rule.
            if message["severity"] == 2 || denies_warnings && message["ruleId"].is_string() {
                found.push(finding(
                    text(&file["filePath"]),
                    &message["line"],
                    text(&message["ruleId"]),
                    text(&message["message"]),
                    locator,
                ));
            }
        }
    }
    Some(found)
}

pub(super) fn oxlint(log: &str, locator: &Locator, denies_warnings: bool) -> Option<Vec<Reported>> {
    let Some(report) = json_in(log, "{ \"diagnostics\"") else {
        return log.contains("No files found").then(Vec::new);
    };
    let serious =
        items(&report["diagnostics"]).filter(|found| denies_warnings || found["severity"] == "error");
    let read = |found: &Value| {
        let line = &found["labels"][0]["span"]["line"];
        finding(text(&found["filename"]), line, text(&found["code"]), text(&found["message"]), locator)
    };
    Some(serious.map(read).collect())
}

pub(super) fn stylelint(log: &str, locator: &Locator) -> Option<Vec<Reported>> {
    let report = json_in(log, "[{\"source\"")?;
    let mut found = Vec::new();
    for file in items(&report) {
        for warning in items(&file["warnings"]).filter(|warning| warning["severity"] == "error") {
            found.push(finding(
                text(&file["source"]),
                &warning["line"],
                text(&warning["rule"]),
                text(&warning["text"]),
                locator,
            ));
        }
    }
    Some(found)
}

/// Biome's annotations, the files that Prettier lists, and lines such as `src/a.ts:3:1: error …`.
pub(super) fn lint_text(log: &str, locator: &Locator) -> Vec<Reported> {
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        let forms = [
            r"^::error title=(?<rule>[^,]*),file=(?<annotated>[^,]+),line=(?<at>\d+)[^:]*::(?<said>.*)",
            r"^\[warn\] (?<unformatted>\S+\.\w+)$",
            r"^(?<file>[^\s:]+\.\w+):(?<line>\d+)(?::\d+)?:? (?<message>.+)",
        ];
        Regex::new(&format!("(?m){}", forms.join("|"))).expect("valid")
    });
    let read = |found: regex::Captures| {
        let part =
            |names: &[&str]| names.iter().find_map(|name| found.name(name)).map_or("", |part| part.as_str());
        let line = part(&["at", "line"]).parse::<u64>().ok().into();
        let message = if found.name("unformatted").is_some() {
            "it is not formatted as Prettier would"
        } else {
            part(&["said", "message"])
        };
        finding(part(&["annotated", "unformatted", "file"]), &line, part(&["rule"]), message, locator)
    };
    LINE.captures_iter(log).map(read).collect()
}

/// Of Vitest and Jest: how many tests ran, and each that failed.
pub(super) fn tests(log: &str, locator: &Locator) -> Option<(u64, Vec<Reported>)> {
    let report =
        json_in(log, "{\"numTotalTestSuites\"").or_else(|| json_in(log, "{\"numFailedTestSuites\""))?;
    let mut failures = Vec::new();
    for suite in items(&report["testResults"]) {
        let file = locator.shorten_paths(text(&suite["name"]));
        let failed: Vec<_> =
            items(&suite["assertionResults"]).filter(|test| test["status"] == "failed").collect();
        for test in &failed {
            let names: Vec<_> = items(&test["ancestorTitles"])
                .chain([&test["title"]])
                .map(text)
                .filter(|name| !name.is_empty())
                .collect();
            failures.push(failed_test(&file, &names.join(" > "), text(&test["failureMessages"][0]), locator));
        }
        if failed.is_empty() && suite["status"] == "failed" {
            failures.push(failed_test(&file, "the file doesn't load", text(&suite["message"]), locator));
        }
    }
    Some((report["numTotalTests"].as_u64().unwrap_or_default(), failures))
}

fn failed_test(file: &str, name: &str, cause: &str, locator: &Locator) -> Reported {
    let own = cause
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.contains("node_modules") && !line.contains("node:"));
    let cause = shorten(&locator.shorten_paths(&own.collect::<Vec<_>>().join("\n")), MOST_CAUSE_BYTES);
    // The file is the test's own, so that the test is known again whichever line throws.
    let line =
        cause.lines().map(|line| locator.locate(line)).find(|place| place.file.as_deref() == Some(file));
    let message = format!("Test failed: {file} > {name}\n{cause}");
    Reported {
        key: name.to_owned(),
        problem: Problem::in_file(file, line.and_then(|place| place.line), message),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn messages(found: Vec<Reported>) -> Vec<String> {
        found.into_iter().map(|found| found.problem.message).collect()
    }

    #[test]
    fn a_report_is_found_among_other_output_and_across_broken_lines() {
        let report = json!([{ "filePath": "/app/a.ts", "messages": [
            { "ruleId": "no-x", "severity": 2, "message": "No x.\nMore", "line": 3 },
            { "ruleId": "no-y", "severity": 1, "message": "No y.", "line": 4 },
            { "ruleId": null, "severity": 1, "message": "File ignored" },
        ] }]);
        let log = format!("> eslint [1]\n{}\nExit 1", report.to_string().replace("no-x", "no\n-x"));
        let read = |denies_warnings| {
            messages(eslint(&log, &Locator::new("/app".as_ref()), denies_warnings).unwrap())
        };
        assert_eq!(read(false), ["a.ts:3: No x. [no-x]"]);
        assert_eq!(read(true).len(), 2);
        assert!(eslint("Oops! Something went wrong", &Locator::new("/app".as_ref()), false).is_none());
    }

    #[test]
    fn other_linters_findings_have_their_places() {
        let log = "::error title=lint/noVar,file=a.ts,line=2,endLine=2::Use let.\n[warn] b.css\n[warn] Code style issues found.\nc.ts:7:1: bad";
        assert_eq!(
            messages(lint_text(log, &Locator::new("/app".as_ref()))),
            ["a.ts:2: Use let. [lint/noVar]", "b.css: it is not formatted as Prettier would", "c.ts:7: bad"]
        );
    }

    #[test]
    fn each_failed_test_and_each_file_that_does_not_load_is_named() {
        let test = |title, status| json!({ "ancestorTitles": ["cart"], "title": title, "status": status, "failureMessages": ["4 is not 3"] });
        let report = json!({ "numTotalTestSuites": 2, "numTotalTests": 2, "testResults": [
            { "name": "/app/a.test.ts", "status": "failed", "assertionResults": [test("adds", "failed"), test("sums", "passed")] },
            { "name": "/app/b.test.ts", "status": "failed", "assertionResults": [], "message": "No module" },
        ] });
        let (count, failures) = tests(&report.to_string(), &Locator::new("/app".as_ref())).unwrap();
        assert_eq!(count, 2);
        assert_eq!(
            messages(failures),
            [
                "Test failed: a.test.ts > cart > adds\n4 is not 3",
                "Test failed: b.test.ts > the file doesn't load\nNo module"
            ]
        );
    }
}
