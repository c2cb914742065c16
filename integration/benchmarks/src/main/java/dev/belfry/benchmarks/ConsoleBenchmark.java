package dev.belfry.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What an open console costs a server that notifies flat out beside 10,000 idle listeners. It makes
 * the requests of the Overview and Notify pages together, at their pace, and draws nothing.
 *
 * <p>Run it in a built checkout. The arguments are an empty directory, the rounds (20), and the
 * seconds of a period (3). A round is closed, open, open, closed, so that drift cancels out.
 */
public final class ConsoleBenchmark {
  private static final String LOAD = "dev.belfry.benchmarks.ConsoleLoad";
  private static final List<String> EACH_SECOND = List.of("overview", "notify?filter=");
  private static final List<String> EACH_THIRD_SECOND =
      List.of("channels", "retained?database=belfry");
  private static final int WARM_UP_SECONDS = 20;

  private final URI console;
  private String cookie = "";
  private long ticks;

  private ConsoleBenchmark(URI console) {
    this.console = console;
  }

  public static void main(String[] args) throws Exception {
    Path data = Path.of(args[0]);
    int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 20;
    int seconds = args.length > 2 ? Integer.parseInt(args[2]) : 3;
    String password = UUID.randomUUID().toString();
    ProcessBuilder command = new ProcessBuilder(
            "./belfry", "--data", data.toString(), "--port", "0", "--console-port", "0", "serve")
        .redirectErrorStream(true);
    command.environment().put("BELFRY_PASSWORD", password);
    Process server = command.start();
    try {
      ConsoleBenchmark benchmark = new ConsoleBenchmark(addressOf(server));
      benchmark.logIn(password);
      writeLoad(data.resolve("deploy/load.jar"));
      benchmark.run(rounds, seconds);
    } finally {
      server.destroy();
      server.waitFor();
    }
  }

  private void run(int rounds, int seconds) throws Exception {
    for (int i = 0; i < 10 * WARM_UP_SECONDS; i++) {
      pollAsThePagesDo();
      Thread.sleep(100);
    }
    double[] costs = new double[rounds];
    System.out.println("round    closed/s      open/s     cost");
    for (int round = 0; round < rounds; round++) {
      double first = period(false, seconds);
      double open = (period(true, seconds) + period(true, seconds)) / 2;
      double closed = (first + period(false, seconds)) / 2;
      if (closed == 0) {
        throw new IllegalStateException("the load is not running");
      }
      costs[round] = 100 * (1 - open / closed);
      System.out.printf(
          Locale.ROOT, "%5d %,11.0f %,11.0f %7.1f%%%n", round + 1, closed, open, costs[round]);
    }
    double mean = Arrays.stream(costs).average().orElseThrow();
    double squares =
        Arrays.stream(costs).map(cost -> (cost - mean) * (cost - mean)).sum();
    System.out.printf(
        Locale.ROOT,
        "An open console costs %.1f%% of notify throughput, with a standard error of %.1f.%n",
        mean,
        Math.sqrt(squares / (rounds - 1) / rounds));
  }

  /** Notifications a second. Reading the count costs every period one request of the Overview. */
  private double period(boolean open, int seconds) throws Exception {
    long before = notifications();
    long start = System.nanoTime();
    for (int second = 1; second <= seconds; second++) {
      if (open) {
        pollAsThePagesDo();
      }
      TimeUnit.NANOSECONDS.sleep(start + TimeUnit.SECONDS.toNanos(second) - System.nanoTime());
    }
    long sent = notifications() - before;
    return sent * 1e9 / (System.nanoTime() - start);
  }

  private void pollAsThePagesDo() throws IOException {
    for (String path : EACH_SECOND) {
      get(path);
    }
    if (ticks++ % 3 == 0) {
      for (String path : EACH_THIRD_SECOND) {
        get(path);
      }
    }
  }

  private long notifications() throws IOException {
    return Long.parseLong(find("\"notifications\":(\\d+)", get("overview")));
  }

  private String get(String path) throws IOException {
    HttpURLConnection request =
        (HttpURLConnection) console.resolve("/belfry/api/" + path).toURL().openConnection();
    request.setRequestProperty("Cookie", cookie);
    try (InputStream body = request.getInputStream()) {
      return new String(body.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  /** Over a bare socket, since {@code HttpURLConnection} will not send an Origin. */
  private void logIn(String password) throws IOException {
    String form = "user=belfry&password=" + password;
    String request = String.join(
        "\r\n",
        "POST /login HTTP/1.0",
        "Host: " + console.getAuthority(),
        "Origin: http://" + console.getAuthority(),
        "Content-Type: application/x-www-form-urlencoded",
        "Content-Length: " + form.length(),
        "",
        form);
    try (Socket socket = new Socket(console.getHost(), console.getPort())) {
      socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
      cookie = find(
          "Set-Cookie: ([^;]+)",
          new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
    }
  }

  private static URI addressOf(Process server) throws IOException {
    BufferedReader lines = server.inputReader(StandardCharsets.UTF_8);
    StringBuilder log = new StringBuilder();
    for (String line = "";
        line != null && !line.startsWith("Belfry is serving");
        line = lines.readLine()) {
      log.append(line).append('\n');
    }
    return URI.create(find("the console is at (\\S+)", log.toString()));
  }

  private static void writeLoad(Path jar) throws IOException {
    Manifest manifest = new Manifest();
    Attributes headers = manifest.getMainAttributes();
    headers.putValue("Manifest-Version", "1.0");
    headers.putValue("Bundle-ManifestVersion", "2");
    headers.putValue("Bundle-SymbolicName", LOAD);
    headers.putValue("Bundle-Activator", LOAD);
    headers.putValue("Import-Package", "dev.belfry.api,org.osgi.framework");
    String file = LOAD.replace('.', '/') + ".class";
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
        InputStream bytes =
            Objects.requireNonNull(ConsoleBenchmark.class.getResourceAsStream("/" + file))) {
      out.putNextEntry(new JarEntry(file));
      bytes.transferTo(out);
    }
  }

  private static String find(String pattern, String text) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    if (!matcher.find()) {
      throw new IllegalStateException("unexpected answer: " + text);
    }
    return matcher.group(1);
  }
}
