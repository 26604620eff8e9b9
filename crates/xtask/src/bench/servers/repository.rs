//! A git repository of 10,000 TypeScript files, with a few things planted in it.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::shell::{Run, command, say};

const FOLDERS: usize = 500;
const FILES_EACH: usize = 20;

/// It is in `PLANTED` and nowhere else.
pub(super) const RARE_TEXT: &str = "quokkaLedgerChecksum";
/// It matches `PLANTED` and nothing else.
pub(super) const RARE_NAME: &str = "**/*.legacy.ts";
pub(super) const PLANTED: &str = "src/area17/feature3/ledger.legacy.ts";
/// A file of about 200 lines, which imports one file and is imported by another.
pub(super) const LONG: &str = "src/area0/feature0/part1.ts";

pub(super) fn generate(root: &Path) -> anyhow::Result<()> {
    say(&format!("Generating a repository of {} source files", FOLDERS * FILES_EACH));
    for number in 0..FOLDERS {
        let folder = root.join(format!("src/area{}/feature{}", number / 20, number % 20));
        fs::create_dir_all(&folder)?;
        for part in 0..FILES_EACH {
            fs::write(folder.join(format!("part{part}.ts")), module(number, part, 5))?;
        }
    }
    fs::write(root.join(LONG), module(0, 1, 25))?;
    // It takes the place of the one file in its folder that no other imports.
    fs::remove_file(root.join(PLANTED).with_file_name(format!("part{}.ts", FILES_EACH - 1)))?;
    fs::write(root.join(PLANTED), format!("export const {RARE_TEXT} = 1\n"))?;

    let options = json!({ "module": "ESNext", "moduleResolution": "bundler", "strict": true });
    fs::write(
        root.join("tsconfig.json"),
        json!({ "compilerOptions": options, "include": ["src"] }).to_string(),
    )?;
    fs::write(root.join("package.json"), json!({ "name": "bench", "type": "module" }).to_string())?;
    fs::write(root.join(".gitignore"), "node_modules\ndist\n")?;
    commit(root)
}

/// The line that an edit changes.
pub(super) fn limit_line(limit: usize) -> String {
    format!("const limit = {limit} // items")
}

fn module(folder: usize, part: usize, functions: usize) -> String {
    let first = match part.checked_sub(1) {
        Some(previous) => format!("import {{ total{previous}x0 as base }} from './part{previous}'"),
        None => "const base = (prices: number[]) => prices.length".to_owned(),
    };
    let function = |number| {
        format!(
            "
/** The price of an order of feature {folder}, in cents. */
export function total{part}x{number}(prices: number[], discount = {number}): number {{
  if (prices.length > limit) {{
    throw new RangeError(`An order holds at most ${{limit}} items`)
  }}
  return prices.reduce((sum, price) => sum + price, base(prices)) - discount
}}
"
        )
    };
    format!("{first}\n\n{}\n{}", limit_line(0), (0..functions).map(function).collect::<String>())
}

/// Packed like a clone, as a peer that walks `.git` would otherwise meet 10,000 more files.
fn commit(root: &Path) -> anyhow::Result<()> {
    // Left to itself, git would pack in the background, during the measurements.
    let git = "git -c gc.auto=0 -c maintenance.auto=false -c user.name=bench -c user.email=bench@example.com";
    for step in ["init --quiet", "add .", "commit --quiet --message=Start", "repack -adq --window=0"] {
        // The user's hooks and signing have no part in this.
        command(&format!("{git} {step}")).env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(root).run()?;
    }
    Ok(())
}
