package dev.belfry.engine.memory;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Setting;
import dev.belfry.api.SqlState;
import dev.belfry.api.TemporaryFile;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.spi.io.DiskFile;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/** The files into which sessions spill, under one limit. Thread-safe. */
public final class TemporarySpace {
  public static final Setting<Long> LIMIT = Setting.bytes(
      "belfry.temp_file_limit",
      "16GB",
      0,
      "The disk that the sorts, joins and held rows of all queries may take together.");

  private final Directory scratch;
  private final long limitBytes;
  private final AtomicLong usedBytes = new AtomicLong();
  private final AtomicLong lastNumber = new AtomicLong();
  private final Set<SpillFile> files = ConcurrentHashMap.newKeySet();

  public TemporarySpace(Directory scratch, long limitBytes) {
    this.scratch = scratch;
    this.limitBytes = limitBytes;
  }

  public TemporaryFile create(int sessionId) {
    String name = "spill-" + lastNumber.incrementAndGet();
    try {
      SpillFile file = new SpillFile(sessionId, name, scratch.create(name));
      files.add(file);
      return file;
    } catch (IOException e) {
      throw DiskErrors.failed("create a temporary file in " + scratch.location(), e);
    }
  }

  /** Deletes what a session has left open. */
  public void closeFilesOf(int sessionId) {
    if (!files.isEmpty()) {
      files.stream().filter(file -> file.sessionId == sessionId).forEach(SpillFile::close);
    }
  }

  private void charge(long bytes) {
    long before = usedBytes.getAndUpdate(used -> bytes > limitBytes - used ? used : used + bytes);
    if (bytes > limitBytes - before) {
      throw new BelfryException(
          SqlState.CONFIGURED_LIMIT_EXCEEDED,
          "temporary files need more than the %d bytes of %s; narrow the query or raise it"
              .formatted(limitBytes, LIMIT.key()));
    }
  }

  private final class SpillFile implements TemporaryFile {
    private final int sessionId;
    private final String name;
    private final DiskFile file;

    @GuardedBy("this")
    private long chargedBytes;

    private volatile boolean closed;

    SpillFile(int sessionId, String name, DiskFile file) {
      this.sessionId = sessionId;
      this.name = name;
      this.file = file;
    }

    @Override
    public void write(long position, byte[] source, int offset, int length) {
      growTo(position + length);
      try {
        file.write(position, source, offset, length);
      } catch (IOException e) {
        checkOpen();
        throw DiskErrors.failed("write " + file.location(), e);
      }
    }

    @Override
    public void read(long position, byte[] target, int offset, int length) {
      checkOpen();
      try {
        file.read(position, target, offset, length);
      } catch (IOException e) {
        checkOpen();
        throw DiskErrors.failed("read " + file.location(), e);
      }
    }

    @Override
    public synchronized void close() {
      if (closed) {
        return;
      }
      closed = true;
      files.remove(this);
      try {
        file.close();
        scratch.delete(name);
      } catch (IOException e) {
        LoggerFactory.getLogger(TemporarySpace.class)
            .warn("{} stays until the next start: {}", file.location(), e.getMessage());
      } finally {
        usedBytes.addAndGet(-chargedBytes);
      }
    }

    private synchronized void growTo(long bytes) {
      checkOpen();
      if (bytes > chargedBytes) {
        charge(bytes - chargedBytes);
        chargedBytes = bytes;
      }
    }

    private void checkOpen() {
      if (closed) {
        throw new BelfryException(
            SqlState.CLOSED, "the temporary file has been closed, perhaps with its session");
      }
    }
  }
}
