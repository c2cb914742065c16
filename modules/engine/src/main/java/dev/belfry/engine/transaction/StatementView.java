package dev.belfry.engine.transaction;

import dev.belfry.api.Aggregate;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Cursor;
import dev.belfry.api.Group;
import dev.belfry.api.Index;
import dev.belfry.api.ReadView;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.scan.ScanControl;
import dev.belfry.scan.ScanTarget;
import dev.belfry.scan.Scanner;
import dev.belfry.spi.codec.StoredRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A {@link View} that the many reads of one statement share, from any thread. Closing it refuses
 * new calls, and the last running call to return closes the cursors and lets the trees go.
 */
final class StatementView implements ReadView {
  private static final int CLOSED = Integer.MIN_VALUE;

  /** Others are resolved at each use, since a statement may read few of the partitions it names. */
  private static final int MAX_SOURCES = 64;

  private final View view;
  private final Scanner scanner;
  private final ScanControl control;
  private final OwnWrites.Watch ownWrites;
  private final @Nullable ReadSet reads;
  private final Runnable release;
  private final List<Source> sources;
  private final Set<OpenCursor> cursors = ConcurrentHashMap.newKeySet();

  /** The number of running calls, with {@link #CLOSED} as a flag. */
  private final AtomicInteger calls = new AtomicInteger();

  private record Source(Index index, TableEntry table, ScanTarget target) {}

  /** {@code release} gives the view back, unless this constructor fails. */
  StatementView(Workspace workspace, View view, Collection<Index> indexes, Runnable release) {
    this.view = view;
    this.release = release;
    scanner = workspace.resources.scanner;
    reads = workspace.reads();
    control = workspace.caller.statement();
    sources = new ArrayList<>(Math.min(indexes.size(), MAX_SOURCES));
    for (Index index : indexes) {
      if (sources.size() == MAX_SOURCES) {
        break;
      }
      sources.add(resolve(index));
    }
    ownWrites = workspace.ownWrites.watch(view);
  }

  @Override
  public Optional<Row> get(Table table, Object... key) {
    return call(() -> {
      Source source = sourceOf(table);
      byte[] encoded = RowEncoder.keyOf(source.table, key);
      if (reads != null) {
        reads.addKey(source.table.treeId(), encoded);
      }
      byte[] value = source.target.tableTree().get(encoded);
      return value == null
          ? Optional.empty()
          : Optional.of(new StoredRow(source.table.layout(), encoded, value));
    });
  }

  @Override
  public Cursor scan(Scan scan) {
    return call(() -> {
      OpenCursor open = new OpenCursor();
      Cursor cursor = scanner.open(read(scan), scan, control, () -> cursors.remove(open));
      open.cursor = cursor;
      cursors.add(open);
      return cursor;
    });
  }

  @Override
  public long estimate(Scan scan) {
    return call(() -> scanner.estimate(targetOf(scan), scan));
  }

  @Override
  public List<Group> group(
      Scan scan, List<? extends Column<?>> by, List<? extends Aggregate<?>> aggregates) {
    return GroupValues.of(
        by, aggregates, call(() -> scanner.group(read(scan), scan, control, by, aggregates)));
  }

  @Override
  public <R> List<R> scanInParts(Scan scan, Function<Cursor, R> reader) {
    return call(() -> scanner.readInParts(read(scan), scan, control, reader));
  }

  @Override
  public void share(Runnable task) {
    var unused = call(() -> {
      scanner.share(control, task);
      return true;
    });
  }

  @Override
  public boolean isChangedSince(Row newest) {
    return call(
        () -> ownWrites.hasWritten(sourceOf(newest.table()).table, SavedRows.stored(newest)));
  }

  @Override
  public byte[] save(Row row) {
    return SavedRows.save(row);
  }

  @Override
  public Row restore(Table table, byte[] saved) {
    return call(() -> SavedRows.restore(sourceOf(table).table, saved));
  }

  @Override
  public void close() {
    if (calls.getAndUpdate(running -> running | CLOSED) == 0) {
      end();
    }
  }

  private <T> T call(Supplier<T> work) {
    if (calls.getAndUpdate(running -> running < 0 ? running : running + 1) < 0) {
      throw new BelfryException(
          SqlState.WRONG_STATE, "the view has been closed, or has outlived its transaction");
    }
    try {
      return work.get();
    } catch (BelfryException e) {
      throw control.explain(e);
    } finally {
      if (calls.decrementAndGet() == CLOSED) {
        end();
      }
    }
  }

  private ScanTarget read(Scan scan) {
    if (reads != null) {
      reads.addScan(sourceOf(scan.index().table()).table.treeId(), scan);
    }
    return targetOf(scan);
  }

  private void end() {
    try {
      cursors.forEach(OpenCursor::close);
    } finally {
      ownWrites.close();
      release.run();
    }
  }

  @SuppressWarnings("ReferenceEquality") // an equal one is merely resolved again
  private ScanTarget targetOf(Scan scan) {
    for (Source source : sources) {
      if (source.index == scan.index()) {
        return source.target;
      }
    }
    return resolve(scan.index()).target;
  }

  @SuppressWarnings("ReferenceEquality") // an equal one is merely resolved again
  private Source sourceOf(Table table) {
    for (Source source : sources) {
      if (source.index.table() == table || source.table.table() == table) {
        return source;
      }
    }
    return resolve(table.primaryIndex());
  }

  private Source resolve(Index index) {
    if (view.lacks(index)) {
      throw new BelfryException(
          SqlState.WRONG_STATE,
          "index \"%s\" was not named when the view was taken".formatted(index.name()));
    }
    return new Source(index, view.table(index.table().lookupName()), view.target(index));
  }

  private static final class OpenCursor {
    @Nullable
    Cursor cursor;

    void close() {
      if (cursor != null) {
        cursor.close();
      }
    }
  }
}
