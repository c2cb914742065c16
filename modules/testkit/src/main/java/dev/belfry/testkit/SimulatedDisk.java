package dev.belfry.testkit;

import dev.belfry.spi.io.Directory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.function.Predicate;

/**
 * A disk in memory that does all the harm that {@link Directory} allows, as drawn from a seed.
 * Thread-safe.
 *
 * <p>A <em>step</em> is a write, truncation, flush, creation, rename or deletion; the first is step
 * 0. A <em>path</em> is relative to the root, such as {@code index/pages}, and the root's is empty.
 * Hooks run on the thread that does the I/O, just before it and under no lock, so they may block or
 * take an {@link #image}.
 */
public final class SimulatedDisk {
  private final long seed;
  private final Random random;
  private final Inode.Folder root;
  private final Set<String> locks = new HashSet<>();
  private final List<FlushHook> nextFlushHooks = new ArrayList<>();

  private volatile LongConsumer stepHook = step -> {};
  private Predicate<String> failingReads = path -> false;
  private Predicate<String> failingWrites = path -> false;
  private Predicate<String> failingFlushes = path -> false;
  private Predicate<String> ignoredFlushes = path -> false;
  private long capacityBytes = Long.MAX_VALUE;
  private long crashStep = Long.MAX_VALUE;
  private boolean copiesOnWrite;
  private boolean crashed;
  private long steps;
  private long flushes;
  private int openFiles;

  private record FlushHook(Predicate<String> paths, Runnable action) {}

  /** What a step does to the disk, under its lock. */
  interface Action<T> {
    T run() throws IOException;
  }

  /** An empty disk. */
  public SimulatedDisk(long seed) {
    this(seed, new Inode.Folder());
  }

  private SimulatedDisk(long seed, Inode.Folder root) {
    this.seed = seed;
    this.random = new Random(seed);
    this.root = root;
  }

  /** The top directory. */
  public Directory root() {
    return new SimulatedDirectory(this, root, "");
  }

  /** How many steps have begun. */
  public synchronized long steps() {
    return steps;
  }

  /** How many flushes of files and directories have been asked for. */
  public synchronized long flushes() {
    return flushes;
  }

  /** How many files are open. */
  public synchronized int openFiles() {
    return openFiles;
  }

  /** The size of each file, by path, in order. */
  public synchronized Map<String, Long> files() {
    Map<String, Long> sizes = new TreeMap<>();
    root.files().forEach((path, file) -> sizes.put(path, file.visible.size()));
    return sizes;
  }

  /** The size of all files together. */
  public long usedBytes() {
    return files().values().stream().mapToLong(Long::longValue).sum();
  }

  /** Makes this step and every later call fail. {@link #crash} then gives what is left. */
  public synchronized void crashAtStep(long step) {
    crashStep = step;
  }

  /** Whether this disk has stopped. */
  public synchronized boolean hasCrashed() {
    return crashed;
  }

  /** Cuts the power: stops this disk, and returns its {@link #image}. */
  public synchronized SimulatedDisk crash() {
    crashed = true;
    return image();
  }

  /** Kills the process: stops this disk, and returns its {@link #copy}. */
  public synchronized SimulatedDisk kill() {
    crashed = true;
    return copy();
  }

  /**
   * A new disk with what a power cut now might leave, which differs from call to call. It is cheap,
   * has no hooks, faults or locks, and does not disturb this disk.
   */
  public synchronized SimulatedDisk image() {
    SimulatedDisk image = copy();
    image.root.losePower(random);
    return image;
  }

  /** Like {@link #image}, but every change is there, and the unflushed ones are still unflushed. */
  public synchronized SimulatedDisk copy() {
    return new SimulatedDisk(random.nextLong(), (Inode.Folder) root.copy(new IdentityHashMap<>()));
  }

  /** Sets the hook that is given each step's number. */
  public void beforeEachStep(LongConsumer hook) {
    stepHook = hook;
  }

  /** Adds a hook that runs once. */
  public void beforeNextFlush(Runnable hook) {
    beforeNextFlush(path -> true, hook);
  }

  /** Adds a hook that runs once, for the next flush of one of these paths. */
  public synchronized void beforeNextFlush(Predicate<String> paths, Runnable hook) {
    nextFlushHooks.add(new FlushHook(paths, hook));
  }

  /** Fails reads of these paths, until {@link #heal}. */
  public synchronized void failReads(Predicate<String> paths) {
    failingReads = paths;
  }

