package dev.belfry.shell.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class JsonSinkTest {
  @Test
  void eachRowIsALineAndNothingInItCanSteerATerminal() throws IOException {
    StringWriter out = new StringWriter();
    JsonSink sink = new JsonSink(List.of("a\"", "b"), out);
    sink.add(Arrays.asList("\\\n\b\u001b\u009b\u202eé", null));
    sink.add(List.of(1.5, true));
    sink.add(List.of(Double.NaN, -7L));
    sink.close();
    assertThat(out.toString()).isEqualTo("""
            [{"a\\"": "\\\\\\n\\u0008\\u001b\\u009b\\u202eé", "b": null},
             {"a\\"": 1.5, "b": true},
             {"a\\"": "NaN", "b": -7}]
            """);
  }
}
