CREATE TABLE projects (
    id TEXT PRIMARY KEY,
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    title TEXT NOT NULL,
    folded_title TEXT NOT NULL,
    is_named BIGINT NOT NULL,
    template TEXT NOT NULL,
    -- The number of the version in use.
    head BIGINT NOT NULL DEFAULT 0,
    -- Counts every change to the project and its cards.
    revision BIGINT NOT NULL DEFAULT 0,
    -- The process that is at work on it, or 0.
    worker BIGINT NOT NULL DEFAULT 0,
    -- JSON, or empty: what it was last asked to do, so that it can be tried again.
    last_order TEXT NOT NULL DEFAULT '',
    tokens BIGINT NOT NULL DEFAULT 0,
    -- The first part of its preview's host name, and the process that runs the preview, or 0.
    label TEXT NOT NULL UNIQUE,
    preview_owner BIGINT NOT NULL DEFAULT 0,
    preview_address TEXT NOT NULL DEFAULT '',
    -- JSON, or empty: its database at Neon.
    neon TEXT NOT NULL DEFAULT '',
    updated_at BIGINT NOT NULL
);
CREATE INDEX projects_by_user ON projects (user_id, updated_at);
CREATE INDEX busy_projects ON projects (worker) WHERE worker <> 0;

CREATE TABLE versions (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    number BIGINT NOT NULL,
    -- JSON: the version as people see it, and the hash and size of each file by its path.
    shown TEXT NOT NULL,
    files TEXT NOT NULL,
    -- The hash of a screenshot, or empty.
    thumbnail TEXT NOT NULL,
    PRIMARY KEY (project_id, number)
);

CREATE TABLE cards (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    -- The project's, when this last changed.
    revision BIGINT NOT NULL,
    -- 1 while it runs, or waits for the user.
    is_open BIGINT NOT NULL,
    shown TEXT NOT NULL,
    PRIMARY KEY (project_id, position)
);

-- Built versions: the one that is shared, and the entries of a race.
CREATE TABLE sites (
    label TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    version BIGINT NOT NULL,
    is_shared BIGINT NOT NULL,
    files TEXT NOT NULL
);
CREATE INDEX sites_by_project ON sites (project_id);
CREATE UNIQUE INDEX one_share_a_project ON sites (project_id) WHERE is_shared = 1;
