-- What a studio stored in version 1. The password is "correct horse".
CREATE TABLE _sqlx_migrations (
  version BIGINT PRIMARY KEY,
  description TEXT NOT NULL,
  installed_on TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
  success BOOLEAN NOT NULL,
  checksum BLOB NOT NULL,
  execution_time BIGINT NOT NULL
);
INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
  VALUES (1, 'chat', TRUE, X'601DA2CD9EFE1182B102A197AB736E352383B114FD7F67C30734901E6D42555C84884B028DC92CEBE2FA5F90611B955F', 0);
INSERT INTO settings VALUES ('secret.jwt', '"not a real secret"');
INSERT INTO settings VALUES ('site.name', '"Acme"');
INSERT INTO settings VALUES ('model.Second', '{"provider":"openai","baseUrl":"https://models.example/v1","model":"second","apiKey":"a-stored-key","contextTokens":null,"seesImages":null}');
INSERT INTO settings VALUES ('image.favicon', '{"mediaType":"image/png","base64":"iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="}');
INSERT INTO settings VALUES ('site.favicon', '"6b7fa434f92a8b80aab02d9bf1a12e49ffcae424e4013a1c4f68b67e3d2bbcd0"');
INSERT INTO users VALUES ('5f3c7423-4178-41d4-ae2f-6c95805e8864', 'ada', 'ada', '$argon2id$v=19$m=19456,t=2,p=1$JJsNM0qv0D1nj3CkozA0OQ$gEpnFcwWzUhU2E+6TgJBmArEIPDna7VuT8yBnAKaXjU', 1798512609763);
INSERT INTO conversations VALUES ('ef3b7211-82cd-41c9-b5a5-d172d454195e', '5f3c7423-4178-41d4-ae2f-6c95805e8864', 'A plan', 'a plan', 1, 2, 1798512609771);
INSERT INTO messages VALUES ('de4066cd-3ff1-4857-bb1f-287d23b69031', 'ef3b7211-82cd-41c9-b5a5-d172d454195e', 1, 0, 0, 0, 'write it down', '{"id":"de4066cd-3ff1-4857-bb1f-287d23b69031","role":"user","status":"done","content":"Write it down","parts":[{"type":"text","text":"Write it down"}],"attachments":[{"path":"dot.png","size":70,"url":"/api/conversations/ef3b7211-82cd-41c9-b5a5-d172d454195e/file?path=dot%2Epng"}],"suggestions":[],"model":null,"error":null,"createdAt":1798512609771}', '[{"user_with_images":{"text":"Write it down\n\n[Attached image: dot.png]","images":["iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="]}}]');
INSERT INTO messages VALUES ('db5e5b42-f74a-40c8-8c32-7c64b128060d', 'ef3b7211-82cd-41c9-b5a5-d172d454195e', 2, 0, 0, 0, 'it is written', '{"id":"db5e5b42-f74a-40c8-8c32-7c64b128060d","role":"assistant","status":"done","content":"It is written","parts":[{"type":"thinking","text":"A file will do"},{"type":"tool","card":{"id":"1:call_0","name":"write_file","arguments":{"path":"plan.md","content":"Plan"},"hasStarted":true,"outcome":{"text":"Wrote plan.md (4 bytes).","isError":false,"files":[{"path":"plan.md","size":4,"url":"/api/conversations/ef3b7211-82cd-41c9-b5a5-d172d454195e/file?path=plan%2Emd"}]}}},{"type":"text","text":"It is written"}],"attachments":[],"suggestions":["Why?"],"model":"scripted","error":null,"createdAt":1798512609771}', '[{"assistant_turn":{"text":"","toolCalls":[{"id":"call_0","name":"write_file","arguments":{"path":"plan.md","content":"Plan"}}],"reasoning":{"blocks":[],"fields":{"reasoning_content":"A file will do"},"callExtras":{}}}},{"tool_result":{"callId":"call_0","text":"Wrote plan.md (4 bytes).","isError":false}},{"assistant_turn":{"text":"It is written","toolCalls":[],"reasoning":{"blocks":[],"fields":{},"callExtras":{}}}}]');
INSERT INTO spending VALUES ('5f3c7423-4178-41d4-ae2f-6c95805e8864', '2026-12-29', 1, 60, 30);
