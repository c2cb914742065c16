package dev.belfry.sql.session;

import static dev.belfry.sql.spi.type.Types.DATE;
import static dev.belfry.sql.spi.type.Types.FLOAT8;
import static dev.belfry.sql.spi.type.Types.INT2;
import static dev.belfry.sql.spi.type.Types.INT4;
import static dev.belfry.sql.spi.type.Types.INT8;
import static dev.belfry.sql.spi.type.Types.NUMERIC;
import static dev.belfry.sql.spi.type.Types.TEXT;
import static dev.belfry.sql.spi.type.Types.VARCHAR;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Makes a seeded table, its rows, and statements on it whose answers SQL fixes. It leaves out what
 * depends on the plan: which of 0 and -0 or of 1.5 and 1.50 a group shows, the rounding of a sum of
 * floats, and failures in WHERE, which a scan may or may not reach.
 */
final class RandomSql {
  /** A statement, and whether the order of its rows is fixed. */
  record Generated(String text, boolean ordered) {}

  private enum Kind {
    BOOL("boolean", "true", "false"),
    INT2("int2", "0", "1", "2", "-1", "7", "100", "32767", "-32768"),
    INT4("int4", "0", "1", "2", "3", "-5", "100", "65536", "2147483647", "-2147483648"),
    INT8("int8", "0", "1", "3", "-1", "4294967296", "9007199254740993", "-9223372036854775808"),
    NUMERIC("numeric(12,2)", "0", "1", "1.5", "-1.5", "2.25", "100", "0.01", "9999999.99", "NaN"),
    FLOAT8("float8", "0", "1", "1.5", "-2.25", "100", "0.125", "65536", "NaN", "Infinity", "-inf"),
    TEXT("text", "", "a", "ab", "abc", "B", "a b", "a%", "b_c", "é", "ｚ", "🔔", "zz"),
    VARCHAR("varchar(8)", "", "a", "ab", "B", "é", "zz"),
    BYTEA("bytea", "\\x", "\\x00", "\\x0000", "\\x00ff", "\\x61", "\\x80", "\\xff"),
    UUID(
        "uuid",
        "00000000-0000-0000-0000-000000000000",
        "00000000-0000-0000-8000-000000000000",
        "7fffffff-0000-0000-0000-000000000001",
        "ffffffff-ffff-ffff-ffff-ffffffffffff"),
    DATE("date", "2024-02-29", "2024-03-01", "1999-12-31", "0044-03-15 BC", "infinity"),
    TIMESTAMP(
        "timestamp", "2024-02-29", "2024-02-29 12:00:00.5", "1969-12-31 23:59:59", "-infinity"),
    TIMESTAMPTZ(
        "timestamptz",
        "2024-02-29 00:00+00",
        "2024-03-01 01:00+01",
        "2000-01-01 00:00-08",
        "infinity");

    final String type;
    final ImmutableList<String> samples;

    Kind(String type, String... samples) {
      this.type = type;
      this.samples = ImmutableList.copyOf(samples);
    }

    List<Kind> family() {
      return List.of(
              List.of(INT2, INT4, INT8, NUMERIC, FLOAT8),
              List.of(TEXT, VARCHAR),
              List.of(DATE, TIMESTAMP, TIMESTAMPTZ))
          .stream()
          .filter(family -> family.contains(this))
          .findAny()
          .orElse(List.of(this));
    }

    boolean isNumber() {
      return family().contains(INT4);
    }

    boolean isText() {
      return family().contains(TEXT);
    }
  }

  private record Column(String name, Kind kind, boolean nullable) {}

  private static final List<String> COMPARISONS = List.of("=", "=", "<", "<=", ">", ">=", "<>");
  private static final List<String> DIRECTIONS =
      List.of("", "", " DESC", " NULLS FIRST", " DESC NULLS LAST");

  private final SplittableRandom random;
  private final List<Column> columns = new ArrayList<>();
  private final List<List<String>> indexOrders = new ArrayList<>();
  private int nextId;

  RandomSql(long seed) {
    random = new SplittableRandom(seed);
    columns.add(new Column("id", Kind.INT4, false));
    for (int i = 2 + random.nextInt(4); i > 0; i--) {
      columns.add(new Column("c" + i, pick(List.of(Kind.values())), random.nextInt(4) > 0));
    }
  }

  List<String> setUp() {
    List<String> statements = new ArrayList<>(List.of("DROP TABLE IF EXISTS t"));
    statements.add(columns.stream()
        .map(c -> c.name() + " " + c.kind().type + (c.nullable() ? "" : " NOT NULL"))
        .collect(joining(
            ", ", "CREATE TABLE t (", pick(List.of(", PRIMARY KEY (id))", ", UNIQUE (id))")))));
    for (int i = random.nextInt(4); i > 0; i--) {
      List<String> keys =
          someColumns(3).stream().map(c -> c.name() + pick(DIRECTIONS)).toList();
      indexOrders.add(keys);
      String include = chance(3) ? " INCLUDE (" + column().name() + ")" : "";
      statements.add("CREATE INDEX ON t (" + String.join(", ", keys) + ")" + include);
    }
    statements.add(2 + random.nextInt(statements.size() - 1), insert(20 + random.nextInt(300)));
    statements.add(
        "SET TIME ZONE '" + pick(List.of("UTC", "America/New_York", "Asia/Kolkata")) + "'");
    return statements;
  }

