package dev.belfry.jdbc.socket;

import java.io.IOException;

/** The other end of an {@link InProcessSocket}. */
interface Peer {
  void write(byte[] bytes, int offset, int length) throws IOException;

  /** Gives at least one byte, or -1 at the end. A time-out of 0 is none. */
  int read(byte[] target, int offset, int length, int timeoutMillis) throws IOException;

  /** How much can be read without waiting. */
  int available();

  /** Any thread may call this, and more than once. */
  void close();
}
