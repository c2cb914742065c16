package dev.belfry.sql.expression;

import static dev.belfry.sql.type.SqlType.BOOL;
import static dev.belfry.sql.type.SqlType.BYTEA;
import static dev.belfry.sql.type.SqlType.DATE;
import static dev.belfry.sql.type.SqlType.FLOAT8;
import static dev.belfry.sql.type.SqlType.INT2;
import static dev.belfry.sql.type.SqlType.INT4;
import static dev.belfry.sql.type.SqlType.INT8;
import static dev.belfry.sql.type.SqlType.NUMERIC;
import static dev.belfry.sql.type.SqlType.TEXT;
import static dev.belfry.sql.type.SqlType.TIMESTAMP;
import static dev.belfry.sql.type.SqlType.TIMESTAMPTZ;
import static dev.belfry.sql.type.SqlType.VOID;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Bookmark;
import dev.belfry.api.Numeric;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.type.SqlType;
import dev.belfry.sql.type.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions that give one value per call. */
public final class Functions {
  /** PostgreSQL's limit, which its clients expect. The Java API takes more. */
  private static final int MAX_PAYLOAD_BYTES = 7999;

  /** Those that may take long, and so must not run on an event loop. */
  static final Set<String> SLOW =
      Set.of("pg_sleep", "repeat", "belfry_acknowledge", "belfry_set_position");

  private static final long SLEEP_STEP_NANOS = 10_000_000;

  private interface Body {
    Object call(Object[] arguments, Environment environment);
  }

  /** The result is NULL if any argument is. A stable one is the same throughout a statement. */
  private record Signature(List<SqlType> parameters, SqlType result, boolean stable, Body body) {}

  /** Where several fit, the first wins. */
  private static final ListMultimap<String, Signature> SIGNATURES = ArrayListMultimap.create();

  static {
    for (String name : List.of("length", "char_length")) {
      stable(name, INT4, (a, env) -> text(a[0]).codePointCount(0, text(a[0]).length()), TEXT);
    }
    stable("length", INT4, (a, env) -> ((byte[]) a[0]).length, BYTEA);
    stable("octet_length", INT4, (a, env) -> Utf8.encodedLength(text(a[0])), TEXT);
    stable("octet_length", INT4, (a, env) -> ((byte[]) a[0]).length, BYTEA);
    stable("lower", TEXT, (a, env) -> Ascii.toLowerCase(text(a[0])), TEXT);
    stable("upper", TEXT, (a, env) -> Ascii.toUpperCase(text(a[0])), TEXT);
    stable("repeat", TEXT, (a, env) -> repeat(text(a[0]), (Integer) a[1]), TEXT, INT4);
    for (SqlType type : List.of(FLOAT8, INT2, INT4, INT8, NUMERIC)) {
      stable("abs", type, (a, env) -> Numbers.abs(type, (Number) a[0]), type);
    }
    stable("round", FLOAT8, (a, env) -> Math.rint((Double) a[0]), FLOAT8);
    stable("round", NUMERIC, (a, env) -> Numbers.round((Numeric) a[0], 0), NUMERIC);
    stable(
        "round", NUMERIC, (a, env) -> Numbers.round((Numeric) a[0], (Integer) a[1]), NUMERIC, INT4);

    for (String name : List.of("now", "current_timestamp", "transaction_timestamp")) {
      stable(name, TIMESTAMPTZ, (a, env) -> env.now());
    }
    stable(
        "localtimestamp", TIMESTAMP, (a, env) -> Times.convert(env.now(), TIMESTAMP, env.zone()));
    stable("current_date", DATE, (a, env) -> Times.convert(env.now(), DATE, env.zone()));
    unstable(
        "clock_timestamp",
        TIMESTAMPTZ,
        (a, env) -> Times.convert(Instant.now(), TIMESTAMPTZ, env.zone()));
    unstable("gen_random_uuid", SqlType.UUID, (a, env) -> UUID.randomUUID());
    unstable("random", FLOAT8, (a, env) -> Math.random());

    for (String name : List.of("current_user", "session_user", "current_role", "user")) {
      stable(name, TEXT, (a, env) -> env.user());
    }
    for (String name : List.of("current_database", "current_catalog")) {
      stable(name, TEXT, (a, env) -> env.session().database().name());
    }
    stable("current_schema", TEXT, (a, env) -> "public");
    stable("version", TEXT, (a, env) -> "PostgreSQL " + env.setting("server_version"));
    stable("pg_backend_pid", INT4, (a, env) -> env.session().id());
    stable("current_setting", TEXT, (a, env) -> env.setting(text(a[0])), TEXT);
    unstable("set_config", TEXT, Functions::setConfig, TEXT, TEXT, BOOL);
    unstable("pg_notification_queue_usage", FLOAT8, (a, env) -> env.management().queueUsage());
    unstable("pg_sleep", VOID, (a, env) -> sleep((Double) a[0], env), FLOAT8);
    unstable(
        "belfry_last_position", INT8, (a, env) -> env.transaction().lastPosition(text(a[0])), TEXT);
    unstable(
        "belfry_position",
        INT8,
        (a, env) -> env.transaction().position(subscription(a)).orElse(0),
        TEXT,
        TEXT);
    unstable("belfry_set_position", INT8, Functions::setPosition, TEXT, TEXT, INT8);
    unstable("belfry_acknowledge", INT8, Functions::acknowledge, TEXT, TEXT, INT8, INT8);
    // Pools call this to reset a connection. There are no advisory locks, so none is held.
    unstable("pg_advisory_unlock_all", VOID, (a, env) -> "");
  }

