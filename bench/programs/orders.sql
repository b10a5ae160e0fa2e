-- Fills, indexes, joins, sorts and rewrites two tables in memory.
PRAGMA temp_store = MEMORY;
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INTEGER, amount INTEGER, note TEXT);

INSERT INTO customers
SELECT value, printf('customer %x', value * 2654435761 % 1000003) FROM generate_series(1, 10000);
INSERT INTO orders
SELECT value, value * 7919 % 10000 + 1, value * 31 % 997, printf('%.*c%d', value * 13 % 120, 'n', value)
FROM generate_series(1, 80000);
CREATE INDEX by_customer ON orders (customer);
CREATE INDEX by_note ON orders (note);

SELECT count(*), sum(length(notes))
FROM (SELECT name, group_concat(upper(note)) AS notes
      FROM customers JOIN orders ON orders.customer = customers.id GROUP BY name);
UPDATE orders SET note = replace(note, 'nnn', 'm') || amount WHERE id % 4 = 0;
DELETE FROM orders WHERE amount % 5 = 0;
SELECT count(DISTINCT json_object('note', note, 'amount', amount)) FROM orders;
