package dev.belfry.sql.session;

import static java.util.stream.Collectors.joining;

import dev.belfry.sql.session.Scope.Domain;
import dev.belfry.sql.session.Scope.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Seeded tables that are worth joining: they share column names and few values, with NULLs. Each
 * has a distinct {@code id}, and a {@code k} that is likely to be some table's id. One is empty,
 * and one is too large for the least {@code work_mem}.
 */
final class RandomSchema {
  private static final int LARGE_ROWS = 1200;

  /** A table, or the name that WITH has given to a query. */
  static final class Source {
    final String name;
    final List<Value> columns;
    final boolean hasId;
    boolean hasUniqueIndex;

    /** At most. */
    long rows;

    Source(String name, List<Value> columns, boolean hasId, long rows) {
      this.name = name;
      this.columns = columns;
      this.hasId = hasId;
      this.rows = rows;
    }

    /** The columns that a write may set to anything. */
    List<Value> free() {
      return columns.subList(2, columns.size());
    }
  }

  private final Dice dice;
  private final List<Source> tables = new ArrayList<>();
  private final List<String> setUp = new ArrayList<>();

  RandomSchema(Dice dice) {
    this.dice = dice;
    for (int rows : new int[] {0, 1 + dice.below(3), 6, 9, 10 + dice.below(30), LARGE_ROWS}) {
      addTable("t" + tables.size(), rows);
    }
  }

  List<String> setUp() {
    return setUp;
  }

  List<Source> tables() {
    return tables;
  }

  Source large() {
    return tables.get(tables.size() - 1);
  }

  /** One that is neither the empty nor the large one. */
  Source small() {
    return dice.pick(tables.subList(1, tables.size() - 1));
  }

  String row(Source table, int id) {
    boolean spread = table.rows >= LARGE_ROWS && !dice.chance(20);
    String start = "(%d, %d, ".formatted(id, dice.below(spread ? LARGE_ROWS : 10));
    return table.free().stream()
        .map(column -> spread && !dice.chance(10)
            ? rareValue(column.domain())
            : column.domain().literalOrNull(dice))
        .collect(joining(", ", start, ")"));
  }

  private String rareValue(Domain domain) {
    int number = dice.below(LARGE_ROWS);
    return domain == Domain.TEXT ? "'a%040d'".formatted(number) : String.valueOf(number);
  }

  private void addTable(String name, int rows) {
    List<Value> columns = new ArrayList<>();
    List<String> definitions = new ArrayList<>();
    String key = dice.oneOf(" PRIMARY KEY", " PRIMARY KEY", " UNIQUE", "");
    addColumn("id", Domain.INTEGER, "int4" + key, columns, definitions);
    addColumn("k", Domain.INTEGER, "int4 NOT NULL", columns, definitions);
    addColumn("a", Domain.INTEGER, dice.oneOf("int2", "int4", "int8"), columns, definitions);
    if (dice.chance(2)) {
      addColumn("b", Domain.INTEGER, "int4", columns, definitions);
    }
    if (!dice.chance(3)) {
      addColumn("n", Domain.DECIMAL, Domain.DECIMAL.type, columns, definitions);
    }
    addColumn("s", Domain.TEXT, dice.oneOf("text", "varchar(50)"), columns, definitions);
    Source table = new Source(name, columns, true, rows);
    table.hasUniqueIndex = !key.isEmpty();
    tables.add(table);
    setUp.add("DROP TABLE IF EXISTS " + name);
    setUp.add("CREATE TABLE %s (%s)".formatted(name, String.join(", ", definitions)));
    if (rows > 0) {
      setUp.add(IntStream.range(0, rows)
          .mapToObj(id -> row(table, id))
          .collect(joining(", ", "INSERT INTO " + name + " VALUES ", "")));
    }
    for (int i = dice.below(4); i > 0; i--) {
      setUp.add(dice.some(2, columns).stream()
          .map(column -> column.sql() + dice.direction())
          .collect(joining(", ", "CREATE INDEX ON " + name + " (", ")")));
    }
  }

  private static void addColumn(
      String name, Domain domain, String type, List<Value> columns, List<String> definitions) {
    columns.add(new Value(name, domain));
    definitions.add(name + " " + type);
  }
}
