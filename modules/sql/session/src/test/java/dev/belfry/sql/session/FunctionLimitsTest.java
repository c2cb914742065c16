package dev.belfry.sql.session;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** What a client can ask of one call is bounded: in depth, in size and in time. */
class FunctionLimitsTest extends SqlTestBase {
  @Test
  void jsonNestsToItsLimitAndNoFurther() {
    String deepest = "(repeat('[', 1000) || repeat(']', 1000))";
    assertThat(run(
            "SELECT length(jsonb_pretty(%1$s::jsonb)) > 0, %1$s::jsonb @> %1$s::jsonb, %1$s::jsonb = json_strip_nulls(%1$s::json)::jsonb, %1$s::jsonb @? 'strict $.**'"
                .formatted(deepest)))
        .containsExactly("t|t|t|t");
    assertFails("54001", "SELECT jsonb_build_array(" + deepest + "::jsonb)");
    assertFails("54001", "SELECT json_build_array(" + deepest + "::json)");
    assertFails("54001", "SELECT repeat('[', 100000)::json");
    assertFails("54001", "SELECT (repeat('(', 9999) || '$')::jsonpath");
    assertFails("54001", "SELECT ('$' || repeat('.a', 9999))::jsonpath");
  }

  @Test
  void aShortTextCannotStandForAHugeValue() {
    assertFails("54000", "SELECT ('[' || repeat('1e9999,', 999) || '1]')::jsonb");
    assertFails("54000", "SELECT '1e9999'::jsonpath");
    assertFails("54000", "SELECT lpad('', 2147483647, 'x')");
    assertFails("54000", "SELECT format('%2000000000s', 1)");
    assertFails("54000", "SELECT replace(repeat('a', 99999), 'a', repeat('b', 99999))");
    assertFails("2201B", "SELECT 'a' ~ '((a{255}){255}){255}'");
    assertFails("2201B", "SELECT 'a' ~ repeat('(', 9999)");
  }

  @Test
  void slowMatchingObeysATimeout() {
    run("SET statement_timeout = 50");
    assertFails("57014", "SELECT repeat('a', 999999) ~ '(a*)(a*)(a*)(?=a*b)\\1'");
  }
}
