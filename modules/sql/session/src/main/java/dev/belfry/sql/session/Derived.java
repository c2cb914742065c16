package dev.belfry.sql.session;

import static java.util.Objects.requireNonNull;

import dev.belfry.slots.extension.LeaseCount;
import dev.belfry.sql.catalog.Dependencies;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.extension.InstalledExtensions;
import java.util.function.Function;

/** Something that was made of the catalog, with what it rests on. */
record Derived<T>(T value, Dependencies dependencies) {
  /** Makes it, in the extensions and the definitions of this moment. */
  static <T> Derived<T> of(SessionContext context, Function<StatementCatalog, T> making) {
    return requireNonNull(InstalledExtensions.withCatalog(
        context::transaction,
        context.schemas::path,
        true,
        catalog -> new Derived<>(making.apply(catalog), catalog.dependencies())));
  }

  /** False if it is out of date. Otherwise its extensions stay until {@link #release}. */
  boolean tryLease(SessionContext context) {
    return dependencies.holdsIn(InstalledExtensions.POINT)
        && dependencies.tablesStillHold(context.transaction())
        && LeaseCount.tryAcquireAll(dependencies.leases());
  }

  void release() {
    LeaseCount.releaseAll(dependencies.leases());
  }
}
