package dev.belfry.storage.commit;

import com.google.common.collect.Iterators;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.spi.io.Checksums;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.spi.io.DiskFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Collects the parts of {@link Upload}s in scratch files, until a group claims them. No restart
 * needs the files, since the cluster's log keeps their entries for that long. Thread-safe.
 */
public final class Spools implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Spools.class);

  private record Part(long offset, int length, int checksum) {}

  private record Spool(long firstIndex, DiskFile file, List<Part> parts) {}

  private final Directory scratch;
  private final Map<Long, Spool> open = new ConcurrentHashMap<>();

  public Spools(Directory scratch) {
    this.scratch = scratch;
  }

  /** The first entry of the log that any of them needs. */
  public long firstNeededIndex() {
    return open.values().stream().mapToLong(Spool::firstIndex).min().orElse(Long.MAX_VALUE);
  }

  /** A replay may begin inside an upload, but only one whose commit has been applied. */
  void add(long index, EntryFormat.Header header, byte[] bytes) throws IOException {
    if (header.offset() == 0) {
      discard(header.id());
      open.put(
          header.id(), new Spool(index, scratch.create(nameOf(header.id())), new ArrayList<>()));
    }
    Spool spool = open.get(header.id());
    if (spool != null && header.offset() == endOf(spool)) {
      spool.file().write(header.offset(), bytes, 0, bytes.length);
      spool
          .parts()
          .add(new Part(header.offset(), bytes.length, Checksums.of(bytes, 0, bytes.length)));
    }
  }

  boolean has(long id) {
    return open.containsKey(id);
  }

  InputStream read(long id) {
    Spool spool = open.get(id);
    if (spool == null) {
      throw new BelfryException(
          SqlState.DATA_CORRUPTED, "the cluster's log lacks the start of a large commit");
    }
    return new SequenceInputStream(Iterators.asEnumeration(
        spool.parts().stream().map(part -> read(spool.file(), part)).iterator()));
  }

  void discard(long id) {
    Spool spool = open.remove(id);
    if (spool != null) {
      try {
        spool.file().close();
        scratch.delete(nameOf(id));
      } catch (IOException e) {
        LOG.warn("{} stays until the next start: {}", spool.file().location(), e.getMessage());
      }
    }
  }

  void discardAll() {
    open.keySet().forEach(this::discard);
  }

  @Override
  public void close() {
    discardAll();
  }

  private static InputStream read(DiskFile file, Part part) {
    byte[] bytes = new byte[part.length()];
    try {
      file.read(part.offset(), bytes, 0, bytes.length);
    } catch (IOException e) {
      throw DiskErrors.failed("read " + file.location(), e);
    }
    if (Checksums.of(bytes, 0, bytes.length) != part.checksum()) {
      throw DiskErrors.damaged(file.location(), part.offset(), "its checksum is wrong");
    }
    return new ByteArrayInputStream(bytes);
  }

  private static long endOf(Spool spool) {
    Part last = spool.parts().isEmpty() ? null : spool.parts().get(spool.parts().size() - 1);
    return last == null ? 0 : last.offset() + last.length();
  }

  private static String nameOf(long id) {
    return "upload-%016x".formatted(id);
  }
}
