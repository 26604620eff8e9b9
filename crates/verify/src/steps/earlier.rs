//! Joining a change's steps with those that proved the features built before it.

/// Returns the lists to run, each in a browser with empty storage. The change's own list is first, if it has one.
///
/// A feature of `given` that an earlier list has too takes its place there, since the features of one list may rely on
/// what those before them have stored. `title` tells the step that begins a feature.
pub fn with_earlier<T: Clone>(
    earlier: &[Vec<T>],
    given: &[T],
    title: impl Fn(&T) -> Option<&str>,
) -> Vec<Vec<T>> {
    let is_same_feature = |_: &T, next: &T| title(next).is_none();
    let mut own: Vec<&[T]> = given.chunk_by(is_same_feature).collect();
    let mut lists = Vec::new();
    for list in earlier {
        let mut steps = Vec::new();
        for feature in list.chunk_by(is_same_feature) {
            let name = title(&feature[0]);
            match own.iter().position(|new| name.is_some() && title(&new[0]) == name) {
                Some(place) => steps.extend_from_slice(own.remove(place)),
                None => steps.extend_from_slice(feature),
            }
        }
        lists.push(steps);
    }
    if !own.is_empty() {
        lists.insert(0, own.concat());
    }
    lists
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each capital letter begins a feature.
    fn joined(earlier: &[&str], given: &str) -> Vec<String> {
        let steps = |text: &str| Vec::from_iter(text.chars().map(String::from));
        let earlier: Vec<_> = earlier.iter().map(|list| steps(list)).collect();
        let lists = with_earlier(&earlier, &steps(given), |step| {
            step.starts_with(char::is_uppercase).then_some(step.as_str())
        });
        lists.iter().map(|list| list.concat()).collect()
    }

    #[test]
    fn a_feature_that_is_given_again_keeps_its_place() {
        assert_eq!(joined(&["AaBbCc", "Dd"], "xByEe"), ["xEe", "AaByCc", "Dd"]);
        assert_eq!(joined(&["Aa"], "Az"), ["Az"]);
        assert_eq!(joined(&["Aa"], ""), ["Aa"]);
        assert_eq!(joined(&[], "x"), ["x"]);
    }
}
