package dev.belfry.benchmarks.soak;

import static com.google.common.base.Verify.verify;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.Aggregate;
import dev.belfry.api.Channel;
import dev.belfry.api.Column;
import dev.belfry.api.Cursor;
import dev.belfry.api.Database;
import dev.belfry.api.Index;
import dev.belfry.api.Loader;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Retention;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;

/** The soak's data, and what must hold of it: money moves between accounts, and none is made. */
final class Ledger {
  static final int ACCOUNT_COUNT = 20_000;
  static final Column<Long> ID = Column.int8("id");
  static final Column<Long> CENTS = Column.int8("cents");
  static final Table ACCOUNTS =
      Table.builder("accounts").columns(ID, CENTS).primaryKey(ID).build();

  /** A plain channel, on which every sender numbers its commits. */
  static final String EVENTS = "events";

  /** A retained channel, on which the writers do the same. */
  static final String JOURNAL = "journal";

  /** The accounts' feed, which has two events for each entry of the journal. */
  static final String CHANGES = "changes";

  private static final long OPENING_CENTS = 1000;
  private static final Index BY_CENTS =
      Index.builder("by_cents", ACCOUNTS).key(CENTS.asc()).build();
  private static final Retention KEPT = Retention.of(Duration.ofSeconds(30));

  final Database database;
  private final AtomicLongArray movedCents = new AtomicLongArray(ACCOUNT_COUNT);

  Ledger(Database database) {
    this.database = database;
    database.createIfAbsent(ACCOUNTS, BY_CENTS);
    database.write(tx -> {
      try (Loader loader = tx.load(ACCOUNTS)) {
        for (long id = 0; id < ACCOUNT_COUNT; id++) {
          loader.add(ACCOUNTS.row().set(ID, id).set(CENTS, OPENING_CENTS).build());
        }
        loader.finish();
      }
    });
    database.createIfAbsent(Channel.of(JOURNAL).retain(KEPT));
    database.createIfAbsent(Channel.feed(CHANGES, ACCOUNTS).retain(KEPT));
  }

  static long cents(Row account) {
    return requireNonNull(account.get(CENTS));
  }

  static void checkTotal(long cents) {
    verify(cents == ACCOUNT_COUNT * OPENING_CENTS, "the accounts hold %s cents in all", cents);
  }

  /** Checks one snapshot through parallel scans of the table and of its index. */
  static void checkScans(ReadTransaction tx) {
    Number sum = tx.aggregate(Scan.of(BY_CENTS).parallel(2), Aggregate.sum(CENTS));
    checkTotal(requireNonNull(sum).longValue());
    long count = 0;
    try (Cursor rows = tx.scan(Scan.of(ACCOUNTS).parallel(2))) {
      for (; rows.next(); count++) {
        verify(rows.getLong(0) == count, "a scan skipped or repeated account %s", count);
      }
    }
    verify(count == ACCOUNT_COUNT, "a scan ended after %s accounts", count);
    verify(
        tx.lastPosition(CHANGES) == 2 * tx.lastPosition(JOURNAL),
        "the feed and the journal disagree");
  }

  static void checkTrees(ReadTransaction tx) {
    for (Table table : tx.tables()) {
      for (Index index : tx.indexes(table)) {
        List<String> findings = tx.check(index);
        verify(findings.isEmpty(), "%s is damaged: %s", index.name(), findings);
      }
    }
  }

  /** Notes a change whose commit has returned. */
  void moved(int account, long cents) {
    movedCents.addAndGet(account, cents);
  }

  /** Fails unless an account has had each noted change once. For when the writers have stopped. */
  void checkBalance(Row account) {
    int id = requireNonNull(account.get(ID)).intValue();
    verify(cents(account) == OPENING_CENTS + movedCents.get(id), "account %s is wrong", id);
  }

  void checkBalances() {
    try (ReadTransaction tx = database.beginRead()) {
      checkScans(tx);
      checkTrees(tx);
      tx.scan(Scan.of(ACCOUNTS)).forEach(this::checkBalance);
    }
  }
}
