CREATE TABLE instep_format (format int PRIMARY KEY);
CREATE TABLE instep_consumer_state (consumer_id varchar(255) PRIMARY KEY, position longtext NOT NULL,
  last_heartbeat datetime(3) NOT NULL, checksum varchar(64) NOT NULL) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
CREATE TABLE instep_lease (consumer_id varchar(255) PRIMARY KEY, writer varchar(255) NOT NULL,
  fence bigint NOT NULL, renewed_ms bigint NOT NULL, checksum varchar(64) NOT NULL, filled longtext NOT NULL,
  damage longtext NOT NULL) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
CREATE TABLE instep_state (consumer_id varchar(255), kind varchar(16), name varchar(255), value longtext NOT NULL,
  written_ms bigint NOT NULL, PRIMARY KEY (consumer_id, kind, name)) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
CREATE TABLE instep_bookkeeping (place varbinary(800) PRIMARY KEY, value longblob NOT NULL, long_parts longblob);
INSERT INTO instep_format VALUES (1);
INSERT INTO instep_consumer_state VALUES ('shop', '7', '2026-01-02 03:04:05', '09a480f80a238789');
INSERT INTO instep_lease VALUES ('shop', '', 42, 1767323045000, '09a480f80a238789',
  'instep_bookkeeping	8d9001d32c6a703d03762e67016b
instep_state', '');
INSERT INTO instep_state VALUES ('shop', 'field', 'definitions', 'abc', 1767323045000),
  ('shop', 'column', 'copy.id', 'id', 1767323045000), ('shop', 'manifest', '', 'owns', 1767323045000);
INSERT INTO instep_bookkeeping VALUES (X'8d9001d32c6a703d03762e67016b', X'6e0000000000000001', NULL),
  (X'8d9001d32c6a703d03762e670170', X'6d01610162', NULL),
  (X'8d9001d32c6a703d03762e67016b016d', X'', NULL);