  private Functions() {}

  /** Stages a notification, within PostgreSQL's limits. */
  public static void notify(Environment environment, String channel, String payload) {
    if (payload.length() > MAX_PAYLOAD_BYTES / 3
        && Utf8.encodedLength(payload) > MAX_PAYLOAD_BYTES) {
      throw Failure.BAD_PARAMETER.because("a payload of %d bytes is too long; the limit is %d"
          .formatted(Utf8.encodedLength(payload), MAX_PAYLOAD_BYTES));
    }
    environment.transaction().publish(channel, payload);
  }

  public static BelfryException missing(String name, List<Expr> arguments) {
    return Failure.UNKNOWN_FUNCTION.because("there is no function "
        + name
        + arguments.stream().map(a -> a.type().toString()).collect(joining(", ", "(", ")")));
  }

  static Expr call(String name, List<Expr> arguments) {
    int count = arguments.size();
    if (name.equals("pg_notify") && fit(arguments, List.of(TEXT, TEXT))) {
      return pgNotify(arguments.get(0).orTyped(TEXT), arguments.get(1).orTyped(TEXT));
    }
    if (name.equals("nullif") && count == 2) {
      return nullIf(arguments.get(0), arguments.get(1));
    }
    if (name.equals("coalesce") && count > 0) {
      return coalesce(Casts.unify(arguments, "COALESCE"));
    }
    if ((name.equals("greatest") || name.equals("least")) && count > 0) {
      return extreme(Casts.unify(arguments, name), name.equals("least"));
    }
    List<Signature> fitting = SIGNATURES.get(name).stream()
        .filter(one -> fit(arguments, one.parameters()))
        .toList();
    if (fitting.isEmpty()) {
      throw missing(name, arguments);
    }
    List<SqlType> types = arguments.stream().map(Expr::type).toList();
    return apply(
        fitting.stream()
            .filter(one -> one.parameters().equals(types))
            .findFirst()
            .orElse(fitting.get(0)),
        arguments);
  }

  private static boolean fit(List<Expr> arguments, List<SqlType> parameters) {
    return arguments.size() == parameters.size()
        && IntStream.range(0, arguments.size())
            .allMatch(i -> Casts.isImplicit(arguments.get(i).type(), parameters.get(i)));
  }

