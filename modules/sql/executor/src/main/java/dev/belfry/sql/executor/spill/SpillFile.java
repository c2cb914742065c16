package dev.belfry.sql.executor.spill;

import dev.belfry.api.Reservation;
import dev.belfry.api.TemporaryFile;
import dev.belfry.sql.executor.expression.Frame;
import java.util.BitSet;

/** A statement's temporary file, whose pages are lent out and used again. Thread-safe. */
final class SpillFile {
  static final int PAGE_BYTES = 16 << 10;

  final TemporaryFile file;

  /** For the buffers of its users, each of which needs one to free any other memory. */
  final Reservation buffers;

  private final BitSet lent = new BitSet();
  private int firstFree;

  SpillFile(Frame owner) {
    file = owner.session().createTemporaryFile();
    owner.onClose(file::close);
    buffers = owner.newReservation("spilling");
  }

  synchronized int lend() {
    firstFree = lent.nextClearBit(firstFree);
    lent.set(firstFree);
    return firstFree;
  }

  synchronized void takeBack(int page) {
    lent.clear(page);
    firstFree = Math.min(firstFree, page);
  }
}
