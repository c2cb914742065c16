package dev.belfry.sql.user;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Database;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.sql.spi.error.SqlError;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Who may log in. Thread-safe. They are rows of a database that SQL cannot open, so they are as
 * durable as any data and are part of a backup. Every user may use every other database.
 */
public final class Users {
  /** The name of the database that holds them. */
  public static final String DATABASE = "belfry.system";

  private static final int MAX_NAME_CHARS = 63;
  private static final Column<String> NAME = Column.text("name");
  private static final Column<String> VERIFIER = Column.text("verifier").notNull();
  private static final Column<Boolean> ADMINISTRATOR =
      Column.bool("administrator").notNull();
  private static final Table TABLE = Table.builder("users")
      .columns(NAME, VERIFIER, ADMINISTRATOR)
      .primaryKey(NAME)
      .build();

  private final Belfry belfry;

  private Users(Belfry belfry) {
    this.belfry = belfry;
  }

  /** The users of an engine. Nothing is stored until the first is put. */
  public static Users of(Belfry belfry) {
    return new Users(belfry);
  }

  /** The user of this name, if there is one. */
  public Optional<User> find(String name) {
    return name.length() > MAX_NAME_CHARS
        ? Optional.empty()
        : read(Scan.of(TABLE).where(NAME.is(name))).stream().findAny();
  }

  /** The names of them all. */
  public List<String> names() {
    return read(Scan.of(TABLE)).stream().map(User::name).toList();
  }

  /** Whether there is no user yet. */
  public boolean isEmpty() {
    return read(Scan.of(TABLE).limit(1)).isEmpty();
  }

  /**
   * The user of this name, if this is its password. It takes as long for a name that is unknown.
   */
  public Optional<User> verify(String name, String password) {
    Optional<User> user = find(name);
    boolean matches =
        user.orElseGet(() -> new User(name, false, User.verifierOf(""))).hasPassword(password);
    return matches ? user : Optional.empty();
  }

  /** Adds a user, or replaces the one of this name. */
  public void put(String name, String password, boolean administrator) {
    store().write(tx -> tx.upsert(rowOf(name, password, administrator)));
  }

  /** Removes a user, whose open sessions go on without any right. False if there is none. */
  public boolean remove(String name) {
    return store().writeAndGet(tx -> tx.delete(TABLE.row().set(NAME, name).build()));
  }

  /** Creates or alters a user; what is null is left as it is. */
  public void change(
      String name, boolean create, @Nullable String password, @Nullable Boolean admin) {
    Row given = rowOf(name, password == null ? "" : password, Boolean.TRUE.equals(admin));
    if (create) {
      if (!store().writeAndGet(tx -> tx.tryInsert(given, List.of()).inserted())) {
        throw SqlError.DUPLICATE_OBJECT.because("user " + quote(name) + " already exists");
      }
      return;
    }
    Optional<Row> changed = store()
        .writeAndGet(tx -> tx.update(
            given,
            old -> old.toBuilder()
                .set(VERIFIER, (password == null ? old : given).get(VERIFIER))
                .set(ADMINISTRATOR, (admin == null ? old : given).get(ADMINISTRATOR))
                .build()));
    if (changed.isEmpty()) {
      throw SqlError.UNKNOWN_OBJECT.because("there is no user " + quote(name));
    }
  }

  /** Fails for the database that holds them. */
  public static void checkNotReserved(String database) {
    if (database.equals(DATABASE)) {
      throw SqlError.NOT_PERMITTED.because("database " + quote(database) + " is Belfry's own");
    }
  }

  private static Row rowOf(String name, String password, boolean administrator) {
    if (name.isEmpty() || name.length() > MAX_NAME_CHARS) {
      throw SqlError.BAD_PARAMETER.because(
          "a user's name has 1 to " + MAX_NAME_CHARS + " characters");
    }
    return TABLE
        .row()
        .set(NAME, name)
        .set(VERIFIER, User.verifierOf(password))
        .set(ADMINISTRATOR, administrator)
        .build();
  }

  private List<User> read(Scan scan) {
    Database database;
    try {
      database = belfry.database(DATABASE);
    } catch (BelfryException e) {
      if (e.code().equals(SqlState.UNKNOWN_DATABASE)) {
        return List.of();
      }
      throw e;
    }
    List<Row> rows = database.read(
        tx -> tx.findTable(TABLE.name()).isEmpty() ? List.of() : tx.scan(scan).toList());
    return rows.stream()
        .map(row -> new User(
            requireNonNull(row.get(NAME)),
            requireNonNull(row.get(ADMINISTRATOR)),
            requireNonNull(row.get(VERIFIER))))
        .toList();
  }

  private Database store() {
    Database database;
    try {
      database = belfry.createDatabase(DATABASE);
    } catch (BelfryException e) {
      if (!e.code().equals(SqlState.DUPLICATE_DATABASE)) {
        throw e;
      }
      database = belfry.database(DATABASE);
    }
    database.createIfAbsent(TABLE);
    return database;
  }
}
