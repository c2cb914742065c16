package dev.belfry.sql.syntax;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.syntax.Statement.Addition;
import dev.belfry.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Parses CREATE, ALTER, DROP and TRUNCATE, each after its first word. */
final class DefinitionParser {
  private static final Set<String> OTHER_OBJECTS = TokenStream.words("""
          aggregate cast collation database domain event extension foreign global group
          index language local materialized operator or owned policy publication rule
          schema sequence server statistics subscription tablespace temp temporary trigger type
          unlogged view""");
  private final Grammar grammar;
  private final TokenStream in;
  private final TableAsParser tablesAs;

  DefinitionParser(Grammar grammar) {
    this.grammar = grammar;
    this.in = grammar.in;
    this.tablesAs = grammar.tablesAs;
  }

  Statement create() {
    if (RoutineParser.startsAt(in, in.at("or", "replace") ? 2 : 0)) {
      return new Statement.DefineRoutine(new RoutineParser(grammar).create());
    }
    if (in.accept("table")) {
      return createTable();
    }
    if (in.accept("channel")) {
      return new ChannelParser(in).create();
    }
    if (in.accept("type")) {
      return new Statement.DefineType(new TypeStatementParser(in).createType());
    }
    if (in.accept("extension")) {
      return new Statement.DefineType(new TypeStatementParser(in).createExtension());
    }
    if (in.at("unique") || in.at("index")) {
      return new IndexParser(grammar).create();
    }
    throw unknownObject("CREATE");
  }

  Statement alter() {
    if (RoutineParser.startsAt(in, 0)) {
      return new Statement.DefineRoutine(new RoutineParser(grammar).alter());
    }
    if (in.accept("channel")) {
      return new ChannelParser(in).alter();
    }
    if (in.accept("type")) {
      return new Statement.DefineType(new TypeStatementParser(in).alterType());
    }
    if (!in.accept("table")) {
      throw unknownObject("ALTER");
    }
    in.refuse(Set.of("if"), "ALTER TABLE");
    in.accept("only");
    String name = in.objectName();
    List<Addition> additions = new ArrayList<>();
    do {
      if (in.at(Kind.WORD) && !in.at("add")) {
        in.refuse(Set.of(in.peek().value()), "ALTER TABLE");
      }
      in.expect("add");
      in.accept("column");
      Addition addition =
          new Addition(in.accept("if", "not", "exists"), TableElements.empty());
      new ElementParser(grammar).element(addition.elements());
      additions.add(addition);
    } while (in.accept(","));
    return new Statement.AddToTable(name, additions);
  }

  Statement drop() {
    if (RoutineParser.startsAt(in, 0)) {
      return new Statement.DefineRoutine(new RoutineParser(grammar).drop());
    }
    if (in.accept("channel")) {
      return new ChannelParser(in).drop();
    }
    if (in.accept("subscription")) {
      return new ChannelParser(in).dropSubscription();
    }
    if (in.accept("type")) {
      return new Statement.DefineType(new TypeStatementParser(in).dropTypes());
    }
    if (in.accept("extension")) {
      return new Statement.DefineType(new TypeStatementParser(in).dropExtensions());
    }
    boolean isTable = in.accept("table");
    if (!isTable && !in.accept("index")) {
      in.refuse(OTHER_OBJECTS, "DROP");
      throw in.unexpected();
    }
    in.refuse(Set.of("concurrently"), "DROP INDEX");
    boolean ifExists = in.accept("if", "exists");
    return new Statement.Drop(isTable, ifExists, in.commaList(in::objectName), cascades());
  }

  Statement truncate() {
    in.accept("table");
    List<String> tables = in.commaList(in::objectName);
    var unused = cascades(); // No other table depends on one.
    in.accept("continue", "identity");
    in.refuse(Set.of("restart"), "TRUNCATE with");
    return new Statement.Truncate(tables);
  }

  private boolean cascades() {
    return !in.accept("restrict") && in.accept("cascade");
  }

  Statement createTable() {
    boolean ifAbsent = in.accept("if", "not", "exists");
    String name = in.objectName();
    in.refuse(Set.of("of", "partition"), "CREATE TABLE");
    if (tablesAs.isAhead()) {
      List<String> names = in.optionalNames();
      StorageOptions.skip(in);
      return tablesAs.create(name, ifAbsent, names);
    }
    TableElements elements = TableElements.empty();
    in.expect("(");
    if (!in.at(")")) {
      do {
        new ElementParser(grammar).element(elements);
      } while (in.accept(","));
    }
    in.expect(")");
    StorageOptions.skip(in);
    in.refuse(Set.of("inherits", "partition", "using", "tablespace"), "CREATE TABLE with");
    return new Statement.CreateTable(name, ifAbsent, elements);
  }

  private BelfryException unknownObject(String verb) {
    in.refuse(OTHER_OBJECTS, verb);
    return in.unexpected();
  }
}
