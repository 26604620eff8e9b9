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
/// Held-out cases under which `improve` warns that its scores say little.
pub const MIN_HELD_OUT_CASES: usize = 4;
/// Candidates scored on the same held-out cases before `improve` warns of it.
pub const MAX_IMPROVE_ROUNDS: usize = 5;
/// Bytes of the files that a `SKILL.md` names which the Skill Lab shows a model.
pub const MAX_LAB_REFERENCE_BYTES: usize = 32_000;
