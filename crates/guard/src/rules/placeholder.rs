//! `placeholder`: a comment that stands where code should be.

use std::sync::LazyLock;

use oxc::ast::Comment;
use oxc::span::Span;
use regex::{Regex, RegexBuilder};

use crate::diagnostic::Finding;
use crate::paths::extension;
use crate::{Rule, Severity};

const DOTS: &str = r"(\.\.\.|…)";
const OLD: &str = r"(rest of|remaining|existing|previous|original|other|unchanged|same)";
const CODE: &str = r"(code|files?|components?|imports?|exports?|methods|functions?|logic|content|styles|props|implementation|jsx|markup|routes|handlers|items|class|page)";
const SAME: &str = r"((remains?|stays?|is|are|kept) )?(unchanged|the same|as before|as is|omitted( for brevity)?|(goes |go )?here)";

/// Says that code was left out. Nobody means to keep such a comment.
static ELISION: LazyLock<Regex> = LazyLock::new(|| {
    whole_comment(&[
        &format!(r"{DOTS} ?\(?(keep )?(the |your |all )?{OLD}\b.{{0,60}}"),
        &format!(r"(keep )?(the |your |all )?{OLD} (\S+ ){{0,3}}{CODE} ?({DOTS}|\(?{SAME}\)?\.? ?{DOTS}?)"),
        &format!(
            r"(the )?rest of (the|your|this) (code|file|component)\.?|({DOTS} ?)?(\S+ ){{0,3}}omitted for brevity.{{0,5}}"
        ),
        &format!(
            r"({DOTS} ?)?(其余|其他|其它|原有|现有|以下)的?(代码|部分|内容)?(保持)?(不变|省略).{{0,3}}|{DOTS} ?(其余|其他|原有|现有|省略).{{0,12}}"
        ),
    ])
});

/// Might be a person's note to themselves, so `check` only warns.
static UNFINISHED: LazyLock<Regex> = LazyLock::new(|| {
    whole_comment(&[
        DOTS,
        r"todo:? ?implement\b.{0,60}",
        &format!(r"(add |put )?(your )?(\w+ )?(code|logic|implementation) (goes )?here\.? ?{DOTS}?"),
    ])
});

fn whole_comment(forms: &[&str]) -> Regex {
    let pattern = format!("^({})$", forms.join("|"))
        .replace(r"\b", r"(?-u:\b)")
        .replace(r"\w", "[a-z]")
        .replace(r"\S", "[^ ]");
    RegexBuilder::new(&pattern).build().expect("valid")
}

/// Most comments have none of these, and then no pattern needs compiling.
const CUES: [&str; 12] = [
    "...",
    "…",
    "rest of",
    "unchanged",
    "the same",
    "as before",
    "as is",
    "omitted",
    "here",
    "implement",
    "不变",
    "省略",
];

pub(crate) fn in_comments(source: &str, comments: &[Comment]) -> Vec<Finding> {
    let adjacent = |a: &Comment, b: &Comment| {
        let gap = Span::new(a.span.end, b.span.start).source_text(source);
        gap.trim().is_empty() && gap.matches('\n').count() <= 1
    };
    let judged = comments.iter().enumerate().filter_map(|(index, comment)| {
        let finding = judge(comment.content_span().source_text(source), comment.span)?;
        // Among other comment lines, it is likely part of an example.
        let in_block = index > 0 && adjacent(&comments[index - 1], comment)
            || comments.get(index + 1).is_some_and(|next| adjacent(comment, next));
        match (in_block, finding.severity) {
            (false, _) => Some(finding),
            (true, Severity::Error) => Some(finding.at_level(Severity::Warning)),
            (true, _) => None,
        }
    });
    judged.collect()
}

/// For files that have no syntax tree here: comments that fill a line.
pub(crate) fn in_lines(path: &str, source: &str) -> Vec<Finding> {
    let is_prose = matches!(extension(path), "md" | "mdx" | "txt");
    let (mut offset, mut fenced) = (0, false);
    let judged = source.split_inclusive('\n').filter_map(|line| {
        let span =
            Span::sized((offset + line.len() - line.trim_start().len()) as u32, line.trim().len() as u32);
        offset += line.len();
        fenced ^= is_prose && line.trim_start().starts_with("```");
        let delimiters = [("//", ""), ("/*", "*/"), ("{/*", "*/}"), ("<!--", "-->"), ("#", "")];
        let text = delimiters
            .iter()
            .find_map(|(open, close)| line.trim().strip_prefix(open)?.strip_suffix(close))?;
        judge(text, span).filter(|_| !fenced)
    });
    judged.collect()
}

fn judge(comment: &str, span: Span) -> Option<Finding> {
    let comment = Some(comment.trim()).filter(|comment| comment.len() < 160)?;
    let lower = Some(comment.to_lowercase()).filter(|lower| CUES.iter().any(|cue| lower.contains(cue)))?;
    let severity = if ELISION.is_match(&lower) {
        Severity::Error
    } else {
        UNFINISHED.is_match(&lower).then_some(Severity::Warning)?
    };
    let finding =
        Finding::error(Rule::Placeholder, span, format!("the comment `{comment}` stands in for code"));
    Some(finding.at_level(severity).help("write that code out in full"))
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    #[test]
    fn placeholders_and_their_near_misses() {
        judge(
            &Project::declaring(&[]),
            &[
                (
                    "a.ts",
                    "export function a() {\n  // ... rest of the code unchanged\n}",
                    &["error placeholder@2"],
                ),
                (
                    "b.tsx",
                    "export const b = <p>{/* existing content stays the same */}</p>",
                    &["error placeholder"],
                ),
                ("c.css", "a {}\n/* ... existing styles */", &["error placeholder@2"]),
                (
                    "D.vue",
                    "<template>\n  <!-- ... rest of the markup -->\n</template>",
                    &["error placeholder@2"],
                ),
                ("e.ts", "// TODO: implement checkout\nexport {}", &["warning placeholder"]),
                (
                    "near.tsx",
                    "// The rest of the list is sorted by date.\nexport const a = '// ... rest of the code unchanged'\n\n// Existing users keep their plan\nexport const b = (...rest: 1[]) => <input placeholder='...' />",
                    &[],
                ),
            ],
        );
    }
}
