package dev.belfry.pgwire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import dev.belfry.pgwire.Client.Message;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** One connection of a {@link Scenario}, which spells what it gets as the files do. */
final class Actor {

  private static final int MAX_LINES = 20;
  private static final int MAX_VALUE_CHARS = 100;
  private static final Pattern NEEDS_QUOTES = Pattern.compile(
      "^$|^NULL$|^\\s|\\s$|[|\"<\\x00-\\x1f\\x7f]", Pattern.UNICODE_CHARACTER_CLASS);
  private static final Map<String, String> STATES =
      Map.of("I", "(idle)", "T", "(in transaction)", "E", "(in failed transaction)");

  private final Client client;
  private final List<Message> replies = new ArrayList<>();
  private final List<Message> notifications = new ArrayList<>();
  private boolean ordered;
  private String status = "I";

  Actor(int port, String database) throws IOException {
    client = new Client(port).logIn(database);
  }

  int processId() {
    return client.processId;
  }

  Actor start(String sql) throws IOException {
    ordered = Ascii.toUpperCase(sql).contains("ORDER BY");
    client.send('Q', sql);
    return this;
  }

  void must(String sql) throws IOException {
    assertThat(start(sql).finish(false)).as(sql).noneMatch(line -> line.startsWith("ERROR"));
  }

  /** Checks that the statement, which the server shows as waiting, has not been answered. */
  void checkUnanswered() throws IOException {
    for (Message next; (next = client.poll(1)) != null; ) {
      assertThat(next.type)
          .as("a blocked statement's message after %s", replies)
          .isNotEqualTo('Z');
      file(next);
    }
  }

  List<String> finish(boolean withTypes) throws IOException {
    while (replies.isEmpty() || replies.get(replies.size() - 1).type != 'Z') {
      file(client.read());
    }
    List<String> lines = new ArrayList<>();
    List<String> rows = new ArrayList<>();
    for (Message reply : replies) {
      switch (reply.type) {
        case 'T' -> lines.addAll(withTypes ? List.of(types(reply)) : List.of());
        case 'D' ->
          rows.add("| " + reply.values().stream().map(Actor::show).collect(joining(" | ")));
        case 'C' -> {
          if (!ordered) {
            rows.sort((a, b) -> Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8)));
          }
          lines.addAll(abridge(rows, "rows"));
          lines.add(reply.texts(0).get(0));
          rows.clear();
        }
        case 'I' -> lines.add("(empty query)");
        case 'E' -> lines.add("ERROR " + reply.field('C'));
        case 'Z' -> {
          if (!status.equals(reply.texts(0).get(0))) {
            status = reply.texts(0).get(0);
            lines.add(STATES.get(status));
          }
        }
        default -> {}
      }
    }
    replies.clear();
    return lines;
  }

  /** So many notifications must come unasked; a round trip then brings out any others. */
  List<String> receive(int count, Map<Integer, String> senders) throws IOException {
    while (notifications.size() < count) {
      file(client.read());
    }
    must("");
    List<String> lines = notifications.stream()
        .map(heard -> "from %s: %s | %s"
            .formatted(
                senders.get(heard.body.getInt(0)),
                show(heard.texts(4).get(0)),
                show(heard.texts(4).get(1))))
        .toList();
    notifications.clear();
    return abridge(lines, "notifications");
  }

  /** Returns once the server has ended the session. */
  void leave() throws IOException {
    try (client) {
      client.socket.shutdownOutput();
      client.untilClosed();
    }
  }

  private void file(Message message) {
    (message.type == 'A' ? notifications : replies).add(message);
  }

  private static String types(Message description) {
    StringBuilder line = new StringBuilder("types");
    ByteBuffer in = description.body.duplicate();
    for (int left = in.getShort(); left > 0; left--) {
      while (in.get() != 0) {} // the name
      line.append(' ').append(in.getInt(in.position() + 6));
      in.position(in.position() + 18);
    }
    return line.toString();
  }

  private static List<String> abridge(List<String> lines, String noun) {
    return lines.size() <= MAX_LINES
        ? lines
        : List.of(lines.size() + " " + noun + ", hash " + hash(String.join("\n", lines)));
  }

  private static String show(String value) {
    if (value == null) {
      return "NULL";
    }
    if (value.codePointCount(0, value.length()) > MAX_VALUE_CHARS) {
      return "<" + value.getBytes(UTF_8).length + " bytes, hash " + hash(value) + ">";
    }
    return NEEDS_QUOTES.matcher(value).find()
        ? value.chars().mapToObj(Actor::escape).collect(joining("", "\"", "\""))
        : value;
  }

  private static String escape(int c) {
    int special = "\"\\\b\f\n\r\t".indexOf(c);
    if (special >= 0) {
      return "\\" + "\"\\bfnrt".charAt(special);
    }
    return c < ' ' ? "\\u%04x".formatted(c) : String.valueOf((char) c);
  }

  private static String hash(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 16);
  }
}
