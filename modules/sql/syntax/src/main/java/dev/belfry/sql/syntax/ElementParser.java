package dev.belfry.sql.syntax;

import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Statement.ColumnSpec;
import dev.belfry.sql.syntax.Token.Kind;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses a table's elements: a column with its options, or a constraint. */
final class ElementParser {
  private static final Map<String, String> SERIALS = Map.of(
      "smallserial", "int2",
      "serial2", "int2",
      "serial", "int4",
      "serial4", "int4",
      "bigserial", "int8",
      "serial8", "int8");
  private final Grammar grammar;
  private final TokenStream in;
  private final ConstraintParser constraints;

  ElementParser(Grammar grammar) {
    this.grammar = grammar;
    this.in = grammar.in;
    this.constraints = new ConstraintParser(grammar);
  }

  /** Adds the next one to those of its table. */
  void element(TableElements elements) {

    if (constraints.startsAt(0)) {
      elements.constraints().add(constraints.ofTable());
    } else {
      elements.columns().add(column(elements.constraints()));
    }
  }

  /** Null, with nothing taken, unless a {@link RuleAction} comes next. */
  @Nullable
  TableAction action() {
    return new RuleActionParser(grammar).action();
  }

  private ColumnSpec column(List<ConstraintSpec> ofTable) {
    String name = in.name();
    String serialType = in.at(Kind.WORD) ? SERIALS.get(in.peek().value()) : null;
    boolean serial = serialType != null && in.accept(in.peek().value());
    TypeName type = serialType == null
        ? new TypeParser(in).type()
        : new TypeName(serialType, List.of(), false, in.position());
    boolean notNull = false;
    boolean takesNull = false;
    Expression value = null;
    ValueSource source = ValueSource.DEFAULT;
    Identity identity = null;
    while (true) {
      String constraintName = constraints.optionalName();
      ConstraintSpec constraint = constraints.ofColumn(constraintName, name);
      if (constraint != null) {
        notNull |= constraint instanceof ConstraintSpec.NotNull;
        ofTable.add(constraint);
      } else if (in.at("default") || in.at("generated")) {
        if (serial || value != null || identity != null) {
          throw in.failure(SqlError.SYNTAX, "column " + SqlError.quote(name) + " has two defaults");
        } else if (in.accept("default")) {
          value = grammar.expressions.simpleExpression();
        } else if (in.at("generated", "always", "as", "(")) {
          in.expect("generated", "always", "as");
          value = grammar.enclosed(grammar.expressions::expression);
          source = in.accept("virtual") || !in.accept("stored")
              ? ValueSource.VIRTUAL
              : ValueSource.STORED;
        } else {
          identity = new SequenceParser(in).identity();
        }
      } else if (in.accept("null")) {
        takesNull = true;
      } else if (!new TypeParser(in).skipCollation()) {
        break;
      }
    }
    if (takesNull && (notNull || serial || identity != null)) {
      throw in.failure(
          SqlError.SYNTAX, "column " + SqlError.quote(name) + " is both NULL and NOT NULL");
    }
    return new ColumnSpec(name, type, serial, notNull, value, source, identity);
  }
}
