package dev.belfry.sql.executor.group;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.RowBuffer;
import dev.belfry.sql.executor.spill.RowOrder;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one partition, and the place of the current one among its peers. */
final class Partition {
  private final RowBuffer rows;
  private final RowBuffer.Reader reader;
  private final RowOrder peerOrder;

  long current = -1;
  long firstPeer;
  long endOfPeers;
  long peerGroup = -1;

  Partition(List<SqlType> types, RowOrder peerOrder, Frame frame) {
    this.rows = new RowBuffer("a window", types, frame);
    this.reader = rows.reader(frame);
    this.peerOrder = peerOrder;
  }

  void clear() {
    rows.clear();
    current = -1;
    endOfPeers = 0;
    peerGroup = -1;
  }

  void add(@Nullable Object[] row) {
    rows.add(row);
  }

  long size() {
    return rows.size();
  }

  /** False if there is no further row. */
  boolean advance() {
    if (current + 1 >= size()) {
      return false;
    }
    if (++current == endOfPeers) {
      firstPeer = current;
      endOfPeers = endOfPeersOf(current, reader);
      peerGroup++;
    }
    return true;
  }

  @Nullable
  Object[] currentRow() {
    return reader.get(current);
  }

  /** For each user that moves through the rows in its own way. */
  RowBuffer.Reader newReader(Frame frame) {
    return rows.reader(frame);
  }

  long endOfPeersOf(long row, RowBuffer.Reader through) {
    @Nullable Object[] first = through.get(row);
    long end = row + 1;
    while (end < size() && peerOrder.compare(first, through.get(end)) == 0) {
      end++;
    }
    return end;
  }
}
