package dev.belfry.sql.session;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Makes a seeded table, its rows, and statements on it whose answers SQL fixes. It leaves out what
 * depends on the plan: which of 0 and -0 or of 1.5 and 1.50 a group shows, the rounding of a sum of
 * floats, and failures in WHERE, which a scan may or may not reach.
 */
final class RandomSql {
  private record Column(String name, SampleType kind, boolean nullable) {}

  private final Dice dice;
  private final List<Column> columns = new ArrayList<>();
  private final List<List<String>> indexOrders = new ArrayList<>();
  private int nextId;

  RandomSql(long seed) {
    dice = new Dice(seed);
    columns.add(new Column("id", SampleType.INT4, false));
    for (int i = 2 + dice.below(4); i > 0; i--) {
      columns.add(new Column("c" + i, dice.pick(List.of(SampleType.values())), dice.below(4) > 0));
    }
  }

  List<String> setUp() {
    List<String> statements = new ArrayList<>(List.of("DROP TABLE IF EXISTS t"));
    statements.add(columns.stream()
        .map(c -> c.name() + " " + c.kind().type + (c.nullable() ? "" : " NOT NULL"))
        .collect(joining(
            ", ",
            "CREATE TABLE t (",
            dice.pick(List.of(", PRIMARY KEY (id))", ", UNIQUE (id))")))));
    for (int i = dice.below(4); i > 0; i--) {
      List<String> keys =
          someColumns(3).stream().map(c -> c.name() + dice.direction()).toList();
      indexOrders.add(keys);
      String include = dice.chance(3) ? " INCLUDE (" + column().name() + ")" : "";
      statements.add("CREATE INDEX ON t (" + String.join(", ", keys) + ")" + include);
    }
    statements.add(2 + dice.below(statements.size() - 1), insert(20 + dice.below(300)));
    statements.add(
        "SET TIME ZONE '" + dice.pick(List.of("UTC", "America/New_York", "Asia/Kolkata")) + "'");
    return statements;
  }

  Generated statement() {
    return switch (dice.below(20)) {
      case 0 -> new Generated(write(), false);
      case 1, 2, 3 ->
        new Generated("SELECT " + dice.list(4, this::aggregate) + " FROM t" + where(), false);
      case 4, 5, 6 -> grouped();
      case 7 ->
        new Generated("SELECT DISTINCT " + names(someColumns(2)) + " FROM t" + where(), false);
      case 8, 9 ->
        new Generated(
            "SELECT " + expression(dice.pick(List.of(SampleType.values())), 3, false), false);
      case 10, 11 -> computed();
      case 12, 13, 14 ->
        new Generated("SELECT " + names(someColumns(3)) + " FROM t" + where(), false);
      default ->
        new Generated("SELECT " + names(someColumns(3)) + " FROM t" + where() + order(), true);
    };
  }

  private Generated computed() {
    String value = expression(column().kind(), 2, true);
    return new Generated("SELECT id, " + value + " FROM t WHERE id = " + dice.below(nextId), false);
  }

  private Generated grouped() {
    String keys = names(someColumns(2));
    String having = dice.chance(4) ? " HAVING count(*) > " + dice.below(8) : "";
    String text = "SELECT %s, %s FROM t%s GROUP BY %s%s"
        .formatted(keys, dice.list(3, this::aggregate), where(), keys, having);
    return dice.chance(2)
        ? new Generated(text, false)
        : new Generated(text + " ORDER BY " + keys + limit(), true);
  }

