package dev.belfry.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Channel;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Session;
import dev.belfry.api.Table;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Definitions as rows, with their OIDs, owners and dependencies. */
class CatalogTest extends EngineTestBase {
  private static final Column<Long> NUMBER = Column.int8("number").serial();
  private static final Column<String> TEXT = Column.text("text");
  private static final Table NOTES =
      Table.builder("notes").columns(NUMBER, TEXT).primaryKey(NUMBER).build();
  private static final Index BY_TEXT =
      Index.builder("by_text", NOTES).key(TEXT.asc()).build();

  @Test
  void objectsKeepTheirIdentityThroughRebuildsCrashesAndSwaps() {
    define();
    List<String> defined = describe();
    assertThat(defined.stream()
            .filter(line -> line.contains(" ann "))
            .map(line -> line.split(" ", 2)[1]))
        .containsExactlyInAnyOrder(
            "table notes ann [public, notes_number_seq]",
            "index notes_pkey ann [notes]",
            "index by_text ann [notes]",
            "sequence notes_number_seq ann [public, notes]",
            "channel changes ann [notes]");

    db.write(tx -> tx.truncate(NOTES));
    db.write(tx -> tx.addColumn(NOTES, Column.timestamptz("at").withDefaultNow()));
    assertThat(describe()).isEqualTo(defined);
    crashAndRestart();
    assertThat(describe()).isEqualTo(defined);
    restart("index=memory");
    restart();
    assertThat(describe()).isEqualTo(defined);
  }

  @Test
  void droppedObjectsLeaveNoRows() {
    List<String> before = describe();
    define();
    belfry.createDatabase("other").createIfAbsent(NOTES, BY_TEXT);
    db.write(tx -> {
      tx.drop(Channel.feed("changes", NOTES));
      tx.drop(NOTES);
    });
    belfry.dropDatabase("other");
    restart();
    assertThat(describe()).isEqualTo(before);
    assertThat(belfry.databases()).containsExactly("belfry");
  }

  @Test
  void sequenceGoesOnAfterItsTableWasRedefinedInTheLog() {
    db.createIfAbsent(NOTES);
    assertThat(insertNote()).isOne();
    restart();
    db.write(tx -> tx.addColumn(NOTES, Column.text("more")));
    crashAndRestart();
    assertThat(insertNote()).isEqualTo(2);
  }

  @Test
  void oneCommitMovesAnIndexsNameToAnotherTable() {
    define();
    for (String name : List.of("a", "z")) {
      Table other = Table.builder(name).columns(TEXT).build();
      db.write(tx -> {
        tx.drop(tx.findIndex("by_text").orElseThrow());
        tx.create(other);
        tx.create(Index.builder("by_text", other).key(TEXT.asc()).build());
      });
      Index found = db.read(tx -> tx.findIndex("by_text")).orElseThrow();
      assertThat(found.table().name()).isEqualTo(name);
    }
  }

  private void define() {
    try (Session session = db.openSession()) {
      session.setUser("ann");
      session.write(tx -> {
        tx.create(NOTES);
        tx.create(BY_TEXT);
        tx.create(Channel.feed("changes", NOTES));
      });
    }
  }

  private long insertNote() {
    long[] number = {0};
    db.write(tx -> number[0] = tx.insert(NOTES.row().build()).get(NUMBER));
    return number[0];
  }

  private List<String> describe() {
    List<CatalogObject> objects = db.read(ReadTransaction::objects);
    Map<Long, String> names =
        objects.stream().collect(Collectors.toMap(CatalogObject::oid, CatalogObject::name));
    return objects.stream()
        .map(object -> "%d %s %s %s %s"
            .formatted(
                object.oid(),
                object.kind(),
                object.name(),
                object.owner(),
                object.dependencies().stream().map(names::get).toList()))
        .toList();
  }
}