  Generated statement() {
    return switch (random.nextInt(20)) {
      case 0 -> new Generated(write(), false);
      case 1, 2, 3 ->
        new Generated("SELECT " + list(4, this::aggregate) + " FROM t" + where(), false);
      case 4, 5, 6 -> grouped();
      case 7 ->
        new Generated("SELECT DISTINCT " + names(someColumns(2)) + " FROM t" + where(), false);
      case 8, 9 ->
        new Generated("SELECT " + expression(pick(List.of(Kind.values())), 3, false), false);
      case 10, 11 -> computed();
      case 12, 13, 14 ->
        new Generated("SELECT " + names(someColumns(3)) + " FROM t" + where(), false);
      default ->
        new Generated("SELECT " + names(someColumns(3)) + " FROM t" + where() + order(), true);
    };
  }

  private Generated computed() {
    String value = expression(column().kind(), 2, true);
    return new Generated(
        "SELECT id, " + value + " FROM t WHERE id = " + random.nextInt(nextId), false);
  }

  private Generated grouped() {
    String keys = names(someColumns(2));
    String having = chance(4) ? " HAVING count(*) > " + random.nextInt(8) : "";
    String text = "SELECT %s, %s FROM t%s GROUP BY %s%s"
        .formatted(keys, list(3, this::aggregate), where(), keys, having);
    return chance(2)
        ? new Generated(text, false)
        : new Generated(text + " ORDER BY " + keys + limit(), true);
  }

  private String write() {
    Column target = columns.get(1 + random.nextInt(columns.size() - 1));
    return switch (random.nextInt(4)) {
      case 0 ->
        "DELETE FROM t WHERE id % 9 = " + random.nextInt(9) + " AND " + condition(1)
            + " RETURNING *";
      case 1 ->
        "UPDATE t SET " + target.name() + " = " + stored(target) + " WHERE id % 5 = "
            + random.nextInt(5) + " AND " + condition(1) + " RETURNING *";
      case 2 ->
        "INSERT INTO t VALUES %s ON CONFLICT (id) DO UPDATE SET %s = excluded.%2$s RETURNING *"
            .formatted(row(random.nextInt(nextId)), target.name());
      default -> insert(8);
    };
  }

  private String insert(int rows) {
    return IntStream.range(0, rows)
        .mapToObj(i -> row(nextId++))
        .collect(joining(", ", "INSERT INTO t VALUES ", ""));
  }

  private String row(int id) {
    return columns.stream().skip(1).map(this::stored).collect(joining(", ", "(" + id + ", ", ")"));
  }

  private String stored(Column column) {
    return column.nullable() && chance(6) ? "NULL" : quoted(column.kind());
  }

  private String aggregate() {
    Column column = column();
    List<String> forms = new ArrayList<>(List.of("count(*)", "count(%s)", "count(DISTINCT %s)"));
    if (column.kind() != Kind.BOOL && column.kind() != Kind.UUID) {
      forms.addAll(List.of("min(%s)", "max(%s)"));
    }
    if (column.kind().isNumber()) {
      forms.addAll(List.of("sum(%s)", "avg(%s)", "sum(%s)", "sum(coalesce(%s, 1))"));
    }
    return pick(forms).replace("%s", column.name());
  }

  private String where() {
    return chance(8) ? "" : " WHERE " + String.join(" AND ", times(3, () -> condition(2)));
  }

  private String order() {
    List<String> keys = !indexOrders.isEmpty() && chance(2)
        ? pick(indexOrders)
        : someColumns(2).stream().map(c -> c.name() + pick(DIRECTIONS)).toList();
    boolean reversed = chance(3);
    return keys.stream()
            .map(key -> reversed ? reverse(key) : key)
            .collect(joining(", ", " ORDER BY ", reversed ? ", id DESC" : ", id"))
        + limit();
  }

  private static String reverse(String key) {
    String name = key.split(" ", -1)[0];
    boolean descending = key.contains("DESC");
    boolean nullsFirst = key.contains("FIRST") || (descending && !key.contains("LAST"));
    return name + (descending ? "" : " DESC") + (nullsFirst ? " NULLS LAST" : " NULLS FIRST");
  }

  private String limit() {
    return (chance(2) ? " LIMIT " + random.nextInt(12) : "")
        + (chance(5) ? " OFFSET " + random.nextInt(12) : "");
  }

