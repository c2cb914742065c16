package dev.belfry.sql.syntax;

import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Statement.ColumnSpec;
import dev.belfry.sql.syntax.Statement.KeySpec;
import dev.belfry.sql.syntax.Token.Kind;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
  private static final Set<String> OTHER_CONSTRAINTS =
      TokenStream.words("check references foreign exclude deferrable initially collate like");
  private static final Set<String> KEY_STARTS =
      TokenStream.words("constraint primary unique check foreign like");

  private final TokenStream in;
  private final ExpressionParser expressions;

  ElementParser(Grammar grammar) {
    this.in = grammar.in;
    this.expressions = grammar.expressions;
  }

  /** Adds the next one to those of its table. */
  void element(TableElements elements) {
    List<ColumnSpec> columns = elements.columns();
    List<KeySpec> keys = elements.keys();
    if (!in.atOneOf(KEY_STARTS)) {
      columns.add(column(keys));
      return;
    }
    String name = in.accept("constraint") ? in.name() : null;
    in.refuse(OTHER_CONSTRAINTS, "");
    boolean primary = in.accept("primary", "key");
    if (!primary) {
      in.expect("unique");
    }
    in.refuse(Set.of("nulls", "using"), "a key with");
    keys.add(new KeySpec(name, primary, in.parenthesized(in::name)));
    in.refuse(Set.of("deferrable", "initially", "include"), "a key with");
  }

  private ColumnSpec column(List<KeySpec> keys) {
    String name = in.name();
    String serialType = in.at(Kind.WORD) ? SERIALS.get(in.peek().value()) : null;
    boolean serial = serialType != null && in.accept(in.peek().value());
    TypeName type = serialType == null
        ? new TypeParser(in).type()
        : new TypeName(serialType, List.of(), false, in.position());
    boolean notNull = false;
    Expression defaultValue = null;
    Identity identity = null;
    while (true) {
      String constraint = in.accept("constraint") ? in.name() : null;
      if (in.accept("not", "null")) {
        notNull = true;
      } else if (in.at("default") || in.at("generated")) {
        if (serial || defaultValue != null || identity != null) {
          throw in.failure(SqlError.SYNTAX, "column " + SqlError.quote(name) + " has two defaults");
        }
        if (SequenceParser.atIdentity(in)) {
          identity = new SequenceParser(in).identity();
        } else {
          in.refuse(Set.of("generated"), "a column that is");
          in.take();
          defaultValue = expressions.simpleExpression();
        }
      } else if (in.at("primary") || in.at("unique")) {
        keys.add(columnKey(constraint, name));
      } else if (!in.accept("null") && !new TypeParser(in).skipCollation()) {
        in.refuse(OTHER_CONSTRAINTS, "");
        return new ColumnSpec(name, type, serial, notNull, defaultValue, identity);
      }
    }
  }

  private KeySpec columnKey(@Nullable String constraint, String column) {
    boolean primary = !in.accept("unique");
    if (primary) {
      in.expect("primary", "key");
    }
    in.refuse(Set.of("nulls"), "a key with");
    return new KeySpec(constraint, primary, List.of(column));
  }
}
