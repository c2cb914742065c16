package dev.belfry.sql.syntax;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.FromItem.Alias;
import dev.belfry.sql.syntax.FromItem.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses tables, subqueries, functions and their joins. */
final class FromParser {
  private static final Set<String> JOINS =
      TokenStream.words("join inner left right full cross natural");

  private final Grammar grammar;
  private final TokenStream in;

  FromParser(Grammar grammar) {
    this.grammar = grammar;
    this.in = grammar.in;
  }

  /** The list after a keyword; an empty one if that does not come next. */
  List<FromItem> listAfter(String keyword) {
    return in.accept(keyword) ? in.commaList(this::item) : List.of();
  }

  FromItem item() {
    FromItem item = primary();
    while (in.atOneOf(JOINS)) {
      item = join(item);
    }
    return item;
  }

  /** A table's name, without an alias. */
  TableName bareTable() {
    boolean only = in.accept("only");
    boolean enclosed = only && in.accept("(");
    int position = in.position();
    TableName table = TableName.of(QualifiedName.read(in), position);
    if (enclosed) {
      in.expect(")");
    }
    in.accept("*");
    return only ? table.alone() : table;
  }

  /** The table that a statement changes, whose alias needs AS unless {@code bareAlias}. */
  TableName target(boolean bareAlias) {
    TableName table = bareTable();
    boolean aliased = in.accept("as") || (bareAlias && in.atName() && !in.at("set"));
    return aliased ? table.as(new Alias(in.name(), List.of())) : table;
  }

  /** In {@code a JOIN b JOIN c ON x ON y}, the second join is the right side of the first. */
  private FromItem join(FromItem left) {
    if (in.accept("cross", "join")) {
      return new FromItem.Join(JoinKind.INNER, left, primary(), new FromItem.On(null), null);
    }
    boolean natural = in.accept("natural");
    JoinKind kind = kind();
    if (natural) {
      return new FromItem.Join(kind, left, primary(), new FromItem.Natural(), null);
    }
    grammar.descend();
    FromItem right = item();
    grammar.ascend();
    if (in.accept("using")) {
      FromItem.Using using =
          new FromItem.Using(in.parenthesized(in::name), in.accept("as") ? in.name() : null);
      return new FromItem.Join(kind, left, right, using, null);
    }
    in.expect("on");
    return new FromItem.Join(
        kind, left, right, new FromItem.On(grammar.expressions.expression()), null);
  }

  private JoinKind kind() {
    JoinKind kind = JoinKind.INNER;
    if (in.at("left") || in.at("right") || in.at("full")) {
      kind = JoinKind.valueOf(Ascii.toUpperCase(in.take().value()));
      in.accept("outer");
    } else {
      in.accept("inner");
    }
    in.expect("join");
    return kind;
  }

  private FromItem primary() {
    boolean lateral = in.accept("lateral");
    if (in.at("(")) {
      return enclosed(lateral);
    }
    if (in.accept("rows", "from")) {
      return functions(in.parenthesized(() -> {
        Expression call = grammar.operands.operand();
        return in.accept("as") ? withColumns(call) : call;
      }));
    }
    if ((in.peek(1).is("(") && !in.at("only"))
        || (in.peek(1).is(".") && in.peek(3).is("("))
        || in.atOneOf(Names.BARE_CALLS)) {
      return functions(List.of(grammar.operands.operand()));
    }
    if (lateral) {
      throw in.unexpected();
    }
    TableName table = bareTable();
    Alias alias = requireNonNullElse(alias(), table.alias());
    in.refuse(Set.of("tablesample"), "");
    return table.as(alias);
  }

  private FromItem enclosed(boolean lateral) {
    FromItem inside = grammar.enclosed(this::queryOrJoin);
    if (inside instanceof FromItem.Derived derived && derived.alias() == null) {
      return new FromItem.Derived(derived.query(), lateral, alias());
    }
    if (inside instanceof FromItem.Join join && join.alias() == null && !lateral) {
      return new FromItem.Join(join.kind(), join.left(), join.right(), join.matching(), alias());
    }
    throw in.failure(SqlError.SYNTAX, "parentheses in FROM hold a query or a join");
  }

  /** What follows a second parenthesis tells which of the two that began. */
  private FromItem queryOrJoin() {
    if (grammar.queries.atStart()) {
      return new FromItem.Derived(grammar.queries.query(), false, null);
    }
    FromItem item = item();
    return item instanceof FromItem.Derived first && first.alias() == null
        ? new FromItem.Derived(grammar.queries.continuing(first.query()), false, null)
        : item;
  }

  private FromItem functions(List<Expression> calls) {
    boolean ordinality = in.accept("with", "ordinality");
    boolean unnamed = in.at("as", "(");
    int open = unnamed || !in.at("as") ? 1 : 2;
    if ((!in.at("as") && !in.atName())
        || !in.peek(open).is("(")
        || in.peek(open + 2).is(",")
        || in.peek(open + 2).is(")")) {
      return new FromItem.Functions(calls, ordinality, alias());
    }
    if (ordinality || calls.size() > 1 || calls.get(0) instanceof Expression.WithColumns) {
      throw in.failure(SqlError.SYNTAX, "put this list of columns after its function in ROWS FROM");
    }
    in.accept("as");
    Alias alias = unnamed ? null : new Alias(in.name(), List.of());
    return new FromItem.Functions(List.of(withColumns(calls.get(0))), false, alias);
  }

  private Expression withColumns(Expression call) {
    List<String> names = new ArrayList<>();
    List<TypeName> types = in.parenthesized(() -> {
      names.add(in.name());
      TypeName type = new TypeParser(in).type();
      new TypeParser(in).skipCollation();
      return type;
    });
    return new Expression.WithColumns(call, names, types);
  }

  private @Nullable Alias alias() {
    return in.accept("as") || in.atName() ? new Alias(in.name(), in.optionalNames()) : null;
  }
}
