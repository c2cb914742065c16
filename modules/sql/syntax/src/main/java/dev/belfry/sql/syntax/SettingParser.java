package dev.belfry.sql.syntax;

import com.google.common.base.Ascii;
import dev.belfry.sql.syntax.RoutineStatement.Setting;
import dev.belfry.sql.syntax.Statement.SetVariable;
import dev.belfry.sql.syntax.Token.Kind;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Parses the names and values of settings. */
record SettingParser(TokenStream in) {
  private static final String SEARCH_PATH = "search_path";

  /** What follows SET. */
  SetVariable assignment(boolean local) {
    if (in.accept("time", "zone")) {
      String zone = in.accept("local") ? null : in.accept("interval") ? zoneOfInterval() : value();
      return new SetVariable("SET", "timezone", zone, local);
    }
    if (in.accept("authorization") || in.accept("session", "authorization")) {
      return new SetVariable("SET", "session_authorization", value(), local);
    }
    if (!in.at("role", "to") && !in.at("role", "=") && in.accept("role")) {
      return new SetVariable("SET", "role", value(), local);
    }
    if (in.accept("names")) {
      return new SetVariable("SET", "client_encoding", value(), local);
    }
    if (in.at("schema") && in.peek(1).kind() == Kind.STRING) {
      in.take();
      return new SetVariable("SET", SEARCH_PATH, value(Names::spelled), local);
    }
    String name = variable();
    return new SetVariable("SET", name, assignedValue(name), local);
  }

  /** A SET or RESET that is part of another statement. */
  Setting clause() {
    if (in.accept("reset")) {
      return new Setting(variableOrAll(), null, false);
    }
    in.expect("set");
    if (in.peek(1).is("from") || in.peek(3).is("current")) {
      String name = variable();
      in.expect("from", "current");
      return new Setting(name, null, true);
    }
    SetVariable set = assignment(false);
    return new Setting(set.name(), set.value(), false);
  }

  @Nullable
  String variableOrAll() {
    if (in.accept("session", "authorization")) {
      return "session_authorization";
    }
    if (in.accept("time", "zone")) {
      return "timezone";
    }
    if (in.accept("transaction", "isolation", "level")) {
      return "transaction_isolation";
    }
    return in.accept("all") ? null : variable();
  }

  String variable() {
    StringBuilder name = new StringBuilder(in.name());
    while (in.accept(".")) {
      name.append('.').append(in.label());
    }
    return Ascii.toLowerCase(name);
  }

  @Nullable
  String assignedValue(String variable) {
    if (!in.accept("to")) {
      in.expect("=");
    }
    return variable.equals(SEARCH_PATH) ? value(Names::spelled) : value();
  }

  /** The zone that is so far east, in POSIX's spelling, which counts westwards. */
  private String zoneOfInterval() {
    String east = in.expect(Kind.STRING).strip().replaceFirst("^(?=\\d)", "+");
    in.accept("hour", "to", "minute");
    if (!east.matches("[-+]\\d\\d?:\\d\\d")) {
      throw in.unsupported("a zone's interval in another form than '-08:00'");
    }
    String shown = east.replace(":00", "");
    return "<" + shown + ">" + (east.startsWith("-") ? "+" : "-") + shown.substring(1);
  }

  private @Nullable String value() {
    return value(item -> item);
  }

  private @Nullable String value(UnaryOperator<String> spelling) {
    return in.accept("default")
        ? null
        : String.join(", ", in.commaList(() -> spelling.apply(valueItem())));
  }

  private String valueItem() {
    if (in.at("-") || in.at("+")) {
      return in.take().value() + in.expect(Kind.NUMBER);
    }
    return in.at(Kind.STRING) || in.at(Kind.NUMBER) ? in.take().value() : in.label();
  }
}
