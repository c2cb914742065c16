package dev.belfry.sql.session;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.api.ColumnParser;
import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Takes every registered type through its forms and through a table. Its values are those of some
 * sample texts, and of seeded damage to them, that it can read. So this also fuzzes each parser.
 */
class EveryTypeTest extends SqlTestBase {
  private static final long SEED = Long.getLong("belfry.seed", 20);
  private static final TextContext IN_UTC = TextContext.in(UTC);
  private static final int DAMAGED_TEXTS = 400;
  private static final int MAX_VALUES = 40;
  private static final String DAMAGE = "0123456789-+.:,\"\\{}[]()= eT\u0001é";
  private static final List<String> SAMPLES = List.of("""
      t|f|0|-0|1|-1|-16|-17|200|201|255|256|-32768|2147483647|-9223372036854775808|1.0|1.00|-1.5|\
      -1.55|0.001|1e30|-1e30|NaN|Infinity|-Infinity||a|a |ab|NULL|a,b|"|\\\\|é|😀|\\x00|\\x0001|\\x01|\
      2024-02-29|0044-03-15 BC|2024-02-29 13:45:00.5+02|13:45:00|24:00:00|12:45:00-01|1 day|1 mon|\
      30 days|-1 day 25:00|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|00000000-0000-0000-0000-000000000001|\
      null|true|"a"|[]|[1]|[1, [2.0]]|{}|{"a": 1}|{"a": 1.0, "b": {"c": null}}|$.a|$[*] ? (@ > 1)|\
      low|high|(1,low,{a})|(1.0,low,"{a,""b c""}")|(,high,)|(,,)|(1,,{})""".split("\\|", -1));

  /** They describe the database itself, and are read only from their texts. */
  private static final List<String> SYSTEM_TYPES =
      List.of("tid", "xid", "xid8", "pg_lsn", "aclitem", "pg_node_tree");

  private final Random random = new Random(SEED);

  @Test
  void valuesSurviveEveryFormAndIndexesHaveTheirOrder() {
    run(
        "CREATE TYPE level AS ENUM ('low', 'high'); CREATE TYPE item AS (n numeric, l level, a text[])");
    List<SqlType> types = new ArrayList<>(SqlSession.types());
    sql.run(
        "SELECT NULL::level, NULL::item",
        result -> result.columns().forEach(column -> types.add(column.type())));
    types.removeIf(type -> type.element().isPresent()
        || type.category() == SqlType.Category.PSEUDO
        || SYSTEM_TYPES.contains(type.name())
        || type == Types.RECORD);
    run("BEGIN");
    for (SqlType type : types) {
      List<Object> values = valuesOf(type, SAMPLES);
      assertThat(values).as("the samples that are of type %s", type).hasSizeGreaterThan(1);
      check(type, values);
      type.array().ifPresent(array -> check(array, valuesOf(array, arraysOf(array, values))));
    }
  }

  private void check(SqlType type, List<Object> values) {
    String what = type + " with seed " + SEED;
    List<String> texts = values.stream().map(value -> textOf(type, value)).toList();
    for (int i = 0; i < values.size(); i++) {
      assertThat(textOf(type, type.parse(texts.get(i), IN_UTC))).as(what).isEqualTo(texts.get(i));
      byte[] bytes = type.encode(values.get(i));
      assertThat(textOf(type, type.decode(bytes, 0, bytes.length)))
          .as(what)
          .isEqualTo(texts.get(i));
      if (bytes.length > 0) {
        byte[] damaged = bytes.clone();
        damaged[random.nextInt(bytes.length)] = (byte) random.nextInt();
        tolerating(() -> textOf(type, type.decode(damaged, 0, damaged.length - random.nextInt(2))));
      }
    }
    run("CREATE TABLE t (id int PRIMARY KEY, v " + spelled(type) + ")");
    for (int i = 0; i < values.size(); i++) {
      sql.query("INSERT INTO t VALUES ($1, $2)", i, texts.get(i));
    }
    WriteTransaction transaction = sql.transaction().orElseThrow();
    Column<?> column = transaction.table("t").column("v");
    ColumnParser<?> parser = ColumnParser.of(transaction, column);
    for (Row row : transaction.scan(Scan.of(transaction.table("t"))).toList()) {
      String text = texts.get((Integer) row.get(0));
      assertThat(textOf(type, type.fromEngine(row.get(1)))).as(what).isEqualTo(text);
      assertThat(parser.parse(text)).as(what).isEqualTo(row.get(1));
    }
    checkCopies(what);
    if (type.order().isPresent()) {
      assertThat(type.keyForm()).as(what).isPresent();
      checkOrder(type, values, transaction, what);
    }
    run("DROP TABLE t");
  }

