package dev.belfry.storage.directory;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.spi.io.Checksums;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.spi.io.DiskFile;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A small text file of named values, which is replaced atomically. Values are URL-encoded.
 *
 * <pre>
 * belfry VERSION
 * KEY=VALUE ...
 * crc32c=CHECKSUM of all lines above, in hexadecimal
 * </pre>
 */
final class SealedFile {
  private static final int VERSION = 1;
  private static final int MAX_BYTES = 1 << 20;
  private static final String DRAFT_SUFFIX = ".tmp";
  private static final Pattern HEAD = Pattern.compile("belfry (\\d{1,9})\n");
  private static final int SEAL_CHARS = sealOf("").length();

  private SealedFile() {}

  static void write(Directory directory, String name, Map<String, String> values)
      throws IOException {
    draft(directory, name, values);
    install(directory, name);
  }

  /** Writes the new content beside the file, which a failure leaves as it was. */
  static void draft(Directory directory, String name, Map<String, String> values)
      throws IOException {
    StringBuilder text = new StringBuilder("belfry " + VERSION + "\n");
    new TreeMap<>(values)
        .forEach((key, value) -> text.append(key + "=" + URLEncoder.encode(value, UTF_8) + "\n"));
    byte[] bytes = (text + sealOf(text.toString())).getBytes(ISO_8859_1);
    if (bytes.length > MAX_BYTES) {
      throw new BelfryException(
          SqlState.LIMIT_EXCEEDED,
          "%s in %s would take %d bytes, and its limit is %d. Give shorter values."
              .formatted(name, directory.location(), bytes.length, MAX_BYTES));
    }
    try (DiskFile file = directory.create(name + DRAFT_SUFFIX)) {
      file.write(0, bytes, 0, bytes.length);
      file.flush();
    }
  }

  /** Puts the draft in the file's place. After a failure, a restart may find either. */
  static void install(Directory directory, String name) throws IOException {
    directory.rename(name + DRAFT_SUFFIX, name);
    directory.flush();
  }

  static Map<String, String> read(Directory directory, String name) throws IOException {
    try (DiskFile file = directory.open(name)) {
      byte[] bytes = new byte[(int) Math.min(file.size(), MAX_BYTES)];
      file.read(0, bytes, 0, bytes.length);
      return parse(new String(bytes, ISO_8859_1), file.location());
    }
  }

  private static Map<String, String> parse(String text, String location) {
    Matcher head = HEAD.matcher(text);
    if (!head.lookingAt()) {
      throw DiskErrors.damaged(location, 0, "it does not start with a format version");
    }
    int version = Integer.parseInt(head.group(1));
    if (version > VERSION) {
      throw DiskErrors.newerFormat(location, version, VERSION);
    }
    String body = text.substring(0, Math.max(head.end(), text.length() - SEAL_CHARS));
    if (!text.equals(body + sealOf(body))) {
      throw DiskErrors.damaged(location, body.length(), "its checksum is wrong");
    }
    Map<String, String> values = new TreeMap<>();
    for (String line : body.substring(head.end()).lines().toList()) {
      int equals = line.indexOf('=');
      values.put(line.substring(0, equals), URLDecoder.decode(line.substring(equals + 1), UTF_8));
    }
    return values;
  }

  private static String sealOf(String body) {
    return "crc32c=%08x\n".formatted(Checksums.of(body.getBytes(ISO_8859_1), 0, body.length()));
  }
}
