package dev.belfry.sql.session;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Makes queries with one right answer, by nesting. Every relation has the columns {@code id},
 * {@code k}, {@code g}, {@code n} and {@code v}, so any can stand anywhere.
 */
final class RandomLiveQueries {

  static final List<String> TABLES = List.of("a", "b", "c", "p");

  static final String SCHEMA = """
      CREATE TABLE a (id int PRIMARY KEY, k int, g text, n numeric, v int);
      CREATE INDEX ON a (k);
      CREATE INDEX ON a (upper(g)) WHERE v > 3;
      CREATE TABLE b (id bigint PRIMARY KEY, k bigint, g varchar(8), n numeric, v int);
      CREATE INDEX ON b (g, v);
      CREATE TABLE c (id int, k smallint, g text, n numeric, v bigint);
      CREATE TABLE p (id int PRIMARY KEY, k int, g text, n numeric, v int) PARTITION BY RANGE (id);
      CREATE TABLE p1 PARTITION OF p FOR VALUES FROM (MINVALUE) TO (30);
      CREATE TABLE p2 PARTITION OF p DEFAULT;
      CREATE VIEW ab AS SELECT a.id, b.k, a.g, b.n, a.v FROM a JOIN b USING (id);
      CREATE FUNCTION in_c(key bigint) RETURNS bigint STABLE LANGUAGE plpgsql
        AS 'BEGIN RETURN (SELECT count(*) FROM c WHERE k = key); END';
      """;

  private static final String COLUMNS = "id, k, g, n, v";

  private final Random random;

  RandomLiveQueries(Random random) {
    this.random = random;
  }

  /** It has one parameter, an integer. */
  String query() {
    String rows = "(" + relation(random.nextInt(4)) + ") x";
    String from = " FROM " + rows + " WHERE "
        + pick("k = $1::int", "v > $1::int - 4", "$1::int >= 0", "$1::int >= 0");
    return switch (random.nextInt(7)) {
      case 0, 3 ->
        "SELECT %1$s, %2$s %3$s GROUP BY %1$s"
            .formatted(pick("g", "k", "k % 3", "g, k"), aggregates(), from);
      case 1 -> "SELECT " + aggregates() + from;
      case 2 -> "SELECT " + pick("g", "v, n", "k + v") + from;
      default -> "SELECT *" + from;
    };
  }

  /** The values of one row, with commas between. */
  String row(int id) {
    return id + ", " + orNull(random.nextInt(8)) + ", " + orNull(pick("'a'", "'b'", "'c'", "'d'"))
        + ", "
        + orNull(random.nextInt(60) == 0 ? "'NaN'" : pick("1", "2.5", "-0.125", "7", "10.01"))
        + ", " + orNull(random.nextInt(40) - 5);
  }

  String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String orNull(Object value) {
    return random.nextInt(8) == 0 ? "NULL" : value.toString();
  }

  private String aggregates() {
    return Stream.generate(() -> pick(
            "count(*)",
            "count(n)",
            "sum(v)",
            "sum(n)",
            "avg(v)",
            "avg(n)",
            "min(v)",
            "max(v)",
            "min(id)",
            "max(id + v)",
            "max(g)",
            "min(n)",
            "count(*) FILTER (WHERE v > 9)",
            "max(id) FILTER (WHERE g = 'a')",
            rarely("count(DISTINCT v)", "sum(id)"),
            rarely("string_agg(g, '' ORDER BY g)", "min(k)"),
            rarely("sum(v::float8)", "max(k)")))
        .limit(1 + random.nextInt(3))
        .collect(joining(", "));
  }

  private String rarely(String rare, String usual) {
    return random.nextInt(3) == 0 ? rare : usual;
  }

