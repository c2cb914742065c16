package dev.belfry.sql.type;

/**
 * A span of time, as in {@code now() - interval '30 seconds'}. Its parts stay apart because neither
 * a month nor a day has a fixed length. No column has this type. Immutable.
 */
public record Interval(int months, int days, long micros) {}
