//! What a script of package.json does, as far as its words tell.

use std::sync::LazyLock;

use regex::Regex;

fn pattern(alternatives: &[&str]) -> Regex {
    Regex::new(&alternatives.join("|")).expect("valid")
}

/// Whether it starts a dev server that we know. Each of them takes `--port`.
pub fn is_dev_server(script: &str) -> bool {
    static SERVER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&[
            r"(^|[\s/])(next|nuxt|nuxi|astro|react-router|remix|vite|rsbuild|rspack|vitepress) (dev|serve|vite:dev)\b",
            r"(^|[\s/])(next|nuxt|vite|rsbuild)(\s+-|\s*$)",
            r"(^|[\s/])(ng|webpack|webpack-cli|vue-cli-service) (serve|s)\b",
            r"(^|[\s/])(webpack-dev-server|docusaurus start|gatsby develop)\b",
        ])
    });
    SERVER.is_match(script)
}

/// Whether it only builds again after each edit, and so never serves a page.
pub(crate) fn is_watcher(script: &str) -> bool {
    static BUILDER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&[
            r"^(tsc|vue-tsc|tsup|tsdown|rollup|unbuild|babel|swc|rslib|bunchee|microbundle|svelte-package)\b[^&|;]*$",
            r"^(vite|ng) build\b[^&|;]*$",
        ])
    });
    // Rollup may serve a page through a plugin, and tsup may start a server after each build.
    BUILDER.is_match(script.trim()) && !script.contains("--onSuccess")
}

/// Whether a script at the top of a monorepo hands all its work on to the packages.
pub(crate) fn fans_out(script: &str) -> bool {
    static RUNNER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&[
            r"(^|[\s/])(turbo|nx|lerna|moon|lage|wireit|rush)\s",
            r"\b(npm|pnpm|yarn|bun)\s([^&|;]*\s)?(-r|--recursive|-F|--filter|-ws|--workspaces?|workspaces?|-C|--dir|--cwd|--prefix|--parallel)([\s=]|$)",
            r"\bnpm\s([^&|;]*\s)?-w[\s=]",
        ])
    });
    script.starts_with("cd ") || script.split("&&").all(|part| RUNNER.is_match(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_sorts(judge: fn(&str) -> bool, yes: &[&str], no: &[&str]) {
        for script in yes {
            assert!(judge(script), "{script}");
        }
        for script in no {
            assert!(!judge(script), "{script}");
        }
    }

    #[test]
    fn servers_watchers_and_task_runners_are_told_apart() {
        assert_sorts(
            is_dev_server,
            &["vite", "cross-env A=1 vite --open", "next dev -p 3001", "ng serve", "webpack serve --hot"],
            &["vite build --watch", "webpack --watch", "next start", "node invite", "rsbuild build"],
        );
        assert_sorts(
            is_watcher,
            &["tsc -w", "tsup src/index.ts --watch", "vite build --watch"],
            &["tsc -w & node server.js", "tsup --watch --onSuccess 'node dist'", "vite"],
        );
        assert_sorts(
            fans_out,
            &[
                "turbo run build",
                "pnpm -r test",
                "pnpm --filter=web dev",
                "npm run dev -w web",
                "yarn workspace web dev",
            ],
            &[
                "eslint .",
                "tsc -b -w",
                "next dev --turbo",
                "pnpm run lint:css",
                "vitest run --dir src",
                "vitest run && pnpm -r test",
            ],
        );
    }
}