  /** Fails writes to these paths, perhaps after a part is written, until {@link #heal}. */
  public synchronized void failWrites(Predicate<String> paths) {
    failingWrites = paths;
  }

  /**
   * Fails flushes of these paths, until {@link #heal}. What such a flush covered stays readable,
   * but no later flush makes it last.
   */
  public synchronized void failFlushes(Predicate<String> paths) {
    failingFlushes = paths;
  }

  /** Lets flushes of these paths return without effect, to show that a test needs them. */
  public synchronized void ignoreFlushes(Predicate<String> paths) {
    ignoredFlushes = paths;
  }

  /** Ends failing reads, writes and flushes, and ignored flushes. */
  public synchronized void heal() {
    failingReads = path -> false;
    failingWrites = path -> false;
    failingFlushes = path -> false;
    ignoredFlushes = path -> false;
  }

  /** Leaves no free space: files may be overwritten, and grow only as others shrink. */
  public synchronized void fillUp() {
    limitTo(usedBytes());
  }

  /** Sets how large all files together may grow. */
  public synchronized void limitTo(long bytes) {
    capacityBytes = bytes;
  }

  /** From now on an overwrite needs as much free space as it writes, as on Btrfs or ZFS. */
  public synchronized void copyOnWrite() {
    copiesOnWrite = true;
  }

  /** Lifts the limit on space. */
  public void freeSpace() {
    limitTo(Long.MAX_VALUE);
  }

  /** Changes one byte of a file to some other value, lastingly. */
  public synchronized void flipByte(String path, long offset) {
    Inode.File file = root.files().get(path);
    if (file == null || offset >= file.visible.size()) {
      throw new IllegalArgumentException("no offset %d in %s: %s".formatted(offset, path, files()));
    }
    byte[] value = new byte[1];
    file.visible.read(offset, value, 0, 1);
    value[0] = (byte) (value[0] + 1 + random.nextInt(255));
    file.visible.write(offset, value, 0, 1);
    file.durable.write(offset, value, 0, 1);
  }

  @Override
  public String toString() {
    return "simulated disk with seed " + seed;
  }

  synchronized <T> T call(Action<T> action) throws IOException {
    if (crashed) {
      throw new IOException("the simulated disk has crashed");
    }
    return action.run();
  }

  <T> T step(Action<T> action) throws IOException {
    long step = call(() -> steps++);
    stepHook.accept(step);
    synchronized (this) {
      crashed |= step >= crashStep;
      return call(action);
    }
  }

  void read(String path, Action<?> action) throws IOException {
    call(() -> {
      failIf(failingReads, path);
      return action.run();
    });
  }

  void write(String path, Inode.File file, long position, byte[] source, int offset, int length)
      throws IOException {
    step(() -> {
      long inPlace = copiesOnWrite ? 0 : file.visible.size() - position;
      long room = capacityBytes == Long.MAX_VALUE
          ? length
          : inPlace + Math.max(0, capacityBytes - usedBytes());
      int fitting = (int) Math.max(0, Math.min(length, room));
      if (failingWrites.test(path)) {
        file.write(position, source, offset, random.nextInt(Math.max(1, fitting)));
        throw ioError();
      }
      file.write(position, source, offset, fitting);
      if (fitting < length) {
        throw new IOException("No space left on device");
      }
      return file;
    });
  }

  void flush(String path, Inode inode) throws IOException {
    call(() -> takeFlushHooks(path)).forEach(hook -> hook.action.run());
    step(() -> {
      flushes++;
      if (failingFlushes.test(path)) {
        inode.loseUnflushed(random);
        throw ioError();
      }
      if (!ignoredFlushes.test(path)) {
        inode.flush();
      }
      return inode;
    });
  }

  synchronized void countOpenFiles(int change) {
    openFiles += change;
  }

  synchronized boolean lock(String path) {
    return locks.add(path);
  }

  synchronized void unlock(String path) {
    locks.remove(path);
  }

  private List<FlushHook> takeFlushHooks(String path) {
    List<FlushHook> due =
        nextFlushHooks.stream().filter(hook -> hook.paths.test(path)).toList();
    nextFlushHooks.removeAll(due);
    return due;
  }

  private static void failIf(Predicate<String> failing, String path) throws IOException {
    if (failing.test(path)) {
      throw ioError();
    }
  }

  private static IOException ioError() {
    return new IOException("Input/output error");
  }
}
