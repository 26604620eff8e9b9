//! Bounds of skills.

/// Bytes in a `SKILL.md`, in another file of a skill that is read, or in a file of the Skill Lab.
pub const MAX_SKILL_FILE_BYTES: u64 = 1024 * 1024;
/// Levels of folders that are searched for skills, or listed in one.
pub const MAX_SKILL_DEPTH: usize = 8;
/// Files and folders that are looked at in one place that holds skills.
pub const MAX_SKILL_ENTRIES: usize = 50_000;
/// Characters of a skill's description that a model is shown.
pub const MAX_DESCRIPTION_CHARS: usize = 1_024;
/// Cases in one file of evals.
pub const MAX_EVAL_CASES: usize = 1_000;
/// Behaviour cases that run at once.
pub const LAB_JOBS: usize = 4;
/// Requests for one structured reply in the Skill Lab, the first included.
pub const MAX_LAB_ATTEMPTS: usize = 3;