  private String write() {
    Column target = columns.get(1 + dice.below(columns.size() - 1));
    return switch (dice.below(4)) {
      case 0 ->
        "DELETE FROM t WHERE id % 9 = " + dice.below(9) + " AND " + condition(1) + " RETURNING *";
      case 1 ->
        "UPDATE t SET " + target.name() + " = " + stored(target) + " WHERE id % 5 = "
            + dice.below(5) + " AND " + condition(1) + " RETURNING *";
      case 2 ->
        "INSERT INTO t VALUES %s ON CONFLICT (id) DO UPDATE SET %s = excluded.%2$s RETURNING *"
            .formatted(row(dice.below(nextId)), target.name());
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
    return column.nullable() && dice.chance(6) ? "NULL" : quoted(column.kind());
  }

  private String aggregate() {
    Column column = column();
    List<String> forms = new ArrayList<>(List.of("count(*)", "count(%s)", "count(DISTINCT %s)"));
    if (column.kind() != SampleType.BOOL && column.kind() != SampleType.UUID) {
      forms.addAll(List.of("min(%s)", "max(%s)"));
    }
    if (column.kind().isNumber()) {
      forms.addAll(List.of("sum(%s)", "avg(%s)", "sum(%s)", "sum(coalesce(%s, 1))"));
    }
    return dice.pick(forms).replace("%s", column.name());
  }

  private String where() {
    return dice.chance(8)
        ? ""
        : " WHERE " + String.join(" AND ", dice.times(3, () -> condition(2)));
  }

  private String order() {
    List<String> keys = !indexOrders.isEmpty() && dice.chance(2)
        ? dice.pick(indexOrders)
        : someColumns(2).stream().map(c -> c.name() + dice.direction()).toList();
    boolean reversed = dice.chance(3);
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
    return (dice.chance(2) ? " LIMIT " + dice.below(12) : "")
        + (dice.chance(5) ? " OFFSET " + dice.below(12) : "");
  }

  private String condition(int depth) {
    Column column = column();
    String name = column.name();
    SampleType kind = column.kind();
    return switch (dice.below(depth > 0 ? 16 : 13)) {
      case 0, 1, 2 -> name + " " + dice.comparison() + " " + operand(kind);
      case 3 -> operand(kind) + " " + dice.comparison() + " " + name;
      case 4, 5 -> name + (dice.chance(5) ? " NOT" : "") + " IN (" + inList(kind) + ")";
      case 6 ->
        name + (dice.chance(5) ? " NOT" : "") + " BETWEEN " + operand(kind) + " AND "
            + operand(kind);
      case 7 ->
        name + dice.pick(List.of(" IS NULL", " IS NOT NULL", " IS DISTINCT FROM " + operand(kind)));
      case 8 ->
        name + " " + dice.comparison() + (dice.chance(4) ? " ALL (" : " ANY (") + array(kind) + ")";
      case 9 -> rowComparison();
      case 10 ->
        kind.isText()
            ? name
                + dice.pick(List.of(" LIKE ", " LIKE ", " NOT LIKE ", " ILIKE "))
                + dice.pick(
                    List.of("'a%'", "'%b%'", "'_'", "'a\\%'", "'é%'", "'%'", "'ab'", "'b_c'"))
            : "id % 3 = 1";
      case 11 ->
        kind == SampleType.BOOL
            ? dice.pick(List.of(name, "NOT " + name, name + " IS NOT TRUE"))
            : "id < " + dice.below(nextId);
      case 12 -> name + " " + dice.comparison() + " " + columnLike(kind);
      case 13 -> "NOT (" + condition(depth - 1) + ")";
      default -> "(" + condition(depth - 1) + " OR " + condition(depth - 1) + ")";
    };
  }

  private String inList(SampleType kind) {
    SampleType other = dice.chance(3) ? dice.pick(kind.family()) : kind;
    return dice.list(
        5, () -> dice.chance(12) ? "NULL" : other == kind ? quoted(kind) : typed(other));
  }

  private String rowComparison() {
    List<Column> some = someColumns(3);
    return "(%s) %s (%s)"
        .formatted(
            names(some),
            dice.comparison(),
            some.stream().map(c -> operand(c.kind())).collect(joining(", ")));
  }

  private String array(SampleType kind) {
    SampleType element = dice.pick(kind.family());
    return dice.chance(10)
        ? "'{}'"
        : "ARRAY[" + typed(element) + ", "
            + dice.list(3, () -> dice.chance(9) ? "NULL" : typed(element)) + "]";
  }

  private String operand(SampleType kind) {
    return dice.chance(25)
        ? "NULL"
        : dice.chance(2) ? quoted(kind) : typed(dice.pick(kind.family()));
  }

  /**
   * An expression of a kind's family. Since a failure's place is not fixed, it has one chain of
   * them.
   */
  private String expression(SampleType kind, int depth, boolean readsRow) {
    if (depth == 0) {
      return readsRow ? columnLike(kind) : typed(kind);
    }
    String inner = expression(kind, depth - 1, readsRow);
    String other = typed(dice.pick(kind.family()));
    List<String> forms = new ArrayList<>(
        List.of("coalesce(%1$s, %2$s)", "nullif(%1$s, %2$s)", "greatest(%1$s, %2$s)"));
    if (kind.isNumber()) {
      forms.addAll(List.of(
          "(%s + %s)", "(%s - %s)", "(%s * %s)", "(%s / %s)", "(%s %% %s)", "(-%s)", "abs(%s)"));
      forms.add("%s::" + dice.pick(kind.family()).type);
      forms.add("%s::text::numeric");
    } else if (kind.isText()) {
      forms.addAll(List.of(
          "(%s || %s)", "repeat(%s, 2)", "upper(%s)", "(%1$s || length(%2$s))", "%s::varchar(2)"));
    } else if (kind.family().contains(SampleType.DATE)) {
      forms.addAll(List.of(
          "(%s + interval '1 month 36 hours')", "(%s::date - 400)", "%s::text::timestamptz"));
      forms.add("%s::" + dice.pick(kind.family()).type);
    }
    return dice.pick(forms).formatted(inner, other);
  }

  private String columnLike(SampleType kind) {
    List<Column> alike =
        columns.stream().filter(c -> c.kind().family().contains(kind)).toList();
    return dice.pick(alike).name();
  }

  private String quoted(SampleType kind) {
    return "'" + dice.pick(kind.samples) + "'";
  }

  private String typed(SampleType kind) {
    return quoted(kind) + "::" + kind.type.replaceAll("\\(.*", "");
  }

  private Column column() {
    return dice.pick(columns);
  }

  private List<Column> someColumns(int most) {
    return dice.some(most, columns);
  }

  private static String names(List<Column> some) {
    return some.stream().map(Column::name).collect(joining(", "));
  }
}
