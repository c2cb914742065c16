package dev.belfry.sql.session;

import static java.util.stream.Collectors.joining;

import dev.belfry.sql.session.RandomJoins.From;
import dev.belfry.sql.session.RandomSchema.Source;
import dev.belfry.sql.session.Scope.Domain;
import dev.belfry.sql.session.Scope.Value;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes to a {@link RandomSchema} whose effects SQL fixes. They keep ids distinct, and take new
 * values from another table only where a row has one partner at most.
 */
final class RandomWrites {
  private static final int INSERTED_ROWS = 3;

  private final Dice dice;
  private final RandomSchema schema;
  private final RandomQueries queries;
  private final RandomExpressions expressions;
  private int lastId = 2000;

  RandomWrites(Dice dice, RandomSchema schema, RandomQueries queries) {
    this.dice = dice;
    this.schema = schema;
    this.queries = queries;
    this.expressions = queries.expressions;
  }

  Generated statement() {
    Source table = dice.chance(8) ? schema.large() : schema.small();
    if (!dice.chance(4)) {
      return new Generated(write(table), false, List.of(table.name));
    }
    Source written = new Source("written", table.columns, false, table.rows + INSERTED_ROWS);
    String with = "WITH written AS (" + write(table) + ") ";
    Source other = schema.small();
    if (other != table && dice.chance(3)) {
      String text = with + queries.knowing(written, () -> insertSelect(other));
      return new Generated(text, false, List.of(table.name, other.name));
    }
    List<Domain> domains = dice.times(3, expressions::domain);
    String query =
        queries.knowing(written, () -> queries.query(domains, Scope.top(1)).text());
    return new Generated(with + "SELECT * FROM (" + query + ") q", false, List.of(table.name));
  }

  /** It returns the table's columns first. */
  private String write(Source table) {
    return switch (dice.below(8)) {
      case 0 -> delete(table);
      case 1 -> insertSelect(table);
      case 2 -> table.hasUniqueIndex ? upsert(table) : insertSelect(table);
      case 3, 4 -> merge(table);
      default -> update(table);
    };
  }

  private String update(Source table) {
    Scope target = scopeOf(table, "t");
    if (dice.chance(2)) {
      return "UPDATE %s t SET %s WHERE %s%s"
          .formatted(
              table.name, assignments(table, target), expressions.condition(target), returning());
    }
    boolean onePartner = dice.chance(2);
    From from = onePartner ? queries.joins.named(schema.small()) : partners(table);
    Scope both = target.with(from.values(), from.rows());
    return "UPDATE %s t SET %s FROM %s WHERE %s%s%s"
        .formatted(
            table.name,
            assignments(table, onePartner ? both : target),
            from.text(),
            onePartner
                ? expressions.column(Domain.INTEGER, target) + " = "
                    + from.key().get(0).sql()
                : expressions.link(target.own(), "=", from.values()),
            dice.maybe(2, () -> " AND " + expressions.condition(both)),
            returning());
  }

  private String delete(Source table) {
    Scope target = scopeOf(table, "t");
    String some = "t.id % 4 = " + dice.below(4);
    if (dice.chance(2)) {
      return "DELETE FROM %s t WHERE %s AND %s RETURNING t.*"
          .formatted(table.name, some, expressions.condition(target));
    }
    From from = partners(table);
    return "DELETE FROM %s t USING %s WHERE %s AND %s RETURNING t.*"
        .formatted(
            table.name, from.text(), some, expressions.link(target.own(), "=", from.values()));
  }

  private From partners(Source table) {
    return queries.joins.from(1 + dice.below(2), Scope.top(1).with(List.of(), table.rows));
  }

  private String insertSelect(Source table) {
    List<Domain> domains = table.free().stream().map(Value::domain).toList();
    List<Value> columns = RandomQueries.columnsOf(domains);
    String text = """
        INSERT INTO %s AS t SELECT %d + row_number() OVER (ORDER BY %s), %d, %s
        FROM (SELECT * FROM (%s) q%s LIMIT %d) q (%3$s) RETURNING t.*""".formatted(
            table.name,
            lastId,
            Scope.names(columns),
            dice.below(10),
            columns.stream().map(c -> fitted(c.sql(), c.domain())).collect(joining(", ")),
            queries.query(domains, Scope.top(1)).text(),
            queries.orderByAll(domains),
            INSERTED_ROWS);
    lastId += INSERTED_ROWS;
    table.rows += INSERTED_ROWS;
    return text.replace('\n', ' ');
  }

