package dev.belfry.sql.executor.copy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.BelfryException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineReaderTest {
  /** With the bytes that differ from a newline or a comma in one bit. */
  private static final String ALPHABET = "aaaaaaaabbbb,,,,,,\n\n\n\r\"\\N.-\u000b\u008a\u00ac";

  /** Bytes that arrive one at a time are never read eight at a time. */
  @ParameterizedTest
  @ValueSource(strings = {"csv", "text"})
  void findsTheSameFieldsHoweverMuchHasArrived(String format) {
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 3000; trial++) {
      StringBuilder data = new StringBuilder();
      random
          .ints(random.nextInt(80), 0, ALPHABET.length())
          .forEach(letter -> data.append(ALPHABET.charAt(letter)));
      if (trial % 1000 == 0) {
        data.insert(0, ",".repeat(1590 + trial / 100));
      }
      assertThat(read(format, data.toString(), data.length()))
          .as("%s", data)
          .isEqualTo(read(format, data.toString(), 1));
    }
  }

  @Test
  void escapedCarriageReturnAtALinesEndIsData() {
    assertThat(read("text", "a\\\r\nb\\\\\n", 1)).containsExactly("=a\r", "end", "=b\\", "end");
    assertThat(read("csv", "a\\\r\n", 1)).containsExactly("=a\\", "end");
  }

  private static List<String> read(String format, String data, int firstBytes) {
    LineReader reader = new LineReader(CopyFormat.of(Map.of("format", format, "delimiter", ",")));
    List<String> events = new ArrayList<>();
    RecordReader.Sink sink = new RecordReader.Sink() {
      @Override
      public void field(byte[] bytes, int offset, int length) {
        events.add("=" + new String(bytes, offset, length, ISO_8859_1));
      }

      @Override
      public void nullField() {
        events.add("null");
      }

      @Override
      public void endRecord() {
        events.add("end");
      }
    };
    byte[] bytes = data.getBytes(ISO_8859_1);
    try {
      for (int start = 0, arrived = firstBytes; start < bytes.length; ) {
        int next = reader.read(bytes, start, arrived, arrived == bytes.length, sink);
        if (next == RecordReader.INCOMPLETE || next == start) {
          arrived++;
        } else {
          start = next;
        }
      }
    } catch (BelfryException e) {
      events.add(e.getMessage());
    }
    return events;
  }
}
