//! Holding a plan's acceptance steps to the features that a caller wants tried.

use frontagent_verify::steps::{Step, by_feature};

/// Returns faults for the planner, unless the steps try exactly these features. An earlier one may be given anew.
pub(crate) fn untried(features: &[String], earlier: &[Vec<Step>], steps: &[Step]) -> Vec<String> {
    let mut due = Vec::from_iter(features);
    let mut faults = Vec::new();
    for title in by_feature(steps).filter_map(|(title, _)| title) {
        if features.contains(title) {
            continue;
        }
        if earlier_steps_of(title, earlier).is_some() {
            due.push(title);
        } else if !features.is_empty() {
            faults.push(format!("\"{title}\" is not among the features to build; leave it out"));
        }
    }
    for feature in due {
        let is_tried = by_feature(steps).any(|(title, steps)| {
            title == Some(feature) && steps.iter().any(|step| step.action.is_expectation())
        });
        if !is_tried {
            let heading = serde_json::json!({ "feature": feature });
            faults.push(format!("\"acceptance\" needs {heading}, and after it steps with an expectation"));
        }
    }
    faults
}

/// A heal may mend how an earlier feature is reached, such as a renamed button. Only the plan may expect less of it.
pub(crate) fn weakened(earlier: &[Vec<Step>], planned: &[Step], revised: &[Step]) -> Vec<String> {
    let mut faults = Vec::new();
    for (title, steps) in by_feature(revised) {
        let Some(title) = title else { continue };
        if planned.iter().any(|step| step.feature() == Some(title)) {
            continue;
        }
        let mut steps = steps.iter();
        for old in earlier_steps_of(title, earlier).unwrap_or_default() {
            if old.action.is_expectation() && !steps.any(|new| new == old) {
                faults.push(format!("the step `{old}` of \"{title}\" must stay, in its order; make it hold"));
                break;
            }
        }
    }
    faults
}

fn earlier_steps_of<'a>(feature: &String, earlier: &'a [Vec<Step>]) -> Option<&'a [Step]> {
    let mut all = earlier.iter().flat_map(|list| by_feature(list));
    all.find(|(title, _)| *title == Some(feature)).map(|(_, steps)| steps)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn steps(json: Value) -> Vec<Step> {
        frontagent_verify::steps::parse(&serde_json::from_value::<Vec<_>>(json).unwrap()).unwrap()
    }

    #[test]
    fn an_earlier_feature_is_given_anew_only_with_a_proof() {
        let earlier = [steps(json!([{ "feature": "Cart" }, { "click": "Add" }, { "expect": "1 item" }]))];
        let renamed = steps(json!([{ "feature": "Cart" }, { "click": "Buy" }, { "expect": "1 item" }]));
        let reworded = steps(json!([{ "feature": "Cart" }, { "expect": "Cart" }]));
        let emptied = steps(json!([{ "feature": "Cart" }, { "click": "Add" }]));
        let planned = [&renamed, &reworded, &emptied].map(|steps| untried(&[], &earlier, steps).len());
        assert_eq!(planned, [0, 0, 1]);
        let healed = [&renamed, &reworded, &emptied].map(|steps| weakened(&earlier, &[], steps).len());
        assert_eq!(healed, [0, 1, 1]);
        assert!(weakened(&earlier, &reworded, &reworded).is_empty());
    }
}