  /** Now and then it names a row twice, which DO UPDATE must refuse. */
  private String upsert(Source table) {
    Scope both = scopeOf(table, "t").with(scopeOf(table, "excluded").own(), 1);
    String rows = IntStream.range(0, INSERTED_ROWS)
        .mapToObj(i -> schema.row(table, dice.below(20)))
        .collect(joining(", "));
    table.rows += INSERTED_ROWS;
    String action = dice.chance(3)
        ? dice.oneOf("", "(id) ") + "DO NOTHING"
        : "(id) DO UPDATE SET " + assignments(table, both)
            + dice.maybe(3, () -> " WHERE " + expressions.condition(both));
    return "INSERT INTO %s AS t VALUES %s ON CONFLICT %s%s"
        .formatted(table.name, rows, action, returning());
  }

  private String merge(Source table) {
    Source partner = schema.small();
    Scope target = scopeOf(table, "t");
    Scope source = scopeOf(partner, "u");
    Scope both = target.with(source.own(), 1);
    String start = "MERGE INTO %s t USING %s u ON ".formatted(table.name, partner.name);
    String update = "UPDATE SET " + assignments(table, both);
    String end = " RETURNING t.*, merge_action()";
    if (dice.chance(6)) { // this fails if a row has two partners
      return start + "t.id = u.k WHEN MATCHED THEN " + update + end;
    }
    String insert = table.free().stream()
        .map(column -> fitted(expressions.value(column.domain(), source), column.domain()))
        .collect(joining(", ", "INSERT VALUES (u.id, u.k, ", ")"));
    table.rows += partner.rows / 4;
    return start + "t.id = u.id"
        + dice.maybe(2, () -> when("MATCHED", both, dice.oneOf("DELETE", "DO NOTHING")))
        + dice.maybe(2, () -> when("NOT MATCHED", source, insert))
        + dice.maybe(
            3,
            () -> when(
                "NOT MATCHED BY SOURCE", target, "UPDATE SET " + plainAssignments(table, target)))
        + " WHEN MATCHED THEN " + update + end;
  }

  private String when(String kind, Scope scope, String action) {
    return " WHEN %s AND %s THEN %s".formatted(kind, expressions.condition(scope), action);
  }

  private String assignments(Source table, Scope scope) {
    if (dice.chance(6)) {
      List<Value> columns = dice.some(3, table.free());
      List<Domain> domains = columns.stream().map(Value::domain).toList();
      List<Value> inner = RandomQueries.columnsOf(domains);
      String row = queries.singleRow(domains, scope.nested());
      return "(%s) = (SELECT %s FROM %s r (%s))"
          .formatted(
              Scope.names(columns),
              inner.stream().map(c -> fitted(c.sql(), c.domain())).collect(joining(", ")),
              row,
              Scope.names(inner));
    }
    return plainAssignments(table, scope);
  }

  /** PostgreSQL 18 mixes up the rows of subqueries that two clauses of one MERGE assign. */
  private String plainAssignments(Source table, Scope scope) {
    List<Value> columns = dice.some(3, table.free());
    List<String> values = columns.stream()
        .map(column -> fitted(expressions.value(column.domain(), scope), column.domain()))
        .toList();
    return dice.chance(4)
        ? "(%s) = ROW(%s)".formatted(Scope.names(columns), String.join(", ", values))
        : IntStream.range(0, columns.size())
            .mapToObj(i -> columns.get(i).sql() + " = " + values.get(i))
            .collect(joining(", "));
  }

  private String returning() {
    return " RETURNING t.*" + dice.maybe(4, () -> ", old.a AS before, new.s AS after");
  }

  /** Keeps values from growing with each write until some overflow. */
  private static String fitted(String value, Domain domain) {
    return domain == Domain.TEXT ? "(" + value + ")::varchar(45)" : "(" + value + ") % 1500";
  }

  private static Scope scopeOf(Source table, String alias) {
    return Scope.top(1).with(table.columns.stream().map(c -> c.of(alias)).toList(), table.rows);
  }
}
