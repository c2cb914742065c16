package dev.belfry.sql.executor.live;

import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import dev.belfry.api.DatabaseSnapshot;
import dev.belfry.api.Reservation;

/**
 * Where the live queries of one SQL session run: a second session of the engine, since the first is
 * its client's. One thread at a time calls {@link #begin}, {@link #end} and {@link #rest}, and runs
 * requests. Any may call the rest.
 */
public interface LiveSession {

  Belfry belfry();

  Database database();

  /** Equal to an earlier one unless roles or extensions have changed. It holds no extension. */
  Object epoch();

  /** Reserves in the name of the client's session. */
  Reservation reserve(String purpose);

  /** Has requests read this snapshot until {@link #end}. */
  void begin(DatabaseSnapshot snapshot);

  void end();

  /** Gives the second session back, until the next {@link #begin}. */
  void rest();

  /** Fails the request that is running, if there is one. */
  void cancel();
}
