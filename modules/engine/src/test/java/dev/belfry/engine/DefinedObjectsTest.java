package dev.belfry.engine;

import static dev.belfry.api.CatalogObject.PUBLIC_SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.Aggregate;
import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.CustomType;
import dev.belfry.api.CustomValue;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.Row;
import dev.belfry.api.RuleEnforcer;
import dev.belfry.api.Savepoint;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.engine.session.SessionRules;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** The objects that the engine keeps for others, and the columns of the types among them. */
class DefinedObjectsTest extends EngineTestBase {
  @Test
  void objectsSurviveACrashACheckpointAndAnIndexSwap() {
    long kept;
    long dropped;
    try (WriteTransaction tx = begin()) {
      kept = tx.create(note("a")).oid();
      dropped = tx.create(note("b").dependingOn(List.of(kept))).oid();
      tx.commit();
    }
    try (WriteTransaction tx = begin()) {
      assertThat(tx.dependants(kept)).map(CatalogObject::name).containsExactly("b");
      tx.dropObject(dropped);
      tx.replace(kept, note("b").withContents(new byte[] {7}));
      tx.commit();
    }
    for (Runnable event :
        List.<Runnable>of(this::crashAndRestart, this::restart, () -> restart("index=memory"))) {
      event.run();
      try (WriteTransaction tx = begin()) {
        assertThat(tx.findObjects("note", PUBLIC_SCHEMA, "a")).isEmpty();
        assertThat(tx.findObjects("note", PUBLIC_SCHEMA, "b"))
            .map(CatalogObject::oid)
            .containsExactly(kept);
        assertThat(tx.findObject(kept).orElseThrow().contents()).containsExactly(7);
        assertThat(tx.findObject(dropped)).isEmpty();
        assertThat(tx.dependants(kept)).isEmpty();
      }
    }
  }

  @Test
  void aTableWithRulesIsNotWrittenWhileNobodyEnforcesThem() {
    Table table = Table.builder("ruled").columns(Fixtures.ID).build();
    Row row = table.row().set(Fixtures.ID, 1L).build();
    RuleEnforcer.Provider provider = SessionRules.PROVIDER.getAndSet(null);
    try (WriteTransaction tx = begin()) {
      tx.create(table);
      Row stored = tx.insert(row);
      long rule =
          tx.create(ObjectDefinition.of("trigger", tx.oidOf(table), "watch")).oid();
      for (Runnable write : List.<Runnable>of(
          () -> tx.insert(row),
          () -> tx.delete(stored),
          () -> tx.load(table),
          () -> tx.truncate(table))) {
        assertThatThrownBy(write::run).hasMessageContaining("belfry-sql");
      }
      tx.dropObject(rule);
      assertThat(tx.delete(stored)).isTrue();
    } finally {
      SessionRules.PROVIDER.set(provider);
    }
  }

  @Test
  void aChangeIsPrivateUntilItCommitsAndASavepointUndoesIt() {
    try (WriteTransaction tx = begin();
        WriteTransaction other = begin()) {
      CatalogObject first = tx.create(note("a"));
      Savepoint before = tx.savepoint();
      tx.replace(first.oid(), note("a"));
      assertThat(tx.findObject(first.oid()).orElseThrow()).isNotEqualTo(first);
      before.rollback();
      assertThat(tx.findObject(first.oid())).contains(first);
      assertThat(other.findObject(first.oid())).isEmpty();
      fails(SqlState.DUPLICATE_OBJECT, () -> tx.create(note("a")));
      tx.create(note("a").sharingName());
      assertThat(tx.findObjects("note", PUBLIC_SCHEMA, "a")).hasSize(2);
      fails(SqlState.DEPENDENT_OBJECTS, () -> tx.dropObject(PUBLIC_SCHEMA));
    }
  }

  @Test
  void aDropWaitsForWhoeverIsMakingADependantAndThenFails() {
    long table = db.read(tx -> tx.findObjects("table", PUBLIC_SCHEMA, Fixtures.ACCOUNTS.name()))
        .get(0)
        .oid();
    try (WriteTransaction tx = begin()) {
      tx.create(note("a").dependingOn(List.of(table)));
      Future<?> drop = blocked(() -> {
        db.write(other -> other.drop(Fixtures.ACCOUNTS));
        return true;
      });
      tx.commit();
      assertThatThrownBy(() -> resultOf(drop)).hasMessageContaining("note \"a\" depends on it");
    }
  }

  @Test
  void customValuesAreIndexedByTheirKeysAndRecoveredWithTheirTexts() {
    long oid;
    try (WriteTransaction tx = begin()) {
      oid = tx.create(ObjectDefinition.of("type", PUBLIC_SCHEMA, "size")).oid();
      tx.commit();
    }
    CustomType type =
        CustomType.of(1, "size", -1, CustomType.Notation.STRING).ordered().definedBy(oid, 0);
    CustomValue small = CustomValue.of(type, new byte[] {0}, "small");
    CustomValue large = CustomValue.of(type, new byte[] {0, 1}, "large");
    Column<CustomValue> size = Column.custom("size", type).withDefault(large);
    Table table = Table.builder("shirts").columns(size).primaryKey(size).build();
    try (WriteTransaction tx = begin()) {
      tx.create(table);
      tx.insert(table.row().build());
      tx.insert(table.row().set(size, small).build());
      assertThatThrownBy(() -> tx.insert(
              table.row().set(size, CustomValue.of(type, small.key(), "tiny")).build()))
          .hasMessageContaining("(size)=(tiny)");
      assertThatThrownBy(() -> table.row().set(0, "small")).hasMessageContaining("of type size");
      tx.commit();
    }
    crashAndRestart();
    try (WriteTransaction tx = begin()) {
      assertThat(tx.table("shirts")).isEqualTo(table);
      assertThat(tx.scan(Scan.of(table)).toList())
          .map(row -> row.get(size).toString())
          .containsExactly("small", "large");
      assertThat(tx.aggregate(Scan.of(table).where(size.above(small)), Aggregate.count()))
          .isOne();
      fails(SqlState.DEPENDENT_OBJECTS, () -> tx.dropObject(oid));
      tx.drop(table);
      tx.dropObject(oid);
    }
  }

  private static ObjectDefinition note(String name) {
    return ObjectDefinition.of("note", PUBLIC_SCHEMA, name);
  }

  private static void fails(String code, Runnable call) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(BelfryException.class, e -> assertThat(e.code()).isEqualTo(code));
  }
}
