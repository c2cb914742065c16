package dev.belfry.sql.session;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Column;
import dev.belfry.api.CustomValue;
import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import java.util.List;
import java.util.Random;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random values of the types that the engine stores by their text keep themselves and their order
 * in every form.
 */
class TypeFormsTest {
  private static final long SEED = 20;
  private static final TextContext CONTEXT = TextContext.in(UTC);

  private final Random random = new Random(SEED);

  @ParameterizedTest
  @ValueSource(strings = {"float4", "bpchar", "interval", "time", "timetz", "jsonb"})
  void textBytesKeysAndHashesAgree(String name) {
    SqlType type = Stream.concat(
            Stream.of(Types.FLOAT4, Types.BPCHAR),
            ServiceLoader.load(SqlExtension.class).stream()
                .flatMap(extension -> extension.get().types().stream()))
        .filter(one -> one.name().equals(name))
        .findAny()
        .orElseThrow();
    Column<?> column = type.column("value", SqlType.NO_MODIFIER);
    List<Object> values =
        Stream.generate(() -> type.parse(literal(name), CONTEXT)).limit(150).toList();
    for (Object value : values) {
      String text = type.format(value, CONTEXT);
      byte[] bytes = type.encode(value);
      CustomValue stored = (CustomValue) type.toStored(value, column);
      assertThat(type.fromEngine(stored)).as(text).isEqualTo(value);
      assertThat(type.decode(bytes, 0, bytes.length)).as(text).isEqualTo(value);
      for (Object other : values.subList(0, 30)) {
        int order = Integer.signum(type.requireOrder().compare(value, other));
        assertThat(Integer.signum(stored.compareTo((CustomValue) type.toStored(other, column))))
            .as("%s and %s", value, other)
            .isEqualTo(order);
        assertThat(order != 0 || type.hash(value) == type.hash(other))
            .as("the hashes of %s and %s", value, other)
            .isTrue();
      }
    }
  }

  private String literal(String type) {
    return switch (type) {
      case "float4" ->
        oneOf(
            "0",
            "-0",
            "NaN",
            "-inf",
            "1e-45",
            Float.toString(Float.intBitsToFloat(random.nextInt())));
      case "bpchar" -> oneOf("", "a", "b", "🔔", "\uffff") + oneOf("", " ", "  ", "\t", " a");
      case "interval" ->
        random.nextInt(20) == 0
            ? oneOf("infinity", "-infinity")
            : oneOf("0", "1", "-1", "2147483647", "-2147483648") + " mons "
                + oneOf("0", "30", "-30", "1") + " days "
                + oneOf(
                    "0",
                    "86400000000",
                    "-1",
                    "-9223372036854775808",
                    Long.toString(random.nextLong()))
                + " us";
      case "time" -> oneOf("00:00", "24:00", "01:00", "12:34:56." + random.nextInt(1_000_000));
      case "timetz" -> literal("time") + oneOf("+00", "+01", "-15:59:59", "+05:30");
      default -> json(0);
    };
  }

  private String json(int depth) {
    int kind = depth > 2 ? 0 : random.nextInt(3);
    if (kind == 0) {
      return oneOf("null", "true", "false", "1", "1.0", "-2e3", "\"\"", "\"a\"", "\"\\u0001\\\"\"");
    }
    String items = Stream.generate(
            () -> (kind == 1 ? "" : oneOf("\"b\":", "\"aa\":", "\"é\":")) + json(depth + 1))
        .limit(random.nextInt(3))
        .collect(Collectors.joining(","));
    return kind == 1 ? "[" + items + "]" : "{" + items + "}";
  }

  private String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
