package dev.belfry.sql.syntax;

import com.google.common.base.Ascii;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.NewRelation.Lifetime;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Parses the statements about schemas and relations, and COMMENT, each after its first word. */
record ObjectParser(Grammar grammar, TokenStream in) {
  private static final Set<ObjectKind> KINDS = EnumSet.range(ObjectKind.TABLE, ObjectKind.SCHEMA);

  ObjectParser(Grammar grammar) {
    this(grammar, grammar.in);
  }

  /** Nothing, with no word taken, if another kind of object is created. */
  Optional<Statement> create() {
    if (in.accept("schema")) {
      return Optional.of(createSchema());
    } else if (in.accept("materialized", "view")) {
      return Optional.of(new ViewParser(grammar).createMaterialized());
    }
    boolean orReplace = in.at("or", "replace")
        && in.peek(2).value().matches("view|recursive|temp|temporary|local|global")
        && in.accept("or", "replace");
    Lifetime lifetime = Lifetime.read(in);
    if (in.accept("view")) {
      return Optional.of(new ViewParser(grammar).create(lifetime, orReplace, false));
    } else if (in.accept("recursive", "view")) {
      return Optional.of(new ViewParser(grammar).create(lifetime, orReplace, true));
    } else if (!orReplace && in.accept("table")) {
      return Optional.of(new TableParser(grammar).create(lifetime));
    } else if (!orReplace && in.accept("sequence")) {
      return Optional.of(new ObjectStatement.CreateSequence(
          NewRelation.read(in, lifetime), new SequenceParser(in).options()));
    } else if (orReplace || lifetime != Lifetime.PERMANENT) {
      throw in.unexpected();
    }
    return Optional.empty();
  }

  Optional<Statement> alter() {
    return ObjectKind.read(in, KINDS).map(new AlterParser(grammar)::alter);
  }

  Optional<Statement> drop() {
    return ObjectKind.read(in, KINDS).map(kind -> {
      boolean isConcurrent = kind == ObjectKind.INDEX && in.accept("concurrently");
      boolean ifExists = in.accept("if", "exists");
      return Statement.Concurrently.ifSo(
          isConcurrent,
          new ObjectStatement.Drop(
              kind, ifExists, in.commaList(() -> QualifiedName.read(in)), in.cascades()));
    });
  }

  Statement truncate() {
    in.accept("table");
    List<FromItem.TableName> tables = in.commaList(new FromParser(grammar)::bareTable);
    boolean restarts = !in.accept("continue", "identity") && in.accept("restart", "identity");
    return new ObjectStatement.Truncate(tables, restarts, in.cascades());
  }

  Statement comment() {
    in.expect("on");
    if (RoutineParser.startsAt(in, 0)) {
      RoutineParser routines = new RoutineParser(grammar);
      return new ObjectStatement.CommentOnRoutine(routines.kind(), routines.target(), text());
    }
    ObjectKind kind = ObjectKind.read(in, EnumSet.allOf(ObjectKind.class))
        .orElseThrow(
            () -> in.unsupported("COMMENT ON " + Ascii.toUpperCase(in.peek().value())));
    if (kind == ObjectKind.COLUMN) {
      List<String> parts = QualifiedName.parts(in);
      if (parts.size() < 2) {
        throw in.failure(SqlError.SYNTAX, "a column's name must follow that of its table");
      }
      int last = parts.size() - 1;
      return new ObjectStatement.Comment(
          kind, QualifiedName.of(parts.subList(0, last)), parts.get(last), text());
    } else if (kind == ObjectKind.CONSTRAINT || kind == ObjectKind.TRIGGER) {
      String part = in.name();
      in.expect("on");
      return new ObjectStatement.Comment(
          in.accept("domain") ? ObjectKind.DOMAIN : kind, QualifiedName.read(in), part, text());
    }
    return new ObjectStatement.Comment(kind, QualifiedName.read(in), null, text());
  }

  private String text() {
    in.expect("is");
    return in.accept("null") ? "" : in.expect(Token.Kind.STRING);
  }

  private Statement createSchema() {
    boolean ifAbsent = in.accept("if", "not", "exists");
    String name = in.at("authorization") ? null : in.name();
    String owner = in.accept("authorization") ? new AlterParser(grammar).role() : null;
    List<Statement.Definition> elements = new ArrayList<>();
    while (in.accept("create")) {
      Token first = in.peek();
      if (ifAbsent) {
        throw in.unsupported("CREATE SCHEMA IF NOT EXISTS with elements");
      }
      if (!first.value().matches("table|view|index|unique|sequence|trigger")
          || !(new DefinitionParser(grammar).create() instanceof Statement.Definition element)) {
        throw in.unexpected(first);
      }
      elements.add(element);
    }
    return new ObjectStatement.CreateSchema(name, ifAbsent, owner, elements);
  }
}