  private String condition(int depth) {
    Column column = column();
    String name = column.name();
    Kind kind = column.kind();
    return switch (random.nextInt(depth > 0 ? 16 : 13)) {
      case 0, 1, 2 -> name + " " + pick(COMPARISONS) + " " + operand(kind);
      case 3 -> operand(kind) + " " + pick(COMPARISONS) + " " + name;
      case 4, 5 -> name + (chance(5) ? " NOT" : "") + " IN (" + inList(kind) + ")";
      case 6 ->
        name + (chance(5) ? " NOT" : "") + " BETWEEN " + operand(kind) + " AND " + operand(kind);
      case 7 ->
        name + pick(List.of(" IS NULL", " IS NOT NULL", " IS DISTINCT FROM " + operand(kind)));
      case 8 ->
        name + " " + pick(COMPARISONS) + (chance(4) ? " ALL (" : " ANY (") + array(kind) + ")";
      case 9 -> rowComparison();
      case 10 ->
        kind.isText()
            ? name
                + pick(List.of(" LIKE ", " LIKE ", " NOT LIKE ", " ILIKE "))
                + pick(List.of("'a%'", "'%b%'", "'_'", "'a\\%'", "'é%'", "'%'", "'ab'", "'b_c'"))
            : "id % 3 = 1";
      case 11 ->
        kind == Kind.BOOL
            ? pick(List.of(name, "NOT " + name, name + " IS NOT TRUE"))
            : "id < " + random.nextInt(nextId);
      case 12 -> name + " " + pick(COMPARISONS) + " " + columnLike(kind);
      case 13 -> "NOT (" + condition(depth - 1) + ")";
      default -> "(" + condition(depth - 1) + " OR " + condition(depth - 1) + ")";
    };
  }

  private String inList(Kind kind) {
    Kind other = chance(3) ? pick(kind.family()) : kind;
    return list(5, () -> chance(12) ? "NULL" : other == kind ? quoted(kind) : typed(other));
  }

  private String rowComparison() {
    List<Column> some = someColumns(3);
    return "(%s) %s (%s)"
        .formatted(
            names(some),
            pick(COMPARISONS),
            some.stream().map(c -> operand(c.kind())).collect(joining(", ")));
  }

  private String array(Kind kind) {
    Kind element = pick(kind.family());
    return chance(10)
        ? "'{}'"
        : "ARRAY[" + typed(element) + ", " + list(3, () -> chance(9) ? "NULL" : typed(element))
            + "]";
  }

  private String operand(Kind kind) {
    return chance(25) ? "NULL" : chance(2) ? quoted(kind) : typed(pick(kind.family()));
  }

  /**
   * An expression of a kind's family. Since a failure's place is not fixed, it has one chain of
   * them.
   */
  private String expression(Kind kind, int depth, boolean readsRow) {
    if (depth == 0) {
      return readsRow ? columnLike(kind) : typed(kind);
    }
    String inner = expression(kind, depth - 1, readsRow);
    String other = typed(pick(kind.family()));
    List<String> forms = new ArrayList<>(
        List.of("coalesce(%1$s, %2$s)", "nullif(%1$s, %2$s)", "greatest(%1$s, %2$s)"));
    if (kind.isNumber()) {
      forms.addAll(List.of(
          "(%s + %s)", "(%s - %s)", "(%s * %s)", "(%s / %s)", "(%s %% %s)", "(-%s)", "abs(%s)"));
      forms.add("%s::" + pick(kind.family()).type);
      forms.add("%s::text::numeric");
    } else if (kind.isText()) {
      forms.addAll(List.of(
          "(%s || %s)", "repeat(%s, 2)", "upper(%s)", "(%1$s || length(%2$s))", "%s::varchar(2)"));
    } else if (kind.family().contains(Kind.DATE)) {
      forms.addAll(List.of(
          "(%s + interval '1 month 36 hours')", "(%s::date - 400)", "%s::text::timestamptz"));
      forms.add("%s::" + pick(kind.family()).type);
    }
    return pick(forms).formatted(inner, other);
  }

  private String columnLike(Kind kind) {
    List<Column> alike =
        columns.stream().filter(c -> c.kind().family().contains(kind)).toList();
    return pick(alike).name();
  }

  private String quoted(Kind kind) {
    return "'" + pick(kind.samples) + "'";
  }

  private String typed(Kind kind) {
    return quoted(kind) + "::" + kind.type.replaceAll("\\(.*", "");
  }

  private Column column() {
    return pick(columns);
  }

  private List<Column> someColumns(int most) {
    return times(most, this::column).stream().distinct().toList();
  }

  private static String names(List<Column> some) {
    return some.stream().map(Column::name).collect(joining(", "));
  }

  private String list(int most, Supplier<String> item) {
    return String.join(", ", times(most, item));
  }

  private <T> List<T> times(int most, Supplier<T> item) {
    return IntStream.rangeClosed(0, random.nextInt(most))
        .mapToObj(i -> item.get())
        .toList();
  }

  private boolean chance(int oneIn) {
    return random.nextInt(oneIn) == 0;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
