package dev.belfry.sql.json;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Numeric;
import dev.belfry.sql.spi.error.SqlError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;

/** Reads JSON text, with Jackson's streaming parser. */
final class JsonReader {
  /** The longest numeric, with room for an exponent. */
  private static final int MAX_NUMBER_CHARS = Numeric.MAX_INTEGER_DIGITS + Numeric.MAX_SCALE + 16;

  /** What the numbers of one text may take beyond their spelling, as 1e100000 does. */
  private static final long MAX_EXPANSION_BYTES = 4 << 20;

  /**
   * It keeps nothing in threads, which would pin this bundle, and no table of the keys that it has
   * seen.
   */
  private static final JsonFactory FACTORY = new JsonFactoryBuilder()
      .recyclerPool(JsonRecyclerPools.newBoundedPool(16))
      .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
      .streamReadConstraints(StreamReadConstraints.builder()
          .maxNestingDepth(Jsonb.MAX_DEPTH)
          .maxNumberLength(Integer.MAX_VALUE)
          .maxStringLength(Integer.MAX_VALUE)
          .maxNameLength(Integer.MAX_VALUE)
          .build())
      .build();

  private final String text;
  private final JsonParser in;
  private long expansionBytes;

  private interface Reading<T> {
    T read(JsonReader reader) throws IOException;
  }

  private JsonReader(String text, JsonParser in) {
    this.text = text;
    this.in = in;
  }

  static Json validated(String text) {
    return read(text, reader -> {
      reader.in.skipChildren();
      return new Json(text);
    });
  }

  static Jsonb tree(String text) {
    return read(text, JsonReader::value);
  }
  /**
   * The members of an object, or the elements of an array with empty keys, each as it is written.
   */
  static List<Map.Entry<String, Json>> children(String text) {
    if (text.contains("\\u0000") || text.contains("\\ud") || text.contains("\\uD")) {
      read(text, JsonReader::checkStrings);
    }
    return read(text, JsonReader::readChildren);
  }

  static boolean hasUniqueKeys(String text) {
    return read(text, reader -> {
      Deque<Set<String>> open = new ArrayDeque<>();
      boolean unique = true;
      for (JsonToken token = reader.in.currentToken(); ; token = reader.in.nextToken()) {
        if (token.isStructStart()) {
          open.push(new HashSet<>());
        } else if (token.isStructEnd()) {
          open.pop();
        } else if (token == JsonToken.FIELD_NAME) {
          unique &= open.getFirst().add(reader.in.currentName());
        }
        if (open.isEmpty()) {
          return unique;
        }
      }
    });
  }

  private static <T> T read(String text, Reading<T> reading) {
    try (JsonParser in = FACTORY.createParser(text.toCharArray())) {
      if (in.nextToken() == null) {
        throw invalid(text, "it is empty");
      }
      T result = reading.read(new JsonReader(text, in));
      if (in.nextToken() != null) {
        throw invalid(text, "more follows the value");
      }
      return result;
    } catch (StreamConstraintsException e) {
      throw Jsonb.tooDeep();
    } catch (JsonProcessingException e) {
      throw invalid(
          text,
          e.getLocation() == null
              ? "it is malformed"
              : "see about character " + (e.getLocation().getCharOffset() + 1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Jsonb value() throws IOException {
    switch (in.currentToken()) {
      case START_OBJECT -> {
        SortedMap<String, Jsonb> fields = Jsonb.newFields();
        while (in.nextToken() != JsonToken.END_OBJECT) {
          String key = string();
          in.nextToken();
          fields.put(key, value());
        }
        return Jsonb.object(fields);
      }
      case START_ARRAY -> {
        List<Jsonb> elements = new ArrayList<>();
        while (in.nextToken() != JsonToken.END_ARRAY) {
          elements.add(value());
        }
        return Jsonb.array(elements);
      }
      default -> {
        return scalar();
      }
    }
  }

  private Jsonb scalar() throws IOException {
    return switch (in.currentToken()) {
      case VALUE_STRING -> new Jsonb.Text(string());
      case VALUE_TRUE -> Jsonb.Literal.TRUE;
      case VALUE_FALSE -> Jsonb.Literal.FALSE;
      case VALUE_NULL -> Jsonb.Literal.NULL;
      default -> number(in.getText());
    };
  }

  private Jsonb number(String digits) {
    try {
      if (digits.length() <= MAX_NUMBER_CHARS) {
        Jsonb number = new Jsonb.Decimal(Numeric.of(new BigDecimal(digits)));
        expansionBytes +=
            Math.max(0, number.heapBytes() - (long) Jsonb.NODE_BYTES * (2 + digits.length()));
        if (expansionBytes > MAX_EXPANSION_BYTES) {
          throw SqlError.LIMIT_EXCEEDED.because("the exponents in a JSON text stand for more than "
              + MAX_EXPANSION_BYTES + " digits");
        }
        return number;
      }
    } catch (NumberFormatException hugeExponent) {
      throw outOfRange(digits);
    }
    throw outOfRange(digits);
  }

  private List<Map.Entry<String, Json>> readChildren() throws IOException {
    List<Map.Entry<String, Json>> children = new ArrayList<>();
    while (!in.nextToken().isStructEnd()) {
      String key = "";
      if (in.hasToken(JsonToken.FIELD_NAME)) {
        key = string();
        in.nextToken();
      }
      int start = (int) in.currentTokenLocation().getCharOffset();
      in.skipChildren().finishToken();
      boolean isDelimited = in.currentToken().isStructEnd() || in.hasToken(JsonToken.VALUE_STRING);
      children.add(Map.entry(
          key,
          new Json(
              isDelimited
                  ? text.substring(start, (int) in.currentLocation().getCharOffset())
                  : in.getText())));
    }
    return children;
  }

  /** As in PostgreSQL, a json with a string that no text can hold is not taken apart. */
  private boolean checkStrings() throws IOException {
    while (!in.getParsingContext().inRoot()) {
      in.nextToken();
      string();
    }
    return true;
  }

  private String string() throws IOException {
    return checked(in.getText(), text);
  }
  /** An escape can stand for what no text can hold. */
  static String checked(String string, String source) {
    for (int at = 0; at < string.length(); at++) {
      char next = string.charAt(at);
      if (next == 0) {
        throw SqlError.UNTRANSLATABLE.because(
            "a text cannot hold the zero character that " + quote(source) + " has");
      }
      if (Character.isSurrogate(next)
          && (++at == string.length() || !Character.isSurrogatePair(next, string.charAt(at)))) {
        throw invalid(source, "it has half of a surrogate pair");
      }
    }
    return string;
  }

  private static BelfryException outOfRange(String digits) {
    return SqlError.NUMBER_OUT_OF_RANGE.because(quote(digits) + " is out of range for numeric");
  }

  private static BelfryException invalid(String text, String problem) {
    return SqlError.BAD_TEXT.because(quote(text) + " is not valid JSON: " + problem);
  }
}
