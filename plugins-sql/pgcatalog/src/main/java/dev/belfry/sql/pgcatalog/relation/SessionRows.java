package dev.belfry.sql.pgcatalog.relation;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.belfry.api.Report;
import dev.belfry.sql.catalog.Introspection;
import dev.belfry.sql.pgcatalog.model.Inventory;
import dev.belfry.sql.spi.type.SqlType;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the sessions are doing, and what this one holds. */
final class SessionRows {
  private SessionRows() {}

  static Rows<Introspection.Activity> activity() {
    return Rows.<Introspection.Activity>of(20, inventory -> inventory.session().activity().stream())
        .from("datid", (one, inventory) -> RoleRows.oidOfDatabase(one.database(), inventory))
        .with("datname", Introspection.Activity::database)
        .with("pid", Introspection.Activity::id)
        .role("usesysid", Introspection.Activity::user)
        .with("usename", Introspection.Activity::user)
        .with("application_name", Introspection.Activity::application)
        .from("backend_start", visible(Introspection.Activity::start))
        .from("xact_start", visible(Introspection.Activity::transactionStart))
        .from("query_start", visible(Introspection.Activity::queryStart))
        .from("state_change", visible(Introspection.Activity::queryStart))
        .from(
            "wait_event_type",
            visible(one -> one.blockers().isEmpty()
                ? (one.state().equals("active") ? null : "Client")
                : "Lock"))
        .from(
            "wait_event",
            visible(one -> one.blockers().isEmpty()
                ? (one.state().equals("active") ? null : "ClientRead")
                : "transactionid"))
        .from("state", visible(Introspection.Activity::state))
        .from(
            "query",
            (one, inventory) -> maySee(one, inventory) ? one.query() : "<insufficient privilege>")
        .from("backend_type", visible(one -> "client backend"));
  }

  /** One of the advisory locks that are held. */
  record Lock(Report report, int row) {
    Object get(String column) {
      return requireNonNull(report.get(row, column));
    }
  }

  static Rows<Lock> locks() {
    return Rows.<Lock>of(10, inventory -> {
          Report held = inventory.context().management().advisoryLocks();
          return IntStream.range(0, held.rows().size()).mapToObj(row -> new Lock(held, row));
        })
        .fixed("advisory", "locktype")
        .from(
            "database",
            (one, inventory) -> RoleRows.oidOfDatabase((String) one.get("database"), inventory))
        .with("classid", one -> (Long) one.get("key") >>> Integer.SIZE)
        .with("objid", one -> Integer.toUnsignedLong(((Long) one.get("key")).intValue()))
        .with("objsubid", one -> (Boolean) one.get("is_pair") ? 2 : 1)
        .with("pid", one -> one.get("session"))
        .with("mode", one -> (Boolean) one.get("is_shared") ? "ShareLock" : "ExclusiveLock")
        .fixed(true, "granted")
        .fixed(false, "fastpath");
  }

  static Rows<Introspection.OpenCursor> cursors() {
    return Rows.<Introspection.OpenCursor>of(5, inventory -> inventory.session().cursors().stream())
        .with("name", Introspection.OpenCursor::name)
        .with("statement", Introspection.OpenCursor::text)
        .with("is_holdable", Introspection.OpenCursor::isHeld)
        .with("is_binary", Introspection.OpenCursor::isBinary)
        .with("is_scrollable", Introspection.OpenCursor::scrolls)
        .with("creation_time", Introspection.OpenCursor::time);
  }

  static Rows<Introspection.Prepared> preparedStatements() {
    return Rows.<Introspection.Prepared>of(
            20, inventory -> inventory.session().preparedStatements().stream())
        .with("name", Introspection.Prepared::name)
        .with("statement", Introspection.Prepared::text)
        .with("prepare_time", Introspection.Prepared::time)
        .with("parameter_types", one -> Lists.transform(one.parameters(), SqlType::oid))
        .with(
            "result_types",
            one -> one.results().isEmpty() ? null : Lists.transform(one.results(), SqlType::oid))
        .with("from_sql", Introspection.Prepared::isFromSql);
  }

  private static BiFunction<Introspection.Activity, Inventory, @Nullable Object> visible(
      Function<Introspection.Activity, @Nullable Object> value) {
    return (one, inventory) -> maySee(one, inventory) ? value.apply(one) : null;
  }

  private static boolean maySee(Introspection.Activity activity, Inventory inventory) {
    return inventory.session().actor().actsFor(activity.user());
  }
}
