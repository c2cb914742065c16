package dev.belfry.sql.session;

import static java.util.stream.Collectors.joining;

import dev.belfry.sql.session.RandomJoins.From;
import dev.belfry.sql.session.RandomSchema.Source;
import dev.belfry.sql.session.Scope.Domain;
import dev.belfry.sql.session.Scope.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Queries over a {@link RandomSchema} whose answers SQL fixes. Whatever keeps only some rows sorts
 * them by all their columns first.
 */
final class RandomQueries {
  /** A query, with a bound on its rows and whether it fixes their order. */
  record Select(String text, long rows, boolean ordered) {}

  final RandomExpressions expressions;
  final RandomJoins joins;
  private final Dice dice;
  private final RandomSchema schema;
  private final RandomWindows windows;

  /** What the enclosing WITH clauses have named. */
  private final List<Source> named = new ArrayList<>();

  RandomQueries(Dice dice, RandomSchema schema) {
    this.dice = dice;
    this.schema = schema;
    expressions = new RandomExpressions(dice, this);
    joins = new RandomJoins(dice, this, expressions);
    windows = new RandomWindows(dice, expressions);
  }

  /** Columns whose names tell their domains, so that any two of one name can be joined. */
  static List<Value> columnsOf(List<Domain> domains) {
    return IntStream.range(0, domains.size())
        .mapToObj(i -> new Value(domains.get(i).letter + i, domains.get(i)))
        .toList();
  }

  /** What WITH has named is listed often enough to be read, and read twice. */
  List<Source> sources() {
    return Stream.of(schema.tables(), named, named, named, named)
        .flatMap(List::stream)
        .toList();
  }

  Generated statement() {
    List<Domain> domains = dice.times(4, expressions::domain);
    Scope top = Scope.top(dice.below(3));
    int choice = dice.below(100);
    Select query;
    if (choice == 0) {
      query = select(domains, joins.largeJoin(schema.large()), Scope.top(0), true);
    } else if (choice < 10) {
      From from = joins.from(2 + dice.below(4), top);
      return new Generated("SELECT * FROM " + from.text() + where(from.addTo(top)), false);
    } else if (choice < 35) {
      query = select(domains, joins.from(2 + dice.below(4), top), top, false);
    } else {
      query = query(domains, top);
    }
    return new Generated(query.text(), query.ordered());
  }

  /** {@code scope} has nothing of its own yet. */
  Select query(List<Domain> domains, Scope scope) {
    return switch (scope.depth() > 0 ? dice.below(8) : -1) {
      case 0 -> setOperation(domains, scope.nested());
      case 1 -> with(domains, scope.nested());
      default -> select(domains, joins.from(dice.chance(3) ? 2 : 1, scope), scope, false);
    };
  }

  /** A query in parentheses that has one row at most. */
  String singleRow(List<Domain> domains, Scope scope) {
    if (dice.chance(3)) {
      return "(SELECT * FROM (%s) one%s LIMIT 1)"
          .formatted(query(domains, scope).text(), orderByAll(domains));
    }
    From from = joins.from(dice.chance(4) ? 2 : 1, scope);
    Scope input = from.addTo(scope);
    return "(SELECT %s FROM %s%s)"
        .formatted(
            outputs(domains, domain -> expressions.aggregate(domain, input)),
            from.text(),
            where(input));
  }

  /** Makes something that may read what a WITH clause calls {@code source}. */
  <T> T knowing(Source source, Supplier<T> maker) {
    named.add(source);
    T made = maker.get();
    named.remove(source);
    return made;
  }

  String orderByAll(List<Domain> domains) {
    int first = dice.below(domains.size());
    return IntStream.range(0, domains.size())
        .mapToObj(i -> 1 + (first + i) % domains.size() + dice.direction())
        .collect(joining(", ", " ORDER BY ", ""));
  }

  private Select select(List<Domain> domains, From from, Scope scope, boolean large) {
    Scope input = from.addTo(scope);
    String source = " FROM " + from.text() + where(input);
    Function<Domain, String> plain = domain -> expressions.value(domain, input);
    String text = switch (dice.below(10)) {
      case 0, 1 -> grouped(domains, source, input);
      case 2, 3 ->
        "SELECT "
            + outputs(
                domains,
                domain -> dice.chance(3) || (large && dice.chance(2))
                    ? plain.apply(domain)
                    : windows.call(domain, input, from.key()))
            + source;
      case 4 -> "SELECT DISTINCT " + outputs(domains, plain) + source;
      default -> "SELECT " + outputs(domains, plain) + source;
    };
    if (!text.startsWith("SELECT DISTINCT") && dice.chance(12)) {
      String order = orderByAll(domains);
      String first = order.substring(" ORDER BY ".length()).split("\\D", -1)[0];
      String on = "SELECT DISTINCT ON (" + first + ")" + text.substring("SELECT".length());
      return new Select(on + order, from.rows(), true);
    }
    return sorted(text, domains, from.rows());
  }

