package dev.belfry.engine.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.ObjectLock;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.SequencePosition;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.engine.catalog.ObjectRows;
import dev.belfry.engine.catalog.SequenceEntry;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.lock.LockMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates and alters sequences. */
public final class SequenceWriter {
  /** SQL cuts longer names, and so could not name the sequence. */
  private static final int MAX_MADE_NAME_BYTES = 63;

  private final Workspace workspace;
  private final ObjectWriter objects;

  public SequenceWriter(Workspace workspace) {
    this.workspace = workspace;
    this.objects = new ObjectWriter(workspace);
  }

  public CatalogObject create(SequenceDefinition definition) {
    return create(definition, workspace.caller.user());
  }

  /** Without a position to restart at, it goes on from where it stands. */
  public CatalogObject alter(
      long oid, SequenceDefinition wanted, @Nullable SequencePosition restart) {
    ObjectReader newest = ObjectReader.ofNewest(workspace);
    lockTablesNumberedBy(oid, newest);
    CatalogObject old = objects.lock(oid, ObjectLock.EXCLUSIVE);
    lockTablesNumberedBy(oid, newest); // those that have come since
    SequenceDefinition before = workspace.draws().definition(oid);
    SequenceEntry kept = SequenceEntry.of(old);
    SequencePosition position = restart == null ? workspace.draws().position(oid) : restart;
    check(wanted, position.value());
    SequenceEntry altered = restart == null && countsAlike(before, wanted)
        ? new SequenceEntry(kept.counterId(), kept.initial(), wanted)
        : new SequenceEntry(workspace.objectIds().next(), position, wanted);
    return objects.redefine(old, altered.asObject());
  }

  /** Makes the sequence of a serial column, and returns its OID. */
  long createFor(TableEntry table, Column<?> column) {
    Table definition = table.table();
    RelationNames names = new RelationNames(workspace);
    String name = madeName(definition.name(), column.name(), "_seq");
    for (int number = 1; !names.isFree(definition.schema(), name); number++) {
      name = madeName(definition.name(), column.name(), "_seq" + number);
    }
    SequenceDefinition sequence = SequenceDefinition.of(table.schemaOid(), name, column.type())
        .ownedBy(table.oid(), definition.number(definition.position(column)));
    return create(sequence, table.owner()).oid();
  }

  /** The sequences that a table's columns own. */
  List<CatalogObject> ownedBy(TableEntry table) {
    return ObjectReader.ofNewest(workspace).dependants(table.oid()).stream()
        .filter(SequenceEntry::describes)
        .toList();
  }

  private CatalogObject create(SequenceDefinition definition, String owner) {
    check(definition, definition.start());
    long id = workspace.objectIds().next();
    SequenceEntry entry =
        new SequenceEntry(id, new SequencePosition(definition.start(), false), definition);
    return objects.put(ObjectRows.oidOf(id), entry.asObject(), owner);
  }

  private void lockTablesNumberedBy(long oid, ObjectReader newest) {
    for (CatalogObject dependant : newest.dependants(oid)) {
      newest
          .table(dependant.oid())
          .ifPresent(table -> workspace.locker.lockName(table.key(), LockMode.EXCLUSIVE));
    }
  }

  private static boolean countsAlike(SequenceDefinition one, SequenceDefinition other) {
    return one.increment() == other.increment()
        && one.min() == other.min()
        && one.max() == other.max()
        && one.cycles() == other.cycles();
  }

  private static void check(SequenceDefinition sequence, long position) {
    long largest = SequenceDefinition.largest(sequence.type());
    long min = sequence.min();
    long max = sequence.max();
    require(sequence, sequence.increment() != 0, "an increment other than 0");
    require(sequence, max <= largest && min >= ~largest, "bounds within type " + sequence.type());
    require(sequence, min < max, "a smallest value below its largest");
    for (long value : new long[] {sequence.start(), position}) {
      require(
          sequence,
          value >= min && value <= max,
          "to stand between %d and %d, not at %d".formatted(min, max, value));
    }
    require(sequence, sequence.cache() > 0, "a cache of at least 1");
  }

  private static void require(SequenceDefinition sequence, boolean holds, String need) {
    if (!holds) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER, "sequence \"%s\" needs %s".formatted(sequence.name(), need));
    }
  }

  /** Shortens the longer of the two names until all fits. */
  private static String madeName(String tableName, String columnName, String ending) {
    String table = tableName;
    String column = columnName;
    while ((table + "_" + column + ending).getBytes(UTF_8).length > MAX_MADE_NAME_BYTES) {
      if (table.length() > column.length()) {
        table = table.substring(0, table.offsetByCodePoints(table.length(), -1));
      } else {
        column = column.substring(0, column.offsetByCodePoints(column.length(), -1));
      }
    }
    return table + "_" + column + ending;
  }
}
