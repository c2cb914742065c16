package dev.belfry.sql.spi;

import dev.belfry.api.Bookmark;
import dev.belfry.api.Management;
import dev.belfry.api.Session;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The statement that calls a routine. It is valid on the calling thread, until the call returns.
 */
@ProviderType
public interface CallContext extends TextContext {
  /**
   * The statement's transaction, which only SQL may end. A {@linkplain SqlTraits#quick quick}
   * routine reads no table through it, and only a {@link Volatility#VOLATILE} one changes anything.
   */
  WriteTransaction transaction();

  /** The engine's session. */
  Session session();

  /** What an operator sees of the engine. */
  Management management();

  /** The name of the session's user. */
  String user();

  /** A setting, as SHOW gives it. */
  String setting(String name);

  /**
   * Changes a setting as SET does, or with {@code local} as SET LOCAL does. A null value is the
   * default.
   */
  void set(String name, @Nullable String value, boolean local);

  /** Stages a notification as NOTIFY does. */
  void publish(String channel, String payload);

  /**
   * Fails if the statement was cancelled or is out of time. A long loop calls this now and then.
   */
  void checkStatement();

  /** Sends the client a notice, before the statement's outcome. */
  void notice(Notice notice);

  /** Fails if the transaction is read only. */
  void checkWritable();

  /**
   * Reserves heap for a result whose size the arguments decide, before it is allocated. Fails if
   * the memory budget has no room. The statement gives it back with the row or, in an aggregate,
   * with the group.
   */
  void reserve(long bytes);

  /**
   * Fails unless the user has one of some privileges, such as {@code SELECT}, on the object with an
   * OID.
   */
  void checkPrivilege(long oid, String... any);

  /** Fails unless the user owns a subscription. One that does not exist yet becomes theirs. */
  void claim(Bookmark subscription);

  /** Runs SQL. Only for a {@link Language}'s code. */
  NestedSql sql();

  /** What the routine was called for, if a trigger called it. */
  Optional<TriggerEvent> trigger();

  /** How many of the routines that are running were called by triggers. */
  int triggerDepth();

  /** A number that no other transaction has. One that is first asked for later is larger. */
  long transactionId();

  /** When the statement began. */
  Instant statementStart();

  /**
   * Calls another extension's scalar function, which is looked up at each call and must take just
   * these types. It must be as {@linkplain SqlTraits#quick quick} as the caller says it is.
   */
  @Nullable
  Object call(String function, List<SqlType> types, List<Object> arguments);
}
