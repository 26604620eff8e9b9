-- JSON: the project's latest piece of work and how far it has come. It takes the place of last_order.
ALTER TABLE projects ADD COLUMN state TEXT NOT NULL DEFAULT '{}';
UPDATE projects SET state =
    '{"' || CASE WHEN last_order = '"review"' OR last_order LIKE '%"kind":"query"%' THEN 'aside' ELSE 'work' END ||
    '":{"id":"earlier","order":' || last_order || ',"base":' || head || ',"phase":"' ||
    CASE
        WHEN worker <> 0 THEN 'running'
        WHEN template <> 'game' AND EXISTS (
            SELECT 1 FROM cards
            WHERE project_id = projects.id
              AND position = (SELECT MAX(position) FROM cards WHERE project_id = projects.id)
              AND (shown LIKE '%"status":"failed"%' OR shown LIKE '%"status":"stopped"%')
        ) THEN 'failed'
        ELSE 'done'
    END || '"},"isRaceWaiting":' ||
    CASE
        WHEN EXISTS (SELECT 1 FROM cards WHERE project_id = projects.id AND is_open = 1 AND shown LIKE '%"type":"race"%')
        THEN 'true'
        ELSE 'false'
    END || '}'
WHERE last_order <> '';
ALTER TABLE projects DROP COLUMN last_order;

-- JSON: the steps that prove its features, QA's pictures of it, and the lockfile that it was tried with.
ALTER TABLE versions ADD COLUMN evidence TEXT NOT NULL DEFAULT '{}';

-- What each one's folder held when it last changed.
ALTER TABLE projects ADD COLUMN bytes BIGINT NOT NULL DEFAULT 0;
ALTER TABLE conversations ADD COLUMN bytes BIGINT NOT NULL DEFAULT 0;

-- 1 is now a model's title and 2 the user's. An older one may be either, so it is kept as the user's would be.
UPDATE conversations SET is_named = 2 WHERE is_named = 1;

-- What went wrong for users, with the detail that only the admin sees.
CREATE TABLE failures (
    id TEXT PRIMARY KEY,
    happened_at BIGINT NOT NULL,
    -- JSON, as the admin sees it.
    shown TEXT NOT NULL
);
CREATE INDEX failures_by_time ON failures (happened_at);

-- Requests that came with an Idempotency-Key.
CREATE TABLE requests (
    hash TEXT PRIMARY KEY,
    -- JSON, or empty while it is under way.
    response TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX requests_by_time ON requests (expires_at);
