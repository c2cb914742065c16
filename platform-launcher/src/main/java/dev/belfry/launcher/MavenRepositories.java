package dev.belfry.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fetches one artifact's jar, without its dependencies, from the first repository that has it. */
final class MavenRepositories {
  private static final String PART = "(\\w[\\w.+-]*)";
  private static final Pattern COORDINATES =
      Pattern.compile(PART + ":" + PART + ":" + PART + "(?::" + PART + ")?");
  private static final int TIMEOUT_MILLIS = 30_000;
  private static final int MAX_BYTES = 256 << 20;

  private final List<String> roots;

  /** Takes folders and URLs with commas between them; with none, the usual ones. */
  MavenRepositories(String given) {
    String usual = Path.of(System.getProperty("user.home"), ".m2", "repository").toUri()
        + ",https://repo.maven.apache.org/maven2";
    String list =
        given.isBlank() ? requireNonNullElse(System.getenv("BELFRY_REPOSITORIES"), usual) : given;
    roots = Stream.of(list.split(",", -1)).map(MavenRepositories::rootOf).toList();
  }

  void fetch(String coordinates, Path target) throws IOException {
    Matcher parts = COORDINATES.matcher(coordinates);
    if (!parts.matches()) {
      throw new IOException("it is neither a file nor GROUP:ARTIFACT:VERSION[:CLASSIFIER]");
    }
    String artifact = parts.group(2);
    String version = parts.group(3);
    String ending = (parts.group(4) == null ? "" : "-" + parts.group(4)) + ".jar";
    for (String root : roots) {
      String folder =
          root + parts.group(1).replace('.', '/') + "/" + artifact + "/" + version + "/";
      String address = folder + artifact + "-" + latestBuild(folder, version) + ending;
      byte[] jar = read(address);
      if (jar != null) {
        verify(jar, read(address + ".sha1"));
        Files.write(target, jar);
        return;
      }
    }
    throw new IOException(withoutLogins("it is not in " + String.join(" or ", roots)));
  }

  /** A URL may hold a password, with any character in it. */
  private static String withoutLogins(String text) {
    return Stream.of(text.split("(?=://)", -1))
        .map(part -> part.replaceFirst("(?s)^://.*@", "://***@"))
        .collect(joining());
  }

  private static String rootOf(String given) {
    String name = given.strip();
    String root =
        name.matches("(https?|file):.*") ? name : Path.of(name).toUri().toString();
    return root.endsWith("/") ? root : root + "/";
  }

  /** A remote repository names each build of a snapshot by its time and number. */
  private static String latestBuild(String folder, String version) throws IOException {
    byte[] metadata = version.endsWith("-SNAPSHOT") ? read(folder + "maven-metadata.xml") : null;
    Matcher build = Pattern.compile("<timestamp>([\\d.]+)</timestamp>\\s*<buildNumber>(\\d+)<")
        .matcher(metadata == null ? "" : new String(metadata, UTF_8));
    return build.find()
        ? version.replace("SNAPSHOT", build.group(1) + "-" + build.group(2))
        : version;
  }

  private static void verify(byte[] jar, byte @Nullable [] checksum) throws IOException {
    try {
      String actual =
          HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(jar));
      if (checksum != null
          && !new String(checksum, UTF_8).toLowerCase(Locale.ROOT).contains(actual)) {
        throw new IOException("the jar does not match the repository's checksum");
      }
    } catch (NoSuchAlgorithmException e) {
      throw new IOException(e);
    }
  }

  /** Null if there is no such file. */
  private static byte @Nullable [] read(String address) throws IOException {
    try {
      URLConnection connection = URI.create(address).toURL().openConnection();
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      try (InputStream in = connection.getInputStream()) {
        byte[] bytes = in.readNBytes(MAX_BYTES);
        if (in.read() >= 0) {
          throw new IOException("it is larger than 256 MiB");
        }
        return bytes;
      }
    } catch (FileNotFoundException e) {
      return null;
    } catch (IOException | IllegalArgumentException e) {
      throw new IOException(withoutLogins("cannot read " + address + ": " + e), e);
    }
  }
}
