package dev.belfry.engine.catalog;

import dev.belfry.api.Table;

/** Takes apart the {@linkplain Table#lookupName() names} by which tables and indexes are found. */
public final class LookupNames {
  private LookupNames() {}

  /** As a message shows it. */
  public static String shown(String lookupName) {
    return lookupName.replace('\0', '.');
  }

  /** A table without columns that is found by it. */
  static Table handle(String lookupName) {
    int end = lookupName.indexOf('\0');
    return Table.builder(
            end < 0 ? Table.PUBLIC : lookupName.substring(0, end), lookupName.substring(end + 1))
        .build();
  }
}
