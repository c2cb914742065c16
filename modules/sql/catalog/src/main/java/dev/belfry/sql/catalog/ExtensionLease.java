package dev.belfry.sql.catalog;

import dev.belfry.slots.extension.Edition;
import dev.belfry.slots.extension.ExtensionPoint;
import dev.belfry.slots.extension.LeaseCount;
import org.jspecify.annotations.Nullable;

/**
 * One statement's lease on all the extensions, taken when it first looks among them. Reading them
 * takes a new JVM longer than opening an engine, and many a statement needs only the core.
 */
public final class ExtensionLease implements AutoCloseable {
  /** The edition of what rests on no extension, and so holds in all. */
  static final long ANY_EDITION = 0;

  private final ExtensionPoint<?, Catalog> point;
  private @Nullable Edition<Catalog> edition;
  private boolean closed;

  public ExtensionLease(ExtensionPoint<?, Catalog> point) {
    this.point = point;
  }

  Catalog catalog() {
    if (edition == null) {
      edition = closed ? point.current() : point.lease();
    }
    return edition.combined();
  }

  /** Whether the statement has looked among the extensions. */
  public boolean isTaken() {
    return edition != null;
  }

  /** The number of the edition that it has looked into. */
  public long edition() {
    return edition == null ? ANY_EDITION : edition.number();
  }

  @Override
  public void close() {
    if (!closed && edition != null) {
      LeaseCount.releaseAll(edition.leases());
    }
    closed = true;
  }
}
