package dev.belfry.compare;

import java.io.Closeable;
import java.io.IOException;

/** A running server of PostgreSQL's protocol, on the loopback interface. */
interface Server extends Closeable {
  /** The contender. */
  String name();

  int port();

  /** What the table {@code flights} and its indexes take on disk. */
  long flightsBytes() throws IOException, InterruptedException;
}
