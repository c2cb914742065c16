package dev.belfry.scan;

import dev.belfry.spi.codec.Entries;
import dev.belfry.spi.codec.EntryBuffer;
import dev.belfry.spi.codec.EntryLayout;
import dev.belfry.spi.codec.KeyPart;

/** A condition that is checked row by row, since the odometer does not ensure it. Immutable. */
sealed interface RowTest permits ColumnTest, RowComparison {
  /** The columns of one row. */
  interface Values {
    /** Puts the form of the column at a position, alone, in the buffer; false if it is NULL. */
    boolean load(int position, KeyPart form, EntryBuffer buffer);
  }

  /** Whether entries of a layout have the columns that it reads. */
  boolean isCoveredBy(EntryLayout layout);

  boolean passes(Values row, EntryBuffer scratch);

  /** Drops the entries that fail. */
  default void apply(Entries entries, BatchFilter batchFilter) {
    batchFilter.retainEach(entries, this);
  }
}
