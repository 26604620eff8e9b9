//! Holding a plan's acceptance steps to the features that a caller wants tried.

use frontagent_verify::steps::{Step, by_feature};

/// Faults for the planner, unless the steps try exactly these features.
pub(crate) fn untried(features: &[String], steps: &[Step]) -> Vec<String> {
    let mut faults = Vec::new();
    for feature in features {
        let is_tried = by_feature(steps).any(|(title, steps)| {
            title == Some(feature) && steps.iter().any(|step| step.action.is_expectation())
        });
        if !is_tried {
            let heading = serde_json::json!({ "feature": feature });
            faults.push(format!("\"acceptance\" needs {heading}, and after it steps with an expectation"));
        }
    }
    for title in by_feature(steps).filter_map(|(title, _)| title) {
        if !features.contains(title) {
            faults.push(format!("\"{title}\" is not among the features to build; leave it out"));
        }
    }
    faults
}
