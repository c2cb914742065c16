package dev.belfry.sql.syntax;

import dev.belfry.sql.spi.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Parses what follows GROUP BY. Each of its items stands for a list of grouping sets. */
final class GroupByParser {
  private static final int MAX_SETS = 4096;
  private static final int MAX_CUBE_ITEMS = 12;

  private final Grammar grammar;
  private final TokenStream in;

  GroupByParser(Grammar grammar) {
    this.grammar = grammar;
    this.in = grammar.in;
  }

  Query.GroupBy groupBy() {
    boolean distinct = !in.accept("all") && in.accept("distinct");
    List<List<Expression>> sets = List.of(List.of());
    for (List<List<Expression>> item : in.commaList(this::item)) {
      sets = product(sets, item);
    }
    return new Query.GroupBy(sets, distinct);
  }

  private List<List<Expression>> item() {
    List<List<Expression>> sets = new ArrayList<>();
    if (in.accept("(", ")")) {
      sets.add(List.of());
    } else if (in.accept("grouping", "sets")) {
      grammar.enclosed(() -> in.commaList(() -> {
        sets.addAll(item());
        return checkCount(sets.size());
      }));
    } else if (in.at("rollup", "(") && in.accept("rollup")) {
      List<List<Expression>> units = in.parenthesized(this::unit);
      for (int count = checkCount(units.size()); count >= 0; count--) {
        sets.add(units.subList(0, count).stream().flatMap(List::stream).toList());
      }
    } else if (in.at("cube", "(") && in.accept("cube")) {
      return cube(in.parenthesized(this::unit));
    } else {
      sets.add(unit());
    }
    return sets;
  }

  private List<List<Expression>> cube(List<List<Expression>> units) {
    if (units.size() > MAX_CUBE_ITEMS) {
      throw in.failure(SqlError.TOO_MANY_COLUMNS, "CUBE has at most " + MAX_CUBE_ITEMS + " items");
    }
    List<List<Expression>> sets = List.of(List.of());
    for (List<Expression> unit : units) {
      sets = product(sets, List.of(unit, List.of()));
    }
    return sets;
  }

  /** A key, or several in parentheses. */
  private List<Expression> unit() {
    boolean mayBeList = in.at("(");
    Expression key = grammar.expressions.expression();
    return mayBeList && key instanceof Expression.Compound row && row.form() == Expression.Form.ROW
        ? row.parts()
        : List.of(key);
  }

  private List<List<Expression>> product(
      List<List<Expression>> firsts, List<List<Expression>> seconds) {
    List<List<Expression>> sets = new ArrayList<>(checkCount(firsts.size() * seconds.size()));
    for (List<Expression> first : firsts) {
      for (List<Expression> second : seconds) {
        if (first.size() + second.size() > Parser.MAX_COLUMNS) {
          throw in.failure(
              SqlError.TOO_MANY_COLUMNS, "GROUP BY has at most " + Parser.MAX_COLUMNS + " keys");
        }
        sets.add(Stream.concat(first.stream(), second.stream()).toList());
      }
    }
    return sets;
  }

  private int checkCount(int sets) {
    if (sets > MAX_SETS) {
      throw in.failure(SqlError.TOO_COMPLEX, "a query has at most " + MAX_SETS + " grouping sets");
    }
    return sets;
  }
}
