package dev.belfry.compare;

import java.util.Locale;

/** Targets that are chosen and reported together. */
enum Group {
  WIRE("Over the wire"),
  STORES("Embedded stores"),
  MESSAGING("Messaging in process"),
  ENGINE("Belfry against itself");

  final String title;

  Group(String title) {
    this.title = title;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
