package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Condition;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.scan.Scanner;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What a serializable transaction has looked for, whether or not it was there. Where that is too
 * much to keep, it counts as having read the whole table. A scan's workers add to it too.
 */
final class ReadSet {
  private static final int MAX_KEYS_PER_TABLE = 4096;
  private static final int MAX_SCANS_PER_TABLE = 128;
  private static final int MAX_VALUES_PER_SCAN = 256;

  private final Scanner scanner;

  /** By the id of the table's tree. */
  private final Map<Long, TableReads> tables = new HashMap<>();

  private static final class TableReads {
    final Set<ByteBuffer> keys = new HashSet<>();
    final List<Predicate<Row>> scans = new ArrayList<>();
    boolean isWhole;
  }

  ReadSet(Scanner scanner) {
    this.scanner = scanner;
  }

  synchronized void addKey(long treeId, byte[] key) {
    TableReads reads = of(treeId);
    reads.isWhole |= reads.keys.size() == MAX_KEYS_PER_TABLE;
    if (!reads.isWhole) {
      reads.keys.add(ByteBuffer.wrap(key));
    }
  }

  /** Only its conditions count. Its filter and its limit may have made it read less. */
  synchronized void addScan(long treeId, Scan scan) {
    TableReads reads = of(treeId);
    reads.isWhole |= scan.conditions().isEmpty()
        || reads.scans.size() == MAX_SCANS_PER_TABLE
        || scan.conditions().stream()
                .mapToInt(condition -> condition.operands().size())
                .sum()
            > MAX_VALUES_PER_SCAN;
    if (!reads.isWhole) {
      Scan conditions = Scan.of(scan.index());
      for (Condition condition : scan.conditions()) {
        conditions = conditions.where(condition);
      }
      reads.scans.add(scanner.matcher(conditions));
    }
  }

  /** Whether the writes may have changed anything that was read. */
  synchronized boolean isAffectedBy(WriteSet writes) {
    for (Map.Entry<Long, TableReads> table : tables.entrySet()) {
      TableReads reads = table.getValue();
      if (writes.touchesAll(table.getKey())
          || writes.rowsOf(table.getKey()).stream()
              .anyMatch(row -> reads.isWhole
                  || reads.keys.contains(ByteBuffer.wrap(row.key()))
                  || reads.scans.stream().anyMatch(scan -> mayMatch(scan, row)))) {
        return true;
      }
    }
    return false;
  }

  synchronized Set<Long> treeIds() {
    return Set.copyOf(tables.keySet());
  }

  private TableReads of(long treeId) {
    return tables.computeIfAbsent(treeId, id -> new TableReads());
  }

  private static boolean mayMatch(Predicate<Row> scan, Row row) {
    try {
      return scan.test(row);
    } catch (BelfryException ofOtherColumns) {
      return true;
    }
  }
}
