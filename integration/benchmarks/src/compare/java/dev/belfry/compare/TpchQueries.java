package dev.belfry.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.MathContext;

/**
 * The queries of the Transaction Processing Performance Council's TPC-H with its validation
 * parameters, as Trino's generator ships them. Times taken with them are not TPC-H results.
 */
final class TpchQueries {
  static final int COUNT = 22;

  private TpchQueries() {}

  static String text(int number, double scale) throws IOException {
    String text;
    try (InputStream in = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      text = new String(requireNonNull(in).readAllBytes(), UTF_8).replaceAll("--.*\n", "");
    }
    return switch (number) {
      // The fraction follows the scale, and ties need an order for answers to be compared.
      case 11 -> text.replace("0.0001", fractionAt(scale)).strip() + ", ps_partkey";
      // The variant with WITH, which makes it one statement.
      case 15 ->
        text.replace("CREATE OR REPLACE VIEW revenue AS", "WITH revenue AS (")
            .replaceFirst(";", ")");
      case 20 -> text.replace("date('1994-01-01')", "DATE '1994-01-01'");
      default -> text;
    };
  }

  private static String fractionAt(double scale) {
    return new BigDecimal("0.0001")
        .divide(BigDecimal.valueOf(scale), MathContext.DECIMAL32)
        .toPlainString();
  }
}
