CREATE TABLE instep_format (format int PRIMARY KEY);
CREATE TABLE instep_consumer_state (consumer_id varchar(255) PRIMARY KEY, position text NOT NULL,
  last_heartbeat timestamptz(3) NOT NULL, checksum varchar(64) NOT NULL);
CREATE TABLE instep_lease (consumer_id varchar(255) PRIMARY KEY, writer varchar(255) NOT NULL,
  fence bigint NOT NULL, renewed_ms bigint NOT NULL, checksum varchar(64) NOT NULL, filled text NOT NULL,
  damage text NOT NULL);
CREATE TABLE instep_state (consumer_id varchar(255), kind varchar(16), name varchar(255), value text NOT NULL,
  written_ms bigint NOT NULL, PRIMARY KEY (consumer_id, kind, name));
CREATE TABLE instep_bookkeeping (place bytea PRIMARY KEY, value bytea NOT NULL, long_parts bytea);
INSERT INTO instep_format VALUES (1);
INSERT INTO instep_consumer_state VALUES ('shop', '7', '2026-01-02 03:04:05', '09a480f80a238789');
INSERT INTO instep_lease VALUES ('shop', '', 42, 1767323045000, '09a480f80a238789',
  'instep_bookkeeping	8d9001d32c6a703d03762e67016b
instep_state', '');
INSERT INTO instep_state VALUES ('shop', 'field', 'definitions', 'abc', 1767323045000),
  ('shop', 'column', 'copy.id', 'id', 1767323045000), ('shop', 'manifest', '', 'owns', 1767323045000);
INSERT INTO instep_bookkeeping VALUES ('\x8d9001d32c6a703d03762e67016b', '\x6e0000000000000001', NULL),
  ('\x8d9001d32c6a703d03762e670170', '\x6d01610162', NULL),
  ('\x8d9001d32c6a703d03762e67016b016d', '\x', NULL);
GRANT ALL ON ALL TABLES IN SCHEMA public TO PUBLIC;
