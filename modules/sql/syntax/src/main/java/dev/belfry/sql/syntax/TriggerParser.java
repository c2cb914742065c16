package dev.belfry.sql.syntax;

import com.google.common.base.Ascii;
import dev.belfry.sql.spi.error.SqlError;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Parses CREATE, ALTER and DROP TRIGGER, each after its first word. */
final class TriggerParser {
  private final Grammar grammar;
  private final TokenStream in;
  private final Set<WriteKind> writes = EnumSet.noneOf(WriteKind.class);
  private List<String> columns = List.of();
  private final Map<String, String> transitionTables = new HashMap<>();

  TriggerParser(Grammar grammar) {
    this.grammar = grammar;
    this.in = grammar.in;
  }

  static boolean startsAt(TokenStream in) {
    int distance = in.at("or", "replace") ? 2 : 0;
    return in.peek(in.peek(distance).is("constraint") ? distance + 1 : distance).is("trigger");
  }

  TriggerStatement statement(String verb) {
    return verb.equals("create") ? create() : verb.equals("alter") ? alter() : drop();
  }

  private TriggerStatement create() {
    boolean orReplace = in.accept("or", "replace");
    boolean isConstraint = in.accept("constraint");
    if (orReplace && isConstraint) {
      throw in.unsupported("OR REPLACE for a constraint trigger");
    }
    in.expect("trigger");
    String name = in.name();
    TriggerTiming timing = timing(isConstraint);
    do {
      write();
    } while (in.accept("or"));
    in.expect("on");
    QualifiedName table = QualifiedName.read(in);
    Deferral deferral = null;
    boolean isForRow = true;
    if (isConstraint) {
      in.refuse(Set.of("from"), "a constraint trigger with");
      deferral = new ConstraintParser(grammar).traits().deferral();
      in.expect("for", "each", "row");
    } else {
      transitionTables();
      isForRow = isForRow();
    }
    Expression condition =
        in.accept("when") ? grammar.enclosed(grammar.expressions::expression) : null;
    in.expect("execute");
    if (!in.accept("procedure")) {
      in.expect("function");
    }
    QualifiedName function = QualifiedName.read(in);
    List<String> arguments = in.accept("(", ")") ? List.of() : in.parenthesized(this::argument);
    return new TriggerStatement.Create(
        name,
        orReplace,
        table,
        timing,
        writes,
        columns,
        isForRow,
        deferral,
        transitionTables.get("old"),
        transitionTables.get("new"),
        condition,
        function,
        arguments);
  }

  private TriggerStatement alter() {
    in.expect("trigger");
    String name = in.name();
    in.expect("on");
    QualifiedName table = QualifiedName.read(in);
    in.expect("rename", "to");
    return new TriggerStatement.Rename(name, table, in.name());
  }

  private TriggerStatement drop() {
    in.expect("trigger");
    boolean ifExists = in.accept("if", "exists");
    String name = in.name();
    in.expect("on");
    QualifiedName table = QualifiedName.read(in);
    if (!in.accept("cascade")) {
      in.accept("restrict");
    }
    return new TriggerStatement.Drop(name, table, ifExists);
  }

  private TriggerTiming timing(boolean isConstraint) {
    if (!isConstraint && in.accept("before")) {
      return TriggerTiming.BEFORE;
    } else if (!isConstraint && in.accept("instead", "of")) {
      return TriggerTiming.INSTEAD_OF;
    }
    in.expect("after");
    return TriggerTiming.AFTER;
  }

  private void write() {
    for (WriteKind kind : WriteKind.values()) {
      if (!writes.contains(kind) && in.accept(Ascii.toLowerCase(kind.name()))) {
        writes.add(kind);
        columns = kind == WriteKind.UPDATE && in.accept("of") ? in.commaList(in::name) : columns;
        return;
      }
    }
    throw in.unexpected();
  }

  private void transitionTables() {
    if (in.accept("referencing")) {
      do {
        String version = in.at("old") || in.at("new") ? in.take().value() : null;
        in.refuse(Set.of("row"), "REFERENCING a");
        in.expect(version == null ? "new" : "table");
        in.accept("as");
        if (transitionTables.put(version, in.name()) != null) {
          throw in.failure(SqlError.BAD_OBJECT_DEFINITION, "a transition table is named twice");
        }
      } while (in.at("old") || in.at("new"));
    }
  }

  private boolean isForRow() {
    if (!in.accept("for")) {
      return false;
    }
    in.accept("each");
    if (in.accept("statement")) {
      return false;
    }
    in.expect("row");
    return true;
  }

  private String argument() {
    return in.at(Token.Kind.STRING) || in.at(Token.Kind.NUMBER) ? in.take().value() : in.label();
  }
}
