package dev.belfry.slots.extension;

import static java.util.Objects.requireNonNull;

import dev.belfry.slots.extension.ExtensionStatus.State;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes any number of extensions, combines them, and lends them out. Thread-safe.
 *
 * <p>Names are served in the order of their first arrival, so a newcomer that clashes is the one
 * refused. Of one name, the latest that is accepted serves.
 *
 * @param <E> the kind of extension
 * @param <C> what they make together, which is immutable
 */
public final class ExtensionPoint<E, C> {
  private static final Logger LOG = LoggerFactory.getLogger(ExtensionPoint.class);

  /** Adds an extension to what others have made. */
  public interface Combiner<E, C> {
    /**
     * Throws to refuse it. Whoever finds its parts in the result takes a lease before using them.
     */
    C with(C combined, E extension, LeaseCount leases);
  }

  private static final class Entry<E> {
    final String name;
    final E extension;
    final LeaseCount leases = new LeaseCount();
    State state = State.HIDDEN;
    String reason = "";
    String loggedReason = "";

    Entry(String name, E extension) {
      this.name = name;
      this.extension = extension;
    }
  }

  private final String kind;
  private final C empty;
  private final Combiner<E, C> combiner;
  private final Duration drainLimit;
  private final Runnable onChange;

  // These are guarded by the monitor. Each name's versions are listed from the latest.
  private final Map<String, Deque<Entry<E>>> byName = new LinkedHashMap<>();
  private final Map<String, Long> vacatedAtNanos = new HashMap<>();
  private long editions;
  private @Nullable Consumer<BiConsumer<String, E>> discovery;

  /** Null after a change, so that many arrivals in a row are combined once. */
  private volatile @Nullable Edition<C> edition;

  /**
   * An extension point without extensions.
   *
   * @param kind names them in the log, as in "SQL extension"
   * @param drainLimit how long a departure waits for leases
   * @param onChange drops whatever was derived from earlier editions. It runs again when leases
   *     become {@linkplain LeaseCount#isOverdue overdue}.
   */
  public ExtensionPoint(
      String kind, C empty, Combiner<E, C> combiner, Duration drainLimit, Runnable onChange) {
    this.kind = kind;
    this.empty = empty;
    this.combiner = combiner;
    this.drainLimit = drainLimit;
    this.onChange = onChange;
  }

  /** Has the first extensions found only when they are first needed. */
  public synchronized void startWith(Consumer<BiConsumer<String, E>> finder) {
    discovery = finder;
  }

  /** The present edition. Its extensions may depart at any time unless they are leased. */
  public Edition<C> current() {
    Edition<C> known = edition;
    return known != null ? known : combine();
  }

  /** The present edition with a lease on all its extensions, for {@link LeaseCount#releaseAll}. */
  public Edition<C> lease() {
    Edition<C> found = current();
    while (!LeaseCount.tryAcquireAll(found.leases())) {
      found = current();
    }
    return found;
  }

  /** Offers an extension, which the next edition has unless it is refused. */
  public void add(String name, E extension) {
    synchronized (this) {
      discover();
      enter(name, extension);
      vacatedAtNanos.remove(name);
      edition = null;
      notifyAll();
    }
    onChange.run();
  }

  /** Takes an extension out, and returns once nobody uses it or the drain limit has passed. */
  public void remove(E extension) {
    Entry<E> entry = withdraw(extension);
    if (entry == null) {
      return;
    }
    onChange.run();
    try {
      if (entry.leases.retire(drainLimit)) {
        return;
      }
      LOG.warn(
          "the {} {} leaves while it is in use, after {} ms",
          kind,
          entry.name,
          drainLimit.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    entry.leases.markOverdue();
    onChange.run();
  }

  /**
   * For a caller that has missed something in an edition. An update may stop the old version before
   * it starts the new one, so this waits while a name has been vacant for less than {@code grace}.
   *
   * @return whether there is a later edition to look into
   */
  public synchronized boolean awaitLaterThan(long number, Duration grace)
      throws InterruptedException {
    while (current().number() == number) {
      long now = System.nanoTime();
      vacatedAtNanos.values().removeIf(since -> now - since >= grace.toNanos());
      if (vacatedAtNanos.isEmpty()) {
        return false;
      }
      long latest = Collections.max(vacatedAtNanos.values());
      TimeUnit.NANOSECONDS.timedWait(this, latest + grace.toNanos() - now);
    }
    return true;
  }

  /** Every extension that has been offered and not removed. */
  public synchronized List<ExtensionStatus<E>> statuses() {
    combine();
    return entries()
        .map(entry -> new ExtensionStatus<>(entry.name, entry.extension, entry.state, entry.reason))
        .toList();
  }

  private void discover() {
    Consumer<BiConsumer<String, E>> finder = discovery;
    discovery = null;
    if (finder != null) {
      finder.accept(this::enter);
    }
  }

  private void enter(String name, E extension) {
    byName.computeIfAbsent(name, key -> new ArrayDeque<>()).push(new Entry<>(name, extension));
  }

  private synchronized @Nullable Entry<E> withdraw(E extension) {
    Entry<E> entry =
        entries().filter(one -> one.extension == extension).findAny().orElse(null);
    if (entry != null) {
      Deque<Entry<E>> versions = requireNonNull(byName.get(entry.name));
      versions.remove(entry);
      if (versions.isEmpty()) {
        byName.remove(entry.name);
        vacatedAtNanos.put(entry.name, System.nanoTime());
      }
      edition = null;
    }
    return entry;
  }

  /**
   * One extension may need another that came later, so the refused are tried until none is added.
   */
  private synchronized Edition<C> combine() {
    Edition<C> made = edition;
    if (made != null) {
      return made;
    }
    discover();
    entries().forEach(entry -> mark(entry, State.HIDDEN, ""));
    C combined = empty;
    List<LeaseCount> leases = new ArrayList<>();
    for (int before = -1; before < leases.size(); ) {
      before = leases.size();
      for (Deque<Entry<E>> versions : byName.values()) {
        combined = withBestOf(versions, combined, leases);
      }
    }
    entries().forEach(this::logRefusal);
    made = new Edition<>(++editions, combined, List.copyOf(leases));
    edition = made;
    return made;
  }

  private C withBestOf(Deque<Entry<E>> versions, C combined, List<LeaseCount> leases) {
    if (versions.stream().anyMatch(entry -> entry.state == State.SERVING)) {
      return combined;
    }
    for (Entry<E> entry : versions) {
      try {
        C wider = combiner.with(combined, entry.extension, entry.leases);
        mark(entry, State.SERVING, "");
        leases.add(entry.leases);
        return wider;
      } catch (IllegalArgumentException refusal) {
        mark(entry, State.REFUSED, String.valueOf(refusal.getMessage()));
      } catch (OutOfMemoryError notItsFault) {
        throw notItsFault;
      } catch (RuntimeException | Error fault) {
        mark(entry, State.REFUSED, fault.toString());
      }
    }
    return combined;
  }

  private void logRefusal(Entry<E> entry) {
    if (entry.state == State.REFUSED && !entry.reason.equals(entry.loggedReason)) {
      LOG.warn("the {} {} is refused: {}", kind, entry.name, entry.reason);
    }
    entry.loggedReason = entry.reason;
  }

  private void mark(Entry<E> entry, State state, String reason) {
    entry.state = state;
    entry.reason = reason;
  }

  private Stream<Entry<E>> entries() {
    return byName.values().stream().flatMap(Deque::stream);
  }
}
