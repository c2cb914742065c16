package dev.belfry.shell.csv;

import com.ibm.icu.text.CharsetDetector;
import dev.belfry.shell.text.ShellFailure;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.OutputStream;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.GZIPInputStream;

/** Text that can be read more than once, gzipped or not. A stream is first copied to a file. */
public final class ImportFile implements Closeable {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int HEAD_BYTES = 1024;
  private static final int MAX_SAMPLE_BYTES = 8 << 10;
  private static final Charset WINDOWS = Charset.forName("windows-1252");

  /** What the detector gives an encoding for which nothing speaks. */
  private static final int NO_CONFIDENCE = 10;

  private final String name;
  private final Path file;
  private final boolean temporary;
  private final long size;
  private volatile long position;

  private ImportFile(String name, Path file, boolean temporary) throws IOException {
    this.name = name;
    this.file = file;
    this.temporary = temporary;
    this.size = Files.size(file);
  }

  /** A file, which may be a named pipe. */
  public static ImportFile of(Path file) throws IOException {
    String name = String.valueOf(file.getFileName());
    if (Files.isDirectory(file)) {
      throw new ShellFailure(file + " is a folder, not a file");
    }
    if (Files.isRegularFile(file)) {
      return new ImportFile(name, file, false);
    }
    try (InputStream in = Files.newInputStream(file)) {
      return of(name, in);
    }
  }

  /** The rest of a stream. */
  public static ImportFile of(String name, InputStream in) throws IOException {
    Path copy = Files.createTempFile("belfry-import-", "");
    try (OutputStream out = Files.newOutputStream(copy)) {
      in.transferTo(out);
    } catch (IOException | RuntimeException e) {
      Files.delete(copy);
      throw e;
    }
    return new ImportFile(name, copy, true);
  }

  String name() {
    return name;
  }

  /** How far the latest reader has got, from 0 to 1. */
  double share() {
    return (double) position / Math.max(1, size);
  }

  /**
   * The Unicode encoding that the file's start, or with {@code thorough} all of it, points to; or
   * else Windows-1252. The detector's guesses among code pages are not taken, since a table's few
   * words would get a wrong one as often as not. Fails for a file that is not text.
   */
  Charset detectEncoding(boolean thorough) throws IOException {
    byte[] sample = sample(thorough ? Long.MAX_VALUE : HEAD_BYTES);
    Charset encoding = Arrays.stream(new CharsetDetector().setText(sample).detectAll())
        .filter(
            match -> match.getName().startsWith("UTF-") && match.getConfidence() > NO_CONFIDENCE)
        .map(match -> Charset.forName(match.getName()))
        .findFirst()
        .orElse(WINDOWS);
    checkIsText(encoding);
    return encoding;
  }

  /** The text after any byte order mark. Reading fails on bytes that the encoding does not have. */
  Reader open(Charset encoding) throws IOException {
    return skipMark(new InputStreamReader(bytes(), encoding.newDecoder()));
  }

  /** The error for a file that has bytes which this encoding lacks, with the line of the first. */
  ShellFailure notValid(Charset encoding) throws IOException {
    try (LineNumberReader text = new LineNumberReader(new InputStreamReader(bytes(), encoding))) {
      for (int c; (c = text.read()) >= 0 && c != '\uFFFD'; ) {
        ShellFailure.checkCancelled();
      }
      return new ShellFailure(
          "line %d of %s is not valid %s. Mend it, or name the encoding with --encoding."
              .formatted(text.getLineNumber() + 1, name, encoding));
    }
  }

  @Override
  public void close() throws IOException {
    if (temporary) {
      Files.deleteIfExists(file);
    }
  }

  /** The first bytes, and the first line among those searched that has more than ASCII. */
  private byte[] sample(long searchedBytes) throws IOException {
    ByteArrayOutputStream sample = new ByteArrayOutputStream();
    try (InputStream in = new BufferedInputStream(bytes())) {
      int next = in.read();
      for (long at = 0; next >= 0 && next < 0x80 && at < searchedBytes; at++, next = in.read()) {
        ShellFailure.checkCancelled();
        if (at < HEAD_BYTES) {
          sample.write(next);
        }
      }
      for (; next >= 0 && next != '\n' && sample.size() < MAX_SAMPLE_BYTES; next = in.read()) {
        sample.write(next);
      }
      if (sample.size() < MAX_SAMPLE_BYTES) {
        sample.write('\n'); // or a last letter would pass for a character that was cut off
      }
    }
    return sample.toByteArray();
  }

  private void checkIsText(Charset encoding) throws IOException {
    byte[] head;
    try (InputStream in = bytes()) {
      head = in.readNBytes(HEAD_BYTES);
    }
    String magic = HexFormat.of().formatHex(head, 0, Math.min(4, head.length));
    if (magic.equals("504b0304") || magic.equals("d0cf11e0")) {
      throw new ShellFailure(name + " is a workbook or an archive, not text. Save it as CSV.");
    }
    String text = new String(head, encoding);
    if (text.chars().filter(c -> c == 0).count() > text.length() / 8) {
      throw new ShellFailure(name + " is not a text file");
    }
  }

  private static Reader skipMark(Reader text) throws IOException {
    PushbackReader reader = new PushbackReader(text);
    try {
      int first = reader.read();
      if (first >= 0 && first != '\uFEFF') {
        reader.unread(first);
      }
      return reader;
    } catch (IOException e) {
      reader.close();
      throw e;
    }
  }

  private InputStream bytes() throws IOException {
    position = 0;
    InputStream in = new BufferedInputStream(new Counted(Files.newInputStream(file)), BUFFER_BYTES);
    try {
      in.mark(2);
      boolean gzipped = (in.read() | (in.read() << 8)) == GZIPInputStream.GZIP_MAGIC;
      in.reset();
      return gzipped ? new GZIPInputStream(in, BUFFER_BYTES) : in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  private final class Counted extends FilterInputStream {
    private long count;

    Counted(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int read = super.read(bytes, offset, length);
      count += Math.max(0, read);
      position = count;
      return read;
    }
  }
}
