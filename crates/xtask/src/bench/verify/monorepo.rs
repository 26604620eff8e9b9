//! A change to one package among a hundred, against the same change where only it and its dependants exist.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use anyhow::ensure;
use serde_json::json;

use super::{commit_all, print_ratio, timed_verify};
use crate::bench::timing::median;
use crate::shell::{Run, command, npm_install, repository, say};

const PACKAGES: usize = 100;
/// The library that changes, one that uses it, and an app that uses that.
const AFFECTED: usize = 3;
const MODULES: usize = 30;
const RUNS: usize = 3;

pub(crate) fn run() -> anyhow::Result<()> {
    npm_install("examples/shop")?;
    let mut times = [Vec::new(), Vec::new()];
    for run in 1..=RUNS {
        say(&format!("Measuring, {run} of {RUNS}"));
        for (packages, times) in [AFFECTED, PACKAGES].into_iter().zip(&mut times) {
            let scratch = tempfile::tempdir()?;
            times.push(time_first_verify(&scratch.path().join("workspace"), packages)?);
        }
    }
    let [mut alone, mut among_many] = times;
    print_ratio("one of 100 packages", median(&mut among_many), median(&mut alone), 1.5);
    Ok(())
}

fn time_first_verify(top: &Path, packages: usize) -> anyhow::Result<f64> {
    write(&top.join("package.json"), &json!({ "workspaces": ["packages/*"] }).to_string())?;
    command("cp -RPp").arg(repository().join("examples/shop/node_modules")).arg(top).run()?;
    for number in 0..packages {
        write_package(top, number)?;
    }
    commit_all(top)?;
    write(&top.join("packages/p0/src/index.ts"), "export const label: string = 'Changed'\n")?;
    let (seconds, report) = timed_verify(top, &[])?;
    let pages = report["pages"].as_array().map_or(0, Vec::len);
    ensure!(
        report["status"] == "passed" && pages == 1 && report["pages"][0]["changed"] == true,
        "verify went wrong: {report}"
    );
    Ok(seconds)
}

/// The packages stand in threes: a library, one that uses it, and an app.
fn write_package(top: &Path, number: usize) -> anyhow::Result<()> {
    let name = format!("p{number}");
    let folder = top.join("packages").join(&name);
    let mut manifest = json!({
        "name": name,
        "type": "module",
        "scripts": { "typecheck": "tsc --noEmit" },
        "devDependencies": { "typescript": "*", "vite": "*" },
    });
    let mut index = "export const label: string = 'Shop'\n".to_owned();
    if !number.is_multiple_of(AFFECTED) {
        let used = format!("p{}", number - 1);
        manifest["dependencies"] = json!({ &used: "*" });
        index = format!("import {{ label as used }} from '{used}'\nexport const label: string = used\n");
    }
    if number % AFFECTED == AFFECTED - 1 {
        manifest["scripts"]["dev"] = json!("vite");
        manifest["scripts"]["build"] = json!("vite build");
        index += "document.querySelector('h1')?.append(label)\n";
        let page = "<!doctype html><html lang=en><title>Shop</title><h1></h1><script type=module src=/src/index.ts></script>";
        write(&folder.join("index.html"), page)?;
    } else {
        manifest["exports"] = json!("./src/index.ts");
    }
    let options = json!({ "strict": true, "module": "preserve", "skipLibCheck": true, "types": [] });
    write(&folder.join("package.json"), &manifest.to_string())?;
    write(&folder.join("tsconfig.json"), &json!({ "compilerOptions": options }).to_string())?;
    write(&folder.join("src/index.ts"), &index)?;
    for module in 0..MODULES {
        let functions = (0..20)
            .map(|at| format!("export function add{at}(to: number): number {{\n  return to + {at}\n}}\n"));
        write(&folder.join(format!("src/module{module}.ts")), &functions.collect::<String>())?;
    }
    Ok(symlink(format!("../packages/{name}"), top.join("node_modules").join(&name))?)
}

fn write(file: &Path, text: &str) -> std::io::Result<()> {
    fs::create_dir_all(file.parent().unwrap_or(file))?;
    fs::write(file, text)
}
