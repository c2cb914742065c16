package dev.belfry.shell.text;

import org.jspecify.annotations.Nullable;

/**
 * The conventions that a value was written in.
 *
 * @param decimalMark a point or a comma; the other one may group thousands
 * @param dateOrder how to read 01/02/2024; null refuses it
 * @param guessing whether the type is only a guess, so that a value which would lose something,
 *     such as the zeros of 00501, must be refused
 */
public record Notation(char decimalMark, @Nullable DateOrder dateOrder, boolean guessing) {
  /** How values are typed in commands. */
  public static final Notation PLAIN = new Notation('.', null, false);

  /** The order of day, month and year. */
  public enum DateOrder {
    DMY,
    MDY,
    YMD
  }
}
