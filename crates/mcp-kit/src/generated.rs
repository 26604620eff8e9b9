//! The names that tools give their output and their caches.

/// Nobody writes into a folder of such a name by hand.
const TOOL_FOLDERS: [&str; 27] = [
    ".angular",
    ".astro",
    ".cache",
    ".contentlayer",
    ".docusaurus",
    ".expo",
    ".netlify",
    ".next",
    ".nuxt",
    ".nx",
    ".nyc_output",
    ".output",
    ".parcel-cache",
    ".pnpm-store",
    ".react-router",
    ".svelte-kit",
    ".swc",
    ".tanstack",
    ".turbo",
    ".vite",
    ".wrangler",
    "__generated__",
    "__pycache__",
    "dist",
    "playwright-report",
    "storybook-static",
    "test-results",
];

/// Some projects keep source under these names, so they are output only where git ignores them.
const IGNORED_NAMES: [&str; 12] = [
    ".idea",
    ".venv",
    ".yarn",
    ".DS_Store",
    "Pods",
    "build",
    "coverage",
    "dist-ssr",
    "logs",
    "out",
    "target",
    "venv",
];
const IGNORED_ENDINGS: [&str; 5] = [".log", ".pid", ".swp", ".swo", "~"];

const TOOL_FILES: [&str; 7] = [
    ".eslintcache",
    ".stylelintcache",
    "auto-imports.d.ts",
    "next-env.d.ts",
    "routeTree.gen.ts",
    "typed-router.d.ts",
    "mockServiceWorker.js",
];

/// Whether a file or folder that git ignores is one that tools make again, and so not worth keeping.
pub fn is_output_name(ignored: &str) -> bool {
    is_generated(ignored)
        || ignored.contains(".gen.")
        || ignored.contains(".generated.")
        || IGNORED_NAMES.contains(&ignored)
        || IGNORED_ENDINGS.iter().any(|ending| ignored.ends_with(ending))
}

/// Whether such output is gone for good once it is deleted, as logs and an editor's settings are.
pub fn is_irreplaceable(ignored: &str) -> bool {
    [".idea", "logs"].contains(&ignored) || ignored.ends_with(".log")
}

/// Whether a path is a tool's by its name alone, even if git doesn't ignore it.
pub fn is_generated(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    path.split('/').any(|part| TOOL_FOLDERS.contains(&part))
        || TOOL_FILES.contains(&name)
        || name.ends_with(".tsbuildinfo")
}
