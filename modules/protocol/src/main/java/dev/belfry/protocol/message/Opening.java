package dev.belfry.protocol.message;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A packet that opens a connection. */
public sealed interface Opening {
  int CANCEL_CODE = (1234 << 16) | 5678;
  int TLS_CODE = CANCEL_CODE + 1;
  int GSS_CODE = CANCEL_CODE + 2;
  int MAJOR_VERSION = 3;

  /** Asks for TLS, or else for GSSAPI's encryption. */
  record Encryption(boolean tls) implements Opening {}

  /** Asks to end the statement that another connection is running. */
  record Cancel(int processId, int secret) implements Opening {}

  /**
   * Asks for a session.
   *
   * @param settings the session's defaults, those within {@code options} included
   * @param extensions the names of protocol options, none of which is supported
   */
  record Startup(
      int minorVersion,
      String user,
      String database,
      Map<String, String> settings,
      List<String> extensions)
      implements Opening {}

  static Opening decode(Frame frame) {
    Fields in = new Fields(frame);
    int code = in.int32();
    return in.end(
        switch (code) {
          case CANCEL_CODE -> new Cancel(in.int32(), in.int32());
          case TLS_CODE, GSS_CODE -> new Encryption(code == TLS_CODE);
          default -> startup(code >>> 16, code & 0xFFFF, in);
        });
  }

  private static Startup startup(int major, int minor, Fields in) {
    if (major != MAJOR_VERSION) {
      throw Refusal.NOT_SUPPORTED.because(
          "unsupported frontend protocol %d.%d: the server speaks 3.0".formatted(major, minor));
    }
    String user = "";
    String database = "";
    Map<String, String> settings = new LinkedHashMap<>();
    List<String> extensions = new ArrayList<>();
    for (String name = in.text(); !name.isEmpty(); name = in.text()) {
      String value = in.text();
      switch (name) {
        case "user" -> user = value;
        case "database" -> database = value;
        case "options" -> addOptions(value, settings);
        case "replication" -> refuseReplication(value);
        default -> {
          if (name.startsWith("_pq_.")) {
            extensions.add(name);
          } else {
            settings.put(name, value);
          }
        }
      }
    }
    if (user.isEmpty()) {
      throw Refusal.NOT_AUTHORIZED.because("the startup packet names no user");
    }
    return new Startup(minor, user, database.isEmpty() ? user : database, settings, extensions);
  }

  private static void refuseReplication(String value) {
    if (!List.of("false", "off", "no", "0").contains(value)) {
      throw Refusal.NOT_SUPPORTED.because("replication connections are not supported");
    }
  }

  /** Takes {@code -c name=value}, {@code -cname=value} and {@code --name=value}. */
  private static void addOptions(String options, Map<String, String> settings) {
    List<String> words = words(options);
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      if (word.equals("-c") && i + 1 < words.size()) {
        word += words.get(++i);
      }
      int equals = word.indexOf('=');
      if (equals <= 2 || !(word.startsWith("-c") || word.startsWith("--"))) {
        throw Refusal.SYNTAX.because(
            "invalid startup option \"" + word + "\": expected -c name=value");
      }
      settings.putIfAbsent(word.substring(2, equals).replace('-', '_'), word.substring(equals + 1));
    }
  }

  /** Splits at white space that no backslash protects. */
  private static List<String> words(String text) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    for (int i = 0; i <= text.length(); i++) {
      char c = i < text.length() ? text.charAt(i) : ' ';
      if (!Character.isWhitespace(c)) {
        word.append(c == '\\' && i + 1 < text.length() ? text.charAt(++i) : c);
      } else if (!word.isEmpty()) {
        words.add(word.toString());
        word.setLength(0);
      }
    }
    return words;
  }
}
