package dev.belfry.sql.spi;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The partition that a window function is called in, whose rows count from 0 in the window's order.
 * Rows that this order does not tell apart are peers. Valid until the call returns.
 */
@ProviderType
public interface WindowRows {
  /** The number of rows. */
  long size();

  /** The row that the function is called for. */
  long current();

  /** The first of the current row's peers, of which it is one itself. */
  long firstPeer();

  /** The row after the last of them. */
  long endOfPeers();

  /** How many groups of peers come before the current row's. */
  long peerGroup();

  /** The number of rows in the current row's frame. */
  long frameSize();

  /** The row that is the frame's n-th, from 0. */
  long frameRow(long n);

  /** An argument, by its position from 0, as some row has it; null if there is no such row. */
  @Nullable
  Object argument(int position, long row);
}
