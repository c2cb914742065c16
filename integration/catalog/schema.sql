-- One of each kind of object that Belfry has.
SET client_min_messages = warning;
CREATE SCHEMA lib;
CREATE TYPE lib.state AS ENUM ('shelved', 'lent');
CREATE TYPE lib.place AS (room text, shelf int);
CREATE DOMAIN lib.year AS int NOT NULL DEFAULT 2000 CHECK (VALUE > 1400);
CREATE SEQUENCE lib.ticket START 100 INCREMENT 5;
CREATE TABLE lib.author (id serial PRIMARY KEY, name varchar(80) NOT NULL UNIQUE, tags text[], facts jsonb DEFAULT '{}');
CREATE TABLE lib.book (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  author int NOT NULL REFERENCES lib.author ON DELETE CASCADE,
  gone int,
  title text NOT NULL DEFAULT 'untitled',
  printed lib.year,
  state lib.state DEFAULT 'shelved',
  place lib.place,
  ticket bigint DEFAULT nextval('lib.ticket'),
  price numeric(8, 2) CHECK (price >= 0),
  doubled numeric GENERATED ALWAYS AS (price * 2) STORED,
  added timestamptz DEFAULT now());
ALTER TABLE lib.book DROP gone;
CREATE INDEX book_title ON lib.book (lower(title));
CREATE INDEX book_lent ON lib.book (author, added DESC) INCLUDE (price) WHERE state = 'lent';
CREATE INDEX author_tags ON lib.author (id, name varchar_pattern_ops);
CREATE TABLE lib.loan (book bigint, day date, PRIMARY KEY (book, day)) PARTITION BY RANGE (day);
CREATE TABLE lib.loan_old PARTITION OF lib.loan FOR VALUES FROM (MINVALUE) TO ('2020-01-01');
CREATE TABLE lib.loan_rest PARTITION OF lib.loan DEFAULT;
CREATE VIEW lib.worth AS
  SELECT a.name, sum(b.price) AS total FROM lib.author a JOIN lib.book b ON b.author = a.id WHERE b.id > 0 GROUP BY a.name;
CREATE MATERIALIZED VIEW lib.titles AS SELECT id, title FROM lib.book;
CREATE FUNCTION lib.touch() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NEW; END $$;
CREATE FUNCTION lib.add(a int, b int DEFAULT 1) RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT a + b';
CREATE PROCEDURE lib.rest(seconds int) LANGUAGE sql AS 'SELECT 1';
CREATE TRIGGER touch BEFORE UPDATE OF title ON lib.book FOR EACH ROW WHEN (old.title <> new.title) EXECUTE FUNCTION lib.touch();
COMMENT ON TABLE lib.book IS 'One copy';
COMMENT ON COLUMN lib.book.title IS 'As on the spine';
GRANT SELECT ON lib.book TO PUBLIC;
INSERT INTO lib.author (name, tags) VALUES ('Ann', '{a,"b c"}');
INSERT INTO lib.book (author, price, added) VALUES (1, 9.5, '2024-01-01 00:00+00');
INSERT INTO lib.loan VALUES (1, '2019-05-01'), (1, '2024-05-01');
