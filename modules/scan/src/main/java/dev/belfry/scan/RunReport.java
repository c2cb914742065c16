package dev.belfry.scan;

import dev.belfry.api.Explanation;
import dev.belfry.api.Report;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * What a closed run did. Pages are those of the scanned tree: leaves, and each descent's inner
 * ones.
 */
record RunReport(Report summary, Report workers) implements Explanation {
  static RunReport of(ScanPlan plan, Run run, long rows) {
    long innerPages = plan.target.scannedTree().statistics().getOrDefault("height", 1L) - 1;
    ToLongFunction<Worker> descents = worker -> worker.walker.descents();
    ToLongFunction<Worker> leaves = worker -> worker.walker.leaves();
    ToLongFunction<Worker> pages =
        worker -> worker.walker.leaves() + innerPages * worker.walker.descents();
    List<Worker> all = run.workers();
    Report.Builder shares = Report.builder(
        "worker",
        "primitive_scans",
        "leaves_read",
        "pages_read",
        "entries",
        "table_lookups",
        "rows");
    for (int i = 0; i < all.size(); i++) {
      Worker worker = all.get(i);
      shares.row(
          (long) i,
          descents.applyAsLong(worker),
          leaves.applyAsLong(worker),
          pages.applyAsLong(worker),
          worker.entries(),
          worker.lookups(),
          worker.rows());
    }
    Report summary = Report.builder(
            "index",
            "direction",
            "covering",
            "coordinator",
            "workers",
            "primitive_scans",
            "leaves_read",
            "pages_read",
            "entries",
            "table_lookups",
            "rows")
        .row(
            plan.target.scannedLayout().index().name(),
            plan.scan.isBackward() ? "backward" : "forward",
            !plan.visitsTable,
            run.coordinator(),
            (long) all.size(),
            sum(all, descents),
            sum(all, leaves),
            sum(all, pages),
            sum(all, Worker::entries),
            sum(all, Worker::lookups),
            rows)
        .build();
    return new RunReport(summary, shares.build());
  }

  private static long sum(List<Worker> workers, ToLongFunction<Worker> count) {
    return workers.stream().mapToLong(count).sum();
  }
}
