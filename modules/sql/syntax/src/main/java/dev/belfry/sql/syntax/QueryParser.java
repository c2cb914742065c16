package dev.belfry.sql.syntax;

import dev.belfry.api.LockStrength;
import dev.belfry.api.LockWait;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Query.Order;
import dev.belfry.sql.syntax.Query.Tail;
import dev.belfry.sql.syntax.Query.Target;
import dev.belfry.sql.syntax.Query.With;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses queries. */
record QueryParser(Grammar grammar) {
  private static final Set<String> STARTS = TokenStream.words("select with values table");
  private static final Set<String> CONTINUATIONS =
      TokenStream.words("union intersect except order limit offset fetch for");
  private static final Set<String> AFTER_TARGETS =
      TokenStream.words("from into where group having window on returning");

  /** Whether a query comes next that does not start with a parenthesis. */
  boolean atStart() {
    return in().atOneOf(STARTS) && (!in().at("values") || in().peek(1).is("("));
  }

  /** Whether what comes next makes a longer query of one in parentheses. */
  boolean atContinuation() {
    return in().atOneOf(CONTINUATIONS);
  }

  Query query() {
    return after(with());
  }

  Query after(With with) {
    Query query = continuing(operand());
    if (with.definitions().isEmpty()) {
      return query;
    }
    if (!query.with().definitions().isEmpty()) {
      throw in().failure(SqlError.SYNTAX, "a query has only one WITH clause");
    }
    return new Query(with, query.body(), query.tail());
  }

  /** The query that starts with this one. */
  Query continuing(Query first) {
    Query query = intersections(first);
    while (in().at("union") || in().at("except")) {
      SetOperator operator = in().take().is("union") ? SetOperator.UNION : SetOperator.EXCEPT;
      boolean all = all();
      List<Query> operands = new ArrayList<>(List.of(query, intersections(operand())));
      while (operator == SetOperator.UNION && in().at("union") && in().peek(1).is("all") == all) {
        in().take();
        all();
        operands.add(intersections(operand()));
      }
      query = Query.of(new Query.SetOperation(operator, all, operands));
    }
    return new Query(query.with(), query.body(), tail(query.tail()));
  }

  With with() {
    if (!in().accept("with")) {
      return With.NONE;
    }
    boolean recursive = !in().peek(1).is("as") && in().accept("recursive");
    return new With(recursive, in().commaList(this::definition));
  }

  Target target() {
    if (in().accept("*")) {
      return new Target(new Expression.Star(null), null);
    }
    Expression expression = grammar.expressions.expression();
    return new Target(
        expression, in().accept("as") ? in().label() : in().atBareAlias() ? in().name() : null);
  }

  List<Order> orderBy() {
    return in().accept("order", "by")
        ? in().commaList(() -> order(grammar.expressions.expression()))
        : List.of();
  }

  Order order(Expression expression) {
    boolean descending;
    if (in().accept("using")) {
      if (!in().at("<") && !in().at(">")) {
        throw in().unsupported("ORDER BY USING an operator other than < and >");
      }
      descending = in().take().is(">");
    } else {
      descending = !in().accept("asc") && in().accept("desc");
    }
    boolean nullsFirst =
        in().accept("nulls", "first") || (!in().accept("nulls", "last") && descending);
    return new Order(expression, descending, nullsFirst);
  }

  private Query.Definition definition() {
    int position = in().position();
    String name = in().name();
    List<String> columns = in().optionalNames();
    in().expect("as");
    boolean materialized = !in().accept("not", "materialized") && in().accept("materialized");
    Statement.Data body = grammar.enclosed(grammar.writes::statement);
    return new Query.Definition(name, columns, materialized, body, search(), cycle(), position);
  }

  private Query.@Nullable Search search() {
    if (!in().accept("search")) {
      return null;
    }
    boolean depthFirst = in().accept("depth");
    if (!depthFirst) {
      in().expect("breadth");
    }
    in().expect("first", "by");
    List<String> by = in().commaList(in()::name);
    in().expect("set");
    return new Query.Search(depthFirst, by, in().name());
  }

  private Query.@Nullable Cycle cycle() {
    if (!in().accept("cycle")) {
      return null;
    }
    List<String> by = in().commaList(in()::name);
    in().expect("set");
    String mark = in().name();
    Expression marked = new Expression.Truth(true);
    Expression unmarked = new Expression.Truth(false);
    if (in().accept("to")) {
      marked = grammar.operands.operand();
      in().expect("default");
      unmarked = grammar.operands.operand();
    }
    in().expect("using");
    return new Query.Cycle(by, mark, marked, unmarked, in().name());
  }

