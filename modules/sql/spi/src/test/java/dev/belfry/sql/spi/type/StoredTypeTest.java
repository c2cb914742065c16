package dev.belfry.sql.spi.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoUnit.MICROS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Loader;
import dev.belfry.api.Type;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredTypeTest {
  private static final String NOISE = "01234567890123456789-+.: TZe\0é";

  /** Each spelling is tried as it is, and with a few characters changed, added or taken out. */
  @ParameterizedTest
  @CsvSource({
    "INT2, UTC, -32768",
    "INT4, UTC, 2147483647",
    "INT8, UTC, -922337203685477580",
    "FLOAT8, UTC, -0.0",
    "FLOAT8, UTC, 12345.6789012345",
    "TEXT, UTC, café",
    "DATE, UTC, 2000-02-29",
    "DATE, UTC, 0001-12-31",
    "TIMESTAMP, Europe/Paris, 1900-02-28 23:59:59",
    "TIMESTAMP, UTC, 0001-01-01T00:00:00.123456",
    "TIMESTAMPTZ, UTC, 2024-02-29 13:45:00.5-15",
    "TIMESTAMPTZ, +05:30, 2024-02-29 13:45:00",
    "TIMESTAMPTZ, Europe/Paris, 2024-10-27 02:30:00"
  })
  void loadingAgreesWithParsing(Type stored, ZoneId zone, String usual) {
    StoredType type = Types.of(stored);
    TextContext context = TextContext.in(zone.normalized());
    SplittableRandom random = new SplittableRandom(usual.hashCode());
    Recorder draft = new Recorder(type);
    for (int trial = 0; trial < 3000; trial++) {
      StringBuilder text = new StringBuilder(usual);
      for (int edits = trial % 4; edits > 0; edits--) {
        int at = random.nextInt(text.length() + 1);
        int noise = random.nextInt(NOISE.length());
        int removed = random.nextInt(4) == 0 ? 0 : 1;
        int added = random.nextInt(4) == 0 ? 0 : 1;
        text.replace(at, at + removed, NOISE.substring(noise, noise + added));
      }
      byte[] bytes = ("9" + text + "9").getBytes(UTF_8);
      Object read = outcome(() -> {
        type.load(bytes, 1, bytes.length - 2, draft, 0, context);
        return draft.value;
      });
      assertThat(read)
          .as("%s", text)
          .isEqualTo(outcome(() -> type.parse(bytes, 1, bytes.length - 2, context)));
    }
  }

  private static Object outcome(Supplier<Object> reading) {
    try {
      return String.valueOf(reading.get());
    } catch (BelfryException e) {
      return e.code() + " " + e.getMessage();
    }
  }

  private static final class Recorder implements Loader.Draft {
    private final SqlType type;
    Object value;

    Recorder(SqlType type) {
      this.type = type;
    }

    @Override
    public void set(int position, Object given) {
      value = given;
    }

    @Override
    public void setLong(int position, long given) {
      value = given;
    }

    @Override
    public void setDouble(int position, double given) {
      value = given;
    }

    @Override
    public void setMicros(int position, long micros) {
      Instant time = Instant.EPOCH.plus(micros, MICROS);
      value = type == Types.TIMESTAMP ? LocalDateTime.ofInstant(time, ZoneOffset.UTC) : time;
    }

    @Override
    public void setUtf8(int position, byte[] bytes, int offset, int length) {
      value = new String(bytes, offset, length, UTF_8);
    }
  }
}
