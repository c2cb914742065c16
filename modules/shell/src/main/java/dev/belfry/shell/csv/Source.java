package dev.belfry.shell.csv;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.shell.text.ShellFailure;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Text that can be read more than once, gzipped or not. A stream is first copied to a file. */
public final class Source implements Closeable {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int SNIFFED_BYTES = 1024;
  private static final Charset WINDOWS = Charset.forName("windows-1252");

  private final String name;
  private final Path file;
  private final boolean temporary;
  private final long size;
  private volatile long position;

  private Source(String name, Path file, boolean temporary) throws IOException {
    this.name = name;
    this.file = file;
    this.temporary = temporary;
    this.size = Files.size(file);
  }

  /** A file, which may be a named pipe. */
  public static Source of(Path file) throws IOException {
    String name = String.valueOf(file.getFileName());
    if (Files.isDirectory(file)) {
      throw new ShellFailure(file + " is a folder, not a file");
    }
    if (Files.isRegularFile(file)) {
      return new Source(name, file, false);
    }
    try (InputStream in = Files.newInputStream(file)) {
      return of(name, in);
    }
  }

  /** The rest of a stream. */
  public static Source of(String name, InputStream in) throws IOException {
    Path copy = Files.createTempFile("belfry-import-", "");
    try (OutputStream out = Files.newOutputStream(copy)) {
      in.transferTo(out);
    } catch (IOException | RuntimeException e) {
      Files.delete(copy);
      throw e;
    }
    return new Source(name, copy, true);
  }

  String name() {
    return name;
  }

  /** How far the latest reader has got, from 0 to 1. */
  double share() {
    return (double) position / Math.max(1, size);
  }

  /** The encoding that the first bytes point to. Fails for a file that is not text. */
  Charset sniffEncoding() throws IOException {
    byte[] head;
    try (InputStream in = bytes()) {
      head = in.readNBytes(SNIFFED_BYTES);
    }
    String magic = HexFormat.of().formatHex(head, 0, Math.min(4, head.length));
    if (magic.equals("504b0304") || magic.equals("d0cf11e0")) {
      throw new ShellFailure(name + " is a workbook or an archive, not text. Save it as CSV.");
    }
    if (magic.equals("fffe0000") || magic.equals("0000feff")) {
      return Charset.forName(magic.startsWith("ff") ? "UTF-32LE" : "UTF-32BE");
    }
    int[] zeros = new int[2];
    for (int i = 0; i < head.length; i++) {
      zeros[i % 2] += head[i] == 0 ? 1 : 0;
    }
    if (magic.startsWith("fffe") || (zeros[1] > head.length / 5 && zeros[0] < zeros[1] / 4)) {
      return UTF_16LE;
    }
    if (magic.startsWith("feff") || (zeros[0] > head.length / 5 && zeros[1] < zeros[0] / 4)) {
      return UTF_16BE;
    }
    if (zeros[0] + zeros[1] > head.length / 8) {
      throw new ShellFailure(name + " is not a text file");
    }
    return UTF_8;
  }

  /** The text after any byte order mark. Reading fails on bytes that the encoding does not have. */
  Reader open(Charset encoding) throws IOException {
    return skipMark(new InputStreamReader(bytes(), encoding.newDecoder()));
  }

  /**
   * What to try after an encoding has failed: Windows-1252 for a file that shows no sign of being
   * UTF-8. Otherwise it fails with the line of the first bad byte.
   */
  Charset fallBackFrom(Charset failed, @Nullable Charset given) throws IOException {
    long line = 1;
    long badLine = 0;
    long bad = 0;
    long beyondAscii = 0;
    try (Reader text = new InputStreamReader(bytes(), failed)) {
      char[] buffer = new char[BUFFER_BYTES];
      for (int count; (count = text.read(buffer)) >= 0; ) {
        ShellFailure.checkCancelled();
        for (int i = 0; i < count; i++) {
          if (buffer[i] == '\n') {
            line++;
          } else if (buffer[i] == '\uFFFD') {
            badLine = bad++ == 0 ? line : badLine;
          } else if (buffer[i] > 0x7f) {
            beyondAscii++;
          }
        }
      }
    }
    // A few pairs of Windows letters happen to be valid UTF-8.
    if (given == null && failed.equals(UTF_8) && beyondAscii * 100 < bad) {
      return WINDOWS;
    }
    throw new ShellFailure(
        "line %d of %s is not valid %s. Mend it, or name the encoding with --encoding."
            .formatted(
                badLine,
                name,
                failed.equals(WINDOWS) && given == null ? "UTF-8 or " + failed : failed));
  }

  @Override
  public void close() throws IOException {
    if (temporary) {
      Files.deleteIfExists(file);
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
