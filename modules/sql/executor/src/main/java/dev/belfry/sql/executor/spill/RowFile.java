package dev.belfry.sql.executor.spill;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.type.SqlType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows on disk, in chunks that are read as a whole. Each row is its length (4), a tag (4) that is
 * read without decoding it, and its values.
 */
public final class RowFile {
  static final int USUAL_CHUNK_BYTES = 8 << 10;

  private static final int HEADER_BYTES = 2 * Integer.BYTES;

  private final Frame frame;
  private final Tape tape;
  private final RowCodec codec;
  private final int chunkBytes;
  private final ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);

  // For each chunk: its place on the tape, and the number and tag of its first row.
  private long[] starts = new long[4];
  private long[] firstRows = new long[4];
  private int[] firstTags = new int[4];
  private int chunks;
  private @Nullable WorkMemory directory;

  private long size;
  private int largestRowBytes;

  public RowFile(List<SqlType> types, WorkMemory memory) {
    this(types, memory, USUAL_CHUNK_BYTES);
  }

  RowFile(List<SqlType> types, WorkMemory memory, int chunkBytes) {
    this.frame = memory.frame();
    this.tape = memory.newTape();
    this.codec = new RowCodec(types, frame);
    this.chunkBytes = chunkBytes;
  }

  public void append(@Nullable Object[] row) {
    append(row, 0);
  }

  @SuppressWarnings("ByteBufferBackingArray") // the codec allocates it
  void append(@Nullable Object[] row, int tag) {
    if (chunks == 0 || tape.size() - starts[chunks - 1] >= chunkBytes) {
      startChunk(tag);
    }
    ByteBuffer bytes = codec.encode(row);
    tape.append(header.putInt(0, bytes.limit()).putInt(Integer.BYTES, tag).array(), HEADER_BYTES);
    tape.append(bytes.array(), bytes.limit());
    largestRowBytes = Math.max(largestRowBytes, bytes.limit());
    size++;
  }

  /** Ends the appending, whose buffer is let go. */
  public RowFile seal() {
    tape.seal();
    return this;
  }

  /** Reads all the rows once, and then frees the file. */
  public RowSource consume(Frame reader) {
    ChunkReader rows = new ChunkReader(reader);
    return () -> {
      if (rows.next()) {
        return rows.row();
      }
      rows.memory.resize(0);
      close();
      return null;
    };
  }

  void close() {
    tape.close();
    chunks = 0;
    if (directory != null) {
      directory.resize(0);
    }
  }

  /** About how much heap it takes to read. */
  long readingBytes() {
    return 2L * chunkBytes + 3L * largestRowBytes;
  }

  int chunkOfRow(long row) {
    int found = Arrays.binarySearch(firstRows, 0, chunks, row);
    return found >= 0 ? found : -found - 2;
  }

  /** The first chunk that can have a tag, if the rows are in the order of their tags. */
  int chunkOfTag(int tag) {
    int low = 0;
    int high = chunks - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (firstTags[middle] < tag) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  private void startChunk(int tag) {
    frame.checkStatement();
    if (chunks == starts.length) {
      directory = directory == null ? new WorkMemory("spilling", frame) : directory;
      directory.resize(2L * chunks * (2 * Long.BYTES + Integer.BYTES));
      starts = Arrays.copyOf(starts, 2 * chunks);
      firstRows = Arrays.copyOf(firstRows, 2 * chunks);
      firstTags = Arrays.copyOf(firstTags, 2 * chunks);
    }
    starts[chunks] = tape.size();
    firstRows[chunks] = size;
    firstTags[chunks++] = tag;
  }

  /** Goes through the rows from the start of some chunk. For one thread at a time. */
  final class ChunkReader {
    private final Frame reader;
    private final WorkMemory memory;
    private ByteBuffer bytes = ByteBuffer.allocate(0);
    private int nextChunk;
    private int rowStart;
    private int rowEnd;
    private long number;

    ChunkReader(Frame reader) {
      this.reader = reader;
      this.memory = new WorkMemory("reading spilled rows", reader);
    }

    void seek(int chunk) {
      nextChunk = chunk;
      rowEnd = bytes.limit();
    }

    boolean next() {
      if (endsChunk()) {
        if (nextChunk >= chunks) {
          return false;
        }
        load(nextChunk++);
      }
      number++;
      rowStart = rowEnd;
      rowEnd += HEADER_BYTES + bytes.getInt(rowStart);
      return true;
    }

    boolean endsChunk() {
      return rowEnd == bytes.limit();
    }

    int tag() {
      return bytes.getInt(rowStart + Integer.BYTES);
    }

    long number() {
      return number;
    }

    @Nullable
    Object[] row() {
      return codec.decode(bytes.position(rowStart + HEADER_BYTES));
    }

    private void load(int chunk) {
      reader.checkStatement();
      int length = (int) ((chunk + 1 == chunks ? tape.size() : starts[chunk + 1]) - starts[chunk]);
      if (length > bytes.capacity()) {
        memory.resize(length > 2 * chunkBytes ? 3L * length : 0);
        bytes = ByteBuffer.allocate(length + chunkBytes / 4);
      }
      tape.read(starts[chunk], bytes.array(), length);
      bytes.clear().limit(length);
      rowEnd = 0;
      number = firstRows[chunk] - 1;
    }
  }
}
