package dev.belfry.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.Loader;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.Settings;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.spi.io.Directory;
import java.util.List;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** The table and the small steps that the engine's tests share. */
final class Fixtures {
  static final Column<Long> ID = Column.int8("id");
  static final Column<String> CODE = Column.text("code");
  static final Column<Long> CENTS = Column.int8("cents");
  static final Table ACCOUNTS = tableNamed("accounts");
  static final Index BY_CODE =
      Index.builder("by_code", ACCOUNTS).key(CODE.asc()).unique().build();
  static final Index BY_CENTS =
      Index.builder("by_cents", ACCOUNTS).key(CENTS.desc()).include(CODE).build();

  private Fixtures() {}

  static Table tableNamed(String name) {
    return Table.builder(name).columns(ID, CODE, CENTS).primaryKey(ID).build();
  }

  /** Opens an engine with every plugin, and with settings given as {@code name=value}. */
  static Belfry open(Directory directory, String... settings) {
    Settings all = Settings.defaults();
    for (String setting : settings) {
      int equals = setting.indexOf('=');
      all = all.with("belfry." + setting.substring(0, equals), setting.substring(equals + 1));
    }
    return Engine.open(directory, all, EngineProvider.discoverPlugins());
  }

  static Row account(long id, String code, long cents) {
    return ACCOUNTS.row().set(ID, id).set(CODE, code).set(CENTS, cents).build();
  }

  static Row account(long id) {
    return account(id, "c" + id, 100);
  }

  static Row plus(Row account, long cents) {
    return account.toBuilder().set(CENTS, account.get(CENTS) + cents).build();
  }

  static void load(WriteTransaction tx, LongStream ids) {
    try (Loader loader = tx.load(ACCOUNTS)) {
      ids.forEach(id -> loader.add(account(id)));
      loader.finish();
    }
  }

  static List<Long> ids(ReadTransaction tx) {
    return ids(tx, Scan.of(ACCOUNTS));
  }

  static List<Long> ids(ReadTransaction tx, Scan scan) {
    return tx.scan(scan).toList().stream().map(row -> row.get(ID)).toList();
  }

  static long centsOf(ReadTransaction tx, long id) {
    return tx.get(ACCOUNTS, id).orElseThrow().get(CENTS);
  }

  /** What checking every index finds. */
  static List<String> faults(ReadTransaction tx) {
    return tx.tables().stream()
        .flatMap(table -> tx.indexes(table).stream())
        .flatMap(index -> tx.check(index).stream())
        .toList();
  }

  static BelfryException assertFails(String code, ThrowingCallable call) {
    BelfryException failure = catchThrowableOfType(BelfryException.class, call);
    assertThat(failure).as("a failure with code %s", code).isNotNull();
    assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
    return failure;
  }
}
