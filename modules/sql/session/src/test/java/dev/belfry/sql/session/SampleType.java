package dev.belfry.sql.session;

import com.google.common.collect.ImmutableList;
import java.util.List;

/** A type of random columns, with values at its edges. */
enum SampleType {
  BOOL("boolean", "true", "false"),
  INT2("int2", "0", "1", "2", "-1", "7", "100", "32767", "-32768"),
  INT4("int4", "0", "1", "2", "3", "-5", "100", "65536", "2147483647", "-2147483648"),
  INT8("int8", "0", "1", "3", "-1", "4294967296", "9007199254740993", "-9223372036854775808"),
  NUMERIC("numeric(12,2)", "0", "1", "1.5", "-1.5", "2.25", "100", "0.01", "9999999.99", "NaN"),
  FLOAT8("float8", "0", "1", "1.5", "-2.25", "100", "0.125", "65536", "NaN", "Infinity", "-inf"),
  TEXT("text", "", "a", "ab", "abc", "B", "a b", "a%", "b_c", "é", "ｚ", "🔔", "zz"),
  VARCHAR("varchar(8)", "", "a", "ab", "B", "é", "zz"),
  BYTEA("bytea", "\\x", "\\x00", "\\x0000", "\\x00ff", "\\x61", "\\x80", "\\xff"),
  UUID(
      "uuid",
      "00000000-0000-0000-0000-000000000000",
      "00000000-0000-0000-8000-000000000000",
      "7fffffff-0000-0000-0000-000000000001",
      "ffffffff-ffff-ffff-ffff-ffffffffffff"),
  DATE("date", "2024-02-29", "2024-03-01", "1999-12-31", "0044-03-15 BC", "infinity"),
  TIMESTAMP("timestamp", "2024-02-29", "2024-02-29 12:00:00.5", "1969-12-31 23:59:59", "-infinity"),
  TIMESTAMPTZ(
      "timestamptz",
      "2024-02-29 00:00+00",
      "2024-03-01 01:00+01",
      "2000-01-01 00:00-08",
      "infinity");

  final String type;
  final ImmutableList<String> samples;

  SampleType(String type, String... samples) {
    this.type = type;
    this.samples = ImmutableList.copyOf(samples);
  }

  List<SampleType> family() {
    return List.of(
            List.of(INT2, INT4, INT8, NUMERIC, FLOAT8),
            List.of(TEXT, VARCHAR),
            List.of(DATE, TIMESTAMP, TIMESTAMPTZ))
        .stream()
        .filter(family -> family.contains(this))
        .findAny()
        .orElse(List.of(this));
  }

  boolean isNumber() {
    return family().contains(INT4);
  }

  boolean isText() {
    return family().contains(TEXT);
  }
}
