-- The tables of social.yaml. Run this as an administrator, then give Instep an account:
--   CREATE USER instep IDENTIFIED BY '...';
--   GRANT SELECT ON social.* TO instep;
--   GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO instep;
CREATE DATABASE social;
USE social;

CREATE TABLE users (id INT PRIMARY KEY, name VARCHAR(40) NOT NULL, city VARCHAR(40), password_hash CHAR(60));
CREATE TABLE following (follower_id INT, followee_id INT, PRIMARY KEY (follower_id, followee_id), KEY (followee_id));
CREATE TABLE posts (id INT PRIMARY KEY, author_id INT NOT NULL, status ENUM('draft', 'live') NOT NULL, created_at DATETIME NOT NULL, KEY (author_id));

INSERT INTO users VALUES (1, 'Ada', 'London', NULL), (2, 'Grace', 'New York', NULL);
INSERT INTO following VALUES (1, 2);
INSERT INTO posts VALUES (1, 2, 'live', '2026-01-02 03:04:05'), (2, 2, 'draft', '2026-01-03 00:00:00');
