package dev.belfry.sql.syntax;

import dev.belfry.api.BelfryException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Parses CREATE, ALTER, DROP and TRUNCATE, each after its first word. */
final class DefinitionParser {
  private static final Set<String> OTHER_OBJECTS = TokenStream.words("""
          access aggregate cast collation conversion text database event extension foreign global group
          index language local materialized operator or owned policy publication rule
          schema sequence server statistics subscription tablespace temp temporary type
          unlogged view""");
  private final Grammar grammar;
  private final TokenStream in;

  DefinitionParser(Grammar grammar) {
    this.grammar = grammar;
    this.in = grammar.in;
  }

  Statement create() {
    if (RoutineParser.startsAt(in, in.at("or", "replace") ? 2 : 0)) {
      return new Statement.DefineRoutine(new RoutineParser(grammar).create());
    }
    Optional<Statement> relation = new ObjectParser(grammar).create();
    if (relation.isPresent()) {
      return relation.get();
    }
    if (in.accept("channel")) {
      return new ChannelParser(in).create();
    }
    if (in.accept("type")) {
      return new Statement.DefineType(new TypeStatementParser(in).createType());
    }
    if (in.accept("domain")) {
      return new Statement.DefineType(new DomainParser(grammar).create());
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
    if (in.at("type") || in.at("domain")) {
      boolean isDomain = in.take().is("domain");
      QualifiedName name = QualifiedName.read(in);
      ObjectAction move = new AlterParser(grammar).move();
      return move == null
          ? new Statement.DefineType(
              isDomain
                  ? new DomainParser(grammar).alter(name)
                  : new TypeStatementParser(in).alterType(name))
          : new ObjectStatement.Alter(
              isDomain ? ObjectKind.DOMAIN : ObjectKind.TYPE, false, false, name, List.of(move));
    }
    return new ObjectParser(grammar).alter().orElseThrow(() -> unknownObject("ALTER"));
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
    if (in.at("type") || in.at("domain")) {
      return new Statement.DefineType(
          new TypeStatementParser(in).dropTypes(in.take().is("domain")));
    }
    if (in.accept("extension")) {
      return new Statement.DefineType(new TypeStatementParser(in).dropExtensions());
    }
    return new ObjectParser(grammar).drop().orElseThrow(() -> unknownObject("DROP"));
  }

  private BelfryException unknownObject(String verb) {
    in.refuse(OTHER_OBJECTS, verb);
    return in.unexpected();
  }
}
