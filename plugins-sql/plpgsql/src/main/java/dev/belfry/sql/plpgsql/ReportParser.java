package dev.belfry.sql.plpgsql;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.INT8;
import static dev.belfry.sql.spi.type.Types.TEXT;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.api.BelfryException;
import dev.belfry.api.BelfryException.Field;
import dev.belfry.sql.spi.NestedSql;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.error.SqlError;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Parses RAISE, ASSERT and GET DIAGNOSTICS. */
final class ReportParser {
  private static final Map<String, Field> OPTIONS = Map.of(
      "detail", Field.DETAIL,
      "hint", Field.HINT,
      "column", Field.COLUMN,
      "constraint", Field.CONSTRAINT,
      "datatype", Field.DATA_TYPE,
      "table", Field.TABLE,
      "schema", Field.SCHEMA);

  private static final Map<String, Field> STACKED_ITEMS = Map.of(
      "pg_exception_detail", Field.DETAIL,
      "pg_exception_hint", Field.HINT,
      "pg_exception_context", Field.CONTEXT,
      "column_name", Field.COLUMN,
      "constraint_name", Field.CONSTRAINT,
      "pg_datatype_name", Field.DATA_TYPE,
      "table_name", Field.TABLE,
      "schema_name", Field.SCHEMA);

  /** A longer message is cut. */
  private static final int MAX_MESSAGE_CHARS = 1 << 20;

  private final Parsing parsing;
  private final Tokens in;

  ReportParser(Parsing parsing) {
    this.parsing = parsing;
    this.in = parsing.in;
  }

  Step statement() {
    if (in.accept("get")) {
      return diagnostics();
    } else if (in.accept("assert")) {
      Site condition = parsing.expression(",", ";");
      Site message = in.accept(",") ? parsing.expression(";") : null;
      return Step.of(call -> {
        if (call.context.setting("plpgsql.check_asserts").equals("on") && !condition.isTrue(call)) {
          throw new BelfryException(
              "P0004",
              requireNonNullElse(message == null ? null : message.text(call), "assertion failed"));
        }
      });
    }
    in.expect("raise");
    if (in.at(";")) {
      return call -> {
        throw handled(call);
      };
    }
    return raise();
  }

  private Step raise() {
    Notice.Level level =
        !in.accept("exception") && in.atOneOf("debug", "log", "info", "notice", "warning")
            ? Notice.Level.valueOf(in.name().toUpperCase(Locale.ROOT))
            : null;
    Map<String, Function<Activation, String>> parts = new LinkedHashMap<>();
    if (in.peek().kind() == NestedSql.Token.Kind.STRING) {
      parts.put("message", format());
    } else if (!in.at("using")) {
      String condition = in.accept("sqlstate") ? Conditions.checked(in.string()) : in.name();
      var unused = Conditions.codeOrNamed(condition);
      parts.put("errcode", call -> condition);
    }
    boolean isRepeated = false;
    for (boolean more = in.accept("using"); more; more = in.accept(",")) {
      String option = in.name();
      if ((!OPTIONS.containsKey(option) && !option.matches("message|errcode"))
          || !in.acceptAssignment()) {
        throw SqlError.SYNTAX.because("RAISE has no option " + quote(option));
      }
      Site value = parsing.expression(",", ";");
      isRepeated |=
          parts.put(option, call -> (String) value.require(TEXT, "an option of RAISE", call))
              != null;
    }
    boolean hasRepeat = isRepeated;
    return Step.of(call -> {
      if (hasRepeat) {
        throw SqlError.SYNTAX.because("an option of RAISE is given twice");
      }
      BelfryException report = report(parts, level, call);
      if (level == null) {
        throw report;
      }
      call.context.notice(new Notice(level, report));
    });
  }

  private static BelfryException report(
      Map<String, Function<Activation, String>> parts,
      Notice.@Nullable Level level,
      Activation call) {
    Map<String, String> values = new HashMap<>();
    parts.forEach((name, part) -> values.put(name, part.apply(call)));
    String condition = values.getOrDefault(
        "errcode", level == null ? "P0001" : level == Notice.Level.WARNING ? "01000" : "00000");
    BelfryException report = new BelfryException(
        Conditions.codeOrNamed(condition), values.getOrDefault("message", condition));
    for (Map.Entry<String, String> value : values.entrySet()) {
      Field field = OPTIONS.get(value.getKey());
      report = field == null ? report : report.with(field, value.getValue());
    }
    return report;
  }

  /** Each % stands for the next value, and %% for itself. */
  private Function<Activation, String> format() {
    List<String> pieces = Arrays.stream(in.string().replace("%%", "\0").split("%", -1))
        .map(one -> one.replace('\0', '%'))
        .toList();
    List<Site> values =
        in.accept(",") ? parsing.commaList(() -> parsing.expression(",", "using", ";")) : List.of();
    if (values.size() != pieces.size() - 1) {
      throw SqlError.SYNTAX.because(
          "RAISE has %d values for %d places".formatted(values.size(), pieces.size() - 1));
    }
    return call -> {
      StringBuilder message = new StringBuilder(pieces.get(0));
      for (int i = 0; i < values.size(); i++) {
        message
            .append(requireNonNullElse(values.get(i).text(call), "<NULL>"))
            .append(pieces.get(i + 1));
        if (message.length() > MAX_MESSAGE_CHARS) {
          message.setLength(MAX_MESSAGE_CHARS);
        }
      }
      return message.toString();
    };
  }

  private Step diagnostics() {
    boolean isStacked = !in.accept("current") && in.accept("stacked");
    in.expect("diagnostics");
    return Step.inOrder(parsing.commaList(() -> {
      Target target = parsing.target();
      if (target.isRow() || !in.acceptAssignment()) {
        throw in.unexpected();
      }
      if (!isStacked && in.accept("row_count")) {
        return Step.of(call -> target.assign(call.rowCount, INT8, call));
      }
      Function<Activation, String> item = isStacked ? stackedItem() : currentItem();
      return Step.of(call -> target.assign(item.apply(call), TEXT, call));
    }));
  }

  private Function<Activation, String> currentItem() {
    if (in.accept("pg_routine_oid")) {
      return call -> Long.toString(call.program.routine == null ? 0 : call.program.routine.oid());
    }
    in.expect("pg_context");
    return call -> String.join("\n", call.sql.callers());
  }

  private Function<Activation, String> stackedItem() {
    if (in.accept("returned_sqlstate")) {
      return call -> handled(call).code();
    } else if (in.accept("message_text")) {
      return call -> handled(call).getMessage();
    }
    Field field = STACKED_ITEMS.get(in.peek().value());
    if (field == null) {
      throw in.unexpected();
    }
    in.take();
    return call -> handled(call).field(field).orElse("");
  }

  private static BelfryException handled(Activation call) {
    if (call.handled == null) {
      throw new BelfryException("0Z002", "no failure is being handled");
    }
    return call.handled;
  }
}