  private String grouped(List<Domain> domains, String source, Scope input) {
    List<Value> keys = dice.chance(5)
        ? List.of()
        : dice.some(3, input.own().stream().filter(Value::isQualifiedName).toList()).stream()
            .map(key -> key.domain() == Domain.INTEGER && dice.chance(5)
                ? new Value("(" + key.sql() + " % 3)", Domain.INTEGER)
                : key)
            .toList();
    Scope groups = input.only(keys);
    Function<Domain, String> output = domain -> {
      if (domain == Domain.INTEGER && !keys.isEmpty() && dice.chance(8)) {
        return "GROUPING(" + Scope.names(dice.some(2, keys)) + ")";
      }
      return dice.chance(3)
          ? expressions.value(domain, groups)
          : expressions.aggregate(domain, input);
    };
    String having = dice.maybe(4, () -> " HAVING " + havingTest(input, groups));
    return "SELECT " + outputs(domains, output) + source + " GROUP BY " + groupBy(keys) + having;
  }

  private String havingTest(Scope input, Scope groups) {
    Domain domain = expressions.domain();
    return dice.chance(3)
        ? expressions.condition(groups)
        : "%s %s %s"
            .formatted(
                expressions.aggregate(domain, input),
                dice.comparison(),
                expressions.value(domain, groups));
  }

  private String groupBy(List<Value> keys) {
    if (keys.isEmpty()) {
      return "()";
    }
    String all = Scope.names(keys);
    return switch (dice.below(8)) {
      case 0 -> "ROLLUP (" + all + ")";
      case 1 -> dice.maybe(2, () -> keys.get(0).sql() + ", ") + "CUBE (" + all + ")";
      case 2 ->
        "%sGROUPING SETS ((%s), %s)"
            .formatted(
                dice.maybe(3, () -> "DISTINCT "),
                all,
                dice.list(
                    3, () -> dice.chance(3) ? "()" : "(" + Scope.names(dice.some(2, keys)) + ")"));
      default -> all;
    };
  }

  private Select setOperation(List<Domain> domains, Scope scope) {
    Select left = query(domains, scope);
    Select right = query(domains, scope);
    String operator = dice.oneOf("UNION", "UNION", "INTERSECT", "EXCEPT") + dice.oneOf("", " ALL");
    String text = "(%s) %s (%s)".formatted(left.text(), operator, right.text());
    return sorted(text, domains, left.rows() + right.rows());
  }

  private Select with(List<Domain> domains, Scope scope) {
    String name = "w" + named.size() + "_" + scope.depth();
    boolean recursive = dice.chance(3);
    List<Domain> own =
        recursive ? List.of(Domain.INTEGER, Domain.INTEGER) : dice.times(3, expressions::domain);
    Select definition = recursive ? recursion(name, scope) : query(own, scope);
    Source source = new Source(name, columnsOf(own), false, definition.rows());
    Select body = knowing(source, () -> query(domains, scope));
    String text = "WITH %s%s (%s) AS %s(%s) %s"
        .formatted(
            recursive ? "RECURSIVE " : "",
            name,
            Scope.names(source.columns),
            dice.oneOf("", "", "MATERIALIZED ", "NOT MATERIALIZED "),
            definition.text(),
            body.text().startsWith("WITH") ? "SELECT * FROM (" + body.text() + ") w" : body.text());
    return new Select(text, body.rows(), body.ordered() && !body.text().startsWith("WITH"));
  }

  /** Follows {@code k} from row to row, for some steps or until it comes round again. */
  private Select recursion(String name, Scope scope) {
    Source first = schema.small();
    From start = joins.named(first);
    String step = dice.oneOf(
        "UNION SELECT t.k, r.i1 FROM %s r JOIN %s t ON t.id = r.i0",
        "UNION SELECT coalesce(t.k, 0), 1 - r.i1 FROM %s r LEFT JOIN %s t ON t.id = r.i0",
        "UNION ALL SELECT t.k, r.i1 + 1 FROM %s r, %s t WHERE t.id = r.i0 AND r.i1 < 3");
    String text = "SELECT k, 0 FROM %s%s %s"
        .formatted(
            start.text(), where(start.addTo(scope)), step.formatted(name, schema.small().name));
    return new Select(text, 4 * first.rows + 20, false);
  }

  private Select sorted(String text, List<Domain> domains, long rows) {
    if (!dice.chance(4)) {
      return new Select(text, rows, false);
    }
    int count = dice.below(8);
    String limit = dice.oneOf(
        "", " LIMIT " + count, " LIMIT " + count, " FETCH FIRST " + count + " ROWS WITH TIES");
    String offset = dice.maybe(4, () -> " OFFSET " + dice.below(4));
    return new Select(
        text + orderByAll(domains) + offset + limit, limit.contains("LIMIT") ? count : rows, true);
  }

  /** A subquery's is mostly correlated. */
  private String where(Scope scope) {
    List<String> tests = new ArrayList<>();
    if (!scope.outer().isEmpty() && !dice.chance(3)) {
      String operator = dice.chance(4) ? dice.comparison() : "=";
      tests.add(expressions.link(scope.own(), operator, scope.outer()));
    }
    if (dice.chance(2)) {
      tests.add(expressions.condition(scope));
    }
    if (dice.chance(10)) {
      tests.add(expressions.link(scope.own(), "=", scope.own()));
    }
    return tests.isEmpty() ? "" : " WHERE " + String.join(" AND ", tests);
  }

  private static String outputs(List<Domain> domains, Function<Domain, String> output) {
    return IntStream.range(0, domains.size())
        .mapToObj(i -> output.apply(domains.get(i)) + " AS c" + i)
        .collect(joining(", "));
  }
}
