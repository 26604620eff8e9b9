//! Bob's component tree. It is read from the plan that is then built, so the two can't differ.

use frontagent_core::{Plan, Step};
use frontagent_text::shorten;

use crate::limits::MAX_PROBLEM_BYTES;
use crate::types::TreeNode;

/// Each file once, under the first that imports it. One that several import stands at the top.
pub(super) fn tree_of(plan: &Plan) -> Vec<TreeNode> {
    let files: Vec<_> = plan.steps.iter().filter(|step| step.text("path").is_some()).collect();
    let parent = |step: &Step| match step.params.get("importedBy")?.as_array()?.as_slice() {
        [only] => files.iter().position(|other| Some(other.target()) == only.as_str()),
        _ => None,
    };
    let parents: Vec<_> = files.iter().map(|step| parent(step)).collect();
    let mut tops: Vec<_> = (0..files.len()).collect();
    // Components come before loose files. A file in a circle of imports has no top, and comes last.
    tops.sort_by_key(|file| (parents[*file].is_some(), !parents.contains(&Some(*file))));
    let (mut nodes, mut is_placed) = (Vec::new(), vec![false; files.len()]);
    let mut waiting: Vec<_> = tops.into_iter().rev().map(|file| (file, 0)).collect();
    while let Some((file, depth)) = waiting.pop() {
        if !std::mem::replace(&mut is_placed[file], true) {
            let purpose = shorten(files[file].text("codeDescription").unwrap_or_default(), MAX_PROBLEM_BYTES);
            nodes.push(TreeNode { path: files[file].target().to_owned(), depth, purpose });
            waiting.extend(
                (0..files.len())
                    .rev()
                    .filter(|child| parents[*child] == Some(file))
                    .map(|child| (child, depth + 1)),
            );
        }
    }
    nodes
}
