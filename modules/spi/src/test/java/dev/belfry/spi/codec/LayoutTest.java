package dev.belfry.spi.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.Numeric;
import dev.belfry.api.SortKey;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LayoutTest {
  private static final Column<Long> ID = Column.int8("id");
  private static final Column<String> NAME = Column.text("name");

  /** Distinct values in PostgreSQL's order. */
  private static List<?> ascending(Type type) {
    return switch (type) {
      case CUSTOM -> throw new IllegalArgumentException("a custom type needs a description");
      case BOOL -> List.of(false, true);
      case INT2 -> List.of(Short.MIN_VALUE, (short) -1, (short) 0, (short) 256, Short.MAX_VALUE);
      case INT4 -> List.of(Integer.MIN_VALUE, -1, 0, 255, 256, Integer.MAX_VALUE);
      case INT8 -> List.of(Long.MIN_VALUE, -1L, 0L, 1L << 32, Long.MAX_VALUE);
      case FLOAT8 ->
        Stream.of("-Infinity -1e308 -1.5 -5e-324 -0 5e-324 1 Infinity NaN".split(" "))
            .map(Double::valueOf)
            .toList();
      case NUMERIC -> {
        List<Numeric> all = new ArrayList<>(List.of(Numeric.NEGATIVE_INFINITY));
        for (String text :
            "-1e131071 -100 -99.9 -1.01 -1.00 -0.099 0.000 1e-16383 0.1 0.10001 1 1.50 9 10 99 100 12345678901234567890123456789.0123456789"
                .split(" ", -1)) {
          all.add(numeric(text));
        }
        all.addAll(List.of(Numeric.POSITIVE_INFINITY, Numeric.NAN));
        yield all;
      }
      case TEXT ->
        List.of(
            "", "\0", "\0\0", "\1", "\2", "A", "a", "a\0", "a".repeat(300), "é", "\uFFFD", "😀");
      case BYTEA ->
        Stream.of(
                "", "00", "0000", "0001", "01", "0100", "02", "7f", "80", "fe", "ff", "ff00",
                "ffff")
            .map(HexFormat.of()::parseHex)
            .toList();
      case UUID ->
        List.of(new UUID(0, 0), new UUID(0, 1), new UUID(0, -1), new UUID(1, 0), new UUID(-1, -1));
      case DATE ->
        List.of(
            LocalDate.MIN,
            LocalDate.of(-4713, 11, 24),
            LocalDate.EPOCH,
            LocalDate.of(5_874_897, 12, 31),
            LocalDate.MAX);
      case TIMESTAMP ->
        List.of(
            LocalDateTime.MIN,
            LocalDateTime.of(-4713, 11, 24, 0, 0),
            LocalDateTime.of(1999, 12, 31, 23, 59, 59, 999_999_000),
            LocalDateTime.of(294_276, 12, 31, 23, 59, 59, 999_999_000),
            LocalDateTime.MAX);
      case TIMESTAMPTZ ->
        List.of(Instant.MIN, Instant.ofEpochSecond(-1, 1000), Instant.EPOCH, Instant.MAX);
    };
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "CUSTOM")
  void indexKeysSortAsTheirValuesUnderEveryOption(Type type) {
    Column<Object> v = Column.of("v", type);
    Table table = Table.builder("t").columns(ID, v).primaryKey(ID).build();
    for (SortKey key : List.of(v.asc(), v.desc(), v.asc().nullsFirst(), v.desc().nullsLast())) {
      IndexLayout index = IndexLayout.of(Index.builder("i", table).key(key).build());
      List<Object> values = new ArrayList<>(ascending(type));
      if (key.isDescending()) {
        Collections.reverse(values);
      }
      values.add(key.isNullsFirst() ? 0 : values.size(), null);
      List<byte[]> keys = new ArrayList<>();
      for (Object value : values) {
        StoredRow row = row(table, (long) -keys.size(), value); // ids fall, so they cannot help
        byte[] entry = index.key(row);
        assertThat(index.primaryKey(entry)).isEqualTo(row.key());
        assertThat(index.uniquePrefixLength(entry, 0))
            .isEqualTo(value == null ? -1 : entry.length - Long.BYTES);
        keys.add(entry);
      }
      assertThat(keys).as("%s", key).isSortedAccordingTo(Arrays::compareUnsigned);
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "CUSTOM")
  void valuesReadBackAsWrittenFromKeyAndValue(Type type) {
    Column<Object> k = Column.of("k", type);
    Table table = Table.builder("t")
        .columns(NAME, k, Column.of("v", type), Column.of("absent", type))
        .primaryKey(k)
        .build();
    for (Object value : ascending(type)) {
      StoredRow row = row(table, "n", value, value, null);
      Object[] read = {row.get(0), row.get(1), row.get(2), row.get(3)};
      assertThat(Arrays.deepToString(read))
          .isEqualTo(Arrays.deepToString(new Object[] {"n", value, value, null}));
      assertThat(row.layout().keyOf(value)).isEqualTo(row.key());
    }
  }

  @Test
  void equalValuesHaveOneKey() { // K5
    Column<Double> f = Column.float8("f");
    Column<Numeric> n = Column.numeric("n");
    TableLayout layout =
        TableLayout.of(Table.builder("t").columns(f, n).primaryKey(f, n).build());
    assertThat(layout.keyOf(-0.0, numeric("1.50"))).isEqualTo(layout.keyOf(0.0, numeric("1.5")));
    assertThat(layout.keyOf(Double.longBitsToDouble(-1), numeric("0.00")))
        .isEqualTo(layout.keyOf(Double.NaN, numeric("0")));
    assertThat(layout.describeKey(layout.keyOf(-2.5, numeric("-1.50"))))
        .isEqualTo("(f, n)=(-2.5, -1.5)");
  }

  @Test
  void rowsAndLayoutsOfDifferentAgesReadEachOther() {
    Table before = Table.builder("t").columns(ID, NAME).build();
    Table after = Table.builder("t")
        .columns(
            ID,
            NAME,
            Column.int4("n").withDefault(7),
            Column.text("s").withDefault("x"),
            Column.bool("b"))
        .build();
    StoredRow old = row(before, 1L, "one");
    assertThat(new StoredRow(TableLayout.of(after), old.key(), old.value()))
        .hasToString("t(id=1, name=one, n=7, s=x, b=null)");
    StoredRow young = row(after, 2L, "two", null, null, true);
    assertThat(young).hasToString("t(id=2, name=two, n=null, s=null, b=true)");
    assertThat(old.layout().decode(young.key(), young.value(), 1)).isEqualTo("two");
    assertThat(old.layout().rowId(old.key())).isEqualTo(42);
  }

  @Test
  void aStampChangesNothingElse() {
    Table table = Table.builder("t").columns(ID, NAME).primaryKey(ID).build();
    StoredRow row = row(table, 1L, "one");
    assertThat(TableLayout.commitNumber(row.value())).isZero();
    TableLayout.stamp(row.value(), Long.MAX_VALUE);
    assertThat(TableLayout.commitNumber(row.value())).isEqualTo(Long.MAX_VALUE);
    assertThat(row).isEqualTo(row(table, 1L, "one")).isNotEqualTo(row(table, 1L, "two"));
  }

  @Test
  void buffersHoldTheSameEntriesAsArrays() {
    Column<Double> f = Column.float8("f");
    Table table = Table.builder("t").columns(ID, NAME, f).primaryKey(ID).build();
    IndexLayout index =
        IndexLayout.of(Index.builder("i", table).key(f.desc()).include(NAME).build());
    EntryBuffer rowBuffer = new EntryBuffer();
    EntryBuffer entry = new EntryBuffer();
    for (String name : new String[] {"é".repeat(500), null, ""}) {
      StoredRow row = row(table, 1L, name, -0.0);
      row.layout().fill(new Object[] {1L, name, -0.0}, 0, rowBuffer);
      index.fill(rowBuffer, entry);
      assertThat(rowBuffer.key()).isEqualTo(row.key());
      assertThat(rowBuffer.value()).isEqualTo(row.value());
      assertThat(entry.key()).isEqualTo(index.key(row));
      assertThat(entry.value()).isEqualTo(index.value(row));
    }
  }

  @Test
  void aKeyOverTheLimitIsRefusedByTheIndexName() {
    Table table = Table.builder("t").columns(ID, NAME).primaryKey(ID).build();
    IndexLayout index =
        IndexLayout.of(Index.builder("by_name", table).key(NAME.asc()).build());
    assertThat(index.key(row(table, 1L, "x".repeat(1990)))).hasSize(2000);
    assertThatThrownBy(() -> index.key(row(table, 1L, "x".repeat(1991))))
        .isInstanceOfSatisfying(
            BelfryException.class, e -> assertThat(e.code()).isEqualTo(SqlState.LIMIT_EXCEEDED))
        .hasMessageContainingAll("by_name", "2001", "2000");
  }

  private static StoredRow row(Table table, Object... values) {
    TableLayout layout = TableLayout.of(table);
    return new StoredRow(layout, layout.key(values, 42), layout.value(values));
  }

  private static Numeric numeric(String text) {
    return Numeric.of(new BigDecimal(text));
  }
}
