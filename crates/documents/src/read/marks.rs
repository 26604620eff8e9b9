//! Formatting without which text would mean something else: 10⁶ is not 106, and a struck price is void.

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Marks {
    pub(super) is_struck: bool,
    pub(super) is_raised: bool,
}

impl Marks {
    /// What to write between text with these marks and text with the `next`, which they then become.
    pub(super) fn change_to(&mut self, next: Self) -> String {
        let last = std::mem::replace(self, next);
        if last == next {
            return String::new();
        }
        let signs = [(last.is_raised, "^"), (last.is_struck != next.is_struck, "~~"), (next.is_raised, "^")];
        signs.into_iter().filter_map(|(is_due, sign)| is_due.then_some(sign)).collect()
    }
}
