//! Path patterns as people write them in a spec.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

/// Matches a path and everything under it. With no `/` it matches at any depth, as in `.gitignore`.
/// Letter case is ignored, because on macOS `Package.json` is the same file.
#[derive(Debug, Clone)]
pub struct PathGlob {
    text: String,
    set: GlobSet,
}

impl PathGlob {
    pub fn new(text: &str) -> Result<Self, String> {
        let slashed = text.trim().replace('\\', "/");
        let pattern = slashed.trim_end_matches('/');
        let depth = if pattern.contains('/') { "" } else { "**/" };
        let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
        if pattern.is_empty() {
            return Err(format!("`{text}` names no path"));
        }
        let mut set = GlobSetBuilder::new();
        // Brackets are a character class, and also what Next and SvelteKit put in folder names.
        for (pattern, required) in
            [(pattern.replace('[', "\\[").replace(']', "\\]"), true), (pattern.to_owned(), false)]
        {
            for below in ["", "/**"] {
                let glob = format!("{depth}{pattern}{below}");
                match GlobBuilder::new(&glob)
                    .literal_separator(true)
                    .case_insensitive(true)
                    .backslash_escape(true)
                    .build()
                {
                    Ok(glob) => drop(set.add(glob)),
                    Err(error) if required => {
                        return Err(format!("`{text}` is not a valid pattern: {}", error.kind()));
                    }
                    Err(_) => {}
                }
            }
        }
        Ok(Self { text: text.to_owned(), set: set.build().map_err(|error| error.to_string())? })
    }

    /// `path` is relative to the project, with `/`.
    pub fn matches(&self, path: &str) -> bool {
        self.set.is_match(path)
    }

    /// How many folders lie between the one that this names and the file `path`, if it is inside.
    pub fn depth_of(&self, path: &str) -> Option<usize> {
        // What `/*` matches is already one step inside.
        let last = self.text.trim_end_matches('/').ends_with("/*") || self.text.ends_with("/**");
        let folders = path.match_indices('/').map(|(at, _)| &path[..at]).chain(last.then_some(path));
        let outside = folders.clone().position(|folder| self.matches(folder))?;
        Some(folders.count() - outside - 1)
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn depth_counts_the_folders_between() {
        for pattern in ["src/ui", "src/ui/", "src/ui/*", "src/ui/**", "ui", "*/ui"] {
            let depths = ["src/ui/A.ts", "src/ui/x/y/A.ts", "src/A.ts"]
                .map(|path| PathGlob::new(pattern).unwrap().depth_of(path));
            assert_eq!(depths, [Some(0), Some(2), None], "{pattern}");
        }
    }

    #[test]
    fn patterns_cover_what_people_mean() {
        for (pattern, inside, outside) in [
            ("package.json", "apps/web/Package.JSON", "my-package.json"),
            ("/package.json", "package.json", "apps/web/package.json"),
            (".env.*", ".env.local", ".environment"),
            ("dist/", "dist/assets/a.js", "distance.ts"),
            (".\\src\\api", "src/api/user.ts", "lib/src/api/user.ts"),
            ("src/api/*", "src/api/v2/user.ts", "src/apis.ts"),
            ("src/utils/auth*", "src/utils/authToken.ts", "src/utils/deep/auth.ts"),
            ("app/[id]/page.tsx", "app/[id]/page.tsx", "app/[slug]/page.tsx"),
        ] {
            let glob = PathGlob::new(pattern).unwrap();
            assert!(glob.matches(inside), "{pattern} should match {inside}");
            assert!(!glob.matches(outside), "{pattern} should not match {outside}");
        }
    }
}
