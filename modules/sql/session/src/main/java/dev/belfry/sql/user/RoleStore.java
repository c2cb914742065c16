package dev.belfry.sql.user;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.MapMaker;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.belfry.api.AdvisoryLock;
import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Cluster;
import dev.belfry.api.Column;
import dev.belfry.api.Database;
import dev.belfry.api.Isolation;
import dev.belfry.api.LockWait;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.Roles;
import dev.belfry.sql.catalog.Roles.Fact;
import dev.belfry.sql.catalog.Roles.Topic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an engine's {@link Roles} as rows of a database that SQL cannot open, so that they are as
 * durable as any data and are part of a backup. Thread-safe.
 *
 * <p>The engine drops databases without a word to SQL. So the facts about one are stored with its
 * id, and count only while its name has that id.
 */
public final class RoleStore {
  private static final Column<String> TOPIC = Column.text("topic");
  private static final Column<String> FIRST = Column.text("first");
  private static final Column<String> SECOND = Column.text("second");
  private static final Column<String> THIRD = Column.text("third");
  private static final Column<String> VALUE = Column.text("value").notNull();
  private static final Table FACTS = Table.builder("roles")
      .columns(TOPIC, FIRST, SECOND, THIRD, VALUE)
      .primaryKey(TOPIC, FIRST, SECOND, THIRD)
      .build();

  /** What format 1 has instead: a name, a verifier and whether that is an administrator. */
  private static final String OLD_USERS = "users";

  /** Counts the changes in all engines, since many objects may stand for one engine. */
  private static final AtomicLong CHANGES = new AtomicLong();

  private static final Map<Belfry, Loaded> LOADED = new MapMaker().weakKeys().makeMap();

  /** The changes that may become visible at any moment, before {@link #CHANGES} counts them. */
  private static final AtomicInteger UNDER_WAY = new AtomicInteger();

  private record Loaded(long changes, Map<String, Long> databases, Roles roles) {
    @SuppressWarnings("ReferenceEquality") // the engine keeps the instance until they change
    boolean holds(long changesNow, Map<String, Long> databasesNow) {
      return changes == changesNow && databases == databasesNow;
    }
  }

  private final Belfry belfry;
  private final @Nullable Cluster cluster;
  private volatile @Nullable Loaded loaded;

  public RoleStore(Belfry belfry) {
    this.belfry = belfry;
    this.cluster = belfry.management().cluster().orElse(null);
    this.loaded = LOADED.get(belfry);
  }

  /** The same instance until they change. */
  public Roles current() {
    boolean isSettled = UNDER_WAY.get() == 0;
    long changes = CHANGES.get() + (cluster == null ? 0 : cluster.receivedDefinitions());
    Map<String, Long> databases = belfry.databaseIds();
    Loaded known = loaded;
    if (known == null || !isSettled || !known.holds(changes, databases)) {
      known = LOADED.get(belfry);
      if (known == null || !isSettled || !known.holds(changes, databases)) {
        Roles read = database()
            .map(store -> inForce(store.read(RoleStore::read), databases))
            .orElse(Roles.NONE);
        boolean isSame = known != null && known.roles.facts().equals(read.facts());
        known = new Loaded(changes, databases, known != null && isSame ? known.roles : read);
        LOADED.put(belfry, known);
      }
      loaded = known;
    }
    return known.roles;
  }

  /** Applies a change to the newest, and returns what they were. */
  public Roles change(UnaryOperator<Roles> change) {
    try {
      return database()
          .orElseGet(this::createDatabase)
          .writeAndGet(transaction -> write(change, transaction));
    } finally {
      CHANGES.incrementAndGet();
    }
  }

  /**
   * Has a change to the newest be part of a transaction's commit, which must come next. Other
   * changes wait until what is returned has been run, once, after that commit has ended in any way.
   */
  public Runnable changeWith(WriteTransaction host, UnaryOperator<Roles> change) {
    WriteTransaction own =
        database().orElseGet(this::createDatabase).beginWrite(Isolation.READ_COMMITTED);
    try {
      var unused = write(change, own);
      host.unchecked().join(own);
    } catch (RuntimeException | Error e) {
      own.close();
      throw e;
    }
    UNDER_WAY.incrementAndGet();
    return () -> {
      CHANGES.incrementAndGet();
      UNDER_WAY.decrementAndGet();
      own.close();
    };
  }

