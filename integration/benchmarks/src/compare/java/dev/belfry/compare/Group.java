package dev.belfry.compare;

import java.util.Locale;

/** Targets that are chosen and reported together. */
enum Group {
  WIRE("Over the wire"),
  PROGRAMS("Other people's programs"),
  TPCH("TPC-H"),
  LAUNCHER("The launcher"),
  STORES("Embedded stores"),
  MESSAGING("Messaging in process"),
  ENGINE("Belfry against itself");

  final String title;

  Group(String title) {
    this.title = title;
  }

  /** Whether its contenders run inside the JVM of their turn. */
  boolean isInProcess() {
    return compareTo(STORES) >= 0;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
