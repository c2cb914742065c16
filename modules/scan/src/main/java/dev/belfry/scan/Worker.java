package dev.belfry.scan;

import dev.belfry.api.Row;
import dev.belfry.spi.codec.Entries;
import dev.belfry.spi.codec.IndexLayout;
import dev.belfry.spi.scan.Participant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Turns the leaves that one participant reads into batches of rows that pass every condition. For
 * one thread at a time.
 */
final class Worker {
  final Walker walker;

  private final ScanPlan plan;
  private final ScanControl control;
  private final @Nullable RowFetcher fetcher;
  private @Nullable BatchFilter entryFilter;
  private @Nullable BatchFilter rowFilter;
  private @Nullable Entries batch;
  private long entries;
  private long rows;

  Worker(ScanPlan plan, ScanControl control) {
    this.plan = plan;
    this.control = control;
    walker = new Walker(plan);
    IndexLayout index = plan.target.index();
    fetcher =
        plan.visitsTable && index != null ? new RowFetcher(index, plan.target.tableTree()) : null;
  }

  /** Reads the participant's next leaf; false if it has none. */
  boolean advance(Participant participant) {
    control.check();
    batch = null;
    if (!participant.advance()) {
      return false;
    }
    Entries matches = walker.takeMatches();
    if (matches != null && matches.count() > 0) {
      entries += matches.count();
      Entries passed = refine(matches);
      rows += passed.count();
      batch = passed.count() > 0 ? passed : null;
    }
    return true;
  }

  /**
   * The rows of the last advance, if any. Unless detached, they are valid until the walker moves.
   */
  @Nullable
  Entries batch() {
    return batch;
  }

  /** Leaves the last batch to its taker, and fills another from now on. */
  void replaceBatch(Entries spare) {
    if (fetcher == null) {
      walker.replaceBatch(spare);
    } else {
      fetcher.replaceBatch(spare);
    }
  }

  /** Whether it has produced as many rows as the whole scan may return. */
  boolean isAtLimit() {
    return rows >= plan.scan.maxRows();
  }

  long entries() {
    return entries;
  }

  long lookups() {
    return fetcher == null ? 0 : fetcher.lookups();
  }

  long rows() {
    return rows;
  }

  /**
   * One worker's rows are in the scan's order, so those past the limit cannot be among the scan's
   * first, whatever the others find.
   */
  private Entries refine(Entries matches) {
    long wanted = plan.scan.maxRows() - rows;
    if (!plan.entryTests.isEmpty()) {
      entryFilter =
          entryFilter == null ? new BatchFilter(plan.target.scannedLayout()) : entryFilter;
      entryFilter.apply(matches, plan.entryTests);
    }
    boolean testsRows = !plan.rowTests.isEmpty() || plan.filter != null;
    if (!testsRows) {
      matches.truncate(wanted);
    }
    Entries passed = fetcher == null ? matches : fetcher.fetch(matches);
    if (testsRows) {
      rowFilter = rowFilter == null ? new BatchFilter(plan.target.table()) : rowFilter;
      rowFilter.apply(passed, plan.rowTests);
      Predicate<Row> filter = plan.filter;
      if (filter != null) {
        BatchFilter batchFilter = rowFilter;
        control.filtering(() -> batchFilter.retainRows(passed, plan.target.table(), filter));
      }
      passed.truncate(wanted);
    }
    return passed;
  }
}
