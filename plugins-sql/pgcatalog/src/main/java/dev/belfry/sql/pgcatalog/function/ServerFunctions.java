package dev.belfry.sql.pgcatalog.function;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.Identifiers;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What tools ask about the server as a whole. */
@SqlTraits(volatility = STABLE, quick = true)
public final class ServerFunctions {
  private static final int UTF8 = 6;
  private static final int MAX_NAME_BYTES = 63;
  private static final ImmutableMap<Integer, String> ENCODINGS =
      ImmutableMap.of(0, "SQL_ASCII", UTF8, "UTF8");

  record Keyword(String word, byte catcode, boolean barelabel, String catdesc, String baredesc) {}

  record Option(String optionName, @Nullable String optionValue) {}

  private ServerFunctions() {}

  @SqlFunction
  @OfType("name")
  static String pgEncodingToChar(int encoding) {
    return ENCODINGS.getOrDefault(encoding, "");
  }

  @SqlFunction
  static int pgCharToEncoding(@OfType("name") String name) {
    return name.matches("(?i)utf-?8|unicode") ? UTF8 : name.matches("(?i)sql_ascii") ? 0 : -1;
  }

  @SqlFunction
  @OfType("name")
  static String getdatabaseencoding() {
    return pgEncodingToChar(UTF8);
  }

  @SqlFunction
  static boolean pgIsInRecovery(CallContext context) {
    return context.setting("in_hot_standby").equals("on");
  }

  @SqlFunction
  @OfType("xid8")
  static String pgCurrentXactId(CallContext context) {
    return Long.toString(context.transactionId());
  }

  @SqlFunction
  static Instant pgPostmasterStartTime() {
    return ProcessHandle.current().info().startInstant().orElse(Instant.EPOCH);
  }

  @SqlFunction
  static String pgTablespaceLocation(@OfType("oid") long oid) {
    return "";
  }

  /** A name's bytes, counted from 0. */
  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE, quick = true)
  static @Nullable Byte belfrySubscript(@OfType("name") String name, int index) {
    byte[] bytes = name.getBytes(UTF_8);
    return index < 0 || index > MAX_NAME_BYTES ? null : index < bytes.length ? bytes[index] : 0;
  }

  /** The words that need quotes as a name. */
  @SqlTableFunction
  static Iterator<Keyword> pgGetKeywords() {
    return Identifiers.keywords().stream()
        .map(word -> new Keyword(word, (byte) 'R', false, "reserved", "requires AS"))
        .iterator();
  }

  @SqlTableFunction
  static Iterator<Option> pgOptionsToTable(List<String> options) {
    return options.stream()
        .filter(Objects::nonNull)
        .map(option -> option.split("=", 2))
        .map(parts -> new Option(parts[0], parts.length > 1 ? parts[1] : null))
        .iterator();
  }
}
