package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.SequencePosition;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.catalog.CatalogRow;
import dev.belfry.engine.catalog.SequenceCounter;
import dev.belfry.engine.catalog.SequenceEntry;
import dev.belfry.engine.lock.LockMode;
import dev.belfry.storage.commit.Changes.SequenceValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Moves sequences for one transaction, and remembers which its commit must log.
 *
 * <p>Whoever moves one holds it, or holds a table that it numbers. Whoever gives it another counter
 * holds it and all those tables exclusively, so no value is drawn from a counter that was copied.
 */
public final class SequenceDraws {
  private final Workspace workspace;

  /** By id. A counter that the transaction has defined is only here until it commits. */
  private final Map<Long, SequenceCounter> moved = new HashMap<>(2);

  SequenceDraws(Workspace workspace) {
    this.workspace = workspace;
  }

  public long next(long oid) {
    hold(oid);
    return nextOfHeld(oid);
  }

  long nextOfHeld(long oid) {
    CatalogRow sequence = row(oid);
    long value = moving(sequence).next(sequence.name());
    workspace.caller.drawnValues().drew(oid, value);
    return value;
  }

  public void set(long oid, SequencePosition position) {
    hold(oid);
    CatalogRow sequence = row(oid);
    SequenceDefinition definition = SequenceEntry.of(sequence).definition();
    if (position.value() < definition.min() || position.value() > definition.max()) {
      throw new BelfryException(
          SqlState.NUMBER_OUT_OF_RANGE,
          "sequence \"%s\" runs from %d to %d, so it cannot be set to %d"
              .formatted(sequence.name(), definition.min(), definition.max(), position.value()));
    }
    moving(sequence).set(position);
    if (position.isDrawn()) {
      workspace.caller.drawnValues().set(oid, position.value());
    }
  }

  public SequencePosition position(long oid) {
    return counterOf(row(oid)).position();
  }

  public SequenceDefinition definition(long oid) {
    return SequenceEntry.of(row(oid)).definition();
  }

  boolean isEmpty() {
    return moved.isEmpty();
  }

  void addPositionsTo(List<SequenceValue> logged) {
    moved.values().forEach(counter -> logged.add(counter.logged()));
  }

  private void hold(long oid) {
    new ObjectWriter(workspace).hold(oid, LockMode.SHARED);
  }

  private SequenceCounter moving(CatalogRow sequence) {
    return moved.computeIfAbsent(SequenceEntry.counterIdOf(sequence), id -> counterOf(sequence));
  }

  private SequenceCounter counterOf(CatalogRow sequence) {
    long id = SequenceEntry.counterIdOf(sequence);
    SequenceCounter counter =
        moved.getOrDefault(id, Catalog.of(workspace.storage()).counter(id));
    return counter == null ? new SequenceCounter(SequenceEntry.of(sequence)) : counter;
  }

  private CatalogRow row(long oid) {
    return Catalog.of(workspace.storage())
        .database(workspace.caller.databaseId())
        .objects()
        .find(oid, workspace.stage.pending().objects())
        .filter(SequenceEntry::describes)
        .orElseThrow(() ->
            new BelfryException(SqlState.UNKNOWN_TABLE, "there is no sequence with OID " + oid));
  }
}
