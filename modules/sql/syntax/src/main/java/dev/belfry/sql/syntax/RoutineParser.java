package dev.belfry.sql.syntax;

import com.google.common.base.Ascii;
import dev.belfry.sql.spi.RoutineSource.Mode;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.RoutineStatement.Body;
import dev.belfry.sql.syntax.RoutineStatement.Kind;
import dev.belfry.sql.syntax.RoutineStatement.Options;
import dev.belfry.sql.syntax.RoutineStatement.Parameter;
import dev.belfry.sql.syntax.RoutineStatement.Result;
import dev.belfry.sql.syntax.RoutineStatement.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;

/** Parses the statements about functions and procedures, from the word that says which. */
final class RoutineParser {
  private static final Set<String> KINDS = TokenStream.words("function procedure routine");

  /** The second words of the types whose names have several. */
  private static final Set<String> TYPE_CONTINUATIONS =
      TokenStream.words("precision varying with without array");

  private final Grammar grammar;
  private final TokenStream in;
  private final Options options = new Options(new HashMap<>(), new ArrayList<>());

  RoutineParser(Grammar grammar) {
    this.grammar = grammar;
    this.in = grammar.in;
  }

  static boolean startsAt(TokenStream in, int distance) {
    return KINDS.stream().anyMatch(in.peek(distance)::is);
  }

  RoutineStatement create() {
    boolean orReplace = in.accept("or", "replace");
    if (in.at("routine")) {
      throw in.unexpected();
    }
    Kind kind = kind();
    QualifiedName name = name();
    List<Parameter> parameters = parameters();
    Result result = kind == Kind.FUNCTION && !in.at("returns", "null") && in.accept("returns")
        ? result(parameters)
        : null;
    Body body = null;
    while (!in.atStatementEnd()) {
      if (in.at("as") || in.at("return") || in.at("begin", "atomic")) {
        if (body != null) {
          throw in.failure(SqlError.BAD_FUNCTION_DEFINITION, "the body is given twice");
        }
        body = body();
      } else if (in.accept("language")) {
        put("language", in.at(Token.Kind.STRING) ? in.take().value() : in.name());
      } else {
        option();
      }
    }
    String language =
        options.words().getOrDefault("language", body != null && body.isStandard() ? "sql" : "");
    if (body == null || language.isEmpty() || (body.isStandard() && !language.equals("sql"))) {
      throw in.failure(
          SqlError.BAD_FUNCTION_DEFINITION, "a routine needs a body, and a language that suits it");
    }
    return new RoutineStatement.Create(
        kind, orReplace, name, parameters, result, language, body, options);
  }

  RoutineStatement alter() {
    Kind kind = kind();
    Target target = target();
    if (in.accept("rename", "to")) {
      return new RoutineStatement.Move(kind, target, in.name(), null, null);
    } else if (in.accept("set", "schema")) {
      return new RoutineStatement.Move(kind, target, null, in.name(), null);
    } else if (in.accept("owner", "to")) {
      return new RoutineStatement.Move(kind, target, null, null, in.label());
    }
    do {
      option();
    } while (!in.accept("restrict") && !in.atStatementEnd());
    return new RoutineStatement.Alter(kind, target, options);
  }

  RoutineStatement drop() {
    Kind kind = kind();
    boolean ifExists = in.accept("if", "exists");
    List<Target> targets = in.commaList(this::target);
    return new RoutineStatement.Drop(
        kind, ifExists, targets, !in.accept("restrict") && in.accept("cascade"));
  }

  /** A routine as any statement names it. */
  Target target() {
    return new Target(name(), in.at("(") ? parameters() : null);
  }

  Kind kind() {
    return Kind.valueOf(Ascii.toUpperCase(in.take().value()));
  }

  private QualifiedName name() {
    return in.at("left") || in.at("right")
        ? new QualifiedName(null, in.label())
        : QualifiedName.read(in);
  }

  private List<Parameter> parameters() {
    return in.accept("(", ")") ? new ArrayList<>() : in.parenthesized(this::parameter);
  }

