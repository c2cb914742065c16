package dev.belfry.index.memory;

import dev.belfry.api.BelfryException;
import dev.belfry.api.MemoryBudget;
import dev.belfry.api.Reservation;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.spi.index.BuiltTree;
import dev.belfry.spi.index.EntryLimits;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.index.Tree;
import dev.belfry.spi.index.TreeBuilder;
import dev.belfry.spi.index.Update;
import dev.belfry.spi.io.Directory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Holds the newest version of the heap trees. */
final class MemoryStore implements Store {
  private static final long RESERVATION_STEP_BYTES = 64 << 10;

  private final Directory directory;
  private final TreeEditor shape;
  private final long limitBytes;
  private final byte[] metadata;
  private final Object fileLock = new Object();

  /** Guards the two fields below. */
  private final Object memoryLock = new Object();

  /** Covers the newest version, and {@link #unattachedBytes}. */
  private @Nullable Reservation memory;

  /** What the trees take that are being built, or have been and are not yet closed. */
  private long unattachedBytes;

  private volatile Version newest;
  private volatile boolean closed;

  MemoryStore(Directory directory, Settings settings, Checkpoint opened) {
    this.directory = directory;
    shape = new TreeEditor(settings.get(MemoryIndexPlugin.LEAF_ENTRIES));
    limitBytes = settings.get(MemoryIndexPlugin.SIZE_LIMIT);
    metadata = opened.metadata;
    newest = opened.version;
  }

  @Override
  public Snapshot snapshot() {
    checkOpen();
    return new VersionSnapshot(newest);
  }

  @Override
  public byte[] metadata() {
    return metadata.clone();
  }

  @Override
  public void ensureRoom() {
    checkLimit(newest.heapBytes());
    reserve(0);
  }

  @Override
  public void useMemory(MemoryBudget budget) {
    Reservation reservation = budget.reserve("the memory index");
    reservation.overdraw(newest.heapBytes());
    synchronized (memoryLock) {
      memory = reservation;
    }
  }

  @Override
  public Update update(long versionNumber) {
    checkOpen();
    return new NextVersion(versionNumber);
  }

  @Override
  public TreeBuilder build() {
    checkOpen();
    return new Builder();
  }

  @Override
  public void checkpoint(Snapshot snapshot, byte[] metadata) {
    synchronized (fileLock) {
      backup(snapshot, metadata, directory);
    }
  }

  @Override
  public void backup(Snapshot snapshot, byte[] metadata, Directory target) {
    checkOpen();
    CheckpointFile.write(target, new Checkpoint(((VersionSnapshot) snapshot).version, metadata));
  }

  @Override
  public Map<String, Long> statistics() {
    return Map.of("heap_bytes", newest.heapBytes(), "limit_bytes", limitBytes);
  }

  @Override
  public void close() {
    closed = true;
    newest = new Version(0, Map.of());
    synchronized (memoryLock) {
      if (memory != null) {
        memory.close();
        memory = null;
      }
    }
  }

  private Tree treeOf(Node root) {
    return new MemoryTree(root, this::checkOpen, this::checkFile);
  }

  private List<String> checkFile() {
    synchronized (fileLock) {
      return CheckpointFile.check(directory);
    }
  }

  private void checkOpen() {
    if (closed) {
      throw new BelfryException(
          SqlState.CLOSED, "the index in " + directory.location() + " is closed");
    }
  }

  /** Makes the reservation cover what is held, with this much more in unattached trees. */
  private void reserve(long moreUnattachedBytes) {
    synchronized (memoryLock) {
      if (memory != null) {
        long growth = newest.heapBytes() + unattachedBytes + moreUnattachedBytes - memory.bytes();
        if (growth > 0) {
          memory.growToLimit(growth);
        } else {
          memory.shrink(-growth);
        }
      }
      unattachedBytes += moreUnattachedBytes;
    }
  }

  /** Gives back what the newest version no longer needs, and this much of unattached trees. */
  private void release(long bytes) {
    synchronized (memoryLock) {
      unattachedBytes -= bytes;
      if (memory != null) {
        memory.shrink(Math.max(0, memory.bytes() - newest.heapBytes() - unattachedBytes));
      }
    }
  }

  private void checkLimit(long bytes) {
    if (bytes > limitBytes) {
      throw new BelfryException(
          SqlState.LIMIT_EXCEEDED,
          "the memory index needs %d bytes, over its limit of %d. Raise %s, or use the nbtree index."
              .formatted(bytes, limitBytes, MemoryIndexPlugin.SIZE_LIMIT.key()));
    }
  }

  private final class VersionSnapshot implements Snapshot {
    final Version version;

    VersionSnapshot(Version version) {
      this.version = version;
    }

    @Override
    public long versionNumber() {
      return version.versionNumber();
    }

    @Override
    public Tree tree(long treeId) {
      return treeOf(version.root(treeId));
    }

    @Override
    public void close() {}
  }

  private final class NextVersion implements Update {
    private final Version next;

    NextVersion(long versionNumber) {
      next = new Version(versionNumber, new HashMap<>(newest.roots()));
    }

    @Override
    public void put(long treeId, byte[] key, byte[] value) {
      EntryLimits.check(key.length, value.length);
      next.roots().put(treeId, shape.with(next.root(treeId), key, value));
    }

    @Override
    public void delete(long treeId, byte[] key) {
      next.roots().computeIfPresent(treeId, (id, root) -> shape.with(root, key, null));
    }

    @Override
    public void drop(long treeId) {
      next.roots().remove(treeId);
    }

    @Override
    public void attach(long treeId, BuiltTree tree) {
      next.roots().put(treeId, ((Built) tree).root);
    }

    @Override
    public Snapshot finish() {
      newest = next;
      release(0);
      return new VersionSnapshot(next);
    }
  }

  private final class Builder implements TreeBuilder {
    private final Loader loader = new Loader(shape);
    private final long bytesBefore = newest.heapBytes();
    private long reservedBytes;

    @Override
    public void add(byte[] bytes, int offset, int keyLength, int valueLength) {
      EntryLimits.check(keyLength, valueLength);
      long needed = loader.heapBytes() + valueLength;
      checkLimit(bytesBefore + needed);
      if (needed > reservedBytes) {
        long step = Math.max(needed - reservedBytes, RESERVATION_STEP_BYTES);
        reserve(step);
        reservedBytes += step;
      }
      loader.add(bytes, offset, keyLength, valueLength);
    }

    @Override
    public BuiltTree finish() {
      Built built = new Built(loader.finish(), reservedBytes);
      reservedBytes = 0;
      return built;
    }

    @Override
    public void close() {
      release(reservedBytes);
      reservedBytes = 0;
    }
  }

  private final class Built implements BuiltTree {
    final Node root;
    private final AtomicLong reservedBytes;

    Built(Node root, long reservedBytes) {
      this.root = root;
      this.reservedBytes = new AtomicLong(reservedBytes);
    }

    @Override
    public Tree tree() {
      return treeOf(root);
    }

    @Override
    public void close() {
      release(reservedBytes.getAndSet(0));
    }
  }
}
