-- For SQLite and PostgreSQL alike. Times are milliseconds since 1970, and a flag is 0 or 1.

-- Each value is JSON.
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE users (
  id TEXT PRIMARY KEY,
  username TEXT NOT NULL,
  folded_name TEXT NOT NULL UNIQUE,
  password_hash TEXT NOT NULL,
  created_at BIGINT NOT NULL
);

-- The admin's have no user.
CREATE TABLE sessions (
  id TEXT PRIMARY KEY,
  user_id TEXT REFERENCES users (id) ON DELETE CASCADE,
  expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_by_user ON sessions (user_id);

CREATE TABLE attempts (source TEXT PRIMARY KEY, made BIGINT NOT NULL, expires_at BIGINT NOT NULL);

CREATE TABLE conversations (
  id TEXT PRIMARY KEY,
  user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
  title TEXT NOT NULL DEFAULT '',
  folded_title TEXT NOT NULL DEFAULT '',
  is_named BIGINT NOT NULL DEFAULT 0,
  last_position BIGINT NOT NULL DEFAULT 0,
  updated_at BIGINT NOT NULL
);
CREATE INDEX conversations_by_user ON conversations (user_id, updated_at);
CREATE INDEX conversations_by_time ON conversations (updated_at);

CREATE TABLE messages (
  id TEXT PRIMARY KEY,
  conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
  position BIGINT NOT NULL,
  is_running BIGINT NOT NULL,
  -- The process that is still adding to its stream, or 0.
  owner BIGINT NOT NULL,
  -- 1 if its memory stands for all earlier messages too.
  is_summary BIGINT NOT NULL DEFAULT 0,
  folded_text TEXT NOT NULL,
  -- JSON: the message as people see it, and the list of messages that the model is sent for it.
  shown TEXT NOT NULL,
  memory TEXT NOT NULL,
  UNIQUE (conversation_id, position)
);
CREATE UNIQUE INDEX one_reply_at_a_time ON messages (conversation_id) WHERE is_running = 1;
CREATE INDEX unsettled_messages ON messages (owner) WHERE owner <> 0 OR is_running = 1;

-- Pieces of a reply's event stream, for other processes to follow and for recovery after a crash.
CREATE TABLE stream_pieces (
  message_id TEXT NOT NULL,
  first_byte BIGINT NOT NULL,
  frames TEXT NOT NULL,
  stored_at BIGINT NOT NULL,
  PRIMARY KEY (message_id, first_byte)
);

CREATE TABLE spending (
  user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
  day TEXT NOT NULL,
  replies BIGINT NOT NULL,
  input_tokens BIGINT NOT NULL,
  output_tokens BIGINT NOT NULL,
  PRIMARY KEY (user_id, day)
);
