package dev.belfry.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Column;
import dev.belfry.api.Cursor;
import dev.belfry.api.Index;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A cursor reads words in place where it can, and must tell where it cannot. */
class CursorValuesTest extends EngineTestBase {
  private static final Column<Double> KEY = Column.float8("key");
  private static final Column<Integer> SURE = Column.int4("sure").notNull();
  private static final Column<Long> MAYBE = Column.int8("maybe");
  private static final Column<String> TEXT = Column.text("text");
  private static final Column<Long> ADDED = Column.int8("added");
  private static final Column<Integer> FILLED = Column.int4("filled").withDefault(7);
  private static final Table OLD =
      Table.builder("t").columns(KEY, SURE, MAYBE, TEXT).primaryKey(KEY).build();

  /** Too long for a leaf. */
  private static final String LONG_TEXT = "x".repeat(10_000);

  private static final List<List<Object>> ROWS = List.of(
      Arrays.asList(-2.5, -1, Long.MIN_VALUE, null, 7),
      Arrays.asList(-0.0, Integer.MAX_VALUE, null, null, 7),
      Arrays.asList(1.0, 3, 4L, null, 7),
      Arrays.asList(2.0, Integer.MIN_VALUE, null, -5L, null),
      Arrays.asList(3.0, 0, 6L, null, -8));

  @Test
  void everyLayoutGivesTheValuesThatWereWritten() {
    db.createIfAbsent(OLD);
    db.write(tx ->
        ROWS.subList(0, 3).forEach(values -> tx.insert(rowOf(OLD, values).build())));
    db.write(tx -> tx.addColumn(tx.addColumn(OLD, ADDED), FILLED));
    Table table = db.read(tx -> tx.table("t"));
    List<Index> indexes = List.of(
        Index.builder("plain", table)
            .key(SURE.asc())
            .include(MAYBE, ADDED, FILLED)
            .build(),
        Index.builder("after_descending", table)
            .key(KEY.desc(), SURE.asc(), MAYBE.asc(), ADDED.desc(), FILLED.asc())
            .build(),
        Index.builder("after_nullable", table)
            .key(MAYBE.desc(), SURE.asc())
            .include(ADDED, FILLED)
            .build(),
        Index.builder("fetching", table).key(SURE.desc()).build(),
        Index.builder("descending", table)
            .key(SURE.desc())
            .include(MAYBE, ADDED, FILLED)
            .build());
    db.write(tx -> {
      indexes.forEach(tx::create);
      for (List<Object> values : ROWS.subList(3, 5)) {
        tx.insert(rowOf(table, values)
            .set(ADDED, (Long) values.get(3))
            .set(FILLED, (Integer) values.get(4))
            .build());
      }
    });

    assertThat(valuesOf(Scan.of(table))).isEqualTo(ROWS);
    for (Index index : indexes) {
      assertThat(valuesOf(Scan.of(index)))
          .as(index.name())
          .containsExactlyInAnyOrderElementsOf(ROWS);
    }
  }

  private static Row.Builder rowOf(Table table, List<Object> values) {
    return table
        .row()
        .set(KEY, (Double) values.get(0))
        .set(SURE, (Integer) values.get(1))
        .set(MAYBE, (Long) values.get(2))
        .set(TEXT, values.get(0).equals(1.0) ? LONG_TEXT : "short");
  }

  private List<List<Object>> valuesOf(Scan scan) {
    return db.read(tx -> {
      List<List<Object>> rows = new ArrayList<>();
      try (Cursor cursor = tx.scan(scan.select(KEY, SURE, MAYBE, ADDED, FILLED))) {
        while (cursor.next()) {
          rows.add(Arrays.asList(
              cursor.get(0), cursor.get(1), cursor.get(2), cursor.get(3), cursor.get(4)));
        }
      }
      return rows;
    });
  }
}
