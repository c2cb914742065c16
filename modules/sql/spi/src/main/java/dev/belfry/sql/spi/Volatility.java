package dev.belfry.sql.spi;

/** What a routine's result depends on, which decides how often it must be called. */
public enum Volatility {
  /** Only on its arguments. */
  IMMUTABLE,
  /** Also on what stays the same throughout a statement, such as the time zone. */
  STABLE,
  /** On anything, or it has an effect. It is called for every row. */
  VOLATILE
}