  private Query intersections(Query first) {
    Query query = first;
    while (in().accept("intersect")) {
      query =
          Query.of(new Query.SetOperation(SetOperator.INTERSECT, all(), List.of(query, operand())));
    }
    return query;
  }

  private boolean all() {
    return !in().accept("distinct") && in().accept("all");
  }

  private Query operand() {
    if (in().at("(")) {
      return grammar.enclosed(this::query);
    }
    if (in().accept("values")) {
      return Query.of(new Query.Values(
          in().commaList(() -> in().parenthesized(grammar.expressions::expressionOrDefault))));
    }
    if (in().accept("table")) {
      return Query.of(Query.Select.of(
          List.of(new Target(new Expression.Star(null), null)),
          new FromParser(grammar).bareTable()));
    }
    return Query.of(select());
  }

  private Query.Select select() {
    in().expect("select");
    List<Expression> distinctOn = null;
    if (!in().accept("all") && in().accept("distinct")) {
      distinctOn =
          in().accept("on") ? in().parenthesized(grammar.expressions::expression) : List.of();
    }
    boolean bare =
        in().atStatementEnd() || in().at(")") || in().atOneOf(AFTER_TARGETS) || atContinuation();
    List<Target> targets = bare && distinctOn == null ? List.of() : in().commaList(this::target);
    grammar.tablesAs.optionalInto();
    return new Query.Select(
        distinctOn,
        targets,
        new FromParser(grammar).listAfter("from"),
        grammar.optional("where"),
        in().accept("group", "by") ? new GroupByParser(grammar).groupBy() : null,
        grammar.optional("having"),
        new WindowParser(grammar).definitions());
  }

  /** A query in parentheses may have some of these clauses inside, and the others after. */
  private Tail tail(Tail inside) {
    List<Order> orderBy = inside.orderBy().isEmpty() ? orderBy() : inside.orderBy();
    Expression limit = inside.limit();
    Expression offset = inside.offset();
    boolean withTies = inside.withTies();
    List<Query.Locking> locks = new ArrayList<>(inside.locks());
    while (true) {
      if (limit == null && in().accept("limit")) {
        limit = in().accept("all") ? new Expression.Text(null) : grammar.expressions.expression();
      } else if (limit == null && (in().accept("fetch", "first") || in().accept("fetch", "next"))) {
        limit = in().at("row") || in().at("rows")
            ? new Expression.Digits("1")
            : grammar.expressions.simpleExpression();
        skipRows();
        withTies = !orderBy.isEmpty() && in().accept("with", "ties");
        if (!withTies) {
          in().expect("only");
        }
      } else if (offset == null && in().accept("offset")) {
        offset = grammar.expressions.expression();
        skipRows();
      } else if (in().at("for") && !in().accept("for", "read", "only")) {
        locks.add(locking());
      } else {
        if (withTies && locks.stream().anyMatch(one -> one.lockWait() == LockWait.SKIP_LOCKED)) {
          throw in().failure(SqlError.SYNTAX, "WITH TIES cannot be used with SKIP LOCKED");
        }
        return new Tail(orderBy, limit, offset, withTies, locks);
      }
    }
  }

  private void skipRows() {
    if (!in().accept("rows")) {
      in().accept("row");
    }
  }

  private Query.Locking locking() {
    in().expect("for");
    LockStrength strength = LockStrength.UPDATE;
    if (in().accept("key", "share")) {
      strength = LockStrength.KEY_SHARE;
    } else if (in().accept("share")) {
      strength = LockStrength.SHARE;
    } else if (in().accept("no", "key", "update")) {
      strength = LockStrength.NO_KEY_UPDATE;
    } else {
      in().expect("update");
    }
    boolean hasTables = in().accept("of");
    int position = in().position();
    List<String> tables = hasTables ? in().commaList(in()::name) : List.of();
    LockWait wait = in().accept("skip", "locked")
        ? LockWait.SKIP_LOCKED
        : in().accept("nowait") ? LockWait.NOWAIT : LockWait.WAIT;
    return new Query.Locking(strength, tables, wait, position);
  }

  private TokenStream in() {
    return grammar.in;
  }
}
