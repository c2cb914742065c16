package dev.belfry.sql.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopyTest extends SqlTestBase {
  @BeforeEach
  void createTable() {
    run(
        "CREATE TABLE t (id int PRIMARY KEY, v text, n numeric, b bytea, at timestamptz, f float8)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "CSV HEADER",
        "(FORMAT binary)",
        "WITH DELIMITER AS '|' NULL AS '-'",
        "(FORMAT csv, QUOTE '''', ESCAPE '\\', NULL 'NULL')"
      })
  void roundTripsWhereverTheDataIsCut(String options) {
    run("""
        INSERT INTO t VALUES (1, '', 0.00, '\\x00ff', 'infinity', '-0'), (2, NULL, 'NaN', '', NULL, 1e300),
          (3, E'a,"b''|\\\\\\r\\n\\t🔔', -12345.678900, NULL, '0044-03-15 12:00 BC', 0.1),
          (4, '\\N', 1e20, NULL, NULL, NULL), (5, 'NULL', 0.00001, NULL, NULL, NULL), (6, '\\.', 1, NULL, NULL, NULL)""");
    List<String> before = run("SELECT *, v IS NULL FROM t");
    ByteArrayOutputStream data = new ByteArrayOutputStream();
    Result out = sql.execute(prepare("COPY t TO STDOUT " + options));
    for (byte[] piece; (piece = out.nextCopyData()) != null; ) {
      data.writeBytes(piece);
    }
    for (int pieceBytes : new int[] {1, 7, data.size()}) {
      run("TRUNCATE t");
      assertThat(copyIn("COPY t FROM STDIN " + options, data.toByteArray(), pieceBytes))
          .isEqualTo("COPY 6");
      assertThat(run("SELECT *, v IS NULL FROM t")).isEqualTo(before);
    }
  }

  @Test
  void lastLineNeedsNoNewlineAndWindowsLineEndsAreTaken() {
    copyIn("COPY t (id, v) FROM STDIN CSV", "1,a\r\n2,\"b\"".getBytes(UTF_8), 3);
    assertThat(run("SELECT id, v FROM t")).containsExactly("1|a", "2|b");
  }

  @Test
  void badRowIsNamedAndNothingIsKept() {
    String[][] cases = {
      {"1,a\nx,b\n", "row 2, column id"},
      {"1\n", "row 1, column v: the field is missing"},
      {"1,a,b\n", "more than 2"},
      {"1,\"a\n", "not closed"},
      {"1,a\n1,b\n", "(id)=(1)"}
    };
    for (String[] one : cases) {
      assertThatThrownBy(() -> copyIn("COPY t (id, v) FROM STDIN CSV", one[0].getBytes(UTF_8), 2))
          .hasMessageContaining(one[1]);
    }
    assertThat(run("SELECT count(*) FROM t")).containsExactly("0");
  }

  @Test
  void firstLineDecidesHowLinesEnd() {
    assertThat(copyIn("COPY t (id, v) FROM STDIN", "1\ta\r2\tb\r".getBytes(UTF_8), 1))
        .isEqualTo("COPY 2");
    for (String data : List.of("3,a\n4,b\rc\n", "3,a\r\n4,b\n", "3,a\n4,b\r\n")) {
      assertThatThrownBy(() -> copyIn("COPY t (id, v) FROM STDIN CSV", data.getBytes(UTF_8), 99))
          .hasMessageContaining("row 2", "carriage return");
    }
  }

  @Test
  void endMarkerIsAloneOnItsLineAndOnlyInText() {
    assertThat(copyIn("COPY t (id) FROM STDIN", "1\n\\.\n2\n".getBytes(UTF_8), 1))
        .isEqualTo("COPY 1");
    copyIn("COPY t (v, id) FROM STDIN CSV", "\\.,2\n".getBytes(UTF_8), 1);
    assertThat(run("SELECT v FROM t WHERE id = 2")).containsExactly("\\.");
    assertThatThrownBy(() -> copyIn("COPY t (id, v) FROM STDIN", "3\ta\\.b\n".getBytes(UTF_8), 1))
        .hasMessageContaining("end marker");
  }

  @Test
  void defaultTimeIsThatOfTheTransactionInTheSessionsZone() {
    run("SET TimeZone = 'Asia/Tokyo'; CREATE TABLE u (id int, at timestamp DEFAULT now()); BEGIN");
    copyIn("COPY u (id) FROM STDIN", "1\n2\n".getBytes(UTF_8), 1);
    assertThat(run("SELECT at = localtimestamp FROM u")).containsExactly("t", "t");
  }

  private String copyIn(String statement, byte[] data, int pieceBytes) {
    Result in = sql.execute(prepare(statement));
    for (int at = 0; at < data.length; at += pieceBytes) {
      in.write(data, at, Math.min(pieceBytes, data.length - at));
    }
    in.finishCopy();
    sql.sync().join();
    return in.tag();
  }
}