  private void checkCopies(String what) {
    List<String> before = run("SELECT * FROM t ORDER BY id");
    for (String format : List.of("csv", "binary")) {
      ByteArrayOutputStream data = new ByteArrayOutputStream();
      sql.run("COPY t TO STDOUT (FORMAT " + format + ")", result -> {
        for (byte[] piece; (piece = result.nextCopyData()) != null; ) {
          data.writeBytes(piece);
        }
      });
      sql.run("DELETE FROM t; COPY t FROM STDIN (FORMAT " + format + ")", result -> {
        if (result.isCopyIn()) {
          result.write(data.toByteArray(), 0, data.size());
          result.finishCopy();
        }
      });
      assertThat(run("SELECT * FROM t ORDER BY id")).as(what).isEqualTo(before);
    }
  }

  private void checkOrder(
      SqlType type, List<Object> values, WriteTransaction transaction, String what) {
    Comparator<Object> order = type.requireOrder();
    run("CREATE INDEX by_value ON t (v)");
    assertThat(transaction
            .scan(Scan.of(transaction.findIndex("by_value").orElseThrow()))
            .toList())
        .as(what)
        .map(row -> (Integer) row.get(0))
        .isEqualTo(IntStream.range(0, values.size())
            .boxed()
            .sorted(Comparator.comparing(values::get, order))
            .toList());
    for (Object value : values) {
      List<Object> equal =
          values.stream().filter(other -> order.compare(value, other) == 0).toList();
      assertThat(equal).as(what).allMatch(other -> type.hash(other) == type.hash(value));
      assertThat(sql.query("SELECT id FROM t WHERE v = $1::" + spelled(type), textOf(type, value)))
          .as(what)
          .hasSameSizeAs(equal);
    }
  }

  /** Without its quotes, {@code bit} is one bit. */
  private static String spelled(SqlType type) {
    return type.toString().replaceFirst("^bit(?! )", "\"bit\"");
  }

  private List<Object> valuesOf(SqlType type, List<String> samples) {
    List<String> texts = new ArrayList<>();
    samples.forEach(text -> tolerating(() -> texts.add(textOf(type, type.parse(text, IN_UTC)))));
    Collections.shuffle(texts, random);
    List<String> sound = List.copyOf(texts);
    for (int i = 0; i < DAMAGED_TEXTS && !sound.isEmpty(); i++) {
      StringBuilder text =
          new StringBuilder(sound.get(random.nextInt(sound.size())).replace("😀", ""));
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(text.length() + 1);
        int letter = random.nextInt(DAMAGE.length());
        text.replace(
            at, at + random.nextInt(2), DAMAGE.substring(letter, letter + random.nextInt(2)));
      }
      tolerating(() -> texts.add(textOf(type, type.parse(text.toString(), IN_UTC))));
    }
    return texts.stream()
        .filter(text -> text.length() < 500)
        .distinct()
        .limit(MAX_VALUES)
        .map(text -> type.parse(text, IN_UTC))
        .toList();
  }

  private List<String> arraysOf(SqlType array, List<Object> elements) {
    List<String> texts = new ArrayList<>();
    for (int[] lengths : new int[][] {{0}, {1}, {2}, {2}, {4}, {2, 2}, {1, 4}, {1, 1}}) {
      List<Object> items = new ArrayList<>();
      while (items.size() < SqlArray.countOf(lengths, new int[lengths.length])) {
        items.add(random.nextInt(5) == 0 ? null : elements.get(random.nextInt(elements.size())));
      }
      for (int start = 0; start <= 1; start++) {
        int[] lowerBounds = new int[lengths.length];
        Arrays.fill(lowerBounds, start);
        texts.add(textOf(array, SqlArray.of(items, lengths, lowerBounds)));
      }
    }
    return texts;
  }

  private static String textOf(SqlType type, Object value) {
    return type.format(value, IN_UTC);
  }

  /** Bad input may be refused, but may not fail in any other way. */
  private static void tolerating(Runnable reading) {
    try {
      reading.run();
    } catch (BelfryException refused) {
      assertThat(refused.code()).doesNotStartWith("XX");
    }
  }
}
