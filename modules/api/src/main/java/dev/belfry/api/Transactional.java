package dev.belfry.api;

import java.util.function.Consumer;
import java.util.function.Function;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Something that runs transactions: a {@link Database}, or one {@link Session} of it. A database is
 * thread-safe. A session is for one thread at a time, and fails with
 * {@link SqlState#ACTIVE_TRANSACTION} while it has another transaction. Both fail with
 * {@link SqlState#CLOSED} once closed.
 */
@ProviderType
public interface Transactional {
  /** Begins a transaction whose reads all see the same commits. */
  ReadTransaction beginRead();

  /** Begins a transaction that may write. Closing it without a commit rolls it back. */
  WriteTransaction beginWrite(Isolation isolation);

  /** Runs {@code work} in a read transaction and returns its result. */
  default <T> T read(Function<? super ReadTransaction, T> work) {
    try (ReadTransaction transaction = beginRead()) {
      return work.apply(transaction);
    }
  }

  /** Runs {@code work} under READ COMMITTED. Commits if it returns; rolls back if it throws. */
  default void write(Consumer<? super WriteTransaction> work) {
    try (WriteTransaction transaction = beginWrite(Isolation.READ_COMMITTED)) {
      work.accept(transaction);
      transaction.commit();
    }
  }

  /** Like {@link #write}, and returns the result of {@code work} once it has committed. */
  default <T> T writeAndGet(Function<? super WriteTransaction, T> work) {
    try (WriteTransaction transaction = beginWrite(Isolation.READ_COMMITTED)) {
      T result = work.apply(transaction);
      transaction.commit();
      return result;
    }
  }
}
