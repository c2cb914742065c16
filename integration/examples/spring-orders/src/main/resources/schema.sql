CREATE TABLE IF NOT EXISTS orders (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  item text NOT NULL CHECK (item <> '')
);

-- In plain quotes, since Spring would end the statement at a semicolon between dollar signs.
CREATE OR REPLACE FUNCTION announce() RETURNS trigger LANGUAGE plpgsql AS '
BEGIN
  PERFORM pg_notify(''orders'', NEW.id::text);
  RETURN NULL;
END';

CREATE OR REPLACE TRIGGER announce AFTER INSERT ON orders FOR EACH ROW EXECUTE FUNCTION announce();
