package dev.belfry.sql.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.sql.spi.RoutineSource.Mode;
import dev.belfry.sql.spi.Volatility;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog keeps of a function or procedure.
 *
 * <pre>
 * definition  form, result's OID (4), language, code, is standard (1), parameters, options, settings
 * parameters  count (4), and for each its name, mode, is variadic (1), type's OID (4), default
 * options     count (4), and each name and value; settings alike
 * text        length (4) and UTF-8; an absent default is empty
 * </pre>
 *
 * @param isStandard whether the code was written as RETURN or BEGIN ATOMIC
 * @param options those that were given, such as {@code volatility}, with values in lower case
 * @param settings those that hold during a call
 */
public record RoutineDefinition(
    Form form,
    List<Parameter> parameters,
    int resultOid,
    String language,
    String code,
    boolean isStandard,
    Map<String, String> options,
    Map<String, String> settings) {
  /** The kind of its object. */
  public static final String KIND = "routine";

  /** What a call gives. */
  public enum Form {
    VALUE,
    SET,
    /** A set whose outputs were written as RETURNS TABLE. */
    TABLE,
    PROCEDURE
  }

  /** Its name may be empty. {@code defaultValue} is an expression's text. */
  public record Parameter(
      String name,
      Mode mode,
      boolean isVariadic,
      int typeOid,
      @Nullable String defaultValue) {}

  public static RoutineDefinition of(CatalogObject object) {
    ByteArrayDataInput in = ByteStreams.newDataInput(object.contents());
    Form form = Form.valueOf(readText(in));
    int resultOid = in.readInt();
    String language = readText(in);
    String code = readText(in);
    boolean isStandard = in.readBoolean();
    List<Parameter> parameters = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      parameters.add(new Parameter(
          readText(in),
          Mode.valueOf(readText(in)),
          in.readBoolean(),
          in.readInt(),
          Strings.emptyToNull(readText(in))));
    }
    return new RoutineDefinition(
        form, parameters, resultOid, language, code, isStandard, readPairs(in), readPairs(in));
  }

  public ObjectDefinition named(long schemaOid, String name) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    writeText(form.name(), out);
    out.writeInt(resultOid);
    writeText(language, out);
    writeText(code, out);
    out.writeBoolean(isStandard);
    out.writeInt(parameters.size());
    for (Parameter parameter : parameters) {
      writeText(parameter.name, out);
      writeText(parameter.mode.name(), out);
      out.writeBoolean(parameter.isVariadic);
      out.writeInt(parameter.typeOid);
      writeText(Strings.nullToEmpty(parameter.defaultValue), out);
    }
    writePairs(options, out);
    writePairs(settings, out);
    List<Long> types = Stream.concat(
            Stream.of(resultOid), parameters.stream().map(Parameter::typeOid))
        .filter(DefinedTypes::mayHave)
        .map(DefinedTypes::objectOf)
        .distinct()
        .toList();
    return ObjectDefinition.of(KIND, schemaOid, name)
        .sharingName()
        .dependingOn(types)
        .withContents(out.toByteArray());
  }

  public RoutineDefinition with(Map<String, String> newOptions, Map<String, String> newSettings) {
    return new RoutineDefinition(
        form, parameters, resultOid, language, code, isStandard, newOptions, newSettings);
  }

  public boolean isProcedure() {
    return form == Form.PROCEDURE;
  }

  public boolean returnsSet() {
    return form == Form.SET || form == Form.TABLE;
  }

  /** The parameters that tell it from others of its name. */
  public List<Parameter> inputs() {
    return parameters.stream().filter(one -> one.mode.isInput()).toList();
  }

  public List<Parameter> outputs() {
    return parameters.stream().filter(one -> one.mode.isOutput()).toList();
  }

  /** Whether a call gives a value for a parameter. That of a procedure does for all. */
  public boolean takes(Parameter parameter) {
    return isProcedure() || parameter.mode.isInput();
  }

  public Volatility volatility() {
    return Volatility.valueOf(Ascii.toUpperCase(options.getOrDefault("volatility", "volatile")));
  }

  public boolean isStrict() {
    return Boolean.parseBoolean(options.get("strict"));
  }

  /** Whether it runs as its owner. */
  public boolean isSecurityDefiner() {
    return "definer".equals(options.get("security"));
  }

  private static String readText(ByteArrayDataInput in) {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return new String(bytes, UTF_8);
  }

  private static void writeText(String text, ByteArrayDataOutput out) {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static Map<String, String> readPairs(ByteArrayDataInput in) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      pairs.put(readText(in), readText(in));
    }
    return pairs;
  }

  private static void writePairs(Map<String, String> pairs, ByteArrayDataOutput out) {
    out.writeInt(pairs.size());
    pairs.forEach((name, value) -> {
      writeText(name, out);
      writeText(value, out);
    });
  }
}