  /** Returns what they were. */
  private Roles write(UnaryOperator<Roles> change, WriteTransaction transaction) {
    transaction.lock(AdvisoryLock.exclusive(0), LockWait.WAIT);
    Map<String, Long> databases = belfry.databaseIds();
    Map<Fact, String> stored = read(transaction);
    Roles before = inForce(stored, databases);
    Map<Fact, String> after = withIds(change.apply(before), databases);
    boolean isFirst = transaction.findTable(FACTS.name()).isEmpty();
    if (isFirst) {
      transaction.create(FACTS);
      transaction.findTable(OLD_USERS).ifPresent(transaction::drop);
    }
    Sets.difference(stored.keySet(), after.keySet())
        .forEach(key -> transaction.delete(rowOf(key, "")));
    after.forEach((key, value) -> {
      if (isFirst || !value.equals(stored.get(key))) {
        transaction.upsert(rowOf(key, value));
      }
    });
    return before;
  }

  /** Without the facts about databases that have been dropped. */
  private static Roles inForce(Map<Fact, String> stored, Map<String, Long> databases) {
    return new Roles(Maps.filterKeys(stored, key -> {
      if (!key.isOfDatabase()) {
        return true;
      }
      Long id = databases.get(key.first());
      String storedId = stored.get(Fact.of(Topic.DATABASE, key.first()));
      return key.topic() != Topic.DATABASE
          && id != null
          && (storedId == null || storedId.equals(id.toString()));
    }));
  }

  private static Map<Fact, String> withIds(Roles roles, Map<String, Long> databases) {
    Map<Fact, String> facts = new HashMap<>();
    roles.facts().forEach((key, value) -> {
      if (!key.isOfDatabase()) {
        facts.put(key, value);
      } else if (databases.containsKey(key.first())) {
        facts.put(key, value);
        facts.put(Fact.of(Topic.DATABASE, key.first()), String.valueOf(databases.get(key.first())));
      }
    });
    return facts;
  }

  private static Map<Fact, String> read(ReadTransaction transaction) {
    Map<Fact, String> facts = new HashMap<>();
    for (Row row : rowsOf(FACTS.name(), transaction)) {
      facts.put(
          new Fact(Topic.valueOf(text(row, 0)), text(row, 1), text(row, 2), text(row, 3)),
          text(row, 4));
    }
    for (Row user : rowsOf(OLD_USERS, transaction)) {
      String name = text(user, 0);
      facts.put(
          Fact.of(Topic.ROLE, name),
          Boolean.TRUE.equals(user.get(2)) ? "inherit login superuser" : "inherit login");
      facts.put(Fact.of(Topic.PASSWORD, name), text(user, 1));
      if (!name.equals(Roles.HOST)) { // who owns all that was stored then
        facts.put(new Fact(Topic.MEMBER, name, Roles.HOST, ""), "inherit");
      }
    }
    return facts;
  }

  private static List<Row> rowsOf(String table, ReadTransaction transaction) {
    return transaction
        .findTable(table)
        .map(found -> transaction.scan(Scan.of(found)).toList())
        .orElse(List.of());
  }

  private static String text(Row row, int position) {
    return (String) requireNonNull(row.get(position));
  }

  private static Row rowOf(Fact key, String value) {
    return FACTS
        .row()
        .set(TOPIC, key.topic().name())
        .set(FIRST, key.first())
        .set(SECOND, key.second())
        .set(THIRD, key.third())
        .set(VALUE, value)
        .build();
  }

  private Optional<Database> database() {
    try {
      return Optional.of(belfry.database(Users.DATABASE));
    } catch (BelfryException e) {
      if (e.code().equals(SqlState.UNKNOWN_DATABASE)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private Database createDatabase() {
    try {
      return belfry.createDatabase(Users.DATABASE);
    } catch (BelfryException e) {
      if (!e.code().equals(SqlState.DUPLICATE_DATABASE)) {
        throw e;
      }
      return belfry.database(Users.DATABASE);
    }
  }
}