  private Parameter parameter() {
    String mode = mode();
    String name = atParameterName() ? in.label() : "";
    mode = mode.isEmpty() ? mode() : mode;
    TypeReference type = TypeReference.read(in);
    String defaultValue = null;
    if (in.accept("default") || in.accept("=")) {
      int start = in.peek().start();
      grammar.expressions.expression();
      defaultValue = in.textFrom(start);
    }
    return new Parameter(
        name,
        mode.equals("out") ? Mode.OUT : mode.equals("inout") ? Mode.INOUT : Mode.IN,
        mode.equals("variadic"),
        type,
        defaultValue);
  }

  private String mode() {
    if (in.accept("in", "out")) {
      return "inout";
    }
    return in.atOneOf(Set.of("in", "out", "inout", "variadic")) ? in.take().value() : "";
  }

  /** A name is followed by another word, which is not the rest of a type. */
  private boolean atParameterName() {
    Token next = in.peek(1);
    return next.kind() == Token.Kind.QUOTED_NAME
        || (next.kind() == Token.Kind.WORD
            && !next.is("default")
            && !TYPE_CONTINUATIONS.contains(next.value())
            && !(in.at("interval") && TypeParser.INTERVAL_FIELDS.contains(next.value())));
  }

  private Result result(List<Parameter> parameters) {
    if (!in.accept("table")) {
      boolean isSet = in.accept("setof");
      return new Result(TypeReference.read(in), isSet);
    }
    if (parameters.stream().anyMatch(one -> one.mode().isOutput())) {
      throw in.failure(SqlError.SYNTAX, "a function that returns a table has no OUT parameters");
    }
    parameters.addAll(in.parenthesized(
        () -> new Parameter(in.label(), Mode.OUT, false, TypeReference.read(in), null)));
    return new Result(null, true);
  }

  private Body body() {
    if (in.accept("as")) {
      Body body = new Body(in.expect(Token.Kind.STRING), false);
      if (in.at(",")) {
        throw in.unsupported("a function in a library of machine code");
      }
      return body;
    }
    if (in.at("return")) {
      return new Body(standardStatement(), true);
    }
    in.expect("begin", "atomic");
    StringBuilder code = new StringBuilder();
    while (!in.accept("end")) {
      if (!in.accept(";")) {
        code.append(standardStatement()).append(";\n");
        in.expect(";");
      }
    }
    return new Body(code.toString(), true);
  }

  private String standardStatement() {
    boolean returns = in.accept("return");
    int start = in.peek().start();
    Object unused = returns ? grammar.expressions.expression() : grammar.writes.statement();
    return (returns ? "SELECT " : "") + in.textFrom(start);
  }

  private void option() {
    in.refuse(Set.of("window", "transform", "support"), "a function with");
    if (in.atOneOf(Set.of("immutable", "stable", "volatile"))) {
      put("volatility", in.take().value());
    } else if (in.accept("strict") || in.accept("returns", "null", "on", "null", "input")) {
      put("strict", "true");
    } else if (in.accept("called", "on", "null", "input")) {
      put("strict", "false");
    } else if (in.accept("external", "security") || in.accept("security")) {
      put("security", oneOf("definer", "invoker"));
    } else if (in.at("leakproof") || in.at("not", "leakproof")) {
      put("leakproof", String.valueOf(!in.accept("not")));
      in.take();
    } else if (in.accept("parallel")) {
      put("parallel", oneOf("unsafe", "restricted", "safe"));
    } else if (in.at("cost") || in.at("rows")) {
      put(in.take().value(), in.expect(Token.Kind.NUMBER));
    } else {
      options.settings().add(new SettingParser(in).clause());
    }
  }

  private String oneOf(String... words) {
    if (!in.atOneOf(Set.of(words))) {
      throw in.unexpected();
    }
    return in.take().value();
  }

  private void put(String option, String value) {
    if (options.words().put(option, Ascii.toLowerCase(value)) != null) {
      throw in.failure(SqlError.SYNTAX, "the routine's " + option + " is given twice");
    }
  }
}