  private String relation(int depth) {
    if (depth == 0) {
      return "SELECT * FROM " + pick("a", "a", "b", "b", "c", "p", "ab")
          + (random.nextBoolean() ? "" : " WHERE " + condition());
    }
    String left = "(" + relation(depth - 1) + ") l";
    String right = "(" + relation(random.nextInt(depth)) + ") r";
    return switch (random.nextInt(12)) {
      case 0 ->
        "SELECT id, k + 1 AS k, upper(g) AS g, n, coalesce(v, 0) AS v FROM " + left + " WHERE "
            + condition();
      case 1, 2, 3 ->
        "SELECT %s.id, %s.k, %s.g, %s.n, %s.v FROM %s %s JOIN %s ON %s"
            .formatted(
                side(),
                side(),
                side(),
                side(),
                side(),
                left,
                pick("", "", "LEFT", "LEFT", "RIGHT"),
                right,
                on(true));
      case 4 ->
        "SELECT * FROM %s WHERE %s EXISTS (SELECT FROM %s WHERE %s)"
            .formatted(left, pick("", "NOT"), right, on(false));
      case 5 -> "SELECT * FROM %s WHERE k IN (SELECT v FROM %s)".formatted(left, right);
      case 6 -> "SELECT DISTINCT id % 4 AS id, k, g, 1.5 AS n, k AS v FROM " + left;
      case 7 ->
        "SELECT * FROM %s UNION %s SELECT * FROM %s".formatted(left, pick("ALL", "ALL", ""), right);
      case 8 ->
        "SELECT min(id) AS id, k, max(g) AS g, trim_scale(sum(n)) AS n, %s AS v FROM %s GROUP BY k %s"
            .formatted(
                pick("count(*)", "max(v)", "min(v)", "count(DISTINCT g)"),
                left,
                pick("", "", "HAVING count(*) > 1"));
      case 9, 10 ->
        "SELECT * FROM %s ORDER BY %s, %s LIMIT %d %s"
            .formatted(
                left,
                pick("id", "v DESC", "g NULLS FIRST", "k + v", "id DESC"),
                COLUMNS,
                random.nextInt(7),
                pick("", "", "OFFSET 2"));
      default -> runAgain(left, right);
    };
  }

  private String runAgain(String left, String right) {
    return switch (random.nextInt(6)) {
      case 0 -> "SELECT id, k, g, n, rank() OVER (PARTITION BY k ORDER BY v) AS v FROM " + left;
      case 1 ->
        "SELECT * FROM %s %s SELECT * FROM %s"
            .formatted(left, pick("EXCEPT", "INTERSECT ALL"), right);
      case 2 ->
        "SELECT l.id, r.k, l.g, r.n, l.v FROM %s FULL JOIN %s ON l.id = r.id"
            .formatted(left, right);
      case 3 -> "SELECT id, k, g, n, (SELECT max(v) FROM b WHERE b.k = l.k) AS v FROM " + left;
      case 4 -> "SELECT id, k, g, n, in_c(k) AS v FROM " + left + " WHERE id < 9";
      default ->
        "SELECT * FROM %s WHERE k NOT IN (SELECT v FROM %s WHERE v IS NOT NULL)"
            .formatted(left, right);
    };
  }

  private String side() {
    return pick("l", "r");
  }

  /** Those of a join have few matches, so that nested ones stay small. */
  private String on(boolean isJoin) {
    return random.nextInt(3) == 0 && !isJoin
        ? pick(
            "l.k = r.k", "l.g = r.g AND l.v < r.v", "l.n = r.n AND l.id > r.id", "l.v > r.v + 30")
        : pick(
            "l.id = r.id",
            "l.k = r.id",
            "l.v = r.v",
            "l.k = r.k AND l.g = r.g AND l.v < r.v",
            "l.id = r.v + 1",
            "l.id = r.id AND l.v > 5",
            "l.id = r.k AND r.g = 'a'",
            "l.id BETWEEN r.id AND r.id + 1 AND r.k = 1");
  }

  private String condition() {
    return pick(
        "k = " + random.nextInt(8),
        "g = 'a'",
        "k IN (1, 2, 5)",
        "v > " + random.nextInt(30),
        "g = 'b' AND k = 3",
        "n = 2.50",
        "k IS NULL OR v < 9",
        "id < 40",
        "g LIKE 'c%'",
        "upper(g) = 'A' AND v > 5",
        "id = " + random.nextInt(60),
        "100 / nullif(v, 0) > 6");
  }
}
