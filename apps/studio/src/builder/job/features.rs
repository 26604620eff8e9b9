//! Emma's list, as a model or the user has written it.

use frontagent_core::TaskType;

use crate::error::{Answer, Reason, ensure};
use crate::limits::{MAX_FEATURES, MAX_INSTRUCTION_BYTES, MAX_NAME_CHARS, MAX_PROBLEM_BYTES};
use crate::project_state::{Brief, Crew, Idea};
use crate::text::one_line;
use crate::types::{Feature, Speaker};

/// Drops empty rows. QA tells features apart by their titles.
pub(super) fn tidied(features: Vec<Feature>) -> Answer<Vec<Feature>> {
    ensure(features.len() <= MAX_FEATURES, Reason::TooManyFeatures { most: MAX_FEATURES })?;
    let mut tidy: Vec<Feature> = Vec::new();
    for feature in features {
        let title = one_line(&feature.title, MAX_INSTRUCTION_BYTES);
        let detail = one_line(&feature.detail, MAX_INSTRUCTION_BYTES);
        let fits = title.chars().count() <= MAX_NAME_CHARS && detail.len() <= MAX_PROBLEM_BYTES;
        ensure(fits, Reason::FeatureTooLong { characters: MAX_NAME_CHARS, bytes: MAX_PROBLEM_BYTES })?;
        if title.is_empty() {
            ensure(detail.is_empty(), Reason::FeatureUntitled { detail })?;
            continue;
        }
        ensure(tidy.iter().all(|other| other.title != title), Reason::FeatureTwice { title: title.clone() })?;
        tidy.push(Feature { title, detail, ..feature });
    }
    Ok(tidy)
}

pub(super) fn approved(idea: Idea, features: &[Feature], kind: TaskType) -> Answer<Brief> {
    let Idea { prompt, pictures } = idea;
    let (wanted, declined): (Vec<_>, Vec<_>) = features.iter().partition(|feature| feature.is_wanted);
    ensure(!wanted.is_empty(), Reason::NoFeatureTicked)?;
    let listed = |features: &[&Feature]| -> String {
        features.iter().map(|feature| format!("\n- {}: {}", feature.title, feature.detail)).collect()
    };
    let mut task = format!(
        "{prompt}\n\nThe user has approved these features. Build each, and no other:{}",
        listed(&wanted)
    );
    if !declined.is_empty() {
        task += &format!(
            "\n\nThe user has declined these. Build no part of them, even where the description above asks for it:{}",
            listed(&declined)
        );
    }
    let features = wanted.iter().map(|feature| feature.title.clone()).collect();
    Ok(Brief {
        task,
        kind,
        may_be_question: false,
        crew: Crew::Planner(Speaker::Bob),
        features,
        files: Vec::new(),
        pictures,
    })
}
