package dev.belfry.notify;

import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The {@link EventFile}s that are open. A published one is part of the queue's backlog: it lasts
 * until the tail has passed the entries that refer to it. Thread-safe.
 */
final class EventFiles implements AutoCloseable {
  private record Published(EventFile file, long queueEnd) {}

  private final Directory parent;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<Long, EventFile> open = new ConcurrentHashMap<>();
  private final Queue<Published> published = new ConcurrentLinkedQueue<>();

  // Written under the publish lock.
  private volatile long tail;

  EventFiles(Directory parent) {
    this.parent = parent;
  }

  EventFile create() {
    try {
      EventFile file =
          new EventFile(parent.child(QueueLifecycle.DIRECTORY), lastId.incrementAndGet());
      open.put(file.id, file);
      return file;
    } catch (IOException e) {
      throw DiskErrors.failed("create a file for feed events in " + parent.location(), e);
    }
  }

  /** Null once it has been deleted. */
  @Nullable
  EventFile find(long id) {
    return open.get(id);
  }

  /** Keeps a file until the tail reaches {@code queueEnd}. Call it under the publish lock. */
  void publish(EventFile file, long queueEnd) {
    published.add(new Published(file, queueEnd));
  }

  /** Deletes a file unless it was published. */
  void discard(EventFile file) {
    if (published.stream().noneMatch(kept -> kept.file == file)) {
      delete(file);
    }
  }

  /** Returns whether there is now work for {@link #reclaim}. Call it under the publish lock. */
  boolean trim(long newTail) {
    tail = newTail;
    Published oldest = published.peek();
    return oldest != null && oldest.queueEnd <= newTail;
  }

  void reclaim() {
    for (Published next : List.copyOf(published)) {
      if (next.queueEnd <= tail) {
        delete(next.file);
        published.remove(next);
      }
    }
  }

  /** The size of the published files that a listener may still need. */
  long backlogBytes() {
    return published.stream()
        .filter(next -> next.queueEnd > tail)
        .mapToLong(next -> next.file.end())
        .sum();
  }

  @Override
  public void close() {
    open.values().forEach(this::delete);
  }

  private void delete(EventFile file) {
    if (open.remove(file.id) != null) {
      file.close();
    }
  }
}