  private static Expr apply(Signature signature, List<Expr> arguments) {
    List<Expr> inputs = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      inputs.add(Casts.implicit(arguments.get(i), signature.parameters().get(i)));
    }
    Expr.Evaluator evaluator = frame -> {
      Object[] values = new Object[inputs.size()];
      for (int i = 0; i < values.length; i++) {
        Object value = inputs.get(i).evaluate(frame);
        if (value == null) {
          return null;
        }
        values[i] = value;
      }
      if (signature.result() == TEXT && values.length > 0 && values[0] instanceof String text) {
        long times = values[values.length - 1] instanceof Integer count ? Math.max(0, count) : 1;
        Operators.checkLength(text.length() * times);
        frame.reserveComputed(2 * times * text.length());
      }
      return signature.body().call(values, frame.environment);
    };
    return signature.stable()
        ? Expr.of(signature.result(), inputs, evaluator)
        : Expr.unstable(signature.result(), evaluator);
  }

  private static Expr pgNotify(Expr channel, Expr payload) {
    return Expr.unstable(VOID, frame -> {
      notify(frame.environment, orEmpty(channel.evaluate(frame)), orEmpty(payload.evaluate(frame)));
      return "";
    });
  }

  /** The result has the first argument's type, unless comparing had to convert that. */
  private static Expr nullIf(Expr first, Expr second) {
    Expr typed = first.orTyped(second.type());
    SqlType common = Casts.common(Comparisons.comparedAs(typed.type()), second.type());
    boolean keepsType = common == null || Casts.isInteger(common) || Casts.isTime(common);
    Expr value = keepsType ? typed : Casts.implicit(typed, Objects.requireNonNull(common));
    return Comparisons.sharing(
        value,
        shared -> Logic.choice(
            List.of(Comparisons.compare("=", shared, second)),
            List.of(Expr.constant(shared.type(), null), shared)));
  }

  private static Expr coalesce(List<Expr> values) {
    return Expr.of(values.get(0).type(), values, frame -> {
      Object found = null;
      for (int i = 0; i < values.size() && found == null; i++) {
        found = values.get(i).evaluate(frame);
      }
      return found;
    });
  }

  private static Expr extreme(List<Expr> values, boolean least) {
    Comparator<Object> order = Ordering.of(values.get(0).type());
    return Expr.of(
        values.get(0).type(),
        values,
        frame -> Arrays.stream(Expr.evaluateAll(values, frame))
            .filter(Objects::nonNull)
            .min(least ? order : order.reversed())
            .orElse(null));
  }

  private static String repeat(String text, int times) {
    return text.repeat(Math.max(0, times));
  }

  private static String setConfig(Object[] arguments, Environment environment) {
    environment.set(text(arguments[0]), text(arguments[1]), (Boolean) arguments[2]);
    return environment.setting(text(arguments[0]));
  }

  private static Object setPosition(Object[] arguments, Environment environment) {
    environment.checkWritable();
    environment.transaction().setPosition(subscription(arguments), (Long) arguments[2]);
    return arguments[2];
  }

  private static Object acknowledge(Object[] arguments, Environment environment) {
    environment.checkWritable();
    environment.transaction().acknowledge(subscription(arguments), (Long) arguments[2], (Long)
        arguments[3]);
    return arguments[3];
  }

  private static Bookmark subscription(Object[] arguments) {
    return Bookmark.subscription(text(arguments[0]), text(arguments[1]));
  }

  private static String sleep(double seconds, Environment environment) {
    long start = System.nanoTime();
    for (long left = (long) (seconds * 1e9), total = left;
        left > 0;
        left = total - (System.nanoTime() - start)) {
      LockSupport.parkNanos(Math.min(left, SLEEP_STEP_NANOS));
      environment.checkStatement();
    }
    return "";
  }

  private static String text(Object value) {
    return (String) value;
  }

  private static String orEmpty(@Nullable Object text) {
    return text == null ? "" : (String) text;
  }

  private static void stable(String name, SqlType result, Body body, SqlType... parameters) {
    SIGNATURES.put(name, new Signature(List.of(parameters), result, true, body));
  }

  private static void unstable(String name, SqlType result, Body body, SqlType... parameters) {
    SIGNATURES.put(name, new Signature(List.of(parameters), result, false, body));
  }
}
