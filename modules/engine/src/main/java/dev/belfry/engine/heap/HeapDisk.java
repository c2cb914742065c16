package dev.belfry.engine.heap;

import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.engine.memory.HeapBudget;
import dev.belfry.spi.io.Directory;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** The space that a tree of {@link HeapDirectory directories} shares. Thread-safe. */
public final class HeapDisk {
  private static final long HEAP_MIB = Runtime.getRuntime().maxMemory() >> 20;

  public static final Setting<Long> SIZE = Setting.bytes(
      "belfry.memory_directory_size",
      Math.max(8, HEAP_MIB * 2 / 5) + "MB",
      1 << 20,
      "The heap for the files of an engine that has no disk.");

  private final HeapDirectory root = new HeapDirectory(this, "mem:");
  private final AtomicLong usedBytes = new AtomicLong();
  private volatile long limitBytes = Long.MAX_VALUE;

  /**
   * With other defaults where those for a disk would not do: the files and the caches share the
   * heap, and a long log takes it for nothing.
   */
  public static Settings withDefaults(Settings given) {
    Map<String, String> values = new HashMap<>(given.asMap());
    values.putIfAbsent(HeapBudget.LIMIT.key(), Math.max(8, HEAP_MIB * 3 / 10) + "MB");
    long logBytes = Math.min(32 << 20, given.get(SIZE) / 8);
    values.putIfAbsent("belfry.max_log_size", (logBytes >> 10) + "kB");
    return Settings.of(values);
  }

  public Directory root() {
    return root;
  }

  public void setLimit(long bytes) {
    limitBytes = bytes;
  }

  /** Fails in the words by which the engine knows a full disk. */
  void take(int bytes) throws IOException {
    if (usedBytes.addAndGet(bytes) > limitBytes) {
      usedBytes.addAndGet(-bytes);
      throw new IOException("No space left in memory: the files may take %d bytes (%s)"
          .formatted(limitBytes, SIZE.key()));
    }
  }

  void giveBack(long bytes) {
    usedBytes.addAndGet(-bytes);
  }
}
