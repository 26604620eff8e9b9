//! What QA leaves with a version: the steps that prove its features, its pictures, and its lockfile.

use frontagent_core::{Host, RunReport};
use frontagent_verify::steps::{self, Step, with_earlier};
use serde_json::{Map, Value, json};

use super::Job;
use super::draft::Draft;
use crate::db::{Evidence, Lockfile, Picture, StoredVersion};
use crate::error::Answer;

type StepJson = Map<String, Value>;

impl Job {
    /// Returns what QA saw, with the first page at desktop width first.
    pub(super) async fn keep_pictures(&self, host: &Host, report: &RunReport) -> Answer<Vec<Picture>> {
        let mut pictures = Vec::new();
        for shot in report.screenshots.iter().filter(|shot| !shot.before) {
            if let Some(png) = shot.png(&*host.journal, &report.run_id) {
                let hash = self.builder.blobs(&self.project.id).save_one(png).await?;
                pictures.push(Picture { scene: shot.scene.clone(), width: shot.width, hash });
            }
        }
        pictures.sort_by_key(|picture| picture.scene != "/");
        Ok(pictures)
    }

    pub(super) async fn keep_lockfile(&self, draft: &Draft) -> Answer<Option<Lockfile>> {
        let Some((set, bytes)) = draft.tree.lockfile(&self.builder).await else { return Ok(None) };
        Ok(Some(Lockfile { set, hash: self.builder.blobs(&self.project.id).save_one(bytes).await? }))
    }
}

pub(super) fn earlier_steps(evidence: &Evidence) -> Answer<Vec<Vec<Step>>> {
    // A list grows past the limit for one plan as its features are given anew, so each step is read alone.
    let read = |step: &StepJson| steps::parse(std::slice::from_ref(step)).map_err(anyhow::Error::msg);
    let mut lists = Vec::new();
    for list in &evidence.steps {
        lists.push(list.iter().map(read).collect::<Result<Vec<_>, _>>()?.concat());
    }
    Ok(lists)
}

pub(super) fn titles(evidence: &Evidence) -> Vec<String> {
    evidence.steps.iter().flat_map(|list| titles_in(list)).map(str::to_owned).collect()
}

pub(super) fn titles_in(list: &[StepJson]) -> impl Iterator<Item = &str> {
    list.iter().filter_map(title_of)
}

/// Returns what the model is told of the earlier features, with a line for each.
pub(super) fn for_model(base: &StoredVersion) -> String {
    if base.evidence.steps.is_empty() {
        return String::new();
    }
    let mut text = format!("\n{}", include_str!("earlier.md"));
    if base.shown.verdict.is_none() {
        text +=
            "The user has edited files by hand since. Give anew each feature whose steps no longer fit.\n";
    }
    for feature in base.evidence.steps.iter().flat_map(|list| features_of(list)) {
        text += &format!("{}\n", json!(feature));
    }
    text
}

/// Returns the lists that later changes must keep: the earlier ones and this build's, without the features that fail.
/// What is expected under no title is about one change alone, and is kept only if `title` gives it one.
pub(super) fn lasting_steps(
    earlier: &[Vec<StepJson>],
    acceptance: &[StepJson],
    title: Option<&str>,
    failing: &[String],
) -> Vec<Vec<StepJson>> {
    let mut own = acceptance.to_vec();
    if let Some(title) = title
        && own.first().is_some_and(|first| title_of(first).is_none())
    {
        own.insert(0, Map::from_iter([("feature".to_owned(), json!(title))]));
    }
    let mut lists = Vec::new();
    for list in with_earlier(earlier, &own, title_of) {
        let mut kept = Vec::new();
        for feature in features_of(&list) {
            let mut actions = feature.iter().filter(|step| is_action(step));
            match title_of(&feature[0]) {
                None => kept.extend(actions.cloned()),
                Some(title) if failing.iter().all(|name| name != title) => kept.extend_from_slice(feature),
                // Those after it may rely on what it did, and would fail falsely without it.
                Some(_) if actions.next().is_some() => break,
                Some(_) => {}
            }
        }
        if titles_in(&kept).next().is_some() {
            lists.push(kept);
        }
    }
    lists
}

fn is_action(step: &StepJson) -> bool {
    let parsed = steps::parse(std::slice::from_ref(step)).unwrap_or_default();
    title_of(step).is_none() && parsed.iter().any(|step| !step.action.is_expectation())
}

fn features_of(list: &[StepJson]) -> impl Iterator<Item = &[StepJson]> {
    list.chunk_by(|_, next| title_of(next).is_none())
}

fn title_of(step: &StepJson) -> Option<&str> {
    Some(step.get("feature")?.as_str()?.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_titled_features_that_hold_are_kept_with_what_leads_to_them() {
        let list = |json| serde_json::from_value::<Vec<StepJson>>(json).unwrap();
        let earlier =
            [list(json!([{ "feature": "A" }, { "expect": "a" }, { "feature": "B" }, { "expect": "b" }]))];
        let own = list(json!([{ "expect": "red" }, { "feature": "A" }, { "expect": "new" }]));
        let anew = json!([{ "feature": "A" }, { "expect": "new" }]);
        assert_eq!(json!(lasting_steps(&earlier, &own, None, &["B".to_owned()])), json!([anew]));
        let led =
            list(json!([{ "open": "/cart" }, { "expect": "red" }, { "feature": "C" }, { "expect": "c" }]));
        assert_eq!(json!(lasting_steps(&[], &led, None, &[])), json!([[led[0], led[2], led[3]]]));
        let relying =
            list(json!([{ "feature": "A" }, { "click": "Add" }, { "feature": "B" }, { "click": "Delete" }]));
        assert!(lasting_steps(&[], &relying, None, &["A".to_owned()]).is_empty());
        let titled = lasting_steps(&[], &own[..1], Some("The app"), &[]);
        assert_eq!(json!(titled), json!([[{ "feature": "The app" }, { "expect": "red" }]]));
    }
}
