package dev.belfry.spi.log;

import dev.belfry.api.BelfryException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * One member's data, as its log drives it. Thread-safe. It always holds the outcome of some prefix
 * of the log, and knows which, so it may be given entries again that it has had. A fault is a
 * {@link BelfryException}.
 */
@ProviderType
public interface Replica {
  /** How far it has come. It is 0 without any data, and the same number is the same data. */
  long commitNumber();

  /**
   * Applies the next entry that a majority has. After a failure or a restart, go on from any entry
   * up to the one that {@link #flush} last named.
   *
   * @param index the entry's place in the log, which rises
   */
  void apply(long index, ByteBuffer entry);

  /** Makes what has been applied outlast a crash. Call it between entries. */
  Flushed flush();

  /**
   * What a flush has made safe.
   *
   * @param firstNeededIndex the first applied entry that a restart needs again, as part of a commit
   *     that has yet to end; {@link Long#MAX_VALUE} if there is none
   */
  record Flushed(long commitNumber, long firstNeededIndex) {}

  /** Writes all the data as of one commit, in a form that depends on no plugin. Work goes on. */
  void writeCopy(OutputStream out) throws IOException;

  /** Durably replaces the data by another member's copy, unless it has come further itself. */
  void replaceBy(InputStream copy) throws IOException;

  /** Starts to take writes. Every entry of earlier leaders must have been applied. It blocks. */
  void lead(Leadership leadership);

  /** Ends what was begun under a leadership that is now over. It blocks. */
  void follow();

  /** Why it can apply nothing until a restart, if that is so. */
  Optional<String> fault();
}
