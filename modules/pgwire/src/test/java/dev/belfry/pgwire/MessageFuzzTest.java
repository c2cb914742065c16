package dev.belfry.pgwire;

import static dev.belfry.pgwire.Client.message;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import dev.belfry.api.BelfryException;
import dev.belfry.pgwire.access.Scram;
import dev.belfry.pgwire.access.Verifier;
import dev.belfry.protocol.message.Frame;
import dev.belfry.protocol.message.Framer;
import dev.belfry.protocol.message.Opening;
import dev.belfry.protocol.message.Request;
import dev.belfry.protocol.message.WireType;
import dev.belfry.sql.session.SqlSession;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Jazzer feeds a client's bytes to everything that decodes them: framing, startup, SCRAM, requests
 * and parameters of every type. Only a refusal is allowed, in a small heap and a short time, and
 * SCRAM may never succeed. {@code -Dfuzz.seconds=600} makes a long run.
 */
public class MessageFuzzTest {
  private static final int RUNS = Boolean.getBoolean("belfry.test.full") ? 50_000 : 5000;
  private static final Integer SECONDS = Integer.getInteger("fuzz.seconds");
  private static final List<Framer.Phase> PHASES = List.of(Framer.Phase.values());
  private static final Verifier NOBODY =
      new Verifier(new byte[16], 4096, new byte[32], new byte[32]);

  /** The first byte chooses the phase, and the second the size of the pieces that arrive. */
  public static void fuzzerTestOneInput(byte[] input) {
    if (input.length < 2) {
      return;
    }
    Framer framer = new Framer(1 << 30);
    framer.enter(PHASES.get(Math.floorMod(input[0], PHASES.size())));
    Decoder decoder = new Decoder(input[0] < 0);
    int pieceBytes = 1 + (input[1] & 0xFF);
    try {
      for (int at = 2; at < input.length; at += pieceBytes) {
        ByteBuffer piece = ByteBuffer.wrap(input, at, Math.min(input.length - at, pieceBytes));
        for (Frame frame = framer.next(piece); frame != null; frame = framer.next(piece)) {
          decoder.decode(frame);
        }
      }
    } catch (BelfryException refusal) {
      check(refusal);
    }
  }

  private static void check(BelfryException refusal) {
    if (refusal.code().startsWith("XX")) {
      throw refusal;
    }
  }

  private static final class Decoder {
    private final Scram scram;
    private List<WireType> types = List.of();

    Decoder(boolean tls) {
      scram = new Scram("u", NOBODY, tls ? new byte[32] : null, "s");
    }

    void decode(Frame frame) {
      switch (frame.type()) {
        case Frame.UNTYPED -> Opening.decode(frame);
        case Frame.PASSWORD -> authenticate(frame);
        case Frame.QUERY, Frame.COPY_FAIL -> Request.text(frame);
        case Frame.PARSE ->
          types = Request.Parse.decode(frame).typeOids().stream()
              .map(WireType::declared)
              .toList();
        case Frame.BIND ->
          new Request.Bind(frame).values(types, TextContext.in(ZoneOffset.UTC), bytes -> true);
        case Frame.EXECUTE -> Request.Execute.decode(frame);
        case Frame.DESCRIBE, Frame.CLOSE -> Request.Target.decode(frame);
        default -> {}
      }
    }

    private void authenticate(Frame frame) {
      if (scram.hasChallenged()) {
        throw new AssertionError("authenticated without a password: " + scram.verify(frame));
      }
      scram.challenge(frame);
    }
  }

  @Test
  @Timeout(86_400)
  void noInputCrashesHangsOrFillsTheHeap(@TempDir Path directory) throws Exception {
    Path corpus = Files.createDirectory(directory.resolve("corpus"));
    seed(
        corpus,
        0,
        message(0, Client.VERSION_3_0, "user", "u", "options", "-c a=b", "_pq_.x", "", ""));
    seed(
        corpus,
        1,
        message('p', "SCRAM-SHA-256", 9, "n,,n=,r=c".getBytes(UTF_8)),
        message('p', (Object) ("c=biws,r=cs,p=" + "A".repeat(43) + "=").getBytes(UTF_8)));
    seed(
        corpus, 2, message('Q', "SELECT 1"), message('D', "Sa"), message('E', "", 1), message('S'));
    for (SqlType type : SqlSession.types()) {
      byte[] parse = message('P', "", "", (short) 1, type.oid());
      byte[] text = type.element().isPresent()
          ? "{1,\"2\",NULL}".getBytes(UTF_8)
          : "2024-02-29 01:02:03+00".getBytes(UTF_8);
      byte[] binary = type.element().isPresent()
          ? message(0, 0, type.element().get().oid(), 1, 1, 4, 7)
          : new byte[type.size() > 0 ? type.size() : 8];
      if (type.element().isPresent()) {
        binary[3] = 1; // In place of a message's length, the array's dimensions.
      }
      seed(corpus, 2, parse, message('B', "", "", (short) 0, (short) 1, text.length, text, (short)
          0));
      seed(
          corpus,
          2,
          parse,
          message('B', "", "", (short) 1, (short) 1, (short) 1, binary.length, binary, (short) 0));
    }

    Path log = Path.of("target", "fuzz.log").toAbsolutePath();
    Process jazzer = new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx128m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=" + (SECONDS == null ? 1 : 4),
            "-cp",
            System.getProperty("java.class.path"),
            "com.code_intelligence.jazzer.Jazzer",
            "--target_class=" + MessageFuzzTest.class.getName(),
            "--instrumentation_includes=dev.belfry.**",
            "--custom_hook_includes=dev.belfry.**",
            "-seed=1",
            "-timeout=20",
            SECONDS == null ? "-runs=" + RUNS : "-max_total_time=" + SECONDS,
            corpus.toString())
        .directory(log.getParent().toFile())
        .redirectErrorStream(true)
        .redirectOutput(log.toFile())
        .start();
    try {
      assertThat(jazzer.waitFor()).as("Jazzer's exit status; see %s", log).isZero();
      assertThat(Files.readAllLines(log)).anyMatch(line -> line.startsWith("Done "));
    } finally {
      jazzer.destroyForcibly();
    }
  }

  private static void seed(Path corpus, int phase, byte[]... messages) throws Exception {
    byte[] input = Bytes.concat(new byte[] {(byte) phase, -1}, Bytes.concat(messages));
    Files.write(corpus.resolve(Integer.toHexString(Arrays.hashCode(input))), input);
  }
}
