package dev.belfry.sql.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.BelfryException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Gives the parsers of values, patterns and templates texts that are made at random of their own
 * words.
 */
class ValueFuzzTest extends SqlTestBase {
  private static final long SEED = Long.getLong("belfry.fuzz.seed", 20);
  private static final int ROUNDS = Integer.getInteger("belfry.fuzz.rounds", 150);

  private static final String TIMES =
      "2024¦02¦29¦1¦99¦20240229¦040506¦2147483648¦-¦/¦.¦:¦+¦ ¦ ¦,¦T¦J¦Z¦jan¦Mon¦pm¦bc¦dst¦PST¦epoch¦infinity¦America/New_York¦2024-02-29 ¦12:30";
  private static final String INTERVALS =
      "1¦25¦2147483647¦9223372036854775807¦-¦+¦.¦:¦ ¦ ¦@¦ago¦day¦years¦ms¦h¦P¦T¦Y¦M¦infinity¦1 day ";
  private static final String NUMBERS = "0¦1¦9¦0x¦0b¦f¦_¦.¦e¦p¦-¦+¦ ¦inf¦nan¦99999999999¦e400";
  private static final String JSON =
      "{¦}¦[¦]¦:¦,¦\"¦\"a\"¦\"a\":¦1¦-¦.5¦e9¦true¦null¦ ¦\\¦\\u¦d83d¦0000¦é¦[1]¦{}";
  private static final String PATHS =
      "$¦$¦@¦.a¦.*¦.**¦[¦]¦[0]¦[*]¦?(¦(¦)¦ ¦1¦-¦+¦/¦==¦&&¦!¦\"¦\"a\"¦\\u¦last¦ to ¦{¦}¦exists¦ like_regex ¦.size()¦.keyvalue()¦.double()¦strict ¦$.a";
  private static final String PATTERNS =
      "a¦b¦.¦(¦)¦(a)¦(?:¦(?=¦(?<!¦(?i)¦[¦]¦[:¦[.¦-¦^¦$¦*¦+¦?¦{¦}¦{2}¦,¦|¦\\¦\\1¦\\w¦\\y¦\\x¦%¦#\"¦🔔";
  private static final String TIME_FIELDS =
      "YYYY¦Y,YYY¦IYYY¦IW¦CC¦MM¦Mon¦RM¦DD¦DDD¦W¦WW¦J¦Day¦HH¦HH24¦SSSS¦MS¦FF2¦am¦BC¦TZ¦TZH¦OF¦FM¦FX¦th¦ ¦-¦\"¦\\";
  private static final String DIGIT_FIELDS = "9¦9¦0¦.¦,¦S¦MI¦PR¦SG¦FM¦V¦L¦th¦RN¦EEEE¦ ¦\"¦\\";

  /** Each type, and the words of its texts. */
  static List<List<String>> types() {
    List<List<String>> types = new ArrayList<>();
    for (String type : List.of("date", "timestamptz", "time", "timetz")) {
      types.add(List.of(type, TIMES));
    }
    for (String type : List.of("int8", "numeric", "float4")) {
      types.add(List.of(type, NUMBERS));
    }
    types.addAll(List.of(
        List.of("interval", INTERVALS),
        List.of("json", JSON),
        List.of("jsonb", JSON),
        List.of("jsonpath", PATHS)));
    return types;
  }
  /** Each expression, and the words of its two texts. */
  static List<List<String>> calls() {
    return List.of(
        List.of("regexp_replace($1, $2, '\\1', 'g')", "a¦b¦ ¦🔔", PATTERNS),
        List.of("substring($1, $2, '#')", "a¦b", PATTERNS),
        List.of("jsonb_path_query_array('{\"a\": [1, {\"a\": \"2\"}]}', $2)", " ", PATHS),
        List.of("to_timestamp($1, $2)", TIMES, TIME_FIELDS),
        List.of(
            "to_char(timestamptz '0001-12-31 BC', $2), to_char(interval '-1 mon -25 hours', $2)",
            " ",
            TIME_FIELDS),
        List.of(
            "to_number($1, $2), to_char(-10.5, $2), to_char(real '0.5', $2)",
            NUMBERS,
            DIGIT_FIELDS),
        List.of("format($2, 1, $1)", NUMBERS, "%¦%¦s¦I¦L¦1¦2¦$¦*¦-"));
  }

  @ParameterizedTest
  @MethodSource("types")
  void aTextIsRefusedOrReadAsAValueThatSurvivesPrinting(List<String> type) {
    Random random = new Random(SEED);
    for (int round = 0; round < ROUNDS; round++) {
      String value = literal(type.get(1), random) + "::" + type.get(0);
      List<String> printed = attempt("SELECT " + value);
      if (!printed.isEmpty()) {
        assertThat(run("SELECT " + value + "::text::" + type.get(0)))
            .as("%s, seed %d", value, SEED)
            .isEqualTo(printed);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("calls")
  void aPatternOrTemplateIsRefusedOrUsed(List<String> call) {
    Random random = new Random(SEED);
    for (int round = 0; round < ROUNDS; round++) {
      attempt("SELECT "
          + call.get(0)
              .replace("$1", literal(call.get(1), random))
              .replace("$2", literal(call.get(2), random)));
    }
  }
  /** Empty if it is refused, which it must not be for a fault in a routine. */
  private List<String> attempt(String query) {
    try {
      return run(query);
    } catch (BelfryException e) {
      assertThat(e.code()).as("%s, seed %d: %s", query, SEED, e).isNotIn("38000", "XX000");
      return List.of();
    }
  }

  private static String literal(String words, Random random) {
    List<String> choices = List.of(words.split("¦", -1));
    return random
        .ints(1 + random.nextInt(7), 0, choices.size())
        .mapToObj(choices::get)
        .collect(Collectors.joining("", "'", "'"));
  }
}
