package dev.belfry.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sends the console what a browser would, over a bare socket so that any header can be changed. */
final class Browser {
  record Reply(int status, String head, String body) {
    String ok() {
      assertThat(status).as(body).isEqualTo(200);
      return body;
    }
  }

  private final URI console;
  private final Map<String, String> headers = new LinkedHashMap<>();

  Browser(URI console) {
    this.console = console;
    headers.put("Host", console.getAuthority());
    headers.put("Origin", "http://" + console.getAuthority());
    headers.put("Content-Type", "application/x-www-form-urlencoded");
  }

  static String find(String pattern, String text) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    assertThat(matcher.find()).as("%s in %s", pattern, text).isTrue();
    return matcher.group(1);
  }

  /** A copy with another value of a header, or with none. */
  Browser with(String header, String value) {
    Browser copy = new Browser(console);
    copy.headers.clear();
    copy.headers.putAll(headers);
    copy.headers.compute(header, (name, old) -> value);
    return copy;
  }

  Browser loggedIn(String user, String password) {
    Reply reply = post("/login", "user", user, "password", password);
    Browser known = with("Cookie", find("Set-Cookie: ([^;]+)", reply.head()));
    String page = known.get("/system/console/belfry-overview").ok();
    return known.with("X-CSRF-Token", find("csrf-token\" content=\"([^\"]+)", page));
  }

  Reply get(String path) {
    return send("GET", path, new byte[0]);
  }

  /** Fields are names and values in turn. */
  Reply post(String path, String... fields) {
    StringJoiner form = new StringJoiner("&");
    for (int i = 0; i < fields.length; i += 2) {
      form.add(fields[i] + "=" + URLEncoder.encode(fields[i + 1], UTF_8));
    }
    return send("POST", path, form.toString().getBytes(UTF_8));
  }

  Reply send(String method, String path, byte[] body) {
    Map<String, String> all = new LinkedHashMap<>(headers);
    all.putIfAbsent("Content-Length", String.valueOf(body.length));
    StringBuilder head = new StringBuilder(method + " " + path + " HTTP/1.0\r\n");
    all.forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
    try (Socket socket = new Socket(console.getHost(), console.getPort())) {
      socket.getOutputStream().write((head + "\r\n").getBytes(UTF_8));
      socket.getOutputStream().write(body);
      String[] parts =
          new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
      return new Reply(Integer.parseInt(parts[0].substring(9, 12)), parts[0], parts[1]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
