CREATE USER clerk;
CREATE TABLE orders (id serial PRIMARY KEY, tags jsonb);
CREATE FUNCTION tagged(tag text) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
  RETURN (SELECT count(*) FROM orders WHERE tags ? tag);
END $$;
