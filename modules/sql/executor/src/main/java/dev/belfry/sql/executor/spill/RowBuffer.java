package dev.belfry.sql.executor.spill;

import static java.util.Objects.requireNonNull;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list of rows that can be read in any order, also while it grows. For one thread at a time. */
public final class RowBuffer {
  private final List<SqlType> types;
  private final WorkMemory memory;
  private final List<@Nullable Object[]> first = new ArrayList<>();
  private @Nullable RowFile rest;
  private long size;

  /** {@code step} names it in a message. */
  public RowBuffer(String step, List<SqlType> types, Frame frame) {
    this.types = types;
    this.memory = new WorkMemory(step, frame);
  }

  public long size() {
    return size;
  }

  /** It keeps the array. */
  public void add(@Nullable Object[] row) {
    if (rest == null && memory.tryTake(WorkMemory.sizeOf(row, types))) {
      first.add(row);
    } else {
      rest = rest == null ? new RowFile(types, memory) : rest;
      rest.append(row);
    }
    size++;
  }

  public void clear() {
    first.clear();
    if (rest != null) {
      rest.close();
      rest = null;
    }
    memory.resize(0);
    size = 0;
  }

  /** From the first row to the last. */
  public RowSource rows(Frame frame) {
    Reader reader = reader(frame);
    long[] next = {0};
    return () -> next[0] < size ? reader.get(next[0]++) : null;
  }

  public Reader reader(Frame frame) {
    return new Reader(frame);
  }

  /** Is quickest for rows near the last two that it has read. */
  public final class Reader {
    private final Frame frame;
    private @Nullable RowFile file;
    private RowFile.@Nullable ChunkReader chunks;
    private Chunk recent = Chunk.NONE;
    private Chunk earlier = Chunk.NONE;

    private Reader(Frame frame) {
      this.frame = frame;
    }

    /** The caller must not change it. */
    public @Nullable Object[] get(long row) {
      if (row < first.size()) {
        return first.get((int) row);
      }
      long number = row - first.size();
      if (file != rest) {
        file = rest;
        chunks = requireNonNull(rest).new ChunkReader(frame);
        recent = Chunk.NONE;
        earlier = Chunk.NONE;
      }
      if (!recent.has(number)) {
        Chunk found = earlier.has(number) ? earlier : load(number);
        earlier = recent;
        recent = found;
      }
      return recent.rows.get((int) (number - recent.firstRow));
    }

    private Chunk load(long number) {
      RowFile.ChunkReader in = requireNonNull(chunks);
      in.seek(requireNonNull(file).chunkOfRow(number));
      List<@Nullable Object[]> rows = new ArrayList<>();
      while (in.next()) {
        rows.add(in.row());
        if (in.endsChunk()) {
          break;
        }
      }
      return new Chunk(in.number() + 1 - rows.size(), rows);
    }
  }

  private record Chunk(long firstRow, List<@Nullable Object[]> rows) {
    static final Chunk NONE = new Chunk(0, List.of());

    boolean has(long row) {
      return row >= firstRow && row - firstRow < rows.size();
    }
  }
}
